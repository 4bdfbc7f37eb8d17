"""What a canvas and each of its views can be asked."""

from typing import TYPE_CHECKING, Any

import numpy as np

from . import _abi as abi
from ._arrays import listed
from ._chunk import Chunk, listed_chunks
from ._geometry import PointLike, RectLike, c_point
from ._hits import Hit
from ._path import PathLike, clip_path
from ._scene import Scene
from ._values import flag, number

if TYPE_CHECKING:
    from ._canvas import Canvas

_HIT = np.dtype(abi.TouchupHit)
# A longer list costs two more searches.
_USUAL_HITS = 1 << 14


class Queries:
    def _viewpoint(self) -> tuple["Canvas", Any]:
        """The canvas, and the handle of the view in whose pixels it is asked."""
        raise NotImplementedError

    def hit_test_all(self, point: PointLike, tolerance: float = 0) -> list[Hit]:
        """A hit for each chunk that draws within `tolerance` of a point, both in pixels. The topmost is first."""
        canvas, view = self._viewpoint()
        probe = c_point(point, "point"), number(tolerance, "tolerance")
        found = listed(abi.touchup_canvas_hit_test_all, _HIT, _USUAL_HITS, canvas._handle(), view, *probe)
        return [Hit(Chunk._of(canvas, id), tag, index) for _, (id,), tag, index in found.tolist()]

    def chunks_in(self, area: RectLike | PathLike, contained: bool = False) -> list[Chunk]:
        """The chunks with a scene that have ink inside a rectangle or a lasso in pixels, from back to front.

        With `contained`, only those that have none outside it. A lasso is filled by the non-zero rule.
        """
        (canvas, view), path = self._viewpoint(), clip_path(area, "area")
        return listed_chunks(canvas, abi.touchup_canvas_get_chunks_in, view, path._raw, flag(contained, "contained"))

    def to_scene(self) -> Scene:
        """One scene that draws what it shows, with its size and background, and the chunks beyond its edges too."""
        canvas, view = self._viewpoint()
        return Scene._created(abi.touchup_scene_create_from_canvas, canvas._handle(), view)
