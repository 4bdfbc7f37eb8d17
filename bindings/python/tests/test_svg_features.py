"""Strokes, links and sizes in SVG, and the warnings for what is left out."""

import gzip
import math

import numpy as np
import pytest
from PIL import Image
from support import HEIGHT, WIDTH, drawn
from svg_support import CLEAR, FONTS, GREEN, area, assert_near, document, ink_box, pixels_of, shown

import touchup
from touchup import Scene

SQUARE = 'width="20" height="20"'


@pytest.mark.parametrize(
    ("shape", "length"),
    [
        ('path d="M10 20H90"', 80),
        ('path d="M10 20h20M10 40h60"', 80),
        ('path d="M20 40a20 20 0 0 1 40 0"', 20 * math.pi),
        ('line x1="10" y1="10" x2="70" y2="55"', 75),
        ('polyline points="10 10 70 10 70 30"', 80),
        ('polygon points="10 10 50 10 50 40"', 120),
        ('rect x="10" y="10" width="60%" height="30"', 180),
        ('rect x="10" y="10" width="60" height="40" rx="10"', 120 + 20 * math.pi),
        ('circle cx="40" cy="35" r="25"', 50 * math.pi),
        ('ellipse cx="50" cy="35" rx="40" ry="20"', 193.77),
    ],
)
def test_path_length_is_the_unit_of_dashes(shape, length):
    stroke = 'fill="none" stroke="black" stroke-width="2"'
    for body in (
        f'<{shape} {stroke} pathLength="100" stroke-dasharray="25 100"/>',
        f'<g stroke-dasharray=".25 1"><{shape} {stroke} pathLength="1"/></g>',
        f'<{shape} {stroke} pathLength="1" style="stroke-dasharray: 1px; stroke-dashoffset: .75px"/>',
    ):
        # Dashes start again on each subpath.
        assert_near(area(shown(body)) / 2, length / 4 * max(1, shape.count("M")), 1.5)


def test_path_length_scales_the_dashes_that_each_use_gives():
    pixels = shown(
        '<defs><path id="a" d="M0 0H80" pathLength="8" stroke="black" stroke-width="2"/></defs>'
        '<use href="#a" y="10" stroke-dasharray="1 8"/><use href="#a" y="20" stroke-dasharray="3 8"/>'
    )
    assert_near([area(pixels[10]), area(pixels[20])], [10, 30], 0.1)


def test_path_length_is_the_unit_of_a_texts_offset():
    body = '<path id="a" d="M0 30H100" {}/><text><textPath href="#a" startOffset="{}">H</textPath></text>'
    assert ink_box(shown(body.format('pathLength="10"', 4))) == ink_box(shown(body.format("", 40)))


@pytest.mark.parametrize(
    "body",
    [
        '<path d="M2 4H10" transform="scale(5)" vector-effect="non-scaling-stroke"/>',
        '<g transform="scale(10 .5)"><path d="M1 40H5" style="vector-effect: Non-Scaling-Stroke"/></g>',
        '<svg viewBox="0 0 10 7"><path d="M1 2H5" vector-effect="non-scaling-stroke"/></svg>',
        '<defs><path id="a" d="M1 2H5" vector-effect="non-scaling-stroke"/></defs>'
        '<use href="#a" transform="scale(10)"/>',
        '<g vector-effect="non-scaling-stroke"><path d="M10 20H50"/></g>',
    ],
)
def test_a_non_scaling_stroke_keeps_its_width(body):
    assert ink_box(shown(f'<g stroke="black" stroke-width="4">{body}</g>')) == (10, 18, 50, 22)


def test_a_non_scaling_stroke_ignores_the_view_box_and_is_not_inherited():
    line = '<path d="M1 {}H5" stroke="black" stroke-width="2" {}/>'
    effect = 'vector-effect="non-scaling-stroke"'
    body = line.format(1, f'{effect} stroke-dasharray="10 100"') + f"<g {effect}>{line.format(5, '')}</g>"
    pixels = pixels_of(document(body, f'width="{WIDTH}" height="{HEIGHT}" viewBox="0 0 10 7"'))
    assert (ink_box(pixels[:30]), ink_box(pixels[30:])) == ((10, 9, 20, 11), (10, 10, 50, 30))


def test_a_non_scaling_stroke_keeps_its_gradient_in_place():
    pixels = shown(
        '<linearGradient id="a" gradientUnits="userSpaceOnUse" x2="10"><stop offset=".5" stop-color="green"/>'
        '<stop offset=".5" stop-opacity="0"/></linearGradient>'
        '<path d="M0 2H10" transform="scale(10)" stroke="url(#a)" stroke-width="4" vector-effect="non-scaling-stroke"/>'
    )
    assert ink_box(pixels) == (0, 18, 50, 22)


