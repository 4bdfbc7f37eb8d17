"""Builds the native library with cargo, and puts it in the wheel with the notice of its dependencies' licences.

Cargo's own variables, such as CARGO_TARGET_DIR, apply. TOUCHUP_CARGO_FLAGS replaces `--release`.
"""

import json
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from elftools.elf.elffile import ELFFile
from elftools.elf.gnuversions import GNUVerNeedSection
from hatchling.builders.hooks.plugin.interface import BuildHookInterface

NOTICE = "THIRD-PARTY-NOTICES.txt"
# That of manylinux2014, which is also the oldest that Rust supports.
OLDEST_GLIBC = (2, 17)


def build_library(root: Path) -> Path:
    cargo = shutil.which(os.environ.get("CARGO", "cargo"))
    if cargo is None:
        raise SystemExit("Building Touchup needs Rust's cargo on the PATH. Install it, or install a wheel.")
    flags = shlex.split(os.environ.get("TOUCHUP_CARGO_FLAGS", "--release"))
    command = [cargo, "build", "--locked", "--lib", "--message-format=json-render-diagnostics", *flags]
    output = subprocess.run(command, cwd=root, stdout=subprocess.PIPE, check=True).stdout
    files = (Path(name) for line in output.splitlines() for name in json.loads(line).get("filenames", []))
    return next(file for file in files if re.fullmatch(r"(lib)?touchup\.(so|dylib|dll)", file.name))


def needed_glibc(library: Path) -> tuple[int, ...]:
    """The newest version of glibc that any of the library's symbols comes from."""
    with library.open("rb") as file:
        sections = [section for section in ELFFile(file).iter_sections() if isinstance(section, GNUVerNeedSection)]
        names = [need.name for section in sections for _, needs in section.iter_versions() for need in needs]
    found = [re.match(r"GLIBC_(\d+)\.(\d+)", name) for name in names]
    return max([OLDEST_GLIBC, *(tuple(map(int, version.groups())) for version in found if version)])


def platform_tag(library: Path) -> str:
    tag = re.sub(r"[-.]", "_", sysconfig.get_platform())
    if platform.libc_ver()[0] != "glibc":
        return tag
    return tag.replace("linux", "manylinux_{}_{}".format(*needed_glibc(library)))


class LibraryHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        library = build_library(root)
        build_data["pure_python"], build_data["tag"] = False, f"py3-none-{platform_tag(library)}"
        if version == "editable":
            beside_sources = root / "bindings/python/touchup" / library.name
            # A new file, since a running process may have the old one mapped.
            beside_sources.unlink(missing_ok=True)
            shutil.copy(library, beside_sources)
            return
        self._scratch = tempfile.TemporaryDirectory()
        notice = Path(self._scratch.name, NOTICE)
        subprocess.run([sys.executable, root / "scripts/third-party-notice.py", notice], check=True)
        build_data["force_include"][str(library)] = f"touchup/{library.name}"
        build_data["force_include"][str(notice)] = f"touchup/{NOTICE}"
