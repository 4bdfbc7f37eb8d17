"""The renderer that all figures share."""

from .._errors import wrong_type
from .._renderer import Renderer

_shared: Renderer | None = None


def set_renderer(renderer: Renderer | None) -> None:
    """Paint figures with this renderer from their next draw on. None is the default: the CPU, with all its cores."""
    global _shared
    if not isinstance(renderer, Renderer | None):
        raise wrong_type("renderer", renderer, "a touchup.Renderer or None")
    _shared = renderer


def shared_renderer() -> Renderer:
    global _shared
    # In a forked child, the parent's counts as closed.
    if _shared is None or _shared.closed:
        _shared = Renderer("cpu")
    return _shared
