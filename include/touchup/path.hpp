// Paths.

#pragma once

#include "drawing_options.hpp"
#include "enums.hpp"
#include "handle.hpp"
#include "span.hpp"
#include "values.hpp"

namespace touchup {

using CornerRadii = TouchupCornerRadii;
using PathInfo = TouchupPathInfo;
using PathSample = TouchupPathSample;

// A path as the host's arrays.
struct PathData {
    Strided<Point> points{};
    // With none, straight lines join the points.
    Span<const Verb> verbs{};
    // Whether to close the last subpath.
    bool closed = false;
    // Of a PathBuilder whose step failed. Whatever takes this data gives that error.
    const Error *failure = nullptr;

    Result<> check() const {
        return failure ? Result<>(*failure) : Result<>();
    }

    TouchupPathData to_c() const noexcept {
        TouchupPathData c = TOUCHUP_PATH_DATA_INIT;
        c.verbs = reinterpret_cast<const std::uint8_t *>(verbs.data());
        c.verb_count = verbs.size();
        c.closed = closed;
        c.points = points.first();
        c.point_count = points.count();
        c.point_stride = points.stride();
        return c;
    }
};

// An outline that never changes. Scenes refer to it without copying it, and keep it alive.
class Path : public Owner<TouchupPath, touchup_path_destroy> {
  public:
    using Owner::Owner;

    static Result<Path> create(const PathData &data) {
        TOUCHUP_TRY(data.check());
        const auto c = data.to_c();
        return detail::create<Path>(touchup_path_create, &c);
    }

    // From SVG path data, such as "M0 0 L90 0 L0 90 Z".
    static Result<Path> from_svg(const std::string &svg_path) {
        TOUCHUP_TRY(detail::check_no_nul(svg_path, "svg_path"));
        return detail::create<Path>(touchup_path_create_svg, svg_path.c_str());
    }

    static Result<Path> rect(Bounds bounds) {
        return detail::create<Path>(touchup_path_create_rect, bounds);
    }

    static Result<Path> rounded_rect(Bounds bounds, double radius) {
        return detail::create<Path>(touchup_path_create_rounded_rect, bounds, radius);
    }

    // The radii go clockwise from the top left.
    static Result<Path> rounded_corners(Bounds bounds, CornerRadii radii) {
        return detail::create<Path>(touchup_path_create_rounded_corners, bounds, radii);
    }

    static Result<Path> ellipse(Point center, double radius_x, double radius_y) {
        return detail::create<Path>(touchup_path_create_ellipse, center, radius_x, radius_y);
    }

    static Result<Path> circle(Point center, double radius) {
        return detail::create<Path>(touchup_path_create_circle, center, radius);
    }

    // Angles are in radians, from the x axis towards the y axis.
    static Result<Path> arc(Point center, double radius_x, double radius_y, double start_angle, double sweep_angle) {
        return detail::create<Path>(touchup_path_create_arc, center, radius_x, radius_y, start_angle, sweep_angle);
    }

    static Result<Path> pie(Point center, double radius_x, double radius_y, double start_angle, double sweep_angle) {
        return detail::create<Path>(touchup_path_create_pie, center, radius_x, radius_y, start_angle, sweep_angle);
    }

    // A line from `start` towards `corner`, and an arc that turns it onto the line from `corner` through `towards`.
    static Result<Path> corner_arc(Point start, Point corner, Point towards, double radius) {
        return detail::create<Path>(touchup_path_create_corner_arc, start, corner, towards, radius);
    }

    // What a round pen covers on lines through `points`, with a width at each. Fill it by the non-zero rule.
    static Result<Path> variable_stroke(Span<const Point> points, Span<const double> widths) {
        if (widths.size() != points.size()) {
            return Error(Status::InvalidArgument, "widths has " + std::to_string(widths.size()) +
                                                      " elements, but points has " + std::to_string(points.size()));
        }
        return detail::create<Path>(touchup_path_create_variable_stroke, points.data(), widths.data(), points.size());
    }

    Result<PathInfo> info() const {
        return detail::report<PathInfo>(touchup_path_get_info, handle_);
    }

    Result<std::vector<Verb>> verbs() const {
        return detail::list<Verb, std::uint8_t>(touchup_path_get_verbs, handle_);
    }

    Result<std::vector<Point>> points() const {
        return detail::list<Point>(touchup_path_get_points, handle_);
    }

    Result<Path> transformed(Transform transform) const {
        return detail::create<Path>(touchup_path_create_transformed, handle_, transform);
    }

    // Polygons that cover what its stroke does, for the non-zero rule. A tolerance of 0 leaves the choice to Touchup.
    Result<Path> stroked(double width, const StrokeOptions &options = {}, double tolerance = 0) const {
        const auto c = options.to_c();
        return detail::create<Path>(touchup_path_create_stroked, handle_, width, &c, tolerance);
    }

    // The border of an area that is made from this and `other`, which are each filled by `rule`.
    Result<Path> combined(const Path &other, PathOperation operation, FillRule rule = FillRule::NonZero) const {
        return detail::create<Path>(touchup_path_create_combined, handle_, other.handle(), detail::number(operation),
                                    detail::number(rule));
    }

    // Of all its subpaths, with the lines that close them.
    Result<double> length() const {
        double sum = 0;
        TOUCHUP_TRY(Result<>(touchup_path_get_length(handle_, &sum)));
        return sum;
    }

    // The places at these distances from its start. One call measures the path once for all of them.
    Result<std::vector<PathSample>> sample(Span<const double> distances) const {
        std::vector<PathSample> samples(distances.size());
        TOUCHUP_TRY(Result<>(touchup_path_sample(handle_, distances.data(), distances.size(), samples.data())));
        return samples;
    }

    Result<PathSample> sample_at(double distance) const {
        PathSample place{};
        TOUCHUP_TRY(Result<>(touchup_path_sample(handle_, &distance, 1, &place)));
        return place;
    }
};

} // namespace touchup
