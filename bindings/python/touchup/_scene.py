"""Scenes."""

import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from ctypes import byref, c_double, c_size_t
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _abi as abi
from ._batches import Batches
from ._blending import blended
from ._color import Colors
from ._columns import placements
from ._documents import RESOLUTION, Vectors
from ._encoding import encoded
from ._errors import SvgWarning, UnsupportedError, wrong_type
from ._geometry import Bounds, TransformLike, bounds_from_c, c_point, c_projection, c_transform
from ._hits import tagged
from ._layers import Layers
from ._meshes import Meshes
from ._object import handle_of
from ._paints import Shader
from ._rasters import Rasters
from ._shapes import Shapes
from ._svg import Document
from ._text_draws import TextDraws
from ._transforms import Transforms
from ._values import Bytes, FileName, byte_string
from ._walks import Step, walk

# The longest side of a scene's picture in a notebook.
_PREVIEW_PIXELS = 1024


class Scene(Shapes, Batches, Rasters, Meshes, TextDraws, Layers, Transforms, Vectors):
    """A recorded drawing, from back to front. It needs no renderer, and any thread may record it.

    Whatever takes a scene takes a cheap snapshot, so the scene can be drawn on, cleared or closed at once.

    Arguments that many methods share:

        paint       (r, g, b) or (r, g, b, a) in 0 to 255, a CSS string, a gradient, an ImagePaint or a PatternPaint
        rect        (x0, y0, x1, y1), with y growing downwards
        transform   (a, b, c, d, e, f) as in SVG, a Transform, or a 3 x 3 matrix
        rule        "nonzero" or "evenodd"
        cap         "butt", "round" or "square"
        join        "miter", "round" or "bevel"
        blend       a mode or an operator by its name in CSS, such as "multiply" or "plus"
        tag         a number for `hit_test` to report
    """

    _destroy = abi.touchup_scene_destroy

    _warnings: Sequence[str] = ()

    def __init__(self) -> None:
        handle = abi.TouchupScene()
        abi.touchup_scene_create(byref(handle))
        self._own(handle)

    @classmethod
    def _created(cls, create: Callable[..., None], *arguments: Any) -> "Scene":
        handle = abi.TouchupScene()
        create(*arguments, byref(handle))
        return cls.__new__(cls)._own(handle)

    @classmethod
    def from_bytes(cls, data: Bytes) -> "Scene":
        """Read what `to_bytes` wrote. The bytes are checked, so they may be untrusted."""
        data = byte_string(data, "data")
        return cls._created(abi.touchup_scene_create_from_bytes, data, len(data))

    @classmethod
    def from_svg(
        cls,
        source: FileName | Bytes,
        width: float | None = None,
        font_dirs: Iterable[FileName] = (),
        system_fonts: bool = True,
        families: Mapping[str, str] | None = None,
        default_family: str | None = None,
        *,
        height: float | None = None,
        resource_dir: FileName | None = None,
        languages: Iterable[str] = ("en",),
        color_scheme: Literal["light", "dark"] = "light",
    ) -> "Scene":
        """Read an SVG from a path, from bytes, or from a string that starts with "<".

        It is scaled in proportion to fit `width` and `height`. Images are read only inside `resource_dir`, or without
        that inside its file's folder. `families` says what generic families stand for, as in
        `{"serif": "Noto Serif"}`. `color_scheme` is what `@media` and `light-dark()` prefer. What is not supported is
        listed in `warnings`, and issued as an `SvgWarning`.
        """
        fonts = font_dirs, system_fonts, families, default_family
        with Document(source, (width, height), resource_dir, *fonts, languages, color_scheme) as document:
            scene = cls._created(abi.touchup_scene_create_from_svg, document._raw)
            scene._warnings = document.warnings()
        if scene.warnings:
            warnings.warn("in the SVG, " + "; ".join(scene.warnings), SvgWarning, stacklevel=2)
        return scene

    def to_bytes(self) -> bytes:
        """Encode it, with its fonts, in a versioned format that any machine can read. Pickles hold the same."""
        return encoded(abi.touchup_scene_encode, self._raw)

    def walk(self, *, resolution: float = RESOLUTION) -> list[Step]:
        """The plain draws that it reduces to within its size, from back to front, for a format of your own.

        What no step can express becomes an image, with `resolution` pixels to a unit.
        """
        return walk(self._raw, resolution)

    def _page(self) -> "Scene":
        return self.copy()

    def copy(self) -> "Scene":
        """A scene that starts as a snapshot of this one."""
        copy = self._created(abi.touchup_scene_clone, self._raw)
        copy._warnings = self.warnings
        return copy

    def clear(self) -> None:
        """Empty it, to record it anew."""
        abi.touchup_scene_clear(self._raw)
        self._warnings = ()

    @property
    def size(self) -> tuple[float, float] | None:
        """The width and height of its page, as a scene from `from_svg` has one. A whole side is an int."""
        sides = c_double(), c_double()
        abi.touchup_scene_get_size(self._raw, *map(byref, sides))
        width, height = (int(side.value) if side.value.is_integer() else side.value for side in sides)
        return (width, height) if width else None

    @size.setter
    def size(self, size: tuple[float, float] | None) -> None:
        sides = c_point((0, 0) if size is None else size, "size")
        abi.touchup_scene_set_size(self._raw, sides.x, sides.y)

    @property
    def warnings(self) -> Sequence[str]:
        """What `from_svg` left out, or drew otherwise than the document asks."""
        return self._warnings

    @property
    def empty(self) -> bool:
        """Whether it draws nothing."""
        return bool(self._report(abi.touchup_scene_get_info, abi.TouchupSceneInfo()).empty)

    @property
    def bounds(self) -> Bounds:
        """The rectangle around all that it draws: zeros if it is empty."""
        return bounds_from_c(self._report(abi.touchup_scene_get_info, abi.TouchupSceneInfo()).bounds)

    @tagged
    def draw(
        self, scene: "Scene", transform: TransformLike | None = None, *, blend: str = "normal", tag: int | None = None
    ) -> None:
        """Draw a snapshot of another scene, without copying its contents. A 3 x 3 `transform` may have perspective.

        `blend` puts it on as one picture. An operator such as "copy" acts within the bounds of that.
        """
        source, projection = handle_of(scene, Scene, "scene"), c_projection(transform)
        if projection is None:
            blended(self._raw, blend, abi.touchup_scene_draw_scene, source, c_transform(transform))
        else:
            blended(self._raw, blend, abi.touchup_scene_draw_scene_projected, source, projection)

    @tagged
    def draw_instances(
        self,
        scene: "Scene",
        positions: ArrayLike | None,
        paint: Colors = "white",
        *,
        scale: ArrayLike | None = None,
        transforms: ArrayLike | None = None,
        skip_nan: bool = False,
        blend: str = "normal",
        tag: int | None = None,
    ) -> None:
        """Draw copies of another scene, placed as in `fill_markers`. `paint` multiplies each copy's colours.

        `blend` puts all the copies on as one picture, as in `draw`.
        """
        if isinstance(paint, Shader):
            raise wrong_type("paint", paint, "a colour, or one for each copy")
        source, columns = handle_of(scene, Scene, "scene"), placements(positions, scale, transforms, paint, skip_nan)
        blended(self._raw, blend, abi.touchup_scene_draw_scene_instances, source, columns.instances())

    def _describe(self) -> str:
        return "empty" if self.empty else f"in {tuple(self.bounds)}"

    def _repr_png_(self) -> bytes | None:
        from ._renderer import Renderer

        if self.closed or self.empty:
            return None
        x0, y0, x1, y1 = self.bounds
        scale = _PREVIEW_PIXELS / max(x1 - x0, y1 - y0, _PREVIEW_PIXELS)
        left, top = np.floor([x0 * scale, y0 * scale])
        width, height = np.ceil([x1 * scale - left, y1 * scale - top]).clip(1, _PREVIEW_PIXELS + 1).astype(int)
        with Renderer("cpu") as renderer, renderer.canvas(width, height, "transparent") as canvas:
            canvas.add(self, (scale, 0, 0, scale, -left, -top))
            try:
                return canvas.to_png()
            except UnsupportedError:
                # It draws an image that only another renderer's GPU holds.
                return None

    def __sizeof__(self) -> int:
        held = c_size_t()
        if not self.closed:
            abi.touchup_scene_get_memory_bytes(self._raw, byref(held))
        return super().__sizeof__() + held.value

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).from_bytes, (self.to_bytes(),), {"size": self.size, "warnings": self.warnings}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.size, self._warnings = state["size"], state["warnings"]

    def __copy__(self) -> "Scene":
        return self.copy()

    def __deepcopy__(self, memo: object) -> "Scene":
        return self.copy()
