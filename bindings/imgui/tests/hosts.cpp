// Callbacks, a host's canvas and targets, and errors.

#include "harness.hpp"

static const ImU32 RED = IM_COL32(255, 0, 0, 255);
static const ImU32 GREEN = IM_COL32(0, 255, 0, 255);

static Describe square(float x, ImU32 color) {
    return [=] { ImGui::GetForegroundDrawList()->AddRectFilled({x, 0}, {x + 10, 10}, color); };
}

namespace {

struct Bar {
    double length = 40;
    int calls = 0;

    static void draw(const ImDrawList *, const ImDrawCmd *command) {
        Bar &bar = *static_cast<Bar *>(command->UserCallbackData);
        bar.calls++;
        if (bar.length == 0) return;
        auto *state = static_cast<ImGui_ImplTouchup_RenderState *>(ImGui::GetPlatformIO().Renderer_RenderState);
        OK(touchup_scene_fill_rect(state->Scene, {0, 0, bar.length, 10}, TOUCHUP_RGB(0, 255, 0), nullptr));
    }
};

} // namespace

TEST(a_callback_runs_in_each_frame_and_draws_in_its_place) {
    Gui gui(50, 10);
    ImGui::GetIO().DisplayFramebufferScale = ImVec2(2, 2);
    Bar bar;
    const Describe widgets = [&] {
        ImDrawList *list = ImGui::GetForegroundDrawList();
        square(0, RED)();
        list->PushClipRect({5, 0}, {35, 10});
        list->AddCallback(Bar::draw, &bar);
        list->PopClipRect();
        square(15, IM_COL32_WHITE)();
    };
    gui.draw(widgets);
    const Picture picture = gui.picture();
    CHECK(shows(picture, 9, 15, RED) && shows(picture, 10, 15, GREEN) && shows(picture, 30, 15, IM_COL32_WHITE));
    CHECK(shows(picture, 69, 15, GREEN) && shows(picture, 70, 15, ImColor(BACKGROUND)));
    CHECK(gui.draw(widgets) == 0 && bar.calls == 2);
    CHECK(!ImGui::GetPlatformIO().Renderer_RenderState);

    for (double length : {30.0, 0.0, 12.0}) {
        bar.length = length;
        CHECK(gui.draw(widgets) > 0);
        CHECK(gui.picture() == gui.fresh_picture());
    }
    gui.draw([] {
        square(0, RED)();
        ImGui::GetForegroundDrawList()->PushClipRect({5, 0}, {35, 10});
        square(20, RED)();
        ImGui::GetForegroundDrawList()->PopClipRect();
        square(40, RED)();
    });
    CHECK(gui.picture() == gui.fresh_picture());
}

TEST(it_lives_in_a_hosts_canvas) {
    TouchupCanvas canvas;
    TouchupTarget target;
    OK(touchup_canvas_create(renderer, 60, 20, nullptr, &canvas));
    OK(touchup_canvas_get_target(canvas, &target));
    TouchupChunkOptions placed = TOUCHUP_CHUNK_OPTIONS_INIT;
    placed.transform = TOUCHUP_TRANSLATE(20, 5);
    TouchupChunk parent;
    OK(touchup_canvas_add_group(canvas, &placed, &parent));
    TouchupScene scene;
    TouchupChunk above;
    OK(touchup_scene_create(&scene));
    OK(touchup_scene_fill_rect(scene, {0, 0, 32, 20}, TOUCHUP_RGB(0, 255, 0), nullptr));
    OK(touchup_canvas_add(canvas, scene, nullptr, &above));
    {
        Gui gui(16, 10, {{}, canvas, parent});
        CHECK(ImGui_ImplTouchup_GetCanvas().id == canvas.id);
        OK(ImGui_ImplTouchup_UpdateCanvas(gui.describe(square(10, RED))));
        OK(touchup_canvas_render(canvas, {}, nullptr, {}));
        const Picture picture = read_target(target);
        CHECK(shows(picture, 31, 5, GREEN) && shows(picture, 32, 5, RED) && shows(picture, 32, 4, 0));
        // ImGui's display ends here.
        CHECK(shows(picture, 35, 5, RED) && shows(picture, 36, 5, 0));

        OK(touchup_chunk_set_transform(ImGui_ImplTouchup_GetGroup(), TOUCHUP_TRANSLATE(20, 0)));
        gui.draw(square(10, RED));
        CHECK(gui.picture().width == 60 && shows(gui.picture(), 55, 5, RED));
    }
    OK(touchup_canvas_render(canvas, {}, nullptr, {}));
    CHECK(shows(read_target(target), 55, 5, 0));
    OK(touchup_scene_destroy(scene));
    OK(touchup_canvas_destroy(canvas));
}

TEST(it_follows_the_displays_size) {
    Gui gui(30, 20);
    gui.draw(square(25, RED));
    CHECK(gui.picture().width == 30);
    ImGui::GetIO().DisplaySize = ImVec2(50, 12);
    gui.draw(square(25, RED));
    CHECK(gui.picture().width == 50 && gui.picture().height == 12 && shows(gui.picture(), 34, 5, RED));

    ImGui::GetIO().DisplaySize = ImVec2(0, 0);
    CHECK(gui.draw(square(25, RED)) == 0);
    ImGui::GetIO().DisplaySize = ImVec2(50, 12);
    CHECK(gui.draw(square(25, RED)) == 0);
}

