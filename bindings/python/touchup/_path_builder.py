"""Paths, step by step."""

import math

from . import _abi as abi
from ._attributes import Strict
from ._errors import ArgumentError
from ._path import Path, Verb
from ._values import number

_Point = tuple[float, float]


class PathBuilder(Strict):
    """Collects the steps of a `Path`, which starts with `move_to`. Each step returns the builder, so they chain."""

    def __init__(self) -> None:
        self._verbs: list[int] = []
        self._points: list[_Point] = []
        self._subpath_start: _Point = (0, 0)

    def move_to(self, x: float, y: float) -> "PathBuilder":
        """Start a subpath."""
        self._subpath_start = _point(x, y)
        return self._add(Verb.MOVE, self._subpath_start)

    def line_to(self, x: float, y: float) -> "PathBuilder":
        """Add a straight line."""
        return self._add(Verb.LINE, _point(x, y))

    def quad_to(self, control_x: float, control_y: float, x: float, y: float) -> "PathBuilder":
        """Add a quadratic curve."""
        return self._add(Verb.QUAD, _point(control_x, control_y, "control_"), _point(x, y))

    def cubic_to(
        self, first_x: float, first_y: float, second_x: float, second_y: float, x: float, y: float
    ) -> "PathBuilder":
        """Add a cubic curve."""
        controls = _point(first_x, first_y, "first_"), _point(second_x, second_y, "second_")
        return self._add(Verb.CUBIC, *controls, _point(x, y))

    def arc_to(
        self, corner_x: float, corner_y: float, towards_x: float, towards_y: float, radius: float
    ) -> "PathBuilder":
        """Round a corner, as `arcTo` does on an HTML canvas.

        A line heads for the corner, and an arc turns it onto the line from there through the second point. If there
        is no turn or no radius, the line ends at the corner.
        """
        self._check_started()
        start = self._subpath_start if self._verbs[-1] == Verb.CLOSE else self._points[-1]
        points = start, _point(corner_x, corner_y, "corner_"), _point(towards_x, towards_y, "towards_")
        c_points = (abi.TouchupPoint(*point) for point in points)
        with Path._created(abi.touchup_path_create_corner_arc, *c_points, number(radius, "radius")) as arc:
            # Without its move.
            self._verbs += arc.verbs[1:].tolist()
            self._points += [(x, y) for x, y in arc.points[1:].tolist()]
        return self

    def close(self) -> "PathBuilder":
        """Add a straight line back to the subpath's start."""
        return self._add(Verb.CLOSE)

    def build(self) -> Path:
        """The path of the steps so far. More may follow."""
        return Path.from_verbs(self._verbs, self._points)

    def _check_started(self) -> None:
        if not self._verbs:
            raise ArgumentError("a path must start with move_to")

    def _add(self, verb: Verb, *points: _Point) -> "PathBuilder":
        if verb != Verb.MOVE:
            self._check_started()
        self._verbs.append(verb)
        self._points += points
        return self

    def __repr__(self) -> str:
        return f"<touchup.PathBuilder of {len(self._verbs)} verbs>"


def _point(x: float, y: float, prefix: str = "") -> _Point:
    point = number(x, f"{prefix}x"), number(y, f"{prefix}y")
    if not all(map(math.isfinite, point)):
        raise ArgumentError(f"({prefix}x, {prefix}y) is {point}; it must be finite")
    return point
