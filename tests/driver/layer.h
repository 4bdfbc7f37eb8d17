// A Vulkan layer that makes the driver under it behave as other drivers may. README.md says how to use it.

#pragma once

#include <stdbool.h>
#include <vulkan/vulkan.h>

#define EXPORTED __attribute__((visibility("default")))

// The calls that the layer changes. Each `Name` has a function `layer_Name`.
#define INSTANCE_CALLS(X)                      \
    X(GetPhysicalDeviceProperties)             \
    X(GetPhysicalDeviceProperties2)            \
    X(GetPhysicalDeviceProperties2KHR)         \
    X(GetPhysicalDeviceSurfaceCapabilitiesKHR) \
    X(DestroySurfaceKHR)                       \
    X(EnumeratePhysicalDevices)                \
    X(DestroyInstance)
#define DEVICE_CALLS(X)         \
    X(QueueSubmit)              \
    X(QueueWaitIdle)            \
    X(DeviceWaitIdle)           \
    X(WaitForFences)            \
    X(WaitSemaphores)           \
    X(GetSemaphoreCounterValue) \
    X(CreateSwapchainKHR)       \
    X(AcquireNextImageKHR)      \
    X(QueuePresentKHR)          \
    X(DestroyDevice)

#define FIELD(name) PFN_vk##name name;

// Each holds the next layer's functions.
typedef struct Instance {
    VkInstance handle;
    PFN_vkGetInstanceProcAddr find;
    INSTANCE_CALLS(FIELD)
} Instance;

typedef struct Device {
    VkDevice handle;
    PFN_vkGetDeviceProcAddr find;
    DEVICE_CALLS(FIELD)
    _Atomic bool is_lost;
} Device;

// From an instance or a physical device, and from a device or a queue.
Instance *instance_of(const void *handle);
Device *device_of(const void *handle);

// Whether TOUCHUP_DRIVER has this word.
bool has_trait(const char *name);

// traits.c
void layer_GetPhysicalDeviceProperties(VkPhysicalDevice, VkPhysicalDeviceProperties *);
void layer_GetPhysicalDeviceProperties2(VkPhysicalDevice, VkPhysicalDeviceProperties2 *);
void layer_GetPhysicalDeviceProperties2KHR(VkPhysicalDevice, VkPhysicalDeviceProperties2 *);
VkResult layer_EnumeratePhysicalDevices(VkInstance, uint32_t *, VkPhysicalDevice *);
// Sets the calling thread's rounding mode to the one asked for, and returns the old one.
int set_rounding(void);

// faults.c
VkResult layer_GetPhysicalDeviceSurfaceCapabilitiesKHR(VkPhysicalDevice, VkSurfaceKHR, VkSurfaceCapabilitiesKHR *);
void layer_DestroySurfaceKHR(VkInstance, VkSurfaceKHR, const VkAllocationCallbacks *);
VkResult layer_QueueSubmit(VkQueue, uint32_t, const VkSubmitInfo *, VkFence);
VkResult layer_QueueWaitIdle(VkQueue);
VkResult layer_DeviceWaitIdle(VkDevice);
VkResult layer_WaitForFences(VkDevice, uint32_t, const VkFence *, VkBool32, uint64_t);
VkResult layer_WaitSemaphores(VkDevice, const VkSemaphoreWaitInfo *, uint64_t);
VkResult layer_GetSemaphoreCounterValue(VkDevice, VkSemaphore, uint64_t *);
VkResult layer_CreateSwapchainKHR(VkDevice, const VkSwapchainCreateInfoKHR *, const VkAllocationCallbacks *,
                                  VkSwapchainKHR *);
VkResult layer_AcquireNextImageKHR(VkDevice, VkSwapchainKHR, uint64_t, VkSemaphore, VkFence, uint32_t *);
VkResult layer_QueuePresentKHR(VkQueue, const VkPresentInfoKHR *);
