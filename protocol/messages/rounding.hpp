#pragma once

#include "sim/flight/launch.hpp"

/// Round first, then simulate: what a message carries as `float` is rounded before either side
/// uses it, so both work on the same numbers.
namespace truearc {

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
