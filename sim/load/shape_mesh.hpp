#pragma once

// Triangles for the shapes that physics engines give by their sizes. Each is centred on the origin,
// with its axis along y, and faces outward. No size may be negative.

#include "sim/load/mesh_part.hpp"

namespace truearc {

/// A round shape has this many sides, which keeps its faces within 0.5% of its radius.
inline constexpr std::uint32_t kRoundSides = 48;

MeshPart box_mesh(const Vec3& size);
MeshPart sphere_mesh(double radius);
/// The convex hull of two spheres whose centres are `height` apart.
MeshPart capsule_mesh(double height, double bottom_radius, double top_radius);
MeshPart cylinder_mesh(double height, double bottom_radius, double top_radius);
/// A rectangle that faces +y.
MeshPart plane_mesh(double size_x, double size_z);

}  // namespace truearc
