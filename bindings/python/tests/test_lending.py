import gc
import weakref

import numpy as np
import pytest
from support import BLUE, HEIGHT, RED, WIDTH, drawn, recorded

import touchup


def filled(color):
    return np.full((HEIGHT, WIDTH, 4), color, np.uint8)


def test_writes_to_a_wrapped_array_show_where_they_are_reported(renderer):
    array = filled(RED)
    image = touchup.Image.wrap(array)
    canvas = renderer.canvas(WIDTH, HEIGHT)
    canvas.add(recorded("draw_image", image))
    canvas.render()
    array[:16, :16] = BLUE
    image.invalidate([(0, 0, 16, 16)])
    frame = canvas.render()
    assert (np.asarray(canvas) == array).all()
    assert 0 < sum((x1 - x0) * (y1 - y0) for x0, y0, x1, y1 in frame.damage) <= 32 * 32


def test_an_array_is_kept_until_it_is_released():
    released = []
    first, second = filled(RED), filled(BLUE)
    image = touchup.Image.wrap(first, on_release=lambda: released.append("first"))
    watch = weakref.ref(first)
    del first
    gc.collect()
    assert (drawn(recorded("draw_image", image)) == RED).all()

    image.set_buffer(second, on_release=lambda: released.append("second"))
    assert released == ["first"] and watch() is None
    image.release_buffer()
    assert released == ["first", "second"]
    second[:] = 0
    assert (drawn(recorded("draw_image", image)) == BLUE).all()


def test_a_callback_may_refer_to_the_images_owner():
    released = []

    class Surface:
        def __init__(self):
            self.image = touchup.Image.wrap(filled(RED), on_release=self.free)

        def free(self):
            released.append(type(self))

    Surface()
    gc.collect()
    assert released == [Surface]


def test_an_exception_after_the_call_does_not_end_the_loan(monkeypatch):
    def set_and_be_interrupted(*arguments, real=touchup._abi.touchup_image_set_buffer):
        real(*arguments)
        raise TimeoutError

    monkeypatch.setattr(touchup._abi, "touchup_image_set_buffer", set_and_be_interrupted)
    image, array = touchup.Image(filled(RED)), filled(BLUE)
    watch = weakref.ref(array)
    with pytest.raises(TimeoutError):
        image.set_buffer(array)
    del array
    gc.collect()
    assert watch() is not None
    image.close()
    assert watch() is None


@pytest.mark.parametrize("layout", [{"format": "bgra8"}, {"alpha": "opaque"}])
@pytest.mark.parametrize("is_released", [False, True])
def test_another_layout_changes_every_pixel(renderer, layout, is_released):
    array = filled((100, 20, 20, 128))
    image = touchup.Image.wrap(array)
    canvas = renderer.canvas(WIDTH, HEIGHT, background="transparent")
    canvas.add(recorded("draw_image", image))
    canvas.render()
    if is_released:
        image.release_buffer()
    image.set_buffer(array, [(0, 0, 4, 4)], **layout)
    canvas.render()
    assert (np.asarray(canvas) == drawn(recorded("draw_image", touchup.Image(array, **layout)), "transparent")).all()


def test_a_scene_outlives_a_wrapped_image():
    array = filled(RED)
    scene = recorded("draw_image", touchup.Image.wrap(array))
    gc.collect()
    array[:] = 0
    assert (drawn(scene) == RED).all()


def test_a_slice_of_a_larger_array_is_read_in_place():
    both = np.hstack([filled(RED), filled(RED)])
    image = touchup.Image.wrap(both[:, WIDTH:], format="bgra8")
    assert (drawn(recorded("draw_image", image)) == BLUE).all()


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        (filled(RED).tolist(), "numpy array of uint8"),
        (filled(RED) / 255, "numpy array of uint8"),
        (filled(RED)[..., :3], "height x width x 4"),
        (filled(RED)[::-1], "from the top down"),
        (filled(RED)[:, ::2], "contiguous"),
    ],
)
def test_an_array_that_would_need_a_copy_is_refused(array, cause):
    with pytest.raises(touchup.Error, match=cause):
        touchup.Image.wrap(array)


def test_a_refused_array_is_neither_kept_nor_released():
    released = []
    image, small = touchup.Image(filled(RED)), filled(BLUE)[1:].copy()
    with pytest.raises(touchup.ShapeError, match="the image needs"):
        image.set_buffer(small, on_release=lambda: released.append(1))
    watch = weakref.ref(small)
    del small
    gc.collect()
    assert watch() is None and not released


def test_an_edit_under_an_opaque_region_gives_no_damage(renderer):
    image = touchup.Image(filled((0, 0, 255, 254)))
    canvas = renderer.canvas(WIDTH, HEIGHT)
    under = canvas.add(recorded("fill_rect", (2, 2, 9, 9), "red"))
    canvas.add(recorded("draw_image", image))
    image.set_opaque_region([(0, 0, 32, 32)])
    canvas.render()
    under.transform = (1, 0, 0, 1, 3, 3)
    assert len(canvas.render().damage) == 0
    image.set_opaque_region([])
    canvas.render()
    under.transform = (1, 0, 0, 1, 0, 0)
    assert len(canvas.render().damage) > 0


def test_prepared_chunks_stay_near_the_host_budget():
    def bytes_after_paging(budget):
        with touchup.Renderer("cpu", host_cache_budget=budget) as renderer:
            canvas = renderer.canvas(WIDTH, HEIGHT)
            for page in range(300):
                canvas.add(recorded("fill_circle", (20, 20 + page * 1000), 10, "red"))
            for page in range(300):
                canvas.view = (1, 0, 0, 1, 0, -1000 * page)
                canvas.render()
            return renderer.host_cache_bytes

    assert 0 < bytes_after_paging(20_000) <= 20_000 < bytes_after_paging(None)
