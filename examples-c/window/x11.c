#include <X11/Xlib.h>

#include "platform.h"

static Display *display;
static Window window;
static WindowState *state;

TouchupWindow open_window(WindowState *shared) {
    state = shared;
    XInitThreads();
    NEED(display = XOpenDisplay(NULL), "there is no X server");
    window = XCreateSimpleWindow(display, DefaultRootWindow(display), 30, 30, state->width, state->height, 0, 0, 0);
    Atom closing = XInternAtom(display, "WM_DELETE_WINDOW", False);
    XSetWMProtocols(display, window, &closing, 1);
    XSelectInput(display, window, ExposureMask | StructureNotifyMask);
    XMapWindow(display, window), XSync(display, False);

    TouchupWindow described = TOUCHUP_WINDOW_INIT;
    described.system = TOUCHUP_WINDOW_SYSTEM_XLIB, described.display = display, described.xid = (uint32_t)window;
    return described;
}

void request_size(int width, int height) {
    XResizeWindow(display, window, width, height), XSync(display, False);
}

void handle_events(void) {
    for (XEvent event; XPending(display);) {
        XNextEvent(display, &event);
        if (event.type == ConfigureNotify)
            state->width = event.xconfigure.width, state->height = event.xconfigure.height;
        state->is_exposed |= event.type == Expose;
        state->is_closed |= event.type == ClientMessage;
    }
}

void close_window(void) {
    XCloseDisplay(display);
}
