"""Seeded random scenes, with every kind of draw that an export has to express."""

import functools
import random
from collections.abc import Callable
from typing import Any, get_args

import numpy as np

import touchup
from touchup import Filter, FilterNode, Path, Scene, Transform

WIDTH, HEIGHT = 128, 96
FONT_FOLDER = "/usr/share/fonts/truetype"
TEXTS = [
    ("dejavu/DejaVuSans.ttf", "Office <&> fly"),
    ("dejavu/DejaVuSans.ttf", "مرحبا بالعالم"),
    ("inter-vf/Inter.var.ttf", "Wavy\ntypé"),
    ("noto/NotoSansDevanagari-Regular.ttf", "नमस्ते दुनिया"),
]
MODES = get_args(touchup.BlendMode)
BLENDS, OPERATORS = MODES[1 : MODES.index("clear")], MODES[MODES.index("clear") :]
EXTENDS = get_args(touchup.Extend)


@functools.cache
def _font(name: str) -> touchup.Font:
    return touchup.Font(f"{FONT_FOLDER}/{name}")


class Dice(random.Random):
    """Random values to draw with."""

    def point(self) -> tuple[float, float]:
        return self.uniform(8, WIDTH - 8), self.uniform(8, HEIGHT - 8)

    def rect(self) -> tuple[float, float, float, float]:
        x, y = self.uniform(-5, WIDTH - 55), self.uniform(-5, HEIGHT - 45)
        return x, y, x + self.uniform(35, 80), y + self.uniform(30, 60)

    def color(self) -> tuple[int, int, int, int]:
        return self.randrange(256), self.randrange(256), self.randrange(256), self.choice([255, 255, 170, 90])

    def turn(self) -> Transform:
        """A turn and a stretch about the page's centre."""
        stretch = Transform.scale(self.uniform(0.7, 1.3), self.choice([-1, 1, 1]) * self.uniform(0.7, 1.3))
        around = Transform.translate(WIDTH / 2, HEIGHT / 2) @ Transform.rotate(self.uniform(-180, 180))
        return around @ stretch @ Transform.translate(-WIDTH / 2, -HEIGHT / 2)

    def line(self) -> Path:
        def points(count: int) -> str:
            return " ".join("{} {}".format(*self.point()) for _ in range(count))

        return Path(f"M{points(1)} L{points(1)} Q{points(2)} C{points(3)}" + self.choice(["", "Z"]))

    def shape(self) -> Path:
        kind = self.randrange(4)
        if kind < 2:
            return Path.rect(self.rect(), 10 * kind)
        return Path.circle(self.point(), self.uniform(20, 40)) if kind == 2 else self.line()

    def stops(self) -> list[Any]:
        return [self.color() for _ in range(self.randint(2, 4))]

    def gradient_options(self) -> dict[str, Any]:
        transform = self.choice([None, self.turn()])
        return {"extend": self.choice(EXTENDS), "premultiplied": self.random() < 0.7, "transform": transform}

    def linear(self) -> touchup.Shader:
        x, y = self.point()
        end = x + self.uniform(20, 50), y + self.uniform(-30, 30)
        return touchup.LinearGradient((x, y), end, self.stops(), **self.gradient_options())

    def paint(self) -> Any:
        return self.linear() if self.random() < 0.25 else self.color()

    def image(self) -> touchup.Image:
        """Smooth, since readers may sample an image as they like."""
        y, x = np.mgrid[:32, :40]
        waves = [np.sin(x * self.uniform(-0.15, 0.15) + y * self.uniform(-0.15, 0.15) + phase) for phase in range(4)]
        pixels = (128 + 100 * np.dstack(waves)).astype(np.uint8)
        return touchup.Image(pixels[..., : self.choice([3, 4])])

    def content(self) -> Scene:
        scene = Scene()
        scene.fill_rect(self.rect(), self.paint())
        scene.fill(self.shape(), self.paint())
        scene.stroke(self.line(), self.color(), 4, join="round")
        return scene


KINDS: dict[str, Callable[[Scene, Dice], None]] = {}


def kind(draw: Callable[[Scene, Dice], None]) -> Callable[[Scene, Dice], None]:
    KINDS[draw.__name__] = draw
    return draw


