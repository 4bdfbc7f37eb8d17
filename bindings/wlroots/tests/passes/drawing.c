// What a pass paints.

#include "harness.h"

enum { WIDTH = 150, HEIGHT = 70, SIDE = 90, MAX_DRAWS = 6 };

static const uint32_t FORMATS[] = {DRM_FORMAT_ARGB8888, DRM_FORMAT_XRGB8888, DRM_FORMAT_ABGR8888, DRM_FORMAT_XBGR8888};

// Emulation is slow.
static int rounds(int count) {
    return with_dmabufs ? count / 5 : count;
}

static struct wlr_box random_box(void) {
    return (struct wlr_box){random_below(WIDTH) - 30, random_below(HEIGHT) - 30, 1 + random_below(SIDE),
                            1 + random_below(SIDE)};
}

// Sometimes NULL, and sometimes empty.
static const pixman_region32_t *random_clip(pixman_region32_t *region) {
    pixman_region32_init(region);
    if (random_below(2)) return NULL;
    for (int count = random_below(8); count > 0; count--) {
        struct wlr_box box = random_box();
        pixman_region32_union_rect(region, region, box.x, box.y, box.width, box.height);
    }
    return region;
}

// Counts how often pixman rounds each pixel since it was last replaced.
static void count_roundings(int counts[HEIGHT][WIDTH], struct wlr_box box, const pixman_region32_t *clip, bool replaces,
                            int roundings) {
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            if (wlr_box_contains_point(&box, x, y) && (!clip || pixman_region32_contains_point(clip, x, y, NULL)))
                counts[y][x] = (replaces ? 0 : counts[y][x]) + roundings;
        }
    }
}

static void add_random_draw(struct wlr_render_pass *passes[2], struct wlr_texture *textures[][2],
                            int counts[HEIGHT][WIDTH]) {
    pixman_region32_t region;
    const pixman_region32_t *clip = random_clip(&region);
    struct wlr_box box = random_box();
    enum wlr_render_blend_mode blend =
        random_below(3) ? WLR_RENDER_BLEND_MODE_PREMULTIPLIED : WLR_RENDER_BLEND_MODE_NONE;
    bool replaces = blend == WLR_RENDER_BLEND_MODE_NONE;
    float alpha = random_below(3) ? 1 : random_below(1001) / 1000.0f;
    if (random_below(3) == 0) {
        // Some colours exceed their alpha, as when a compositor forgets to multiply.
        float step = (random_below(4) ? alpha : 1) / 1000;
        struct wlr_render_color color = {step * random_below(1001), step * random_below(1001),
                                         step * random_below(1001), alpha};
        if (!random_below(8)) box = (struct wlr_box){0};
        for (int i = 0; i < 2; i++)
            wlr_render_pass_add_rect(passes[i], &(struct wlr_render_rect_options){box, color, clip, blend});
        if (!box.width) box = (struct wlr_box){0, 0, WIDTH, HEIGHT};
        replaces |= alpha == 1;
        count_roundings(counts, box, clip, replaces, !replaces);
    } else {
        int index = random_below(COUNT(FORMATS)), transform = random_below(2) ? 0 : random_below(8);
        int width = transform % 2 ? box.height : box.width, height = transform % 2 ? box.width : box.height;
        struct wlr_fbox source = {random_below(SIDE - width + 1), random_below(SIDE - height + 1), width, height};
        struct wlr_render_texture_options options = {NULL,      source,          box,  &alpha, clip,
                                                     transform, random_below(2), blend};
        for (int i = 0; i < 2; i++) {
            options.texture = textures[index][i];
            wlr_render_pass_add_texture(passes[i], &options);
        }
        replaces |= alpha == 1 && is_opaque_format(FORMATS[index]);
        // It rounds the faded colour and the faded alpha, and then blends.
        count_roundings(counts, box, clip, replaces, 2 * (alpha != 1) + !replaces);
    }
    pixman_region32_fini(&region);
}

