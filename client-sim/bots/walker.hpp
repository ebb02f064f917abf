#pragma once

#include <optional>

#include "sim/math/random.hpp"
#include "sim/world/sweeper.hpp"

namespace truearc {

/// Wanders over a level's floors, and turns at walls and drops.
class Walker {
 public:
  Walker(Sweeper& level, std::uint64_t seed) : level_(level), random_(seed) {}

  /// Where an eye at `eye` is after `seconds`. It never moves faster than `speed`.
  Vec3 walk(const Vec3& eye, double speed, double seconds);

 private:
  [[nodiscard]] std::optional<Vec3> step(const Vec3& eye, double length);

  Sweeper& level_;
  Random random_;
  Vec3 heading_ = random_.heading(0, 0);
};

}  // namespace truearc
