"""The methods of a scene that draw many shapes from arrays.

Items are drawn in order, each on its own, as a loop would draw them. `paint`, `radius`, `width` and `scale` are one
value or one for each item, and so are `edge` and `edge_width`, which stroke each item right after its fill.
With `skip_nan`, an item with a value that is NaN, infinite or masked is left out.
"""

from numpy.typing import ArrayLike

from . import _abi as abi
from ._abi import Cap, FillRule, Join, WidthUnits
from ._arrays import Floats, one_or_each, rows
from ._columns import Columns, edge_of, placements
from ._geometry import TransformLike
from ._hits import Tags, tagged
from ._items import ItemList, Items
from ._outlines import Outlines, repeated
from ._paints import Paints, Shader
from ._path import Path, PathLike, Verb, as_path
from ._styles import fill_options, stroke_options
from ._values import flag, number

# A batch always carries its widths, so the call's own is never used.
_NO_WIDTH = 0.0


class Batches(Tags):
    @tagged
    def fill_circles(
        self,
        centers: ArrayLike,
        radius: ArrayLike,
        paint: Paints,
        *,
        edge: Paints | None = None,
        edge_width: ArrayLike = 1,
        width_units: WidthUnits = "scene",
        transform: TransformLike | None = None,
        skip_nan: bool = False,
        antialias: bool = True,
        blend: str = "normal",
        tag: int | None = None,
    ) -> None:
        """Fill a circle at each of N x 2 centres, and with `edge` stroke it before the next.

        `radius`, `paint`, `edge` and `edge_width` are one for all, or one for each.
        """
        points = rows(centers, "centers", (2,))
        radii = one_or_each(radius, len(points), "radius")
        edges = edge_of(edge, edge_width, "miter", width_units, antialias, blend)
        columns = Columns(len(points), paint, skip_nan, edges, centers=points, radius=radii)
        options = fill_options(paint, antialias, blend, "nonzero", transform)
        # Copies of one circle would each move a shader with them.
        if isinstance(paint, Shader) or isinstance(edge, Shader):
            abi.touchup_scene_fill_batch(self._raw, *columns.batch(_circles(columns)), options)
            return
        with Path.circle((0, 0), 1) as unit:
            abi.touchup_scene_fill_instances(self._raw, unit._raw, columns.instances("centers", "radius"), options)

    @tagged
    def stroke_circles(
        self,
        centers: ArrayLike,
        radius: ArrayLike,
        paint: Paints,
        width: ArrayLike = 1,
        *,
        cap: Cap = "butt",
        dash: ArrayLike | None = None,
        dash_offset: float = 0,
        width_units: WidthUnits = "scene",
        transform: TransformLike | None = None,
        skip_nan: bool = False,
        antialias: bool = True,
        blend: str = "normal",
        tag: int | None = None,
    ) -> None:
        """Stroke a circle at each of N x 2 centres. `radius`, `paint` and `width` are one for all, or one for each."""
        points = rows(centers, "centers", (2,))
        radii, widths = one_or_each(radius, len(points), "radius"), one_or_each(width, len(points), "width")
        columns = Columns(len(points), paint, skip_nan, centers=points, radius=radii, width=widths)
        options = stroke_options(paint, antialias, blend, cap, "miter", 4, transform, dash, dash_offset, width_units)
        if radii.ndim == widths.ndim == 0 and not isinstance(paint, Shader):
            with Path.circle((0, 0), float(radii)) as circle:
                instances = columns.instances("centers")
                abi.touchup_scene_stroke_instances(self._raw, circle._raw, instances, float(widths), options)
            return
        # Scaled copies of one circle would have scaled widths.
        abi.touchup_scene_stroke_batch(self._raw, *columns.batch(_circles(columns)), _NO_WIDTH, options)

    @tagged
    def fill_rects(
        self,
        rects: ArrayLike,
        paint: Paints,
        *,
        edge: Paints | None = None,
        edge_width: ArrayLike = 1,
        join: Join = "miter",
        width_units: WidthUnits = "scene",
        seamless: bool = False,
        transform: TransformLike | None = None,
        skip_nan: bool = False,
        antialias: bool = True,
        blend: str = "normal",
        tag: int | None = None,
    ) -> None:
        """Fill N x 4 rectangles. `paint`, `edge`, `edge_width` and `seamless` are as in `fill_polygons`."""
        boxes = rows(rects, "rects", (4,), (2, 2))
        edges = edge_of(edge, edge_width, join, width_units, antialias, blend, seamless)
        columns = Columns(len(boxes), paint, skip_nan, edges, rects=boxes)
        batch = columns.batch(_rects(columns["rects"]), seamless)
        abi.touchup_scene_fill_batch(self._raw, *batch, fill_options(paint, antialias, blend, "nonzero", transform))

    @tagged
    def stroke_rects(
        self,
        rects: ArrayLike,
        paint: Paints,
        width: ArrayLike = 1,
        *,
        cap: Cap = "butt",
        join: Join = "miter",
        miter_limit: float = 4,
        dash: ArrayLike | None = None,
        dash_offset: float = 0,
        width_units: WidthUnits = "scene",
        transform: TransformLike | None = None,
        skip_nan: bool = False,
        antialias: bool = True,
        blend: str = "normal",
        tag: int | None = None,
    ) -> None:
        """Stroke N x 4 rectangles. `paint` and `width` are one for all, or one for each."""
        edges = rows(rects, "rects", (4,), (2, 2))
        columns = Columns(len(edges), paint, skip_nan, rects=edges, width=one_or_each(width, len(edges), "width"))
        batch = columns.batch(_rects(columns["rects"]))
        abi.touchup_scene_stroke_batch(
            self._raw,
            *batch,
            _NO_WIDTH,
            stroke_options(paint, antialias, blend, cap, join, miter_limit, transform, dash, dash_offset, width_units),
        )

    @tagged
    def stroke_lines(
        self,
        lines: ArrayLike,
        paint: Paints,
        width: ArrayLike = 1,
        *,
        cap: Cap = "butt",
        dash: ArrayLike | None = None,
        dash_offset: float = 0,
        width_units: WidthUnits = "scene",
        transform: TransformLike | None = None,
        skip_nan: bool = False,
        antialias: bool = True,
        blend: str = "normal",
        tag: int | None = None,
    ) -> None:
        """Stroke straight segments, given as N x 2 x 2 ends or N x 4. `paint` and `width` may be one for each."""
        ends = rows(lines, "lines", (4,), (2, 2))
        columns = Columns(len(ends), paint, skip_nan, lines=ends, width=one_or_each(width, len(ends), "width"))
        batch = columns.batch(repeated([Verb.MOVE, Verb.LINE], columns["lines"].reshape(-1, 2, 2)))
        abi.touchup_scene_stroke_batch(
            self._raw,
            *batch,
            _NO_WIDTH,
            stroke_options(paint, antialias, blend, cap, "miter", 4, transform, dash, dash_offset, width_units),
        )

    @tagged
    def stroke_polylines(
        self,
        lines: Items,
        paint: Paints,
        width: ArrayLike = 1,
        *,
        closed: bool = False,
        cap: Cap = "butt",
        join: Join = "miter",
        miter_limit: float = 4,
        dash: ArrayLike | None = None,
        dash_offset: float = 0,
        width_units: WidthUnits = "scene",
        transform: TransformLike | None = None,
        skip_nan: bool = False,
        antialias: bool = True,
        blend: str = "normal",
        tag: int | None = None,
    ) -> None:
        """Stroke an M x N x 2 array of points, or a list of any of the items that `fill_polygons` takes.

        `paint` and `width` are one for all, or one for each item. With `skip_nan`, a NaN point breaks its line.
        """
        items = ItemList(lines, "lines", is_area=False)
        columns = Columns(len(items), paint, skip_nan, width=one_or_each(width, len(items), "width"))
        batch = columns.batch(items.outlines(columns.kept, closed=flag(closed, "closed"), skip_nan=skip_nan))
        abi.touchup_scene_stroke_batch(
            self._raw,
            *batch,
            _NO_WIDTH,
            stroke_options(paint, antialias, blend, cap, join, miter_limit, transform, dash, dash_offset, width_units),
        )

    @tagged
    def fill_polygons(
        self,
        polygons: Items,
        paint: Paints,
        *,
        edge: Paints | None = None,
        edge_width: ArrayLike = 1,
        join: Join = "miter",
        width_units: WidthUnits = "scene",
        seamless: bool = False,
        rule: FillRule = "nonzero",
        transform: TransformLike | None = None,
        skip_nan: bool = False,
        antialias: bool = True,
        blend: str = "normal",
        tag: int | None = None,
    ) -> None:
        """Fill an M x N x 2 array of corners, or a list of items, and with `edge` stroke each before the next.

        An item is N x 2 corners, a list of rings of which the later are holes, a list of such lists, a GeoJSON geometry
        or feature, or anything that makes a `Path`. A GeoJSON feature collection serves as the list. `paint`, `edge`
        and `edge_width` are one for all, or one each.

        With `seamless`, neighbours leave no pale line between them, and the alphas of overlapping items add up. With
        `skip_nan`, a NaN point starts a new ring.
        """
        items = ItemList(polygons, "polygons", is_area=True)
        edges = edge_of(edge, edge_width, join, width_units, antialias, blend, seamless)
        columns = Columns(len(items), paint, skip_nan, edges)
        batch = columns.batch(items.outlines(columns.kept, closed=edge is not None, skip_nan=skip_nan), seamless)
        abi.touchup_scene_fill_batch(self._raw, *batch, fill_options(paint, antialias, blend, rule, transform))

    @tagged
    def fill_markers(
        self,
        path: PathLike,
        positions: ArrayLike | None,
        paint: Paints,
        *,
        edge: Paints | None = None,
        edge_width: ArrayLike = 1,
        join: Join = "miter",
        width_units: WidthUnits = "scene",
        scale: ArrayLike | None = None,
        transforms: ArrayLike | None = None,
        rule: FillRule = "nonzero",
        transform: TransformLike | None = None,
        skip_nan: bool = False,
        antialias: bool = True,
        blend: str = "normal",
        tag: int | None = None,
    ) -> None:
        """Fill a copy of `path` with its origin at each of N x 2 positions.

        A copy gets its row of `transforms`, then its `scale`, then its position, and then the `transform` of all.
        A gradient, an image or a pattern moves with each copy. With `edge`, each is stroked before the next, and its
        own scale does not apply to `edge_width`.
        """
        edges = edge_of(edge, edge_width, join, width_units, antialias, blend)
        marker, columns = as_path(path), placements(positions, scale, transforms, paint, skip_nan, edge=edges)
        abi.touchup_scene_fill_instances(
            self._raw, marker._raw, columns.instances(), fill_options(paint, antialias, blend, rule, transform)
        )

    @tagged
    def stroke_markers(
        self,
        path: PathLike,
        positions: ArrayLike | None,
        paint: Paints,
        width: float = 1,
        *,
        scale: ArrayLike | None = None,
        transforms: ArrayLike | None = None,
        cap: Cap = "butt",
        join: Join = "miter",
        miter_limit: float = 4,
        dash: ArrayLike | None = None,
        dash_offset: float = 0,
        width_units: WidthUnits = "scene",
        transform: TransformLike | None = None,
        skip_nan: bool = False,
        antialias: bool = True,
        blend: str = "normal",
        tag: int | None = None,
    ) -> None:
        """Stroke copies of `path`, placed as in `fill_markers`. A copy's scale applies to its width too."""
        marker, columns = as_path(path), placements(positions, scale, transforms, paint, skip_nan)
        style = (
            number(width, "width"),
            stroke_options(paint, antialias, blend, cap, join, miter_limit, transform, dash, dash_offset, width_units),
        )
        abi.touchup_scene_stroke_instances(self._raw, marker._raw, columns.instances(), *style)


def _circles(columns: Columns) -> Outlines:
    with Path.circle((0, 0), 1) as unit:
        return repeated(unit.verbs, columns["centers"][:, None] + columns["radius"][..., None, None] * unit.points)


def _rects(edges: Floats) -> Outlines:
    corners = edges[:, [0, 1, 2, 1, 2, 3, 0, 3]].reshape(-1, 4, 2)
    return repeated([Verb.MOVE, Verb.LINE, Verb.LINE, Verb.LINE, Verb.CLOSE], corners)
