"""Draws a figure again by asking only its live artists, those that change from frame to frame.

Most of a redraw's time is matplotlib's own, as it lays out ticks and maps colours. Once the rest of a figure has drawn
the same a few times, its draws are kept and its objects watched. Any change to those brings a full draw.
"""

import locale
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, NamedTuple

import matplotlib
from matplotlib import units
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import DrawEvent
from matplotlib.font_manager import fontManager
from matplotlib.legend import Legend
from matplotlib.projections.polar import PolarAxes

from ._draws import Step
from ._renderer import RendererTouchup
from ._watching import UnwatchableError, Watch, is_matplotlibs

# How many full draws must repeat the one before. It doubles whenever keeping the draws does not pay.
_LEAST_PATIENCE, _MOST_PATIENCE = 2, 256
_FRAMES_THAT_PAY = 8

# A legend's `loc` when it moves out of the data's way.
_BEST = 0


class _Slot(NamedTuple):
    """Where a live artist's steps lie in a frame."""

    artist: Artist
    start: int
    end: int
    last_group: str


class _Recording:
    """A frame, and all that must stay as it is for the frame to be right around its slots."""

    def __init__(self, figure: Any, live: list[Artist], steps: list[Step], slots: list[_Slot]) -> None:
        self.live, self.replays = live, 0
        self._figure, self._steps, self._slots = figure, steps, slots
        self._places, self._settings = self._places_now(), _settings()
        drawn = [slot.artist for slot in slots]
        if sorted(map(id, drawn)) != sorted(id(artist) for artist in live if not artist.get_animated()):
            raise UnwatchableError("a live artist is drawn twice, or as a part of another")
        if self._moves_layout():
            raise UnwatchableError("a live artist takes room in the layout")
        axes, changing = list(_all_axes(figure)), set(live)
        still = [artist for ax in axes for artist in _artists(ax) if artist not in changing]
        self._owners = [figure, *axes, *{subfigure for ax in axes for subfigure in _figures_around(ax)}]
        self._mark_fresh()
        # A live artist that another refers to, as an annotation may, is watched too. Its changes then end the replays.
        roots = [figure, *still, matplotlib.rcParams, units.registry]
        self._watch = Watch(roots, [ax._children for ax in axes])

    def replay(self, figure: Any, renderer: RendererTouchup) -> bool:
        """Whether the renderer now has the frame that a full draw would give."""
        if figure is not self._figure or self._places_now() != self._places or self._moves_layout():
            return False
        renderer.clear()
        done = 0
        for slot in self._slots:
            renderer.steps.extend(self._steps[done : slot.start])
            renderer.last_group, done = slot.last_group, slot.end
            slot.artist.draw(renderer)
        renderer.steps.extend(self._steps[done:])
        self._mark_fresh()
        # Last, since drawing an artist can change others, as when it scales a colour bar.
        return self._watch.is_unchanged() and _settings() == self._settings

    def _places_now(self) -> list[tuple[Any, ...]]:
        """What an axes reads of its artists itself."""
        return [(artist.axes, artist.get_zorder(), artist.get_animated()) for artist in self.live]

    def _moves_layout(self) -> bool:
        live: list[Any] = self.live
        has_layout = self._figure.get_layout_engine() is not None
        return has_layout and any(artist.get_in_layout() and not artist._fully_clipped_to_axes() for artist in live)

    def _mark_fresh(self) -> None:
        # A live artist's changes make these stale too.
        for owner in self._owners:
            owner.stale = False


