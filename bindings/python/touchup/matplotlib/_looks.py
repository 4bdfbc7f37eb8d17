"""The colours and lines of a collection's items. matplotlib repeats each list for as many items as there are."""

from typing import Any, NamedTuple

import numpy as np

from .._arrays import Array
from ._frozen import Frozen
from ._shapes import Style
from ._styles import Dashes

_SOLID: Dashes = 0, None


class Looks(NamedTuple):
    shared: Style
    faces: Frozen
    edges: Frozen
    widths: Frozen
    """In pixels."""
    dashes: tuple[Dashes, ...]
    antialias: tuple[bool, ...]
    hatch_colors: Frozen

    @classmethod
    def of(
        cls, shared: Style, faces: Any, edges: Any, widths: Any, dashes: Any, antialias: Any, hatch_colors: Any
    ) -> "Looks":
        return cls(
            shared._replace(dashes=_SOLID),
            _colors(faces),
            _colors(edges),
            Frozen(np.multiply(widths, shared.pixels_per_point) if len(widths) else [shared.pixels_per_point]),
            _dashes(dashes),
            _once_if_alike(list(map(bool, antialias)) or [shared.pen.antialias]),
            _colors(() if hatch_colors is None or not shared.hatch else hatch_colors),
        )

    @property
    def has_faces(self) -> bool:
        return bool(self.faces.array[:, 3].any())

    @property
    def has_edges(self) -> bool:
        return bool(self.widths.array.any() and self.edges.array[:, 3].any())

    def style(self, index: int) -> Style:
        """That of one item."""
        face, edge, hatch_color = (
            tuple(colors.array[index % len(colors.array)].tolist()) if len(colors.array) else None
            for colors in (self.faces, self.edges, self.hatch_colors)
        )
        shared, widths = self.shared, self.widths.array
        width, antialias = float(widths[index % len(widths)]), self.antialias[index % len(self.antialias)]
        return shared._replace(
            face=face if face and face[3] else None,
            edge=edge or (0, 0, 0, 0),
            pen=shared.pen._replace(width=width, antialias=antialias),
            dashes=self.dashes[index % len(self.dashes)],
            hatch=shared.hatch._replace(color=hatch_color) if shared.hatch and hatch_color else shared.hatch,
        )


def cycled(values: Array, count: int) -> Array:
    """A row for each item."""
    if len(values) == 1:
        return np.broadcast_to(values, (count, *values.shape[1:]))
    return values[:count] if len(values) >= count else values.take(np.arange(count) % len(values), axis=0)


def _colors(colors: Any) -> Frozen:
    return Frozen(np.reshape(colors, (-1, 4)), np.float32)


def _dashes(dashes: Any) -> tuple[Dashes, ...]:
    return _once_if_alike([_SOLID if lengths is None else (at, tuple(lengths)) for at, lengths in dashes] or [_SOLID])


def _once_if_alike(values: list[Any]) -> tuple[Any, ...]:
    return tuple(values[:1] if values.count(values[0]) == len(values) else values)
