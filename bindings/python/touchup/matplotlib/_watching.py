"""Notices any change to a set of matplotlib's objects, even to one element of an array.

matplotlib's `stale` flags miss changes that are made in place. This copies every dict, list and array that can be
reached, and compares them later.
"""

import datetime
import decimal
import enum
import functools
import itertools
import pathlib
import re
import threading
import types
import weakref
from collections import OrderedDict, defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes._base import _AxesBase
from matplotlib.cbook import CallbackRegistry
from matplotlib.colorbar import Colorbar
from matplotlib.figure import FigureBase
from matplotlib.transforms import TransformNode

_SCALARS = {type(None), bool, int, float, complex, str, bytes, np.float64}

# These never change, or drawing does not read what changes in them.
_CONSTANTS = (
    *(np.generic, np.dtype, np.ufunc, enum.Enum, range, slice, type, re.Pattern, pathlib.PurePath, decimal.Decimal),
    *(datetime.date, datetime.timedelta, datetime.tzinfo, weakref.ref, itertools.count, itertools.cycle),
    *(CallbackRegistry, type(threading.Lock()), type(threading.RLock())),
)

# Code from these draws the same picture from the same objects. A program's own may read anything, such as a clock.
_LIBRARIES = {"matplotlib", "mpl_toolkits", "cycler", "dateutil", "contourpy", "weakref", "_weakrefset", "operator"}
_PLAIN = {dict, OrderedDict, defaultdict, list, set, tuple, frozenset, np.ndarray, np.ma.MaskedArray, object}

# Attributes that lead only to what drawing does not read. An axes' artists are the caller's to list.
_UNREAD: dict[type, set[str]] = {
    Artist: {"stale_callback", "_remove_method", "_renderer", "_picker"},
    FigureBase: {"canvas"},
    _AxesBase: {"_children", "legend_", "containers", "_current_image", "format_coord", "fmt_xdata", "fmt_ydata"},
    Colorbar: {"mappable"},
    TransformNode: {"_parents"},
}

_LARGE_BYTES = 4096


class UnwatchableError(Exception):
    """Something that can be reached might draw differently without changing."""


class Watch:
    def __init__(self, roots: Iterable[object], lists: Iterable[list[Any]]) -> None:
        """Watch all that `roots` reach, and which objects the `lists` hold."""
        self._dicts: list[dict[Any, Any]] = []
        self._lists: list[Any] = list(lists)
        self._small: list[np.ndarray[Any, Any]] = []
        self._large: list[np.ndarray[Any, Any]] = []
        self._walk(list(roots))
        self._dict_copies = [dict(dict.items(found)) for found in self._dicts]
        self._list_copies = [found.copy() for found in self._lists]
        self._small_copies = list(map(np.ndarray.tobytes, self._small))
        self._large_copies = list(map(np.ndarray.tobytes, self._large))

    def is_unchanged(self) -> bool:
        try:
            return (
                all(map(dict.__eq__, self._dicts, self._dict_copies))
                and self._lists == self._list_copies
                and list(map(np.ndarray.tobytes, self._small)) == self._small_copies
                # This compares without a copy.
                and all(map(bytes.startswith, self._large_copies, self._large))  # type: ignore[arg-type]
            )
        except (TypeError, ValueError):
            # An array has been replaced, and `==` gave no single answer.
            return False

    def _walk(self, pending: list[Any]) -> None:
        seen: dict[int, object] = {}
        while pending:
            value = pending.pop()
            if type(value) in _SCALARS or id(value) in seen:
                continue
            seen[id(value)] = value
            if not isinstance(value, _CONSTANTS):
                pending += self._contents(value)

    def _contents(self, value: Any) -> list[Any]:
        """Start to watch a value, and list what it holds."""
        if isinstance(value, types.FunctionType) and _is_library(value.__module__):
            return [*(cell.cell_contents for cell in value.__closure__ or ()), value.__defaults__]
        if isinstance(value, types.MethodType):
            return [value.__func__, value.__self__]
        if isinstance(value, types.BuiltinMethodType) and not isinstance(value.__self__, types.ModuleType):
            return [value.__self__]
        if isinstance(value, functools.partial):
            return [value.func, value.args, value.keywords]
        unread = _unread(value.__class__)
        if unread is None:
            raise UnwatchableError(value)
        if isinstance(value, Artist) and vars(value).get("_face_is_mapped"):
            # Each draw makes these anew, and they are large.
            unread = unread | {"_facecolors", "_mapped_colors"}
        contents = self._elements(value)
        if hasattr(value, "__dict__"):
            self._dicts.append(vars(value))
            contents += [member for name, member in vars(value).items() if name not in unread]
        return contents

    def _elements(self, value: Any) -> list[Any]:
        if isinstance(value, dict):
            self._dicts.append(value)
            return [*dict.keys(value), *dict.values(value)]
        if isinstance(value, np.ndarray):
            array = np.ndarray.view(value, np.ndarray)
            is_flat = array.flags.forc and array.nbytes > _LARGE_BYTES and array.dtype.kind in "biuf"
            self._large.append(array.ravel("K")) if is_flat else self._small.append(array)
            return array.ravel().tolist() if array.dtype.hasobject else []
        if isinstance(value, list | set):
            self._lists.append(value)
        return list(value) if isinstance(value, list | set | tuple | frozenset) else []


def is_matplotlibs(value: Any) -> bool:
    return _unread(value.__class__) is not None and "draw" not in vars(value)


def _is_library(module: str | None) -> bool:
    return str(module).partition(".")[0] in _LIBRARIES


@functools.lru_cache(maxsize=1024)
def _unread(kind: type) -> set[str] | None:
    """None for a class that cannot be watched."""
    if kind not in _PLAIN and not _is_library(kind.__module__):
        return None
    return {name for base, names in _UNREAD.items() if issubclass(kind, base) for name in names}
