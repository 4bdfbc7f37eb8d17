// The least of a Vulkan engine: a device, images to draw in, and a cube. It knows nothing of Touchup.

#pragma once

#include <cstdint>
#include <vector>
#include <vulkan/vulkan.h>

constexpr std::uint32_t width = 800, height = 500, frames_in_flight = 2;

// Throws unless it is a success.
void check(VkResult result);

// These have a version with SDL, and one without a window, which has no extensions and no surface.
std::vector<const char *> open_window();
VkSurfaceKHR create_surface(VkInstance instance);
bool is_window_open();
void close_window();

// What one of the frames in flight uses.
struct Slot {
    VkCommandBuffer commands;
    VkSemaphore acquired, drawn;
};

// An image of the swapchain, or one that stands in for it.
struct Buffer {
    VkImage image;
    VkImageView view;
    VkFramebuffer framebuffer;
    // Presenting waits on this.
    VkSemaphore finished;
};

class Engine {
  public:
    Engine(std::uint32_t api_version, VkQueueFlags queue_flags);
    Engine(const Engine &) = delete;
    ~Engine();

    // Leaves the cube in a buffer, as a colour attachment, and signals the slot's `drawn`.
    const Buffer &draw(const Slot &slot, float angle);
    // The image must be in `final_layout` once the buffer's `finished` is signalled.
    void present(const Buffer &buffer);
    // Waits for the queue, and returns BGRA bytes.
    std::vector<std::uint8_t> read(VkImage image, VkImageLayout layout);

    static constexpr VkFormat format = VK_FORMAT_B8G8R8A8_SRGB;
    VkImageLayout final_layout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR;
    VkInstance instance{};
    VkPhysicalDevice physical_device{};
    VkDevice device{};
    std::uint32_t queue_family = 0;
    Slot slots[frames_in_flight]{};

  private:
    void create_device(VkQueueFlags queue_flags);
    std::vector<VkImage> create_images();
    void create_pipeline();
    VkDeviceMemory allocate(VkMemoryRequirements needs, VkMemoryPropertyFlags flags);
    VkCommandBuffer create_commands();
    VkSemaphore create_semaphore();

    VkSurfaceKHR surface{};
    VkSwapchainKHR swapchain{};
    VkQueue queue{};
    VkCommandPool pool{};
    VkRenderPass pass{};
    VkPipelineLayout pipeline_layout{};
    VkPipeline pipeline{};
    std::vector<Buffer> buffers;
    std::vector<VkDeviceMemory> memories;
    std::uint32_t current = 0;
};
