"""The package against include/touchup.h."""

import ctypes
import inspect
import os
import re
import runpy
import subprocess
from pathlib import Path

import header_use
import pytest
from support import ROOT

import touchup
from touchup import _abi as abi
from touchup import _errors

HEADER = (ROOT / "include/touchup.h").read_text(encoding="utf-8")
CODE = re.sub(r"//.*", "", HEADER)
GENERATOR = runpy.run_path(ROOT / "bindings/python/generate.py")

# Whole arrays of these cross as numpy arrays, so their fields are pinned here instead.
ARRAY_ELEMENTS = {
    "TouchupPathSample": ["point", "direction"],
    "TouchupRect": ["x0", "y0", "x1", "y1"],
    "TouchupGlyph": ["id", "position"],
}
# Touchup gives these, and takes them nowhere.
REPORTED_ENUMS = {"Ink", "RasterCause", "StepKind"}
# The package calls these as it is imported, before the tracing starts.
AT_IMPORT = {"touchup_version", "touchup_version_string"}
# `touchup_paragraph_move_caret_in_column` does all that this does.
NOT_NEEDED = {"touchup_paragraph_move_caret"}
# An SVG's scene carries its size.
ON_THE_SCENE = {"TouchupSvgInfo.width", "TouchupSvgInfo.height"}
# ctypes would read this up to a NUL, which it lacks, so the package reads its address.
READ_BY_OFFSET = {"TouchupStep.text"}
# The generated module has the macros that these stand for.
INITIALISERS = {name for name in header_use.FUNCTIONS if name.endswith("_init")}


def test_the_generated_modules_are_fresh():
    for path, source in GENERATOR["modules"](HEADER).items():
        assert path.read_text(encoding="utf-8") == source, f"{path.name} is stale: run `make header`"


def test_the_generator_misses_nothing():
    assert set(re.findall(r"\b(touchup_\w+)\(", CODE)) == header_use.FUNCTIONS
    assert len(header_use.STRUCTS) == CODE.count("typedef struct")
    fields = sum(body.count(";") for body in re.findall(r"typedef struct {([^}]*)}", CODE))
    assert sum(len(struct._fields_) for struct in header_use.STRUCTS) == fields
    for name, value in re.findall(r"TOUCHUP_(\w+) = (-?\d+)", CODE):
        assert getattr(abi, name) == int(value)


def test_layouts_and_defaults_are_the_c_compilers(tmp_path):
    checks = []
    for struct in header_use.STRUCTS:
        name = struct.__name__
        checks.append(f"assert(sizeof({name}) == {ctypes.sizeof(struct)});")
        factory = GENERATOR["snake"](name.removeprefix("Touchup"))
        defaults = bytes(getattr(abi, factory)()) if struct._fields_[0][0] == "size" else None
        if defaults:
            checks.append(f"static const {name} {factory} = TOUCHUP_{factory.upper()}_INIT;")
            checks.append(f"assert(!memcmp(&{factory}, (uint8_t[]){{{str(list(defaults))[1:-1]}}}, sizeof {factory}));")
        for field, kind in struct._fields_:
            checks.append(f"assert(offsetof({name}, {field}) == {getattr(struct, field).offset});")
            checks.append(f"assert(sizeof(({name} *)0)->{field} == {ctypes.sizeof(kind)});")
    includes = [f"#include <{name}.h>" for name in ("assert", "string", "touchup")]
    (tmp_path / "layout.c").write_text("\n".join([*includes, "int main(void) {", *checks, "}"]))
    compiler = os.environ.get("CC", "cc").split()
    subprocess.run([*compiler, "-I", ROOT / "include", "layout.c", "-o", "layout"], cwd=tmp_path, check=True)
    subprocess.run([tmp_path / "layout"], check=True)


def test_every_status_has_a_public_exception():
    assert set(_errors.BY_STATUS) == set(re.findall(r"(TOUCHUP_STATUS_\w+) = [1-9]", CODE))
    assert all(getattr(touchup, kind.__name__) is kind for kind in _errors.BY_STATUS.values())


def test_every_enum_value_can_be_reached():
    files = [file for file in (ROOT / "bindings/python/touchup").glob("*.py") if file.name != "_abi.py"]
    source = "".join(file.read_text(encoding="utf-8") for file in files)
    for enum, values in GENERATOR["enums"](CODE).items():
        use = "name_of" if enum in REPORTED_ENUMS else "choice"
        table = f"{GENERATOR['snake'](enum).upper()}_NAMES"
        if enum != "Status" and not re.search(rf"{use}\([\w.]+, abi\.{table}", source):
            assert [name for name in values if not re.search(rf"abi\.{name}\b", source)] == []


def test_the_version_is_the_crates():
    assert f'\nversion = "{touchup.__version__}"\n' in (ROOT / "Cargo.toml").read_text()


def test_all_that_is_public_has_a_docstring():
    for kind in (getattr(touchup, name) for name in touchup.__all__):
        if inspect.isclass(kind) and kind.__module__.startswith("touchup"):
            members = inspect.getmembers(kind, lambda member: inspect.isfunction(member) or type(member) is property)
            assert kind.__doc__, kind
            assert [name for name, member in members if name[0] != "_" and not inspect.getdoc(member)] == []


def test_the_classes_use_every_function_and_field(request):
    """It runs last, so a new function or field needs both a place in a class and a test that reaches it."""
    collected = {item.path for item in request.session.items} | {Path(__file__).with_name("test_wheel.py")}
    if request.config.option.keyword or collected != set(Path(__file__).parent.glob("test_*.py")):
        pytest.skip("it needs the other tests to have run")
    wanted = header_use.FUNCTIONS - AT_IMPORT - NOT_NEEDED - INITIALISERS
    for struct in header_use.STRUCTS:
        fields = [field for field, _ in struct._fields_]
        if fields not in (["id"], ARRAY_ELEMENTS.get(struct.__name__)):
            wanted |= {f"{struct.__name__}.{field}" for field in fields if field not in ("size", "reserved")}
    assert sorted(wanted - READ_BY_OFFSET - ON_THE_SCENE - header_use.used) == []
