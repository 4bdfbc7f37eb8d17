#include "engine.hpp"

#include <SDL.h>
#include <SDL_vulkan.h>
#include <stdexcept>

static SDL_Window *window;

std::vector<const char *> open_window() {
    window = SDL_CreateWindow("Touchup over Vulkan", 0, 0, width, height, SDL_WINDOW_VULKAN);
    std::vector<const char *> extensions(8);
    unsigned count = extensions.size();
    if (!window || !SDL_Vulkan_GetInstanceExtensions(window, &count, extensions.data()))
        throw std::runtime_error(SDL_GetError());
    extensions.resize(count);
    return extensions;
}

VkSurfaceKHR create_surface(VkInstance instance) {
    VkSurfaceKHR surface;
    if (!SDL_Vulkan_CreateSurface(window, instance, &surface)) throw std::runtime_error(SDL_GetError());
    return surface;
}

bool is_window_open() {
    for (SDL_Event event; SDL_PollEvent(&event);)
        if (event.type == SDL_QUIT) return false;
    return true;
}

void close_window() {
    SDL_Quit();
}
