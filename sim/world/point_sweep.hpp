#pragma once

#include <optional>

#include "sim/world/crossing.hpp"

namespace truearc {

/// The deciding test for a point that moves along `ray`, from fraction 0 to `reach`.
///
/// It is watertight and counts nothing twice: a line through an edge or vertex that faces share
/// crosses exactly one of them, and a path cut into pieces cannot slip through at a cut.
std::optional<Crossing> sweep_point(const Ray& ray, double reach, const Triangle& triangle,
                                    TriangleId id);

}  // namespace truearc
