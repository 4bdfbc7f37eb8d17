"""Gradients, images and patterns to paint with."""

import math
from collections.abc import Callable, Iterable
from ctypes import byref
from typing import TYPE_CHECKING, Any

from . import _abi as abi
from ._abi import Extend, Sampling
from ._arrays import integers
from ._color import ColorLike, Colors, c_color, c_colors
from ._encoding import decoded, encoded
from ._errors import ArgumentError, ArgumentTypeError, ShapeError, wrong_type
from ._geometry import PointLike, RectLike, TransformLike, c_bounds, c_point, c_transform
from ._image import Image, ImageLike, as_image, c_sampling
from ._object import Object, handle_of
from ._values import choice, flag, is_iterable, number

if TYPE_CHECKING:
    from ._scene import Scene

Stops = Iterable[tuple[float, ColorLike]] | Iterable[ColorLike]
"""Pairs of an offset from 0 to 1 and a colour, in rising order, or colours to space evenly."""


class Shader(Object):
    """A paint whose colours vary: a gradient, an `ImagePaint` or a `PatternPaint`. It never changes.

    It lies in the coordinates of the shape that it paints, so a draw's transform moves both.
    """

    _destroy = abi.touchup_paint_destroy

    def __init__(self) -> None:
        raise ArgumentTypeError("a Shader is made as a gradient, an ImagePaint or a PatternPaint")

    def _create(self, create: Callable[..., None], *arguments: Any) -> "Shader":
        handle = abi.TouchupPaint()
        create(*arguments, byref(handle))
        return self._own(handle)

    def _variant(self, transform: TransformLike | None, opacity: float) -> "Shader":
        changes = c_transform(transform), number(opacity, "opacity")
        return Shader.__new__(type(self))._create(abi.touchup_paint_create_variant, self._raw, *changes)

    def transformed(self, transform: TransformLike) -> "Shader":
        """The same, with a further transform."""
        return self._variant(transform, 1)

    def faded(self, opacity: float) -> "Shader":
        """The same, with its opacity multiplied by a number from 0 to 1."""
        return self._variant(None, opacity)

    def _describe(self) -> str:
        return "open"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self)._from_bytes, (encoded(abi.touchup_paint_encode, self._raw),)

    @classmethod
    def _from_bytes(cls, data: bytes) -> "Shader":
        return decoded(cls, abi.touchup_paint_create_from_bytes, abi.TouchupPaint(), data)


Paint = ColorLike | Shader
"""What a shape is filled or stroked with."""

Paints = Colors | Shader
"""One paint for all, or a colour for each."""

_WHITE = abi.TouchupColor(1, 1, 1, 1)


def c_tint(paint: Paint) -> abi.TouchupColor:
    """The colour argument of a draw. A shader goes in its options."""
    return _WHITE if isinstance(paint, Shader) else c_color(paint)


class LinearGradient(Shader):
    """Colours along a line. They mix premultiplied, as in CSS, or with `premultiplied=False` as in SVG.

    `dither` adds a fine pattern, which hides the bands of a slow change.
    """

    def __init__(
        self,
        start: PointLike,
        end: PointLike,
        stops: Stops,
        extend: Extend = "pad",
        *,
        transform: TransformLike | None = None,
        premultiplied: bool = True,
        dither: bool = False,
    ) -> None:
        colors = _gradient(stops, extend, transform, premultiplied, dither)
        self._create(abi.touchup_paint_create_linear_gradient, c_point(start, "start"), c_point(end, "end"), *colors)


class RadialGradient(Shader):
    """Colours out to a circle, from its centre or from the circle at `start` with `start_radius`."""

    def __init__(
        self,
        center: PointLike,
        radius: float,
        stops: Stops,
        extend: Extend = "pad",
        *,
        start: PointLike | None = None,
        start_radius: float = 0,
        transform: TransformLike | None = None,
        premultiplied: bool = True,
        dither: bool = False,
    ) -> None:
        outer = c_point(center, "center"), number(radius, "radius")
        inner = outer[0] if start is None else c_point(start, "start"), number(start_radius, "start_radius")
        colors = _gradient(stops, extend, transform, premultiplied, dither)
        self._create(abi.touchup_paint_create_radial_gradient, *inner, *outer, *colors)


