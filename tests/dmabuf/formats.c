#include "formats.h"

#include <math.h>
#include <string.h>

// clang-format off
#define BGRA8    TOUCHUP_PIXEL_FORMAT_BGRA8,        true, {4}, {16, 8, 0, 24},  {8, 8, 8, 8}
#define RGBA8    TOUCHUP_PIXEL_FORMAT_RGBA8,        true, {4}, {0, 8, 16, 24},  {8, 8, 8, 8}
#define BGR10A2  TOUCHUP_PIXEL_FORMAT_BGR10A2,      true, {4}, {20, 10, 0, 30}, {10, 10, 10, 2}
#define RGB10A2  TOUCHUP_PIXEL_FORMAT_RGB10A2,      true, {4}, {0, 10, 20, 30}, {10, 10, 10, 2}
#define RGBA16   TOUCHUP_PIXEL_FORMAT_RGBA16,       true, {8}, {0, 16, 32, 48}, {16, 16, 16, 16}
#define RGBA16F  TOUCHUP_PIXEL_FORMAT_RGBA16_FLOAT, true, {8}, {0, 16, 32, 48}, {16, 16, 16, 16}

const Format formats[FORMAT_COUNT] = {
    {"ARGB8888",      FOURCC('A', 'R', '2', '4'), true,  BGRA8},
    {"XRGB8888",      FOURCC('X', 'R', '2', '4'), false, BGRA8},
    {"ABGR8888",      FOURCC('A', 'B', '2', '4'), true,  RGBA8},
    {"XBGR8888",      FOURCC('X', 'B', '2', '4'), false, RGBA8},
    {"ARGB2101010",   FOURCC('A', 'R', '3', '0'), true,  BGR10A2},
    {"XRGB2101010",   FOURCC('X', 'R', '3', '0'), false, BGR10A2},
    {"ABGR2101010",   FOURCC('A', 'B', '3', '0'), true,  RGB10A2},
    {"XBGR2101010",   FOURCC('X', 'B', '3', '0'), false, RGB10A2},
    {"ABGR16161616",  FOURCC('A', 'B', '4', '8'), true,  RGBA16},
    {"XBGR16161616",  FOURCC('X', 'B', '4', '8'), false, RGBA16},
    {"ABGR16161616F", FOURCC('A', 'B', '4', 'H'), true,  RGBA16F},
    {"XBGR16161616F", FOURCC('X', 'B', '4', 'H'), false, RGBA16F},
    {"RGB565",        FOURCC('R', 'G', '1', '6'), false, TOUCHUP_PLANAR_FORMAT_RGB565, false, {2}, {11, 5, 0}, {5, 6, 5}},
    {"NV12",          FOURCC('N', 'V', '1', '2'), false, TOUCHUP_PLANAR_FORMAT_NV12,   false, {1, 2},    {0}, {0}},
    {"P010",          FOURCC('P', '0', '1', '0'), false, TOUCHUP_PLANAR_FORMAT_P010,   false, {2, 4},    {0}, {0}},
    {"YUV420",        FOURCC('Y', 'U', '1', '2'), false, TOUCHUP_PLANAR_FORMAT_YUV420, false, {1, 1, 1}, {0}, {0}},
};
// clang-format on

int plane_count(const Format *format) {
    return 1 + (format->bytes[1] != 0) + (format->bytes[2] != 0);
}

bool is_yuv(const Format *format) {
    return plane_count(format) > 1;
}

bool is_float(const Format *format) {
    return format->renderable && format->in_memory == TOUCHUP_PIXEL_FORMAT_RGBA16_FLOAT;
}

uint32_t alpha_mode(const Format *format) {
    return format->has_alpha ? TOUCHUP_ALPHA_MODE_PREMULTIPLIED : TOUCHUP_ALPHA_MODE_OPAQUE;
}

// Only for finite values without a sign.
static double from_half(uint64_t half) {
    int exponent = (int)(half >> 10), fraction = half & 1023;
    return exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
}

static uint64_t to_half(double value) {
    if (value < ldexp(1, -14)) return (uint64_t)ldexp(value, 24);
    int exponent;
    double fraction = frexp(value, &exponent);
    return ((uint64_t)(exponent + 14) << 10) + (uint64_t)(fraction * 2048) - 1024;
}

static uint64_t largest(const Format *format, int channel) {
    return (UINT64_C(1) << format->bits[channel]) - 1;
}

Rgba decode_pixel(const Format *format, const uint8_t *pixel) {
    uint64_t word = 0;
    memcpy(&word, pixel, format->bytes[0]);
    Rgba color = {{0}};
    for (int channel = 0; channel < 4 && format->bits[channel]; channel++) {
        uint64_t code = word >> format->shifts[channel] & largest(format, channel);
        color.channels[channel] = is_float(format) ? from_half(code) : (double)code / largest(format, channel);
    }
    return color;
}

// It rounds down, so a colour that was within its alpha stays so.
void encode_pixel(const Format *format, Rgba color, uint8_t *pixel) {
    uint64_t word = 0;
    for (int channel = 0; channel < 4; channel++) {
        double value = color.channels[channel];
        uint64_t code = is_float(format) ? to_half(value) : (uint64_t)(value * largest(format, channel) + 1e-9);
        word |= code << format->shifts[channel];
    }
    memcpy(pixel, &word, format->bytes[0]);
}

double channel_step(const Format *format, int channel) {
    return is_float(format) ? ldexp(1, -11) : 1.0 / largest(format, channel);
}
