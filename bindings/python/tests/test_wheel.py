"""Installs the package as its users do, in virtual environments outside the checkout."""

import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from PIL import Image
from support import ROOT, python_blocks, run_python

ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHONPATH", "GIT_"))}
# The debug build that `make test` has made. Naming a test turns on the features that the tests' dependencies add.
ENVIRONMENT |= {"TOUCHUP_CARGO_FLAGS": "--test=c_abi", "PIP_DISABLE_PIP_VERSION_CHECK": "1"}
ENVIRONMENT.setdefault("CARGO_TARGET_DIR", str(ROOT / "target"))

# Cargo takes a file that is newer than its build for a changed one, and git dates every file of a clone to the present.
# Compiling the clone would make all the tests in the shared target folder stale. So this cargo first gives the clone's
# files the times of the checkout's. A file that the clone lacks still makes it compile, and fail.
BACKDATING_CARGO = """#!/bin/sh
find . -name .git -prune -o -exec sh -c 'for file; do touch -h -r "$CHECKOUT/$file" "$file"; done' - {} +
exec "$REAL_CARGO" "$@"
"""


def run(*command, **options):
    return subprocess.run(command, env=ENVIRONMENT, stdout=subprocess.PIPE, text=True, check=True, **options).stdout


def assert_installs_and_runs(folder, *requirement):
    run(sys.executable, "-m", "venv", "--without-pip", folder / "venv")
    python = folder / "venv/bin/python"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-compile", *requirement)
    example = python_blocks("README.md")[0]
    assert len(example.splitlines()) <= 10
    printed = run_python(f"{example}\nprint(touchup.__file__)", python, cwd=folder, env=ENVIRONMENT)
    assert printed.splitlines()[-1].startswith(str(folder))
    [saved] = folder.glob("*.png")
    with Image.open(saved) as image:
        assert len(image.getcolors(1 << 24)) > 2


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", folder, ROOT)
    [built] = folder.glob("*.whl")
    return built


def test_the_wheel_has_the_tag_that_auditwheel_finds(wheel):
    tag = re.fullmatch(r"touchup-[\d.]+-py3-none-(manylinux_\w+)\.whl", wheel.name)[1]
    report = " ".join(run(sys.executable, "-m", "auditwheel", "show", wheel).split())
    found = re.search(r'consistent with the following platform tag: "(manylinux_2_(\d+)_\w+)"', report)
    # auditwheel has no policy for some versions of glibc, and names the next that it has.
    assert found[1] == tag or int(tag.split("_")[2]) in {18, 25, 29, 30, 32, 33}


def test_the_wheel_holds_the_library_types_and_licences(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = {name.rpartition("/")[2] for name in archive.namelist()}
        assert {"libtouchup.so", "py.typed", "LICENSE-MIT", "LICENSE-APACHE"} <= names
        assert b"wgpu" in archive.read("touchup/THIRD-PARTY-NOTICES.txt")


def test_the_wheel_runs_the_readme(wheel, tmp_path):
    assert_installs_and_runs(tmp_path, "--only-binary=:all:", wheel)


def test_matplotlib_finds_the_back_end_by_its_name(wheel, tmp_path):
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
    printed = run_python(
        """
        import matplotlib
        import matplotlib.pyplot as plt
        for name in "touchup", "touchup_headless":
            matplotlib.use(name)
            plt.figure(facecolor="teal").savefig("figure.png")
            print(type(plt.gcf().canvas).__name__)
        """,
        cwd=tmp_path,
        env={name: value for name, value in ENVIRONMENT.items() if not name.endswith("DISPLAY")}
        | {"PYTHONPATH": str(tmp_path / "site")},
    )
    assert printed.split() == ["FigureCanvasTouchup"] * 2
    with Image.open(tmp_path / "figure.png") as image:
        assert image.getpixel((9, 9)) == (0, 128, 128, 255)


@pytest.mark.usefixtures("wheel")
def test_the_git_url_runs_the_readme(tmp_path, monkeypatch):
    # The files as they are now, not the last commit, so that the wheel's build is fresh for them.
    source, repository = tmp_path / "source", tmp_path / "touchup.git"
    outputs = shutil.ignore_patterns(".git", ".venv", "target", "dist", "__pycache__")

    # src/target is source.
    def left_out(folder, names):
        return set() if ROOT.joinpath("src").samefile(folder) else outputs(folder, names)

    shutil.copytree(ROOT, source, symlinks=True, ignore=left_out)
    git = ["git", "--git-dir", repository, "--work-tree", source, "-c", "user.name=test", "-c", "user.email=test"]
    run("git", "init", "--quiet", "--bare", repository)
    run(*git, "add", ".", cwd=source)
    run(*git, "commit", "--quiet", "--no-gpg-sign", "--no-verify", "--message", "Touchup", cwd=source)

    cargo = tmp_path / "cargo"
    cargo.write_text(BACKDATING_CARGO)
    cargo.chmod(0o755)
    monkeypatch.setitem(ENVIRONMENT, "CHECKOUT", str(ROOT))
    monkeypatch.setitem(ENVIRONMENT, "REAL_CARGO", ENVIRONMENT.get("CARGO", "cargo"))
    monkeypatch.setitem(ENVIRONMENT, "CARGO", str(cargo))
    library = Path(ENVIRONMENT["CARGO_TARGET_DIR"], "debug/libtouchup.so")
    built = library.stat().st_mtime_ns
    assert_installs_and_runs(tmp_path, f"git+{repository.as_uri()}")
    assert library.stat().st_mtime_ns == built, "the library was compiled again"
