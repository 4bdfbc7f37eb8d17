"""Small SVG documents, and measures of what they draw. Any warning fails a test that does not expect it."""

import base64

import numpy as np
from support import FONT_FILE, HEIGHT, WIDTH, drawn

from touchup import Scene

GREEN, CLEAR = (0, 128, 0, 255), (0, 0, 0, 0)
FONTS = {"font_dirs": [FONT_FILE.parent], "system_fonts": False, "default_family": "DejaVu Sans"}

# At this size a pixel is 100 of DejaVu Sans's units, so these are the numbers of its tables.
SIZE = 20.48
H_ADVANCE, H_LEFT, H_RIGHT, H_HEIGHT, SPACE, ASCENT, DESCENT = 15.4, 2.01, 13.39, 14.93, 6.51, 19.01, 4.83


def document(body, root=f'width="{WIDTH}" height="{HEIGHT}"'):
    return f'<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" {root}>{body}</svg>'


def pixels_of(svg, **options):
    return drawn(Scene.from_svg(svg, **FONTS | options), "transparent").astype(int)


def shown(body, **options):
    return pixels_of(document(body), **options)


def data_url(kind, data):
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


def ink_box(pixels):
    """The box around the pixels that are about half covered or more."""
    rows, columns = np.nonzero(pixels[..., 3] > 120)
    assert len(rows), "nothing is drawn"
    return int(columns.min()), int(rows.min()), int(columns.max()) + 1, int(rows.max()) + 1


def area(pixels):
    return pixels[..., 3].sum() / 255


def only(pixels, color):
    """The picture without the pixels of other colours."""
    return pixels * (np.abs(pixels[..., :3] - color[:3]).max(axis=2) < 40)[..., None]


def assert_near(got, expected, tolerance=1):
    assert np.abs(np.subtract(got, expected)).max() <= tolerance, f"{np.asarray(got).tolist()} is not {expected}"
