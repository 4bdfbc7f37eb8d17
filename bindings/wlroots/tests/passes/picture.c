// A wlr_buffer whose pixels the tests can reach, in each format as drm_fourcc.h defines it.

#include <fcntl.h>
#include <linux/udmabuf.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include "harness.h"

int pictures_alive;

// The lowest bit and the width of red, green, blue and alpha.
static const struct layout {
    uint32_t with_alpha, opaque;
    int bytes, shifts[4], bits[4];
    bool is_half;
} layouts[] = {
    {DRM_FORMAT_ARGB8888, DRM_FORMAT_XRGB8888, 4, {16, 8, 0, 24}, {8, 8, 8, 8}, false},
    {DRM_FORMAT_ABGR8888, DRM_FORMAT_XBGR8888, 4, {0, 8, 16, 24}, {8, 8, 8, 8}, false},
    {DRM_FORMAT_ARGB2101010, DRM_FORMAT_XRGB2101010, 4, {20, 10, 0, 30}, {10, 10, 10, 2}, false},
    {DRM_FORMAT_ABGR2101010, DRM_FORMAT_XBGR2101010, 4, {0, 10, 20, 30}, {10, 10, 10, 2}, false},
    {DRM_FORMAT_ABGR16161616, DRM_FORMAT_XBGR16161616, 8, {0, 16, 32, 48}, {16, 16, 16, 16}, false},
    {DRM_FORMAT_ABGR16161616F, DRM_FORMAT_XBGR16161616F, 8, {0, 16, 32, 48}, {16, 16, 16, 16}, true},
    {0, DRM_FORMAT_RGB565, 2, {11, 5, 0, 0}, {5, 6, 5, 0}, false},
    // Only for their size, which has room for all planes.
    {DRM_FORMAT_C8, DRM_FORMAT_NV12, 2, {0}, {0}, false},
};

static const struct layout *layout_of(uint32_t format) {
    for (int i = 0;; i++) {
        CHECK(i < COUNT(layouts), "The tests lack the format 0x%08x", format);
        if (layouts[i].with_alpha == format || layouts[i].opaque == format) return &layouts[i];
    }
}

bool is_opaque_format(uint32_t format) {
    return layout_of(format)->opaque == format;
}

static struct picture *from_base(struct wlr_buffer *base) {
    struct picture *picture = wl_container_of(base, picture, base);
    return picture;
}

static void destroy(struct wlr_buffer *base) {
    struct picture *picture = from_base(base);
    if (picture->dmabuf < 0) {
        free(picture->bytes);
    } else {
        munmap(picture->bytes, picture->length);
        close(picture->dmabuf);
    }
    free(picture);
    pictures_alive--;
}

static bool begin_access(struct wlr_buffer *base, uint32_t flags, void **data, uint32_t *format, size_t *stride) {
    struct picture *picture = from_base(base);
    *data = picture->bytes, *format = picture->format, *stride = picture->stride;
    return picture->dmabuf < 0 && !picture->refuses_access;
}

static void end_access(struct wlr_buffer *base) {}

static bool get_dmabuf(struct wlr_buffer *base, struct wlr_dmabuf_attributes *attributes) {
    struct picture *picture = from_base(base);
    *attributes = (struct wlr_dmabuf_attributes){
        .width = base->width,
        .height = base->height,
        .format = picture->format,
        .modifier = DRM_FORMAT_MOD_LINEAR,
        .n_planes = picture->format == DRM_FORMAT_NV12 ? 2 : 1,
        .offset = {0, picture->stride * base->height},
        .stride = {picture->stride, picture->stride},
        .fd = {picture->dmabuf, picture->dmabuf},
    };
    return picture->dmabuf >= 0;
}

static struct picture *create(int width, int height, uint32_t format) {
    static const struct wlr_buffer_impl impl = {
        .destroy = destroy,
        .get_dmabuf = get_dmabuf,
        .begin_data_ptr_access = begin_access,
        .end_data_ptr_access = end_access,
    };
    struct picture *picture = calloc(1, sizeof *picture);
    wlr_buffer_init(&picture->base, &impl, width, height);
    picture->format = format;
    picture->stride = (width * layout_of(format)->bytes + 16) / 16 * 16;
    picture->length = picture->stride * height;
    picture->dmabuf = -1;
    pictures_alive++;
    return picture;
}

struct picture *picture_in_memory(int width, int height, uint32_t format) {
    struct picture *picture = create(width, height, format);
    picture->bytes = calloc(1, picture->length);
    return picture;
}

