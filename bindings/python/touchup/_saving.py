"""Pictures in Pillow's formats, and whole writes to streams."""

import io
from typing import TYPE_CHECKING, Any

from ._errors import ArgumentError, FileError
from ._pixels import pillow

if TYPE_CHECKING:
    import PIL.Image

# The formats of Pillow and its common plug-ins that keep every level of alpha.
_ALPHA_FORMATS = (
    *("AVIF", "DDS", "HEIF", "ICNS", "ICO", "IM", "JPEG2000", "JXL"),
    *("PNG", "QOI", "SGI", "TGA", "TIFF", "WEBP"),
)

# The last entry of a GIF's palette.
_CLEAR_INDEX = 255


def encode_with_pillow(image: "PIL.Image.Image", suffix: str) -> bytes:
    """A file in the format of this suffix, from an image of mode RGBA."""
    kind = pillow().registered_extensions().get(suffix)
    if kind not in pillow().SAVE:
        raise ArgumentError(f"file ends in {suffix!r}, which is no format that Pillow can write")
    if kind == "GIF":
        image = _for_gif(image)
    elif kind not in _ALPHA_FORMATS:
        image = _over_white(image)
    encoded = io.BytesIO()
    try:
        image.save(encoded, kind)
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
