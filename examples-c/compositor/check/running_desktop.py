"""Runs the compositor and its clients, and takes screenshots."""

import io
import os
import signal
import subprocess
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from drm_formats import Picture, pack
from numpy.typing import NDArray
from PIL import Image

PROGRAMS = Path(os.environ["COMPOSITOR_PROGRAMS"]).resolve()
FONT = Path(os.environ["COMPOSITOR_FONT"]).resolve()
FADE = 200
TITLE_HEIGHT = 24
SCALES = {"HEADLESS-1": 1.0, "HEADLESS-2": 1.25}
SECOND_OUTPUT_X = 640
# Where a window opens unless a test says otherwise.
X, Y = 100, 100


class Program:
    """A process that answers each line of its input with some lines, and then "done"."""

    def __init__(self, folder: Path, *command: str | Path) -> None:
        environment = {**os.environ, "XDG_RUNTIME_DIR": str(folder), "WAYLAND_DISPLAY": "wayland-0"}
        self.folder = folder
        self.process = subprocess.Popen(
            command, cwd=folder, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )

    def read(self) -> str:
        assert self.process.stdout
        line: bytes = self.process.stdout.readline()
        assert line, f"{self.process.args!r} ended early"
        return line.decode().strip()

    def send(self, *words: object) -> list[str]:
        assert self.process.stdin
        self.process.stdin.write(" ".join(map(str, words)).encode() + b"\n")
        self.process.stdin.flush()
        return list(iter(self.read, "done"))

    def kill(self) -> None:
        with self.process:
            self.process.kill()

    def freeze(self) -> None:
        self.process.send_signal(signal.SIGSTOP)
        os.waitpid(self.process.pid, os.WUNTRACED)


class Client(Program):
    """client.c, whose surfaces are numbered from 0 as they are made."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder, PROGRAMS / "compositor-client")
        self.advertised = self.send("listen")

    def formats(self, kind: str) -> set[str]:
        return {line.split()[1] for line in self.advertised if line.startswith(kind)}

    def attach(self, picture: Picture, fourcc: str = "AR24") -> None:
        self.attach_planes([pack(picture, fourcc)[0]], fourcc, picture.shape[1], "shm")

    def attach_planes(self, planes: list[NDArray[np.uint8]], fourcc: str, width: int, kind: str) -> list[str]:
        """`kind` is "shm" or "dmabuf". Rows are padded, so that a stride which is ignored shows."""
        padded = [np.pad(plane, ((0, 0), (0, 64 - plane.shape[1] % 64))) for plane in planes]
        (self.folder / "pixels").write_bytes(b"".join(plane.tobytes() for plane in padded))
        code = int.from_bytes(fourcc.encode(), "little")
        if kind == "shm":
            return self.send("shm", code, width, *padded[0].shape)
        for index, plane in enumerate(padded):
            self.send("plane", sum(earlier.size for earlier in padded[:index]), plane.shape[1])
        return self.send("dmabuf", code, width, len(padded[0]))

    def add_subsurface(self, x: int, y: int, parent: int = 0) -> None:
        self.send("subsurface", parent)
        self.send("position", x, y)

    def commit(self, *surfaces: int) -> None:
        """Commits the current surface, and then each of these. The last becomes the current one."""
        self.send("commit")
        for surface in surfaces:
            self.send("select", surface)
            self.send("commit")


class Desktop:
    """A compositor of its own, with the night light off."""

    def __init__(self, folder: Path, running: ExitStack) -> None:
        self.folder = folder
        self.running = running
        self.compositor = Program(folder, PROGRAMS / "compositor", FONT)
        running.callback(self.compositor.kill)
        assert self.compositor.read() == "wayland-0"
        self.send = self.compositor.send
        self.send("night-light", 0)

    def connect(self) -> Client:
        client = Client(self.folder)
        self.running.callback(client.kill)
        return client

    def place(self, x: int = X, y: int = Y, fade: int = FADE) -> None:
        """Waits for a window to open, moves it, and lets it fade in for so long."""
        assert self.compositor.read() == "opened"
        self.send("move", x, y)
        self.send("step", fade)

    def open(
        self, picture: Picture, x: int = X, y: int = Y, *, fourcc: str = "AR24", title: str = "", fade: int = FADE
    ) -> Client:
        self.send("step", 0)
        client = self.connect()
        client.send("toplevel", title)
        client.attach(picture, fourcc)
        client.commit()
        self.place(x, y, fade)
        return client

    def launch(self, x: int, y: int, *command: str) -> Program:
        self.send("step", 0)
        program = Program(self.folder, *command)
        self.running.callback(program.kill)
        self.place(x, y)
        return program

    def grab(self, output: str = "HEADLESS-1") -> Picture:
        grim = Program(self.folder, "grim", "-t", "ppm", "-o", output, "-s", str(SCALES[output]), "-")
        data, _ = grim.process.communicate()
        return np.asarray(Image.open(io.BytesIO(data)), float)

    def full_render(self, output: str = "HEADLESS-1") -> Picture:
        self.send("save")
        return np.asarray(Image.open(self.folder / f"{output}.png").convert("RGB"), float)

    def screenshot(self, output: str = "HEADLESS-1") -> Picture:
        """Returns grim's picture, which must equal a full render."""
        shot = self.grab(output)
        assert_close(shot, self.full_render(output))
        return shot

    def costs(self, output: str = "HEADLESS-1") -> NDArray[np.int64]:
        """Returns the frames so far, the pixels painted, and the pixels changed."""
        (report,) = (line for line in self.send("save") if line.startswith(output))
        return np.array(report.split()[2::2], np.int64)

    def close(self) -> None:
        self.compositor.process.communicate()
        assert self.compositor.process.returncode == 0


def wait_until(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)


def flat(width: int, height: int, *color: float) -> Picture:
    return np.full((height, width, 4), (*color, 255)[:4], float)


def noise(width: int, height: int, seed: int = 0) -> Picture:
    picture = np.random.default_rng(seed).integers(0, 256, (height, width, 4)).astype(float)
    picture[..., 3] = 255
    return picture


def enlarge(picture: Picture, factor: int) -> Picture:
    return picture.repeat(factor, axis=0).repeat(factor, axis=1)


def over(top: Picture, bottom: Picture) -> Picture:
    return top[..., :3] + bottom[..., :3] * (1 - top[..., 3:] / 255)


def gaussian(picture: Picture, sigma: float) -> Picture:
    offsets = np.arange(-4 * sigma, 4 * sigma + 1)
    weights = np.exp(-((offsets / sigma) ** 2) / 2)
    for axis in 0, 1:
        picture = np.apply_along_axis(np.convolve, axis, picture, weights / weights.sum(), "same")
    return picture


def crop(picture: Picture, x: int, y: int, width: int, height: int) -> Picture:
    return picture[y : y + height, x : x + width]


def assert_close(seen: Picture, expected: Picture, tolerance: float = 0) -> None:
    errors = np.abs(seen[..., :3] - expected[..., :3]).max(axis=-1)
    wrong = np.argwhere(errors > tolerance)
    assert not len(wrong), f"{len(wrong)} pixels are up to {errors.max():.1f} off, from (y, x) = {wrong[0]}"


def assert_shows(shot: Picture, x: int, y: int, expected: Picture, tolerance: float = 0) -> None:
    assert_close(crop(shot, x, y, expected.shape[1], expected.shape[0]), expected, tolerance)
