"""The back end "touchup_qt", and a canvas to embed in Qt."""

from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg

from . import backend_version
from ._canvas import FigureCanvasTouchup

__all__ = ["FigureCanvas", "FigureCanvasQtTouchup", "backend_version"]


class FigureCanvasQtTouchup(FigureCanvasQTAgg, FigureCanvasTouchup):
    """Use it in place of `FigureCanvasQTAgg`."""


FigureCanvas = FigureCanvasQtTouchup
