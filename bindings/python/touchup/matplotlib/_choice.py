"""Where figures are shown, when the program has not said."""

import sys
from contextlib import suppress
from importlib import import_module

from matplotlib import cbook

from ._canvas import FigureCanvasTouchup

_TOOLKITS = ("qt", "tk")


def best_canvas() -> type[FigureCanvasTouchup]:
    """A notebook's, that of a toolkit that is running or could be, or else one for files alone."""
    for name in _candidates():
        with suppress(ImportError):
            canvas: type[FigureCanvasTouchup] = import_module(f".{name}", __package__).FigureCanvas
            return canvas
    return FigureCanvasTouchup


def _candidates() -> tuple[str, ...]:
    if _is_notebook():
        return ("_notebook",)
    running = cbook._get_running_interactive_framework()
    return tuple(toolkit for toolkit in _TOOLKITS if running in (None, toolkit))


def _is_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")
