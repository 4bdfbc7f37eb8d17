"""Exports look like their scenes. `make export-compare` tries many more, and in Chromium too."""

import io
import runpy

import PIL.Image
import pytest
from support import CPU, FONT_FILE, ROOT, recorded

import touchup

likeness, readers, scenes = (
    runpy.run_path(str(ROOT / f"scripts/{name}.py")) for name in ("likeness", "export_readers", "export_scenes")
)
SAMPLE = {kind: scenes["probe"](kind) for kind in scenes["KINDS"]}
SAMPLE |= {f"mixed {seed}": scenes["mixed"](seed)[0] for seed in range(8)}
ZOOM = 2


def sized(*call, **options):
    scene = recorded(*call, **options)
    scene.size = 96, 64
    return scene


def in_units_of(unit):
    ramp = touchup.LinearGradient((0, 0), (96 / unit, 0), ["red", "blue"])
    return sized("fill_rect", (0, 0, 96 / unit, 64 / unit), ramp, transform=touchup.Transform.scale(unit))


def blended_layer():
    scene = sized("fill_rect", (0, 0, 96, 40), "orange")
    with scene.layer(blend="multiply"):
        scene.fill_rect((10, 10, 60, 60), "teal")
        scene.fill_rect((30, 20, 90, 50), "pink")
    return scene


def photo_as_mask():
    PIL.Image.linear_gradient("L").convert("RGB").save(file := io.BytesIO(), "JPEG")
    photo = touchup.Image.from_encoded(file.getvalue())
    scene = sized("draw_image", photo, (0, 0, 30, 64))
    with scene.layer(mask=recorded("draw_image", photo, (30, 0, 96, 64)), mask_mode="luminance"):
        scene.fill_rect((30, 0, 96, 64), "teal")
    return scene


DOT_AND_LINE = touchup.Path("M20 30 L20 30 M50 30 L80 30")
SPOKES = touchup.SweepGradient((48, 32), ["red", "blue", "lime", "white", "red"], 0, 0.25, "repeat")
SAMPLE |= {
    "blended layer": blended_layer(),
    "photo as mask": photo_as_mask(),
    "square dot": sized("stroke", DOT_AND_LINE, "red", width=24, cap="square"),
    "tiny units": in_units_of(1e-9),
    "vast units": in_units_of(1e9),
    "vast text": sized("text", "H", touchup.Font(FONT_FILE), 1e5, -9800, 40),
    "far circle": sized("fill_circle", (48, 1e7 + 30), 1e7, "red"),
    "many spokes": sized("fill_rect", (0, 0, 96, 64), SPOKES),
    "nine slices": sized("draw_nine_slice", scenes["Dice"](1).image(), (3, 3, 90, 60), 8),
}


def agree(first, second):
    return likeness["agree"](likeness["wrong_pixels"](first, second))


def picture(scene):
    return readers["own_picture"](CPU, scene, ZOOM)


@pytest.mark.parametrize("name", SAMPLE)
def test_poppler_draws_the_pdf_alike(name):
    scene, on_paper = SAMPLE[name], readers["on_paper"]
    own, pdf = on_paper(picture(scene)), scene.to_pdf(resolution=ZOOM)
    assert any(agree(own, on_paper(readers["pdf_picture"](pdf, reader, ZOOM))) for reader in readers["PDF_READERS"])


@pytest.mark.parametrize("name", SAMPLE)
def test_the_svg_reads_back_alike(name):
    scene = SAMPLE[name]
    assert agree(picture(scene), picture(touchup.Scene.from_svg(scene.to_svg(resolution=ZOOM))))


def far_gradient():
    ramp = touchup.LinearGradient((10, 0), (80, 0), ["red", "blue"])
    return sized("fill_rect", (10, 1e5 + 10, 80, 1e5 + 50), ramp, transform=(1, 0, 0, 1, 0, -1e5))


@pytest.mark.parametrize("reader", readers["PDF_READERS"])
@pytest.mark.parametrize(
    "scene", [far_gradient(), sized("stroke", "M10 30 H90", "red", width=12, cap="square", dash=[0, 20])]
)
def test_each_reader_draws_what_one_of_them_is_apt_to_lose(scene, reader):
    on_paper = readers["on_paper"]
    assert agree(on_paper(picture(scene)), on_paper(readers["pdf_picture"](scene.to_pdf(), reader, ZOOM)))


def test_the_judge_sees_each_kind():
    for kind in scenes["KINDS"]:
        bare = scenes["page"](scenes["Dice"](f"{kind} 0"))
        assert not agree(picture(bare), picture(SAMPLE[kind])), kind


def test_a_nine_slice_panel_keeps_its_own_pixels():
    assert touchup.Document.pdf(SAMPLE["nine slices"]).rasterized == []
