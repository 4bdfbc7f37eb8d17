"""Which files an SVG reads, and what it tells of them."""

import gzip
import warnings
from pathlib import Path

import pytest
from PIL import Image

import touchup


@pytest.fixture
def folder(tmp_path: Path) -> Path:
    """That of the document. It has pictures in it, beside it, and in a folder whose name starts as its own."""
    for name in "secret.png", "upload/a.png", "upload/deep/b.png", "uploads/c.png":
        (tmp_path / name).parent.mkdir(exist_ok=True)
        Image.new("RGB", (4, 4), "red").save(tmp_path / name)
    folder = tmp_path / "upload"
    links = {"out.png": "../secret.png", "up": tmp_path, "in.png": "deep/b.png", "abs.png": folder / "a.png"}
    for name, target in (links | {"loop": "loop", "detour.png": "../uploads/../upload/a.png"}).items():
        (folder / name).symlink_to(target)
    return folder


def document(body: str) -> str:
    return f'<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8">{body}</svg>'


def image(link: str) -> str:
    return f'<image href="{link}" width="8" height="8"/>'


def read(folder: Path, body: str, **options: Path) -> touchup.Scene:
    (folder / "a.svg").write_text(document(body))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", touchup.SvgWarning)
        return touchup.Scene.from_svg(folder / "a.svg", **options)


@pytest.mark.parametrize(
    "link",
    [
        "a.png",
        "deep/b.png",
        "deep/../a.png",
        "../upload/a.png",
        "in.png",
        "abs.png",
        "file://{}/a.png",
        "file:{}/a.png",
    ],
)
def test_an_image_inside_the_folder_is_drawn(folder: Path, link: str) -> None:
    scene = read(folder, image(link.format(folder)))
    assert (scene.empty, scene.warnings) == (False, [])


def test_the_folder_may_be_the_current_one_or_a_link(folder: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    alias = folder.with_name("alias")
    alias.symlink_to(folder)
    assert not read(alias, image(f"{alias}/a.png")).empty
    monkeypatch.chdir(folder)
    assert not read(Path(), image("a.png")).empty
    assert read(Path(), image("../secret.png")).empty


@pytest.mark.parametrize(
    "link",
    [
        "../secret.png",
        "%2e%2e/secret.png",
        r"..\secret.png",
        "deep/../../secret.png",
        "../uploads/c.png",
        "{}/secret.png",
        "file://{}/secret.png",
        "file:{}/secret.png",
        "out.png",
        "up/secret.png",
        "loop",
        # These end inside, but would tell that `uploads` exists.
        "../uploads/../upload/a.png",
        "detour.png",
    ],
)
def test_a_path_through_the_outside_is_as_one_to_no_file(folder: Path, link: str) -> None:
    link = link.format(folder.parent)
    for options in {}, {"resource_dir": folder}:
        scene, absent = (read(folder, image(each), **options) for each in (link, "absent.png"))
        assert scene.empty
        assert scene.warnings[0].split("left out")[1] == absent.warnings[0].split("left out")[1]


def test_filters_and_inner_documents_read_nothing_outside(folder: Path) -> None:
    (folder / "inner.svg").write_text(document(image(str(folder.parent / "secret.png"))))
    assert read(folder, image("inner.svg")).empty
    body = '<filter id="f"><feImage href="../secret.png"/></filter><rect width="8" height="8" filter="url(#f)"/>'
    while_present = read(folder, body).warnings
    (folder.parent / "secret.png").unlink()
    assert read(folder, body).warnings == while_present


def test_resource_dir_widens_what_a_file_may_read(folder: Path) -> None:
    for link in "../secret.png", "secret.png", "a.png", "out.png":
        assert not read(folder, image(link), resource_dir=folder.parent).empty


@pytest.mark.parametrize(
    "content",
    [
        b"hush=0123456789",
        gzip.compress(b"hush=0123456789"),
        b"<hush/>",
        b"<svg><hush></svg>",
        b"<svg>&hush;</svg>",
        b"<?xml version='1.0' encoding='hush'?><svg id='\xe9'/>",
        document('<hush/><rect fill="hush" width="1" height="1"/><image href="hush.png"/>').encode(),
        document('<image href="data:image/hush;base64,AAAA"/>').encode(),
        b"\x89PNG\r\n\x1a\n\0\0\0\0hush",
    ],
)
def test_a_warning_names_a_linked_file_and_quotes_none_of_it(folder: Path, content: bytes) -> None:
    (folder / "notes.txt").write_bytes(content)
    (warning,) = read(folder, image("notes.txt")).warnings
    assert "notes.txt" in warning
    assert "hush" not in warning
