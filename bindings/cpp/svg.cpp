// SVG documents.

#include "harness.hpp"

TEST(an_svg_is_scaled_and_says_what_it_leaves_out) {
    const std::string text = "<svg viewBox='0 0 20 15'><rect x='1' y='2' width='3' height='4' fill='red'/>"
                             "<circle r='-1'/><script/></svg>";
    const Svg svg = OK(Svg::from_bytes(text, {40}));
    CHECK(svg.info()->width == 40 && svg.info()->height == 30 && svg.info()->warning_count == 2);
    const std::vector<std::string> warnings = OK(svg.warnings());
    CHECK(warnings.at(0).find("script") != std::string::npos && warnings.at(1).find("'r'") != std::string::npos);
    Scene scene = OK(svg.scene());
    CHECK(show(scene).shows({2, 4, 8, 12}, red));
    FAILS(InvalidData, "no PNG", Image::from_encoded(text));
    FAILS(Io, "absent.svg", Svg::from_file("absent.svg"));
}

TEST(an_svg_uses_the_hosts_fonts_and_languages) {
    SvgOptions options;
    options.font_dirs = {font_file}, options.system_fonts = false, options.languages = "fr, de";
    options.families = {{"fantasy", "DejaVu Sans"}}, options.default_family = "fantasy";
    const std::string text = "<svg width='40' height='30'><text y='20' systemLanguage='de'>&#x2588;</text></svg>";
    const Svg svg = OK(Svg::from_bytes(text, options));
    Scene scene = OK(svg.scene());
    CHECK(svg.warnings()->empty() && show(scene).at(6, 14) == black);
    options.resource_dir = std::string("a\0b", 3);
    FAILS(InvalidArgument, "resource_dir", Svg::from_bytes(text, options));
}

TEST(an_svg_follows_the_colour_scheme_and_gives_its_scene_a_size) {
    const std::string text = "<svg width='8' height='6' style='color-scheme: light dark'>"
                             "<rect width='4' height='4' style='fill: light-dark(red, blue)'/></svg>";
    SvgOptions options;
    options.prefers_dark = true;
    Scene scene = OK(OK(Svg::from_bytes(text, options)).scene());
    CHECK(scene.size()->value().width == 8 && scene.size()->value().height == 6);
    OK(scene.clear_size());
    CHECK(!*scene.size() && show(scene).shows({0, 0, 4, 4}, blue));
}
