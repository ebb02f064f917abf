#pragma once

#include <array>
#include <cstddef>

#include "sim/flight/rules.hpp"

namespace truearc {

/// Every knot of G1 and G7 lies on a multiple of Mach 0.025, so a table with rows that far apart
/// is the same curve and needs no search. Its last row, Mach 5, holds for all higher speeds.
inline constexpr double kDragRowsPerMach = 40;
inline constexpr std::size_t kLastDragRow = 200;

struct DragTable {
  std::array<double, kLastDragRow + 1> cd;
  std::array<double, kLastDragRow + 1> slope;  ///< To the next row.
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
};

Forces forces_on(const Weapon& weapon, const Air& air);

}  // namespace truearc
