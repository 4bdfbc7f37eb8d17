"""Colour spaces, perspective, and the filters that take more than a few numbers."""

import io
import math

import numpy as np
import PIL.Image
import pytest
from support import BLUE, CPU, HEIGHT, RED, WHITE, WIDTH, drawn, picture_of, recorded

import touchup
from touchup import Filter, FilterNode

# x' = x / (1 + x / 100).
RECEDING = np.array([[1, 0, 0], [0, 1, 0], [0.01, 0, 1]])
FORMATS = ["rgba8", "bgra8", "rgb10a2", "bgr10a2", "rgba16", "rgba16-float"]


def shown(renderer, scene, transform=None, background="transparent", **options):
    canvas = renderer.canvas(100, 100, background, **options)
    canvas.add(scene, transform)
    canvas.render()
    return canvas


def near(got, want, tolerance):
    np.testing.assert_allclose(np.asarray(got, float), want, rtol=0, atol=tolerance)


def through(*nodes):
    scene = touchup.Scene()
    with scene.layer(filter=Filter(nodes, (0, 0, WIDTH, HEIGHT))):
        scene.fill_rect((10, 10, 20, 20), "red")
    return drawn(scene)


def test_half_black_over_white_is_half_the_light(renderer):
    canvas = shown(renderer, recorded("fill_rect", (0, 0, 8, 8), (0, 0, 0, 127.5)), None, "white", blend_space="linear")
    near(canvas.to_numpy()[4, 4, 0], 187.5, 0.5)
    assert canvas.blend_space == "linear"


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_reads_as_floats_and_as_srgb_bytes(renderer, format):
    scene = recorded("fill_rect", (0, 0, 8, 8), "red")
    canvas = shown(renderer, scene, format=format, color_space="display-p3")
    wrapped = renderer.wrap(np.zeros_like(canvas.to_numpy()), format=format, color_space="display-p3")
    canvas.render(wrapped)
    for picture in (canvas, canvas.target, wrapped):
        # CSS Color 4 gives these for sRGB's red.
        near(picture.to_floats()[4, 4], (0.9175, 0.2003, 0.1386, 1), 0.002)
        assert picture.color_space == touchup.ColorSpace("srgb", "display-p3")
        near(picture.to_pillow().getpixel((4, 4)), RED, 4)
        for image in (touchup.Image(picture), touchup.Image.from_encoded(picture.to_png())):
            near(drawn(recorded("draw_image", image))[4, 4], RED, 4)
    in_place = touchup.Image.wrap(canvas.to_numpy(), format=format, color_space="display-p3")
    near(drawn(recorded("draw_image", in_place))[4, 4], RED, 4)


def test_small_floats_are_read_drawn_and_saved(renderer):
    # 0.5, 1.5 and 0.25, as exponents with a bias of 15 above 6, 6 and 5 bits of fraction.
    words = np.full((2, 2), 14 << 6 | (15 << 6 | 32) << 11 | 13 << 5 << 22, np.uint32)
    scene = recorded("draw_image", touchup.Image(words, format="rg11b10-float"))
    scene.draw_image(touchup.Image.wrap(words, format="rg11b10-float"), (2, 0))
    canvas = shown(renderer, scene, format="rg11b10-float")
    wrapped = renderer.wrap(np.zeros((100, 100), np.uint32), format="rg11b10-float")
    canvas.render(wrapped)
    for picture in (canvas, canvas.target, wrapped):
        assert (picture.to_numpy()[:2, :4] == words[0, 0]).all()
        near(picture.to_floats()[0, 3:5], [(0.5, 1.5, 0.25, 1), (0, 0, 0, 1)], 0)
        # That light on sRGB's curve.
        for image in (picture.to_pillow(), touchup.Image.from_encoded(picture.to_png())):
            near(drawn(recorded("draw_image", image))[0, 0], (188, 255, 137, 255), 1)