// Touchup rounds a pixel once, and pixman after each product. So they agree exactly up to one product, and each
// further one may add half a level.
static void unscaled_passes_agree_with_pixman(void) {
    struct wlr_texture *textures[COUNT(FORMATS)][2];
    for (int i = 0; i < COUNT(FORMATS); i++) {
        struct picture *ours = picture_scramble(picture_new(SIDE, SIDE, FORMATS[i]), &(struct wlr_box){0, 0, SIDE, 70});
        struct picture *theirs = picture_clone(ours);
        textures[i][0] = texture_of(touchup, ours), textures[i][1] = texture_of(pixman, theirs);
        picture_drop(ours), picture_drop(theirs);
    }
    for (int format = 0; format < COUNT(FORMATS); format++) {
        struct picture *ours = picture_new(WIDTH, HEIGHT, FORMATS[format]);
        for (int round = 0; round < rounds(on_gpu ? 30 : 100); round++) {
            struct picture *theirs = picture_clone(round % 8 ? ours : picture_scramble(ours, NULL));
            struct wlr_render_pass *passes[] = {begin(touchup, ours), begin(pixman, theirs)};
            int counts[HEIGHT][WIDTH] = {0};
            for (int count = random_below(MAX_DRAWS + 1); count > 0; count--) add_random_draw(passes, textures, counts);
            CHECK(wlr_render_pass_submit(passes[0]) && wlr_render_pass_submit(passes[1]));
            picture_settle(ours);
            for (int y = 0; y < HEIGHT; y++) {
                for (int x = 0; x < WIDTH; x++) {
                    double difference = color_difference(picture_get(ours, x, y), picture_get(theirs, x, y));
                    CHECK(difference <= (counts[y][x] < 2 ? 0 : (counts[y][x] + 1) / 2),
                          "%g at %d, %d after %d roundings, in round %d of format %d", difference, x, y, counts[y][x],
                          round, format);
                }
                for (size_t at = 4 * WIDTH; at < ours->stride; at++) CHECK(!ours->bytes[y * ours->stride + at]);
            }
            picture_drop(theirs);
        }
        picture_drop(ours);
    }
    for (int i = 0; i < 2 * COUNT(FORMATS); i++) wlr_texture_destroy(textures[i / 2][i % 2]);
}

// Every alpha over every level. The CPU takes another path for each order of channels.
static void one_translucent_layer_is_exactly_pixmans(uint32_t format) {
    struct picture *source = picture_new(256, 256, format), *ours = picture_new(256, 256, DRM_FORMAT_ARGB8888);
    for (int i = 0; i < 256 * 256; i++) {
        double level = i % 256 / 255.0, alpha = i / 256 / 255.0;
        picture_set(source, i % 256, i / 256, (struct color){{0, alpha / 2, alpha, alpha}});
        picture_set(ours, i % 256, i / 256, (struct color){{level, level, level, level}});
    }
    struct picture *theirs = picture_clone(ours), *copy = picture_clone(source);
    struct wlr_texture *textures[] = {texture_of(touchup, source), texture_of(pixman, copy)};
    CHECK(draw_texture(touchup, ours, (struct wlr_render_texture_options){.texture = textures[0]}));
    CHECK(draw_texture(pixman, theirs, (struct wlr_render_texture_options){.texture = textures[1]}));
    CHECK(picture_difference(ours, theirs) == 0, "%g", picture_difference(ours, theirs));
    wlr_texture_destroy(textures[0]), wlr_texture_destroy(textures[1]);
    picture_drop(source), picture_drop(copy), picture_drop(ours), picture_drop(theirs);
}

// The place in the texture that the centre of a pixel shows, by wl_output.transform's definition.
static void find_source(const struct wlr_render_texture_options *options, int x, int y, double *u, double *v) {
    struct wlr_box box = options->dst_box;
    double s = (x + 0.5 - box.x) / box.width, t = (y + 0.5 - box.y) / box.height;
    for (unsigned turn = 0; turn < options->transform % 4; turn++) {
        double turned = 1 - t;
        t = s, s = turned;
    }
    if (options->transform >= WL_OUTPUT_TRANSFORM_FLIPPED) s = 1 - s;
    *u = options->src_box.x + s * options->src_box.width;
    *v = options->src_box.y + t * options->src_box.height;
}

// Nothing outside the source box shows.
static struct color texel(const struct picture *picture, struct wlr_fbox box, double x, double y) {
    x = fmin(fmax(floor(x), floor(box.x)), ceil(box.x + box.width) - 1);
    y = fmin(fmax(floor(y), floor(box.y)), ceil(box.y + box.height) - 1);
    return picture_get(picture, x, y);
}

