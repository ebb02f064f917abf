#include "sim/math/cone.hpp"

#include <algorithm>
#include <bit>

namespace truearc {
namespace {

// Normals nearer than this to being dependent are left to a smaller set.
constexpr double kLeastDeterminant = 1e-12;
constexpr double kRounding = 1e-12;

/// With one half-space active, which is usual, Cramer's rule comes to this.
Projection pushed_along(std::span<const HalfSpace> spaces, std::size_t index, const Vec3& v) {
  const HalfSpace& space = spaces[index];
  const double push = space.least - dot(space.normal, v) + 0.0;
  return {v + space.normal * push, 1, {index}, {push}};
}

/// Solves for two or three pushes by Cramer's rule, with the row of a missing normal as identity.
bool solve(std::span<const HalfSpace> spaces, const Vec3& v, Projection& result) {
  const auto normal = [&](std::size_t i) { return spaces[result.active[i]].normal; };
  const auto entry = [&](std::size_t i, std::size_t j) {
    return i == j ? 1 : std::max(i, j) < result.count ? dot(normal(i), normal(j)) : 0;
  };
  const auto lack = [&](std::size_t i) {
    return i < result.count ? spaces[result.active[i]].least - dot(normal(i), v) : 0;
  };
  const auto column = [&](std::size_t j) { return Vec3{entry(0, j), entry(1, j), entry(2, j)}; };
  const double determinant = dot(column(0), cross(column(1), column(2)));
  if (determinant < kLeastDeterminant) return false;

  result.vector = v;
  for (std::size_t i = 0; i < result.count; ++i) {
    const Vec3 others = cross(column((i + 1) % 3), column((i + 2) % 3));
    result.pushes[i] = dot({lack(0), lack(1), lack(2)}, others) / determinant;
    result.vector = result.vector + normal(i) * result.pushes[i];
  }
  return true;
}

// The nearest point is the only one that is inside all and is reached by pushing, never pulling.
inline bool is_nearest(std::span<const HalfSpace> spaces, const Vec3& v,
                       const Projection& projection) {
  const auto& [first, second, third] = projection.pushes;
  if (std::min(std::min(first, second), third) < 0) return false;
  const double push = std::max(std::max(first, second), third);
  const double rounding = kRounding * (largest_component(v) + push);
  return std::ranges::all_of(spaces, [&](const HalfSpace& space) {
    return dot(space.normal, projection.vector) >= space.least - rounding;
  });
}

}  // namespace

std::optional<Projection> project_into(std::span<const HalfSpace> spaces, const Vec3& v) {
  if (const Projection unmoved{v}; is_nearest(spaces, v, unmoved)) return unmoved;
  for (std::size_t index = 0; index < spaces.size(); ++index) {
    if (const Projection one = pushed_along(spaces, index, v); is_nearest(spaces, v, one))
      return one;
  }
  for (int size = 2; size <= 3; ++size) {
    for (unsigned set = 0; set < 1U << spaces.size(); ++set) {
      if (std::popcount(set) != size) continue;
      Projection projection;
      for (unsigned rest = set; rest != 0; rest &= rest - 1) {
        projection.active[projection.count++] = std::countr_zero(rest);
      }
      if (solve(spaces, v, projection) && is_nearest(spaces, v, projection)) return projection;
    }
  }
  return std::nullopt;
}

Projection project_onto_active(std::span<const HalfSpace> spaces, const Projection& earlier,
                               const Vec3& v) {
  if (earlier.count == 0) return {v};
  if (earlier.count == 1) return pushed_along(spaces, earlier.active[0], v);
  Projection projection = earlier;
  solve(spaces, v, projection);
  return projection;
}

}  // namespace truearc
