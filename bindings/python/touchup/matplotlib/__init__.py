"""A matplotlib back end: `matplotlib.use("touchup")`.

Figures show in a notebook, or in a Qt or Tk window, if there can be one. The modules `headless`, `qt` and `tk` are the
same back end with that choice made. A figure that is drawn again repaints only the artists that changed.
"""

from .. import __version__ as backend_version
from .._errors import DependencyError

try:
    import matplotlib
except ImportError as cause:
    raise DependencyError("this needs matplotlib: pip install matplotlib") from cause

if matplotlib.__version_info__ < (3, 9):
    raise DependencyError(f"this needs matplotlib 3.9 or later, not {matplotlib.__version__}")

from ._canvas import FigureCanvasTouchup
from ._choice import best_canvas
from ._device import set_renderer
from ._renderer import RendererTouchup

__all__ = ["FigureCanvasTouchup", "RendererTouchup", "backend_version", "set_renderer"]


def __getattr__(name: str) -> type[FigureCanvasTouchup]:
    # Only pyplot asks for it, so other programs never load a toolkit.
    if name != "FigureCanvas":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = chosen = best_canvas()
    return chosen
