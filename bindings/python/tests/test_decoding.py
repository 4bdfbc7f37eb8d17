"""Image files that are cut off, and whole ones that are unusual."""

import base64
import io
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import drawn, recorded

import touchup

NOISE = np.random.default_rng(1).integers(0, 256, (24, 40, 3), np.uint8)
JPEG_END, PNG_END_BYTES = b"\xff\xd9", 12

JPEGS = [{}, {"progressive": True}, {"restart_marker_blocks": 1}, {"optimize": True, "subsampling": 0}]


def saved(kind: str, **options: object) -> bytes:
    Image.fromarray(NOISE).save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def decoded(data: bytes) -> np.ndarray:
    return drawn(recorded("draw_image", touchup.Image.from_encoded(data)))[:24, :40, :3]


def png_chunk(kind: bytes, content: bytes) -> bytes:
    return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))


@pytest.mark.parametrize(
    ("kind", "options", "spare_bytes"),
    [
        *(("JPEG", options, len(JPEG_END)) for options in JPEGS),
        ("PNG", {}, PNG_END_BYTES),
        ("GIF", {}, 4),
        ("WEBP", {}, 4),
        ("WEBP", {"lossless": True}, 4),
    ],
)
def test_a_file_that_is_cut_off_anywhere_is_refused(kind: str, options: dict, spare_bytes: int) -> None:
    data = saved(kind, **options)
    for length in range(len(data) - spare_bytes):
        with pytest.raises(touchup.DataError):
            touchup.Image.from_encoded(data[:length])


@pytest.mark.parametrize("options", JPEGS)
def test_a_cut_jpeg_is_refused_though_bytes_follow(options: dict) -> None:
    data = saved("JPEG", **options)
    with pytest.raises(touchup.DataError, match="cut off"):
        touchup.Image.from_encoded(data[:-100])
    # A progressive scan that an end marker stops only lacks detail, and the decoder does not notice.
    for filler in [bytes(1000)] if "progressive" in options else [bytes(1000), JPEG_END]:
        with pytest.raises(touchup.DataError):
            touchup.Image.from_encoded(data[:-100] + filler)


@pytest.mark.parametrize("kind", ["GIF", "JPEG", "PNG", "WEBP"])
def test_an_svg_leaves_out_an_image_that_is_cut_off(tmp_path: Path, kind: str) -> None:
    data = saved(kind)[:-100]
    (tmp_path / "cut").write_bytes(data)
    for link in "cut", "data:image/png;base64," + base64.b64encode(data).decode():
        with pytest.warns(touchup.SvgWarning, match="left out"):
            assert touchup.Scene.from_svg(f'<svg><image href="{link}"/></svg>', resource_dir=tmp_path).empty


@pytest.mark.parametrize("options", JPEGS)
def test_a_whole_jpeg_opens_despite_stray_bytes(options: dict) -> None:
    data = saved("JPEG", **options)
    tables = data.index(b"\xff\xdb")
    for odd in (
        data + bytes(100),
        data + b"a trailer",
        data + data[:700],
        data[:tables] + b"stray" + data[tables:],
        data[:-2] + bytes(40) + JPEG_END,
    ):
        assert np.array_equal(decoded(odd), decoded(data))


def test_a_file_that_lacks_only_its_end_marker_opens() -> None:
    png, jpeg = saved("PNG"), saved("JPEG")
    for lost in range(1, PNG_END_BYTES + 1):
        assert np.array_equal(decoded(png[:-lost]), NOISE)
    for lost in 1, 2:
        assert np.array_equal(decoded(jpeg[:-lost]), decoded(jpeg))


def test_a_png_that_stops_between_chunks_of_pixels_is_refused() -> None:
    png = saved("PNG")
    start = png.index(b"IDAT")
    with pytest.raises(touchup.DataError):
        touchup.Image.from_encoded(png[: start - 4] + png_chunk(b"IDAT", png[start + 4 : start + 1000]))


@pytest.mark.parametrize("kind", [b"tEXt", b"iTXt", b"eXIf", b"iCCP", b"prVt"])
def test_a_png_with_70_mb_of_metadata_opens(kind: bytes) -> None:
    png = saved("PNG")
    pixels = png.index(b"IDAT") - 4
    metadata = png_chunk(kind, b"Comment\0\0\0\0\0" + b"x" * 70_000_000)
    assert np.array_equal(decoded(png[:pixels] + metadata + png[pixels:]), NOISE)
