// What a frame repaints and records, and that the picture never depends on earlier frames.

#include "demo.hpp"
#include "harness.hpp"

#include <cstdio>
#include <random>

static void show_lines(int count) {
    for (int i = 0; i < count; i++) ImGui::BulletText("Line %d of a text that stays as it is", i);
}

static void show_table(int counter) {
    if (!ImGui::BeginTable("table", 3, ImGuiTableFlags_Borders | ImGuiTableFlags_RowBg)) return;
    for (int cell = 0; cell < 45; cell++) {
        ImGui::TableNextColumn();
        ImGui::Text("Cell %d", cell == 7 ? counter : cell);
    }
    ImGui::EndTable();
}

static void round_corners() {
    ImGui::GetStyle().WindowRounding = ImGui::GetStyle().FrameRounding = 7;
}

TEST(an_idle_frame_records_and_damages_nothing) {
    Gui gui(500, 400);
    const Describe demo = [] { show_demo({10, 10}, {480, 380}, {{"Widgets"}, {"Basic"}}); };
    gui.settle(demo);
    const int before = recordings;
    CHECK(gui.draw(demo) == 0);
    CHECK(recordings == before);
}

TEST(cloned_draw_data_is_recognised) {
    Gui gui(300, 200);
    const Describe windows = [] {
        for (const char *name : {"a", "b", "c"}) {
            begin_window(name, {float(*name - 'a') * 60, 20}, {150, 150});
            show_lines(3);
            ImGui::End();
        }
    };
    gui.settle(windows);
    for (int i = 0; i < 4; i++) {
        ImDrawData clone = *gui.describe(windows);
        for (ImDrawList *&list : clone.CmdLists) list = list->CloneOutput();
        const int damage = gui.render(&clone);
        for (ImDrawList *list : clone.CmdLists) IM_DELETE(list);
        CHECK(i == 0 || damage == 0);
    }
}

// The counter gains and loses digits, and needs glyphs that the atlas lacks.
static int worst_counter_damage(Gui &gui, const std::function<void(int)> &widgets) {
    gui.settle([&] { widgets(8); });
    int worst = 0;
    for (int counter : {9, 10, 99, 100, 123456, 7}) {
        const int before = recordings;
        const int damage = gui.draw([&] { widgets(counter); });
        CHECK(damage > 0 && damage < 2000);
        CHECK(recordings - before <= 3);
        worst = std::max(worst, damage);
    }
    return worst;
}

TEST(a_counter_damages_little_wherever_it_is) {
    Gui gui(400, 420);
    round_corners();
    int worst = 0;
    // Its window moves between the runs, which rounds the other vertices otherwise.
    for (int above = 0; above < 8; above += backend == TOUCHUP_BACKEND_CPU ? 1 : 7) {
        const auto widgets = [&](int counter) {
            begin_window("text", {float(3 + 11 * above), float(5 * above)}, {310, 380});
            show_lines(above);
            ImGui::Text("Count: %d", counter);
            ImGui::Button("A round button", {280, 60});
            show_lines(14 - above);
            ImGui::End();
        };
        worst = std::max(worst, worst_counter_damage(gui, widgets));
    }
    const auto in_a_table = [](int counter) {
        begin_window("table", {10, 10}, {380, 380});
        show_table(counter);
        ImGui::End();
    };
    const auto first_and_last = [](int counter) {
        begin_window("bare", {10, 10}, {380, 400}, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground);
        ImGui::Text("%d", counter);
        show_lines(18);
        ImGui::Text("%d", counter);
        ImGui::End();
    };
    worst = std::max({worst, worst_counter_damage(gui, in_a_table), worst_counter_damage(gui, first_and_last)});
    std::printf("    a counter damages at most %d px\n", worst);
}

// A chunk takes 128 glyphs, so some of these counters are split between two.
TEST(a_counter_between_two_chunks_leaves_the_next_shape_alone) {
    if (backend != TOUCHUP_BACKEND_CPU) throw Skipped();
    for (size_t glyphs = 118; glyphs < 132; glyphs++) {
        Gui gui(1000, 150);
        const auto draw = [&](const char *counter) {
            return gui.draw([&] {
                ImDrawList *list = ImGui::GetForegroundDrawList();
                list->AddText({0, 0}, IM_COL32_WHITE, std::string(glyphs, 'a').c_str());
                list->AddText({0, 20}, IM_COL32_WHITE, counter);
                list->AddRectFilled({0, 40}, {300, 120}, IM_COL32_BLACK);
                list->AddText({0, 130}, IM_COL32_WHITE, std::string(130, 'b').c_str());
            });
        };
        draw("123456");
        for (const char *counter : {"7", "654321", "11", "888", "1", "", "4000"}) CHECK(draw(counter) < 2000);
    }
}

