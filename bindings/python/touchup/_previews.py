"""The pictures that a notebook shows."""

from typing import TYPE_CHECKING

from ._scene import Scene

if TYPE_CHECKING:
    from ._image import Image
    from ._path import Path

# The longest side of a path's picture, since paths are often made in units of their own size.
_PATH_PIXELS = 256


def path_png(path: "Path") -> bytes | None:
    x0, y0, x1, y1 = path.bounds
    side, scene = max(x1 - x0, y1 - y0), Scene()
    if side < 1e-30:
        return None
    scale = _PATH_PIXELS / side
    points = (path.points - (x0, y0)) * scale
    with type(path).from_verbs(path.verbs, points) as fitted:
        scene.fill(fitted, "#4682b440")
        scene.stroke(fitted, "steelblue", 2, "round", "round")
    return scene._repr_png_()


def image_png(image: "Image") -> bytes | None:
    scene = Scene()
    scene.draw_image(image)
    return scene._repr_png_()
