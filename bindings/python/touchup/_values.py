"""Checks single arguments and converts them for C, which would truncate or misread a wrong one."""

import operator
import os
from collections.abc import Iterable, Mapping
from ctypes import Structure
from typing import Any, TypeVar

from ._errors import ArgumentError, LimitError, ShapeError, wrong_type

NameT = TypeVar("NameT", bound=str)
StructT = TypeVar("StructT", bound=Structure)
FileName = str | os.PathLike[str]
Bytes = bytes | bytearray | memoryview

MEANT_ZERO = -0.0
"""C refuses options whose bytes are all zero as never initialised. This zero has a bit set."""

# `float` would parse these, or drop a part.
_NOT_NUMBERS = (str, bytes, bytearray, complex)


def number(value: Any, name: str) -> float:
    try:
        if not isinstance(value, _NOT_NUMBERS):
            return float(value)
    except OverflowError:
        raise LimitError(f"{name} is too large for a float") from None
    except (TypeError, ValueError):
        pass
    raise wrong_type(name, value, "a number")


def numbers(values: Any, lengths: tuple[int, ...], name: str, form: str) -> list[float]:
    """A short sequence of numbers. `form` says what it should look like."""
    if type(values) is not tuple:
        if isinstance(values, str | set | Mapping) or not hasattr(values, "__len__") or getattr(values, "ndim", 1) == 0:
            raise wrong_type(name, values, form)
        values = tuple(values)
    if len(values) not in lengths:
        raise ShapeError(f"{name} has {len(values)} elements; it must be {form}")
    return [number(value, f"each of {name}") for value in values]


def doubles(struct: type[StructT], length: int, values: Any, name: str, form: str) -> StructT:
    """A C struct of `length` doubles."""
    if isinstance(values, tuple) and len(values) == length:
        # The usual case, which ctypes converts fastest. What it refuses is explained below.
        try:
            return struct(*values)
        except (TypeError, ValueError, OverflowError):
            pass
    return struct(*numbers(values, (length,), name, form))


def unsigned(value: Any, name: str, bits: int = 32) -> int:
    try:
        whole = operator.index(value)
    except TypeError:
        raise wrong_type(name, value, "an integer") from None
    if whole < 0:
        raise ArgumentError(f"{name} is negative")
    if whole >> bits:
        raise LimitError(f"{name} does not fit in {bits} bits")
    return whole


def flag(value: Any, name: str) -> bool:
    """A truth value. Strings and other sequences are refused, since "off" would be true."""
    if hasattr(value, "__len__"):
        raise wrong_type(name, value, "True or False")
    return bool(value)


def choice(value: NameT, names: Mapping[NameT, int], name: str) -> int:
    """The number of an enum's value."""
    if not isinstance(value, str):
        raise wrong_type(name, value, f"one of {', '.join(map(repr, names))}")
    if value not in names:
        raise ArgumentError(f"{name} is {value!r}; it must be one of {', '.join(map(repr, names))}")
    return names[value]


def name_of(value: int, names: Mapping[NameT, int]) -> NameT:
    return next(name for name, known in names.items() if known == value)


def utf8(text: object, name: str) -> bytes:
    if not isinstance(text, str):
        raise wrong_type(name, text, "a str")
    try:
        return text.encode()
    except UnicodeEncodeError as cause:
        raise ArgumentError(f"{name} has a lone surrogate at index {cause.start}") from None


def without_nul(text: bytes, name: str) -> bytes:
    """A string that C would not cut short."""
    if 0 in text:
        raise ArgumentError(f"{name} has a NUL character")
    return text


def file_name(path: Any, name: str, wanted: str = "a path") -> bytes:
    try:
        return without_nul(os.fsencode(path), name)
    except TypeError:
        raise wrong_type(name, path, wanted) from None
    except UnicodeEncodeError:
        raise ArgumentError(f"{name} cannot be encoded as a file's name") from None


def byte_string(data: Any, name: str, wanted: str = "bytes") -> bytes:
    try:
        return data if type(data) is bytes else memoryview(data).tobytes()
    except (TypeError, ValueError):
        raise wrong_type(name, data, wanted) from None


def is_iterable(value: object) -> bool:
    """An array of no dimensions claims to be, and is not."""
    return isinstance(value, Iterable) and getattr(value, "ndim", 1) != 0
