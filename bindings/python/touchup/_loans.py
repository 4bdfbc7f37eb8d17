"""Keeps each array that an image reads in place alive, until the library lets go of it."""

import ctypes
import itertools
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from . import _abi as abi
from ._errors import Error

OnRelease = Callable[[], object]


@dataclass
class _Loan:
    array: object
    lender: "weakref.ref[Lender]"
    on_release: OnRelease | None = None
    """Only once its image is closed. Until then the image holds it, so that it may refer to the image's owner."""


_loans: dict[int, _Loan] = {}
_keys = itertools.count(1)


def _release(key: int, loans: dict[int, _Loan] = _loans) -> None:
    loan = loans.pop(key)
    lender = loan.lender()
    on_release = loan.on_release if lender is None else lender.callbacks.pop(key, loan.on_release)
    if on_release is not None:
        on_release()


RELEASE = abi.TouchupReleaseCallback(_release)

# An image can be freed late in the exit, when this module's names are gone.
ctypes.pythonapi.Py_IncRef(ctypes.py_object(RELEASE))


class Lender:
    """The loans of one image."""

    _loans = _loans

    def __init__(self) -> None:
        self.callbacks: dict[int, OnRelease] = {}

    @contextmanager
    def lending(self, array: object, on_release: OnRelease | None) -> Iterator[int]:
        """The `user_data` for RELEASE."""
        key = next(_keys)
        self._loans[key] = _Loan(array, weakref.ref(self))
        if on_release is not None:
            self.callbacks[key] = on_release
        try:
            yield key
        except (Error, ctypes.ArgumentError):
            # Only a refusal proves that nothing was lent. A signal's handler can raise after a call has succeeded.
            del self._loans[key]
            self.callbacks.pop(key, None)
            raise

    def close(self) -> None:
        """Hand each callback to its loan, which may outlast the image."""
        for key, on_release in list(self.callbacks.items()):
            if loan := self._loans.get(key):
                loan.on_release = on_release
        self.callbacks.clear()
