"""A 2D vector renderer that repaints only what changed.

Record a `Scene`, then either add it to a `Canvas`, which finds the damage of each edit, or pass it to
`Renderer.submit` with your own. Every failure raises a subclass of `Error`.
"""

from . import _abi
from ._abi import AlphaMode, Backend, Cap, FillRule, Join, LogLevel, PixelFormat
from ._canvas import Canvas
from ._chunk import Chunk
from ._color import Color, ColorLike, Paint, Paints
from ._errors import (
    ArgumentError,
    ArgumentTypeError,
    ClosedError,
    DataError,
    DependencyError,
    DeviceLostError,
    Error,
    FileError,
    FontError,
    ForkError,
    InternalError,
    LimitError,
    MissingFileError,
    NoDeviceError,
    OutOfMemoryError,
    OwnerError,
    ShapeError,
    VersionError,
    WaitTimeoutError,
)
from ._font import Font, FontMetrics, ShapedLine
from ._frame import Frame
from ._geometry import Bounds, Rect, Transform, TransformLike
from ._log import set_log_level
from ._path import Path, PathLike, Verb
from ._picture import Change, Changes
from ._renderer import Renderer
from ._reports import FrameMetrics, OffscreenRenderTiming
from ._scene import Scene
from ._target import Target

__all__ = [
    "AlphaMode",
    "ArgumentError",
    "ArgumentTypeError",
    "Backend",
    "Bounds",
    "Canvas",
    "Cap",
    "Change",
    "Changes",
    "Chunk",
    "ClosedError",
    "Color",
    "ColorLike",
    "DataError",
    "DependencyError",
    "DeviceLostError",
    "Error",
    "FileError",
    "FillRule",
    "Font",
    "FontError",
    "FontMetrics",
    "ForkError",
    "Frame",
    "FrameMetrics",
    "InternalError",
    "Join",
    "LimitError",
    "LogLevel",
    "MissingFileError",
    "NoDeviceError",
    "OffscreenRenderTiming",
    "OutOfMemoryError",
    "OwnerError",
    "Paint",
    "Paints",
    "Path",
    "PathLike",
    "PixelFormat",
    "Rect",
    "Renderer",
    "Scene",
    "ShapeError",
    "ShapedLine",
    "Target",
    "Transform",
    "TransformLike",
    "Verb",
    "VersionError",
    "WaitTimeoutError",
    "set_log_level",
]

__version__: str = _abi.touchup_version_string().decode()

if _abi.touchup_version() != _abi.VERSION:
    raise VersionError(f"the native library is version {__version__}, which this package was not built with")

# Tracebacks and pickles name these as users import them, whichever file they move to.
for _public in map(globals().get, __all__):
    if isinstance(_public, type) and issubclass(_public, Error | Scene | Path | Font):
        _public.__module__ = __name__
