#include "sim/load/polygon.hpp"

#include <algorithm>

namespace truearc {
namespace {

/// Cuts off ears: convex corners whose triangle holds no other corner.
class EarClipper {
 public:
  EarClipper(std::span<const std::uint32_t> polygon, std::span<const Vec3> vertices)
      : ring_(polygon.begin(), polygon.end()), vertices_(vertices) {
    const Vec3 first = vertices[ring_[0]];
    for (std::size_t i = 1; i + 1 < ring_.size(); ++i) {
      normal_ = normal_ + cross(vertices[ring_[i]] - first, vertices[ring_[i + 1]] - first);
    }
  }

  void clip_all(std::vector<Corners>& triangles) {
    std::size_t at = 1;
    while (ring_.size() >= 3) {
      // A polygon with no area, or that crosses itself, may have no ear. Any corner will do then.
      for (std::size_t tries = 0; tries < ring_.size() && !is_ear(at); ++tries) {
        at = (at + 1) % ring_.size();
      }
      triangles.push_back(around(at));
      ring_.erase(ring_.begin() + static_cast<std::ptrdiff_t>(at));
      at %= ring_.size();
    }
  }

 private:
  [[nodiscard]] Corners around(std::size_t at) const {
    return {ring_[(at + ring_.size() - 1) % ring_.size()], ring_[at],
            ring_[(at + 1) % ring_.size()]};
  }

  [[nodiscard]] double turn(const Vec3& a, const Vec3& b, const Vec3& c) const {
    return dot(cross(b - a, c - a), normal_);
  }

  [[nodiscard]] bool is_ear(std::size_t at) const {
    const Corners corners = around(at);
    const Vec3& a = vertices_[corners[0]];
    const Vec3& b = vertices_[corners[1]];
    const Vec3& c = vertices_[corners[2]];
    return turn(a, b, c) > 0 && std::ranges::none_of(ring_, [&](std::uint32_t other) {
             const Vec3& p = vertices_[other];
             return p != a && p != b && p != c && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 &&
                    turn(c, a, p) >= 0;
           });
  }

  std::vector<std::uint32_t> ring_;
  std::span<const Vec3> vertices_;
  Vec3 normal_;
};

}  // namespace

void triangulate(std::span<const std::uint32_t> polygon, std::span<const Vec3> vertices,
                 std::vector<Corners>& triangles) {
  if (polygon.size() == 3) {
    triangles.push_back({polygon[0], polygon[1], polygon[2]});
  } else {
    EarClipper(polygon, vertices).clip_all(triangles);
  }
}

}  // namespace truearc
