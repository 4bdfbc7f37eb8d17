// The enums of touchup.h, which says what each value means.

#pragma once

#include <cstdint>

#include "../touchup.h"

namespace touchup {

enum class AlphaMode : std::uint32_t {
    Premultiplied = TOUCHUP_ALPHA_MODE_PREMULTIPLIED,
    Straight = TOUCHUP_ALPHA_MODE_STRAIGHT,
};

enum class Backend : std::uint32_t {
    Auto = TOUCHUP_BACKEND_AUTO,
    Gpu = TOUCHUP_BACKEND_GPU,
    Cpu = TOUCHUP_BACKEND_CPU,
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

enum class FillRule : std::uint32_t {
    NonZero = TOUCHUP_FILL_RULE_NON_ZERO,
    EvenOdd = TOUCHUP_FILL_RULE_EVEN_ODD,
};

enum class FontStyle : std::uint32_t {
    Normal = TOUCHUP_FONT_STYLE_NORMAL,
    Italic = TOUCHUP_FONT_STYLE_ITALIC,
};

enum class Join : std::uint32_t {
    Miter = TOUCHUP_JOIN_MITER,
    Round = TOUCHUP_JOIN_ROUND,
    Bevel = TOUCHUP_JOIN_BEVEL,
    MiterClip = TOUCHUP_JOIN_MITER_CLIP,
};

enum class LogLevel : std::uint32_t {
    Error = TOUCHUP_LOG_LEVEL_ERROR,
    Warning = TOUCHUP_LOG_LEVEL_WARNING,
    Info = TOUCHUP_LOG_LEVEL_INFO,
    Debug = TOUCHUP_LOG_LEVEL_DEBUG,
};

enum class PixelFormat : std::uint32_t {
    Rgba8 = TOUCHUP_PIXEL_FORMAT_RGBA8,
    Bgra8 = TOUCHUP_PIXEL_FORMAT_BGRA8,
};

enum class Position : std::uint32_t {
    Front = TOUCHUP_POSITION_FRONT,
    Back = TOUCHUP_POSITION_BACK,
    Above = TOUCHUP_POSITION_ABOVE,
    Below = TOUCHUP_POSITION_BELOW,
};

enum class Profile : std::uint32_t {
    Off = TOUCHUP_PROFILE_OFF,
    On = TOUCHUP_PROFILE_ON,
    Stages = TOUCHUP_PROFILE_STAGES,
};

enum class RouteMode : std::uint32_t {
    Auto = TOUCHUP_ROUTE_MODE_AUTO,
    On = TOUCHUP_ROUTE_MODE_ON,
    Off = TOUCHUP_ROUTE_MODE_OFF,
};

enum class TargetKind : std::uint32_t {
    Offscreen = TOUCHUP_TARGET_KIND_OFFSCREEN,
    HostMemory = TOUCHUP_TARGET_KIND_HOST_MEMORY,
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

enum class Verb : std::uint8_t {
    Move = TOUCHUP_VERB_MOVE,
    Line = TOUCHUP_VERB_LINE,
    Quad = TOUCHUP_VERB_QUAD,
    Cubic = TOUCHUP_VERB_CUBIC,
    Close = TOUCHUP_VERB_CLOSE,
};

} // namespace touchup
