"""The options of fills and strokes."""

from ctypes import byref
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _abi as abi
from ._arrays import Lent, real_array
from ._errors import ShapeError
from ._filter_nodes import c_blend
from ._geometry import TransformLike, c_transform
from ._paints import Paints, Shader
from ._values import choice, flag, number


class _Lending:
    """An argument for C that keeps the arrays it points to alive."""

    def __init__(self, pointer: Any, lent: Lent) -> None:
        self._as_parameter_, self._lent = pointer, lent


def set_paint(options: Any, paint: Paints, antialias: bool, blend: str) -> None:
    """Put into a draw's options what its colour argument cannot hold."""
    if isinstance(paint, Shader):
        options.paint = paint._raw
    if antialias is not True:
        options.antialias = flag(antialias, "antialias")
    if type(blend) is not str or blend != "normal":
        options.blend = c_blend(blend)


def fill_options(
    paint: Paints, antialias: bool, blend: str, rule: abi.FillRule, transform: TransformLike | None
) -> Any:
    """A pointer for C, or None for the defaults."""
    if (
        transform is None
        and type(rule) is str
        and rule == "nonzero"
        and antialias is True
        and type(blend) is str
        and blend == "normal"
        and not isinstance(paint, Shader)
    ):
        return None
    options = abi.fill_options()
    set_paint(options, paint, antialias, blend)
    options.rule, options.transform = choice(rule, abi.FILL_RULE_NAMES, "rule"), c_transform(transform)
    return byref(options)


def stroke_options(
    paint: Paints,
    antialias: bool,
    blend: str,
    cap: abi.Cap,
    join: abi.Join,
    miter_limit: float,
    transform: TransformLike | None,
    dash: ArrayLike | None,
    dash_offset: float,
    width_units: abi.WidthUnits = "scene",
) -> Any:
    """A pointer for C."""
    options = abi.stroke_options()
    set_paint(options, paint, antialias, blend)
    options.cap, options.join = choice(cap, abi.CAP_NAMES, "cap"), choice(join, abi.JOIN_NAMES, "join")
    options.miter_limit = number(miter_limit, "miter_limit")
    if type(width_units) is not str or width_units != "scene":
        options.width_units = choice(width_units, abi.WIDTH_UNITS_NAMES, "width_units")
    if transform is not None:
        options.transform = c_transform(transform)
    if dash is not None:
        lengths = real_array(dash, "dash")
        if lengths.ndim > 1:
            raise ShapeError(f"dash has shape {lengths.shape}; it must be a sequence of lengths")
        lent = Lent()
        options.dash, options.dash_count = lent.packed(lengths.reshape(-1), np.float64), lengths.size
        options.dash_offset = number(dash_offset, "dash_offset")
        return _Lending(byref(options), lent)
    return byref(options)
