"""One path, with its face, hatch and edge."""

from ctypes import byref
from typing import NamedTuple

from matplotlib.path import Path

from .. import _abi as abi
from .._arrays import Floats
from .._errors import ArgumentError
from .._scene import Scene
from ._envelopes import envelope
from ._hatches import Hatch, hatch_paint
from ._paths import Box, Outline, Sketch, cleaned, outline_of, within_reach
from ._styles import FILL_OPTIONS, Dashes, Pen, Rgba, c_color, stroke_options, stroke_style

_WHITE = (1.0, 1.0, 1.0, 1.0)
_QUADRILATERAL = bytes([abi.VERB_MOVE, abi.VERB_LINE, abi.VERB_LINE, abi.VERB_LINE, abi.VERB_CLOSE])
_CAP_OF_JOIN = {"miter": "butt", "bevel": "butt", "round": "round"}


class Style(NamedTuple):
    """All that decides how a path looks. The pen is solid, and its width in pixels."""

    face: Rgba | None
    edge: Rgba
    pen: Pen
    dashes: Dashes
    pixels_per_point: float
    snap: bool | None
    hatch: Hatch | None = None
    sketch: Sketch = None

    @property
    def edge_width(self) -> float:
        return self.pen.width if self.edge[3] else 0


class Shape(NamedTuple):
    outline: Outline
    antialias: bool
    face: Rgba | None
    hatch: Hatch | None = None
    stroke: tuple[Pen, Rgba] | None = None

    def record(self, scene: Scene) -> None:
        try:
            self._record(scene, self.outline)
        except ArgumentError:
            self._record(scene, within_reach(self.outline))

    def _record(self, scene: Scene, outline: Outline) -> None:
        data = byref(outline.c_data())
        if self.face:
            abi.touchup_scene_fill(scene._raw, data, c_color(self.face), FILL_OPTIONS[self.antialias])
        if self.hatch:
            options, paint = abi.fill_options(), hatch_paint(self.hatch)
            options.paint = paint._raw
            abi.touchup_scene_fill(scene._raw, data, c_color(_WHITE), byref(options))
        if self.stroke:
            pen, color = self.stroke
            abi.touchup_scene_stroke(scene._raw, data, c_color(color), pen.width, stroke_options(pen))


def shape_of(path: Path, matrix: Floats, style: Style, page: Box, *, may_simplify: bool = True) -> Shape | None:
    """None if nothing would show."""
    width, is_line = style.edge_width, not (style.face or style.hatch)
    stroke = stroke_style(style.pen, style.edge, style.dashes, style.pixels_per_point) if width > 0 else None
    if is_line and not stroke:
        return None
    simplify = is_line and may_simplify and path.should_simplify
    if simplify and stroke and not (style.sketch or style.snap) and (area := envelope(path, matrix, stroke[0], page)):
        return Shape(area, stroke[0].antialias, stroke[1])
    clip = page if is_line else None
    outline = outline_of(*cleaned(path, matrix, style.snap, width, clip=clip, simplify=simplify, sketch=style.sketch))
    return shape_with(outline, style, stroke)


def shape_with(outline: Outline, style: Style, stroke: tuple[Pen, Rgba] | None) -> Shape | None:
    # Agg gives a line of no length no caps.
    if outline.is_point:
        return None
    if stroke and outline.verbs == _QUADRILATERAL and not stroke[0].dashes and (line := _flattened(outline)):
        # An edge that lies wholly on itself is slow, and a thin bar is often snapped to that.
        pen, color = stroke
        return Shape(line, pen.antialias, None, None, (pen._replace(cap=_CAP_OF_JOIN[pen.join]), color))
    return Shape(outline, style.pen.antialias, style.face, style.hatch, stroke)


def _flattened(quadrilateral: Outline) -> Outline | None:
    """The line that is left of it, if two opposite sides have no length."""
    points = quadrilateral.points
    a, b, c, d = points[:16], points[16:32], points[32:48], points[48:]
    return Outline(b"", a + c) if (a == b and c == d) or (a == d and b == c) else None
