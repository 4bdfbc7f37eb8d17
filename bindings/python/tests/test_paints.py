import math

import numpy as np
import pytest
from support import BLACK, BLUE, HEIGHT, RED, WHITE, WIDTH, drawn, picture_of, recorded

import touchup
from touchup import ImagePaint, LinearGradient, PatternPaint, RadialGradient, SweepGradient

WHOLE = (0, 0, WIDTH, HEIGHT)
X, Y = np.meshgrid(np.arange(WIDTH) + 0.5, np.arange(HEIGHT) + 0.5)
GREYS = [(0.0, "black"), (1.0, "white")]
HALVES = [(0.5, "red"), (0.5, "blue")]


def filled(paint):
    return drawn(recorded("fill_rect", WHOLE, paint))


@pytest.mark.parametrize(
    ("paint", "offsets"),
    [
        (LinearGradient((0, 0), (100, 0), GREYS), X / 100),
        (LinearGradient((0, 0), (0, 20), ["black", "white"], "repeat"), Y / 20 % 1),
        (LinearGradient((0, 0), (0, 20), np.array([BLACK, WHITE]), "reflect"), 1 - abs(Y / 20 % 2 - 1)),
        (
            LinearGradient((0, 0), (1, 0), GREYS, transform=(50, 0, 0, 1, 0, 0)).transformed((1, 0, 0, 1, 9, 0)),
            (X - 9) / 50,
        ),
        (LinearGradient((0, 0), (1, 0), ["black"]).faded(0.25), 0.75 + 0 * X),
        (RadialGradient((50, 30), 40, GREYS), np.hypot(X - 50, Y - 30) / 40),
        (RadialGradient((50, 30), 40, GREYS, start=(50, 30), start_radius=10), (np.hypot(X - 50, Y - 30) - 10) / 30),
        (SweepGradient((50, 30), GREYS), np.arctan2(Y - 30, X - 50) / math.tau % 1),
        (SweepGradient((50, 30), GREYS, 1), (np.arctan2(Y - 30, X - 50) - 1) / math.tau % 1),
        (SweepGradient((50, 30), GREYS, 0, math.pi), np.arctan2(Y - 30, X - 50) % math.tau / math.pi),
    ],
)
def test_a_gradient_follows_its_formula(paint, offsets):
    assert abs(filled(paint)[..., 1] - 255 * offsets.clip(0, 1)).max() < 1.6


def test_colours_mix_premultiplied_unless_told_otherwise():
    for premultiplied, red in (True, 255), (False, 191):
        fade = LinearGradient((0.5, 0), (20.5, 0), ["red", "transparent"], premultiplied=premultiplied)
        assert filled(fade)[0, 10, 0] == pytest.approx(red, abs=1)


