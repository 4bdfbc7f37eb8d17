// Times a pass: the host's part of its submit, and then the GPU's, if the submit did not wait for that.

#include <limits.h>
#include <time.h>

#include "internal.h"

struct timer {
    struct wlr_render_timer base;
    // A handle is checked, so the renderer may end first.
    TouchupRenderer renderer;
    int64_t start_ns;
    // -1 until a pass has succeeded.
    int64_t duration_ns;
    // The frame whose time on the GPU is still to be added, or 0.
    uint64_t submission;
    // The compositor, and each open pass.
    int users;
};

static struct timer *from_base(struct wlr_render_timer *base) {
    struct timer *timer = wl_container_of(base, timer, base);
    return timer;
}

static int64_t now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static int get_duration_ns(struct wlr_render_timer *base) {
    struct timer *timer = from_base(base);
    if (timer->submission) {
        bool is_ready = false;
        TouchupOffscreenRenderTiming timing;
        touchup_renderer_poll_timing(timer->renderer, timer->submission, &is_ready, &timing, sizeof timing);
        if (!is_ready || !timing.gpu_timestamp_sampled_submissions) return -1;
        timer->duration_ns += timing.gpu_timestamp_span_ns;
        timer->submission = 0;
    }
    return timer->duration_ns < INT_MAX ? timer->duration_ns : INT_MAX;
}

static void destroy(struct wlr_render_timer *base) {
    timer_release(from_base(base));
}

static const struct wlr_render_timer_impl impl = {.get_duration_ns = get_duration_ns, .destroy = destroy};

struct wlr_render_timer *timer_new(struct renderer *renderer) {
    struct timer *timer = allocate(sizeof *timer);
    if (!timer) return NULL;
    *timer = (struct timer){.base.impl = &impl, .renderer = renderer->handle, .duration_ns = -1, .users = 1};
    return &timer->base;
}

struct timer *timer_hold(struct renderer *renderer, struct wlr_render_timer *base) {
    if (base->impl != &impl || from_base(base)->renderer.id != renderer->handle.id) {
        (void)FAIL("a pass was given a timer of another renderer");
        return NULL;
    }
    struct timer *timer = from_base(base);
    timer->duration_ns = -1;
    timer->submission = 0;
    timer->users++;
    return timer;
}

void timer_release(struct timer *timer) {
    if (timer && !--timer->users) free(timer);
}

void timer_start(struct timer *timer) {
    timer->start_ns = now_ns();
}

void timer_stop(struct timer *timer, TouchupFrame frame) {
    timer->duration_ns = now_ns() - timer->start_ns;
    TouchupFrameInfo info;
    if (frame.id && touchup_frame_get_info(frame, &info, sizeof info) == TOUCHUP_STATUS_OK && !info.waited)
        timer->submission = info.submission_id;
}
