"""Fonts."""

import os
from collections.abc import Callable, Mapping
from ctypes import byref, c_double
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _abi as abi
from ._arrays import Floats, Lent, integers, listed, listed_structs, rows
from ._errors import ShapeError, wrong_type
from ._object import Object
from ._path import Path
from ._values import Bytes, FileName, byte_string, file_name, number, unsigned, utf8, without_nul


class FontMetrics(NamedTuple):
    """How far a line reaches above and below its baseline, and the space between lines."""

    ascent: float
    descent: float
    line_gap: float

    @property
    def line_height(self) -> float:
        """The distance between baselines."""
        return self.ascent + self.descent + self.line_gap


class ShapedLine(NamedTuple):
    """Glyph ids, their N x 2 positions from the start of the baseline, and the line's width."""

    ids: NDArray[np.uint32]
    positions: Floats
    advance: float


class FontAxis(NamedTuple):
    """A range over which a variable font varies, and where in it one font is."""

    min: float
    default: float
    max: float
    value: float


class Font(Object):
    """One face of a TrueType or OpenType file, from its path or its bytes. Any thread may use it.

    `index` picks a face of a collection.
    """

    _destroy = abi.touchup_font_destroy

    def __init__(self, source: FileName | Bytes, index: int = 0) -> None:
        handle, index = abi.TouchupFont(), unsigned(index, "index")
        self._file_name: str | None = None
        if isinstance(source, str | os.PathLike):
            name = file_name(source, "source")
            abi.touchup_font_create_from_file(name, index, byref(handle))
            self._file_name = os.fsdecode(os.path.basename(name))
        else:
            data = byte_string(source, "source", "a path or bytes")
            abi.touchup_font_create(data, len(data), index, byref(handle))
        self._own(handle)

    @classmethod
    def named(cls, family: str = "sans-serif", weight: float | str = 400, style: abi.FontStyle = "normal") -> "Font":
        """The system's face of a family that is nearest to a weight and a style. By default it is the default font."""
        from ._font_collection import default_collection

        return default_collection(system_fonts=True).find(family, weight, style)

    def _info(self) -> abi.TouchupFontInfo:
        return self._report(abi.touchup_font_get_info, abi.TouchupFontInfo())

    @property
    def glyph_count(self) -> int:
        """Glyph ids are below this."""
        return int(self._info().glyph_count)

    @property
    def index(self) -> int:
        """Which face of its file it is."""
        return int(self._info().index)

    @property
    def family(self) -> str:
        """The name of its family, such as "DejaVu Sans"."""
        return listed_names(abi.touchup_font_get_family, self._raw)[0]

    @property
    def has_color(self) -> bool:
        """Whether it has glyphs with colours of their own, as emoji fonts do."""
        return bool(self._info().has_color)

    @property
    def hinted_size(self) -> float | None:
        """The size that it is hinted at, if it is."""
        return float(self._info().hinted_size) or None

    @property
    def axes(self) -> dict[str, FontAxis]:
        """Its axes by tag, of which only a variable font has any."""
        return {
            axis.tag.decode("latin-1"): FontAxis(axis.min_value, axis.default_value, axis.max_value, axis.value)
            for axis in listed_structs(abi.touchup_font_get_axes, abi.TouchupFontAxis, self._raw)
        }

    def with_variations(self, **variations: float) -> "Font":
        """This font with some of its axes moved, as in `with_variations(wght=650)`. It shares the file."""
        settings = c_settings(variations, "variations")
        return self._derived(abi.touchup_font_create_variation, settings, len(settings))

    def hinted(self, size: float) -> "Font":
        """This font fitted to the pixel rows at `size` pixels to the em, and again at any other that it shows at."""
        return self._derived(abi.touchup_font_create_hinted, number(size, "size"))

    @property
    def contrast(self) -> float:
        """What `with_contrast` has set."""
        return float(self._info().contrast)

    def with_contrast(self, contrast: float) -> "Font":
        """This font with darker small text. At 1, the most, stems are 0.4 px thicker up to 16 px to the em."""
        return self._derived(abi.touchup_font_create_with_contrast, number(contrast, "contrast"))

    def _derived(self, create: Callable[..., None], *arguments: Any) -> "Font":
        handle, font = abi.TouchupFont(), Font.__new__(Font)
        create(self._raw, *arguments, byref(handle))
        font._file_name = self._file_name
        return font._own(handle)

    def metrics(self, size: float) -> FontMetrics:
        """The height of a line at `size` units to the em."""
        found = abi.TouchupFontMetrics()
        self._report(lambda font, *out: abi.touchup_font_get_metrics(font, number(size, "size"), *out), found)
        return FontMetrics(found.ascent, found.descent, found.line_gap)

    def measure(self, text: str, size: float) -> float:
        """The width of the text's widest line."""
        encoded, width = utf8(text, "text"), c_double()
        abi.touchup_font_measure(self._raw, number(size, "size"), encoded, len(encoded), byref(width))
        return width.value

    def shape(self, text: str, size: float) -> ShapedLine:
        """The glyphs of one line, for `Scene.glyphs`."""
        line, size, advance = utf8(text, "text"), number(size, "size"), c_double()

        def shape(*out: Any) -> None:
            abi.touchup_font_shape(self._raw, size, line, len(line), *out, byref(advance))

        glyphs = listed(shape, np.dtype(abi.TouchupGlyph), len(line))
        positions = np.column_stack([glyphs["position"]["x"], glyphs["position"]["y"]])
        return ShapedLine(glyphs["id"].copy(), positions, advance.value)

    def path(self, text: str, size: float, x: float = 0, y: float = 0) -> Path:
        """The outlines of what `Scene.text` draws with its first baseline at (x, y), to fill by the non-zero rule.

        The pictures of colour glyphs are left out.
        """
        encoded, origin = utf8(text, "text"), abi.TouchupPoint(number(x, "x"), number(y, "y"))
        line = number(size, "size"), encoded, len(encoded), origin
        return Path._created(abi.touchup_path_create_text, self._raw, *line)

    def glyphs_path(self, ids: ArrayLike, positions: ArrayLike, size: float) -> Path:
        """The outlines of what `Scene.glyphs` draws."""
        lent = Lent()
        run = c_glyph_run(ids, positions, lent)
        return Path._created(abi.touchup_path_create_glyphs, self._raw, number(size, "size"), byref(run))

    def glyph_path(self, id: int, size: float) -> Path:
        """The outline of one glyph, with its origin at (0, 0)."""
        return self.glyphs_path([unsigned(id, "id")], [(0, 0)], size)

    def _describe(self) -> str:
        name = f"{self._file_name!r} " if self._file_name else ""
        return f"{name}of {self.glyph_count} glyphs"

    @classmethod
    def _restored(
        cls, data: bytes, index: int, variations: dict[str, float], hinted_size: float, contrast: float = 0
    ) -> "Font":
        return cls(data, index).with_variations(**variations).hinted(hinted_size).with_contrast(contrast)

    def __reduce__(self) -> tuple[Any, ...]:
        # The bytes travel, since the file may have changed, and a worker on another machine lacks it.
        data = listed(abi.touchup_font_get_data, np.uint8, 1 << 20, self._raw).tobytes()
        variations = {tag: axis.value for tag, axis in self.axes.items() if axis.value != axis.default}
        return type(self)._restored, (data, self.index, variations, self.hinted_size or 0, self.contrast)


