"""Keeps each array that an image reads in place alive, until the library lets go of it."""

import ctypes
import itertools
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from . import _abi as abi

_loans: dict[int, tuple[object, Callable[[], object] | None]] = {}
_keys = itertools.count(1)


def _release(key: int, loans: dict[int, tuple[object, Callable[[], object] | None]] = _loans) -> None:
    _, on_release = loans.pop(key)
    if on_release is not None:
        on_release()


RELEASE = abi.TouchupReleaseCallback(_release)

# An image can be freed late in the exit, when this module's names are gone.
ctypes.pythonapi.Py_IncRef(ctypes.py_object(RELEASE))


@contextmanager
def lending(array: object, on_release: Callable[[], object] | None) -> Iterator[int]:
    """The `user_data` for RELEASE. If the call in the block is refused, nothing was lent."""
    key = next(_keys)
    _loans[key] = (array, on_release)
    try:
        yield key
    except Exception:
        del _loans[key]
        raise
