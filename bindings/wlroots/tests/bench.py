"""Prints the CPU time that a wlr_scene compositor's whole process takes for a frame, on pixman and on Touchup."""

import argparse
import statistics
import time
from dataclasses import dataclass
from pathlib import Path

from desktop import PATIENCE, Desktop, Output, Window, desktop

RENDERERS = {"pixman": ["-rpixman"], "Touchup": ["-rcpu"], "on two threads": ["-rcpu", "-j2"]}
WARM_UP_FRAMES = 8


@dataclass(frozen=True)
class Case:
    output: Output
    # The arguments of client.c, then the place and the opacity.
    windows: list[tuple[str, int, int, float]]


SCREEN = Output(1920, 1080)
WALLPAPER = ("opaque 1920 1080 0 0", 0, 0, 1)
CASES = {
    "small": Case(SCREEN, [WALLPAPER, ("opaque 1200 800 64 32", 300, 100, 1)]),
    "small-translucent": Case(SCREEN, [WALLPAPER, ("translucent 1200 800 64 32", 300, 100, 1)]),
    "whole": Case(SCREEN, [("opaque 960 1080 960 1080", x, 0, 1) for x in (0, 960)]),
    "shadowed": Case(SCREEN, [WALLPAPER, ("shadowed 1200 800 1200 800", 300, 100, 1)]),
    "translucent": Case(SCREEN, [WALLPAPER, ("translucent 1200 800 1200 800", 300, 100, 1)]),
    "two-translucent": Case(SCREEN, [WALLPAPER, *[("translucent 1000 700 1000 700", at, at, 1) for at in (100, 300)]]),
    "fading": Case(SCREEN, [WALLPAPER, ("opaque 1200 800 1200 800", 300, 100, 0.7)]),
    "scaled": Case(Output(1920, 1080, scale=1.5), [("opaque 1000 600 1000 600", 100, 60, 1)]),
    "rotated": Case(Output(1920, 1080, transform=1), [("opaque 800 1200 800 1200", 100, 300, 1)]),
}


def after_frames(running: Desktop, count: int) -> tuple[int, int]:
    """Sleeps until the compositor has painted so many frames. Each question costs it time, so there are few."""
    deadline = time.monotonic() + PATIENCE
    while (now := running.frames_and_cpu_ns())[0] < count:
        if time.monotonic() > deadline:
            raise RuntimeError("the compositor has stopped painting")
        time.sleep((count - now[0] + 1) / 60)
    return now


def microseconds(programs: Path, flags: list[str], case: Case, frames: int) -> float:
    windows = [Window([str(programs / "client"), *text.split()], x, y, alpha) for text, x, y, alpha in case.windows]
    with desktop(programs, flags, [case.output], windows) as running:
        start = after_frames(running, running.frames_and_cpu_ns()[0] + WARM_UP_FRAMES)
        end = after_frames(running, start[0] + frames)
    return (end[1] - start[1]) / (end[0] - start[0]) / 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path)
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--frames", type=int, default=60)
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    print(f"{'CPU us a frame':18}" + "".join(f"{name:>22}" for name in RENDERERS))
    for name in arguments.cases:
        # The renderers take turns, so that a change in the machine's load meets them all.
        rounds = [
            [microseconds(arguments.programs, flags, CASES[name], arguments.frames) for flags in RENDERERS.values()]
            for _ in range(arguments.rounds)
        ]
        medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
        print(f"{name:18}" + "".join(f"{each:14.0f} ({each / medians[0]:4.2f}x)" for each in medians), flush=True)


if __name__ == "__main__":
    main()
