#pragma once

#include <cstdint>

#include "sim/math/vec3.hpp"

namespace truearc {

enum class TriangleId : std::uint32_t {};

/// Its front is the side from which a, b, c run anticlockwise.
struct Triangle {
  Vec3 a;
  Vec3 b;
  Vec3 c;

  /// Points to the front, and is twice the area long.
  [[nodiscard]] Vec3 area_vector() const { return cross(b - a, c - a); }
  [[nodiscard]] double area() const { return length(area_vector()) / 2; }
  /// It has no area, so no normal, and nothing can hit it.
  [[nodiscard]] bool is_degenerate() const { return area() == 0; }

  [[nodiscard]] Vec3 normal() const {
    const Vec3 direction = area_vector();
    return direction / length(direction);
  }

  [[nodiscard]] Bounds bounds() const {
    return {lowest(lowest(a, b), c), highest(highest(a, b), c)};
  }
};

}  // namespace truearc