def test_light_above_white_reaches_a_float_target(renderer):
    bright = touchup.unit_colors([(4, 2, 0.5), (1, 9, 0)], "srgb-linear")
    scene = recorded("fill_rects", [(0, 0, 1, 1), (1, 0, 2, 1)], bright)
    scene.fill_rect((2, 0, 3, 1), touchup.unit_colors((3, 3, 3), "srgb-linear"))
    scene.draw_image(touchup.Image(np.full((1, 1, 3), 20.0), color_space="srgb-linear"), (3, 0))
    canvas = shown(renderer, scene, format="rgba16-float", color_space=touchup.ColorSpace(white_nits=160))
    near(canvas.to_floats()[0, :4, :3] / 2, [(4, 2, 0.5), (1, 9, 0), (3, 3, 3), (20, 20, 20)], 0.03)
    with pytest.raises(touchup.ArgumentError, match="from 0 to 255"):
        scene.fill_rect((0, 0, 1, 1), (300, 0, 0))


def test_an_update_is_in_the_images_own_colour_space():
    image = touchup.Image(np.zeros((1, 1)), color_space="srgb-linear")
    image.update(np.full((1, 1), 2.0))
    near(shown(CPU, recorded("draw_image", image), format="rgba16-float").to_floats()[0, 0, 0], 2, 0.01)


def test_sixteen_bits_survive_an_image_and_a_png():
    levels = np.arange(30_000, 30_100, dtype=np.uint16)[np.newaxis]
    canvas = shown(CPU, recorded("draw_image", levels), format="rgba16")
    assert canvas.to_numpy()[0, :, 0].tolist() == levels[0].tolist()
    file = io.BytesIO()
    canvas.save(file)
    assert file.getvalue()[24] == 16 and PIL.Image.open(file).getpixel((0, 0)) == (117, 117, 117, 255)
    again = shown(CPU, recorded("draw_image", touchup.Image.from_encoded(file.getvalue())), format="rgba16")
    assert np.array_equal(again.to_numpy(), canvas.to_numpy())


def test_a_dithered_gradient_has_its_mean():
    grey = touchup.Color(100.25, 100.25, 100.25)
    paint = touchup.LinearGradient((0, 0), (1e5, 0), [grey, (101, 101, 101)], dither=True)
    near(drawn(recorded("fill_rect", (0, 0, 8, 8), paint))[:8, :8, 0].mean(), 100.25, 0.02)


def test_a_colour_space_must_be_known():
    with pytest.raises(touchup.ArgumentError, match="display-p3"):
        CPU.target(1, 1, color_space="adobe")
    with pytest.raises(touchup.ArgumentTypeError, match="float16"):
        CPU.wrap(np.zeros((1, 1, 4), np.uint8), format="rgba16-float")


def test_perspective_is_not_affine(renderer):
    strip = recorded("fill_rect", (0, 0, 50, 40), "red")
    strip.fill_rect((50, 0, 100, 40), "blue")
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)]) * (50, 40)
    mesh = recorded(
        "mesh", np.vstack([corners, np.add(corners, (50, 0))]), None, [RED] * 6 + [BLUE] * 6, transform=RECEDING
    )
    for scene, transform in [(strip, RECEDING), (recorded("draw", strip, RECEDING), None), (mesh, None)]:
        row = shown(renderer, scene, transform).to_numpy()[5]
        near(row[[32, 34, 49, 50]], [RED, BLUE, BLUE, (0, 0, 0, 0)], 0)
    with pytest.raises(touchup.ArgumentError, match="take perspective"):
        strip.fill_rect((0, 0, 1, 1), "red", transform=RECEDING)


def test_a_chunk_in_perspective_damages_its_own_box(renderer):
    canvas = renderer.canvas(200, 200)
    canvas.render()
    chunk = canvas.add(recorded("fill_rect", (0, 0, 100, 40), "red"), RECEDING)
    assert 50 * 30 <= sum((x1 - x0) * (y1 - y0) for x0, y0, x1, y1 in canvas.render().damage) <= 52 * 42
    assert np.array_equal(chunk.transform, RECEDING) and "0.01" in repr(chunk)
    chunk.transform = (1, 0, 0, 1, 5, 0)
    assert chunk.transform == touchup.Transform.translate(5, 0)
    with pytest.raises(touchup.ArgumentError, match="projection"):
        canvas.add(recorded("fill_rect", (0, 0, 9, 9), "red"), np.full((3, 3), np.nan))
    assert canvas.render().damage


def test_rounding_in_a_matrixs_last_row_is_no_perspective():
    chunk = CPU.canvas(8, 8).add(touchup.Scene(), [[2, 0, 3], [0, 2, 4], [1e-17, 0, 1 + 2e-16]])
    assert chunk.transform == touchup.Transform(2, 0, 0, 2, 3, 4)