class SweepGradient(Shader):
    """Colours round a centre. Angles are in radians, from the x axis towards the y axis.

    `end_angle` defaults to a full turn after `start_angle`.
    """

    def __init__(
        self,
        center: PointLike,
        stops: Stops,
        start_angle: float = 0,
        end_angle: float | None = None,
        extend: Extend = "pad",
        *,
        transform: TransformLike | None = None,
        premultiplied: bool = True,
        dither: bool = False,
    ) -> None:
        first = number(start_angle, "start_angle")
        angles = first, first + math.tau if end_angle is None else number(end_angle, "end_angle")
        colors = _gradient(stops, extend, transform, premultiplied, dither)
        self._create(abi.touchup_paint_create_sweep_gradient, c_point(center, "center"), *angles, *colors)


class ImagePaint(Shader):
    """An image with its corner at the origin, and a unit to a pixel. `extend` may be a pair: across and down.

    `part` is a rectangle of whole pixels, which is used as if it were an image of its own.
    """

    def __init__(
        self,
        image: "Image | ImageLike",
        transform: TransformLike | None = None,
        extend: Extend | tuple[Extend, Extend] = "repeat",
        sampling: Sampling = "bilinear",
        *,
        part: RectLike | None = None,
    ) -> None:
        source, options = as_image(image), _tiling(transform, extend, sampling)
        if part is None:
            self._create(abi.touchup_paint_create_image, source._raw, options)
            return
        edges = integers(part, "part", 2**31 - 1)
        if len(edges) != 4:
            raise ShapeError(f"part has {len(edges)} elements; it must be (x0, y0, x1, y1)")
        self._create(abi.touchup_paint_create_image_part, source._raw, abi.TouchupRect(*edges.tolist()), options)


class PatternPaint(Shader):
    """What a scene now has inside `tile`, which defaults to its bounds. It stays sharp at any scale."""

    def __init__(
        self,
        scene: "Scene",
        tile: RectLike | None = None,
        transform: TransformLike | None = None,
        extend: Extend | tuple[Extend, Extend] = "repeat",
        sampling: Sampling = "bilinear",
    ) -> None:
        from ._scene import Scene

        source, rect = handle_of(scene, Scene, "scene"), c_bounds(scene.bounds if tile is None else tile, "tile")
        self._create(abi.touchup_paint_create_pattern, source, rect, _tiling(transform, extend, sampling))


def _gradient(
    stops: Any, extend: Extend, transform: TransformLike | None, premultiplied: bool, dither: bool
) -> tuple[Any, int, Any]:
    """The stops, their count and the options, for C."""
    options = abi.gradient_options()
    options.extend, options.transform = choice(extend, abi.EXTEND_NAMES, "extend"), c_transform(transform)
    options.premultiplied, options.dither = flag(premultiplied, "premultiplied"), flag(dither, "dither")
    pairs = _with_offsets(stops)
    array = (abi.TouchupStop * len(pairs))()
    names = (f"the colour of stops[{index}]" for index in range(len(pairs)))
    colors = c_colors([color for _, color in pairs], "stops", names)
    for index, (offset, _) in enumerate(pairs):
        array[index].offset = number(offset, f"the offset of stops[{index}]")
        array[index].color = colors[index]
    return array, len(pairs), byref(options)


def _with_offsets(stops: Any) -> list[Any]:
    if isinstance(stops, str) or not is_iterable(stops):
        raise wrong_type("stops", stops, "a list of (offset, colour) pairs, or of colours")
    stops = list(stops.items() if isinstance(stops, dict) else stops)
    are_pairs = {isinstance(stop, tuple | list) and len(stop) == 2 for stop in stops}
    if len(are_pairs) > 1:
        raise ArgumentError("stops mixes (offset, colour) pairs with colours; give all of them offsets, or none")
    return stops if True in are_pairs else [(at / max(len(stops) - 1, 1), color) for at, color in enumerate(stops)]


def _tiling(transform: TransformLike | None, extend: Any, sampling: Sampling) -> Any:
    options = abi.tiling_options()
    both = extend if isinstance(extend, tuple | list) and len(extend) == 2 else (extend, extend)
    options.extend_x, options.extend_y = (choice(one, abi.EXTEND_NAMES, "extend") for one in both)
    options.sampling, options.transform = c_sampling(sampling), c_transform(transform)
    return byref(options)
