import re
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np

import touchup

ROOT = Path(__file__).resolve().parents[3]
FONT_FILE = ROOT / "target/fonts/DejaVuSans.ttf"

# No multiple of the 16 px tile.
WIDTH, HEIGHT = 100, 70
RED, BLUE, WHITE, BLACK = (255, 0, 0, 255), (0, 0, 255, 255), (255, 255, 255, 255), (0, 0, 0, 255)

CPU = touchup.Renderer("cpu")


def drawn(scene, background="white"):
    with CPU.target(WIDTH, HEIGHT) as target:
        CPU.submit(scene, target, background=background)
        return target.to_numpy()


def recorded(method, *arguments, **options):
    scene = touchup.Scene()
    getattr(scene, method)(*arguments, **options)
    return scene


def picture_of(*boxes, background=WHITE):
    """What whole-pixel `(rect, color)` pairs look like, painted by numpy."""
    pixels = np.full((HEIGHT, WIDTH, 4), background, np.uint8)
    for (x0, y0, x1, y1), color in boxes:
        pixels[y0:y1, x0:x1] = color
    return pixels


def ink(scene):
    """The area that an opaque scene covers."""
    return drawn(scene, "transparent")[..., 3].sum() / 255


def python_blocks(page):
    return re.findall(r"^```python\n(.*?)^```", (ROOT / page).read_text(encoding="utf-8"), re.M | re.S)


def run_python(source, python=sys.executable, **options):
    """Run a program that must end cleanly and quietly, and return what it printed. The timeout only ends a hang."""
    command = [python, "-c", textwrap.dedent(source)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120, **options)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout
