#!/usr/bin/env python3
"""Usage: third-party-notice.py OUT_FILE

Writes the licences of the crates that are linked into the library on this platform, each text once.
"""

import json
import os
import re
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
LICENCE_FILE = re.compile(r"licen[cs]e|unlicense|copying|copyright|notice", re.IGNORECASE)
# An expression that Apache-2.0 satisfies alone. Its text, unlike MIT's, names no copyright holder.
OFFERS_APACHE = re.compile(r"([\w.-]+( OR |/))*Apache-2\.0(( OR |/)[\w.-]+)*")
RULE = "=" * 100

Package = dict[str, Any]


def cargo(*arguments: str) -> str:
    command = [os.environ.get("CARGO", "cargo"), *arguments]
    return subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def linked_packages() -> list[Package]:
    host = cargo("-vV").split("host: ")[1].split()[0]
    # The metadata's own graph has the features of the tests and the benchmark too; the tree's has not.
    tree = cargo("tree", "--locked", "--package=touchup", "--edges=normal,no-proc-macro", "--prefix=none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()[1:]}
    metadata = json.loads(cargo("metadata", "--locked", "--format-version=1", f"--filter-platform={host}"))
    by_key = {(package["name"], f"v{package['version']}"): package for package in metadata["packages"]}
    return [by_key[name, version] for name, version in sorted(linked)]


def apache_text() -> str:
    return (ROOT / "LICENSE-APACHE").read_text(encoding="utf-8")


def licence_texts(package: Package) -> list[str]:
    folder = Path(package["manifest_path"]).parent
    found = [path for path in folder.iterdir() if LICENCE_FILE.match(path.name)]
    found += [folder / package["license_file"]] if package["license_file"] else []
    files = sorted({file for path in found for file in (path, *path.rglob("*")) if file.is_file()})
    if files:
        return [file.read_text(encoding="utf-8", errors="replace") for file in files]
    if OFFERS_APACHE.fullmatch(package["license"] or ""):
        return [apache_text()]
    if package["license"] == "MIT":
        terms = (ROOT / "LICENSE-MIT").read_text(encoding="utf-8")
        holders = ", ".join(package["authors"]) or f"the authors of {package['name']}"
        return [f"Copyright (c) {holders}\n\n{terms[terms.index('Permission is hereby granted') :]}"]
    # This licence asks only that users are told where to get its text and the source, which the index does.
    if package["license"] == "MPL-2.0":
        return [
            "This software is under the Mozilla Public License 2.0, whose text is at <https://mozilla.org/MPL/2.0/>."
        ]
    sys.exit(f"{package['name']} {package['version']} ({package['license']}) ships no licence text to quote")


def notice(packages: list[Package]) -> str:
    index = ["Rust standard library: MIT OR Apache-2.0 <https://github.com/rust-lang/rust>"]
    quoted = [("Rust standard library", apache_text())]
    for package in packages:
        name = f"{package['name']} {package['version']}"
        source = f" <{package['repository']}>" if package["repository"] else ""
        index.append(f"{name}: {package['license'] or 'see its text'}{source}")
        quoted += [(name, text) for text in licence_texts(package)]

    # Texts that differ only in white space are one.
    groups: dict[str, tuple[str, list[str]]] = {}
    for name, text in quoted:
        groups.setdefault(" ".join(text.split()), (text, []))[1].append(name)
    parts = ["Touchup's library contains the following software. The texts of the licences follow.", "\n".join(index)]
    for text, names in groups.values():
        users = textwrap.fill(", ".join(dict.fromkeys(names)), len(RULE), break_on_hyphens=False)
        parts += [f"{RULE}\n{users}\n{RULE}", text.strip("\n")]
    return "\n\n".join(parts) + "\n"


def main() -> None:
    if len(sys.argv) != 2 or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    out_file = Path(sys.argv[1])
    try:
        text = notice(linked_packages())
        out_file.parent.mkdir(parents=True, exist_ok=True)
        out_file.write_text(text, encoding="utf-8")
    except (OSError, subprocess.CalledProcessError) as cause:
        sys.exit(f"cannot make {out_file}: {cause}")


if __name__ == "__main__":
    main()
