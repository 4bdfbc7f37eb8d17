"""A scene's picture as Touchup draws it, and as other programs draw its PDF. All give straight RGBA."""

import io
import subprocess

import numpy as np
import PIL.Image
from numpy.typing import NDArray

import touchup

Picture = NDArray[np.uint8]

# Poppler has two rasterisers, and each gets some things wrong that the other gets right.
PDF_READERS = {
    "poppler-cairo": "pdftocairo -png -transp -singlefile -r {dpi} - -",
    "poppler-splash": "pdftoppm -singlefile -r {dpi} -",
}


def own_picture(renderer: touchup.Renderer, scene: touchup.Scene, zoom: int) -> Picture:
    assert scene.size
    zoomed = touchup.Scene()
    zoomed.draw(scene, touchup.Transform.scale(zoom))
    with renderer.target(*(int(zoom * side) for side in scene.size)) as target:
        renderer.submit(zoomed, target, background="transparent")
        return np.asarray(target.to_numpy(), np.uint8)


def pdf_picture(pdf: bytes, reader: str, zoom: int) -> Picture:
    """The first page. A reader that complains of the file raises."""
    result = subprocess.run(PDF_READERS[reader].format(dpi=72 * zoom).split(), input=pdf, capture_output=True)
    if result.returncode or result.stderr:
        raise RuntimeError(f"{reader}: {result.stderr.decode()}")
    return np.asarray(PIL.Image.open(io.BytesIO(result.stdout)).convert("RGBA"))


def on_paper(picture: Picture) -> Picture:
    """Over white, as a PDF's reader shows a page."""
    shown = PIL.Image.fromarray(picture)
    return np.asarray(PIL.Image.alpha_composite(PIL.Image.new("RGBA", shown.size, "white"), shown))
