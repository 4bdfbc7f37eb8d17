// Painting into dma-bufs, and into the host memory that they must equal.

#ifndef OUTPUT_H
#define OUTPUT_H

#include "shown.h"

// For buffers like this one: dma-bufs on the shared renderer, and copies on the reference.
TouchupTarget new_target(const Buffer *buffer, uint32_t transform);
// Names the buffer, whichever of the two it is.
TouchupRenderOptions into(const Buffer *buffer);
// Draws a scene on white, and waits.
void submit_all(TouchupScene scene, TouchupTarget target, const Buffer *buffer);
// A copy of the buffer, in which the reference has drawn the scene on white.
Buffer expect_scene(const Buffer *buffer, TouchupScene scene);

// A canvas of WIDTH by HEIGHT, with a client's window and a translucent disc.
typedef struct {
    TouchupCanvas canvas;
    TouchupImage image;
    TouchupChunk window, disc;
} Desktop;

// It takes over the image.
Desktop new_desktop(TouchupRenderer owner, TouchupImage image);
void free_desktop(const Desktop *desktop);

#endif
