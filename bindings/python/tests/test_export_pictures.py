"""Exports look like their scenes. `make export-compare` tries many more, and in Chromium too."""

import runpy

import pytest
from support import CPU, ROOT

import touchup

likeness, readers, scenes = (
    runpy.run_path(str(ROOT / f"scripts/{name}.py")) for name in ("likeness", "export_readers", "export_scenes")
)
SAMPLE = {kind: scenes["probe"](kind) for kind in scenes["KINDS"]}
SAMPLE |= {f"mixed {seed}": scenes["mixed"](seed)[0] for seed in range(8)}
ZOOM = 2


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


def test_the_judge_sees_each_kind():
    for kind in scenes["KINDS"]:
        bare = scenes["page"](scenes["Dice"](f"{kind} 0"))
        assert not agree(picture(bare), picture(SAMPLE[kind])), kind
