"""Exports the gallery and random scenes, has poppler and Chromium draw them, and compares with Touchup's pictures.

It fails if Chromium differs, or both of poppler's rasterisers, in over a twentieth of the scenes.
"""

import argparse
import collections
import runpy
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import export_scenes
import likeness
import numpy as np
import PIL.Image
from chromium import Chromium
from export_readers import PDF_READERS, Picture, on_paper, own_picture, pdf_picture
from svg_browser import FAMILIES

import touchup

ZOOM = 2
LEAST_SHARE = 0.95
GALLERY = Path(__file__).parents[1] / "examples-python/gallery.py"


def gallery(renderer: touchup.Renderer) -> touchup.Scene:
    with tempfile.TemporaryDirectory() as folder:
        scene: touchup.Scene = runpy.run_path(str(GALLERY))["draw"](renderer, f"{folder}/gallery.png").to_scene()
    return scene


def scenes(renderer: touchup.Renderer, options: argparse.Namespace) -> Iterator[tuple[str, touchup.Scene]]:
    seeds = range(options.first, options.first + options.count)
    if options.kinds is not None:
        for kind in options.kinds or export_scenes.KINDS:
            yield from ((f"{kind}-{seed}", export_scenes.probe(kind, seed)) for seed in seeds)
        return
    yield "gallery", gallery(renderer)
    for seed in seeds:
        scene, kinds = export_scenes.mixed(seed)
        yield "-".join([str(seed), *kinds]), scene


def pairs(scene: touchup.Scene, own: Picture, browser: Chromium) -> dict[str, tuple[Picture, Picture]]:
    """For each reader, what it should show and what it does."""
    pdf = scene.to_pdf(resolution=ZOOM)
    found = {reader: (on_paper(own), on_paper(pdf_picture(pdf, reader, ZOOM))) for reader in PDF_READERS}
    if not browser.load(scene.to_svg(resolution=ZOOM).encode()):
        raise RuntimeError("Chromium refuses the SVG")
    return found | {"chromium": (own, browser.picture(own.shape[1], own.shape[0]))}


def save_sheet(path: Path, own: Picture, pictures: list[Picture], wrong: list[np.ndarray]) -> None:
    """Touchup's picture and each reader's, over the pixels in which they differ."""
    marks = [np.where(each[..., None], (255, 0, 0, 255), 255).astype(np.uint8) for each in wrong]
    rows = [[on_paper(picture) for picture in [own, *pictures]], [np.full_like(own, 255), *marks]]
    PIL.Image.fromarray(np.vstack([np.hstack(row) for row in rows])).save(path, compress_level=1)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=200, help="the number of seeds")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--kinds", nargs="*", help="one draw in each scene, of these kinds or of all")
    parser.add_argument("--pictures", type=Path, help="a folder for the scenes that differ")
    options = parser.parse_args()
    renderer, total = touchup.Renderer("cpu"), 0
    agreed: collections.Counter[str] = collections.Counter()
    with Chromium(FAMILIES) as browser:
        for name, scene in scenes(renderer, options):
            own = own_picture(renderer, scene, ZOOM)
            found = pairs(scene, own, browser)
            wrong = {reader: likeness.wrong_pixels(*pair) for reader, pair in found.items()}
            alike = {reader for reader in found if likeness.agree(wrong[reader])}
            total += 1
            agreed.update([*alike, *(["either poppler"] if alike & set(PDF_READERS) else [])])
            if len(alike) < len(found):
                print(name, *(f"{reader} {wrong[reader].sum()}" for reader in found if reader not in alike), sep=", ")
                if options.pictures:
                    options.pictures.mkdir(parents=True, exist_ok=True)
                    pictures = [theirs for _, theirs in found.values()]
                    save_sheet(options.pictures / f"{name}.png", own, pictures, list(wrong.values()))
    for reader in [*PDF_READERS, "either poppler", "chromium"]:
        print(f"{reader}: {agreed[reader]} of {total} agree")
    return int(min(agreed["either poppler"], agreed["chromium"]) < LEAST_SHARE * total)


if __name__ == "__main__":
    sys.exit(main())
