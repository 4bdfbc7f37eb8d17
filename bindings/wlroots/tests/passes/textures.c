// Formats, updates and reading back.

#include <wlr/render/drm_format_set.h>

#include "harness.h"

enum { WIDTH = 37, HEIGHT = 21 };

static const struct wlr_drm_format_set *texture_formats(void) {
    const struct wlr_drm_format_set *set =
        wlr_renderer_get_texture_formats(touchup, with_dmabufs ? WLR_BUFFER_CAP_DMABUF : WLR_BUFFER_CAP_DATA_PTR);
    CHECK(set && set->len >= 13);
    return set;
}

static bool read_into(struct wlr_texture *texture, struct picture *to, struct wlr_box box, int x, int y) {
    return wlr_texture_read_pixels(
        texture, &(struct wlr_texture_read_pixels_options){to->bytes, to->format, to->stride, x, y, box});
}

static void every_advertised_format_is_drawn_and_read(void) {
    const struct wlr_drm_format_set *set = texture_formats();
    for (size_t i = 0; i < set->len; i++) {
        uint32_t format = set->formats[i].format;
        if (format == DRM_FORMAT_NV12 || format == DRM_FORMAT_P010 || format == DRM_FORMAT_YUV420) continue;
        struct picture *source = picture_scramble(picture_new(WIDTH, HEIGHT, format), NULL);
        struct picture *target = picture_scramble(picture_new(WIDTH, HEIGHT, DRM_FORMAT_ARGB8888), NULL);
        struct wlr_texture *texture = texture_of(touchup, source);
        CHECK(draw_texture(
            touchup, target,
            (struct wlr_render_texture_options){.texture = texture, .blend_mode = WLR_RENDER_BLEND_MODE_NONE}));
        CHECK(picture_difference(source, target) < 0.7, "%.4s is off by %g", (char *)&format,
              picture_difference(source, target));

        struct picture *read = picture_in_memory(WIDTH, HEIGHT, wlr_texture_preferred_read_format(texture));
        CHECK(read_into(texture, read, (struct wlr_box){0}, 0, 0));
        CHECK(picture_difference(source, read) < (read->format == format ? 0.2 : 0.7), "%.4s", (char *)&format);
        wlr_texture_destroy(texture);
        picture_drop(source), picture_drop(target), picture_drop(read);
    }
}

// Blends over the buffer's own pixels, and keeps more than 8 bits where the format has them.
static void every_advertised_format_is_painted(void) {
    const struct wlr_drm_format_set *set = touchup->impl->get_render_formats(touchup);
    CHECK(set->len >= 12);
    for (size_t i = 0; i < set->len; i++) {
        uint32_t format = set->formats[i].format;
        struct wlr_box all = {0, 0, WIDTH, HEIGHT};
        struct picture *target = picture_scramble(picture_new(WIDTH, HEIGHT, format), &all),
                       *before = picture_clone(target);
        struct wlr_render_pass *pass = begin(touchup, target);
        wlr_render_pass_add_rect(
            pass, &(struct wlr_render_rect_options){.box = {3, 0, WIDTH, HEIGHT}, .color = {0.2f, 0, 0.4f, 0.6f}});
        CHECK(wlr_render_pass_submit(pass), "%.4s", (char *)&format);
        picture_settle(target);
        bool has_8_bits = format >> 16 == DRM_FORMAT_XRGB8888 >> 16;
        for (int at = 0; at < WIDTH * HEIGHT; at++) {
            int x = at % WIDTH, y = at / WIDTH;
            struct color expected = picture_get(before, x, y);
            if (x >= 3) expected = over((struct color){{0.2, 0, 0.4, 0.6}}, expected);
            double difference = color_difference(picture_get(target, x, y), expected);
            CHECK(difference < (has_8_bits ? 0.51 : 0.3), "%.4s is off by %g", (char *)&format, difference);
        }
        picture_drop(target), picture_drop(before);
    }
}

