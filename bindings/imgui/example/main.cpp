// Dear ImGui drawn by Touchup, with no window: widgets, an image, and vector drawing from a callback.
//
// Usage: example PNG_FILE
// A program with a window adds a platform back end, and passes its target to ImGui_ImplTouchup_RenderDrawData.

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <imgui_impl_touchup.h>
#include <vector>

static const int WIDTH = 960;
static const int HEIGHT = 540;
static const float DIAL_RADIUS = 52;

static void require(bool holds, const char *otherwise) {
    if (holds) return;
    std::fprintf(stderr, "%s\n", otherwise);
    std::exit(1);
}

static void check(TouchupStatus status) {
    require(status == TOUCHUP_STATUS_OK, ImGui_ImplTouchup_GetLastError());
}

// Red grows to the right, and green downwards.
static TouchupImage create_image() {
    std::vector<ImU8> pixels;
    for (int y = 0; y < 128; y++) {
        for (int x = 0; x < 128; x++) pixels.insert(pixels.end(), {ImU8(2 * x), ImU8(2 * y), 160, 255});
    }
    TouchupImageData data = TOUCHUP_IMAGE_DATA_INIT;
    data.pixels = pixels.data();
    data.length = pixels.size();
    TouchupImage image;
    check(touchup_image_create(128, 128, &data, &image));
    return image;
}

// A callback can draw anything that Touchup can.
static void draw_dial(const ImDrawList *, const ImDrawCmd *command) {
    const auto *state = static_cast<ImGui_ImplTouchup_RenderState *>(ImGui::GetPlatformIO().Renderer_RenderState);
    const ImVec2 at = *static_cast<const ImVec2 *>(command->UserCallbackData);
    const TouchupPoint center = TOUCHUP_POINT(at.x, at.y);
    check(touchup_scene_stroke_circle(state->Scene, center, DIAL_RADIUS, TOUCHUP_RGB(50, 56, 72), 14, nullptr));

    TouchupPath arc;
    check(touchup_path_create_arc(center, DIAL_RADIUS, DIAL_RADIUS, -M_PI / 2, 1.4 * M_PI, &arc));
    TouchupStrokeOptions round = TOUCHUP_STROKE_OPTIONS_INIT;
    round.cap = TOUCHUP_CAP_ROUND;
    check(touchup_scene_stroke_path(state->Scene, arc, TOUCHUP_RGB(255, 190, 60), 14, &round));
    check(touchup_path_destroy(arc));
}

// Where things are, for the check of the pixels.
struct Layout {
    ImVec2 image;
    ImVec2 dial;
};

static Layout describe_interface(TouchupImage image, int score) {
    ImGui::ShowDemoWindow();
    ImGui::SetWindowPos("Dear ImGui Demo", ImVec2(400, 30));
    ImGui::SetWindowSize("Dear ImGui Demo", ImVec2(530, 480));

    ImGui::SetNextWindowPos(ImVec2(30, 30));
    ImGui::SetNextWindowSize(ImVec2(340, 480));
    ImGui::Begin("Touchup");
    ImGui::Text("Score: %d", score);
    static float volume = 0.7f;
    static bool is_muted = true;
    static float tint[] = {0.9f, 0.4f, 0.2f};
    ImGui::SliderFloat("Volume", &volume, 0, 1);
    ImGui::Checkbox("Muted", &is_muted);
    ImGui::ColorEdit3("Tint", tint);
    const auto wave = [](void *, int i) { return std::sin(float(i) * 0.2f) * std::cos(float(i) * 0.03f); };
    ImGui::PlotLines("Signal", wave, nullptr, 120, 0, nullptr, -1, 1, ImVec2(0, 120));

    ImGui::SeparatorText("An image, and a callback");
    Layout layout;
    layout.image = ImGui::GetCursorScreenPos();
    layout.dial = ImVec2(layout.image.x + 230, layout.image.y + 64);
    ImGui::Image(ImGui_ImplTouchup_GetTextureID(image), ImVec2(128, 128));
    ImGui::GetWindowDrawList()->AddCallback(draw_dial, &layout.dial, sizeof layout.dial);
    ImGui::End();
    return layout;
}

static void check_pixels(TouchupTarget target, const Layout &layout) {
    std::vector<ImU8> pixels(4 * WIDTH * HEIGHT);
    check(touchup_target_read(target, nullptr, TOUCHUP_WHOLE_TARGET, TouchupPixels{pixels.data(), pixels.size(), 0}));
    const auto shows = [&](float x, float y, int red, int green, int blue) {
        const ImU8 *pixel = &pixels[4 * size_t(int(y) * WIDTH + int(x))];
        return pixel[0] == red && pixel[1] == green && pixel[2] == blue && pixel[3] == 255;
    };
    require(shows(5, 5, 52, 68, 92), "the background is wrong");
    require(shows(300, 35, 41, 74, 122), "the title bar is wrong");
    require(shows(layout.image.x + 100, layout.image.y + 20, 200, 40, 160), "the image is wrong");
    require(shows(layout.dial.x + DIAL_RADIUS, layout.dial.y, 255, 190, 60), "the dial is wrong");
}

int main(int argc, char **argv) {
    require(argc == 2, "usage: example PNG_FILE");
    TouchupRenderer renderer;
    TouchupTarget target;
    TouchupFrame frame;
    check(touchup_renderer_create(TOUCHUP_VERSION, nullptr, &renderer));
    check(touchup_target_create(renderer, WIDTH, HEIGHT, nullptr, &target));
    check(touchup_frame_create(&frame));
    const TouchupImage image = create_image();

    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().DisplaySize = ImVec2(WIDTH, HEIGHT);
    ImGui_ImplTouchup_InitInfo info = {};
    info.Renderer = renderer;
    check(ImGui_ImplTouchup_Init(&info));
    check(ImGui_ImplTouchup_SetBackground(TOUCHUP_RGB(52, 68, 92)));

    // Draws a frame, and returns how many pixels it repainted.
    Layout layout;
    const auto draw = [&](int score) {
        ImGui_ImplTouchup_NewFrame();
        ImGui::NewFrame();
        layout = describe_interface(image, score);
        ImGui::Render();
        check(ImGui_ImplTouchup_RenderDrawData(ImGui::GetDrawData(), target, nullptr, frame));
        TouchupFrameInfo report;
        check(touchup_frame_get_info(frame, &report, sizeof report));
        return int(report.damage_pixels);
    };
    // ImGui takes a few frames to lay its windows out.
    for (int i = 0; i < 3; i++) draw(99);
    const int idle = draw(99);
    const int changed = draw(100);
    std::printf("An idle frame repaints %d pixels, and a new score %d.\n", idle, changed);
    require(idle == 0 && changed > 0 && changed < 2000, "the damage is wrong");
    check(touchup_target_save_png(target, argv[1]));
    check_pixels(target, layout);

    ImGui_ImplTouchup_Shutdown();
    ImGui::DestroyContext();
    check(touchup_image_destroy(image));
    check(touchup_frame_destroy(frame));
    check(touchup_target_destroy(target));
    check(touchup_renderer_destroy(renderer));
}
