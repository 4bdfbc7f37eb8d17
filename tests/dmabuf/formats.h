// The DRM formats that Touchup takes, with their bits as drm_fourcc.h lays them out.

#ifndef FORMATS_H
#define FORMATS_H

#include <touchup.h>

#define FOURCC(a, b, c, d) ((uint32_t)(a) | (uint32_t)(b) << 8 | (uint32_t)(c) << 16 | (uint32_t)(d) << 24)
#define MODIFIER_LINEAR UINT64_C(0)

typedef struct {
    const char *name;
    uint32_t fourcc;
    bool has_alpha;
    // Its TouchupPixelFormat; or if it cannot be a target, its TouchupPlanarFormat.
    uint32_t in_memory;
    bool renderable;
    // Of a sample in each plane, and 0 past the last.
    int bytes[3];
    // Of red, green, blue and alpha. YUV has none.
    int shifts[4], bits[4];
} Format;

enum {
    ARGB8888,
    XRGB8888,
    ABGR8888,
    XBGR8888,
    ARGB2101010,
    XRGB2101010,
    ABGR2101010,
    XBGR2101010,
    ABGR16161616,
    XBGR16161616,
    ABGR16161616F,
    XBGR16161616F,
    RGB565,
    NV12,
    P010,
    YUV420,
    FORMAT_COUNT
};

extern const Format formats[FORMAT_COUNT];

typedef struct {
    double channels[4];
} Rgba;

int plane_count(const Format *format);
bool is_yuv(const Format *format);
bool is_float(const Format *format);
uint32_t alpha_mode(const Format *format);

// Channels run from 0 to 1. Where a format has no alpha, the fourth is its unused bits.
Rgba decode_pixel(const Format *format, const uint8_t *pixel);
void encode_pixel(const Format *format, Rgba color, uint8_t *pixel);
// The distance between neighbouring values of a channel, at most.
double channel_step(const Format *format, int channel);

#endif
