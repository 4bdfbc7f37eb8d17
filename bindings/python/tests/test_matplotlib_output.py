"""Where the matplotlib back end's pixels go: files, blitting, windows and notebooks."""

import io
import json
import os
import pickle
import subprocess
import sys

import numpy as np
import pytest
from agg import assert_alike, fresh, pixels
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from numpy.testing import assert_array_equal
from PIL import Image
from support import python_blocks, run_python

from touchup.matplotlib import FigureCanvasTouchup

KINDS = FigureCanvasTouchup, FigureCanvasAgg
HEADLESS = {name: value for name, value in os.environ.items() if not name.endswith("DISPLAY")}


def plot(kind=FigureCanvasTouchup, **options):
    figure = Figure((2, 1.5))
    ax = figure.add_subplot(title="Title", xticks=[0, 1], yticks=[])
    ax.fill([0, 1, 0.5], [0, 0, 1], "teal")
    return kind(figure), ax.plot([0, 1], [0.2, 0.7], "r", linewidth=4, **options)[0]


def saved(kind, format, **options):
    file = io.BytesIO()
    plot(kind)[0].figure.savefig(file, format=format, **options)
    return Image.open(file)


@pytest.mark.parametrize(
    ("format", "options"),
    [
        ("png", {"dpi": 150, "metadata": {"Title": "Teal"}}),
        ("png", {"bbox_inches": "tight", "facecolor": "yellow"}),
        ("png", {"transparent": True}),
        ("jpg", {"transparent": True, "pil_kwargs": {"quality": 100, "subsampling": 0}}),
        ("tiff", {"dpi": 50}),
        ("webp", {"pil_kwargs": {"lossless": True}}),
    ],
)
def test_a_file_holds_what_aggs_does(format, options):
    ours, theirs = (saved(kind, format, **options) for kind in KINDS)
    assert (ours.format, ours.mode, ours.info) == (theirs.format, theirs.mode, theirs.info)
    assert_alike(*(np.array(image.convert("RGBA").convert("RGBa")) for image in (ours, theirs)))
    assert ours.getpixel((0, 0)) == theirs.getpixel((0, 0))


def test_raw_bytes_are_the_buffers():
    (canvas, _), file = plot(), io.BytesIO()
    canvas.figure.savefig(file, format="raw")
    expected = fresh(canvas.figure)
    assert file.getvalue() == canvas.print_to_buffer()[0] == expected.tobytes()
    assert canvas.tostring_argb() == expected[..., [3, 0, 1, 2]].tobytes()


def test_a_drawn_figure_pickles_and_saves_as_vectors():
    (canvas, _), file = plot(), io.BytesIO()
    canvas.draw()
    assert_array_equal(fresh(pickle.loads(pickle.dumps(canvas.figure))), pixels(canvas))
    canvas.figure.savefig(file, format="pdf")
    assert file.getvalue().startswith(b"%PDF")


def test_blitting_gives_the_picture_of_a_draw():
    canvas, line = plot(animated=True)
    canvas.draw()
    empty, background = pixels(canvas), canvas.copy_from_bbox(line.axes.bbox)
    for height in 0.9, 0.4:
        canvas.restore_region(background)
        line.set_ydata([0.5, height])
        line.axes.draw_artist(line)
        canvas.blit(line.axes.bbox)
    blitted = pixels(canvas)
    canvas.draw()
    assert_array_equal(pixels(canvas), empty)
    line.set_animated(False)
    assert abs(blitted.astype(int) - fresh(canvas.figure)).max() <= 1


def test_a_draw_events_handler_can_save_the_background_and_draw_over_it():
    (canvas, line), regions = plot(animated=True), []
    canvas.mpl_connect("draw_event", lambda _: regions.append(canvas.copy_from_bbox(canvas.figure.bbox)))
    canvas.mpl_connect("draw_event", lambda _: line.axes.draw_artist(line))
    for _ in range(5):
        canvas.draw()
        assert [(np.asarray(seen) == (255, 0, 0, 255)).all(2).any() for seen in (regions[-1], pixels(canvas))] == [0, 1]


