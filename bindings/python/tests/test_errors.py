import copy
import inspect
import pickle
from contextlib import suppress

import numpy as np
import pytest
from support import CPU, FONT_FILE, recorded

import touchup
from touchup import ArgumentError, ArgumentTypeError, LimitError, ShapeError

SCENE, CANVAS, TARGET = touchup.Scene(), CPU.canvas(4, 4), CPU.target(4, 4)
BOX, PAIR = (0, 0, 1, 1), [(0, 0), (1, 1)]


@pytest.mark.parametrize(
    ("kind", "named", "call"),
    [
        (ArgumentError, "'auto', 'gpu', 'cpu'", lambda: touchup.Renderer("vulkan")),
        (ArgumentError, "width", lambda: CPU.canvas(-1, 4)),
        (LimitError, "width", lambda: CPU.canvas(2**32 + 4, 4)),
        (LimitError, "16384", lambda: CPU.target(20000, 4)),
        (ArgumentTypeError, "height must be an integer, not float", lambda: CPU.target(4, 4.5)),
        (ArgumentTypeError, "scene must be a touchup.Scene, not Target", lambda: CANVAS.add(TARGET)),
        (ArgumentError, "0 to 255", lambda: SCENE.fill_rect(BOX, (0, 0, 256))),
        (ArgumentError, r"paint\[1\]", lambda: SCENE.fill_circles(PAIR, 1, [(0, 0, 0), (0, 0, -1)])),
        (ArgumentError, r"radius\[1\]", lambda: SCENE.fill_circles(PAIR, [1, -1], "red")),
        (ArgumentError, "radius", lambda: SCENE.fill_circles(PAIR, np.nan, "red", skip_nan=True)),
        (ShapeError, "N x 2", lambda: SCENE.fill_circles(np.zeros((2, 3)), 1, "red")),
        (ShapeError, "radius", lambda: SCENE.fill_circles(PAIR, [1, 2, 3], "red")),
        (ShapeError, "paint", lambda: SCENE.fill_circles(PAIR, 1, ["red"] * 3)),
        (ShapeError, "different lengths", lambda: SCENE.fill_rects([BOX, (1, 2)], "red")),
        (ArgumentTypeError, "complex", lambda: SCENE.stroke(np.zeros((2, 2), complex), "red")),
        (ShapeError, "transform", lambda: SCENE.fill_rect(BOX, "red", transform=(1, 0, 0, 1))),
        (ArgumentError, "affine", lambda: SCENE.fill_rect(BOX, "red", transform=np.ones((3, 3)))),
        (ArgumentError, "NUL", lambda: SCENE.fill("M0 0 H9 V9\0 H0", "red")),
        (ArgumentError, "SVG", lambda: SCENE.fill("M0 0 X", "red")),
        (ArgumentError, "damage", lambda: CPU.submit(SCENE, TARGET, [(0, 0, np.nan, 1)])),
        (ArgumentError, "writable", lambda: CPU.wrap(TARGET.to_numpy(copy=False))),
        (ArgumentError, "rising", lambda: CPU.wrap(TARGET.to_numpy()[::-1])),
        (ShapeError, "4 x 4 x 4", lambda: TARGET.read_into(np.zeros((4, 5, 4), np.uint8))),
        (touchup.OwnerError, "another renderer", lambda: CANVAS.render(touchup.Renderer("cpu").target(4, 4))),
        (touchup.FontError, "font", lambda: touchup.Font(b"not a font")),
        (touchup.MissingFileError, "absent.ttf", lambda: touchup.Font("absent.ttf")),
        (touchup.MissingFileError, "absent", lambda: TARGET.save("absent/a.png")),
        (touchup.MissingFileError, "absent", lambda: TARGET.save("absent/a.bmp")),
        (ArgumentError, "'.xyz'", lambda: TARGET.save("absent/a.xyz")),
        (ArgumentTypeError, "pickled", lambda: pickle.dumps(CPU)),
        (ArgumentTypeError, "copied", lambda: copy.copy(CANVAS)),
        (ArgumentTypeError, "Renderer.canvas", touchup.Canvas),
    ],
)
def test_a_refusal_names_its_cause(kind, named, call):
    with pytest.raises(kind, match=named):
        call()
    assert SCENE.empty


