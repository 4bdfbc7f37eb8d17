// Owners of Touchup's handles, and where the errors of its calls go.
#pragma once

#include <RmlUi/Core/Log.h>
#include <atomic>
#include <string>
#include <touchup.h>
#include <utility>

namespace RmlTouchup {

template <class Handle, TouchupStatus (*Destroy)(Handle)> class Owner {
  public:
    Owner() = default;
    explicit Owner(Handle owned) : handle(owned) {}
    Owner(Owner &&other) noexcept : handle(std::exchange(other.handle, Handle{})) {}
    Owner &operator=(Owner &&other) noexcept {
        std::swap(handle, other.handle);
        return *this;
    }
    ~Owner() {
        if (handle.id) Destroy(handle);
    }

    operator Handle() const {
        return handle;
    }
    explicit operator bool() const {
        return handle.id != 0;
    }
    // For the call that creates the handle.
    Handle *Out() {
        return &handle;
    }

  private:
    Handle handle = {};
};

using Canvas = Owner<TouchupCanvas, touchup_canvas_destroy>;
using FilterGraph = Owner<TouchupFilter, touchup_filter_destroy>;
using Image = Owner<TouchupImage, touchup_image_destroy>;
using Paint = Owner<TouchupPaint, touchup_paint_destroy>;
using Path = Owner<TouchupPath, touchup_path_destroy>;
using Scene = Owner<TouchupScene, touchup_scene_destroy>;
using Target = Owner<TouchupTarget, touchup_target_destroy>;

// Ids only grow. Unlike an address, none is used twice.
inline uint64_t NewId() {
    static std::atomic<uint64_t> last{0};
    return ++last;
}

// Keeps a frame's first error, and logs it. The rest are mostly its consequences.
class Errors {
  public:
    bool Check(TouchupStatus status) {
        if (status != TOUCHUP_STATUS_OK) Report(status, touchup_last_error());
        return status == TOUCHUP_STATUS_OK;
    }

    void Report(TouchupStatus status, const char *message) {
        count++;
        if (first != TOUCHUP_STATUS_OK) return;
        first = status;
        // An error that recurs in every frame is logged once.
        if (logged == message) return;
        logged = message;
        Rml::Log::Message(Rml::Log::LT_ERROR, "Touchup: %s", logged.c_str());
    }

    // Ends a frame.
    TouchupStatus Take() {
        if (first == TOUCHUP_STATUS_OK) logged.clear();
        return std::exchange(first, TOUCHUP_STATUS_OK);
    }

    uint64_t Count() const {
        return count;
    }

  private:
    TouchupStatus first = TOUCHUP_STATUS_OK;
    std::string logged;
    uint64_t count = 0;
};

} // namespace RmlTouchup
