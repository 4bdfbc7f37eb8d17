// A host's Vulkan device and images. These take Vulkan's handles and enums as they are, and need none of its headers.

#pragma once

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
