# Generated from include/touchup.h by `make header`. Do not edit.
# fmt: off
# ruff: noqa: E501, RUF100
"""The C ABI. A function that returns a status in C raises here instead."""

import ctypes
from typing import Literal

from ._library import checked, infallible

NUL_TERMINATED = ctypes.c_size_t(-1).value
WHOLE_TARGET = ctypes.c_size_t(-1).value
WAIT_FOREVER = ctypes.c_uint64(-1).value
NO_WRAP = (-1.0)
VERSION_MAJOR = 0
VERSION_MINOR = 1
VERSION_PATCH = 0
VERSION = (((VERSION_MAJOR << 20) | (VERSION_MINOR << 10)) | VERSION_PATCH)

ALPHA_MODE_PREMULTIPLIED = 0
ALPHA_MODE_STRAIGHT = 1
ALPHA_MODE_OPAQUE = 2
AlphaMode = Literal['premultiplied', 'straight', 'opaque']
ALPHA_MODE_NAMES: dict[AlphaMode, int] = {'premultiplied': ALPHA_MODE_PREMULTIPLIED, 'straight': ALPHA_MODE_STRAIGHT, 'opaque': ALPHA_MODE_OPAQUE}

BACKEND_AUTO = 0
BACKEND_GPU = 1
BACKEND_CPU = 2
Backend = Literal['auto', 'gpu', 'cpu']
BACKEND_NAMES: dict[Backend, int] = {'auto': BACKEND_AUTO, 'gpu': BACKEND_GPU, 'cpu': BACKEND_CPU}

BLEND_MODE_NORMAL = 0
BLEND_MODE_MULTIPLY = 1
BLEND_MODE_SCREEN = 2
BLEND_MODE_OVERLAY = 3
BLEND_MODE_DARKEN = 4
BLEND_MODE_LIGHTEN = 5
BLEND_MODE_COLOR_DODGE = 6
BLEND_MODE_COLOR_BURN = 7
BLEND_MODE_HARD_LIGHT = 8
BLEND_MODE_SOFT_LIGHT = 9
BLEND_MODE_DIFFERENCE = 10
BLEND_MODE_EXCLUSION = 11
BLEND_MODE_HUE = 12
BLEND_MODE_SATURATION = 13
BLEND_MODE_COLOR = 14
BLEND_MODE_LUMINOSITY = 15
BLEND_MODE_CLEAR = 16
BLEND_MODE_COPY = 17
BLEND_MODE_DESTINATION = 18
BLEND_MODE_DESTINATION_OVER = 19
BLEND_MODE_SOURCE_IN = 20
BLEND_MODE_DESTINATION_IN = 21
BLEND_MODE_SOURCE_OUT = 22
BLEND_MODE_DESTINATION_OUT = 23
BLEND_MODE_SOURCE_ATOP = 24
BLEND_MODE_DESTINATION_ATOP = 25
BLEND_MODE_XOR = 26
BLEND_MODE_PLUS = 27
BLEND_MODE_DISJOINT_OVER = 28
BlendMode = Literal['normal', 'multiply', 'screen', 'overlay', 'darken', 'lighten', 'color-dodge', 'color-burn', 'hard-light', 'soft-light', 'difference', 'exclusion', 'hue', 'saturation', 'color', 'luminosity', 'clear', 'copy', 'destination', 'destination-over', 'source-in', 'destination-in', 'source-out', 'destination-out', 'source-atop', 'destination-atop', 'xor', 'plus', 'disjoint-over']
BLEND_MODE_NAMES: dict[BlendMode, int] = {'normal': BLEND_MODE_NORMAL, 'multiply': BLEND_MODE_MULTIPLY, 'screen': BLEND_MODE_SCREEN, 'overlay': BLEND_MODE_OVERLAY, 'darken': BLEND_MODE_DARKEN, 'lighten': BLEND_MODE_LIGHTEN, 'color-dodge': BLEND_MODE_COLOR_DODGE, 'color-burn': BLEND_MODE_COLOR_BURN, 'hard-light': BLEND_MODE_HARD_LIGHT, 'soft-light': BLEND_MODE_SOFT_LIGHT, 'difference': BLEND_MODE_DIFFERENCE, 'exclusion': BLEND_MODE_EXCLUSION, 'hue': BLEND_MODE_HUE, 'saturation': BLEND_MODE_SATURATION, 'color': BLEND_MODE_COLOR, 'luminosity': BLEND_MODE_LUMINOSITY, 'clear': BLEND_MODE_CLEAR, 'copy': BLEND_MODE_COPY, 'destination': BLEND_MODE_DESTINATION, 'destination-over': BLEND_MODE_DESTINATION_OVER, 'source-in': BLEND_MODE_SOURCE_IN, 'destination-in': BLEND_MODE_DESTINATION_IN, 'source-out': BLEND_MODE_SOURCE_OUT, 'destination-out': BLEND_MODE_DESTINATION_OUT, 'source-atop': BLEND_MODE_SOURCE_ATOP, 'destination-atop': BLEND_MODE_DESTINATION_ATOP, 'xor': BLEND_MODE_XOR, 'plus': BLEND_MODE_PLUS, 'disjoint-over': BLEND_MODE_DISJOINT_OVER}

BLEND_SPACE_SRGB = 0
BLEND_SPACE_LINEAR = 1
BlendSpace = Literal['srgb', 'linear']
BLEND_SPACE_NAMES: dict[BlendSpace, int] = {'srgb': BLEND_SPACE_SRGB, 'linear': BLEND_SPACE_LINEAR}

CAP_BUTT = 0
CAP_ROUND = 1
CAP_SQUARE = 2
Cap = Literal['butt', 'round', 'square']
CAP_NAMES: dict[Cap, int] = {'butt': CAP_BUTT, 'round': CAP_ROUND, 'square': CAP_SQUARE}

CARET_MOVE_LEFT = 0
CARET_MOVE_RIGHT = 1
CARET_MOVE_UP = 2
CARET_MOVE_DOWN = 3
CARET_MOVE_WORD_LEFT = 4
CARET_MOVE_WORD_RIGHT = 5
CARET_MOVE_LINE_START = 6
CARET_MOVE_LINE_END = 7
CaretMove = Literal['left', 'right', 'up', 'down', 'word-left', 'word-right', 'line-start', 'line-end']
CARET_MOVE_NAMES: dict[CaretMove, int] = {'left': CARET_MOVE_LEFT, 'right': CARET_MOVE_RIGHT, 'up': CARET_MOVE_UP, 'down': CARET_MOVE_DOWN, 'word-left': CARET_MOVE_WORD_LEFT, 'word-right': CARET_MOVE_WORD_RIGHT, 'line-start': CARET_MOVE_LINE_START, 'line-end': CARET_MOVE_LINE_END}

CHANNEL_RED = 0
CHANNEL_GREEN = 1
CHANNEL_BLUE = 2
CHANNEL_ALPHA = 3
Channel = Literal['red', 'green', 'blue', 'alpha']
CHANNEL_NAMES: dict[Channel, int] = {'red': CHANNEL_RED, 'green': CHANNEL_GREEN, 'blue': CHANNEL_BLUE, 'alpha': CHANNEL_ALPHA}

CHROMA_SITING_LEFT = 0
CHROMA_SITING_CENTER = 1
CHROMA_SITING_TOP_LEFT = 2
CHROMA_SITING_TOP = 3
CHROMA_SITING_BOTTOM_LEFT = 4
CHROMA_SITING_BOTTOM = 5
ChromaSiting = Literal['left', 'center', 'top-left', 'top', 'bottom-left', 'bottom']
CHROMA_SITING_NAMES: dict[ChromaSiting, int] = {'left': CHROMA_SITING_LEFT, 'center': CHROMA_SITING_CENTER, 'top-left': CHROMA_SITING_TOP_LEFT, 'top': CHROMA_SITING_TOP, 'bottom-left': CHROMA_SITING_BOTTOM_LEFT, 'bottom': CHROMA_SITING_BOTTOM}

COLOR_TYPE_RGBA8 = 0
COLOR_TYPE_RGBA8_PREMULTIPLIED = 1
COLOR_TYPE_FLOAT = 2
ColorType = Literal['rgba8', 'rgba8-premultiplied', 'float']
COLOR_TYPE_NAMES: dict[ColorType, int] = {'rgba8': COLOR_TYPE_RGBA8, 'rgba8-premultiplied': COLOR_TYPE_RGBA8_PREMULTIPLIED, 'float': COLOR_TYPE_FLOAT}

EDGE_MODE_DUPLICATE = 0
EDGE_MODE_WRAP = 1
EDGE_MODE_NONE = 2
EdgeMode = Literal['duplicate', 'wrap', 'none']
EDGE_MODE_NAMES: dict[EdgeMode, int] = {'duplicate': EDGE_MODE_DUPLICATE, 'wrap': EDGE_MODE_WRAP, 'none': EDGE_MODE_NONE}

EXTEND_PAD = 0
EXTEND_REPEAT = 1
EXTEND_REFLECT = 2
EXTEND_NONE = 3
Extend = Literal['pad', 'repeat', 'reflect', 'none']
EXTEND_NAMES: dict[Extend, int] = {'pad': EXTEND_PAD, 'repeat': EXTEND_REPEAT, 'reflect': EXTEND_REFLECT, 'none': EXTEND_NONE}

FILL_RULE_NON_ZERO = 0
FILL_RULE_EVEN_ODD = 1
FillRule = Literal['nonzero', 'evenodd']
FILL_RULE_NAMES: dict[FillRule, int] = {'nonzero': FILL_RULE_NON_ZERO, 'evenodd': FILL_RULE_EVEN_ODD}

FILTER_INPUT_PREVIOUS = -1
FILTER_INPUT_SOURCE = -2
FILTER_INPUT_SOURCE_ALPHA = -3
FilterInput = Literal['previous', 'source', 'source-alpha']
FILTER_INPUT_NAMES: dict[FilterInput, int] = {'previous': FILTER_INPUT_PREVIOUS, 'source': FILTER_INPUT_SOURCE, 'source-alpha': FILTER_INPUT_SOURCE_ALPHA}

FONT_STYLE_NORMAL = 0
FONT_STYLE_ITALIC = 1
FontStyle = Literal['normal', 'italic']
FONT_STYLE_NAMES: dict[FontStyle, int] = {'normal': FONT_STYLE_NORMAL, 'italic': FONT_STYLE_ITALIC}

FUNCTION_KIND_IDENTITY = 0
FUNCTION_KIND_TABLE = 1
FUNCTION_KIND_DISCRETE = 2
FUNCTION_KIND_GAMMA = 3
FunctionKind = Literal['identity', 'table', 'discrete', 'gamma']
FUNCTION_KIND_NAMES: dict[FunctionKind, int] = {'identity': FUNCTION_KIND_IDENTITY, 'table': FUNCTION_KIND_TABLE, 'discrete': FUNCTION_KIND_DISCRETE, 'gamma': FUNCTION_KIND_GAMMA}

INDEX_TYPE_UINT32 = 0
INDEX_TYPE_UINT16 = 1
IndexType = Literal['uint32', 'uint16']
INDEX_TYPE_NAMES: dict[IndexType, int] = {'uint32': INDEX_TYPE_UINT32, 'uint16': INDEX_TYPE_UINT16}

INK_COLOR = 0
INK_LINEAR = 1
INK_RADIAL = 2
Ink = Literal['color', 'linear', 'radial']
INK_NAMES: dict[Ink, int] = {'color': INK_COLOR, 'linear': INK_LINEAR, 'radial': INK_RADIAL}

JOIN_MITER = 0
JOIN_ROUND = 1
JOIN_BEVEL = 2
JOIN_MITER_CLIP = 3
Join = Literal['miter', 'round', 'bevel', 'miter-clip']
JOIN_NAMES: dict[Join, int] = {'miter': JOIN_MITER, 'round': JOIN_ROUND, 'bevel': JOIN_BEVEL, 'miter-clip': JOIN_MITER_CLIP}

LIGHT_DISTANT = 0
LIGHT_POINT = 1
LIGHT_SPOT = 2
Light = Literal['distant', 'point', 'spot']
LIGHT_NAMES: dict[Light, int] = {'distant': LIGHT_DISTANT, 'point': LIGHT_POINT, 'spot': LIGHT_SPOT}

LOG_LEVEL_ERROR = 1
LOG_LEVEL_WARNING = 2
LOG_LEVEL_INFO = 3
LOG_LEVEL_DEBUG = 4
LogLevel = Literal['error', 'warning', 'info', 'debug']
LOG_LEVEL_NAMES: dict[LogLevel, int] = {'error': LOG_LEVEL_ERROR, 'warning': LOG_LEVEL_WARNING, 'info': LOG_LEVEL_INFO, 'debug': LOG_LEVEL_DEBUG}

MASK_MODE_ALPHA = 0
MASK_MODE_LUMINANCE = 1
MaskMode = Literal['alpha', 'luminance']
MASK_MODE_NAMES: dict[MaskMode, int] = {'alpha': MASK_MODE_ALPHA, 'luminance': MASK_MODE_LUMINANCE}

OUTPUT_TRANSFORM_NORMAL = 0
OUTPUT_TRANSFORM_ROTATE90 = 1
OUTPUT_TRANSFORM_ROTATE180 = 2
OUTPUT_TRANSFORM_ROTATE270 = 3
OUTPUT_TRANSFORM_FLIPPED = 4
OUTPUT_TRANSFORM_FLIPPED90 = 5
OUTPUT_TRANSFORM_FLIPPED180 = 6
OUTPUT_TRANSFORM_FLIPPED270 = 7
OutputTransform = Literal['normal', 'rotate90', 'rotate180', 'rotate270', 'flipped', 'flipped90', 'flipped180', 'flipped270']
OUTPUT_TRANSFORM_NAMES: dict[OutputTransform, int] = {'normal': OUTPUT_TRANSFORM_NORMAL, 'rotate90': OUTPUT_TRANSFORM_ROTATE90, 'rotate180': OUTPUT_TRANSFORM_ROTATE180, 'rotate270': OUTPUT_TRANSFORM_ROTATE270, 'flipped': OUTPUT_TRANSFORM_FLIPPED, 'flipped90': OUTPUT_TRANSFORM_FLIPPED90, 'flipped180': OUTPUT_TRANSFORM_FLIPPED180, 'flipped270': OUTPUT_TRANSFORM_FLIPPED270}

PATH_OPERATION_UNION = 0
PATH_OPERATION_INTERSECTION = 1
PATH_OPERATION_DIFFERENCE = 2
PATH_OPERATION_XOR = 3
PathOperation = Literal['union', 'intersection', 'difference', 'xor']
PATH_OPERATION_NAMES: dict[PathOperation, int] = {'union': PATH_OPERATION_UNION, 'intersection': PATH_OPERATION_INTERSECTION, 'difference': PATH_OPERATION_DIFFERENCE, 'xor': PATH_OPERATION_XOR}

