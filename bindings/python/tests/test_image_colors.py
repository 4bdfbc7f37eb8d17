"""Colour profiles, gamma, Exif data and BMP, in image files and inside SVG."""

import io
import struct

import numpy as np
import pytest
from PIL import Image, ImageCms, PngImagePlugin
from support import drawn, recorded
from svg_support import assert_near, data_url, shown

import touchup

# Primaries in XYZ, adapted to D50 as a profile has them: red, green and blue.
SRGB = np.array([[0.43607, 0.22249, 0.01392], [0.38515, 0.71687, 0.09708], [0.14307, 0.06061, 0.71410]])
DISPLAY_P3 = np.array([[0.51512, 0.24120, -0.00105], [0.29198, 0.69225, 0.04189], [0.15710, 0.06657, 0.78407]])
ADOBE_RGB = np.array([[0.60974, 0.31111, 0.01947], [0.20528, 0.62567, 0.06087], [0.14919, 0.06322, 0.74457]])
D50 = (0.9642, 1, 0.8249)

CLAY = (180, 110, 70)


def saved(image, kind, **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def flat(color, mode="RGB"):
    return Image.new(mode, (16, 16), color)


def both_ways(data):
    """The picture of the file by itself, and inside an SVG."""
    image = touchup.Image.from_encoded(data)
    alone = drawn(recorded("draw_image", image), "transparent").astype(int)
    inside = shown(f'<image href="{data_url("image/png", data)}"/>')
    return np.stack([alone, inside])[:, : image.size[1], : image.size[0]]


def assert_shows(data, color, tolerance=2):
    assert_near(both_ways(data)[:, 8, 8], [(*color, 255)[:4]] * 2, tolerance)


def encoded(linear):
    """sRGB's transfer function."""
    linear = np.clip(linear, 0, 1)
    return np.round(255 * np.where(linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055))


def in_srgb(color, gamma, primaries):
    return encoded((np.array(color) / 255) ** gamma @ primaries @ np.linalg.inv(SRGB))


def profile(gamma, primaries=None):
    """An ICC profile of version 2 for a display, which is grey if it has no primaries."""

    def numbers(values):
        return struct.pack(">3i", *(round(value * 65536) for value in values))

    curve = b"curv" + struct.pack(">4xIH2x", 1, round(gamma * 256))
    tags = {b"wtpt": b"XYZ \0\0\0\0" + numbers(D50)}
    if primaries is None:
        tags[b"kTRC"] = curve
    else:
        for channel, primary in zip((b"r", b"g", b"b"), primaries, strict=True):
            tags |= {channel + b"XYZ": b"XYZ \0\0\0\0" + numbers(primary), channel + b"TRC": curve}
    table, contents, start = struct.pack(">I", len(tags)), b"", 132 + 12 * len(tags)
    for tag, content in tags.items():
        table += struct.pack(">4sII", tag, start + len(contents), len(content))
        contents += content
    kind = b"mntr" + (b"GRAY" if primaries is None else b"RGB ") + b"XYZ "
    header = struct.pack(">I4xI12s12x4s28x12s48x", start + len(contents), 0x02100000, kind, b"acsp", numbers(D50))
    return header + table + contents


def png(image, **chunks):
    info = PngImagePlugin.PngInfo()
    for kind, content in chunks.items():
        info.add(kind.encode(), content)
    return saved(image, "PNG", pnginfo=info)


@pytest.mark.parametrize(
    ("kind", "options"),
    [("PNG", {}), ("JPEG", {"quality": 100}), ("WEBP", {"lossless": True}), ("WEBP", {"quality": 100})],
)
@pytest.mark.parametrize(("gamma", "primaries"), [(2.2, DISPLAY_P3), (2.2, ADOBE_RGB), (1, SRGB)])
def test_a_colour_profile_is_honoured(kind, options, gamma, primaries):
    expected = in_srgb(CLAY, gamma, primaries)
    assert np.abs(expected - CLAY).max() > 8
    assert_shows(saved(flat(CLAY), kind, icc_profile=profile(gamma, primaries), **options), expected, 3)


def test_a_profile_applies_to_a_palette_and_leaves_alpha_alone():
    adobe, expected = profile(2.2, ADOBE_RGB), in_srgb(CLAY, 2.2, ADOBE_RGB)
    assert_shows(saved(flat(CLAY).quantize(), "PNG", icc_profile=adobe), expected)
    assert_shows(saved(flat((*CLAY, 128), "RGBA"), "PNG", icc_profile=adobe), (*expected, 128))


@pytest.mark.parametrize(("kind", "mode", "level"), [("PNG", "L", 55), ("PNG", "I;16", 55 * 257), ("JPEG", "L", 55)])
def test_a_grey_profile_is_honoured(kind, mode, level):
    assert_shows(saved(flat(level, mode), kind, icc_profile=profile(1)), (128, 128, 128))


def test_a_profile_may_span_several_segments_of_a_jpeg():
    padded = struct.pack(">I", 150_000) + profile(1, SRGB)[4:].ljust(150_000 - 4, b"\0")
    assert_shows(saved(flat(CLAY), "JPEG", quality=100, icc_profile=padded), in_srgb(CLAY, 1, SRGB), 3)


def test_an_srgb_profile_changes_no_level():
    levels = np.random.default_rng(1).integers(0, 256, (32, 32, 3), np.uint8)
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    assert_near(both_ways(saved(Image.fromarray(levels), "PNG", icc_profile=srgb))[..., :3], [levels] * 2, 1)


@pytest.mark.filterwarnings("ignore::touchup.SvgWarning")
@pytest.mark.parametrize("broken", [b"no profile", profile(1, SRGB)[:200], profile(1)], ids=["text", "cut", "grey"])
def test_a_profile_that_cannot_be_used_leaves_the_colours(broken):
    assert_shows(saved(flat(CLAY), "PNG", icc_profile=broken), CLAY)


@pytest.mark.parametrize("gamma", [1, 1.8, 2.6])
def test_a_pngs_gamma_is_honoured(gamma):
    stated = struct.pack(">I", round(100_000 / gamma))
    assert_shows(png(flat(CLAY), gAMA=stated), in_srgb(CLAY, gamma, SRGB))
    assert_shows(png(flat(55, "L"), gAMA=stated), in_srgb((55, 55, 55), gamma, SRGB))


def test_a_pngs_primaries_are_honoured():
    adobe = struct.pack(">8I", 31270, 32900, 64000, 33000, 21000, 71000, 15000, 6000)
    assert_shows(png(flat(CLAY), gAMA=struct.pack(">I", 45455), cHRM=adobe), in_srgb(CLAY, 2.2, ADOBE_RGB))


def test_a_pngs_gamma_yields_to_its_srgb_chunk_and_a_gamma_of_zero_is_ignored():
    assert_shows(png(flat(CLAY), sRGB=b"\0", gAMA=struct.pack(">I", 100_000)), CLAY, 0)
    assert_shows(png(flat(CLAY), gAMA=bytes(4)), CLAY, 0)


def app1(content):
    return b"\xff\xe1" + struct.pack(">H", 2 + len(content)) + content


def exif(tags):
    made = Image.Exif()
    made.update(tags)
    return app1(made.tobytes())


@pytest.mark.parametrize(
    ("segments", "turns"),
    [
        (exif({0x112: 6}) + exif({0x131: "an editor"}), -1),
        (exif({0x112: 8}) + exif({0x112: 3}), 1),
        (exif({0x112: 1}) + exif({0x112: 6}), 0),
        (app1(b"http://ns.adobe.com/xap/1.0/\0<x/>") + exif({0x112: 3}), 2),
    ],
    ids=["then none", "then another", "upright first", "after XMP"],
)
def test_the_first_exif_segment_counts(segments, turns):
    stored = np.zeros((16, 32), np.uint8)
    stored[:8, :8] = 255
    jpeg = saved(Image.fromarray(stored), "JPEG", quality=100)
    assert_near(both_ways(jpeg[:2] + segments + jpeg[2:])[..., 0], [np.rot90(stored, turns)] * 2, 2)


@pytest.mark.parametrize("mode", ["1", "L", "P", "RGB"])
def test_a_bmp_is_read(mode):
    # An odd width, since rows are padded.
    image = Image.fromarray(np.random.default_rng(1).integers(0, 256, (7, 13, 3), np.uint8)).convert(mode)
    assert_near(both_ways(saved(image, "BMP")), [np.asarray(image.convert("RGBA"))] * 2, 0)


def bmp(height, bits, compression, pixels, extra=b"", header_bytes=40, colors=0):
    """Two pixels wide."""
    header = struct.pack("<IiiHHII8xI4x", header_bytes, 2, height, 1, bits, compression, len(pixels), colors)
    header = (header + extra).ljust(header_bytes, b"\0")
    return b"BM" + struct.pack("<I4xI", 14 + len(header) + len(pixels), 14 + len(header)) + header + pixels


ARGB_MASKS = struct.pack("<4I", 0xFF0000, 0xFF00, 0xFF, 0xFF000000)
PALETTE = bytes.fromhex("0000ff00 ff000000")
RED_THEN_BLUE = [[[255, 0, 0, 255], [0, 0, 255, 255]]]


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (bmp(-2, 24, 0, bytes.fromhex("0000ff ff0000 0000") + bytes(8)), [*RED_THEN_BLUE, [[0, 0, 0, 255]] * 2]),
        (bmp(1, 32, 3, bytes.fromhex("0000ff80 ff0000ff"), ARGB_MASKS, 124), [[[255, 0, 0, 128], [0, 0, 255, 255]]]),
        (bmp(1, 16, 3, bytes.fromhex("00f8 1f00"), struct.pack("<3I", 0xF800, 0x7E0, 0x1F)), RED_THEN_BLUE),
        (bmp(2, 4, 0, bytes.fromhex("01000000 01000000"), PALETTE, colors=2), RED_THEN_BLUE * 2),
        (bmp(1, 8, 1, bytes.fromhex("0100 0101 0001"), PALETTE, colors=2), RED_THEN_BLUE),
    ],
    ids=["top down", "alpha", "565", "4 bits", "run lengths"],
)
def test_each_layout_of_bmp_is_read(data, expected):
    assert_near(both_ways(data), [expected] * 2, 0)


def test_a_bmp_that_is_cut_off_or_too_large_is_refused():
    data = saved(flat(CLAY), "BMP")
    for length in range(0, len(data), 13):
        with pytest.raises(touchup.DataError):
            touchup.Image.from_encoded(data[:length])
    with pytest.raises((touchup.LimitError, touchup.DataError)):
        touchup.Image.from_encoded(data[:18] + struct.pack("<ii", 60_000, 60_000) + data[26:])


@pytest.mark.parametrize("key", [0, 40000])
def test_sixteen_bit_grey_keeps_its_transparent_level(key):
    levels = np.array([[0, 1, 40000, 40001]], np.uint16)
    data, expected = saved(Image.fromarray(levels), "PNG", transparency=key), 255 * (levels != key)
    assert_near(both_ways(data)[..., 3], [expected] * 2, 0)
    from_pillow = touchup.Image(Image.open(io.BytesIO(data)))
    assert_near(drawn(recorded("draw_image", from_pillow), "transparent")[:1, :4, 3], expected, 0)
