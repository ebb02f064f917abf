#include "sim/flight/forces.hpp"

#include <span>

#include "sim/flight/drag_tables.hpp"

namespace truearc {
namespace {

constexpr double kGasConstant = 287.053;  // Of dry air, J/(kg·K).
constexpr double kHeatCapacityRatio = 1.4;
constexpr double kPoundPerSquareInch = 703.0696;  // In kg/m².

constexpr DragTable resample(std::span<const DragKnot> knots) {
  DragTable table{};
  std::size_t next = 1;
  for (std::size_t row = 0; row <= kLastDragRow; ++row) {
    const double mach = static_cast<double>(row) / kDragRowsPerMach;
    while (knots[next].mach < mach) ++next;
    const DragKnot& low = knots[next - 1];
    const DragKnot& high = knots[next];
    table[row].cd = low.cd + (high.cd - low.cd) * ((mach - low.mach) / (high.mach - low.mach));
    if (row > 0) table[row - 1].slope = table[row].cd - table[row - 1].cd;
  }
  return table;
}

constexpr DragTable kG1Table = resample(kG1Knots);
constexpr DragTable kG7Table = resample(kG7Knots);

}  // namespace

Forces forces_on(const Weapon& weapon, const Air& air) {
  const double density = air.pressure / (kGasConstant * air.temperature);
  const double speed_of_sound = std::sqrt(kHeatCapacityRatio * kGasConstant * air.temperature);
  Forces forces{.gravity = air.gravity * weapon.gravity_scale,
                .wind = air.wind,
                .thrust = weapon.thrust / weapon.mass,
                .thrust_along = weapon.thrust_along,
                .burn_time = weapon.burn_time,
                .homing = weapon.homing,
                .guidance = weapon.guidance,
                .tether_length = weapon.tether_length,
                .tether_rate = weapon.tether_stiffness / weapon.mass};
  switch (weapon.drag) {
    case Drag::kNone: break;
    case Drag::kLinear: forces.linear = weapon.damping / weapon.mass; break;
    case Drag::kQuadratic:
      forces.quadratic = density * weapon.cd * weapon.cross_section() / (2 * weapon.mass);
      break;
    case Drag::kG1:
    case Drag::kG7:
      forces.quadratic = std::numbers::pi / 8 * density / (kPoundPerSquareInch * weapon.bc);
      forces.table = weapon.drag == Drag::kG1 ? &kG1Table : &kG7Table;
      forces.rows_per_speed = kDragRowsPerMach / speed_of_sound;
      break;
  }
  return forces;
}

}  // namespace truearc