PIPELINE_BUILD_AUTO = 0
PIPELINE_BUILD_AHEAD = 1
PIPELINE_BUILD_BACKGROUND = 2
PIPELINE_BUILD_ON_DEMAND = 3
PipelineBuild = Literal['auto', 'ahead', 'background', 'on-demand']
PIPELINE_BUILD_NAMES: dict[PipelineBuild, int] = {'auto': PIPELINE_BUILD_AUTO, 'ahead': PIPELINE_BUILD_AHEAD, 'background': PIPELINE_BUILD_BACKGROUND, 'on-demand': PIPELINE_BUILD_ON_DEMAND}

PIXEL_FORMAT_RGBA8 = 0
PIXEL_FORMAT_BGRA8 = 1
PIXEL_FORMAT_RGB10A2 = 2
PIXEL_FORMAT_BGR10A2 = 3
PIXEL_FORMAT_RGBA16 = 4
PIXEL_FORMAT_RGBA16_FLOAT = 5
PIXEL_FORMAT_RG11B10_FLOAT = 6
PixelFormat = Literal['rgba8', 'bgra8', 'rgb10a2', 'bgr10a2', 'rgba16', 'rgba16-float', 'rg11b10-float']
PIXEL_FORMAT_NAMES: dict[PixelFormat, int] = {'rgba8': PIXEL_FORMAT_RGBA8, 'bgra8': PIXEL_FORMAT_BGRA8, 'rgb10a2': PIXEL_FORMAT_RGB10A2, 'bgr10a2': PIXEL_FORMAT_BGR10A2, 'rgba16': PIXEL_FORMAT_RGBA16, 'rgba16-float': PIXEL_FORMAT_RGBA16_FLOAT, 'rg11b10-float': PIXEL_FORMAT_RG11B10_FLOAT}

PLANAR_FORMAT_NV12 = 0
PLANAR_FORMAT_P010 = 1
PLANAR_FORMAT_YUV420 = 2
PLANAR_FORMAT_RGB565 = 3
PlanarFormat = Literal['nv12', 'p010', 'yuv420', 'rgb565']
PLANAR_FORMAT_NAMES: dict[PlanarFormat, int] = {'nv12': PLANAR_FORMAT_NV12, 'p010': PLANAR_FORMAT_P010, 'yuv420': PLANAR_FORMAT_YUV420, 'rgb565': PLANAR_FORMAT_RGB565}

POSITION_FRONT = 0
POSITION_BACK = 1
POSITION_ABOVE = 2
POSITION_BELOW = 3
Position = Literal['front', 'back', 'above', 'below']
POSITION_NAMES: dict[Position, int] = {'front': POSITION_FRONT, 'back': POSITION_BACK, 'above': POSITION_ABOVE, 'below': POSITION_BELOW}

POSITION_TYPE_FLOAT = 0
POSITION_TYPE_DOUBLE = 1
PositionType = Literal['float', 'double']
POSITION_TYPE_NAMES: dict[PositionType, int] = {'float': POSITION_TYPE_FLOAT, 'double': POSITION_TYPE_DOUBLE}

PRESENT_MODE_FIFO = 0
PRESENT_MODE_MAILBOX = 1
PRESENT_MODE_IMMEDIATE = 2
PresentMode = Literal['fifo', 'mailbox', 'immediate']
PRESENT_MODE_NAMES: dict[PresentMode, int] = {'fifo': PRESENT_MODE_FIFO, 'mailbox': PRESENT_MODE_MAILBOX, 'immediate': PRESENT_MODE_IMMEDIATE}

PRIMARIES_SRGB = 0
PRIMARIES_DISPLAY_P3 = 1
PRIMARIES_BT2020 = 2
Primaries = Literal['srgb', 'display-p3', 'bt2020']
PRIMARIES_NAMES: dict[Primaries, int] = {'srgb': PRIMARIES_SRGB, 'display-p3': PRIMARIES_DISPLAY_P3, 'bt2020': PRIMARIES_BT2020}

PRIMITIVE_BLUR = 0
PRIMITIVE_DROP_SHADOW = 1
PRIMITIVE_COLOR_MATRIX = 2
PRIMITIVE_OFFSET = 3
PRIMITIVE_FLOOD = 4
PRIMITIVE_MERGE = 5
PRIMITIVE_BLEND = 6
PRIMITIVE_ARITHMETIC = 7
PRIMITIVE_ERODE = 8
PRIMITIVE_DILATE = 9
PRIMITIVE_CONVOLVE = 10
PRIMITIVE_TRANSFER = 11
PRIMITIVE_TURBULENCE = 12
PRIMITIVE_DISPLACE = 13
PRIMITIVE_LIGHTING = 14
PRIMITIVE_TILE = 15
PRIMITIVE_PICTURE = 16
PRIMITIVE_PREMULTIPLIED_MATRIX = 17
Primitive = Literal['blur', 'drop-shadow', 'color-matrix', 'offset', 'flood', 'merge', 'blend', 'arithmetic', 'erode', 'dilate', 'convolve', 'transfer', 'turbulence', 'displace', 'lighting', 'tile', 'picture', 'premultiplied-matrix']
PRIMITIVE_NAMES: dict[Primitive, int] = {'blur': PRIMITIVE_BLUR, 'drop-shadow': PRIMITIVE_DROP_SHADOW, 'color-matrix': PRIMITIVE_COLOR_MATRIX, 'offset': PRIMITIVE_OFFSET, 'flood': PRIMITIVE_FLOOD, 'merge': PRIMITIVE_MERGE, 'blend': PRIMITIVE_BLEND, 'arithmetic': PRIMITIVE_ARITHMETIC, 'erode': PRIMITIVE_ERODE, 'dilate': PRIMITIVE_DILATE, 'convolve': PRIMITIVE_CONVOLVE, 'transfer': PRIMITIVE_TRANSFER, 'turbulence': PRIMITIVE_TURBULENCE, 'displace': PRIMITIVE_DISPLACE, 'lighting': PRIMITIVE_LIGHTING, 'tile': PRIMITIVE_TILE, 'picture': PRIMITIVE_PICTURE, 'premultiplied-matrix': PRIMITIVE_PREMULTIPLIED_MATRIX}

PROFILE_OFF = 0
PROFILE_ON = 1
PROFILE_STAGES = 2
Profile = Literal['off', 'on', 'stages']
PROFILE_NAMES: dict[Profile, int] = {'off': PROFILE_OFF, 'on': PROFILE_ON, 'stages': PROFILE_STAGES}

RASTER_CAUSE_FILTER = 0
RASTER_CAUSE_BACKDROP = 1
RASTER_CAUSE_OPERATOR = 2
RASTER_CAUSE_PERSPECTIVE = 3
RASTER_CAUSE_MESH = 4
RASTER_CAUSE_PAINT = 5
RasterCause = Literal['filter', 'backdrop', 'operator', 'perspective', 'mesh', 'paint']
RASTER_CAUSE_NAMES: dict[RasterCause, int] = {'filter': RASTER_CAUSE_FILTER, 'backdrop': RASTER_CAUSE_BACKDROP, 'operator': RASTER_CAUSE_OPERATOR, 'perspective': RASTER_CAUSE_PERSPECTIVE, 'mesh': RASTER_CAUSE_MESH, 'paint': RASTER_CAUSE_PAINT}

ROUTE_MODE_AUTO = 0
ROUTE_MODE_ON = 1
ROUTE_MODE_OFF = 2
RouteMode = Literal['auto', 'on', 'off']
ROUTE_MODE_NAMES: dict[RouteMode, int] = {'auto': ROUTE_MODE_AUTO, 'on': ROUTE_MODE_ON, 'off': ROUTE_MODE_OFF}

SAMPLING_NEAREST = 0
SAMPLING_BILINEAR = 1
SAMPLING_BICUBIC = 2
SAMPLING_PLAIN_BILINEAR = 3
Sampling = Literal['nearest', 'bilinear', 'bicubic', 'plain-bilinear']
SAMPLING_NAMES: dict[Sampling, int] = {'nearest': SAMPLING_NEAREST, 'bilinear': SAMPLING_BILINEAR, 'bicubic': SAMPLING_BICUBIC, 'plain-bilinear': SAMPLING_PLAIN_BILINEAR}

SNAPPING_OFF = 0
SNAPPING_EDGES = 1
SNAPPING_SIZE = 2
Snapping = Literal['off', 'edges', 'size']
SNAPPING_NAMES: dict[Snapping, int] = {'off': SNAPPING_OFF, 'edges': SNAPPING_EDGES, 'size': SNAPPING_SIZE}

STEP_KIND_FILL = 0
STEP_KIND_STROKE = 1
STEP_KIND_TEXT = 2
STEP_KIND_IMAGE = 3
STEP_KIND_PUSH = 4
STEP_KIND_MASK = 5
STEP_KIND_POP = 6
StepKind = Literal['fill', 'stroke', 'text', 'image', 'push', 'mask', 'pop']
STEP_KIND_NAMES: dict[StepKind, int] = {'fill': STEP_KIND_FILL, 'stroke': STEP_KIND_STROKE, 'text': STEP_KIND_TEXT, 'image': STEP_KIND_IMAGE, 'push': STEP_KIND_PUSH, 'mask': STEP_KIND_MASK, 'pop': STEP_KIND_POP}

TARGET_KIND_OFFSCREEN = 0
TARGET_KIND_HOST_MEMORY = 1
TARGET_KIND_VULKAN = 2
TARGET_KIND_VULKAN_OVERLAY = 3
TARGET_KIND_EXPORTED = 4
TARGET_KIND_WINDOW = 5
TARGET_KIND_DMABUF = 6
TargetKind = Literal['offscreen', 'host-memory', 'vulkan', 'vulkan-overlay', 'exported', 'window', 'dmabuf']
TARGET_KIND_NAMES: dict[TargetKind, int] = {'offscreen': TARGET_KIND_OFFSCREEN, 'host-memory': TARGET_KIND_HOST_MEMORY, 'vulkan': TARGET_KIND_VULKAN, 'vulkan-overlay': TARGET_KIND_VULKAN_OVERLAY, 'exported': TARGET_KIND_EXPORTED, 'window': TARGET_KIND_WINDOW, 'dmabuf': TARGET_KIND_DMABUF}

TEXT_ALIGN_START = 0
TEXT_ALIGN_END = 1
TEXT_ALIGN_LEFT = 2
TEXT_ALIGN_CENTER = 3
TEXT_ALIGN_RIGHT = 4
TEXT_ALIGN_JUSTIFY = 5
TextAlign = Literal['start', 'end', 'left', 'center', 'right', 'justify']
TEXT_ALIGN_NAMES: dict[TextAlign, int] = {'start': TEXT_ALIGN_START, 'end': TEXT_ALIGN_END, 'left': TEXT_ALIGN_LEFT, 'center': TEXT_ALIGN_CENTER, 'right': TEXT_ALIGN_RIGHT, 'justify': TEXT_ALIGN_JUSTIFY}

TEXT_DIRECTION_AUTO = 0
TEXT_DIRECTION_LTR = 1
TEXT_DIRECTION_RTL = 2
TextDirection = Literal['auto', 'ltr', 'rtl']
TEXT_DIRECTION_NAMES: dict[TextDirection, int] = {'auto': TEXT_DIRECTION_AUTO, 'ltr': TEXT_DIRECTION_LTR, 'rtl': TEXT_DIRECTION_RTL}

TRANSFER_AUTO = 0
TRANSFER_SRGB = 1
TRANSFER_LINEAR = 2
TRANSFER_PQ = 3
Transfer = Literal['auto', 'srgb', 'linear', 'pq']
TRANSFER_NAMES: dict[Transfer, int] = {'auto': TRANSFER_AUTO, 'srgb': TRANSFER_SRGB, 'linear': TRANSFER_LINEAR, 'pq': TRANSFER_PQ}

VERB_MOVE = 0
VERB_LINE = 1
VERB_QUAD = 2
VERB_CUBIC = 3
VERB_CLOSE = 4
Verb = Literal['move', 'line', 'quad', 'cubic', 'close']
VERB_NAMES: dict[Verb, int] = {'move': VERB_MOVE, 'line': VERB_LINE, 'quad': VERB_QUAD, 'cubic': VERB_CUBIC, 'close': VERB_CLOSE}

WIDTH_UNITS_SCENE = 0
WIDTH_UNITS_PIXELS = 1
WidthUnits = Literal['scene', 'pixels']
WIDTH_UNITS_NAMES: dict[WidthUnits, int] = {'scene': WIDTH_UNITS_SCENE, 'pixels': WIDTH_UNITS_PIXELS}

WINDOW_SYSTEM_XLIB = 0
WINDOW_SYSTEM_XCB = 1
WINDOW_SYSTEM_WAYLAND = 2
WINDOW_SYSTEM_WIN32 = 3
WINDOW_SYSTEM_APPKIT = 4
WindowSystem = Literal['xlib', 'xcb', 'wayland', 'win32', 'appkit']
WINDOW_SYSTEM_NAMES: dict[WindowSystem, int] = {'xlib': WINDOW_SYSTEM_XLIB, 'xcb': WINDOW_SYSTEM_XCB, 'wayland': WINDOW_SYSTEM_WAYLAND, 'win32': WINDOW_SYSTEM_WIN32, 'appkit': WINDOW_SYSTEM_APPKIT}

YUV_MATRIX_BT709 = 0
YUV_MATRIX_BT601 = 1
YUV_MATRIX_BT2020 = 2
YuvMatrix = Literal['bt709', 'bt601', 'bt2020']
YUV_MATRIX_NAMES: dict[YuvMatrix, int] = {'bt709': YUV_MATRIX_BT709, 'bt601': YUV_MATRIX_BT601, 'bt2020': YUV_MATRIX_BT2020}

YUV_RANGE_LIMITED = 0
YUV_RANGE_FULL = 1
YuvRange = Literal['limited', 'full']
YUV_RANGE_NAMES: dict[YuvRange, int] = {'limited': YUV_RANGE_LIMITED, 'full': YUV_RANGE_FULL}