TEST(it_draws_to_host_memory_of_any_size_and_orientation) {
    Gui gui(40, 20);
    for (uint32_t transform : {TOUCHUP_OUTPUT_TRANSFORM_NORMAL, TOUCHUP_OUTPUT_TRANSFORM_FLIPPED90}) {
        const bool is_upright = transform == TOUCHUP_OUTPUT_TRANSFORM_NORMAL;
        Picture memory = is_upright ? Picture(44, 18) : Picture(20, 40);
        TouchupTargetOptions kind = TOUCHUP_TARGET_OPTIONS_INIT;
        kind.kind = TOUCHUP_TARGET_KIND_HOST_MEMORY;
        kind.transform = transform;
        TouchupTarget target;
        OK(touchup_target_create(renderer, uint32_t(memory.width), uint32_t(memory.height), &kind, &target));
        TouchupRenderOptions options = TOUCHUP_RENDER_OPTIONS_INIT;
        options.pixels = {memory.rgba.data(), memory.rgba.size(), 0};

        for (ImU32 color : {RED, GREEN}) {
            OK(ImGui_ImplTouchup_RenderDrawData(gui.describe(square(25, color)), target, &options, gui.frame));
            CHECK(is_upright ? shows(memory, 30, 5, color) : shows(memory, 5, 30, color));
            CHECK(shows(memory, 15, 15, ImColor(BACKGROUND)));
        }
        TouchupFrameInfo info;
        OK(touchup_frame_get_info(gui.frame, &info, sizeof info));
        CHECK(info.damage_pixels <= 12 * 12);
        OK(touchup_target_destroy(target));
    }
}

static bool fails(TouchupStatus status, TouchupStatus expected, const char *cause) {
    return status == expected && std::strstr(ImGui_ImplTouchup_GetLastError(), cause);
}

TEST(misuse_gives_a_status_and_a_cause) {
    Gui gui(20, 10);
    ImGui_ImplTouchup_InitInfo info = {renderer, {}, {}};
    CHECK(fails(ImGui_ImplTouchup_Init(&info), TOUCHUP_STATUS_INVALID_ARGUMENT, "already"));
    CHECK(fails(ImGui_ImplTouchup_RenderDrawData(nullptr), TOUCHUP_STATUS_NULL_POINTER, "draw_data"));
    CHECK(fails(ImGui_ImplTouchup_UpdateTexture(nullptr), TOUCHUP_STATUS_NULL_POINTER, "texture"));
    ImDrawData *data = gui.describe(square(0, RED));
    CHECK(fails(ImGui_ImplTouchup_RenderDrawData(data, {renderer.id}), TOUCHUP_STATUS_WRONG_KIND, "target"));

    ImGui_ImplTouchup_Shutdown();
    CHECK(!ImGui_ImplTouchup_GetCanvas().id && !(ImGui::GetIO().BackendFlags & ImGuiBackendFlags_RendererHasTextures));
    CHECK(fails(ImGui_ImplTouchup_RenderDrawData(data), TOUCHUP_STATUS_INVALID_ARGUMENT, "Init"));
    CHECK(fails(ImGui_ImplTouchup_Init(nullptr), TOUCHUP_STATUS_NULL_POINTER, "info"));
    info = {};
    CHECK(fails(ImGui_ImplTouchup_Init(&info), TOUCHUP_STATUS_INVALID_ARGUMENT, "Renderer"));
    info.Canvas.id = renderer.id;
    CHECK(fails(ImGui_ImplTouchup_Init(&info), TOUCHUP_STATUS_WRONG_KIND, "canvas"));
    CHECK(!ImGui::GetIO().BackendRendererUserData);
}

TEST(the_frame_after_bad_draw_data_is_whole) {
    Gui gui(40, 10);
    gui.draw(square(0, RED));
    const Picture expected = gui.picture();
    const auto recovers = [&] {
        gui.draw(square(0, RED));
        return gui.picture() == expected;
    };

    const TouchupImage gone = create_image(Picture(1, 1));
    OK(touchup_image_destroy(gone));
    ImDrawData *data = gui.describe([&] {
        square(10, GREEN)();
        ImGui::GetForegroundDrawList()->AddImage(ImGui_ImplTouchup_GetTextureID(gone), {20, 0}, {30, 10});
    });
    for (int i = 0; i < 2; i++)
        CHECK(fails(ImGui_ImplTouchup_RenderDrawData(data), TOUCHUP_STATUS_STALE_HANDLE, "image"));
    CHECK(recovers());

    data = gui.describe(square(0, RED));
    data->CmdLists[0]->IdxBuffer[4] = 4;
    CHECK(fails(ImGui_ImplTouchup_RenderDrawData(data), TOUCHUP_STATUS_INVALID_ARGUMENT, "index"));
    CHECK(recovers());

    data = gui.describe(square(0, RED));
    data->CmdLists[0]->CmdBuffer[0].ElemCount = 9;
    CHECK(fails(ImGui_ImplTouchup_RenderDrawData(data), TOUCHUP_STATUS_INVALID_ARGUMENT, "command"));
    CHECK(recovers());
}
