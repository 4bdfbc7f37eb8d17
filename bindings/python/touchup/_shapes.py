"""The methods of a scene that draw one shape."""

from ctypes import byref

from numpy.typing import ArrayLike

from . import _abi as abi
from ._abi import Cap, FillRule, Join, WidthUnits
from ._arrays import Lent
from ._geometry import PointLike, RectLike, TransformLike, c_bounds, c_point
from ._hits import Tags, tagged
from ._outlines import path_data
from ._paints import Paint, c_tint
from ._path import Path, PathLike, Radii, has_several, svg_data
from ._styles import fill_options, stroke_options
from ._values import flag, number


class Shapes(Tags):
    @tagged
    def fill(
        self,
        path: PathLike,
        paint: Paint,
        rule: FillRule = "nonzero",
        transform: TransformLike | None = None,
        *,
        skip_nan: bool = False,
        antialias: bool = True,
        blend: str = "normal",
        tag: int | None = None,
    ) -> None:
        """Fill a `Path`, SVG path data, a polygon of N x 2 points or a matplotlib path.

        With `skip_nan`, a point that is NaN, infinite or masked starts a new subpath instead of raising.
        """
        style = c_tint(paint), fill_options(paint, antialias, blend, rule, transform)
        skip_nan = flag(skip_nan, "skip_nan")
        if isinstance(path, Path):
            abi.touchup_scene_fill_path(self._raw, path._raw, *style)
        elif isinstance(path, str):
            abi.touchup_scene_fill_svg_path(self._raw, svg_data(path), *style)
        else:
            lent = Lent()
            data = path_data(path, None, lent, closed=False, skip_nan=skip_nan)
            abi.touchup_scene_fill(self._raw, byref(data), *style)

    @tagged
    def stroke(
        self,
        path: PathLike,
        paint: Paint,
        width: float = 1,
        cap: Cap = "butt",
        join: Join = "miter",
        dash: ArrayLike | None = None,
        *,
        dash_offset: float = 0,
        width_units: WidthUnits = "scene",
        miter_limit: float = 4,
        transform: TransformLike | None = None,
        skip_nan: bool = False,
        antialias: bool = True,
        blend: str = "normal",
        tag: int | None = None,
    ) -> None:
        """Stroke a `Path`, SVG path data, a polyline of N x 2 points or a matplotlib path.

        `dash` is the lengths of a dash, a gap, a dash and so on, as in SVG. Transforms scale those and the width
        too, unless `width_units` is "pixels". With `skip_nan`, a point that is NaN, infinite or masked breaks the
        line instead of raising.
        """
        style = (
            c_tint(paint),
            number(width, "width"),
            stroke_options(paint, antialias, blend, cap, join, miter_limit, transform, dash, dash_offset, width_units),
        )
        skip_nan = flag(skip_nan, "skip_nan")
        if isinstance(path, Path):
            abi.touchup_scene_stroke_path(self._raw, path._raw, *style)
        elif isinstance(path, str):
            abi.touchup_scene_stroke_svg_path(self._raw, svg_data(path), *style)
        else:
            lent = Lent()
            data = path_data(path, None, lent, closed=False, skip_nan=skip_nan)
            abi.touchup_scene_stroke(self._raw, byref(data), *style)

    @tagged
    def fill_rect(
        self,
        rect: RectLike,
        paint: Paint,
        *,
        radius: Radii = 0,
        transform: TransformLike | None = None,
        antialias: bool = True,
        blend: str = "normal",
        tag: int | None = None,
    ) -> None:
        """Fill the rectangle `(x0, y0, x1, y1)`, with one radius or four, clockwise from the top left."""
        style = c_tint(paint), fill_options(paint, antialias, blend, "nonzero", transform)
        if has_several(radius):
            with Path.rect(rect, radius) as path:
                abi.touchup_scene_fill_path(self._raw, path._raw, *style)
        elif radius := number(radius, "radius"):
            abi.touchup_scene_fill_rounded_rect(self._raw, c_bounds(rect), radius, *style)
        else:
            abi.touchup_scene_fill_rect(self._raw, c_bounds(rect), *style)

    @tagged
    def stroke_rect(
        self,
        rect: RectLike,
        paint: Paint,
        width: float = 1,
        *,
        radius: Radii = 0,
        cap: Cap = "butt",
        join: Join = "miter",
        miter_limit: float = 4,
        dash: ArrayLike | None = None,
        dash_offset: float = 0,
        width_units: WidthUnits = "scene",
        transform: TransformLike | None = None,
        antialias: bool = True,
        blend: str = "normal",
        tag: int | None = None,
    ) -> None:
        """Stroke the rectangle `(x0, y0, x1, y1)`, with one radius or four, clockwise from the top left."""
        style = (
            c_tint(paint),
            number(width, "width"),
            stroke_options(paint, antialias, blend, cap, join, miter_limit, transform, dash, dash_offset, width_units),
        )
        if has_several(radius):
            with Path.rect(rect, radius) as path:
                abi.touchup_scene_stroke_path(self._raw, path._raw, *style)
        elif radius := number(radius, "radius"):
            abi.touchup_scene_stroke_rounded_rect(self._raw, c_bounds(rect), radius, *style)
        else:
            abi.touchup_scene_stroke_rect(self._raw, c_bounds(rect), *style)

    @tagged
    def fill_circle(
        self,
        center: PointLike,
        radius: float,
        paint: Paint,
        *,
        transform: TransformLike | None = None,
        antialias: bool = True,
        blend: str = "normal",
        tag: int | None = None,
    ) -> None:
        """Fill a circle."""
        style = c_tint(paint), fill_options(paint, antialias, blend, "nonzero", transform)
        abi.touchup_scene_fill_circle(self._raw, c_point(center, "center"), number(radius, "radius"), *style)

    @tagged
    def stroke_circle(
        self,
        center: PointLike,
        radius: float,
        paint: Paint,
        width: float = 1,
        *,
        cap: Cap = "butt",
        dash: ArrayLike | None = None,
        dash_offset: float = 0,
        width_units: WidthUnits = "scene",
        transform: TransformLike | None = None,
        antialias: bool = True,
        blend: str = "normal",
        tag: int | None = None,
    ) -> None:
        """Stroke a circle."""
        style = (
            c_tint(paint),
            number(width, "width"),
            stroke_options(paint, antialias, blend, cap, "miter", 4, transform, dash, dash_offset, width_units),
        )
        abi.touchup_scene_stroke_circle(self._raw, c_point(center, "center"), number(radius, "radius"), *style)
