"""Fonts of unusual kinds, and fonts whose glyphs are blocks of known size. The em is 1000 units."""

import io
import struct

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont, newTable
from fontTools.ttLib.tables.DefaultTable import DefaultTable


def block(width, height):
    pen = TTGlyphPen(None)
    if width:
        pen.moveTo((0, 0))
        for corner in (0, height), (width, height), (width, 0):
            pen.lineTo(corner)
        pen.closePath()
    return pen.glyph()


def block_builder(widths, family="Blocks", weight=400, stretch=5, **names):
    """Each character is a block of its width, which fills the line above the baseline. A space is 500 wide."""
    glyphs = {f"u{ord(character):04X}": width for character, width in widths.items()}
    builder = FontBuilder(1000)
    builder.setupGlyphOrder([".notdef", *glyphs, "space"])
    builder.setupCharacterMap(dict(zip(map(ord, widths), glyphs, strict=True)) | {0x20: "space"})
    blank = {".notdef": 500, "space": 500}
    builder.setupGlyf({name: block(0 if name in blank else width, 1000) for name, width in (glyphs | blank).items()})
    builder.setupHorizontalMetrics({name: (width, 0) for name, width in (glyphs | blank).items()})
    builder.setupHorizontalHeader(ascent=1000, descent=0)
    builder.setupNameTable({"familyName": family, "styleName": "Regular", "psName": family.replace(" ", ""), **names})
    builder.setupOS2(usWeightClass=weight, usWidthClass=stretch, usWinAscent=1000)
    builder.setupPost()
    return builder


def saved(font, flavor=None):
    font.flavor = flavor
    font.save(file := io.BytesIO())
    return file.getvalue()


def block_font(widths, **options):
    return saved(block_builder(widths, **options).font)


def for_the_web(data, flavor):
    """`flavor` is "woff", "woff2" or None."""
    return saved(TTFont(io.BytesIO(data)), flavor)


def painted_font(paint):
    """Its "A" is the em square, filled with a COLR paint from a palette of red and blue."""
    builder = block_builder({"A": 1000, "B": 1000})
    builder.setupCOLR({"u0041": {"Format": 10, "Glyph": "u0042", "Paint": paint}})
    builder.setupCPAL([[(1, 0, 0, 1), (0, 0, 1, 1)]])
    return saved(builder.font)


def svg_font(body, compressed=False, root=""):
    """One document holds glyphs 1 and 2, which are "A" and "B". "C" has only an outline. The palette is blue."""
    builder = block_builder(dict.fromkeys("ABC", 1000))
    builder.setupCPAL([[(0, 0, 1, 1)]])
    table = builder.font["SVG "] = newTable("SVG ")
    namespaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    table.docList, table.compressed = [(f"<svg {namespaces} {root}>{body}</svg>", 1, 2)], compressed
    return saved(builder.font)


def bitmap_font(strikes, depth=1, padded=True, empty_outlines=False):
    """A font without outlines. `strikes` maps pixels to the em to the levels of its "A", which stands 1 px right."""
    images, sizes, indices = struct.pack(">I", 0x20000), b"", b""
    for size, levels in strikes.items():
        rows = ["".join(f"{level:0{depth}b}" for level in row) for row in levels]
        bits = "".join(_whole_bytes(row) if padded else row for row in rows)
        bits = _whole_bytes(bits)
        image = struct.pack(">BBbbB", len(levels), len(levels[0]), 1, len(levels), size)
        image += int(bits, 2).to_bytes(len(bits) // 8, "big")
        index = struct.pack(">HHI HHI II", 1, 1, 8, 1, 1 if padded else 2, len(images), 0, len(image))
        sizes += struct.pack(">4I", 8 + 48 * len(strikes) + len(indices), len(index), 1, 0)
        sizes += 2 * struct.pack(">bbB9x", size, 0, size) + struct.pack(">HHBBBb", 1, 1, size, size, depth, 1)
        images, indices = images + image, indices + index
    font = block_builder({"A": 1000}).font
    font.recalcBBoxes = False
    del font["glyf"], font["loca"]
    tables = {"EBDT": images, "EBLC": struct.pack(">II", 0x20000, len(strikes)) + sizes + indices}
    if empty_outlines:  # As FontForge writes an .otb file.
        tables |= {"glyf": b"", "loca": bytes(2)}
    for tag, data in tables.items():
        font[tag] = DefaultTable(tag)
        font[tag].data = data
    return saved(font)


def _whole_bytes(bits):
    return bits + "0" * (-len(bits) % 8)
