// The tests that need only RmlUi's library.
#pragma once

#include <session.hpp>

struct Setting {
    // The example's, which has most of what RmlUi can draw.
    std::string document;
    std::string font;
    // For files that a test writes.
    std::string folder;
    Renderer cpu{TOUCHUP_BACKEND_CPU};
    Renderer gpu{TOUCHUP_BACKEND_GPU};
};

const Rml::Vector2i document_size(800, 500);

// As 0xRRGGBBAA.
inline uint32_t pixel(const peers::Picture &picture, int x, int y) {
    const uint8_t *at = picture.at(x, y);
    return uint32_t(at[0]) << 24 | at[1] << 16 | at[2] << 8 | at[3];
}

void idle_frames_have_no_damage(const Setting &setting);
void small_edits_have_small_damage(const Setting &setting);
void a_move_keeps_chunks_and_filtered_pixels(const Setting &setting);
void edits_end_as_a_first_frame_would(const Setting &setting);
void random_edits_end_as_a_first_frame_would(const Setting &setting);

void both_back_ends_give_the_same_bytes(const Setting &setting);
void host_memory_gets_the_picture(const Setting &setting);
void the_viewport_and_the_background_can_change(const Setting &setting);
void a_lost_device_can_be_replaced(const Setting &setting);

void image_files_are_read(const Setting &setting);
void bad_image_files_are_logged(const Setting &setting);
void an_adopted_image_stays_live(const Setting &setting);

void a_blur_can_be_exact(const Setting &setting);
void a_round_border_has_no_seam(const Setting &setting);
void antialiasing_can_be_turned_off(const Setting &setting);

void unknown_effects_are_logged(const Setting &setting);
void errors_reach_the_log_and_the_caller(const Setting &setting);
