// Runs the suites on one renderer, since emulation makes each new one slow, and checks that none leaks.
// The variable SUITES names them.

#include "suites.h"
#include "shown.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const struct {
    const char *name;
    void (*run)(void);
} suites[] = {
    {"images", test_images},       {"video", test_video},
    {"targets", test_targets},     {"color", test_color_transforms},
    {"fences", test_fences},       {"refusals", test_refusals},
    {"lifetimes", test_lifetimes}, {"pending", test_pending_fences},
};

static int count_descriptors(void) {
    DIR *folder = opendir("/proc/self/fd");
    int count = 0;
    while (readdir(folder)) count++;
    closedir(folder);
    return count;
}

static int count_mappings(const char *name) {
    FILE *maps = fopen("/proc/self/maps", "r");
    int count = 0;
    for (char line[512]; fgets(line, sizeof line, maps);) count += strstr(line, name) != NULL;
    fclose(maps);
    return count;
}

void run_tests(void) {
    TouchupRendererOptions options = TOUCHUP_RENDERER_OPTIONS_INIT;
    options.backend = TOUCHUP_BACKEND_CPU;
    options.threads = 1;
    OK(touchup_renderer_create(TOUCHUP_VERSION, &options, &reference));
    // The loader passes over a layer that it cannot find.
    if (getenv("VK_KHRONOS_VALIDATION_VALIDATE_SYNC")) CHECK(count_mappings("libVkLayer_khronos_validation") > 0);
    const char *chosen = getenv("SUITES");
    CHECK(chosen != NULL);
    for (size_t i = 0; chosen && i < COUNT(suites); i++) {
        if (!strstr(chosen, suites[i].name)) continue;
        time_t start = time(NULL);
        int before = count_descriptors();
        suites[i].run();
        // This waits for the work that may still hold a buffer.
        OK(touchup_renderer_trim(renderer));
        int descriptors = count_descriptors() - before, mappings = count_mappings("/dmabuf:");
        if (descriptors || mappings)
            fail(__FILE__, __LINE__, "%s left %d descriptors and %d mappings", suites[i].name, descriptors, mappings);
        fprintf(stderr, "  %s: %.0f s\n", suites[i].name, difftime(time(NULL), start));
    }
    OK(touchup_renderer_destroy(reference));
}
