// A texture keeps its buffer locked, and reads it only when a pass draws it. So a window that is hidden or scanned out
// costs nothing, and the CPU reads a client's memory in place.

#include <drm_fourcc.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>

#include "internal.h"

static const struct wlr_texture_impl impl;

// Textures that have outlived their renderer. wlroots' own code forgets those, but a compositor's may still destroy
// them, so their structs stay until it does or the library is unloaded.
static struct wl_list orphans = {&orphans, &orphans};
static pthread_mutex_t orphans_lock = PTHREAD_MUTEX_INITIALIZER;

__attribute__((destructor)) static void free_orphans(void) {
    struct texture *texture, *next;
    wl_list_for_each_safe(texture, next, &orphans, link) free(texture);
    wl_list_init(&orphans);
}

static struct texture *from_base(struct wlr_texture *base) {
    struct texture *texture = wl_container_of(base, texture, base);
    return texture;
}

static bool is_lent(const struct buffer *buffer) {
    return !buffer->dmabuf.id && !buffer->format->is_converted;
}

static void attach(struct texture *texture, struct buffer *buffer) {
    wlr_buffer_lock(buffer->base);
    texture->buffer = buffer;
    wl_list_insert(&buffer->textures, &texture->link);
}

struct wlr_texture *texture_create(struct renderer *renderer, struct wlr_buffer *base) {
    // Otherwise one client's giant buffer would fail every frame that shows it.
    double side, pixels;
    if (!succeeded(renderer, touchup_limit_get("image_size", &side)) ||
        !succeeded(renderer, touchup_limit_get("image_pixels", &pixels)))
        return NULL;
    if (base->width > side || base->height > side || (double)base->width * base->height > pixels) {
        (void)FAIL("a buffer of %d x %d pixels is too large for a texture", base->width, base->height);
        return NULL;
    }
    struct buffer *buffer = buffer_get(renderer, base);
    struct texture *texture = buffer ? allocate(sizeof *texture) : NULL;
    if (!texture) return NULL;
    wlr_texture_init(&texture->base, &renderer->base, &impl, base->width, base->height);
    pixman_region32_init(&texture->stale);
    texture->users = 1;
    attach(texture, buffer);
    return &texture->base;
}

struct texture *texture_get(struct renderer *renderer, struct wlr_texture *base) {
    if (base && base->impl == &impl && base->renderer == &renderer->base) return from_base(base);
    (void)FAIL("a pass was given a texture of another renderer");
    return NULL;
}

bool texture_open(struct texture *texture) {
    struct buffer *buffer = texture->buffer;
    if (!buffer_open(buffer, WLR_BUFFER_DATA_PTR_ACCESS_READ)) return false;
    if (!(is_lent(buffer) ? buffer_lend : buffer_copy)(buffer, &texture->image, &texture->stale)) {
        buffer_close(buffer);
        return false;
    }
    pixman_region32_clear(&texture->stale);
    return true;
}

struct retired {
    TouchupImage image;
    void *blank;
    size_t length;
};

// Destroying an image that Touchup's last frame drew would copy its buffer, which is slow, and is unsafe outside
// buffer_open. So it is lent pages that are never touched, and ends after the next frame.
static void retire_image(struct texture *texture) {
    const struct format *format = texture->buffer->format;
    struct renderer *renderer = texture->buffer->renderer;
    TouchupImageData data = TOUCHUP_IMAGE_DATA_INIT;
    data.format = format->pixel;
    data.length = (size_t)texture->base.width * texture->base.height * format->bytes;
    void *blank = mmap(NULL, data.length, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    data.pixels = blank;
    struct retired *retired = NULL;
    if (blank != MAP_FAILED &&
        succeeded(renderer, touchup_image_set_buffer(texture->image, &data, NULL, 0, NULL, NULL)))
        retired = wl_array_add(&renderer->retired, sizeof *retired);
    if (retired)
        *retired = (struct retired){texture->image, blank, data.length};
    else
        (void)FAIL("out of memory, so an image's handle is leaked");
}

void textures_end_retired(struct renderer *renderer) {
    struct retired *retired;
    wl_array_for_each(retired, &renderer->retired) {
        if (succeeded(renderer, touchup_image_destroy(retired->image))) munmap(retired->blank, retired->length);
    }
    renderer->retired.size = 0;
}

static void detach(struct texture *texture) {
    if (texture->image.id && is_lent(texture->buffer))
        retire_image(texture);
    else if (texture->image.id)
        touchup_image_destroy(texture->image);
    pixman_region32_fini(&texture->stale);
    wl_list_remove(&texture->link);
    wlr_buffer_unlock(texture->buffer->base);
    texture->buffer = NULL;
}

void texture_orphan(struct texture *texture) {
    detach(texture);
    texture->base.renderer = NULL;
    pthread_mutex_lock(&orphans_lock);
    wl_list_insert(&orphans, &texture->link);
    pthread_mutex_unlock(&orphans_lock);
}

void texture_release(struct texture *texture) {
    if (--texture->users) return;
    if (texture->buffer) {
        detach(texture);
    } else {
        pthread_mutex_lock(&orphans_lock);
        wl_list_remove(&texture->link);
        pthread_mutex_unlock(&orphans_lock);
    }
    free(texture);
}

static void destroy(struct wlr_texture *base) {
    texture_release(from_base(base));
}

// A refusal is no error: the caller then makes a new texture.
static bool update_from_buffer(struct wlr_texture *base, struct wlr_buffer *source, const pixman_region32_t *damage) {
    struct texture *texture = from_base(base);
    struct buffer *old = texture->buffer;
    // An open pass must still get the pixels that it was given.
    if (!old || texture->users > 1) return false;
    struct buffer *buffer = buffer_get(old->renderer, source);
    if (!buffer || buffer->format != old->format || !buffer->dmabuf.id != !old->dmabuf.id) return false;
    texture_invalidate(texture, damage);
    wl_list_remove(&texture->link);
    attach(texture, buffer);
    wlr_buffer_unlock(old->base);
    return true;
}

void texture_invalidate(struct texture *texture, const pixman_region32_t *region) {
    // A hidden window's damage would otherwise grow without end.
    enum { MAX_RECTS = 256 };
    if (!pixman_region32_union(&texture->stale, &texture->stale, region)) {
        pixman_region32_reset(&texture->stale, &(pixman_box32_t){0, 0, texture->base.width, texture->base.height});
    } else if (pixman_region32_n_rects(&texture->stale) > MAX_RECTS) {
        pixman_box32_t extents = *pixman_region32_extents(&texture->stale);
        pixman_region32_reset(&texture->stale, &extents);
    }
}

static bool read_pixels(struct wlr_texture *base, const struct wlr_texture_read_pixels_options *options) {
    struct texture *texture = from_base(base);
    return texture->buffer ? texture_read(texture, options) : FAIL("a texture was read after its renderer's end");
}

static uint32_t preferred_read_format(struct wlr_texture *base) {
    const struct buffer *buffer = from_base(base)->buffer;
    return !buffer ? DRM_FORMAT_INVALID : buffer->format->is_converted ? DRM_FORMAT_XRGB8888 : buffer->format->drm;
}

static const struct wlr_texture_impl impl = {
    .update_from_buffer = update_from_buffer,
    .read_pixels = read_pixels,
    .preferred_read_format = preferred_read_format,
    .destroy = destroy,
};
