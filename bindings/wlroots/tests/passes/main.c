// Usage: passes cpu|gpu [dmabuf]
//
// With `dmabuf`, Touchup's textures and buffers are dma-bufs, which needs /dev/udmabuf.

#include <dirent.h>
#include <wlr/render/pixman.h>
#include <wlr/util/log.h>

#include "harness.h"

struct wlr_renderer *touchup, *pixman;
bool on_gpu, with_dmabufs;

// The errors that no test has expected yet.
static char errors[4096];

static void on_log(enum wlr_log_importance importance, const char *format, va_list arguments) {
    size_t used = strlen(errors);
    if (importance == WLR_ERROR) vsnprintf(errors + used, sizeof errors - used, format, arguments);
}

bool take_error(const char *words) {
    bool is_found = strstr(errors, words);
    if (is_found) *errors = 0;
    return is_found;
}

void fail(void) {
    fprintf(stderr, "\nThe log: %s\n", errors);
    _exit(1);
}

int random_below(int end) {
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (state >> 33) % end;
}

struct wlr_renderer *new_renderer(void) {
    TouchupRendererOptions options = TOUCHUP_RENDERER_OPTIONS_INIT;
    options.backend = on_gpu ? TOUCHUP_BACKEND_GPU : TOUCHUP_BACKEND_CPU;
    options.threads = 2;
    struct wlr_renderer *renderer = touchup_wlr_renderer_create(NULL, &options);
    CHECK(renderer);
    return renderer;
}

struct wlr_render_pass *begin(struct wlr_renderer *renderer, struct picture *target) {
    struct wlr_render_pass *pass = wlr_renderer_begin_buffer_pass(renderer, &target->base, NULL);
    CHECK(pass);
    return pass;
}

struct wlr_texture *texture_of(struct wlr_renderer *renderer, struct picture *picture) {
    struct wlr_texture *texture = wlr_texture_from_buffer(renderer, &picture->base);
    CHECK(texture);
    return texture;
}

bool draw_texture(struct wlr_renderer *renderer, struct picture *target, struct wlr_render_texture_options options) {
    struct wlr_render_pass *pass = begin(renderer, target);
    wlr_render_pass_add_texture(pass, &options);
    bool ok = wlr_render_pass_submit(pass);
    picture_settle(target);
    return ok;
}

bool shows(struct wlr_texture *texture, struct picture *expected) {
    // The other order of channels keeps the CPU from merely copying.
    struct picture *target = picture_new(texture->width, texture->height, DRM_FORMAT_ABGR8888);
    struct wlr_render_texture_options options = {.texture = texture, .blend_mode = WLR_RENDER_BLEND_MODE_NONE};
    CHECK(draw_texture(texture->renderer, target, options));
    bool is_same = picture_difference(target, expected) == 0;
    picture_drop(target);
    return is_same;
}

static int count_descriptors(void) {
    DIR *folder = opendir("/proc/self/fd");
    int count = 0;
    while (readdir(folder)) count++;
    closedir(folder);
    return count;
}

static void run(const char *name, void (*test)(void)) {
    test();
    CHECK(!*errors, "%s logged an error", name);
    CHECK(!pictures_alive, "%s left %d buffers locked", name, pictures_alive);
    printf("ok %s\n", name);
}

int main(int argc, char **argv) {
    CHECK(argc > 1);
    on_gpu = !strcmp(argv[1], "gpu");
    with_dmabufs = argc > 2;
    setvbuf(stdout, NULL, _IOLBF, 0);
    wlr_log_init(WLR_ERROR, on_log);
    int descriptors = count_descriptors();
    pixman = wlr_pixman_renderer_create();
    touchup = new_renderer();
    run("drawing", test_drawing);
    run("textures", test_textures);
    run("colour transforms", test_color_transforms);
    run("lifetimes", test_lifetimes);
    run("wl_shm", test_shm);
    if (with_dmabufs) run("dma-bufs", test_dmabufs);
    wlr_renderer_destroy(touchup);
    wlr_renderer_destroy(pixman);
    CHECK(count_descriptors() == descriptors);
    return 0;
}
