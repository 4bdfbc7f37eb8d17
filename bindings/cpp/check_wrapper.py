"""Fails when touchup.h has a function, an enum value or a field that the C++ wrapper lacks."""

import re
import sys
from pathlib import Path

INCLUDE = Path(__file__).resolve().parents[2] / "include"


def without_comments(source: str) -> str:
    return re.sub(r"//.*", "", source)


def scopes_of(struct: str, wrapper: str) -> str:
    """The bodies of the `to_c` and `from_c` functions in which `c` is this struct."""
    starts = rf"\b{struct} c = |\bfrom_c\(const {struct} &c\)[^{{]*\{{"
    bodies = []
    for start in re.finditer(starts, wrapper):
        end, depth = start.end(), 1
        while depth:
            depth += {"{": 1, "}": -1}.get(wrapper[end], 0)
            end += 1
        bodies.append(wrapper[start.end() : end])
    return "".join(bodies)


def missing(header: str, wrapper: str) -> list[str]:
    header, wrapper = without_comments(header), without_comments(wrapper)
    # C++ has the macros that the `_init` functions stand for.
    functions = re.findall(r"\b(touchup_\w+)(?<!_init)\(", header)
    enum_values = re.findall(r"^\s+(TOUCHUP_\w+) = ", header, re.MULTILINE)
    lacking = [name for name in functions if not re.search(rf"\b{name}\b", wrapper)]
    lacking += [name for name in enum_values if not re.search(rf"\w = {name}\b", wrapper)]
    for body, struct in re.findall(r"typedef struct \{([^}]*)\} (\w+);", header):
        fields = re.findall(r"(\w+)(?:\[\w+\])*;", body)
        is_handle = fields == ["id"] and re.search(rf"public (Owner|Ref)<{struct}\b", wrapper)
        is_exposed = re.search(rf"using \w+ = {struct};|struct \w+ : {struct}\b", wrapper)
        if not (is_handle or is_exposed):
            converted = set(re.findall(r"\bc\.(\w+)", scopes_of(struct, wrapper)))
            set_by_initialiser = {"size", "reserved"} if fields[0] == "size" else set()
            lacking += [f"{struct}.{field}" for field in fields if field not in converted | set_by_initialiser]
    return lacking


def check_that_gaps_are_found(header: str, wrapper: str) -> None:
    additions = {
        "touchup_scene_new_call": ("TouchupStatus touchup_scene_clear(", "TouchupStatus touchup_scene_new_call();\n"),
        "TOUCHUP_CAP_NEW": ("} TouchupCap;", "    TOUCHUP_CAP_NEW = 9,\n"),
        # Other structs have fields of these names.
        "TouchupFillOptions.threads": ("} TouchupFillOptions;", "    uint32_t threads;\n"),
        "TouchupSceneInfo.width": ("} TouchupSceneInfo;", "    uint32_t width[2];\n"),
        "TouchupNew.id": ("#endif  /* TOUCHUP_H */", "typedef struct {\n    uint64_t id;\n} TouchupNew;\n"),
    }
    for gap, (anchor, addition) in additions.items():
        found = missing(header.replace(anchor, addition + anchor), wrapper)
        if found != [gap]:
            sys.exit(f"this check is broken: given {gap}, it reported {found}")


def main() -> None:
    header = (INCLUDE / "touchup.h").read_text(encoding="utf-8")
    wrapper = "".join(path.read_text(encoding="utf-8") for path in sorted(INCLUDE.rglob("*.hpp")))
    if lacking := missing(header, wrapper):
        sys.exit("The C++ wrapper lacks these (docs/cpp.md says how to add them):\n  " + "\n  ".join(lacking))
    check_that_gaps_are_found(header, wrapper)


if __name__ == "__main__":
    main()
