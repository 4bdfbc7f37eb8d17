"""Runs the compositor with real clients, and compares grim's screenshots with its full renders.

Usage: check.py COMPOSITOR FONT_FILE SCREENSHOT
"""

import os
import signal
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

CLIENTS = ["weston-simple-shm", "weston-simple-damage", "weston-simple-damage"]
SCALES = {"HEADLESS-1": 1.0, "HEADLESS-2": 1.25}
FRAMES = 60


def load(file: Path) -> NDArray[np.int16]:
    return np.asarray(Image.open(file).convert("RGB"), np.int16)


def check_output(folder: Path, report: str, environment: dict[str, str]) -> NDArray[np.int16]:
    """Returns its screenshot."""
    name, _, frames, _, painted, _, changed = report.split()
    scale = SCALES[name]
    subprocess.run(["grim", "-o", name, "-s", str(scale), folder / "grim.png"], env=environment, check=True)
    shot, full = load(folder / "grim.png"), load(folder / f"{name}.png")
    assert shot.shape == full.shape, f"{name}: {shot.shape} for {full.shape}"
    assert (shot == full).all(), f"{name}: {(shot != full).any(axis=2).sum()} pixels differ from a full render"
    share = int(painted) / int(frames) / full[..., 0].size
    assert int(changed) < int(painted) and share < 0.6, f"buffers did not rotate, or were repainted whole: {report}"

    # The first client's rings lie across both outputs, partly under the panel.
    x = 560 if scale == 1 else 20
    sharp, blurred = (np.abs(np.diff(shot[int(y * scale), x : x + 60], axis=0)).max() for y in (100, 60))
    assert 0 < blurred < sharp / 4, f"{name}: the steepest step is {blurred} under the panel, and {sharp} below it"
    print(f"compositor: {name} at scale {scale} matches a full render; {frames} frames painted {share:.0%} each")
    return shot


def main(program: Path, font: Path, screenshot: Path) -> None:
    with tempfile.TemporaryDirectory() as name, ExitStack() as running:

        def start(*command: str | Path, stdout: int | None = None) -> "subprocess.Popen[str]":
            process = subprocess.Popen(command, cwd=name, env=environment, stdout=stdout, text=True)
            running.enter_context(process)
            running.callback(process.kill)
            return process

        environment = {**os.environ, "XDG_RUNTIME_DIR": name}
        compositor = start(program, font, str(FRAMES), stdout=subprocess.PIPE)
        assert compositor.stdout
        environment["WAYLAND_DISPLAY"] = compositor.stdout.readline().strip()
        # One at a time, since their order decides their places.
        clients, reports = [], []
        for client in CLIENTS:
            clients.append(start(client))
            *reports, last = (compositor.stdout.readline() for _ in range(len(SCALES) + 1))
            assert last == "still\n", "the compositor ended early"
        shots = [check_output(Path(name), report, environment) for report in reports]
        height = max(map(len, shots))
        side_by_side = np.hstack([np.pad(shot, ((0, height - len(shot)), (0, 0), (0, 0))) for shot in shots])
        screenshot.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(side_by_side.astype(np.uint8)).save(screenshot)
        for process in clients:
            process.kill()
        compositor.terminate()
        assert compositor.wait() == 0


if __name__ == "__main__":
    signal.signal(signal.SIGALRM, lambda *_: sys.exit("the compositor or a client hangs"))
    signal.alarm(180)
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
