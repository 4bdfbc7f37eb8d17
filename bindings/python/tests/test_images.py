import numpy as np
import PIL.Image
import pytest
from support import BLUE, HEIGHT, RED, WIDTH, drawn, picture_of, recorded

import touchup

NOISE = np.random.default_rng(1).integers(0, 256, (HEIGHT, WIDTH, 3), np.uint8)
RGBA = np.dstack([NOISE, np.full((HEIGHT, WIDTH), 255, np.uint8)])
GREY = RGBA[..., [0, 0, 0, 3]]
SQUARE, TRIANGLES = np.array([(10, 10), (50, 10), (50, 30), (10, 30)]), np.array([(0, 1, 2), (0, 2, 3)])


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (RGBA, RGBA),
        (NOISE, RGBA),
        (NOISE.tolist(), RGBA),
        (NOISE / 255, RGBA),
        ((NOISE / 255).astype(np.float16), RGBA),
        ((NOISE * np.uint16(257)).astype(">u2"), RGBA),
        (NOISE[..., 0], GREY),
        (RGBA[..., [0, 3]], GREY),
        (NOISE[..., 0] > 127, np.where(GREY > 127, 255, 0)),
        (np.asfortranarray(RGBA), RGBA),
        (RGBA[::-1, ::-1], RGBA[::-1, ::-1]),
        (np.hstack([RGBA, GREY])[:, WIDTH:], GREY),
        (np.broadcast_to(RGBA[0], RGBA.shape), RGBA[0]),
        (PIL.Image.fromarray(NOISE), RGBA),
        (PIL.Image.fromarray(NOISE[..., 0]).convert("P"), GREY),
    ],
)
def test_pixels_of_any_layout_are_drawn_as_they_are(source, expected):
    image = touchup.Image(source)
    assert (image.width, image.height) == (WIDTH, HEIGHT)
    assert (drawn(recorded("draw_image", image)) == expected).all()


def test_alpha_order_opacity_and_placing():
    def shown(pixel, opacity=1, **layout):
        image = touchup.Image([[pixel]], **layout)
        return drawn(recorded("draw_image", image, (0, 0, 5, 5), opacity=opacity, transform=(2, 0, 0, 2, 1, 1)))

    expected = picture_of(((1, 1, 11, 11), (255, 204, 204, 255)))
    assert (shown((255, 0, 0, 51)) == expected).all()
    assert (shown((0, 0, 51, 51), format="bgra8", alpha="premultiplied") == expected).all()
    assert (shown(RED, 0.2) == expected).all()
    assert (drawn(recorded("draw_image", [[RED, RED]], (3, 4))) == picture_of(((3, 4, 5, 5), RED))).all()


def test_an_update_repaints_only_where_it_shows(renderer):
    image, expected = touchup.Image(NOISE), RGBA.copy()
    canvas = renderer.canvas(WIDTH, HEIGHT)
    canvas.add(recorded("draw_image", image, sampling="nearest"))
    canvas.render()
    image.update(np.full((3, 5, 4), BLUE, np.uint8), 40, 20)
    expected[20:23, 40:45] = BLUE
    [(x0, y0, x1, y1)] = canvas.render().damage
    assert 38 <= x0 <= 40 and 18 <= y0 <= 20 and 45 <= x1 <= 47 and 23 <= y1 <= 25
    assert (canvas.to_numpy() == expected).all()


@pytest.mark.parametrize(
    "arguments",
    [
        (SQUARE, TRIANGLES, "red"),
        (SQUARE.astype(np.float32), TRIANGLES.ravel().astype(np.uint16), np.full((4, 4), RED, np.uint8)),
        (SQUARE.tolist(), np.asfortranarray(TRIANGLES, np.uint32), ["red", RED, "#f00", (255, 0, 0)]),
        (SQUARE[TRIANGLES], None, np.full((2, 3, 3), (255.0, 0, 0))),
    ],
)
def test_a_mesh_of_any_layout_covers_its_triangles(arguments):
    assert (drawn(recorded("mesh", *arguments)) == picture_of(((10, 10, 50, 30), RED))).all()