def test_a_blur_along_x_turns_with_its_layer(renderer):
    scene, k = touchup.Scene(), math.sqrt(0.5)
    with scene.layer(filter=Filter([FilterNode.blur((6, 0))])):
        scene.fill_rect((-8, -8, 8, 8), "black")
    near(shown(renderer, scene, (k, k, -k, k, 32, 32)).to_numpy()[39, 24, 3], 0, 4)


def glass(renderer, opacity=1, **layer):
    pane = touchup.Scene()
    with pane.layer(clip=(10, 10, 90, 90), backdrop_blur=6, **layer):
        pane.fill_rect((10, 10, 90, 90), "#0004")
    canvas = shown(renderer, recorded("draw_image", np.indices((100, 100)).sum(0) % 2 * 255))
    canvas.add(pane).opacity = opacity
    canvas.render()
    return canvas.to_numpy()[40:60, :, 0].astype(int)


def test_a_fading_chunk_fades_its_backdrop(renderer):
    near(np.ptp(glass(renderer, opacity=0.99)[:, 40:60]), 0.01 * 255, 2)


def test_a_mask_limits_the_backdrop(renderer):
    got = glass(renderer, mask=recorded("fill_rect", (10, 10, 50, 90), "white"))
    near([np.ptp(got[:, 20:40]), np.ptp(got[:, 60:80])], [0, 255], 2)


def test_an_svg_shadow_spreads(renderer):
    scene = touchup.Scene.from_svg(
        '<svg xmlns="http://www.w3.org/2000/svg" width="64" height="64">'
        '<filter id="f"><feMorphology operator="dilate" radius="3"/></filter>'
        '<rect x="12" y="12" width="40" height="40" filter="url(#f)"/></svg>',
        system_fonts=False,
    )
    assert shown(renderer, scene).to_numpy()[..., 3].sum() == 255 * 46 * 46


def test_a_turned_image_squashed_along_its_stripes_keeps_them(renderer):
    (y, x), k = np.indices((768, 768)) + 0.5 - 384, math.sqrt(0.5)
    scene = recorded("draw_image", (x + y) * k // 5 % 2 == 0, (-384, -384), transform=(k / 8, k, -k / 8, k, 32, 30))
    near(shown(renderer, scene).to_numpy()[[32, 37], 32, 0], [255, 0], 16)


@pytest.mark.parametrize(
    ("nodes", "box", "color"),
    [
        ([FilterNode.dilate((2, 1))], (8, 9, 22, 21), RED),
        ([FilterNode.erode(2)], (12, 12, 18, 18), RED),
        ([FilterNode.convolve([[0, 0, 2]], divisor=2, target=(2, 0), edges="none")], (12, 10, 22, 20), RED),
        (
            [FilterNode.transfer([1, 0], touchup.Discrete([0, 1]), touchup.Gamma(offset=1))],
            (10, 10, 20, 20),
            BLUE,
        ),
        ([FilterNode.flood("red"), FilterNode.displace("source", "previous", 4)], (8, 12, 18, 22), RED),
        ([FilterNode.tile((10, 10, 12, 12))], (0, 0, WIDTH, HEIGHT), RED),
        ([FilterNode.picture(recorded("fill_rect", (0, 0, 5, 5), "blue"))], (0, 0, 5, 5), BLUE),
    ],
)
def test_each_primitive_takes_its_arguments(nodes, box, color):
    assert np.array_equal(through(*nodes), picture_of((box, color)))


def test_lights_and_noise_take_their_arguments():
    # Each light stands 45 degrees above the pixel (50, 30).
    for light in (
        touchup.DistantLight(1, math.pi / 4),
        touchup.PointLight((80.5, 30.5, 30)),
        touchup.SpotLight((80.5, 30.5, 30), (50.5, 30.5, 0), focus=2, cone=0.5),
    ):
        near(through(FilterNode.lighting(light, "blue"))[30, 50], (0, 0, 255 * math.sqrt(0.5), 255), 1)
    noise = through(FilterNode.turbulence(0.4, 2, seed=-3))
    assert (noise[2::5, 2::5] == WHITE).all() and (noise[::5, ::5] != WHITE).any()
