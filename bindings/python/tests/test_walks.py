"""`Scene.walk` tells all that a writer of another format needs."""

import runpy

import numpy as np
import pytest
from support import CPU, ROOT, recorded

import touchup
from touchup import _walks

likeness, readers, scenes = (
    runpy.run_path(str(ROOT / f"scripts/{name}.py")) for name in ("likeness", "export_readers", "export_scenes")
)


def paint_of(step):
    if isinstance(ink := step.paint, touchup.Color):
        return ink
    options = {"transform": step.transform.inverse() @ ink.transform, "premultiplied": False}
    if ink.kind == "linear":
        return touchup.LinearGradient(ink.start, ink.end, ink.stops, **options)
    options |= {"start": ink.start, "start_radius": ink.start_radius}
    return touchup.RadialGradient(ink.end, ink.end_radius, ink.stops, **options)


def replayed(steps):
    """A scene of the steps up to the end of the open group or its content, and the step that ends it."""
    scene = touchup.Scene()
    for step in steps:
        if step.kind in ("mask", "pop"):
            return scene, step
        if step.kind == "push":
            content, end = replayed(steps)
            mask = {"mask": replayed(steps)[0], "mask_mode": end.mask_mode} if end.kind == "mask" else {}
            with scene.layer(step.path, step.opacity, step.blend, clip_rule=step.rule, isolate=step.isolated, **mask):
                scene.draw(content)
            continue
        with scene.transformed(step.transform):
            if step.kind == "fill":
                scene.fill(step.path, paint_of(step), step.rule)
            elif step.kind == "stroke":
                pen = step.width, step.cap, step.join, step.dash or None
                scene.stroke(
                    step.path, paint_of(step), *pen, dash_offset=step.dash_offset, miter_limit=step.miter_limit
                )
            elif step.kind == "text":
                scene.glyphs(step.ids, step.positions, step.font, step.size, paint_of(step))
            else:
                scene.draw_image(touchup.Image(step.pixels), sampling="bilinear" if step.smooth else "nearest")
    return scene, None


@pytest.mark.parametrize("name", [*scenes["KINDS"], *range(8)])
def test_the_steps_draw_the_scene_again(name):
    scene = scenes["probe"](name) if isinstance(name, str) else scenes["mixed"](name)[0]
    again, end = replayed(iter(scene.walk()))
    again.size = scene.size
    assert end is None
    assert likeness["agree"](likeness["wrong_pixels"](*(readers["own_picture"](CPU, it, 2) for it in (scene, again))))


def test_steps_keep_tags_text_and_shared_pixels_after_the_scene_closes(font):
    pixels = np.full((2, 3, 4), (10, 20, 30, 255), np.uint8)
    with touchup.Scene() as scene:
        scene.stroke("M0 0 L10 0", "red", 2, dash=[3, 1], transform=(2, 0, 0, 2, 5, 5), tag=7)
        scene.text("fine", font, 12, 0, 30, tag=8)
        scene.draw_sprites(touchup.Image(pixels), (0, 0, 3, 2), [(0, 40), (10, 40)], tag=9)
        scene.box_shadow((0, 50, 10, 60), 1)
        stroke, text, first, second, shadow = scene.walk(resolution=1)
    assert (stroke.tag, stroke.paint, stroke.width, stroke.dash) == (7, (255, 0, 0, 255), 4, (6, 2))
    assert stroke.path.points.tolist() == [[5, 5], [25, 5]]
    assert (text.tag, text.text, text.font.family, len(text.ids)) == (8, "fine", "DejaVu Sans", 3)
    assert (first.tag, first.cause, shadow.cause) == (9, None, "filter")
    assert first.pixels is second.pixels and np.array_equal(first.pixels, pixels)
    assert shadow.transform[:4] == (1, 0, 0, 1)


def test_an_interrupt_ends_the_walk(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(_walks, "_step", interrupt)
    with pytest.raises(KeyboardInterrupt):
        recorded("fill_rect", (0, 0, 5, 5), "red").walk()
