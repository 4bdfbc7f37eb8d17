// A host's Vulkan device and images. These take Vulkan's handles and enums as they are, and need none of its headers.

#pragma once

#include <algorithm>
#include <array>

#include "color_space.hpp"
#include "enums.hpp"
#include "handle.hpp"
#include "span.hpp"

namespace touchup {

namespace detail {

// A handle of Vulkan is a pointer or an integer, depending on the platform.
template <class Handle> std::uint64_t vulkan_number(Handle handle) noexcept {
    if constexpr (std::is_pointer_v<Handle>) {
        return reinterpret_cast<std::uintptr_t>(handle);
    } else {
        return static_cast<std::uint64_t>(handle);
    }
}

} // namespace detail

using VulkanRequirements = TouchupVulkanRequirements;

// What a device needs for a renderer to borrow it.
inline Result<VulkanRequirements> vulkan_requirements() {
    return detail::report<VulkanRequirements>(touchup_vulkan_get_requirements);
}

// A device for a renderer to borrow. touchup.h describes its other fields, such as the queue's lock.
struct VulkanDevice : TouchupVulkanDevice {
    VulkanDevice(void *vk_instance, void *vk_physical_device, void *vk_device, std::uint32_t family) noexcept
        : TouchupVulkanDevice TOUCHUP_VULKAN_DEVICE_INIT {
        instance = vk_instance, physical_device = vk_physical_device, device = vk_device, queue_family = family;
    }
};

// What an image of the host's holds. touchup.h describes the fields.
struct VulkanImageOptions {
    // By default R8G8B8A8_UNORM.
    std::uint32_t vulkan_format = 37;
    AlphaMode alpha = AlphaMode::Premultiplied;
    ColorSpace color_space{};
    std::uint32_t vulkan_usage = 0;
    // A VkComponentSwizzle for each of red, green, blue and alpha.
    std::array<std::uint32_t, 4> components{};

    TouchupVulkanImageOptions to_c() const noexcept {
        TouchupVulkanImageOptions c = TOUCHUP_VULKAN_IMAGE_OPTIONS_INIT;
        c.vulkan_format = vulkan_format, c.vulkan_usage = vulkan_usage;
        c.alpha = detail::number(alpha);
        c.color_space = color_space.to_c();
        std::copy(components.begin(), components.end(), c.components);
        return c;
    }
};

// A binary semaphore, or a timeline semaphore with a value.
struct VulkanSemaphore : TouchupVulkanSemaphore {
    template <class Semaphore>
    VulkanSemaphore(Semaphore binary) noexcept : TouchupVulkanSemaphore{detail::vulkan_number(binary), 0, 0, 0} {}

    template <class Semaphore>
    VulkanSemaphore(Semaphore counter, std::uint64_t count) noexcept
        : TouchupVulkanSemaphore{detail::vulkan_number(counter), count, 1, 0} {}
};

// Lends a VkImage for the commands of one call. The arrays must last until that call. See touchup.h for `unclipped`.
struct VulkanAccess : TouchupVulkanAccess {
    template <class Image>
    VulkanAccess(Image lent, std::uint32_t from_layout, std::uint32_t to_layout,
                 Span<const VulkanSemaphore> before = {}, Span<const VulkanSemaphore> after = {}) noexcept
        : TouchupVulkanAccess TOUCHUP_VULKAN_ACCESS_INIT {
        image = detail::vulkan_number(lent), old_layout = from_layout, new_layout = to_layout;
        waits = before.data(), wait_count = before.size(), signals = after.data(), signal_count = after.size();
    }
};

} // namespace touchup
