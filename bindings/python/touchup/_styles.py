"""The options of fills and strokes."""

from ctypes import byref
from typing import Any

from . import _abi as abi
from ._geometry import TransformLike, c_transform
from ._values import choice, number


def fill_options(rule: abi.FillRule, transform: TransformLike | None) -> Any:
    """A pointer for C, or None for the defaults."""
    if transform is None and type(rule) is str and rule == "nonzero":
        return None
    options = abi.fill_options()
    options.rule, options.transform = choice(rule, abi.FILL_RULE_NAMES, "rule"), c_transform(transform)
    return byref(options)


def stroke_options(cap: abi.Cap, join: abi.Join, miter_limit: float, transform: TransformLike | None) -> Any:
    """A pointer for C."""
    options = abi.stroke_options()
    options.cap, options.join = choice(cap, abi.CAP_NAMES, "cap"), choice(join, abi.JOIN_NAMES, "join")
    options.miter_limit = number(miter_limit, "miter_limit")
    if transform is not None:
        options.transform = c_transform(transform)
    return byref(options)