@pytest.mark.parametrize("box", [(20.7, 30.2, 90.9, 70), (-20, 100, 60, 190)])
@pytest.mark.parametrize(
    "options",
    [{}, {"xy": (100, 5)}, {"bbox": (30, 85, 60, 100), "xy": (150, 130)}, {"bbox": Bbox([[25, 9], [50, 95]])}],
)
def test_a_region_is_restored_as_agg_does_it(box, options):
    results = []
    for kind in KINDS:
        canvas = kind(Figure((2, 1.5)))
        canvas.draw()
        np.asarray(canvas.buffer_rgba())[:] = np.random.default_rng(1).integers(0, 256, (150, 200, 4))
        region = canvas.copy_from_bbox(Bbox.from_extents(*box))
        np.asarray(canvas.buffer_rgba())[:] = 7
        canvas.restore_region(region, **options)
        x0, y0, x1, y1 = region.get_extents()
        # Agg leaves what lies outside the figure undefined.
        results.append(((x0, y0, x1, y1), np.asarray(region)[max(-y0, 0) :, max(-x0, 0) :]))
        results[-1] += (pixels(canvas),) if box[0] > 0 or not options else ()
    np.testing.assert_equal(*results)


def test_the_page_is_one_program(tmp_path):
    source = "\n".join(python_blocks("docs/matplotlib.md")).replace('"touchup"', '"module://touchup.matplotlib"')
    run_python(source, cwd=tmp_path, env=HEADLESS)
    with Image.open(tmp_path / "wave.png") as image:
        assert len(image.getcolors(1 << 24)) > 2


def test_matplotlib_is_optional():
    printed = run_python(
        """
        import sys, touchup
        sys.modules["matplotlib"] = None
        try:
            import touchup.matplotlib
        except touchup.DependencyError as error:
            print(error)
        """
    )
    assert "pip install matplotlib" in printed


WINDOW = """
import sys
import matplotlib
matplotlib.use("module://touchup.matplotlib")
import matplotlib.pyplot as plt
from PIL import ImageGrab

figure = plt.figure(figsize=(2, 2), facecolor="teal")
patch = figure.add_subplot(xticks=[], yticks=[]).axvspan(0, 1, color="red")
colors = ["blue", "lime", "yellow", "navy", "purple"]

def on_tick():
    # The next colour follows once this one is on the screen.
    shown = {color[:3] for _, color in ImageGrab.grab().getcolors(1 << 24)}
    if tuple(round(255 * part) for part in patch.get_facecolor()[:3]) not in shown or (0, 128, 128) not in shown:
        return
    if not colors:
        timer.stop()
        plt.close()
        return
    patch.set_color(colors.pop())
    if colors:
        figure.canvas.draw_idle()
    else:
        figure.draw_artist(patch)
        figure.canvas.blit(figure.bbox)

timer = figure.canvas.new_timer(30, [(on_tick, (), {})])
timer.start()
print(type(figure.canvas).__name__)
plt.show()
print(len(colors))
"""


@pytest.mark.parametrize(("toolkit", "canvas"), [("tkinter", "Tk"), ("PySide6", "Qt")])
def test_show_opens_a_window_that_follows_the_figure(toolkit, canvas):
    pytest.importorskip(toolkit)
    without_qt = "import sys; sys.modules['matplotlib.backends.qt_compat'] = None" if canvas == "Tk" else ""
    command = ["xvfb-run", "--auto-servernum", "-s", "-screen 0 400x400x24", sys.executable, "-c", without_qt + WINDOW]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120, env=HEADLESS)
    assert result.stdout.split() == [f"FigureCanvas{canvas}Touchup", "0"], result.stderr


def test_a_notebook_shows_each_figure_once(tmp_path):
    printed = run_python(
        """
        import json
        from IPython.core.interactiveshell import InteractiveShell

        # A shell that has a kernel is a notebook's.
        shell, shown = InteractiveShell.instance(), []
        shell.kernel, shell.display_formatter.active_types = None, ["text/plain", "image/png"]
        shell.display_pub.publish = lambda data, **_: shown[-1].append([*data])
        for cell in [
            "import matplotlib, matplotlib.pyplot as plt; matplotlib.use('module://touchup.matplotlib')",
            "first, second = plt.subplots(figsize=(1, 1)), plt.subplots(figsize=(1, 1))",
            "plt.subplots(figsize=(1, 1)); plt.show()",
            "pass",
        ]:
            shown.append([])
            shell.run_cell(cell).raise_error()
        print(json.dumps(shown))
        """,
        env=HEADLESS | {"IPYTHONDIR": str(tmp_path)},
    )
    picture = ["text/plain", "image/png"]
    assert json.loads(printed.splitlines()[-1]) == [[], [picture, picture], [picture], []]
