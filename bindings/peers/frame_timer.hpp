// Times frames of Touchup and of an OpenGL back end, side by side.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <utility>
#include <vector>

namespace peers {

/// How long `work` takes, in milliseconds.
template <class Work> double milliseconds(Work &&work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

struct Times {
    double median = 0;
    double p99 = 0;
};

/// By nearest rank.
inline Times summarize(std::vector<double> samples) {
    if (samples.empty()) return {};
    std::sort(samples.begin(), samples.end());
    auto rank = [&](double share) { return samples[size_t(std::ceil(share * double(samples.size()))) - 1]; };
    return {rank(0.5), rank(0.99)};
}

struct Schedule {
    int rounds = 10;
    /// Untimed frames at the start of each turn, while the GPU changes hands.
    int warm_up = 10;
    /// Timed frames in each turn.
    int frames = 50;
};

struct Race {
    Times touchup;
    Times opengl;
};

/// The two take turns, so that a drift in clocks or load falls on both. An untimed round comes first.
/// Each is called with the same frame numbers, counting from 0. It draws that frame, waits for the GPU,
/// and returns the milliseconds that count.
template <class Touchup, class OpenGl> Race race(const Schedule &schedule, Touchup &&touchup, OpenGl &&opengl) {
    std::vector<double> touchup_samples;
    std::vector<double> opengl_samples;
    const int length = schedule.warm_up + schedule.frames;
    for (int round = 0; round <= schedule.rounds; round++) {
        auto turn = [&](auto &draw, std::vector<double> &samples) {
            for (int i = 0; i < length; i++) {
                const double time = draw(round * length + i);
                if (round > 0 && i >= schedule.warm_up) samples.push_back(time);
            }
        };
        const bool touchup_first = round % 2 == 0;
        if (touchup_first) turn(touchup, touchup_samples);
        turn(opengl, opengl_samples);
        if (!touchup_first) turn(touchup, touchup_samples);
    }
    return {summarize(std::move(touchup_samples)), summarize(std::move(opengl_samples))};
}

/// The head of a Markdown table.
inline void print_heading() {
    std::printf("| %-24s | Touchup, ms |     p99 | OpenGL, ms |     p99 | Ratio | Pixels that differ |\n", "Case");
    std::printf("|--------------------------|------------:|--------:|-----------:|--------:|------:|"
                "-------------------:|\n");
}

/// `differing` is a share, from 0 to 1.
inline void print_row(const char *name, const Race &result, double differing) {
    std::printf("| %-24s | %11.3f | %7.3f | %10.3f | %7.3f | %5.2f | %17.3f%% |\n", name, result.touchup.median,
                result.touchup.p99, result.opengl.median, result.opengl.p99,
                result.touchup.median / result.opengl.median, differing * 100);
    std::fflush(stdout);
}

} // namespace peers
