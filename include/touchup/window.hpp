// A host's window. It needs no header of a window system.

#pragma once

#include "enums.hpp"
#include "handle.hpp"

namespace touchup {

// It must outlive its target. touchup.h says what each system puts in which field.
struct Window {
    WindowSystem system = WindowSystem::Xlib;
    void *display = nullptr;
    void *surface = nullptr;
    std::uint32_t xid = 0;

    TouchupWindow to_c() const noexcept {
        TouchupWindow c = TOUCHUP_WINDOW_INIT;
        c.system = detail::number(system);
        c.display = display, c.surface = surface, c.xid = xid;
        return c;
    }
};

} // namespace touchup
