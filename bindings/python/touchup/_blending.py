"""Blend modes for the draws that have none in C: those of whole scenes."""

from collections.abc import Callable
from ctypes import byref
from typing import Any

from . import _abi as abi
from ._filter_nodes import c_blend
from ._geometry import c_transform
from ._path import Path

# These change what lies under a layer even where the layer is transparent.
_UNBOUNDED = {
    abi.BLEND_MODE_CLEAR,
    abi.BLEND_MODE_COPY,
    abi.BLEND_MODE_SOURCE_IN,
    abi.BLEND_MODE_DESTINATION_IN,
    abi.BLEND_MODE_SOURCE_OUT,
    abi.BLEND_MODE_DESTINATION_ATOP,
}


def blended(scene: abi.TouchupScene, blend: str, draw: Callable[..., None], *arguments: Any) -> None:
    """Call `draw(scene, *arguments)`, in a layer if `blend` needs one."""
    mode = c_blend(blend)
    if mode == abi.BLEND_MODE_NORMAL:
        draw(scene, *arguments)
        return
    from ._scene import Scene

    # Recorded apart, so that a refused draw leaves no layer behind.
    with Scene() as placed:
        draw(placed._raw, *arguments)
        options = abi.layer_options()
        options.blend = mode
        if mode in _UNBOUNDED:
            clip = Path.rect(placed.bounds)
            options.clip = clip._raw
        abi.touchup_scene_push_layer(scene, byref(options))
        try:
            abi.touchup_scene_draw_scene(scene, placed._raw, c_transform(None))
        finally:
            abi.touchup_scene_pop_layer(scene)
