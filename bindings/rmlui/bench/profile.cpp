#include "profile.hpp"

#include <frame_timer.hpp>

namespace {

// Samples by name, in the order in which the names first came.
class Samples {
  public:
    void add(const std::string &name, double value) {
        auto row = std::find_if(rows.begin(), rows.end(), [&](const auto &each) { return each.first == name; });
        if (row == rows.end()) row = rows.insert(row, {name, {}});
        row->second.push_back(value);
    }

    void print() const {
        for (const auto &[name, values] : rows)
            std::printf("    %-56s %12.1f\n", name.c_str(), peers::summarize(values).median);
    }

  private:
    std::vector<std::pair<std::string, std::vector<double>>> rows;
};

template <class Work> double microseconds(Work &&work) {
    return 1000 * peers::milliseconds(work);
}

// Draws nothing, to show what Context::Render takes by itself.
class Idle final : public Backend, Rml::RenderInterface {
  public:
    explicit Idle(Rml::Vector2i given) : dimensions(given) {}
    Rml::RenderInterface &interface() override {
        return *this;
    }
    Rml::Vector2i size() const override {
        return dimensions;
    }
    void draw(const std::function<void()> &calls) override {
        calls();
    }
    peers::Picture read() override {
        return {dimensions.x, dimensions.y};
    }

  private:
    Rml::CompiledGeometryHandle CompileGeometry(Rml::Span<const Rml::Vertex>, Rml::Span<const int>) override {
        return 1;
    }
    void RenderGeometry(Rml::CompiledGeometryHandle, Rml::Vector2f, Rml::TextureHandle) override {}
    void ReleaseGeometry(Rml::CompiledGeometryHandle) override {}
    Rml::TextureHandle LoadTexture(Rml::Vector2i &, const Rml::String &) override {
        return 0;
    }
    Rml::TextureHandle GenerateTexture(Rml::Span<const Rml::byte>, Rml::Vector2i) override {
        return 1;
    }
    void ReleaseTexture(Rml::TextureHandle) override {}
    void EnableScissorRegion(bool) override {}
    void SetScissorRegion(Rml::Rectanglei) override {}
    Rml::TextureHandle SaveLayerAsTexture() override {
        return 1;
    }
    Rml::CompiledFilterHandle CompileFilter(const Rml::String &, const Rml::Dictionary &) override {
        return 1;
    }
    Rml::CompiledShaderHandle CompileShader(const Rml::String &, const Rml::Dictionary &) override {
        return 1;
    }

    Rml::Vector2i dimensions;
};

void add_frame(Samples &samples, OnTouchup &backend, double calls, double ending) {
    TouchupOffscreenRenderTiming timing;
    TouchupFrameMetrics metrics;
    check(touchup_frame_get_timing(backend.frame, &timing, sizeof timing));
    check(touchup_frame_get_metrics(backend.frame, &metrics, sizeof metrics));
    const uint64_t phases = timing.damage_setup_us + timing.vello_submit_us + timing.copy_submit_us +
                            timing.settle_wait_us + timing.host_copy_us + timing.other_wait_us;
    samples.add("Context::Render, with the back end's calls, us", calls);
    samples.add("EndFrame outside Touchup's phases: comparing, edits, us", ending - double(phases));
    samples.add("damage_setup_us", double(timing.damage_setup_us));
    samples.add("vello_submit_us", double(timing.vello_submit_us));
    samples.add("copy_submit_us", double(timing.copy_submit_us));
    samples.add("settle_wait_us", double(timing.settle_wait_us));
    samples.add("GPU span, us", double(timing.gpu_timestamp_span_ns) / 1000);
    samples.add("GPU passes", timing.gpu_timestamp_pass_count);
    samples.add("Chunks", double(metrics.tracked_chunks));
    samples.add("Damaged pixels", double(backend.damage()));
    samples.add("Intermediate pixels", double(metrics.intermediate_pixels));
    for (uint32_t id = 1; id <= 32; id++) {
        if (timing.gpu_dispatch_timestamp_present_stages >> (id - 1) & 1)
            samples.add(std::string("GPU stage ") + touchup_stage_name(id) + ", us",
                        double(timing.gpu_dispatch_timestamp_stage_duration_ns[id - 1]) / 1000);
    }
}

} // namespace

void print_profile(OnTouchup &backend, const std::string &font, Style style, Change change, int frames) {
    const auto play = [&](Backend &drawn_by, const auto &draw) {
        Session session(drawn_by, {font});
        Desktop desktop(session, style);
        for (int frame = 0; frame < frames; frame++) {
            desktop.advance(change, frame);
            session.context->Update();
            draw(*session.context);
        }
    };
    Samples samples;
    Idle idle(backend.size());
    play(idle, [&](Rml::Context &context) {
        samples.add("Context::Render, with no back end, us", microseconds([&] { context.Render(); }));
    });

    TouchupRenderOptions options = TOUCHUP_RENDER_OPTIONS_INIT;
    options.profile = TOUCHUP_PROFILE_STAGES;
    play(backend, [&](Rml::Context &context) {
        backend.ui.BeginFrame();
        const double calls = microseconds([&] { context.Render(); });
        const double ending =
            microseconds([&] { check(backend.ui.EndFrame(backend.target, &options, backend.frame)); });
        add_frame(samples, backend, calls, ending);
    });
    samples.print();
}
