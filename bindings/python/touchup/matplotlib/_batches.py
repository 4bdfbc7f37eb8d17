"""Records the items of a collection, in one call where their looks allow it.

`items` has the index of each in its collection, which picks its looks.
"""

from ctypes import addressof, byref

import numpy as np
from matplotlib.path import Path

from .. import _abi as abi
from .._arrays import Array, Floats, Lent
from .._outlines import Outlines
from .._scene import Scene
from ._frozen import Frozen
from ._looks import Looks
from ._path_lists import Paths
from ._paths import CLOSEPOLY, CURVE3, CURVE4, FARTHEST, Box, to_verbs
from ._shapes import shape_of
from ._styles import FILL_OPTIONS, Pen, aliased_width, stroke_options, stroke_style

_IDENTITY = np.eye(3)


def suits_a_batch(looks: Looks) -> bool:
    if looks.shared.hatch or looks.shared.sketch or len(looks.antialias) > 1:
        return False
    return len(looks.dashes) == 1 or not looks.has_edges


def record_paths(scene: Scene, paths: Paths, items: Array, looks: Looks, page: Box) -> None:
    """The paths are in pixels, and none is empty."""
    if not len(items):
        return
    least, most = paths.vertices.min(), paths.vertices.max()
    if not -FARTHEST < least <= most < FARTHEST:
        paths = paths._replace(vertices=np.nan_to_num(paths.vertices).clip(-FARTHEST, FARTHEST))
    if not suits_a_batch(looks) or (looks.has_edges and looks.dashes[0][1] and not _suits_dashes(paths, looks, page)):
        _record_each(scene, paths, items, looks, page)
        return
    widths = rows_of(looks.widths, items) if len(looks.edges.array) else np.zeros(len(items))
    paths = paths.snapped(looks.shared.snap, widths)
    # Agg gives a line of no length no caps.
    if looks.has_edges and not (is_shown := paths.have_length()).all():
        paths, items = paths.taken(np.flatnonzero(is_shown)), items[is_shown]
    if len(items):
        _record_batch(scene, _outlines(paths), items, looks)


class Edges:
    """The items' edges for C, with all that they point to."""

    def __init__(self, looks: Looks, items: Array) -> None:
        self.raw, self._lent, self._options = abi.edges(), Lent(), stroke_options(_pen(looks))
        self.raw.colors = self._lent.packed(rows_of(looks.edges, items), np.float32)
        self.raw.widths = self._lent.packed(edge_widths(looks, items), np.float64)
        self.raw.options = addressof(self._options.raw)


def _suits_dashes(paths: Paths, looks: Looks, page: Box) -> bool:
    """Agg starts the dashes anew where a line enters the page. Very short ones change the line's colour."""
    x, y = paths.vertices[paths.codes != CLOSEPOLY].T
    is_inside = x.min() >= -1 and y.min() >= -1 and x.max() <= page[2] + 1 and y.max() <= page[3] + 1
    return bool(is_inside and _pen(looks).dashes)


def _pen(looks: Looks) -> Pen:
    """The widest."""
    style = looks.style(int(looks.widths.array.argmax()))
    return stroke_style(style.pen, style.edge, style.dashes, style.pixels_per_point)[0]


def _record_each(scene: Scene, paths: Paths, items: Array, looks: Looks, page: Box) -> None:
    for item, start, length in zip(items.tolist(), paths.starts.tolist(), paths.lengths.tolist(), strict=True):
        path = Path(paths.vertices[start : start + length], paths.codes[start : start + length])
        if shape := shape_of(path, _IDENTITY, looks.style(item), page, may_simplify=False):
            shape.record(scene)


def _outlines(paths: Paths) -> Outlines:
    vertices, codes, counts = paths
    verbs, is_point = np.frombuffer(to_verbs(codes.tobytes()), np.uint8), codes != CLOSEPOLY
    if len(verbs) != len(codes):
        counts = counts - paths.marked(codes == CURVE3) // 2 - paths.marked(codes == CURVE4) // 3 * 2
    return Outlines(verbs, vertices if is_point.all() else vertices.compress(is_point, axis=0), counts)


def rows_of(values: Frozen, items: Array) -> Array:
    array = values.array
    if len(array) == len(items) == items[-1] + 1:
        return array
    return array.take(items if len(array) > items[-1] else items % len(array), axis=0)


def _record_batch(scene: Scene, outlines: Outlines, items: Array, looks: Looks) -> None:
    batch, lent = abi.batch(), Lent()
    batch.count, batch.verb_counts = len(items), lent.packed(outlines.verb_counts, np.uintp)
    data, antialias = byref(outlines.c_data(lent)), looks.antialias[0]
    if looks.has_faces:
        batch.colors = lent.packed(rows_of(looks.faces, items), np.float32)
        if looks.has_edges:
            edges = Edges(looks, items)
            batch.edges = addressof(edges.raw)
        abi.touchup_scene_fill_batch(scene._raw, data, byref(batch), FILL_OPTIONS[antialias])
    elif looks.has_edges:
        batch.colors = lent.packed(rows_of(looks.edges, items), np.float32)
        batch.widths = lent.packed(edge_widths(looks, items), np.float64)
        abi.touchup_scene_stroke_batch(scene._raw, data, byref(batch), 0, stroke_options(_pen(looks)))


def edge_widths(looks: Looks, items: Array) -> Floats:
    widths = np.nan_to_num(rows_of(looks.widths, items)).clip(0, FARTHEST)
    if looks.antialias[0]:
        return widths
    return np.where(widths, aliased_width(widths, is_solid=not looks.dashes[0][1]), 0)
