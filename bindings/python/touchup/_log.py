"""Passes the library's log to Python's."""

import atexit
import logging

from . import _abi as abi
from ._values import choice

_LEVELS = {
    abi.LOG_LEVEL_ERROR: logging.ERROR,
    abi.LOG_LEVEL_WARNING: logging.WARNING,
    abi.LOG_LEVEL_INFO: logging.INFO,
    abi.LOG_LEVEL_DEBUG: logging.DEBUG,
}


def _forward(level: int, message: bytes, user_data: object) -> None:
    logging.getLogger("touchup").log(_LEVELS[level], "%s", message.decode(errors="replace"))


_CALLBACK, _NO_CALLBACK = abi.TouchupLogCallback(_forward), abi.TouchupLogCallback()


def set_log_level(level: abi.LogLevel | None) -> None:
    """Send the library's messages, from errors down to this level, to the logger "touchup".

    None turns that off, as it is at first.
    """
    if level is None:
        abi.touchup_log_set_callback(_NO_CALLBACK, 0, None)
    else:
        abi.touchup_log_set_callback(_CALLBACK, choice(level, abi.LOG_LEVEL_NAMES, "level"), None)


# Objects that are freed later in the exit must not call into a `logging` that is half gone.
atexit.register(set_log_level, None)
