#include "sim/flight/spin_drift.hpp"

#include <algorithm>

#include "sim/flight/atmosphere.hpp"
#include "sim/math/elementary.hpp"

namespace truearc {
namespace {

constexpr double kGrain = 64.79891e-6;
constexpr double kInch = 0.0254;
constexpr double kMillersSpeed = 2800 * 0.3048;
// Bullets have 1 to 5. Miller's rule grows without bound as the air thins or the twist tightens.
constexpr double kMostStability = 100;
// Within 10° of the vertical, where "right" has no meaning, the drift fades to nothing. This is the
// sine.
constexpr double kFadingTilt = 0.17364817766693033;

double power_of(double base, double exponent) {
  return base > 1e-300 ? math::exp(exponent * math::log(base)) : 0;
}

// Miller's rule.
double gyroscopic_stability(const Weapon& weapon, const LocalAir& air, double speed) {
  const double inches = weapon.diameter / kInch;
  const double twist = weapon.twist / weapon.diameter;
  const double length = weapon.length / weapon.diameter;
  const double upsetting = twist * twist * inches * inches * inches * length *
                           (1 + length * length) * air.pressure / 101325;
  const double steadying = 30 * weapon.mass / kGrain * power_of(speed / kMillersSpeed, 1.0 / 3) *
                           air.temperature / 288.15;
  return steadying < kMostStability * upsetting ? steadying / upsetting : kMostStability;
}

}  // namespace

Vec3 spin_drift_of(const Weapon& weapon, const Air& air, const Launch& launch) {
  if (air.pressure == 0) return {};
  const double stability = gyroscopic_stability(weapon, air_at(air, launch.from.y),
                                                launch.power * weapon.impulse / weapon.mass);
  const Vec3 ahead = normalized(launch.direction);
  const Vec3 right{-ahead.z, 0, ahead.x};
  return right / std::max(length(right), kFadingTilt) *
         std::copysign(1.25 * kInch * (stability + 1.2), weapon.twist);
}

double spin_drift_factor(double age) { return power_of(age, 1.83); }

}  // namespace truearc
