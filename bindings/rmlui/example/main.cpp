// Draws a document of RmlUi's with Touchup, changes a counter, and checks the pixels and the damage.
//
// Usage: example DOCUMENT FONT_FILE PNG_FILE

#include <RmlUi/Core.h>
#include <RmlUi_Renderer_Touchup.h>
#include <cstdio>
#include <cstdlib>
#include <vector>

static constexpr int width = 800, height = 500;

static void require(bool holds, const char *what) {
    if (holds) return;
    std::fprintf(stderr, "failed: %s\n", what);
    std::exit(1);
}

static void check(TouchupStatus status) {
    require(status == TOUCHUP_STATUS_OK, touchup_last_error());
}

// Returns how many pixels were repainted.
static uint64_t draw(Rml::Context &context, RenderInterface_Touchup &ui, TouchupTarget target, TouchupFrame frame) {
    context.Update();
    ui.BeginFrame();
    context.Render();
    check(ui.EndFrame(target, nullptr, frame));

    TouchupFrameInfo info;
    check(touchup_frame_get_info(frame, &info, sizeof info));
    return info.damage_pixels;
}

static void check_pixels(TouchupTarget target) {
    std::vector<uint8_t> rgba(width * height * 4);
    check(touchup_target_read(target, nullptr, TOUCHUP_WHOLE_TARGET, {rgba.data(), rgba.size(), 0}));
    const auto at = [&](int x, int y) { return &rgba[4 * (y * width + x)]; };
    const auto color = [&](int x, int y) { return at(x, y)[0] << 16 | at(x, y)[1] << 8 | at(x, y)[2]; };

    require(color(200, 55) == 0x1c2648, "the panel has its colour");
    require(color(45, 78) == 0x1c2648 && color(150, 82) == 0x10162e, "the list's corner is round");
    require(at(150, 364)[2] + 10 < at(4, 364)[2], "the panel casts a shadow");
    require(color(480, 150) == 0xf2f5ff && at(540, 150)[0] < 64, "the card is turned away");
    require(color(325, 420) == 0xffc83c && color(335, 420) == 0x14141e, "the stripes repeat");
    require(std::abs(at(425, 420)[0] - at(435, 420)[0]) < 8 && at(425, 420)[0] > 100, "the glass blurs them");
    require(at(130, 420)[0] == at(130, 420)[2] && at(66, 420)[0] > 200 + at(66, 420)[2] / 2, "one badge is grey");
    require(color(247, 452) == color(4, 452) && at(247, 404)[0] > 200, "the last badge fades out");
}

int main(int argc, char **argv) {
    require(argc == 4, "usage: example DOCUMENT FONT_FILE PNG_FILE");
    TouchupRenderer renderer;
    TouchupTarget target;
    TouchupFrame frame;
    check(touchup_renderer_create(TOUCHUP_VERSION, nullptr, &renderer));
    check(touchup_target_create(renderer, width, height, nullptr, &target));
    check(touchup_frame_create(&frame));

    RenderInterface_Touchup ui(renderer);
    require(bool(ui), "the back end starts");
    ui.SetViewport(width, height);
    Rml::SetRenderInterface(&ui);
    require(Rml::Initialise() && Rml::LoadFontFace(argv[2]), "RmlUi starts");
    Rml::Context *context = Rml::CreateContext("main", {width, height});
    Rml::ElementDocument *document = context->LoadDocument(argv[1]);
    require(document != nullptr, "the document loads");
    document->Show();

    const uint64_t first = draw(*context, ui, target, frame);
    const uint64_t idle = draw(*context, ui, target, frame);
    document->GetElementById("counter")->SetInnerRML("1275");
    const uint64_t counted = draw(*context, ui, target, frame);
    std::printf("repainted %d pixels at first, %d when idle, and %d for the counter\n", int(first), int(idle),
                int(counted));

    check(touchup_target_save_png(target, argv[3]));
    require(idle == 0, "an idle frame has no damage");
    require(counted > 0 && counted < 2000, "the counter damages under 2,000 pixels");
    check_pixels(target);

    Rml::Shutdown();
    check(touchup_frame_destroy(frame));
    check(touchup_target_destroy(target));
    check(touchup_renderer_destroy(renderer));
}
