"""PDF and SVG files."""

from collections.abc import Callable, Iterable
from ctypes import byref
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple, cast

import numpy as np

from . import _abi as abi
from ._arrays import listed, listed_structs
from ._errors import ArgumentError, wrong_type
from ._geometry import Bounds, bounds_from_c
from ._object import Object
from ._saving import suffix_of, write_stream
from ._values import FileName, file_name, is_iterable, name_of, number

if TYPE_CHECKING:
    from ._scene import Scene

VECTOR_SUFFIXES = ".pdf", ".svg"

_DEFAULTS = abi.document_options()
RESOLUTION: float = _DEFAULTS.resolution
DPI: float = _DEFAULTS.dpi

# A larger file is asked for again, once its size is known. Pages that are never written cost nothing.
_USUAL_BYTES = 1 << 24


class Rasterized(NamedTuple):
    """A part of a page that became an image. Pages count from 0, and the bounds are in the scene's coordinates."""

    page: int
    bounds: Bounds
    cause: abi.RasterCause


class Document(Object):
    """A PDF or an SVG that has been written. It needs no renderer, and any thread may use it.

    A page has its scene's `size`, or else its bounds. Only what the format cannot express becomes an image, with
    `resolution` pixels to a unit.
    """

    _destroy = abi.touchup_document_destroy

    def __init__(self) -> None:
        raise ArgumentError("a Document is made by Document.pdf or Document.svg")

    @classmethod
    def pdf(cls, pages: "Vectors | Iterable[Vectors]", resolution: float = RESOLUTION, dpi: float = DPI) -> "Document":
        """A PDF with a page for each scene, canvas or view. `dpi` is the units to an inch."""
        if isinstance(pages, Vectors):
            pages = [pages]
        elif isinstance(pages, str | bytes) or not is_iterable(pages):
            raise wrong_type("pages", pages, "a Scene, a Canvas or a View, or a list of them")
        # Snapshots, since a generator may record each page into the same scene.
        scenes = [_scene_of(page, "each of pages") for page in pages]
        handles = (abi.TouchupScene * len(scenes))(*(scene._raw for scene in scenes))
        return cls._created(abi.touchup_document_create_pdf, handles, len(scenes), byref(c_options(resolution, dpi)))

    @classmethod
    def svg(cls, scene: "Vectors", resolution: float = RESOLUTION) -> "Document":
        """An SVG of a scene, a canvas or a view."""
        with _scene_of(scene, "scene") as page:
            return cls._created(abi.touchup_document_create_svg, page._raw, byref(c_options(resolution)))

    @classmethod
    def _created(cls, create: Callable[..., None], *arguments: Any) -> "Document":
        handle = abi.TouchupDocument()
        create(*arguments, byref(handle))
        return cls.__new__(cls)._own(handle)

    @property
    def data(self) -> bytes:
        """The bytes of its file."""
        return listed(abi.touchup_document_get_bytes, np.uint8, _USUAL_BYTES, self._raw).tobytes()

    @property
    def rasterized(self) -> list[Rasterized]:
        """The parts that became images."""
        return [
            Rasterized(part.page, bounds_from_c(part.bounds), name_of(part.cause, abi.RASTER_CAUSE_NAMES))
            for part in listed_structs(abi.touchup_document_get_rasterized, abi.TouchupRasterized, self._raw)
        ]

    def save(self, file: FileName | BinaryIO) -> None:
        """Write it to a path or a binary file. A save that fails leaves the old file as it was."""
        if hasattr(file, "write"):
            write_stream(file, lambda: self.data)
        else:
            abi.touchup_document_save(self._raw, file_name(file, "file", "a path or a binary file"))

    def _describe(self) -> str:
        return f"of {len(self.data)} bytes"


class Vectors:
    """What can be written as a PDF or an SVG: a scene, a canvas or a view."""

    def _page(self) -> "Scene":
        """A snapshot, which the caller owns. A class without `to_scene` overrides this."""
        scene: Scene = cast(Any, self).to_scene()
        return scene

    def to_svg(self, *, resolution: float = RESOLUTION) -> str:
        """The text of an SVG file. See `Document`."""
        with Document.svg(self, resolution) as document:
            return document.data.decode()

    def to_pdf(self, *, resolution: float = RESOLUTION, dpi: float = DPI) -> bytes:
        """The bytes of a PDF file. See `Document`."""
        with Document.pdf(self, resolution, dpi) as document:
            return document.data

    def save(self, file: FileName, *, dpi: float | None = None, resolution: float | None = None) -> list[Rasterized]:
        """Write a path that ends in ".pdf" or ".svg", and return the parts that became images. See `Document`.

        `dpi` is for a PDF. A save that fails leaves the old file as it was.
        """
        suffix = suffix_of(file_name(file, "file", "a path; for a stream, use Document.pdf or Document.svg"))
        resolution = RESOLUTION if resolution is None else resolution
        if suffix == ".pdf":
            document = Document.pdf(self, resolution, DPI if dpi is None else dpi)
        elif suffix != ".svg":
            raise ArgumentError('file must end in ".pdf" or ".svg"; only a canvas or a target has pixels to save')
        elif dpi is not None:
            raise ArgumentError("dpi is for formats that state a resolution, such as PDF and PNG, not for SVG")
        else:
            document = Document.svg(self, resolution)
        with document:
            document.save(file)
            return document.rasterized


def c_options(resolution: float, dpi: float = DPI) -> abi.TouchupDocumentOptions:
    options = abi.document_options()
    options.resolution, options.dpi = number(resolution, "resolution"), number(dpi, "dpi")
    return options


def _scene_of(page: object, name: str) -> "Scene":
    if not isinstance(page, Vectors):
        raise wrong_type(name, page, "a Scene, a Canvas or a View")
    return page._page()
