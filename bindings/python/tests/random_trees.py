"""Random trees of chunks, which can be put on a canvas or recorded as layers of a scene."""

from contextlib import ExitStack
from dataclasses import dataclass, field

import numpy as np

from touchup import Filter, Path, Scene, Transform

SIDE = 96
ERASERS = "destination-out", "clear"


@dataclass(eq=False)
class Node:
    """A group if it has no draws. A draw is a path, a pen's width or 0 to fill, a colour and a blend or "backdrop"."""

    transform: object = None
    clip: object = None
    opacity: float = 1
    blend: str = "normal"
    isolate: bool = False
    blur: float = 0
    visible: bool = True
    draws: list = field(default_factory=list)
    children: list = field(default_factory=list)
    chunk: object = None

    def scene(self, ink=None):
        """`ink` is the colour for all draws but the erasers."""
        scene = Scene()
        for path, width, color, blend in self.draws:
            paint = color if ink is None or blend in ERASERS else ink
            if blend == "backdrop":
                with scene.layer(path, backdrop_blur=1.5):
                    scene.fill(path, (255, 255, 255, 40))
            elif width:
                scene.stroke(path, paint, width, cap="round", join="round", blend=blend)
            else:
                scene.fill(path, paint, blend=blend)
        return scene

    def add_to(self, canvas, parent=None):
        place = self.transform, parent
        chunk = self.chunk = canvas.add(self.scene(), *place) if self.draws else canvas.group(*place)
        chunk.set_clip(self.clip)
        chunk.opacity, chunk.blend, chunk.isolate, chunk.visible = self.opacity, self.blend, self.isolate, self.visible
        chunk.filter = Filter.blur(self.blur) if self.blur else None
        for child in self.children:
            child.add_to(canvas, chunk)

    def layered(self):
        """The same as a scene, before its transform."""
        scene = Scene()
        with ExitStack() as layers:
            if self.clip is not None or self.isolate or self.blur or (self.opacity, self.blend) != (1, "normal"):
                layers.enter_context(scene.layer(self.clip, self.opacity, self.blend, self.blur, isolate=self.isolate))
            scene.draw(self.scene())
            for child in self.children:
                if child.visible:
                    scene.draw(child.layered(), child.transform)
        return scene

    def nodes(self):
        """It and all below it, from back to front."""
        return [self, *(node for child in self.children for node in child.nodes())]


def shape(random, size=18):
    center, kind = random.uniform(24, SIDE - 24, 2), random.integers(4)
    if kind == 0:
        return Path.circle(center, random.uniform(0.3, 1) * size)
    if kind == 1:
        half = random.uniform(0.2, 1, 2) * size
        return Path.rect(np.round([*center - half, *center + half]))
    return Path(center + random.uniform(-size, size, (random.integers(3, 7), 2)), closed=bool(kind == 2))


def placement(random):
    """In quarters, so that four of them compose to a shift that a canvas does not round."""
    kind, middle = random.integers(4), Transform.translate(SIDE / 2, SIDE / 2)
    if kind == 0:
        turn = np.round(3.6 * np.array(Transform.rotate(random.uniform(0, 360)))) / 4
        return middle @ turn @ middle.inverse()
    return Transform.translate(*(random.integers(-20, 21, 2) / 4 if kind == 1 else random.integers(-5, 6, 2)))


def tilted(random):
    return np.array([[1, 0, 0], [0, 1, 0], [*random.uniform(0, 0.004, 2), 1]])


def tree(random, blends, depth=2, *, alphas=(255,), fades=0.15, tilts=0.0, blurs=0.0):
    """A plain group of random chunks. Draws and chunks that do not simply paint take one of `blends`."""

    def blend(share):
        return str(random.choice(blends)) if random.random() < share else "normal"

    def draw():
        color = (*random.integers(0, 256, 3).tolist(), int(random.choice(alphas)))
        return shape(random), random.choice([0, 0, 2, 7]), color, blend(0.25)

    def node(depth):
        made = Node(tilted(random) if random.random() < tilts else placement(random))
        made.clip = shape(random, 34) if random.random() < 0.25 else None
        made.opacity, made.blur = 0.6 if random.random() < fades else 1, 1 if random.random() < blurs else 0
        made.isolate, made.visible = random.random() < 0.3, random.random() < 0.95
        made.blend = blend(0.2).replace("backdrop", "normal")
        if made.blend == "clear" and made.clip is None:
            made.clip = shape(random)
        if depth and random.random() < 0.4:
            made.children = [node(depth - 1) for _ in range(random.integers(1, 5))]
        else:
            made.draws = [draw() for _ in range(random.integers(1, 4))]
        return made

    return Node(children=[node(depth) for _ in range(6)])
