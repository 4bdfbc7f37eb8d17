"""Pictures in Pillow's formats, and whole writes to streams."""

import io
import os
import struct
import zlib
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from ._errors import ArgumentError, Error, FileError, from_os_error
from ._pixels import pillow
from ._values import number, numbers, unsigned

if TYPE_CHECKING:
    import PIL.Image

# The formats of Pillow and its common plug-ins that keep every level of alpha.
_ALPHA_FORMATS = (
    *("AVIF", "DDS", "HEIF", "ICNS", "ICO", "IM", "JPEG2000", "JXL"),
    *("PNG", "QOI", "SGI", "TGA", "TIFF", "WEBP"),
)

_LOSSY_FORMATS = "AVIF", "HEIF", "JPEG", "JXL", "MPO", "PDF", "WEBP"

# The formats that state a resolution themselves, and those that do so in Exif data.
_DPI_FORMATS = "BMP", "DIB", "JPEG", "MPO", "PDF", "PNG", "TIFF"
_EXIF_FORMATS = "AVIF", "HEIF", "JXL", "WEBP"
_X_RESOLUTION, _Y_RESOLUTION, _RESOLUTION_UNIT, _INCH = 0x11A, 0x11B, 0x128, 2
# That of a JPEG.
_MOST_DPI = 65535

_PNG_HEADER_BYTES, _METRE, _METRES_PER_INCH = 33, 1, 0.0254

# The last entry of a GIF's palette.
_CLEAR_INDEX = 255


class SaveOptions(NamedTuple):
    dpi: tuple[float, float] | None = None
    quality: int | None = None

    @classmethod
    def of(cls, dpi: Any, quality: Any) -> "SaveOptions":
        if dpi is not None:
            pair = dpi if hasattr(dpi, "__len__") and getattr(dpi, "ndim", 1) != 0 else (number(dpi, "dpi"),) * 2
            dpi = tuple(numbers(pair, (2,), "dpi", "a number or a pair"))
            if not all(1 <= one <= _MOST_DPI for one in dpi):
                raise ArgumentError(f"dpi must be from 1 to {_MOST_DPI}")
        if quality is not None and (quality := unsigned(quality, "quality")) > 100:
            raise ArgumentError(f"quality is {quality}; it must be from 0 to 100")
        return cls(dpi, quality)

    def check(self, kind: str) -> None:
        if self.quality is not None and kind not in _LOSSY_FORMATS:
            raise ArgumentError(f"quality is for formats that lose detail, such as JPEG and WebP, not for {kind}")
        if self.dpi is not None and kind not in _DPI_FORMATS + _EXIF_FORMATS:
            raise ArgumentError(f"dpi is for formats that state a resolution, such as PNG and JPEG, not for {kind}")

    def for_pillow(self, kind: str) -> dict[str, Any]:
        self.check(kind)
        options: dict[str, Any] = {} if self.quality is None else {"quality": self.quality}
        if kind == "WEBP" and self.quality is None:
            options["lossless"] = True
        if self.dpi and kind in _EXIF_FORMATS:
            options["exif"] = exif = pillow().Exif()
            exif.update({_X_RESOLUTION: self.dpi[0], _Y_RESOLUTION: self.dpi[1], _RESOLUTION_UNIT: _INCH})
        elif self.dpi:
            options["dpi"] = self.dpi
        return options


def with_options(png: bytes, options: SaveOptions) -> bytes:
    """The PNG with its resolution stated. Pillow would lose its 16 bits and its colour space."""
    options.check("PNG")
    if options.dpi is None:
        return png
    chunk = b"pHYs" + struct.pack(">IIB", *(round(one / _METRES_PER_INCH) for one in options.dpi), _METRE)
    framed = struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
    return png[:_PNG_HEADER_BYTES] + framed + png[_PNG_HEADER_BYTES:]


def encode_with_pillow(image: "PIL.Image.Image", suffix: str, options: SaveOptions) -> bytes:
    """A file in the format of this suffix, from an image of mode RGBA."""
    kind = pillow().registered_extensions().get(suffix)
    if kind not in pillow().SAVE:
        raise ArgumentError(f"file ends in {suffix!r}, which is no format that Pillow can write")
    keywords = options.for_pillow(kind)
    if kind == "GIF":
        image = _for_gif(image)
    elif kind not in _ALPHA_FORMATS:
        image = _over_white(image)
    encoded = io.BytesIO()
    try:
        image.save(encoded, kind, **keywords)
    except ValueError as cause:
        raise ArgumentError(f"Pillow cannot write this picture as {kind}: {cause}") from cause
    return encoded.getvalue()


def _over_white(image: "PIL.Image.Image") -> "PIL.Image.Image":
    white = pillow().new("RGBA", image.size, "white")
    opaque: PIL.Image.Image = pillow().alpha_composite(white, image).convert("RGB")
    return opaque


def _for_gif(image: "PIL.Image.Image") -> "PIL.Image.Image":
    """A GIF's pixel is either clear or opaque, so faint ones are laid over white."""
    opaque = _over_white(image)
    clear = image.getchannel("A").point([255] + [0] * 255)
    if clear.getbbox() is None:
        return opaque
    indexed = opaque.quantize(_CLEAR_INDEX)
    palette = bytes(indexed.getpalette() or ())[: 3 * _CLEAR_INDEX]
    # White, for readers that ignore transparency.
    indexed.putpalette(palette.ljust(3 * 256, b"\xff"))
    indexed.paste(_CLEAR_INDEX, mask=clear)
    indexed.info["transparency"] = _CLEAR_INDEX
    return indexed


def suffix_of(name: bytes) -> str:
    return os.fsdecode(os.path.splitext(name)[1]).lower()


def write_stream(stream: Any, encode: Callable[[], bytes]) -> None:
    """Check that a stream takes bytes, and only then make them and write them."""
    if isinstance(stream, io.TextIOBase) or getattr(stream, "closed", False):
        raise ArgumentError("file must be open for writing bytes")
    try:
        write_whole(stream, encode())
    except Error:
        raise
    except OSError as cause:
        raise from_os_error(cause) from cause


def write_whole(stream: Any, data: bytes) -> None:
    """Write all of `data`. A raw stream may take only a part at a time."""
    rest: bytes | memoryview = data
    while rest:
        taken = stream.write(rest)
        # Only from a raw stream does None mean that it would block. Other writers just report no count.
        if not isinstance(taken, int) and not isinstance(stream, io.RawIOBase):
            return
        if taken is None or taken <= 0:
            raise FileError(f"file took only {len(data) - len(rest)} of {len(data)} bytes")
        rest = memoryview(rest)[taken:]
