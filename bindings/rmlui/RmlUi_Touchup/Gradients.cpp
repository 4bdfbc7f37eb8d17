#include "Gradients.h"

#include <RmlUi/Core/DecorationTypes.h>
#include <RmlUi/Core/Dictionary.h>
#include <algorithm>

namespace RmlTouchup {
namespace {

constexpr double Turn = 6.283185307179586;

struct Stop {
    double place;
    // Premultiplied, from 0 to 255.
    std::array<double, 4> color;
};

using Stops = std::vector<Stop>;

Stop Mix(const Stop &a, const Stop &b, double place, double share) {
    Stop mixed = {place, {}};
    for (size_t i = 0; i < 4; i++) mixed.color[i] = a.color[i] + (b.color[i] - a.color[i]) * share;
    return mixed;
}

// RmlUi's own renderers ease from stop to stop by smoothstep. Straight pieces follow that to within a level.
Stops Ease(const Rml::ColorStopList &list) {
    Stops stops;
    for (const Rml::ColorStop &each : list) {
        Stop stop = {each.position.number, {}};
        for (size_t i = 0; i < 4; i++) stop.color[i] = each.color[i];
        if (!stops.empty() && stop.place > stops.back().place) {
            const Stop last = stops.back();
            double levels = 0;
            for (size_t i = 0; i < 4; i++) levels = std::max(levels, std::abs(stop.color[i] - last.color[i]));
            const double pieces = std::ceil(std::sqrt(0.75 * levels));
            for (int piece = 1; piece < pieces; piece++) {
                const double t = piece / pieces;
                stops.push_back(Mix(last, stop, last.place + (stop.place - last.place) * t, t * t * (3 - 2 * t)));
            }
        }
        // RmlUi's spacing can leave a stop slightly before its predecessor.
        if (!stops.empty()) stop.place = std::max(stop.place, stops.back().place);
        stops.push_back(stop);
    }
    return stops;
}

// Two copies, which between them cover one period from 0.
Stops RepeatFromZero(const Stops &stops, double period) {
    const double first_move = -std::ceil(stops[0].place / period) * period;
    Stops copies;
    for (double move : {first_move, first_move + period}) {
        for (const Stop &stop : stops) copies.push_back({stop.place + move, stop.color});
    }
    return copies;
}

// The colour at a place, which lies just before `next`.
Stop Sample(const Stops &stops, Stops::const_iterator next, double place) {
    if (next == stops.begin()) return {place, next->color};
    const Stop &last = next[-1];
    if (next == stops.end()) return {place, last.color};
    return Mix(last, *next, place, (place - last.place) / (next->place - last.place));
}

// The part from 0 to `span`, as Touchup takes it.
std::vector<TouchupStop> Cut(const Stops &stops, double span) {
    const auto first = std::find_if(stops.begin(), stops.end(), [&](const Stop &stop) { return stop.place > 0; });
    const auto end = std::find_if(first, stops.end(), [&](const Stop &stop) { return stop.place >= span; });
    std::vector<TouchupStop> cut;
    const auto add = [&](const Stop &stop) {
        const double alpha = stop.color[3];
        const auto straight = [&](size_t i) { return float(alpha > 0 ? std::min(stop.color[i] / alpha, 1.0) : 0); };
        const float offset = float(stop.place / span);
        cut.push_back({std::max(offset, cut.empty() ? 0 : cut.back().offset),
                       {straight(0), straight(1), straight(2), float(alpha / 255)}});
    };
    add(Sample(stops, first, 0));
    std::for_each(first, end, add);
    add(Sample(stops, end, span));
    return cut;
}

void SetStops(Gradient &gradient, Stops stops) {
    const double period = stops.back().place - stops[0].place;
    const bool is_conic = gradient.shape == Gradient::Shape::Conic;
    if (gradient.repeats && period > 0) {
        stops = RepeatFromZero(stops, period);
        gradient.span = is_conic ? std::min(period, 1.0) : period;
    } else if (gradient.repeats) {
        stops = {stops.back()};
    } else if (!is_conic) {
        gradient.span = std::max(stops.back().place, 1.0);
        // A hard step at the very end needs room for its second colour.
        if (stops.size() > 1 && stops.end()[-2].place >= gradient.span) gradient.span += 1;
    }
    gradient.stops = Cut(stops, gradient.span);
}

Point ReadPoint(const Rml::Dictionary &parameters, const char *name) {
    const Rml::Vector2f value = Rml::Get(parameters, name, Rml::Vector2f(0.f));
    return {value.x, value.y};
}

TouchupStatus CreatePaint(const Gradient &gradient, Point origin, Paint &paint) {
    const Point start = gradient.start + origin;
    const Point extent = gradient.extent;
    const TouchupStop *stops = gradient.stops.data();
    const size_t count = gradient.stops.size();
    TouchupGradientOptions options = TOUCHUP_GRADIENT_OPTIONS_INIT;
    options.extend = gradient.repeats ? TOUCHUP_EXTEND_REPEAT : TOUCHUP_EXTEND_PAD;
    if (gradient.shape == Gradient::Shape::Linear) {
        const TouchupPoint end = {start.x + extent.x * gradient.span, start.y + extent.y * gradient.span};
        return touchup_paint_create_linear_gradient({start.x, start.y}, end, stops, count, &options, paint.Out());
    }
    if (gradient.shape == Gradient::Shape::Radial) {
        options.transform = {extent.x, 0, 0, extent.y, start.x, start.y};
        return touchup_paint_create_radial_gradient({0, 0}, 0, {0, 0}, gradient.span, stops, count, &options,
                                                    paint.Out());
    }
    options.transform = {extent.x, extent.y, -extent.y, extent.x, start.x, start.y};
    return touchup_paint_create_sweep_gradient({0, 0}, 0, Turn * gradient.span, stops, count, &options, paint.Out());
}

std::string Describe(const Gradient &gradient, Point origin) {
    const Point start = gradient.start + origin;
    const double numbers[] = {double(gradient.shape), double(gradient.repeats), start.x,      start.y,
                              gradient.extent.x,      gradient.extent.y,        gradient.span};
    std::string bytes(reinterpret_cast<const char *>(numbers), sizeof numbers);
    return bytes.append(reinterpret_cast<const char *>(gradient.stops.data()),
                        gradient.stops.size() * sizeof(TouchupStop));
}

} // namespace

bool ReadGradient(const Rml::String &name, const Rml::Dictionary &parameters, Gradient &gradient) {
    if (name == "linear-gradient") {
        gradient.start = ReadPoint(parameters, "p0");
        gradient.extent = ReadPoint(parameters, "p1") - gradient.start;
    } else if (name == "radial-gradient") {
        gradient.shape = Gradient::Shape::Radial;
        gradient.start = ReadPoint(parameters, "center");
        gradient.extent = ReadPoint(parameters, "radius");
    } else if (name == "conic-gradient") {
        gradient.shape = Gradient::Shape::Conic;
        gradient.start = ReadPoint(parameters, "center");
        // An angle of 0 points up.
        const double angle = Rml::Get(parameters, "angle", 0.f);
        gradient.extent = {std::sin(angle), -std::cos(angle)};
    } else {
        return false;
    }
    const auto found = parameters.find("color_stop_list");
    if (found == parameters.end() || found->second.GetType() != Rml::Variant::COLORSTOPLIST) return false;
    const Rml::ColorStopList &list = found->second.GetReference<Rml::ColorStopList>();
    if (list.empty()) return false;
    gradient.repeats = Rml::Get(parameters, "repeating", false);
    SetStops(gradient, Ease(list));
    return true;
}

std::shared_ptr<const Paint> Paints::Get(Errors &errors, const Gradient &gradient, Point origin) {
    if (known.size() > 2 * tidy_size + 16) ForgetUnused();
    std::weak_ptr<const Paint> &entry = known[Describe(gradient, origin)];
    if (auto shared = entry.lock()) return shared;
    auto paint = std::make_shared<Paint>();
    if (!errors.Check(CreatePaint(gradient, origin, *paint))) return nullptr;
    entry = paint;
    return paint;
}

void Paints::ForgetUnused() {
    for (auto it = known.begin(); it != known.end();) it = it->second.expired() ? known.erase(it) : std::next(it);
    tidy_size = known.size();
}

} // namespace RmlTouchup
