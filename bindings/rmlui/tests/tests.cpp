// Usage: tests DOCUMENT FONT_FILE OUTPUT_FOLDER

#include "tests.hpp"

#include <cstdio>

#define TEST(name) std::pair(#name, name)

int main(int argc, char **argv) try {
    require(argc == 4, "usage: tests DOCUMENT FONT_FILE OUTPUT_FOLDER");
    const Setting setting{argv[1], argv[2], argv[3]};
    const auto tests = {
        TEST(idle_frames_have_no_damage),
        TEST(small_edits_have_small_damage),
        TEST(a_move_keeps_chunks_and_filtered_pixels),
        TEST(edits_end_as_a_first_frame_would),
        TEST(random_edits_end_as_a_first_frame_would),
        TEST(both_back_ends_give_the_same_bytes),
        TEST(host_memory_gets_the_picture),
        TEST(the_viewport_and_the_background_can_change),
        TEST(a_lost_device_can_be_replaced),
        TEST(image_files_are_read),
        TEST(bad_image_files_are_logged),
        TEST(an_adopted_image_stays_live),
        TEST(a_blur_can_be_exact),
        TEST(a_round_border_has_no_seam),
        TEST(antialiasing_can_be_turned_off),
        TEST(unknown_effects_are_logged),
        TEST(errors_reach_the_log_and_the_caller),
    };
    int failures = 0;
    for (const auto &[name, test] : tests) {
        try {
            test(setting);
            std::printf("ok      %s\n", name);
        } catch (const std::exception &error) {
            std::printf("FAILED  %s: %s\n", name, error.what());
            failures++;
        }
        std::fflush(stdout);
    }
    return failures > 0;
} catch (const std::exception &error) {
    std::fprintf(stderr, "failed: %s\n", error.what());
    return 1;
}
