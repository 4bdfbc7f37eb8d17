// A pass's colour transform.

#include <lcms2.h>
#include <wlr/render/color.h>

#include "harness.h"

enum { SIDE = 24 };

// A display with linear light, whose first channel is green, second blue and third red.
static struct wlr_color_transform *rotated_display(void) {
    cmsToneCurve *line = cmsBuildGamma(NULL, 1);
    cmsCIExyYTRIPLE primaries = {{0.30, 0.60, 1}, {0.15, 0.06, 1}, {0.64, 0.33, 1}};
    cmsHPROFILE profile =
        cmsCreateRGBProfile(&(cmsCIExyY){0.3127, 0.3290, 1}, &primaries, (cmsToneCurve *[]){line, line, line});
    char bytes[4096];
    cmsUInt32Number length = sizeof bytes;
    CHECK(cmsSaveProfileToMem(profile, bytes, &length));
    cmsCloseProfile(profile);
    cmsFreeToneCurve(line);
    struct wlr_color_transform *transform = wlr_color_transform_init_linear_to_icc(bytes, length);
    CHECK(transform);
    return transform;
}

static struct color on_rotated_display(struct color color) {
    struct color shown = color;
    for (int i = 0; i < 3; i++) {
        double value = color.parts[(i + 1) % 3];
        shown.parts[i] = value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
    }
    return shown;
}

static struct wlr_render_pass *begin_with(struct picture *target, struct wlr_color_transform *transform) {
    struct wlr_render_pass *pass = wlr_renderer_begin_buffer_pass(
        touchup, &target->base, &(struct wlr_buffer_pass_options){.color_transform = transform});
    CHECK(pass);
    return pass;
}

void test_color_transforms(void) {
    CHECK(touchup->features.output_color_transform);
    struct picture *source = picture_scramble(picture_new(SIDE, SIDE, DRM_FORMAT_XRGB8888), NULL);
    struct picture *target = picture_scramble(picture_new(SIDE, SIDE, DRM_FORMAT_XRGB8888), NULL),
                   *before = picture_clone(target);
    struct wlr_texture *texture = texture_of(touchup, source);
    struct wlr_color_transform *transform = rotated_display();

    struct wlr_render_pass *pass = begin_with(target, transform);
    wlr_render_pass_add_texture(pass, &(struct wlr_render_texture_options){.texture = texture, .dst_box.y = 4});
    CHECK(wlr_render_pass_submit(pass));
    // This blends with pixels that have been transformed, and must not transform them again.
    pass = begin_with(target, transform);
    wlr_color_transform_unref(transform);
    wlr_render_pass_add_rect(
        pass, &(struct wlr_render_rect_options){.box = {10, 2, SIDE, SIDE}, .color = {0.4f, 0, 0, 0.4f}});
    CHECK(wlr_render_pass_submit(pass));
    picture_settle(target);
    for (int i = 0; i < SIDE * SIDE; i++) {
        int x = i % SIDE, y = i / SIDE;
        bool is_tinted = x >= 10 && y >= 2;
        struct color expected = y >= 4 ? picture_get(source, x, y - 4) : picture_get(before, x, y);
        if (is_tinted) expected = over((struct color){{0.4, 0, 0, 0.4}}, expected);
        if (is_tinted || y >= 4) expected = on_rotated_display(expected);
        double difference = color_difference(picture_get(target, x, y), expected);
        // The tinted colour is rounded before a curve whose slope reaches 2.3.
        CHECK(difference <= (is_tinted ? 1.8 : y >= 4 ? 0.7 : 0), "%g at %d, %d", difference, x, y);
    }

    transform = wlr_color_transform_init_srgb();
    pass = begin_with(target, transform);
    wlr_render_pass_add_texture(pass, &(struct wlr_render_texture_options){.texture = texture});
    CHECK(wlr_render_pass_submit(pass) && picture_difference(target, source) == 0);
    wlr_color_transform_unref(transform);
    wlr_texture_destroy(texture);
    picture_drop(source), picture_drop(target), picture_drop(before);
}
