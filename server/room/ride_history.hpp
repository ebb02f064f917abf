#pragma once

#include <optional>
#include <vector>

#include "sim/math/types.hpp"

namespace truearc {

/// Where a rider's eye has been at the recent keyframes. The match forgets a vehicle as it dies,
/// while shots from its seats are still on their way. Times are seconds on the room's clock.
class RideHistory {
 public:
  struct Sample {
    double time;
    Vec3 eye;
    Vec3 velocity;
  };

  void add(double time, const Vec3& eye);
  void clear() { samples_.clear(); }

  [[nodiscard]] std::optional<Vec3> last_eye() const;
  /// Nothing for a time before the ride, or one at which its rider must have known of its end.
  [[nodiscard]] std::optional<Sample> at(double time) const;

 private:
  std::vector<Sample> samples_;  ///< Each with the velocity that led to it.
};

}  // namespace truearc
