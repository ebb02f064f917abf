#include "sim/flight/atmosphere.hpp"

#include <algorithm>

#include "sim/math/elementary.hpp"

namespace truearc {
namespace {

// J/(kg·K).
constexpr double kDryGasConstant = 287.053;
constexpr double kVapourGasConstant = 461.495;
constexpr double kHeatCapacityRatio = 1.4;

// The International Standard Atmosphere.
constexpr double kLapseRate = 0.0065;  // K/m.
constexpr double kPressureExponent = 5.255876;
constexpr double kLowestHeight = -5000;
constexpr double kTropopause = 11000;

constexpr double kEarthRotationRate = 7.2921159e-5;  // Radians a second.

// Tetens' formula.
double saturation_pressure(double temperature) {
  const double celsius = temperature - 273.15;
  return 610.78 * math::exp(std::numbers::ln10 * 7.5 * celsius / (celsius + 237.3));
}

}  // namespace

LocalAir air_at(const Air& air, double height) {
  double temperature = air.temperature;
  double pressure = air.pressure;
  if (air.atmosphere == Atmosphere::kStandard) {
    temperature -= kLapseRate * std::clamp(height, kLowestHeight, kTropopause);
    // Above the tropopause the temperature is constant, so the pressure falls exponentially.
    const double above = std::max(height - kTropopause, 0.0);
    pressure *= math::exp(kPressureExponent * (math::log(temperature / air.temperature) -
                                               kLapseRate * above / temperature));
  }
  const double vapour =
      air.humidity > 0 ? std::min(air.humidity * saturation_pressure(temperature), pressure) : 0;
  return {temperature, pressure,
          (pressure - vapour) / (kDryGasConstant * temperature) +
              vapour / (kVapourGasConstant * temperature),
          std::sqrt(kHeatCapacityRatio * kDryGasConstant * temperature)};
}

Vec3 earth_rotation(const Air& air) {
  if (!air.latitude) return {};
  const double angle = math::radians(*air.latitude);
  const Vec3 north = normalized(Vec3{air.north.x, 0, air.north.z});
  return (north * math::cos(angle) + Vec3{0, math::sin(angle), 0}) * kEarthRotationRate;
}

}  // namespace truearc
