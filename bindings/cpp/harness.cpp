#include "harness.hpp"
#include "../../tests/c/sanitizers.h"

#include <cstring>

Backend backend;
const char *font_file;
Renderer renderer;

static bool failed;

static std::vector<void (*)()> &tests() {
    static std::vector<void (*)()> all;
    return all;
}

bool add_test(void (*test)()) {
    tests().push_back(test);
    return true;
}

void check(bool holds, const char *condition, const char *file, int line) {
    if (!holds) std::fprintf(stderr, "%s:%d: %s is false\n", file, line, condition);
    failed |= !holds;
}

bool is_error(const Error &error, Status status, const char *cause) {
    if (error.status() == status && std::strstr(error.what(), cause)) return true;
    std::fprintf(stderr, "%s: %s\n", status_name(error.status()), error.what());
    return false;
}

Color Picture::at(std::size_t x, std::size_t y) const {
    const std::uint8_t *pixel = &bytes.at(4 * (y * width + x));
    return Color::rgba8(pixel[0], pixel[1], pixel[2], pixel[3]);
}

bool Picture::shows(Rect rect, Color color) const {
    for (int y = 0; y < int{height}; y++) {
        for (int x = 0; x < int{width}; x++) {
            const bool is_inside = rect.x0 <= x && x < rect.x1 && rect.y0 <= y && y < rect.y1;
            if (is_inside != (at(std::size_t(x), std::size_t(y)) == color)) return false;
        }
    }
    return true;
}

Scene rect_scene(Bounds rect, Color color) {
    Scene scene = *Scene::create();
    OK(scene.fill_rect(rect, color));
    return scene;
}

Picture show(Scene &scene) {
    const Target target = *renderer.target(width, height);
    OK(renderer.submit(scene, target, whole_target, white));
    OK(scene.clear());
    return {*target.read()};
}

Picture show(Canvas &canvas) {
    OK(canvas.render());
    return {*canvas.target()->read()};
}

int main(int argc, char **argv) {
    if (argc != 3) {
        std::fprintf(stderr, "usage: %s gpu|cpu FONT_FILE\n", argv[0]);
        return EXIT_FAILURE;
    }
    backend = std::strcmp(argv[1], "gpu") == 0 ? Backend::Gpu : Backend::Cpu;
    font_file = argv[2];
    renderer = *Renderer::create({backend, 2});
    for (const auto test : tests()) test();
    renderer.reset();
    return failed || tests().empty() ? EXIT_FAILURE : EXIT_SUCCESS;
}
