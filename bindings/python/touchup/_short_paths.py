"""Paths held in `bytes`, which cross to C several times faster than short numpy arrays do."""

from ctypes import Structure, byref, c_char_p, c_void_p, sizeof
from functools import lru_cache
from typing import Any

import numpy as np

from . import _abi as abi
from ._errors import ArgumentError
from ._library import unchecked_brief
from ._outlines import from_codes

MOST_VERTICES = 64
"""Up to this length, the verbs of a row of matplotlib's codes are remembered."""

POINT_BYTES = 16

_CLOSEPOLY = 79
_ARRAY, _DOUBLE, _BYTE = np.ndarray, np.dtype(np.float64), np.dtype(np.uint8)


class PackedPathData(Structure):
    """A TouchupPathData that takes `bytes` for its pointers, and keeps them alive."""

    _fields_ = tuple((name, c_char_p if kind is c_void_p else kind) for name, kind, *_ in abi.TouchupPathData._fields_)


DATA_SIZE = sizeof(PackedPathData)

_create = unchecked_brief("touchup_path_create")


def short_path(path: Any) -> abi.TouchupPath | None:
    """A handle, if this is a short matplotlib path that is well formed. The slow way says what is wrong with others."""
    vertices = getattr(path, "vertices", None)
    if type(vertices) is not _ARRAY or vertices.dtype is not _DOUBLE:
        return None
    codes, count = getattr(path, "codes", False), len(vertices) if vertices.ndim == 2 else 0
    if not 0 < count <= MOST_VERTICES or vertices.size != 2 * count:
        return None
    if codes is None:
        verbs = b""
    elif (
        type(codes) is _ARRAY
        and codes.dtype is _BYTE
        and codes.shape == (count,)
        and (known := verbs_of(codes.tobytes()))
    ):
        verbs, count = known
    else:
        return None
    data, handle = PackedPathData(DATA_SIZE, verbs, len(verbs), 0, vertices.tobytes(), count), abi.TouchupPath()
    return None if _create(byref(data), byref(handle)) else handle


@lru_cache(maxsize=256)
def verbs_of(codes: bytes) -> tuple[bytes, int] | None:
    """The verbs of valid codes and how many points they take, if those are the first vertices."""
    try:
        outline = from_codes(np.zeros((len(codes), 2)), np.frombuffer(codes, np.uint8), closed=False, skip_nan=False)
    except ArgumentError:
        return None
    count = len(outline.points)
    return None if _CLOSEPOLY in codes[:count] else (outline.verbs.tobytes(), count)
