"""Colour spaces."""

from typing import Literal, NamedTuple

from . import _abi as abi
from ._errors import wrong_type
from ._values import choice, name_of, unsigned


class ColorSpace(NamedTuple):
    """What the values of a target or an image mean.

    A `transfer` of "auto" is linear for half floats, and otherwise sRGB's curve. `white_nits` is the brightness of a
    scene's white. It defaults to 203 with "pq", and otherwise to 80, which is a value of 1.
    """

    transfer: abi.Transfer = "auto"
    primaries: abi.Primaries = "srgb"
    white_nits: int | None = None


ColorSpaceLike = (
    ColorSpace | Literal["srgb", "srgb-linear", "display-p3", "display-p3-linear", "rec2100-pq", "rec2100-linear"]
)
"""A `ColorSpace`, or its name in CSS."""

_NAMED = {
    "srgb": ColorSpace("srgb"),
    "srgb-linear": ColorSpace("linear"),
    "display-p3": ColorSpace("srgb", "display-p3"),
    "display-p3-linear": ColorSpace("linear", "display-p3"),
    "rec2100-pq": ColorSpace("pq", "bt2020"),
    "rec2100-linear": ColorSpace("linear", "bt2020"),
}


def c_color_space(space: ColorSpaceLike | None) -> abi.TouchupColorSpace:
    if space is None:
        return abi.TouchupColorSpace()
    if isinstance(space, str):
        choice(space, dict.fromkeys(_NAMED, 0), "color_space")
        space = _NAMED[space]
    if not isinstance(space, ColorSpace):
        raise wrong_type("color_space", space, 'a touchup.ColorSpace, or a name such as "display-p3"')
    raw, (transfer, primaries, white_nits) = abi.TouchupColorSpace(), space
    raw.transfer = choice(transfer, abi.TRANSFER_NAMES, "transfer")
    raw.primaries = choice(primaries, abi.PRIMARIES_NAMES, "primaries")
    raw.white_nits = 0 if white_nits is None else unsigned(white_nits, "white_nits")
    return raw


def color_space_from_c(raw: abi.TouchupColorSpace) -> ColorSpace:
    names = name_of(raw.transfer, abi.TRANSFER_NAMES), name_of(raw.primaries, abi.PRIMARIES_NAMES)
    return ColorSpace(*names, raw.white_nits or None)


def set_spaces(
    options: abi.TouchupTargetOptions | abi.TouchupCanvasOptions,
    color_space: ColorSpaceLike | None,
    blend_space: abi.BlendSpace,
) -> None:
    options.color_space = c_color_space(color_space)
    options.blend_space = choice(blend_space, abi.BLEND_SPACE_NAMES, "blend_space")
