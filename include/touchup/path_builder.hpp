// Paths, step by step.

#pragma once

#include <limits>
#include <optional>

#include "path.hpp"

namespace touchup {

// Collects a path step by step. Path::create and the drawing calls take it as a PathData, and check it.
class PathBuilder {
  public:
    PathBuilder &move_to(Point to) {
        start_ = to;
        return add(Verb::Move, {to});
    }
    PathBuilder &line_to(Point to) {
        return add(Verb::Line, {to});
    }
    PathBuilder &quad_to(Point control, Point to) {
        return add(Verb::Quad, {control, to});
    }
    PathBuilder &cubic_to(Point first, Point second, Point to) {
        return add(Verb::Cubic, {first, second, to});
    }

    // Rounds a corner, as `arcTo` does on an HTML canvas: see Path::corner_arc. If it fails, whatever takes this
    // builder gives its error, until `clear`.
    PathBuilder &arc_to(Point corner, Point towards, double radius) {
        const Result<> added = add_arc(corner, towards, radius);
        if (added || failure_) return *this;
        failure_.emplace(added.status(), std::string("arc_to: ") + added.error().what());
        // So that the C API refuses the arrays too.
        return line_to({std::numeric_limits<double>::quiet_NaN(), 0});
    }

    PathBuilder &close() {
        return add(Verb::Close, {});
    }

    // Keeps the memory, for the next path.
    void clear() noexcept {
        verbs_.clear(), points_.clear(), failure_.reset();
    }

    operator PathData() const noexcept {
        return {points_, verbs_, false, failure_ ? &*failure_ : nullptr};
    }

  private:
    PathBuilder &add(Verb verb, std::initializer_list<Point> points) {
        verbs_.push_back(verb);
        points_.insert(points_.end(), points);
        return *this;
    }

    Result<> add_arc(Point corner, Point towards, double radius) {
        if (points_.empty()) return Error(Status::InvalidArgument, "the path must start with a move");
        const Point from = verbs_.back() == Verb::Close ? start_ : points_.back();
        const auto arc = Path::corner_arc(from, corner, towards, radius);
        TOUCHUP_TRY(arc);
        const auto verbs = arc->verbs();
        const auto points = arc->points();
        TOUCHUP_TRY(verbs);
        TOUCHUP_TRY(points);
        // Without its move.
        verbs_.insert(verbs_.end(), verbs->begin() + 1, verbs->end());
        points_.insert(points_.end(), points->begin() + 1, points->end());
        return {};
    }

    std::vector<Verb> verbs_;
    std::vector<Point> points_;
    // Of the present subpath.
    Point start_{};
    std::optional<Error> failure_;
};

} // namespace touchup
