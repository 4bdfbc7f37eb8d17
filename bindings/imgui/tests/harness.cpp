#include "harness.hpp"

#include <cstdio>

TouchupBackend backend;
TouchupRenderer renderer;
int recordings;

// The linker sends the back end's calls through these.
extern "C" {
decltype(touchup_chunk_replace) __real_touchup_chunk_replace;
decltype(touchup_canvas_add) __real_touchup_canvas_add;

TouchupStatus __wrap_touchup_chunk_replace(TouchupChunk chunk, TouchupScene scene) {
    recordings++;
    return __real_touchup_chunk_replace(chunk, scene);
}

TouchupStatus __wrap_touchup_canvas_add(TouchupCanvas canvas, TouchupScene scene, const TouchupChunkOptions *options,
                                        TouchupChunk *out_chunk) {
    recordings++;
    return __real_touchup_canvas_add(canvas, scene, options, out_chunk);
}
}

static std::map<std::string, void (*)()> &all_tests() {
    static std::map<std::string, void (*)()> tests;
    return tests;
}

bool add_test(const char *name, void (*test)()) {
    return all_tests().emplace(name, test).second;
}

void check(bool holds, const char *condition, const char *file, int line) {
    if (!holds) throw std::runtime_error(std::string(file) + ":" + std::to_string(line) + ": " + condition);
}

void check_status(TouchupStatus status, const char *call, const char *file, int line) {
    if (status == TOUCHUP_STATUS_OK) return;
    check(false, (std::string(call) + ": " + ImGui_ImplTouchup_GetLastError()).c_str(), file, line);
}

Picture read_target(TouchupTarget target) {
    TouchupTargetInfo info;
    OK(touchup_target_get_info(target, &info, sizeof info));
    Picture picture(int(info.width), int(info.height));
    OK(touchup_target_read(target, nullptr, TOUCHUP_WHOLE_TARGET, {picture.rgba.data(), picture.rgba.size(), 0}));
    return picture;
}

TouchupImage create_image(const Picture &picture) {
    TouchupImageData data = TOUCHUP_IMAGE_DATA_INIT;
    data.pixels = picture.rgba.data();
    data.length = picture.rgba.size();
    TouchupImage image;
    OK(touchup_image_create(uint32_t(picture.width), uint32_t(picture.height), &data, &image));
    return image;
}

bool shows(const Picture &picture, int x, int y, ImU32 color) {
    const uint8_t *pixel = picture.at(x, y);
    return IM_COL32(pixel[0], pixel[1], pixel[2], pixel[3]) == color;
}

void begin_window(const char *name, ImVec2 position, ImVec2 size, ImGuiWindowFlags flags) {
    ImGui::SetNextWindowPos(position);
    ImGui::SetNextWindowSize(size);
    ImGui::Begin(name, nullptr, flags);
}

static void save(const Picture &picture, const char *file_name) {
    Gui gui(picture.width, picture.height);
    const TouchupImage image = create_image(picture);
    gui.draw([&] {
        const ImTextureID id = ImGui_ImplTouchup_GetTextureID(image);
        ImGui::GetForegroundDrawList()->AddImage(id, {0, 0}, ImGui::GetIO().DisplaySize);
    });
    OK(touchup_canvas_save_png(ImGui_ImplTouchup_GetCanvas(), file_name));
    OK(touchup_image_destroy(image));
}

Gui::Gui(int width, int height, ImGui_ImplTouchup_InitInfo info, ImFontAtlas *atlas)
    : context(ImGui::CreateContext(atlas)) {
    ImGui::SetCurrentContext(context);
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().DisplaySize = ImVec2(float(width), float(height));
    OK(touchup_frame_create(&frame));
    OK(ImGui_ImplTouchup_Init(&info));
    if (info.Renderer.id) OK(ImGui_ImplTouchup_SetBackground({BACKGROUND.x, BACKGROUND.y, BACKGROUND.z, 1}));
}

Gui::~Gui() {
    ImGui::SetCurrentContext(context);
    ImGui_ImplTouchup_Shutdown();
    ImGui::DestroyContext(context);
    touchup_frame_destroy(frame);
}

ImDrawData *Gui::describe(const Describe &widgets) {
    ImGui::SetCurrentContext(context);
    ImGui_ImplTouchup_NewFrame();
    ImGui::NewFrame();
    widgets();
    ImGui::Render();
    return ImGui::GetDrawData();
}

int Gui::render(ImDrawData *data, const TouchupRenderOptions *options) {
    ImGui::SetCurrentContext(context);
    OK(ImGui_ImplTouchup_RenderDrawData(data, {}, options, frame));
    TouchupFrameInfo info;
    OK(touchup_frame_get_info(frame, &info, sizeof info));
    return int(info.damage_pixels);
}

void Gui::settle(const Describe &widgets) {
    for (int i = 0; i < 4; i++) OK(ImGui_ImplTouchup_UpdateCanvas(describe(widgets)));
    draw(widgets);
}

Picture Gui::picture() {
    ImGui::SetCurrentContext(context);
    TouchupTarget target;
    OK(touchup_canvas_get_target(ImGui_ImplTouchup_GetCanvas(), &target));
    return read_target(target);
}

Picture Gui::fresh_picture() {
    ImGui::SetCurrentContext(context);
    ImDrawData data = *ImGui::GetDrawData();
    data.Textures = nullptr;
    Gui fresh(1, 1);
    fresh.render(&data);
    return fresh.picture();
}

peers::Difference Gui::compare(OpenGlPeer &peer, double most) {
    const Picture own = picture();
    peer.take(*ImGui::GetDrawData());
    peer.draw(BACKGROUND);
    const Picture expected = peer.gl.read();
    const peers::Difference difference = peers::compare(expected, own);
    if (difference.beyond_edges <= most) return difference;
    save(own, "touchup.png");
    save(expected, "opengl.png");
    save(difference.map, "difference.png");
    throw std::runtime_error(std::to_string(100 * difference.beyond_edges) +
                             "% of the pixels differ from OpenGL's: see difference.png in the tests' build folder");
}

int main(int argc, char **argv) {
    if (argc < 2 || argc > 3 || (argc == 3 && !all_tests().count(argv[2]))) {
        std::fprintf(stderr, "usage: tests gpu|cpu [TEST]\n");
        return 2;
    }
    TouchupRendererOptions options = TOUCHUP_RENDERER_OPTIONS_INIT;
    options.backend = backend = std::string(argv[1]) == "gpu" ? TOUCHUP_BACKEND_GPU : TOUCHUP_BACKEND_CPU;
    OK(touchup_renderer_create(TOUCHUP_VERSION, &options, &renderer));

    int failures = 0;
    for (const auto &[name, test] : all_tests()) {
        if (argc == 3 && name != argv[2]) continue;
        try {
            test();
            std::printf("%s: %s: ok\n", argv[1], name.c_str());
        } catch (Skipped) {
            continue;
        } catch (const std::exception &error) {
            std::printf("%s: %s: FAILED: %s\n", argv[1], name.c_str(), error.what());
            failures++;
        }
        std::fflush(stdout);
    }
    OK(touchup_renderer_destroy(renderer));
    return failures > 0;
}
