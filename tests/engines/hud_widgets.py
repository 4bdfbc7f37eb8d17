"""What each widget of examples-c/hud must look like, from its geometry and from the same frame without the HUD."""

from dataclasses import dataclass

import numpy as np
from harness import assert_near, blurred
from PIL import Image, ImageDraw, ImageFont

WIDTH, HEIGHT = 800, 500
# The centres of the pixels.
Y, X = np.mgrid[:HEIGHT, :WIDTH] + 0.5

WHITE, CYAN, GOLD, RED, SLATE, INK = (
    np.array(list(bytes.fromhex(color)), float)
    for color in ("ffffff", "50e0ff", "ffd040", "ff5070", "46527a", "0c1230")
)


@dataclass
class Shot:
    """One frame, with the HUD and without it, in sRGB levels."""

    frame: np.ndarray
    scene: np.ndarray
    # How far the frame's format can round a value, in levels.
    step: float
    number: int
    font_file: str

    def expect(self, where, expected, what, levels=1):
        assert where.any(), f"{what} has no pixels"
        expected = np.broadcast_to(expected, self.frame.shape)
        assert_near(self.frame[where], expected[where], levels + self.step, what)


def box(x0, y0, x1, y1):
    return (x0 < X) & (x1 > X) & (y0 < Y) & (y1 > Y)


def pixel(x, y):
    return box(int(x), int(y), int(x) + 1, int(y) + 1)


def mixed(under, color, alpha):
    return under + (color - under) * alpha


def depth_inside(corners):
    """How far each pixel lies inside a convex polygon that runs clockwise. Outside, it is negative."""
    edges = zip(corners, np.roll(corners, -1, axis=0), strict=True)
    depths = [((u - x) * (Y - y) - (v - y) * (X - x)) / np.hypot(u - x, v - y) for (x, y), (u, v) in edges]
    return np.min(depths, axis=0)


GLOW_RADIUS = np.hypot(X - 400, Y - 250)
GLOW_ALPHA = np.interp(GLOW_RADIUS / 150, [0.3, 0.5, 0.6, 0.7, 1], [0, 0.2, 1, 0.3, 0])[..., None]
GLOW_COLOR = 255 * np.array([0.1, 0.55, 0.8])


def with_glow(scene):
    return np.minimum(scene + GLOW_COLOR * GLOW_ALPHA, 255)


def check_glow(shot):
    lines = (abs(GLOW_RADIUS - 90) < 2) | box(295, 248, 505, 252) | box(398, 145, 402, 355)
    halo = (GLOW_RADIUS < 150) & ~lines & (Y < 398)
    lit = with_glow(shot.scene)
    assert (lit - mixed(shot.scene, GLOW_COLOR, GLOW_ALPHA))[halo].max() > 50, "adding looks like covering here"
    shot.expect(halo, lit, "the glow", 1.5)


def check_glass(shot):
    words = box(200, 418, 570, 464)
    pane = (box(196, 402, 564, 478) | box(182, 416, 578, 464)) & ~words
    behind = with_glow(shot.scene)
    frosted = blurred(behind, 6)
    assert abs(frosted - behind)[pane].max() > 50, "nothing sharp is behind the glass"
    # Nearer to the frame's edge, the blur would depend on how the frame is extended.
    shot.expect(pane & (Y < HEIGHT - 3 * 6), mixed(frosted, WHITE, 0.15), "the glass", 2)


def check_panel(shot):
    # The middle of the outline, with corners at half the image's size. The cuts lie 16.5 from each side, inside pixels.
    depth = depth_inside([(37, 25), (259, 25), (259, 107), (247, 119), (25, 119), (25, 37)])
    contents = box(45, 43, 241, 101)
    shot.expect((depth > 2.4) & ~contents, mixed(shot.scene, INK, 0.75), "the panel's inside")
    outermost = box(38, 24, 260, 25) | box(24, 119, 246, 120) | box(24, 38, 25, 120) | box(259, 24, 260, 106)
    shot.expect(outermost, CYAN, "the panel's outline")
    shot.expect(box(24, 24, 27, 27) | box(257, 117, 260, 120), GOLD, "the panel's corners")
    # Halving a slice of an odd size blurs it a little.
    shot.expect(pixel(29, 29) | pixel(254, 114), shot.scene, "the gap in the panel's corners", 8)


