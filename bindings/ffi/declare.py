#!/usr/bin/env python3
"""Write touchup.cdef and touchup.json, for bindings in other languages, from include/touchup.h.

An integer takes the enum that its comment names. docs/bindings.md describes both files.
"""

import json
import re
import sys
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
# Last, so that a process that imports this file still finds the installed package first.
sys.path.append(str(FOLDER.parent / "python"))
from generate import COMMENT, HEADER, enums, snake, structs, variable  # noqa: E402

# A field or a parameter, as its owner's name and its own.
Place = tuple[str, str]

# Integers whose comments leave their enum unnamed.
UNNAMED: dict[Place, str] = {
    ("TouchupFilterNode", "bottom"): "TouchupFilterInput",
    ("TouchupFilterNode", "inputs"): "TouchupFilterInput",
    ("touchup_image_create_vulkan", "alpha"): "TouchupAlphaMode",
    ("touchup_image_create_vulkan_in", "alpha"): "TouchupAlphaMode",
    ("touchup_paragraph_move_caret_in_column", "how"): "TouchupCaretMove",
}

# Integers that take no enum, although others of their name do.
PLAIN: set[Place] = {("TouchupDmabufFormat", "format"), ("TouchupDmabufLayout", "format")}

ENUM_STORAGE = ("uint8_t", "int32_t", "uint32_t")
ALL_BITS = "0xffffffffffffffff"


def without_comments(header: str) -> str:
    return re.sub(r" *//.*", "", header)


def integer_macros(header: str) -> dict[str, str]:
    macros = dict(re.findall(r"^#define (TOUCHUP_\w+) (\d+|SIZE_MAX|UINT64_MAX)$", header, re.M))
    major, minor, patch = (int(macros[f"TOUCHUP_VERSION_{part}"]) for part in ("MAJOR", "MINOR", "PATCH"))
    macros["TOUCHUP_VERSION"] = str(major << 20 | minor << 10 | patch)
    return {name: value if value.isdigit() else ALL_BITS for name, value in macros.items()}


def declarations(header: str) -> str:
    """The header as a compiler for C99 sees it, with only the macros that are integers."""
    code = without_comments(header).replace("\\\n", "")
    # What only C++ or C23 sees.
    code = re.sub(
        r"^#if(def __cplusplus| defined\(__cplusplus\)| __STDC_VERSION__)(?s:.*?)^#(else|endif)", "", code, flags=re.M
    )
    code = re.sub(r"^#.*", "", code, flags=re.M)
    code = re.sub(r"\n+ \{", " {", re.sub(r",\n {5,}", ", ", code))
    lines = ["// Generated from touchup.h by `make header`. Do not edit. SIZE_MAX is given for 64 bits."]
    lines += [f"#define {name} {value}" for name, value in integer_macros(header).items()]
    return "\n".join([*lines, *filter(None, code.splitlines()), ""])


def enum_values(header: str) -> dict[str, dict[str, int]]:
    return {
        f"Touchup{name}": {f"TOUCHUP_{constant}": int(value, 0) for constant, value in values.items()}
        for name, values in sorted(enums(without_comments(header)).items())
    }


def commented_integers(header: str) -> list[tuple[str, list[str], str]]:
    """Each owner, some of its integers, and the comment on those: one field, or all of a function's parameters."""
    found = [
        (struct.name, [field.name], field.doc)
        for struct in structs(header)
        for field in struct.fields
        if field.base in ENUM_STORAGE
    ]
    prototype = rf"({COMMENT})^\w[\w *]*?(?:\(\*)?\b(touchup_\w+|Touchup\w+(?=\)))\)?\(([^)]*)\);"
    for comment, name, listed in re.findall(prototype, header, re.M):
        parameters = [variable(parameter) for parameter in listed.split(",") if parameter != "void"]
        found.append((name, [each.name for each in parameters if each.base in ENUM_STORAGE], comment))
    return found


def enums_taken(header: str) -> dict[Place, str]:
    """It stops at whatever suggests that an integer's enum was missed."""
    known = enum_values(header)
    taken: dict[Place, str] = {}
    places: list[Place] = []
    for owner, names, comment in commented_integers(header):
        places += [(owner, name) for name in names]
        named = [word for word in dict.fromkeys(re.findall(r"Touchup\w+", comment)) if word in known]
        if named and len(named) != len(names):
            raise SystemExit(f"the comment of {owner} names {named}, which do not pair off with {names}")
        taken |= {(owner, name): enum for name, enum in zip(names, named, strict=False)}

    if needless := [place for place in [*UNNAMED, *PLAIN] if place in taken or place not in places]:
        raise SystemExit(f"remove {needless} from the tables of {Path(__file__).name}")
    taken |= UNNAMED
    if unused := sorted(set(known) - set(taken.values())):
        raise SystemExit(f"no field or parameter takes {unused}: name each in the comment of one that does")
    telling = {name for _, name in taken}
    if doubtful := [place for place in places if place[1] in telling and place not in taken.keys() | PLAIN]:
        raise SystemExit(f"name the enum of each of {doubtful} in its comment, or list it in PLAIN")
    return taken


def description(header: str) -> str:
    struct_names = {struct.name for struct in structs(header)}
    fields: dict[str, dict[str, str]] = {}
    parameters: dict[str, dict[str, str]] = {}
    for (owner, name), enum in sorted(enums_taken(header).items()):
        (fields if owner in struct_names else parameters).setdefault(owner, {})[name] = enum
    growable = sorted(struct.name for struct in structs(header) if struct.fields[0].name == "size")
    parts = {
        "enums": enum_values(header),
        "fields": fields,
        "parameters": parameters,
        "initialisers": {name: f"{snake(name)}_init" for name in growable},
    }
    return json.dumps(parts, indent=2) + "\n"


def files(header: str) -> dict[Path, str]:
    return {FOLDER / "touchup.cdef": declarations(header), FOLDER / "touchup.json": description(header)}


if __name__ == "__main__":
    for path, text in files(HEADER.read_text(encoding="utf-8")).items():
        path.write_text(text, encoding="utf-8")
