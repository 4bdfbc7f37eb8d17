"""The arrays of a mesh, laid out for C."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _abi as abi
from ._abi import AlphaMode
from ._arrays import Array, Lent, integers, real_array, rows
from ._color import one_or_each_color
from ._errors import ArgumentError, ShapeError
from ._values import choice


def c_mesh(positions: ArrayLike, indices: ArrayLike | None, lent: Lent) -> abi.TouchupMesh:
    mesh, points = abi.mesh(), _pairs(positions, "positions")
    mesh.vertex_count = len(points)
    mesh.positions, mesh.position_stride = lent.strided(points)
    mesh.position_type = abi.POSITION_TYPE_FLOAT if points.dtype == np.float32 else abi.POSITION_TYPE_DOUBLE
    _set_indices(mesh, np.arange(len(points), dtype=np.uint32) if indices is None else indices, lent)
    return mesh


def set_uvs(mesh: abi.TouchupMesh, uvs: Any, lent: Lent) -> None:
    places = _pairs(uvs, "uvs").astype(np.float32, copy=False)
    if len(places) != mesh.vertex_count:
        raise ShapeError(f"there are {len(places)} uvs for {mesh.vertex_count} positions")
    mesh.uvs, mesh.uv_stride = lent.strided(places)


def _pairs(values: Any, name: str) -> Array:
    """N x 2, from that or from the corners of M triangles. Single precision stays so."""
    array = real_array(values, name)
    if array.shape[1:] == (3, 2):
        array = array.reshape(-1, 2)
    return array if array.dtype == np.float32 and array.shape[1:] == (2,) else rows(array, name, (2,))


def _set_indices(mesh: abi.TouchupMesh, indices: ArrayLike, lent: Lent) -> None:
    array = real_array(indices, "indices")
    if array.shape[1:] not in ((), (3,)) or array.ndim == 0:
        raise ShapeError(f"indices has shape {array.shape}; it must be M x 3, or a row of three for each triangle")
    array = array.reshape(-1)
    if array.dtype not in (np.uint16, np.uint32):
        array = integers(array, "indices", 2**32 - 1).astype(np.uint32)
    mesh.indices, mesh.index_count = lent.packed(array, array.dtype), len(array)
    mesh.index_type = abi.INDEX_TYPE_UINT16 if array.dtype == np.uint16 else abi.INDEX_TYPE_UINT32


def set_colors(mesh: abi.TouchupMesh, colors: Any, alpha: AlphaMode, lent: Lent) -> None:
    if choice(alpha, abi.ALPHA_MODE_NAMES, "alpha") == abi.ALPHA_MODE_OPAQUE:
        raise ArgumentError('alpha is "opaque"; a mesh takes "straight" or "premultiplied" colours')
    is_straight = alpha == "straight"
    if isinstance(colors, np.ndarray) and colors.ndim == 3 and colors.shape[1] == 3:
        colors = colors.reshape(-1, colors.shape[2])
    if type(colors) is np.ndarray and colors.dtype == np.uint8 and colors.shape == (mesh.vertex_count, 4):
        mesh.color_type = abi.COLOR_TYPE_RGBA8 if is_straight else abi.COLOR_TYPE_RGBA8_PREMULTIPLIED
    elif is_straight:
        mesh.color_type = abi.COLOR_TYPE_FLOAT
        colors = one_or_each_color(colors, mesh.vertex_count, allow_nan=False, name="colors")
    else:
        raise ArgumentError(f"premultiplied colors must be a {mesh.vertex_count} x 4 array of uint8")
    if isinstance(colors, abi.TouchupColor):
        mesh.color = colors
    else:
        mesh.colors, mesh.color_stride = lent.strided(colors)
