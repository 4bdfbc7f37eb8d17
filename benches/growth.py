"""Times jobs whose cost could grow faster than their size, and fails if one does: see docs/errors.md.

A case builds its input for a size, and returns the work to time. All run on the CPU back end with one thread.
"""

import contextlib
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

import touchup
from touchup import Canvas, Scene

RUNS = 3
FONTS = Path(__file__).resolve().parents[1] / "target/fonts"
Work = Callable[[], object]


def new_canvas(width: int = 1024, height: int = 1024) -> Canvas:
    return touchup.Renderer("cpu", threads=1).canvas(width, height)


def dot() -> Scene:
    scene = Scene()
    scene.fill_rect((0, 0, 8, 8), "red")
    return scene


def pane() -> Scene:
    scene = Scene()
    with scene.layer(clip=touchup.Path.rect((0, 0, 6, 6)), backdrop_blur=0.5):
        scene.fill_rect((0, 0, 6, 6), (255, 255, 255, 40))
    return scene


def in_grid(index: int) -> tuple[int, int, int, int, int, int]:
    return (1, 0, 0, 1, index % 100 * 10, index // 100 * 10)


def reading(body: str) -> Work:
    text = f'<svg xmlns="http://www.w3.org/2000/svg" width="64" height="64">{body}</svg>'
    return lambda: Scene.from_svg(text, font_dirs=[FONTS], system_fonts=False, default_family="DejaVu Sans")


def removing_chunks_on_one_spot(count: int) -> Work:
    canvas, scene = new_canvas(), dot()
    chunks = [canvas.add(scene) for _ in range(count)]
    canvas.render()

    def work() -> None:
        for chunk in chunks:
            chunk.remove()
        canvas.render()

    return work


def chunks_that_filter(count: int) -> Work:
    canvas, scene = new_canvas(), dot()
    for index in range(count):
        canvas.add(scene, in_grid(index)).filter = touchup.Filter.blur(0.3 + index / 1e6)
    return canvas.render


def chunks_that_blend(count: int) -> Work:
    canvas, scene = new_canvas(), dot()
    for index in range(count):
        canvas.add(scene, in_grid(index)).blend = "multiply"
    return canvas.render


def over_backdrops(canvas: Canvas, places: list[int], frames: int) -> Work:
    mark, scene = canvas.add(dot()), pane()
    for place in places:
        canvas.add(scene, in_grid(place))
    canvas.render()

    def work() -> None:
        for _ in range(frames):
            mark.visible = not mark.visible
            canvas.render()

    return work


def overlapping_backdrops(count: int) -> Work:
    return over_backdrops(new_canvas(), [0] * count, 1)


def an_edit_among_backdrops(count: int) -> Work:
    return over_backdrops(new_canvas(), list(range(count)), 300)


def capping_rectangles(count: int) -> Work:
    renderer, scene = touchup.Renderer("cpu", threads=1), dot()
    corners = np.random.default_rng(0).integers(0, 2040, (count, 2))
    target = renderer.target(2048, 2048)
    renderer.submit(scene, target)
    return lambda: renderer.submit(scene, target, np.c_[corners, corners + 3], max_rects=count // 2)


def spans_in_an_svg_text(count: int) -> Work:
    return reading("<text>" + '<tspan fill="red">word </tspan>' * count + "</text>")


def svg_rules_and_elements(count: int) -> Work:
    rules = "".join(f".c{index}{{fill:red}}" for index in range(count))
    shapes = "".join(f'<rect class="c{index}" width="3" height="3"/>' for index in range(count))
    return reading(f"<style>{rules}</style>{shapes}")


def the_exponent_of_an_arcs_radius(exponent: int) -> Work:
    read = reading(f'<path d="M70 30A20 1e{exponent} 30 1 0 20 50"/>')

    def work() -> None:
        with contextlib.suppress(touchup.LimitError):
            read()

    return work


def small_images(count: int) -> list[touchup.Image]:
    return [touchup.Image(np.zeros((8, 8, 4), np.uint8)) for _ in range(count)]


def updating_small_images(count: int) -> Work:
    images, patch = small_images(count), np.ones((2, 2, 4), np.uint8)

    def work() -> None:
        for image in images:
            image.update(patch)

    return work


def one_image_among_many(count: int) -> Work:
    canvas, images = new_canvas(), small_images(count)
    for index, image in enumerate(images):
        scene = Scene()
        scene.draw_image(image)
        canvas.add(scene, in_grid(index))
    canvas.render()

    def work() -> None:
        for _ in range(300):
            images[0].update(np.ones((2, 2, 4), np.uint8))
            canvas.render()

    return work


def zoomed(scene: Scene, zoom: int) -> Work:
    canvas = new_canvas(256, 192)
    canvas.add(scene, (zoom, 0, 0, zoom, 128 - 100 * zoom, 96 - 50 * zoom))
    return canvas.render


def zoom_into_a_shadow(zoom: int) -> Work:
    scene = Scene()
    with scene.layer(shadow=(2, 2, 4, "black")):
        scene.fill_rect((0, 0, 100, 100), "red")
    return zoomed(scene, zoom)


def zoom_into_a_pattern(zoom: int) -> Work:
    scene = Scene()
    scene.fill_rect((0, 0, 200, 200), touchup.PatternPaint(dot(), tile=(0, 0, 10, 10)))
    return zoomed(scene, zoom)


def a_tile_of_a_large_scene(count: int) -> Work:
    side = round(count**0.5)
    corners = np.random.default_rng(0).permutation(30.0 * np.indices((side, side)).reshape(2, -1).T)
    scene, renderer = Scene(), touchup.Renderer("cpu", threads=1)
    scene.fill_polygons(corners[:, None] + [(0, 0), (25, 3), (9, 25)], ["teal"] * len(corners))

    def tiles(columns: range) -> None:
        for column in columns:
            canvas = renderer.canvas(256, 256)
            canvas.add(scene, (1, 0, 0, 1, -256 * column, -256))
            canvas.render()

    tiles(range(1))
    return lambda: tiles(range(1, 6))


def small_queries_among_many_chunks(count: int) -> Work:
    canvas, scene = new_canvas(), dot()
    for index in range(count):
        canvas.add(scene, in_grid(index))

    def work() -> None:
        for _ in range(300):
            assert len(canvas.chunks_in((95, 95, 135, 135))) == 25
            assert len(canvas.chunks_in((95, 95, 135, 135), contained=True)) == 9
            assert len(canvas.hit_test_all((109, 109), 3)) == 4

    return work


# Each case's usual size, and the most that ten times that size may multiply its time by.
CASES: dict[Callable[[int], Work], tuple[int, int]] = {
    removing_chunks_on_one_spot: (2000, 25),
    chunks_that_filter: (1000, 25),
    chunks_that_blend: (1000, 25),
    overlapping_backdrops: (1000, 25),
    capping_rectangles: (3000, 25),
    spans_in_an_svg_text: (200, 25),
    svg_rules_and_elements: (1000, 25),
    the_exponent_of_an_arcs_radius: (3, 25),
    updating_small_images: (2000, 25),
    one_image_among_many: (1000, 2),
    an_edit_among_backdrops: (1000, 2),
    small_queries_among_many_chunks: (10_000, 2),
    zoom_into_a_shadow: (70, 3),
    zoom_into_a_pattern: (70, 3),
    a_tile_of_a_large_scene: (20_000, 2),
}


def seconds(case: Callable[[int], Work], size: int) -> float:
    work = case(size)
    start = time.process_time()
    work()
    return time.process_time() - start


def main() -> None:
    print("\n| What grows | Usual size | CPU time | At 10 times | Bound |\n|---|---|---|---|---|")
    failed = []
    for case, (size, bound) in CASES.items():
        usual, large = (min(seconds(case, count) for _ in range(RUNS)) for count in (size, 10 * size))
        name = case.__name__.replace("_", " ")
        print(f"| {name} | {size:,} | {1000 * usual:.1f} ms | x {large / usual:.1f} | x {bound} |", flush=True)
        if large > bound * usual:
            failed.append(name)
    sys.exit(f"past their bounds: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
