#pragma once

#include <array>
#include <cstdint>

#include "sim/world/crossing.hpp"

namespace truearc {

/// Pairs of a ray and a triangle, for which `sweep_point` is worked out in vector lanes, with the
/// same result to the bit.
class PointStrip {
 public:
  static constexpr std::size_t kCapacity = 64;

  /// What the kernel works on: a column for each number, and a bit of each mask for each pair.
  struct Lanes {
    using Column = std::array<double, kCapacity>;
    using Columns = std::array<Column, 3>;

    alignas(64) Columns origin;
    Columns delta;
    std::array<Columns, 3> corners;

    Columns normal;
    Column fraction;
    Column rank;
    std::uint64_t crosses;
    std::uint64_t is_front;
    std::uint64_t is_on_edge;  ///< Within rounding. Only the scalar test can tell.
  };

  void set(std::size_t pair, const Ray& ray, const Vec3& a, const Vec3& b, const Vec3& c) {
    const auto store = [pair](Lanes::Columns& columns, const Vec3& value) {
      columns[0][pair] = value.x;
      columns[1][pair] = value.y;
      columns[2][pair] = value.z;
    };
    store(lanes_.origin, ray.origin);
    store(lanes_.delta, ray.delta);
    store(lanes_.corners[0], a);
    store(lanes_.corners[1], b);
    store(lanes_.corners[2], c);
  }
  /// Sweeps the first `count` pairs, from fraction 0 to 1. Returns a bit for each that crosses.
  std::uint64_t sweep(std::size_t count);

  // Of a pair that crosses.
  [[nodiscard]] Crossing crossing(std::size_t pair, TriangleId id) const {
    return {lanes_.fraction[pair], lanes_.rank[pair], id, (lanes_.is_front >> pair & 1U) != 0};
  }
  [[nodiscard]] double rank(std::size_t pair) const { return lanes_.rank[pair]; }
  [[nodiscard]] Vec3 normal(std::size_t pair) const { return load(lanes_.normal, pair); }

 private:
  static Vec3 load(const Lanes::Columns& columns, std::size_t pair) {
    return {columns[0][pair], columns[1][pair], columns[2][pair]};
  }

  Lanes lanes_{};
};

}  // namespace truearc
