"""Paragraphs."""

import math
from collections.abc import Iterable, Mapping
from ctypes import addressof, byref, c_double
from typing import Any, NamedTuple

import numpy as np

from . import _abi as abi
from ._abi import CaretMove, FontStyle, TextAlign, TextDirection
from ._arrays import listed_structs
from ._errors import ArgumentError, wrong_type
from ._font import Font
from ._font_collection import FontCollection, default_collection
from ._geometry import Bounds, bounds_from_c
from ._object import Object, handle_of
from ._paints import Paint
from ._path import Path
from ._text_style import Span, Style, c_style, checked_index, checked_range, stretches
from ._values import choice, flag, is_iterable, number, unsigned, utf8


class ParagraphMetrics(NamedTuple):
    """A paragraph's size, the least widths that break no word and that wrap no line, and its first baseline."""

    width: float
    height: float
    min_width: float
    max_width: float
    baseline: float


class TextLine(NamedTuple):
    """A line's characters, with trailing spaces and its line break; its box, without them; and its baseline."""

    start: int
    end: int
    bounds: Bounds
    baseline: float


class TextPosition(NamedTuple):
    """A place in a text, after `offset` characters.

    Where a line wraps or the direction changes, one offset has two places. The `upstream` one keeps to the character
    before it.
    """

    offset: int
    upstream: bool = False


class _InColumn(TextPosition):
    """Where a move up or down has led. The next such move aims for the same x."""

    column = math.nan

    def __repr__(self) -> str:
        return repr(TextPosition(*self))


