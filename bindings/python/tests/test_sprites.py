"""Parts of images: sources, nine-slices, sprites and paints. Also targets as images."""

import numpy as np
import pytest
from support import BLUE, CPU, RED, WHITE, drawn, picture_of, recorded

import touchup
from touchup import ArgumentError, ArgumentTypeError, ShapeError

GREEN = (0, 255, 0, 255)
# Four squares of 4 x 4 pixels.
ATLAS = touchup.Image(np.array([[RED, GREEN], [BLUE, WHITE]], np.uint8).repeat(4, 0).repeat(4, 1))
OF_RED, OF_GREEN, OF_BLUE, OF_WHITE = (0, 0, 4, 4), (4, 0, 8, 4), (0, 4, 4, 8), (4, 4, 8, 8)
# Nine colours, one pixel each.
NINE = np.array([[(100 * x, 100 * y, 0, 255) for x in range(3)] for y in range(3)], np.uint8)


@pytest.mark.parametrize("sampling", ["nearest", "bilinear", "bicubic", "plain-bilinear"])
@pytest.mark.parametrize("side", [1, 3, 50])
def test_only_the_source_shows(sampling, side):
    rect = (5, 6, 5 + side, 6 + side)
    scene = recorded("draw_image", ATLAS, rect, source=OF_GREEN, sampling=sampling)
    assert (drawn(scene) == picture_of((rect, GREEN))).all()


def test_a_corner_takes_the_size_of_the_source_which_may_be_mirrored():
    scene = recorded("draw_image", ATLAS, (10, 20), source=(7, 0, 2, 3))
    assert (drawn(scene) == picture_of(((10, 20, 13, 23), GREEN), ((13, 20, 15, 23), RED))).all()


def test_a_tint_and_the_opacity_multiply():
    scene = recorded("draw_image", np.full((1, 1, 3), (255, 102, 51), np.uint8), tint=(100, 200, 250, 204), opacity=0.5)
    assert tuple(drawn(scene, "transparent")[0, 0]) == (100, 80, 50, 102)


def test_plain_bilinear_mixes_only_the_pixels_beside_the_centre():
    row = np.array([[0, 200, 100, 0]], np.uint8)
    for sampling in ("plain-bilinear", "plain_bilinear"):
        assert drawn(recorded("draw_image", row, (0, 0, 1, 1), sampling=sampling))[0, 0, 0] == (200 + 100) / 2


@pytest.mark.parametrize(
    ("rect", "borders", "across", "down"),
    [
        ((0, 0, 40, 30), None, (1, 38, 1), (1, 28, 1)),
        ((0, 0, 40, 30), 6, (6, 28, 6), (6, 18, 6)),
        ((0, 0, 40, 30), (2, 3, 4, 5), (2, 34, 4), (3, 22, 5)),
        # Too low for its borders, which are halved.
        ((0, 0, 40, 10), (4, 8, 6, 12), (2, 35, 3), (4, 0, 6)),
    ],
)
def test_a_nine_slice_stretches_between_its_corners(rect, borders, across, down):
    panel = NINE.repeat(down, 0).repeat(across, 1)
    assert (drawn(recorded("draw_nine_slice", NINE, rect, 1, borders)) == picture_of((rect, panel))).all()


def test_a_nine_slice_is_cut_from_its_source_by_four_widths():
    atlas = np.pad(NINE.repeat((2, 1, 4), 0).repeat((1, 2, 3), 1), ((2, 2), (2, 2), (0, 0)), constant_values=255)
    scene = recorded("draw_nine_slice", atlas, (0, 0, 40, 30), (1, 2, 3, 4), source=(2, 2, 8, 9), tint="red")
    panel = NINE.repeat((2, 24, 4), 0).repeat((1, 36, 3), 1) * (1, 0, 0, 1)
    assert (drawn(scene) == picture_of(((0, 0, 40, 30), panel))).all()


def test_sprites_have_a_source_each_or_share_one():
    scene = recorded("draw_sprites", ATLAS, [OF_RED, OF_GREEN], [(0, 0), (10, 5)], scale=[1, 3])
    scene.draw_sprites(ATLAS, OF_WHITE, [(30, 0), (40, 0)], ["blue", "red"], transform=(1, 0, 0, 1, 0, 9))
    scene.draw_sprites(ATLAS, OF_BLUE, None, transforms=[(2, 0, 0, 1, 50, 50)])
    scene.draw_sprites(ATLAS, [], [])
    boxes = [((0, 0, 4, 4), RED), ((10, 5, 22, 17), GREEN), ((30, 9, 34, 13), BLUE), ((40, 9, 44, 13), RED)]
    assert (drawn(scene) == picture_of(*boxes, ((50, 50, 58, 54), BLUE))).all()


