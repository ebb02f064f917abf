#pragma once

#include <optional>
#include <tuple>

#include "sim/world/world.hpp"

namespace truearc {

/// A point this near a face, in metres, is on it and counts as in front of it. So a shot fired
/// from a floor can leave it upward and cannot leave it downward, whatever the rounding.
inline constexpr double kOnFace = 1e-8;

/// No sweep touches a triangle from further than this outside its bounds, in metres. A line that
/// is nearly parallel to a face could otherwise meet its plane anywhere, and no cull would be safe.
inline constexpr double kBoundsMargin = 1e-5;

/// The line origin + fraction·delta.
struct Ray {
  Vec3 origin;
  Vec3 delta;

  [[nodiscard]] Vec3 at(double fraction) const { return origin + delta * fraction; }
};

/// Where a ray meets a triangle.
struct Crossing {
  double fraction = 0;
  /// Its place in the order: the fraction, plus a hair for a back face. Where one solid ends and
  /// the next begins, the entry then comes first, so rounding never opens a gap between them.
  double rank = 0;
  TriangleId triangle{};
  bool is_front = true;

  friend bool operator==(const Crossing&, const Crossing&) = default;
};

/// Every crossing of a ray follows this one.
inline constexpr Crossing kBeforeEveryCrossing{.rank = -1};

/// A point's rank. A sphere's is its fraction.
inline double point_rank(const Ray& ray, double fraction, bool is_front) {
  return is_front ? fraction : fraction + kOnFace / largest_component(ray.delta);
}

/// A shot into a corner meets two faces at once. The id picks one, so no tree's order can.
inline bool is_earlier(const Crossing& a, const Crossing& b) {
  return std::tie(a.rank, a.triangle) < std::tie(b.rank, b.triangle);
}

inline void keep_earlier(std::optional<Crossing>& best, const std::optional<Crossing>& other) {
  if (other && (!best || is_earlier(*other, *best))) best = other;
}

/// The deciding test for a point that moves along `ray`, from fraction 0 to `reach`.
///
/// It is watertight and counts nothing twice: a line through an edge or vertex that faces share
/// crosses exactly one of them, and a path cut into pieces cannot slip through at a cut.
std::optional<Crossing> sweep_point(const Ray& ray, double reach, const Triangle& triangle,
                                    TriangleId id);

/// The deciding test for a sphere whose centre moves along `ray`, from fraction 0 to 1: its first
/// touch of the face, an edge or a corner, from either side. A sphere that already touches the
/// triangle meets it at once if it is moving closer, and is free to leave.
std::optional<Crossing> sweep_sphere(const Ray& ray, double radius, const Triangle& triangle,
                                     TriangleId id);

/// The one of those two tests that fits `radius`.
inline std::optional<Crossing> sweep_triangle(const Ray& ray, double radius,
                                              const Triangle& triangle, TriangleId id,
                                              double reach = 1) {
  return radius > 0 ? sweep_sphere(ray, radius, triangle, id)
                    : sweep_point(ray, reach, triangle, id);
}

Vec3 nearest_on_triangle(const Vec3& point, const Triangle& triangle);

/// A face's normal, turned toward what has met that side. It has no negative zero.
inline Vec3 normal_of_side(const Vec3& normal, bool is_front) {
  return normal * (is_front ? 1.0 : -1.0) + Vec3{};
}

/// The unit normal of a contact, facing the point or sphere whose centre is at `centre`.
inline Vec3 contact_normal_on(const Triangle& face, bool is_front, const Vec3& centre,
                              double radius) {
  if (radius > 0) {
    const Vec3 offset = centre - nearest_on_triangle(centre, face);
    if (largest_component(offset) > kOnFace) return normalized(offset);
  }
  return normal_of_side(face.normal(), is_front);
}

}  // namespace truearc
