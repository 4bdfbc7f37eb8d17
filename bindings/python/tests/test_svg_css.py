"""CSS in SVG. The expected values follow from the specifications, and Chromium gives the same."""

import pytest
from support import BLACK, HEIGHT, WIDTH
from svg_support import CLEAR, GREEN, assert_near, document, ink_box, pixels_of, shown

from touchup import Scene

SQUARE = 'width="20" height="20"'
ORANGE = (255, 128, 0, 255)


def color(body, **options):
    return shown(body, **options)[10, 10]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("#F80", (255, 136, 0, 255)),
        ("#00f8", (0, 0, 255, 136)),
        ("#0000ff80", (0, 0, 255, 128)),
        ("RebeccaPurple", (102, 51, 153, 255)),
        ("Transparent", CLEAR),
        ("rgb(255 128 0)", ORANGE),
        ("RGB(100% 50% none)", ORANGE),
        ("rgb(300, 127.6, -5)", ORANGE),
        ("rgba(0 0 255 / 50%)", (0, 0, 255, 128)),
        ("rgb(0, 0, 255, .5)", (0, 0, 255, 128)),
        ("rgb(calc(200 + 55) calc(256 / 2) 0)", ORANGE),
        ("hsl(30deg 100% 50%)", ORANGE),
        ("hsl(30 100 50)", ORANGE),
        ("hsl(0.5turn 100% 50%)", (0, 255, 255, 255)),
        ("hsla(-120, 100%, 50%, 0.5)", (0, 0, 255, 128)),
        ("hwb(120 0% 50%)", GREEN),
        ("hwb(0 80% 80%)", (128, 128, 128, 255)),
        ("lab(46.2775% -47.5621 48.5837)", GREEN),
        ("lch(46.2775 67.9892 134.3912)", GREEN),
        ("oklab(0.51975 -0.1403 0.10768)", GREEN),
        ("oklch(51.975% 0.17686 142.495)", GREEN),
        ("color(srgb 1 0.5 0)", ORANGE),
        ("color(srgb-linear 1 0.2159 0)", ORANGE),
        ("color(display-p3 0.21604 0.49418 0.13151)", GREEN),
        ("color(display-p3 1 0 0)", (255, 0, 0, 255)),
        ("color(a98-rgb 0.281363 0.498012 0.116746)", GREEN),
        ("color(prophoto-rgb 0.230479 0.395789 0.129968)", GREEN),
        ("color(xyz 0.07719 0.15438 0.02573)", GREEN),
        ("color(xyz-d50 0.08312 0.154746 0.020961)", GREEN),
        ("color-mix(in srgb, red, yellow)", ORANGE),
        ("light-dark(green, red)", GREEN),
        ("LIGHT-DARK(rgb(0, 128, 0), hsl(0 100% 50%))", GREEN),
        ("CanvasText", BLACK),
    ],
)
def test_each_colour_syntax_is_read_wherever_a_colour_goes(text, expected):
    for body in (
        f'<rect {SQUARE} fill="red" style="fill: {text}"/>',
        f'<g fill="red"><rect {SQUARE} fill="{text}"/></g>',
        f'<style>path {{ stroke: {text} }}</style><path d="M0 10H20" stroke-width="8"/>',
        f'<g color="{text}"><rect {SQUARE} fill="currentcolor"/></g>',
        f'<linearGradient id="a"><stop stop-color="{text}"/></linearGradient><rect {SQUARE} fill="url(#a)"/>',
        f'<filter id="a"><feFlood flood-color="{text}"/></filter><rect {SQUARE} filter="url(#a)"/>',
    ):
        assert_near(color(body), expected, 2)


