"""A window whose driver fails, refuses or blocks."""

import itertools
from collections.abc import Iterator

import driver
import pytest
from board import HEIGHT, WIDTH, Board
from driver import Call, Fault
from xcb_window import XcbWindow, xcb_window

import touchup


class Shown(Board):
    """A board in a window."""

    def __init__(self, renderer: touchup.Renderer, window: XcbWindow) -> None:
        super().__init__(renderer)
        self.window = window
        self.target = renderer.window(window.description, WIDTH, HEIGHT)

    def render(self) -> bool:
        return self.canvas.render(self.target).presented

    def is_shown(self) -> bool:
        return self.window.comes_to_show(self.expected())


@pytest.fixture
def shown() -> Iterator[Shown]:
    """Its first frame is in the window, and an edit is pending."""
    with xcb_window(WIDTH, HEIGHT) as window, touchup.Renderer("gpu") as renderer:
        board = Shown(renderer, window)
        with board.canvas, board.target:
            assert board.render()
            board.step()
            yield board


@pytest.mark.parametrize("call", ["submit", "wait", "poll", "swapchain", "acquire", "fence", "present"])
def test_it_recovers_from_a_loss_at_every_call_of_a_frame(shown: Shown, call: Call) -> None:
    for skipped in itertools.count():
        # So that the frame makes a swapchain too.
        shown.target.set_present_mode("immediate")
        shown.target.set_present_mode("fifo")
        shown.step()
        with driver.armed(call, Fault.DEVICE_LOST, skipped=skipped):
            try:
                shown.render()
            except touchup.DeviceLostError:
                assert driver.fired()
            else:
                assert not driver.fired()
                break
        shown.renderer.recover("gpu")
        assert shown.render()
        assert shown.is_shown()
    # One submit paints, and one copies to the window.
    assert skipped >= (2 if call == "submit" else 1)


@pytest.mark.parametrize("fault", [Fault.OUT_OF_DATE, Fault.SURFACE_LOST], ids=["outdated", "lost"])
@pytest.mark.parametrize("call", ["acquire", "present"])
def test_a_refused_frame_is_shown_with_a_new_swapchain(shown: Shown, call: Call, fault: Fault) -> None:
    before = driver.presents()
    with driver.armed(call, fault):
        assert shown.render()
    assert (driver.fired(), driver.presents() - before) == (1, 1)
    assert shown.is_shown()


@pytest.mark.parametrize(
    ("call", "fault"),
    [
        ("present", Fault.OUT_OF_DATE),
        ("present", Fault.SURFACE_LOST),
        ("acquire", Fault.OUT_OF_DATE),
        ("acquire", Fault.TIMEOUT),
        ("fence", Fault.TIMEOUT),
    ],
)
def test_a_frame_that_is_always_refused_stays_pending(shown: Shown, call: Call, fault: Fault) -> None:
    # More often than a swapchain has images, so that none may leak.
    with driver.armed(call, fault, count=1000):
        assert not any(shown.render() for _ in range(8))
        assert shown.canvas.pending_damage(shown.target)
    assert shown.render()
    assert not shown.canvas.pending_damage(shown.target)
    assert shown.is_shown()
    assert not shown.render()


def test_a_surface_that_is_lost_at_a_new_swapchain_is_made_again(shown: Shown) -> None:
    shown.target.set_present_mode("immediate")
    with driver.armed("swapchain", Fault.SURFACE_LOST):
        assert shown.render()
    assert driver.fired()
    assert shown.is_shown()


@pytest.mark.parametrize("call", ["acquire", "present"])
def test_a_frame_without_memory_can_be_repeated(shown: Shown, call: Call) -> None:
    with driver.armed(call, Fault.OUT_OF_MEMORY), pytest.raises(touchup.OutOfMemoryError):
        shown.render()
    assert shown.render()
    assert shown.is_shown()


def test_a_minimised_window_is_hidden_and_not_lost(shown: Shown) -> None:
    with driver.minimised():
        assert not shown.render()
        assert not shown.render()
    assert shown.render()
    assert shown.is_shown()


@pytest.mark.parametrize("call", ["acquire", "fence"])
def test_other_targets_are_painted_while_a_window_waits_for_an_image(shown: Shown, call: Call) -> None:
    other = Board(shown.renderer)
    with driver.armed(call, Fault.BLOCKS):
        presented = driver.started(shown.render)
        driver.wait_until(driver.fired)
        assert driver.finished(other.paints_offscreen)
        assert not presented.done()
    assert presented.result(driver.PATIENCE)
    assert shown.is_shown()


def test_a_present_that_blocks_holds_only_the_queue(shown: Shown) -> None:
    def use_the_engine() -> None:
        shown.renderer.set_route("ppt8", False)
        shown.renderer.target(8, 8).close()
        assert shown.renderer.host_cache_bytes > 0
        assert shown.renderer.metrics.last_submission_id > 0

    with driver.armed("present", Fault.BLOCKS):
        presented = driver.started(shown.render)
        driver.wait_until(driver.fired)
        driver.finished(use_the_engine)
        painted = driver.started(Board(shown.renderer).paints_offscreen)
        assert not presented.done()
    assert presented.result(driver.PATIENCE)
    assert painted.result(driver.PATIENCE)
    assert shown.is_shown()
