"""Short signatures for `help`. Written out, the annotation of one array takes 300 characters."""

import inspect
from collections.abc import Iterable, Iterator
from typing import Any


def shorten(public: Iterable[object]) -> None:
    """Have these functions and classes show only their arguments' names and defaults. The annotations stay."""
    for function in set(_functions(public)):
        full = inspect.signature(function)
        parameters = [parameter.replace(annotation=parameter.empty) for parameter in full.parameters.values()]
        function.__signature__ = inspect.Signature(parameters)


def _functions(public: Iterable[object]) -> Iterator[Any]:
    for value in public:
        members = (
            [member for kind in value.__mro__ for member in vars(kind).values()] if type(value) is type else [value]
        )
        for member in members:
            function = getattr(member, "__func__", member)
            if inspect.isfunction(function) and function.__module__.startswith(f"{__package__}."):
                yield function
