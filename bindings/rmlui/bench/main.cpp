// Times Touchup against RmlUi's GL3 back end, at 1920 x 1080.
//
// A frame is BeginFrame, Context::Render, EndFrame and the wait for the GPU. Context::Update is left out.

#include "profile.hpp"

#include <compare.hpp>
#include <frame_timer.hpp>
#include <gl_context.hpp>
#include <optional>

namespace {

const char *const usage = R"(usage: bench FONT_FILE [OPTION]...
  --profile        also print where Touchup's time goes
  --profile-only   print only that
  --hard-edges     turn off Touchup's antialiasing
  --cpu            use Touchup's CPU back end
  --quick          time only a few frames
  --only TEXT      run the cases whose names contain it
  --save FOLDER    save each case's last picture)";

const Rml::Vector2i size(1920, 1080);

struct Case {
    const char *name;
    Change change;
    Style style;
};

const Case cases[] = {
    {"One widget changes", Change::OneWidget, {}},
    {"Everything moves", Change::EverythingMoves, {}},
    {"All content changes", Change::AllContent, {}},
    {"Flat: one widget", Change::OneWidget, {false, false}},
    {"Flat: everything moves", Change::EverythingMoves, {false, false}},
    {"Flat: all content", Change::AllContent, {false, false}},
    {"Glass: one widget", Change::OneWidget, {true, true}},
    {"Glass: everything moves", Change::EverythingMoves, {true, true}},
};

struct Options {
    std::string font;
    bool profiles = false;
    bool races = true;
    bool antialiases = true;
    TouchupBackend backend = TOUCHUP_BACKEND_GPU;
    peers::Schedule schedule = {4, 20, 60};
    std::string only;
    std::string folder;

    bool wants(const Case &each) const {
        return std::string(each.name).find(only) != std::string::npos;
    }
};

Options parse(int argc, char **argv) {
    require(argc > 1 && argv[1][0] != '-', usage);
    Options options;
    options.font = argv[1];
    for (int i = 2; i < argc; i++) {
        const std::string word = argv[i];
        if (word == "--profile" || word == "--profile-only") {
            options.profiles = true;
            options.races = word == "--profile";
        } else if (word == "--hard-edges") {
            options.antialiases = false;
        } else if (word == "--cpu") {
            options.backend = TOUCHUP_BACKEND_CPU;
        } else if (word == "--quick") {
            options.schedule = {1, 2, 5};
        } else {
            require((word == "--only" || word == "--save") && i + 1 < argc, usage);
            (word == "--only" ? options.only : options.folder) = argv[++i];
        }
    }
    return options;
}

// RmlUi serves one back end at a time, so it starts anew with each turn. The turn's warm-up covers that.
class Stage {
  public:
    Stage(const Options &given, const Case &shown) : options(given), scene(shown) {}

    double time(Backend &backend, int frame) {
        if (frame % (options.schedule.warm_up + options.schedule.frames) == 0) {
            session.reset();
            desktop.emplace(session.emplace(backend, std::vector{options.font}), scene.style);
        }
        desktop->advance(scene.change, frame);
        session->context->Update();
        const double time = peers::milliseconds([&] { backend.draw([&] { session->context->Render(); }); });
        if (!session->log.empty()) throw std::runtime_error(session->log[0]);
        return time;
    }

  private:
    const Options &options;
    const Case &scene;
    std::optional<Session> session;
    std::optional<Desktop> desktop;
};

// Returns whether the pictures agree.
bool race(const Options &options, OnTouchup &touchup, Backend &gl3) {
    bool agrees = true;
    peers::print_heading();
    for (const Case &each : cases) {
        if (!options.wants(each)) continue;
        Stage stage(options, each);
        const peers::Race result = peers::race(
            options.schedule, [&](int frame) { return stage.time(touchup, frame); },
            [&](int frame) { return stage.time(gl3, frame); });
        const peers::Picture picture = touchup.read();
        const double differing = peers::compare(gl3.read(), picture).beyond_edges;
        peers::print_row(each.name, result, differing);
        agrees = agrees && differing < 0.005;
        if (!options.folder.empty()) save_png(picture, options.folder + "/" + each.name + ".png");
    }
    return agrees;
}

void profile(const Options &options, OnTouchup &touchup) {
    for (const Case &each : cases) {
        if (!options.wants(each)) continue;
        std::printf("\n%s\n", each.name);
        print_profile(touchup, options.font, each.style, each.change,
                      options.schedule.warm_up + options.schedule.frames);
    }
}

} // namespace

int main(int argc, char **argv) try {
    const Options options = parse(argc, argv);
    const Renderer renderer(options.backend);
    const peers::GlContext context(size.x, size.y);
    OnTouchup touchup(renderer, size);
    touchup.ui.SetAntialiasing(options.antialiases);
    std::printf("Touchup on %s, OpenGL on %s\n", renderer.name().c_str(), context.renderer().c_str());

    bool agrees = true;
    if (options.races) {
        std::puts("\nAgainst GL3 at its defaults, with 2x MSAA\n");
        agrees = race(options, touchup, *make_gl3(context, size));
        std::puts("\nAgainst GL3 without MSAA\n");
        agrees = race(options, touchup, *make_gl3_without_msaa(context, size)) && agrees;
    }
    if (options.profiles) profile(options, touchup);
    require(agrees, "the pictures do not agree");
} catch (const std::exception &error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