def c_glyph_run(ids: ArrayLike, positions: ArrayLike, lent: Lent) -> abi.TouchupGlyphRun:
    indices, points = integers(ids, "ids", 2**32 - 1), rows(positions, "positions", (2,))
    if len(indices) != len(points):
        raise ShapeError(f"there are {len(indices)} ids for {len(points)} positions")
    run = abi.glyph_run()
    run.count = len(indices)
    run.ids, run.id_stride = lent.strided(indices.astype(np.uint32))
    run.positions, run.position_stride = lent.strided(points)
    return run


def c_settings(settings: Mapping[str, float] | None, name: str) -> Any:
    """Features or variations, as an array for C."""
    if not isinstance(settings, Mapping | None):
        raise wrong_type(name, settings, "a dict of tags and numbers")
    array = (abi.TouchupFontSetting * len(settings or {}))()
    for setting, (tag, value) in zip(array, (settings or {}).items(), strict=True):
        setting.tag = without_nul(utf8(tag, f"each tag of {name}"), f"a tag of {name}")
        setting.value = number(value, f"{name}[{tag!r}]")
    return array


def listed_names(function: Callable[..., None], handle: Any) -> list[str]:
    """The result of a C function that lists names, each with its NUL."""
    return listed(function, np.uint8, 1 << 14, handle).tobytes().decode().split("\0")[:-1]