STATUS_OK = 0
STATUS_INVALID_ARGUMENT = 1
STATUS_NULL_POINTER = 2
STATUS_NULL_HANDLE = 3
STATUS_STALE_HANDLE = 4
STATUS_WRONG_KIND = 5
STATUS_WRONG_OWNER = 6
STATUS_BUFFER_TOO_SMALL = 7
STATUS_LIMIT_EXCEEDED = 8
STATUS_INVALID_FONT = 9
STATUS_INVALID_DATA = 10
STATUS_VERSION_MISMATCH = 11
STATUS_NO_DEVICE = 12
STATUS_OUT_OF_MEMORY = 13
STATUS_DEVICE_LOST = 14
STATUS_TIMEOUT = 15
STATUS_IO = 16
STATUS_INTERNAL = 17
STATUS_UNSUPPORTED = 18
STATUS_WINDOW_LOST = 19
STATUS_CANCELLED = 20
Status = Literal['ok', 'invalid-argument', 'null-pointer', 'null-handle', 'stale-handle', 'wrong-kind', 'wrong-owner', 'buffer-too-small', 'limit-exceeded', 'invalid-font', 'invalid-data', 'version-mismatch', 'no-device', 'out-of-memory', 'device-lost', 'timeout', 'io', 'internal', 'unsupported', 'window-lost', 'cancelled']
STATUS_NAMES: dict[Status, int] = {'ok': STATUS_OK, 'invalid-argument': STATUS_INVALID_ARGUMENT, 'null-pointer': STATUS_NULL_POINTER, 'null-handle': STATUS_NULL_HANDLE, 'stale-handle': STATUS_STALE_HANDLE, 'wrong-kind': STATUS_WRONG_KIND, 'wrong-owner': STATUS_WRONG_OWNER, 'buffer-too-small': STATUS_BUFFER_TOO_SMALL, 'limit-exceeded': STATUS_LIMIT_EXCEEDED, 'invalid-font': STATUS_INVALID_FONT, 'invalid-data': STATUS_INVALID_DATA, 'version-mismatch': STATUS_VERSION_MISMATCH, 'no-device': STATUS_NO_DEVICE, 'out-of-memory': STATUS_OUT_OF_MEMORY, 'device-lost': STATUS_DEVICE_LOST, 'timeout': STATUS_TIMEOUT, 'io': STATUS_IO, 'internal': STATUS_INTERNAL, 'unsupported': STATUS_UNSUPPORTED, 'window-lost': STATUS_WINDOW_LOST, 'cancelled': STATUS_CANCELLED}

TouchupLogCallback = ctypes.CFUNCTYPE(None, ctypes.c_uint32, ctypes.c_char_p, ctypes.c_void_p)
TouchupVulkanFunction = ctypes.CFUNCTYPE(None)
TouchupQueueCallback = ctypes.CFUNCTYPE(None, ctypes.c_void_p)
TouchupReleaseCallback = ctypes.CFUNCTYPE(None, ctypes.c_void_p)
TouchupStepCallback = ctypes.CFUNCTYPE(ctypes.c_uint32, ctypes.c_void_p, ctypes.c_void_p)


class TouchupVulkanDevice(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('size', ctypes.c_size_t),
        ('instance', ctypes.c_void_p),
        ('physical_device', ctypes.c_void_p),
        ('device', ctypes.c_void_p),
        ('queue_family', ctypes.c_uint32),
        ('queue_index', ctypes.c_uint32),
        ('extensions', ctypes.c_void_p),
        ('extension_count', ctypes.c_size_t),
        ('get_instance_proc_addr', ctypes.c_void_p),
        ('lock_queue', ctypes.c_void_p),
        ('unlock_queue', ctypes.c_void_p),
        ('user_data', ctypes.c_void_p),
    )


_vulkan_device = TouchupVulkanDevice(ctypes.sizeof(TouchupVulkanDevice), None, None, None, 0, 0, None, 0, None, None, None, None,)


def vulkan_device() -> TouchupVulkanDevice:
    return TouchupVulkanDevice.from_buffer_copy(_vulkan_device)


class TouchupRendererOptions(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('size', ctypes.c_size_t),
        ('backend', ctypes.c_uint32),
        ('threads', ctypes.c_uint32),
        ('initial_buffer_bytes', ctypes.c_uint64),
        ('max_buffer_bytes', ctypes.c_uint64),
        ('memory_budget', ctypes.c_uint64),
        ('low_power', ctypes.c_uint32),
        ('vendor_id', ctypes.c_uint32),
        ('device_id', ctypes.c_uint32),
        ('pipeline_build', ctypes.c_uint32),
        ('pipeline_cache', ctypes.c_char_p),
        ('vulkan', ctypes.c_void_p),
        ('host_cache_budget', ctypes.c_uint64),
        ('drm_device', ctypes.c_uint64),
    )


_renderer_options = TouchupRendererOptions(ctypes.sizeof(TouchupRendererOptions), BACKEND_AUTO, 0, 0, 0, 0, 0, 0, 0, PIPELINE_BUILD_AUTO, None,      None, 0, 0,)


def renderer_options() -> TouchupRendererOptions:
    return TouchupRendererOptions.from_buffer_copy(_renderer_options)


class TouchupRenderer(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('id', ctypes.c_uint64),
    )


class TouchupRendererInfo(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('backend', ctypes.c_uint32),
        ('threads', ctypes.c_uint32),
        ('device_name', ctypes.c_char * 256),
        ('vendor_id', ctypes.c_uint32),
        ('device_id', ctypes.c_uint32),
        ('drm_device', ctypes.c_uint64),
    )


class TouchupFrameMetrics(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('tracked_chunks', ctypes.c_size_t),
        ('upload_in_flight_bytes', ctypes.c_uint64),
        ('pending_frame_submissions', ctypes.c_uint32),
        ('has_completion_timestamp', ctypes.c_bool),
        ('last_submission_id', ctypes.c_uint64),
        ('submission_timestamp_ns', ctypes.c_uint64),
        ('completion_timestamp_ns', ctypes.c_uint64),
        ('derived_cache_gpu_bytes', ctypes.c_uint64),
        ('derived_cache_peak_gpu_bytes', ctypes.c_uint64),
        ('physical_buffer_bytes', ctypes.c_uint64),
        ('physical_texture_bytes', ctypes.c_uint64),
        ('physical_total_bytes', ctypes.c_uint64),
        ('physical_peak_bytes', ctypes.c_uint64),
        ('intermediate_pixels', ctypes.c_uint64),
    )


class TouchupScene(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('id', ctypes.c_uint64),
    )


class TouchupTarget(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('id', ctypes.c_uint64),
    )


class TouchupRect(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('x0', ctypes.c_int32),
        ('y0', ctypes.c_int32),
        ('x1', ctypes.c_int32),
        ('y1', ctypes.c_int32),
    )


class TouchupColor(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('r', ctypes.c_float),
        ('g', ctypes.c_float),
        ('b', ctypes.c_float),
        ('a', ctypes.c_float),
    )


class TouchupPixels(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('data', ctypes.c_void_p),
        ('length', ctypes.c_size_t),
        ('stride', ctypes.c_size_t),
    )


class TouchupVulkanSemaphore(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('semaphore', ctypes.c_uint64),
        ('value', ctypes.c_uint64),
        ('timeline', ctypes.c_uint32),
        ('reserved', ctypes.c_uint32),
    )


class TouchupVulkanAccess(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('size', ctypes.c_size_t),
        ('image', ctypes.c_uint64),
        ('old_layout', ctypes.c_uint32),
        ('new_layout', ctypes.c_uint32),
        ('waits', ctypes.c_void_p),
        ('wait_count', ctypes.c_size_t),
        ('signals', ctypes.c_void_p),
        ('signal_count', ctypes.c_size_t),
        ('unclipped', ctypes.c_uint32),
        ('reserved', ctypes.c_uint32),
    )


_vulkan_access = TouchupVulkanAccess(ctypes.sizeof(TouchupVulkanAccess), 0, 1, 1, None, 0, None, 0, 0, 0,)


def vulkan_access() -> TouchupVulkanAccess:
    return TouchupVulkanAccess.from_buffer_copy(_vulkan_access)


class TouchupDmabuf(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('id', ctypes.c_uint64),
    )


class TouchupRenderOptions(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('size', ctypes.c_size_t),
        ('wait', ctypes.c_uint32),
        ('full', ctypes.c_uint32),
        ('profile', ctypes.c_uint32),
        ('highlight', ctypes.c_uint32),
        ('pixels', TouchupPixels),
        ('age', ctypes.c_int32),
        ('max_rects', ctypes.c_uint32),
        ('vulkan', ctypes.c_void_p),
        ('interruptible', ctypes.c_uint64),
        ('dmabuf', TouchupDmabuf),
        ('wait_fd', ctypes.c_int32),
        ('reserved', ctypes.c_uint32),
    )


_render_options = TouchupRenderOptions(ctypes.sizeof(TouchupRenderOptions), 1, 0, PROFILE_OFF, 0, (None, 0, 0,), -1, 0, None, 0, (0,), -1, 0,)


def render_options() -> TouchupRenderOptions:
    return TouchupRenderOptions.from_buffer_copy(_render_options)


class TouchupFrame(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('id', ctypes.c_uint64),
    )


class TouchupOffscreenRenderTiming(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('damage_setup_us', ctypes.c_uint64),
        ('vello_submit_us', ctypes.c_uint64),
        ('copy_submit_us', ctypes.c_uint64),
        ('settle_wait_us', ctypes.c_uint64),
        ('full_attempts', ctypes.c_uint32),
        ('sparse_submissions', ctypes.c_uint32),
        ('damage_target_creations', ctypes.c_uint32),
        ('sparse_fine_tiles', ctypes.c_uint64),
        ('sparse_written_pixels', ctypes.c_uint64),
        ('coarse_prefix_pixels', ctypes.c_uint64),
        ('sparse_coarse_active_bins_submissions', ctypes.c_uint32),
        ('sparse_coarse_adaptive_submissions', ctypes.c_uint32),
        ('sparse_coarse_adaptive_dense_submissions', ctypes.c_uint32),
        ('sparse_coarse_native_bins', ctypes.c_uint64),
        ('sparse_coarse_selected_native_bins', ctypes.c_uint64),
        ('sparse_path_tile_bounds_submissions', ctypes.c_uint32),
        ('sparse_path_tile_bounds_tiles', ctypes.c_uint64),
        ('sparse_coarse_opaque_prune_submissions', ctypes.c_uint32),
        ('sparse_solid_fuse_submissions', ctypes.c_uint32),
        ('sparse_segment_row_mask_submissions', ctypes.c_uint32),
        ('canonical_segment_order_sparse_selected_attempts', ctypes.c_uint32),
        ('canonical_segment_order_full_selected_attempts', ctypes.c_uint32),
        ('area_ppt8_sparse_selected_attempts', ctypes.c_uint32),
        ('area_ppt8_full_selected_attempts', ctypes.c_uint32),
        ('clip_single_group_sparse_selected_attempts', ctypes.c_uint32),
        ('clip_single_group_full_selected_attempts', ctypes.c_uint32),
        ('sparse_fine_quad_skip_submissions', ctypes.c_uint32),
        ('sparse_fine_quad_total_quads', ctypes.c_uint64),
        ('sparse_fine_quad_active_quads', ctypes.c_uint64),
        ('sparse_fine_quad_skipped_quads', ctypes.c_uint64),
        ('gpu_timestamp_span_ns', ctypes.c_uint64),
        ('gpu_timestamp_pass_ns', ctypes.c_uint64),
        ('gpu_timestamp_pass_count', ctypes.c_uint32),
        ('gpu_timestamp_last_pass_ns', ctypes.c_uint64),
        ('gpu_timestamp_other_pass_ns', ctypes.c_uint64),
        ('gpu_timestamp_expected_submissions', ctypes.c_uint32),
        ('gpu_timestamp_sampled_submissions', ctypes.c_uint32),
        ('gpu_timestamp_missing_submissions', ctypes.c_uint32),
        ('gpu_dispatch_timestamp_expected_submissions', ctypes.c_uint32),
        ('gpu_dispatch_timestamp_sampled_submissions', ctypes.c_uint32),
        ('gpu_dispatch_timestamp_missing_submissions', ctypes.c_uint32),
        ('gpu_dispatch_timestamp_stale_submissions', ctypes.c_uint32),
        ('gpu_dispatch_timestamp_present_stages', ctypes.c_uint32),
        ('gpu_dispatch_timestamp_stage_duration_ns', ctypes.c_uint64 * 32),
        ('gpu_dispatch_timestamp_stage_dispatch_count', ctypes.c_uint32 * 32),
        ('gpu_dispatch_timestamp_unknown_duration_ns', ctypes.c_uint64),
        ('gpu_dispatch_timestamp_unknown_dispatch_count', ctypes.c_uint32),
        ('host_copy_us', ctypes.c_uint64),
        ('other_wait_us', ctypes.c_uint64),
    )


class TouchupPipelineInfo(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('missing', ctypes.c_uint32),
        ('stalls', ctypes.c_uint32),
        ('cached_bytes', ctypes.c_uint64),
    )


class TouchupColorSpace(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('transfer', ctypes.c_uint32),
        ('primaries', ctypes.c_uint32),
        ('white_nits', ctypes.c_uint32),
    )


class TouchupTargetOptions(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('size', ctypes.c_size_t),
        ('kind', ctypes.c_uint32),
        ('format', ctypes.c_uint32),
        ('alpha', ctypes.c_uint32),
        ('transform', ctypes.c_uint32),
        ('vulkan_format', ctypes.c_uint32),
        ('vulkan_usage', ctypes.c_uint32),
        ('color_space', TouchupColorSpace),
        ('blend_space', ctypes.c_uint32),
    )


_target_options = TouchupTargetOptions(ctypes.sizeof(TouchupTargetOptions), TARGET_KIND_OFFSCREEN, PIXEL_FORMAT_RGBA8,      ALPHA_MODE_PREMULTIPLIED, OUTPUT_TRANSFORM_NORMAL, 37, 0, (0, 0, 0,), BLEND_SPACE_SRGB,)


def target_options() -> TouchupTargetOptions:
    return TouchupTargetOptions.from_buffer_copy(_target_options)


class TouchupTargetInfo(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('width', ctypes.c_uint32),
        ('height', ctypes.c_uint32),
        ('kind', ctypes.c_uint32),
        ('format', ctypes.c_uint32),
        ('alpha', ctypes.c_uint32),
        ('transform', ctypes.c_uint32),
        ('last_submission_id', ctypes.c_uint64),
        ('color_space', TouchupColorSpace),
        ('blend_space', ctypes.c_uint32),
    )


class TouchupImage(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('id', ctypes.c_uint64),
    )


class TouchupFrameInfo(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('submission_id', ctypes.c_uint64),
        ('damage_count', ctypes.c_size_t),
        ('damage_pixels', ctypes.c_uint64),
        ('full', ctypes.c_uint32),
        ('waited', ctypes.c_uint32),
        ('profiled', ctypes.c_uint32),
        ('presented', ctypes.c_uint32),
    )


class TouchupCanvasOptions(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('size', ctypes.c_size_t),
        ('background', TouchupColor),
        ('format', ctypes.c_uint32),
        ('alpha', ctypes.c_uint32),
        ('color_space', TouchupColorSpace),
        ('blend_space', ctypes.c_uint32),
    )


_canvas_options = TouchupCanvasOptions(ctypes.sizeof(TouchupCanvasOptions), (0, 0, 0, 0,), PIXEL_FORMAT_RGBA8, ALPHA_MODE_PREMULTIPLIED,      (0, 0, 0,), BLEND_SPACE_SRGB,)


def canvas_options() -> TouchupCanvasOptions:
    return TouchupCanvasOptions.from_buffer_copy(_canvas_options)


class TouchupCanvas(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('id', ctypes.c_uint64),
    )


class TouchupTransform(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('a', ctypes.c_double),
        ('b', ctypes.c_double),
        ('c', ctypes.c_double),
        ('d', ctypes.c_double),
        ('e', ctypes.c_double),
        ('f', ctypes.c_double),
    )


