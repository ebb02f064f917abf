#pragma once

#include <span>

#include "sim/world/bvh.hpp"

/// How triangles are stored in a tree's leaves.
namespace truearc {

inline std::array<float, 3> to_floats(const Vec3& v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

/// A lattice's step for a length, with a few to spare for rounding outward.
inline float step_across(double length) {
  constexpr double kShortest = 1e-6;
  return static_cast<float>(std::max(length, kShortest) / (kLatticeSteps - 4));
}

// These fill the coordinates of a blank leaf, measured from `centre`.
void fill_leaf(BvhLeaf& leaf, std::span<const Triangle> triangles, const Vec3& centre);
void fill_leaf(PackedLeaf& leaf, std::span<const Triangle> triangles, const Vec3& centre);

}  // namespace truearc
