#include "samples.hpp"

#include <map>

namespace {

using Values = std::map<std::string, Rml::Variant>;

Rml::ElementDocument &load(Session &session, const std::string &source, const std::string &name) {
    return session.load(source + "/Samples/basic/" + name + "/data/" + name + ".rml");
}

// Returns whether anything moved.
bool scroll_all(Rml::Element &element, float top) {
    bool has_moved = false;
    if (element.GetComputedValues().overflow_y() > Rml::Style::Overflow::Hidden) {
        element.SetScrollTop(top);
        has_moved = element.GetScrollTop() > 0;
    }
    for (int i = 0; i < element.GetNumChildren(); i++) has_moved = scroll_all(*element.GetChild(i), top) || has_moved;
    return has_moved;
}

void scroll(Session &session, Rml::ElementDocument &document, float top) {
    session.context->Update();
    if (top > 0) require(scroll_all(document, top), document.GetSourceURL() + " does not scroll");
}

Sample demo(const std::string &name, int tab, float top) {
    return {"demo_" + name, [=](Session &session, const std::string &source) {
                Rml::ElementDocument &document = load(session, source, "demo");
                auto &tabs = dynamic_cast<Rml::ElementTabSet &>(*document.QuerySelector("tabset"));
                tabs.SetActiveTab(tab);
                session.wait(1);
                scroll(session, document, top);
            }};
}

// The sample's program supplies these. Here they are set once.
void bind_effects(Rml::Context &context, Values values) {
    for (const char *name : {"show_menu", "sepia", "grayscale", "hue_rotate", "invert", "blur", "drop_shadow",
                             "rotate_x", "rotate_y", "rotate_z", "transform_all"})
        values.emplace(name, 0);
    for (const char *name : {"opacity", "saturate", "brightness", "contrast", "scale"}) values.emplace(name, 1);
    for (const char *name : {"perspective_origin_x", "perspective_origin_y"}) values.emplace(name, 50);
    values.emplace("perspective", 3000);
    values.emplace("submenu", Rml::String("filter"));
    Rml::DataModelConstructor model = context.CreateDataModel("effects");
    for (const auto &entry : values)
        model.BindFunc(entry.first, [value = entry.second](Rml::Variant &out) { out = value; });
}

Sample effects(const std::string &name, float top, const Values &values = {}) {
    const auto open = [=](Session &session, const std::string &source) {
        bind_effects(*session.context, values);
        Rml::ElementDocument &document = load(session, source, "effects");
        // Its GLSL is part of the GL3 back end.
        document.QuerySelector(".shader")->SetClass("shader", false);
        session.wait(0.7);
        scroll(session, document, top);
    };
    return {"effects_" + name, open};
}

Sample transform(const std::string &name, const std::string &property) {
    return {"transform_" + name, [=](Session &session, const std::string &source) {
                Rml::ElementDocument &document = load(session, source, "transform");
                document.SetProperty("left", "160px");
                document.SetProperty("top", "40px");
                document.SetProperty("transform", property);
            }};
}

Sample animation() {
    return {"animation", [](Session &session, const std::string &source) {
                load(session, source, "animation");
                session.wait(1.3);
            }};
}

Sample visual_test(const std::string &name, float top) {
    return {top > 0 ? name + "_2" : name, [=](Session &session, const std::string &source) {
                scroll(session, session.load(source + "/Tests/Data/VisualTests/" + name + ".rml"), top);
            }};
}

} // namespace

std::vector<Sample> all_samples() {
    using Rml::Variant;
    std::vector<Sample> samples = {
        demo("welcome", 0, 0),
        demo("decorators", 1, 0),
        demo("decorators_2", 1, 550),
        demo("decorators_3", 1, 1100),
        demo("font_effects", 2, 0),
        demo("animations", 3, 0),
        demo("forms", 4, 0),
        effects("shadows", 0),
        effects("gradient", 750),
        effects("filters", 1400),
        effects("end", 3000),
        effects("menu", 750, {{"show_menu", Variant(1)}, {"grayscale", Variant(0.6f)}, {"opacity", Variant(0.8f)}}),
        effects("turned", 0, {{"rotate_y", Variant(30)}, {"rotate_z", Variant(5)}, {"perspective", Variant(900)}}),
        effects("all_in_sepia", 750, {{"sepia", Variant(0.6f)}}),
        transform("flat", "none"),
        transform("turned", "perspective(800px) rotate3d(0, 1, 0, 35deg)"),
        animation(),
    };
    for (const char *name : {"border_radius",
                             "clip_mask",
                             "color_interpolation",
                             "filter_backdrop_filter_box_shadow",
                             "filter_blur_area",
                             "filter_blur_orb",
                             "filter_drop_shadow",
                             "filter_overflow",
                             "filter_with_backdrop",
                             "ink_overflow_bounding_box",
                             "mask_image",
                             "opacity",
                             "overflow_clip_transform",
                             "overflow_nested",
                             "renderer_alpha_blending_01",
                             "renderer_alpha_blending_02",
                             "renderer_alpha_blending_03",
                             "shader_conic_gradient",
                             "shader_linear_gradient",
                             "shader_radial_gradient",
                             "text_decorator"})
        samples.push_back(visual_test(name, 0));
    for (const char *name : {"filter_backdrop_filter_box_shadow", "filter_with_backdrop", "shader_conic_gradient",
                             "shader_linear_gradient", "shader_radial_gradient"})
        samples.push_back(visual_test(name, 768));
    return samples;
}

std::vector<std::string> sample_fonts(const std::string &source) {
    std::vector<std::string> fonts;
    for (const char *name :
         {"LatoLatin-Regular", "LatoLatin-Italic", "LatoLatin-Bold", "LatoLatin-BoldItalic", "NotoEmoji-Regular"})
        fonts.push_back(source + "/Samples/assets/" + name + ".ttf");
    return fonts;
}
