// What the driver claims to be, and how it rounds. The words in TOUCHUP_DRIVER choose.

#include "layer.h"

#include <fenv.h>
#include <stdlib.h>
#include <string.h>

bool has_trait(const char *name) {
    const char *traits = getenv("TOUCHUP_DRIVER");
    return traits && strstr(traits, name);
}

// From the table "Required Limits" in the Vulkan 1.3 specification: those that compute shaders and copies can meet.
static void lower(VkPhysicalDeviceLimits *limits) {
    limits->maxImageDimension2D = 4096;
    limits->maxUniformBufferRange = 16384;
    limits->maxStorageBufferRange = 1 << 27;
    limits->maxPushConstantsSize = 128;
    limits->maxMemoryAllocationCount = 4096;
    limits->maxBoundDescriptorSets = 4;
    limits->maxPerStageDescriptorSamplers = 16;
    limits->maxPerStageDescriptorUniformBuffers = 12;
    limits->maxPerStageDescriptorStorageBuffers = 4;
    limits->maxPerStageDescriptorSampledImages = 16;
    limits->maxPerStageDescriptorStorageImages = 4;
    limits->maxPerStageResources = 128;
    limits->maxDescriptorSetStorageBuffers = 24;
    limits->maxDescriptorSetStorageImages = 24;
    limits->maxComputeSharedMemorySize = 16384;
    limits->maxComputeWorkGroupInvocations = 128;
    for (int axis = 0; axis < 3; axis++) {
        limits->maxComputeWorkGroupCount[axis] = 65535;
        limits->maxComputeWorkGroupSize[axis] = axis < 2 ? 128 : 64;
    }
    limits->minUniformBufferOffsetAlignment = 256;
    limits->minStorageBufferOffsetAlignment = 256;
    limits->nonCoherentAtomSize = 256;
}

static void lower_extended(VkBaseOutStructure *part) {
    switch (part->sType) {
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES:
        ((VkPhysicalDeviceMaintenance3Properties *)part)->maxMemoryAllocationSize = 1 << 30;
        break;
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_PROPERTIES:
        ((VkPhysicalDeviceMaintenance4Properties *)part)->maxBufferSize = 1 << 30;
        break;
    default: break;
    }
}

static void change(VkPhysicalDeviceProperties *properties, VkBaseOutStructure *parts) {
    if (has_trait("discrete")) properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
    if (!has_trait("minimum")) return;
    lower(&properties->limits);
    for (VkBaseOutStructure *part = parts; part; part = part->pNext) lower_extended(part);
}

void layer_GetPhysicalDeviceProperties(VkPhysicalDevice physical, VkPhysicalDeviceProperties *properties) {
    instance_of(physical)->GetPhysicalDeviceProperties(physical, properties);
    change(properties, NULL);
}

void layer_GetPhysicalDeviceProperties2(VkPhysicalDevice physical, VkPhysicalDeviceProperties2 *all) {
    instance_of(physical)->GetPhysicalDeviceProperties2(physical, all);
    change(&all->properties, all->pNext);
}

void layer_GetPhysicalDeviceProperties2KHR(VkPhysicalDevice physical, VkPhysicalDeviceProperties2 *all) {
    instance_of(physical)->GetPhysicalDeviceProperties2KHR(physical, all);
    change(&all->properties, all->pNext);
}

// lavapipe runs shaders on threads of its own, and a thread inherits its creator's rounding mode. So the mode is set
// around the calls that may start those threads.
int set_rounding(void) {
    const int old = fegetround();
    if (has_trait("truncating")) fesetround(FE_TOWARDZERO);
    return old;
}

VkResult layer_EnumeratePhysicalDevices(VkInstance instance, uint32_t *count, VkPhysicalDevice *devices) {
    const int rounding = set_rounding();
    const VkResult result = instance_of(instance)->EnumeratePhysicalDevices(instance, count, devices);
    fesetround(rounding);
    return result;
}