static struct color bilinear(const struct picture *picture, struct wlr_fbox box, double u, double v) {
    struct color sum = {{0}};
    for (int tap = 0; tap < 4; tap++) {
        double x = floor(u - 0.5) + tap % 2, y = floor(v - 0.5) + tap / 2;
        double weight = (1 - fabs(x + 0.5 - u)) * (1 - fabs(y + 0.5 - v));
        struct color color = texel(picture, box, x, y);
        for (int i = 0; i < 4; i++) sum.parts[i] += weight * color.parts[i];
    }
    return sum;
}

static void scaled_textures_follow_geometry(void) {
    struct picture *source = picture_scramble(picture_new(SIDE, SIDE, DRM_FORMAT_ARGB8888), NULL);
    struct picture *target = picture_new(WIDTH, HEIGHT, DRM_FORMAT_ARGB8888);
    struct wlr_texture *texture = texture_of(touchup, source);
    for (int round = 0; round < rounds(80); round++) {
        struct picture *before = picture_clone(picture_scramble(target, NULL));
        pixman_region32_t region;
        struct wlr_render_texture_options options = {
            .texture = texture,
            .src_box = {random_below(120) / 4.0, random_below(120) / 4.0, (1 + random_below(240)) / 4.0,
                        (1 + random_below(240)) / 4.0},
            .dst_box = random_box(),
            .clip = random_clip(&region),
            .transform = round % 8,
            .filter_mode = round / 8 % 2,
        };
        CHECK(draw_texture(touchup, target, options));
        for (int i = 0; i < WIDTH * HEIGHT; i++) {
            int x = i % WIDTH, y = i / WIDTH;
            struct color expected = picture_get(before, x, y);
            double u, v, tolerance = 0;
            if (wlr_box_contains_point(&options.dst_box, x, y) &&
                (!options.clip || pixman_region32_contains_point(options.clip, x, y, NULL))) {
                find_source(&options, x, y, &u, &v);
                bool is_nearest = options.filter_mode == WLR_SCALE_FILTER_NEAREST;
                // On the line between two texels, either is right.
                if (is_nearest && fmin(fabs(u - rint(u)), fabs(v - rint(v))) < 0.005) continue;
                expected =
                    over(is_nearest ? texel(source, options.src_box, u, v) : bilinear(source, options.src_box, u, v),
                         expected);
                // Weights are in 256ths.
                tolerance = is_nearest ? 0.51 : 1.6;
            }
            double difference = color_difference(picture_get(target, x, y), expected);
            CHECK(difference <= tolerance, "%g at %d, %d in round %d", difference, x, y, round);
        }
        pixman_region32_fini(&region);
        picture_drop(before);
    }
    wlr_texture_destroy(texture);
    picture_drop(source), picture_drop(target);
}

static void boxes_may_reach_the_end_of_the_integers(void) {
    struct picture *target = picture_new(20, 20, DRM_FORMAT_XRGB8888), *source = picture_new(1, 1, DRM_FORMAT_ABGR8888);
    picture_set(source, 0, 0, (struct color){{0, 0, 1, 1}});
    struct wlr_texture *texture = texture_of(touchup, source);
    struct wlr_render_pass *pass = begin(touchup, target);
    wlr_render_pass_add_rect(
        pass, &(struct wlr_render_rect_options){.box = {10, 0, INT32_MAX, INT32_MAX}, .color = {9, -9, 0, 9}});
    wlr_render_pass_add_texture(pass, &(struct wlr_render_texture_options){
                                          .texture = texture, .dst_box = {-INT32_MAX + 5, 10, INT32_MAX, INT32_MAX}});
    CHECK(wlr_render_pass_submit(pass));
    picture_settle(target);
    for (int i = 0; i < 400; i++) {
        int x = i % 20, y = i / 20;
        CHECK(!color_difference(picture_get(target, x, y), (struct color){{x >= 10, 0, x < 5 && y >= 10, 1}}), "%d, %d",
              x, y);
    }
    wlr_texture_destroy(texture);
    picture_drop(source), picture_drop(target);
}

void test_drawing(void) {
    one_translucent_layer_is_exactly_pixmans(DRM_FORMAT_ARGB8888);
    one_translucent_layer_is_exactly_pixmans(DRM_FORMAT_ABGR8888);
    unscaled_passes_agree_with_pixman();
    scaled_textures_follow_geometry();
    boxes_may_reach_the_end_of_the_integers();
}