class TouchupCanvasInfo(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('width', ctypes.c_uint32),
        ('height', ctypes.c_uint32),
        ('background', TouchupColor),
        ('view', TouchupTransform),
    )


class TouchupChunk(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('id', ctypes.c_uint64),
    )


class TouchupChunkOptions(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('size', ctypes.c_size_t),
        ('parent', TouchupChunk),
        ('transform', TouchupTransform),
    )


_chunk_options = TouchupChunkOptions(ctypes.sizeof(TouchupChunkOptions), (0,), (1, 0, 0, 1, 0, 0,),)


def chunk_options() -> TouchupChunkOptions:
    return TouchupChunkOptions.from_buffer_copy(_chunk_options)


class TouchupViewOptions(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('size', ctypes.c_size_t),
        ('background', TouchupColor),
        ('transform', TouchupTransform),
    )


_view_options = TouchupViewOptions(ctypes.sizeof(TouchupViewOptions), (0, 0, 0, 0,), (1, 0, 0, 1, 0, 0,),)


def view_options() -> TouchupViewOptions:
    return TouchupViewOptions.from_buffer_copy(_view_options)


class TouchupView(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('id', ctypes.c_uint64),
    )


class TouchupViewInfo(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('width', ctypes.c_uint32),
        ('height', ctypes.c_uint32),
        ('background', TouchupColor),
        ('transform', TouchupTransform),
    )


class TouchupPoint(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('x', ctypes.c_double),
        ('y', ctypes.c_double),
    )


class TouchupHit(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('found', ctypes.c_uint32),
        ('chunk', TouchupChunk),
        ('tag', ctypes.c_uint64),
        ('index', ctypes.c_size_t),
    )


class TouchupPath(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('id', ctypes.c_uint64),
    )


class TouchupBounds(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('x0', ctypes.c_double),
        ('y0', ctypes.c_double),
        ('x1', ctypes.c_double),
        ('y1', ctypes.c_double),
    )


class TouchupProjection(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('matrix', ctypes.c_double * 9),
    )


class TouchupChunkInfo(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('parent', TouchupChunk),
        ('transform', TouchupTransform),
        ('opacity', ctypes.c_float),
        ('visible', ctypes.c_uint32),
        ('blend', ctypes.c_uint32),
        ('has_filter', ctypes.c_uint32),
        ('snapped', ctypes.c_uint32),
        ('projection', TouchupProjection),
        ('has_perspective', ctypes.c_uint32),
        ('to_canvas', TouchupProjection),
        ('host_id', ctypes.c_uint64),
        ('hittable', ctypes.c_uint32),
        ('is_group', ctypes.c_uint32),
        ('isolated', ctypes.c_uint32),
    )


class TouchupClipOptions(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('size', ctypes.c_size_t),
        ('rule', ctypes.c_uint32),
        ('transform', TouchupTransform),
    )


_clip_options = TouchupClipOptions(ctypes.sizeof(TouchupClipOptions), FILL_RULE_NON_ZERO, (1, 0, 0, 1, 0, 0,),)


def clip_options() -> TouchupClipOptions:
    return TouchupClipOptions.from_buffer_copy(_clip_options)


class TouchupFilter(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('id', ctypes.c_uint64),
    )


class TouchupVulkanRequirements(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('api_version', ctypes.c_uint32),
        ('queue_flags', ctypes.c_uint32),
        ('extensions', ctypes.c_void_p),
        ('extension_count', ctypes.c_size_t),
    )


class TouchupVulkanImageOptions(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('size', ctypes.c_size_t),
        ('vulkan_format', ctypes.c_uint32),
        ('alpha', ctypes.c_uint32),
        ('color_space', TouchupColorSpace),
        ('vulkan_usage', ctypes.c_uint32),
        ('components', ctypes.c_uint32 * 4),
    )


_vulkan_image_options = TouchupVulkanImageOptions(ctypes.sizeof(TouchupVulkanImageOptions), 37, ALPHA_MODE_PREMULTIPLIED, (0, 0, 0,), 0, (0, 0, 0, 0,),)


def vulkan_image_options() -> TouchupVulkanImageOptions:
    return TouchupVulkanImageOptions.from_buffer_copy(_vulkan_image_options)


class TouchupDmabufFormat(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('format', ctypes.c_uint32),
        ('renderable', ctypes.c_uint32),
        ('modifier', ctypes.c_uint64),
    )


class TouchupDmabufPlane(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('fd', ctypes.c_int32),
        ('offset', ctypes.c_uint32),
        ('stride', ctypes.c_uint32),
    )


class TouchupDmabufLayout(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('size', ctypes.c_size_t),
        ('planes', ctypes.c_void_p),
        ('plane_count', ctypes.c_size_t),
        ('modifier', ctypes.c_uint64),
        ('width', ctypes.c_uint32),
        ('height', ctypes.c_uint32),
        ('format', ctypes.c_uint32),
        ('reserved', ctypes.c_uint32),
    )


_dmabuf_layout = TouchupDmabufLayout(ctypes.sizeof(TouchupDmabufLayout), None, 0, 0, 0, 0, 0, 0,)


def dmabuf_layout() -> TouchupDmabufLayout:
    return TouchupDmabufLayout.from_buffer_copy(_dmabuf_layout)


class TouchupDmabufImageOptions(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('size', ctypes.c_size_t),
        ('wait_fd', ctypes.c_int32),
        ('matrix', ctypes.c_uint32),
        ('range', ctypes.c_uint32),
        ('siting', ctypes.c_uint32),
        ('color_space', TouchupColorSpace),
        ('reserved', ctypes.c_uint32),
    )


_dmabuf_image_options = TouchupDmabufImageOptions(ctypes.sizeof(TouchupDmabufImageOptions), -1, YUV_MATRIX_BT709, YUV_RANGE_LIMITED,      CHROMA_SITING_LEFT, (0, 0, 0,), 0,)


def dmabuf_image_options() -> TouchupDmabufImageOptions:
    return TouchupDmabufImageOptions.from_buffer_copy(_dmabuf_image_options)


class TouchupColorTransform(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('size', ctypes.c_size_t),
        ('before', ctypes.c_void_p),
        ('before_count', ctypes.c_size_t),
        ('matrix', ctypes.c_void_p),
        ('table', ctypes.c_void_p),
        ('table_side', ctypes.c_size_t),
        ('after', ctypes.c_void_p),
        ('after_count', ctypes.c_size_t),
    )


_color_transform = TouchupColorTransform(ctypes.sizeof(TouchupColorTransform), None, 0, None, None, 0, None, 0,)


def color_transform() -> TouchupColorTransform:
    return TouchupColorTransform.from_buffer_copy(_color_transform)


class TouchupWindow(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('size', ctypes.c_size_t),
        ('system', ctypes.c_uint32),
        ('xid', ctypes.c_uint32),
        ('display', ctypes.c_void_p),
        ('surface', ctypes.c_void_p),
    )


_window = TouchupWindow(ctypes.sizeof(TouchupWindow), WINDOW_SYSTEM_XLIB, 0, None, None,)


def window() -> TouchupWindow:
    return TouchupWindow.from_buffer_copy(_window)


class TouchupExport(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('fd', ctypes.c_int32),
        ('bytes', ctypes.c_uint64),
        ('device_uuid', ctypes.c_uint8 * 16),
        ('driver_uuid', ctypes.c_uint8 * 16),
    )


class TouchupExportedSemaphores(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('ready_fd', ctypes.c_int32),
        ('done_fd', ctypes.c_int32),
    )


class TouchupPathData(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('size', ctypes.c_size_t),
        ('verbs', ctypes.c_void_p),
        ('verb_count', ctypes.c_size_t),
        ('closed', ctypes.c_uint32),
        ('points', ctypes.c_void_p),
        ('point_count', ctypes.c_size_t),
        ('point_stride', ctypes.c_size_t),
    )


_path_data = TouchupPathData(ctypes.sizeof(TouchupPathData), None, 0, 0, None, 0, 0,)


def path_data() -> TouchupPathData:
    return TouchupPathData.from_buffer_copy(_path_data)


class TouchupPathInfo(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('verb_count', ctypes.c_size_t),
        ('point_count', ctypes.c_size_t),
        ('bounds', TouchupBounds),
    )


class TouchupPaint(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('id', ctypes.c_uint64),
    )


class TouchupStrokeOptions(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('size', ctypes.c_size_t),
        ('cap', ctypes.c_uint32),
        ('join', ctypes.c_uint32),
        ('miter_limit', ctypes.c_double),
        ('transform', TouchupTransform),
        ('dash', ctypes.c_void_p),
        ('dash_count', ctypes.c_size_t),
        ('dash_offset', ctypes.c_double),
        ('paint', TouchupPaint),
        ('antialias', ctypes.c_uint32),
        ('blend', ctypes.c_uint32),
        ('width_units', ctypes.c_uint32),
        ('reserved', ctypes.c_uint32),
    )


_stroke_options = TouchupStrokeOptions(ctypes.sizeof(TouchupStrokeOptions), CAP_BUTT, JOIN_MITER, 4, (1, 0, 0, 1, 0, 0,), None, 0, 0,      (0,), 1, BLEND_MODE_NORMAL, WIDTH_UNITS_SCENE, 0,)


def stroke_options() -> TouchupStrokeOptions:
    return TouchupStrokeOptions.from_buffer_copy(_stroke_options)


class TouchupPathSample(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('point', TouchupPoint),
        ('direction', TouchupPoint),
    )


class TouchupCornerRadii(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('top_left', ctypes.c_double),
        ('top_right', ctypes.c_double),
        ('bottom_right', ctypes.c_double),
        ('bottom_left', ctypes.c_double),
    )


class TouchupImageData(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('size', ctypes.c_size_t),
        ('pixels', ctypes.c_void_p),
        ('length', ctypes.c_size_t),
        ('stride', ctypes.c_size_t),
        ('format', ctypes.c_uint32),
        ('alpha', ctypes.c_uint32),
        ('color_space', TouchupColorSpace),
        ('reserved', ctypes.c_uint32),
    )


_image_data = TouchupImageData(ctypes.sizeof(TouchupImageData), None, 0, 0, PIXEL_FORMAT_RGBA8, ALPHA_MODE_STRAIGHT, (0, 0, 0,), 0,)


def image_data() -> TouchupImageData:
    return TouchupImageData.from_buffer_copy(_image_data)


class TouchupImageInfo(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('width', ctypes.c_uint32),
        ('height', ctypes.c_uint32),
    )


class TouchupPlane(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('data', ctypes.c_void_p),
        ('length', ctypes.c_size_t),
        ('stride', ctypes.c_size_t),
    )


class TouchupPlanarData(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('size', ctypes.c_size_t),
        ('planes', ctypes.c_void_p),
        ('plane_count', ctypes.c_size_t),
        ('format', ctypes.c_uint32),
        ('matrix', ctypes.c_uint32),
        ('range', ctypes.c_uint32),
        ('siting', ctypes.c_uint32),
        ('color_space', TouchupColorSpace),
        ('reserved', ctypes.c_uint32),
    )


_planar_data = TouchupPlanarData(ctypes.sizeof(TouchupPlanarData), None, 0, PLANAR_FORMAT_NV12, YUV_MATRIX_BT709, YUV_RANGE_LIMITED,      CHROMA_SITING_LEFT, (0, 0, 0,), 0,)


def planar_data() -> TouchupPlanarData:
    return TouchupPlanarData.from_buffer_copy(_planar_data)


class TouchupStop(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('offset', ctypes.c_float),
        ('color', TouchupColor),
    )


class TouchupGradientOptions(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('size', ctypes.c_size_t),
        ('extend', ctypes.c_uint32),
        ('premultiplied', ctypes.c_uint32),
        ('transform', TouchupTransform),
        ('dither', ctypes.c_uint32),
        ('reserved', ctypes.c_uint32),
    )


_gradient_options = TouchupGradientOptions(ctypes.sizeof(TouchupGradientOptions), EXTEND_PAD, 1, (1, 0, 0, 1, 0, 0,), 0, 0,)


def gradient_options() -> TouchupGradientOptions:
    return TouchupGradientOptions.from_buffer_copy(_gradient_options)


class TouchupTilingOptions(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('size', ctypes.c_size_t),
        ('extend_x', ctypes.c_uint32),
        ('extend_y', ctypes.c_uint32),
        ('sampling', ctypes.c_uint32),
        ('reserved', ctypes.c_uint32),
        ('transform', TouchupTransform),
    )


_tiling_options = TouchupTilingOptions(ctypes.sizeof(TouchupTilingOptions), EXTEND_REPEAT, EXTEND_REPEAT, SAMPLING_BILINEAR, 0,      (1, 0, 0, 1, 0, 0,),)


def tiling_options() -> TouchupTilingOptions:
    return TouchupTilingOptions.from_buffer_copy(_tiling_options)


class TouchupBoxShadowOptions(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('size', ctypes.c_size_t),
        ('transform', TouchupTransform),
        ('blend', ctypes.c_uint32),
        ('hollow', ctypes.c_uint32),
        ('radii', TouchupCornerRadii),
        ('offset', TouchupPoint),
        ('spread', ctypes.c_double),
    )


_box_shadow_options = TouchupBoxShadowOptions(ctypes.sizeof(TouchupBoxShadowOptions), (1, 0, 0, 1, 0, 0,), BLEND_MODE_NORMAL, 0, (0, 0, 0, 0,), (0, 0,), 0,)


def box_shadow_options() -> TouchupBoxShadowOptions:
    return TouchupBoxShadowOptions.from_buffer_copy(_box_shadow_options)


class TouchupConvolution(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('size', ctypes.c_size_t),
        ('kernel', ctypes.c_void_p),
        ('columns', ctypes.c_uint32),
        ('rows', ctypes.c_uint32),
        ('target_x', ctypes.c_int32),
        ('target_y', ctypes.c_int32),
        ('divisor', ctypes.c_float),
        ('bias', ctypes.c_float),
        ('edges', ctypes.c_uint32),
        ('keep_alpha', ctypes.c_uint32),
    )


_convolution = TouchupConvolution(ctypes.sizeof(TouchupConvolution), None, 3, 3, -1, -1, 0, 0, EDGE_MODE_DUPLICATE, 0,)


def convolution() -> TouchupConvolution:
    return TouchupConvolution.from_buffer_copy(_convolution)


class TouchupTransferFunction(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('kind', ctypes.c_uint32),
        ('amplitude', ctypes.c_float),
        ('exponent', ctypes.c_float),
        ('offset', ctypes.c_float),
        ('values', ctypes.c_void_p),
        ('value_count', ctypes.c_size_t),
    )


class TouchupTurbulence(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('size', ctypes.c_size_t),
        ('frequency', TouchupPoint),
        ('octaves', ctypes.c_uint32),
        ('seed', ctypes.c_int32),
        ('fractal', ctypes.c_uint32),
        ('stitch', ctypes.c_uint32),
    )


_turbulence = TouchupTurbulence(ctypes.sizeof(TouchupTurbulence), (0, 0,), 1, 0, 0, 0,)