static void a_box_is_read_to_its_place_in_any_format(void) {
    struct picture *source = picture_scramble(picture_new(WIDTH, HEIGHT, DRM_FORMAT_XRGB8888), NULL);
    struct wlr_texture *texture = texture_of(touchup, source);
    const uint32_t formats[] = {DRM_FORMAT_XRGB8888, DRM_FORMAT_ABGR8888, DRM_FORMAT_XBGR16161616};
    for (int i = 0; i < COUNT(formats); i++) {
        struct picture *read = picture_scramble(picture_in_memory(30, 20, formats[i]), NULL),
                       *expected = picture_clone(read);
        for (int at = 0; at < 20 * 9; at++)
            picture_set(expected, 10 + at % 20, 11 + at / 20, picture_get(source, 17 + at % 20, 5 + at / 20));
        CHECK(read_into(texture, read, (struct wlr_box){17, 5, 20, 9}, 10, 11));
        CHECK(picture_difference(read, expected) == 0);
        REFUSED(read_into(texture, read, (struct wlr_box){18, 5, 20, 9}, 0, 0), "not inside");
        REFUSED(read_into(texture, read, (struct wlr_box){0, -1, 20, 9}, 0, 0), "not inside");
        REFUSED(read_into(texture, read, (struct wlr_box){0}, 0, 0), "too short");
        read->format = DRM_FORMAT_RGB565;
        REFUSED(read_into(texture, read, (struct wlr_box){0, 0, 1, 1}, 0, 0), "cannot be read");
        picture_drop(read), picture_drop(expected);
    }
    wlr_texture_destroy(texture);
    picture_drop(source);
}

static struct picture *edited(struct picture *old, pixman_region32_t *damage, int rects) {
    struct picture *next = picture_new(WIDTH, HEIGHT, old->format);
    memcpy(next->bytes, old->bytes, old->stride * HEIGHT);
    pixman_region32_clear(damage);
    while (rects--) {
        int x = random_below(WIDTH), y = random_below(HEIGHT);
        picture_set(next, x, y, (struct color){{random_below(2), random_below(2), random_below(2), 1}});
        pixman_region32_union_rect(damage, damage, x, y, 1, 1);
    }
    return next;
}

static void updates_add_up_between_draws(uint32_t format) {
    struct picture *current = picture_new(WIDTH, HEIGHT, format);
    struct wlr_texture *texture = texture_of(touchup, current);
    pixman_region32_t damage;
    pixman_region32_init(&damage);
    for (int round = 0; round < 12; round++) {
        struct picture *next = edited(current, &damage, round == 7 ? 400 : round % 5 * 3);
        CHECK(wlr_texture_update_from_buffer(texture, &next->base, &damage));
        CHECK(!current->base.n_locks, "The client's old buffer is not released");
        picture_drop(current);
        current = next;
        if (round % 3 != 1) CHECK(shows(texture, current), "Round %d", round);
    }
    struct picture *other = picture_new(WIDTH, HEIGHT, DRM_FORMAT_XBGR8888);
    CHECK(!wlr_texture_update_from_buffer(texture, &other->base, &damage) && shows(texture, current));
    pixman_region32_fini(&damage);
    wlr_texture_destroy(texture);
    picture_drop(current), picture_drop(other);
}

static void a_texture_keeps_the_pixels_that_it_was_made_from(void) {
    struct picture *source = picture_scramble(picture_in_memory(WIDTH, HEIGHT, DRM_FORMAT_ARGB8888), NULL);
    struct picture *expected = picture_clone(source);
    struct wlr_texture *texture =
        wlr_texture_from_pixels(touchup, source->format, source->stride, WIDTH, HEIGHT, source->bytes);
    picture_drop(source);
    CHECK(shows(texture, expected));
    wlr_texture_destroy(texture);
    picture_drop(expected);
}

static void a_texture_follows_passes_into_its_buffer(void) {
    struct picture *picture = picture_scramble(picture_new(WIDTH, HEIGHT, DRM_FORMAT_ARGB8888), NULL);
    struct wlr_texture *texture = texture_of(touchup, picture);
    CHECK(shows(texture, picture));
    struct wlr_render_pass *pass = begin(touchup, picture);
    wlr_render_pass_add_rect(pass, &(struct wlr_render_rect_options){.box = {5, 5, 9, 9}, .color = {1, 0, 0, 1}});
    CHECK(wlr_render_pass_submit(pass) && shows(texture, picture));
    CHECK(!color_difference(picture_get(picture, 5, 5), (struct color){{1, 0, 0, 1}}));
    REFUSED(draw_texture(touchup, picture, (struct wlr_render_texture_options){.texture = texture}), "its own buffer");
    wlr_texture_destroy(texture);
    picture_drop(picture);
}

void test_textures(void) {
    every_advertised_format_is_drawn_and_read();
    every_advertised_format_is_painted();
    a_box_is_read_to_its_place_in_any_format();
    updates_add_up_between_draws(DRM_FORMAT_ARGB8888);
    updates_add_up_between_draws(DRM_FORMAT_XRGB2101010);
    updates_add_up_between_draws(DRM_FORMAT_RGB565);
    a_texture_keeps_the_pixels_that_it_was_made_from();
    a_texture_follows_passes_into_its_buffer();
}
