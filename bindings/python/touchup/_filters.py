"""Filters."""

from collections.abc import Callable, Iterable
from ctypes import byref
from typing import Any

from numpy.typing import ArrayLike

from . import _abi as abi
from ._color import ColorLike, c_color
from ._encoding import decoded, encoded
from ._errors import wrong_type
from ._filter_nodes import FilterNode, Sigma, is_pair
from ._filter_parts import c_matrix
from ._geometry import PointLike, RectLike, c_bounds, c_point
from ._object import Object, handle_of
from ._values import is_iterable, number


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
        if is_pair(sigma):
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
        return cls._created(abi.touchup_filter_create_color_matrix, c_matrix(matrix))

    def then(self, next: "Filter") -> "Filter":
        """This filter, and then another on its result. Neither may have a region."""
        return self._created(abi.touchup_filter_create_chain, self._raw, handle_of(next, Filter, "next"))

    def _describe(self) -> str:
        return "open"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self)._from_bytes, (encoded(abi.touchup_filter_encode, self._raw),)

    @classmethod
    def _from_bytes(cls, data: bytes) -> "Filter":
        return decoded(cls, abi.touchup_filter_create_from_bytes, abi.TouchupFilter(), data)


def optional_filter(filter: Filter | None, name: str) -> abi.TouchupFilter:
    handle: abi.TouchupFilter = abi.TouchupFilter() if filter is None else handle_of(filter, Filter, name)
    return handle