def turbulence() -> TouchupTurbulence:
    return TouchupTurbulence.from_buffer_copy(_turbulence)


class TouchupLighting(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('size', ctypes.c_size_t),
        ('light', ctypes.c_uint32),
        ('height', ctypes.c_float),
        ('strength', ctypes.c_float),
        ('shininess', ctypes.c_float),
        ('azimuth', ctypes.c_double),
        ('elevation', ctypes.c_double),
        ('position', ctypes.c_double * 3),
        ('target', ctypes.c_double * 3),
        ('cone', ctypes.c_double),
        ('focus', ctypes.c_float),
        ('reserved', ctypes.c_uint32),
    )


_lighting = TouchupLighting(ctypes.sizeof(TouchupLighting), LIGHT_DISTANT, 1, 1, 0, 0, 0, (0,), (0,), 2, 1, 0,)


def lighting() -> TouchupLighting:
    return TouchupLighting.from_buffer_copy(_lighting)


class TouchupFilterNode(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('size', ctypes.c_size_t),
        ('primitive', ctypes.c_uint32),
        ('linear', ctypes.c_uint32),
        ('input', ctypes.c_int32),
        ('bottom', ctypes.c_int32),
        ('inputs', ctypes.c_void_p),
        ('input_count', ctypes.c_size_t),
        ('sigma', TouchupPoint),
        ('offset', TouchupPoint),
        ('color', TouchupColor),
        ('matrix', ctypes.c_float * 20),
        ('k', ctypes.c_float * 4),
        ('blend', ctypes.c_uint32),
        ('has_region', ctypes.c_uint32),
        ('region', TouchupBounds),
        ('radius', TouchupPoint),
        ('scale', ctypes.c_double),
        ('channel_x', ctypes.c_uint32),
        ('channel_y', ctypes.c_uint32),
        ('tile', TouchupBounds),
        ('picture', TouchupScene),
        ('convolution', ctypes.c_void_p),
        ('functions', ctypes.c_void_p),
        ('turbulence', ctypes.c_void_p),
        ('lighting', ctypes.c_void_p),
    )


_filter_node = TouchupFilterNode(ctypes.sizeof(TouchupFilterNode), PRIMITIVE_BLUR, 0, FILTER_INPUT_PREVIOUS,      FILTER_INPUT_SOURCE, None, 0, (0, 0,), (0, 0,), (0, 0, 0, 1,), (0,), (0,), BLEND_MODE_NORMAL, 0,      (0, 0, 0, 0,), (0, 0,), 0, CHANNEL_RED, CHANNEL_GREEN, (0, 0, 0, 0,), (0,), None, None, None, None,)


def filter_node() -> TouchupFilterNode:
    return TouchupFilterNode.from_buffer_copy(_filter_node)


class TouchupSceneInfo(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('empty', ctypes.c_uint32),
        ('bounds', TouchupBounds),
    )


class TouchupLayerOptions(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('size', ctypes.c_size_t),
        ('alpha', ctypes.c_float),
        ('clip_rule', ctypes.c_uint32),
        ('clip', TouchupPath),
        ('clip_transform', TouchupTransform),
        ('blend', ctypes.c_uint32),
        ('mask_mode', ctypes.c_uint32),
        ('mask', TouchupScene),
        ('filter', TouchupFilter),
        ('backdrop', TouchupFilter),
        ('isolate', ctypes.c_uint32),
        ('reserved', ctypes.c_uint32),
    )


_layer_options = TouchupLayerOptions(ctypes.sizeof(TouchupLayerOptions), 1, FILL_RULE_NON_ZERO, (0,), (1, 0, 0, 1, 0, 0,),      BLEND_MODE_NORMAL, MASK_MODE_ALPHA, (0,), (0,), (0,), 0, 0,)


def layer_options() -> TouchupLayerOptions:
    return TouchupLayerOptions.from_buffer_copy(_layer_options)


class TouchupFillOptions(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('size', ctypes.c_size_t),
        ('rule', ctypes.c_uint32),
        ('transform', TouchupTransform),
        ('paint', TouchupPaint),
        ('antialias', ctypes.c_uint32),
        ('blend', ctypes.c_uint32),
    )


_fill_options = TouchupFillOptions(ctypes.sizeof(TouchupFillOptions), FILL_RULE_NON_ZERO, (1, 0, 0, 1, 0, 0,), (0,), 1, BLEND_MODE_NORMAL,)


def fill_options() -> TouchupFillOptions:
    return TouchupFillOptions.from_buffer_copy(_fill_options)


class TouchupEdges(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('size', ctypes.c_size_t),
        ('colors', ctypes.c_void_p),
        ('color_stride', ctypes.c_size_t),
        ('widths', ctypes.c_void_p),
        ('width_stride', ctypes.c_size_t),
        ('width', ctypes.c_double),
        ('color', TouchupColor),
        ('options', ctypes.c_void_p),
    )


_edges = TouchupEdges(ctypes.sizeof(TouchupEdges), None, 0, None, 0, 1, (0, 0, 0, 1,), None,)


def edges() -> TouchupEdges:
    return TouchupEdges.from_buffer_copy(_edges)


class TouchupInstances(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('size', ctypes.c_size_t),
        ('count', ctypes.c_size_t),
        ('transforms', ctypes.c_void_p),
        ('transform_stride', ctypes.c_size_t),
        ('scales', ctypes.c_void_p),
        ('scale_stride', ctypes.c_size_t),
        ('positions', ctypes.c_void_p),
        ('position_stride', ctypes.c_size_t),
        ('colors', ctypes.c_void_p),
        ('color_stride', ctypes.c_size_t),
        ('color', TouchupColor),
        ('edges', ctypes.c_void_p),
    )


_instances = TouchupInstances(ctypes.sizeof(TouchupInstances), 0, None, 0, None, 0, None, 0, None, 0, (1, 1, 1, 1,), None,)


def instances() -> TouchupInstances:
    return TouchupInstances.from_buffer_copy(_instances)


class TouchupImageOptions(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('size', ctypes.c_size_t),
        ('sampling', ctypes.c_uint32),
        ('opacity', ctypes.c_float),
        ('transform', TouchupTransform),
        ('source', ctypes.c_void_p),
        ('tint', TouchupColor),
        ('blend', ctypes.c_uint32),
        ('reserved', ctypes.c_uint32),
    )


_image_options = TouchupImageOptions(ctypes.sizeof(TouchupImageOptions), SAMPLING_BILINEAR, 1, (1, 0, 0, 1, 0, 0,), None, (1, 1, 1, 1,),      BLEND_MODE_NORMAL, 0,)


def image_options() -> TouchupImageOptions:
    return TouchupImageOptions.from_buffer_copy(_image_options)


class TouchupInsets(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('left', ctypes.c_double),
        ('top', ctypes.c_double),
        ('right', ctypes.c_double),
        ('bottom', ctypes.c_double),
    )


class TouchupBatch(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('size', ctypes.c_size_t),
        ('count', ctypes.c_size_t),
        ('verb_counts', ctypes.c_void_p),
        ('colors', ctypes.c_void_p),
        ('color_stride', ctypes.c_size_t),
        ('widths', ctypes.c_void_p),
        ('width_stride', ctypes.c_size_t),
        ('color', TouchupColor),
        ('edges', ctypes.c_void_p),
        ('seamless', ctypes.c_uint32),
        ('reserved', ctypes.c_uint32),
    )


_batch = TouchupBatch(ctypes.sizeof(TouchupBatch), 0, None, None, 0, None, 0, (0, 0, 0, 1,), None, 0, 0,)


def batch() -> TouchupBatch:
    return TouchupBatch.from_buffer_copy(_batch)


class TouchupMesh(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('size', ctypes.c_size_t),
        ('vertex_count', ctypes.c_size_t),
        ('positions', ctypes.c_void_p),
        ('position_stride', ctypes.c_size_t),
        ('uvs', ctypes.c_void_p),
        ('uv_stride', ctypes.c_size_t),
        ('colors', ctypes.c_void_p),
        ('color_stride', ctypes.c_size_t),
        ('indices', ctypes.c_void_p),
        ('index_count', ctypes.c_size_t),
        ('position_type', ctypes.c_uint32),
        ('color_type', ctypes.c_uint32),
        ('index_type', ctypes.c_uint32),
        ('reserved', ctypes.c_uint32),
        ('color', TouchupColor),
    )


_mesh = TouchupMesh(ctypes.sizeof(TouchupMesh), 0, None, 0, None, 0, None, 0, None, 0, POSITION_TYPE_FLOAT,      COLOR_TYPE_RGBA8, INDEX_TYPE_UINT32, 0, (1, 1, 1, 1,),)


def mesh() -> TouchupMesh:
    return TouchupMesh.from_buffer_copy(_mesh)


class TouchupMeshOptions(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('size', ctypes.c_size_t),
        ('image', TouchupImage),
        ('extend', ctypes.c_uint32),
        ('sampling', ctypes.c_uint32),
        ('transform', TouchupTransform),
        ('paint', TouchupPaint),
        ('antialias', ctypes.c_uint32),
        ('blend', ctypes.c_uint32),
    )


_mesh_options = TouchupMeshOptions(ctypes.sizeof(TouchupMeshOptions), (0,), EXTEND_PAD, SAMPLING_BILINEAR, (1, 0, 0, 1, 0, 0,), (0,), 0,      BLEND_MODE_NORMAL,)


def mesh_options() -> TouchupMeshOptions:
    return TouchupMeshOptions.from_buffer_copy(_mesh_options)


class TouchupSvgFamily(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('generic', ctypes.c_char_p),
        ('family', ctypes.c_char_p),
    )


class TouchupSvgOptions(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('size', ctypes.c_size_t),
        ('width', ctypes.c_double),
        ('height', ctypes.c_double),
        ('resource_dir', ctypes.c_char_p),
        ('font_dirs', ctypes.c_void_p),
        ('font_dir_count', ctypes.c_size_t),
        ('families', ctypes.c_void_p),
        ('family_count', ctypes.c_size_t),
        ('default_family', ctypes.c_char_p),
        ('languages', ctypes.c_char_p),
        ('system_fonts', ctypes.c_uint32),
        ('prefers_dark', ctypes.c_uint32),
    )


_svg_options = TouchupSvgOptions(ctypes.sizeof(TouchupSvgOptions), 0, 0, None, None, 0, None, 0, None, None, 1, 0,)


def svg_options() -> TouchupSvgOptions:
    return TouchupSvgOptions.from_buffer_copy(_svg_options)


class TouchupSvg(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('id', ctypes.c_uint64),
    )


class TouchupSvgInfo(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('width', ctypes.c_double),
        ('height', ctypes.c_double),
        ('warning_count', ctypes.c_uint64),
    )


class TouchupDocumentOptions(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('size', ctypes.c_size_t),
        ('resolution', ctypes.c_double),
        ('dpi', ctypes.c_double),
    )


_document_options = TouchupDocumentOptions(ctypes.sizeof(TouchupDocumentOptions), 2, 72,)


def document_options() -> TouchupDocumentOptions:
    return TouchupDocumentOptions.from_buffer_copy(_document_options)


class TouchupDocument(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('id', ctypes.c_uint64),
    )


class TouchupRasterized(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('bounds', TouchupBounds),
        ('page', ctypes.c_uint32),
        ('cause', ctypes.c_uint32),
    )


class TouchupFont(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('id', ctypes.c_uint64),
    )


class TouchupGlyph(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('id', ctypes.c_uint32),
        ('position', TouchupPoint),
    )


class TouchupStep(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('kind', ctypes.c_uint32),
        ('rule', ctypes.c_uint32),
        ('tag', ctypes.c_uint64),
        ('path', TouchupPath),
        ('transform', TouchupTransform),
        ('ink', ctypes.c_uint32),
        ('opacity', ctypes.c_float),
        ('color', TouchupColor),
        ('stops', ctypes.c_void_p),
        ('stop_count', ctypes.c_size_t),
        ('start', TouchupPoint),
        ('end', TouchupPoint),
        ('start_radius', ctypes.c_double),
        ('end_radius', ctypes.c_double),
        ('ink_transform', TouchupTransform),
        ('width', ctypes.c_double),
        ('miter_limit', ctypes.c_double),
        ('cap', ctypes.c_uint32),
        ('join', ctypes.c_uint32),
        ('dash', ctypes.c_void_p),
        ('dash_count', ctypes.c_size_t),
        ('dash_offset', ctypes.c_double),
        ('font', TouchupFont),
        ('font_size', ctypes.c_double),
        ('glyphs', ctypes.c_void_p),
        ('glyph_count', ctypes.c_size_t),
        ('text', ctypes.c_char_p),
        ('text_length', ctypes.c_size_t),
        ('pixels', ctypes.c_void_p),
        ('image_width', ctypes.c_uint32),
        ('image_height', ctypes.c_uint32),
        ('smooth', ctypes.c_uint32),
        ('rasterized', ctypes.c_uint32),
        ('cause', ctypes.c_uint32),
        ('blend', ctypes.c_uint32),
        ('isolated', ctypes.c_uint32),
        ('mask_mode', ctypes.c_uint32),
    )


class TouchupFontInfo(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('glyph_count', ctypes.c_uint32),
        ('index', ctypes.c_uint32),
        ('has_color', ctypes.c_uint32),
        ('hinted_size', ctypes.c_float),
        ('contrast', ctypes.c_float),
    )


class TouchupFontMetrics(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('ascent', ctypes.c_double),
        ('descent', ctypes.c_double),
        ('line_gap', ctypes.c_double),
    )


class TouchupFontSetting(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('tag', ctypes.c_char_p),
        ('value', ctypes.c_double),
    )


class TouchupFontAxis(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('tag', ctypes.c_char * 8),
        ('min_value', ctypes.c_double),
        ('default_value', ctypes.c_double),
        ('max_value', ctypes.c_double),
        ('value', ctypes.c_double),
    )


class TouchupFontCollectionOptions(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('size', ctypes.c_size_t),
        ('system_fonts', ctypes.c_uint32),
        ('reserved', ctypes.c_uint32),
    )


_font_collection_options = TouchupFontCollectionOptions(ctypes.sizeof(TouchupFontCollectionOptions), 1, 0,)


def font_collection_options() -> TouchupFontCollectionOptions:
    return TouchupFontCollectionOptions.from_buffer_copy(_font_collection_options)


class TouchupFontCollection(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('id', ctypes.c_uint64),
    )


class TouchupTextOptions(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('size', ctypes.c_size_t),
        ('transform', TouchupTransform),
        ('out_missing_count', ctypes.c_void_p),
        ('paint', TouchupPaint),
        ('antialias', ctypes.c_uint32),
        ('blend', ctypes.c_uint32),
    )


_text_options = TouchupTextOptions(ctypes.sizeof(TouchupTextOptions), (1, 0, 0, 1, 0, 0,), None, (0,), 1, BLEND_MODE_NORMAL,)


def text_options() -> TouchupTextOptions:
    return TouchupTextOptions.from_buffer_copy(_text_options)


