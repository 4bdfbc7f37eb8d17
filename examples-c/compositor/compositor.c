// Usage: compositor FONT_FILE
// It prints its socket's name, and runs until its standard input ends. control.c lists what can be typed there.

#include <wlr/types/wlr_data_device.h>
#include <wlr/types/wlr_seat.h>
#include <wlr/util/log.h>

#include "compositor.h"

int main(int count, char **arguments) {
    if (count != 2) {
        fprintf(stderr, "usage: compositor FONT_FILE\n");
        return 2;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    wlr_log_init(WLR_ERROR, NULL);
    desktop_create();
    decorations_create(arguments[1]);

    struct wl_display *display = wl_display_create();
    shm_advertise(display);
    dmabuf_advertise(display);
    surfaces_create(display);
    windows_create(display);
    outputs_create(display);
    control_create(display);
    // There are no input devices, but terminals insist on a seat and a clipboard.
    wlr_seat_create(display, "seat0");
    wlr_data_device_manager_create(display);

    const char *socket = wl_display_add_socket_auto(display);
    if (!socket) return 1;
    puts(socket);
    wl_display_run(display);

    wl_display_destroy_clients(display);
    control_destroy();
    outputs_destroy();
    wl_display_destroy(display);
    decorations_destroy();
    desktop_destroy();
    return 0;
}
