#include "vgem.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/dma-buf.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

// From the kernel's drm.h, drm_mode.h and vgem_drm.h, the last of which Debian 12 does not ship.
typedef struct {
    uint32_t handle, flags;
    int32_t fd;
} Prime;

typedef struct {
    uint32_t height, width, bits, flags, handle, pitch;
    uint64_t size;
} Dumb;

typedef struct {
    uint32_t handle, flags, id, padding;
} Attach;

typedef struct {
    uint32_t id, flags;
} Named;

#define GEM_CLOSE _IOW('d', 0x09, Named)
#define HANDLE_TO_FD _IOWR('d', 0x2d, Prime)
#define FD_TO_HANDLE _IOWR('d', 0x2e, Prime)
#define FENCE_ATTACH _IOWR('d', 0x41, Attach)
#define FENCE_SIGNAL _IOW('d', 0x42, Named)
#define CREATE_DUMB _IOWR('d', 0xb2, Dumb)

static int must(int result, const char *what) {
    if (result >= 0) return result;
    perror(what);
    exit(EXIT_FAILURE);
}

int open_vgem(void) {
    return must(open("/dev/dri/card0", O_RDWR | O_CLOEXEC), "opening vgem");
}

Fence attach_fence(int device, int dmabuf, bool writes) {
    Prime prime = {.fd = dmabuf};
    must(ioctl(device, FD_TO_HANDLE, &prime), "importing into vgem");
    Attach attach = {.handle = prime.handle, .flags = writes};
    must(ioctl(device, FENCE_ATTACH, &attach), "attaching a fence");
    must(ioctl(device, GEM_CLOSE, &(Named){.id = prime.handle}), "closing vgem's handle");
    return (Fence){device, attach.id};
}

Fence new_fence(int device, int *out_sync_file) {
    Dumb dumb = {.height = 1, .width = 1, .bits = 32};
    must(ioctl(device, CREATE_DUMB, &dumb), "creating a buffer in vgem");
    Prime prime = {.handle = dumb.handle, .flags = O_CLOEXEC};
    must(ioctl(device, HANDLE_TO_FD, &prime), "exporting from vgem");
    Fence fence = attach_fence(device, prime.fd, true);
    *out_sync_file = export_fences(prime.fd, false);
    close(prime.fd);
    return fence;
}

bool signal_fence(Fence fence) {
    int result = ioctl(fence.device, FENCE_SIGNAL, &(Named){.id = fence.id});
    if (result < 0 && errno == ETIMEDOUT) return false;
    must(result, "signalling a fence");
    return true;
}

int export_fences(int dmabuf, bool for_writer) {
    struct dma_buf_export_sync_file request = {.flags = for_writer ? DMA_BUF_SYNC_WRITE : DMA_BUF_SYNC_READ};
    must(ioctl(dmabuf, DMA_BUF_IOCTL_EXPORT_SYNC_FILE, &request), "exporting fences");
    return request.fd;
}
