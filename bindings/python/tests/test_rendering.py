import dataclasses
import io
import logging

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image
from support import BLACK, BLUE, HEIGHT, RED, WHITE, WIDTH, picture_of, recorded

import touchup

EVERYTHING = (0, 0, WIDTH, HEIGHT)
RED_SQUARE, BLUE_SQUARE = (recorded("fill_rect", (0, 0, 10, 10), color) for color in (RED, BLUE))


@pytest.fixture
def canvas(renderer):
    with renderer.canvas(WIDTH, HEIGHT, background="white") as made:
        yield made


def assert_shows(canvas, *boxes, **options):
    canvas.render()
    assert_array_equal(canvas.to_numpy(), picture_of(*boxes, **options))


def test_a_submit_writes_exactly_its_damage(renderer):
    target = renderer.target(WIDTH, HEIGHT)
    assert renderer.submit(touchup.Scene(), target, background="white").full
    assert renderer.submit(RED_SQUARE, target, damage=[]).damage == []
    assert renderer.submit(touchup.Scene(), target, damage=(1.5, -(2**40), 2.5, 3)).damage == [(1, 0, 3, 3)]
    frame = renderer.submit(RED_SQUARE, target, damage=[(5, 5, 20, 8), (9.5, 0, 9.5, 9)], background="black")
    assert (frame.damage, frame.damage_pixels, frame.full, frame.timing) == ([(5, 5, 20, 8)], 45, False, None)
    assert_array_equal(target.to_numpy(), picture_of(((5, 5, 20, 8), BLACK), ((5, 5, 10, 8), RED)))


def test_edits(canvas):
    chunk = canvas.add(RED_SQUARE, transform=(1, 0, 0, 1, 5, 0))
    assert_shows(canvas, ((5, 0, 15, 10), RED))
    chunk.replace(BLUE_SQUARE)
    chunk.transform, chunk.opacity = (1, 0, 0, 1, 30, 0), 0.2
    assert (chunk.transform, chunk.opacity, chunk.visible, chunk.parent) == ((1, 0, 0, 1, 30, 0), 0.2, True, None)
    assert_shows(canvas, ((30, 0, 40, 10), (204, 204, 255, 255)))
    chunk.opacity, canvas.view, canvas.background = 1, (2, 0, 0, 2, 0, 0), "black"
    assert (canvas.view, canvas.background) == ((2, 0, 0, 2, 0, 0), BLACK)
    assert_shows(canvas, ((60, 0, 80, 20), BLUE), background=BLACK)
    chunk.visible = False
    assert_shows(canvas, background=BLACK)
    assert canvas.render().damage == [] and canvas.render(full=True).damage == [EVERYTHING]


def test_groups_and_clips(canvas):
    group = canvas.group(transform=(1, 0, 0, 1, 20, 0))
    chunk = canvas.add(RED_SQUARE, parent=group)
    assert {chunk.parent} == {group} and chunk != group and chunk.canvas is canvas
    group.set_clip((0, 0, 4, 4))
    assert_shows(canvas, ((20, 0, 24, 4), RED))
    group.set_clip("M0 0 H9 V9 H0 Z M0 0 H9 V5 H0 Z", "evenodd", (1, 0, 0, 1, 3, 0))
    assert_shows(canvas, ((23, 5, 30, 9), RED))
    group.set_clip(None)
    assert_shows(canvas, ((20, 0, 30, 10), RED))
    chunk.parent = None
    group.remove()
    with canvas.add(BLUE_SQUARE) as passing:
        assert_shows(canvas, ((0, 0, 10, 10), BLUE))
    assert_shows(canvas, ((0, 0, 10, 10), RED))
    assert group.closed and passing.closed and not chunk.closed


def test_order(canvas):
    red, blue = canvas.add(RED_SQUARE), canvas.add(BLUE_SQUARE)
    moves = [red.move_to_front, red.move_to_back, lambda: red.move_above(blue), lambda: red.move_below(blue)]
    for move, color in zip(moves, [RED, BLUE, RED, BLUE], strict=True):
        move()
        assert_shows(canvas, ((0, 0, 10, 10), color))


def test_to_numpy_reads_only_what_changed(canvas):
    assert_shows(canvas)
    snapshot, view = canvas.to_numpy(), canvas.to_numpy(copy=False)
    assert not view.flags.writeable
    view.base[50, 50] = BLUE
    canvas.add(RED_SQUARE)
    assert_shows(canvas, ((0, 0, 10, 10), RED), ((50, 50, 51, 51), BLUE))
    assert (tuple(view[0, 0]), tuple(snapshot[0, 0])) == (RED, WHITE)


def test_a_resize_is_followed(canvas):
    own = canvas.target
    assert_shows(canvas)
    canvas.resize(7, 9)
    canvas.render()
    assert canvas.size == own.size == (own.width, canvas.height) == (7, 9)
    assert_array_equal(np.asarray(own), np.full((9, 7, 4), 255))


