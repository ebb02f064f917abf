#pragma once

#include <optional>

#include "sim/world/crossing.hpp"

namespace truearc {

/// The deciding test for a sphere whose centre moves along `ray`, from fraction 0 to 1: its first
/// touch of the face, an edge or a corner, from either side. A sphere that already touches the
/// triangle meets it at once if it is moving closer, and is free to leave.
std::optional<Crossing> sweep_sphere(const Ray& ray, double radius, const Triangle& triangle,
                                     TriangleId id);

Vec3 nearest_on_triangle(const Vec3& point, const Triangle& triangle);

}  // namespace truearc
