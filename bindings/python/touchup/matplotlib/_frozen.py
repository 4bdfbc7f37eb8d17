"""Copies of arrays that compare by value."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from .._arrays import Array


class Frozen:
    """An array as it is now. Its hash is cheap, since comparing large arrays is quicker than hashing them."""

    __slots__ = ("_bytes", "array")

    def __init__(self, values: Any, dtype: DTypeLike = np.float64) -> None:
        given = np.asarray(values, dtype)
        self._bytes = given.tobytes()
        self.array: Array = np.ndarray(given.shape, given.dtype, self._bytes)

    def __hash__(self) -> int:
        return hash(self._bytes[:64])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Frozen) and self.array.shape == other.array.shape and self._bytes == other._bytes
