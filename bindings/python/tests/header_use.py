"""Records which of the header's functions and fields the package's own code touches while the tests run."""

import ctypes
import sys

from touchup import _abi as abi

FUNCTIONS = {name for name in vars(abi) if name.startswith("touchup_")}
STRUCTS = [value for value in vars(abi).values() if isinstance(value, type) and issubclass(value, ctypes.Structure)]

used = set()


def note(name):
    module = sys._getframe(2).f_globals.get("__name__", "")
    if module.partition(".")[0] == "touchup" and module != abi.__name__:
        used.add(name)


def traced_function(name, function):
    def call(*arguments):
        # No `note` here: finalisers call this after the interpreter has cleared the module.
        record(name)
        return function(*arguments)

    record = used.add
    return call


def trace_fields(struct):
    def get(self, field):
        note(f"{struct.__name__}.{field}")
        return ctypes.Structure.__getattribute__(self, field)

    def put(self, field, value):
        note(f"{struct.__name__}.{field}")
        ctypes.Structure.__setattr__(self, field, value)

    struct.__getattribute__, struct.__setattr__ = get, put


def start(classes):
    for name in FUNCTIONS:
        function = getattr(abi, name)
        setattr(abi, name, traced_function(name, function))
        for kind in classes:
            if getattr(kind, "_destroy", None) is function:
                kind._destroy = getattr(abi, name)
    for struct in STRUCTS:
        trace_fields(struct)
