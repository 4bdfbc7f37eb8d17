"""examples-python/whiteboard.py, driven by Tk's events and judged by the screen and by its files."""

import os
import subprocess
import textwrap

import numpy as np
import pytest
from PIL import Image
from support import CPU, ROOT, run_python

import touchup

pytest.importorskip("tkinter")

WIDTH, HEIGHT = 320, 200

USER = f"""
import runpy, tkinter, tkinter.filedialog, tkinter.messagebox
import numpy as np
from PIL import ImageGrab

window = tkinter.Tk()
board = runpy.run_path({str(ROOT / "examples-python/whiteboard.py")!r})["Whiteboard"](window, {WIDTH}, {HEIGHT})
area = window.nametowidget("area")
window.update()

def click(button):
    window.nametowidget("bar." + button).invoke()

def press(x, y):
    area.event_generate("<ButtonPress-1>", x=x, y=y)

def move(x, y):
    area.event_generate("<B1-Motion>", x=x, y=y)

def sweep(tool, *points):
    click(tool)
    press(*points[0])
    for point in points[1:]:
        move(*point)
    area.event_generate("<ButtonRelease-1>")

def line(y, step=20):
    return [(x, y) for x in range(20, 221, step)]

def export(name):
    tkinter.filedialog.asksaveasfilename = lambda **_: name
    click("export")

def screen():
    window.update()
    # Asking the server something waits until it has drawn.
    window.winfo_pointerxy()
    x, y = area.winfo_rootx(), area.winfo_rooty()
    pixels = np.asarray(ImageGrab.grab((x, y, x + {WIDTH}, y + {HEIGHT}), xdisplay=window.winfo_screen()))
    assert np.array_equal(pixels, board.canvas.to_numpy()[..., :3])
    return pixels

def ink():
    return screen().max(axis=2) < 128

def marks():
    pixels = screen().astype(int)
    return pixels[..., 2] - pixels[..., 0] > 60
"""


@pytest.fixture(scope="module")
def display():
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "400x300x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


@pytest.fixture
def use(display, tmp_path):
    return lambda steps: run_python(USER + textwrap.dedent(steps), cwd=tmp_path, env={**os.environ, "DISPLAY": display})


def test_a_slow_pen_is_thicker_and_only_its_tip_is_copied(use):
    use(
        """
        sweep("draw", *line(40, step=2))
        sweep("draw", *line(80, step=25))
        sweep("draw", (280, 40))
        assert ink()[:60, 200].sum() >= 8 and ink()[60:, 200].sum() == 2 and ink()[40, 280]

        press(20, 120), move(290, 120), move(290, 180)
        copied, put = [], board.photo.put
        board.photo.put = lambda data, to: (copied.append(len(data) // 3), put(data, to))
        move(286, 184)
        assert 0 < sum(copied) < 1000, copied
        assert ink()[184, 286]
        """
    )


def test_clicks_and_marquees_select_by_ink_and_drags_are_undone(use):
    use(
        """
        sweep("draw", (20, 20), (200, 20), (200, 150))
        sweep("draw", (60, 80), (100, 80))
        corner, dash = board.page.children
        drawn = screen()

        sweep("select", (150, 100))
        assert board.selected == [] and not marks().any()
        sweep("select", (150, 24))
        assert board.selected == [corner] and marks().any()

        press(40, 60), move(120, 100)
        assert board.selected == [dash] and marks()[100, 50]
        area.event_generate("<ButtonRelease-1>")
        assert not marks()[100, 50]
        sweep("select", (80, 80), (90, 100), (90, 120))
        assert ink()[120, 90] and not ink()[80, 80] and ink()[20, 100]

        sweep("select", (250, 130), (80, 110))
        assert board.selected == [corner, dash]
        sweep("select", (100, 20), (130, 30))
        assert ink()[130, 120] and ink()[100, 230] and not ink()[20, 100]

        click("undo"), click("undo")
        assert np.array_equal(screen(), drawn)
        area.focus_force(), window.update()
        for _ in range(3):
            area.event_generate("<Control-z>")
        assert (screen() == 255).all() and board.page.children == []
        """
    )


def test_erased_ink_stays_away_until_it_is_undone(use):
    use(
        """
        sweep("draw", *line(40))
        sweep("select", (30, 40), (30, 60))
        sweep("select", (300, 10))
        whole = screen()
        sweep("erase", (120, 20), (120, 55), (120, 90))
        assert not ink()[:, 109:131].any() and ink()[60, 105] and ink()[60, 135]

        sweep("select", (120, 60))
        assert board.selected == []
        sweep("select", (30, 60), (80, 160))
        assert not ink()[:, 159:181].any() and ink()[160, 120]

        sweep("erase", (0, 160), (319, 160))
        assert (screen() == 255).all()
        click("undo"), click("undo"), click("undo")
        assert np.array_equal(screen(), whole)
        """
    )


def test_exports_are_the_page_as_shapes_without_the_selection(use, tmp_path):
    printed = use(
        """
        sweep("draw", *[(x, 100 + round(60 * np.sin(x / 25))) for x in range(20, 300, 4)])
        sweep("draw", *line(100, step=5))
        sweep("erase", (90, 20), (110, 100), (100, 180))
        np.save("screen.npy", screen())
        sweep("select", (5, 5), (310, 190))
        tkinter.messagebox.showerror = lambda title, message: print(title)
        for name in "page.pdf", "page.svg", "", "missing/page.pdf":
            export(name)
        assert marks().any()
        """
    )
    assert printed == "Export\n"
    svg = (tmp_path / "page.svg").read_text()
    assert "<image" not in svg and b"/XObject" not in (tmp_path / "page.pdf").read_bytes()

    with CPU.target(WIDTH, HEIGHT) as target:
        CPU.submit(touchup.Scene.from_svg(svg), target)
        from_svg = target.to_numpy()[..., :3]
    subprocess.run(["pdftoppm", "-r", "72", "-singlefile", "page.pdf", "page"], cwd=tmp_path, check=True)
    with Image.open(tmp_path / "page.ppm") as from_pdf:
        shown = np.load(tmp_path / "screen.npy").astype(int)
        assert abs(shown - from_svg).max() <= 32
        # Poppler's edges are coarser.
        assert abs(shown - np.asarray(from_pdf)).max() <= 128


def test_a_slow_eraser_cuts_again_and_again_along_its_own_edge(use):
    use(
        """
        random = np.random.default_rng(12)
        points = 100 + np.cumsum(random.integers(-3, 9, (10, 2)), axis=0)
        rubbed = points[5] + (-10, 10) + np.cumsum(random.integers(-1, 2, (40, 2)), axis=0)
        sweep("draw", *points.tolist())
        before = ink()
        sweep("erase", *rubbed.tolist())
        centers = np.dstack(np.meshgrid(*map(np.arange, before.shape[::-1]))) + 0.5
        distance = np.linalg.norm(centers[:, :, None] - rubbed, axis=-1).min(axis=-1)
        assert before[distance < 11].any() and not ink()[distance < 11].any()
        assert np.array_equal(ink()[distance > 13], before[distance > 13])
        """
    )
