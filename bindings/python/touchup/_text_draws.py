"""The methods of a scene that draw text."""

import warnings
from ctypes import addressof, byref, c_size_t

from numpy.typing import ArrayLike

from . import _abi as abi
from ._abi import Cap, Join, WidthUnits
from ._arrays import Lent
from ._errors import ArgumentError, MissingGlyphWarning
from ._font import Font, c_glyph_run
from ._font_collection import FontCollection, default_collection, default_font
from ._geometry import TransformLike, c_transform
from ._hits import Tags, tagged
from ._object import handle_of
from ._paints import Paint, c_tint
from ._paragraph import Paragraph
from ._styles import set_paint, stroke_options
from ._values import flag, number, utf8


class TextDraws(Tags):
    @tagged
    def text(
        self,
        text: str,
        font: Font | None = None,
        size: float = 14,
        x: float = 0,
        y: float = 0,
        paint: Paint = "black",
        *,
        transform: TransformLike | None = None,
        fonts: FontCollection | None = None,
        antialias: bool = True,
        blend: str = "normal",
        tag: int | None = None,
    ) -> None:
        """Shape and draw text at `size` units to the em. Its first baseline starts at (x, y); newlines start others.

        Characters that `font` lacks are looked for in `fonts`. Any left show as boxes, with a `MissingGlyphWarning`.
        Without either, the system's fonts serve, starting with its sans-serif.
        """
        font, fonts = _chosen_fonts(font, fonts, text)
        face, x, y = handle_of(font, Font, "font"), number(x, "x"), number(y, "y")
        if fonts is None:
            encoded, count = utf8(text, "text"), c_size_t()
            options = _text_options(transform, blend, paint, antialias)
            options.out_missing_count = addressof(count)
            placed = abi.TouchupPoint(x, y), c_tint(paint), byref(options)
            abi.touchup_scene_draw_text(self._raw, face, number(size, "size"), encoded, len(encoded), *placed)
            _warn_of_boxes(count.value, text)
        elif not flag(antialias, "antialias"):
            raise ArgumentError("antialias=False cannot be combined with fonts")
        else:
            with Paragraph(text, font, size, paint, fonts=fonts, align="left") as paragraph:
                self._draw_paragraph(paragraph, x, y - paragraph.metrics.baseline, transform, blend)
                _warn_of_boxes(_count_boxes(paragraph), text)

    @tagged
    def stroke_text(
        self,
        text: str,
        font: Font | None = None,
        size: float = 14,
        x: float = 0,
        y: float = 0,
        paint: Paint = "black",
        width: float = 1,
        *,
        cap: Cap = "butt",
        join: Join = "miter",
        miter_limit: float = 4,
        dash: ArrayLike | None = None,
        dash_offset: float = 0,
        width_units: WidthUnits = "scene",
        transform: TransformLike | None = None,
        fonts: FontCollection | None = None,
        antialias: bool = True,
        blend: str = "normal",
        tag: int | None = None,
    ) -> None:
        """Stroke the outlines of what `text` draws. For outlined text, stroke it and then draw it.

        The pictures of colour glyphs are left out. Missing characters warn, as in `text`.
        """
        font, fonts = _chosen_fonts(font, fonts, text)
        face, size, x, y = handle_of(font, Font, "font"), number(size, "size"), number(x, "x"), number(y, "y")
        options = stroke_options(
            paint, antialias, blend, cap, join, miter_limit, transform, dash, dash_offset, width_units
        )
        style = c_tint(paint), number(width, "width"), options
        if fonts is None:
            encoded = utf8(text, "text")
            abi.touchup_scene_stroke_text(self._raw, face, size, encoded, len(encoded), abi.TouchupPoint(x, y), *style)
            _warn_of_boxes(sum(int((font.shape(line, size).ids == 0).sum()) for line in text.splitlines()), text)
            return
        paragraph = Paragraph(text, font, size, fonts=fonts, align="left")
        with paragraph, paragraph.path(x, y - paragraph.metrics.baseline) as outlines:
            abi.touchup_scene_stroke_path(self._raw, outlines._raw, *style)
            _warn_of_boxes(_count_boxes(paragraph), text)

    @tagged
    def paragraph(
        self,
        paragraph: Paragraph,
        x: float = 0,
        y: float = 0,
        *,
        transform: TransformLike | None = None,
        blend: str = "normal",
        tag: int | None = None,
    ) -> None:
        """Draw a paragraph with its top left corner at (x, y). Missing characters warn, as in `text`."""
        self._draw_paragraph(paragraph, x, y, transform, blend)
        _warn_of_boxes(_count_boxes(paragraph), paragraph.text)

    def _draw_paragraph(
        self, paragraph: Paragraph, x: float, y: float, transform: TransformLike | None, blend: str
    ) -> None:
        source, origin = handle_of(paragraph, Paragraph, "paragraph"), abi.TouchupPoint(number(x, "x"), number(y, "y"))
        abi.touchup_scene_draw_paragraph(self._raw, source, origin, byref(_text_options(transform, blend)))

    @tagged
    def glyphs(
        self,
        ids: ArrayLike,
        positions: ArrayLike,
        font: Font,
        size: float = 14,
        paint: Paint = "black",
        *,
        transform: TransformLike | None = None,
        antialias: bool = True,
        blend: str = "normal",
        tag: int | None = None,
    ) -> None:
        """Draw glyphs that are already shaped, as by `Font.shape`, with their origins at N x 2 positions."""
        lent = Lent()
        run, face = c_glyph_run(ids, positions, lent), handle_of(font, Font, "font")
        style = c_tint(paint), byref(_text_options(transform, blend, paint, antialias))
        abi.touchup_scene_draw_glyphs(self._raw, face, number(size, "size"), byref(run), *style)


def _chosen_fonts(font: Font | None, fonts: FontCollection | None, text: str) -> tuple[Font, FontCollection | None]:
    if font is not None:
        return font, fonts
    if fonts is not None:
        handle_of(fonts, FontCollection, "fonts")
        return fonts.find("sans-serif"), fonts
    # Falling back takes a paragraph, which ASCII can do without.
    return default_font(), None if utf8(text, "text").isascii() else default_collection(system_fonts=True)


def _text_options(
    transform: TransformLike | None, blend: str, paint: Paint = "white", antialias: bool = True
) -> abi.TouchupTextOptions:
    options = abi.text_options()
    set_paint(options, paint, antialias, blend)
    if transform is not None:
        options.transform = c_transform(transform)
    return options


def _count_boxes(paragraph: Paragraph) -> int:
    return sum(end - start for start, end in paragraph.missing)


def _warn_of_boxes(count: int, text: str) -> None:
    if count:
        advice = "pass fonts=touchup.FontCollection(...) with a font that has them"
        message = f"no font has {count} of the characters of {text[:40]!r}, which show as boxes; {advice}"
        warnings.warn(message, MissingGlyphWarning, stacklevel=4)
