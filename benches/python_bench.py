"""Time the Python package against C, pycairo and skia-python. `make bench-python` runs it.

Rivals take turns in each round, so that they share the machine's moods. Times are medians.
"""

import argparse
import ctypes
import statistics
import time
import timeit
from collections.abc import Callable
from functools import partial

import matplotlib.path
import numpy as np
from python_peers import HEIGHT, WIDTH, Drawing, Pixels, Scatter, pycairo, skia_python

import touchup

CIRCLES = 100_000
CARET_FRAMES = 200
MAX_RECORDING_RATIO, MAX_CARET_EXTRA_US, MAX_PATH_US = 1.5, 25, 5
# How far a peer's picture may be from Touchup's in any 8 x 8 block, in levels, and how far on average.
MAX_BLOCK_DIFFERENCE, MAX_MEAN_DIFFERENCE = 24, 6


def scatter(*, is_uniform: bool) -> Scatter:
    random = np.random.default_rng(1)
    centers = random.uniform((0, 0), (WIDTH, HEIGHT), (CIRCLES, 2))
    radii, colors = random.uniform(1, 5, CIRCLES), random.integers(0, 256, (CIRCLES, 4), np.uint8)
    if is_uniform:
        radii[:], colors[:] = 3, (31, 119, 180, 128)
    return Scatter(centers, radii, colors, is_uniform)


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def medians(rounds: int, rivals: dict[str, Callable[[], float]]) -> dict[str, float]:
    """The first round only warms up."""
    samples = [{name: run() for name, run in rivals.items()} for _ in range(rounds + 1)][1:]
    return {name: statistics.median(sample[name] for sample in samples) for name in rivals}


def record(plot: Scatter, scene: touchup.Scene) -> touchup.Scene:
    if plot.is_uniform:
        scene.fill_circles(plot.centers, plot.radii[0], plot.colors[0])
    else:
        scene.fill_circles(plot.centers, plot.radii, plot.colors)
    return scene


def verdict(is_met: bool, text: str) -> bool:
    print(f"  {'met   ' if is_met else 'MISSED'} {text}")
    return is_met


def time_recording(twin: ctypes.CDLL, rounds: int) -> bool:
    """C is given its colours as floats, and Python as bytes that it must convert."""
    plot, ours, theirs = scatter(is_uniform=False), touchup.Scene(), touchup.Scene()
    arrays = plot.centers, plot.radii, plot.colors.astype(np.float32) / 255
    pointers = [ctypes.c_void_p(array.ctypes.data) for array in arrays]

    def from_python() -> float:
        ours.clear()
        return seconds_of(lambda: record(plot, ours))

    def from_c() -> float:
        theirs.clear()
        return float(twin.record_circles(theirs._handle(), ctypes.c_size_t(CIRCLES), *pointers))

    python, c = medians(10 * rounds, {"python": from_python, "c": from_c}).values()
    if ours.to_bytes() != theirs.to_bytes():
        raise SystemExit("Python and C recorded different scenes")
    print(f"Recording {CIRCLES:,} circles: Python {python * 1e3:.2f} ms, C {c * 1e3:.2f} ms")
    return verdict(python <= MAX_RECORDING_RATIO * c, f"{python / c:.2f} times C; at most {MAX_RECORDING_RATIO}")


def time_path(rounds: int) -> bool:
    square = matplotlib.path.Path.unit_rectangle()
    seconds = timeit.repeat(partial(touchup.Path, square), timer=time.process_time, number=1000, repeat=10 * rounds)
    microseconds = statistics.median(seconds) * 1000
    print("Making and freeing a Path from matplotlib's five points:")
    return verdict(microseconds < MAX_PATH_US, f"{microseconds:.1f} us; under {MAX_PATH_US}")


def touchup_cpu(plot: Scatter, threads: int | None) -> Drawing:
    renderer, pixels = touchup.Renderer("cpu", threads=threads), np.zeros((HEIGHT, WIDTH, 4), np.uint8)
    target = renderer.wrap(pixels)
    return lambda: renderer.submit(record(plot, touchup.Scene()), target, background="white"), lambda: pixels


