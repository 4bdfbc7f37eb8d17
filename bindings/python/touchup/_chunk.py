"""Chunks."""

from collections.abc import Callable
from contextlib import suppress
from ctypes import byref
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from . import _abi as abi
from ._arrays import listed
from ._errors import ArgumentTypeError, ClosedError, ForkError
from ._filter_nodes import c_blend
from ._filters import Filter, optional_filter
from ._geometry import (
    Bounds,
    RectLike,
    Transform,
    TransformLike,
    bounds_from_c,
    c_bounds,
    c_projection,
    c_transform,
    transform_from_c,
)
from ._object import DeviceObject, handle_of
from ._path import PathLike, clip_path, is_rect
from ._scene import Scene
from ._values import choice, flag, name_of, number, unsigned

if TYPE_CHECKING:
    from ._canvas import Canvas

_SNAPPED: dict[int, bool | Literal["size"]] = {
    abi.SNAPPING_OFF: False,
    abi.SNAPPING_EDGES: True,
    abi.SNAPPING_SIZE: "size",
}

# Room that is never written costs nothing, and a longer list costs two more searches.
_USUAL_CHUNKS = 1 << 17


class Chunk(DeviceObject):
    """A scene placed on a canvas, or a group of chunks, from `Canvas.add` or `Canvas.group`.

    Its transform, visibility, clip, opacity, blend and filter apply to all below it. The canvas owns it: it stays when
    this object is dropped, and goes with `remove` or at the end of a `with` block. While you hold this object, every
    hit, query and relative gives this same one.
    """

    _canvas: "Canvas"

    def __init__(self) -> None:
        raise ArgumentTypeError("a Chunk is made by Canvas.add or Canvas.group")

    @classmethod
    def _of(cls, canvas: "Canvas", id: int) -> "Chunk":
        """The one object for a handle."""
        with canvas._chunks_lock:
            chunk = canvas._chunks.get(id)
            if chunk is None:
                chunk = cls.__new__(cls)
                chunk._adopt(abi.TouchupChunk(id), is_owned=False)
                chunk._canvas = canvas
                canvas._chunks[id] = chunk
        return chunk

    def _info(self) -> abi.TouchupChunkInfo:
        return self._report(abi.touchup_chunk_get_info, abi.TouchupChunkInfo())

    @property
    def canvas(self) -> "Canvas":
        """The canvas that it is on."""
        return self._canvas

    @property
    def scene(self) -> Scene | None:
        """A copy of what it shows, or None for a group. Drawing on the copy changes nothing until `replace`."""
        return None if self._info().is_group else Scene._created(abi.touchup_chunk_get_scene, self._handle())

    def replace(self, scene: Scene) -> None:
        """Show a snapshot of this scene instead."""
        abi.touchup_chunk_replace(self._handle(), handle_of(scene, Scene, "scene"))

    @property
    def transform(self) -> Transform | Any:
        """From its coordinates to its parent's. With perspective, it is a 3 x 3 array."""
        info = self._info()
        return np.reshape(info.projection.matrix, (3, 3)) if info.has_perspective else transform_from_c(info.transform)

    @transform.setter
    def transform(self, transform: TransformLike | None) -> None:
        projection = c_projection(transform)
        if projection is None:
            abi.touchup_chunk_set_transform(self._handle(), c_transform(transform))
        else:
            abi.touchup_chunk_set_projection(self._handle(), projection)

    @property
    def to_canvas(self) -> Transform | Any:
        """From its coordinates to the canvas's, through all its groups. With perspective, it is a 3 x 3 array."""
        matrix = np.reshape(self._info().to_canvas.matrix, (3, 3))
        return matrix if c_projection(matrix) is not None else Transform(*matrix[:2].T.ravel().tolist())

    @property
    def bounds(self) -> Bounds | None:
        """The box around what it and its visible descendants draw, in canvas coordinates. None if that is nothing.

        Its own clip cuts the box, and those of its groups do not.
        """
        bounds = abi.TouchupBounds()
        abi.touchup_chunk_get_bounds(self._handle(), byref(bounds))
        found = bounds_from_c(bounds)
        return found if any(found) else None

    @property
    def opacity(self) -> float:
        """Fades it and all below it as one picture, from 0 (unseen) to 1."""
        # The shortest decimal that a C float holds, so that 0.3 comes back as 0.3.
        return float(f"{self._info().opacity:.7g}")

    @opacity.setter
    def opacity(self, opacity: float) -> None:
        abi.touchup_chunk_set_opacity(self._handle(), number(opacity, "opacity"))

    @property
    def visible(self) -> bool:
        """False if it is itself hidden, whatever its groups are."""
        return bool(self._info().visible)

    @visible.setter
    def visible(self, visible: bool) -> None:
        abi.touchup_chunk_set_visible(self._handle(), flag(visible, "visible"))

    @property
    def snapped(self) -> bool | Literal["size"]:
        """Whether the box around its scene, and that around its clip, are fitted to whole pixels in every view.

        `True` rounds each edge, so that neighbours meet. `"size"` rounds the origin and the size, as Wayland's
        fractional scales do, so that a client's buffer is copied 1:1.
        """
        return _SNAPPED[self._info().snapped]

    @snapped.setter
    def snapped(self, snapped: bool | Literal["size"]) -> None:
        if isinstance(snapped, str):
            abi.touchup_chunk_set_snapping(self._handle(), choice(snapped, {"size": abi.SNAPPING_SIZE}, "snapped"))
        else:
            abi.touchup_chunk_set_snapped(self._handle(), flag(snapped, "snapped"))

    @property
    def blend(self) -> str:
        """How it and all below it combine with what lies under them, by CSS's name for the mode."""
        return name_of(self._info().blend, abi.BLEND_MODE_NAMES)

    @blend.setter
    def blend(self, blend: str) -> None:
        abi.touchup_chunk_set_blend(self._handle(), c_blend(blend))

    @property
    def isolate(self) -> bool:
        """Whether its content starts on nothing, so that its erasers, blends and backdrops stay inside it."""
        return bool(self._info().isolated)

    @isolate.setter
    def isolate(self, isolate: bool) -> None:
        abi.touchup_chunk_set_isolated(self._handle(), flag(isolate, "isolate"))

    @property
    def hittable(self) -> bool:
        """False keeps it and all below it out of hit tests and `Canvas.chunks_in`. Its erasers still count."""
        return bool(self._info().hittable)

    @hittable.setter
    def hittable(self, hittable: bool) -> None:
        abi.touchup_chunk_set_hittable(self._handle(), flag(hittable, "hittable"))

    @property
    def host_id(self) -> int:
        """A number of yours, of 64 bits and at first 0. It stays with the chunk when this object is dropped."""
        return int(self._info().host_id)

    @host_id.setter
    def host_id(self, host_id: int) -> None:
        abi.touchup_chunk_set_host_id(self._handle(), unsigned(host_id, "host_id", 64))

    @property
    def filter(self) -> Filter | None:
        """What is done to its pixels, before its clip and opacity."""
        return Filter._created(abi.touchup_chunk_get_filter, self._handle()) if self._info().has_filter else None

    @filter.setter
    def filter(self, filter: Filter | None) -> None:
        abi.touchup_chunk_set_filter(self._handle(), optional_filter(filter, "filter"))

    @property
    def children(self) -> "list[Chunk]":
        """The chunks in this group, from back to front. A chunk with a scene has none."""
        return listed_chunks(self._canvas, abi.touchup_canvas_get_children, self._handle())

    @property
    def parent(self) -> "Chunk | None":
        """Its group, or None at the top level. Setting it moves the chunk to the front of that group."""
        parent = self._info().parent
        return Chunk._of(self._canvas, parent.id) if parent.id else None

    @parent.setter
    def parent(self, parent: "Chunk | None") -> None:
        abi.touchup_chunk_set_parent(self._handle(), optional_chunk(parent, "parent"))

    def set_clip(
        self, clip: PathLike | RectLike | None, rule: abi.FillRule = "nonzero", transform: TransformLike | None = None
    ) -> None:
        """Clip it and all below it to a path or a rectangle in its own coordinates. None removes the clip."""
        options = abi.clip_options()
        options.rule, options.transform = choice(rule, abi.FILL_RULE_NAMES, "rule"), c_transform(transform)
        if is_rect(clip) and transform is None:
            abi.touchup_chunk_set_clip_rect(self._handle(), c_bounds(clip, "clip"))
        else:
            path = None if clip is None else clip_path(clip)
            abi.touchup_chunk_set_clip(self._handle(), abi.TouchupPath() if path is None else path._raw, byref(options))

    def move_to_front(self) -> None:
        """Put it over all its siblings."""
        abi.touchup_chunk_reorder(self._handle(), abi.POSITION_FRONT, abi.TouchupChunk())

    def move_to_back(self) -> None:
        """Put it under all its siblings."""
        abi.touchup_chunk_reorder(self._handle(), abi.POSITION_BACK, abi.TouchupChunk())

    def move_above(self, sibling: "Chunk") -> None:
        """Put it just over a sibling."""
        abi.touchup_chunk_reorder(self._handle(), abi.POSITION_ABOVE, handle_of(sibling, Chunk, "sibling"))

    def move_below(self, sibling: "Chunk") -> None:
        """Put it just under a sibling."""
        abi.touchup_chunk_reorder(self._handle(), abi.POSITION_BELOW, handle_of(sibling, Chunk, "sibling"))

    def remove(self) -> None:
        """Take it and all below it off the canvas."""
        abi.touchup_chunk_remove(self._handle())

    @property
    def closed(self) -> bool:
        """Whether it or a group above it has been removed, or its canvas closed."""
        try:
            self._info()
        except (ClosedError, ForkError):
            return True
        return False

    def close(self) -> None:
        """Remove it, unless it is already gone."""
        with suppress(ClosedError, ForkError):
            self.remove()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Chunk) and self._raw.id == other._raw.id

    def __hash__(self) -> int:
        return hash(self._raw.id)

    def _describe(self) -> str:
        place = tuple(np.ravel(self.transform).tolist())
        return f"at {place}, opacity {self.opacity:g}{'' if self.visible else ', hidden'}"


def listed_chunks(canvas: "Canvas", function: Callable[..., None], *arguments: Any) -> list[Chunk]:
    """The result of a C function that lists some chunks of a canvas."""
    found = listed(function, np.uint64, _USUAL_CHUNKS, canvas._handle(), *arguments)
    return [Chunk._of(canvas, id) for id in found.tolist()]


def optional_chunk(chunk: Chunk | None, name: str) -> abi.TouchupChunk:
    handle: abi.TouchupChunk = abi.TouchupChunk() if chunk is None else handle_of(chunk, Chunk, name)
    return handle
