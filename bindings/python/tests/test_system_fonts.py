"""Installed fonts. Each test starts a program on a system of its own, where a width tells which font was used."""

import ast
import os
import shutil
import textwrap
from pathlib import Path

import pytest
from made_fonts import made_collection, made_font
from support import run_python

pytestmark = pytest.mark.skipif(not Path("/proc/self/maps").exists(), reason="it needs Linux and its fontconfig")

EMOJI = "/usr/share/fonts/truetype/noto/NotoColorEmoji.ttf"
SANS, SERIF, MONO, TWIN, GREEK, OWN = 110, 120, 130, 140, 150, 160

RULES = """
<alias binding="same"><family>Typewriter</family><accept><family>Twin</family></accept></alias>
<match><test name="family"><string>Nickname</string></test>
    <edit name="family" mode="assign" binding="strong"><string>Twin</string></edit></match>
<alias><family>Typewriter</family><default><family>monospace</family></default></alias>
<alias><family>Courier New</family><default><family>monospace</family></default></alias>
<alias><family>Times New Roman</family><default><family>serif</family></default></alias>
<alias><family>Arial</family><default><family>sans-serif</family></default></alias>
<match>
    <test qual="all" name="family" compare="not_eq"><string>sans-serif</string></test>
    <test qual="all" name="family" compare="not_eq"><string>serif</string></test>
    <test qual="all" name="family" compare="not_eq"><string>monospace</string></test>
    <edit name="family" mode="append_last"><string>sans-serif</string></edit>
</match>
<alias><family>sans-serif</family><prefer><family>Plain</family></prefer></alias>
<alias><family>serif</family><prefer><family>Bookish</family></prefer></alias>
<alias><family>monospace</family><prefer><family>Fixed</family></prefer></alias>
"""

PROLOGUE = """
import pathlib, shutil, warnings, touchup
warnings.simplefilter("ignore", touchup.SvgWarning)
fonts = touchup.FontCollection()

def paragraph(text, family, fonts=fonts, **style):
    return round(touchup.Paragraph(text, size=1000, family=family, fonts=fonts, **style).metrics.width)

def read_svg(text, family, **options):
    body = f'<text y="900" font-size="1000" font-family="{family}">{text}</text>'
    return touchup.Scene.from_svg(f'<svg width="4000" height="1000">{body}</svg>', **options)

def svg(text, family, **options):
    return round(read_svg(text, family, **options).bounds.x1)
"""


@pytest.fixture
def system(tmp_path: Path) -> Path:
    (tmp_path / "fonts").mkdir()
    for family, width, characters in [
        ("Plain", SANS, "AB😀"),
        ("Bookish", SERIF, "AB"),
        ("Fixed", MONO, "AB"),
        ("Twin", TWIN, "AB"),
        ("Greek", GREEK, "Ω"),
    ]:
        (tmp_path / f"fonts/{family}.ttf").write_bytes(made_font(family, width, characters))
    (tmp_path / "own.ttf").write_bytes(made_font("Own", OWN, "CBA😀"))
    folders = f"<dir>{tmp_path}/fonts</dir><cachedir>{tmp_path}/cache</cachedir>"
    (tmp_path / "fonts.conf").write_text(f"<fontconfig>{folders}{RULES}</fontconfig>")
    return tmp_path


def printed(system: Path, program: str) -> list[object]:
    """The value of each line that a program prints."""
    environment = {**os.environ, "FONTCONFIG_FILE": str(system / "fonts.conf")}
    output = run_python(PROLOGUE + textwrap.dedent(program), env=environment, cwd=system, encoding="utf-8")
    return [ast.literal_eval(line) for line in output.splitlines()]


def test_no_font_file_stays_mapped(system: Path) -> None:
    program = """
        print([use("AΩ", "Twin") for use in (paragraph, svg)])
        paragraph("😀中", "serif")
        print([line for line in open("/proc/self/maps") if ".ttf" in line])
    """
    assert printed(system, program) == [[TWIN + GREEK] * 2, []]


