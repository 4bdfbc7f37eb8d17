// Tests the renderer through wlroots' own functions, against pixman's renderer and against geometry.

#ifndef HARNESS_H
#define HARNESS_H

#include <drm_fourcc.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wlr/interfaces/wlr_buffer.h>
#include <wlr/render/interface.h>

#include "touchup-wlroots.h"

#define COUNT(array) (int)(sizeof(array) / sizeof *(array))

#define CHECK(condition, ...)                                           \
    do {                                                                \
        if (condition) break;                                           \
        fprintf(stderr, "%s:%d: %s. ", __FILE__, __LINE__, #condition); \
        fprintf(stderr, " " __VA_ARGS__);                               \
        fail();                                                         \
    } while (0)

// A call must fail, and log an error with these words.
#define REFUSED(call, words)                                 \
    do {                                                     \
        CHECK(!(call));                                      \
        CHECK(take_error(words), "No error says %s", words); \
    } while (0)

extern struct wlr_renderer *touchup, *pixman;
extern bool on_gpu, with_dmabufs;

_Noreturn void fail(void);
struct wlr_renderer *new_renderer(void);
bool take_error(const char *words);
int random_below(int end);

// Premultiplied red, green, blue and alpha, from 0 to 1.
struct color {
    double parts[4];
};

struct picture {
    struct wlr_buffer base;
    uint32_t format;
    size_t stride, length;
    uint8_t *bytes;
    // -1 for a picture that gives a pointer.
    int dmabuf;
    bool refuses_access;
};

extern int pictures_alive;

// In plain memory, with padded rows.
struct picture *picture_in_memory(int width, int height, uint32_t format);
// The same, or a dma-buf if the run is `with_dmabufs`.
struct picture *picture_new(int width, int height, uint32_t format);
struct picture *picture_clone(struct picture *picture);
void picture_drop(struct picture *picture);
// Waits for the fences of a dma-buf.
void picture_settle(struct picture *picture);
struct color picture_get(const struct picture *picture, int x, int y);
void picture_set(struct picture *picture, int x, int y, struct color color);
// Random colours, which are opaque inside `solid`, if that is given.
struct picture *picture_scramble(struct picture *picture, const struct wlr_box *solid);
// The largest difference in any channel, in levels of 8 bits.
double picture_difference(struct picture *a, struct picture *b);

bool is_opaque_format(uint32_t format);
struct color over(struct color top, struct color bottom);
double color_difference(struct color a, struct color b);

struct wlr_render_pass *begin(struct wlr_renderer *renderer, struct picture *target);
struct wlr_texture *texture_of(struct wlr_renderer *renderer, struct picture *picture);
// One pass with one draw.
bool draw_texture(struct wlr_renderer *renderer, struct picture *target, struct wlr_render_texture_options options);
// Whether a texture, drawn as it is, gives these pixels.
bool shows(struct wlr_texture *texture, struct picture *expected);

void test_drawing(void);
void test_textures(void);
void test_color_transforms(void);
void test_lifetimes(void);
void test_shm(void);
void test_dmabufs(void);

#endif
