// ImGui's own OpenGL back end, drawing the very draw data that Touchup's is given.
#pragma once

#include "../../peers/gl_context.hpp"

#include <imgui.h>
#include <imgui_impl_opengl3.h>
#include <map>

// A context has one renderer back end, so this has a context of its own, and copies of the textures.
class OpenGlPeer {
  public:
    OpenGlPeer(int width, int height) : gl(width, height) {
        ImGuiContext *host = ImGui::GetCurrentContext();
        context_ = ImGui::CreateContext();
        ImGui::SetCurrentContext(host);
        const Scope scope(context_);
        ImGui::GetIO().IniFilename = nullptr;
        if (!ImGui_ImplOpenGL3_Init("#version 330")) throw std::runtime_error("ImGui's OpenGL back end did not start");
        ImGui_ImplOpenGL3_NewFrame();
    }
    ~OpenGlPeer() {
        const Scope scope(context_);
        drop_lists();
        ImGui_ImplOpenGL3_Shutdown();
        ImGui::DestroyContext(context_);
    }

    // Says what a texture shows, in straight RGBA.
    void set_texture(ImTextureID id, const peers::Picture &picture) {
        Texture &texture = textures_[id];
        if (texture.picture == picture) return;
        const Scope scope(context_);
        texture.picture = picture;
        ImTextureData data;
        data.Create(ImTextureFormat_RGBA32, picture.width, picture.height);
        std::memcpy(data.Pixels, picture.rgba.data(), picture.rgba.size());
        ImGui_ImplOpenGL3_UpdateTexture(&data);
        texture.id = data.TexID;
    }

    // Copies the current context's draw data, whose textures Touchup's back end has created.
    void take(const ImDrawData &source) {
        for (ImTextureData *texture : *source.Textures) {
            if (texture->Status == ImTextureStatus_OK) set_texture(texture->TexID, to_picture(*texture));
        }
        const ImGuiPlatformIO &from = ImGui::GetPlatformIO();
        const Scope scope(context_);
        const ImGuiPlatformIO &to = ImGui::GetPlatformIO();
        drop_lists();
        data_ = source;
        data_.Textures = nullptr;
        for (ImDrawList *&list : data_.CmdLists) list = list->CloneOutput();
        for (ImDrawList *list : data_.CmdLists) {
            for (ImDrawCmd &command : list->CmdBuffer) {
                ImDrawCallback &callback = command.UserCallback;
                if (!callback && command.ElemCount > 0) command.TexRef = textures_.at(command.GetTexID()).id;
                if (callback == from.DrawCallback_SetSamplerLinear) callback = to.DrawCallback_SetSamplerLinear;
                if (callback == from.DrawCallback_SetSamplerNearest) callback = to.DrawCallback_SetSamplerNearest;
            }
        }
    }

    // Clears, draws what was taken, and waits for the GPU.
    void draw(ImVec4 background) {
        const Scope scope(context_);
        gl.clear(background.x, background.y, background.z, background.w);
        ImGui_ImplOpenGL3_RenderDrawData(&data_);
        gl.finish();
    }

    const peers::GlContext gl;

  private:
    struct Texture {
        peers::Picture picture;
        ImTextureID id = ImTextureID_Invalid;
    };

    struct Scope {
        ImGuiContext *const previous = ImGui::GetCurrentContext();
        explicit Scope(ImGuiContext *context) {
            ImGui::SetCurrentContext(context);
        }
        ~Scope() {
            ImGui::SetCurrentContext(previous);
        }
    };

    // ImGui's OpenGL back end takes no Alpha8.
    static peers::Picture to_picture(const ImTextureData &texture) {
        peers::Picture picture(texture.Width, texture.Height);
        if (texture.Format == ImTextureFormat_RGBA32) {
            std::memcpy(picture.rgba.data(), texture.Pixels, picture.rgba.size());
            return picture;
        }
        for (size_t i = 0; i < picture.rgba.size(); i++) picture.rgba[i] = i % 4 == 3 ? texture.Pixels[i / 4] : 255;
        return picture;
    }

    void drop_lists() {
        for (ImDrawList *list : data_.CmdLists) IM_DELETE(list);
        data_.Clear();
    }

    ImGuiContext *context_;
    std::map<ImTextureID, Texture> textures_;
    ImDrawData data_;
};
