"""The lights and the transfer functions that filter nodes take."""

from ctypes import Array, c_float
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _abi as abi
from ._arrays import real_array
from ._errors import ShapeError, wrong_type
from ._values import number, numbers


class DistantLight(NamedTuple):
    """Light from far away. `azimuth` turns from the x axis towards the y axis, and `elevation` rises, in radians."""

    azimuth: float
    elevation: float


class PointLight(NamedTuple):
    """Light from `(x, y, z)`. The z axis points at the viewer."""

    position: tuple[float, float, float]


class SpotLight(NamedTuple):
    """Light from one point towards another, out to `cone` radians from its axis. `focus` is its falloff's exponent."""

    position: tuple[float, float, float]
    target: tuple[float, float, float]
    focus: float = 1
    cone: float | None = None


Light = DistantLight | PointLight | SpotLight


class Gamma(NamedTuple):
    """The transfer function `amplitude * value ** exponent + offset`."""

    amplitude: float = 1
    exponent: float = 1
    offset: float = 0


class Discrete(NamedTuple):
    """The transfer function that has one of `values` for each equal part of the range."""

    values: ArrayLike


TransferFunction = Gamma | Discrete | ArrayLike | None
"""What becomes of a channel, from 0 to 1. A list is a table with straight lines between its values. None keeps it."""


def c_lighting(light: Light) -> abi.TouchupLighting:
    raw = abi.lighting()
    if not isinstance(light, Light):
        raise wrong_type("light", light, "a touchup.DistantLight, PointLight or SpotLight")
    if isinstance(light, DistantLight):
        raw.light = abi.LIGHT_DISTANT
        raw.azimuth, raw.elevation = number(light.azimuth, "azimuth"), number(light.elevation, "elevation")
        return raw
    raw.light, raw.position[:] = abi.LIGHT_POINT, numbers(light.position, (3,), "position", "(x, y, z)")
    if isinstance(light, SpotLight):
        raw.light, raw.target[:] = abi.LIGHT_SPOT, numbers(light.target, (3,), "target", "(x, y, z)")
        raw.focus = number(light.focus, "focus")
        if light.cone is not None:
            raw.cone = number(light.cone, "cone")
    return raw


def c_function(function: TransferFunction, name: str) -> tuple[abi.TouchupTransferFunction, NDArray[np.float32] | None]:
    """The function, and the array that it points into."""
    raw = abi.TouchupTransferFunction()
    if function is None:
        raw.kind = abi.FUNCTION_KIND_IDENTITY
        return raw, None
    if isinstance(function, Gamma):
        raw.kind = abi.FUNCTION_KIND_GAMMA
        raw.amplitude, raw.exponent, raw.offset = numbers(function, (3,), name, "three numbers")
        return raw, None
    raw.kind = abi.FUNCTION_KIND_DISCRETE if isinstance(function, Discrete) else abi.FUNCTION_KIND_TABLE
    values = singles(function.values if isinstance(function, Discrete) else function, name, 1, "a list of numbers")
    raw.values, raw.value_count = values.ctypes.data, len(values)
    return raw, values


def singles(given: ArrayLike, name: str, dimensions: int, form: str) -> NDArray[np.float32]:
    """A copy for C."""
    array = real_array(given, name)
    if array.ndim != dimensions:
        raise ShapeError(f"{name} has shape {array.shape}; it must be {form}")
    # C refuses what overflows, by name.
    with np.errstate(over="ignore"):
        return np.array(array, np.float32, order="C")


def c_matrix(matrix: ArrayLike) -> "Array[c_float]":
    array = real_array(matrix, "matrix")
    if array.shape not in ((4, 5), (20,)):
        raise ShapeError(f"matrix has shape {array.shape}; it must be 4 x 5, or 20 numbers")
    return (c_float * 20)(*array.ravel().tolist())
