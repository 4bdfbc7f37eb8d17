// The engine's device and images.

#include "engine.hpp"

#include <stdexcept>
#include <string>

void check(VkResult result) {
    if (result < 0) throw std::runtime_error("Vulkan failed with " + std::to_string(result));
}

Engine::Engine(std::uint32_t api_version, VkQueueFlags queue_flags, const EngineOptions &chosen) : options(chosen) {
    const auto extensions = open_window();
    VkApplicationInfo application{VK_STRUCTURE_TYPE_APPLICATION_INFO};
    application.apiVersion = api_version;
    VkInstanceCreateInfo info{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, nullptr, 0, &application};
    info.enabledExtensionCount = extensions.size(), info.ppEnabledExtensionNames = extensions.data();
    check(vkCreateInstance(&info, nullptr, &instance));
    surface = create_surface(instance);
    create_device(queue_flags);
    create_pass();
    for (Slot &slot : slots) slot = {create_commands(), create_semaphore(), create_semaphore()};
    for (VkImage image : create_images()) {
        Buffer &buffer = buffers.emplace_back(Buffer{image, {}, {}, create_semaphore()});
        VkImageViewCreateInfo view{VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, nullptr, 0, image, VK_IMAGE_VIEW_TYPE_2D};
        view.format = options.format, view.subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
        check(vkCreateImageView(device, &view, nullptr, &buffer.view));
        const VkFramebufferCreateInfo framebuffer{
            VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, nullptr, 0, pass, 1, &buffer.view, width, height, 1};
        check(vkCreateFramebuffer(device, &framebuffer, nullptr, &buffer.framebuffer));
    }
}

// On the first GPU, with no features.
void Engine::create_device(VkQueueFlags queue_flags) {
    std::uint32_t count = 1;
    check(vkEnumeratePhysicalDevices(instance, &count, &physical_device));
    if (count == 0) throw std::runtime_error("Vulkan has no device");
    VkQueueFamilyProperties families[16]{};
    vkGetPhysicalDeviceQueueFamilyProperties(physical_device, &(count = 16), families);
    while (queue_family + 1 < count && (families[queue_family].queueFlags & queue_flags) != queue_flags) queue_family++;

    const float priority = 1;
    const char *extension = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
    const VkDeviceQueueCreateInfo one{
        VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, queue_family, 1, &priority};
    VkDeviceCreateInfo info{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, nullptr, 0, 1, &one};
    info.enabledExtensionCount = surface ? 1 : 0, info.ppEnabledExtensionNames = &extension;
    check(vkCreateDevice(physical_device, &info, nullptr, &device));
    vkGetDeviceQueue(device, queue_family, 0, &queue);
    const VkCommandPoolCreateInfo reusable{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                                           VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, queue_family};
    check(vkCreateCommandPool(device, &reusable, nullptr, &pool));
}

std::vector<VkImage> Engine::create_images() {
    std::vector<VkImage> images(frames_in_flight);
    if (surface) {
        VkSurfaceCapabilitiesKHR offer;
        check(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(physical_device, surface, &offer));
        VkSwapchainCreateInfoKHR info{VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR, nullptr, 0, surface};
        info.minImageCount = offer.minImageCount, info.imageFormat = options.format, info.imageUsage = options.usage;
        info.imageExtent = {width, height}, info.imageArrayLayers = 1, info.preTransform = offer.currentTransform;
        info.compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR, info.presentMode = VK_PRESENT_MODE_FIFO_KHR;
        check(vkCreateSwapchainKHR(device, &info, nullptr, &swapchain));
        std::uint32_t count = 0;
        check(vkGetSwapchainImagesKHR(device, swapchain, &count, nullptr));
        images.resize(count);
        check(vkGetSwapchainImagesKHR(device, swapchain, &count, images.data()));
        return images;
    }
    final_layout = VK_IMAGE_LAYOUT_GENERAL;
    for (VkImage &image : images) {
        VkImageCreateInfo info{VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO, nullptr, 0, VK_IMAGE_TYPE_2D, options.format};
        info.extent = {width, height, 1}, info.mipLevels = info.arrayLayers = 1;
        info.samples = VK_SAMPLE_COUNT_1_BIT, info.usage = options.usage;
        check(vkCreateImage(device, &info, nullptr, &image));
        VkMemoryRequirements needs;
        vkGetImageMemoryRequirements(device, image, &needs);
        check(vkBindImageMemory(device, image, allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT), 0));
    }
    return images;
}

