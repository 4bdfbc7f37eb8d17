"""Filters and blend modes."""

from collections.abc import Callable, Iterable, Sequence
from ctypes import addressof, byref, c_float, c_int32
from typing import Any, Literal

from numpy.typing import ArrayLike

from . import _abi as abi
from ._arrays import real_array
from ._attributes import Strict
from ._color import ColorLike, c_color
from ._errors import ArgumentTypeError, ShapeError, wrong_type
from ._geometry import PointLike, RectLike, c_bounds, c_point
from ._object import Object, handle_of
from ._values import choice, flag, is_iterable, number, numbers, unsigned

Input = int | Literal["previous", "source", "source-alpha"]
"""What a node reads: an earlier node by its index, the node just before, the filtered pixels, or those turned black."""

Sigma = float | PointLike
"""A standard deviation, or a pair: across and down."""

_BLEND_ALIASES = {"source-over": "normal", "over": "normal", "lighter": "plus", "plus-lighter": "plus"}


def c_blend(blend: str) -> int:
    name: Any = blend.replace("_", "-") if isinstance(blend, str) else blend
    name = _BLEND_ALIASES.get(name, name) if isinstance(name, str) else name
    return choice(name, abi.BLEND_MODE_NAMES, "blend")


class FilterNode(Strict):
    """One step of a `Filter`, as in SVG. The class's functions make them.

    Each takes `region`, a rectangle that its result is cut to, and `linear`, to work on linear light as SVG does.
    """

    _raw: abi.TouchupFilterNode
    _inputs: Any

    def __init__(self) -> None:
        raise ArgumentTypeError("a FilterNode is made by one of its functions, such as FilterNode.blur")

    @classmethod
    def _new(cls, primitive: abi.Primitive, region: RectLike | None, linear: bool, **fields: Any) -> "FilterNode":
        node, raw = cls.__new__(cls), abi.filter_node()
        raw.primitive, raw.linear = choice(primitive, abi.PRIMITIVE_NAMES, "primitive"), flag(linear, "linear")
        if region is not None:
            raw.has_region, raw.region = True, c_bounds(region, "region")
        for name, value in fields.items():
            setattr(raw, name, value)
        node._raw = raw
        return node

    @classmethod
    def blur(
        cls, sigma: Sigma, input: Input = "previous", *, region: RectLike | None = None, linear: bool = False
    ) -> "FilterNode":
        """A Gaussian blur."""
        return cls._new("blur", region, linear, input=_c_input(input), sigma=_c_sigma(sigma))

    @classmethod
    def drop_shadow(
        cls,
        offset: PointLike,
        sigma: Sigma,
        color: ColorLike = "black",
        input: Input = "previous",
        *,
        region: RectLike | None = None,
        linear: bool = False,
    ) -> "FilterNode":
        """The input over a blurred copy of its shape in one colour."""
        shadow = {"offset": c_point(offset, "offset"), "sigma": _c_sigma(sigma), "color": c_color(color, "color")}
        return cls._new("drop-shadow", region, linear, input=_c_input(input), **shadow)

    @classmethod
    def color_matrix(
        cls, matrix: ArrayLike, input: Input = "previous", *, region: RectLike | None = None, linear: bool = False
    ) -> "FilterNode":
        """As `Filter.color_matrix`."""
        return cls._new("color-matrix", region, linear, input=_c_input(input), matrix=_c_matrix(matrix))

    @classmethod
    def offset(
        cls, offset: PointLike, input: Input = "previous", *, region: RectLike | None = None, linear: bool = False
    ) -> "FilterNode":
        """The input, moved by the nearest whole number of pixels."""
        return cls._new("offset", region, linear, input=_c_input(input), offset=c_point(offset, "offset"))

    @classmethod
    def flood(cls, color: ColorLike, *, region: RectLike | None = None, linear: bool = False) -> "FilterNode":
        """One colour. The filter must have a region."""
        return cls._new("flood", region, linear, color=c_color(color, "color"))

    @classmethod
    def merge(cls, inputs: Sequence[Input], *, region: RectLike | None = None, linear: bool = False) -> "FilterNode":
        """The inputs from back to front."""
        if not isinstance(inputs, list | tuple | range):
            raise wrong_type("inputs", inputs, "a list of indices and names")
        array = (c_int32 * len(inputs))(*map(_c_input, inputs))
        node = cls._new("merge", region, linear, inputs=addressof(array), input_count=len(array))
        node._inputs = array
        return node

    @classmethod
    def blend(
        cls, top: Input, bottom: Input, blend: str = "normal", *, region: RectLike | None = None, linear: bool = False
    ) -> "FilterNode":
        """`top` put onto `bottom` by a blend mode or an operator."""
        return cls._new("blend", region, linear, input=_c_input(top), bottom=_c_input(bottom), blend=c_blend(blend))

    @classmethod
    def arithmetic(
        cls, top: Input, bottom: Input, k: Sequence[float], *, region: RectLike | None = None, linear: bool = False
    ) -> "FilterNode":
        """`k[0] * top * bottom + k[1] * top + k[2] * bottom + k[3]`. A positive `k[3]` needs a filter with a region."""
        factors = tuple(numbers(k, (4,), "k", "four numbers"))
        return cls._new("arithmetic", region, linear, input=_c_input(top), bottom=_c_input(bottom), k=factors)


