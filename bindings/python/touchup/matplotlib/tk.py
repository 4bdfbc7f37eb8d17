"""The back end "touchup_tk", and a canvas to embed in Tk."""

from matplotlib.backends.backend_tkagg import FigureCanvasTkAgg

from . import backend_version
from ._canvas import FigureCanvasTouchup

__all__ = ["FigureCanvas", "FigureCanvasTkTouchup", "backend_version"]


class FigureCanvasTkTouchup(FigureCanvasTkAgg, FigureCanvasTouchup):
    """Use it in place of `FigureCanvasTkAgg`."""


FigureCanvas = FigureCanvasTkTouchup