@pytest.mark.parametrize(
    ("name", "link"),
    [("été", "#%C3%A9t%C3%A9"), ("été", "#été"), ("a b", "#a%20b"), ("a(1)", "#a%281%29"), ("图", "#%e5%9b%be")],
)
def test_a_link_to_an_id_is_a_url(name, link):
    gradient = f'<linearGradient id="{name}"><stop stop-color="green"/></linearGradient>'
    wide = 'width="40" height="20" fill="green"'
    for body in (
        f'{gradient}<rect {SQUARE} fill="url({link})"/>',
        f"{gradient}<rect {SQUARE} style=\"fill: url( '{link}' )\"/>",
        f'{gradient}<style>rect {{ fill: url("{link}") }}</style><rect {SQUARE}/>',
        f'{gradient}<linearGradient id="b" xlink:href="{link}"/><rect {SQUARE} fill="url(#b)"/>',
        f'<defs><rect id="{name}" {SQUARE} fill="green"/></defs><use href="{link}"/>',
        f'<clipPath id="{name}"><rect {SQUARE}/></clipPath><rect {wide} clip-path="url({link})"/>',
        f'<mask id="{name}"><rect {SQUARE} fill="white"/></mask><rect {wide} mask="url({link})"/>',
    ):
        assert_near(shown(body)[10, (10, 30)], [GREEN, CLEAR])


@pytest.mark.parametrize(
    "link", ["my%20caf%C3%A9.png", "my café.png", "file:{}/my%20café.png", "file://{}/my café.png"]
)
def test_a_link_to_a_file_is_a_url(tmp_path, link):
    Image.new("RGB", (20, 20), "green").save(tmp_path / "my café.png")
    (tmp_path / "a.svg").write_text(document(f'<image href="{link.format(tmp_path)}"/>'), encoding="utf-8")
    assert_near(drawn(Scene.from_svg(tmp_path / "a.svg"))[10, 10], GREEN)


@pytest.mark.parametrize(
    ("attribute", "expected"),
    [
        ('clip-path="url(#mask)"', GREEN),
        ('clip-path="url(#shape)"', GREEN),
        ('clip-path="url(#absent)"', GREEN),
        ('style="clip-path: url(#gradient)"', GREEN),
        ('filter="url(#clip)"', GREEN),
        ('filter="url(#absent)"', GREEN),
        ('mask="url(#clip)"', GREEN),
        ('marker-start="url(#shape)"', GREEN),
        ('fill="url(#clip) green"', GREEN),
        ('fill="url(#shape)"', CLEAR),
    ],
)
def test_a_link_to_the_wrong_kind_of_element_is_warned_of_and_has_no_effect(attribute, expected):
    targets = '<mask id="mask"/><clipPath id="clip"/><path id="shape"/><linearGradient id="gradient"/>'
    with pytest.warns(touchup.SvgWarning, match=attribute.partition("#")[2].partition(")")[0]):
        pixels = shown(f'<defs>{targets}</defs><g fill="green"><path d="M0 0H20V20H0Z" {attribute}/></g>')
    assert_near(pixels[10, 10], expected)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("<style>@import url(other.css);</style>", "@import"),
        ("<style>@keyframes a { to { opacity: 0 } } rect { animation: a 1s }</style>", "(?i)animation"),
        ('<set href="#square" attributeName="x" to="9"/>', "(?i)animation|<set>"),
        ('<text y="60" style="text-shadow: 1px 1px red">H</text>', "text-shadow"),
        ("<style>svg { g { fill: red } }</style>", "fill: red"),
        ('<use href="#absent"/>', "absent"),
        ('<path d="M50 50h9v9z" style="fill: bleu"/>', "bleu"),
        ('<path d="M50 50h9v9z" style="transform: perspective(9px) rotateY(30deg)"/>', "transform"),
        ('<path d="M50 50h9v9z" style="offset-path: path(\'M0 0H9\')"/>', "offset-path"),
        ('<path d="M50 50h9v9z" style="outline: 2px solid red"/>', "outline"),
        ('<path d="M50 50h9v9z" style="mask-image: linear-gradient(red, transparent)"/>', "mask"),
        ("<style>svg { background: linear-gradient(red, blue) }</style>", "background"),
    ],
)
def test_nothing_is_left_out_in_silence(body, words):
    with pytest.warns(touchup.SvgWarning, match=words):
        pixels = shown(f'{body}<rect id="square" {SQUARE} fill="green"/>')
    assert_near(pixels[10, 10], GREEN)


def test_the_first_element_with_an_id_counts():
    gradients = (f'<linearGradient id="a"><stop stop-color="{color}"/></linearGradient>' for color in ("green", "red"))
    assert_near(shown(f'{"".join(gradients)}<rect {SQUARE} fill="url(#a)"/>')[10, 10], GREEN)


def test_an_encoded_scene_keeps_the_size():
    svg = document(f"<rect {SQUARE}/>", 'width="40.5" height="30"')
    for options, size in ({}, (40.5, 30)), ({"height": 60}, (81, 60)):
        scene = Scene.from_svg(svg, **options)
        again = Scene.from_bytes(scene.to_bytes())
        assert again.size == Scene.from_bytes(again.to_bytes()).size == size
        assert np.array_equal(drawn(again), drawn(scene))
    assert Scene.from_bytes(Scene().to_bytes()).size is None


@pytest.mark.parametrize("padding", [b"\0", bytes(512), b"\r\n"])
def test_a_gzipped_document_may_be_padded(padding):
    data = gzip.compress(document(f'<rect {SQUARE} fill="green"/>').encode())
    assert_near(drawn(Scene.from_svg(data + padding, **FONTS))[10, 10], GREEN)
