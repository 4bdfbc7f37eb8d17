// What the C++ tests share. They are one program, run as `test gpu|cpu FONT_FILE`, which prints only failures.

#pragma once

#include <touchup.hpp>

using namespace touchup;

#define CHECK(...) check(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define OK(...) (__VA_ARGS__).value()
#define FAILS(status, cause, ...) CHECK(is_error((__VA_ARGS__).error(), Status::status, cause))

#define TEST(name)                                      \
    static void name();                                 \
    static const bool name##_is_added = add_test(name); \
    static void name()

inline constexpr Color black = Color::black(), white = Color::white(), red(1, 0, 0), blue(0, 0, 1);
inline constexpr std::uint32_t width = 40, height = 30;

extern Backend backend;
extern const char *font_file;
extern Renderer renderer;

bool add_test(void (*test)());
void check(bool holds, const char *condition, const char *file, int line);
bool is_error(const Error &error, Status status, const char *cause);

// RGBA8, `width` by `height`.
struct Picture {
    std::vector<std::uint8_t> bytes = std::vector<std::uint8_t>(4 * width * height);

    Color at(std::size_t x, std::size_t y) const;
    // Whether exactly the pixels of `rect` have this colour.
    bool shows(Rect rect, Color color) const;
};

Scene rect_scene(Bounds rect, Color color);
// Draws a scene on white, and clears it.
Picture show(Scene &scene);
Picture show(Canvas &canvas);
