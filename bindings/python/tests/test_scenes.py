import copy
import io
import math
import multiprocessing
import pickle

import numpy as np
import pytest
from fontTools.ttLib import TTFont
from numpy.testing import assert_array_equal
from PIL import Image
from support import BLACK, BLUE, FONT_FILE, RED, WHITE, drawn, ink, picture_of, recorded

import touchup

BOX = [(10, 10), (30, 10), (30, 20), (10, 20)]
RING = "M0 0 H30 V30 H0 Z M10 10 H20 V20 H10 Z"


@pytest.mark.parametrize("path", ["M10 10 H30 V20 H10 Z", BOX, touchup.Path(BOX)], ids=type)
def test_fill_takes_each_kind_of_path(path):
    scene = recorded("fill", path, RED, transform=(2, 0, 0, 1, 0, 5))
    assert_array_equal(drawn(scene), picture_of(((20, 15, 60, 25), RED)))
    assert scene.bounds == (20, 15, 60, 25) and not scene.empty


@pytest.mark.parametrize("path", ["M10 10 H30", BOX[:2], touchup.Path(BOX[:2])], ids=type)
def test_stroke_takes_each_kind_of_path(path):
    scene = recorded("stroke", path, RED, width=4, cap="square", transform=(1, 0, 0, 1, 0, 5))
    assert_array_equal(drawn(scene), picture_of(((8, 13, 32, 17), RED)))


@pytest.mark.parametrize(
    ("method", "arguments", "options", "area"),
    [
        ("fill", (RING,), {}, 900),
        ("fill", (RING,), {"rule": "evenodd"}, 800),
        ("fill_rect", ((5, 5, 45, 35),), {"radius": 10}, 800 + 100 * math.pi),
        ("fill_circle", ((40, 35), 20), {}, 400 * math.pi),
        ("stroke_circle", ((40, 35), 20), {"width": 4}, 160 * math.pi),
        ("stroke_rect", ((10, 10, 50, 40),), {"width": 10}, 1400),
        ("stroke_rect", ((10, 10, 50, 40),), {"width": 10, "join": "bevel"}, 1350),
        ("stroke_rect", ((10, 10, 50, 40),), {"width": 2, "radius": 10}, 120 + 40 * math.pi),
        ("stroke", ("M20 20 H60 V50",), {"width": 20, "miter_limit": 1}, 1350),
        ("stroke", ("M20 20 H60",), {"width": 20, "cap": "round"}, 800 + 100 * math.pi),
        ("stroke", ([(0, 9), (9, 9), (np.nan, 9), (20, 9), (31, 9)],), {"width": 2, "skip_nan": True}, 40),
    ],
)
def test_areas(method, arguments, options, area):
    assert ink(recorded(method, *arguments, "black", **options)) == pytest.approx(area, rel=0.01)


@pytest.mark.parametrize("clip", [(10, 10, 30, 20), np.array([10, 10, 30, 20]), BOX, "M10 10 H30 V20 H10"], ids=type)
def test_a_layer_clips_until_its_block_ends_even_by_an_exception(scene, clip):
    with pytest.raises(KeyError), scene.layer(clip=clip):
        scene.fill_rect((0, 0, 99, 15), RED)
        raise KeyError
    scene.fill_rect((50, 50, 60, 60), BLUE)
    assert_array_equal(drawn(scene), picture_of(((10, 10, 30, 15), RED), ((50, 50, 60, 60), BLUE)))


def test_a_layer_fades_as_one_picture(scene):
    with scene.layer(RING, alpha=0.2, clip_rule="evenodd", clip_transform=(1, 0, 0, 1, 5, 0)):
        scene.fill_rect((0, 0, 99, 99), RED)
        scene.fill_rect((0, 0, 99, 99), BLACK)
    assert_array_equal(drawn(scene), picture_of(((5, 0, 35, 30), (204, 204, 204, 255)), ((15, 10, 25, 20), WHITE)))


