// Times Touchup's back end against ImGui's OpenGL one, from the draw data being ready until the GPU is done.

#include "../../peers/compare.hpp"
#include "../../peers/frame_timer.hpp"
#include "../tests/opengl_peer.hpp"
#include "workspace.hpp"

#include <imgui_impl_touchup.h>

static const char USAGE[] = "usage: bench [--cpu] [--quick] [--profile] [--case WORD] [--save PREFIX]\n"
                            "  --cpu      uses Touchup's CPU back end\n"
                            "  --quick    times few frames\n"
                            "  --profile  also prints where Touchup's time goes\n"
                            "  --case     runs the cases whose names have this word\n"
                            "  --save     writes each case's last frame to PREFIX<number>.png\n";

static const int WIDTH = 1920;
static const int HEIGHT = 1080;
static const ImVec4 BACKGROUND(0.2f, 0.4f, 0.6f, 1);

struct Case {
    const char *name;
    Moment (*moment)(int frame);
};

static const Case CASES[] = {
    {"one widget changes", [](int frame) { return Moment{frame, 0, 0}; }},
    {"everything moves", [](int frame) { return Moment{0, frame, 0}; }},
    {"every window changes", [](int frame) { return Moment{0, 0, frame}; }},
};

struct Options {
    TouchupBackend backend = TOUCHUP_BACKEND_GPU;
    peers::Schedule schedule;
    bool profile = false;
    std::string word;
    std::string prefix;
};

static Options parse(int argc, char **argv) {
    Options options;
    for (int i = 1; i < argc; i++) {
        const std::string flag = argv[i];
        if (flag == "--cpu") {
            options.backend = TOUCHUP_BACKEND_CPU;
        } else if (flag == "--quick") {
            options.schedule = {1, 2, 10};
        } else if (flag == "--profile") {
            options.profile = true;
        } else if ((flag == "--case" || flag == "--save") && i + 1 < argc) {
            (flag == "--case" ? options.word : options.prefix) = argv[++i];
        } else {
            throw std::runtime_error(USAGE);
        }
    }
    return options;
}

static void check(TouchupStatus status) {
    if (status != TOUCHUP_STATUS_OK) throw std::runtime_error(ImGui_ImplTouchup_GetLastError());
}

// ImGui's part of a frame. Textures are updated here, since only one of the back ends would see each update.
static ImDrawData *describe(const Moment &now) {
    ImGui_ImplTouchup_NewFrame();
    ImGui::NewFrame();
    show_workspace(now);
    ImGui::Render();
    for (ImTextureData *texture : ImGui::GetPlatformIO().Textures) check(ImGui_ImplTouchup_UpdateTexture(texture));
    return ImGui::GetDrawData();
}

// The share of pixels in which the two differ, after one more frame of each.
static double compare_pictures(OpenGlPeer &peer, const Moment &now) {
    ImDrawData *data = describe(now);
    check(ImGui_ImplTouchup_RenderDrawData(data));
    TouchupTarget target;
    check(touchup_canvas_get_target(ImGui_ImplTouchup_GetCanvas(), &target));
    peers::Picture own(WIDTH, HEIGHT);
    check(touchup_target_read(target, nullptr, TOUCHUP_WHOLE_TARGET, {own.rgba.data(), own.rgba.size(), 0}));
    peer.take(*data);
    peer.draw(BACKGROUND);
    return peers::compare(peer.gl.read(), own).beyond_edges;
}

static peers::Race race(OpenGlPeer &peer, const Case &which, const peers::Schedule &schedule) {
    const auto touchup = [&](int frame) {
        ImDrawData *data = describe(which.moment(frame));
        return peers::milliseconds([&] { check(ImGui_ImplTouchup_RenderDrawData(data)); });
    };
    const auto opengl = [&](int frame) {
        peer.take(*describe(which.moment(frame)));
        return peers::milliseconds([&] { peer.draw(BACKGROUND); });
    };
    return peers::race(schedule, touchup, opengl);
}