def test_a_mesh_shades_and_shows_an_image():
    shaded = drawn(recorded("mesh", SQUARE, TRIANGLES, ["black", "white", "white", "black"]))
    assert abs(shaded[10:30, 10:50, 0] - 255 * (np.arange(40) + 0.5) / 40).max() < 1.6
    faint = recorded("mesh", SQUARE, TRIANGLES, np.full((4, 4), (51, 0, 0, 51), np.uint8), alpha="premultiplied")
    assert (drawn(faint) == picture_of(((10, 10, 50, 30), (255, 204, 204, 255)))).all()
    options = {"uvs": [(0, 0), (2, 0), (2, 1), (0, 1)], "sampling": "nearest", "extend": "reflect"}
    mirrored = recorded("mesh", SQUARE, TRIANGLES, image=[[RED, BLUE]], transform=(1, 0, 0, 1, 0, 5), **options)
    assert (drawn(mirrored) == picture_of(((10, 15, 50, 35), RED), ((20, 15, 40, 35), BLUE))).all()
    assert recorded("mesh", []).empty


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: touchup.Image(NOISE * 1.0), "from 0 to 1"),
        (lambda: touchup.Image([[np.nan]]), "nan"),
        (lambda: touchup.Image([[256]]), "from 0 to 255"),
        (lambda: touchup.Image(np.zeros((3, 9, 9))), "shape"),
        (lambda: touchup.Image(np.zeros((5, 0))), "width is 0"),
        (lambda: touchup.Image(np.zeros((1, 40_000))), "limit"),
        (lambda: touchup.Image("photo.png"), "PIL.Image.open"),
        (lambda: touchup.Image(NOISE).update(NOISE, 1), "do not fit"),
        (lambda: touchup.Image(NOISE).update([[0]], y=-1), "y is negative"),
        (lambda: recorded("mesh", SQUARE), "each triangle takes 3"),
        (lambda: recorded("mesh", SQUARE, [0, 1, 4]), r"indices\[2\] is 4"),
        (lambda: recorded("mesh", SQUARE, [0, 1, -1]), r"indices\[2\]"),
        (lambda: recorded("mesh", SQUARE, [(0, 1, 2, 3)] * 3), "M x 3"),
        (lambda: recorded("mesh", SQUARE, TRIANGLES, ["red"] * 3), "colors has shape"),
        (lambda: recorded("mesh", SQUARE, TRIANGLES, alpha="premultiplied"), "uint8"),
        (lambda: recorded("mesh", SQUARE, TRIANGLES, image=NOISE), "go together"),
        (lambda: recorded("mesh", SQUARE, TRIANGLES, image=NOISE, uvs=[(0, 0)]), "1 uvs for 4"),
    ],
)
def test_a_refusal_names_its_cause(call, cause):
    with pytest.raises(touchup.Error, match=cause):
        call()


@pytest.mark.parametrize("format", ["rgba8", "bgra8"])
@pytest.mark.parametrize(
    ("alpha", "shown"),
    [("straight", (255, 0, 85, 51)), ("premultiplied", (255, 0, 85, 51)), ("opaque", (51, 0, 17, 255))],
)
def test_a_canvas_or_a_target_brings_its_layout(renderer, format, alpha, shown):
    layout = {"format": format, "alpha": alpha}
    canvas = renderer.canvas(3, 2, (255, 0, 85, 51), **layout)
    wrapped = renderer.wrap(np.zeros((2, 3, 4), np.uint8), **layout)
    canvas.render()
    canvas.render(wrapped)
    for source in canvas, canvas.target, wrapped:
        updated = touchup.Image(np.zeros((2, 3)))
        updated.update(source)
        for image in source, updated, touchup.Image(source, **layout):
            assert tuple(drawn(recorded("draw_image", image), "transparent")[1, 1]) == shown


@pytest.mark.parametrize("alpha", ["straight", "premultiplied"])
@pytest.mark.parametrize(
    ("mode", "stored", "shown"), [("RGBa", (51, 17, 0, 51), (255, 85, 0, 51)), ("La", (17, 51), (85, 85, 85, 51))]
)
def test_a_premultiplied_pillow_image_is_divided_by_alpha_once(mode, stored, shown, alpha):
    image = touchup.Image(PIL.Image.new(mode, (3, 2), stored), alpha=alpha)
    assert tuple(drawn(recorded("draw_image", image), "transparent")[1, 1]) == shown
