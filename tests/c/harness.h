// What the C tests share. Each is run as `test-NAME gpu|cpu FONT_FILE`, and prints only failures.

#ifndef HARNESS_H
#define HARNESS_H

#include <touchup.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

#define CHECK(condition) check((condition), #condition, __FILE__, __LINE__)
#define OK(call) check_ok((call), #call, __FILE__, __LINE__)
// `rgba` is the four bytes in memory order, written as 0xRRGGBBAA.
#define PIXEL(x, y, rgba) check_pixel((x), (y), (rgba), 0, __FILE__, __LINE__)
#define PIXEL_NEAR(x, y, rgba, levels) check_pixel((x), (y), (rgba), (levels), __FILE__, __LINE__)

#define NO_CHUNK TOUCHUP_NULL(TouchupChunk)
#define NO_FRAME TOUCHUP_NULL(TouchupFrame)
#define NO_PATH TOUCHUP_NULL(TouchupPath)
#define OWN_TARGET TOUCHUP_NULL(TouchupTarget)

#define BLACK TOUCHUP_RGB(0, 0, 0)
#define WHITE TOUCHUP_RGB(255, 255, 255)
#define RED TOUCHUP_RGB(255, 0, 0)
#define BLUE TOUCHUP_RGB(0, 0, 255)
#define IS_BLACK 0x000000ffu
#define IS_WHITE 0xffffffffu
#define IS_RED 0xff0000ffu
#define IS_BLUE 0x0000ffffu

// No multiple of the 16 px tile.
enum { WIDTH = 100, HEIGHT = 70 };

extern uint32_t backend;
extern const char *font_file;
extern TouchupRenderer renderer;
extern TouchupFont font;
// What PIXEL looks at.
extern uint8_t picture[HEIGHT][WIDTH][4];
#define PICTURE TOUCHUP_VALUE(TouchupPixels, picture, sizeof picture, 0)

void fail(const char *file, int line, const char *format, ...);
void check(bool holds, const char *condition, const char *file, int line);
void check_ok(TouchupStatus status, const char *call, const char *file, int line);
void check_pixel(int x, int y, uint32_t rgba, int levels, const char *file, int line);

TouchupRenderer new_renderer(void);
// WIDTH by HEIGHT, on white.
TouchupCanvas new_canvas(TouchupRenderer owner);
TouchupScene new_rect_scene(TouchupBounds rect, TouchupColor color);
// Renders a canvas, and reads its own target into `picture`.
void show_canvas(TouchupCanvas canvas, TouchupFrame frame);
// Draws a scene on white into `picture`, and clears the scene.
void show_scene(TouchupScene scene);

// Each test defines this.
void run_tests(void);

#endif