static void print_profile(const Case &which, const peers::Schedule &schedule) {
    TouchupFrame frame;
    check(touchup_frame_create(&frame));
    TouchupRenderOptions options = TOUCHUP_RENDER_OPTIONS_INIT;
    options.profile = TOUCHUP_PROFILE_STAGES;
    std::vector<std::pair<std::string, std::vector<double>>> rows;

    for (int number = 0; number < schedule.warm_up + schedule.frames; number++) {
        ImDrawData *data = describe(which.moment(number));
        const TouchupCanvas canvas = ImGui_ImplTouchup_GetCanvas();
        const double update = peers::milliseconds([&] { check(ImGui_ImplTouchup_UpdateCanvas(data)); });
        const double render = peers::milliseconds([&] { check(touchup_canvas_render(canvas, {}, &options, frame)); });
        if (number < schedule.warm_up) continue;
        TouchupFrameInfo info;
        TouchupOffscreenRenderTiming timing;
        check(touchup_frame_get_info(frame, &info, sizeof info));
        check(touchup_frame_get_timing(frame, &timing, sizeof timing));

        size_t row = 0;
        const auto add = [&](const std::string &name, double value) {
            if (row == rows.size()) rows.push_back({name, {}});
            rows[row++].second.push_back(value);
        };
        add("triangles", data->TotalIdxCount / 3);
        add("damage, px", double(info.damage_pixels));
        add("damage, rectangles", double(info.damage_count));
        add("back end and its edits, us", 1000 * update);
        add("touchup_canvas_render, us", 1000 * render);
        add("  damage_setup_us", double(timing.damage_setup_us));
        add("  vello_submit_us", double(timing.vello_submit_us));
        add("  copy_submit_us", double(timing.copy_submit_us));
        add("  settle_wait_us", double(timing.settle_wait_us));
        add("GPU span, us", double(timing.gpu_timestamp_span_ns) / 1000);
        for (uint32_t id = 1; id <= 32; id++) {
            if (const char *stage = touchup_stage_name(id))
                add(std::string("  ") + stage, double(timing.gpu_dispatch_timestamp_stage_duration_ns[id - 1]) / 1000);
        }
    }
    std::printf("\n%s (medians)\n", which.name);
    for (const auto &[name, samples] : rows) {
        const peers::Times times = peers::summarize(samples);
        if (times.p99 > 0) std::printf("  %-28s %10.1f\n", name.c_str(), times.median);
    }
    check(touchup_frame_destroy(frame));
}

// Returns whether the pictures agreed.
static bool run_cases(const Options &options, OpenGlPeer &peer) {
    std::vector<Case> cases;
    for (const Case &which : CASES) {
        if (std::strstr(which.name, options.word.c_str())) cases.push_back(which);
    }
    if (cases.empty()) throw std::runtime_error("no case has the word " + options.word);

    bool agree = true;
    peers::print_heading();
    for (size_t i = 0; i < cases.size(); i++) {
        const peers::Race result = race(peer, cases[i], options.schedule);
        const double differing = compare_pictures(peer, cases[i].moment(7));
        peers::print_row(cases[i].name, result, differing);
        agree = agree && differing < 0.005;
        const std::string file_name = options.prefix + std::to_string(i + 1) + ".png";
        if (!options.prefix.empty()) check(touchup_canvas_save_png(ImGui_ImplTouchup_GetCanvas(), file_name.c_str()));
    }
    if (options.profile) {
        for (const Case &which : cases) print_profile(which, options.schedule);
    }
    return agree;
}

int main(int argc, char **argv) try {
    const Options options = parse(argc, argv);
    TouchupRendererOptions renderer_options = TOUCHUP_RENDERER_OPTIONS_INIT;
    renderer_options.backend = options.backend;
    ImGui_ImplTouchup_InitInfo info = {};
    check(touchup_renderer_create(TOUCHUP_VERSION, &renderer_options, &info.Renderer));
    TouchupRendererInfo device;
    check(touchup_renderer_get_info(info.Renderer, &device, sizeof device));

    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().DisplaySize = ImVec2(WIDTH, HEIGHT);
    check(ImGui_ImplTouchup_Init(&info));
    check(ImGui_ImplTouchup_SetBackground({BACKGROUND.x, BACKGROUND.y, BACKGROUND.z, BACKGROUND.w}));
    bool agree;
    {
        OpenGlPeer peer(WIDTH, HEIGHT);
        std::printf("Dear ImGui %s, %d x %d\nTouchup: %s\nOpenGL: %s\n\n", ImGui::GetVersion(), WIDTH, HEIGHT,
                    device.device_name, peer.gl.renderer().c_str());
        agree = run_cases(options, peer);
    }
    ImGui_ImplTouchup_Shutdown();
    ImGui::DestroyContext();
    check(touchup_renderer_destroy(info.Renderer));
    if (!agree) throw std::runtime_error("the pictures differ");
} catch (const std::exception &error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
