"""A figure's canvas."""

from matplotlib.backends.backend_agg import FigureCanvasAgg

from .._geometry import Rect
from ._renderer import RendererTouchup
from ._replaying import Replayer


class FigureCanvasTouchup(FigureCanvasAgg):
    """A canvas that Touchup paints. It saves files, blits and lends its pixels as Agg's does."""

    renderer: RendererTouchup
    _replayer: Replayer | None = None

    def get_renderer(self) -> RendererTouchup:
        """The renderer for the figure's present size and resolution."""
        shape = *self.get_width_height(physical=True), self.figure.dpi
        last = getattr(self, "renderer", None)
        if last is None or (last.width, last.height, last.dpi) != shape:
            self.renderer = RendererTouchup(*shape)
        return self.renderer

    def draw(self) -> None:
        """Draw the figure, and repaint the pixels of the artists that have changed."""
        renderer = self.get_renderer()
        if self._replayer is None or self._replayer.renderer is not renderer:
            self._replayer = Replayer(renderer)
        if self.is_saving() or self.figure.canvas is not self:
            super().draw()  # type: ignore[no-untyped-call]
        elif self._replayer.replay(self.figure):
            # A window's turn, which Agg's `draw` gives it too.
            super(FigureCanvasAgg, self).draw()
        else:
            with self._replayer.following(self.figure):
                super().draw()  # type: ignore[no-untyped-call]
        # A program may hold the buffer, and not ask for it again.
        self.renderer.buffer_rgba()

    @property
    def damage(self) -> list[Rect]:
        """The pixels that the last `draw` repainted. y grows downwards."""
        return self.get_renderer().damage
