"""Fonts."""

import os
import re
from ctypes import byref, c_double
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _abi as abi
from ._arrays import Floats, listed
from ._errors import from_os_error
from ._object import Object
from ._values import Bytes, FileName, byte_string, file_name, number, unsigned, utf8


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


class Font(Object):
    """One face of a TrueType or OpenType file, from its path or its bytes. Any thread may use it.

    `index` picks a face of a collection.
    """

    _destroy = abi.touchup_font_destroy

    def __init__(self, source: FileName | Bytes, index: int = 0) -> None:
        handle, index = abi.TouchupFont(), unsigned(index, "index")
        self._source: str | bytes
        if isinstance(source, str | os.PathLike):
            name = file_name(source, "source")
            abi.touchup_font_create_from_file(name, index, byref(handle))
            self._source = os.fsdecode(os.path.abspath(name))
        else:
            self._source = byte_string(source, "source", "a path or bytes")
            abi.touchup_font_create(self._source, len(self._source), index, byref(handle))
        self._own(handle)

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

    def metrics(self, size: float) -> FontMetrics:
        """The height of a line at `size` units to the em."""
        found = abi.TouchupFontMetrics()
        self._report(lambda font, *out: abi.touchup_font_get_metrics(font, number(size, "size"), *out), found)
        return FontMetrics(found.ascent, found.descent, found.line_gap)

    def measure(self, text: str, size: float) -> float:
        """The width of the text's widest line."""
        size, advance, widest = number(size, "size"), c_double(), 0.0
        for line in lines_of(text):
            abi.touchup_font_measure(self._raw, size, line, len(line), byref(advance))
            widest = max(widest, advance.value)
        return widest

    def shape(self, text: str, size: float) -> ShapedLine:
        """The glyphs of one line, for `Scene.glyphs`."""
        line, size, advance = utf8(text, "text"), number(size, "size"), c_double()

        def shape(*out: Any) -> None:
            abi.touchup_font_shape(self._raw, size, line, len(line), *out, byref(advance))

        glyphs = listed(shape, np.dtype(abi.TouchupGlyph), len(line))
        positions = np.column_stack([glyphs["position"]["x"], glyphs["position"]["y"]])
        return ShapedLine(glyphs["id"].copy(), positions, advance.value)

    def _describe(self) -> str:
        name = f"{os.path.basename(self._source)!r} " if isinstance(self._source, str) else ""
        return f"{name}of {self.glyph_count} glyphs"

    def __reduce__(self) -> tuple[Any, ...]:
        if isinstance(self._source, bytes):
            return type(self), (self._source, self.index)
        # The bytes travel, since a worker on another machine lacks the file.
        try:
            with open(self._source, "rb") as file:
                return type(self), (file.read(), self.index)
        except OSError as cause:
            raise from_os_error(cause) from cause


def lines_of(text: str) -> list[bytes]:
    return re.split(rb"\r\n?|\n", utf8(text, "text"))
