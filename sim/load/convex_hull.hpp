#pragma once

#include <optional>
#include <span>

#include "sim/load/mesh_part.hpp"

namespace truearc {

/// Engines advise 255. This allows for exporters that name a whole drawn mesh.
inline constexpr std::size_t kMaxHullPoints = 100'000;

/// The closed, outward-facing hull of finite points, to about a millionth of their extent, or
/// nothing if they lie in one plane. Throws InputError beyond `kMaxHullPoints` distinct points.
std::optional<MeshPart> convex_hull(std::span<const Vec3> points);

}  // namespace truearc
