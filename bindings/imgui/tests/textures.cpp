// The atlas, and the host's images.

#include "harness.hpp"

static bool is_alive(ImTextureID id) {
    TouchupImageInfo info;
    return touchup_image_get_info({uint64_t(id)}, &info, sizeof info) == TOUCHUP_STATUS_OK;
}

static Describe text(const char *words, float size) {
    return [=] { ImGui::GetForegroundDrawList()->AddText(nullptr, size, {4, 4}, IM_COL32(255, 220, 90, 255), words); };
}

TEST(the_atlas_gains_glyphs_grows_and_is_freed) {
    OpenGlPeer peer(400, 200);
    for (ImTextureFormat format : {ImTextureFormat_RGBA32, ImTextureFormat_Alpha8}) {
        Gui gui(400, 200);
        ImFontAtlas &atlas = *ImGui::GetIO().Fonts;
        atlas.TexDesiredFormat = format;
        gui.settle(text("abc", 13));
        CHECK(atlas.TexData->Format == format);
        const ImTextureID first = atlas.TexData->TexID;

        ImDrawData *data = gui.describe(text("XYZ #@%", 13));
        CHECK(atlas.TexData->Status == ImTextureStatus_WantUpdates);
        gui.render(data);
        CHECK(atlas.TexData->Status == ImTextureStatus_OK && atlas.TexData->TexID == first);
        CHECK(gui.compare(peer).all == 0);

        gui.settle(text("MWQ@\nABGHKNOR", 190));
        const ImTextureID grown = atlas.TexData->TexID;
        CHECK(grown != first && is_alive(grown) && !is_alive(first));
        CHECK(gui.compare(peer).all == 0);

        ImGui_ImplTouchup_Shutdown();
        CHECK(!is_alive(grown));

        // ImGui asks a new back end for its textures again.
        const ImGui_ImplTouchup_InitInfo info = {renderer, {}, {}};
        OK(ImGui_ImplTouchup_Init(&info));
        OK(ImGui_ImplTouchup_SetBackground({BACKGROUND.x, BACKGROUND.y, BACKGROUND.z, 1}));
        gui.draw(text("abc", 13));
        CHECK(gui.compare(peer).all == 0);
    }
}

static Picture checkerboard(int side) {
    Picture picture(side, side);
    for (int i = 0; i < side * side; i++) {
        const uint8_t value = (i % side + i / side) % 2 ? 255 : 0;
        const uint8_t pixel[] = {value, uint8_t(i * 255 / (side * side)), uint8_t(255 - value), 255};
        std::memcpy(&picture.rgba[size_t(i) * 4], pixel, 4);
    }
    return picture;
}

TEST(a_hosts_image_is_sampled_as_the_callbacks_ask) {
    OpenGlPeer peer(300, 100);
    Gui gui(300, 100);
    const Picture pixels = checkerboard(16);
    const TouchupImage image = create_image(pixels);
    const ImTextureID id = ImGui_ImplTouchup_GetTextureID(image);
    peer.set_texture(id, pixels);

    gui.draw([&] {
        const ImGuiPlatformIO &platform = ImGui::GetPlatformIO();
        ImDrawList *list = ImGui::GetForegroundDrawList();
        list->AddImage(id, {0, 0}, {64, 64});
        list->AddCallback(platform.DrawCallback_SetSamplerNearest, nullptr);
        list->AddImage(id, {70, 0}, {134, 64});
        list->AddCallback(platform.DrawCallback_SetSamplerLinear, nullptr);
        list->AddImage(id, {140, 0}, {204, 64}, {1, 0}, {0, 1}, IM_COL32(255, 128, 255, 128));
        list->AddImage(id, {0, 70}, {7, 75});
        list->AddCallback(platform.DrawCallback_SetSamplerNearest, nullptr);
        list->AddCallback(platform.DrawCallback_ResetRenderState, nullptr);
        list->AddImage(id, {210, 0}, {274, 64});
        // It must not last into the next frame.
        list->AddCallback(platform.DrawCallback_SetSamplerNearest, nullptr);
    });
    CHECK(gui.render(ImGui::GetDrawData()) == 0);
    CHECK(gui.compare(peer, 0).all == 0);
    OK(touchup_image_destroy(image));
}

TEST(an_update_of_a_hosts_image_shows_with_no_other_change) {
    Gui gui(200, 100);
    const TouchupImage image = create_image(checkerboard(16));
    const Describe widgets = [&] {
        text("Some text", 13)();
        ImGui::GetForegroundDrawList()->AddImage(ImGui_ImplTouchup_GetTextureID(image), {100, 50}, {116, 66});
    };
    gui.settle(widgets);

    const uint8_t green[] = {0, 255, 0, 255};
    TouchupImageData data = TOUCHUP_IMAGE_DATA_INIT;
    data.pixels = green;
    data.length = sizeof green;
    const TouchupRect texel = {3, 5, 4, 6};
    OK(touchup_image_update(image, &texel, &data));
    CHECK(gui.draw(widgets) <= 18 * 18);
    CHECK(shows(gui.picture(), 103, 55, IM_COL32(0, 255, 0, 255)));
    OK(touchup_image_destroy(image));
}

TEST(contexts_can_share_an_atlas) {
    OpenGlPeer peer(100, 30);
    Gui first(100, 30);
    first.draw(text("first", 13));
    const Picture alone = first.picture();
    ImFontAtlas *atlas = ImGui::GetIO().Fonts;
    {
        Gui second(100, 30, {renderer, {}, {}}, atlas);
        second.draw(text("SECOND", 13));
        CHECK(second.compare(peer).all == 0);
        CHECK(second.picture() != alone);
        CHECK(first.draw(text("first", 13)) == 0);
        second.draw(text("SECOND", 13));
    }
    CHECK(is_alive(atlas->TexData->TexID));
    CHECK(first.draw(text("first", 13)) == 0);
    CHECK(first.picture() == alone);
}
