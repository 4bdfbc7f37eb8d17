"""An assignment takes effect, or is an error."""

import numpy as np
import pytest
from support import CPU, drawn, recorded

import touchup


def test_no_object_takes_an_unknown_attribute(scene, font):
    canvas = CPU.canvas(8, 8)
    frame = canvas.render(profile=True)
    objects = [
        *(CPU, canvas, canvas.target, canvas.add(scene), canvas.add_view(8, 8), canvas.changes()),
        *(frame, frame.metrics, frame.timing, scene, font, touchup.Path("M0 0 H9"), touchup.Span(0, 1)),
        *(touchup.Image(np.zeros((1, 1))), touchup.LinearGradient((0, 0), (1, 0), ["red", "blue"])),
        *(touchup.Filter.blur(1), touchup.FilterNode.blur(1), touchup.Paragraph("a", font=font)),
        *(touchup.FontCollection(), touchup.PathBuilder()),
    ]
    for each in objects:
        with pytest.raises(AttributeError, match="colour"):
            each.colour = "red"


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("clip", "Chunk.clip cannot be assigned; call set_clip"),
        ("visibel", "Chunk.visibel does not exist; did you mean visible?"),
        ("replace", "Chunk.replace is a method"),
        ("canvas", "Chunk.canvas is read-only"),
    ],
)
def test_the_error_says_what_would_be_right(scene, name, message):
    with pytest.raises(touchup.AssignmentError) as caught:
        setattr(CPU.canvas(8, 8).add(scene), name, None)
    assert str(caught.value) == message


def test_what_is_only_reported_cannot_be_set(scene):
    for owner, name in (scene, "bounds"), (scene, "warnings"), (CPU.canvas(8, 8).render(), "metrics"):
        with pytest.raises(touchup.AssignmentError, match="read-only"):
            setattr(owner, name, None)


def test_a_programs_subclass_has_attributes_of_its_own():
    class Labelled(touchup.Scene):
        pass

    scene = Labelled()
    scene.label = "axes"
    assert scene.label == "axes"


def test_zeros_that_are_meant_are_not_taken_for_zeroed_options(font):
    nothing, square = (0, 0, 0, 0, 0, 0), (0, 0, 9, 9)
    scene = recorded("fill_rect", square, "red", transform=nothing, antialias=False)
    scene.box_shadow(square, 1, transform=nothing)
    scene.paragraph(touchup.Paragraph("a", font=font, size=0, paint="transparent"))
    assert (drawn(scene) == 255).all()
    canvas = CPU.canvas(8, 8)
    assert canvas.add(scene, nothing).transform == canvas.add_view(8, 8, nothing).transform == nothing
