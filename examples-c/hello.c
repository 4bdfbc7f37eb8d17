// A first picture: writes hello.png.

#include <stdio.h>
#include <touchup.h>

int main(void) {
    const TouchupColor green = TOUCHUP_RGB(36, 160, 110), white = TOUCHUP_RGB(255, 255, 255);
    const TouchupFrame no_report = {0};
    TouchupRenderer renderer;
    TouchupTarget target;
    TouchupScene scene;
    // A status is 0 on success, so the first call that fails ends the chain.
    if (touchup_renderer_create(TOUCHUP_VERSION, NULL, &renderer) ||
        touchup_target_create(renderer, 320, 200, NULL, &target) || touchup_scene_create(&scene) ||
        touchup_scene_fill_circle(scene, TOUCHUP_POINT(160, 100), 80, green, NULL) ||
        touchup_scene_stroke_svg_path(scene, "M122 102 l26 26 l50 -56", white, 14, NULL) ||
        touchup_renderer_submit(renderer, scene, target, NULL, TOUCHUP_WHOLE_TARGET, white, NULL, no_report) ||
        touchup_target_save_png(target, "hello.png"))
        return fprintf(stderr, "%s\n", touchup_last_error()), 1;
    return touchup_scene_destroy(scene) || touchup_target_destroy(target) || touchup_renderer_destroy(renderer);
}
