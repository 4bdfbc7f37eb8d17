"""Pickling, for the objects that the library can write as bytes."""

from collections.abc import Callable
from ctypes import byref
from typing import Any

import numpy as np

from ._arrays import listed
from ._object import ObjectT

# A larger one is encoded again, once its size is known. Pages that are never written cost nothing.
_USUAL_BYTES = 1 << 25


def encoded(encode: Callable[..., None], handle: Any) -> bytes:
    return listed(encode, np.uint8, _USUAL_BYTES, handle).tobytes()


def decoded(kind: type[ObjectT], create: Callable[..., None], handle: Any, data: bytes) -> ObjectT:
    """A new object, in an empty handle."""
    create(data, len(data), byref(handle))
    return kind.__new__(kind)._own(handle)