def check_sprites(shot):
    for top, full, tint, lobe in (44, 4, RED, None), (76, 3, GOLD, mixed(shot.scene, INK, 0.75)):
        for i in range(5):
            left, color = 104 + 28 * i, tint if i < full else SLATE
            shot.expect(pixel(left + 12, top + 12), color, "a sprite")
            # A heart reaches here, and a bolt does not.
            shot.expect(pixel(left + 5, top + 6), color if lobe is None else lobe, "a sprite's shape")


def depth_in_digits(font_file, size, digits, right, baseline):
    """How far each pixel lies inside the digits as FreeType draws them, from -6 to 6."""
    scale, reach = 8, 6
    advance = ImageFont.truetype(font_file, 2048).getlength("0") * size / 2048
    left, top = int(right - advance * len(digits)) - 2 * reach, baseline - size - 2 * reach
    columns, rows = right + 2 * reach - left, size + 4 * reach
    large, font = Image.new("1", (scale * columns, scale * rows)), ImageFont.truetype(font_file, scale * size)
    for i, digit in enumerate(digits):
        x = right - advance * (len(digits) - i)
        ImageDraw.Draw(large).text((scale * (x - left), scale * (baseline - top)), digit, 1, font, anchor="ls")
    inside = np.pad(np.asarray(large), scale * reach)

    def sample(dx, dy):
        first = scale * reach + scale // 2
        return inside[first + dy :: scale, first + dx :: scale][:rows, :columns]

    distance = np.full((rows, columns), float(reach))
    for dx in range(-scale * reach, scale * reach, 2):
        for dy in range(-scale * reach, scale * reach, 2):
            np.minimum(distance, np.hypot(dx, dy) / scale, out=distance, where=sample(dx, dy) != sample(0, 0))
    depth = np.full((HEIGHT, WIDTH), -float(reach))
    depth[top : top + rows, left : left + columns] = np.where(sample(0, 0), distance, -distance)
    return depth


def check_score(shot):
    depth = depth_in_digits(shot.font_file, 48, str(12400 + 25 * shot.number), 772, 92)
    shot.expect(depth > 1.25, WHITE, "the score's fill")
    shot.expect((depth < -1.25) & (depth > -3), RED, "the score's outline")
    shot.expect((depth < -5.25) & box(580, 48, 790, 104), shot.scene, "the frame around the score")


def on_card(x, y):
    """Where a point of the card shows. It is turned by 0.6 about its y axis, and the eye is 420 in front of it."""
    scale = 420 / (420 - x * np.sin(0.6))
    return 696 + x * np.cos(0.6) * scale, 344 + y * scale


CARD_DEPTH = depth_inside([on_card(-80, -110), on_card(80, -110), on_card(80, 110), on_card(-80, 110)])


def check_card(shot):
    shot.expect((CARD_DEPTH > 0.75) & (CARD_DEPTH < 2), GOLD, "the card's border")
    shot.expect((CARD_DEPTH < -0.75) & (CARD_DEPTH > -4), shot.scene, "the frame around the card")
    # Even steps on the card grow towards the eye.
    for i in range(5):
        shot.expect(pixel(*on_card(-52 + 26 * i, 82)), CYAN if i < 4 else SLATE, "a bar of the card")
        shot.expect(pixel(*on_card(-65 + 26 * i, 82)), INK, "a gap between the card's bars")


def check_minimap(shot):
    turn = np.exp(-1j * (0.5 + 0.02 * shot.number))
    for enemy in 40 - 24j, -30 - 14j, 12 + 46j:
        at = 88 + 416j + enemy * turn
        shot.expect(np.hypot(X - at.real, Y - at.imag) < 3.2, RED, "an enemy on the minimap")


def check_rest(shot):
    widgets = box(24, 24, 260, 120) | box(580, 24, 790, 104) | box(24, 352, 152, 480) | box(179, 399, 581, 481)
    rest = ~widgets & (GLOW_RADIUS > 151) & (CARD_DEPTH < -1)
    assert_near(shot.frame[rest], shot.scene[rest], 0, "the frame around the HUD")


CHECKS = check_glow, check_glass, check_panel, check_sprites, check_score, check_card, check_minimap, check_rest
