"""The methods of a scene that open and close transforms."""

from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import byref
from typing import TypeVar

from . import _abi as abi
from ._geometry import Transform, TransformLike, c_transform, transform_from_c
from ._object import Object

SceneT = TypeVar("SceneT", bound="Transforms")


class Transforms(Object):
    def push_transform(self, transform: TransformLike) -> None:
        """Open a transform as `transformed` does, until `pop_transform`."""
        abi.touchup_scene_push_transform(self._raw, c_transform(transform))

    def pop_transform(self) -> None:
        """Close the newest open transform. Any layer that was opened after it must be closed first."""
        abi.touchup_scene_pop_transform(self._raw)

    @contextmanager
    def transformed(self: SceneT, transform: TransformLike) -> Iterator[SceneT]:
        """Transform all that a `with` block draws, inside any transforms that are open already."""
        self.push_transform(transform)
        try:
            yield self
        finally:
            self.pop_transform()

    @property
    def current_transform(self) -> Transform:
        """The product of the open transforms."""
        product = abi.TouchupTransform()
        abi.touchup_scene_get_transform(self._raw, byref(product))
        return transform_from_c(product)
