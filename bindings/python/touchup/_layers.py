"""The methods of a scene that open and close layers."""

from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import byref
from functools import reduce
from typing import TYPE_CHECKING, Any, TypeVar

from numpy.typing import ArrayLike

from . import _abi as abi
from ._abi import FillRule, MaskMode
from ._color import ColorLike
from ._errors import Error, wrong_type
from ._filter_nodes import Sigma, c_blend
from ._filters import Filter, optional_filter
from ._geometry import RectLike, TransformLike, c_bounds, c_transform
from ._hits import Tags, tagged
from ._object import handle_of
from ._path import PathLike, clip_path, is_rect
from ._values import choice, flag, number

if TYPE_CHECKING:
    from ._scene import Scene

SceneT = TypeVar("SceneT", bound="Layers")

Shadow = tuple[float, float, float] | tuple[float, float, float, ColorLike]
"""`(dx, dy, sigma)`, and a colour if it is not black."""

_NO_EFFECT = bytes(abi.layer_options())


class Layers(Tags):
    @tagged
    def push_layer(
        self,
        clip: PathLike | RectLike | None = None,
        alpha: float = 1,
        blend: str = "normal",
        blur: Sigma = 0,
        backdrop_blur: Sigma = 0,
        *,
        clip_rule: FillRule = "nonzero",
        clip_transform: TransformLike | None = None,
        mask: "Scene | None" = None,
        mask_mode: MaskMode = "alpha",
        filter: Filter | None = None,
        backdrop: Filter | None = None,
        shadow: Shadow | None = None,
        color_matrix: ArrayLike | None = None,
        isolate: bool = False,
        tag: int | None = None,
    ) -> None:
        """Open a layer as `layer` does, until `pop_layer`."""
        options = abi.layer_options()
        options.alpha, options.clip_rule = number(alpha, "alpha"), choice(clip_rule, abi.FILL_RULE_NAMES, "clip_rule")
        options.blend, options.isolate = c_blend(blend), flag(isolate, "isolate")
        options.clip_transform = c_transform(clip_transform, "clip_transform")
        options.mask_mode = choice(mask_mode, abi.MASK_MODE_NAMES, "mask_mode")
        if mask is not None:
            from ._scene import Scene

            options.mask = handle_of(mask, Scene, "mask")
        recolor = None if color_matrix is None else Filter.color_matrix(color_matrix)
        own = _chained("filter", filter, recolor, _blur(blur, "blur"), _shadow(shadow))
        under = _chained("backdrop", backdrop, _blur(backdrop_blur, "backdrop_blur"))
        options.filter, options.backdrop = optional_filter(own, "filter"), optional_filter(under, "backdrop")
        if is_rect(clip) and bytes(options) == _NO_EFFECT:
            abi.touchup_scene_push_clip_rect(self._raw, c_bounds(clip, "clip"))
            return
        if clip is not None:
            outline = clip_path(clip)
            options.clip = outline._raw
        abi.touchup_scene_push_layer(self._raw, byref(options))

    def pop_layer(self) -> None:
        """Close the newest open layer."""
        abi.touchup_scene_pop_layer(self._raw)

    @contextmanager
    def layer(
        self: SceneT,
        clip: PathLike | RectLike | None = None,
        alpha: float = 1,
        blend: str = "normal",
        blur: Sigma = 0,
        backdrop_blur: Sigma = 0,
        *,
        clip_rule: FillRule = "nonzero",
        clip_transform: TransformLike | None = None,
        mask: "Scene | None" = None,
        mask_mode: MaskMode = "alpha",
        filter: Filter | None = None,
        backdrop: Filter | None = None,
        shadow: Shadow | None = None,
        color_matrix: ArrayLike | None = None,
        isolate: bool = False,
        tag: int | None = None,
    ) -> Iterator[SceneT]:
        """Treat all that a `with` block draws as one picture.

        It goes through `filter`, `color_matrix`, `blur` and `shadow` in that order, shows through the scene `mask`, is
        faded by `alpha`, and is put on by `blend` within `clip`, a path or a rectangle. `backdrop` and `backdrop_blur`
        first change what lies under the clip. Blurs are standard deviations, and blend modes have CSS's names.
        `isolate` hides what lies under it from the blends and backdrops inside it.
        """
        self.push_layer(
            clip,
            alpha,
            blend,
            blur,
            backdrop_blur,
            clip_rule=clip_rule,
            clip_transform=clip_transform,
            mask=mask,
            mask_mode=mask_mode,
            filter=filter,
            backdrop=backdrop,
            shadow=shadow,
            color_matrix=color_matrix,
            isolate=isolate,
            tag=tag,
        )
        before = None if tag is None else self.tag
        try:
            if tag is not None:
                self.tag = tag
            yield self
        finally:
            if before is not None:
                self.tag = before
            self.pop_layer()


def _blur(sigma: Any, name: str) -> Filter | None:
    try:
        return None if getattr(sigma, "ndim", 0) == 0 and sigma == 0 else Filter.blur(sigma)
    except Error as error:
        error.args = (f"{name}: {error}",)
        raise


def _shadow(shadow: Any) -> Filter | None:
    if shadow is None:
        return None
    if not isinstance(shadow, tuple | list) or len(shadow) not in (3, 4):
        raise wrong_type("shadow", shadow, "(dx, dy, sigma) or (dx, dy, sigma, color)")
    return Filter.drop_shadow(shadow[:2], *shadow[2:])


def _chained(name: str, given: Filter | None, *implied: Filter | None) -> Filter | None:
    optional_filter(given, name)
    filters = [step for step in (given, *implied) if step is not None]
    return reduce(Filter.then, filters) if filters else None
