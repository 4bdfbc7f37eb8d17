"""matplotlib's paths, in pixels. y grows downwards from here on."""

from typing import Any, NamedTuple

import numpy as np
from matplotlib import _path
from matplotlib.path import Path

from .. import _abi as abi
from .._arrays import Array, Floats
from .._short_paths import DATA_SIZE, MOST_VERTICES, POINT_BYTES, PackedPathData, verbs_of

Box = tuple[float, float, float, float]
Sketch = tuple[float, float, float] | None

STOP, MOVETO, LINETO, CURVE3, CURVE4, CLOSEPOLY = 0, 1, 2, 3, 4, 79

# By default Agg snaps no path with more vertices.
MOST_SNAPPED = 1024

# Rounding leaves the edges of a shape that reaches this far within a hundredth of a pixel.
FARTHEST = 1e13

_VERB_OF_CODE = bytes.maketrans(
    bytes([MOVETO, LINETO, CURVE3, CURVE4, CLOSEPOLY]),
    bytes([abi.VERB_MOVE, abi.VERB_LINE, abi.VERB_QUAD, abi.VERB_CUBIC, abi.VERB_CLOSE]),
)

# What `Path.cleaned` calls. It also takes a bare matrix, and makes no `Path` of the result.
_cleanup_path = _path.cleanup_path  # type: ignore[attr-defined]


class Outline(NamedTuple):
    """Touchup's verbs, and their points as doubles. Without verbs, straight lines join the points."""

    verbs: bytes
    points: bytes

    def c_data(self) -> PackedPathData:
        return PackedPathData(DATA_SIZE, self.verbs, len(self.verbs), 0, self.points, len(self.points) // POINT_BYTES)

    @property
    def array(self) -> Floats:
        return np.frombuffer(self.points).reshape(-1, 2)

    @property
    def is_point(self) -> bool:
        first = self.points[:POINT_BYTES]
        return self.points.endswith(first) and self.points.count(first) * POINT_BYTES >= len(self.points)


def flip(height: float) -> Floats:
    """The matrix from matplotlib's pixels, which count from the bottom."""
    return np.array([[1, 0, 0], [0, -1, height], [0, 0, 1]], np.float64)


def matrix_of(transform: Any) -> Floats:
    matrix: Floats = np.eye(3) if transform is None else transform.get_matrix()
    return matrix


def transformed(points: Array, matrix: Floats) -> Floats:
    return _path.affine_transform(points, matrix)


def cleaned(
    path: Path,
    matrix: Floats,
    snap: bool | None = False,
    width: float = 0,
    *,
    clip: Box | None = None,
    simplify: bool = False,
    sketch: Sketch = None,
) -> tuple[Floats, Array]:
    """Vertices and codes without NaN, snapped for a stroke of this width, by the steps that Agg takes too."""
    vertices, codes = _cleanup_path(path, matrix, True, clip, snap, width, simplify, True, sketch)
    # The last code is STOP.
    vertices, codes = vertices[:-1], codes[:-1]
    if len(codes) and codes[0] != MOVETO:
        # It lost its start to NaN or the clip, or never had one.
        start = np.append(codes <= LINETO, True).argmax()
        vertices, codes = vertices[start:], codes[start:]
        codes[:1] = MOVETO
    return vertices, codes


def to_verbs(codes: bytes) -> bytes:
    """matplotlib repeats a curve's code for each of its vertices."""
    return codes.replace(b"\4\4\4", b"\4").replace(b"\3\3", b"\3").translate(_VERB_OF_CODE)


def outline_of(vertices: Floats, codes: Array) -> Outline:
    steps = codes.tobytes()
    if len(steps) <= MOST_VERTICES and (known := verbs_of(steps)):
        return Outline(known[0], vertices[: known[1]].tobytes())
    points = vertices.compress(codes != CLOSEPOLY, axis=0) if CLOSEPOLY in steps else vertices
    return Outline(to_verbs(steps), points.tobytes())


def within_reach(outline: Outline) -> Outline:
    """The outline without points so far off that they are refused. matplotlib's transforms can overflow."""
    return Outline(outline.verbs, np.nan_to_num(outline.array).clip(-FARTHEST, FARTHEST).tobytes())
