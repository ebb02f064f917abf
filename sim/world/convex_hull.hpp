#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "sim/math/types.hpp"

namespace truearc {

/// Engines advise 255. This allows for exporters that name a whole drawn mesh.
inline constexpr std::size_t kMaxHullPoints = 100'000;

struct ConvexHull {
  std::vector<Vec3> vertices;
  std::vector<std::array<std::uint32_t, 3>> triangles;
};

/// The closed, outward-facing hull of finite points, to about a millionth of their extent, or
/// nothing if they lie in one plane. Throws std::invalid_argument beyond `kMaxHullPoints` distinct
/// points.
std::optional<ConvexHull> convex_hull(std::span<const Vec3> points);

}  // namespace truearc
