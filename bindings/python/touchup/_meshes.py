"""The method of a scene that draws triangles."""

from ctypes import byref

from numpy.typing import ArrayLike

from . import _abi as abi
from ._abi import AlphaMode, Extend, Sampling
from ._arrays import Lent
from ._blending import blended
from ._color import Colors
from ._errors import ArgumentError, wrong_type
from ._filter_nodes import c_blend
from ._geometry import TransformLike, c_projection, c_transform
from ._hits import Tags, tagged
from ._image import Image, ImageLike, as_image, c_sampling
from ._mesh_data import c_mesh, set_colors, set_uvs
from ._paints import Shader
from ._values import choice, flag


class Meshes(Tags):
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
        paint: Shader | None = None,
        antialias: bool = False,
        blend: str = "normal",
        tag: int | None = None,
    ) -> None:
        """Draw triangles without seams. `antialias` smooths their outer edge, and blends them as one picture.

        `indices` picks three of the N x 2 `positions` for each; without it they are taken in order. `colors` is one
        for all or one for each vertex. It multiplies `image`, across which the N x 2 `uvs` run from 0 to 1, or else
        `paint`, which lies in the positions' coordinates.

        A 3 x 3 `transform` may have perspective, and `blend` then acts as in `draw`.
        """
        if (uvs is None) != (image is None):
            raise ArgumentError("uvs and image go together; give both, or neither")
        if not isinstance(paint, Shader | None):
            raise wrong_type("paint", paint, "a gradient, an ImagePaint or a PatternPaint; a colour goes in colors")
        options, lent = abi.mesh_options(), Lent()
        mesh = c_mesh(positions, indices, lent)
        set_colors(mesh, colors, alpha, lent)
        if image is not None:
            source = as_image(image)
            options.image = source._raw
            set_uvs(mesh, uvs, lent)
        if paint is not None:
            options.paint = paint._raw
        options.sampling, options.antialias = c_sampling(sampling), flag(antialias, "antialias")
        options.extend, projection = choice(extend, abi.EXTEND_NAMES, "extend"), c_projection(transform)
        if projection is None:
            options.transform, options.blend = c_transform(transform), c_blend(blend)
            abi.touchup_scene_draw_mesh(self._raw, byref(mesh), byref(options))
            return
        from ._scene import Scene

        with Scene() as flat:
            abi.touchup_scene_draw_mesh(flat._raw, byref(mesh), byref(options))
            blended(self._raw, blend, abi.touchup_scene_draw_scene_projected, flat._raw, projection)
