#pragma once

#include <array>

#include "sim/flight/launch.hpp"

namespace truearc {

/// Launches whose `launch_impulse` and `launch_motion` are worked out in vector lanes, with the
/// same results to the bit. One at a time, their nine divisions are a third of a launch's cost.
class LaunchStrip {
 public:
  static constexpr std::size_t kCapacity = 32;

  /// What the kernel works on: a column for each number.
  struct Lanes {
    using Column = std::array<double, kCapacity>;
    using Columns = std::array<Column, 3>;

    alignas(64) Columns direction;
    Column strength;  ///< The impulse's length.
    Column mass;

    Columns impulse;
    Columns muzzle_velocity;
  };

  LaunchStrip();

  /// The launch must have passed `check_launch`.
  void set(std::size_t lane, const Weapon& weapon, const Launch& launch) {
    lanes_.direction[0][lane] = launch.direction.x;
    lanes_.direction[1][lane] = launch.direction.y;
    lanes_.direction[2][lane] = launch.direction.z;
    lanes_.strength[lane] = launch.power * weapon.impulse;
    lanes_.mass[lane] = weapon.mass;
  }
  void solve(std::size_t count);

  [[nodiscard]] Vec3 impulse(std::size_t lane) const { return load(lanes_.impulse, lane); }
  /// The impulse over the mass.
  [[nodiscard]] Vec3 muzzle_velocity(std::size_t lane) const {
    return load(lanes_.muzzle_velocity, lane);
  }

 private:
  static Vec3 load(const Lanes::Columns& columns, std::size_t lane) {
    return {columns[0][lane], columns[1][lane], columns[2][lane]};
  }

  Lanes lanes_{};
};

}  // namespace truearc