def test_images_and_patterns_tile():
    texels = np.array([[RED, BLUE], [BLACK, WHITE]], np.uint8)
    image = touchup.Image(texels)
    assert (filled(ImagePaint(image)) == np.tile(texels, (HEIGHT // 2, WIDTH // 2, 1))).all()
    stripes = ImagePaint(image, (10, 0, 0, 10, 0, 0), ("pad", "none"), "nearest")
    assert (
        filled(stripes) == picture_of(((0, 0, 10, 10), RED), ((10, 0, 100, 10), BLUE), ((0, 10, 10, 20), BLACK))
    ).all()
    square = recorded("fill_rect", (0, 0, 5, 5), "red")
    assert (filled(PatternPaint(square)) == RED).all()
    assert ((filled(PatternPaint(square, (0, 0, 10, 20))) == RED).all(2) == (X % 10 < 5) & (Y % 20 < 5)).all()


BOX = [(20, 20), (80, 20), (80, 50), (20, 50)]
DRAWS = {
    "fill": [BOX],
    "stroke": [BOX],
    "fill_rect": [(20.3, 20, 80, 50)],
    "stroke_rect": [(20, 20, 80, 50)],
    "fill_circle": [(50, 35), 20],
    "stroke_circle": [(50, 35), 20],
    "fill_circles": [[(30, 35), (70, 35)], 9],
    "stroke_circles": [[(30, 35), (70, 35)], 9],
    "fill_rects": [[(20.3, 20, 80, 50)]],
    "stroke_rects": [[(20, 20, 80, 50)]],
    "stroke_lines": [[(20, 20, 80, 50)]],
    "stroke_polylines": [[BOX]],
    "fill_polygons": [[BOX[:3]]],
    "fill_markers": [BOX[:3], [(0, 0)]],
    "stroke_markers": [BOX, [(0, 0)]],
}


@pytest.mark.parametrize("method", [*DRAWS, "text", "glyphs"])
def test_every_draw_takes_a_shader_and_can_be_aliased(method, font):
    texts = {"text": ["OOO", font, 40, 5, 50], "glyphs": [[50, 50], [(5, 50), (55, 50)], font, 40]}
    arguments, paint = (DRAWS | texts)[method], LinearGradient((0, 0), (100, 0), HALVES)
    red, blue = (drawn(recorded(method, *arguments, color)) for color in ("red", "blue"))
    expected = np.where(X[..., None] < 50, red, blue)
    assert abs(drawn(recorded(method, *arguments, paint)).astype(int) - expected).max() <= (
        16 if "circles" in method else 1
    )
    for aliased in "red", paint:
        assert np.unique(drawn(recorded(method, *arguments, aliased, antialias=False))).tolist() == [0, 255]


def test_paragraphs_and_spans_take_a_shader(font):
    def shown(paint, **options):
        return drawn(recorded("paragraph", touchup.Paragraph("OOO", font, 40, paint, **options), 5, 5)).astype(int)

    paint, expected = LinearGradient((0, 0), (100, 0), HALVES), np.where(X[..., None] < 50, shown("red"), shown("blue"))
    assert abs(shown(paint) - expected).max() <= 1
    assert abs(shown("red", spans=[touchup.Span(1, 3, paint=paint)]) - expected).max() <= 1


def test_a_scene_outlives_its_paint(scene):
    with LinearGradient((0, 0), (100, 0), HALVES) as paint:
        scene.fill_rect(WHOLE, paint)
    assert (drawn(scene) == picture_of(((0, 0, 50, 70), RED), background=BLUE)).all()
    with pytest.raises(touchup.ClosedError, match="paint"):
        scene.fill_rect(WHOLE, paint)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: LinearGradient((0, 0), (1, 0), []), "stops is empty"),
        (lambda: LinearGradient((0, 0), (1, 0), "red"), "stops"),
        (lambda: LinearGradient((0, 0), (1, 0), [(1, "red"), (0, "blue")]), r"stops\[1\]"),
        (lambda: LinearGradient((0, 0), (1, 0), [(0, "red"), "blue"]), "mixes"),
        (lambda: LinearGradient((0, 0), (1, 0), [(0, "rde")]), r"colour of stops\[0\]"),
        (lambda: LinearGradient((0, 0), (1, 0), GREYS, "mirror"), "'reflect'"),
        (lambda: RadialGradient((0, 0), -1, GREYS), "radius"),
        (lambda: ImagePaint(np.zeros((1, 1)), sampling="smooth"), "sampling"),
        (lambda: PatternPaint(touchup.Scene()), "tile"),
        (lambda: PatternPaint("M0 0"), "Scene"),
        (touchup.Shader, "made as"),
        (lambda: recorded("fill_rect", WHOLE, "red", antialias="off"), "antialias"),
        (lambda: recorded("draw_instances", touchup.Scene(), [(0, 0)], SweepGradient((0, 0), GREYS)), "a colour"),
    ],
)
def test_a_refusal_names_its_cause(call, cause):
    with pytest.raises(touchup.Error, match=cause):
        call()
