"""Loads the native library from beside this file, and turns its statuses into exceptions."""

import ctypes
import os
import re
import sys
from collections.abc import Callable
from threading import get_ident
from typing import Any

from ._errors import DependencyError, Error, from_status
from ._fork import callers, forkers, stand_aside

_FILE = {"darwin": "libtouchup.dylib", "win32": "touchup.dll"}.get(sys.platform, "libtouchup.so")
_HAS_GIL = "t" not in getattr(sys, "abiflags", "")

# These take about a microsecond and never wait for a render, so they keep the GIL: winning it back from a
# busy thread takes milliseconds. Stopping the idle threads keeps it so that no other thread forks meanwhile. Every
# other call releases it.
_BRIEF = re.compile(
    r"touchup_(frame_\w+|scene_(create|push_clip_rect|pop_layer|(fill|stroke)_(rect|rounded_rect|circle))"
    r"|scene_(push|pop|get)_transform"
    r"|path_(destroy|create_(rect|rounded_rect|ellipse))|last_error|status_name|threads_stop_idle)"
)

try:
    _path = os.path.join(os.path.dirname(os.path.abspath(__file__)), _FILE)
    _releasing_gil, _keeping_gil = ctypes.CDLL(_path), ctypes.PyDLL(_path)
except OSError as cause:
    raise DependencyError(f"the native library cannot be loaded: {cause}. Install the package with pip") from cause


def infallible(name: str, result: Any, parameters: list[Any]) -> Callable[..., Any]:
    """A C function as it is."""
    try:
        function = (_keeping_gil if _BRIEF.fullmatch(name) else _releasing_gil)[name]
    except AttributeError as cause:
        raise DependencyError(f"{_path} is older than this package: it lacks {name}") from cause
    function.restype, function.argtypes = result, parameters
    return function


def unchecked_brief(name: str) -> Callable[..., int]:
    """A C function for an input that is known to be small. It takes only pointers, and returns 0 on success."""
    if _HAS_GIL:
        return _keeping_gil[name]
    function = checked(name, [])

    def call(*arguments: Any) -> int:
        try:
            function(*arguments)
        except Error:
            return 1
        return 0

    return call


def checked(name: str, parameters: list[Any]) -> Callable[..., None]:
    """A C function that raises where it would return a status."""
    function = infallible(name, ctypes.c_uint32, parameters)
    # Held by the closure, since finalisers call it after the interpreter has cleared this module.
    current_thread, active, forking = get_ident, callers, forkers

    def call(*arguments: Any) -> None:
        thread = current_thread()
        active.append(thread)
        try:
            if forking:
                stand_aside(thread)
            status = function(*arguments)
        finally:
            active.remove(thread)
        if status:
            raise _last_error(status)

    def call_briefly(*arguments: Any) -> None:
        # No other thread can fork while this one has the GIL.
        if status := function(*arguments):
            raise _last_error(status)

    return call_briefly if _HAS_GIL and _BRIEF.fullmatch(name) else call


def _last_error(status: int) -> Error:
    from . import _abi as abi

    message = abi.touchup_last_error().decode(errors="replace")
    return from_status(abi.touchup_status_name(status).decode(), message)
