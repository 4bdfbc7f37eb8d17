// Mistakes, timers, a lost device, and objects that end in any order.

#include <time.h>

#include "harness.h"

enum { SIDE = 16 };

static struct picture *noise(void) {
    return picture_scramble(picture_new(SIDE, SIDE, DRM_FORMAT_ARGB8888), NULL);
}

static void the_environment_chooses_what_options_leave_open(void) {
    setenv("TOUCHUP_WLR_BACKEND", on_gpu ? "gpu" : "cpu", true);
    struct wlr_renderer *renderer = touchup_wlr_renderer_create(NULL, NULL);
    TouchupRendererInfo info;
    CHECK(!touchup_renderer_get_info(touchup_wlr_renderer_get_handle(renderer), &info, sizeof info));
    CHECK(info.backend == (on_gpu ? TOUCHUP_BACKEND_GPU : TOUCHUP_BACKEND_CPU) && info.threads == 1);
    wlr_renderer_destroy(renderer);
    setenv("TOUCHUP_WLR_BACKEND", "metal", true);
    REFUSED(touchup_wlr_renderer_create(NULL, NULL), "TOUCHUP_WLR_BACKEND");
    unsetenv("TOUCHUP_WLR_BACKEND");
    setenv("WLR_RENDER_DRM_DEVICE", "/dev/null", true);
    REFUSED(touchup_wlr_renderer_create(NULL, NULL), "no DRM render node");
    unsetenv("WLR_RENDER_DRM_DEVICE");
    REFUSED(touchup_wlr_renderer_create(NULL, &(TouchupRendererOptions){0}), "options.size");
    CHECK(!touchup_wlr_renderer_get_handle(pixman).id);
}

static void bad_buffers_are_refused(void) {
    struct picture *unknown = picture_in_memory(4, 4, DRM_FORMAT_C8),
                   *small = picture_in_memory(4, 4, DRM_FORMAT_RGB565);
    struct picture *planar = picture_in_memory(4, 4, DRM_FORMAT_NV12),
                   *wide = picture_in_memory(40000, 1, DRM_FORMAT_XRGB8888);
    REFUSED(wlr_texture_from_buffer(touchup, &unknown->base), "not supported");
    REFUSED(wlr_texture_from_buffer(touchup, &planar->base), "only a dma-buf");
    REFUSED(wlr_texture_from_buffer(touchup, &wide->base), "too large");
    REFUSED(wlr_renderer_begin_buffer_pass(touchup, &small->base, NULL), "cannot be painted");
    struct picture *shut = picture_in_memory(4, 4, DRM_FORMAT_XRGB8888), *target = noise();
    shut->refuses_access = true;
    REFUSED(wlr_texture_from_buffer(touchup, &shut->base), "neither");
    shut->refuses_access = false;
    struct wlr_render_texture_options options = {.texture = texture_of(touchup, shut)};
    shut->refuses_access = true;
    REFUSED(draw_texture(touchup, target, options), "refuses access");
    shut->refuses_access = false;
    shut->stride = 15;
    REFUSED(draw_texture(touchup, target, options), "stride");
    wlr_texture_destroy(options.texture);
    picture_drop(unknown), picture_drop(small), picture_drop(planar), picture_drop(wide), picture_drop(shut),
        picture_drop(target);
}

static void a_bad_draw_fails_its_pass_and_paints_nothing(void) {
    struct picture *source = noise(), *target = noise(), *before = picture_clone(target);
    struct wlr_texture *ours = texture_of(touchup, source), *theirs = texture_of(pixman, before);
    const struct {
        struct wlr_render_texture_options options;
        const char *words;
    } cases[] = {
        {{.texture = theirs}, "another renderer"},
        {{.texture = ours, .alpha = &(float){NAN}}, "not a number"},
        {{.texture = ours, .transform = 8}, "unknown transform"},
        {{.texture = ours, .filter_mode = 2}, "unknown transform or filter"},
        {{.texture = ours, .blend_mode = 2}, "unknown blend"},
    };
    for (int i = 0; i < COUNT(cases); i++) {
        struct wlr_render_pass *pass = begin(touchup, target);
        wlr_render_pass_add_rect(pass, &(struct wlr_render_rect_options){.color = {1, 1, 1, 1}});
        wlr_render_pass_add_texture(pass, &cases[i].options);
        REFUSED(wlr_render_pass_submit(pass), cases[i].words);
    }
    CHECK(picture_difference(target, before) == 0 && shows(ours, source));
    wlr_texture_destroy(ours), wlr_texture_destroy(theirs);
    picture_drop(source), picture_drop(target), picture_drop(before);
}