@pytest.mark.parametrize(
    "body",
    [
        f'<rect {SQUARE} style="--a: green; fill: var(--a)"/>',
        f'<rect {SQUARE} style="fill: var(--a); --a: green"/>',
        f'<rect {SQUARE} fill="var(--unset, green)"/>',
        f'<rect {SQUARE} style="fill: VAR(--unset, var(--neither, rgb(0, 128, 0)))"/>',
        f'<style>:root {{ --a: green }}</style><g><rect {SQUARE} fill="var(--a, red)"/></g>',
        f'<g style="--a: red"><g style="--a: green"><rect {SQUARE} style="fill: var(--a)"/></g></g>',
        f'<g style="--a: red"/><rect {SQUARE} style="fill: var(--a, green)"/>',
        f'<rect {SQUARE} style="--a: green; --A: red; fill: var(--a)"/>',
        f'<rect {SQUARE} style="--grün: green; fill: var(--grün)"/>',
        f'<rect {SQUARE} style="--parts: 0, 128, 0; fill: rgb(var(--parts))"/>',
        f'<g style="--a: green; --b: var(--a)"><rect {SQUARE} style="--a: red; fill: var(--b)"/></g>',
        f'<rect {SQUARE} style="--a: var(--b); --b: var(--a); fill: var(--a, green)"/>',
        f'<g style="--a: red"><rect {SQUARE} style="--a: initial; fill: var(--a, green)"/></g>',
        f'<style>rect {{ --a: green !important }}</style><rect {SQUARE} style="--a: red; fill: var(--a)"/>',
        f'<defs><rect id="a" {SQUARE} style="fill: var(--a, red)"/></defs><use href="#a" style="--a: green"/>',
        f'<symbol id="a"><rect {SQUARE} fill="var(--a)"/></symbol>'
        '<use href="#a" x="30" style="--a: red"/><use href="#a" style="--a: green"/>',
    ],
)
def test_custom_properties_cascade(body):
    assert_near(color(body), GREEN)


@pytest.mark.filterwarnings("ignore::touchup.SvgWarning")
@pytest.mark.parametrize(
    "body",
    [
        f'<rect {SQUARE} style="fill: green; fill: shiny(1 2)"/>',
        f'<rect {SQUARE} style="fill: green; fill: #12345"/>',
        f'<rect {SQUARE} style="fill: green; fill: red blue"/>',
        f'<rect {SQUARE} style="fill: green; fill:"/>',
        f'<rect {SQUARE} fill="green" style="fill: bleu"/>',
        f'<g fill="green"><rect {SQUARE} fill="bleu"/></g>',
        f'<rect {SQUARE} style="stroke red; fill: green"/>',
        f'<rect {SQUARE} style=";;*zoom: 1; -x-y: (a; b); fill: green"/>',
        f"<rect {SQUARE} style=\"font-family: 'a;fill:red'; /* fill: red; */ fill: /**/ green\"/>",
        f'<rect {SQUARE} style="fill: green; opacity: 1; opacity: 3px"/>',
        f'<rect {SQUARE} style="fill: green; display: inline; display: none none"/>',
        '<path d="M0 6H20" stroke="green" style="stroke-width: 12px; stroke-width: -1px"/>',
        f'<rect x="50" {SQUARE} fill="green" style="transform: translate(-50px); transform: spin(3)"/>',
        f"<style>rect {{ fill: green }} rect {{ fill: bleu !important }}</style><rect {SQUARE}/>",
        f"<style>rect {{ fill: green }} rect, :nonsense {{ fill: red }}</style><rect {SQUARE}/>",
        f"<style>@nonsense {{ rect {{ fill: red }} }} a!b {{ fill: red }} rect {{ fill: green</style><rect {SQUARE}/>",
        # A variable is checked after the cascade, so a bad one makes the property inherit.
        f'<g fill="green"><rect {SQUARE} style="fill: red; fill: var(--unset)"/></g>',
        f'<g fill="green"><rect {SQUARE} style="--a: 3px; fill: red; fill: var(--a)"/></g>',
    ],
)
def test_an_invalid_declaration_costs_no_other(body):
    assert_near(color(body), GREEN)


