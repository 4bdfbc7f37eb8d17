"""Time the export of a whiteboard's strokes against skia-python, and compare the files. `make bench-export` runs it.

Each side starts from the paths that its host keeps anyway, and ends with the file's bytes in Python. Rivals take turns
in each round. Times are medians of CPU time.
"""

import importlib
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

import touchup

skia = importlib.import_module("skia")

WIDTH, HEIGHT, STROKES, POINTS, ROUNDS = 1920, 1080, 3000, 40, 9

Stroke = tuple[np.ndarray, tuple[int, int, int], float]


def strokes() -> list[Stroke]:
    """Points, a colour and a width for each."""
    random, found = np.random.default_rng(1), []
    for _ in range(STROKES):
        heading = random.uniform(0, 2 * np.pi) + np.cumsum(random.normal(0, 0.3, POINTS))
        steps = 3 * np.column_stack([np.cos(heading), np.sin(heading)])
        red, green, blue = random.integers(0, 200, 3).tolist()
        start = random.uniform(120, (WIDTH - 120, HEIGHT - 120))
        found.append((start + np.cumsum(steps, 0), (red, green, blue), float(random.integers(1, 7))))
    return found


def touchup_exports(board: list[Stroke]) -> dict[str, Callable[[], bytes]]:
    """From a canvas with a chunk for each stroke."""
    canvas = touchup.Renderer("cpu").canvas(WIDTH, HEIGHT, "transparent")
    for points, color, width in board:
        scene = touchup.Scene()
        scene.stroke(points, color, width, "round", "round")
        canvas.add(scene)
    return {"PDF": canvas.to_pdf, "SVG": lambda: canvas.to_svg().encode()}


def skia_exports(board: list[Stroke]) -> dict[str, Callable[[], bytes]]:
    """From a recorded picture, which is faster than a loop in Python."""
    recorder = skia.PictureRecorder()
    canvas = recorder.beginRecording(skia.Rect(WIDTH, HEIGHT))
    for points, color, width in board:
        paint = skia.Paint(AntiAlias=True, Color=skia.Color(*color), Style=skia.Paint.kStroke_Style, StrokeWidth=width)
        paint.setStrokeCap(skia.Paint.kRound_Cap)
        paint.setStrokeJoin(skia.Paint.kRound_Join)
        canvas.drawPath(skia.Path.Polygon([skia.Point(x, y) for x, y in points], False), paint)
    picture = recorder.finishRecordingAsPicture()

    def pdf(stream: Any) -> None:
        with skia.PDF.MakeDocument(stream) as document, document.page(WIDTH, HEIGHT) as page:
            page.drawPicture(picture)

    def svg(stream: Any) -> None:
        skia.SVGCanvas.Make(skia.Rect(WIDTH, HEIGHT), stream).drawPicture(picture)

    def written(write: Callable[[Any], None]) -> bytes:
        stream = skia.DynamicMemoryWStream()
        write(stream)
        return bytes(stream.detachAsData())

    return {"PDF": partial(written, pdf), "SVG": partial(written, svg)}


def milliseconds(work: Callable[[], bytes]) -> float:
    start = time.process_time()
    work()
    return 1000 * (time.process_time() - start)


def main() -> int:
    board, has_lost = strokes(), False
    ours, theirs = touchup_exports(board), skia_exports(board)
    print(f"{STROKES} strokes of {POINTS} points: Touchup {touchup.__version__} / skia-python {skia.__version__}")
    for format in ours:
        rivals = ours[format], theirs[format]
        sizes = [len(export()) / 1000 for export in rivals]
        rounds = [[milliseconds(export) for export in rivals] for _ in range(ROUNDS)]
        times = [statistics.median(column) for column in zip(*rounds, strict=True)]
        for unit, (own, other) in {"ms": times, "kB": sizes}.items():
            print(f"{format}  {own:7.1f} / {other:7.1f} {unit}  {own / other:.2f}x{'  LOSS' * (own > other)}")
            has_lost |= own > other
    return int(has_lost)


if __name__ == "__main__":
    sys.exit(main())