VkDeviceMemory Engine::allocate(VkMemoryRequirements needs, VkMemoryPropertyFlags flags) {
    VkPhysicalDeviceMemoryProperties offer;
    vkGetPhysicalDeviceMemoryProperties(physical_device, &offer);
    std::uint32_t type = 0;
    while (!(needs.memoryTypeBits >> type & 1) || (offer.memoryTypes[type].propertyFlags & flags) != flags) type++;
    const VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size, type};
    check(vkAllocateMemory(device, &info, nullptr, &memories.emplace_back()));
    return memories.back();
}

VkCommandBuffer Engine::create_commands() {
    const VkCommandBufferAllocateInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool, {}, 1};
    VkCommandBuffer commands;
    check(vkAllocateCommandBuffers(device, &info, &commands));
    return commands;
}

VkSemaphore Engine::create_semaphore() {
    const VkSemaphoreCreateInfo info{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    VkSemaphore semaphore;
    check(vkCreateSemaphore(device, &info, nullptr, &semaphore));
    return semaphore;
}

void Engine::present(const Buffer &buffer) {
    const VkPipelineStageFlags stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    const VkSubmitInfo wait{VK_STRUCTURE_TYPE_SUBMIT_INFO, nullptr, 1, &buffer.finished, &stages};
    const VkPresentInfoKHR show{
        VK_STRUCTURE_TYPE_PRESENT_INFO_KHR, nullptr, 1, &buffer.finished, 1, &swapchain, &current};
    check(swapchain ? vkQueuePresentKHR(queue, &show) : vkQueueSubmit(queue, 1, &wait, {}));
}

std::vector<std::uint8_t> Engine::read(VkImage image, VkImageLayout layout) {
    const VkDeviceSize pixel_size = options.format == VK_FORMAT_R16G16B16A16_SFLOAT ? 8 : 4;
    const VkBufferCreateInfo info{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, pixel_size * width * height,
                                  VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    VkBuffer copy;
    VkMemoryRequirements needs;
    check(vkCreateBuffer(device, &info, nullptr, &copy));
    vkGetBufferMemoryRequirements(device, copy, &needs);
    const auto memory = allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    check(vkBindBufferMemory(device, copy, memory, 0));

    const VkCommandBuffer commands = create_commands();
    const auto change = [&](VkImageLayout from, VkImageLayout to) {
        VkImageMemoryBarrier barrier{VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                     nullptr,
                                     VK_ACCESS_MEMORY_WRITE_BIT,
                                     VK_ACCESS_MEMORY_READ_BIT,
                                     from,
                                     to};
        barrier.image = image, barrier.subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
        const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
        vkCmdPipelineBarrier(commands, all, all, 0, 0, nullptr, 0, nullptr, 1, &barrier);
    };
    const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    const VkBufferImageCopy whole{0, 0, 0, {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, {}, {width, height, 1}};
    check(vkBeginCommandBuffer(commands, &begin));
    change(layout, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    vkCmdCopyImageToBuffer(commands, image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, copy, 1, &whole);
    change(VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, layout);
    check(vkEndCommandBuffer(commands));
    const VkSubmitInfo batch{VK_STRUCTURE_TYPE_SUBMIT_INFO, nullptr, 0, nullptr, nullptr, 1, &commands};
    check(vkQueueSubmit(queue, 1, &batch, {}));
    check(vkQueueWaitIdle(queue));
    vkDestroyBuffer(device, copy, nullptr);
    void *mapped;
    check(vkMapMemory(device, memory, 0, info.size, 0, &mapped));
    return {static_cast<std::uint8_t *>(mapped), static_cast<std::uint8_t *>(mapped) + info.size};
}

Engine::~Engine() {
    vkDeviceWaitIdle(device);
    for (const Buffer &buffer : buffers) {
        vkDestroySemaphore(device, buffer.finished, nullptr);
        vkDestroyFramebuffer(device, buffer.framebuffer, nullptr);
        vkDestroyImageView(device, buffer.view, nullptr);
        if (!swapchain) vkDestroyImage(device, buffer.image, nullptr);
    }
    for (const Slot &slot : slots)
        for (VkSemaphore semaphore : {slot.acquired, slot.drawn}) vkDestroySemaphore(device, semaphore, nullptr);
    for (VkDeviceMemory memory : memories) vkFreeMemory(device, memory, nullptr);
    for (VkPipeline pipeline : {cube, background}) vkDestroyPipeline(device, pipeline, nullptr);
    vkDestroyPipelineLayout(device, pipeline_layout, nullptr);
    vkDestroyRenderPass(device, pass, nullptr);
    vkDestroyCommandPool(device, pool, nullptr);
    if (swapchain) vkDestroySwapchainKHR(device, swapchain, nullptr);
    vkDestroyDevice(device, nullptr);
    if (surface) vkDestroySurfaceKHR(instance, surface, nullptr);
    vkDestroyInstance(instance, nullptr);
    close_window();
}
