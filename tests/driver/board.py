"""A canvas whose pixels are known from its geometry."""

import numpy as np
from numpy.typing import NDArray

import touchup

WIDTH, HEIGHT = 90, 60
RED, NAVY = (255, 0, 0, 255), (0, 0, 128, 255)


class Board:
    """A red bar on navy, which each step moves."""

    def __init__(self, renderer: touchup.Renderer) -> None:
        scene = touchup.Scene()
        scene.fill_rect((0, 0, 10, 20), "red")
        self.renderer = renderer
        self.canvas = renderer.canvas(WIDTH, HEIGHT, background="navy")
        self.bar = self.canvas.add(scene)
        self.left = 0

    def step(self) -> None:
        self.left = (self.left + 7) % (WIDTH - 10)
        self.bar.transform = (1, 0, 0, 1, self.left, 0)

    def expected(self) -> NDArray[np.uint8]:
        pixels = np.full((HEIGHT, WIDTH, 4), NAVY, np.uint8)
        pixels[:20, self.left : self.left + 10] = RED
        return pixels

    def paints_offscreen(self) -> bool:
        self.step()
        self.canvas.render()
        return np.array_equal(self.canvas.to_numpy(), self.expected())
