// The least of a windowing library, with one version for X11 and one for Wayland.

#include <stdio.h>
#include <stdlib.h>
#include <touchup.h>

#define NEED(condition, message) ((condition) ? (void)0 : (fprintf(stderr, "%s\n", message), exit(1)))

typedef struct {
    int width, height;
    bool is_exposed, is_closed;
} WindowState;

// The functions below keep `state` up to date.
TouchupWindow open_window(WindowState *state);
void request_size(int width, int height);
// It does not block.
void handle_events(void);
void close_window(void);
