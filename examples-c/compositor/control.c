// Commands on standard input take the place of a keyboard and a mouse. Each is answered with "done".
//
// move X Y          moves the newest window
// night-light 0|1   turns the night light off or on
// step MS           stops the clock of the fades, and moves it on by so many milliseconds
// save              writes a full render of each output, to compare screenshots with, and prints what frames have cost

#include <string.h>
#include <unistd.h>

#include "compositor.h"

static struct wl_event_source *input;
static bool is_stopped;
static double stopped_at;

double control_milliseconds(void) {
    if (is_stopped) return stopped_at;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000.0 + now.tv_nsec / 1000000;
}

static void step(unsigned milliseconds) {
    stopped_at = control_milliseconds() + milliseconds;
    is_stopped = true;
}

static void obey(const char *line) {
    int x, y;
    unsigned number;
    if (sscanf(line, "move %d %d", &x, &y) == 2) {
        windows_move_newest(x, y);
    } else if (sscanf(line, "night-light %u", &number) == 1) {
        outputs_set_night_light(number);
    } else if (sscanf(line, "step %u", &number) == 1) {
        step(number);
    } else if (!strcmp(line, "save\n")) {
        outputs_save_full_renders();
        puts("done");
        return;
    } else {
        puts("unknown command");
        return;
    }
    windows_update();
    outputs_schedule_frame();
    puts("done");
}

static int on_input(int fd, uint32_t mask, void *display) {
    char line[64];
    if (fgets(line, sizeof line, stdin)) {
        obey(line);
    } else {
        wl_display_terminate(display);
    }
    return 0;
}

void control_create(struct wl_display *display) {
    // The event loop would not see a line that waits in stdio's buffer.
    setvbuf(stdin, NULL, _IONBF, 0);
    struct wl_event_loop *loop = wl_display_get_event_loop(display);
    input = wl_event_loop_add_fd(loop, STDIN_FILENO, WL_EVENT_READABLE, on_input, display);
    if (input) return;
    fprintf(stderr, "standard input must be a terminal or a pipe\n");
    exit(1);
}

void control_destroy(void) {
    wl_event_source_remove(input);
}
