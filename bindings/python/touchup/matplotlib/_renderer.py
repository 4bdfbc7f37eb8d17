"""matplotlib's renderer interface."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.font_manager import FontProperties
from matplotlib.mathtext import MathTextParser
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox, BboxBase, Transform

from .._arrays import Floats
from .._errors import ArgumentError, ShapeError, wrong_type
from .._geometry import Rect
from ._clips import clip_of
from ._collections import Collection
from ._draws import Draw, Step
from ._frozen import Frozen
from ._hatches import hatch_of
from ._images import Bitmap
from ._looks import Looks
from ._markers import Markers, marker_of
from ._meshes import QuadMesh, Triangles
from ._path_lists import PathList
from ._paths import CLOSEPOLY, FARTHEST, flip, matrix_of
from ._regions import Region, copy_region, paste
from ._shapes import Style, shape_of
from ._styles import Pen, face_color
from ._surface import Surface
from ._text import IS_SHAPED, Text, math_outline, plain_outline, plain_size

# These groups hold many small artists, which are not worth a chunk each. Nor are runs of the others.
_WHOLES = {"matplotlib.axis", "legend", "table"}
_SMALL = {"patch", "text"}


class RendererTouchup(RendererBase):
    """Draws what Agg's renderer would, in `width` x `height` pixels. They are painted when they are next read."""

    def __init__(self, width: float, height: float, dpi: float) -> None:
        super().__init__()
        if not (0 <= width < 2**23 and 0 <= height < 2**23 and dpi > 0):
            raise ArgumentError(f"a figure cannot have {width} x {height} pixels at {dpi} dpi")
        self.width, self.height, self.dpi = width, height, dpi
        self.bbox = Bbox.from_bounds(0, 0, width, height)
        self._size = int(width), int(height)
        self._page, self._flip = (0, 0, *self._size), flip(int(height))
        self._surface = Surface(*self._size)
        self._under_filters: list[Surface] = []
        self._formulas = MathTextParser("path")
        self._whole: str | None = None
        self.last_group = ""
        self.on_figure_drawn: Callable[[], None] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.width, self.height, self.dpi)

    @property
    def steps(self) -> list[Step]:
        """What has been drawn since the pixels were last read."""
        return self._surface.steps

    def _add(self, gc: GraphicsContextBase, draw: Draw) -> None:
        self._surface.steps.append((clip_of(gc, self._flip, self._page), draw))

    def _matrix(self, transform: Transform | None) -> Floats:
        matrix: Floats = self._flip.dot(matrix_of(transform))
        return matrix

    def _style(self, gc: GraphicsContextBase, face: Any) -> Style:
        scale = self.dpi / 72
        pen = Pen(gc.get_linewidth() * scale, gc.get_capstyle(), gc.get_joinstyle(), bool(gc.get_antialiased()))
        dashes: Any = gc.get_dashes()
        effects = hatch_of(gc, self.dpi), gc.get_sketch_params()
        return Style(face_color(gc, face), tuple(gc.get_rgb()), pen, dashes, scale, gc.get_snap(), *effects)

    def open_group(self, s: str, gid: str | None = None) -> None:
        if self._whole is None:
            if s != self.last_group or s not in _SMALL:
                self._surface.steps.append(None)
            self.last_group, self._whole = s, s if s in _WHOLES else None

    def close_group(self, s: str) -> None:
        if s == self._whole:
            self._whole = None
        elif s == "figure" and self.on_figure_drawn:
            self.on_figure_drawn()

    def draw_path(self, gc: GraphicsContextBase, path: Path, transform: Transform, rgbFace: Any = None) -> None:
        if shape := shape_of(path, self._matrix(transform), self._style(gc, rgbFace), self._page):
            self._add(gc, shape)

    def draw_markers(
        self,
        gc: GraphicsContextBase,
        marker_path: Path,
        marker_trans: Transform,
        path: Path,
        trans: Transform,
        rgbFace: Any = None,
    ) -> None:
        style = self._style(gc, rgbFace)
        if style.hatch or style.sketch or not style.pen.antialias:
            # Agg's markers ignore these.
            style = style._replace(hatch=None, sketch=None, pen=style.pen._replace(antialias=True))
        if marker := marker_of(marker_path, matrix_of(marker_trans), style):
            points = path.vertices if path.codes is None else np.asarray(path.vertices)[path.codes != CLOSEPOLY]
            self._add(gc, Markers(marker, Frozen(points), Frozen(self._matrix(trans)), self._page))

    def draw_path_collection(
        self,
        gc: GraphicsContextBase,
        master_transform: Transform,
        paths: Sequence[Path],
        all_transforms: Any,
        offsets: Any,
        offset_trans: Transform,
        facecolors: Any,
        edgecolors: Any,
        linewidths: Any,
        linestyles: Any,
        antialiaseds: Any,
        urls: Any,
        offset_position: Any,
        *,
        hatchcolors: Any = None,
    ) -> None:
        if not len(paths):
            return
        looks = Looks.of(
            self._style(gc, None), facecolors, edgecolors, linewidths, linestyles, antialiaseds, hatchcolors
        )
        places = Frozen(all_transforms), Frozen(self._matrix(master_transform)), Frozen(offsets)
        self._add(gc, Collection(PathList.of(paths), *places, Frozen(matrix_of(offset_trans)), looks, self._page))

    def draw_quad_mesh(
        self,
        gc: GraphicsContextBase,
        master_transform: Transform,
        meshWidth: int,
        meshHeight: int,
        coordinates: Any,
        offsets: Any,
        offsetTrans: Transform,
        facecolors: Any,
        antialiased: bool,
        edgecolors: Any,
    ) -> None:
        edges = () if edgecolors is None else edgecolors
        looks = Looks.of(self._style(gc, None), facecolors, edges, [gc.get_linewidth()], [], [antialiased], None)
        places = Frozen(self._matrix(master_transform)), Frozen(offsets), Frozen(matrix_of(offsetTrans))
        self._add(gc, QuadMesh(Frozen(coordinates), *places, looks, self._page))

    def draw_gouraud_triangles(
        self, gc: GraphicsContextBase, triangles_array: Any, colors_array: Any, transform: Transform
    ) -> None:
        corners, colors = Frozen(triangles_array), Frozen(colors_array, np.float32)
        shapes, count = (corners.array.shape, colors.array.shape), len(corners.array)
        if count and shapes != ((count, 3, 2), (count, 3, 4)):
            raise ShapeError(
                "the triangles and colours have shapes {} and {}, not N x 3 x 2 and N x 3 x 4".format(*shapes)
            )
        self._add(gc, Triangles(corners, colors, Frozen(self._matrix(transform))))

    def draw_image(self, gc: GraphicsContextBase, x: float, y: float, im: Any, transform: Any = None) -> None:
        if np.shape(im)[2:] != (4,):
            raise ShapeError(f"the image has shape {np.shape(im)}; it must be height x width x 4")
        # The rows run from the bottom up, and already have the alpha of `gc`.
        pixels = Frozen(np.asarray(im)[::-1], np.uint8)
        top = self._size[1] - _nearest(y) - len(pixels.array)
        self._add(gc, Bitmap(pixels, _nearest(x), top))

    def option_image_nocomposite(self) -> bool:
        return True

    def get_text_width_height_descent(self, s: str, prop: FontProperties, ismath: Any) -> tuple[float, float, float]:
        if ismath == "TeX":
            return super().get_text_width_height_descent(s, prop, ismath)
        if not ismath:
            return plain_size(s, prop, self.dpi)
        formula = self._formulas.parse(s, self.dpi, prop)
        return formula.width, formula.height, formula.depth

    def draw_text(
        self,
        gc: GraphicsContextBase,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        if not max(abs(x), abs(y)) < FARTHEST:
            return
        if gc.get_clip_path()[0] is not None:
            # Agg clips text only to a box.
            gc, given = self.new_gc(), gc
            gc.copy_properties(given)
            gc.set_clip_path(None)
        if not IS_SHAPED:
            x, y = round(x), round(y)
        if ismath:
            formula = self._formulas.parse(s, self.dpi, prop)
            outline = math_outline(formula, self.dpi)
            self._draw_bars(gc, formula.rects, Affine2D().rotate_deg(angle).translate(x, self.height - y))
        else:
            outline = plain_outline(s, prop, self.dpi, mtext)
        self._add(gc, Text(outline, x, y, angle, tuple(gc.get_rgb()), bool(gc.get_antialiased())))

    def _draw_bars(self, gc: GraphicsContextBase, bars: Any, transform: Transform) -> None:
        """The lines of fractions and roots."""
        style = self._style(gc, gc.get_rgb())
        style = style._replace(pen=style.pen._replace(width=0))
        # A thinner one could be snapped to nothing.
        least = 0 if style.snap is False else 1
        for x, y, width, height in bars:
            wide, high = max(width, least), max(height, least)
            place = Affine2D().scale(wide, high).translate(x - (wide - width) / 2, y - (high - height) / 2)
            if shape := shape_of(Path.unit_rectangle(), self._matrix(place + transform), style, self._page):
                self._add(gc, shape)

    def get_canvas_width_height(self) -> tuple[float, float]:
        return self.width, self.height

    def points_to_pixels(self, points: Any) -> Any:
        return points * self.dpi / 72

    def start_filter(self) -> None:
        self._under_filters.append(self._surface)
        self._surface = Surface(*self._size, is_retained=False)

    def stop_filter(self, filter_func: Callable[..., tuple[Any, float, float]]) -> None:
        drawn, self._surface = self._surface, self._under_filters.pop()
        pixels = drawn.pixels()
        columns, rows = (np.flatnonzero(pixels[..., 3].any(axis)) for axis in (0, 1))
        if len(rows):
            image, x, y = filter_func(pixels[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1] / 255, self.dpi)
            levels = (image * 255).astype(np.uint8) if image.dtype.kind == "f" else image
            self.draw_image(self.new_gc(), columns[0] + x, self._size[1] - rows[-1] - 1 + y, levels[::-1])

    def clear(self) -> None:
        """Start a frame."""
        self._whole = None
        self._surface.clear()

    @property
    def damage(self) -> list[Rect]:
        """The pixels that the last frame repainted."""
        self._surface.pixels()
        return self._surface.damage

    def buffer_rgba(self) -> memoryview:
        """Height x width x 4 bytes, with straight alpha."""
        return self._surface.pixels().data

    def tostring_argb(self) -> bytes:
        return np.roll(self._surface.pixels(), 1, axis=2).tobytes()

    def copy_from_bbox(self, bbox: BboxBase) -> Region:
        """Save the pixels in a box, for `restore_region`."""
        x0, y0, x1, y1 = map(int, np.ravel(bbox))
        return copy_region(self._surface.pixels(), (x0, self._size[1] - y1, x1, self._size[1] - y0))

    def restore_region(self, region: Region, bbox: Any = None, xy: Sequence[float] | None = None) -> None:
        """Put saved pixels back: all, or those in `bbox`. `xy` moves the region's corner. Both count from the top."""
        if not isinstance(region, Region):
            raise wrong_type("region", region, "what a Touchup canvas's copy_from_bbox returned")
        left, top, *_ = extents = region.get_extents()
        x0, y0, x1, y1 = extents if bbox is None else map(int, np.ravel(bbox))
        x, y = (x0, y0) if xy is None else map(int, xy)
        # Agg takes the box to include its far edges.
        columns, rows = slice(max(x0 - left, 0), max(x1 + 1 - left, 0)), slice(max(y0 - top, 0), max(y1 + 1 - top, 0))
        paste(region[rows, columns], self._surface.pixels(), x + columns.start, y + rows.start)


def _nearest(value: float) -> int:
    """Halves round away from zero."""
    return int(value + math.copysign(0.5, value))
