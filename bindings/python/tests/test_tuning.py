"""Routes, the memory budget, profiles and highlights."""

import json

import pytest
from support import HEIGHT, RED, WIDTH, picture_of, recorded

import touchup

BOX = (3, 3, 21, 5)


def with_a_new_box(renderer):
    canvas = renderer.canvas(WIDTH, HEIGHT)
    canvas.render()
    canvas.add(recorded("fill_rect", BOX, RED))
    return canvas


def test_routes_are_forced_by_name():
    renderer = touchup.Renderer("gpu", routes={"solid_fuse": False, "ppt8": True})
    assert len(renderer.routes) == 10
    forced = {name: taken for name, taken in renderer.routes.items() if taken is not None}
    assert forced == {"solid_fuse": False, "ppt8": True}
    timing = with_a_new_box(renderer).render(profile=True).timing
    assert (timing.sparse_solid_fuse_submissions, timing.area_ppt8_sparse_selected_attempts) == (0, 1)
    renderer.set_route("ppt8", None)
    assert renderer.routes["ppt8"] is None


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"routes": {"solid-fuse": False}}, touchup.ArgumentError, "solid_fuse"),
        ({"routes": {"ppt8": "off"}}, touchup.ArgumentTypeError, "ppt8"),
        ({"routes": ["ppt8"]}, touchup.ArgumentTypeError, "routes"),
        ({"memory_budget": 0}, touchup.ArgumentError, "memory_budget"),
        ({"memory_budget": "64 MB"}, touchup.ArgumentTypeError, "memory_budget"),
    ],
)
def test_bad_options_are_named(options, error, words):
    with pytest.raises(error, match=words):
        touchup.Renderer("cpu", **options)


def test_the_budget_bounds_gpu_memory():
    renderer = touchup.Renderer("gpu", memory_budget=1 << 20)
    with pytest.raises(touchup.OutOfMemoryError, match="memory_budget"):
        renderer.target(1024, 1024)
    canvas = with_a_new_box(renderer)
    assert canvas.render().metrics.derived_cache_gpu_bytes > 0
    renderer.trim()
    assert renderer.metrics.derived_cache_gpu_bytes == 0
    assert renderer.metrics.physical_peak_bytes <= 1 << 20


def test_a_timing_is_collected_later_and_traced(renderer, tmp_path):
    canvas = with_a_new_box(renderer)
    frame = canvas.render(profile="stages", wait=False)
    assert frame.waited == (renderer.backend == "cpu")
    renderer.wait(frame)
    timing = renderer.timing(frame.id)
    assert (timing.sparse_fine_tiles, timing.sparse_written_pixels) == (2, 36)
    assert list(timing.stage_ns) == (["coarse", "fine"] if renderer.backend == "gpu" else [])
    assert renderer.timing(canvas.render(profile=True, wait=False)).sparse_fine_tiles == 0

    renderer.save_trace(tmp_path / "trace.json")
    assert (tmp_path / "trace.json").read_text(encoding="utf-8") == renderer.trace()
    frames = [event["args"] for event in json.loads(renderer.trace())["traceEvents"] if event["name"] == "frame"]
    assert (frames[-1]["id"], frames[-1]["sparse_written_pixels"]) == (frame.id, 36)
    with pytest.raises(touchup.ArgumentError, match="profile"):
        canvas.render(profile="stage")


def test_a_highlight_lasts_one_frame(renderer):
    canvas = with_a_new_box(renderer)
    assert canvas.pending_damage() == [BOX]
    assert canvas.pending_damage(renderer.target(WIDTH, HEIGHT)) == [(0, 0, WIDTH, HEIGHT)]
    canvas.render(highlight=True)
    assert (canvas.to_numpy() != picture_of((BOX, RED))).any(axis=2).sum() == 36
    assert canvas.render().damage == [BOX]
    assert (canvas.to_numpy() == picture_of((BOX, RED))).all()
