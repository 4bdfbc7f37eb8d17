// What only dma-bufs have: YUV, descriptors, and a DRM node.

#include <fcntl.h>
#include <sys/stat.h>

#include "harness.h"

static const char NODE[] = "/dev/dri/renderD128";

static void nv12_is_bt601_in_limited_range(void) {
    struct picture *source = picture_new(16, 8, DRM_FORMAT_NV12), *target = picture_new(16, 8, DRM_FORMAT_XRGB8888);
    for (int i = 0; i < 16 * 8; i++) {
        source->bytes[i / 16 * source->stride + i % 16] = 60 + i;
        source->bytes[(8 + i / 32) * source->stride + i % 16] = i % 2 ? 150 : 110;
    }
    struct wlr_texture *texture = texture_of(touchup, source);
    CHECK(wlr_texture_preferred_read_format(texture) == DRM_FORMAT_XRGB8888);
    CHECK(draw_texture(touchup, target, (struct wlr_render_texture_options){.texture = texture}));
    for (int i = 0; i < 16 * 8; i++) {
        double y = (60 + i - 16) / 219.0, cb = (110 - 128) / 224.0, cr = (150 - 128) / 224.0;
        struct color expected = {{y + 1.402 * cr, y - 0.344136 * cb - 0.714136 * cr, y + 1.772 * cb, 1}};
        CHECK(color_difference(picture_get(target, i % 16, i / 16), expected) < 0.7, "Pixel %d", i);
    }
    wlr_texture_destroy(texture);
    picture_drop(source), picture_drop(target);
}

static void descriptors_stay_the_callers(void) {
    struct picture *source = picture_scramble(picture_new(16, 8, DRM_FORMAT_ARGB8888), NULL),
                   *expected = picture_clone(source);
    struct wlr_dmabuf_attributes attributes;
    CHECK(wlr_buffer_get_dmabuf(&source->base, &attributes));
    struct wlr_texture *texture = wlr_texture_from_dmabuf(touchup, &attributes);
    attributes.height = 4000;
    REFUSED(wlr_texture_from_dmabuf(touchup, &attributes), "touchup_dmabuf_import");
    attributes.height = 8, attributes.modifier = I915_FORMAT_MOD_X_TILED;
    REFUSED(wlr_texture_from_dmabuf(touchup, &attributes), "modifier");
    CHECK(fcntl(source->dmabuf, F_GETFD) >= 0);
    picture_drop(source);
    attributes.modifier = DRM_FORMAT_MOD_LINEAR;
    REFUSED(wlr_texture_from_dmabuf(touchup, &attributes), "touchup_dmabuf_import");
    CHECK(texture && shows(texture, expected));
    wlr_texture_destroy(texture);
    picture_drop(expected);
}

static void a_named_node_is_given_to_clients(void) {
    CHECK(wlr_renderer_get_drm_fd(touchup) == -1);
    setenv("WLR_RENDER_DRM_DEVICE", NODE, true);
    struct wlr_renderer *renderer = new_renderer();
    unsetenv("WLR_RENDER_DRM_DEVICE");
    struct stat named, opened;
    CHECK(!stat(NODE, &named) && !fstat(wlr_renderer_get_drm_fd(renderer), &opened) && named.st_rdev == opened.st_rdev);
    struct wl_display *display = wl_display_create();
    CHECK(wlr_renderer_init_wl_display(renderer, display));
    wl_display_destroy(display);
    wlr_renderer_destroy(renderer);
}

void test_dmabufs(void) {
    nv12_is_bt601_in_limited_range();
    descriptors_stay_the_callers();
    a_named_node_is_given_to_clients();
}
