"""A 2D vector renderer that repaints only what changed.

Record a `Scene`, then either add it to a `Canvas`, which finds the damage of each edit, or pass it to
`Renderer.submit` with your own. Every failure raises a subclass of `Error`.
"""

from . import _abi
from ._abi import (
    AlphaMode,
    Backend,
    BlendMode,
    BlendSpace,
    Cap,
    CaretMove,
    ChromaSiting,
    Extend,
    FillRule,
    FontStyle,
    Join,
    LogLevel,
    MaskMode,
    OutputTransform,
    PipelineBuild,
    PixelFormat,
    PlanarFormat,
    PresentMode,
    RasterCause,
    Sampling,
    StepKind,
    TextAlign,
    TextDirection,
    WindowSystem,
    YuvMatrix,
    YuvRange,
)
from ._canvas import Canvas
from ._chunk import Chunk
from ._color import Color, ColorLike, Colors, unit_colors
from ._color_space import ColorSpace, ColorSpaceLike
from ._dmabuf import Dmabuf, DmabufFormat
from ._documents import Document, Rasterized, Vectors
from ._errors import (
    ArgumentError,
    ArgumentTypeError,
    AssignmentError,
    CancelledError,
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
    MissingGlyphWarning,
    NoDeviceError,
    OutOfMemoryError,
    OwnerError,
    ShapeError,
    SvgWarning,
    UnsupportedError,
    VersionError,
    WaitTimeoutError,
    WindowLostError,
)
from ._filter_nodes import FilterNode
from ._filter_parts import Discrete, DistantLight, Gamma, PointLight, SpotLight
from ._filters import Filter
from ._font import Font, FontAxis, FontMetrics, ShapedLine
from ._font_collection import FontCollection
from ._frame import Frame
from ._geometry import Bounds, Rect, Transform, TransformLike
from ._hits import Hit
from ._hosts import (
    Export,
    ExportedSemaphores,
    VulkanAccess,
    VulkanDevice,
    VulkanRequirements,
    Window,
    vulkan_requirements,
)
from ._image import Image
from ._limits import limits
from ._log import set_log_level
from ._paints import ImagePaint, LinearGradient, Paint, Paints, PatternPaint, RadialGradient, Shader, SweepGradient
from ._paragraph import Paragraph, ParagraphMetrics, TextLine, TextPosition
from ._path import Path, PathLike, Verb
from ._path_builder import PathBuilder
from ._picture import Change, Changes
from ._renderer import PipelineInfo, Renderer
from ._reports import FrameMetrics, OffscreenRenderTiming
from ._scene import Scene
from ._signatures import shorten as _shorten
from ._target import Target
from ._text_style import Span
from ._view import View
from ._walks import Step, StepGradient

__all__ = [
    "AlphaMode",
    "ArgumentError",
    "ArgumentTypeError",
    "AssignmentError",
    "Backend",
    "BlendMode",
    "BlendSpace",
    "Bounds",
    "CancelledError",
    "Canvas",
    "Cap",
    "CaretMove",
    "Change",
    "Changes",
    "ChromaSiting",
    "Chunk",
    "ClosedError",
    "Color",
    "ColorLike",
    "ColorSpace",
    "ColorSpaceLike",
    "Colors",
    "DataError",
    "DependencyError",
    "DeviceLostError",
    "Discrete",
    "DistantLight",
    "Dmabuf",
    "DmabufFormat",
    "Document",
    "Error",
    "Export",
    "ExportedSemaphores",
    "Extend",
    "FileError",
    "FillRule",
    "Filter",
    "FilterNode",
    "Font",
    "FontAxis",
    "FontCollection",
    "FontError",
    "FontMetrics",
    "FontStyle",
    "ForkError",
    "Frame",
    "FrameMetrics",
    "Gamma",
    "Hit",
    "Image",
    "ImagePaint",
    "InternalError",
    "Join",
    "LimitError",
    "LinearGradient",
    "LogLevel",
    "MaskMode",
    "MissingFileError",
    "MissingGlyphWarning",
    "NoDeviceError",
    "OffscreenRenderTiming",
    "OutOfMemoryError",
    "OutputTransform",
    "OwnerError",
    "Paint",
    "Paints",
    "Paragraph",
    "ParagraphMetrics",
    "Path",
    "PathBuilder",
    "PathLike",
    "PatternPaint",
    "PipelineBuild",
    "PipelineInfo",
    "PixelFormat",
    "PlanarFormat",
    "PointLight",
    "PresentMode",
    "RadialGradient",
    "RasterCause",
    "Rasterized",
    "Rect",
    "Renderer",
    "Sampling",
    "Scene",
    "Shader",
    "ShapeError",
    "ShapedLine",
    "Span",
    "SpotLight",
    "Step",
    "StepGradient",
    "StepKind",
    "SvgWarning",
    "SweepGradient",
    "Target",
    "TextAlign",
    "TextDirection",
    "TextLine",
    "TextPosition",
    "Transform",
    "TransformLike",
    "UnsupportedError",
    "Vectors",
    "Verb",
    "VersionError",
    "View",
    "VulkanAccess",
    "VulkanDevice",
    "VulkanRequirements",
    "WaitTimeoutError",
    "Window",
    "WindowLostError",
    "WindowSystem",
    "YuvMatrix",
    "YuvRange",
    "limits",
    "set_log_level",
    "unit_colors",
    "vulkan_requirements",
]

__version__: str = _abi.touchup_version_string().decode()

if _abi.touchup_version() != _abi.VERSION:
    raise VersionError(f"the native library is version {__version__}, which this package was not built with")

_shorten(map(globals().get, __all__))

# Tracebacks and pickles name these as users import them, whichever file they move to.
for _public in map(globals().get, __all__):
    if isinstance(_public, type) and issubclass(
        _public, Error | Warning | Scene | Path | Font | Image | Shader | Filter
    ):
        _public.__module__ = __name__
