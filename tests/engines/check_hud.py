"""Usage: check_hud.py PROGRAM_FOLDER FONT_FILE

Runs examples-c/hud over frames of three formats. Each widget must be right in each, and all three must look the same.
"""

import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from harness import OUT, VALIDATED, assert_near, load, run, xvfb
from hud_widgets import CHECKS, HEIGHT, WIDTH, Shot

FRAMES = 3


def srgb_levels(light):
    """As a display without HDR shows it."""
    light = light.astype(float).clip(0, 1)
    return 255 * np.where(light < 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)


def read_bgra8(path):
    return np.fromfile(path, np.uint8).reshape(HEIGHT, WIDTH, 4)[..., 2::-1].astype(float)


def read_rgba16f(path):
    return srgb_levels(np.fromfile(path, np.float16).reshape(HEIGHT, WIDTH, 4)[..., :3])


def read_b10g11r11(path):
    # Each channel is a half float without its sign and its lowest bits.
    words = np.fromfile(path, np.uint32).reshape(HEIGHT, WIDTH)
    halves = np.dstack([(words & 0x7FF) << 4, (words >> 11 & 0x7FF) << 4, words >> 22 << 5])
    return srgb_levels(halves.astype(np.uint16).view(np.float16))


# A format's reader, and the most levels that lie between two of its values. Blue's five bits make 2.6 just above 0.5.
FORMATS = {"bgra8": (read_bgra8, 1), "rgba16f": (read_rgba16f, 0.2), "b10g11r11": (read_b10g11r11, 2.6)}


def shoot(program, font, name, variables):
    prefix = OUT / ("hud" if name == "bgra8" else f"hud-{name}")
    run([program, font, str(FRAMES), prefix, name], VALIDATED | variables)
    read, step = FORMATS[name]
    shot = Shot(read(f"{prefix}.raw"), read(f"{prefix}-scene.raw"), step, FRAMES - 1, font)
    assert_near(load(f"{prefix}.png")[..., :3], shot.frame, 1, f"the screenshot of {name}")
    return shot


def main(programs, font):
    # Compiling shaders takes most of the time. The third run finds them in the driver's cache.
    with xvfb() as (window, _), ThreadPoolExecutor(2) as pool:
        runs = {
            "bgra8": pool.submit(shoot, programs / "hud", font, "bgra8", window),
            "rgba16f": pool.submit(shoot, programs / "hud-headless", font, "rgba16f", {}),
            "b10g11r11": pool.submit(shoot, programs / "hud-headless", font, "b10g11r11", {}),
        }
        shots = {name: pending.result() for name, pending in runs.items()}

    for name, shot in shots.items():
        print(f"checking the HUD over {name}")
        for check in CHECKS:
            check(shot)

    first = shots.pop("bgra8")
    for name, shot in shots.items():
        # Each format rounds twice: the game's picture, and the result.
        assert_near(shot.frame, first.frame, 2 * (first.step + shot.step), f"the HUD over {name}, against bgra8,")


if __name__ == "__main__":
    OUT.mkdir(parents=True, exist_ok=True)
    main(Path(sys.argv[1]).resolve(), sys.argv[2])
