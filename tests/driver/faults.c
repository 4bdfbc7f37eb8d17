// Makes calls fail or block, as Vulkan allows. A test arms one fault at a time, through the exported functions.

#include "layer.h"

#include <pthread.h>
#include <string.h>

// Stands for blocking, where a result is expected.
#define BLOCKS VK_RESULT_MAX_ENUM

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t released = PTHREAD_COND_INITIALIZER;

static struct {
    char call[16];
    VkResult result;
    // The calls that are still to succeed, and those that are to fail after them.
    int skipped, left;
    int fired;
} fault;

// Tests have one window at a time.
static _Atomic VkSurfaceKHR newest_surface, lost_surface;
static _Atomic int presents;
static _Atomic bool is_minimised;

// After `skipped` calls of this kind, the next `count` give `result`.
EXPORTED void driver_arm(const char *call, int result, int skipped, int count) {
    pthread_mutex_lock(&lock);
    strncpy(fault.call, call, sizeof fault.call - 1);
    fault.result = result;
    fault.skipped = skipped;
    fault.left = count;
    fault.fired = 0;
    pthread_mutex_unlock(&lock);
}

// Ends the fault, and lets blocked calls go on.
EXPORTED void driver_disarm(void) {
    pthread_mutex_lock(&lock);
    fault.call[0] = 0;
    pthread_cond_broadcast(&released);
    pthread_mutex_unlock(&lock);
}

// How many calls the latest fault has hit.
EXPORTED int driver_fired(void) {
    pthread_mutex_lock(&lock);
    const int fired = fault.fired;
    pthread_mutex_unlock(&lock);
    return fired;
}

// As on Windows, a minimised window has no area, and so can have no swapchain.
EXPORTED void driver_minimise(bool minimises) {
    is_minimised = minimises;
}

// How many presents have reached the driver.
EXPORTED int driver_presents(void) {
    return presents;
}

static VkResult take_fault(const char *call) {
    VkResult result = VK_SUCCESS;
    pthread_mutex_lock(&lock);
    if (!strcmp(fault.call, call) && fault.skipped-- <= 0 && fault.left-- > 0) {
        result = fault.result;
        fault.fired++;
    }
    while (result == BLOCKS && fault.call[0]) pthread_cond_wait(&released, &lock);
    pthread_mutex_unlock(&lock);
    return result == BLOCKS ? VK_SUCCESS : result;
}

// What a call must give instead of reaching the driver, or VK_SUCCESS. A lost device or surface stays lost.
static VkResult failure(Device *device, const char *call) {
    if (device->is_lost) return VK_ERROR_DEVICE_LOST;
    const VkResult result = take_fault(call);
    if (result == VK_ERROR_SURFACE_LOST_KHR) lost_surface = newest_surface;
    if (result == VK_ERROR_DEVICE_LOST) {
        // A lost device does no more work, so its objects may be destroyed at once.
        device->DeviceWaitIdle(device->handle);
        device->is_lost = true;
    }
    return result;
}

static VkResult swapchain_failure(Device *device, const char *call) {
    const VkResult result = failure(device, call);
    if (result) return result;
    if (lost_surface == newest_surface) return VK_ERROR_SURFACE_LOST_KHR;
    if (!is_minimised) return VK_SUCCESS;
    return strcmp(call, "swapchain") ? VK_ERROR_OUT_OF_DATE_KHR : VK_ERROR_INITIALIZATION_FAILED;
}

VkResult layer_QueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo *batches, VkFence fence) {
    Device *device = device_of(queue);
    const VkResult result = failure(device, "submit");
    return result ? result : device->QueueSubmit(queue, count, batches, fence);
}

VkResult layer_QueueWaitIdle(VkQueue queue) {
    Device *device = device_of(queue);
    const VkResult result = failure(device, "wait");
    return result ? result : device->QueueWaitIdle(queue);
}