CHANGES = {
    "replaced": 'shutil.copyfile("own.ttf", file)',
    "emptied": 'file.write_bytes(b"")',
    "cut": "file.write_bytes(file.read_bytes()[:-40])",
    "deleted": "file.unlink()",
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_font_in_use_outlives_its_file(system: Path, change: str) -> None:
    program = f"""
        kept = touchup.Paragraph("BΩ", size=1000, family="Twin", fonts=fonts)
        for file in pathlib.Path("fonts").iterdir():
            {CHANGES[change]}
        scene = touchup.Scene()
        scene.paragraph(kept)
        print([round(scene.bounds.x1), paragraph("AΩ", "Twin")])
    """
    assert printed(system, program) == [[TWIN + GREEK] * 2]


@pytest.mark.parametrize("change", CHANGES)
def test_a_font_that_changed_since_it_was_listed_is_passed_over(system: Path, change: str) -> None:
    program = f"""
        svg("A", "Plain")
        file = pathlib.Path("fonts/Twin.ttf")
        {CHANGES[change]}
        print([use("A", "Twin, Fixed") for use in (paragraph, svg)])
    """
    assert printed(system, program) == [[MONO] * 2]


def test_a_new_version_of_a_listed_font_is_read_whole(system: Path) -> None:
    (system / "new.ttf").write_bytes(made_font("Twin", OWN, "@ABC"))
    program = """
        svg("A", "Plain")
        shutil.copyfile("new.ttf", "fonts/Twin.ttf")
        print([use("AC", "Twin") for use in (paragraph, svg)])
    """
    assert printed(system, program) == [[2 * OWN] * 2]


def test_text_has_a_font_while_any_is_left(system: Path) -> None:
    program = """
        svg("A", "Plain")
        for name in "Plain", "Bookish", "Fixed", "Greek":
            pathlib.Path(f"fonts/{name}.ttf").unlink()
        print([use("A", "Plain") for use in (paragraph, svg)])
    """
    assert printed(system, program) == [[TWIN] * 2]


def test_the_face_that_fits_is_found_among_files_and_in_one(system: Path) -> None:
    (system / "fonts/bold.ttf").write_bytes(made_font("Twin", 210, usWeightClass=700))
    faces = made_font("Left", 220), made_font("Right", 230), made_font("Right", 240, usWeightClass=700)
    (system / "fonts/three.ttc").write_bytes(made_collection(*faces))
    program = """
        for family in "Twin", "Right":
            print([paragraph("A", family, weight=weight) for weight in (400, 700, 400)])
        print([paragraph("A", "Left"), paragraph("B", "Twin", weight=700), svg("A", "Right")])
    """
    assert printed(system, program) == [[TWIN, 210, TWIN], [230, 240, 230], [220, TWIN, 230]]


def test_a_font_can_be_added_after_the_systems_copy_was_used(system: Path) -> None:
    program = """
        paragraph("A", "Twin")
        fonts.add("fonts/Twin.ttf")
        print(paragraph("A", None))
    """
    assert printed(system, program) == [TWIN]


def test_only_a_colour_font_takes_an_emoji_from_the_styles(system: Path) -> None:
    program = """
        own = touchup.Font("own.ttf")
        print([paragraph("😀", None, font=own), paragraph("😀", "Twin")])
        fonts.add(own)
        print([paragraph("😀", "Own"), paragraph("A", "emoji, Twin")])
    """
    assert printed(system, program) == [[OWN, SANS], [OWN, TWIN]]
    shutil.copy(EMOJI, system / "fonts")
    # From Noto Color Emoji's tables.
    in_colour = round(1000 * 2550 / 2048)
    assert printed(system, program)[0] == [in_colour, in_colour]


def test_aliases_stand_in_for_a_missing_family(system: Path) -> None:
    widths = {
        "Courier New": MONO,
        "times new roman": SERIF,
        "Arial": SANS,
        "Typewriter": TWIN,
        "Nickname": TWIN,
        "Typewriter, Bookish": TWIN,
        "Courier New, Bookish": SERIF,
        "Courier New, serif": SERIF,
        "Unknown, Courier New": MONO,
    }
    program = f"""
        for use in paragraph, svg:
            print({{family: use("A", family) for family in {list(widths)}}})
        print([paragraph("A", "Unknown"), svg("A", "Unknown")])
        print([len(read_svg("A", family).warnings) for family in ("Typewriter", "Courier New")])
    """
    assert printed(system, program) == [widths, widths | {"Typewriter, Bookish": SERIF}, [SANS, SERIF], [1, 1]]


def test_aliases_respect_the_hosts_choices(system: Path) -> None:
    program = """
        chosen = {"monospace": "Twin"}
        fonts = touchup.FontCollection(["own.ttf"], families=chosen)
        print([paragraph("A", "Courier New", fonts), svg("A", "Courier New", families=chosen)])
        print(paragraph("A", "Unknown", fonts))
        alone = touchup.FontCollection(["own.ttf", "fonts/Twin.ttf"], system_fonts=False)
        options = {"font_dirs": ["own.ttf", "fonts/Twin.ttf"], "system_fonts": False}
        print([paragraph("A", "Typewriter", alone), svg("A", "Typewriter", **options)])
    """
    assert printed(system, program) == [[TWIN, TWIN], OWN, [OWN, OWN]]