TEST(a_dragged_window_is_not_recorded_again) {
    Gui gui(1400, 420);
    round_corners();
    ImVec2 position(0, 0);
    int counter = 1;
    const Describe window = [&] {
        begin_window("dragged", position, {320, 380});
        ImGui::Text("Count: %d", counter);
        ImGui::Button("A round button", {280, 30});
        show_lines(2);
        show_table(0);
        ImGui::End();
    };
    position = ImVec2(5, 5);
    gui.settle(window);
    const int before = recordings;
    for (ImVec2 next : {ImVec2(6, 5), ImVec2(250, 31), ImVec2(1033, 2)}) {
        position = next;
        CHECK(gui.draw(window) > 320 * 370);
    }
    CHECK(recordings == before);
    CHECK(gui.draw(window) == 0);
    counter = 10;
    CHECK(gui.draw(window) < 300);
    CHECK(peers::compare(gui.picture(), gui.fresh_picture()).worst <= 1);
}

TEST(raising_a_window_leaves_the_others_alone) {
    Gui gui(600, 200);
    const Describe windows = [] {
        for (const char *name : {"small", "large", "last"}) {
            const bool is_small = *name == 's';
            begin_window(name,
                         {is_small         ? 80.0f
                          : name[2] == 'r' ? 100.0f
                                           : 350.0f,
                          10},
                         is_small ? ImVec2(50, 50) : ImVec2(240, 180), ImGuiWindowFlags_NoDecoration);
            ImGui::TextUnformatted(name);
            ImGui::End();
        }
    };
    gui.settle(windows);
    const Picture before = gui.picture();
    ImGui::SetWindowFocus("small");
    CHECK(gui.draw(windows) <= 52 * 52);
    CHECK(gui.picture() != before);
    CHECK(gui.picture() == gui.fresh_picture());
}

namespace {

struct Window {
    const char *name;
    ImVec2 position;
    ImVec2 size{280, 260};
    bool is_open = true;
    bool has_child = false;
    int counter = 0;
    int lines = 8;
    float scroll = 0;

    void show() const {
        if (!is_open) return;
        ImGui::SetNextWindowScroll({0, scroll});
        begin_window(name, position, size);
        ImGui::Text("Count: %d", counter);
        const auto wave = [](void *, int i) { return float(i * i % 17); };
        ImGui::PlotLines("Plot", wave, nullptr, 5 + counter % 90, counter, nullptr, 0, 17, {0, 30});
        if (has_child) {
            ImGui::BeginChild("child", {0, 50}, ImGuiChildFlags_Borders);
            show_lines(5);
            ImGui::EndChild();
        }
        show_lines(lines);
        show_table(counter);
        ImGui::End();
    }

    void edit(std::mt19937 &random) {
        const auto below = [&](int limit) { return int(random() % unsigned(limit)); };
        switch (below(9)) {
        case 0: position = ImVec2(float(below(320) - 60), float(below(220) - 60)); break;
        case 1: position.x += float(below(9) - 4); break;
        case 2: size = ImVec2(float(100 + below(250)), float(100 + below(220))); break;
        case 3: is_open = below(4) > 0; break;
        case 4: has_child = !has_child; break;
        case 5: counter = below(1 << below(20)); break;
        case 6: lines = below(14); break;
        case 7: scroll = float(below(120)); break;
        default: ImGui::SetWindowFocus(name);
        }
    }
};

} // namespace

TEST(random_edits_leave_the_picture_of_a_new_back_end) {
    Gui gui(400, 320);
    round_corners();
    Window windows[] = {{"one", {10, 10}}, {"two", {60, 30}}, {"three", {110, 50}}};
    const Describe widgets = [&] {
        for (const Window &window : windows) window.show();
    };
    gui.settle(widgets);

    // A software Vulkan driver has time for few frames.
    std::mt19937 random(backend);
    TouchupRenderOptions full = TOUCHUP_RENDER_OPTIONS_INIT;
    full.full = 1;
    for (int step = 0; step < (backend == TOUCHUP_BACKEND_CPU ? 100 : 3); step++) {
        for (unsigned edits = random() % 3; edits < 3; edits++) windows[random() % 3].edit(random);
        ImGui::SetCurrentContext(gui.context);
        ImGui::GetIO().AddMousePosEvent(float(random() % 400), float(random() % 320));
        gui.draw(widgets);
        const Picture partial = gui.picture();
        gui.render(ImGui::GetDrawData(), &full);
        CHECK(partial == gui.picture());
        if (backend == TOUCHUP_BACKEND_GPU) continue;
        // A moved window keeps its vertices, which ImGui now rounds otherwise.
        const Picture fresh = gui.fresh_picture();
        CHECK(partial == fresh || peers::compare(partial, fresh).worst <= 2);
        ImGui::SetCurrentContext(gui.context);
    }
}
