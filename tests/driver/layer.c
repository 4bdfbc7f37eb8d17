// Joins the loader's chain of layers, and finds the next layer's functions for each instance and device.

#include "layer.h"

#include <fenv.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vk_layer.h>

typedef struct Link {
    void *key;
    struct Link *next;
    union {
        Instance instance;
        Device device;
    } as;
} Link;

static Link *links;
static pthread_mutex_t links_lock = PTHREAD_MUTEX_INITIALIZER;

// A handle starts with a pointer to the loader's table, which it shares with the handles that come from it.
static void *key_of(const void *handle) {
    return *(void *const *)handle;
}

static Link *add_link(const void *handle) {
    Link *link = calloc(1, sizeof *link);
    if (!link) abort();
    link->key = key_of(handle);
    pthread_mutex_lock(&links_lock);
    link->next = links;
    links = link;
    pthread_mutex_unlock(&links_lock);
    return link;
}

static Link *find_link(const void *handle, bool removes) {
    pthread_mutex_lock(&links_lock);
    Link **place = &links;
    while ((*place)->key != key_of(handle)) place = &(*place)->next;
    Link *link = *place;
    if (removes) *place = link->next;
    pthread_mutex_unlock(&links_lock);
    return link;
}

Instance *instance_of(const void *handle) {
    return &find_link(handle, false)->as.instance;
}

Device *device_of(const void *handle) {
    return &find_link(handle, false)->as.device;
}

#define LOAD(name) own->name = (PFN_vk##name)own->find(own->handle, "vk" #name);

static VkResult layer_CreateInstance(const VkInstanceCreateInfo *info, const VkAllocationCallbacks *allocator,
                                     VkInstance *instance) {
    VkLayerInstanceCreateInfo *chain = (void *)info->pNext;
    while (chain->sType != VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO || chain->function != VK_LAYER_LINK_INFO)
        chain = (void *)chain->pNext;
    const PFN_vkGetInstanceProcAddr find = chain->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    chain->u.pLayerInfo = chain->u.pLayerInfo->pNext;

    const int rounding = set_rounding();
    const VkResult result = ((PFN_vkCreateInstance)find(NULL, "vkCreateInstance"))(info, allocator, instance);
    fesetround(rounding);
    if (result != VK_SUCCESS) return result;

    Instance *own = &add_link(*instance)->as.instance;
    own->handle = *instance;
    own->find = find;
    INSTANCE_CALLS(LOAD)
    return result;
}

static VkResult layer_CreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                                   const VkAllocationCallbacks *allocator, VkDevice *device) {
    VkLayerDeviceCreateInfo *chain = (void *)info->pNext;
    while (chain->sType != VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO || chain->function != VK_LAYER_LINK_INFO)
        chain = (void *)chain->pNext;
    const VkLayerDeviceLink next = *chain->u.pLayerInfo;
    chain->u.pLayerInfo = next.pNext;

    const PFN_vkVoidFunction create = next.pfnNextGetInstanceProcAddr(instance_of(physical)->handle, "vkCreateDevice");
    const int rounding = set_rounding();
    const VkResult result = ((PFN_vkCreateDevice)create)(physical, info, allocator, device);
    fesetround(rounding);
    if (result != VK_SUCCESS) return result;

    Device *own = &add_link(*device)->as.device;
    own->handle = *device;
    own->find = next.pfnNextGetDeviceProcAddr;
    DEVICE_CALLS(LOAD)
    return result;
}

static void layer_DestroyInstance(VkInstance instance, const VkAllocationCallbacks *allocator) {
    Link *link = find_link(instance, true);
    link->as.instance.DestroyInstance(instance, allocator);
    free(link);
}

static void layer_DestroyDevice(VkDevice device, const VkAllocationCallbacks *allocator) {
    Link *link = find_link(device, true);
    link->as.device.DestroyDevice(device, allocator);
    free(link);
}

#define OFFER(call) \
    if (!strcmp(name, "vk" #call)) return (PFN_vkVoidFunction)layer_##call;

// A call that the driver lacks stays missing.
#define OFFER_IF_FOUND(call) \
    if (!strcmp(name, "vk" #call)) return own->call ? (PFN_vkVoidFunction)layer_##call : NULL;

static PFN_vkVoidFunction layer_GetDeviceProcAddr(VkDevice device, const char *name) {
    const Device *own = device_of(device);
    OFFER(GetDeviceProcAddr)
    DEVICE_CALLS(OFFER_IF_FOUND)
    return own->find(device, name);
}

static PFN_vkVoidFunction layer_GetInstanceProcAddr(VkInstance instance, const char *name) {
    OFFER(GetInstanceProcAddr)
    OFFER(GetDeviceProcAddr)
    OFFER(CreateInstance)
    OFFER(CreateDevice)
    if (!instance) return NULL;
    const Instance *own = instance_of(instance);
    INSTANCE_CALLS(OFFER_IF_FOUND)
    return own->find(instance, name);
}

EXPORTED VkResult vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *interface) {
    interface->loaderLayerInterfaceVersion = 2;
    interface->pfnGetInstanceProcAddr = layer_GetInstanceProcAddr;
    interface->pfnGetDeviceProcAddr = layer_GetDeviceProcAddr;
    interface->pfnGetPhysicalDeviceProcAddr = NULL;
    return VK_SUCCESS;
}
