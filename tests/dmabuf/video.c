// YUV buffers against the formulas of BT.601, BT.709 and BT.2020, and the sitings of H.273.

#include "shown.h"
#include "suites.h"

#include <math.h>

static const struct {
    double red, blue;
} weights[] = {
    [TOUCHUP_YUV_MATRIX_BT709] = {0.2126, 0.0722},
    [TOUCHUP_YUV_MATRIX_BT601] = {0.299, 0.114},
    [TOUCHUP_YUV_MATRIX_BT2020] = {0.2627, 0.0593},
};

// Where the first sample of chroma lies, in pixels from the first of luma.
static const TouchupPoint sitings[] = {
    [TOUCHUP_CHROMA_SITING_LEFT] = {0, 0.5},      [TOUCHUP_CHROMA_SITING_CENTER] = {0.5, 0.5},
    [TOUCHUP_CHROMA_SITING_TOP_LEFT] = {0, 0},    [TOUCHUP_CHROMA_SITING_TOP] = {0.5, 0},
    [TOUCHUP_CHROMA_SITING_BOTTOM_LEFT] = {0, 1}, [TOUCHUP_CHROMA_SITING_BOTTOM] = {0.5, 1},
};

enum { LUMA, CB, CR };

static double clamp(double value, double most) {
    return fmin(fmax(value, 0), most);
}

static bool has_ten_bits(const Buffer *buffer) {
    return buffer->format == &formats[P010];
}

// Beyond a plane's edge, the nearest sample.
static double code_at(const Buffer *buffer, int component, double x, double y) {
    int plane = plane_count(buffer->format) == 3 ? component : component != LUMA, second = component - plane;
    const uint8_t *sample = sample_at(buffer, plane, (int)clamp(x, plane_width(buffer, plane) - 1),
                                      (int)clamp(y, plane_height(buffer, plane) - 1));
    return has_ten_bits(buffer) ? (sample[2 * second] | sample[2 * second + 1] << 8) >> 6 : sample[second];
}

static double chroma_at(const Buffer *buffer, int component, TouchupPoint siting, int x, int y) {
    double u = (x - siting.x) / 2, v = (y - siting.y) / 2, left = floor(u), top = floor(v), sum = 0;
    for (int down = 0; down < 2; down++)
        for (int across = 0; across < 2; across++)
            sum += (1 - fabs(left + across - u)) * (1 - fabs(top + down - v)) *
                   code_at(buffer, component, left + across, top + down);
    return sum;
}

static Rgba color_at(const Buffer *buffer, const TouchupDmabufImageOptions *options, int x, int y) {
    double scale = has_ten_bits(buffer) ? 4 : 1, most = 256 * scale - 1;
    bool full = options->range == TOUCHUP_YUV_RANGE_FULL;
    double code = code_at(buffer, LUMA, x, y), luma = full ? code / most : (code / scale - 16) / 219, chroma[3];
    for (int component = CB; component <= CR; component++) {
        code = chroma_at(buffer, component, sitings[options->siting], x, y) - 128 * scale;
        chroma[component] = code / (full ? most : 224 * scale);
    }
    double kr = weights[options->matrix].red, kb = weights[options->matrix].blue;
    double red = luma + 2 * (1 - kr) * chroma[CR], blue = luma + 2 * (1 - kb) * chroma[CB];
    double green = (luma - kr * red - kb * blue) / (1 - kr - kb);
    return (Rgba){{clamp(red, 1), clamp(green, 1), clamp(blue, 1), 1}};
}

static void follows_the_standards(const Buffer *buffer, const TouchupDmabufImageOptions *options) {
    TouchupImage image, twin = new_twin(buffer, options);
    OK(touchup_image_create_from_dmabuf(buffer->dmabuf, options, &image));
    Shown shown = show_image(renderer, image);
    SHOWS_TWIN(&shown, twin, buffer);
    double worst = 0;
    for (int y = 0; y < buffer->height; y++)
        for (int x = 0; x < buffer->width; x++)
            worst = fmax(worst, distance(shown.pixels[y][x], color_at(buffer, options, x, y)));
    if (worst > (has_ten_bits(buffer) ? 0.1 / 1023 : 0.52 / 255))
        fail(__FILE__, __LINE__, "%s with matrix %u, range %u and siting %u is off by %g", buffer->format->name,
             options->matrix, options->range, options->siting, worst);
    OK(touchup_image_destroy(image));
    OK(touchup_image_destroy(twin));
}

void test_video(void) {
    for (int format = NV12; format <= YUV420; format++) {
        // One side is even and one odd, since their last pixels take chroma differently.
        Buffer buffers[] = {new_buffer(format, 18, 11, PADDED), new_buffer(format, 17, 12, APART)};
        TouchupDmabufImageOptions options = TOUCHUP_DMABUF_IMAGE_OPTIONS_INIT;
        // The six sitings take turns with the six pairs of matrix and range, on each buffer in another order.
        for (uint32_t turn = 0; turn < 12; turn++) {
            options.matrix = turn % 3;
            options.range = turn % 2;
            options.siting = (turn + turn / 6 + format) % 6;
            follows_the_standards(&buffers[turn / 6], &options);
        }
        free_buffer(&buffers[0]);
        free_buffer(&buffers[1]);
    }
}
