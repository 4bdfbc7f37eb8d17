import math

import numpy as np
import pytest
from support import BLACK, BLUE, HEIGHT, RED, WHITE, WIDTH, drawn, picture_of, recorded

import touchup
from touchup import Filter, FilterNode

LEFT, BOX = (0, 0, 50, HEIGHT), (40, 20, 60, 40)
SWAP = np.eye(4, 5)[[2, 1, 0, 3]]


def box_in_layer(scene=None, color="red", **options):
    with (scene or touchup.Scene()).layer(**options) as inside:
        inside.fill_rect(BOX, color)
    return inside


def blurred_edge(edge, sigma):
    """How much of the half plane left of `edge` each column gets."""
    return np.array([0.5 * math.erfc((x + 0.5 - edge) / sigma / math.sqrt(2)) for x in range(WIDTH)])


@pytest.mark.parametrize(
    ("blend", "both", "source_alone"),
    [
        ("source-over", BLUE, BLUE),
        ("multiply", BLACK, BLUE),
        ("color-dodge", RED, BLUE),
        ("color_dodge", RED, BLUE),
        ("plus-lighter", (255, 0, 255, 255), BLUE),
        ("source_in", BLUE, (0, 0, 0, 0)),
        ("xor", (0, 0, 0, 0), BLUE),
    ],
)
def test_blend_modes_have_the_names_of_css(blend, both, source_alone):
    pixels = drawn(box_in_layer(recorded("fill_rect", LEFT, "red"), "blue", clip=BOX, blend=blend), "transparent")
    assert [tuple(pixels[30, x]) for x in (5, 45, 55)] == [RED, both, source_alone]


def test_masks_and_isolation():
    mask = recorded("fill_rect", LEFT, "black")
    assert (drawn(box_in_layer(mask=mask)) == picture_of(((40, 20, 50, 40), RED))).all()
    assert (drawn(box_in_layer(mask=mask, mask_mode="luminance")) == WHITE).all()
    for isolate, color in (False, (0, 255, 255, 255)), (True, RED):
        with touchup.Scene().layer(BOX, isolate=isolate) as scene:
            box_in_layer(scene, blend="difference")
        assert (drawn(scene) == picture_of((BOX, color))).all()


def test_every_blur_is_a_standard_deviation():
    far_left = (-50, -50, 50, 150)
    backdrop = recorded("fill_rect", LEFT, "black")
    backdrop.push_layer(backdrop_blur=4)
    scenes = [backdrop, recorded("box_shadow", (-50, -50, 40, 150), 4, radius=3, transform=(1, 0, 0, 1, 10, 0))]
    for options in {"blur": 4}, {"blur": (4, 0)}, {"filter": Filter.blur(2.4), "blur": 3.2}:
        with touchup.Scene().layer(**options) as scene:
            scene.fill_rect(far_left, "black")
        scenes.append(scene)
    for scene in scenes:
        assert abs(drawn(scene)[30, :, 0] - 255 * (1 - blurred_edge(50, 4))).max() < 3


def test_a_shadow_comes_after_the_colour_matrix():
    scene = box_in_layer(color_matrix=SWAP, shadow=(5, 10, 0, "red"))
    assert (drawn(scene) == picture_of(((45, 30, 65, 50), RED), (BOX, BLUE))).all()


def test_a_backdrop_changes_only_its_clip():
    scene = recorded("fill_rect", LEFT, "red")
    scene.push_layer(BOX, backdrop=Filter.color_matrix(SWAP.ravel()))
    assert (drawn(scene) == picture_of((LEFT, RED), ((40, 20, 50, 40), BLUE))).all()


