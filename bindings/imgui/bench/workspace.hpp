// The benchmark's interface: six windows of a game's editor, on 1920 x 1080 pixels.
#pragma once

#include "../tests/demo.hpp"

#include <cmath>

// The interface depends on nothing else, so that both back ends can be given the same frames.
struct Moment {
    // Changes one number.
    int counter = 0;
    // Drags every window.
    int drag = 0;
    // Changes what every window shows.
    int content = 0;
};

namespace workspace {

inline float wave(int seed, int time) {
    return std::sin(float(seed) * 1.7f + float(time) * 0.11f) * std::cos(float(seed) * 0.3f + float(time) * 0.037f);
}

// Goes up and down by 1 in each step, between 0 and `height`.
inline float zigzag(int step, int height) {
    return float(std::abs(step % (2 * height) - height));
}

// Each window has a path of its own, along which it stays on the display.
inline ImVec2 place(ImVec2 home, int number, const Moment &now) {
    return ImVec2(home.x + 3 * zigzag(now.drag + 5 * number, 16), home.y + 2 * zigzag(now.drag + 7 * number, 11));
}

inline void begin(const char *name, ImVec2 position, ImVec2 size) {
    ImGui::SetNextWindowPos(position);
    ImGui::SetNextWindowSize(size);
    ImGui::Begin(name);
}

inline void show_entities(const Moment &now) {
    begin("Entities", place({600, 10}, 1, now), {640, 560});
    if (ImGui::BeginTable("entities", 5, ImGuiTableFlags_Borders | ImGuiTableFlags_RowBg)) {
        for (const char *heading : {"Name", "X", "Y", "Z", "Health"}) ImGui::TableSetupColumn(heading);
        ImGui::TableHeadersRow();
        for (int row = 0; row < 28; row++) {
            ImGui::TableNextColumn();
            ImGui::Text("entity_%03d", row * 7);
            for (int column = 1; column < 5; column++) {
                ImGui::TableNextColumn();
                ImGui::Text("%.2f", 500 * wave(row * 5 + column, now.content));
            }
        }
        ImGui::EndTable();
    }
    ImGui::End();
}

inline void show_log(const Moment &now) {
    begin("Log", place({600, 600}, 2, now), {640, 440});
    for (int line = now.content; line < now.content + 23; line++) {
        ImGui::TextColored({0.5f, 0.8f, 0.5f, 1}, "[%06d]", line * 16);
        ImGui::SameLine();
        ImGui::Text("Streamed terrain/tile_%d_%d.mesh in %d ms", line * 37 % 101, line * 11 % 64, line * 7 % 23);
    }
    ImGui::End();
}

inline void show_inspector(const Moment &now) {
    begin("Inspector", place({1290, 10}, 3, now), {570, 500});
    for (int part = 0; part < 4; part++) {
        ImGui::PushID(part);
        ImGui::SeparatorText("Component");
        float values[3];
        for (int i = 0; i < 3; i++) values[i] = 0.5f + 0.5f * wave(part * 3 + i, now.content);
        bool is_enabled = part != 2;
        ImGui::Checkbox("Enabled", &is_enabled);
        ImGui::SameLine();
        ImGui::RadioButton("Static", is_enabled);
        ImGui::DragFloat3("Position", values);
        ImGui::SliderFloat("Roughness", values, 0, 1);
        ImGui::ColorEdit3("Albedo", values);
        ImGui::PopID();
    }
    ImGui::End();
}

inline void show_plots(const Moment &now) {
    begin("Profiler", place({1290, 540}, 4, now), {570, 330});
    float samples[120];
    for (int plot = 0; plot < 3; plot++) {
        for (int i = 0; i < 120; i++) samples[i] = wave(plot, 3 * (now.content + i));
        if (plot < 2) ImGui::PlotLines(plot ? "GPU" : "CPU", samples, 120, 0, nullptr, -1, 1, {0, 90});
        if (plot == 2) ImGui::PlotHistogram("Memory", samples, 120, 0, nullptr, -1, 1, {0, 90});
    }
    ImGui::End();
}

inline void show_statistics(const Moment &now) {
    begin("Statistics", place({1290, 900}, 5, now), {570, 140});
    ImGui::Text("Triangles: %d", 120000 + 37 * now.content);
    ImGui::ProgressBar(0.5f + 0.5f * wave(9, now.content));
    ImGui::Button("Pause");
    ImGui::End();
}

} // namespace workspace

inline void show_workspace(const Moment &now) {
    using namespace workspace;
    // A scroll shows a frame after it is set.
    show_demo(place({10, 10}, 0, now), {550, 1030}, {{"Widgets"}, {"Basic"}, {"Bullets"}}, 3 * zigzag(now.content, 40));
    // The counter is in a long list, since the others are the easy case.
    ImGui::Begin(DEMO);
    ImGui::SetCursorPos({420, 200});
    ImGui::Text("Frame %d", now.counter);
    ImGui::End();
    show_entities(now);
    show_log(now);
    show_inspector(now);
    show_plots(now);
    show_statistics(now);
}
