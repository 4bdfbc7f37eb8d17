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

// A pipeline's SPIR-V.
struct Shaders {
    std::vector<std::uint32_t> vertex, fragment;
};

struct EngineOptions {
    static constexpr VkFormat default_format = VK_FORMAT_B8G8R8A8_SRGB;

    // Of the frames. A window must offer both. The default usage lets a HUD be copied from them and to them.
    VkFormat format = default_format;
    VkImageUsageFlags usage =
        VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    // If given, these draw one triangle behind the cube, and get the cube's push constants.
    Shaders background{};
    float cube_zoom = 1;
};

class Engine {
  public:
    Engine(std::uint32_t api_version, VkQueueFlags queue_flags, const EngineOptions &chosen = {});
    Engine(const Engine &) = delete;
    ~Engine();

    // Leaves the cube in a buffer, as a colour attachment, and signals the slot's `drawn`.
    const Buffer &draw(const Slot &slot, float angle);
    // The image must be in `final_layout` once the buffer's `finished` is signalled.
    void present(const Buffer &buffer);
    // Waits for the queue, and returns the pixels in the frames' format.
    std::vector<std::uint8_t> read(VkImage image, VkImageLayout layout);

    // Of the frames, unless the options name another.
    static constexpr VkFormat format = EngineOptions::default_format;
    const EngineOptions options;
    VkImageLayout final_layout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR;
    VkInstance instance{};
    VkPhysicalDevice physical_device{};
    VkDevice device{};
    std::uint32_t queue_family = 0;
    Slot slots[frames_in_flight]{};

  private:
    void create_device(VkQueueFlags queue_flags);
    std::vector<VkImage> create_images();
    void create_pass();
    VkPipeline create_pipeline(const Shaders &shaders);
    VkDeviceMemory allocate(VkMemoryRequirements needs, VkMemoryPropertyFlags flags);
    VkCommandBuffer create_commands();
    VkSemaphore create_semaphore();

    VkSurfaceKHR surface{};
    VkSwapchainKHR swapchain{};
    VkQueue queue{};
    VkCommandPool pool{};
    VkRenderPass pass{};
    VkPipelineLayout pipeline_layout{};
    VkPipeline cube{}, background{};
    std::vector<Buffer> buffers;
    std::vector<VkDeviceMemory> memories;
    std::uint32_t current = 0;
};
