"""Each format that the compositor advertises shows its colours."""

import numpy as np
import pytest
from drm_formats import PACKED, YUV, Picture, pack, yuv_planes
from running_desktop import Desktop, X, Y, assert_shows, crop, enlarge, flat, noise, over

SIDE = 32
BACK = (40, 160, 90)


def translucent(seed: int) -> Picture:
    """Its alphas are those that two bits can hold."""
    alpha = np.random.default_rng(seed).integers(0, 4, (SIDE, SIDE, 1)) / 3
    return noise(SIDE, SIDE, seed) * alpha


@pytest.mark.parametrize("kind", ["shm", "dmabuf"])
def test_rgb_formats_and_their_damage(desktop: Desktop, kind: str) -> None:
    client = desktop.open(flat(SIDE * len(PACKED), 2 * SIDE, *BACK), fourcc="XR24")
    assert client.formats(kind) == set(PACKED) | (YUV if kind == "dmabuf" else set())
    expected = []
    for index, fourcc in enumerate(PACKED):
        client.add_subsurface(index * SIDE, 0)
        (first, held), (second, patch) = pack(translucent(1), fourcc), pack(translucent(2), fourcc)
        client.attach_planes([first], fourcc, SIDE, kind)
        client.commit(0)
        client.send("select", index + 1)
        # The second buffer differs all over, so a copy of more than its damage shows.
        client.attach_planes([second], fourcc, SIDE, kind)
        for damage in (3, 5, 9, 7), (20, 18, 6, 10):
            client.send("damage", *damage)
            crop(held, *damage)[:] = crop(patch, *damage)
        client.commit(0)
        expected.append(over(held, flat(SIDE, SIDE, *BACK)))
    assert_shows(desktop.screenshot(), X, Y, np.hstack(expected), tolerance=1)


@pytest.mark.parametrize("kind", ["shm", "dmabuf"])
def test_another_format_or_size_needs_no_damage(desktop: Desktop, kind: str) -> None:
    client = desktop.open(noise(SIDE, SIDE))
    for seed, (fourcc, width) in enumerate([("XB24", SIDE), ("RG16", SIDE), ("RG16", 2 * SIDE)], 1):
        rows, held = pack(noise(width, SIDE, seed), fourcc)
        client.attach_planes([rows], fourcc, width, kind)
        assert "released" in client.send("commit")
        assert_shows(desktop.screenshot(), X, Y, held[:-8], tolerance=1)


def test_yuv_formats_in_a_dmabuf(desktop: Desktop) -> None:
    client = desktop.open(flat(SIDE, SIDE, *BACK))
    for seed, fourcc in enumerate(sorted(YUV)):
        colors = noise(4, 4, seed)
        client.attach_planes(yuv_planes(enlarge(colors, 8), fourcc), fourcc, SIDE, "dmabuf")
        client.commit()
        centers = crop(desktop.screenshot(), X, Y, SIDE, SIDE)[4::8, 4::8]
        assert_shows(centers, 0, 0, colors, tolerance=2)


def test_a_dmabuf_with_rows_too_short_is_refused(desktop: Desktop) -> None:
    client = desktop.open(flat(SIDE, SIDE, *BACK))
    assert "refused" in client.attach_planes([pack(noise(SIDE, SIDE), "XR24")[0]], "XR24", 4 * SIDE, "dmabuf")


def test_absurd_clients_leave_the_compositor_running(desktop: Desktop) -> None:
    wallpaper = desktop.screenshot()
    client = desktop.open(noise(1, 1), title="Too long " * 100)
    desktop.screenshot()
    for request in ("size", 2**30, 2**30), ("size", 50, 50), ("geometry", 500, 500, 10, 10), ("geometry", 0, 0, 50, 50):
        client.send(*request)
        client.commit()
        desktop.screenshot()
    # Wider than any image.
    client.attach(noise(100_000, 1))
    client.commit()
    assert_shows(desktop.screenshot(), X + 20, Y + 20, crop(wallpaper, X + 20, Y + 20, 10, 10), tolerance=2)