def test_changes_keep_a_viewer_in_step(canvas):
    chunk, viewer, since = canvas.add(RED_SQUARE), np.zeros((HEIGHT, WIDTH, 4), np.uint8), 0
    for step in range(1, 8):
        chunk.transform = touchup.Transform.translate(11 * step, 5 * step)
        frame = canvas.render()
        if step % 2:
            changes = canvas.changes(since=since)
            assert sum(pixels.size // 4 for _, pixels in changes) <= (3 * 12 * 12 if since else WIDTH * HEIGHT)
            for rect, pixels in changes:
                viewer[rect.slices] = pixels
            assert_array_equal(viewer, picture_of(((11 * step, 5 * step, 11 * step + 10, 5 * step + 10), RED)))
            since = changes.frame_id
    assert since == frame.id == canvas.frame_id and canvas.changes(since=frame) == []


@pytest.mark.parametrize(
    ("format", "alpha", "stored"),
    [
        ("rgba8", "straight", (255, 0, 85, 51)),
        ("bgra8", "straight", (85, 0, 255, 51)),
        ("rgba8", "premultiplied", (51, 0, 17, 51)),
        ("bgra8", "premultiplied", (17, 0, 51, 51)),
    ],
)
def test_layouts(renderer, format, alpha, stored):
    layout = {"format": format, "alpha": alpha}
    canvas = renderer.canvas(3, 2, (255, 0, 85, 51), **layout)
    for target in canvas.target, renderer.target(3, 2, **layout), renderer.wrap(np.zeros((2, 3, 4), "u1"), **layout):
        canvas.render(target)
        assert (target.format, target.alpha, tuple(target.to_numpy()[1, 2])) == (format, alpha, stored)
        for image in target.to_pillow(), Image.open(io.BytesIO(target.to_png())):
            assert (image.mode, image.size, image.getpixel((2, 1))) == ("RGBA", (3, 2), (255, 0, 85, 51))
        out = np.zeros((2, 3, 4), np.uint8)
        target.read_into(out, [(-5, 1, 1, 9)])
        assert tuple(out[1, 0]) == stored and out.sum() == sum(stored)


def test_rendering_into_part_of_an_array(renderer, canvas):
    screen = np.zeros((HEIGHT + 2, WIDTH + 2, 4), np.uint8)
    window = screen[1:-1, 1:-1]
    target = renderer.wrap(window)
    canvas.add(RED_SQUARE)
    canvas.render(target)
    window[5:20, 5:20] = 7
    target.invalidate([(5, 5, 20, 20)])
    assert canvas.render(target).damage == [(5, 5, 20, 20)]
    assert_array_equal(screen, np.pad(picture_of(((0, 0, 10, 10), RED)), [(1, 1), (1, 1), (0, 0)]))


@pytest.mark.parametrize(("mode", "grey"), [("L", 128), ("RGB", "gray"), ("RGBA", "gray"), ("I;16", 0x8080)])
def test_a_pillow_image_in_and_out(renderer, mode, grey):
    target = renderer.wrap(Image.new(mode, (WIDTH, HEIGHT), grey))
    renderer.submit(RED_SQUARE, target, damage=[(2, 2, 6, 6)])
    assert_array_equal(target.to_pillow(), picture_of(((2, 2, 6, 6), RED), background=(128, 128, 128, 255)))


def test_saving(canvas, tmp_path):
    canvas.add(RED_SQUARE)
    assert_array_equal(Image.open(io.BytesIO(canvas._repr_png_())), picture_of(((0, 0, 10, 10), RED)))
    assert canvas.render().damage == [EVERYTHING]
    for file, kind in [(tmp_path / "é.PNG", "PNG"), (str(tmp_path / "a.tiff"), "TIFF"), (io.BytesIO(), "PNG")]:
        canvas.save(file)
        with Image.open(file) as image:
            assert image.format == kind
            assert_array_equal(image, picture_of(((0, 0, 10, 10), RED)))
    canvas.background = "transparent"
    canvas.render()
    canvas.save(tmp_path / "a.jpg")
    with Image.open(tmp_path / "a.jpg") as image:
        assert image.getpixel((60, 60)) == (255, 255, 255)


def test_reports(renderer, canvas):
    chunks_before, before = renderer.metrics.tracked_chunks, renderer.time_ns()
    canvas.render()
    canvas.add(RED_SQUARE)
    frame = canvas.render(profile=True)
    canvas.render(full=True)
    assert frame.waited and frame.metrics.tracked_chunks == chunks_before + 1
    assert before <= frame.metrics.submission_timestamp_ns <= frame.metrics.completion_timestamp_ns
    assert (frame.timing.sparse_fine_tiles, frame.timing.sparse_written_pixels) == (1, frame.damage_pixels)
    assert (len(dataclasses.fields(frame.metrics)), len(dataclasses.fields(frame.timing))) == (13, 49)


def test_a_filter_reports_its_pixels(canvas):
    chunk = canvas.add(RED_SQUARE)
    assert canvas.render().metrics.intermediate_pixels == 0
    chunk.filter = touchup.Filter.blur(2)
    # The square is painted, and then blurred along each axis.
    assert canvas.render().metrics.intermediate_pixels >= 3 * 10 * 10


def test_frames_that_are_kept_stay_as_they_were(canvas):
    chunk, kept = canvas.add(RED_SQUARE), []
    canvas.render(profile=True)
    for step in range(1, 6):
        chunk.transform = (1, 0, 0, 1, step, 0)
        kept.append(canvas.render())
        canvas.render(full=True, profile=True)
    assert [(frame.damage, frame.timing) for frame in kept] == [([(x, 0, x + 11, 10)], None) for x in range(5)]


def test_frames_in_flight(renderer, canvas):
    frame = canvas.render(wait=False)
    renderer.wait(frame, timeout=float("inf"))
    renderer.wait(frame.submission_id)
    assert renderer.poll(frame)


def test_a_renderer_says_what_it_is():
    with touchup.Renderer("cpu", threads=3, initial_buffer_bytes=1 << 16, max_buffer_bytes=1 << 30) as renderer:
        assert (renderer.backend, renderer.threads) == ("cpu", 3) and renderer.device_name in repr(renderer)


def test_the_log_reaches_pythons(scene, caplog):
    for level in "error", None:
        touchup.set_log_level(level)
        with pytest.raises(touchup.Error):
            scene.pop_layer()
    [(name, level, message)] = caplog.record_tuples
    assert (name, level) == ("touchup", logging.ERROR) and "no open layer" in message
