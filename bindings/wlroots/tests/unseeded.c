// Preloaded into weston-simple-damage, which seeds its ball's path from the clock, so that every run draws the same.

#include <stdlib.h>

void srand(unsigned seed) {
    (void)seed;
}
