"""Collections of circles, as `scatter` makes by default."""

from ctypes import addressof, byref

import numpy as np
from matplotlib.path import Path

from .. import _abi as abi
from .. import _path
from .._arrays import Array, Floats, Lent
from .._scene import Scene
from ._batches import Edges, edge_widths, rows_of
from ._looks import Looks
from ._path_lists import Paths
from ._styles import FILL_OPTIONS

_CIRCLE = Path.unit_circle()

# Between two discs, an edge of fewer pixels would look heavier than it is.
_THINNEST_RIM = 0.5


def radii_of(paths: Paths, matrices: Floats) -> Floats | None:
    """The radius under each matrix, if the one path is a circle that stays round and that they all put in one place."""
    if not np.array_equal(paths.codes, np.asarray(_CIRCLE.codes)):
        return None
    radius = -paths.vertices[0, 1]
    if not np.array_equal(paths.vertices[:-1], radius * np.asarray(_CIRCLE.vertices)[:-1]):
        return None
    (a, b, x), (c, d, y) = matrices.transpose(1, 2, 0)
    is_other = (abs(a * a + c * c - b * b - d * d) > 1e-9) | (abs(a * b + c * d) > 1e-9) | (x != x[0]) | (y != y[0])
    return None if is_other.any() else abs(radius) * np.sqrt(a * a + c * c)


def record_circles(scene: Scene, centers: Floats, radii: Floats, items: Array, looks: Looks) -> None:
    """`items` has the indices of those that show."""
    if not len(items):
        return
    centers, radii, edges = centers.take(items, axis=0), radii[items], None
    faces = rows_of(looks.faces, items) if looks.has_faces else np.zeros((len(items), 4), np.float32)
    if looks.has_edges and faces[:, 3].min() == 1 and (discs := _as_discs(centers, radii, faces, items, looks)):
        centers, radii, faces = discs
    elif looks.has_edges:
        edges = Edges(looks, items)
    instances, lent = abi.instances(), Lent()
    instances.count, instances.positions = len(centers), lent.packed(centers, np.float64)
    instances.scales, instances.colors = lent.packed(radii, np.float64), lent.packed(faces, np.float32)
    if edges:
        instances.edges = addressof(edges.raw)
    with _path.Path.circle((0, 0), 1) as unit:
        abi.touchup_scene_fill_instances(scene._raw, unit._raw, byref(instances), FILL_OPTIONS[looks.antialias[0]])


def _as_discs(centers: Floats, radii: Floats, faces: Array, items: Array, looks: Looks) -> tuple[Array, ...] | None:
    """Opaque circles and their edges as plain discs, which are quicker than rings."""
    rims, widths = rows_of(looks.edges, items), edge_widths(looks, items)
    if np.array_equal(faces, rims):
        return centers, radii + widths / 2, faces
    if rims[:, 3].min() < 1 or widths.min() < _THINNEST_RIM:
        return None
    outer_then_inner = np.column_stack([radii + widths / 2, radii - widths / 2]).ravel().clip(0)
    return centers.repeat(2, axis=0), outer_then_inner, np.stack([rims, faces], axis=1).reshape(-1, 4)
