// A Vulkan layer with which lavapipe exports a fence that is still pending, as a GPU's driver does.
//
// lavapipe itself waits for its queue, and exports a fence that has signalled. That would hide a sync_file that
// signals too early, or a buffer that was left without one. Here a vgem fence follows the queue instead.
// It serves one device with one queue, which one thread uses.

#include "vgem.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <vulkan/vk_layer.h>

static PFN_vkGetInstanceProcAddr find_in_instance;
static PFN_vkGetDeviceProcAddr find_in_device;
static VkInstance instance;
static VkDevice device;
static int vgem;
// Each follower starts by joining the one before it.
static pthread_t last_follower;
static bool has_follower;

// The semaphores that hold a sync_file which no submission has waited for yet.
enum { MOST_IMPORTED = 16 };
static VkSemaphore imported[MOST_IMPORTED];
static int imported_count;

#define NEXT(name) ((PFN_##name)find_in_device(device, #name))

typedef struct {
    VkFence work;
    Fence exported;
    pthread_t previous;
    bool has_previous;
} Follower;

static void *follow(void *argument) {
    Follower *follower = argument;
    if (follower->has_previous) pthread_join(follower->previous, NULL);
    NEXT(vkWaitForFences)(device, 1, &follower->work, VK_TRUE, UINT64_MAX);
    signal_fence(follower->exported);
    NEXT(vkDestroyFence)(device, follower->work, NULL);
    free(follower);
    return NULL;
}

static VkResult layer_GetSemaphoreFdKHR(VkDevice owner, const VkSemaphoreGetFdInfoKHR *info, int *fd) {
    if (info->handleType != VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_SYNC_FD_BIT)
        return NEXT(vkGetSemaphoreFdKHR)(owner, info, fd);
    Follower *follower = malloc(sizeof *follower);
    *follower = (Follower){VK_NULL_HANDLE, new_fence(vgem, fd), last_follower, has_follower};
    VkQueue queue;
    NEXT(vkGetDeviceQueue)(device, 0, 0, &queue);
    VkFenceCreateInfo unsignalled = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    if (NEXT(vkCreateFence)(device, &unsignalled, NULL, &follower->work) ||
        NEXT(vkQueueSubmit)(queue, 0, NULL, follower->work) || pthread_create(&last_follower, NULL, follow, follower))
        abort();
    has_follower = true;
    return VK_SUCCESS;
}

static VkResult layer_ImportSemaphoreFdKHR(VkDevice owner, const VkImportSemaphoreFdInfoKHR *info) {
    if (imported_count == MOST_IMPORTED) abort();
    imported[imported_count++] = info->semaphore;
    return NEXT(vkImportSemaphoreFdKHR)(owner, info);
}

// wgpu chains its submissions with semaphores, on which lavapipe's vkQueueSubmit blocks until the earlier one has run.
// Its queue runs in order anyway, so only the waits for imported fences are kept.
static VkResult layer_QueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo *submits, VkFence fence) {
    if (count != 1) abort();
    VkSemaphore waits[MOST_IMPORTED];
    VkPipelineStageFlags stages[MOST_IMPORTED];
    VkSubmitInfo submit = *submits;
    submit.pWaitSemaphores = waits;
    submit.pWaitDstStageMask = stages;
    submit.waitSemaphoreCount = 0;
    for (uint32_t wait = 0; wait < submits->waitSemaphoreCount; wait++) {
        for (int i = 0; i < imported_count; i++) {
            if (imported[i] != submits->pWaitSemaphores[wait]) continue;
            stages[submit.waitSemaphoreCount] = submits->pWaitDstStageMask[wait];
            waits[submit.waitSemaphoreCount++] = imported[i];
            imported[i] = imported[--imported_count];
        }
    }
    return NEXT(vkQueueSubmit)(queue, 1, &submit, fence);
}

static VkResult layer_CreateInstance(const VkInstanceCreateInfo *info, const VkAllocationCallbacks *allocator,
                                     VkInstance *out) {
    VkLayerInstanceCreateInfo *chain = (void *)info->pNext;
    while (chain->sType != VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO || chain->function != VK_LAYER_LINK_INFO)
        chain = (void *)chain->pNext;
    find_in_instance = chain->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    chain->u.pLayerInfo = chain->u.pLayerInfo->pNext;
    VkResult result = ((PFN_vkCreateInstance)find_in_instance(NULL, "vkCreateInstance"))(info, allocator, out);
    instance = *out;
    return result;
}

static VkResult layer_CreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                                   const VkAllocationCallbacks *allocator, VkDevice *out) {
    VkLayerDeviceCreateInfo *chain = (void *)info->pNext;
    while (chain->sType != VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO || chain->function != VK_LAYER_LINK_INFO)
        chain = (void *)chain->pNext;
    find_in_device = chain->u.pLayerInfo->pfnNextGetDeviceProcAddr;
    chain->u.pLayerInfo = chain->u.pLayerInfo->pNext;
    VkResult result =
        ((PFN_vkCreateDevice)find_in_instance(instance, "vkCreateDevice"))(physical, info, allocator, out);
    device = *out;
    vgem = open_vgem();
    return result;
}

static void layer_DestroyDevice(VkDevice owner, const VkAllocationCallbacks *allocator) {
    if (has_follower) pthread_join(last_follower, NULL);
    has_follower = false;
    close(vgem);
    NEXT(vkDestroyDevice)(owner, allocator);
}

#define OFFER(call) \
    if (!strcmp(name, "vk" #call)) return (PFN_vkVoidFunction)layer_##call

static PFN_vkVoidFunction layer_GetDeviceProcAddr(VkDevice owner, const char *name) {
    OFFER(GetDeviceProcAddr);
    OFFER(GetSemaphoreFdKHR);
    OFFER(ImportSemaphoreFdKHR);
    OFFER(QueueSubmit);
    OFFER(DestroyDevice);
    return find_in_device(owner, name);
}

static PFN_vkVoidFunction layer_GetInstanceProcAddr(VkInstance owner, const char *name) {
    OFFER(GetInstanceProcAddr);
    OFFER(CreateInstance);
    OFFER(CreateDevice);
    return owner ? find_in_instance(owner, name) : NULL;
}

__attribute__((visibility("default"))) VkResult
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *interface) {
    interface->loaderLayerInterfaceVersion = 2;
    interface->pfnGetInstanceProcAddr = layer_GetInstanceProcAddr;
    interface->pfnGetDeviceProcAddr = layer_GetDeviceProcAddr;
    interface->pfnGetPhysicalDeviceProcAddr = NULL;
    return VK_SUCCESS;
}
