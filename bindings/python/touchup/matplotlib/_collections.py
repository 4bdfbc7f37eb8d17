"""Collections: paths with a transform, an offset and looks for each item."""

from typing import NamedTuple

import numpy as np

from .._arrays import Array, Floats, finite_rows
from .._scene import Scene
from ._batches import record_paths, suits_a_batch
from ._circles import radii_of, record_circles
from ._frozen import Frozen
from ._looks import Looks, cycled
from ._path_lists import PathList, Paths
from ._paths import FARTHEST, Box, transformed


class Collection(NamedTuple):
    paths: PathList
    transforms: Frozen
    matrix: Frozen
    """Applies to each path after its own transform."""
    offsets: Frozen
    offset_matrix: Frozen
    looks: Looks
    page: Box

    def record(self, scene: Scene) -> None:
        paths = self.paths.paths
        count = max(len(paths.lengths), len(self.offsets.array))
        with np.errstate(all="ignore"):
            shifts = cycled(shifts_of(self.offsets, self.offset_matrix), count)
            matrices = self._matrices()
            radii = radii_of(paths, matrices) if suits_a_batch(self.looks) and not self.looks.shared.snap else None
            if radii is None or self.looks.dashes[0][1]:
                items, placed = _placed(paths, matrices, shifts)
                record_paths(scene, placed, items, self.looks, self.page)
            else:
                centers, radii = shifts + matrices[:1, :, 2], cycled(radii, count)
                is_shown = (radii > 0) & (radii < FARTHEST) & (abs(centers[:, 0]) + abs(centers[:, 1]) < FARTHEST)
                record_circles(scene, centers, radii, np.flatnonzero(is_shown), self.looks)

    def _matrices(self) -> Floats:
        """The top two rows of each transform, to pixels."""
        outer, inner = self.matrix.array[:2], self.transforms.array.reshape(-1, 3, 3)
        if not len(inner):
            return outer[np.newaxis]
        # `@` is slow for many small matrices.
        columns = np.ascontiguousarray(inner[:, :2].transpose(1, 2, 0))
        products = np.stack([a * columns[0] + b * columns[1] for a, b, _ in outer])
        products[:, 2] += outer[:, 2:]
        return products.transpose(2, 0, 1)


def shifts_of(offsets: Frozen, matrix: Frozen) -> Floats:
    """Offsets in pixels, or one of zero."""
    if not len(offsets.array):
        return np.zeros((1, 2))
    return transformed(offsets.array, matrix.array * [[1], [-1], [1]])


def _placed(paths: Paths, matrices: Floats, shifts: Floats) -> tuple[Array, Paths]:
    """The items that have a path and a place, and those paths in pixels."""
    count = len(shifts)
    is_shown = finite_rows(count, shifts, cycled(matrices.sum((1, 2)), count)) & cycled(paths.lengths > 0, count)
    items = np.flatnonzero(is_shown)
    if len(items) != count or count != len(paths.lengths):
        paths = paths.taken(items % len(paths.lengths))
    if len(matrices) == 1:
        vertices = transformed(paths.vertices, np.vstack([matrices[0], (0, 0, 1)]))
    else:
        each = matrices.take(items % len(matrices), axis=0)
        rows, (x, y) = each.transpose(1, 2, 0).repeat(paths.lengths, axis=2), paths.vertices.T
        vertices = np.column_stack([row[0] * x + row[1] * y + row[2] for row in rows])
    if shifts.any():
        vertices += shifts.take(items, axis=0).repeat(paths.lengths, axis=0)
    return items, paths._replace(vertices=vertices)
