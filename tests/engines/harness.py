"""Runs an example under the validation layer, and compares pixels."""

import os
import re
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image, ImageGrab

OUT = Path("target/examples").resolve()
SYNCHRONISATION = "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT"
ACROSS_SUBMISSIONS = "VALIDATION_CHECK_ENABLE_SYNCHRONIZATION_VALIDATION_QUEUE_SUBMIT"
ENVIRONMENT = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "WAYLAND_DISPLAY")}
VALIDATED = ENVIRONMENT | {
    "VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation",
    "VK_LAYER_ENABLES": f"{SYNCHRONISATION}:{ACROSS_SUBMISSIONS}",
    "VK_LOADER_DEBUG": "layer",
}


def load(path):
    return np.asarray(Image.open(path).convert("RGBA")).astype(float)


def assert_near(actual, expected, levels, what):
    error = np.abs(actual - expected).max()
    assert error <= levels, f"{what} is off by {error:.1f} levels"


def assert_valid(status, printed, log):
    assert status == 0, printed + log[-2000:]
    assert re.search(r'Insert\w* instance layer "?VK_LAYER_KHRONOS_validation', log), "the layer did not load"
    assert "Validation" not in printed, printed[:4000]


def run(command, environment):
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=300, check=False)
    assert_valid(done.returncode, done.stdout, done.stderr)
    print(done.stdout, end="")
    return done.stdout


@contextmanager
def started(command, **options) -> Iterator[subprocess.Popen]:
    with subprocess.Popen(command, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def eventually(find, what):
    for _ in range(200):
        if found := find():
            return found
        time.sleep(0.1)
    raise AssertionError(what)


@contextmanager
def xvfb():
    """Yields the variables that lead a program there, and a function that takes a screenshot."""
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "800x500x24"]
    with started(command, stdout=subprocess.PIPE) as server:
        display = f":{server.stdout.readline().strip()}"
        yield {"DISPLAY": display, "SDL_VIDEODRIVER": "x11"}, lambda: ImageGrab.grab(xdisplay=display)


def blurred(pixels, sigma):
    kernel = np.exp(-0.5 * (np.arange(-4 * sigma, 4 * sigma + 1) / sigma) ** 2)
    for axis in (0, 1):
        pixels = np.apply_along_axis(np.convolve, axis, pixels, kernel / kernel.sum(), "same")
    return pixels
