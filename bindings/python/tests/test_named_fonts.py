"""Fonts that are found by their family, the default font, and text that is fitted to each view's pixels."""

import ast
import os
import pickle

import numpy as np
import pytest
from made_fonts import made_font
from support import CPU, FONT_FILE, HEIGHT, WIDTH, recorded, run_python

import touchup
from touchup import Transform

# At 1,000 units to the em, each letter is a box of 500 x 700.
BOXES = touchup.Font(made_font("Boxes", 500))


def alphas(renderer, scene, view=None):
    with renderer.canvas(WIDTH, HEIGHT, "transparent") as canvas:
        canvas.view = view
        canvas.add(scene)
        canvas.render()
        return canvas.to_numpy()[..., 3].astype(int)


@pytest.mark.skipif(not os.path.exists("/proc/self/maps"), reason="it needs Linux and its fontconfig")
def test_the_systems_fonts_are_found_by_family_and_give_a_default(tmp_path):
    (tmp_path / "plain.ttf").write_bytes(made_font("Plain", 110))
    (tmp_path / "wide.ttf").write_bytes(made_font("Wide", 150, "A中"))
    alias = '<alias binding="strong"><family>sans-serif</family><prefer><family>Plain</family></prefer></alias>'
    folders = f"<dir>{tmp_path}</dir><dir>{FONT_FILE.parent}</dir><cachedir>{tmp_path}/cache</cachedir>"
    (tmp_path / "fonts.conf").write_text(f"<fontconfig>{folders}{alias}</fontconfig>")
    program = """
        import touchup
        def width(text):
            scene = touchup.Scene()
            scene.text(text, size=1000)
            return round(scene.bounds.x1)
        named = touchup.Font.named
        print([named("DejaVu Sans").measure("Hi", 2048), named("dejavu sans", "bold").measure("Hi", 2048)])
        print([named().family, width("AA"), width("A\\u4e2d")])
    """
    output = run_python(program, env={**os.environ, "FONTCONFIG_FILE": str(tmp_path / "fonts.conf")})
    assert list(map(ast.literal_eval, output.splitlines())) == [[1540 + 569, 1714 + 702], ["Plain", 220, 260]]


def test_a_collection_finds_the_nearest_weight_as_css_does():
    faces = [made_font("Own", weight, usWeightClass=weight) for weight in (300, 500, 800)]
    fonts = touchup.FontCollection(map(touchup.Font, faces), system_fonts=False)
    found = [fonts.find("Own", weight).measure("A", 1000) for weight in (100, 400, 600, "bold", 1000)]
    assert found == [300, 500, 800, 800, 800]
    assert pickle.loads(pickle.dumps(fonts.find("serif", style="italic"))).family == "Own"
    assert recorded("text", "AA", size=1000, fonts=fonts).bounds.x1 == pytest.approx(1000)
    for arguments, words in [(["Other"], "Other"), (["Own", 0], "weight"), (["Own", 400, "wavy"], "style")]:
        with pytest.raises(touchup.ArgumentError, match=words):
            fonts.find(*arguments)


@pytest.mark.parametrize("scale", [1, 1.25, 1.5, 2.25])
def test_hinted_text_is_sharp_at_each_views_scale(renderer, font, scale):
    paragraph = touchup.Paragraph("E", font, size=13, hinting=True)
    for scene in (recorded("text", "E", font.hinted(13), 13, 2, 15), recorded("paragraph", paragraph, 2, 3)):
        pixels = alphas(renderer, scene, (scale, 0, 0, scale, 0, 0.3))
        # Down the middle of the letter, its top and its foot lie between rows.
        column = np.trim_zeros(pixels[:, int(6.5 * scale)])
        assert min(column[0], column[-1]) >= 230
        assert len(column) == pytest.approx(13 * scale * 1493 / 2048, abs=1)


@pytest.mark.parametrize(("size", "zoom", "gain"), [(16, 1, 0.4), (4, 3, 0.4), (13, 2, 0.2), (40, 1, 0), (10, 4, 0)])
def test_contrast_thickens_stems_by_the_size_that_they_show_at(renderer, size, zoom, gain):
    fonts = touchup.FontCollection([BOXES], system_fonts=False)
    paragraph = touchup.Paragraph("A", size=size, family="Boxes", fonts=fonts, contrast=1)
    for scene in (recorded("text", "A", BOXES.with_contrast(1), size, 2, size), recorded("paragraph", paragraph, 2, 0)):
        widest = alphas(renderer, scene, Transform.scale(zoom)).sum(1).max() / 255
        assert widest == pytest.approx(size * zoom / 2 + gain, abs=0.03)


def test_contrast_survives_derivation_pickling_and_encoding(font):
    dark = font.with_contrast(0.5)
    assert [it.contrast for it in (font, dark.hinted(9), pickle.loads(pickle.dumps(dark)))] == [0, 0.5, 0.5]
    assert dark.measure("Hi", 2048) == 1540 + 569
    scene, view = recorded("text", "Hi", dark.hinted(9), 9, 2, 20), Transform.scale(1.5)
    assert (alphas(CPU, touchup.Scene.from_bytes(scene.to_bytes()), view) == alphas(CPU, scene, view)).all()
    for wrong in (-0.1, 2, np.nan):
        with pytest.raises(touchup.ArgumentError, match="contrast"):
            font.with_contrast(wrong)
        with pytest.raises(touchup.ArgumentError, match="contrast"):
            touchup.Paragraph("A", font, contrast=wrong)
