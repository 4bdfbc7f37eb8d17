#include "buffer.h"

#include <fcntl.h>
#include <linux/udmabuf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PAGE = 4096 };

const Packing packings[PACKING_COUNT] = {
    {"tight", 0, 0, false},
    {"padded", 1031, 5, false},
    {"apart", 3, 27, true},
};

int check_system(int result, const char *call, const char *file, int line) {
    if (result >= 0) return result;
    fail(file, line, "%s failed: %s", call, strerror(errno));
    exit(EXIT_FAILURE);
}

int random_below(int limit) {
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (int)((state >> 33) % (uint64_t)limit);
}

// It maps the pages and not the dma-buf, so that the tests see them whatever fences are pending.
static Memory new_memory(size_t least) {
    size_t length = (least + PAGE - 1) / PAGE * PAGE;
    int pages = SYSTEM(memfd_create("buffer", MFD_ALLOW_SEALING));
    SYSTEM(ftruncate(pages, (off_t)length));
    SYSTEM(fcntl(pages, F_ADD_SEALS, F_SEAL_SHRINK));
    int device = SYSTEM(open("/dev/udmabuf", O_RDWR));
    struct udmabuf_create request = {(uint32_t)pages, UDMABUF_FLAGS_CLOEXEC, 0, length};
    Memory memory = {SYSTEM(ioctl(device, UDMABUF_CREATE, &request)), NULL, length};
    memory.bytes = mmap(NULL, length, PROT_READ | PROT_WRITE, MAP_SHARED, pages, 0);
    SYSTEM(memory.bytes == MAP_FAILED ? -1 : 0);
    close(device);
    close(pages);
    return memory;
}

int plane_width(const Buffer *buffer, int plane) {
    return plane ? (buffer->width + 1) / 2 : buffer->width;
}

int plane_height(const Buffer *buffer, int plane) {
    return plane ? (buffer->height + 1) / 2 : buffer->height;
}

Buffer new_unimported_buffer(int format, int width, int height, int packing) {
    Buffer buffer = {.format = &formats[format], .packing = &packings[packing], .width = width, .height = height};
    size_t end = 0, least = 0;
    for (int index = 0; index < plane_count(buffer.format); index++) {
        TouchupDmabufPlane *plane = &buffer.planes[index];
        size_t bytes = buffer.format->bytes[index], row = bytes * plane_width(&buffer, index);
        plane->stride = row + bytes * buffer.packing->padding;
        size_t span = plane->stride * (plane_height(&buffer, index) - 1) + row, gap = bytes * buffer.packing->gap;
        // lavapipe wants a descriptor to have room for whole groups of 4 rows.
        size_t padded = plane->stride * ((plane_height(&buffer, index) + 3) / 4 * 4);
        least = padded > least ? padded : least;
        if (buffer.packing->apart) {
            Memory memory = buffer.memories[buffer.memory_count++] = new_memory(gap + padded);
            plane->fd = memory.fd;
            plane->offset = memory.length - span;
        } else {
            plane->offset = (end + bytes - 1) / bytes * bytes + gap;
            end = plane->offset + span;
        }
    }
    if (!buffer.packing->apart) {
        buffer.memories[buffer.memory_count++] = new_memory(end > least ? end : least);
        for (int index = 0; index < 3; index++) buffer.planes[index].fd = buffer.memories[0].fd;
    }
    fill_buffer(&buffer);
    return buffer;
}

TouchupDmabufLayout layout_of(const Buffer *buffer) {
    TouchupDmabufLayout layout = TOUCHUP_DMABUF_LAYOUT_INIT;
    layout.planes = buffer->planes;
    layout.plane_count = plane_count(buffer->format);
    layout.modifier = MODIFIER_LINEAR;
    layout.width = buffer->width;
    layout.height = buffer->height;
    layout.format = buffer->format->fourcc;
    return layout;
}

Buffer new_buffer(int format, int width, int height, int packing) {
    Buffer buffer = new_unimported_buffer(format, width, height, packing);
    TouchupDmabufLayout layout = layout_of(&buffer);
    OK(touchup_dmabuf_import(renderer, &layout, &buffer.dmabuf));
    return buffer;
}

void close_buffer(Buffer *buffer) {
    for (int index = 0; index < buffer->memory_count; index++) {
        // This fails if Touchup has closed what is the host's.
        if (buffer->memories[index].fd >= 0) SYSTEM(close(buffer->memories[index].fd));
        buffer->memories[index].fd = -1;
    }
}

void free_buffer(Buffer *buffer) {
    if (buffer->dmabuf.id) OK(touchup_dmabuf_destroy(buffer->dmabuf));
    close_buffer(buffer);
    for (int index = 0; index < buffer->memory_count; index++)
        SYSTEM(munmap(buffer->memories[index].bytes, buffer->memories[index].length));
}

uint8_t *sample_at(const Buffer *buffer, int plane, int x, int y) {
    const TouchupDmabufPlane *rows = &buffer->planes[plane];
    uint8_t *bytes = buffer->memories[buffer->packing->apart ? plane : 0].bytes;
    return bytes + rows->offset + (size_t)y * rows->stride + x * buffer->format->bytes[plane];
}

static Rgba random_color(const Format *format) {
    double fourth = format->bits[3] == 2 ? random_below(4) / 3.0 : random_below(256) / 255.0;
    Rgba color = {{0, 0, 0, fourth}};
    for (int channel = 0; channel < 3; channel++)
        color.channels[channel] = random_below(65536) / 65535.0 * (format->has_alpha ? fourth : 1);
    return color;
}

void fill_buffer(const Buffer *buffer) {
    for (int index = 0; index < buffer->memory_count; index++)
        for (size_t at = 0; at < buffer->memories[index].length; at++)
            buffer->memories[index].bytes[at] = (uint8_t)random_below(256);
    if (!buffer->format->renderable) return;
    for (int y = 0; y < buffer->height; y++)
        for (int x = 0; x < buffer->width; x++)
            encode_pixel(buffer->format, random_color(buffer->format), sample_at(buffer, 0, x, y));
}

Buffer copy_buffer(const Buffer *buffer) {
    Buffer copy = *buffer;
    Memory *memory = &copy.memories[0];
    copy.dmabuf = TOUCHUP_NULL(TouchupDmabuf);
    memory->fd = -1;
    memory->bytes = mmap(NULL, memory->length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memcpy(memory->bytes, buffer->memories[0].bytes, memory->length);
    return copy;
}

bool has_same_bytes(const Buffer *buffer, const Buffer *other) {
    return memcmp(buffer->memories[0].bytes, other->memories[0].bytes, buffer->memories[0].length) == 0;
}

void check_same_bytes(const Buffer *buffer, const Buffer *expected, const char *file, int line) {
    if (has_same_bytes(buffer, expected)) return;
    const uint8_t *found = buffer->memories[0].bytes, *wanted = expected->memories[0].bytes;
    long at = 0, stride = buffer->planes[0].stride;
    while (found[at] == wanted[at]) at++;
    long from_corner = at - buffer->planes[0].offset;
    fail(file, line, "%s, %s: byte %ld of row %ld is %d, not %d", buffer->format->name, buffer->packing->name,
         from_corner % stride, from_corner / stride, found[at], wanted[at]);
}
