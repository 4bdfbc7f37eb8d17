"""What PDF and SVG files hold, and the calls that write them."""

import base64
import io
import re
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import PIL.Image
import PIL.ImageCms
import pytest
from support import CPU, FONT_FILE, drawn, recorded

import touchup
from touchup import Document

SVG = "{http://www.w3.org/2000/svg}"


def poppler(program, pdf, *options):
    output = ["-"] if program == "pdftotext" else []
    result = subprocess.run([program, *options, "-", *output], input=pdf, capture_output=True, check=True)
    assert result.stderr == b""
    return result.stdout.decode()


def pdf_text(pdf):
    """Poppler wraps right-to-left runs in embedding marks."""
    return re.sub("[\u202a-\u202c]", "", poppler("pdftotext", pdf, "-enc", "UTF-8")).strip()


def pdf_image_sizes(pdf):
    rows = [line.split() for line in poppler("pdfimages", pdf, "-list").splitlines()[2:]]
    return [(int(row[3]), int(row[4])) for row in rows if row[2] == "image"]


def svg_elements(svg, name):
    return list(ElementTree.fromstring(svg).iter(SVG + name))


def svg_images(svg):
    urls = [image.get("{http://www.w3.org/1999/xlink}href") for image in svg_elements(svg, "image")]
    return [base64.b64decode(url.partition(",")[2]) for url in urls]


def square():
    return recorded("fill_rect", (10, 20, 40, 60), "red")


def blurred():
    scene = touchup.Scene()
    scene.size = 100, 70
    scene.fill_rect((0, 0, 100, 10), "blue")
    with scene.layer(blur=2, clip=(20, 20, 60, 50)):
        scene.fill_rect((25, 25, 55, 45), "red")
    return scene


@pytest.mark.parametrize(
    "text", ["Office affluent fjord", "مرحبا بالعالم", "שלום עולם", '<b a="1">&amp;</b> ]]> (\\)', "Ünïcödé Ωμέγα"]
)
def test_text_stays_text(font, text):
    scene = recorded("text", text, font, 20, 5, 30)
    assert pdf_text(scene.to_pdf()) == text
    assert [(element.text, len(element)) for element in svg_elements(scene.to_svg(), "text")] == [(text, 0)]
    assert [step.text for step in scene.walk()] == [text]


@pytest.mark.parametrize("text", ["שלום עולם", "مرحبا بالعالم", "one שתיים three"])
def test_a_line_in_fallback_fonts_is_one_text_of_an_svg(text):
    svg = recorded("text", text, None, 20, 5, 30).to_svg()
    assert [element.text for element in svg_elements(svg, "text")] == [text]


def test_hebrew_falls_back_to_everyday_letters():
    (step,) = recorded("text", "שלום", None, 20, 5, 30).walk()
    assert "Rashi" not in step.font.family


def test_texts_that_lie_apart_stay_apart(font):
    scene = recorded("text", "left", font, 10, 5, 30)
    scene.text("right", font, 10, 60, 30)
    assert [element.text for element in svg_elements(scene.to_svg(), "text")] == ["left", "right"]


def test_a_paragraph_keeps_its_lines(font):
    scene = recorded("paragraph", touchup.Paragraph("first line\nsecond line", font, 14))
    assert pdf_text(scene.to_pdf()).splitlines() == ["first line", "second line"]


def test_text_off_the_page_is_left_out(font):
    scene = recorded("text", "shown", font, 14, 5, 20)
    scene.text("secret", font, 14, 5, 200)
    scene.size = 100, 70
    assert pdf_text(scene.to_pdf()) == "shown"
    assert "secret" not in scene.to_svg()


def test_many_pages_share_one_subset_of_a_font(font):
    def pages():
        scene = touchup.Scene()
        for number in range(30):
            scene.clear()
            scene.size = 100 + number, 50
            scene.text(f"Page {number}", font, 14, 5, 30)
            yield scene

    pdf = Document.pdf(pages()).data
    assert pdf_text(pdf).split("\n\n\f") == [f"Page {number}" for number in range(30)]
    assert re.search(r"Page +30 size: +129 x 50 pts", poppler("pdfinfo", pdf, "-l", "30"))
    (line,) = poppler("pdffonts", pdf).splitlines()[2:]
    assert re.match(r"[A-Z]{6}\+DejaVuSans .* yes +yes +yes", line)
    assert len(pdf) < FONT_FILE.stat().st_size / 20


def test_a_page_has_the_scenes_size_or_else_its_bounds():
    scene = square()
    assert "30 x 40 pts" in poppler("pdfinfo", scene.to_pdf())
    assert ElementTree.fromstring(scene.to_svg()).get("viewBox") == "0 0 30 40"
    scene.size = 96, 192
    assert "72 x 144 pts" in poppler("pdfinfo", scene.to_pdf(dpi=96))


@pytest.mark.parametrize("resolution", [0.5, 1, 3])
def test_only_the_blur_of_a_pdf_becomes_an_image(resolution):
    document = Document.pdf([square(), blurred()], resolution)
    assert document.rasterized == [touchup.Rasterized(1, touchup.Bounds(20, 20, 60, 50), "filter")]
    assert pdf_image_sizes(document.data) == [(40 * resolution, 30 * resolution)]
    assert Document.svg(blurred(), resolution).rasterized == []


