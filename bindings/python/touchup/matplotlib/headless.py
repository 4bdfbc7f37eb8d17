"""The back end "touchup_headless", which opens no window."""

from . import backend_version
from ._canvas import FigureCanvasTouchup as FigureCanvas

__all__ = ["FigureCanvas", "backend_version"]
