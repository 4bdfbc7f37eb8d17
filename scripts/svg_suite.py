"""Render each SVG of the resvg test suite, for its judge: svg_suite.py SUITE OUTPUT BACKEND."""

import argparse
import math
import warnings
from pathlib import Path

import touchup

WIDTH = 500
FAMILIES = {
    "serif": "Noto Serif",
    "sans-serif": "Noto Sans",
    "monospace": "Noto Mono",
    "cursive": "Yellowtail",
    "fantasy": "Sedgwick Ave Display",
}


def render(renderer: touchup.Renderer, source: Path, suite: Path, output: Path) -> list[str]:
    """Returns the warnings."""
    scene = touchup.Scene.from_svg(
        source,
        width=WIDTH,
        font_dirs=[suite / "fonts"],
        system_fonts=False,
        families=FAMILIES,
        default_family="Noto Sans",
        resource_dir=suite,
    )
    assert scene.size
    with renderer.canvas(WIDTH, math.ceil(scene.size[1]), background="transparent") as canvas:
        canvas.add(scene)
        canvas.render()
        output.parent.mkdir(parents=True, exist_ok=True)
        canvas.save(output)
    return list(scene.warnings)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", type=Path)
    parser.add_argument("output", type=Path, help="gets the pictures, and warnings.txt")
    parser.add_argument("backend", choices=["cpu", "gpu"])
    args = parser.parse_args()
    warnings.simplefilter("ignore", touchup.SvgWarning)
    tests, lines = args.suite / "tests", list[str]()
    with touchup.Renderer(args.backend) as renderer:
        for source in sorted(tests.rglob("*.svg")):
            name = source.relative_to(tests)
            try:
                found = render(renderer, source, args.suite, args.output / name.with_suffix(".png"))
                lines += [f"{name}: {warning}\n" for warning in found]
            except touchup.Error as error:
                print(f"refused: {name}: {error}")
    (args.output / "warnings.txt").write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
