import shutil

from support import FONT_FILE, python_blocks, run_python


def test_the_python_page_is_one_program(tmp_path):
    shutil.copy(FONT_FILE, tmp_path)
    blocks = python_blocks("docs/python.md")
    assert len(blocks) > 5
    run_python("\n".join(blocks), cwd=tmp_path)


def test_the_drawing_page_is_one_program(tmp_path):
    run_python("\n".join(python_blocks("docs/drawing.md")), cwd=tmp_path)
    assert (tmp_path / "drawing.png").exists()