class TouchupGlyphRun(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('size', ctypes.c_size_t),
        ('count', ctypes.c_size_t),
        ('ids', ctypes.c_void_p),
        ('id_stride', ctypes.c_size_t),
        ('positions', ctypes.c_void_p),
        ('position_stride', ctypes.c_size_t),
    )


_glyph_run = TouchupGlyphRun(ctypes.sizeof(TouchupGlyphRun), 0, None, 0, None, 0,)


def glyph_run() -> TouchupGlyphRun:
    return TouchupGlyphRun.from_buffer_copy(_glyph_run)


class TouchupTextStyle(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('size', ctypes.c_size_t),
        ('font', TouchupFont),
        ('family', ctypes.c_char_p),
        ('font_size', ctypes.c_double),
        ('weight', ctypes.c_float),
        ('style', ctypes.c_uint32),
        ('color', TouchupColor),
        ('underline', ctypes.c_uint32),
        ('strikethrough', ctypes.c_uint32),
        ('letter_spacing', ctypes.c_double),
        ('line_height', ctypes.c_double),
        ('language', ctypes.c_char_p),
        ('features', ctypes.c_void_p),
        ('feature_count', ctypes.c_size_t),
        ('variations', ctypes.c_void_p),
        ('variation_count', ctypes.c_size_t),
        ('paint', TouchupPaint),
    )


_text_style = TouchupTextStyle(ctypes.sizeof(TouchupTextStyle), (0,), None, 14, 0, FONT_STYLE_NORMAL, (0, 0, 0, 1,), 0, 0, 0, 0, None,      None, 0, None, 0, (0,),)


def text_style() -> TouchupTextStyle:
    return TouchupTextStyle.from_buffer_copy(_text_style)


class TouchupTextSpan(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('start', ctypes.c_size_t),
        ('end', ctypes.c_size_t),
        ('style', ctypes.c_void_p),
    )


class TouchupParagraphOptions(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('size', ctypes.c_size_t),
        ('width', ctypes.c_double),
        ('align', ctypes.c_uint32),
        ('direction', ctypes.c_uint32),
        ('hinting', ctypes.c_double),
        ('spans', ctypes.c_void_p),
        ('span_count', ctypes.c_size_t),
    )


_paragraph_options = TouchupParagraphOptions(ctypes.sizeof(TouchupParagraphOptions), NO_WRAP, TEXT_ALIGN_START, TEXT_DIRECTION_AUTO, 0,      None, 0,)


def paragraph_options() -> TouchupParagraphOptions:
    return TouchupParagraphOptions.from_buffer_copy(_paragraph_options)


class TouchupParagraph(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('id', ctypes.c_uint64),
    )


class TouchupParagraphMetrics(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('width', ctypes.c_double),
        ('height', ctypes.c_double),
        ('min_width', ctypes.c_double),
        ('max_width', ctypes.c_double),
        ('baseline', ctypes.c_double),
    )


class TouchupTextRange(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('start', ctypes.c_size_t),
        ('end', ctypes.c_size_t),
    )


class TouchupTextLine(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('range', TouchupTextRange),
        ('bounds', TouchupBounds),
        ('baseline', ctypes.c_double),
    )


class TouchupTextPosition(ctypes.Structure):
    __slots__ = ()
    _fields_ = (
        ('offset', ctypes.c_size_t),
        ('upstream', ctypes.c_uint32),
    )


