"""What the library accepts."""

from ctypes import byref, c_double
from itertools import count, takewhile

from . import _abi as abi


def limits() -> dict[str, float]:
    """The most that is accepted of each thing, by name. Counts and sizes are ints."""
    found: dict[str, float] = {}
    value = c_double()
    for name in takewhile(bool, map(abi.touchup_limit_name, count())):
        abi.touchup_limit_get(name, byref(value))
        found[name.decode()] = int(value.value) if value.value < 2**53 else value.value
    return found