def _layer(scene: Scene, dice: Dice, **options: Any) -> None:
    with scene.layer(**options):
        scene.draw(dice.content())


@kind
def fill(scene: Scene, dice: Dice) -> None:
    scene.fill(dice.line(), dice.color(), dice.choice(get_args(touchup.FillRule)))


@kind
def stroke(scene: Scene, dice: Dice) -> None:
    cap, join = dice.choice(get_args(touchup.Cap)), dice.choice(get_args(touchup.Join))
    scene.stroke(dice.line(), dice.paint(), dice.uniform(1, 8), cap, join, miter_limit=dice.uniform(1, 8))


@kind
def dash(scene: Scene, dice: Dice) -> None:
    lengths = [dice.uniform(5, 14) for _ in range(dice.randint(1, 4))]
    cap, offset = dice.choice(get_args(touchup.Cap)), dice.uniform(-20, 20)
    scene.stroke(dice.shape(), dice.color(), dice.uniform(1, 4), cap, dash=lengths, dash_offset=offset)


@kind
def batch(scene: Scene, dice: Dice) -> None:
    centers, colors = [dice.point() for _ in range(6)], [dice.color() for _ in range(6)]
    scene.fill_circles(centers[:3], 10, colors[:3], edge="black", edge_width=2)
    marker = Scene()
    marker.fill_rect((-8, -8, 8, 8), dice.paint())
    scene.draw_instances(marker, centers[3:], colors[3:])


@kind
def linear(scene: Scene, dice: Dice) -> None:
    scene.fill_rect(dice.rect(), dice.linear())


@kind
def radial(scene: Scene, dice: Dice) -> None:
    x, y = dice.point()
    start, start_radius = dice.choice([(None, 0), ((x + 6, y - 4), 4), ((x + 45, y), 6), ((x + 3, y), 60)])
    options: dict[str, Any] = dice.gradient_options() | {"start": start, "start_radius": start_radius}
    scene.fill_rect(dice.rect(), touchup.RadialGradient((x, y), dice.uniform(22, 36), dice.stops(), **options))


@kind
def sweep(scene: Scene, dice: Dice) -> None:
    start, end = np.radians(dice.choice([(0, 360), (40, 200), (-90, 270), (300, 120), (0, 90)]))
    center = dice.point()
    scene.fill_circle(center, 40, touchup.SweepGradient(center, dice.stops(), start, end, **dice.gradient_options()))


@kind
def image(scene: Scene, dice: Dice) -> None:
    source, tint = dice.choice([None, (4, 4, 30, 28)]), dice.choice([None, dice.color()])
    sampling = dice.choice(get_args(touchup.Sampling))
    scene.draw_image(dice.image(), dice.rect(), source=source, tint=tint, sampling=sampling)


@kind
def image_paint(scene: Scene, dice: Dice) -> None:
    x, y = dice.point()
    paint = touchup.ImagePaint(dice.image(), Transform.translate(x - 20, y - 16), dice.choice(EXTENDS))
    scene.fill_circle((x, y), 40, paint)


@kind
def pattern(scene: Scene, dice: Dice) -> None:
    tile = Scene()
    tile.fill_rect((2, 2, 14, 9), dice.color())
    tile.fill_circle((16, 13), 7, dice.color())
    transform = dice.choice([None, dice.turn()])
    scene.fill(dice.shape(), touchup.PatternPaint(tile, (0, 0, 22, 18), transform, dice.choice(EXTENDS)))


@kind
def clip(scene: Scene, dice: Dice) -> None:
    rule = dice.choice(get_args(touchup.FillRule))
    _layer(scene, dice, clip=dice.shape(), clip_rule=rule, alpha=dice.choice([1, 0.6]))


@kind
def mask(scene: Scene, dice: Dice) -> None:
    _layer(scene, dice, mask=dice.content(), mask_mode=dice.choice(get_args(touchup.MaskMode)))


def _blended(scene: Scene, dice: Dice, blend: str) -> None:
    how = dice.randrange(3)
    if how == 0:
        _layer(scene, dice, blend=blend, alpha=dice.choice([1, 0.7]))
        return
    with scene.layer(clip=dice.shape() if how == 1 else None):
        scene.fill(dice.shape(), dice.paint(), blend=blend)


