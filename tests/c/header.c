// Compiled under every supported standard of C and C++, with the header's macros expanded.

#include <touchup.h>
// A second time, for the include guard.
#include <touchup.h>

#include "initialisers.h"

#define INITIALISES(type, initialiser, function, fields) \
    {                                                    \
        type value = initialiser;                        \
        if (value.size != sizeof value) return 1;        \
    }

int main(int argc, char **argv) {
    FOR_EACH_INITIALISER(INITIALISES)

    // An int that is no constant, which C++ refuses to narrow in braces.
    int one = argc;
    (void)argv;
    return !(TOUCHUP_NULL(TouchupScene).id == 0 && TOUCHUP_POINT(one, 2).y == 2 &&
             TOUCHUP_BOUNDS(one, 2, 3, 4).x1 == 3 && TOUCHUP_IDENTITY.d == 1 && TOUCHUP_TRANSLATE(one, 2).f == 2 &&
             TOUCHUP_SCALE(one, 2).d == 2 && TOUCHUP_RGB(255 * one, 0, 0).r == 1 && TOUCHUP_RGBA(0, 0, 255, 0).a == 0 &&
             touchup_version() == TOUCHUP_VERSION);
}
