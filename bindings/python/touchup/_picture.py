"""Reading pixels back: what targets and canvases have in common."""

import threading
from collections.abc import Sequence
from ctypes import byref, c_uint64
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _abi as abi
from ._arrays import listed
from ._color_space import ColorSpace, color_space_from_c
from ._documents import VECTOR_SUFFIXES, Vectors
from ._errors import ArgumentError, Error, from_os_error
from ._frame import Frame
from ._geometry import Rect, address, pixel_rects
from ._object import DeviceObject, handle_of
from ._pixels import Content, Pixels, as_floats, c_pixels, new_pixels, to_pillow
from ._saving import SaveOptions, encode_with_pillow, suffix_of, with_options, write_stream
from ._values import FileName, file_name, flag, name_of, unsigned

if TYPE_CHECKING:
    import PIL.Image

    from ._image import Image


class Change(NamedTuple):
    """A rectangle, and a copy of its pixels."""

    rect: Rect
    pixels: Pixels


class Changes(list[Change]):
    """Changes that do not overlap."""

    __slots__ = ("frame_id",)

    frame_id: int
    """The newest frame among them: what to pass as `since` next time."""


class Mirror:
    """The host's copy of an offscreen target."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.pixels: Pixels = np.empty((0, 0, 4), np.uint8)
        self._since = c_uint64()

    def update(self, target: abi.TouchupTarget, info: abi.TouchupTargetInfo) -> Pixels:
        if self.pixels.shape[:2] != (info.height, info.width):
            format = name_of(info.format, abi.PIXEL_FORMAT_NAMES)
            self.pixels, self._since = new_pixels((info.width, info.height), format), c_uint64()
        rows = abi.TouchupPixels(self.pixels.ctypes.data, self.pixels.nbytes)
        abi.touchup_target_read_changes(target, self._since, rows, byref(self._since))
        return self.pixels


class Picture(DeviceObject):
    """Pixels as the last render left them. Reading them waits for frames in flight."""

    _mirror: Mirror
    _host: Pixels | None = None

    def _target(self) -> Any:
        raise NotImplementedError

    def _target_info(self) -> abi.TouchupTargetInfo:
        target = self._target()
        return self._report(lambda _, *out: abi.touchup_target_get_info(target, *out), abi.TouchupTargetInfo())

    def _current(self) -> Pixels:
        """The pixels in host memory. Hold the mirror's lock while using them."""
        info = self._target_info()
        if info.kind == abi.TARGET_KIND_HOST_MEMORY and self._host is not None:
            return self._host
        return self._mirror.update(self._target(), info)

    def _content(self) -> Content:
        """A copy of what it shows as a picture."""
        return Content(self.to_numpy(), self.format, self.alpha, self.color_space)

    def _redrawn(self, content: Content, **options: Any) -> "Picture":
        """Its content in an offscreen target with these options."""
        from ._image import Image
        from ._renderer import Renderer
        from ._scene import Scene

        renderer, scene = Renderer(backend="cpu"), Scene()
        scene.draw_image(Image(cast(Any, content)))
        target = renderer.target(*self.size, **options)
        renderer.submit(scene, target, background="transparent")
        return target

    def _encode_png(self, *out: Any) -> None:
        abi.touchup_target_encode_png(self._target(), *out)

    def _save_png(self, name: bytes) -> None:
        abi.touchup_target_save_png(self._target(), name)

    def _lock(self) -> Any:
        # A forked child must raise before it waits for a lock that one of the parent's threads held.
        self._handle()
        return self._mirror.lock

    @property
    def size(self) -> tuple[int, int]:
        """The width and the height, in pixels."""
        info = self._target_info()
        return info.width, info.height

    @property
    def width(self) -> int:
        """In pixels."""
        return self.size[0]

    @property
    def height(self) -> int:
        """In pixels."""
        return self.size[1]

    @property
    def format(self) -> abi.PixelFormat:
        """A pixel's channels in memory."""
        return name_of(self._target_info().format, abi.PIXEL_FORMAT_NAMES)

    @property
    def alpha(self) -> abi.AlphaMode:
        """Whether colours are multiplied by their alpha."""
        return name_of(self._target_info().alpha, abi.ALPHA_MODE_NAMES)

    @property
    def color_space(self) -> ColorSpace:
        """What its values mean."""
        return color_space_from_c(self._target_info().color_space)

    @property
    def blend_space(self) -> abi.BlendSpace:
        """The values that are mixed where draws overlap: those on sRGB's curve, or linear light."""
        return name_of(self._target_info().blend_space, abi.BLEND_SPACE_NAMES)

    @property
    def output_transform(self) -> abi.OutputTransform:
        """How the upright picture is turned into its pixels."""
        return name_of(self._target_info().transform, abi.OUTPUT_TRANSFORM_NAMES)

    @property
    def frame_id(self) -> int:
        """The id of the newest frame that wrote it, or 0."""
        return int(self._target_info().last_submission_id)

    def to_numpy(self, copy: bool = True) -> Pixels:
        """Height x width x 4 bytes: RGBA with straight alpha, unless it was created otherwise.

        "rgba16" gives uint16, "rgba16-float" float16, and a format of 10 or 11 bits one uint32 for each pixel.

        Only what changed since the last call is read back. With `copy=False` the result is a read-only view of the
        array that those reads update, so later calls change it.
        """
        with self._lock():
            if flag(copy, "copy"):
                return self._current().copy()
            view = self._current().view()
        view.flags.writeable = False
        return view

    def to_floats(self) -> NDArray[np.float32]:
        """Height x width x 4 floats, RGBA, in its own colour space and alpha mode. Integers run from 0 to 1."""
        with self._lock():
            return as_floats(self._current(), self.format)

    def read_into(self, out: Pixels, rects: ArrayLike | None = None) -> None:
        """Copy these rectangles, or everything, to the same places in an array such as `to_numpy` gives."""
        pixels, (found, count) = c_pixels(out, "out", self.format, self.size), pixel_rects(rects, "rects")
        if self._host is None:
            abi.touchup_target_read(self._target(), address(found), count, pixels)
            return
        for rect in [(0, 0, *self.size)] if found is None else found.clip(0).tolist():
            out[Rect(*rect).slices] = self._host[Rect(*rect).slices]

    def changes(self, since: int | Frame = 0) -> Changes:
        """The rectangles that frames after this one wrote, with their pixels: everything for 0, or a very old id."""
        since = since.id if isinstance(since, Frame) else unsigned(since, "since", 64)
        changes = Changes()
        with self._lock():
            # Read first, so that a render on another thread can repeat a change but never lose one.
            changes.frame_id = self.frame_id
            rects = listed(abi.touchup_target_get_damage, (np.int32, 4), 256, self._target(), since)
            pixels = self._current()
            changes.extend(Change(rect, pixels[rect.slices].copy()) for rect in map(Rect._make, rects.tolist()))
        return changes

    def to_image(self) -> "Image":
        """A copy of its pixels, as the last render left them, to draw with.

        On the GPU they stay there, without a wait, and only the same renderer can draw them.
        """
        from ._image import Image

        if self._host is not None:
            return Image(self)
        handle, image = abi.TouchupImage(), Image.__new__(Image)
        image._color_space = self.color_space
        abi.touchup_target_create_image(self._target(), byref(handle))
        return image._own(handle)

    def update_image(self, image: "Image") -> None:
        """Bring an image from `to_image` up to date. Only what has changed is copied, or all of a wrapped array."""
        from ._image import Image

        handle = handle_of(image, Image, "image")
        if self._host is None:
            abi.touchup_target_update_image(self._target(), handle)
        elif image.size == self.size:
            image.update(self)
        else:
            raise ArgumentError("image is {} x {}, but the target is {} x {}".format(*image.size, *self.size))

    def to_pillow(self) -> "PIL.Image.Image":
        """A copy as a Pillow image of mode RGBA, in sRGB."""
        content = self._content()
        return to_pillow(content if content.is_plain else self._redrawn(content)._content())

    def to_png(self) -> bytes:
        """The bytes of a PNG file, with 16 bits a channel if it has over 8."""
        if self._host is not None:
            content = self._content()
            if content.is_plain:
                return encode_with_pillow(to_pillow(content), ".png", SaveOptions())
            return self._redrawn(content, format=content.format, color_space=content.color_space).to_png()
        # Asking for the size would encode it twice, and pages that are never written cost nothing.
        capacity = 16 * self.width * self.height + 4096
        return listed(self._encode_png, np.uint8, capacity).tobytes()

    def save(
        self,
        file: FileName | BinaryIO,
        *,
        dpi: float | Sequence[float] | None = None,
        quality: int | None = None,
        resolution: float | None = None,
    ) -> Any:
        """Write a PNG to a path or a binary file. A path with another suffix, such as ".webp", needs Pillow.

        `dpi` is the resolution that the file states: one number, or across and down. `quality`, from 0 to 100, is for
        formats that lose detail. Without it a WebP is lossless.

        A canvas writes ".pdf" and ".svg" as shapes, and returns the list of the parts that became images, which have
        `resolution` pixels to a unit. A target has only pixels, so its PDF is one image.

        A format without full alpha gets the picture over white. A save that fails leaves the old file as it was.
        """
        name = None if hasattr(file, "write") else file_name(file, "file", "a path or a binary file")
        suffix = suffix_of(name or b"") or ".png"
        if isinstance(self, Vectors) and suffix in VECTOR_SUFFIXES:
            if quality is not None:
                raise ArgumentError("quality is for formats that lose detail, such as JPEG and WebP, not for shapes")
            return Vectors.save(self, cast(FileName, file), dpi=cast(float | None, dpi), resolution=resolution)
        if resolution is not None:
            raise ArgumentError('resolution is for a canvas that is saved as ".pdf" or ".svg"')
        self._save_pixels(file, name, suffix, SaveOptions.of(dpi, quality))
        return None

    def _save_pixels(self, file: Any, name: bytes | None, suffix: str, options: SaveOptions) -> None:
        try:
            if name is None:
                write_stream(file, lambda: self._encoded(suffix, options))
            elif suffix == ".png" and self._host is None and options == SaveOptions():
                self._save_png(name)
            else:
                encoded = self._encoded(suffix, options)
                abi.touchup_file_write(name, encoded, len(encoded))
        except Error:
            raise
        except OSError as cause:
            raise from_os_error(cause) from cause

    def _encoded(self, suffix: str, options: SaveOptions) -> bytes:
        if suffix == ".png":
            return with_options(self.to_png(), options)
        return encode_with_pillow(self.to_pillow(), suffix, options)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return np.asarray(self.to_numpy(copy=copy is not False), dtype)

    def _repr_png_(self) -> bytes | None:
        return None if self.closed else self.to_png()

    def _describe(self) -> str:
        return f"{self.width} x {self.height}, {self.format}, {self.alpha} alpha"
