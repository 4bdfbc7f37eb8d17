// ImGui's demo window, with sections opened.
#pragma once

#include <imgui.h>
#include <vector>

inline constexpr char DEMO[] = "Dear ImGui Demo";

// The names that lead to a section. Headings such as "Widgets" are no part of the names below them.
using Section = std::vector<const char *>;

// Returns the height of its content. The sections and the scroll show from the next frame on.
inline float show_demo(ImVec2 position, ImVec2 size, const std::vector<Section> &sections, float scroll = 0) {
    ImGui::SetWindowPos(DEMO, position);
    ImGui::SetWindowSize(DEMO, size);
    ImGui::ShowDemoWindow();

    ImGui::Begin(DEMO);
    for (const Section &section : sections) {
        for (const char *name : section) {
            ImGui::GetStateStorage()->SetInt(ImGui::GetID(name), 1);
            ImGui::PushID(name);
        }
        for (size_t i = 0; i < section.size(); i++) ImGui::PopID();
    }
    ImGui::SetScrollY(scroll);
    const float height = ImGui::GetCursorPosY();
    ImGui::End();
    return height;
}
