"""Weston's demos and the terminal foot."""

import os
from pathlib import Path

import numpy as np
from drm_formats import Picture
from PIL import Image
from running_desktop import (
    SCALES,
    SECOND_OUTPUT_X,
    Desktop,
    X,
    Y,
    assert_shows,
    crop,
    enlarge,
    flat,
    gaussian,
    noise,
    over,
    wait_until,
)

WHITE, RED, GREEN, BLUE = (255, 255, 255), (255, 0, 0), (0, 255, 0), (0, 0, 255)


def terminal(alpha: float, text: str) -> list[str]:
    options = ["csd.preferred=none", "font=DejaVu Sans Mono:size=9", "colors.background=102030"]
    options += [f"colors.alpha={alpha}", "colors.foreground=ffffff"]
    foot = ["foot", "--config=/dev/null", "--log-level=error", "--window-size-pixels=320x210"]
    return [*foot, *(f"--override={option}" for option in options), "sh", "-c", f"printf '{text}'; read line"]


def count(picture: Picture, color: tuple[int, int, int]) -> int:
    return int((picture == color).all(axis=2).sum())


def test_weston_scaler(desktop: Desktop) -> None:
    """Its help says what shows: 220 x 308 of blue, with green at the top and left, and white on the right."""
    desktop.launch(X, Y, "weston-scaler", "-b")
    window = crop(desktop.screenshot(), X, Y, 220, 308)
    assert_shows(window, 4, 4, flat(208, 296, *BLUE))
    assert window[150, 0].argmax() == window[0, 100].argmax() == 1
    assert window[150, -1].min() > 200


def test_weston_simple_damage(desktop: Desktop) -> None:
    """It bounces a ball in a white frame, and paints red where the viewport should crop."""
    options = "--width=240", "--height=150", "--scale=2", "--transform=flipped-90", "--use-viewport"
    client = desktop.launch(X, Y, "weston-simple-damage", *options)
    frames = desktop.costs()[0]
    wait_until(lambda: desktop.costs()[0] > frames + 20)
    client.freeze()
    window = crop(desktop.screenshot(), X, Y, 240, 150)
    for side in window[:8], window[:-8, :8], window[:-8, -8:], window[-8:, 8:-8]:
        assert (side == WHITE).all()
    assert count(window, RED) == 0
    assert 200 < count(window, GREEN) < 330, "a ball of radius 10, with no trail"


def test_weston_transformed(desktop: Desktop) -> None:
    """It takes on its output's transform and a scale of 2. Red points up, and green to the right."""
    desktop.launch(SECOND_OUTPUT_X + X, Y, "weston-transformed")
    wait_until(lambda: count(desktop.grab("HEADLESS-2"), RED) > 0)
    shot = desktop.screenshot("HEADLESS-2")
    x, y = round((X + 250) * 1.25), round((Y + 125) * 1.25)
    assert count(crop(shot, x - 2, y - 140, 4, 100), RED) >= 100
    assert count(crop(shot, x + 40, y - 2, 100, 4), GREEN) >= 100


def test_foot_shows_a_blur(desktop: Desktop) -> None:
    pattern = enlarge(noise(40, 30), 10)
    desktop.open(pattern, X - 40, Y - 40, fourcc="XR24")
    desktop.launch(X, Y, *terminal(0.6, ""))
    glass = flat(240, 140, 0x10, 0x20, 0x30) * 0.6
    expected = over(glass, crop(gaussian(pattern, 6), 80, 80, 240, 140))
    assert_shows(desktop.screenshot(), X + 40, Y + 40, expected, tolerance=3)


def test_foot_is_sharp_at_a_fractional_scale(desktop: Desktop) -> None:
    """It draws the lines of boxes without antialiasing, so any resampling would give a third colour."""
    desktop.launch(SECOND_OUTPUT_X + X + 2, Y + 2, *terminal(1, r"\342\224\274" * 300))

    def is_sharp() -> bool:
        middle = crop(desktop.grab("HEADLESS-2"), 200, 150, 200, 80)
        return count(middle, WHITE) > 1000 and count(middle, WHITE) + count(middle, (0x10, 0x20, 0x30)) == 200 * 80

    # It draws again once it has heard of the scale.
    wait_until(is_sharp)


def test_a_busy_desktop(desktop: Desktop) -> None:
    desktop.send("night-light", 1)
    moving = [
        desktop.launch(30, 50, "weston-simple-shm"),
        desktop.launch(520, 60, "weston-simple-shm"),
        desktop.launch(960, 60, "weston-simple-damage", "--width=260", "--height=160"),
    ]
    desktop.launch(130, 200, *terminal(0.6, "Scale 1"))
    desktop.launch(700, 200, *terminal(0.6, "Scale 1.25, turned, with a night light"))
    before = [desktop.costs(output) for output in SCALES]
    wait_until(lambda: desktop.costs()[0] > before[0][0] + 30)
    for program in moving:
        program.freeze()

    shots = [desktop.screenshot(output) for output in SCALES]
    for output, shot, earlier in zip(SCALES, shots, before, strict=True):
        frames, painted, _ = desktop.costs(output) - earlier
        assert 0 < painted < 0.6 * frames * shot[..., 0].size, f"{output} was repainted whole"

    height = max(map(len, shots))
    side_by_side = np.hstack([np.pad(shot, ((0, height - len(shot)), (0, 0), (0, 0))) for shot in shots])
    file = Path(os.environ["COMPOSITOR_PICTURE"])
    file.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(side_by_side.astype(np.uint8)).save(file)
