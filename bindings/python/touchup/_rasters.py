"""The methods of a scene that draw images, meshes and shadows."""

from ctypes import byref
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _abi as abi
from ._abi import AlphaMode, Extend, Sampling
from ._arrays import Array, Lent, integers, real_array, rows
from ._color import ColorLike, Colors, c_color, one_or_each_color
from ._errors import ArgumentError, ShapeError
from ._geometry import RectLike, TransformLike, c_bounds, c_projection, c_transform
from ._hits import Tags, tagged
from ._image import Image, ImageLike, as_image
from ._values import choice, number, numbers


class Rasters(Tags):
    @tagged
    def draw_image(
        self,
        image: "Image | ImageLike",
        rect: RectLike = (0, 0),
        *,
        sampling: Sampling = "bilinear",
        opacity: float = 1,
        transform: TransformLike | None = None,
        tag: int | None = None,
    ) -> None:
        """Draw an image stretched over `(x0, y0, x1, y1)`, or at its own size from the corner `(x, y)`."""
        source, edges = as_image(image), numbers(rect, (2, 4), "rect", "(x, y) or (x0, y0, x1, y1)")
        if len(edges) == 2:
            edges += [start + side for start, side in zip(edges, source.size, strict=True)]
        options = abi.image_options()
        options.sampling, options.opacity = choice(sampling, abi.SAMPLING_NAMES, "sampling"), number(opacity, "opacity")
        options.transform = c_transform(transform)
        abi.touchup_scene_draw_image(self._raw, source._raw, c_bounds(edges), byref(options))

    @tagged
    def mesh(
        self,
        positions: ArrayLike,
        indices: ArrayLike | None = None,
        colors: Colors = "white",
        *,
        uvs: ArrayLike | None = None,
        image: "Image | ImageLike | None" = None,
        sampling: Sampling = "bilinear",
        extend: Extend = "pad",
        alpha: AlphaMode = "straight",
        transform: TransformLike | None = None,
        tag: int | None = None,
    ) -> None:
        """Draw triangles without seams. Their outer edge is not antialiased.

        `indices` picks three of the N x 2 `positions` for each; without it they are taken in order. `colors` is one
        for all or one for each vertex, and multiplies `image`, across which the N x 2 `uvs` run from 0 to 1. A 3 x 3
        `transform` may have perspective.
        """
        if (uvs is None) != (image is None):
            raise ArgumentError("uvs and image go together; give both, or neither")
        mesh, options, lent, points = abi.mesh(), abi.mesh_options(), Lent(), _pairs(positions, "positions")
        mesh.vertex_count = len(points)
        mesh.positions, mesh.position_stride = lent.strided(points)
        mesh.position_type = abi.POSITION_TYPE_FLOAT if points.dtype == np.float32 else abi.POSITION_TYPE_DOUBLE
        _set_indices(mesh, np.arange(len(points), dtype=np.uint32) if indices is None else indices, lent)
        _set_colors(mesh, colors, alpha, lent)
        if image is not None:
            source, places = as_image(image), _pairs(uvs, "uvs").astype(np.float32, copy=False)
            if len(places) != len(points):
                raise ShapeError(f"there are {len(places)} uvs for {len(points)} positions")
            options.image, (mesh.uvs, mesh.uv_stride) = source._raw, lent.strided(places)
        options.sampling = choice(sampling, abi.SAMPLING_NAMES, "sampling")
        options.extend, projection = choice(extend, abi.EXTEND_NAMES, "extend"), c_projection(transform)
        if projection is None:
            options.transform = c_transform(transform)
            abi.touchup_scene_draw_mesh(self._raw, byref(mesh), byref(options))
            return
        from ._scene import Scene

        with Scene() as flat:
            abi.touchup_scene_draw_mesh(flat._raw, byref(mesh), byref(options))
            abi.touchup_scene_draw_scene_projected(self._raw, flat._raw, projection)

    @tagged
    def box_shadow(
        self,
        rect: RectLike,
        sigma: float,
        color: ColorLike = "black",
        *,
        radius: float = 0,
        transform: TransformLike | None = None,
        tag: int | None = None,
    ) -> None:
        """Draw a blurred rounded rectangle, far faster than a filter would. `sigma` is half of CSS's blur radius."""
        options = abi.box_shadow_options()
        options.transform = c_transform(transform)
        shape = c_bounds(rect), number(radius, "radius"), number(sigma, "sigma")
        abi.touchup_scene_draw_box_shadow(self._raw, *shape, c_color(color, "color"), byref(options))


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


def _set_colors(mesh: abi.TouchupMesh, colors: Any, alpha: AlphaMode, lent: Lent) -> None:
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