class Replayer:
    """Follows the draws of a canvas into one renderer."""

    def __init__(self, renderer: RendererTouchup) -> None:
        self.renderer = renderer
        self._recording: _Recording | None = None
        self._still: list[Step] | None = None
        """The last full draw's steps, without those of live artists."""
        self._often_live: set[Artist] = set()
        self._repeats, self._patience = 0, _LEAST_PATIENCE

    def replay(self, figure: Any) -> bool:
        """Draw the figure if its live artists are all that has changed, and say whether it was drawn."""
        recording = self._recording
        if recording is None:
            return False
        with figure._render_lock:
            if recording.replay(figure, self.renderer):
                recording.replays += 1
                figure.canvas.callbacks.process("draw_event", DrawEvent("draw_event", figure.canvas, self.renderer))
                return True
        has_paid = recording.replays >= _FRAMES_THAT_PAY
        # Artists may be taking turns to change.
        self._often_live = set() if has_paid else set(recording.live)
        self._give_up(has_paid=has_paid)
        return False

    @contextmanager
    def following(self, figure: Any) -> Iterator[None]:
        """Note where the live artists' steps lie in a full draw, and keep the frame if the rest has settled."""
        live = [] if self._still is None else _live_artists(figure, self._often_live)
        slots: list[_Slot] = []
        for artist in live:
            vars(artist)["draw"] = partial(self._draw_in_slot, artist, artist.draw, slots)
        # Handlers of the draw event may change the figure, so it is looked at before they run.
        self.renderer.on_figure_drawn = partial(self._consider, figure, live, slots)
        try:
            yield
        finally:
            self.renderer.on_figure_drawn = None
            for artist in live:
                vars(artist).pop("draw", None)

    def _draw_in_slot(self, artist: Artist, draw: Callable[[Any], None], slots: list[_Slot], renderer: Any) -> None:
        start, last_group = len(self.renderer.steps), self.renderer.last_group
        draw(renderer)
        slots.append(_Slot(artist, start, len(self.renderer.steps), last_group))

    def _consider(self, figure: Any, live: list[Artist], slots: list[_Slot]) -> None:
        self.renderer.on_figure_drawn = None
        steps, still, done = self.renderer.steps.copy(), [], 0
        for artist in live:
            del vars(artist)["draw"]
        for slot in slots:
            still += steps[done : slot.start]
            done = slot.end
        still += steps[done:]
        self._repeats, self._still = self._repeats + 1 if still == self._still else 0, still
        if self._repeats >= self._patience:
            with suppress(UnwatchableError):
                self._recording = _Recording(figure, live, steps, slots)
            if self._recording is None:
                self._give_up(has_paid=False)

    def _give_up(self, *, has_paid: bool) -> None:
        self._recording, self._repeats = None, 0
        self._patience = _LEAST_PATIENCE if has_paid else min(2 * self._patience, _MOST_PATIENCE)


def _all_axes(owner: Any) -> Iterator[Any]:
    for ax in owner.child_axes if isinstance(owner, Axes) else owner.axes:
        yield ax
        yield from _all_axes(ax)


def _artists(ax: Any) -> list[Any]:
    return [*ax._children, *([ax.legend_] if ax.legend_ else [])]


def _figures_around(ax: Any) -> Iterator[Any]:
    figure = ax.figure
    while hasattr(figure, "_parent"):
        yield figure
        figure = figure._parent


def _live_artists(figure: Any, often_live: set[Artist]) -> list[Artist]:
    live: list[Artist] = []
    # Other kinds of axes work on their artists before they draw them, as 3D ones do.
    for ax in (ax for ax in _all_axes(figure) if type(ax) in (Axes, PolarAxes) and ax.get_visible()):
        changed = [artist for artist in _artists(ax) if artist.stale or artist in often_live]
        legends = [artist for artist in _artists(ax) if changed and isinstance(artist, Legend)]
        live += filter(is_matplotlibs, dict.fromkeys([*changed, *filter(_follows_data, legends)]))
    return live


def _follows_data(legend: Any) -> bool:
    return bool(legend._loc == _BEST)


def _settings() -> tuple[Any, ...]:
    """What drawing reads from outside the figure, apart from the dicts that are watched."""
    return len(fontManager.ttflist), locale.setlocale(locale.LC_NUMERIC), locale.setlocale(locale.LC_TIME)
