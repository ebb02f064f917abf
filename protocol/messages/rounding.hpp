#pragma once

#include "sim/flight/launch.hpp"

/// Round first, then simulate: what a message carries as `float` is rounded before either side
/// uses it, so both work on the same numbers.
namespace truearc {

inline double rounded(double value) {
  // GCC 12's vectoriser drops a pair of conversions to float and back. It cannot drop this.
  const volatile auto narrow = static_cast<float>(value);
  return narrow;
}

inline Vec3 rounded(const Vec3& v) { return {rounded(v.x), rounded(v.y), rounded(v.z)}; }

inline Launch rounded(const Launch& launch) {
  return {launch.weapon,
          rounded(launch.from),
          rounded(launch.direction),
          rounded(launch.shooter_velocity),
          rounded(launch.power),
          rounded(launch.cook),
          launch.lock};
}

}  // namespace truearc