VkResult layer_DeviceWaitIdle(VkDevice handle) {
    Device *device = device_of(handle);
    const VkResult result = failure(device, "wait");
    return result ? result : device->DeviceWaitIdle(handle);
}

VkResult layer_WaitForFences(VkDevice handle, uint32_t count, const VkFence *fences, VkBool32 all, uint64_t timeout) {
    Device *device = device_of(handle);
    const VkResult result = failure(device, "fence");
    return result ? result : device->WaitForFences(handle, count, fences, all, timeout);
}

VkResult layer_WaitSemaphores(VkDevice handle, const VkSemaphoreWaitInfo *info, uint64_t timeout) {
    Device *device = device_of(handle);
    const VkResult result = failure(device, "wait");
    return result ? result : device->WaitSemaphores(handle, info, timeout);
}

VkResult layer_GetSemaphoreCounterValue(VkDevice handle, VkSemaphore semaphore, uint64_t *value) {
    Device *device = device_of(handle);
    const VkResult result = failure(device, "poll");
    return result ? result : device->GetSemaphoreCounterValue(handle, semaphore, value);
}

VkResult layer_GetPhysicalDeviceSurfaceCapabilitiesKHR(VkPhysicalDevice physical, VkSurfaceKHR surface,
                                                       VkSurfaceCapabilitiesKHR *capabilities) {
    if (surface == lost_surface) return VK_ERROR_SURFACE_LOST_KHR;
    const VkResult result =
        instance_of(physical)->GetPhysicalDeviceSurfaceCapabilitiesKHR(physical, surface, capabilities);
    if (is_minimised) {
        const VkExtent2D none = {0, 0};
        capabilities->currentExtent = capabilities->minImageExtent = capabilities->maxImageExtent = none;
    }
    return result;
}

void layer_DestroySurfaceKHR(VkInstance instance, VkSurfaceKHR surface, const VkAllocationCallbacks *allocator) {
    // The next surface may get the same handle.
    if (surface == lost_surface) lost_surface = VK_NULL_HANDLE;
    instance_of(instance)->DestroySurfaceKHR(instance, surface, allocator);
}

VkResult layer_CreateSwapchainKHR(VkDevice handle, const VkSwapchainCreateInfoKHR *info,
                                  const VkAllocationCallbacks *allocator, VkSwapchainKHR *swapchain) {
    Device *device = device_of(handle);
    newest_surface = info->surface;
    const VkResult result = swapchain_failure(device, "swapchain");
    return result ? result : device->CreateSwapchainKHR(handle, info, allocator, swapchain);
}

VkResult layer_AcquireNextImageKHR(VkDevice handle, VkSwapchainKHR swapchain, uint64_t timeout, VkSemaphore semaphore,
                                   VkFence fence, uint32_t *index) {
    Device *device = device_of(handle);
    const VkResult result = swapchain_failure(device, "acquire");
    return result ? result : device->AcquireNextImageKHR(handle, swapchain, timeout, semaphore, fence, index);
}

VkResult layer_QueuePresentKHR(VkQueue queue, const VkPresentInfoKHR *info) {
    Device *device = device_of(queue);
    const VkResult result = swapchain_failure(device, "present");
    if (!result) {
        presents++;
        return device->QueuePresentKHR(queue, info);
    }
    if (result != VK_ERROR_OUT_OF_DATE_KHR && result != VK_ERROR_SURFACE_LOST_KHR) return result;
    // A present that the window system rejects still waits on its semaphores.
    const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    for (uint32_t index = 0; index < info->waitSemaphoreCount; index++) {
        const VkSubmitInfo wait = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                   .waitSemaphoreCount = 1,
                                   .pWaitSemaphores = &info->pWaitSemaphores[index],
                                   .pWaitDstStageMask = &stage};
        device->QueueSubmit(queue, 1, &wait, VK_NULL_HANDLE);
    }
    return result;
}
