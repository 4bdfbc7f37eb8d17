// What the tests share. They are one program, run as `tests gpu|cpu [TEST]`.
#pragma once

#include "../../peers/compare.hpp"
#include "opengl_peer.hpp"

#include <functional>
#include <imgui_impl_touchup.h>

#define CHECK(...) check(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define OK(...) check_status((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)

#define TEST(name)                                             \
    static void name();                                        \
    static const bool name##_is_added = add_test(#name, name); \
    static void name()

using peers::Picture;
using Describe = std::function<void()>;

inline const ImVec4 BACKGROUND(0.2f, 0.4f, 0.6f, 1);

extern TouchupBackend backend;
extern TouchupRenderer renderer;
// How many scenes have been given to chunks so far.
extern int recordings;

// Thrown by a test that is not for this back end.
struct Skipped {};

bool add_test(const char *name, void (*test)());
// These throw, which ends the test.
void check(bool holds, const char *condition, const char *file, int line);
void check_status(TouchupStatus status, const char *call, const char *file, int line);

Picture read_target(TouchupTarget target);
TouchupImage create_image(const Picture &picture);
bool shows(const Picture &picture, int x, int y, ImU32 color);
void begin_window(const char *name, ImVec2 position, ImVec2 size, ImGuiWindowFlags flags = 0);

// An ImGui context with Touchup's back end. Each method makes it current.
class Gui {
  public:
    // By default the back end has a canvas of its own, with BACKGROUND.
    Gui(int width, int height, ImGui_ImplTouchup_InitInfo info = {renderer, {}, {}}, ImFontAtlas *atlas = nullptr);
    Gui(const Gui &) = delete;
    ~Gui();

    // Runs ImGui's part of a frame.
    ImDrawData *describe(const Describe &widgets);
    // These render into the canvas's own target, and return the pixels of damage.
    int render(ImDrawData *data, const TouchupRenderOptions *options = nullptr);
    int draw(const Describe &widgets) {
        return render(describe(widgets));
    }
    // Draws once ImGui has had the frames that it needs to lay its windows out.
    void settle(const Describe &widgets);

    Picture picture();
    // What a new back end makes of the last frame's draw data.
    Picture fresh_picture();
    // Compares the last frame with OpenGL's. If they differ too much, it saves both and a map.
    peers::Difference compare(OpenGlPeer &peer, double most = 0.005);

    ImGuiContext *const context;
    TouchupFrame frame;
};
