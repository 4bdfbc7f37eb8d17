// Real dma-bufs, from /dev/udmabuf, with a mapping through which the tests play the client and the display.

#ifndef BUFFER_H
#define BUFFER_H

#include "formats.h"
#include "harness.h"

#include <errno.h>

// Ends the test if a system call has failed, and otherwise gives its result.
#define SYSTEM(call) check_system((call), #call, __FILE__, __LINE__)
int check_system(int result, const char *call, const char *file, int line);

typedef struct {
    const char *name;
    // In samples: before each plane, and after each row.
    int gap, padding;
    // Each plane has its own descriptor, and ends where that does.
    bool apart;
} Packing;

enum { TIGHT, PADDED, APART, PACKING_COUNT };
extern const Packing packings[PACKING_COUNT];

typedef struct {
    int fd;
    uint8_t *bytes;
    size_t length;
} Memory;

typedef struct {
    const Format *format;
    const Packing *packing;
    int width, height;
    int memory_count;
    Memory memories[3];
    TouchupDmabufPlane planes[3];
    // Null until it is imported.
    TouchupDmabuf dmabuf;
} Buffer;

// Full of noise, and imported by the shared renderer.
Buffer new_buffer(int format, int width, int height, int packing);
Buffer new_unimported_buffer(int format, int width, int height, int packing);
void free_buffer(Buffer *buffer);
// Closes its descriptors, and keeps the mapping.
void close_buffer(Buffer *buffer);

// It points into the buffer.
TouchupDmabufLayout layout_of(const Buffer *buffer);
int plane_width(const Buffer *buffer, int plane);
int plane_height(const Buffer *buffer, int plane);
uint8_t *sample_at(const Buffer *buffer, int plane, int x, int y);

// New noise everywhere. Colours stay within their alpha.
void fill_buffer(const Buffer *buffer);
// From 0 up to `limit`, the same on every run.
int random_below(int limit);

// A copy of a buffer of one descriptor, in plain memory. `free_buffer` frees it.
Buffer copy_buffer(const Buffer *buffer);
// Compares every byte, between the rows too.
#define SAME_BYTES(buffer, expected) check_same_bytes((buffer), (expected), __FILE__, __LINE__)
void check_same_bytes(const Buffer *buffer, const Buffer *expected, const char *file, int line);
bool has_same_bytes(const Buffer *buffer, const Buffer *other);

#endif
