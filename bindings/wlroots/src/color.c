// A pass's colour transform.
//
// wlroots 0.18 hands a renderer one, but has no function that reads it. So this relies on the layout that the 0.18
// series gives it, and first tries that on a transform whose contents are known.

#include <math.h>
#include <wlr/version.h>

#include "internal.h"

_Static_assert(WLR_VERSION_MAJOR == 0 && WLR_VERSION_MINOR == 18, "check `struct layout` against this wlroots");

struct layout {
    int references;
    struct wl_list addons;
    enum { KIND_SRGB, KIND_TABLE } kind;
    // RGB triples, red fastest, indexed by linear light.
    const float *table;
    size_t side;
};

static const struct layout *layout_of(const struct wlr_color_transform *transform) {
    return (const struct layout *)transform;
}

bool color_transforms_are_readable(void) {
    struct wlr_color_transform *known = wlr_color_transform_init_srgb();
    if (!known) return false;
    wlr_color_transform_ref(known);
    const struct layout *layout = layout_of(known);
    bool ok = layout->references == 2 && layout->addons.next == &layout->addons && layout->kind == KIND_SRGB;
    wlr_color_transform_unref(known);
    wlr_color_transform_unref(known);
    return ok;
}

bool color_transform_simplify(struct wlr_color_transform *transform, struct wlr_color_transform **out_transform) {
    int kind = layout_of(transform)->kind;
    *out_transform = kind == KIND_TABLE ? transform : NULL;
    return kind == KIND_SRGB || kind == KIND_TABLE || FAIL("a colour transform is of an unknown kind");
}

bool color_transform_apply(struct target *target) {
    // Each level of 8 bits is a step of this curve.
    enum { STEPS = 4 * 255 + 1 };
    float to_linear[STEPS][3];
    for (int i = 0; i < STEPS; i++) {
        double value = i / (STEPS - 1.0);
        value = value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
        to_linear[i][0] = to_linear[i][1] = to_linear[i][2] = value;
    }
    const struct layout *layout = layout_of(target->key.transform);
    TouchupColorTransform transform = TOUCHUP_COLOR_TRANSFORM_INIT;
    transform.before = *to_linear;
    transform.before_count = STEPS;
    transform.table = layout->table;
    transform.table_side = layout->side;
    return succeeded(target->renderer, touchup_target_set_color_transform(target->handle, &transform));
}
