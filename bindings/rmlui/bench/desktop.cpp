#include "desktop.hpp"

#include <cmath>

namespace {

const std::string flat_style = R"(
body, div, h1, p { display: block; box-sizing: border-box; }
body { font-family: "DejaVu Sans"; font-size: 13px; color: #dde5fa; }
body.wallpaper { width: 100%; height: 100%; background-color: #1a1c38; }
body.window { width: 440px; height: 320px; background-color: #1c2648f0; border: 1px #44568f; }
h1 { padding: 7px 12px; font-size: 16px; background-color: #2c3c74; }
.pane { height: 236px; margin: 8px; overflow-y: auto; background-color: #10162e; }
.row { height: 22px; padding: 3px 8px; border-bottom: 1px #232e58; }
.row div { float: left; }
.name { width: 150px; }
.number { width: 70px; color: #ffd040; }
.track { width: 160px; height: 10px; margin-top: 3px; background-color: #2a345c; }
.bar { height: 10px; background-color: #18c4a0; }
.slot { float: left; width: 46px; height: 46px; margin: 2px; padding: 26px 3px 0; border: 1px #5a6ca8; }
.slot .number { width: auto; text-align: right; font-size: 11px; }
p { padding: 3px 8px; }
p .number { display: inline; }
.button { float: left; width: 96px; margin-left: 8px; padding: 5px; text-align: center; background-color: #2f6fed; }
scrollbarvertical { width: 8px; }
scrollbarvertical sliderbar { background-color: #44568f; }
)";

const std::string rich_style = R"(
body.wallpaper { decorator: linear-gradient(160deg, #0c1230, #35204e); }
body.window { border-radius: 10px; box-shadow: #0009 0 4px 10px; }
body.glass { background-color: #1c264890; backdrop-filter: blur(4px); }
h1 { border-radius: 9px 9px 0 0; decorator: vertical-gradient(#3a4e96 #2c3c74); font-effect: shadow(1px 1px #000); }
.slot, .button { border-radius: 5px; }
scrollbarvertical sliderbar { border-radius: 4px; }
)";

const char *const names[] = {"Fuel cells",   "Hull plates", "Rations",  "Star charts", "Medical kits",
                             "Mining drone", "Coolant",     "Antennas", "Seed trays"};

std::string table() {
    std::string rml;
    for (int i = 0; i < 16; i++) {
        rml += "<div class='row'><div class='name'>" + std::string(names[i % 9]) +
               "</div><div class='number'>0</div><div class='track'><div class='bar'/></div></div>";
    }
    return rml;
}

std::string inventory() {
    std::string rml;
    for (int i = 0; i < 40; i++) rml += "<div class='slot'><div class='number'>0</div></div>";
    return rml;
}

std::string journal() {
    std::string rml;
    for (int i = 0; i < 8; i++) {
        rml += "<p>Day <div class='number'>0</div>: we took on " + std::string(names[i]) +
               " at the outer station, and set a course past the ice belt before the storm.</p>";
    }
    return rml;
}

std::string window(int index) {
    const char *const titles[] = {"Supplies", "Inventory", "Journal"};
    const std::string content = index % 3 == 0 ? table() : index % 3 == 1 ? inventory() : journal();
    return "<h1>" + std::string(titles[index % 3]) + "</h1><div class='pane'>" + content +
           "</div><div class='button'>Sort</div><div class='button'>Trade</div><div class='button'>Close</div>";
}

void set_pixels(Rml::Element &element, Rml::PropertyId property, double value) {
    element.SetProperty(property, Rml::Property(float(std::round(value)), Rml::Unit::PX));
}

void append_class(Rml::ElementList &list, Rml::Element &root, const char *name) {
    Rml::ElementList found;
    root.GetElementsByClassName(found, name);
    list.insert(list.end(), found.begin(), found.end());
}

} // namespace

Desktop::Desktop(Session &session, Style style) {
    const auto open = [&](const std::string &classes, const std::string &content) {
        const std::string sheet = style.is_rich ? flat_style + rich_style : flat_style;
        return &session.parse("<rml><head><style>" + sheet + "</style></head><body class='" + classes + "'>" + content +
                              "</body></rml>");
    };
    open("wallpaper", "");
    for (int i = 0; i < 12; i++) {
        windows.push_back(open(style.has_glass && i % 5 == 0 ? "window glass" : "window", window(i)));
        append_class(numbers, *windows.back(), "number");
        append_class(bars, *windows.back(), "bar");
        append_class(slots, *windows.back(), "slot");
    }
    advance(Change::EverythingMoves, 0);
    advance(Change::AllContent, 0);
}

void Desktop::advance(Change change, int frame) {
    if (change == Change::OneWidget) {
        numbers[3]->SetInnerRML(std::to_string(1000 + frame));
    } else if (change == Change::EverythingMoves) {
        for (int i = 0; i < int(windows.size()); i++) {
            // At this speed round the circle, no window ever stays on its pixel.
            const double angle = i + (i % 2 ? 0.15 : -0.15) * frame;
            set_pixels(*windows[i], Rml::PropertyId::Left, 30 + i % 4 * 472 + 14 * std::cos(angle));
            set_pixels(*windows[i], Rml::PropertyId::Top, 28 + i / 4 * 352 + 14 * std::sin(angle));
        }
    } else {
        for (int i = 0; i < int(numbers.size()); i++)
            numbers[i]->SetInnerRML(std::to_string((i * 7919 + frame * 137) % 1000));
        for (int i = 0; i < int(bars.size()); i++)
            set_pixels(*bars[i], Rml::PropertyId::Width, 10 + (i * 37 + frame * 3) % 150);
        for (int i = 0; i < int(slots.size()); i++) {
            const Rml::Colourb color(Rml::byte(30 + (i * 13 + frame) % 60), 50, Rml::byte(80 + i * 29 % 90));
            slots[i]->SetProperty(Rml::PropertyId::BackgroundColor, Rml::Property(color, Rml::Unit::COLOUR));
        }
    }
}
