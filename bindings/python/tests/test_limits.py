"""The limits that the API reports are those of the docs, and those that it keeps."""

import json
import os
import re
from pathlib import Path

from support import ROOT, run_python

import touchup

# The first two refuse nothing by themselves, and the others take a font that is built for them.
NOT_PASSED = {"decoded_points_per_byte", "svg_warnings", "glyph_bitmap_size", "hinted_substitutions"}


def test_the_table_of_the_docs_the_source_and_the_api_agree():
    page = (ROOT / "docs/errors.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `([a-z_]+)` \| ([\d,e]+) \|", page, re.M)
    assert sorted((name, float(value.replace(",", ""))) for name, value in rows) == sorted(touchup.limits().items())
    constants = re.findall(r"pub const MAX_(\w+)", (ROOT / "src/base/limits.rs").read_text(encoding="utf-8"))
    assert [name.lower() for name in constants] == list(touchup.limits())


def test_each_refusal_names_its_limit_and_fits_a_cap_on_memory_and_time():
    # Each of OpenBLAS's threads would take address space.
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    printed = run_python("import past_limits; past_limits.main()", cwd=Path(__file__).parent, env=environment)
    refusals, limits = json.loads(printed), touchup.limits()
    assert set(refusals) == set(limits) - NOT_PASSED
    # Lines are counted before they are stored, at 8 bytes each.
    assert 1024 * refusals["lines"]["kilobytes"] < 2 * limits["lines"]
    for name, refusal in refusals.items():
        numbers = [float(it) for it in re.findall(r"\d+(?:\.\d+)?(?:e\d+)?", refusal["message"])]
        if name == "decoded_points":
            numbers = [
                limits[name] for it in numbers if 0 < (it - limits[name]) / limits["decoded_points_per_byte"] < 1e5
            ]
        assert limits[name] in numbers, refusal
