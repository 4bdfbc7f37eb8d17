"""A driver that loses its device outside a window's frame."""

import itertools
from collections.abc import Callable

import driver
import numpy as np
import pytest
from board import HEIGHT, WIDTH, Board
from driver import Call, Fault

import touchup

pytestmark = pytest.mark.parametrize("call", ["submit", "wait", "poll"])


def lose_at_each(call: Call, work: Callable[[], None], recover: Callable[[], None]) -> None:
    """Repeats the work, and loses the device at a later call each time, until the work makes no such call."""
    for skipped in itertools.count():
        with driver.armed(call, Fault.DEVICE_LOST, skipped=skipped):
            try:
                work()
            except touchup.DeviceLostError:
                assert driver.fired()
        if not driver.fired():
            break
        recover()
    assert skipped > 0


def test_frames_scrolls_and_reads_are_right_or_report_the_loss(call: Call) -> None:
    with touchup.Renderer("gpu") as renderer:
        board = Board(renderer)
        pixels = np.zeros((HEIGHT, WIDTH, 4), np.uint8)
        in_memory = renderer.wrap(pixels)

        def work() -> None:
            board.canvas.view = None
            assert board.paints_offscreen()
            board.canvas.view = (1, 0, 0, 1, 0, -5)
            renderer.wait(board.canvas.render(wait=False, profile=True))
            assert np.array_equal(board.canvas.to_numpy()[:-5], board.expected()[5:])
            board.canvas.render(in_memory)
            assert np.array_equal(pixels[:-5], board.expected()[5:])

        lose_at_each(call, work, lambda: renderer.recover("gpu"))


def test_a_device_that_is_lost_while_it_opens_or_closes_does_no_harm(call: Call) -> None:
    lose_at_each(call, lambda: touchup.Renderer("gpu").close(), lambda: None)
