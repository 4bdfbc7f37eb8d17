// Compares Touchup's pictures with those of RmlUi's GL3 back end.
//
// Usage: comparison RMLUI_SOURCE OUTPUT_FOLDER [PART_OF_A_NAME]
// Each case leaves both pictures, and a map of where they differ.
//
// GL3 is judged without MSAA. With it, llvmpipe leaves stray lines along the scissor of each filter. The figure with
// MSAA is printed too.

#include "calls.hpp"
#include "samples.hpp"

#include <compare.hpp>
#include <cstdio>
#include <gl_context.hpp>

namespace {

constexpr double limit = 0.005;

struct Case {
    std::string name;
    std::function<void(Backend &)> draw;
};

std::vector<Case> sample_cases(const std::string &source) {
    std::vector<Case> cases;
    for (const Sample &sample : all_samples()) {
        const auto draw = [=](Backend &backend) {
            Session session(backend, sample_fonts(source), source + "/Samples");
            sample.open(session, source);
            session.draw();
            for (const std::string &line : session.log) require(line.find("Touchup") == std::string::npos, line);
        };
        cases.push_back({sample.name, draw});
    }
    return cases;
}

std::vector<Case> call_cases() {
    std::vector<Case> cases;
    for (const Calls &calls : all_calls) {
        const auto draw = [=](Backend &backend) {
            Pen pen(backend.interface());
            backend.draw([&] {
                calls.draw(pen);
                // GL3 applies these to its last copy too.
                pen.ui.EnableScissorRegion(false);
                pen.ui.EnableClipMask(false);
            });
        };
        cases.push_back({calls.name, draw});
    }
    return cases;
}

struct Run {
    std::string folder;
    std::string wanted;
    int count = 0;
    int failures = 0;

    void compare(const std::vector<Case> &cases, Rml::Vector2i size) {
        const Renderer cpu(TOUCHUP_BACKEND_CPU);
        const peers::GlContext context(size.x, size.y);
        const auto plain = make_gl3_without_msaa(context, size);
        const auto multisampled = make_gl3(context, size);
        for (const Case &each : cases) {
            if (each.name.find(wanted) == std::string::npos) continue;
            const auto picture_by = [&](Backend &backend) {
                each.draw(backend);
                return backend.read();
            };
            OnTouchup touchup(cpu, size);
            judge(each, picture_by(touchup), picture_by(*plain), picture_by(*multisampled));
        }
    }

    void judge(const Case &each, const peers::Picture &ours, const peers::Picture &plain,
               const peers::Picture &multisampled) {
        const std::string &name = each.name;
        require(plain != peers::Picture(plain.width, plain.height), name + " draws nothing");
        const peers::Difference difference = peers::compare(plain, ours);
        save_png(ours, folder + "/" + name + "-touchup.png");
        save_png(plain, folder + "/" + name + "-gl3.png");
        save_png(difference.map, folder + "/" + name + "-map.png");
        const bool passes = difference.beyond_edges < limit;
        std::printf("%-38s %10.3f%% %10.3f%% %10.3f%%%s\n", name.c_str(), 100 * difference.beyond_edges,
                    100 * difference.all, 100 * peers::compare(multisampled, ours).beyond_edges,
                    passes ? "" : "  FAILED");
        std::fflush(stdout);
        count++;
        failures += !passes;
    }
};

} // namespace

int main(int argc, char **argv) try {
    require(argc == 3 || argc == 4, "usage: comparison RMLUI_SOURCE OUTPUT_FOLDER [PART_OF_A_NAME]");
    Run run{argv[2], argc == 4 ? argv[3] : ""};
    std::printf("%-38s %11s %11s %11s\n", "Pixels over 8 levels off", "edges aside", "with edges", "with MSAA");
    run.compare(sample_cases(argv[1]), {1024, 768});
    run.compare(call_cases(), {200, 200});
    require(run.count > 0, "no case has that name");
    return run.failures > 0;
} catch (const std::exception &error) {
    std::fprintf(stderr, "failed: %s\n", error.what());
    return 1;
}
