// Real fences that a program signals by hand, from the vgem driver. One that is left for 10 s signals itself.

#ifndef VGEM_H
#define VGEM_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int device;
    uint32_t id;
} Fence;

// Every function ends the program if the kernel refuses.
int open_vgem(void);
// An implicit fence, as a driver leaves on a buffer that it reads or writes.
Fence attach_fence(int device, int dmabuf, bool writes);
// A fence on no buffer that anything else knows.
Fence new_fence(int device, int *out_sync_file);
// False if it had already signalled itself.
bool signal_fence(Fence fence);

// A sync_file of the fences that a reader of the buffer would wait for, or a writer.
int export_fences(int dmabuf, bool for_writer);

#endif
