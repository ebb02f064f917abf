#pragma once

#include "sim/flight/rules.hpp"

namespace truearc {

/// The air at one height, in SI units.
struct LocalAir {
  double temperature;
  double pressure;
  double density;
  double speed_of_sound;
};

LocalAir air_at(const Air& air, double height);

/// The Earth's angular velocity in the world's frame, or zero if the air has no latitude.
Vec3 earth_rotation(const Air& air);

}  // namespace truearc
