"""Meshes of flat quadrilaterals, and of shaded triangles."""

from typing import NamedTuple

import numpy as np

from .._arrays import Array, Floats, finite_rows
from .._scene import Scene
from ._batches import record_paths, suits_a_batch
from ._collections import shifts_of
from ._frozen import Frozen
from ._images import as_words, record_words
from ._looks import Looks, cycled
from ._path_lists import Paths
from ._paths import CLOSEPOLY, FARTHEST, LINETO, MOVETO, Box, transformed
from ._specks import record_specks

_QUAD = np.array([MOVETO, LINETO, LINETO, LINETO, CLOSEPOLY], np.uint8)

_MOST_POLYGONS = 10_000

# A smooth outer edge doubles a mesh's cost, and is hard to see around many small triangles.
_MOST_SMOOTH_TRIANGLES = 2000


class QuadMesh(NamedTuple):
    corners: Frozen
    matrix: Frozen
    offsets: Frozen
    offset_matrix: Frozen
    looks: Looks
    page: Box

    def record(self, scene: Scene) -> None:
        if min(self.corners.array.shape[:2]) < 2:
            return
        shifts = shifts_of(self.offsets, self.offset_matrix)
        with np.errstate(all="ignore"):
            if len(shifts) == 1 and self._fills_whole_pixels() and (lines := self._grid_lines(shifts[0])):
                self._record_grid(scene, *lines)
            else:
                self._record_cells(scene, shifts)

    def _fills_whole_pixels(self) -> bool:
        looks = self.looks
        is_sharp = looks.shared.snap is not False or not looks.antialias[0]
        return is_sharp and not len(looks.edges.array) and looks.has_faces and suits_a_batch(looks)

    def _grid_lines(self, shift: Floats) -> tuple[Floats, Floats] | None:
        """The pixels at which columns and rows meet, if the cells are upright rectangles in order."""
        corners, ((a, b, x), (c, d, y), _) = self.corners.array, self.matrix.array
        xs, ys = corners[0, :, 0], corners[:, 0, 1]
        if b or c or (corners[..., 0] != xs).any() or (corners[..., 1] != ys[:, np.newaxis]).any():
            return None
        lines = np.floor(a * xs + x + shift[0] + 0.5), np.floor(d * ys + y + shift[1] + 0.5)
        return lines if all((steps >= 0).all() or (steps <= 0).all() for steps in map(np.diff, lines)) else None

    def _record_grid(self, scene: Scene, xs: Floats, ys: Floats) -> None:
        """Each pixel shows one cell, so the mesh is an image."""
        (left, columns), (top, rows) = _cells(xs, self.page[2]), _cells(ys, self.page[3])
        if len(columns) and len(rows):
            faces = as_words(self.looks.faces.array)
            grid = cycled(faces, (len(ys) - 1) * (len(xs) - 1)).reshape(len(ys) - 1, -1)
            record_words(scene, grid.take(rows, axis=0).take(columns, axis=1), left, top)

    def _record_cells(self, scene: Scene, shifts: Floats) -> None:
        grid = transformed(self.corners.array.reshape(-1, 2), self.matrix.array).reshape(self.corners.array.shape)
        looks, areas = self.looks, _areas(grid)
        is_shown = np.isfinite(areas)
        if looks.shared.snap and not (len(looks.edges.array) or shifts.any() or looks.shared.sketch):
            # Most cells of a fine mesh then have no area, and can be left out.
            np.floor(grid + 0.5, out=grid)
            looks = looks._replace(shared=looks.shared._replace(snap=False))
            is_shown &= _areas(grid) != 0
            never_folds = not ((areas > 0).any() and (areas < 0).any())
            if never_folds and not looks.antialias[0] and looks.has_faces and is_shown.sum() > _MOST_POLYGONS:
                is_shown &= ~record_specks(scene, grid, is_shown, looks.faces.array, self.page)
        # As complex numbers, points are moved whole, which is several times quicker.
        points, items, across = grid.view(np.complex128), np.flatnonzero(is_shown), len(grid[0])
        firsts = items + items // (across - 1)
        quads = points.take(firsts[:, np.newaxis] + np.array([0, across, across + 1, 1, 0]))
        if shifts.any():
            quads += shifts.view(np.complex128)[items % len(shifts)]
        codes, lengths = np.tile(_QUAD, len(items)), np.full(len(items), len(_QUAD))
        record_paths(scene, Paths(quads.view(np.float64).reshape(-1, 2), codes, lengths), items, looks, self.page)


def _areas(grid: Floats) -> Floats:
    """Twice that of each cell, with a sign for the way that it turns."""
    falling, rising = grid[1:, 1:] - grid[:-1, :-1], grid[:-1, 1:] - grid[1:, :-1]
    areas: Floats = falling[..., 0] * rising[..., 1] - falling[..., 1] * rising[..., 0]
    return areas


def _cells(lines: Floats, size: float) -> tuple[int, Array]:
    """The first pixel on the page that lies between the lines, and the cell of each pixel from there on."""
    edges = lines.clip(0, size).astype(np.intp)
    cells = np.arange(len(lines) - 1).repeat(abs(edges[1:] - edges[:-1]))
    return int(edges.min()), cells if edges[0] <= edges[-1] else cells[::-1]


class Triangles(NamedTuple):
    corners: Frozen
    colors: Frozen
    matrix: Frozen

    def record(self, scene: Scene) -> None:
        if not self.corners.array.size:
            return
        corners = transformed(self.corners.array.reshape(-1, 2), self.matrix.array).reshape(-1, 6)
        colors = self.colors.array.reshape(-1, 12)
        if not (np.isfinite(corners).all() and np.isfinite(colors).all()):
            is_shown = finite_rows(len(corners), corners, colors)
            corners, colors = corners[is_shown], colors[is_shown]
        levels = (colors.reshape(-1, 4).clip(0, 1) * 255 + 0.5).astype(np.uint8)
        positions = corners.reshape(-1, 2).clip(-FARTHEST, FARTHEST)
        scene.mesh(positions, colors=levels, antialias=len(corners) <= _MOST_SMOOTH_TRIANGLES)