struct picture *picture_new(int width, int height, uint32_t format) {
    if (!with_dmabufs) return picture_in_memory(width, height, format);
    struct picture *picture = create(width, height, format);
    size_t page = sysconf(_SC_PAGESIZE);
    picture->length = (2 * picture->length + page - 1) / page * page;
    int memory = memfd_create("picture", MFD_ALLOW_SEALING), device = open("/dev/udmabuf", O_RDWR);
    CHECK(!ftruncate(memory, picture->length) && !fcntl(memory, F_ADD_SEALS, F_SEAL_SHRINK));
    picture->dmabuf = ioctl(device, UDMABUF_CREATE, &(struct udmabuf_create){.memfd = memory, .size = picture->length});
    CHECK(picture->dmabuf >= 0, "This needs /dev/udmabuf");
    picture->bytes = mmap(NULL, picture->length, PROT_READ | PROT_WRITE, MAP_SHARED, memory, 0);
    close(memory);
    close(device);
    return picture;
}

struct picture *picture_clone(struct picture *picture) {
    picture_settle(picture);
    struct picture *clone = picture_in_memory(picture->base.width, picture->base.height, picture->format);
    memcpy(clone->bytes, picture->bytes, clone->length);
    return clone;
}

void picture_drop(struct picture *picture) {
    wlr_buffer_drop(&picture->base);
}

void picture_settle(struct picture *picture) {
    if (picture->dmabuf >= 0) CHECK(poll(&(struct pollfd){.fd = picture->dmabuf, .events = POLLOUT}, 1, 60000) == 1);
}

// Half floats from 0 to 1.
static double from_half(unsigned half) {
    return half < 1024 ? ldexp(half, -24) : ldexp(1024 + half % 1024, (int)(half / 1024) - 25);
}

static unsigned to_half(double value) {
    int exponent;
    double fraction = frexp(value, &exponent);
    return value < 0x1p-14 ? lround(ldexp(value, 24)) : (exponent + 13) * 1024 + lround(fraction * 2048);
}

struct color picture_get(const struct picture *picture, int x, int y) {
    const struct layout *layout = layout_of(picture->format);
    uint64_t word = 0;
    memcpy(&word, picture->bytes + y * picture->stride + x * layout->bytes, layout->bytes);
    struct color color = {{0, 0, 0, 1}};
    for (int i = 0; i < (layout->opaque == picture->format ? 3 : 4); i++) {
        unsigned most = (1u << layout->bits[i]) - 1, field = word >> layout->shifts[i] & most;
        color.parts[i] = layout->is_half ? from_half(field) : (double)field / most;
    }
    return color;
}

void picture_set(struct picture *picture, int x, int y, struct color color) {
    const struct layout *layout = layout_of(picture->format);
    uint64_t word = 0;
    for (int i = 0; i < 4; i++) {
        uint64_t field =
            layout->is_half ? to_half(color.parts[i]) : lround(color.parts[i] * ((1 << layout->bits[i]) - 1));
        word |= field << layout->shifts[i];
    }
    memcpy(picture->bytes + y * picture->stride + x * layout->bytes, &word, layout->bytes);
}

struct picture *picture_scramble(struct picture *picture, const struct wlr_box *solid) {
    picture_settle(picture);
    int levels = layout_of(picture->format)->bits[3] == 2 ? 3 : 255;
    for (int y = 0; y < picture->base.height; y++) {
        for (int x = 0; x < picture->base.width; x++) {
            // A format without alpha gets these bits too, and they must be ignored.
            double alpha = solid && wlr_box_contains_point(solid, x, y) ? 1 : (double)random_below(levels + 1) / levels;
            struct color color = {{0, 0, 0, alpha}};
            double most = is_opaque_format(picture->format) ? 1 : alpha;
            for (int i = 0; i < 3; i++) color.parts[i] = most * random_below(65536) / 65535;
            picture_set(picture, x, y, color);
        }
    }
    return picture;
}

struct color over(struct color top, struct color bottom) {
    for (int i = 0; i < 4; i++) bottom.parts[i] = fmin(1, top.parts[i] + (1 - top.parts[3]) * bottom.parts[i]);
    return bottom;
}

double color_difference(struct color a, struct color b) {
    double most = 0;
    for (int i = 0; i < 4; i++) most = fmax(most, 255 * fabs(a.parts[i] - b.parts[i]));
    return round(most * 1000) / 1000;
}

double picture_difference(struct picture *a, struct picture *b) {
    picture_settle(a);
    picture_settle(b);
    double most = 0;
    for (int y = 0; y < a->base.height; y++) {
        for (int x = 0; x < a->base.width; x++)
            most = fmax(most, color_difference(picture_get(a, x, y), picture_get(b, x, y)));
    }
    return most;
}
