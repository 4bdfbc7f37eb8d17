"""The styles of paragraphs and their spans."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from ctypes import addressof
from dataclasses import KW_ONLY, dataclass
from itertools import pairwise
from typing import Any

from . import _abi as abi
from ._abi import FontStyle
from ._errors import ArgumentError, wrong_type
from ._font import Font, c_settings
from ._object import handle_of
from ._paints import Paint, Shader, c_tint
from ._values import MEANT_ZERO, choice, flag, number, unsigned, utf8, without_nul

Style = dict[str, Any]

_WEIGHTS = {"normal": 400, "bold": 700}


@dataclass(frozen=True)
class Span:
    """The characters from `start` to `end`, with some of the paragraph's style changed.

    What is None stays as it is. Where spans overlap, their changes add up, and the later one's count.
    """

    start: int
    end: int
    _: KW_ONLY
    font: Font | None = None
    family: str | None = None
    size: float | None = None
    weight: float | str | None = None
    style: FontStyle | None = None
    paint: Paint | None = None
    underline: bool | None = None
    strikethrough: bool | None = None
    letter_spacing: float | None = None
    line_height: float | None = None
    language: str | None = None
    features: Mapping[str, int] | None = None
    variations: Mapping[str, float] | None = None


def stretches(base: Style, spans: Sequence[Span], length: int) -> list[tuple[int, int, Style]]:
    """The parts of the text that spans change, each with its whole style."""
    ranges = []
    for index, span in enumerate(spans):
        if not isinstance(span, Span):
            raise wrong_type(f"spans[{index}]", span, "a touchup.Span")
        ranges.append(checked_range(span.start, span.end, length, f"spans[{index}]"))
    edges = sorted({edge for ends in ranges for edge in ends})
    styles = [base] * len(edges)
    for span, (start, end) in zip(spans, ranges, strict=True):
        for index in range(bisect_left(edges, start), bisect_left(edges, end)):
            styles[index] = _changed(styles[index], span)
    return [(*ends, style) for ends, style in zip(pairwise(edges), styles, strict=False) if style is not base]


def _changed(style: Style, span: Span) -> Style:
    changes = {name: getattr(span, name) for name in style if getattr(span, name) is not None}
    if span.family is not None:
        # Otherwise the outer font would still come first.
        changes.setdefault("font", None)
    for name in ("features", "variations"):
        if isinstance(style[name], Mapping) and isinstance(changes.get(name), Mapping):
            changes[name] = {**style[name], **changes[name]}
    return style | changes


def checked_index(index: int, length: int, name: str) -> int:
    index = unsigned(index, name)
    if index > length:
        raise ArgumentError(f"{name} is {index}, past the text's {length} characters")
    return index


def checked_range(start: int, end: int, length: int, name: str) -> tuple[int, int]:
    start, end = checked_index(start, length, f"the start of {name}"), checked_index(end, length, f"the end of {name}")
    if start > end:
        raise ArgumentError(f"{name} starts at {start}, after its end at {end}")
    return start, end


def positive_or_zero(value: float | None, name: str) -> float:
    """An optional number for C, which takes 0 for none."""
    if value is not None and number(value, name) == 0:
        raise ArgumentError(f"{name} is 0; it must be more, or None")
    return 0 if value is None else number(value, name)


def c_weight(weight: float | str | None) -> float:
    return choice(weight, _WEIGHTS, "weight") if isinstance(weight, str) else positive_or_zero(weight, "weight")


def c_style(style: Style, kept: list[Any]) -> int:
    """The address of a style for C. `kept` receives what must outlive the call."""
    raw, slope, weight = abi.text_style(), style["style"], style["weight"]
    if style["font"] is not None:
        raw.font = handle_of(style["font"], Font, "font")
    raw.family, raw.language = (_c_string(style[name], name) for name in ("family", "language"))
    raw.font_size = number(style["size"], "size") or MEANT_ZERO
    raw.letter_spacing = number(style["letter_spacing"], "letter_spacing")
    raw.weight = c_weight(weight)
    raw.style, raw.color = choice(slope, abi.FONT_STYLE_NAMES, "style"), c_tint(style["paint"])
    if isinstance(style["paint"], Shader):
        raw.paint = style["paint"]._raw
    raw.underline, raw.strikethrough = (flag(style[name], name) for name in ("underline", "strikethrough"))
    raw.line_height = positive_or_zero(style["line_height"], "line_height")
    features, variations = (c_settings(style[name], name) for name in ("features", "variations"))
    raw.features, raw.feature_count = addressof(features), len(features)
    raw.variations, raw.variation_count = addressof(variations), len(variations)
    kept += [raw, features, variations]
    return addressof(raw)


def _c_string(text: str | None, name: str) -> bytes | None:
    return None if text is None else without_nul(utf8(text, name), name)
