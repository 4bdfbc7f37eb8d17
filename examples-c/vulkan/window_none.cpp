#include "engine.hpp"

std::vector<const char *> open_window() {
    return {};
}

VkSurfaceKHR create_surface(VkInstance) {
    return VK_NULL_HANDLE;
}

bool is_window_open() {
    return true;
}

void close_window() {}