@pytest.mark.parametrize("duplicate", [touchup.Scene.copy, copy.copy, copy.deepcopy])
def test_copies_are_snapshots(scene, duplicate):
    original = recorded("fill_rect", (0, 0, 5, 5), RED)
    scene.draw(duplicate(original), (1, 0, 0, 1, 10, 0))
    twin = duplicate(original)
    original.clear()
    assert original.empty and twin.bounds == (0, 0, 5, 5)
    assert_array_equal(drawn(scene), picture_of(((10, 0, 15, 5), RED)))


@pytest.mark.parametrize("source", [FONT_FILE, str(FONT_FILE), FONT_FILE.read_bytes()], ids=type)
def test_a_font_reports_what_its_tables_say(source):
    font = pickle.loads(pickle.dumps(touchup.Font(source)))
    with TTFont(FONT_FILE) as tables:
        em, advance, lines = tables["head"].unitsPerEm, tables["hmtx"]["H"][0], tables["hhea"]
        assert (font.glyph_count, font.index) == (tables["maxp"].numGlyphs, 0)
        assert font.metrics(em) == (lines.ascent, -lines.descent, lines.lineGap)
        assert font.measure("H\nHHH\r\nHH", em) == 3 * advance
        ids, positions, width = font.shape("HH", em)
        assert ids.tolist() == [tables.getGlyphID("H")] * 2
        assert (positions.tolist(), width) == ([[0, 0], [advance, 0]], 2 * advance)
    assert font.shape("", 10).positions.shape == (0, 2)


def test_text_stands_on_its_baselines(font):
    one = recorded("text", "H", font, size=20, x=8, y=25, paint="black")
    assert one.bounds.y1 == pytest.approx(25) and 8 < one.bounds.x0 < 11
    assert recorded("text", "H\r\nH", font, 20, 8, 25).bounds.y1 == pytest.approx(25 + font.metrics(20).line_height)
    ids, positions, _ = font.shape("H", 20)
    assert_array_equal(drawn(recorded("glyphs", ids, positions, font, 20, transform=(1, 0, 0, 1, 8, 25))), drawn(one))
    assert ink(one) > 50


def test_bytes_and_pickles_draw_the_same(scene, font):
    scene.text("Hello", font, 20, 5, 30)
    scene.fill_circles([(20, 50), (60, 50)], [5, 9], ["red", "blue"])
    scene.stroke_lines([(0, 0, 99, 60)], "green")
    encoded = scene.to_bytes()
    for twin in *map(touchup.Scene.from_bytes, [encoded, bytearray(encoded)]), pickle.loads(pickle.dumps(scene)):
        assert_array_equal(drawn(twin), drawn(scene))


def test_a_scene_larger_than_the_first_guess_is_encoded_whole(monkeypatch):
    scene = recorded("fill_rect", (1, 2, 3, 4), RED)
    encoded = scene.to_bytes()
    monkeypatch.setattr(touchup._encoding, "_USUAL_BYTES", 1)
    assert scene.to_bytes() == encoded


def test_every_truncation_is_refused():
    encoded = recorded("fill_circle", (9, 9), 5, RED).to_bytes()
    for length in range(len(encoded)):
        with pytest.raises(touchup.DataError):
            touchup.Scene.from_bytes(encoded[:length])


def test_scenes_travel_to_a_worker_and_back():
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        scene = pool.apply(touchup.Scene.copy, [recorded("fill_rect", (1, 2, 30, 40), RED)])
        with pytest.raises(touchup.DataError):
            pool.apply(touchup.Scene.from_bytes, [b"no scene"])
    assert_array_equal(drawn(scene), picture_of(((1, 2, 30, 40), RED)))


def test_a_notebook_shows_all_of_a_scene(scene):
    assert scene._repr_png_() is None
    scene.fill_rect((-20, 500, 10, 520), RED)
    assert_array_equal(Image.open(io.BytesIO(scene._repr_png_())), np.full((20, 30, 4), RED))
    assert Image.open(io.BytesIO(recorded("fill_rect", (0, 0, 2**20, 2**19), RED)._repr_png_())).size == (1024, 512)