def test_the_librarys_refusals_carry_its_status():
    with pytest.raises(ValueError, match=r"^the scene has no open layer") as caught:
        SCENE.pop_layer()
    assert caught.value.status == "TOUCHUP_STATUS_INVALID_ARGUMENT"


JUNK = [None, object(), "junk", "\ud800", b"junk", -1, 1.5, 10**400, np.nan, 1j, {}, {1: 2}, {1}, (), [None], [[]], len]
JUNK += [["a"] * 4, [1, [2]], [[1, 2], 3], [[[1], 2]] * 2, [10**400] * 4, [[None] * 4] * 2, [(np.inf,) * 4] * 2]
JUNK += [np.array(1), np.array("a"), np.zeros(4, "M8[s]"), np.zeros((2, 2, 2, 2)), np.zeros((0, 0)), np.zeros((3, 3))]


def test_junk_in_any_argument_raises_only_touchups_errors(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    font, canvas, pixels = touchup.Font(FONT_FILE), CPU.canvas(4, 4), np.zeros((4, 4, 4), np.uint8)
    square = recorded("fill_rect", BOX, "red")
    chunk = canvas.add(square)
    valid = {"paint": "red", "rect": BOX, "clip": BOX, "center": (1, 1), "scene": square, "font": font, "text": "a"}
    valid |= {"rects": [BOX] * 2, "lines": [PAIR] * 2, "polygons": [PAIR] * 2, "ids": [1, 2], "verbs": [0, 1]}
    valid |= {"target": TARGET, "sibling": canvas.add(square), "out": pixels, "pixels": pixels, "file": "a.png"}
    valid |= {"source": FONT_FILE, "css": "red", "level": None}
    valid |= dict.fromkeys(["path", "data", "centers", "positions", "points"], PAIR)
    image, blur = touchup.Image(pixels), touchup.Filter.blur(1)
    valid |= {
        "image": image,
        "stops": ["red"],
        "matrix": np.eye(4, 5),
        "color": "red",
        "next": blur,
        "k": BOX,
        "inputs": [0],
    }
    valid |= {"atlas": image, "sources": BOX}
    valid |= {"nodes": [touchup.FilterNode.blur(1)]} | dict.fromkeys(["start", "end", "offset"], (1, 1))

    calls = [touchup.Path, touchup.Font, touchup.Color.parse, touchup.set_log_level, touchup.Transform.rotate]
    calls.append(lambda threads=1, max_buffer_bytes=None: touchup.Renderer("cpu", **locals()))
    calls += [touchup.Image, touchup.ImagePaint, touchup.PatternPaint, touchup.Filter]
    calls += [touchup.LinearGradient, touchup.RadialGradient, touchup.SweepGradient]
    view = canvas.add_view(*TARGET.size)
    owners = touchup.Scene(), touchup.Path(PAIR), font, CPU, canvas, CPU.target(4, 4), chunk, view
    owners += (touchup.PathBuilder().move_to(0, 0),)
    for owner in *owners, touchup.Image(pixels), touchup.ImagePaint(image), touchup.Filter.blur(1), valid["nodes"][0]:
        for name, member in inspect.getmembers(type(owner)):
            if name[0] != "_" and callable(member):
                calls.append(getattr(owner, name))
            elif getattr(member, "fset", None):
                calls.append(member.fset.__get__(owner))

    escaped = []
    for call in calls:
        parameters = inspect.signature(call).parameters
        needed = {name: valid.get(name, 1) for name, kind in parameters.items() if kind.default is kind.empty}
        for name in parameters:
            for junk in JUNK:
                try:
                    with suppress(touchup.Error):
                        call(**{**needed, name: junk})
                except Exception as error:
                    escaped.append(f"{call.__name__}({name}={junk!r:.40}): {error!r:.80}")
    assert len(calls) > 70
    assert not escaped, "\n".join(escaped)