@pytest.mark.parametrize(
    "length",
    [
        *("24px", "24PX", "2.4e1px", "18pt", "1.5pc", ".25in", "0.635cm", "6.35MM", "25.4Q"),
        *("2em", "3rem", "24vw", "34.286vh", "34.286vmin", "24vmax"),
        *("calc(20px + 4px)", "CALC(1in / 4)", "calc(2 * (1em + 3px) - 6px)", "calc(var(--half) * 2)"),
        *("min(24px, 1in)", "max(1px, 2em)", "clamp(1px, 9in, 24px)"),
    ],
)
def test_each_unit_is_read(length):
    root = f'width="{WIDTH}" height="{HEIGHT}" font-size="8" style="--half: 12px"'
    for body in (
        f'<path d="M0 20H30" stroke="red" style="font-size: 12px; stroke-width: {length}"/>',
        f'<path d="M0 20H30" stroke="red" font-size="12" stroke-width="{length}"/>',
        f'<rect y="8" width="30" style="font-size: 12px; height: {length}"/>',
        f'<rect y="-16" width="30" height="24" style="font-size: 12px; transform: translateY({length})"/>',
    ):
        assert ink_box(pixels_of(document(body, root))) == (0, 8, 30, 32), body


@pytest.mark.parametrize(
    ("body", "box"),
    [
        ('<rect width="calc(50% - 10px)" height="20"/>', (0, 0, 40, 20)),
        ('<rect width="5" height="5" style="x: 10px; y: 10%; width: 30px; height: 1em"/>', (10, 7, 40, 23)),
        ("<style>circle { cx: 30px; cy: 30px; r: 10px }</style><circle/>", (20, 20, 40, 40)),
        ("<path style=\"d: path('M5 5H25V15H5Z')\"/>", (5, 5, 25, 15)),
    ],
)
def test_geometry_may_be_styled(body, box):
    assert ink_box(shown(body)) == box


@pytest.mark.parametrize(
    ("style", "box"),
    [
        ("transform: translate(30px, 20px)", (40, 30, 60, 40)),
        ("transform: TranslateX(30PX) translatey(1em)", (40, 26, 60, 36)),
        ("transform: translate(10%, 10%)", (20, 17, 40, 27)),
        ("transform: translate(calc(10% + 5px))", (25, 10, 45, 20)),
        ("transform: translate3d(30px, 20px, 0)", (40, 30, 60, 40)),
        ("transform: matrix(2, 0, 0, 1, 5, 5)", (25, 15, 65, 25)),
        ("transform: scaleX(2) scaleY(300%)", (20, 30, 60, 60)),
        ("transform: none", (10, 10, 30, 20)),
        *(
            (f"transform: translate(50px) {turn}", (30, 10, 40, 30))
            for turn in ("rotate(90deg)", "rotate(.25turn)", "rotate(100grad)", "rotateZ(1.5708rad)")
        ),
        ("transform: rotate(180deg); transform-origin: center", (70, 50, 90, 60)),
        ("transform: rotate(180deg); transform-origin: 20px 20px", (10, 20, 30, 30)),
        ("transform: scale(.5); transform-origin: bottom right", (55, 40, 65, 45)),
        ("transform: rotate(90deg); transform-origin: 50% 50%; transform-box: fill-box", (15, 5, 25, 25)),
        ("transform: scale(2); transform-box: fill-box", (10, 10, 50, 30)),
        ("transform: translate(100%, 100%); transform-box: fill-box", (30, 20, 50, 30)),
        ("transform: none; scale: 2; rotate: 90deg; translate: 50px 0", (10, 20, 30, 60)),
    ],
)
def test_a_css_transform_replaces_the_attribute(style, box):
    shape = '<rect x="10" y="10" width="20" height="10"'
    assert ink_box(shown(f'{shape} transform="scale(9)" style="{style}"/>')) == box
    assert ink_box(shown(f"<style>g {{ {style} }}</style><g>{shape}/></g>")) == box


