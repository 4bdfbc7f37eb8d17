"""Refuses assignments that would do nothing."""

from difflib import get_close_matches
from typing import TYPE_CHECKING

from ._errors import AssignmentError


class Strict:
    """An object whose only public attributes that can be set are its properties with a setter.

    A program's own subclass may add attributes, as any Python class may.
    """

    # Type checkers would take this method to allow every name.
    if not TYPE_CHECKING:

        def __setattr__(self, name: str, value: object) -> None:
            if not name.startswith("_"):
                _check_settable(type(self), name)
            object.__setattr__(self, name, value)


def _has_setter(kind: type, name: str) -> bool:
    member = getattr(kind, name, None)
    return isinstance(member, property) and member.fset is not None


def _check_settable(kind: type, name: str) -> None:
    if _has_setter(kind, name) or kind.__module__.partition(".")[0] != __package__:
        return
    attribute = f"{kind.__name__}.{name}"
    if hasattr(kind, f"set_{name}"):
        raise AssignmentError(f"{attribute} cannot be assigned; call set_{name}")
    if hasattr(kind, name):
        raise AssignmentError(f"{attribute} is {'a method' if callable(getattr(kind, name)) else 'read-only'}")
    settable = [known for known in dir(kind) if _has_setter(kind, known)]
    guesses = get_close_matches(name, settable, n=1)
    raise AssignmentError(f"{attribute} does not exist" + (f"; did you mean {guesses[0]}?" if guesses else ""))