@kind
def blend(scene: Scene, dice: Dice) -> None:
    _blended(scene, dice, dice.choice(BLENDS))


@kind
def eraser(scene: Scene, dice: Dice) -> None:
    scene.stroke(dice.line(), dice.paint(), 9, "round", "round", blend=dice.choice(["clear", "destination-out"]))


@kind
def operator(scene: Scene, dice: Dice) -> None:
    _blended(scene, dice, dice.choice(OPERATORS))


@kind
def filters(scene: Scene, dice: Dice) -> None:
    matrix: list[list[float]] = [[0.3, 0.6, 0.1, 0, 0], [0, 0, 1, 0, 0], [1, 0, 0, 0, 0], [0, 0, 0, 0.9, 0]]
    nodes = [
        FilterNode.blur(dice.uniform(1.5, 4)),
        FilterNode.color_matrix(matrix),
        FilterNode.offset((6, -4)),
        FilterNode.dilate(2),
        FilterNode.transfer(red=[1, 0], green=touchup.Gamma(1, 2, 0)),
    ]
    _layer(scene, dice, filter=Filter(dice.sample(nodes, dice.randint(1, 2))))


@kind
def shadow(scene: Scene, dice: Dice) -> None:
    if dice.random() < 0.5:
        _layer(scene, dice, shadow=(4, 5, dice.uniform(1.5, 3), dice.color()))
    else:
        scene.box_shadow(dice.rect(), 3, dice.color(), radius=8, offset=(3, 4), hollow=dice.random() < 0.5)


@kind
def backdrop(scene: Scene, dice: Dice) -> None:
    with scene.layer(clip=Path.rect(dice.rect(), 8), backdrop_blur=dice.uniform(2, 5)):
        scene.fill_rect((0, 0, WIDTH, HEIGHT), "#ffffff30")


@kind
def mesh(scene: Scene, dice: Dice) -> None:
    x0, y0, x1, y1 = dice.rect()
    colors: Any = dice.choice([dice.color(), [dice.color() for _ in range(4)]])
    scene.mesh([(x0, y0), (x1, y0 + 9), (x1, y1), (x0 + 9, y1)], [0, 1, 2, 0, 2, 3], colors)


@kind
def perspective(scene: Scene, dice: Dice) -> None:
    lean = [dice.uniform(0.001, 0.004), dice.uniform(-0.002, 0.003), 1]
    scene.draw(dice.content(), np.array([[1, 0.1, 0], [0, 1, 4], lean]))


@kind
def text(scene: Scene, dice: Dice) -> None:
    name, words = dice.choice(TEXTS)
    font = _font(name).with_variations(wght=750) if "var" in name else _font(name)
    scene.text(words, font, dice.uniform(14, 26), dice.uniform(0, 30), dice.uniform(25, 70), dice.paint())


@kind
def emoji(scene: Scene, dice: Dice) -> None:
    scene.text(dice.choice("🌙🚀"), _font("noto/NotoColorEmoji.ttf"), 36, dice.uniform(0, 80), dice.uniform(40, 80))


def page(dice: Dice) -> Scene:
    """Two plain shapes, for other draws to meet."""
    scene = Scene()
    scene.size = WIDTH, HEIGHT
    if dice.random() < 0.5:
        scene.fill_rect((0, 0, WIDTH, HEIGHT), "#e8e0d0")
    scene.fill_rect((20, 16, 84, 60), dice.color())
    scene.fill_circle((84, 58), 28, dice.color())
    return scene


def probe(name: str, seed: int = 0) -> Scene:
    """One draw of a kind, over two plain shapes."""
    dice = Dice(f"{name} {seed}")
    scene = page(dice)
    KINDS[name](scene, dice)
    return scene


def mixed(seed: int) -> tuple[Scene, list[str]]:
    """Four draws, some of them transformed or in a group, and their kinds."""
    dice = Dice(seed)
    scene, names = page(dice), dice.sample(sorted(KINDS), 4)
    for name in names:
        with scene.transformed(dice.turn() if dice.random() < 0.3 else Transform()):
            if dice.random() < 0.2:
                with scene.layer(alpha=0.8):
                    scene.fill(dice.shape(), dice.color())
                    KINDS[name](scene, dice)
            else:
                KINDS[name](scene, dice)
    return scene, names
