"""Compare Touchup with headless Chromium on every SVG below a folder, and list the files that differ."""

import argparse
import hashlib
import json
import math
import subprocess
import sys
import warnings
import zlib
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import likeness
import numpy as np
import PIL.Image
from chromium import FLAGS, Chromium, ChromiumError, Intrinsic
from numpy.typing import NDArray

import touchup

SIDE = 500
# A file that differs is drawn again this many times as large, and averaged down. That removes the error of Chromium's
# antialiasing, which moves edges by up to a quarter of a pixel, and of its small glyphs.
FINER = 4
FAMILIES = {
    "serif": "DejaVu Serif",
    "sans-serif": "DejaVu Sans",
    "monospace": "DejaVu Sans Mono",
    "cursive": "DejaVu Serif",
    "fantasy": "DejaVu Sans",
}

Picture = NDArray[np.uint8]


class Reference(NamedTuple):
    intrinsic: Intrinsic
    picture: Picture


class Difference(NamedTuple):
    summary: str
    causes: list[str]
    """Touchup's warnings, or its error."""
    sheet: PIL.Image.Image | None = None


class NoReference(Exception):
    """Chromium refuses the file, so there is nothing to agree with."""


class References:
    """Chromium's pictures. They are kept in a folder, since they take most of the time."""

    def __init__(self, browser: Chromium, folder: Path) -> None:
        # Other fonts give other pictures.
        fonts = sorted(subprocess.check_output(["fc-list", "--format=%{file}\\n"]).splitlines())
        self._browser, self._folder = browser, folder / hashlib.sha256(b"".join(fonts)).hexdigest()[:16]
        self._folder.mkdir(parents=True, exist_ok=True)

    def get(self, svg: bytes, width: int, height: int, scale: float) -> Reference:
        settings = repr((self._browser.version, FLAGS, FAMILIES, width, height, round(scale, 3)))
        key = hashlib.sha256(settings.encode() + svg).hexdigest()
        facts, png = self._folder / f"{key}.json", self._folder / f"{key}.png"
        if not facts.exists():
            if intrinsic := self._browser.load(unzipped(svg)):
                picture = self._browser.picture(width, height, zoom=1 if intrinsic.ratio else scale)
                PIL.Image.fromarray(picture).save(png, compress_level=1)
            facts.write_text(json.dumps(intrinsic))
        if not (found := json.loads(facts.read_text())):
            raise NoReference
        return Reference(Intrinsic(*found), np.asarray(PIL.Image.open(png)))


def unzipped(data: bytes) -> bytes:
    """A browser leaves gzip to the transport."""
    try:
        return zlib.decompressobj(wbits=31).decompress(data)
    except zlib.error:
        return data


def compare(renderer: touchup.Renderer, references: References, svg: bytes) -> Difference | None:
    try:
        # From bytes, since an <img> shows no linked files either.
        scene = touchup.Scene.from_svg(svg, families=FAMILIES)
        assert scene.size
        for fineness in 1, FINER:
            ours, reference = draw_both(renderer, references, svg, scene.size, fineness)
            summary = size_difference(scene.size, reference.intrinsic)
            wrong = likeness.wrong_pixels(ours, reference.picture)
            if not summary and likeness.agree(wrong):
                return None
    except touchup.Error as error:
        references.get(svg, SIDE, SIDE, 1)  # A file that both refuse is not counted.
        return Difference("refused", [str(error)])
    sheet = side_by_side(ours, reference.picture, wrong)
    return Difference(summary or f"{wrong.sum()} pixels", list(scene.warnings), sheet)


def draw_both(
    renderer: touchup.Renderer, references: References, svg: bytes, size: tuple[float, float], fineness: int
) -> tuple[Picture, Reference]:
    """Both pictures are SIDE px long, and each of their pixels is the mean of `fineness` squared."""
    side = SIDE * fineness
    scale = side / max(size)
    width, height = (max(1, round(length * scale)) for length in size)
    intrinsic, theirs = references.get(svg, width, height, scale)
    scene = touchup.Scene.from_svg(svg, width=side, height=side, families=FAMILIES)
    with renderer.target(width, height) as target:
        renderer.submit(scene, target, background="transparent")
        ours = target.to_numpy()
    return reduced(ours, fineness), Reference(intrinsic, reduced(theirs, fineness))


