"""Small fonts whose numbers the tests choose. The em is 1000 units."""

import io

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTCollection, TTFont


def made_font(
    family: str,
    width: int,
    characters: str = "A",
    hhea: tuple[int, int] = (800, -200),
    box_height: int = 700,
    **os2: int,
) -> bytes:
    """Each character is a box that is `width` wide and advances by as much."""
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    for corner in (0, box_height), (width, box_height), (width, 0):
        pen.lineTo(corner)
    pen.closePath()
    builder = FontBuilder(1000)
    builder.setupGlyphOrder([".notdef", "box"])
    builder.setupCharacterMap(dict.fromkeys(map(ord, characters), "box"))
    builder.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "box": pen.glyph()})
    builder.setupHorizontalMetrics({".notdef": (1, 0), "box": (width, 0)})
    builder.setupHorizontalHeader(ascent=hhea[0], descent=hhea[1])
    name = f"{family.replace(' ', '')}-{width}"
    builder.setupNameTable({"familyName": family, "styleName": "Regular", "psName": name})
    builder.setupOS2(version=4, **os2)
    builder.setupPost()
    builder.save(file := io.BytesIO())
    return file.getvalue()


def made_collection(*fonts: bytes) -> bytes:
    collection = TTCollection()
    collection.fonts = [TTFont(io.BytesIO(font)) for font in fonts]
    collection.save(file := io.BytesIO())
    return file.getvalue()
