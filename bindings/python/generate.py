#!/usr/bin/env python3
"""Write the package's ctypes declarations and report classes from include/touchup.h.

It reads only the forms that cbindgen writes, and stops at a declaration that it cannot read.
"""

import re
from dataclasses import dataclass
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent / "touchup"
HEADER = PACKAGE.parents[2] / "include" / "touchup.h"

BANNER = "# Generated from include/touchup.h by `make header`. Do not edit.\n# fmt: off\n# ruff: noqa: E501, RUF100\n"

SCALARS = {"bool": "c_bool", "char": "c_char", "double": "c_double", "float": "c_float", "size_t": "c_size_t"}
SCALARS |= {f"{sign}int{bits}_t": f"c_{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)}
LIMITS = {"SIZE_MAX": "ctypes.c_size_t(-1).value", "UINT64_MAX": "ctypes.c_uint64(-1).value"}

# Enum values are lower case with hyphens, except where SVG spells them otherwise.
SPELLINGS = {"NON_ZERO": "nonzero", "EVEN_ODD": "evenodd"}

# The structs that become public dataclasses, and their fields that are None unless a flag is set.
REPORTS = ("TouchupFrameMetrics", "TouchupOffscreenRenderTiming")
FLAGS = {"completion_timestamp_ns": "has_completion_timestamp"}

# What the dataclasses offer beyond their fields.
EXTRAS = {
    "OffscreenRenderTiming": '''
    @property
    def stage_ns(self) -> dict[str, int]:
        """The GPU time of each stage that ran, by name. It is empty without `profile="stages"`."""
        times, present = self.gpu_dispatch_timestamp_stage_duration_ns, self.gpu_dispatch_timestamp_present_stages
        return {abi.touchup_stage_name(bit + 1).decode(): ns for bit, ns in enumerate(times) if present >> bit & 1}'''
}

COMMENT = r"(?:^[ ]*//.*\n)*"


@dataclass
class Variable:
    """A field or a parameter."""

    name: str
    base: str
    is_pointer: bool
    length: str | None
    doc: str

    @property
    def ctype(self) -> str:
        if self.is_pointer:
            # void pointers take an array's address and `byref` alike.
            return "ctypes.c_char_p" if self.base == "char" else "ctypes.c_void_p"
        element = f"ctypes.{SCALARS[self.base]}" if self.base in SCALARS else self.base
        return f"{element} * {self.length}" if self.length else element


@dataclass
class Struct:
    name: str
    doc: str
    fields: list[Variable]


def prose(comment: str) -> str:
    return " ".join(comment.replace("//", " ").split()).replace("\\", "\\\\").replace('"', "'")


def variable(declaration: str, comment: str = "") -> Variable:
    found = re.fullmatch(r"(?:const )?(\w+) (\*?)(?:const |\*)*(\w+)(?:\[(\d+)\])?", declaration.strip())
    if not found:
        raise SystemExit(f"cannot read the declaration {declaration!r}")
    base = "uint32_t" if found[1] == "TouchupStatus" else found[1]
    if declaration.count("*") > 1:
        base = "void"
    return Variable(found[3], base, bool(found[2]), found[4], prose(comment))


def argument_types(parameters: str) -> list[str]:
    return [] if parameters == "void" else [variable(parameter).ctype for parameter in parameters.split(",")]


def structs(header: str) -> list[Struct]:
    def fields(body: str) -> list[Variable]:
        return [variable(field, doc) for doc, field in re.findall(rf"({COMMENT})^ *([^/ ].*);\n", body, re.M)]

    found = re.findall(rf"({COMMENT})^typedef struct {{\n((?: .*\n)*)}} (\w+);", header, re.M)
    return [Struct(name, prose(doc), fields(body)) for doc, body, name in found]


def enums(code: str) -> dict[str, dict[str, str]]:
    """Each enum's values, by their names without `TOUCHUP_`."""
    bodies = {name: body for body, name in re.findall(r"typedef enum {([^}]*)} Touchup(\w+);", code)}
    bodies |= dict(re.findall(r"^enum Touchup(\w+)[^{]*{([^}]*)}", code, re.M))
    return {name: dict(re.findall(r"TOUCHUP_(\w+) = (-?\w+)", body)) for name, body in bodies.items()}


def snake(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()


def enum_lines(name: str, values: dict[str, str]) -> list[str]:
    prefix = snake(name).upper()
    ends = {constant: constant.removeprefix(f"{prefix}_") for constant in values}
    words = {constant: SPELLINGS.get(end, end.lower().replace("_", "-")) for constant, end in ends.items()}
    return [
        *(f"{constant} = {value}" for constant, value in values.items()),
        f"{name} = Literal[{', '.join(map(repr, words.values()))}]",
        f"{prefix}_NAMES: dict[{name}, int] = {{{', '.join(f'{word!r}: {key}' for key, word in words.items())}}}",
        "",
    ]


def expression(value: str, macros: dict[str, str]) -> str:
    """A macro's value in Python, with braces as tuples."""
    value = re.sub(r"TOUCHUP_(\w+_INIT)\b", lambda found: macros[found[1]], value)
    value = value.replace("TOUCHUP_", "").replace("NULL", "None").replace("sizeof", "ctypes.sizeof")
    return LIMITS.get(value, value).replace("{", "(").replace("}", ",)")


def function_lines(code: str) -> list[str]:
    lines = []
    for prototype in code.partition('extern "C" {')[2].split(";")[:-1]:
        head, _, parameters = " ".join(re.sub(r"#.*", "", prototype).split()).removesuffix(")").partition("(")
        function, types = variable(head), ", ".join(argument_types(parameters))
        if head.startswith("TouchupStatus "):
            lines.append(f"{function.name} = checked({function.name!r}, [{types}])")
        else:
            lines.append(f"{function.name} = infallible({function.name!r}, {function.ctype}, [{types}])")
    return lines


def abi(header: str) -> str:
    code = re.sub(r"//.*", "", header).replace("\\\n", "")
    macros = {name: value.strip() for name, value in re.findall(r"^#define TOUCHUP_(\w+) (.+)", code, re.M)}
    lines = ['"""The C ABI. A function that returns a status in C raises here instead."""', "", "import ctypes"]
    lines += ["from typing import Literal", "", "from ._library import checked, infallible", ""]
    for name, value in macros.items():
        if not value.startswith("{") and not re.search(r"TOUCHUP_\w+\(", value):
            lines.append(f"{name} = {expression(value, macros)}")
    lines.append("")
    for name, values in enums(code).items():
        lines += enum_lines(name, values)
    callbacks = re.findall(r"typedef (\w+) \(\*(\w+)\)\(([^)]*)\);", code)
    for result, name, parameters in callbacks:
        returned = "None" if result == "void" else variable(f"{result} result").ctype
        lines.append(f"{name} = ctypes.CFUNCTYPE({', '.join([returned, *argument_types(parameters)])})")
    for struct in structs(header):
        # A struct holds a function as its address, which may be None.
        for field in struct.fields:
            field.is_pointer |= any(field.base == name for _, name, _ in callbacks)
        lines += ["", "", f"class {struct.name}(ctypes.Structure):", "    __slots__ = ()", "    _fields_ = ("]
        lines += [*(f"        ({field.name!r}, {field.ctype})," for field in struct.fields), "    )"]
        factory = snake(struct.name.removeprefix("Touchup"))
        if struct.fields[0].name == "size":
            defaults = expression(macros[f"{factory.upper()}_INIT"], macros)
            lines += ["", "", f"_{factory} = {struct.name}{defaults}", "", "", f"def {factory}() -> {struct.name}:"]
            lines.append(f"    return {struct.name}.from_buffer_copy(_{factory})")
    return BANNER + "\n".join([*lines, "", "", *function_lines(code), ""])


def report_lines(struct: Struct) -> list[str]:
    name, members, readers = struct.name.removeprefix("Touchup"), [], []
    for field in struct.fields:
        if field.name in FLAGS.values():
            continue
        kind, reader = {"bool": "bool", "double": "float", "float": "float"}.get(field.base, "int"), f"raw.{field.name}"
        if field.length:
            kind, reader = f"tuple[{kind}, ...]", f"tuple({reader})"
        if field.name in FLAGS:
            kind, reader = f"{kind} | None", f"{reader} if raw.{FLAGS[field.name]} else None"
        members += [f"    {field.name}: {kind}", f'    """{field.doc}"""']
        readers.append(f"            {reader},")
    return [
        *("", "", "@dataclass(frozen=True)", f"class {name}:", f'    """{struct.doc}"""', "", *members),
        *EXTRAS.get(name, "").splitlines(),
        *("", "    @classmethod", f'    def _from_c(cls, raw: abi.{struct.name}) -> "{name}":'),
        *("        return cls(", *readers, "        )"),
    ]


def reports(header: str) -> str:
    lines = ['"""What a renderer reports about its state and its frames."""', ""]
    lines += ["from dataclasses import dataclass", "", "from . import _abi as abi"]
    lines += [line for struct in structs(header) if struct.name in REPORTS for line in report_lines(struct)]
    return BANNER + "\n".join([*lines, ""])


def modules(header: str) -> dict[Path, str]:
    return {PACKAGE / "_abi.py": abi(header), PACKAGE / "_reports.py": reports(header)}


if __name__ == "__main__":
    for path, source in modules(HEADER.read_text(encoding="utf-8")).items():
        path.write_text(source, encoding="utf-8")