def test_graphs():
    nodes = [
        FilterNode.offset((30, 0)),
        FilterNode.flood("blue", region=(0, 25, 100, 70)),
        FilterNode.blend("previous", 0, "source-in"),
        FilterNode.merge([2, "source-alpha"]),
    ]
    expected = picture_of((BOX, BLACK), ((70, 25, 80, 40), BLUE))
    assert (drawn(box_in_layer(filter=Filter(nodes, (0, 0, 80, 70)))) == expected).all()

    for linear, level in (False, 128), (True, 188):
        mean = FilterNode.arithmetic(0, "source", (0, 0.5, 0.5, 0), linear=linear)
        graph = Filter([FilterNode.color_matrix(SWAP), mean, FilterNode.drop_shadow((0, 20), 0)])
        expected = picture_of((BOX, (level, 0, level, 255)), ((40, 40, 60, 60), BLACK))
        assert abs(drawn(box_in_layer(filter=graph)).astype(int) - expected).max() <= 1


def test_a_chunk_blends_and_filters(renderer):
    canvas = renderer.canvas(WIDTH, HEIGHT, "white")
    chunk, other = (
        canvas.add(recorded("fill_rect", BOX, "red")),
        canvas.add(recorded("fill_rect", (0, 0, 5, 5), "blue")),
    )
    assert (chunk.blend, chunk.filter) == ("normal", None)
    chunk.blend, chunk.filter = "difference", Filter.color_matrix(SWAP)
    other.filter = chunk.filter
    canvas.render()
    assert (canvas.to_numpy() == picture_of((BOX, (255, 255, 0, 255)), ((0, 0, 5, 5), RED))).all()
    chunk.blend, chunk.filter = "source_over", None
    assert canvas.render().damage == [BOX]
    assert (chunk.blend, chunk.filter, tuple(canvas.to_numpy()[30, 50])) == ("normal", None, RED)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: box_in_layer(blend="dodge"), "'color-dodge'"),
        (lambda: box_in_layer(blend=3), "blend"),
        (lambda: box_in_layer(blur=-1), "^blur: sigma"),
        (lambda: box_in_layer(backdrop_blur=None), "^backdrop_blur: sigma"),
        (lambda: box_in_layer(shadow=(1, 2)), "dx, dy, sigma"),
        (lambda: box_in_layer(mask=BOX), "mask"),
        (lambda: box_in_layer(filter="blur(2px)", blur=1), "touchup.Filter"),
        (lambda: box_in_layer(color_matrix=np.eye(4)), "4 x 5"),
        (lambda: Filter([]), "nodes is empty"),
        (lambda: Filter([Filter.blur(1)]), r"nodes\[0\]"),
        (lambda: Filter([FilterNode.blur(1, 0)]), "earlier node"),
        (lambda: Filter([FilterNode.flood("red")]), "region"),
        (lambda: Filter([FilterNode.blur(1)] * 257), "limit"),
        (lambda: FilterNode.blur(1, "SourceGraphic"), "'source'"),
    ],
)
def test_a_refusal_names_its_cause(call, cause):
    with pytest.raises(touchup.Error, match=cause):
        call()


def test_transforms_nest_with_each_other_and_with_layers(scene):
    with scene.transformed(touchup.Transform.translate(10, 4)) as same, scene.layer(clip=(0, 0, 9, 99)):
        with pytest.raises(touchup.ArgumentError, match="a layer is open"):
            scene.pop_transform()
        scene.push_transform(np.diag([2, 2, 1]))
        assert same.current_transform == (2, 0, 0, 2, 10, 4)
        scene.fill_rect((1, 1, 8, 3), "red")
        scene.pop_transform()
    scene.fill_rect((0, 0, 2, 2), "red")
    assert (drawn(scene) == picture_of(((12, 6, 19, 10), RED), ((0, 0, 2, 2), RED))).all()


def test_a_transform_closes_when_its_block_raises(scene):
    with pytest.raises(KeyError), scene.transformed(touchup.Transform.scale(2)):
        raise KeyError
    assert scene.current_transform == touchup.Transform()
    with pytest.raises(touchup.ArgumentError, match="no open transform"):
        scene.pop_transform()