class Filter(Object):
    """What is done to the pixels of a layer, of its backdrop or of a chunk. It never changes.

    The last of `nodes` gives the result, and all are cut to `region`. Its lengths are in the coordinates of the scene
    or the chunk.
    """

    _destroy = abi.touchup_filter_destroy

    def __init__(self, nodes: Iterable[FilterNode], region: RectLike | None = None) -> None:
        if not is_iterable(nodes):
            raise wrong_type("nodes", nodes, "a list of touchup.FilterNode")
        nodes = list(nodes)
        for index, node in enumerate(nodes):
            if not isinstance(node, FilterNode):
                raise wrong_type(f"nodes[{index}]", node, "a touchup.FilterNode")
        array, handle = (abi.TouchupFilterNode * len(nodes))(*(node._raw for node in nodes)), abi.TouchupFilter()
        cut = None if region is None else byref(c_bounds(region, "region"))
        abi.touchup_filter_create_graph(array, len(nodes), cut, byref(handle))
        self._own(handle)

    @classmethod
    def _created(cls, create: Callable[..., None], *arguments: Any) -> "Filter":
        handle = abi.TouchupFilter()
        create(*arguments, byref(handle))
        return cls.__new__(cls)._own(handle)

    @classmethod
    def blur(cls, sigma: Sigma) -> "Filter":
        """A Gaussian blur with this standard deviation, or with one across and one down."""
        if _is_pair(sigma):
            return cls([FilterNode.blur(sigma)])
        return cls._created(abi.touchup_filter_create_blur, number(sigma, "sigma"))

    @classmethod
    def drop_shadow(cls, offset: PointLike, sigma: float, color: ColorLike = "black") -> "Filter":
        """The picture over a blurred copy of its shape in one colour."""
        shadow = c_point(offset, "offset"), number(sigma, "sigma"), c_color(color, "color")
        return cls._created(abi.touchup_filter_create_drop_shadow, *shadow)

    @classmethod
    def color_matrix(cls, matrix: ArrayLike) -> "Filter":
        """4 x 5 numbers, whose rows take straight red, green, blue, alpha and 1, all from 0 to 1, as in SVG."""
        return cls._created(abi.touchup_filter_create_color_matrix, _c_matrix(matrix))

    def then(self, next: "Filter") -> "Filter":
        """This filter, and then another on its result. Neither may have a region."""
        return self._created(abi.touchup_filter_create_chain, self._raw, handle_of(next, Filter, "next"))

    def _describe(self) -> str:
        return "open"


def optional_filter(filter: Filter | None, name: str) -> abi.TouchupFilter:
    handle: abi.TouchupFilter = abi.TouchupFilter() if filter is None else handle_of(filter, Filter, name)
    return handle


def _is_pair(sigma: Any) -> bool:
    return isinstance(sigma, tuple | list) or getattr(sigma, "ndim", 0) > 0


def _c_sigma(sigma: Any) -> abi.TouchupPoint:
    return c_point(sigma if _is_pair(sigma) else (number(sigma, "sigma"),) * 2, "sigma")


def _c_input(input: Input) -> int:
    return choice(input, abi.FILTER_INPUT_NAMES, "input") if isinstance(input, str) else unsigned(input, "input", 31)


def _c_matrix(matrix: ArrayLike) -> Any:
    array = real_array(matrix, "matrix")
    if array.shape not in ((4, 5), (20,)):
        raise ShapeError(f"matrix has shape {array.shape}; it must be 4 x 5, or 20 numbers")
    return (c_float * 20)(*array.ravel().tolist())
