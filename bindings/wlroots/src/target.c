// Touchup's targets, each shared by the buffers that are alike.

#include "internal.h"

static bool fits(const struct target *target, struct target_key key) {
    return target->key.width == key.width && target->key.height == key.height && target->key.format == key.format &&
           target->key.kind == key.kind && target->key.transform == key.transform;
}

static struct target *acquire(struct renderer *renderer, struct target_key key) {
    struct target *target;
    wl_list_for_each(target, &renderer->targets, link) {
        if (!fits(target, key)) continue;
        target->users++;
        return target;
    }
    target = allocate(sizeof *target);
    if (!target) return NULL;
    *target = (struct target){.renderer = renderer, .key = key, .users = 1};
    wl_list_insert(&renderer->targets, &target->link);
    if (key.transform) wlr_color_transform_ref(key.transform);
    TouchupTargetOptions options = TOUCHUP_TARGET_OPTIONS_INIT;
    options.kind = key.kind;
    options.format = key.format->pixel;
    options.alpha = format_alpha(key.format);
    options.color_space = SRGB;
    if (succeeded(renderer,
                  touchup_target_create(renderer->handle, key.width, key.height, &options, &target->handle)) &&
        (!key.transform || color_transform_apply(target)))
        return target;
    target_release(target);
    return NULL;
}

bool target_select(struct renderer *renderer, struct target **target, struct target_key key) {
    if (*target && fits(*target, key)) return true;
    target_release(*target);
    *target = acquire(renderer, key);
    return *target;
}

void target_release(struct target *target) {
    if (!target || --target->users) return;
    if (target->handle.id) touchup_target_destroy(target->handle);
    if (target->backdrop.id) touchup_image_destroy(target->backdrop);
    if (target->key.transform) wlr_color_transform_unref(target->key.transform);
    wl_list_remove(&target->link);
    free(target);
}
