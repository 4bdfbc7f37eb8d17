// What each frame repaints, and that it is enough.

#include "tests.hpp"

#include <cstdio>
#include <random>

namespace {

using Document = Rml::ElementDocument;
using Edit = std::function<void(Document &)>;

Edit set(const std::string &id, const std::string &property, const std::string &value) {
    return [=](Document &document) { require(by_id(document, id).SetProperty(property, value), "bad " + property); };
}

Edit write(const std::string &id, const std::string &rml) {
    return [=](Document &document) { by_id(document, id).SetInnerRML(rml); };
}

Edit scroll(float top) {
    return [=](Document &document) { by_id(document, "list").SetScrollTop(top); };
}

Edit move(int left, int top) {
    return [=](Document &document) {
        document.SetProperty("left", std::to_string(left) + "px");
        document.SetProperty("top", std::to_string(top) + "px");
    };
}

// After each edit, the picture must be that of a new back end, which has seen no earlier frame.
void compare_with_first_frames(const Setting &setting, const Renderer &renderer, const std::vector<Edit> &edits,
                               size_t step) {
    std::vector<peers::Picture> pictures;
    {
        OnTouchup backend(renderer, document_size);
        Session session(backend, {setting.font});
        Document &document = session.load(setting.document);
        session.draw();
        for (const Edit &edit : edits) {
            edit(document);
            session.draw();
            pictures.push_back(backend.read());
        }
        require(session.log.empty(), "RmlUi's log is not empty");
    }
    require(pictures.front() != pictures.back(), "the edits change nothing");
    for (size_t count = step; count <= edits.size(); count += step) {
        OnTouchup backend(setting.cpu, document_size);
        Session session(backend, {setting.font});
        Document &document = session.load(setting.document);
        for (size_t i = 0; i < count; i++) {
            session.context->Update();
            edits[i](document);
        }
        session.draw();
        if (backend.read() == pictures[count - 1]) continue;
        save_png(backend.read(), setting.folder + "/edit-first.png");
        save_png(pictures[count - 1], setting.folder + "/edit-repainted.png");
        require(false, "the pictures differ after edit " + std::to_string(count));
    }
}

} // namespace

void idle_frames_have_no_damage(const Setting &setting) {
    for (const Renderer *renderer : {&setting.cpu, &setting.gpu}) {
        OnTouchup backend(*renderer, document_size);
        Session session(backend, {setting.font});
        Document &document = session.load(setting.document);
        session.draw();
        require(backend.damage() == 800 * 500, "the first frame is not whole");
        session.draw();
        require(backend.damage() == 0, "an idle frame has damage");

        // RmlUi makes new geometry, filters and gradients for these.
        for (const char *id : {"list", "badges", "stage"}) write(id, by_id(document, id).GetInnerRML())(document);
        session.draw();
        require(backend.damage() == 0, "elements that are rebuilt as they were have damage");
        Rml::ReleaseCompiledGeometry();
        session.draw();
        require(backend.damage() == 0, "geometry that is compiled again has damage");
    }
}

void small_edits_have_small_damage(const Setting &setting) {
    OnTouchup backend(setting.cpu, document_size);
    Session session(backend, {setting.font});
    Document &document = session.load(setting.document);
    const auto expect = [&](const std::string &what, const Edit &edit, uint64_t most) {
        edit(document);
        session.draw();
        std::printf("        %-44s %5d px\n", what.c_str(), int(backend.damage()));
        require(backend.damage() > 0 && backend.damage() < most, what + " is not within " + std::to_string(most));
    };
    session.draw();
    expect("a counter's last digit", write("counter", "1251"), 200);
    expect("a counter that gains a digit", write("counter", "10000"), 2000);
    expect("a bar in perspective", set("charge", "width", "75%"), 200 * 20);
    expect("a row's background", set("chosen", "background-color", "transparent"), 208 * 36);

    write("list", "<p style='text-align: right; border: 0px;' id='first'>9</p><p>Rations</p><p>Coolant</p>")(document);
    session.draw();
    expect("a counter that comes first under a clip mask", write("first", "10"), 2000);

    const std::string texts = "<h1>Docking in 00:41</h1><p>Bay 7 is clear. Hold your heading.</p>";
    expect("a counter over a backdrop filter", write("glass", texts), 2000);
    for (const char *property : {"filter", "mask-image"}) {
        const bool is_filter = property[0] == 'f';
        set("cargo", property, is_filter ? "sepia(1)" : "linear-gradient(#000, #0008)")(document);
        session.draw();
        expect(std::string("a counter inside a ") + property, write("counter", is_filter ? "10001" : "10002"), 2000);
    }
    move(3, 2)(document);
    session.draw();
    expect("a counter after a move", write("counter", "10003"), 200);
}

