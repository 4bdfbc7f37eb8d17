// Where the time of Touchup's frames goes.
#pragma once

#include "desktop.hpp"

// Prints the median of each phase over `frames` frames.
void print_profile(OnTouchup &backend, const std::string &font, Style style, Change change, int frames);
