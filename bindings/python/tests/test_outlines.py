"""Paths from text, from meshes and from a builder."""

import math

import numpy as np
import pytest
from support import BLUE, RED, WHITE, drawn, ink, picture_of, recorded

import touchup
from touchup import ArgumentError, Path, PathBuilder, Verb

# In DejaVu Sans, at 2048 units to the em, "I" is this rectangle.
STEM, ADVANCE, ASCENT, LINE_HEIGHT = np.array((201, -1493, 403, 0)), 604, 1901, 2384
NO_FONTS = touchup.FontCollection(system_fonts=False)
SQUARE, TRIANGLES = [(10, 10), (30, 10), (30, 30), (10, 30)], [(0, 1, 2), (0, 2, 3)]


def test_text_glyphs_and_paragraphs_give_their_outlines(font):
    ids, positions, _ = font.shape("II", 2048)
    np.testing.assert_allclose(font.glyph_path(ids[0], 1024).bounds, STEM / 2)
    np.testing.assert_allclose(font.glyphs_path(ids, positions, 2048).bounds, np.add(STEM, (0, 0, ADVANCE, 0)))
    two_lines = np.add(STEM, (10, 20, 10 + ADVANCE, 20 + LINE_HEIGHT))
    np.testing.assert_allclose(font.path("I\nII", 2048, 10, 20).bounds, two_lines)
    paragraph = touchup.Paragraph("I\nII", font, 2048, underline=True)
    np.testing.assert_allclose(paragraph.path(10, 20 - ASCENT).bounds, two_lines)
    assert len(font.path(" ", 20).verbs) == 0
    with pytest.raises(ArgumentError, match="glyph"):
        font.glyph_path(font.glyph_count, 9)


@pytest.mark.parametrize("fonts", [None, NO_FONTS])
def test_stroked_text_covers_its_perimeter_times_the_width(font, fonts):
    scene = recorded("stroke_text", "I", font, 64, 10, 60, "red", 2, fonts=fonts)
    assert ink(scene) == pytest.approx(2 * (202 + 1493) / 32 * 2, abs=1)
    # The stem runs from x = 16.3 to 22.6, and ends at y = 60.
    assert (drawn(scene)[(40, 40, 40, 60, 61), (16, 19, 22, 19, 19)] == [RED, WHITE, RED, RED, WHITE]).all()


@pytest.mark.parametrize("fonts", [None, NO_FONTS])
def test_stroked_text_warns_of_missing_characters(scene, font, fonts):
    with pytest.warns(touchup.MissingGlyphWarning, match="no font has 2 of") as caught:
        scene.stroke_text("a\u4e2d\n\u6587", font, fonts=fonts)
    assert caught[0].filename == __file__


def test_a_mesh_is_a_clip(scene):
    # The second triangle turns the other way, and the third lies over both.
    with scene.layer(clip=Path.from_mesh([*SQUARE, (20, 25)], [(0, 1, 2), (0, 3, 2), (0, 4, 1)])):
        scene.fill_rect((0, 0, 99, 99), "red")
    assert (drawn(scene) == picture_of(((10, 10, 30, 30), RED))).all()
    assert Path.from_mesh(SQUARE[:3]).bounds == (10, 10, 30, 30)


def test_an_antialiased_mesh_has_soft_edges_and_no_seam():
    corners = np.add(SQUARE, (0.25, 0))
    alpha = drawn(recorded("mesh", corners, TRIANGLES, "red", antialias=True), "transparent")[..., 3]
    np.testing.assert_allclose(alpha[10:30, 9:32] / 255, [[0, 0.75, *[1] * 19, 0.25, 0]] * 20, atol=0.01)


def test_a_meshs_colours_multiply_its_paint():
    paint = touchup.LinearGradient((19.5, 0), (20.5, 0), ["yellow", "cyan"])
    scene = recorded("mesh", SQUARE, TRIANGLES, "magenta", paint=paint)
    assert (drawn(scene) == picture_of(((10, 10, 20, 30), RED), ((20, 10, 30, 30), BLUE))).all()
    with pytest.raises(touchup.ArgumentTypeError, match="a colour goes in colors"):
        scene.mesh(SQUARE, TRIANGLES, paint="red")
    with pytest.raises(ArgumentError, match="both an image and a paint"):
        scene.mesh(SQUARE, TRIANGLES, uvs=SQUARE, image=np.ones((1, 1)), paint=paint)


def test_a_builder_keeps_its_steps_in_order():
    builder = PathBuilder()
    assert len(builder.build().verbs) == 0
    path = builder.move_to(0, 1).line_to(2, 3).quad_to(4, 5, 6, 7).cubic_to(8, 9, 10, 11, 12, 13).close().build()
    assert path.verbs.tolist() == [Verb.MOVE, Verb.LINE, Verb.QUAD, Verb.CUBIC, Verb.CLOSE]
    assert path.points.ravel().tolist() == list(range(14))


def test_arc_to_rounds_corners():
    builder = PathBuilder().move_to(30, 0)
    for corner, towards in ((60, 0), (60, 60)), ((60, 60), (0, 60)), ((0, 60), (0, 0)), ((0, 0), (60, 0)):
        builder.arc_to(*corner, *towards, 20)
    assert ink(recorded("fill", builder.build(), "red")) == pytest.approx(60**2 - (4 - math.pi) * 20**2, rel=0.005)
    # After a close it starts from (30, 0), so this turn is a right angle.
    np.testing.assert_allclose(builder.close().arc_to(30, 50, 0, 50, 5).build().points[-1], (25, 50))


def test_arc_to_without_a_turn_or_a_radius_is_a_line():
    path = PathBuilder().move_to(0, 0).arc_to(5, 0, 9, 0, 3).arc_to(5, 5, 0, 5, 0).build()
    assert path.points.tolist() == [[0, 0], [5, 0], [5, 5]]


def test_a_refused_step_changes_nothing():
    builder = PathBuilder()
    for step in (builder.close, lambda: builder.line_to(1, 1), lambda: builder.arc_to(1, 0, 1, 1, 1)):
        with pytest.raises(ArgumentError, match="start with move_to"):
            step()
    with pytest.raises(ArgumentError, match="radius"):
        builder.move_to(1, 2).arc_to(5, 0, 5, 5, -1)
    with pytest.raises(ArgumentError, match="control_y"):
        builder.quad_to(0, np.nan, 1, 1)
    assert builder.line_to(3, 4).build().points.tolist() == [[1, 2], [3, 4]]
