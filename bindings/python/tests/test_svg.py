import base64
import io
import os
import pickle

import numpy as np
import pytest
from PIL import Image, ImageOps
from support import BLACK, FONT_FILE, HEIGHT, RED, WIDTH, drawn, picture_of, python_blocks, run_python

import touchup
from touchup import Scene

SQUARE = '<rect x="1" y="2" width="3" height="4" fill="red"/>'


def document(body):
    return f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}">{body}</svg>'


def test_a_str_is_text_whatever_encoding_it_declares():
    text = '<?xml version="1.0" encoding="ISO-8859-1"?>' + document('<image href="é.png" width="9" height="9"/>')
    with pytest.warns(touchup.SvgWarning, match="é"):
        Scene.from_svg(text)


def test_a_path_bytes_and_markup_give_a_scene_with_a_size(renderer, tmp_path):
    text, file = f'<svg viewBox="0 0 10 7">{SQUARE}</svg>', tmp_path / os.fsdecode(b"caf\xe9.svg")
    file.write_text(text, encoding="utf-16")
    for source in (file, str(file), text.encode(), bytearray(text.encode()), text):
        scene = Scene.from_svg(source, width=WIDTH)
        assert (scene.size, scene.warnings) == ((WIDTH, HEIGHT), [])
        with renderer.target(*scene.size) as target:
            renderer.submit(scene, target)
            assert np.array_equal(target.to_numpy(), picture_of(((10, 20, 40, 60), RED)))
    assert scene.copy().size == pickle.loads(pickle.dumps(scene)).size == (WIDTH, HEIGHT)
    assert Scene.from_svg(text, height=1.75).size == (2.5, 1.75)
    assert Scene().size is None


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ('<circle r="-1"/>', "invalid 'r'"),
        ('<path d="M0 0 L?"/>', "path parsing"),
        ('<rect width="1" height="1" fill="none" stroke="bleu"/>', "bleu"),
        ("<text>a</text>", "no font"),
    ],
)
def test_what_is_left_out_is_listed_and_warned_of(body, words):
    text = document(body + SQUARE)
    with pytest.warns(touchup.SvgWarning, match=words):
        scene = Scene.from_svg(text, system_fonts=False)
    assert words in scene.warnings[0]
    assert np.array_equal(drawn(scene), picture_of(((1, 2, 4, 6), RED)))


def test_default_values_are_not_warned_of():
    style = "letter-spacing:normal;word-spacing:normal;marker:none;filter:none;mask:none;clip-path:none;direction:ltr"
    assert Scene.from_svg(document(f'<g style="{style}">{SQUARE}<text style="{style}">a</text></g>')).warnings == []


def test_text_uses_the_hosts_fonts_families_and_languages():
    text = document('<text y="40" font-size="40" systemLanguage="de">█</text>')
    fonts = {"font_dirs": [FONT_FILE.parent], "families": {"cursive": "DejaVu Sans"}, "default_family": "cursive"}
    assert Scene.from_svg(text, system_fonts=False, **fonts).empty
    assert tuple(drawn(Scene.from_svg(text, system_fonts=False, languages=["fr", "de"], **fonts))[25, 15]) == BLACK
    assert not Scene.from_svg(text.replace("█", "M"), languages=["de"]).empty


def quarters():
    pixels = np.array([[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [0, 0, 0]]], np.uint8)
    return Image.fromarray(pixels.repeat(16, 0).repeat(32, 1))


def assert_decodes_as_pillow_does(data, levels):
    expected = np.asarray(ImageOps.exif_transpose(Image.open(io.BytesIO(data))).convert("RGBA"))
    scene = Scene.from_svg(document(f'<image href="data:image/png;base64,{base64.b64encode(data).decode()}"/>'))
    height, width, _ = expected.shape
    assert tuple(scene.bounds) == (0, 0, width, height)
    assert touchup.Image.from_encoded(data).size == (width, height)
    assert np.abs(drawn(scene, "transparent")[:height, :width].astype(int) - expected)[8::16, 8::16].max() <= levels


def saved(image, kind, **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


@pytest.mark.parametrize(
    ("kind", "mode", "options"),
    [
        *(("PNG", mode, {}) for mode in ("1", "L", "LA", "P", "RGB", "RGBA")),
        *(("JPEG", mode, {"quality": 98}) for mode in ("L", "RGB", "CMYK")),
        ("JPEG", "RGB", {"progressive": True}),
        ("GIF", "P", {"interlace": True}),
        ("WEBP", "RGB", {}),
        ("WEBP", "RGBA", {"lossless": True}),
    ],
)
def test_each_format_is_decoded(kind, mode, options):
    image = quarters().convert(mode)
    if mode.endswith("A"):
        image.putalpha(204)
    assert_decodes_as_pillow_does(saved(image, kind, **options), 3)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_a_photo_is_turned_upright(kind):
    exif = Image.Exif()
    for orientation in range(1, 9):
        exif[0x112] = orientation
        assert_decodes_as_pillow_does(saved(quarters(), kind, exif=exif), 3)


@pytest.mark.parametrize("kind", ["GIF", "JPEG", "PNG", "WEBP"])
def test_a_damaged_image_is_decoded_or_refused(kind):
    data, random, refused = saved(quarters(), kind), np.random.default_rng(5), 0
    for _ in range(200):
        damaged = bytearray(data[: random.integers(12, 2 * len(data))])
        damaged[random.integers(len(damaged))] ^= 1 << random.integers(8)
        try:
            assert min(touchup.Image.from_encoded(damaged).size) > 0
        except (touchup.DataError, touchup.LimitError):
            refused += 1
    assert refused


def test_bytes_read_files_only_in_a_named_folder(tmp_path):
    quarters().save(tmp_path / "a.png")
    text = document(f'<image href="{tmp_path / "a.png"}"/>').encode()
    with pytest.warns(touchup.SvgWarning, match="resource_dir"):
        assert Scene.from_svg(text).empty
    assert tuple(Scene.from_svg(text, resource_dir=tmp_path).bounds) == (0, 0, 64, 32)


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"source": "absent.svg"}, touchup.MissingFileError, "absent.svg"),
        ({"source": b"<svg"}, touchup.DataError, "well-formed"),
        ({"source": 7}, touchup.ArgumentTypeError, "source"),
        ({"width": 0}, touchup.ArgumentError, "width"),
        ({"height": float("nan")}, touchup.ArgumentError, "height"),
        ({"font_dirs": "fonts"}, touchup.ArgumentTypeError, "font_dirs"),
        ({"font_dirs": ["absent"]}, touchup.MissingFileError, "font_dirs"),
        ({"families": {"sans": "A"}}, touchup.ArgumentError, "sans-serif"),
        ({"languages": "en"}, touchup.ArgumentTypeError, "languages"),
    ],
)
def test_bad_arguments_are_named(arguments, error, words):
    with pytest.raises(error, match=words):
        Scene.from_svg(**{"source": b"<svg/>", **arguments})


def test_the_svg_page_runs(tmp_path):
    (tmp_path / "icon.svg").write_text(document(SQUARE))
    run_python("\n".join(python_blocks("docs/svg.md")), cwd=tmp_path)
    with Image.open(tmp_path / "icon.png") as icon:
        assert icon.size == (500, 350)
