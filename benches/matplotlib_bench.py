"""Time the matplotlib back end against Agg, in CPU time on one thread. `make bench-python` runs it.

The two take turns in each round, and times are medians. A still figure is drawn on a new canvas each time, so that
nothing is kept from the last frame.
"""

import argparse
import gc
import runpy
import statistics
import time
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

import touchup
from touchup.matplotlib import FigureCanvasTouchup, set_renderer

Work = Callable[[], object]

MOST_RATIO, HEAVY_RATIO, LIVE_RATIO = 1.1, 1 / 3, 1
FRAMES = 10

TESTS = Path(__file__).resolve().parents[1] / "bindings/python/tests"


def on_axes(fill: Callable[[Any, np.random.Generator], object]) -> Callable[[], Figure]:
    def make() -> Figure:
        figure = Figure()
        fill(figure.subplots(), np.random.default_rng(1))
        return figure

    return make


def edged_points(ax: Any, random: np.random.Generator, alpha: float | None = None) -> None:
    count = 200_000
    sizes, values, edges = random.uniform(4, 60, count), random.random(count), random.random((count, 3))
    ax.scatter(*random.normal(size=(2, count)), sizes, values, edgecolors=edges, linewidths=0.5, alpha=alpha)


def warped_mesh(ax: Any, random: np.random.Generator) -> None:
    angles, radii = np.meshgrid(np.linspace(0, 5, 501), np.linspace(1, 3, 501))
    ax.pcolormesh(radii * np.cos(angles), radii * np.sin(angles), random.random((500, 500)))


HEAVY = {
    "line, 1,000,000 points of noise": on_axes(lambda ax, random: ax.plot(random.normal(size=10**6))),
    "line, 1,000,000 steps of a walk": on_axes(lambda ax, random: ax.plot(random.normal(size=10**6).cumsum())),
    "scatter, 200,000 edged points": on_axes(edged_points),
    "scatter, 200,000 edged points, translucent": on_axes(partial(edged_points, alpha=0.5)),
    "pcolormesh, 500 x 500": on_axes(lambda ax, random: ax.pcolormesh(random.random((500, 500)))),
}

LARGE = {
    "line, 1,000,000 steps in 2D": on_axes(lambda ax, random: ax.plot(*random.normal(size=(2, 10**6)).cumsum(1))),
    "line, 2,000 points of noise": on_axes(lambda ax, random: ax.plot(random.normal(size=2000))),
    "line, 2,000 points in no order": on_axes(lambda ax, random: ax.plot(*random.random((2, 2000)))),
    "lines, 300 of 300 points": on_axes(lambda ax, random: ax.plot(random.normal(size=(300, 300)).cumsum(0))),
    "markers, 100,000 circles": on_axes(lambda ax, random: ax.plot(*random.normal(size=(2, 10**5)), "o")),
    "markers, 100,000 dots": on_axes(lambda ax, random: ax.plot(*random.normal(size=(2, 10**5)), ".", alpha=0.3)),
    "markers, 100,000 pixels": on_axes(lambda ax, random: ax.plot(*random.normal(size=(2, 10**5)), ",")),
    "scatter, 20,000 triangles": on_axes(
        lambda ax, random: ax.scatter(*random.normal(size=(2, 20_000)), c=random.random(20_000), marker="^")
    ),
    "bars, 1,000": on_axes(lambda ax, random: ax.bar(range(1000), random.random(1000), edgecolor="black")),
    "pcolormesh, 500 x 500, warped": on_axes(warped_mesh),
    "pcolormesh, 200 x 200, Gouraud": on_axes(
        lambda ax, random: ax.pcolormesh(random.random((200, 200)), shading="gouraud")
    ),
    "contourf, 200 x 200 of noise": on_axes(lambda ax, random: ax.contourf(random.random((200, 200)))),
    "imshow, 1,000 x 1,000": on_axes(lambda ax, random: ax.imshow(random.random((1000, 1000)))),
}


def cpu_seconds(work: Work) -> float:
    gc.collect()
    start = time.process_time()
    work()
    return time.process_time() - start


def medians(rounds: int, *rivals: Work) -> list[float]:
    """The first round only warms up."""
    samples = [[cpu_seconds(work) for work in rivals] for _ in range(rounds + 1)][1:]
    return [statistics.median(column) for column in zip(*samples, strict=True)]


def report(name: str, agg: float, ours: float, most: float) -> bool:
    is_met = ours <= most * agg
    times = f"Agg {agg * 1e3:7.1f} ms, Touchup {ours * 1e3:7.1f} ms"
    print(f"  {'met   ' if is_met else 'MISSED'} {name:56} {times}: {ours / agg:.2f} times; at most {most:.2f}")
    return is_met


def draw_anew(kind: Any, figure: Figure) -> None:
    kind(figure).draw()


def time_still(name: str, make: Callable[[], Figure], rounds: int, most: float) -> bool:
    figure = make()
    agg, ours = medians(rounds, *(partial(draw_anew, kind, figure) for kind in (FigureCanvasAgg, FigureCanvasTouchup)))
    return report(name, agg, ours, most)


def live(kind: Any, points: int, backdrop: int, *, blits: bool) -> Work:
    """Some frames of a noisy wave with this many points, over a scatter plot with that many."""
    figure, random, steps = Figure(), np.random.default_rng(1), count()
    canvas, ax, x = kind(figure), figure.subplots(), np.linspace(-4, 4, points)
    if backdrop:
        xs, ys = random.normal(size=(2, backdrop))
        ax.scatter(xs, ys, 6, random.random(backdrop))
    waves = [2 * np.sin(2 * x + step / 5) + random.normal(0, 0.1, points) for step in range(FRAMES)]
    (line,) = ax.plot(x, waves[-1], "red", animated=blits)
    canvas.draw()
    background = canvas.copy_from_bbox(ax.bbox)

    def frames() -> None:
        for _ in range(FRAMES):
            line.set_ydata(waves[next(steps) % FRAMES])
            if blits:
                canvas.restore_region(background)
                ax.draw_artist(line)
                canvas.blit(ax.bbox)
            else:
                canvas.draw()
            canvas.buffer_rgba()

    return frames


def time_live(name: str, points: int, backdrop: int, rounds: int) -> bool:
    ways = (FigureCanvasAgg, True), (FigureCanvasTouchup, True), (FigureCanvasTouchup, False)
    times = medians(rounds, *(live(kind, points, backdrop, blits=blits) for kind, blits in ways))
    agg, blitted, drawn = (seconds / FRAMES for seconds in times)
    results = report(f"{name}, blitted", agg, blitted, LIVE_RATIO), report(f"{name}, by draw()", agg, drawn, LIVE_RATIO)
    return all(results)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--only", default="", help="time only the figures with this in their names")
    args = parser.parse_args()
    set_renderer(touchup.Renderer("cpu", threads=1))
    gallery = runpy.run_path(str(TESTS / "figures.py"))["FIGURES"]
    stills = ("Ordinary", gallery, MOST_RATIO), ("Large", LARGE, MOST_RATIO), ("Heavy", HEAVY, HEAVY_RATIO)
    results: list[bool] = []
    for title, figures, most in stills:
        print(f"{title} figures, at 640 x 480:")
        results += [time_still(name, make, args.rounds, most) for name, make in figures.items() if args.only in name]
    print("A frame of a live line. Agg always blits:")
    lines = ("live line of 50,000 points", 50_000, 0), ("live line of 1,000, over 50,000 points", 1000, 50_000)
    results += [time_live(*line, args.rounds) for line in lines if args.only in line[0]]
    raise SystemExit(not all(results))


if __name__ == "__main__":
    main()
