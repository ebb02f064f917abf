#pragma once

#include <array>
#include <cstddef>

#include "sim/flight/rules.hpp"

namespace truearc {

/// Every knot of G1 and G7 lies on a multiple of Mach 0.025, so a table with rows that far apart
/// is the same curve and needs no search. Its last row, Mach 5, holds for all higher speeds.
inline constexpr double kDragRowsPerMach = 40;
inline constexpr std::size_t kLastDragRow = 200;

struct alignas(16) DragRow {
  double cd;
  double slope;  ///< To the next row.
};
using DragTable = std::array<DragRow, kLastDragRow + 1>;

/// The k of `Forces`, for drag that follows a curve of the weapon's own or changes with height.
struct VaryingDrag {
  [[nodiscard]] double rate(double speed, double height) const;

  const Weapon* weapon;
  Air air;
};

/// The forces on one weapon's projectiles, for each kilogram. With u = v - wind:
///
///     dv/dt = gravity - k·u,    k = linear + quadratic·|u|·Cd(|u|)
struct Forces {
  Vec3 gravity;
  Vec3 wind;
  double linear = 0;
  double quadratic = 0;
  const DragTable* table = nullptr;  ///< Without one, Cd is 1.
  double rows_per_speed = 0;
  std::optional<VaryingDrag> varying;  ///< In place of the last four.

  // These add to gravity.
  double thrust = 0;  ///< Until `burn_time`.
  ThrustAlong thrust_along = ThrustAlong::kAim;
  double burn_time = 0;
  double homing = 0;  ///< The most that guidance pulls.
  Guidance guidance = Guidance::kProportional;
  double tether_length = 0;
  double tether_rate = 0;        ///< Toward the row's anchor, for each metre of stretch.
  std::optional<Vec3> coriolis;  ///< -2Ω. Its cross product with the velocity is an acceleration.

  /// Whether they depend on how each projectile was launched.
  [[nodiscard]] bool is_powered() const { return thrust > 0 || homing > 0 || tether_rate > 0; }
  [[nodiscard]] bool add_to_gravity() const { return is_powered() || coriolis; }
};

/// The weapon must outlive them.
Forces forces_on(const Weapon& weapon, const Air& air);

}  // namespace truearc