static void a_draw_keeps_its_texture_as_it_was(void) {
    struct picture *source = noise(), *expected = picture_clone(source), *next = noise(), *target = noise();
    struct wlr_texture *texture = texture_of(touchup, source), *twin = texture_of(touchup, source);
    struct wlr_render_pass *pass = begin(touchup, target);
    pixman_region32_t half;
    pixman_region32_init_rect(&half, 0, 0, SIDE, SIDE / 2);
    struct wlr_render_texture_options options = {.texture = texture, .blend_mode = WLR_RENDER_BLEND_MODE_NONE};
    wlr_render_pass_add_texture(pass, &options);
    options.texture = twin, options.clip = &half;
    wlr_render_pass_add_texture(pass, &options);
    CHECK(!wlr_texture_update_from_buffer(texture, &next->base, &half));
    wlr_texture_destroy(texture), wlr_texture_destroy(twin);
    picture_drop(source);
    CHECK(wlr_render_pass_submit(pass) && picture_difference(target, expected) == 0);
    picture_drop(expected), picture_drop(next), picture_drop(target);
}

static int64_t now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static void a_timer_measures_its_pass(void) {
    struct picture *target = noise();
    struct wlr_render_timer *timer = wlr_render_timer_create(touchup);
    struct wlr_render_pass *pass =
        wlr_renderer_begin_buffer_pass(touchup, &target->base, &(struct wlr_buffer_pass_options){.timer = timer});
    wlr_render_pass_add_rect(pass, &(struct wlr_render_rect_options){.color = {0, 0, 0, 0.5f}});
    CHECK(wlr_render_timer_get_duration_ns(timer) == -1);
    int64_t start = now_ns();
    CHECK(wlr_render_pass_submit(pass));
    int duration;
    while ((duration = wlr_render_timer_get_duration_ns(timer)) < 0) CHECK(!usleep(1000) && now_ns() - start < 60e9);
    // The host's and the GPU's times can overlap.
    CHECK(duration > 0 && duration <= 2 * (now_ns() - start), "%d", duration);
    wlr_render_timer_destroy(timer);
    picture_drop(target);
}

// The sanitizers are the check here, with the count of buffers that stay locked.
static void objects_end_in_any_order(void) {
    enum { RENDERER, TEXTURE, PASS, TIMER, BUFFERS, STEPS };
    // Each number below 5! stands for one order. A GPU's renderer is slow to create, so it gets a few.
    for (int order = 0; order < 120; order += !on_gpu ? 1 : with_dmabufs ? 120 : 61) {
        struct wlr_renderer *renderer = new_renderer();
        struct picture *source = noise(), *target = noise();
        struct wlr_render_texture_options options = {.texture = texture_of(renderer, source)};
        struct wlr_render_timer *timer = wlr_render_timer_create(renderer);
        if (!on_gpu || !order) CHECK(draw_texture(renderer, target, options));
        struct wlr_render_pass *pass =
            wlr_renderer_begin_buffer_pass(renderer, &target->base, &(struct wlr_buffer_pass_options){.timer = timer});
        wlr_render_pass_add_texture(pass, &options);
        int steps[] = {RENDERER, TEXTURE, PASS, TIMER, BUFFERS};
        for (int left = STEPS, code = order; left > 0; code /= left--) {
            int step = steps[code % left];
            steps[code % left] = steps[left - 1];
            if (step == RENDERER) wlr_renderer_destroy(renderer), renderer = NULL;
            if (step == TEXTURE) wlr_texture_destroy(options.texture);
            if (step == PASS && renderer) CHECK(wlr_render_pass_submit(pass));
            if (step == PASS && !renderer) REFUSED(wlr_render_pass_submit(pass), "renderer's end");
            if (step == TIMER) wlr_render_timer_destroy(timer);
            if (step == BUFFERS) picture_drop(source), picture_drop(target);
        }
        CHECK(!pictures_alive, "Order %d", order);
    }
}

static int losses;

// As compositors do, from inside the signal.
static void destroy_on_loss(struct wl_listener *listener, void *data) {
    losses++;
    wl_list_remove(&listener->link);
    wlr_renderer_destroy(touchup);
    touchup = new_renderer();
}

static void a_lost_device_is_signalled(void) {
    struct picture *source = noise(), *target = noise();
    struct wlr_texture *texture = texture_of(touchup, source);
    struct wl_listener listener = {.notify = destroy_on_loss};
    wl_signal_add(&touchup->events.lost, &listener);
    CHECK(shows(texture, source) && !touchup_renderer_lose_device(touchup_wlr_renderer_get_handle(touchup)));
    if (with_dmabufs)
        REFUSED(wlr_renderer_begin_buffer_pass(touchup, &target->base, NULL), "lost");
    else
        REFUSED(draw_texture(touchup, target, (struct wlr_render_texture_options){.texture = texture}), "lost");
    CHECK(losses == 1);
    // wlroots' own code forgets the old renderer's textures.
    texture = texture_of(touchup, source);
    CHECK(shows(texture, source));
    wlr_texture_destroy(texture);
    picture_drop(source), picture_drop(target);
}

void test_lifetimes(void) {
    the_environment_chooses_what_options_leave_open();
    bad_buffers_are_refused();
    a_bad_draw_fails_its_pass_and_paints_nothing();
    a_draw_keeps_its_texture_as_it_was();
    a_timer_measures_its_pass();
    objects_end_in_any_order();
    if (on_gpu) a_lost_device_is_signalled();
}
