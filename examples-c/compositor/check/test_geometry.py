"""Surfaces lie where Wayland says."""

import itertools

import numpy as np
from drm_formats import Picture
from running_desktop import (
    SECOND_OUTPUT_X,
    Client,
    Desktop,
    X,
    Y,
    assert_close,
    assert_shows,
    crop,
    enlarge,
    flat,
    noise,
    over,
)

GREY = (120, 120, 120)
CELL = 60


def to_buffer(picture: Picture, transform: int) -> Picture:
    """wl_output.transform: a flip about the vertical axis, and then a turn counter-clockwise."""
    return np.rot90(picture[:, ::-1] if transform & 4 else picture, transform & 3)


def show_each_transform(desktop: Desktop, picture: Picture, *requests: tuple[object, ...]) -> list[Picture]:
    """Returns what shows in the cell of each transform's subsurface, which starts a pixel inside it."""
    client = desktop.open(flat(8 * CELL, 2 * CELL, *GREY))
    for transform in range(8):
        client.add_subsurface(transform * CELL + 1, 1)
        client.attach(to_buffer(picture, transform))
        for request in ("transform", transform), *requests:
            client.send(*request)
        client.commit(0)
    shot = desktop.screenshot()
    return [crop(shot, X + transform * CELL, Y, CELL, CELL) for transform in range(8)]


def in_cell(picture: Picture) -> Picture:
    cell = flat(CELL, CELL, *GREY)
    crop(cell, 1, 1, picture.shape[1], picture.shape[0])[..., :3] = picture[..., :3]
    return cell


def assert_blocks(cell: Picture, colors: Picture, width: int, height: int) -> None:
    """The cell shows each colour as a block of this size, and nothing else. Edges between blocks are resampled."""
    expected = in_cell(colors.repeat(height, axis=0).repeat(width, axis=1))
    is_exact = np.ones((CELL, CELL), bool)
    for row in range(1, colors.shape[0]):
        is_exact[row * height - 1 : row * height + 3] = False
    for column in range(1, colors.shape[1]):
        is_exact[:, column * width - 1 : column * width + 3] = False
    assert_close(cell[is_exact], expected[is_exact])


def test_buffer_transform(desktop: Desktop) -> None:
    picture = noise(41, 26)
    for cell in show_each_transform(desktop, picture):
        assert_close(cell, in_cell(picture))


def test_buffer_scale(desktop: Desktop) -> None:
    colors = noise(5, 3)
    for cell in show_each_transform(desktop, enlarge(colors, 20), ("scale", 2)):
        assert_blocks(cell, colors, 10, 10)


def test_viewport_crop(desktop: Desktop) -> None:
    picture = noise(70, 50)
    for cell in show_each_transform(desktop, picture, ("source", 5, 9, 40, 22)):
        assert_close(cell, in_cell(crop(picture, 5, 9, 40, 22)))


def test_viewport_crop_and_size_after_buffer_scale(desktop: Desktop) -> None:
    colors = noise(7, 5)
    requests = ("scale", 2), ("source", 4, 8, 12, 8), ("size", 54, 24)
    for cell in show_each_transform(desktop, enlarge(colors, 8), *requests):
        assert_blocks(cell, crop(colors, 1, 2, 3, 2), 18, 12)


def test_opaque_region_shows_over_black(desktop: Desktop) -> None:
    glass = flat(70, 50, 60, 0, 30, 85)
    expected = over(crop(glass, 0, 0, 40, 22), flat(40, 22, *GREY))
    crop(expected, 3, 2, 20, 17)[:] = glass[0, 0, :3]
    for cell in show_each_transform(desktop, glass, ("source", 5, 9, 40, 22), ("opaque", 3, 2, 20, 17)):
        assert_close(cell, in_cell(expected.round()))


def at_scale(length: int) -> int:
    """fractional-scale-v1 rounds halves away from zero."""
    return int(length * 1.25 + 0.5)


def test_fractional_scale_is_copied_one_to_one(desktop: Desktop) -> None:
    client = desktop.open(noise(8, 8))
    assert client.send("listen")[-1:] == ["scale 120"]
    desktop.send("move", SECOND_OUTPUT_X + X, Y)
    assert client.send("listen") == ["scale 150"]
    for offset, extra in itertools.product(range(4), repeat=2):
        x, y, width, height = X + offset, Y + 3 - offset, 60 + extra, 40 + extra
        picture = noise(at_scale(width), at_scale(height), seed=offset)
        client.attach(picture)
        client.send("size", width, height)
        client.commit()
        desktop.send("move", SECOND_OUTPUT_X + x, y)
        shot = desktop.screenshot("HEADLESS-2")
        # All but the round corners.
        assert_shows(shot, at_scale(x), at_scale(y), picture[:-11])
        assert_shows(shot, at_scale(x) + 11, at_scale(y), picture[:, 11:-11])
        # The title bar meets it, and is as wide.
        above = crop(shot, at_scale(x) - 1, at_scale(y) - 1, at_scale(width) + 2, 1)
        assert (above == above[0, 1]).all(axis=2).tolist() == [[False, *[True] * at_scale(width), False]]


def test_subsurfaces_stack_move_and_go(desktop: Desktop) -> None:
    client = desktop.open(flat(120, 100, *GREY))
    first, second, nested = noise(40, 30, 1), noise(40, 30, 2), noise(10, 10, 3)

    def assert_stack(*pictures: tuple[Picture, int, int]) -> None:
        expected = flat(120, 90, *GREY)
        for picture, x, y in pictures:
            crop(expected, x, y, picture.shape[1], picture.shape[0])[:] = picture
        assert_shows(desktop.screenshot(), X, Y, expected)

    for picture, x, y, parent in (first, 10, 10, 0), (second, 30, 25, 0), (nested, 35, 5, 2):
        client.add_subsurface(x, y, parent)
        client.attach(picture)
        client.commit(parent, 0)
    assert_stack((first, 10, 10), (second, 30, 25), (nested, 65, 30))

    client.send("select", 2)
    client.send("below", 1)
    client.send("position", 21, 32)
    client.commit(0)
    assert_stack((second, 21, 32), (nested, 56, 37), (first, 10, 10))

    client.send("select", 2)
    client.send("remove")
    assert_stack((first, 10, 10))


def add_popup(client: Client, parent: int, x: int, y: int, picture: Picture) -> None:
    client.send("popup", parent, x, y, picture.shape[1], picture.shape[0])
    client.attach(picture)
    client.commit()


def test_popups_reach_beyond_the_window_and_its_geometry(desktop: Desktop) -> None:
    wallpaper = desktop.screenshot()
    picture, menu, submenu = noise(140, 120), noise(60, 50, 1), noise(30, 20, 2)
    client = desktop.open(picture)
    client.send("geometry", 20, 10, 100, 80)
    client.commit()
    alone = desktop.screenshot()
    assert_shows(alone, X, Y, crop(picture, 20, 10, 100, 70))
    margin = (X - 20, Y, 20, 80)
    assert (crop(alone, *margin) <= crop(wallpaper, *margin)).all(), "more than the shadow shows beside the window"

    add_popup(client, 0, 80, 60, menu)
    add_popup(client, 1, 50, 10, submenu)
    expected = alone.copy()
    crop(expected, X + 80, Y + 60, 60, 50)[:] = menu[..., :3]
    crop(expected, X + 130, Y + 70, 30, 20)[:] = submenu[..., :3]
    assert_close(desktop.screenshot(), expected)

    for popup in 2, 1:
        client.send("select", popup)
        client.send("dismiss")
    assert_close(desktop.screenshot(), alone)