def reduced(picture: Picture, factor: int) -> Picture:
    return np.asarray(PIL.Image.fromarray(picture).reduce(factor))


def size_difference(size: tuple[float, float], intrinsic: Intrinsic) -> str | None:
    """Chromium may round a size to whole pixels."""
    ours = f"its size is {size[0]:g} x {size[1]:g}"
    if intrinsic.size:
        if max(abs(size[0] - intrinsic.size[0]), abs(size[1] - intrinsic.size[1])) >= 1:
            return f"{ours}, and Chromium's is {intrinsic.size[0]:g} x {intrinsic.size[1]:g}"
    elif intrinsic.ratio and not math.isclose(size[0] / size[1], intrinsic.ratio, rel_tol=1 / SIDE):
        return f"{ours}, and Chromium's ratio is {intrinsic.ratio:g}"
    return None


def side_by_side(ours: Picture, theirs: Picture, wrong: NDArray[np.bool_]) -> PIL.Image.Image:
    """Touchup's, Chromium's and the wrong pixels, over a chequerboard."""
    marks = np.where(wrong[..., None], [255, 0, 0, 255], 255).astype(np.uint8)
    pictures = np.hstack([ours, theirs, marks])
    squares = (np.indices(pictures.shape[:2]) // 10).sum(axis=0) % 2
    ground = PIL.Image.fromarray((200 + 20 * squares).astype(np.uint8)).convert("RGBA")
    return PIL.Image.alpha_composite(ground, PIL.Image.fromarray(pictures))


def compare_all(files: list[Path], folder: Path, references: References, sheets: Path | None) -> Counter[str]:
    """Prints each file that does not agree, and counts the outcomes."""
    counts = Counter[str]()
    with touchup.Renderer("cpu") as renderer:
        for file in files:
            name = file.relative_to(folder)
            try:
                difference = compare(renderer, references, file.read_bytes())
            except NoReference:
                print(f"not counted: {name}: Chromium refuses it")
                continue
            except ChromiumError as error:
                raise ChromiumError(f"{name}: {error}") from error
            if not difference:
                counts["agree"] += 1
                continue
            counts["warned" if difference.causes else "silent"] += 1
            print(f"differs: {name}: {difference.summary}")
            for cause in difference.causes or ["NO WARNING"]:
                print(f"    {cause}", flush=True)
            if sheets and difference.sheet:
                (sheets / name).parent.mkdir(parents=True, exist_ok=True)
                difference.sheet.save(sheets / f"{name}.png")
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="It fails if a file differs without a warning.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cache", type=Path, required=True, help="keeps Chromium's pictures")
    parser.add_argument("--pictures", type=Path, help="gets Touchup's and Chromium's side by side, where they differ")
    parser.add_argument("--chromium", default="chromium", help="the browser's name or path")
    args = parser.parse_args()
    warnings.simplefilter("ignore", touchup.SvgWarning)
    files = sorted(
        file for file in args.folder.rglob("*") if file.suffix.lower() in (".svg", ".svgz") and file.is_file()
    )
    try:
        with Chromium(FAMILIES, args.chromium) as browser:
            counts = compare_all(files, args.folder, References(browser, args.cache), args.pictures)
    except ChromiumError as error:
        sys.exit(str(error))
    if not (total := counts.total()):
        sys.exit(f"there is no SVG file to compare below {args.folder}")
    print(f"{counts['agree']} of {total} agree with {browser.version}, or {counts['agree'] / total:.1%}")
    print(f"{counts['warned']} differ with a warning or an error, and {counts['silent']} without")
    sys.exit(counts["silent"] > 0)


if __name__ == "__main__":
    main()
