"""Usage: check_examples.py vulkan|gl|window PROGRAM_FOLDER FONT_FILE

Runs an example of docs/engines.md, on display servers of its own, and checks its pixels.
"""

import re
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from harness import (
    ENVIRONMENT,
    OUT,
    VALIDATED,
    assert_near,
    assert_valid,
    blurred,
    eventually,
    load,
    run,
    started,
    xvfb,
)
from PIL import Image


@contextmanager
def weston():
    with tempfile.TemporaryDirectory() as name:
        folder, variables = Path(name), {"XDG_RUNTIME_DIR": name, "WAYLAND_DISPLAY": "touchup"}
        (folder / "weston.ini").write_text("[shell]\npanel-position=none\nstartup-animation=none\nlocking=false\n")
        command = ["weston", "--backend=headless-backend.so", "--use-pixman", "--debug", "--socket=touchup"]
        command += ["--width=800", "--height=500", f"--config={name}/weston.ini", f"--log={name}/log"]

        def screenshot():
            subprocess.run(["weston-screenshooter"], env=ENVIRONMENT | variables, cwd=folder, check=True, timeout=60)
            (file,) = folder.glob("*.png")
            image = Image.open(file).copy()
            file.unlink()
            return image

        with started(command, env=ENVIRONMENT | {"XDG_RUNTIME_DIR": name}, stderr=subprocess.DEVNULL):
            eventually((folder / "touchup").exists, "weston did not start")
            yield variables | {"WAYLAND_DEBUG": "client"}, screenshot


@contextmanager
def weston_by_socket() -> Iterator[tuple[dict[str, str], Callable[[], Image.Image]]]:
    """Only a connected socket leads there, and it serves just one connection: the program's own."""
    with weston() as (variables, screenshot), socket.socket(socket.AF_UNIX) as connection:
        connection.connect(f"{variables['XDG_RUNTIME_DIR']}/{variables['WAYLAND_DISPLAY']}")
        connection.set_inheritable(True)
        yield {"WAYLAND_SOCKET": str(connection.fileno()), "XDG_RUNTIME_DIR": ""}, screenshot


def check_vulkan(prefix, percent):
    frame, scene = load(f"{prefix}.png"), load(f"{prefix}-scene.png")
    untouched = np.ones(frame.shape[:2], bool)
    untouched[290:460, 40:440] = untouched[18:147, 578:782] = False
    assert_near(frame[untouched], scene[untouched], 0, "the frame around the HUD")
    glass = np.s_[345:420, 60:420]
    assert scene[glass][..., :3].std() > 20, "the cube is not behind the panel"
    assert_near(frame[glass], 0.8 * blurred(scene, 8)[glass] + 0.2 * 255, 3, "the frosted panel")
    is_bar = (frame[430] == (255, 208, 64, 255)).all(axis=1) & ~untouched[430]
    assert is_bar.sum() == 3 * percent, "the gauge is not the last frame's"
    assert_near(frame[20:145, 580:780], scene.reshape(125, 4, 200, 4, 4).mean(axis=(1, 3)), 1, "the inset")


def vulkan(programs, font):
    run([programs / "engines/vulkan/engine-headless", font, "25", OUT / "vulkan-headless"], VALIDATED)
    check_vulkan(OUT / "vulkan-headless", 24)
    with xvfb() as (variables, _):
        run([programs / "engines/vulkan/engine", font, "61", OUT / "vulkan"], VALIDATED | variables)
    check_vulkan(OUT / "vulkan", 60)


def check_gl(prefix):
    frame, picture = load(f"{prefix}.png"), load(f"{prefix}-picture.png")
    assert tuple(frame[190, 390]) == (255, 208, 64, 255), "the ball is not where the last frame has it"
    alpha = picture[..., 3:] / 255
    assert_near(frame[..., :3], picture[..., :3] * alpha + np.array([51, 102, 153]) * (1 - alpha), 1.5, "GL's frame")


def gl(programs, font):
    assert "shared memory" in run([programs / "gl", font, OUT / "gl"], VALIDATED)
    check_gl(OUT / "gl")
    printed = run([programs / "gl", font, OUT / "gl-upload", "upload"], VALIDATED)
    # All of the first frame, and then 29 times the ball's old and new box.
    assert f"uploaded {500 * 300 + 29 * 70 * 60} pixels" in printed
    check_gl(OUT / "gl-upload")


def showing(screen, picture):
    """The screenshot, if the picture is somewhere in it."""
    pixels, (height, width, _) = np.asarray(screen.convert("RGBA")), picture.shape
    y, x = np.unravel_index((pixels == picture[0, 0]).all(axis=2).argmax(), pixels.shape[:2])
    return screen if np.array_equal(pixels[y : y + height, x : x + width], picture) else None


def check_window(command, server, name):
    """Returns the program's log."""
    with server() as (variables, screenshot), tempfile.TemporaryFile("w+") as log:
        with started(
            command, env=VALIDATED | variables, stdout=subprocess.PIPE, stderr=log, close_fds=False
        ) as program:
            printed = ""
            while not printed.endswith("at rest\n") and (line := program.stdout.readline()):
                printed += line
            if program.poll() is None and printed.endswith("at rest\n"):
                picture = load(command[-1])
                assert picture.shape == (340, 521, 4)
                eventually(lambda: showing(screenshot(), picture), f"{name} never showed the picture").save(OUT / name)
            program.terminate()
            printed += program.stdout.read()
        log.seek(0)
        logged = log.read()
        assert_valid(program.returncode, printed, logged)
    assert 1600 <= int(re.search(r"repainted (\d+)", printed)[1]) < 2 * 42 * 42
    print(f"{name}: {printed.splitlines()[0]}")
    return logged


def window(programs, font):
    check_window([programs / "window-x11", font, OUT / "window-picture.png"], xvfb, "window.png")
    on_wayland = [programs / "window-wayland", font, OUT / "window-picture.png"]
    check_window(on_wayland, weston_by_socket, "window-wayland-socket.png")
    log = check_window(on_wayland, weston, "window-wayland.png")
    # The ball moves in 41 frames. A window whose frame callbacks went unseen would get only a few of them.
    assert len(re.findall(r"-> wl_surface.\d+\.attach", log)) >= 30
    assert len(re.findall(r"-> wl_surface.\d+\.frame", log)) >= 30


if __name__ == "__main__":
    OUT.mkdir(parents=True, exist_ok=True)
    {"vulkan": vulkan, "gl": gl, "window": window}[sys.argv[1]](Path(sys.argv[2]).resolve(), sys.argv[3])
