"""Makes `fork` wait until no other thread is inside the library, and ends the library's idle threads.

A child has only the thread that forked, so a lock that another held would never be released there. Python warns of
that from 3.12 on, whenever the process has other threads.
"""

import ctypes

# Its fork hook takes the lock that the log callback needs, so it must run after ours. Hooks run newest first.
import logging  # noqa: F401
import os
import time
from threading import get_ident

_POLL_SECONDS = 0.0005

# Lists, because their single operations are atomic and cost less than a lock.
callers: list[int] = []
"""The thread of each call in progress."""

forkers: list[int] = []
"""The threads that are forking."""

ancestors: list[int] = []
"""The processes that this one was forked from since the package was imported."""


def stand_aside(thread: int) -> None:
    """Hold a call that is about to start until the fork is over, unless that fork is waiting for this thread."""
    while forkers and thread not in forkers and callers.count(thread) == 1:
        callers.remove(thread)
        try:
            time.sleep(_POLL_SECONDS)
        finally:
            callers.append(thread)


def skip_inherited_exit_handlers() -> None:
    """Make this child end, as multiprocessing's do, before the C exit handlers that its parent registered.

    Mesa's joins the driver's threads. A child's own threads take over their identities, and it would wait for those
    for ever. Python's handlers still run, and files are still flushed.
    """
    libc = ctypes.CDLL(None)
    if hasattr(libc, "on_exit"):
        libc.on_exit(libc._exit, None)
        libc["__cxa_atexit"](libc.fflush, None, None)


def _before() -> None:
    # Not at the top, since the declarations import this module.
    from . import _abi as abi

    forkers.append(get_ident())
    while set(callers) - set(forkers):
        time.sleep(_POLL_SECONDS)
    abi.touchup_threads_stop_idle()


def _after_in_child() -> None:
    forkers.clear()
    callers[:] = [thread for thread in callers if thread == get_ident()]
    ancestors.append(os.getppid())


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_before, after_in_parent=lambda: forkers.remove(get_ident()), after_in_child=_after_in_child
    )
