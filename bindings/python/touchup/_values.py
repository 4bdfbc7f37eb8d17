"""Checks single arguments and converts them for C, which would truncate or misread a wrong one."""

import operator
import os
from collections.abc import Mapping
from typing import Any, TypeVar

from ._errors import ArgumentError, LimitError, ShapeError, wrong_type

NameT = TypeVar("NameT", bound=str)
FileName = str | os.PathLike[str]
Bytes = bytes | bytearray | memoryview


def number(value: Any, name: str) -> float:
    if type(value) is float:
        return value
    try:
        if not isinstance(value, str | bytes | complex):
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
    try:
        return [value + 0.0 if type(value) in (int, float) else number(value, f"each of {name}") for value in values]
    except OverflowError:
        raise LimitError(f"an element of {name} is too large for a float") from None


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
    """A truth value. Strings are refused, since "off" would be true."""
    try:
        if not isinstance(value, str):
            return bool(value)
    except ValueError:
        pass
    raise wrong_type(name, value, "True or False")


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
