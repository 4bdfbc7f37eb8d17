"""Controls the test driver, which Vulkan's loader has put under this process."""

import ctypes
import os
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from enum import IntEnum
from typing import Literal, TypeVar

LAYER = ctypes.CDLL(os.path.join(os.environ["VK_ADD_LAYER_PATH"], "libtest_driver.so"))
# This only ends a hang.
PATIENCE = 60

Call = Literal["submit", "wait", "poll", "swapchain", "acquire", "fence", "present"]
T = TypeVar("T")


class Fault(IntEnum):
    """All but the last are values of VkResult."""

    TIMEOUT = 2
    OUT_OF_MEMORY = -2
    DEVICE_LOST = -4
    SURFACE_LOST = -1000000000
    OUT_OF_DATE = -1000001004
    BLOCKS = 0x7FFFFFFF


@contextmanager
def armed(call: Call, fault: Fault, *, skipped: int = 0, count: int = 1) -> Iterator[None]:
    """After `skipped` calls of a kind, the next `count` meet the fault."""
    LAYER.driver_arm(call.encode(), fault, skipped, count)
    try:
        yield
    finally:
        LAYER.driver_disarm()


@contextmanager
def minimised() -> Iterator[None]:
    LAYER.driver_minimise(True)
    try:
        yield
    finally:
        LAYER.driver_minimise(False)


def fired() -> int:
    """How many calls the latest fault has hit."""
    return int(LAYER.driver_fired())


def presents() -> int:
    """How many presents have reached the real driver."""
    return int(LAYER.driver_presents())


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def started(work: Callable[[], T]) -> "Future[T]":
    """Runs work on a thread that cannot keep the process alive."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def finished(work: Callable[[], T]) -> T:
    """Runs work that must not hang."""
    return started(work).result(PATIENCE)
