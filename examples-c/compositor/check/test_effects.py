"""What wlr_scene cannot do, against models of it, and what it costs."""

import numpy as np
import pytest
from drm_formats import Picture
from running_desktop import (
    FADE,
    SCALES,
    SECOND_OUTPUT_X,
    TITLE_HEIGHT,
    Desktop,
    X,
    Y,
    assert_close,
    assert_shows,
    crop,
    enlarge,
    flat,
    gaussian,
    noise,
    over,
    wait_until,
)

WIDTH, HEIGHT = 160, 120
TITLE_COLOR = (38, 42, 54)
GLASS = flat(WIDTH, HEIGHT, 50, 0, 20, 64)


def depth_in_window(margin: int) -> Picture:
    """Returns how far inside a window's outline each pixel's centre lies, up to a margin around it."""
    height = HEIGHT + TITLE_HEIGHT
    y, x = np.mgrid[-margin : height + margin, -margin : WIDTH + margin] + 0.5
    radius = np.where(y < height / 2, 12, 8)
    return np.asarray(radius - np.hypot(x - x.clip(radius, WIDTH - radius), y - y.clip(radius, height - radius)))


def test_corners_and_shadow(desktop: Desktop) -> None:
    margin = 40
    box = (X - margin, Y - TITLE_HEIGHT - margin, WIDTH + 2 * margin, HEIGHT + TITLE_HEIGHT + 2 * margin)
    wallpaper = crop(desktop.screenshot(), *box)
    desktop.open(flat(WIDTH, HEIGHT, 255, 230, 0), fourcc="XR24")
    shot = crop(desktop.screenshot(), *box)

    depth = depth_in_window(margin)
    covered = (depth[..., None] + 0.5).clip(0, 1)
    shadow = gaussian(np.roll(covered, 4, axis=0), 8) / 2
    window = np.full(wallpaper.shape, (255, 230, 0))
    window[: margin + TITLE_HEIGHT] = TITLE_COLOR
    expected = window * covered + wallpaper * (1 - shadow) * (1 - covered)
    is_edge = np.abs(depth) < 1
    assert_close(shot[~is_edge], expected[~is_edge], tolerance=4)
    # A curve may lie a quarter of a pixel off.
    assert_close(shot[is_edge], expected[is_edge], tolerance=64)


def test_the_shadow_meets_a_snapped_window(desktop: Desktop) -> None:
    desktop.open(flat(WIDTH + 1, HEIGHT + 1, 0, 0, 0), fourcc="XR24")
    for offset in range(4):
        desktop.send("move", SECOND_OUTPUT_X + X + offset, Y + offset)
        blue = desktop.screenshot("HEADLESS-2")[:350, :450, 2]
        for line in blue[200], blue[:, 220]:
            darkest = line.argmin()
            assert (np.diff(line[darkest:]) >= 0).all(), "a light seam on the right or below"
        assert (np.diff(blue[200, :220]) <= 0).all(), "a light seam on the left"


def test_blur_follows_what_is_behind(desktop: Desktop) -> None:
    behind = desktop.open(noise(280, 240), X - 60, Y - 60, fourcc="XR24")
    desktop.open(GLASS)
    for seed in 1, 2:
        pattern = enlarge(noise(28, 24, seed), 10)
        behind.attach(pattern, "XR24")
        behind.send("damage", 0, 0, 280, 240)
        behind.commit()
        expected = over(GLASS, crop(gaussian(pattern, 6), 60, 60, WIDTH, HEIGHT))
        shot = desktop.screenshot()
        # Nearer the edges, the blur takes in the window's shadow. A shadow that was not hollow would show here too.
        assert_shows(shot, X + 22, Y + 22, expected[22:-22, 22:-22], tolerance=3)
        assert_shows(shot, X - 60, Y - 60, pattern[:-10, :25])