class Paragraph(Object):
    """Text that is shaped and broken into lines. It needs no renderer, and any thread may use it.

    Its top left corner is the origin, and offsets count characters as `str` does. Each character takes the first font
    that has it: `font`, the CSS list `family`, then the rest of `fonts`. That collection defaults to the system's,
    or to none if there is a `font` and no style names a family.

    `line_height` is a multiple of `size`. `hinting` is True, or the pixels to a unit that it will be shown at.
    `contrast` darkens small text, as `Font.with_contrast` does.

    A tab leads to the next of `tab_stops`, and after those to the next multiple of `tab_interval`, which is 8 spaces
    by default. Beyond `max_lines`, text is left out, and with `ellipsis` the last line ends with "…".
    """

    _destroy = abi.touchup_paragraph_destroy

    def __init__(
        self,
        text: str,
        font: Font | None = None,
        size: float = 14,
        paint: Paint = "black",
        *,
        fonts: FontCollection | None = None,
        spans: Iterable[Span] = (),
        width: float | None = None,
        align: TextAlign = "start",
        direction: TextDirection = "auto",
        hinting: float = False,
        contrast: float = 0,
        tab_stops: Iterable[float] = (),
        tab_interval: float | None = None,
        max_lines: int | None = None,
        ellipsis: bool = True,
        family: str | None = None,
        weight: float | str | None = None,
        style: FontStyle = "normal",
        underline: bool = False,
        strikethrough: bool = False,
        letter_spacing: float = 0,
        line_height: float | None = None,
        language: str | None = None,
        features: Mapping[str, int] | None = None,
        variations: Mapping[str, float] | None = None,
    ) -> None:
        encoded = utf8(text, "text")
        # Where each character starts, and where the last one ends.
        self._text, self._bytes = text, np.flatnonzero(np.frombuffer(encoded + b"\0", np.uint8) & 0xC0 != 0x80)
        base: Style = {"font": font, "family": family, "size": size, "weight": weight, "style": style, "paint": paint}
        base |= {"underline": underline, "strikethrough": strikethrough, "letter_spacing": letter_spacing}
        base |= {"line_height": line_height, "language": language, "features": features, "variations": variations}
        if not is_iterable(spans):
            raise wrong_type("spans", spans, "a list of touchup.Span")
        parts = stretches(base, list(spans), len(text))

        kept: list[Any] = []
        c_spans = (abi.TouchupTextSpan * len(parts))()
        for span, (start, end, changed) in zip(c_spans, parts, strict=True):
            span.start, span.end, span.style = self._bytes[start], self._bytes[end], c_style(changed, kept)
        options = abi.paragraph_options()
        options.spans, options.span_count = addressof(c_spans), len(parts)
        options.width, options.hinting = _c_width(width), number(hinting, "hinting")
        options.align = choice(align, abi.TEXT_ALIGN_NAMES, "align")
        options.direction = choice(direction, abi.TEXT_DIRECTION_NAMES, "direction")
        if fonts is None:
            names_family = family is not None or any(changed["family"] is not None for *_, changed in parts)
            fonts = default_collection(system_fonts=font is None or names_family)

        handle, collection = abi.TouchupParagraph(), handle_of(fonts, FontCollection, "fonts")
        styled = c_style(base, kept), byref(options)
        abi.touchup_paragraph_create(collection, encoded, len(encoded), *styled, byref(handle))
        self._own(handle)
        if contrast := number(contrast, "contrast"):
            abi.touchup_paragraph_set_contrast(handle, contrast)
        self._set_tabs(tab_stops, tab_interval)
        if max_lines is not None:
            if unsigned(max_lines, "max_lines") == 0:
                raise ArgumentError("max_lines is 0; it must be at least 1, or None")
            abi.touchup_paragraph_set_max_lines(handle, max_lines, flag(ellipsis, "ellipsis"))

    def _set_tabs(self, stops: Iterable[float], interval: float | None) -> None:
        if not is_iterable(stops):
            raise wrong_type("tab_stops", stops, "a list of numbers")
        places = np.array([number(stop, "each of tab_stops") for stop in stops], np.float64)
        if interval is not None and number(interval, "tab_interval") < 0:
            raise ArgumentError(f"tab_interval is {interval}; it must be at least 0, or None")
        if len(places) or interval is not None:
            abi.touchup_paragraph_set_tabs(
                self._raw, places.ctypes.data, len(places), -1 if interval is None else interval
            )

    @property
    def truncated(self) -> bool:
        """Whether `max_lines` leaves out some of its text."""
        return self.lines[-1].end < len(self._text)

    @property
    def text(self) -> str:
        """What it shows."""
        return self._text

    def wrap(self, width: float | None) -> None:
        """Break its lines anew at this width, or only at line breaks, without shaping it again."""
        abi.touchup_paragraph_set_width(self._raw, _c_width(width))

    @property
    def metrics(self) -> ParagraphMetrics:
        """Its size."""
        found = self._report(abi.touchup_paragraph_get_metrics, abi.TouchupParagraphMetrics())
        return ParagraphMetrics(found.width, found.height, found.min_width, found.max_width, found.baseline)

    @property
    def lines(self) -> list[TextLine]:
        """Its lines, from the top. Even empty text has one."""
        lines = listed_structs(abi.touchup_paragraph_get_lines, abi.TouchupTextLine, self._raw)
        return [TextLine(*self._range(line.range), bounds_from_c(line.bounds), line.baseline) for line in lines]

    @property
    def missing(self) -> list[tuple[int, int]]:
        """The start and end of each part of its text that no font has. Those show as missing-glyph boxes."""
        ranges = listed_structs(abi.touchup_paragraph_get_missing, abi.TouchupTextRange, self._raw)
        return list(map(self._range, ranges))

    def caret(self, position: int | TextPosition) -> Bounds:
        """Where a caret stands: a box of no width, as high as its line."""
        bounds = abi.TouchupBounds()
        abi.touchup_paragraph_get_caret(self._raw, self._c_position(position), byref(bounds))
        return bounds_from_c(bounds)

    def position_at(self, x: float, y: float) -> TextPosition:
        """The position nearest to a point, which may lie outside the paragraph."""
        found = abi.TouchupTextPosition()
        abi.touchup_paragraph_get_position(self._raw, abi.TouchupPoint(number(x, "x"), number(y, "y")), byref(found))
        return self._position(found)

    def move_caret(self, position: int | TextPosition, how: CaretMove) -> TextPosition:
        """Where a caret goes when a key moves it, such as "left", "down", "word-right" or "line-end".

        A position that a move up or down gives remembers its column, so further ones keep that through short lines.
        """
        found, move = abi.TouchupTextPosition(), choice(how, abi.CARET_MOVE_NAMES, "how")
        column = c_double(position.column if isinstance(position, _InColumn) else math.nan)
        abi.touchup_paragraph_move_caret_in_column(
            self._raw, self._c_position(position), move, byref(column), byref(found)
        )
        if math.isnan(column.value):
            return self._position(found)
        moved = _InColumn(*self._position(found))
        moved.column = column.value
        return moved

    def word_at(self, x: float, y: float) -> tuple[int, int]:
        """The start and end of the word nearest to a point, or of the spaces or the sign there."""
        found = abi.TouchupTextRange()
        abi.touchup_paragraph_get_word(self._raw, abi.TouchupPoint(number(x, "x"), number(y, "y")), byref(found))
        return self._range(found)

    def selection(self, start: int, end: int) -> list[Bounds]:
        """The boxes that highlight some characters: one for each line, or more where directions mix."""
        ends = checked_range(start, end, len(self._text), "the selection")
        selected = abi.TouchupTextRange(*self._bytes[list(ends)])
        boxes = listed_structs(abi.touchup_paragraph_get_selection, abi.TouchupBounds, self._raw, selected)
        return list(map(bounds_from_c, boxes))

    def path(self, x: float = 0, y: float = 0) -> Path:
        """The outlines of its glyphs, with its top left corner at (x, y).

        Underlines, strikethroughs and the pictures of colour glyphs are left out.
        """
        origin = abi.TouchupPoint(number(x, "x"), number(y, "y"))
        return Path._created(abi.touchup_path_create_paragraph, self._raw, origin)

    def _index(self, byte: int) -> int:
        return int(self._bytes.searchsorted(byte))

    def _range(self, raw: abi.TouchupTextRange) -> tuple[int, int]:
        return self._index(raw.start), self._index(raw.end)

    def _position(self, raw: abi.TouchupTextPosition) -> TextPosition:
        return TextPosition(self._index(raw.offset), bool(raw.upstream))

    def _c_position(self, position: int | TextPosition) -> abi.TouchupTextPosition:
        offset, upstream = position if isinstance(position, TextPosition) else (position, False)
        byte = self._bytes[checked_index(offset, len(self._text), "position")]
        return abi.TouchupTextPosition(byte, flag(upstream, "upstream"))

    def _describe(self) -> str:
        return f"of {len(self._text)} characters"


def _c_width(width: float | None) -> float:
    if width is not None and number(width, "width") < 0:
        raise ArgumentError(f"width is {width}; it must be at least 0, or None")
    return abi.NO_WRAP if width is None or width == float("inf") else number(width, "width")
