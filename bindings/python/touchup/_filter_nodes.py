"""The nodes of a filter's graph, and blend modes."""

from collections.abc import Sequence
from ctypes import addressof, c_int32
from numbers import Integral
from typing import TYPE_CHECKING, Any, Literal

from numpy.typing import ArrayLike

from . import _abi as abi
from ._attributes import Strict
from ._color import ColorLike, c_color
from ._errors import ArgumentError, ArgumentTypeError, wrong_type
from ._filter_parts import Light, TransferFunction, c_function, c_lighting, c_matrix, singles
from ._geometry import PointLike, RectLike, c_bounds, c_point
from ._values import choice, flag, number, numbers, unsigned

if TYPE_CHECKING:
    from ._scene import Scene

Input = int | Literal["previous", "source", "source-alpha"]
"""What a node reads: an earlier node by its index, the node just before, the filtered pixels, or those turned black."""

Sigma = float | PointLike
"""One number, such as a standard deviation, or a pair: across and down."""

_BLEND_ALIASES = {"source-over": "normal", "over": "normal", "lighter": "plus", "plus-lighter": "plus"}


def c_blend(blend: str) -> int:
    if type(blend) is str and blend == "normal":
        return abi.BLEND_MODE_NORMAL
    name: Any = blend.replace("_", "-") if isinstance(blend, str) else blend
    name = _BLEND_ALIASES.get(name, name) if isinstance(name, str) else name
    return choice(name, abi.BLEND_MODE_NAMES, "blend")