@pytest.mark.parametrize("picture, fourcc", [(noise(WIDTH, HEIGHT), "XR24"), (GLASS, "AR24")], ids=["opaque", "glass"])
def test_a_window_fades_in_and_out_as_one_picture(desktop: Desktop, picture: Picture, fourcc: str) -> None:
    desktop.open(enlarge(noise(28, 24), 10), X - 60, Y - 60, fourcc="XR24")
    without = desktop.screenshot()
    client = desktop.open(picture, fourcc=fourcc, title="Fading", fade=FADE // 4)
    quarter = desktop.screenshot()
    desktop.send("step", FADE)
    whole = desktop.screenshot()
    assert np.abs(whole - without).max() > 128
    assert_close(quarter, without + (whole - without) / 4, tolerance=1)

    client.kill()
    assert_close(desktop.screenshot(), whole)
    desktop.send("step", FADE // 4)
    assert_close(desktop.screenshot(), whole + (without - whole) / 4, tolerance=1)
    desktop.send("step", FADE)
    assert_close(desktop.screenshot(), without)


def test_fades_run_by_themselves(desktop: Desktop) -> None:
    def wait_for(color: Picture) -> None:
        # A screenshot would cause a frame, and a full render does not.
        wait_until(lambda: bool((desktop.full_render()[Y, X] == color[:3]).all()))

    wallpaper = desktop.screenshot()
    red = flat(WIDTH, HEIGHT, 255, 0, 0)
    client = desktop.connect()
    client.send("toplevel", "")
    client.attach(red)
    client.commit()
    wait_for(red[0, 0])
    client.send("detach")
    client.commit()
    wait_for(wallpaper[Y, X])


def test_night_light(desktop: Desktop) -> None:
    desktop.open(noise(WIDTH, HEIGHT), SECOND_OUTPUT_X - 80)
    first, second = map(desktop.screenshot, SCALES)
    desktop.send("night-light", 1)
    assert_close(desktop.screenshot("HEADLESS-1"), first)
    assert_close(desktop.screenshot("HEADLESS-2"), second * (1, 0.85, 0.65), tolerance=1)


@pytest.mark.parametrize("output", SCALES)
def test_titles_are_hinted_for_each_output(desktop: Desktop, output: str) -> None:
    scale, left = SCALES[output], SECOND_OUTPUT_X if output == "HEADLESS-2" else 0
    desktop.open(noise(WIDTH + 1, HEIGHT), title="ELF TEE")
    for offset in range(4):
        desktop.send("move", left + X, Y + offset)
        text = (X + 12, Y + offset - TITLE_HEIGHT + 2, 100, TITLE_HEIGHT - 4)
        red = crop(desktop.screenshot(output), *(round(length * scale) for length in text))[..., 0]
        brightest = red.max(axis=1)
        inked = brightest[brightest > TITLE_COLOR[0] + 8]
        assert inked[0] > 245 and inked[-1] > 245, f"the letters' top or foot lies inside a row: {brightest}"


@pytest.mark.parametrize("front", ["none", "opaque", "opaque region", "glass"])
def test_a_small_commit_repaints_little(desktop: Desktop, front: str) -> None:
    client = desktop.open(noise(WIDTH, HEIGHT), title="Behind")
    if front != "none":
        other = desktop.open(GLASS, title="In front", fourcc="XR24" if front == "opaque" else "AR24")
    if front == "opaque region":
        other.send("opaque", 0, 0, WIDTH, HEIGHT)
        other.commit()
    for _ in range(4):
        desktop.grab()
    before = desktop.costs()
    client.attach(noise(WIDTH, HEIGHT, seed=1))
    client.send("damage", 70, 50, 10, 10)
    client.commit()
    for _ in range(4):
        desktop.screenshot()
    _, painted, changed = desktop.costs() - before
    least, most = {"none": (100, 12**2), "glass": (30**2, 54**2)}.get(front, (0, 0))
    assert least <= changed <= most
    assert painted == 3 * changed, "each of three buffers is painted once"
