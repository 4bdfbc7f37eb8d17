"""Runs real clients on a wlr_scene compositor, on pixman and on Touchup, and compares grim's screenshots.

Usage: screenshots.py PROGRAMS_FOLDER. It leaves the screenshots there.
"""

import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from desktop import IN_DEBIAN_13, PATIENCE, Desktop, Output, Window, desktop
from numpy.typing import NDArray
from PIL import Image

Pixels = NDArray[np.int16]
PROGRAMS = Path(sys.argv[1]).resolve()
WIDTH, HEIGHT = 900, 600
# The terminal prints a cell of this colour last.
MARKER = (1, 254, 3)


def terminal() -> list[str]:
    text = r"\033[?25l$ ls\n\033[1;34mbindings\033[0m  \033[4mREADME.md\033[0m\n\033[38;2;1;254;3m\342\226\210"
    options = [f"--override={setting}" for setting in ("font=DejaVu Sans Mono:size=11", "colors.alpha=0.8")]
    command = ["foot", "--config=/dev/null", "--log-level=error", "--window-size-pixels=300x160", *options]
    return [*command, "sh", "-c", f"printf '{text}'; read -r line"]


def animation(*command: str) -> list[str]:
    return ["env", f"LD_PRELOAD={PROGRAMS / 'unseeded.so'}", *command]


# A source box at a fraction of a pixel, and a destination of another size. Both complain of missing cursors.
CROPPED = Window(["sh", "-c", "exec weston-scaler -s 2>/dev/null"], 20, 400)
STRETCHED = Window(["sh", "-c", "exec weston-scaler -d 2>/dev/null"], 660, 280)
FADED = Window(animation("weston-simple-shm"), 380, 340, opacity=0.6)
PLAIN = Window(animation("weston-simple-shm"), 200, 60)
# Its border is opaque, and must not lie on another animation. At a fractional scale wlr_scene takes that for a pixel
# wider, so the picture would depend on which window drew last.
BALL = Window(animation("weston-simple-damage", "--width=200", "--height=160"), 460, 100)
TURNED_BALL = Window([*BALL.command, "--transform=flipped-270"], 680, 60)
# Its frame is made of subsurfaces, and it follows fractional scales.
TERMINAL = Window(terminal(), 20, 40)
SIZES = [
    (PLAIN, 250, 250),
    (BALL, 200, 160),
    (TURNED_BALL, 200, 160),
    (CROPPED, 55, 77),
    (FADED, 250, 250),
    (STRETCHED, 220, 308),
]
WINDOWS = [*(window for window, _, _ in SIZES), TERMINAL]
ANIMATIONS = [PLAIN, BALL, TURNED_BALL, FADED]


def screenshot(running: Desktop, output: int, path: Path) -> Pixels:
    """Waits until the terminal's text is on the screen."""
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        command = [*IN_DEBIAN_13, "grim", "-l1", "-o", f"HEADLESS-{output + 1}", str(path)]
        subprocess.run(command, env=running.environment, check=True, timeout=PATIENCE)
        pixels = np.asarray(Image.open(path).convert("RGB"), np.int16)
        if (pixels == MARKER).all(axis=2).any():
            return pixels
    raise RuntimeError("the terminal's text never showed")


def screenshots(renderer: str, name: str, outputs: list[Output]) -> list[Pixels]:
    with desktop(PROGRAMS, [f"-r{renderer}", "-j2", "-n6"], outputs, WINDOWS) as running:
        for _ in ANIMATIONS:
            running.expect("stopped")
        return [
            screenshot(running, index, PROGRAMS / f"{name}-{index}-{renderer}.png") for index in range(len(outputs))
        ]


def allowed_levels(scale: float) -> Pixels:
    """How far each pixel may be from pixman's."""
    allowed = np.zeros((round(HEIGHT * scale), round(WIDTH * scale)), np.int16)
    for window, width, height in SIZES:
        x0, y0, x1, y1 = (int(scale * each + 0.5) for each in (window.x, window.y, window.x + width, window.y + height))
        inside = allowed[y0:y1, x0:x1]
        if scale != 1 or window in (CROPPED, STRETCHED):
            # pixman's weights have 7 bits, and it truncates.
            np.maximum(inside, 5, out=inside)
            # It blends a texture's edge with nothing, and rounds a source box and then reads beyond it.
            edge = 3 if window is CROPPED else 1
            inside[:edge] = inside[-edge:] = inside[:, :edge] = inside[:, -edge:] = 255
        elif window is FADED:
            # pixman rounds the faded window, and then the faded background. Touchup rounds their sum.
            inside[:] = 1
    return allowed


def compare(name: str, outputs: list[Output]) -> None:
    theirs, on_cpu, on_gpu = (screenshots(renderer, name, outputs) for renderer in ("pixman", "cpu", "gpu"))
    allowed = allowed_levels(outputs[0].scale)
    for index in range(len(outputs)):
        files = PROGRAMS / f"{name}-{index}-*.png"
        if len(np.unique(theirs[index] @ [65536, 256, 1])) < 1000:
            sys.exit(f"{files}: the clients do not show")
        if (on_cpu[index] != on_gpu[index]).any():
            sys.exit(f"{files}: the CPU and the GPU differ")
        levels = np.abs(on_cpu[index] - theirs[index]).max(axis=2)
        if len(wrong := np.argwhere(levels > allowed)):
            y, x = wrong[0]
            sys.exit(f"{files}: {len(wrong)} pixels differ from pixman's, first {x}, {y} by {levels[y, x]}")
        same, due = (levels == 0).mean(), (allowed == 0).mean()
        print(f"ok screenshots, {name} {index}: {same:.1%} of the pixels are pixman's, and {due:.1%} must be")


compare("unscaled", [Output(WIDTH, HEIGHT), Output(HEIGHT, WIDTH, transform=5)])
compare("scaled", [Output(WIDTH * 3 // 2, HEIGHT * 3 // 2, scale=1.5)])
