"""Ownership of the library's objects."""

from collections.abc import Callable
from ctypes import Structure, byref, sizeof
from typing import Any, ClassVar, TypeVar

from ._attributes import Strict
from ._errors import ArgumentTypeError, ForkError, wrong_type
from ._fork import ancestors
from ._values import StructT

ObjectT = TypeVar("ObjectT", bound="Object")

_set = object.__setattr__


class Object(Strict):
    """Something that the library holds. It is freed by `close`, a `with` block or the garbage collector."""

    _destroy: ClassVar[Callable[..., None]]
    _raw: Any
    _owned: list[Any] | None = None
    """Holds the handle until it is destroyed. Of two threads that pop it, one gets it."""

    def _own(self: ObjectT, handle: Structure) -> ObjectT:
        # Past the check of each attribute, which takes longer than making a small object.
        _set(self, "_raw", handle)
        _set(self, "_owned", [handle])
        return self

    def _handle(self) -> Any:
        return self._raw

    def _report(self, getter: Callable[..., None], report: StructT) -> StructT:
        getter(self._handle(), byref(report), sizeof(report))
        return report

    def _describe(self) -> str:
        raise NotImplementedError

    @property
    def closed(self) -> bool:
        """Whether it can no longer be used."""
        return not self._owned

    def close(self) -> None:
        """Free it now. What was made from it or drawn with it stays valid, and closing it again does nothing."""
        if self._owned:
            try:
                handle = self._owned.pop()
            except IndexError:
                return
            type(self)._destroy(handle)

    def __del__(self) -> None:
        if self._owned:
            self.close()

    def __enter__(self: ObjectT) -> ObjectT:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<touchup.{type(self).__name__} {'closed' if self.closed else self._describe()}>"

    def __reduce__(self) -> tuple[Any, ...]:
        raise ArgumentTypeError(
            f"a {type(self).__name__} cannot be pickled or copied; scenes and all that they draw can"
        )


class DeviceObject(Object):
    """An object that needs a renderer's threads or device, which a forked child lacks."""

    _ancestors = ancestors
    _forks = 0

    def _adopt(self, handle: Structure, *, is_owned: bool = True) -> None:
        self._raw, self._owned, self._forks = handle, [handle] if is_owned else None, len(ancestors)

    def _is_inherited(self) -> bool:
        return self._forks != len(self._ancestors)

    def _handle(self) -> Any:
        if self._forks != len(ancestors):
            raise ForkError(
                f"this {type(self).__name__} was made before the process forked; open a new Renderer in the child"
            )
        return self._raw

    @property
    def closed(self) -> bool:
        """Whether it can no longer be used, as in a forked child."""
        return super().closed or self._is_inherited()

    def close(self) -> None:
        """Free it now. Closing it again does nothing."""
        # A child leaves it alone: freeing it would wait for threads that only the parent has.
        if not self._is_inherited():
            super().close()


def handle_of(value: object, kind: type[Object], name: str) -> Any:
    """The C handle of an argument."""
    if not isinstance(value, kind):
        raise wrong_type(name, value, f"a touchup.{kind.__name__}")
    return value._handle()
