"""The scatter plot in pycairo and skia-python, for python_bench.py. Each draws it the quickest way that it has."""

import importlib
import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

WIDTH, HEIGHT = 1920, 1080

Pixels = NDArray[np.uint8]
Drawing = tuple[Callable[[], object], Callable[[], Pixels]]
"""The call that is timed, and one that reads its picture as RGBA."""


@dataclass
class Scatter:
    centers: NDArray[np.float64]
    radii: NDArray[np.float64]
    colors: NDArray[np.uint8]
    is_uniform: bool
    """Whether all circles have one radius and one colour."""


def pycairo(plot: Scatter) -> Drawing:
    cairo = importlib.import_module("cairo")
    surface = cairo.ImageSurface(cairo.FORMAT_ARGB32, WIDTH, HEIGHT)

    def draw() -> None:
        context = cairo.Context(surface)
        set_color, arc, fill, turn = context.set_source_rgba, context.arc, context.fill, math.tau
        set_color(1, 1, 1, 1)
        context.paint()
        set_color(*plot.colors[0] / 255)
        if plot.is_uniform:
            radius = float(plot.radii[0])
            for x, y in zip(*plot.centers.T.tolist(), strict=True):
                arc(x, y, radius, 0, turn)
                fill()
        else:
            columns = np.column_stack([plot.centers, plot.radii, plot.colors / 255]).T.tolist()
            for x, y, radius, r, g, b, a in zip(*columns, strict=True):
                set_color(r, g, b, a)
                arc(x, y, radius, 0, turn)
                fill()
        surface.flush()

    return draw, lambda: np.frombuffer(surface.get_data(), np.uint8).reshape(HEIGHT, WIDTH, 4)[..., [2, 1, 0, 3]]


def skia_python(plot: Scatter, *, as_points: bool = False) -> Drawing:
    """With `as_points`, a uniform plot is one call to `drawPoints`."""
    skia = importlib.import_module("skia")
    surface = skia.Surface(WIDTH, HEIGHT)

    def draw() -> None:
        canvas, paint = surface.getCanvas(), skia.Paint(AntiAlias=True, Color=skia.Color(*plot.colors[0].tolist()))
        set_color, circle, (xs, ys) = paint.setColor, canvas.drawCircle, plot.centers.T.tolist()
        canvas.clear(skia.ColorWHITE)
        if as_points:
            paint.setStrokeCap(skia.Paint.kRound_Cap)
            paint.setStrokeWidth(2 * plot.radii[0])
            canvas.drawPoints(skia.Canvas.kPoints_PointMode, list(map(skia.Point, xs, ys)), paint)
        elif plot.is_uniform:
            radius = float(plot.radii[0])
            for x, y in zip(xs, ys, strict=True):
                circle(x, y, radius, paint)
        else:
            argb = np.ascontiguousarray(plot.colors[:, [2, 1, 0, 3]]).view("<u4").ravel().tolist()
            for x, y, radius, color in zip(xs, ys, plot.radii.tolist(), argb, strict=True):
                set_color(color)
                circle(x, y, radius, paint)

    return draw, lambda: np.asarray(surface.toarray(colorType=skia.kRGBA_8888_ColorType))
