// Quickhull, deciding every side of a plane in whole numbers. So the hull is closed whatever the
// points, and the same on every platform, which a library working in floating point cannot promise.

#include "sim/world/convex_hull.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <stdexcept>
#include <string>
#include <utility>

namespace truearc {
namespace {

/// Points are rounded to this many steps across, so that a triple product fits 63 bits.
constexpr double kGridSteps = 1U << 20U;
/// Rounding alone can lift a point this many steps off the plane of three others.
constexpr double kFlatSteps = 4;

using Corners = std::array<std::uint32_t, 3>;
using GridPoint = std::array<std::int64_t, 3>;

GridPoint minus(const GridPoint& a, const GridPoint& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

GridPoint normal_of(const GridPoint& a, const GridPoint& b, const GridPoint& c) {
  const GridPoint u = minus(b, a);
  const GridPoint v = minus(c, a);
  return {u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]};
}

double length_of(const GridPoint& v) {
  return length({static_cast<double>(v[0]), static_cast<double>(v[1]), static_cast<double>(v[2])});
}

class Quickhull {
 public:
  explicit Quickhull(std::span<const Vec3> points) {
    Bounds bounds;
    for (const Vec3& point : points) bounds.add(point);
    const double extent = largest_component(bounds.max - bounds.min);
    if (points.empty() || extent == 0 || !std::isfinite(extent)) return;
    std::map<GridPoint, Vec3> distinct;
    for (const Vec3& point : points) {
      const Vec3 steps = (point - bounds.min) / extent * kGridSteps;
      distinct.try_emplace({std::llround(steps.x), std::llround(steps.y), std::llround(steps.z)},
                           point);
      if (distinct.size() > kMaxHullPoints) {
        throw std::invalid_argument("its convex hull is of more than " +
                                    std::to_string(kMaxHullPoints) + " points");
      }
    }
    for (const auto& [rounded, point] : distinct) {
      grid_.push_back(rounded);
      points_.push_back(point);
    }
  }

  std::optional<ConvexHull> build() && {
    if (grid_.size() < 4 || !add_tetrahedron()) return std::nullopt;
    for (std::size_t facet = 0; facet < facets_.size(); ++facet) {
      if (!facets_[facet].outside.empty()) add_farthest_point(facet);
    }
    ConvexHull hull;
    std::map<std::uint32_t, std::uint32_t> renumbered;
    for (const Facet& facet : facets_) {
      if (facet.is_removed) continue;
      for (std::uint32_t& corner : hull.triangles.emplace_back(facet.corners)) {
        const auto next = static_cast<std::uint32_t>(hull.vertices.size());
        const auto [entry, is_new] = renumbered.try_emplace(corner, next);
        if (is_new) hull.vertices.push_back(points_[corner]);
        corner = entry->second;
      }
    }
    return hull;
  }

 private:
  using Edge = std::pair<std::uint32_t, std::uint32_t>;
  using Indices = std::vector<std::uint32_t>;

  struct Facet {
    Corners corners;
    GridPoint normal;
    Indices outside;  ///< Points in front of it. A point is in at most one such list.
    bool is_removed = false;

    [[nodiscard]] std::array<Edge, 3> edges() const {
      return {{{corners[0], corners[1]}, {corners[1], corners[2]}, {corners[2], corners[0]}}};
    }
  };

  [[nodiscard]] Facet facet_of(std::uint32_t a, std::uint32_t b, std::uint32_t c) const {
    return {{a, b, c}, normal_of(grid_[a], grid_[b], grid_[c])};
  }

  /// How far a point is in front of a facet, times the length of its normal.
  [[nodiscard]] std::int64_t height(const Facet& facet, std::uint32_t point) const {
    const GridPoint offset = minus(grid_[point], grid_[facet.corners[0]]);
    return std::inner_product(offset.begin(), offset.end(), facet.normal.begin(), std::int64_t{0});
  }

  /// Ties go to the last in the grid's order, which is a corner of all that tie.
  template <typename Measure>
  static std::uint32_t farthest(const Indices& points, Measure measure) {
    return std::ranges::max(points, {},
                            [&](auto point) { return std::pair(measure(point), point); });
  }

  /// Returns false if the points are flat.
  bool add_tetrahedron() {
    Indices all(grid_.size());
    std::iota(all.begin(), all.end(), 0);
    const std::uint32_t a = 0;
    std::uint32_t b = farthest(all, [&](auto p) { return length_of(minus(grid_[p], grid_[a])); });
    std::uint32_t c = farthest(all, [&](auto p) { return length_of(facet_of(a, b, p).normal); });
    const Facet base = facet_of(a, b, c);
    const std::uint32_t d = farthest(all, [&](auto p) { return std::abs(height(base, p)); });
    const auto rise = static_cast<double>(height(base, d));
    if (std::abs(rise) <= kFlatSteps * length_of(base.normal)) return false;
    if (rise > 0) std::swap(b, c);
    add_facet(a, b, c);
    add_cone({{b, a}, {c, b}, {a, c}}, d);
    share_out(all, 0);
    return true;
  }

  void add_facet(std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    facets_.push_back(facet_of(a, b, c));
    for (const Edge& edge : facets_.back().edges()) owners_[edge] = facets_.size() - 1;
  }

  void add_cone(const std::vector<Edge>& rim, std::uint32_t apex) {
    for (const auto& [from, to] : rim) add_facet(from, to, apex);
  }

  /// Gives each point to the first facet from `first` on that it is in front of.
  void share_out(const Indices& points, std::size_t first) {
    for (const std::uint32_t point : points) {
      const auto facets = std::span(facets_).subspan(first);
      const auto found = std::ranges::find_if(
          facets, [&](const Facet& facet) { return height(facet, point) > 0; });
      if (found != facets.end()) found->outside.push_back(point);
    }
  }

  /// Replaces the facets that the point is in front of by a cone from their horizon to it.
  void add_farthest_point(std::size_t start) {
    const std::uint32_t apex =
        farthest(facets_[start].outside, [&](auto p) { return height(facets_[start], p); });
    std::vector<Edge> horizon;
    Indices orphans;
    std::vector<std::size_t> pending{start};
    facets_[start].is_removed = true;
    while (!pending.empty()) {
      Facet& facet = facets_[pending.back()];
      pending.pop_back();
      for (const std::uint32_t point : std::exchange(facet.outside, {})) orphans.push_back(point);
      for (const auto& [from, to] : facet.edges()) {
        const std::size_t neighbour = owners_.at({to, from});
        if (facets_[neighbour].is_removed) continue;
        if (height(facets_[neighbour], apex) > 0) {
          facets_[neighbour].is_removed = true;
          pending.push_back(neighbour);
        } else {
          horizon.emplace_back(from, to);
        }
      }
    }
    const std::size_t first = facets_.size();
    add_cone(horizon, apex);
    share_out(orphans, first);
  }

  std::vector<GridPoint> grid_;
  std::vector<Vec3> points_;
  std::vector<Facet> facets_;
  std::map<Edge, std::size_t> owners_;  ///< The latest facet to have each directed edge.
};

}  // namespace

std::optional<ConvexHull> convex_hull(std::span<const Vec3> points) {
  return Quickhull(points).build();
}

}  // namespace truearc
