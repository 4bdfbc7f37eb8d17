// DRM nodes, which name the GPU to Touchup, and to clients.

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <wlr/backend.h>
#include <xf86drm.h>

#include "internal.h"

static uint64_t device_at(const char *path) {
    struct stat status;
    return path && !stat(path, &status) && S_ISCHR(status.st_mode) ? status.st_rdev : 0;
}

// The caller frees it. NULL if the device has none, as a display controller without a GPU.
static char *render_path(uint64_t device) {
    drmDevice *info;
    if (drmGetDeviceFromDevId(device, 0, &info)) return NULL;
    char *path = info->available_nodes & (1 << DRM_NODE_RENDER) ? strdup(info->nodes[DRM_NODE_RENDER]) : NULL;
    drmFreeDevice(&info);
    return path;
}

bool node_choose(struct wlr_backend *backend, uint64_t *out_device) {
    const char *named = getenv("WLR_RENDER_DRM_DEVICE");
    int fd = backend ? wlr_backend_get_drm_fd(backend) : -1;
    char *path = named ? render_path(device_at(named)) : fd >= 0 ? drmGetRenderDeviceNameFromFd(fd) : NULL;
    *out_device = device_at(path);
    free(path);
    return *out_device || !named || FAIL("WLR_RENDER_DRM_DEVICE is \"%s\", which is no DRM render node", named);
}

int node_open(uint64_t device) {
    char *path = render_path(device);
    int fd = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
    if (fd < 0) (void)FAIL("clients get no dma-bufs, for lack of a render node: %s", path ? strerror(errno) : "none");
    free(path);
    return fd;
}
