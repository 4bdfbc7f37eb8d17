"""The methods of a scene that draw images and shadows."""

from collections.abc import Sequence
from ctypes import byref, c_void_p, cast, pointer

from numpy.typing import ArrayLike

from . import _abi as abi
from ._abi import Sampling
from ._arrays import real_array
from ._color import ColorLike, Colors, c_color
from ._columns import placements
from ._errors import wrong_type
from ._filter_nodes import c_blend
from ._geometry import PointLike, RectLike, TransformLike, c_bounds, c_point, c_transform
from ._hits import Tags, tagged
from ._image import Image, ImageLike, as_image, c_sampling
from ._paints import Shader
from ._path import Radii, c_radii, has_several
from ._values import doubles, flag, number, numbers

Insets = float | Sequence[float]
"""One width for all sides, or `(left, top, right, bottom)`."""


class Rasters(Tags):
    @tagged
    def draw_image(
        self,
        image: "Image | ImageLike",
        rect: RectLike = (0, 0),
        *,
        source: RectLike | None = None,
        tint: ColorLike | None = None,
        sampling: Sampling = "bilinear",
        opacity: float = 1,
        transform: TransformLike | None = None,
        blend: str = "normal",
        tag: int | None = None,
    ) -> None:
        """Draw an image stretched over `(x0, y0, x1, y1)`, or at its own size from the corner `(x, y)`.

        With `source`, only that rectangle of it is drawn, and no pixel wholly outside it shows at any scale. `tint`
        multiplies its colours.
        """
        picture, edges = as_image(image), numbers(rect, (2, 4), "rect", "(x, y) or (x0, y0, x1, y1)")
        options = _image_options(source, tint, sampling, opacity, transform, blend)
        if len(edges) == 2:
            part = c_bounds((0, 0, *picture.size) if source is None else source, "source")
            edges += [edges[0] + abs(part.x1 - part.x0), edges[1] + abs(part.y1 - part.y0)]
        abi.touchup_scene_draw_image(self._raw, picture._raw, c_bounds(edges), byref(options))

    @tagged
    def draw_nine_slice(
        self,
        image: "Image | ImageLike",
        rect: RectLike,
        slices: Insets,
        borders: Insets | None = None,
        *,
        source: RectLike | None = None,
        tint: ColorLike | None = None,
        sampling: Sampling = "bilinear",
        opacity: float = 1,
        transform: TransformLike | None = None,
        blend: str = "normal",
        tag: int | None = None,
    ) -> None:
        """Draw a panel without seams. `slices`, in pixels, cut the image into corners, edges and a middle.

        The corners take the size of `borders`, by default that of `slices`, and shrink together until they fit `rect`.
        Each is one number, or `(left, top, right, bottom)`. The keywords are those of `draw_image`.
        """
        picture, cuts = as_image(image), _c_insets(slices, "slices")
        shape = c_bounds(rect), cuts, cuts if borders is None else _c_insets(borders, "borders")
        options = _image_options(source, tint, sampling, opacity, transform, blend)
        abi.touchup_scene_draw_nine_slice(self._raw, picture._raw, *shape, byref(options))

    @tagged
    def draw_sprites(
        self,
        atlas: "Image | ImageLike",
        sources: ArrayLike,
        positions: ArrayLike | None,
        paint: Colors = "white",
        *,
        scale: ArrayLike | None = None,
        transforms: ArrayLike | None = None,
        sampling: Sampling = "bilinear",
        opacity: float = 1,
        transform: TransformLike | None = None,
        skip_nan: bool = False,
        blend: str = "normal",
        tag: int | None = None,
    ) -> None:
        """Draw rectangles of `atlas`, with their top left corners at N x 2 positions, placed as in `fill_markers`.

        `sources` is one rectangle for all, or N x 4. `paint` multiplies each sprite's colours.
        """
        if isinstance(paint, Shader):
            raise wrong_type("paint", paint, "a colour, or one for each sprite")
        picture, options = as_image(atlas), _image_options(None, None, sampling, opacity, transform, blend)
        columns = placements(positions, scale, transforms, paint, skip_nan, real_array(sources, "sources"))
        sprites = *columns.strided("sources"), columns.instances()
        abi.touchup_scene_draw_sprites(self._raw, picture._raw, *sprites, byref(options))

    @tagged
    def box_shadow(
        self,
        rect: RectLike,
        sigma: float,
        color: ColorLike = "black",
        *,
        radius: Radii = 0,
        offset: PointLike = (0, 0),
        spread: float = 0,
        hollow: bool = False,
        transform: TransformLike | None = None,
        blend: str = "normal",
        tag: int | None = None,
    ) -> None:
        """Draw a blurred rounded rectangle, far faster than a filter would. `sigma` is half of CSS's blur radius.

        `radius` is one number or four, clockwise from the top left. The shadow lies `offset` from the box, and is
        `spread` larger on each side. With `hollow`, the box itself is left out.
        """
        options = abi.box_shadow_options()
        options.transform, options.blend = c_transform(transform), c_blend(blend)
        options.offset, options.spread = c_point(offset, "offset"), number(spread, "spread")
        options.hollow = flag(hollow, "hollow")
        if has_several(radius):
            options.radii, radius = c_radii(radius), 0
        shape = c_bounds(rect), number(radius, "radius"), number(sigma, "sigma")
        abi.touchup_scene_draw_box_shadow(self._raw, *shape, c_color(color, "color"), byref(options))


def _image_options(
    source: RectLike | None,
    tint: ColorLike | None,
    sampling: Sampling,
    opacity: float,
    transform: TransformLike | None,
    blend: str,
) -> abi.TouchupImageOptions:
    options = abi.image_options()
    options.sampling, options.opacity = c_sampling(sampling), number(opacity, "opacity")
    options.blend = c_blend(blend)
    if transform is not None:
        options.transform = c_transform(transform)
    if source is not None:
        # The options keep what such a pointer points to alive.
        options.source = cast(pointer(c_bounds(source, "source")), c_void_p)
    if tint is not None:
        options.tint = c_color(tint, "tint")
    return options


def _c_insets(insets: Insets, name: str) -> abi.TouchupInsets:
    sides = insets if has_several(insets) else (number(insets, name),) * 4
    return doubles(abi.TouchupInsets, 4, sides, name, "a number, or (left, top, right, bottom)")