@pytest.mark.parametrize(
    "body",
    [
        f'<rect {SQUARE} style="FILL: GREEN"/>',
        f'<rect {SQUARE} fill="green"/><rect {SQUARE} fill="NONE"/>',
        f'<rect {SQUARE} fill="green"/><rect {SQUARE} style="Display: None"/>',
        f'<rect {SQUARE} fill="green"/><rect {SQUARE} visibility="HIDDEN"/>',
        f'<rect {SQUARE} fill="green"/><path d="M0 0H20V20H0ZM5 5H15V15H5Z" style="fill-rule: EvenOdd"/>',
        '<path d="M0 10H8" stroke="green" stroke-width="10" stroke-linecap="Square"/>',
        f'<rect {SQUARE} color="green" fill="CURRENTCOLOR"/>',
        f'<g fill="green"><rect {SQUARE} fill="red" style="fill: INHERIT"/></g>',
        f'<g fill="green"><rect {SQUARE} fill="red" style="fill: unset"/></g>',
        f'<rect {SQUARE} fill="green" opacity="0" style="opacity: initial"/>',
        f'<style>rect {{ fill: green ! IMPORTANT }}</style><rect {SQUARE} style="fill: red"/>',
        f'<linearGradient id="A"><stop stop-color="green"/></linearGradient><rect {SQUARE} fill="URL(#A)"/>',
    ],
)
def test_keywords_may_have_any_letter_case(body):
    assert_near(color(body), GREEN)


@pytest.mark.parametrize(
    ("selector", "matched"),
    [
        ("*", "abcd"),
        ("rect", "abd"),
        ("#b, #d", "bd"),
        (".one.two", "b"),
        (".ONE", ""),
        (".fläche", "d"),
        (r".fl\e4 che", "d"),
        (r".w-1\/2", "a"),
        ("svg > rect", ""),
        ("svg > g rect", "abd"),
        ("#a + *", "b"),
        ("#b ~ *", "cd"),
        ("[data-x]", "ab"),
        ('[data-x="en-GB"]', "a"),
        ("[data-x|=en]", "a"),
        ("[data-x~=y]", "b"),
        ("[data-x^=x]", "b"),
        ("[data-x$=gb i]", "a"),
        ("[data-x*='n-']", "a"),
        ("g > :first-child", "a"),
        ("g > :last-child", "d"),
        ("g > :nth-child(even)", "bd"),
        ("g > :nth-last-child(-n + 2)", "cd"),
        ("rect:nth-of-type(3)", "d"),
        ("g > :only-of-type", "c"),
        ("rect:not(.one)", "d"),
        ("g > :not(rect, #a)", "c"),
        (":is(#a, path)", "ac"),
        (":where(.two)", "b"),
        ("rect:has(+ path)", "b"),
        (":root path:empty", "c"),
        ("rect:hover, #c", "c"),
        ("rect::before, #c", "c"),
    ],
)
def test_each_selector_picks_its_elements(selector, matched):
    pixels = shown(
        f"<style>{selector} {{ fill: green }}</style><g>"
        f'<rect id="a" {SQUARE} class="one w-1/2" data-x="en-GB"/>'
        f'<rect id="b" {SQUARE} x="20" class="two  one" data-x="x y"/>'
        '<path id="c" d="M40 0h20v20H40z"/>'
        f'<rect id="d" {SQUARE} x="60" class="fläche"/></g>'
    )
    assert [tuple(pixel) for pixel in pixels[10, 10:80:20]] == [GREEN if name in matched else BLACK for name in "abcd"]


@pytest.mark.parametrize(
    "sheet",
    [
        "#a { fill: green } .b.b.b { fill: red }",
        "rect { fill: green } :where(#a) { fill: red }",
        ":is(#nothing, rect) { fill: green } .b { fill: red }",
        "rect { fill: green !important } #a { fill: red }",
        ".b { fill: red } [id] { fill: green }",
        "@supports (fill: red) { rect { fill: green } } @supports (nonsense: 1) { rect { fill: red } }",
        "rect { fill: green } @layer base { #a { fill: red } }",
        "<![CDATA[ <!-- rect { fill: green } --> ]]>",
    ],
)
def test_the_cascade_picks_the_winner(sheet):
    assert_near(color(f'<style>{sheet}</style><rect id="a" class="b" fill="red" {SQUARE}/>'), GREEN)


