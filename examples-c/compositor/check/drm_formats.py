"""Pictures as the bytes of DRM's formats, by the layouts in drm_fourcc.h."""

import numpy as np
from numpy.typing import NDArray

Picture = NDArray[np.float64]
"""Rows of RGB, or of premultiplied RGBA, from 0 to 255."""

# The channels of a little-endian word from its highest bits down, and their widths.
PACKED = {
    "AR24": ("ARGB", (8, 8, 8, 8)),
    "XR24": ("XRGB", (8, 8, 8, 8)),
    "AB24": ("ABGR", (8, 8, 8, 8)),
    "XB24": ("XBGR", (8, 8, 8, 8)),
    "AR30": ("ARGB", (2, 10, 10, 10)),
    "XR30": ("XRGB", (2, 10, 10, 10)),
    "AB30": ("ABGR", (2, 10, 10, 10)),
    "XB30": ("XBGR", (2, 10, 10, 10)),
    "AB48": ("ABGR", (16, 16, 16, 16)),
    "XB48": ("XBGR", (16, 16, 16, 16)),
    "AB4H": ("ABGR", (16, 16, 16, 16)),
    "XB4H": ("XBGR", (16, 16, 16, 16)),
    "RG16": ("RGB", (5, 6, 5)),
}
YUV = {"NV12", "P010", "YU12"}


def pack(picture: Picture, fourcc: str) -> tuple[NDArray[np.uint8], Picture]:
    """Returns the rows of bytes, and the picture that they hold exactly. An X channel is zeros."""
    names, widths = PACKED[fourcc]
    words = np.zeros(picture.shape[:2], np.uint64)
    held = np.full((*words.shape, 4), 255.0)
    for name, bits in zip(names, widths, strict=True):
        words <<= np.uint64(bits)
        if name == "X":
            continue
        channel = "RGBA".index(name)
        values = picture[..., channel] / 255
        if fourcc.endswith("H"):
            halves = values.astype(np.float16)
            words |= halves.view(np.uint16)
            held[..., channel] = halves.astype(float) * 255
        else:
            codes = np.rint(values * (2**bits - 1))
            words |= codes.astype(np.uint64)
            held[..., channel] = codes / (2**bits - 1) * 255
    return words.astype(f"<u{sum(widths) // 8}").view(np.uint8), held


def yuv_planes(picture: Picture, fourcc: str) -> list[NDArray[np.uint8]]:
    """Returns the rows of each plane, in BT.709's limited range. Chroma is that of every other pixel."""
    red, green, blue = np.moveaxis(picture[..., :3], 2, 0) / 255
    luma = 0.2126 * red + 0.7152 * green + 0.0722 * blue
    y = 16 + 219 * luma
    cb = 128 + 224 * (blue - luma)[::2, ::2] / 1.8556
    cr = 128 + 224 * (red - luma)[::2, ::2] / 1.5748
    planes = [y, cb, cr] if fourcc == "YU12" else [y, np.dstack([cb, cr]).reshape(len(cb), -1)]
    if fourcc == "P010":
        return [(np.rint(plane * 4) * 64).astype("<u2").view(np.uint8) for plane in planes]
    return [np.rint(plane).astype(np.uint8) for plane in planes]
