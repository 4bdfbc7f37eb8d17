"""Text, as the hinted outlines of the glyphs that matplotlib lays out."""

import math
from collections.abc import Iterable
from ctypes import byref
from functools import lru_cache
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from matplotlib import _text_helpers
from matplotlib.backends.backend_agg import get_hinting_flag
from matplotlib.font_manager import FontProperties, fontManager, get_font

from .. import _abi as abi
from .._path import Path
from .._scene import Scene
from ._paths import Outline, outline_of
from ._styles import Rgba, c_color, fill_options

# Before 3.11, matplotlib does not shape text, and Agg puts it on whole pixels.
IS_SHAPED = matplotlib.__version_info__ >= (3, 11)

# Besides the hinting, these settings change how a string is laid out.
_SETTINGS: tuple[Any, ...] = tuple(
    {"text.hinting_factor", "text.kerning_factor", "font.enable_last_resort"} & {*matplotlib.rcParams}
)

_SUBPIXELS = 64
_MOST_GLYPHS = 8192
_glyphs: dict[tuple[Any, ...], Outline] = {}


class Text(NamedTuple):
    outline: Outline
    """From the start of the baseline, with y growing upwards."""
    x: float
    y: float
    degrees: float
    color: Rgba
    antialias: bool

    def record(self, scene: Scene) -> None:
        cos, sin = math.cos(math.radians(self.degrees)), math.sin(math.radians(self.degrees))
        options, path = fill_options(self.antialias), _path_of(self.outline)
        options.transform = abi.TouchupTransform(cos, -sin, -sin, -cos, self.x, self.y)
        abi.touchup_scene_fill_path(scene._raw, path._raw, c_color(self.color), byref(options))


class _Face(NamedTuple):
    """All that picks a font's glyphs and shapes them."""

    files: Any
    size: float
    dpi: float
    hinting: Any
    settings: tuple[Any, ...]

    @classmethod
    def of(cls, properties: FontProperties, dpi: float) -> "_Face":
        files = tuple(fontManager._find_fonts_by_props(properties))
        settings = tuple(map(matplotlib.rcParams._get, _SETTINGS))
        return cls(files, properties.get_size_in_points(), dpi, _hinting(), settings)

    def opened(self) -> Any:
        font = get_font(self.files)
        font.clear()
        font.set_size(self.size, self.dpi)
        return font


def plain_size(text: str, properties: FontProperties, dpi: float) -> tuple[float, float, float]:
    """The width, the height and the descent."""
    return _measured(text, _Face.of(properties, dpi))


@lru_cache(maxsize=4096)
def _measured(text: str, face: _Face) -> tuple[float, float, float]:
    font = face.opened()
    font.set_text(text, flags=face.hinting)
    width, height = font.get_width_height()
    return width / _SUBPIXELS, height / _SUBPIXELS, font.get_descent() / _SUBPIXELS


def plain_outline(text: str, properties: FontProperties, dpi: float, artist: Any) -> Outline:
    shaping = (artist.get_fontfeatures(), artist.get_language()) if IS_SHAPED and artist else (None, None)
    return _laid_out(text, _Face.of(properties, dpi), *shaping)


@lru_cache(maxsize=4096)
def _laid_out(text: str, face: _Face, features: Any, language: Any) -> Outline:
    font, (_, size, dpi, hinting, _) = face.opened(), face
    if IS_SHAPED:
        items: Any = font._layout(text, hinting, features=features, language=language)
        placed = [(item.ft_object, item.glyph_index, item.x, item.y) for item in items]
    else:
        items = _text_helpers.layout(text, font)
        placed = [(item.ft_object, item.glyph_idx, item.x, 0) for item in items]
    return _joined((_glyph(found, index, size, dpi, hinting), x, y) for found, index, x, y in placed)


def math_outline(parsed: Any, dpi: float) -> Outline:
    """The glyphs of a formula, without its bars."""
    hinting, placed = _hinting(), []
    for font, size, character, *rest, x, y in parsed.glyphs:
        index = rest[0] if IS_SHAPED else font.get_char_index(character)
        placed.append((_glyph(font, index, size, dpi, hinting), x, y))
    return _joined(placed)


def _hinting() -> Any:
    return get_hinting_flag()  # type: ignore[no-untyped-call]


def _glyph(font: Any, index: int, size: float, dpi: float, hinting: Any) -> Outline:
    key = font.fname, getattr(font, "face_index", 0), index, size, dpi, hinting
    if (outline := _glyphs.get(key)) is None:
        if len(_glyphs) >= _MOST_GLYPHS:
            _glyphs.clear()
        font.set_size(size, dpi)
        font.load_glyph(index, hinting)
        outline = _glyphs[key] = outline_of(*font.get_path())
    return outline


def _joined(placed: Iterable[tuple[Outline, float, float]]) -> Outline:
    parts = [(glyph.verbs, np.add(glyph.array, (x, y)).tobytes()) for glyph, x, y in placed]
    return Outline(b"".join(verbs for verbs, _ in parts), b"".join(points for _, points in parts))


@lru_cache(maxsize=1024)
def _path_of(outline: Outline) -> Path:
    return Path._created(abi.touchup_path_create, byref(outline.c_data()))
