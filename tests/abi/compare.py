#!/usr/bin/env python3
"""Compare the header and a library with baseline.txt, and allow only additions. Sizes are those of 64-bit Linux."""

import argparse
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "bindings" / "python"))
from generate import HEADER, Variable, enums, structs, variable

BASELINE = Path(__file__).with_name("baseline.txt")

# What each fact is about, such as "field TouchupRect.x0", and what holds of it.
Facts = dict[str, str]

# Edits of the header that the comparison itself is tested with, and the fact that each breaks, if any.
EDITS = (
    ("TOUCHUP_STATUS_IO = 16", "TOUCHUP_STATUS_IO = 99", "value TOUCHUP_STATUS_IO"),
    ("float opacity);", "double opacity);", "function touchup_chunk_set_opacity"),
    ("touchup_scene_clear(", "touchup_scene_wipe(", "function touchup_scene_clear"),
    ("    uint32_t max_rects;", "    float max_rects;", "field TouchupRenderOptions.max_rects"),
    ("    uint32_t cap;", "    uint32_t cap;\n    uint64_t more;", "field TouchupStrokeOptions.join"),
    ("    uint32_t closed;", "    uint32_t closed;\n    uint32_t more;", "field TouchupPathData.more"),
    ("} TouchupPoint;", "    double z;\n} TouchupPoint;", "struct TouchupPoint"),
    ("} TouchupRenderOptions;", "    uint64_t more;\n} TouchupRenderOptions;", None),
    ("} TouchupFrameInfo;", "    uint64_t more;\n} TouchupFrameInfo;", None),
    ("} TouchupCap;", "    TOUCHUP_CAP_MORE = 99,\n} TouchupCap;", None),
)


def type_of(value: Variable) -> str:
    return value.base + "*" * value.is_pointer + (f"[{value.length}]" if value.length else "")


def signature(result: str, parameters: str) -> str:
    types = [] if parameters == "void" else [type_of(variable(each)) for each in parameters.split(",")]
    return f"({', '.join(types)}) -> {result.strip()}"


def compiled(header: str, expressions: dict[str, str]) -> dict[str, int]:
    """The values that the C compiler gives."""
    prints = "".join(f'printf("%lld\\n", (long long)({each}));\n' for each in expressions.values())
    with tempfile.TemporaryDirectory() as folder:
        source = f"{header}\n#include <stdio.h>\nint main(void) {{\n{prints}}}\n"
        compiler = [*shlex.split(os.environ.get("CC", "cc")), "-x", "c", "-", "-o", f"{folder}/values"]
        subprocess.run(compiler, input=source, text=True, check=True)
        return dict(zip(expressions, map(int, subprocess.check_output(f"{folder}/values").split()), strict=True))


def header_facts(header: str) -> Facts:
    code, layouts = re.sub(r"//.*", "", header), structs(header)
    functions = re.findall(r"^(\w[\w *]*?)(touchup_\w+)\(([^)]*)\);", code, re.M)
    callbacks = re.findall(r"typedef (\w+) \(\*(\w+)\)\(([^)]*)\);", code)
    facts = {f"function {name}": signature(result, parameters) for result, name, parameters in functions + callbacks}

    values = [f"TOUCHUP_{name}" for each in enums(code).values() for name in each]
    values += re.findall(r"^#define (TOUCHUP_\w+) (?:\w+_MAX|\(-[\d.]+\))$", code, re.M)
    expressions = {f"value {name}": name for name in [*values, "TOUCHUP_VERSION_MAJOR"]}
    notes = {}
    reports = set(re.findall(r"(\w+) \*out_\w+,\s*size_t out_size", code))
    for struct in layouts:
        can_grow = struct.name in reports or struct.fields[0].name == "size"
        expressions[f"struct {struct.name}"] = f"sizeof({struct.name})"
        notes[f"struct {struct.name}"] = " or more" if can_grow else ""
        for field in struct.fields:
            expressions[f"field {struct.name}.{field.name}"] = f"offsetof({struct.name}, {field.name})"
            notes[f"field {struct.name}.{field.name}"] = f" {type_of(field)}"
    return facts | {key: f"{value}{notes.get(key, '')}" for key, value in compiled(header, expressions).items()}


def symbol_facts(library: str) -> Facts:
    listed = subprocess.check_output(["nm", "--dynamic", "--defined-only", library], text=True)
    return {f"symbol {name}": kind for _, kind, name in map(str.split, listed.splitlines())}


def number(fact: str) -> int:
    return int(fact.split()[0])


def breaks(old: Facts, new: Facts) -> dict[str, str]:
    """What a program that was built for the old facts could not run with."""
    found = {}
    for key, fact in old.items():
        now = new.get(key, "")
        has_grown = fact.endswith(" or more") and now.endswith(" or more") and number(now) > number(fact)
        if now != fact and not has_grown and not (key.endswith(".reserved") and not now):
            found[key] = f"was {fact}, and is {now or 'gone'}"
    for key in new.keys() - old.keys():
        struct = key.removeprefix("field ").partition(".")[0]
        size, reserved = old.get(f"struct {struct}", "0"), old.get(f"field {struct}.reserved", "-1")
        if key.startswith("field ") and number(reserved) != number(new[key]) < number(size):
            found[key] = "is new, and lies within the older struct"
    return found


def check_the_comparison(header: str, facts: Facts) -> None:
    for before, after, broken in EDITS:
        found = breaks(facts, header_facts(header.replace(before, after)))
        if before not in header or (broken not in found if broken else found):
            sys.exit(f"the edit {after!r} should break {broken or 'nothing'}, and breaks {sorted(found)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library")
    parser.add_argument("--refresh", action="store_true", help="add what is new to the baseline")
    arguments, header = parser.parse_args(), HEADER.read_text(encoding="utf-8")
    declared = header_facts(header)
    check_the_comparison(header, declared)
    new = declared | symbol_facts(arguments.library)
    is_first = arguments.refresh and not BASELINE.exists()
    lines = [] if is_first else BASELINE.read_text(encoding="utf-8").splitlines()
    if found := breaks(dict(line.split(": ", 1) for line in lines), new):
        sys.exit("\n".join(["The ABI may only gain things:", *(f"  {key} {why}" for key, why in found.items())]))
    if arguments.refresh:
        BASELINE.write_text("".join(f"{key}: {new[key]}\n" for key in sorted(new)), encoding="utf-8")


if __name__ == "__main__":
    main()
