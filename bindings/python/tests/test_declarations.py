"""The files in bindings/ffi, and docs/bindings.md."""

import ctypes
import json
import os
import re
import runpy
import subprocess
from pathlib import Path

import header_use
import pytest
from cffi import FFI
from PIL import Image
from support import ROOT, python_blocks, run_python

import touchup

HEADER = (ROOT / "include/touchup.h").read_text(encoding="utf-8")
DECLARE = runpy.run_path(str(ROOT / "bindings/ffi/declare.py"))
API = json.loads((ROOT / "bindings/ffi/touchup.json").read_text(encoding="utf-8"))
LIBRARY = Path(touchup.__file__).with_name("libtouchup.so")


def test_the_files_are_fresh():
    for path, text in DECLARE["files"](HEADER).items():
        assert path.read_text(encoding="utf-8") == text, f"{path.name} is stale: run `make header`"


def test_cffi_reads_all_that_the_header_declares():
    ffi = FFI()
    ffi.cdef((ROOT / "bindings/ffi/touchup.cdef").read_text(encoding="utf-8"))
    lib = ffi.dlopen(str(LIBRARY))
    assert all(getattr(lib, name) for name in re.findall(r"^\w.*\b(touchup_\w+)\(", HEADER, re.M))
    assert lib.touchup_version() == lib.TOUCHUP_VERSION
    assert ctypes.c_size_t(-1).value == lib.TOUCHUP_NUL_TERMINATED
    for struct in header_use.STRUCTS:
        assert ffi.sizeof(struct.__name__) == ctypes.sizeof(struct)
    for values in API["enums"].values():
        assert {name: getattr(lib, name) for name in values} == values

    assert set(API["initialisers"].values()) == set(re.findall(r"\b(touchup_\w+_init)\(", HEADER))
    for kind, function in API["initialisers"].items():
        struct = ffi.new(f"{kind} *")
        assert getattr(lib, function)(struct, ffi.sizeof(kind)) == 0
        for field, enum in API["fields"].get(kind, {}).items():
            assert getattr(struct, field) in [ffi.NULL, *API["enums"][enum].values()], (kind, field)


def test_integers_have_their_enums():
    assert API["fields"]["TouchupLayerOptions"] == {
        "blend": "TouchupBlendMode",
        "clip_rule": "TouchupFillRule",
        "mask_mode": "TouchupMaskMode",
    }
    assert API["fields"]["TouchupPathData"] == {"verbs": "TouchupVerb"}
    assert API["parameters"]["touchup_canvas_read"] == {"format": "TouchupPixelFormat", "alpha": "TouchupAlphaMode"}
    assert API["parameters"]["TouchupLogCallback"] == {"level": "TouchupLogLevel"}


@pytest.mark.parametrize(
    ("addition", "complaint"),
    [
        ("typedef enum {\n    TOUCHUP_NEW_ONE = 0,\n} TouchupNew;", "no field or parameter takes .*TouchupNew"),
        ("// Blends.\nTouchupStatus touchup_new(uint32_t blend);", "name the enum .*touchup_new"),
        ("// A TouchupCap.\nTouchupStatus touchup_new(uint32_t one, uint32_t other);", "do not pair off"),
    ],
)
def test_an_enum_or_an_integer_that_lacks_the_other_is_noticed(addition, complaint):
    with pytest.raises(SystemExit, match=complaint):
        DECLARE["files"](f"{HEADER}\n{addition}\n")


def test_the_example_draws_with_an_installation(tmp_path):
    # The example needs neither the static library nor the notice, so empty files stand for them.
    built = tmp_path / "built"
    built.mkdir()
    (built / "libtouchup.so").symlink_to(LIBRARY)
    (built / "libtouchup.a").touch()
    (built / "notice").touch()
    where = {"PREFIX": str(tmp_path), "LIBDIR": "lib", "INCLUDEDIR": "include", "DESTDIR": ""}
    environment = os.environ | where | {"PKG_CONFIG_PATH": str(tmp_path / "lib/pkgconfig")}
    subprocess.run(["scripts/install.sh", built, built / "notice"], cwd=ROOT, env=environment, check=True)

    run_python("\n".join(python_blocks("docs/bindings.md")), cwd=tmp_path, env=environment)
    with Image.open(tmp_path / "line.png") as picture:
        pixels = picture.convert("RGB")
    # Inside the round cap, and in the corner that a square one would have.
    assert (pixels.getpixel((12, 20)), pixels.getpixel((11, 11))) == ((255, 0, 0), (255, 255, 255))
