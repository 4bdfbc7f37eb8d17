// The enums of touchup.h, which says what each value means.

#pragma once

#include <cstdint>

#include "../touchup.h"

namespace touchup {

enum class AlphaMode : std::uint32_t {
    Premultiplied = TOUCHUP_ALPHA_MODE_PREMULTIPLIED,
    Straight = TOUCHUP_ALPHA_MODE_STRAIGHT,
    Opaque = TOUCHUP_ALPHA_MODE_OPAQUE,
};

enum class Backend : std::uint32_t {
    Auto = TOUCHUP_BACKEND_AUTO,
    Gpu = TOUCHUP_BACKEND_GPU,
    Cpu = TOUCHUP_BACKEND_CPU,
};

enum class BlendMode : std::uint32_t {
    Normal = TOUCHUP_BLEND_MODE_NORMAL,
    Multiply = TOUCHUP_BLEND_MODE_MULTIPLY,
    Screen = TOUCHUP_BLEND_MODE_SCREEN,
    Overlay = TOUCHUP_BLEND_MODE_OVERLAY,
    Darken = TOUCHUP_BLEND_MODE_DARKEN,
    Lighten = TOUCHUP_BLEND_MODE_LIGHTEN,
    ColorDodge = TOUCHUP_BLEND_MODE_COLOR_DODGE,
    ColorBurn = TOUCHUP_BLEND_MODE_COLOR_BURN,
    HardLight = TOUCHUP_BLEND_MODE_HARD_LIGHT,
    SoftLight = TOUCHUP_BLEND_MODE_SOFT_LIGHT,
    Difference = TOUCHUP_BLEND_MODE_DIFFERENCE,
    Exclusion = TOUCHUP_BLEND_MODE_EXCLUSION,
    Hue = TOUCHUP_BLEND_MODE_HUE,
    Saturation = TOUCHUP_BLEND_MODE_SATURATION,
    Color = TOUCHUP_BLEND_MODE_COLOR,
    Luminosity = TOUCHUP_BLEND_MODE_LUMINOSITY,
    Clear = TOUCHUP_BLEND_MODE_CLEAR,
    Copy = TOUCHUP_BLEND_MODE_COPY,
    Destination = TOUCHUP_BLEND_MODE_DESTINATION,
    DestinationOver = TOUCHUP_BLEND_MODE_DESTINATION_OVER,
    SourceIn = TOUCHUP_BLEND_MODE_SOURCE_IN,
    DestinationIn = TOUCHUP_BLEND_MODE_DESTINATION_IN,
    SourceOut = TOUCHUP_BLEND_MODE_SOURCE_OUT,
    DestinationOut = TOUCHUP_BLEND_MODE_DESTINATION_OUT,
    SourceAtop = TOUCHUP_BLEND_MODE_SOURCE_ATOP,
    DestinationAtop = TOUCHUP_BLEND_MODE_DESTINATION_ATOP,
    Xor = TOUCHUP_BLEND_MODE_XOR,
    Plus = TOUCHUP_BLEND_MODE_PLUS,
    DisjointOver = TOUCHUP_BLEND_MODE_DISJOINT_OVER,
};

enum class BlendSpace : std::uint32_t {
    Srgb = TOUCHUP_BLEND_SPACE_SRGB,
    Linear = TOUCHUP_BLEND_SPACE_LINEAR,
};

enum class Cap : std::uint32_t {
    Butt = TOUCHUP_CAP_BUTT,
    Round = TOUCHUP_CAP_ROUND,
    Square = TOUCHUP_CAP_SQUARE,
};

enum class CaretMove : std::uint32_t {
    Left = TOUCHUP_CARET_MOVE_LEFT,
    Right = TOUCHUP_CARET_MOVE_RIGHT,
    Up = TOUCHUP_CARET_MOVE_UP,
    Down = TOUCHUP_CARET_MOVE_DOWN,
    WordLeft = TOUCHUP_CARET_MOVE_WORD_LEFT,
    WordRight = TOUCHUP_CARET_MOVE_WORD_RIGHT,
    LineStart = TOUCHUP_CARET_MOVE_LINE_START,
    LineEnd = TOUCHUP_CARET_MOVE_LINE_END,
};

enum class Channel : std::uint32_t {
    Red = TOUCHUP_CHANNEL_RED,
    Green = TOUCHUP_CHANNEL_GREEN,
    Blue = TOUCHUP_CHANNEL_BLUE,
    Alpha = TOUCHUP_CHANNEL_ALPHA,
};

enum class ColorType : std::uint32_t {
    Rgba8 = TOUCHUP_COLOR_TYPE_RGBA8,
    Rgba8Premultiplied = TOUCHUP_COLOR_TYPE_RGBA8_PREMULTIPLIED,
    Float = TOUCHUP_COLOR_TYPE_FLOAT,
};

enum class ChromaSiting : std::uint32_t {
    Left = TOUCHUP_CHROMA_SITING_LEFT,
    Center = TOUCHUP_CHROMA_SITING_CENTER,
    TopLeft = TOUCHUP_CHROMA_SITING_TOP_LEFT,
    Top = TOUCHUP_CHROMA_SITING_TOP,
    BottomLeft = TOUCHUP_CHROMA_SITING_BOTTOM_LEFT,
    Bottom = TOUCHUP_CHROMA_SITING_BOTTOM,
};

enum class EdgeMode : std::uint32_t {
    Duplicate = TOUCHUP_EDGE_MODE_DUPLICATE,
    Wrap = TOUCHUP_EDGE_MODE_WRAP,
    None = TOUCHUP_EDGE_MODE_NONE,
};

enum class Extend : std::uint32_t {
    Pad = TOUCHUP_EXTEND_PAD,
    Repeat = TOUCHUP_EXTEND_REPEAT,
    Reflect = TOUCHUP_EXTEND_REFLECT,
    None = TOUCHUP_EXTEND_NONE,
};

enum class FillRule : std::uint32_t {
    NonZero = TOUCHUP_FILL_RULE_NON_ZERO,
    EvenOdd = TOUCHUP_FILL_RULE_EVEN_ODD,
};

enum class FilterInput : std::int32_t {
    Previous = TOUCHUP_FILTER_INPUT_PREVIOUS,
    Source = TOUCHUP_FILTER_INPUT_SOURCE,
    SourceAlpha = TOUCHUP_FILTER_INPUT_SOURCE_ALPHA,
};

enum class FontStyle : std::uint32_t {
    Normal = TOUCHUP_FONT_STYLE_NORMAL,
    Italic = TOUCHUP_FONT_STYLE_ITALIC,
};

enum class FunctionKind : std::uint32_t {
    Identity = TOUCHUP_FUNCTION_KIND_IDENTITY,
    Table = TOUCHUP_FUNCTION_KIND_TABLE,
    Discrete = TOUCHUP_FUNCTION_KIND_DISCRETE,
    Gamma = TOUCHUP_FUNCTION_KIND_GAMMA,
};

enum class IndexType : std::uint32_t {
    Uint32 = TOUCHUP_INDEX_TYPE_UINT32,
    Uint16 = TOUCHUP_INDEX_TYPE_UINT16,
};

enum class Ink : std::uint32_t {
    Color = TOUCHUP_INK_COLOR,
    Linear = TOUCHUP_INK_LINEAR,
    Radial = TOUCHUP_INK_RADIAL,
};

enum class Join : std::uint32_t {
    Miter = TOUCHUP_JOIN_MITER,
    Round = TOUCHUP_JOIN_ROUND,
    Bevel = TOUCHUP_JOIN_BEVEL,
    MiterClip = TOUCHUP_JOIN_MITER_CLIP,
};

enum class Light : std::uint32_t {
    Distant = TOUCHUP_LIGHT_DISTANT,
    Point = TOUCHUP_LIGHT_POINT,
    Spot = TOUCHUP_LIGHT_SPOT,
};

enum class LogLevel : std::uint32_t {
    Error = TOUCHUP_LOG_LEVEL_ERROR,
    Warning = TOUCHUP_LOG_LEVEL_WARNING,
    Info = TOUCHUP_LOG_LEVEL_INFO,
    Debug = TOUCHUP_LOG_LEVEL_DEBUG,
};

enum class MaskMode : std::uint32_t {
    Alpha = TOUCHUP_MASK_MODE_ALPHA,
    Luminance = TOUCHUP_MASK_MODE_LUMINANCE,
};

enum class OutputTransform : std::uint32_t {
    Normal = TOUCHUP_OUTPUT_TRANSFORM_NORMAL,
    Rotate90 = TOUCHUP_OUTPUT_TRANSFORM_ROTATE90,
    Rotate180 = TOUCHUP_OUTPUT_TRANSFORM_ROTATE180,
    Rotate270 = TOUCHUP_OUTPUT_TRANSFORM_ROTATE270,
    Flipped = TOUCHUP_OUTPUT_TRANSFORM_FLIPPED,
    Flipped90 = TOUCHUP_OUTPUT_TRANSFORM_FLIPPED90,
    Flipped180 = TOUCHUP_OUTPUT_TRANSFORM_FLIPPED180,
    Flipped270 = TOUCHUP_OUTPUT_TRANSFORM_FLIPPED270,
};

enum class PathOperation : std::uint32_t {
    Union = TOUCHUP_PATH_OPERATION_UNION,
    Intersection = TOUCHUP_PATH_OPERATION_INTERSECTION,
    Difference = TOUCHUP_PATH_OPERATION_DIFFERENCE,
    Xor = TOUCHUP_PATH_OPERATION_XOR,
};

enum class PipelineBuild : std::uint32_t {
    Auto = TOUCHUP_PIPELINE_BUILD_AUTO,
    Ahead = TOUCHUP_PIPELINE_BUILD_AHEAD,
    Background = TOUCHUP_PIPELINE_BUILD_BACKGROUND,
    OnDemand = TOUCHUP_PIPELINE_BUILD_ON_DEMAND,
};

enum class PixelFormat : std::uint32_t {
    Rgba8 = TOUCHUP_PIXEL_FORMAT_RGBA8,
    Bgra8 = TOUCHUP_PIXEL_FORMAT_BGRA8,
    Rgb10a2 = TOUCHUP_PIXEL_FORMAT_RGB10A2,
    Bgr10a2 = TOUCHUP_PIXEL_FORMAT_BGR10A2,
    Rgba16 = TOUCHUP_PIXEL_FORMAT_RGBA16,
    Rgba16Float = TOUCHUP_PIXEL_FORMAT_RGBA16_FLOAT,
    Rg11b10Float = TOUCHUP_PIXEL_FORMAT_RG11B10_FLOAT,
};

enum class Position : std::uint32_t {
    Front = TOUCHUP_POSITION_FRONT,
    Back = TOUCHUP_POSITION_BACK,
    Above = TOUCHUP_POSITION_ABOVE,
    Below = TOUCHUP_POSITION_BELOW,
};

enum class PositionType : std::uint32_t {
    Float = TOUCHUP_POSITION_TYPE_FLOAT,
    Double = TOUCHUP_POSITION_TYPE_DOUBLE,
};

enum class PresentMode : std::uint32_t {
    Fifo = TOUCHUP_PRESENT_MODE_FIFO,
    Mailbox = TOUCHUP_PRESENT_MODE_MAILBOX,
    Immediate = TOUCHUP_PRESENT_MODE_IMMEDIATE,
};

enum class PlanarFormat : std::uint32_t {
    Nv12 = TOUCHUP_PLANAR_FORMAT_NV12,
    P010 = TOUCHUP_PLANAR_FORMAT_P010,
    Yuv420 = TOUCHUP_PLANAR_FORMAT_YUV420,
    Rgb565 = TOUCHUP_PLANAR_FORMAT_RGB565,
};

enum class Primaries : std::uint32_t {
    Srgb = TOUCHUP_PRIMARIES_SRGB,
    DisplayP3 = TOUCHUP_PRIMARIES_DISPLAY_P3,
    Bt2020 = TOUCHUP_PRIMARIES_BT2020,
};

enum class Primitive : std::uint32_t {
    Blur = TOUCHUP_PRIMITIVE_BLUR,
    DropShadow = TOUCHUP_PRIMITIVE_DROP_SHADOW,
    ColorMatrix = TOUCHUP_PRIMITIVE_COLOR_MATRIX,
    Offset = TOUCHUP_PRIMITIVE_OFFSET,
    Flood = TOUCHUP_PRIMITIVE_FLOOD,
    Merge = TOUCHUP_PRIMITIVE_MERGE,
    Blend = TOUCHUP_PRIMITIVE_BLEND,
    Arithmetic = TOUCHUP_PRIMITIVE_ARITHMETIC,
    Erode = TOUCHUP_PRIMITIVE_ERODE,
    Dilate = TOUCHUP_PRIMITIVE_DILATE,
    Convolve = TOUCHUP_PRIMITIVE_CONVOLVE,
    Transfer = TOUCHUP_PRIMITIVE_TRANSFER,
    Turbulence = TOUCHUP_PRIMITIVE_TURBULENCE,
    Displace = TOUCHUP_PRIMITIVE_DISPLACE,
    Lighting = TOUCHUP_PRIMITIVE_LIGHTING,
    Tile = TOUCHUP_PRIMITIVE_TILE,
    Picture = TOUCHUP_PRIMITIVE_PICTURE,
    PremultipliedMatrix = TOUCHUP_PRIMITIVE_PREMULTIPLIED_MATRIX,
};

enum class Profile : std::uint32_t {
    Off = TOUCHUP_PROFILE_OFF,
    On = TOUCHUP_PROFILE_ON,
    Stages = TOUCHUP_PROFILE_STAGES,
};

enum class RasterCause : std::uint32_t {
    Filter = TOUCHUP_RASTER_CAUSE_FILTER,
    Backdrop = TOUCHUP_RASTER_CAUSE_BACKDROP,
    Operator = TOUCHUP_RASTER_CAUSE_OPERATOR,
    Perspective = TOUCHUP_RASTER_CAUSE_PERSPECTIVE,
    Mesh = TOUCHUP_RASTER_CAUSE_MESH,
    Paint = TOUCHUP_RASTER_CAUSE_PAINT,
};

enum class RouteMode : std::uint32_t {
    Auto = TOUCHUP_ROUTE_MODE_AUTO,
    On = TOUCHUP_ROUTE_MODE_ON,
    Off = TOUCHUP_ROUTE_MODE_OFF,
};

enum class Sampling : std::uint32_t {
    Nearest = TOUCHUP_SAMPLING_NEAREST,
    Bilinear = TOUCHUP_SAMPLING_BILINEAR,
    Bicubic = TOUCHUP_SAMPLING_BICUBIC,
    PlainBilinear = TOUCHUP_SAMPLING_PLAIN_BILINEAR,
};

enum class Snapping : std::uint32_t {
    Off = TOUCHUP_SNAPPING_OFF,
    Edges = TOUCHUP_SNAPPING_EDGES,
    Size = TOUCHUP_SNAPPING_SIZE,
};

enum class StepKind : std::uint32_t {
    Fill = TOUCHUP_STEP_KIND_FILL,
    Stroke = TOUCHUP_STEP_KIND_STROKE,
    Text = TOUCHUP_STEP_KIND_TEXT,
    Image = TOUCHUP_STEP_KIND_IMAGE,
    Push = TOUCHUP_STEP_KIND_PUSH,
    Mask = TOUCHUP_STEP_KIND_MASK,
    Pop = TOUCHUP_STEP_KIND_POP,
};

enum class TargetKind : std::uint32_t {
    Offscreen = TOUCHUP_TARGET_KIND_OFFSCREEN,
    HostMemory = TOUCHUP_TARGET_KIND_HOST_MEMORY,
    Vulkan = TOUCHUP_TARGET_KIND_VULKAN,
    VulkanOverlay = TOUCHUP_TARGET_KIND_VULKAN_OVERLAY,
    Exported = TOUCHUP_TARGET_KIND_EXPORTED,
    Window = TOUCHUP_TARGET_KIND_WINDOW,
    Dmabuf = TOUCHUP_TARGET_KIND_DMABUF,
};

enum class TextAlign : std::uint32_t {
    Start = TOUCHUP_TEXT_ALIGN_START,
    End = TOUCHUP_TEXT_ALIGN_END,
    Left = TOUCHUP_TEXT_ALIGN_LEFT,
    Center = TOUCHUP_TEXT_ALIGN_CENTER,
    Right = TOUCHUP_TEXT_ALIGN_RIGHT,
    Justify = TOUCHUP_TEXT_ALIGN_JUSTIFY,
};

enum class TextDirection : std::uint32_t {
    Auto = TOUCHUP_TEXT_DIRECTION_AUTO,
    Ltr = TOUCHUP_TEXT_DIRECTION_LTR,
    Rtl = TOUCHUP_TEXT_DIRECTION_RTL,
};

enum class Transfer : std::uint32_t {
    Auto = TOUCHUP_TRANSFER_AUTO,
    Srgb = TOUCHUP_TRANSFER_SRGB,
    Linear = TOUCHUP_TRANSFER_LINEAR,
    Pq = TOUCHUP_TRANSFER_PQ,
};

enum class Verb : std::uint8_t {
    Move = TOUCHUP_VERB_MOVE,
    Line = TOUCHUP_VERB_LINE,
    Quad = TOUCHUP_VERB_QUAD,
    Cubic = TOUCHUP_VERB_CUBIC,
    Close = TOUCHUP_VERB_CLOSE,
};

enum class WidthUnits : std::uint32_t {
    Scene = TOUCHUP_WIDTH_UNITS_SCENE,
    Pixels = TOUCHUP_WIDTH_UNITS_PIXELS,
};

enum class WindowSystem : std::uint32_t {
    Xlib = TOUCHUP_WINDOW_SYSTEM_XLIB,
    Xcb = TOUCHUP_WINDOW_SYSTEM_XCB,
    Wayland = TOUCHUP_WINDOW_SYSTEM_WAYLAND,
    Win32 = TOUCHUP_WINDOW_SYSTEM_WIN32,
    Appkit = TOUCHUP_WINDOW_SYSTEM_APPKIT,
};

enum class YuvMatrix : std::uint32_t {
    Bt709 = TOUCHUP_YUV_MATRIX_BT709,
    Bt601 = TOUCHUP_YUV_MATRIX_BT601,
    Bt2020 = TOUCHUP_YUV_MATRIX_BT2020,
};

enum class YuvRange : std::uint32_t {
    Limited = TOUCHUP_YUV_RANGE_LIMITED,
    Full = TOUCHUP_YUV_RANGE_FULL,
};

} // namespace touchup
