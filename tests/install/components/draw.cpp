// Draws one rectangle through touchup::imgui, and checks its pixels.

#include <cstdio>
#include <imgui_impl_touchup.h>

#if OWN_TARGET && !defined(THROUGH_MY_GUI)
#error "touchup::imgui does not link the target that TOUCHUP_IMGUI_TARGET names"
#endif

static int fail(const char *why) {
    std::fprintf(stderr, "%s\n", why);
    return 1;
}

int main() {
    TouchupRendererOptions options = TOUCHUP_RENDERER_OPTIONS_INIT;
    options.backend = TOUCHUP_BACKEND_CPU;
    ImGui_ImplTouchup_InitInfo info = {};
    if (touchup_renderer_create(TOUCHUP_VERSION, &options, &info.Renderer)) return fail(touchup_last_error());
    ImGui::CreateContext();
    ImGui::GetIO().DisplaySize = ImVec2(2, 1);
    if (ImGui_ImplTouchup_Init(&info)) return fail(ImGui_ImplTouchup_GetLastError());

    ImGui::NewFrame();
    ImGui::GetForegroundDrawList()->AddRectFilled(ImVec2(1, 0), ImVec2(2, 1), IM_COL32(0, 255, 0, 255));
    ImGui::Render();
    if (ImGui_ImplTouchup_RenderDrawData(ImGui::GetDrawData())) return fail(ImGui_ImplTouchup_GetLastError());

    ImU32 pixels[2];
    if (touchup_canvas_read(ImGui_ImplTouchup_GetCanvas(), TOUCHUP_PIXEL_FORMAT_RGBA8, TOUCHUP_ALPHA_MODE_STRAIGHT,
                            TouchupPixels{pixels, sizeof pixels, 0}))
        return fail(touchup_last_error());
    return pixels[0] == 0 && pixels[1] == IM_COL32(0, 255, 0, 255) ? 0 : fail("the pixels are wrong");
}