def check_alike(name: str, picture: Pixels, expected: Pixels) -> None:
    difference = picture[..., :3].astype(float) - expected[..., :3]
    blocks = abs(difference.reshape(HEIGHT // 8, 8, WIDTH // 8, 8, 3).mean((1, 3)))
    if blocks.max() > MAX_BLOCK_DIFFERENCE or blocks.mean() > MAX_MEAN_DIFFERENCE:
        raise SystemExit(
            f"{name} drew another picture: {blocks.max():.1f} levels at most, {blocks.mean():.1f} on average"
        )


def time_drawing(plot: Scatter, rounds: int) -> bool:
    peers = {"pycairo": pycairo(plot), "skia-python": skia_python(plot)}
    if plot.is_uniform:
        peers["skia-python, drawPoints"] = skia_python(plot, as_points=True)
    drawings = {"touchup, all cores": touchup_cpu(plot, None), "touchup, 1 thread": touchup_cpu(plot, 1), **peers}
    times = medians(rounds, {name: partial(seconds_of, draw) for name, (draw, _) in drawings.items()})
    print(f"Recording and drawing them at {WIDTH} x {HEIGHT}, {'all alike' if plot.is_uniform else 'each different'}:")
    for name, (_, read) in drawings.items():
        check_alike(name, read(), drawings["touchup, 1 thread"][1]())
        print(f"  {times[name] * 1e3:7.1f} ms  {name}")
    lead = min(times[name] for name in peers) / times["touchup, 1 thread"]
    return verdict(lead > 1, f"on 1 thread, {lead:.2f} times as fast as the faster peer")


def time_caret(twin: ctypes.CDLL, renderer: touchup.Renderer, rounds: int) -> bool:
    canvas, card = renderer.canvas(3840, 2160), touchup.Scene()
    card.fill_rect((4, 4, 188, 104), "lavender", radius=8)
    for index in range(400):
        canvas.add(card, touchup.Transform.translate(192 * (index % 20), 108 * (index // 20)))
    caret = canvas.add(touchup.Scene())
    canvas.render()

    def blink() -> None:
        for index in range(CARET_FRAMES):
            scene = touchup.Scene()
            scene.fill_rect((100, 100, 102, 116), (0, 0, 0) if index % 2 else (200, 0, 0))
            caret.replace(scene)
            canvas.render()

    def from_c() -> float:
        return float(twin.blink_caret(canvas._handle(), caret._handle(), CARET_FRAMES))

    before = canvas.frame_id
    times = medians(10 * rounds, {"python": partial(seconds_of, blink), "c": from_c})
    if canvas.frame_id - before < 2 * CARET_FRAMES * (10 * rounds + 1):
        raise SystemExit("some caret frames drew nothing")
    python, c = (seconds * 1e6 / CARET_FRAMES for seconds in times.values())
    print(f"A caret frame on {renderer.device_name}: Python {python:.1f} us, C {c:.1f} us")
    return verdict(python - c <= MAX_CARET_EXTRA_US, f"{python - c:.1f} us more than C; at most {MAX_CARET_EXTRA_US}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("twin", help="the shared library made from python_twin.c")
    parser.add_argument("--rounds", type=int, default=7)
    args = parser.parse_args()
    twin = ctypes.CDLL(args.twin)
    twin.record_circles.restype = twin.blink_caret.restype = ctypes.c_double
    renderers = {renderer.backend: renderer for renderer in (touchup.Renderer("cpu"), touchup.Renderer())}
    results = [
        time_recording(twin, args.rounds),
        time_path(args.rounds),
        *(time_drawing(scatter(is_uniform=is_uniform), args.rounds) for is_uniform in (False, True)),
        *(time_caret(twin, renderer, args.rounds) for renderer in renderers.values()),
    ]
    raise SystemExit(not all(results))


if __name__ == "__main__":
    main()