void a_move_keeps_chunks_and_filtered_pixels(const Setting &setting) {
    OnTouchup backend(setting.cpu, document_size);
    Session session(backend, {setting.font});
    Document &document = session.load(setting.document);
    // A backdrop is painted again wherever it moves. Any other filter keeps its pixels.
    set("glass", "display", "none")(document);
    const auto metrics = [&] {
        session.draw();
        TouchupFrameMetrics found;
        check(touchup_frame_get_metrics(backend.frame, &found, sizeof found));
        return found;
    };
    const TouchupFrameMetrics first = metrics();
    require(first.intermediate_pixels > 0, "nothing is filtered");
    for (int step = 1; step < 4; step++) {
        move(step, 2 * step)(document);
        const TouchupFrameMetrics moved = metrics();
        require(backend.damage() > 0 && moved.intermediate_pixels == 0, "a move filters pixels again");
        require(moved.tracked_chunks <= first.tracked_chunks, "a move splits chunks");
    }
}

void edits_end_as_a_first_frame_would(const Setting &setting) {
    const std::vector<Edit> edits = {
        write("counter", "99"),
        scroll(37),
        set("glass", "left", "333px"),
        set("planet", "top", "171px"),
        move(-41, 13),
        set("cargo", "z-index", "1"),
        set("cargo", "left", "301px"),
        set("card", "transform", "translate(10.5px, 3px)"),
        set("card", "transform", "translate(12px, 3px)"),
        set("glass", "filter", "drop-shadow(#000 5px 5px 4px)"),
        set("cargo", "filter", "blur(8px)"),
        move(7, -20),
        set("badges", "display", "none"),
        write("list", "<p>Nothing</p>"),
    };
    compare_with_first_frames(setting, setting.gpu, edits, 1);
}

void random_edits_end_as_a_first_frame_would(const Setting &setting) {
    std::mt19937 random(6);
    const auto below = [&](int count) { return int(random() % unsigned(count)); };
    const auto any = [&](std::vector<const char *> choices) { return choices[below(int(choices.size()))]; };
    const auto one_edit = [&]() -> Edit {
        const char *id = any({"planet", "stripes", "cargo", "stage", "glass", "badges"});
        const int number = below(300);
        switch (below(9)) {
        case 0: return set(id, "left", std::to_string(number) + "px");
        case 1: return set(id, "z-index", std::to_string(number % 4));
        case 2: return set(id, "visibility", any({"visible", "visible", "hidden"}));
        case 3: return set(id, "filter", any({"none", "none", "opacity(0.7)", "blur(2px)", "invert(1)"}));
        case 4:
            return set(id, "transform",
                       any({"none", "none", "rotate(4deg)", "perspective(600px) rotateY(20deg)", "translateX(9px)"}));
        case 5: return set(id, "backdrop-filter", any({"none", "none", "sepia(1)", "blur(9px)"}));
        case 6: return scroll(float(number % 90));
        case 7: return move(number % 17, number / 17);
        default: return write("counter", std::to_string(number * number));
        }
    };
    std::vector<Edit> edits;
    for (int i = 0; i < 32; i++) {
        edits.push_back([first = one_edit(), second = one_edit()](Document &document) {
            first(document);
            second(document);
        });
    }
    compare_with_first_frames(setting, setting.cpu, edits, 1);
}