touchup_last_error = infallible('touchup_last_error', ctypes.c_char_p, [])
touchup_status_name = infallible('touchup_status_name', ctypes.c_char_p, [ctypes.c_uint32])
touchup_version = infallible('touchup_version', ctypes.c_uint32, [])
touchup_version_string = infallible('touchup_version_string', ctypes.c_char_p, [])
touchup_log_set_callback = checked('touchup_log_set_callback', [TouchupLogCallback, ctypes.c_uint32, ctypes.c_void_p])
touchup_file_write = checked('touchup_file_write', [ctypes.c_char_p, ctypes.c_void_p, ctypes.c_size_t])
touchup_renderer_create = checked('touchup_renderer_create', [ctypes.c_uint32, ctypes.c_void_p, ctypes.c_void_p])
touchup_renderer_destroy = checked('touchup_renderer_destroy', [TouchupRenderer])
touchup_renderer_get_info = checked('touchup_renderer_get_info', [TouchupRenderer, ctypes.c_void_p, ctypes.c_size_t])
touchup_renderer_get_metrics = checked('touchup_renderer_get_metrics', [TouchupRenderer, ctypes.c_void_p, ctypes.c_size_t])
touchup_renderer_get_host_cache_bytes = checked('touchup_renderer_get_host_cache_bytes', [TouchupRenderer, ctypes.c_void_p])
touchup_renderer_get_time = checked('touchup_renderer_get_time', [TouchupRenderer, ctypes.c_void_p])
touchup_renderer_submit = checked('touchup_renderer_submit', [TouchupRenderer, TouchupScene, TouchupTarget, ctypes.c_void_p, ctypes.c_size_t, TouchupColor, ctypes.c_void_p, TouchupFrame])
touchup_renderer_submit_over = checked('touchup_renderer_submit_over', [TouchupRenderer, TouchupScene, TouchupTarget, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p, TouchupFrame])
touchup_renderer_poll = checked('touchup_renderer_poll', [TouchupRenderer, ctypes.c_uint64, ctypes.c_void_p])
touchup_renderer_wait = checked('touchup_renderer_wait', [TouchupRenderer, ctypes.c_uint64, ctypes.c_uint64])
touchup_route_name = infallible('touchup_route_name', ctypes.c_char_p, [ctypes.c_uint32])
touchup_stage_name = infallible('touchup_stage_name', ctypes.c_char_p, [ctypes.c_uint32])
touchup_renderer_set_route = checked('touchup_renderer_set_route', [TouchupRenderer, ctypes.c_char_p, ctypes.c_uint32])
touchup_renderer_get_route = checked('touchup_renderer_get_route', [TouchupRenderer, ctypes.c_char_p, ctypes.c_void_p])
touchup_renderer_trim = checked('touchup_renderer_trim', [TouchupRenderer])
touchup_threads_stop_idle = checked('touchup_threads_stop_idle', [])
touchup_renderer_poll_timing = checked('touchup_renderer_poll_timing', [TouchupRenderer, ctypes.c_uint64, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_size_t])
touchup_renderer_encode_trace = checked('touchup_renderer_encode_trace', [TouchupRenderer, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p])
touchup_renderer_save_trace = checked('touchup_renderer_save_trace', [TouchupRenderer, ctypes.c_char_p])
touchup_renderer_get_pipeline_info = checked('touchup_renderer_get_pipeline_info', [TouchupRenderer, ctypes.c_void_p, ctypes.c_size_t])
touchup_renderer_create_completion_fd = checked('touchup_renderer_create_completion_fd', [TouchupRenderer, ctypes.c_uint64, ctypes.c_void_p])
touchup_renderer_recover = checked('touchup_renderer_recover', [TouchupRenderer, ctypes.c_uint32, ctypes.c_void_p])
touchup_renderer_lose_device = checked('touchup_renderer_lose_device', [TouchupRenderer])
touchup_renderer_set_timeout = checked('touchup_renderer_set_timeout', [TouchupRenderer, ctypes.c_uint64])
touchup_renderer_cancel = checked('touchup_renderer_cancel', [TouchupRenderer])
touchup_limit_name = infallible('touchup_limit_name', ctypes.c_char_p, [ctypes.c_uint32])
touchup_limit_get = checked('touchup_limit_get', [ctypes.c_char_p, ctypes.c_void_p])
touchup_target_create = checked('touchup_target_create', [TouchupRenderer, ctypes.c_uint32, ctypes.c_uint32, ctypes.c_void_p, ctypes.c_void_p])
touchup_target_destroy = checked('touchup_target_destroy', [TouchupTarget])
touchup_target_get_info = checked('touchup_target_get_info', [TouchupTarget, ctypes.c_void_p, ctypes.c_size_t])
touchup_target_invalidate = checked('touchup_target_invalidate', [TouchupTarget, ctypes.c_void_p, ctypes.c_size_t])
touchup_target_read = checked('touchup_target_read', [TouchupTarget, ctypes.c_void_p, ctypes.c_size_t, TouchupPixels])
touchup_target_read_changes = checked('touchup_target_read_changes', [TouchupTarget, ctypes.c_uint64, TouchupPixels, ctypes.c_void_p])
touchup_target_get_damage = checked('touchup_target_get_damage', [TouchupTarget, ctypes.c_uint64, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p])
touchup_target_encode_png = checked('touchup_target_encode_png', [TouchupTarget, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p])
touchup_target_save_png = checked('touchup_target_save_png', [TouchupTarget, ctypes.c_char_p])
touchup_target_create_image = checked('touchup_target_create_image', [TouchupTarget, ctypes.c_void_p])
touchup_target_update_image = checked('touchup_target_update_image', [TouchupTarget, TouchupImage])
touchup_frame_create = checked('touchup_frame_create', [ctypes.c_void_p])
touchup_frame_destroy = checked('touchup_frame_destroy', [TouchupFrame])
touchup_frame_get_info = checked('touchup_frame_get_info', [TouchupFrame, ctypes.c_void_p, ctypes.c_size_t])
touchup_frame_get_damage = checked('touchup_frame_get_damage', [TouchupFrame, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p])
touchup_frame_get_changes = checked('touchup_frame_get_changes', [TouchupFrame, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p])
touchup_frame_get_metrics = checked('touchup_frame_get_metrics', [TouchupFrame, ctypes.c_void_p, ctypes.c_size_t])
touchup_frame_get_timing = checked('touchup_frame_get_timing', [TouchupFrame, ctypes.c_void_p, ctypes.c_size_t])
touchup_canvas_create = checked('touchup_canvas_create', [TouchupRenderer, ctypes.c_uint32, ctypes.c_uint32, ctypes.c_void_p, ctypes.c_void_p])
touchup_canvas_destroy = checked('touchup_canvas_destroy', [TouchupCanvas])
touchup_canvas_get_info = checked('touchup_canvas_get_info', [TouchupCanvas, ctypes.c_void_p, ctypes.c_size_t])
touchup_canvas_get_target = checked('touchup_canvas_get_target', [TouchupCanvas, ctypes.c_void_p])
touchup_canvas_set_view = checked('touchup_canvas_set_view', [TouchupCanvas, TouchupTransform])
touchup_canvas_set_background = checked('touchup_canvas_set_background', [TouchupCanvas, TouchupColor])
touchup_canvas_resize = checked('touchup_canvas_resize', [TouchupCanvas, ctypes.c_uint32, ctypes.c_uint32])
touchup_canvas_add = checked('touchup_canvas_add', [TouchupCanvas, TouchupScene, ctypes.c_void_p, ctypes.c_void_p])
touchup_canvas_add_group = checked('touchup_canvas_add_group', [TouchupCanvas, ctypes.c_void_p, ctypes.c_void_p])
touchup_canvas_get_pending_damage = checked('touchup_canvas_get_pending_damage', [TouchupCanvas, TouchupTarget, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p])
touchup_canvas_render = checked('touchup_canvas_render', [TouchupCanvas, TouchupTarget, ctypes.c_void_p, TouchupFrame])
touchup_canvas_read = checked('touchup_canvas_read', [TouchupCanvas, ctypes.c_uint32, ctypes.c_uint32, TouchupPixels])
touchup_canvas_encode_png = checked('touchup_canvas_encode_png', [TouchupCanvas, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p])
touchup_canvas_save_png = checked('touchup_canvas_save_png', [TouchupCanvas, ctypes.c_char_p])
touchup_canvas_add_view = checked('touchup_canvas_add_view', [TouchupCanvas, ctypes.c_uint32, ctypes.c_uint32, ctypes.c_void_p, ctypes.c_void_p])
touchup_view_remove = checked('touchup_view_remove', [TouchupView])
touchup_view_get_info = checked('touchup_view_get_info', [TouchupView, ctypes.c_void_p, ctypes.c_size_t])
touchup_view_set_transform = checked('touchup_view_set_transform', [TouchupView, TouchupTransform])
touchup_view_set_background = checked('touchup_view_set_background', [TouchupView, TouchupColor])
touchup_view_resize = checked('touchup_view_resize', [TouchupView, ctypes.c_uint32, ctypes.c_uint32])
touchup_view_hit_test = checked('touchup_view_hit_test', [TouchupView, TouchupPoint, ctypes.c_double, ctypes.c_void_p, ctypes.c_size_t])
touchup_view_get_pending_damage = checked('touchup_view_get_pending_damage', [TouchupView, TouchupTarget, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p])
touchup_view_render = checked('touchup_view_render', [TouchupView, TouchupTarget, ctypes.c_void_p, TouchupFrame])
touchup_canvas_hit_test_all = checked('touchup_canvas_hit_test_all', [TouchupCanvas, TouchupView, TouchupPoint, ctypes.c_double, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p])
touchup_canvas_get_chunks_in = checked('touchup_canvas_get_chunks_in', [TouchupCanvas, TouchupView, TouchupPath, ctypes.c_bool, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p])
touchup_canvas_get_children = checked('touchup_canvas_get_children', [TouchupCanvas, TouchupChunk, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p])
touchup_scene_create_from_canvas = checked('touchup_scene_create_from_canvas', [TouchupCanvas, TouchupView, ctypes.c_void_p])
touchup_chunk_get_scene = checked('touchup_chunk_get_scene', [TouchupChunk, ctypes.c_void_p])
touchup_chunk_get_bounds = checked('touchup_chunk_get_bounds', [TouchupChunk, ctypes.c_void_p])
touchup_chunk_set_host_id = checked('touchup_chunk_set_host_id', [TouchupChunk, ctypes.c_uint64])
touchup_chunk_set_hittable = checked('touchup_chunk_set_hittable', [TouchupChunk, ctypes.c_bool])
touchup_chunk_remove = checked('touchup_chunk_remove', [TouchupChunk])
touchup_chunk_get_info = checked('touchup_chunk_get_info', [TouchupChunk, ctypes.c_void_p, ctypes.c_size_t])
touchup_chunk_replace = checked('touchup_chunk_replace', [TouchupChunk, TouchupScene])
touchup_chunk_set_transform = checked('touchup_chunk_set_transform', [TouchupChunk, TouchupTransform])
touchup_chunk_set_projection = checked('touchup_chunk_set_projection', [TouchupChunk, TouchupProjection])
touchup_chunk_set_opacity = checked('touchup_chunk_set_opacity', [TouchupChunk, ctypes.c_float])
touchup_chunk_set_isolated = checked('touchup_chunk_set_isolated', [TouchupChunk, ctypes.c_bool])
touchup_chunk_set_visible = checked('touchup_chunk_set_visible', [TouchupChunk, ctypes.c_bool])
touchup_chunk_set_snapping = checked('touchup_chunk_set_snapping', [TouchupChunk, ctypes.c_uint32])
touchup_chunk_set_snapped = checked('touchup_chunk_set_snapped', [TouchupChunk, ctypes.c_bool])
touchup_chunk_set_clip = checked('touchup_chunk_set_clip', [TouchupChunk, TouchupPath, ctypes.c_void_p])
touchup_chunk_set_clip_rect = checked('touchup_chunk_set_clip_rect', [TouchupChunk, TouchupBounds])
touchup_chunk_set_blend = checked('touchup_chunk_set_blend', [TouchupChunk, ctypes.c_uint32])
touchup_chunk_set_filter = checked('touchup_chunk_set_filter', [TouchupChunk, TouchupFilter])
touchup_chunk_get_filter = checked('touchup_chunk_get_filter', [TouchupChunk, ctypes.c_void_p])
touchup_chunk_set_parent = checked('touchup_chunk_set_parent', [TouchupChunk, TouchupChunk])
touchup_chunk_reorder = checked('touchup_chunk_reorder', [TouchupChunk, ctypes.c_uint32, TouchupChunk])
touchup_vulkan_get_requirements = checked('touchup_vulkan_get_requirements', [ctypes.c_void_p, ctypes.c_size_t])
touchup_image_create_vulkan = checked('touchup_image_create_vulkan', [TouchupRenderer, ctypes.c_uint32, ctypes.c_uint32, ctypes.c_uint32, ctypes.c_uint32, ctypes.c_void_p])
touchup_image_create_vulkan_in = checked('touchup_image_create_vulkan_in', [TouchupRenderer, ctypes.c_uint32, ctypes.c_uint32, ctypes.c_uint32, ctypes.c_uint32, TouchupColorSpace, ctypes.c_void_p])
touchup_image_create_vulkan_with = checked('touchup_image_create_vulkan_with', [TouchupRenderer, ctypes.c_uint32, ctypes.c_uint32, ctypes.c_void_p, ctypes.c_void_p])
touchup_image_update_vulkan = checked('touchup_image_update_vulkan', [TouchupImage, TouchupRenderer, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p, ctypes.c_void_p])
touchup_image_lend_vulkan = checked('touchup_image_lend_vulkan', [TouchupImage, TouchupRenderer, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p, ctypes.c_void_p])
touchup_renderer_get_dmabuf_formats = checked('touchup_renderer_get_dmabuf_formats', [TouchupRenderer, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p])
touchup_dmabuf_import = checked('touchup_dmabuf_import', [TouchupRenderer, ctypes.c_void_p, ctypes.c_void_p])
touchup_dmabuf_destroy = checked('touchup_dmabuf_destroy', [TouchupDmabuf])
touchup_image_create_from_dmabuf = checked('touchup_image_create_from_dmabuf', [TouchupDmabuf, ctypes.c_void_p, ctypes.c_void_p])
touchup_image_update_dmabuf = checked('touchup_image_update_dmabuf', [TouchupImage, TouchupDmabuf, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p])
touchup_renderer_create_sync_file = checked('touchup_renderer_create_sync_file', [TouchupRenderer, ctypes.c_void_p])
touchup_target_set_color_transform = checked('touchup_target_set_color_transform', [TouchupTarget, ctypes.c_void_p])
touchup_target_create_window = checked('touchup_target_create_window', [TouchupRenderer, ctypes.c_void_p, ctypes.c_uint32, ctypes.c_uint32, ctypes.c_void_p, ctypes.c_void_p])
touchup_target_resize_window = checked('touchup_target_resize_window', [TouchupTarget, ctypes.c_uint32, ctypes.c_uint32])
touchup_target_set_present_mode = checked('touchup_target_set_present_mode', [TouchupTarget, ctypes.c_uint32])
touchup_target_export = checked('touchup_target_export', [TouchupTarget, ctypes.c_void_p, ctypes.c_size_t])
touchup_target_export_semaphores = checked('touchup_target_export_semaphores', [TouchupTarget, ctypes.c_void_p, ctypes.c_size_t])
touchup_target_hand_over = checked('touchup_target_hand_over', [TouchupTarget])
touchup_target_take_back = checked('touchup_target_take_back', [TouchupTarget])
touchup_color_parse = checked('touchup_color_parse', [ctypes.c_char_p, ctypes.c_size_t, ctypes.c_void_p])
touchup_color_convert = checked('touchup_color_convert', [TouchupColor, TouchupColorSpace, ctypes.c_void_p])
touchup_path_create = checked('touchup_path_create', [ctypes.c_void_p, ctypes.c_void_p])
touchup_path_create_svg = checked('touchup_path_create_svg', [ctypes.c_char_p, ctypes.c_void_p])
touchup_path_create_rect = checked('touchup_path_create_rect', [TouchupBounds, ctypes.c_void_p])
touchup_path_create_rounded_rect = checked('touchup_path_create_rounded_rect', [TouchupBounds, ctypes.c_double, ctypes.c_void_p])
touchup_path_create_ellipse = checked('touchup_path_create_ellipse', [TouchupPoint, ctypes.c_double, ctypes.c_double, ctypes.c_void_p])
touchup_path_destroy = checked('touchup_path_destroy', [TouchupPath])
touchup_path_get_info = checked('touchup_path_get_info', [TouchupPath, ctypes.c_void_p, ctypes.c_size_t])
touchup_path_get_verbs = checked('touchup_path_get_verbs', [TouchupPath, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p])
touchup_path_get_points = checked('touchup_path_get_points', [TouchupPath, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p])
touchup_path_create_transformed = checked('touchup_path_create_transformed', [TouchupPath, TouchupTransform, ctypes.c_void_p])
touchup_path_create_stroked = checked('touchup_path_create_stroked', [TouchupPath, ctypes.c_double, ctypes.c_void_p, ctypes.c_double, ctypes.c_void_p])
touchup_path_get_length = checked('touchup_path_get_length', [TouchupPath, ctypes.c_void_p])
touchup_path_sample = checked('touchup_path_sample', [TouchupPath, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p])
touchup_path_create_combined = checked('touchup_path_create_combined', [TouchupPath, TouchupPath, ctypes.c_uint32, ctypes.c_uint32, ctypes.c_void_p])
touchup_path_create_variable_stroke = checked('touchup_path_create_variable_stroke', [ctypes.c_void_p, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p])
touchup_path_create_rounded_corners = checked('touchup_path_create_rounded_corners', [TouchupBounds, TouchupCornerRadii, ctypes.c_void_p])
touchup_path_create_circle = checked('touchup_path_create_circle', [TouchupPoint, ctypes.c_double, ctypes.c_void_p])
touchup_path_create_arc = checked('touchup_path_create_arc', [TouchupPoint, ctypes.c_double, ctypes.c_double, ctypes.c_double, ctypes.c_double, ctypes.c_void_p])
touchup_path_create_pie = checked('touchup_path_create_pie', [TouchupPoint, ctypes.c_double, ctypes.c_double, ctypes.c_double, ctypes.c_double, ctypes.c_void_p])
touchup_path_create_corner_arc = checked('touchup_path_create_corner_arc', [TouchupPoint, TouchupPoint, TouchupPoint, ctypes.c_double, ctypes.c_void_p])
touchup_image_create_from_encoded = checked('touchup_image_create_from_encoded', [ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p])
touchup_image_create = checked('touchup_image_create', [ctypes.c_uint32, ctypes.c_uint32, ctypes.c_void_p, ctypes.c_void_p])
touchup_image_destroy = checked('touchup_image_destroy', [TouchupImage])
touchup_image_get_info = checked('touchup_image_get_info', [TouchupImage, ctypes.c_void_p, ctypes.c_size_t])
touchup_image_update = checked('touchup_image_update', [TouchupImage, ctypes.c_void_p, ctypes.c_void_p])
touchup_image_update_rects = checked('touchup_image_update_rects', [TouchupImage, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p])
touchup_image_create_from_buffer = checked('touchup_image_create_from_buffer', [ctypes.c_uint32, ctypes.c_uint32, ctypes.c_void_p, TouchupReleaseCallback, ctypes.c_void_p, ctypes.c_void_p])
touchup_image_set_buffer = checked('touchup_image_set_buffer', [TouchupImage, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_size_t, TouchupReleaseCallback, ctypes.c_void_p])
touchup_image_invalidate = checked('touchup_image_invalidate', [TouchupImage, ctypes.c_void_p, ctypes.c_size_t])
touchup_image_release_buffer = checked('touchup_image_release_buffer', [TouchupImage])
touchup_image_set_opaque_region = checked('touchup_image_set_opaque_region', [TouchupImage, ctypes.c_void_p, ctypes.c_size_t])
touchup_image_create_from_planes = checked('touchup_image_create_from_planes', [ctypes.c_uint32, ctypes.c_uint32, ctypes.c_void_p, ctypes.c_void_p])
touchup_image_update_planes = checked('touchup_image_update_planes', [TouchupImage, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p])
touchup_paint_create_linear_gradient = checked('touchup_paint_create_linear_gradient', [TouchupPoint, TouchupPoint, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p, ctypes.c_void_p])
touchup_paint_create_radial_gradient = checked('touchup_paint_create_radial_gradient', [TouchupPoint, ctypes.c_double, TouchupPoint, ctypes.c_double, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p, ctypes.c_void_p])
touchup_paint_create_sweep_gradient = checked('touchup_paint_create_sweep_gradient', [TouchupPoint, ctypes.c_double, ctypes.c_double, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p, ctypes.c_void_p])
touchup_paint_create_image = checked('touchup_paint_create_image', [TouchupImage, ctypes.c_void_p, ctypes.c_void_p])
touchup_paint_create_image_part = checked('touchup_paint_create_image_part', [TouchupImage, TouchupRect, ctypes.c_void_p, ctypes.c_void_p])
touchup_paint_create_pattern = checked('touchup_paint_create_pattern', [TouchupScene, TouchupBounds, ctypes.c_void_p, ctypes.c_void_p])
touchup_paint_create_variant = checked('touchup_paint_create_variant', [TouchupPaint, TouchupTransform, ctypes.c_float, ctypes.c_void_p])
touchup_paint_destroy = checked('touchup_paint_destroy', [TouchupPaint])
touchup_filter_create_blur = checked('touchup_filter_create_blur', [ctypes.c_double, ctypes.c_void_p])
touchup_filter_create_drop_shadow = checked('touchup_filter_create_drop_shadow', [TouchupPoint, ctypes.c_double, TouchupColor, ctypes.c_void_p])
touchup_filter_create_color_matrix = checked('touchup_filter_create_color_matrix', [ctypes.c_void_p, ctypes.c_void_p])
touchup_filter_create_chain = checked('touchup_filter_create_chain', [TouchupFilter, TouchupFilter, ctypes.c_void_p])
touchup_filter_destroy = checked('touchup_filter_destroy', [TouchupFilter])
touchup_scene_draw_box_shadow = checked('touchup_scene_draw_box_shadow', [TouchupScene, TouchupBounds, ctypes.c_double, ctypes.c_double, TouchupColor, ctypes.c_void_p])
touchup_filter_create_graph = checked('touchup_filter_create_graph', [ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p, ctypes.c_void_p])
touchup_scene_create = checked('touchup_scene_create', [ctypes.c_void_p])
touchup_scene_clone = checked('touchup_scene_clone', [TouchupScene, ctypes.c_void_p])
touchup_scene_destroy = checked('touchup_scene_destroy', [TouchupScene])
touchup_scene_clear = checked('touchup_scene_clear', [TouchupScene])
touchup_scene_get_info = checked('touchup_scene_get_info', [TouchupScene, ctypes.c_void_p, ctypes.c_size_t])
touchup_scene_push_layer = checked('touchup_scene_push_layer', [TouchupScene, ctypes.c_void_p])
touchup_scene_push_clip_rect = checked('touchup_scene_push_clip_rect', [TouchupScene, TouchupBounds])
touchup_scene_pop_layer = checked('touchup_scene_pop_layer', [TouchupScene])
touchup_scene_push_transform = checked('touchup_scene_push_transform', [TouchupScene, TouchupTransform])
touchup_scene_pop_transform = checked('touchup_scene_pop_transform', [TouchupScene])
touchup_scene_get_transform = checked('touchup_scene_get_transform', [TouchupScene, ctypes.c_void_p])
touchup_scene_draw_scene = checked('touchup_scene_draw_scene', [TouchupScene, TouchupScene, TouchupTransform])
touchup_scene_get_size = checked('touchup_scene_get_size', [TouchupScene, ctypes.c_void_p, ctypes.c_void_p])
touchup_scene_set_size = checked('touchup_scene_set_size', [TouchupScene, ctypes.c_double, ctypes.c_double])
touchup_scene_draw_scene_projected = checked('touchup_scene_draw_scene_projected', [TouchupScene, TouchupScene, TouchupProjection])
touchup_scene_fill = checked('touchup_scene_fill', [TouchupScene, ctypes.c_void_p, TouchupColor, ctypes.c_void_p])
touchup_scene_fill_path = checked('touchup_scene_fill_path', [TouchupScene, TouchupPath, TouchupColor, ctypes.c_void_p])
touchup_scene_fill_svg_path = checked('touchup_scene_fill_svg_path', [TouchupScene, ctypes.c_char_p, TouchupColor, ctypes.c_void_p])
touchup_scene_fill_rect = checked('touchup_scene_fill_rect', [TouchupScene, TouchupBounds, TouchupColor, ctypes.c_void_p])
touchup_scene_fill_rounded_rect = checked('touchup_scene_fill_rounded_rect', [TouchupScene, TouchupBounds, ctypes.c_double, TouchupColor, ctypes.c_void_p])
touchup_scene_fill_circle = checked('touchup_scene_fill_circle', [TouchupScene, TouchupPoint, ctypes.c_double, TouchupColor, ctypes.c_void_p])
touchup_scene_stroke = checked('touchup_scene_stroke', [TouchupScene, ctypes.c_void_p, TouchupColor, ctypes.c_double, ctypes.c_void_p])
touchup_scene_stroke_path = checked('touchup_scene_stroke_path', [TouchupScene, TouchupPath, TouchupColor, ctypes.c_double, ctypes.c_void_p])
touchup_scene_stroke_svg_path = checked('touchup_scene_stroke_svg_path', [TouchupScene, ctypes.c_char_p, TouchupColor, ctypes.c_double, ctypes.c_void_p])
touchup_scene_stroke_rect = checked('touchup_scene_stroke_rect', [TouchupScene, TouchupBounds, TouchupColor, ctypes.c_double, ctypes.c_void_p])
touchup_scene_stroke_rounded_rect = checked('touchup_scene_stroke_rounded_rect', [TouchupScene, TouchupBounds, ctypes.c_double, TouchupColor, ctypes.c_double, ctypes.c_void_p])
touchup_scene_stroke_circle = checked('touchup_scene_stroke_circle', [TouchupScene, TouchupPoint, ctypes.c_double, TouchupColor, ctypes.c_double, ctypes.c_void_p])
touchup_scene_fill_instances = checked('touchup_scene_fill_instances', [TouchupScene, TouchupPath, ctypes.c_void_p, ctypes.c_void_p])
touchup_scene_stroke_instances = checked('touchup_scene_stroke_instances', [TouchupScene, TouchupPath, ctypes.c_void_p, ctypes.c_double, ctypes.c_void_p])
touchup_scene_draw_scene_instances = checked('touchup_scene_draw_scene_instances', [TouchupScene, TouchupScene, ctypes.c_void_p])
touchup_scene_draw_image = checked('touchup_scene_draw_image', [TouchupScene, TouchupImage, TouchupBounds, ctypes.c_void_p])
touchup_scene_draw_nine_slice = checked('touchup_scene_draw_nine_slice', [TouchupScene, TouchupImage, TouchupBounds, TouchupInsets, TouchupInsets, ctypes.c_void_p])
touchup_scene_draw_sprites = checked('touchup_scene_draw_sprites', [TouchupScene, TouchupImage, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p, ctypes.c_void_p])
touchup_scene_fill_batch = checked('touchup_scene_fill_batch', [TouchupScene, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_void_p])
touchup_scene_stroke_batch = checked('touchup_scene_stroke_batch', [TouchupScene, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_double, ctypes.c_void_p])
touchup_scene_draw_mesh = checked('touchup_scene_draw_mesh', [TouchupScene, ctypes.c_void_p, ctypes.c_void_p])
touchup_path_create_mesh = checked('touchup_path_create_mesh', [ctypes.c_void_p, ctypes.c_void_p])
touchup_scene_set_tag = checked('touchup_scene_set_tag', [TouchupScene, ctypes.c_uint64])
touchup_scene_get_tag = checked('touchup_scene_get_tag', [TouchupScene, ctypes.c_void_p])
touchup_scene_hit_test = checked('touchup_scene_hit_test', [TouchupScene, TouchupPoint, ctypes.c_double, ctypes.c_void_p, ctypes.c_size_t])
touchup_canvas_hit_test = checked('touchup_canvas_hit_test', [TouchupCanvas, TouchupPoint, ctypes.c_double, ctypes.c_void_p, ctypes.c_size_t])
touchup_svg_create = checked('touchup_svg_create', [ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p, ctypes.c_void_p])
touchup_svg_create_from_file = checked('touchup_svg_create_from_file', [ctypes.c_char_p, ctypes.c_void_p, ctypes.c_void_p])
touchup_svg_destroy = checked('touchup_svg_destroy', [TouchupSvg])
touchup_svg_get_info = checked('touchup_svg_get_info', [TouchupSvg, ctypes.c_void_p, ctypes.c_size_t])
touchup_svg_get_warnings = checked('touchup_svg_get_warnings', [TouchupSvg, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p])
touchup_scene_create_from_svg = checked('touchup_scene_create_from_svg', [TouchupSvg, ctypes.c_void_p])
touchup_scene_encode = checked('touchup_scene_encode', [TouchupScene, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p])
touchup_scene_create_from_bytes = checked('touchup_scene_create_from_bytes', [ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p])
touchup_image_encode = checked('touchup_image_encode', [TouchupImage, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p])
touchup_image_create_from_bytes = checked('touchup_image_create_from_bytes', [ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p])
touchup_paint_encode = checked('touchup_paint_encode', [TouchupPaint, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p])
touchup_paint_create_from_bytes = checked('touchup_paint_create_from_bytes', [ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p])
touchup_filter_encode = checked('touchup_filter_encode', [TouchupFilter, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p])
touchup_filter_create_from_bytes = checked('touchup_filter_create_from_bytes', [ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p])
touchup_scene_get_memory_bytes = checked('touchup_scene_get_memory_bytes', [TouchupScene, ctypes.c_void_p])
touchup_document_create_pdf = checked('touchup_document_create_pdf', [ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p, ctypes.c_void_p])
touchup_document_create_svg = checked('touchup_document_create_svg', [TouchupScene, ctypes.c_void_p, ctypes.c_void_p])
touchup_document_destroy = checked('touchup_document_destroy', [TouchupDocument])
touchup_document_get_bytes = checked('touchup_document_get_bytes', [TouchupDocument, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p])
touchup_document_save = checked('touchup_document_save', [TouchupDocument, ctypes.c_char_p])
touchup_document_get_rasterized = checked('touchup_document_get_rasterized', [TouchupDocument, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p])
touchup_scene_walk = checked('touchup_scene_walk', [TouchupScene, ctypes.c_void_p, TouchupStepCallback, ctypes.c_void_p])
touchup_font_create = checked('touchup_font_create', [ctypes.c_void_p, ctypes.c_size_t, ctypes.c_uint32, ctypes.c_void_p])
touchup_font_create_from_file = checked('touchup_font_create_from_file', [ctypes.c_char_p, ctypes.c_uint32, ctypes.c_void_p])
touchup_font_destroy = checked('touchup_font_destroy', [TouchupFont])
touchup_font_get_info = checked('touchup_font_get_info', [TouchupFont, ctypes.c_void_p, ctypes.c_size_t])
touchup_font_get_family = checked('touchup_font_get_family', [TouchupFont, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p])
touchup_font_get_data = checked('touchup_font_get_data', [TouchupFont, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p])
touchup_font_get_metrics = checked('touchup_font_get_metrics', [TouchupFont, ctypes.c_double, ctypes.c_void_p, ctypes.c_size_t])
touchup_font_measure = checked('touchup_font_measure', [TouchupFont, ctypes.c_double, ctypes.c_char_p, ctypes.c_size_t, ctypes.c_void_p])
touchup_font_shape = checked('touchup_font_shape', [TouchupFont, ctypes.c_double, ctypes.c_char_p, ctypes.c_size_t, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p, ctypes.c_void_p])
touchup_font_create_variation = checked('touchup_font_create_variation', [TouchupFont, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p])
touchup_font_create_hinted = checked('touchup_font_create_hinted', [TouchupFont, ctypes.c_double, ctypes.c_void_p])
touchup_font_create_with_contrast = checked('touchup_font_create_with_contrast', [TouchupFont, ctypes.c_float, ctypes.c_void_p])
touchup_font_get_axes = checked('touchup_font_get_axes', [TouchupFont, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p])
touchup_font_collection_create = checked('touchup_font_collection_create', [ctypes.c_void_p, ctypes.c_void_p])
touchup_font_collection_destroy = checked('touchup_font_collection_destroy', [TouchupFontCollection])
touchup_font_collection_add = checked('touchup_font_collection_add', [TouchupFontCollection, TouchupFont])
touchup_font_collection_set_generic = checked('touchup_font_collection_set_generic', [TouchupFontCollection, ctypes.c_char_p, ctypes.c_char_p])
touchup_font_collection_find = checked('touchup_font_collection_find', [TouchupFontCollection, ctypes.c_char_p, ctypes.c_float, ctypes.c_uint32, ctypes.c_void_p])
touchup_font_collection_get_families = checked('touchup_font_collection_get_families', [TouchupFontCollection, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p])
touchup_scene_draw_text = checked('touchup_scene_draw_text', [TouchupScene, TouchupFont, ctypes.c_double, ctypes.c_char_p, ctypes.c_size_t, TouchupPoint, TouchupColor, ctypes.c_void_p])
touchup_scene_draw_glyphs = checked('touchup_scene_draw_glyphs', [TouchupScene, TouchupFont, ctypes.c_double, ctypes.c_void_p, TouchupColor, ctypes.c_void_p])
touchup_scene_stroke_text = checked('touchup_scene_stroke_text', [TouchupScene, TouchupFont, ctypes.c_double, ctypes.c_char_p, ctypes.c_size_t, TouchupPoint, TouchupColor, ctypes.c_double, ctypes.c_void_p])
touchup_path_create_text = checked('touchup_path_create_text', [TouchupFont, ctypes.c_double, ctypes.c_char_p, ctypes.c_size_t, TouchupPoint, ctypes.c_void_p])
touchup_path_create_glyphs = checked('touchup_path_create_glyphs', [TouchupFont, ctypes.c_double, ctypes.c_void_p, ctypes.c_void_p])
touchup_paragraph_create = checked('touchup_paragraph_create', [TouchupFontCollection, ctypes.c_char_p, ctypes.c_size_t, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_void_p])
touchup_paragraph_destroy = checked('touchup_paragraph_destroy', [TouchupParagraph])
touchup_paragraph_set_width = checked('touchup_paragraph_set_width', [TouchupParagraph, ctypes.c_double])
touchup_paragraph_set_tabs = checked('touchup_paragraph_set_tabs', [TouchupParagraph, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_double])
touchup_paragraph_set_max_lines = checked('touchup_paragraph_set_max_lines', [TouchupParagraph, ctypes.c_size_t, ctypes.c_uint32])
touchup_paragraph_set_contrast = checked('touchup_paragraph_set_contrast', [TouchupParagraph, ctypes.c_float])
touchup_paragraph_get_metrics = checked('touchup_paragraph_get_metrics', [TouchupParagraph, ctypes.c_void_p, ctypes.c_size_t])
touchup_paragraph_get_lines = checked('touchup_paragraph_get_lines', [TouchupParagraph, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p])
touchup_paragraph_get_missing = checked('touchup_paragraph_get_missing', [TouchupParagraph, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p])
touchup_paragraph_get_caret = checked('touchup_paragraph_get_caret', [TouchupParagraph, TouchupTextPosition, ctypes.c_void_p])
touchup_paragraph_get_position = checked('touchup_paragraph_get_position', [TouchupParagraph, TouchupPoint, ctypes.c_void_p])
touchup_paragraph_move_caret = checked('touchup_paragraph_move_caret', [TouchupParagraph, TouchupTextPosition, ctypes.c_uint32, ctypes.c_void_p])
touchup_paragraph_move_caret_in_column = checked('touchup_paragraph_move_caret_in_column', [TouchupParagraph, TouchupTextPosition, ctypes.c_uint32, ctypes.c_void_p, ctypes.c_void_p])
touchup_paragraph_get_word = checked('touchup_paragraph_get_word', [TouchupParagraph, TouchupPoint, ctypes.c_void_p])
touchup_paragraph_get_selection = checked('touchup_paragraph_get_selection', [TouchupParagraph, TouchupTextRange, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_void_p])
touchup_scene_draw_paragraph = checked('touchup_scene_draw_paragraph', [TouchupScene, TouchupParagraph, TouchupPoint, ctypes.c_void_p])
touchup_path_create_paragraph = checked('touchup_path_create_paragraph', [TouchupParagraph, TouchupPoint, ctypes.c_void_p])
touchup_batch_init = checked('touchup_batch_init', [ctypes.c_void_p, ctypes.c_size_t])
touchup_box_shadow_options_init = checked('touchup_box_shadow_options_init', [ctypes.c_void_p, ctypes.c_size_t])
touchup_canvas_options_init = checked('touchup_canvas_options_init', [ctypes.c_void_p, ctypes.c_size_t])
touchup_chunk_options_init = checked('touchup_chunk_options_init', [ctypes.c_void_p, ctypes.c_size_t])
touchup_clip_options_init = checked('touchup_clip_options_init', [ctypes.c_void_p, ctypes.c_size_t])
touchup_color_transform_init = checked('touchup_color_transform_init', [ctypes.c_void_p, ctypes.c_size_t])
touchup_convolution_init = checked('touchup_convolution_init', [ctypes.c_void_p, ctypes.c_size_t])
touchup_dmabuf_image_options_init = checked('touchup_dmabuf_image_options_init', [ctypes.c_void_p, ctypes.c_size_t])
touchup_dmabuf_layout_init = checked('touchup_dmabuf_layout_init', [ctypes.c_void_p, ctypes.c_size_t])
touchup_document_options_init = checked('touchup_document_options_init', [ctypes.c_void_p, ctypes.c_size_t])
touchup_edges_init = checked('touchup_edges_init', [ctypes.c_void_p, ctypes.c_size_t])
touchup_fill_options_init = checked('touchup_fill_options_init', [ctypes.c_void_p, ctypes.c_size_t])
touchup_filter_node_init = checked('touchup_filter_node_init', [ctypes.c_void_p, ctypes.c_size_t])
touchup_font_collection_options_init = checked('touchup_font_collection_options_init', [ctypes.c_void_p, ctypes.c_size_t])
touchup_glyph_run_init = checked('touchup_glyph_run_init', [ctypes.c_void_p, ctypes.c_size_t])
touchup_gradient_options_init = checked('touchup_gradient_options_init', [ctypes.c_void_p, ctypes.c_size_t])
touchup_image_data_init = checked('touchup_image_data_init', [ctypes.c_void_p, ctypes.c_size_t])
touchup_image_options_init = checked('touchup_image_options_init', [ctypes.c_void_p, ctypes.c_size_t])
touchup_instances_init = checked('touchup_instances_init', [ctypes.c_void_p, ctypes.c_size_t])
touchup_layer_options_init = checked('touchup_layer_options_init', [ctypes.c_void_p, ctypes.c_size_t])
touchup_lighting_init = checked('touchup_lighting_init', [ctypes.c_void_p, ctypes.c_size_t])
touchup_mesh_init = checked('touchup_mesh_init', [ctypes.c_void_p, ctypes.c_size_t])
touchup_mesh_options_init = checked('touchup_mesh_options_init', [ctypes.c_void_p, ctypes.c_size_t])
touchup_paragraph_options_init = checked('touchup_paragraph_options_init', [ctypes.c_void_p, ctypes.c_size_t])
touchup_path_data_init = checked('touchup_path_data_init', [ctypes.c_void_p, ctypes.c_size_t])
touchup_planar_data_init = checked('touchup_planar_data_init', [ctypes.c_void_p, ctypes.c_size_t])
touchup_render_options_init = checked('touchup_render_options_init', [ctypes.c_void_p, ctypes.c_size_t])
touchup_renderer_options_init = checked('touchup_renderer_options_init', [ctypes.c_void_p, ctypes.c_size_t])
touchup_stroke_options_init = checked('touchup_stroke_options_init', [ctypes.c_void_p, ctypes.c_size_t])
touchup_svg_options_init = checked('touchup_svg_options_init', [ctypes.c_void_p, ctypes.c_size_t])
touchup_target_options_init = checked('touchup_target_options_init', [ctypes.c_void_p, ctypes.c_size_t])
touchup_text_options_init = checked('touchup_text_options_init', [ctypes.c_void_p, ctypes.c_size_t])
touchup_text_style_init = checked('touchup_text_style_init', [ctypes.c_void_p, ctypes.c_size_t])
touchup_tiling_options_init = checked('touchup_tiling_options_init', [ctypes.c_void_p, ctypes.c_size_t])
touchup_turbulence_init = checked('touchup_turbulence_init', [ctypes.c_void_p, ctypes.c_size_t])
touchup_view_options_init = checked('touchup_view_options_init', [ctypes.c_void_p, ctypes.c_size_t])
touchup_vulkan_access_init = checked('touchup_vulkan_access_init', [ctypes.c_void_p, ctypes.c_size_t])
touchup_vulkan_device_init = checked('touchup_vulkan_device_init', [ctypes.c_void_p, ctypes.c_size_t])
touchup_vulkan_image_options_init = checked('touchup_vulkan_image_options_init', [ctypes.c_void_p, ctypes.c_size_t])
touchup_window_init = checked('touchup_window_init', [ctypes.c_void_p, ctypes.c_size_t])