@pytest.mark.parametrize(
    ("query", "holds"),
    [
        ("all", True),
        ("SCREEN", True),
        ("print", False),
        ("not print", True),
        ("print, only screen", True),
        ("(prefers-color-scheme: light)", True),
        ("(prefers-color-scheme: dark)", False),
        ("screen and (min-width: 100px)", True),
        ("(min-width: 101px)", False),
        ("(max-height: 4em)", False),
        ("(90px &lt; width &lt;= 100px)", True),
        ("(orientation: landscape)", True),
        ("(prefers-reduced-motion: reduce) or (forced-colors: active)", False),
        ("(nonsense: 1)", False),
    ],
)
def test_a_media_query_decides_whether_rules_apply(query, holds):
    for style in (
        f"<style>@media {query} {{ rect {{ fill: green }} }}</style>",
        f"<style>@media screen {{ @media {query} {{ rect {{ fill: green }} }} }}</style>",
        f'<style media="{query}">rect {{ fill: green }}</style>',
    ):
        assert_near(color(f"{style}<rect {SQUARE}/>"), GREEN if holds else BLACK)


@pytest.mark.parametrize(
    "sheet",
    [
        "rect { fill: green } @media (prefers-color-scheme: dark) { rect { fill: #ff8000 } }",
        ":root { color-scheme: light dark } rect { fill: light-dark(green, #ff8000) }",
    ],
)
def test_the_host_chooses_the_colour_scheme(sheet):
    body = f"<style>{sheet}</style><rect {SQUARE}/>"
    assert_near(color(body), GREEN)
    assert_near(color(body, color_scheme="dark"), ORANGE)


def test_a_document_that_is_only_dark_takes_its_dark_colours():
    assert_near(color(f'<g style="color-scheme: dark"><rect {SQUARE} fill="light-dark(red, green)"/></g>'), GREEN)


@pytest.mark.parametrize(
    ("root", "sheet", "size"),
    [
        ('viewBox="0 0 900 600" style="width: 30px; height: 20px"', "", (30, 20)),
        ('viewBox="0 0 900 600" style="WIDTH: 0.5in"', "", (48, 32)),
        ('viewBox="0 0 900 600" height="2em"', "", (48, 32)),
        ('viewBox="0 0 900 600"', "svg { width: calc(20px + 10px); height: 20px }", (30, 20)),
        ('viewBox="0 0 90 60" width="100%" style="max-width: 90px"', "", (90, 60)),
    ],
)
def test_the_roots_style_gives_its_size(root, sheet, size):
    scene = Scene.from_svg(document(f'<style>{sheet}</style><rect width="100%" height="100%"/>', root))
    assert (scene.size, tuple(scene.bounds)) == (size, pytest.approx((0, 0, *size), abs=0.01))


@pytest.mark.parametrize(
    ("style", "sheet"),
    [
        ("background: green", ""),
        ("background-color: rgb(0 128 0)", ""),
        ("background: red; background-color: light-dark(green, red)", ""),
        ("BACKGROUND: none no-repeat green", ""),
        ("", ":root { --ground: green; background: var(--ground) }"),
    ],
)
def test_the_roots_background_fills_more_than_its_view_box(style, sheet):
    root = f'width="{WIDTH}" height="{HEIGHT}" viewBox="5 5 10 10" style="{style}"'
    pixels = pixels_of(document(f'<style>{sheet}</style><rect x="9" y="9" width="2" height="2"/>', root))
    assert_near(pixels[(0, 35, -1), (0, 50, -1)], [GREEN, BLACK, GREEN])
