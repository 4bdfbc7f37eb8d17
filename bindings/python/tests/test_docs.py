import shutil

import numpy as np
from PIL import Image
from support import FONT_FILE, ROOT, python_blocks, run_python


def test_the_python_page_is_one_program(tmp_path):
    shutil.copy(FONT_FILE, tmp_path)
    blocks = python_blocks("docs/python.md")
    assert len(blocks) > 5
    run_python("\n".join(blocks), cwd=tmp_path)


def test_the_drawing_page_is_one_program(tmp_path):
    run_python("\n".join(python_blocks("docs/drawing.md")), cwd=tmp_path)
    assert (tmp_path / "drawing.png").exists()


def test_the_colour_page_is_one_program(tmp_path):
    run_python("\n".join(python_blocks("docs/color.md")), cwd=tmp_path)
    assert (tmp_path / "hdr.png").exists()


def test_the_gallery_draws_one_picture_on_both_back_ends_with_no_glyph_missing(tmp_path):
    run_python(
        f"""
        import runpy, touchup, warnings
        warnings.simplefilter("error")
        draw = runpy.run_path({str(ROOT / "examples-python/gallery.py")!r})["draw"]
        for backend in ("cpu", "gpu"):
            draw(touchup.Renderer(backend), backend + ".png")
        """,
        cwd=tmp_path,
    )
    cpu, gpu = (np.asarray(Image.open(tmp_path / name).convert("RGBA")) for name in ("cpu.png", "gpu.png"))
    assert np.array_equal(cpu, gpu)
    with Image.open(ROOT / "docs/gallery.png") as shown:
        assert cpu.shape[1::-1] == shown.size
    # The sky's first stop, and the nearest ridge.
    assert np.allclose([cpu[0, 0], cpu[-1, 0]], [(0x1B, 0x1B, 0x5A, 255), (0x1C, 0x14, 0x42, 255)], atol=1)


def test_the_compositors_page_is_one_program(tmp_path):
    run_python("\n".join(python_blocks("docs/compositors.md")), cwd=tmp_path)


def test_the_export_page_is_one_program(tmp_path):
    run_python("\n".join(python_blocks("docs/export.md")), cwd=tmp_path)
    assert (tmp_path / "report.pdf").exists()
