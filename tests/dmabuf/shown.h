// What an image shows, and the twin from memory that it must equal.

#ifndef SHOWN_H
#define SHOWN_H

#include "buffer.h"

// Odd, and no multiple of the 16 px tile.
enum { IMAGE_WIDTH = 37, IMAGE_HEIGHT = 21 };

// On the CPU. Each back end is compared with it, and so with the other.
extern TouchupRenderer reference;

// Premultiplied RGBA of 16 bits.
typedef struct {
    uint16_t pixels[IMAGE_HEIGHT][IMAGE_WIDTH][4];
} Shown;

// A scene of the image, 1:1 at the origin.
TouchupScene new_image_scene(TouchupImage image);
Shown show_image(TouchupRenderer painter, TouchupImage image);

// As `touchup_image_create_from_dmabuf` and `_update_dmabuf`, but from the buffer's mapping.
TouchupImage new_twin(const Buffer *buffer, const TouchupDmabufImageOptions *options);
void update_twin(TouchupImage twin, const Buffer *buffer, const TouchupRect *rects, size_t rect_count);

#define SHOWS_TWIN(shown, twin, buffer) check_twin((shown), (twin), (buffer), __FILE__, __LINE__)
void check_twin(const Shown *shown, TouchupImage twin, const Buffer *buffer, const char *file, int line);

// The image shows what the buffer now holds.
#define SHOWS_BUFFER(image, buffer) check_shows_buffer((image), (buffer), __FILE__, __LINE__)
void check_shows_buffer(TouchupImage image, const Buffer *buffer, const char *file, int line);

// The largest difference between a pixel's channels and a colour's, from 0 to 1.
double distance(const uint16_t pixel[4], Rgba color);

bool is_inside(const TouchupRect *rects, size_t count, int x, int y);

#endif
