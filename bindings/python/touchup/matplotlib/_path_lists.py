"""Many paths end to end, worked on all at once."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from matplotlib.path import Path

from .._arrays import Array, Floats, finite_rows
from ._frozen import Frozen
from ._paths import CLOSEPOLY, CURVE3, CURVE4, LINETO, MOST_SNAPPED, MOVETO, STOP, cleaned

# By default Agg snaps no path with a line that leans by this much.
_LEAN = 1e-4


class Paths(NamedTuple):
    vertices: Floats
    codes: Array
    lengths: Array

    @property
    def starts(self) -> Array:
        starts: Array = np.cumsum(self.lengths) - self.lengths
        return starts

    def taken(self, indices: Array) -> "Paths":
        if len(self.lengths) == 1:
            count = len(indices)
            return Paths(np.tile(self.vertices, (count, 1)), np.tile(self.codes, count), self.lengths.repeat(count))
        lengths = self.lengths[indices]
        ends = np.cumsum(lengths)
        rows = np.repeat(self.starts[indices] - (ends - lengths), lengths) + np.arange(lengths.sum())
        return Paths(self.vertices.take(rows, axis=0), self.codes[rows], lengths)

    def marked(self, is_counted: Array) -> Array:
        """How many of each path's vertices are marked. No path may be empty."""
        return np.add.reduceat(is_counted, self.starts, dtype=np.intp)

    def snapped(self, snap: bool | None, widths: Floats) -> "Paths":
        """With the edges of strokes of these widths on whole pixels, for those paths that Agg would snap."""
        if snap is False:
            return self
        is_snapped = np.full(len(widths), True) if snap else self._are_upright()
        if not is_snapped.any():
            return self
        rounded = np.floor(self.vertices + 0.5)
        if (halves := np.floor(widths + 0.5) % 2 / 2).any():
            rounded += halves.repeat(self.lengths)[:, np.newaxis]
        if not is_snapped.all():
            rounded = np.where(is_snapped.repeat(self.lengths)[:, np.newaxis], rounded, self.vertices)
        return self._replace(vertices=rounded)

    def _are_upright(self) -> Array:
        is_long = abs(np.diff(self.vertices, axis=0)) >= _LEAN
        leans = (self.codes == CURVE3) | (self.codes == CURVE4)
        leans[1:] |= is_long[:, 0] & is_long[:, 1] & (self.codes[1:] == LINETO)
        are_upright: Array = (self.marked(leans) == 0) & (self.lengths <= MOST_SNAPPED)
        return are_upright

    def have_length(self) -> Array:
        differs, is_step = self.vertices[1:] != self.vertices[:-1], (self.codes != MOVETO) & (self.codes != CLOSEPOLY)
        is_step[1:] &= differs[:, 0] | differs[:, 1]
        return self.marked(is_step) > 0


class PathList(NamedTuple):
    """A copy of a collection's paths. Each is finite, and starts with a move unless it is empty."""

    vertices: Frozen
    codes: bytes
    lengths: Frozen

    @classmethod
    def of(cls, paths: Sequence[Path]) -> "PathList":
        vertices = [np.asarray(path.vertices) for path in paths]
        codes = [_codes(path, len(points)) for path, points in zip(paths, vertices, strict=True)]
        joined = cls._joined(vertices, codes)
        irregular = joined._irregular()
        for index in irregular:
            vertices[index], steps = cleaned(paths[index], np.eye(3))
            vertices[index][steps == CLOSEPOLY] = 0
            codes[index] = steps.tobytes()
        return cls._joined(vertices, codes) if irregular else joined

    @classmethod
    def _joined(cls, vertices: list[Floats], codes: list[bytes]) -> "PathList":
        return cls(Frozen(np.concatenate(vertices)), b"".join(codes), Frozen(list(map(len, codes)), np.intp))

    @property
    def paths(self) -> Paths:
        return Paths(self.vertices.array, np.frombuffer(self.codes, np.uint8), self.lengths.array)

    def _irregular(self) -> list[int]:
        vertices, codes, lengths = paths = self.paths
        is_wrong, firsts = ~finite_rows(len(codes), vertices) | (codes == STOP), paths.starts[lengths > 0]
        is_wrong[firsts] |= codes[firsts] != MOVETO
        indices: list[int] = np.unique(np.cumsum(lengths).searchsorted(np.flatnonzero(is_wrong), "right")).tolist()
        return indices


def _codes(path: Path, length: int) -> bytes:
    codes = path.codes
    return _polyline(length) if codes is None else np.asarray(codes, np.uint8).tobytes()


@lru_cache(maxsize=16)
def _polyline(length: int) -> bytes:
    return (bytes([MOVETO]) + bytes([LINETO]) * length)[:length]