def test_sprites_that_are_left_out_keep_their_rows():
    sources, positions = [OF_RED, (np.nan, 0, 4, 4), OF_BLUE], [(np.nan, 0), (10, 0), (20, 0)]
    scene = recorded("draw_sprites", ATLAS, sources, positions, skip_nan=True, tag=5)
    assert (drawn(scene) == picture_of(((20, 0, 24, 4), BLUE))).all()
    assert scene.hit_test((22, 2)) == touchup.Hit(None, 5, 2)


def test_a_part_of_an_image_tiles_on_its_own():
    scene = recorded("fill_rect", (0, 0, 20, 10), touchup.ImagePaint(ATLAS, part=(3, 0, 5, 4)))
    assert (drawn(scene) == picture_of(((0, 0, 20, 10), [RED, GREEN] * 10))).all()


@pytest.mark.parametrize(
    ("kind", "named", "call"),
    [
        (ArgumentError, "inside the image", lambda scene: scene.draw_image(ATLAS, source=(0, 0, 9, 4))),
        (ShapeError, "source", lambda scene: scene.draw_image(ATLAS, source=(0, 0))),
        (ArgumentError, "no middle", lambda scene: scene.draw_nine_slice(ATLAS, (0, 0, 9, 9), 4)),
        (ShapeError, "borders", lambda scene: scene.draw_nine_slice(ATLAS, (0, 0, 9, 9), 1, (1, 2))),
        (ShapeError, "1 x 4", lambda scene: scene.draw_sprites(ATLAS, [OF_RED] * 2, [(0, 0)])),
        (ArgumentError, r"sources\[0\]", lambda scene: scene.draw_sprites(ATLAS, (0, 0, np.nan, 1), [(0, 0)])),
        (ArgumentTypeError, "paint", lambda scene: scene.draw_sprites(ATLAS, OF_RED, [], touchup.ImagePaint(ATLAS))),
        (ArgumentError, r"part\[2\]", lambda _: touchup.ImagePaint(ATLAS, part=(0, 0, 1.5, 1))),
        (ArgumentError, "part", lambda _: touchup.ImagePaint(ATLAS, part=(0, 0, 9, 1))),
        (ShapeError, "part", lambda _: touchup.ImagePaint(ATLAS, part=(0, 0))),
    ],
)
def test_mistakes_are_named(scene, kind, named, call):
    with pytest.raises(kind, match=named):
        call(scene)
    assert scene.empty


@pytest.mark.parametrize("kind", ["canvas", "target", "wrapped"])
def test_a_picture_is_drawn_as_it_was_until_its_image_is_updated(renderer, kind):
    source = renderer.canvas(20, 10, "red")
    targets = {"canvas": None, "target": renderer.target(20, 10), "wrapped": renderer.wrap(np.zeros((10, 20, 4), "u1"))}
    picture = targets[kind] or source
    source.render(targets[kind])
    image, canvas = picture.to_image(), renderer.canvas(100, 70)
    canvas.add(recorded("draw_image", image, (30, 40)))

    source.add(recorded("fill_rect", (2, 3, 6, 5), "blue"))
    source.render(targets[kind])
    canvas.render()
    assert (canvas.to_numpy() == picture_of(((30, 40, 50, 50), RED))).all()

    picture.update_image(image)
    [damage] = canvas.render().damage
    assert (canvas.to_numpy() == picture_of(((30, 40, 50, 50), RED), ((32, 43, 36, 45), BLUE))).all()
    np.testing.assert_allclose(damage, (30, 40, 50, 50) if kind == "wrapped" else (32, 43, 36, 45), atol=1)
    with pytest.raises(ArgumentError, match="image is 8 x 8, but the target is 20 x 10"):
        picture.update_image(ATLAS)


def test_a_notebook_shows_no_picture_of_what_stays_on_the_gpu(renderer):
    scene = recorded("draw_image", renderer.target(4, 4).to_image())
    assert (scene._repr_png_() is None) == (renderer.backend == "gpu")


def test_a_targets_image_keeps_its_colour_space():
    target = CPU.target(1, 1, format="rgba16", color_space="srgb-linear")
    CPU.submit(touchup.Scene(), target, background=(50, 100, 150))
    image = target.to_image()
    assert tuple(drawn(recorded("draw_image", image))[0, 0]) == (50, 100, 150, 255)
    image.update(np.full((1, 1), 0.5))
    # Half the light, on sRGB's curve.
    assert drawn(recorded("draw_image", image))[0, 0, 0] == 188