def test_each_cause_is_named():
    triangle, lean = [(0, 0), (30, 0), (0, 30)], np.array([[1, 0, 0], [0, 1, 0], [0.01, 0, 1]])
    frosted, added = square(), square()
    with frosted.layer(clip=(0, 0, 30, 30), backdrop_blur=2):
        pass
    added.fill_rect((0, 0, 30, 30), "blue", blend="plus")
    causes = {
        "backdrop": frosted,
        "operator": added,
        "perspective": recorded("draw", square(), lean),
        "mesh": recorded("mesh", triangle, None, ["red", "green", "blue"]),
        "paint": recorded("fill", triangle, touchup.SweepGradient((9, 9), ["red", "blue", "red"])),
    }
    for cause, scene in causes.items():
        assert [part.cause for part in Document.svg(scene).rasterized] == [cause]
        assert [part.cause for part in Document.pdf(scene).rasterized] == [cause] * (cause != "paint")


@pytest.mark.parametrize(
    "profile", [None, PIL.ImageCms.ImageCmsProfile(PIL.ImageCms.createProfile("sRGB")).tobytes()], ids=["bare", "sRGB"]
)
@pytest.mark.parametrize("end", [None, -2])
def test_a_jpeg_is_held_once_and_whole_without_its_metadata(profile, end):
    file, exif = io.BytesIO(), PIL.Image.Exif()
    exif[0x13B] = "A. Photographer"
    PIL.Image.radial_gradient("L").convert("RGB").save(file, "JPEG", exif=exif, icc_profile=profile)
    scan, image = file.getvalue().partition(b"\xff\xda")[2], touchup.Image.from_encoded(file.getvalue()[:end])
    scene = recorded("draw_image", image, (0, 0, 40, 40))
    scene.draw_image(image, (50, 0, 90, 40))
    for data in (scene.to_pdf(), b"".join(svg_images(scene.to_svg()))):
        assert data.count(scan) == 1
        assert b"Photographer" not in data


def test_a_canvas_and_its_views_save_shapes_and_a_target_pixels(tmp_path):
    canvas = CPU.canvas(100, 70)
    canvas.add(square())
    view = canvas.add_view(50, 35, touchup.Transform.scale(0.5))
    for source in (canvas, view):
        assert source.save(tmp_path / "page.PDF") == source.save(tmp_path / "page.svg") == []
        pdf = (tmp_path / "page.PDF").read_bytes()
        assert pdf == source.to_pdf()
        assert pdf_image_sizes(pdf) == []
        assert "{} x {} pts".format(*source.size) in poppler("pdfinfo", pdf)
        assert (tmp_path / "page.svg").read_text(encoding="utf-8") == source.to_svg()
    canvas.render()
    assert np.array_equal(drawn(touchup.Scene.from_svg(canvas.to_svg())), canvas.to_numpy())
    canvas.add(blurred())
    assert [part.cause for part in canvas.save(tmp_path / "page.pdf", resolution=1, dpi=144)] == ["filter"]
    assert pdf_image_sizes((tmp_path / "page.pdf").read_bytes()) == [(40, 30)]
    canvas.target.save(tmp_path / "page.pdf")
    assert pdf_image_sizes((tmp_path / "page.pdf").read_bytes()) == [(100, 70)]


def test_a_document_outlasts_its_scene_and_saves_to_a_stream():
    with square() as scene:
        document, stream = Document.svg(scene), io.BytesIO()
    with document:
        document.save(stream)
        assert stream.getvalue() == document.data
        assert repr(document) == f"<touchup.Document of {stream.tell()} bytes>"
    with pytest.raises(touchup.ClosedError):
        document.save(stream)


def test_a_scene_reports_what_it_holds_once():
    scene, image = touchup.Scene(), touchup.Image(np.zeros((500, 500, 4), np.uint8))
    assert sys.getsizeof(scene) < 2000
    scene.draw_image(image)
    scene.draw_image(image, (5, 5))
    assert 1_000_000 < sys.getsizeof(scene) < 1_100_000
    scene.close()
    assert sys.getsizeof(scene) < 2000


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: Document(), touchup.ArgumentError, "Document.pdf"),
        (lambda: Document.pdf([]), touchup.ArgumentError, "at least one"),
        (lambda: Document.pdf("page.pdf"), touchup.ArgumentTypeError, "pages"),
        (lambda: Document.pdf([square(), None]), touchup.ArgumentTypeError, "each of pages"),
        (lambda: Document.svg([square()]), touchup.ArgumentTypeError, "scene"),
        (lambda: Document.svg(square()).save(io.StringIO()), touchup.ArgumentError, "bytes"),
        (lambda: touchup.Scene().to_pdf(), touchup.ArgumentError, "no page"),
        (lambda: recorded("fill_rect", (0, 0, 2e6, 1), "red").to_svg(), touchup.ArgumentError, "smaller size"),
        (lambda: square().to_pdf(dpi=0), touchup.ArgumentError, "dpi"),
        (lambda: square().to_svg(resolution=float("nan")), touchup.ArgumentError, "resolution"),
        (lambda: square().to_svg(resolution="2"), touchup.ArgumentTypeError, "resolution"),
        (lambda: blurred().to_pdf(resolution=1e4), touchup.LimitError, "lower the resolution"),
        (lambda: square().save("a.png"), touchup.ArgumentError, "must end in"),
        (lambda: square().save("a.svg", dpi=96), touchup.ArgumentError, "dpi"),
        (lambda: square().save(io.BytesIO()), touchup.ArgumentTypeError, "Document.pdf"),
        (lambda: square().save("missing/a.pdf"), touchup.MissingFileError, "missing"),
        (lambda: CPU.canvas(8, 8).save("a.pdf", quality=80), touchup.ArgumentError, "quality"),
        (lambda: CPU.canvas(8, 8).save("a.png", resolution=2), touchup.ArgumentError, "resolution"),
    ],
)
def test_bad_input_raises_and_writes_nothing(call, error, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(error, match=words):
        call()
    assert list(tmp_path.iterdir()) == []
