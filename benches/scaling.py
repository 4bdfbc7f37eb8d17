"""Measures how time and memory grow from a usual size to ten times that: see docs/errors.md.

Each size runs in a process of its own, on the CPU back end with one thread. It records or reads, then renders once.
"""

import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

import touchup
from touchup import Scene

RUNS = 3
FONT_FILE = Path(__file__).resolve().parents[1] / "target/fonts/DejaVuSans.ttf"
Work = Callable[[], None]
KEPT: list[Scene] = []


def render(scene: Scene, height: int = 1080) -> None:
    renderer = touchup.Renderer("cpu", threads=1)
    renderer.submit(scene, renderer.target(1920, height))


def rendering(record: Callable[[Scene], object], height: int = 1080) -> Work:
    def work() -> None:
        record(scene := Scene())
        render(scene, height)

    return work


def places(count: int) -> np.ndarray:
    return np.random.default_rng(1).uniform(0, (1920, 1080), (count, 2))


def draws(count: int) -> Work:
    centers = places(count)
    return rendering(lambda scene: scene.fill_circles(centers, 4, (0, 0, 0, 99)))


def lines(count: int) -> Work:
    along = np.linspace(0, 1, count)
    points = np.column_stack([1920 * along, 540 + np.random.default_rng(1).uniform(-5, 5, count)])
    return rendering(lambda scene: scene.fill(touchup.Path(points), "red"))


def dashes(count: int) -> Work:
    rows = "".join(f"M0 {y}h1000" for y in np.linspace(0, 1080, count // 250))
    return rendering(lambda scene: scene.stroke(rows, "red", 1, dash=[2, 2]))


def layers(depth: int) -> Work:
    def record(scene: Scene) -> None:
        for _ in range(depth):
            scene.push_layer(alpha=0.99)
            scene.fill_circle((500, 500), 400, (255, 0, 0, 99))
        for _ in range(depth):
            scene.pop_layer()

    return rendering(record)


def blur(sigma: int) -> Work:
    def record(scene: Scene) -> None:
        with scene.layer(blur=sigma):
            scene.fill_circle((960, 540), 900, "red")

    return rendering(record)


def target_pixels(count: int) -> Work:
    return rendering(lambda scene: scene.fill_circle((0, 0), 20_000, (255, 0, 0, 99)), count // 1920)


def image_pixels(count: int) -> Work:
    pixels = np.full((count // 2000, 2000, 4), 99, np.uint8)
    return rendering(lambda scene: scene.draw_image(touchup.Image(pixels), (0, 0, 500, 500)))


def paragraph_bytes(count: int) -> Work:
    text, font = "Some words. " * (count // 12), touchup.Font(FONT_FILE)
    return rendering(lambda scene: scene.paragraph(touchup.Paragraph(text, font, 14, width=1900)))


def svg(count: int) -> bytes:
    body = "".join(f"<path d='M{x:.1f} {y:.1f}q9 0 9 9h-9z'/>" for x, y in places(count))
    return f"<svg xmlns='http://www.w3.org/2000/svg' width='1920' height='1080'>{body}</svg>".encode()


def svg_elements(count: int) -> Work:
    data = svg(count)
    return lambda: render(Scene.from_svg(data, system_fonts=False))


def encoded_paths(count: int) -> Work:
    # It is kept, so that decoding cannot reuse its memory.
    KEPT.append(scene := Scene())
    for x, y in places(count):
        scene.fill(f"M{x} {y}q9 0 9 9h-9z", "red")
    data = scene.to_bytes()
    return lambda: render(Scene.from_bytes(data))


CASES: dict[Callable[[int], Work], int] = {
    draws: 30_000,
    lines: 200_000,
    dashes: 20_000,
    layers: 20,
    blur: 20,
    target_pixels: 1920 * 1080,
    image_pixels: 4_000_000,
    paragraph_bytes: 100_000,
    svg_elements: 10_000,
    encoded_paths: 30_000,
}


def resident_megabytes(field: str) -> float:
    return int(Path("/proc/self/status").read_text().split(f"{field}:")[1].split()[0]) / 1024


def run_once(name: str, size: int) -> None:
    work = next(case for case in CASES if case.__name__ == name)(size)
    # Forgets the peak of making the input.
    Path("/proc/self/clear_refs").write_text("5")
    before, start = resident_megabytes("VmRSS"), time.process_time()
    work()
    print(1000 * (time.process_time() - start), resident_megabytes("VmHWM") - before)


def measure(name: str, size: int) -> np.ndarray:
    """The least milliseconds of CPU time and megabytes of several runs."""
    runs = [subprocess.check_output([sys.executable, __file__, name, str(size)]).split() for _ in range(RUNS)]
    return np.asarray(np.array(runs, float).min(axis=0))


def main() -> None:
    print("| What grows | Usual size | CPU time | At 10 times | Memory | At 10 times |\n|---|---|---|---|---|---|")
    for case, size in CASES.items():
        usual = measure(case.__name__, size)
        growth = measure(case.__name__, 10 * size) / usual
        name = case.__name__.replace("_", " ")
        print(f"| {name} | {size:,} | {usual[0]:.0f} ms | x {growth[0]:.1f} | {usual[1]:.0f} MB | x {growth[1]:.1f} |")


if __name__ == "__main__":
    if sys.argv[1:]:
        run_once(sys.argv[1], int(sys.argv[2]))
    else:
        main()
