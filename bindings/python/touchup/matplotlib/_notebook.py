"""Figures under the cells of a Jupyter notebook."""

from functools import partial
from importlib import import_module

from matplotlib import pyplot
from matplotlib.backend_bases import FigureManagerBase
from matplotlib.figure import Figure

from ._canvas import FigureCanvasTouchup

_ipython = import_module("IPython")
_shell = _ipython.get_ipython()


class FigureManager(FigureManagerBase):
    def show(self) -> None:
        _ipython.display.display(self.canvas.figure)

    @classmethod
    def pyplot_show(cls, *, block: bool | None = None) -> None:
        _show_and_close()


class FigureCanvas(FigureCanvasTouchup):
    manager_class = FigureManager


def _show_and_close() -> None:
    # Another back end may have taken over since.
    if not pyplot.get_fignums() or not isinstance(pyplot.gcf().canvas, FigureCanvas):
        return
    try:
        for number in pyplot.get_fignums():
            pyplot.figure(number).show()
    finally:
        pyplot.close("all")


_shell.events.register("post_execute", _show_and_close)
# The formats that the user has chosen stay.
_formatters = _shell.display_formatter.formatters
if not any(Figure in formatter.type_printers for formatter in _formatters.values()):
    _print_figure = import_module("IPython.core.pylabtools").print_figure
    _formatters["image/png"].for_type(Figure, partial(_print_figure, fmt="png", base64=True))