class FilterNode(Strict):
    """One step of a `Filter`, as in SVG. The class's functions make them.

    Each takes `region`, a rectangle that its result is cut to, and `linear`, to work on linear light as SVG does.
    """

    _raw: abi.TouchupFilterNode
    _lent: Any
    """What `_raw` points to."""

    def __init__(self) -> None:
        raise ArgumentTypeError("a FilterNode is made by one of its functions, such as FilterNode.blur")

    @classmethod
    def _new(
        cls, primitive: abi.Primitive, region: RectLike | None, linear: bool, lent: Any = None, **fields: Any
    ) -> "FilterNode":
        node, raw = cls.__new__(cls), abi.filter_node()
        raw.primitive, raw.linear = choice(primitive, abi.PRIMITIVE_NAMES, "primitive"), flag(linear, "linear")
        if region is not None:
            raw.has_region, raw.region = True, c_bounds(region, "region")
        for name, value in fields.items():
            setattr(raw, name, value)
        node._raw, node._lent = raw, lent
        return node

    @classmethod
    def blur(
        cls, sigma: Sigma, input: Input = "previous", *, region: RectLike | None = None, linear: bool = False
    ) -> "FilterNode":
        """A Gaussian blur."""
        return cls._new("blur", region, linear, input=_c_input(input), sigma=_c_pair(sigma, "sigma"))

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
        shadow = {
            "offset": c_point(offset, "offset"),
            "sigma": _c_pair(sigma, "sigma"),
            "color": c_color(color, "color"),
        }
        return cls._new("drop-shadow", region, linear, input=_c_input(input), **shadow)

    @classmethod
    def color_matrix(
        cls, matrix: ArrayLike, input: Input = "previous", *, region: RectLike | None = None, linear: bool = False
    ) -> "FilterNode":
        """As `Filter.color_matrix`."""
        return cls._new("color-matrix", region, linear, input=_c_input(input), matrix=c_matrix(matrix))

    @classmethod
    def premultiplied_matrix(
        cls, matrix: ArrayLike, input: Input = "previous", *, region: RectLike | None = None, linear: bool = False
    ) -> "FilterNode":
        """A colour matrix on premultiplied channels, as games' shaders do it. What overshoots its alpha adds light."""
        return cls._new("premultiplied-matrix", region, linear, input=_c_input(input), matrix=c_matrix(matrix))

    @classmethod
    def offset(
        cls, offset: PointLike, input: Input = "previous", *, region: RectLike | None = None, linear: bool = False
    ) -> "FilterNode":
        """The input, moved."""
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
        return cls._new("merge", region, linear, array, inputs=addressof(array), input_count=len(array))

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

    @classmethod
    def erode(
        cls, radius: Sigma, input: Input = "previous", *, region: RectLike | None = None, linear: bool = False
    ) -> "FilterNode":
        """The least of each channel within `radius`, which thins a shape."""
        return cls._new("erode", region, linear, input=_c_input(input), radius=_c_pair(radius, "radius"))

    @classmethod
    def dilate(
        cls, radius: Sigma, input: Input = "previous", *, region: RectLike | None = None, linear: bool = False
    ) -> "FilterNode":
        """The greatest of each channel within `radius`, which spreads a shape."""
        return cls._new("dilate", region, linear, input=_c_input(input), radius=_c_pair(radius, "radius"))

    @classmethod
    def convolve(
        cls,
        kernel: ArrayLike,
        input: Input = "previous",
        *,
        divisor: float | None = None,
        bias: float = 0,
        target: tuple[int, int] | None = None,
        edges: abi.EdgeMode = "duplicate",
        keep_alpha: bool = False,
        region: RectLike | None = None,
        linear: bool = False,
    ) -> "FilterNode":
        """Each pixel's neighbours, weighed by rows x columns numbers, of which the last weighs the top left one.

        `divisor` defaults to their sum. `target` is the pixel's own column and row, by default the middle. The filter
        must have a region.
        """
        raw, weights = abi.convolution(), singles(kernel, "kernel", 2, "rows x columns")
        raw.kernel, (raw.rows, raw.columns) = weights.ctypes.data, weights.shape
        raw.divisor, raw.bias = _unless_none(divisor, "divisor"), number(bias, "bias")
        raw.edges, raw.keep_alpha = choice(edges, abi.EDGE_MODE_NAMES, "edges"), flag(keep_alpha, "keep_alpha")
        if target is not None:
            numbers(target, (2,), "target", "(column, row)")
            raw.target_x, raw.target_y = (unsigned(place, "target", 31) for place in target)
        return cls._new("convolve", region, linear, (raw, weights), input=_c_input(input), convolution=addressof(raw))

    @classmethod
    def transfer(
        cls,
        red: TransferFunction = None,
        green: TransferFunction = None,
        blue: TransferFunction = None,
        alpha: TransferFunction = None,
        input: Input = "previous",
        *,
        region: RectLike | None = None,
        linear: bool = False,
    ) -> "FilterNode":
        """A function of each straight channel: a table of values from 0 to 1, a `Discrete` or a `Gamma`."""
        parts = list(map(c_function, (red, green, blue, alpha), ("red", "green", "blue", "alpha")))
        array = (abi.TouchupTransferFunction * 4)(*(function for function, _ in parts))
        return cls._new("transfer", region, linear, (array, parts), input=_c_input(input), functions=addressof(array))

    @classmethod
    def turbulence(
        cls,
        frequency: Sigma,
        octaves: int = 1,
        *,
        seed: int = 0,
        fractal: bool = False,
        stitch: bool = False,
        region: RectLike | None = None,
        linear: bool = False,
    ) -> "FilterNode":
        """SVG's noise. `fractal` gives clouds, and `stitch` makes the region tile. The filter must have a region."""
        raw = abi.turbulence()
        raw.frequency, raw.octaves = _c_pair(frequency, "frequency"), unsigned(octaves, "octaves")
        raw.seed, raw.fractal, raw.stitch = _c_seed(seed), flag(fractal, "fractal"), flag(stitch, "stitch")
        return cls._new("turbulence", region, linear, raw, turbulence=addressof(raw))

    @classmethod
    def displace(
        cls,
        input: Input,
        map: Input,
        scale: float,
        x: abi.Channel = "red",
        y: abi.Channel = "green",
        *,
        region: RectLike | None = None,
        linear: bool = False,
    ) -> "FilterNode":
        """Each pixel of `input` from `scale * (channel - 0.5)` away, by the channels `x` and `y` of `map`."""
        inputs = {"input": _c_input(input), "bottom": _c_input(map)}
        channels = {"channel_x": choice(x, abi.CHANNEL_NAMES, "x"), "channel_y": choice(y, abi.CHANNEL_NAMES, "y")}
        return cls._new("displace", region, linear, scale=number(scale, "scale"), **inputs, **channels)

    @classmethod
    def lighting(
        cls,
        light: Light,
        color: ColorLike = "white",
        input: Input = "previous",
        *,
        height: float = 1,
        strength: float = 1,
        shininess: float | None = None,
        region: RectLike | None = None,
        linear: bool = False,
    ) -> "FilterNode":
        """A lit surface whose height is the input's alpha: matt, or with a `shininess` only its highlights.

        The filter must have a region.
        """
        raw = c_lighting(light)
        raw.height, raw.strength = number(height, "height"), number(strength, "strength")
        raw.shininess = _unless_none(shininess, "shininess")
        fields = {"input": _c_input(input), "color": c_color(color, "color"), "lighting": addressof(raw)}
        return cls._new("lighting", region, linear, raw, **fields)

    @classmethod
    def tile(
        cls, tile: RectLike, input: Input = "previous", *, region: RectLike | None = None, linear: bool = False
    ) -> "FilterNode":
        """Copies of what the input has in a rectangle. The filter must have a region."""
        return cls._new("tile", region, linear, input=_c_input(input), tile=c_bounds(tile, "tile"))

    @classmethod
    def picture(cls, scene: "Scene", *, region: RectLike | None = None, linear: bool = False) -> "FilterNode":
        """A scene as it is now, in the layer's coordinates."""
        from ._scene import Scene

        snapshot = Scene()
        snapshot.draw(scene)
        return cls._new("picture", region, linear, snapshot, picture=snapshot._raw)


def is_pair(value: Any) -> bool:
    return isinstance(value, tuple | list) or getattr(value, "ndim", 0) > 0


def _c_pair(value: Any, name: str) -> abi.TouchupPoint:
    return c_point(value if is_pair(value) else (number(value, name),) * 2, name)


def _c_input(input: Input) -> int:
    return choice(input, abi.FILTER_INPUT_NAMES, "input") if isinstance(input, str) else unsigned(input, "input", 31)


def _unless_none(value: float | None, name: str) -> float:
    """C takes 0 for the default."""
    if value is not None and number(value, name) == 0:
        raise ArgumentError(f"{name} is 0; for the default, pass None")
    return 0 if value is None else number(value, name)


def _c_seed(seed: int) -> int:
    size = unsigned(abs(seed) if isinstance(seed, Integral) else seed, "seed", 31)
    return -size if seed < 0 else size
