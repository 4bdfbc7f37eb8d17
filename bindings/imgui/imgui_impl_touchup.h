// Dear ImGui 1.92 renderer back end for Touchup. Pair it with any platform back end. docs/imgui.md is the manual.
//
// Each function works on the current ImGui context, and each context has a back end of its own.

#pragma once

#include "imgui.h"
#ifndef IMGUI_DISABLE

#include <touchup.h>

// Zero it, then set either Renderer or Canvas.
struct ImGui_ImplTouchup_InitInfo {
    // The back end makes a canvas of its own on this renderer.
    TouchupRenderer Renderer;
    // Or it adds one group to this canvas, whose size and background stay the host's.
    TouchupCanvas Canvas;
    // With Canvas: the group to add it to, or null for the top level.
    TouchupChunk Parent;
};

// While a draw callback runs, ImGui::GetPlatformIO().Renderer_RenderState points to this.
struct ImGui_ImplTouchup_RenderState {
    // Empty at first. What the callback draws here, in ImGui's coordinates, shows at its place in the draw list.
    TouchupScene Scene;
    // The TouchupSampling of the commands that follow. The callback may change it.
    uint32_t Sampling;
};

IMGUI_IMPL_API TouchupStatus ImGui_ImplTouchup_Init(const ImGui_ImplTouchup_InitInfo *info);
// The renderer and a host's canvas may be destroyed before this or after.
IMGUI_IMPL_API void ImGui_ImplTouchup_Shutdown();
IMGUI_IMPL_API void ImGui_ImplTouchup_NewFrame();

// Brings the canvas up to date, and repaints what `target` lacks. The last three arguments are those of
// touchup_canvas_render. A null target is the canvas's own.
IMGUI_IMPL_API TouchupStatus ImGui_ImplTouchup_RenderDrawData(ImDrawData *draw_data,
                                                              TouchupTarget target = TouchupTarget(),
                                                              const TouchupRenderOptions *options = nullptr,
                                                              TouchupFrame frame = TouchupFrame());

// Only brings the canvas up to date, for a host that renders it.
IMGUI_IMPL_API TouchupStatus ImGui_ImplTouchup_UpdateCanvas(ImDrawData *draw_data);

// Creates, updates or destroys a texture, as its status asks. Only a host that clears ImDrawData::Textures calls it.
IMGUI_IMPL_API TouchupStatus ImGui_ImplTouchup_UpdateTexture(ImTextureData *texture);

// Sets what lies under the windows, which is transparent at first.
IMGUI_IMPL_API TouchupStatus ImGui_ImplTouchup_SetBackground(TouchupColor background);

// The canvas, and the group that holds all of ImGui's chunks. Both are null without a back end.
// The group is in framebuffer pixels. The host may set anything of it but its clip.
IMGUI_IMPL_API TouchupCanvas ImGui_ImplTouchup_GetCanvas();
IMGUI_IMPL_API TouchupChunk ImGui_ImplTouchup_GetGroup();

// For ImGui::Image and the like. The image must live as long as draw data refers to it.
IMGUI_IMPL_API ImTextureID ImGui_ImplTouchup_GetTextureID(TouchupImage image);

// Why a function above has just failed on this thread.
IMGUI_IMPL_API const char *ImGui_ImplTouchup_GetLastError();

#endif // IMGUI_DISABLE
