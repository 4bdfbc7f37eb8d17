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

enum class FillRule : std::uint32_t {
    NonZero = TOUCHUP_FILL_RULE_NON_ZERO,
    EvenOdd = TOUCHUP_FILL_RULE_EVEN_ODD,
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

enum class Verb : std::uint8_t {
    Move = TOUCHUP_VERB_MOVE,
    Line = TOUCHUP_VERB_LINE,
    Quad = TOUCHUP_VERB_QUAD,
    Cubic = TOUCHUP_VERB_CUBIC,
    Close = TOUCHUP_VERB_CLOSE,
};

} // namespace touchup
