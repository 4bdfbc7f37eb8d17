// Touchup's pictures against those of ImGui's OpenGL back end.

#include "demo.hpp"
#include "harness.hpp"

#include <cmath>
#include <cstdio>

static const std::vector<Section> DEMO_PAGES[] = {
    {{"Widgets"}, {"Basic"}, {"Bullets"}},
    {{"Widgets"}, {"Color/Picker Widgets"}},
    {{"Widgets"}, {"Images"}},
    {{"Widgets"}, {"Plotting"}, {"Progress Bars"}, {"Vertical Sliders"}},
    {{"Layout & Scrolling"}, {"Child windows"}, {"Groups"}, {"Text Clipping"}},
    {{"Tables & Columns"}, {"Tables", "Borders, background"}, {"Tables", "Padding"}, {"Tables", "Angled headers"}},
    {{"Configuration"}, {"Configuration##2"}, {"Window options"}},
};

TEST(the_demo_looks_as_with_opengl) {
    OpenGlPeer peer(600, 1000);
    for (const std::vector<Section> &page : DEMO_PAGES) {
        // A software Vulkan driver takes seconds for each page.
        if (backend == TOUCHUP_BACKEND_GPU && &page == &DEMO_PAGES[3]) break;
        Gui gui(600, 1000);
        std::vector<Section> open;
        float height = 0;
        const Describe demo = [&] { height = show_demo({4, 4}, {592, 992}, open); };
        OK(ImGui_ImplTouchup_UpdateCanvas(gui.describe(demo)));
        // A section whose name has changed would stay closed.
        for (const Section &section : page) {
            const float before = height;
            open.push_back(section);
            for (int i = 0; i < 2; i++) OK(ImGui_ImplTouchup_UpdateCanvas(gui.describe(demo)));
            check(height > before, section.back(), __FILE__, __LINE__);
        }
        gui.settle(demo);
        const peers::Difference difference = gui.compare(peer);
        std::printf("    %-20s %.3f%% differ, %.3f%% beyond edges, by at most %d levels\n", page[1].back(),
                    100 * difference.all, 100 * difference.beyond_edges, difference.worst);
    }
}

TEST(a_scaled_and_offset_display_looks_as_with_opengl) {
    for (float scale : {1.5f, 2.0f}) {
        OpenGlPeer peer(int(400 * scale), int(300 * scale));
        Gui gui(400, 300);
        ImGui::GetIO().DisplayFramebufferScale = ImVec2(scale, scale);
        ImGui::StyleColorsLight();
        ImGui::GetStyle().WindowRounding = ImGui::GetStyle().FrameRounding = 6;
        gui.settle([] { show_demo({20, 10}, {370, 280}, {{"Widgets"}, {"Basic"}}, 150); });
        gui.compare(peer);

        ImGui::GetDrawData()->DisplayPos = ImVec2(50, -30);
        gui.render(ImGui::GetDrawData());
        gui.compare(peer);
        if (backend == TOUCHUP_BACKEND_GPU) break;
    }
}

TEST(a_list_can_have_more_vertices_than_16_bits_count) {
    OpenGlPeer peer(260, 260);
    Gui gui(260, 260);
    gui.draw([] {
        for (int i = 0; i < 130 * 130; i++) {
            const ImVec2 corner(float(i % 130 * 2), float(i / 130 * 2));
            const ImU32 color = IM_COL32(i % 256, i / 70, i * 7 % 256, 255);
            ImGui::GetForegroundDrawList()->AddRectFilled(corner, {corner.x + 2, corner.y + 2}, color);
        }
    });
    CHECK(ImGui::GetDrawData()->TotalVtxCount > 65536);
    CHECK(gui.compare(peer).all == 0);
}

TEST(triangles_that_lie_nowhere_are_left_out) {
    Gui gui(40, 20);
    const Describe widgets = [] {
        ImDrawList *list = ImGui::GetForegroundDrawList();
        list->AddRectFilled({0, 0}, {10, 10}, IM_COL32_WHITE);
        list->AddRectFilled({10, 0}, {NAN, INFINITY}, IM_COL32_WHITE);
        list->AddRectFilled({30, 0}, {40, 10}, IM_COL32_BLACK);
    };
    gui.draw(widgets);
    const Picture picture = gui.picture();
    CHECK(shows(picture, 5, 5, IM_COL32_WHITE) && shows(picture, 35, 5, IM_COL32_BLACK));
    CHECK(shows(picture, 15, 5, ImColor(BACKGROUND)));
    CHECK(gui.draw(widgets) == 0);
}
