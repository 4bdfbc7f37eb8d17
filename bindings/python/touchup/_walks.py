"""A scene as the plain draws that most vector formats have."""

import ctypes
from ctypes import byref
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _abi as abi
from ._arrays import Array, Floats
from ._color import Color, color_from_c
from ._documents import c_options
from ._errors import CancelledError
from ._font import Font
from ._geometry import Transform, c_transform, transform_from_c
from ._path import Path
from ._values import name_of


class StepGradient(NamedTuple):
    """A padded gradient whose colours mix straight. `transform` leads from its coordinates to the scene's."""

    kind: Literal["linear", "radial"]
    stops: list[tuple[float, Color]]
    start: tuple[float, float]
    end: tuple[float, float]
    start_radius: float
    end_radius: float
    transform: Transform


class Step(NamedTuple):
    """One step of `Scene.walk`. Its `kind` says which other fields it uses:

        "fill"     path, rule, paint
        "stroke"   path, paint, width, cap, join, miter_limit, dash, dash_offset
        "text"     text, font, size, ids, positions, paint
        "image"    pixels, smooth, and the cause if it stands for a part that no other step can express
        "push"     a group starts: any path to clip by and its rule, opacity, blend, isolated
        "mask"     the steps up to the group's end draw its mask: mask_mode
        "pop"      the group ends

    Each draw has a `tag`, and a `transform` straight to the scene's coordinates. Pixels are straight RGBA, in one
    read-only array for all draws of an image.
    """

    kind: abi.StepKind
    tag: int = 0
    transform: Transform = Transform()
    path: Path | None = None
    rule: abi.FillRule = "nonzero"
    paint: Color | StepGradient | None = None
    width: float = 0
    cap: abi.Cap = "butt"
    join: abi.Join = "miter"
    miter_limit: float = 0
    dash: tuple[float, ...] = ()
    dash_offset: float = 0
    text: str = ""
    font: Font | None = None
    size: float = 0
    ids: NDArray[np.uint32] | None = None
    positions: Floats | None = None
    pixels: NDArray[np.uint8] | None = None
    smooth: bool = True
    cause: abi.RasterCause | None = None
    opacity: float = 1
    blend: abi.BlendMode = "normal"
    isolated: bool = False
    mask_mode: abi.MaskMode = "alpha"


def walk(scene: abi.TouchupScene, resolution: float) -> list[Step]:
    steps: list[Step] = []
    failures: list[BaseException] = []
    images: dict[int, Array] = {}

    def visit(_: object, address: int) -> int:
        # ctypes would print an exception, and go on.
        try:
            steps.append(_step(abi.TouchupStep.from_address(address), images))
        except BaseException as failure:
            failures.append(failure)
        return len(failures)

    try:
        abi.touchup_scene_walk(scene, byref(c_options(resolution)), abi.TouchupStepCallback(visit), None)
    except CancelledError:
        raise failures[0] from None
    return steps


def _step(raw: abi.TouchupStep, images: dict[int, Array]) -> Step:
    kind = name_of(raw.kind, abi.STEP_KIND_NAMES)
    fields: dict[str, Any] = {"tag": raw.tag, "transform": transform_from_c(raw.transform)}
    if raw.path.id:
        fields["path"] = Path._created(abi.touchup_path_create_transformed, raw.path, c_transform(None))
        fields["rule"] = name_of(raw.rule, abi.FILL_RULE_NAMES)
    if kind in ("fill", "stroke", "text"):
        fields["paint"] = _paint(raw)
    if kind == "stroke":
        fields |= _stroke(raw)
    elif kind == "text":
        fields |= _text(raw)
    elif kind == "image":
        fields |= _image(raw, images)
    elif kind == "push":
        blend = name_of(raw.blend, abi.BLEND_MODE_NAMES)
        fields |= {"opacity": raw.opacity, "blend": blend, "isolated": bool(raw.isolated)}
    elif kind == "mask":
        fields["mask_mode"] = name_of(raw.mask_mode, abi.MASK_MODE_NAMES)
    return Step(kind, **fields)


def _copied(address: int, count: int, dtype: DTypeLike) -> Array:
    """A read-only array."""
    return np.frombuffer(ctypes.string_at(address, count * np.dtype(dtype).itemsize) if count else b"", dtype)


def _paint(raw: abi.TouchupStep) -> Color | StepGradient:
    kind = name_of(raw.ink, abi.INK_NAMES)
    if kind == "color":
        return color_from_c(raw.color)
    stops = [(it.offset, color_from_c(it.color)) for it in (abi.TouchupStop * raw.stop_count).from_address(raw.stops)]
    ends = (raw.start.x, raw.start.y), (raw.end.x, raw.end.y)
    return StepGradient(kind, stops, *ends, raw.start_radius, raw.end_radius, transform_from_c(raw.ink_transform))


def _stroke(raw: abi.TouchupStep) -> dict[str, Any]:
    return {
        "width": raw.width,
        "cap": name_of(raw.cap, abi.CAP_NAMES),
        "join": name_of(raw.join, abi.JOIN_NAMES),
        "miter_limit": raw.miter_limit,
        "dash": tuple(_copied(raw.dash, raw.dash_count, np.float64).tolist()),
        "dash_offset": raw.dash_offset,
    }


def _text(raw: abi.TouchupStep) -> dict[str, Any]:
    handle, font = abi.TouchupFont(), Font.__new__(Font)
    # A handle that outlasts the step's.
    abi.touchup_font_create_with_contrast(raw.font, 0, byref(handle))
    font._file_name = None
    glyphs = _copied(raw.glyphs, raw.glyph_count, np.dtype(abi.TouchupGlyph))
    # Read as a field, it would be searched for a NUL that it lacks.
    text = ctypes.c_void_p.from_buffer(raw, abi.TouchupStep.text.offset).value or 0
    return {
        "text": _copied(text, raw.text_length, np.uint8).tobytes().decode(),
        "font": font._own(handle),
        "size": raw.font_size,
        "ids": glyphs["id"].copy(),
        "positions": np.column_stack([glyphs["position"]["x"], glyphs["position"]["y"]]),
    }


def _image(raw: abi.TouchupStep, images: dict[int, Array]) -> dict[str, Any]:
    if raw.pixels not in images:
        width, height = raw.image_width, raw.image_height
        images[raw.pixels] = _copied(raw.pixels, 4 * width * height, np.uint8).reshape(height, width, 4)
    cause = name_of(raw.cause, abi.RASTER_CAUSE_NAMES) if raw.rasterized else None
    return {"pixels": images[raw.pixels], "smooth": bool(raw.smooth), "cause": cause}
