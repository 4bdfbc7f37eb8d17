"""Canvases."""

from collections.abc import Callable
from ctypes import byref
from threading import RLock
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from . import _abi as abi
from ._arrays import listed
from ._chunk import Chunk, listed_chunks, optional_chunk
from ._color import Color, ColorLike, c_color, color_from_c
from ._dmabuf import Dmabuf
from ._documents import Vectors
from ._errors import ArgumentTypeError
from ._frame import Frame, Profile, render_options, render_to_the_end
from ._geometry import PointLike, Rect, Transform, TransformLike, c_projection, c_transform, transform_from_c
from ._hits import Hit, find
from ._hosts import VulkanAccess
from ._object import handle_of
from ._picture import Mirror, Picture
from ._pixels import Content, Pixels, c_pixels, new_pixels
from ._queries import Queries
from ._scene import Scene
from ._target import Target
from ._values import unsigned
from ._view import View

_OWN_TARGET = abi.TouchupTarget()


class Canvas(Queries, Picture, Vectors):
    """A tree of chunks with a size, a background and a view, from `Renderer.canvas`.

    Edit it and `render`: Touchup finds the damage. `save`, `to_png` and `to_pillow` show every edit so far, and leave
    its damage to the next render. `to_numpy`, `to_image`, `read_into` and `changes` read its own target, as the last
    render left it. Calls from several threads take turns.
    """

    _destroy = abi.touchup_canvas_destroy
    _chunks: WeakValueDictionary[int, Chunk]
    _chunks_lock: RLock

    def __init__(self) -> None:
        raise ArgumentTypeError("a Canvas is made by Renderer.canvas")

    @classmethod
    def _new(cls, handle: abi.TouchupCanvas) -> "Canvas":
        canvas = cls.__new__(cls)
        canvas._adopt(handle)
        canvas._mirror = Mirror()
        canvas._chunks, canvas._chunks_lock = WeakValueDictionary(), RLock()
        return canvas

    def _viewpoint(self) -> tuple["Canvas", Any]:
        return self, abi.TouchupView()

    def _target(self) -> Any:
        target = abi.TouchupTarget()
        abi.touchup_canvas_get_target(self._handle(), byref(target))
        return target

    def _content(self) -> Content:
        # Straight alpha keeps the colours of faint pixels.
        alpha: abi.AlphaMode = "opaque" if self.alpha == "opaque" else "straight"
        format: abi.PixelFormat = "rgba8" if self.format == "bgra8" else self.format
        layout, pixels = (abi.PIXEL_FORMAT_NAMES[format], abi.ALPHA_MODE_NAMES[alpha]), new_pixels(self.size, format)
        abi.touchup_canvas_read(self._handle(), *layout, c_pixels(pixels, "pixels", format))
        return Content(pixels, format, alpha, self.color_space)

    def _encode_png(self, *out: Any) -> None:
        abi.touchup_canvas_encode_png(self._handle(), *out)

    def _save_png(self, name: bytes) -> None:
        abi.touchup_canvas_save_png(self._handle(), name)

    def _info(self) -> abi.TouchupCanvasInfo:
        return self._report(abi.touchup_canvas_get_info, abi.TouchupCanvasInfo())

    @property
    def target(self) -> Target:
        """Its own target, which follows a resize and closes with it."""
        return Target._of_canvas(self)

    @property
    def size(self) -> tuple[int, int]:
        """The width and the height, in pixels."""
        info = self._info()
        return info.width, info.height

    def resize(self, width: int, height: int) -> None:
        """Change its size in pixels, and that of its own target."""
        abi.touchup_canvas_resize(self._handle(), unsigned(width, "width"), unsigned(height, "height"))

    @property
    def view(self) -> Transform:
        """From canvas coordinates to pixels. Set it to pan or zoom."""
        return transform_from_c(self._info().view)

    @view.setter
    def view(self, view: TransformLike | None) -> None:
        abi.touchup_canvas_set_view(self._handle(), c_transform(view, "view"))

    @property
    def background(self) -> Color:
        """What lies under all chunks."""
        return color_from_c(self._info().background)

    @background.setter
    def background(self, background: ColorLike) -> None:
        abi.touchup_canvas_set_background(self._handle(), c_color(background, "background"))

    def add_view(
        self, width: int, height: int, transform: TransformLike | None = None, background: ColorLike = "white"
    ) -> View:
        """Add a view of this many upright pixels, with its own damage."""
        options, handle = abi.view_options(), abi.TouchupView()
        options.transform, options.background = c_transform(transform), c_color(background, "background")
        size = unsigned(width, "width"), unsigned(height, "height")
        abi.touchup_canvas_add_view(self._handle(), *size, byref(options), byref(handle))
        return View._new(self, handle)

    def add(self, scene: Scene, transform: TransformLike | None = None, parent: Chunk | None = None) -> Chunk:
        """Add a chunk that shows a snapshot of `scene`, in front of its siblings. `parent` is a group.

        A 3 x 3 `transform` may have perspective.
        """
        return self._add(abi.touchup_canvas_add, transform, parent, handle_of(scene, Scene, "scene"))

    def group(self, transform: TransformLike | None = None, parent: Chunk | None = None) -> Chunk:
        """Add an empty group in front of its siblings, to pass as a `parent`."""
        return self._add(abi.touchup_canvas_add_group, transform, parent)

    def _add(self, add: Callable[..., None], transform: Any, parent: Chunk | None, *source: Any) -> Chunk:
        options, handle, projection = abi.chunk_options(), abi.TouchupChunk(), c_projection(transform)
        options.parent = optional_chunk(parent, "parent")
        # Until it has its projection, it has no area for another thread's render to show.
        options.transform = c_transform(transform if projection is None else Transform.scale(0))
        add(self._handle(), *source, byref(options), byref(handle))
        if projection is not None:
            try:
                abi.touchup_chunk_set_projection(handle, projection)
            except BaseException:
                abi.touchup_chunk_remove(handle)
                raise
        return Chunk._of(self, handle.id)

    @property
    def children(self) -> list[Chunk]:
        """The chunks at its top level, from back to front."""
        return listed_chunks(self, abi.touchup_canvas_get_children, abi.TouchupChunk())

    def hit_test(self, point: PointLike, tolerance: float = 0) -> Hit | None:
        """The topmost chunk that draws within `tolerance` of a point, both in pixels, and its tagged draw there."""
        hit = find(abi.touchup_canvas_hit_test, self._handle(), point, tolerance)
        return Hit(Chunk._of(self, hit.chunk.id), hit.tag, hit.index) if hit.found else None

    def pending_damage(self, target: Target | None = None) -> list[Rect]:
        """The pixels that the next render into `target`, by default its own, would write. Nothing is rendered."""
        destination = _OWN_TARGET if target is None else handle_of(target, Target, "target")
        found = listed(abi.touchup_canvas_get_pending_damage, (np.int32, 4), 64, self._handle(), destination)
        return [Rect(*rect) for rect in found.tolist()]

    def render(
        self,
        target: Target | None = None,
        full: bool = False,
        profile: Profile = False,
        *,
        wait: bool = True,
        highlight: bool = False,
        max_rects: int | None = None,
        pixels: Pixels | None = None,
        age: int | None = None,
        vulkan: VulkanAccess | None = None,
        dmabuf: Dmabuf | None = None,
        wait_fd: int | None = None,
    ) -> Frame:
        """Repaint what has changed since `target`, by default its own, last showed this canvas.

        `full` repaints everything, and `profile` fills in `Frame.timing`; "stages" times each GPU stage too. Without
        `wait`, the call may return with the frame in flight: see `Renderer.poll` and `Renderer.timing`. `highlight`
        tints what changed until the next frame, for debugging. Other Python threads run meanwhile.

        `max_rects` caps the damage's rectangles by merging them. A wrapped target can render into other `pixels` of its
        size, which it painted `age` frames ago: 1 is the previous frame, and 0 is unknown. `vulkan` lends a Vulkan
        target its image. `dmabuf` is a dma-buf target's buffer, which is written once the sync_file `wait_fd` is
        signalled, or else its implicit fences.
        """
        canvas, frame = self._handle(), Frame._to_fill()
        destination = _OWN_TARGET if target is None else handle_of(target, Target, "target")
        if target is None and pixels is not None:
            target = self.target
        memory = None if target is None else target._host_pixels(pixels)
        options = render_options(full, profile, wait, highlight, memory, age, max_rects, vulkan, dmabuf, wait_fd)
        render_to_the_end(abi.touchup_canvas_render, canvas, destination, options, frame._raw)
        return frame
