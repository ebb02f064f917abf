#include "sim/flight/forces.hpp"

#include <algorithm>
#include <span>

#include "sim/flight/atmosphere.hpp"
#include "sim/flight/drag_tables.hpp"

namespace truearc {
namespace {

constexpr double kPoundPerSquareInch = 703.0696;  // In kg/m².

constexpr DragTable resample(std::span<const MachPoint> knots) {
  DragTable table{};
  std::size_t next = 1;
  for (std::size_t row = 0; row <= kLastDragRow; ++row) {
    const double mach = static_cast<double>(row) / kDragRowsPerMach;
    while (knots[next].mach < mach) ++next;
    const MachPoint& low = knots[next - 1];
    const MachPoint& high = knots[next];
    table[row].cd =
        low.value + (high.value - low.value) * ((mach - low.mach) / (high.mach - low.mach));
    if (row > 0) table[row - 1].slope = table[row].cd - table[row - 1].cd;
  }
  return table;
}

constexpr DragTable kG1Table = resample(kG1Knots);
constexpr DragTable kG7Table = resample(kG7Knots);

double value_at(std::span<const MachPoint> curve, double mach) {
  const auto high = std::ranges::upper_bound(curve, mach, {}, &MachPoint::mach);
  if (high == curve.begin()) return high->value;
  const auto low = high - 1;
  if (high == curve.end()) return low->value;
  return low->value + (high->value - low->value) * ((mach - low->mach) / (high->mach - low->mach));
}

/// The `quadratic` of a standard projectile.
double standard_drag(double density, double bc) {
  return std::numbers::pi / 8 * density / (kPoundPerSquareInch * bc);
}

double quadratic_drag(const Weapon& weapon, double density, double cd) {
  return density * cd * weapon.cross_section() / (2 * weapon.mass);
}

bool has_varying_drag(const Weapon& weapon, const Air& air) {
  if (weapon.drag == Drag::kNone || weapon.drag == Drag::kLinear) return false;
  return air.atmosphere != Atmosphere::kUniform ||
         (weapon.drag != Drag::kQuadratic && !weapon.drag_curve.empty());
}

}  // namespace

double VaryingDrag::rate(double speed, double height) const {
  const LocalAir local = air_at(air, height);
  const double mach = speed / local.speed_of_sound;
  if (weapon->drag == Drag::kQuadratic)
    return quadratic_drag(*weapon, local.density, weapon->cd) * speed;
  const double own = weapon->drag_curve.empty() ? weapon->bc : value_at(weapon->drag_curve, mach);
  if (weapon->drag == Drag::kTable) return quadratic_drag(*weapon, local.density, own) * speed;
  const double cd = weapon->drag == Drag::kG1 ? value_at(kG1Knots, mach) : value_at(kG7Knots, mach);
  return standard_drag(local.density, own) * speed * cd;
}

Forces forces_on(const Weapon& weapon, const Air& air) {
  Forces forces{.gravity = air.gravity * weapon.gravity_scale,
                .wind = air.wind,
                .thrust = weapon.thrust / weapon.mass,
                .thrust_along = weapon.thrust_along,
                .burn_time = weapon.burn_time,
                .homing = weapon.homing,
                .guidance = weapon.guidance,
                .tether_length = weapon.tether_length,
                .tether_rate = weapon.tether_stiffness / weapon.mass};
  if (air.latitude) forces.coriolis = earth_rotation(air) * -2;
  const LocalAir local = air_at(air, 0);
  if (has_varying_drag(weapon, air)) {
    forces.varying = {&weapon, air};
  } else if (weapon.drag == Drag::kLinear) {
    forces.linear = weapon.damping / weapon.mass;
  } else if (weapon.drag == Drag::kQuadratic) {
    forces.quadratic = quadratic_drag(weapon, local.density, weapon.cd);
  } else if (weapon.drag != Drag::kNone) {
    forces.quadratic = standard_drag(local.density, weapon.bc);
    forces.table = weapon.drag == Drag::kG1 ? &kG1Table : &kG7Table;
    forces.rows_per_speed = kDragRowsPerMach / local.speed_of_sound;
  }
  return forces;
}

}  // namespace truearc
