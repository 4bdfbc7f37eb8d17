"""Verbs and points from arrays: polylines, matplotlib's codes, and the gaps that NaN leaves."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _abi as abi
from ._arrays import Array, Floats, Lent, finite_rows, integers, refuse_rows, rows
from ._errors import ArgumentError, ShapeError

# matplotlib's codes.
_STOP, _MOVETO, _LINETO, _CURVE3, _CURVE4, _CLOSEPOLY = 0, 1, 2, 3, 4, 79

_VERB_OF_CODE = np.zeros(_CLOSEPOLY + 1, np.uint8)
_VERB_OF_CODE[[_MOVETO, _LINETO, _CLOSEPOLY]] = abi.VERB_MOVE, abi.VERB_LINE, abi.VERB_CLOSE
_VERB_OF_CODE[[_CURVE3, _CURVE4]] = abi.VERB_QUAD, abi.VERB_CUBIC

# The vertices of each verb in matplotlib's layout, where a close has one too.
_VERTICES = np.ones(len(abi.VERB_NAMES), np.intp)
_VERTICES[[abi.VERB_QUAD, abi.VERB_CUBIC]] = 2, 3

FINITE = "finite; pass skip_nan=True to leave such ones out"


class Outlines(NamedTuple):
    """Paths laid end to end."""

    verbs: NDArray[np.uint8]
    points: Floats
    verb_counts: Array

    def c_data(self, lent: Lent) -> abi.TouchupPathData:
        data = abi.path_data()
        data.verbs, data.verb_count = lent.packed(self.verbs, np.uint8), len(self.verbs)
        (data.points, data.point_stride), data.point_count = lent.strided(self.points), len(self.points)
        return data


def repeated(verbs: ArrayLike, points: Floats) -> Outlines:
    """N paths with the same verbs, from N x K x 2 points."""
    pattern = np.asarray(verbs, np.uint8)
    return Outlines(np.tile(pattern, len(points)), points.reshape(-1, 2), np.full(len(points), len(pattern)))


def polylines(points: Floats, lengths: Array, name: str, *, closed: bool | Array, skip_nan: bool) -> Outlines:
    """Straight lines through each run of points. `closed` is one for all, or one for each."""
    ends = np.cumsum(lengths)
    verbs = np.full(len(points), abi.VERB_LINE, np.uint8)
    verbs[(ends - lengths)[lengths > 0]] = abi.VERB_MOVE
    closes = ends[(lengths > 0) & closed]
    verbs, verb_counts = np.insert(verbs, closes, abi.VERB_CLOSE), lengths + ((lengths > 0) & closed)
    if np.isfinite(points).all():
        return Outlines(verbs, points, verb_counts)
    if not skip_nan:
        first = int(np.argmin(finite_rows(len(points), points)))
        line = int(np.searchsorted(ends, first, "right"))
        place = f"[{line}][{first - ends[line] + lengths[line]}]" if len(lengths) > 1 else f"[{first}]"
        raise ArgumentError(f"{name}{place} must be {FINITE}")
    verbs, points, is_kept = _break_at_gaps(verbs, np.insert(points, closes, 0, axis=0))
    kept_before = np.concatenate([[0], np.cumsum(is_kept)])
    return Outlines(verbs, points, np.diff(kept_before[np.cumsum(verb_counts)], prepend=0))


def from_codes(vertices: Floats, codes: Any, *, closed: bool, skip_nan: bool) -> Outlines:
    """One path from matplotlib's vertices and codes."""
    codes = integers(codes, "codes", _CLOSEPOLY)
    if len(codes) != len(vertices):
        raise ShapeError(f"there are {len(codes)} codes for {len(vertices)} vertices; each vertex needs one")
    refuse_rows((codes <= _CURVE4) | (codes == _CLOSEPOLY), "codes", "one of matplotlib's: 0, 1, 2, 3, 4 or 79")
    codes = codes[: np.append(codes == _STOP, True).argmax()]
    refuse_rows(codes[:1] == _MOVETO, "codes", "MOVETO (1)")
    vertices, verbs = vertices[: len(codes)], _VERB_OF_CODE[codes]

    # A curve repeats its code for each of its vertices.
    run_starts = np.flatnonzero(np.diff(codes, prepend=-1))
    run_lengths = np.diff(run_starts, append=len(codes))
    is_whole = np.repeat(run_lengths, run_lengths) % _VERTICES[verbs] == 0
    refuse_rows(is_whole, "codes", "the start of whole curves: CURVE3 comes in twos, and CURVE4 in threes")
    verbs = verbs[(np.arange(len(codes)) - np.repeat(run_starts, run_lengths)) % _VERTICES[verbs] == 0]

    is_valid = finite_rows(len(vertices), vertices) | (codes == _CLOSEPOLY)
    if not skip_nan:
        refuse_rows(is_valid, "vertices", FINITE)
    points = vertices[codes != _CLOSEPOLY]
    if closed and len(verbs) and verbs[-1] != abi.VERB_CLOSE:
        verbs, vertices = np.append(verbs, np.uint8(abi.VERB_CLOSE)), np.vstack([vertices, (0, 0)])
    if not is_valid.all():
        verbs, points, _ = _break_at_gaps(verbs, vertices.copy())
    return Outlines(verbs, points, np.array([len(verbs)]))


def path_data(vertices: Any, codes: Any, lent: Lent, *, closed: bool, skip_nan: bool) -> abi.TouchupPathData:
    """One path from N x 2 points, or from a matplotlib path or its two arrays."""
    if codes is None and hasattr(vertices, "vertices") and hasattr(vertices, "codes"):
        vertices, codes = vertices.vertices, vertices.codes
    points = rows(vertices, "path", (2,))
    if codes is not None:
        return from_codes(points, codes, closed=closed, skip_nan=skip_nan).c_data(lent)
    if not np.isfinite(points).all():
        return polylines(points, np.array([len(points)]), "path", closed=closed, skip_nan=skip_nan).c_data(lent)
    # With no verbs, the library joins the points itself.
    data = Outlines(np.empty(0, np.uint8), points, np.empty(0)).c_data(lent)
    data.closed = closed
    return data


def _break_at_gaps(verbs: Array, vertices: Floats) -> tuple[Array, Floats, Array]:
    """Drop each segment that has a point that is not finite, and go on from the next end that is.

    `vertices` is in matplotlib's layout, and is overwritten. The last result says which verbs are left.
    """
    sizes = _VERTICES[verbs]
    last = np.cumsum(sizes) - 1
    is_move, is_close = verbs == abi.VERB_MOVE, verbs == abi.VERB_CLOSE
    subpath = np.cumsum(is_move) - 1
    vertices[last[is_close]] = vertices[last[is_move]][subpath[is_close]]

    is_finite = finite_rows(len(vertices), vertices)
    is_drawn = np.logical_and.reduceat(is_finite, last - sizes + 1)
    is_drawn[1:] &= is_finite[last[:-1]] | is_move[1:]
    # A broken subpath's close would return to the break, so it becomes a line to the true start.
    is_broken = ~np.logical_and.reduceat(is_drawn, np.flatnonzero(is_move))
    verbs = np.where(is_close & is_broken[subpath], np.uint8(abi.VERB_LINE), verbs)
    verbs[~is_drawn] = abi.VERB_MOVE

    is_kept, is_point = is_finite[last], np.repeat(is_drawn, sizes)
    is_point[last] = is_kept & (verbs != abi.VERB_CLOSE)
    return verbs[is_kept], vertices[is_point], is_kept
