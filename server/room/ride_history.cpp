#include "server/room/ride_history.hpp"

#include <algorithm>

#include "sim/match/match.hpp"

namespace truearc {

void RideHistory::add(double time, const Vec3& eye) {
  if (!samples_.empty() && time <= samples_.back().time) return;
  const Vec3 velocity =
      samples_.empty() ? Vec3{} : (eye - samples_.back().eye) / (time - samples_.back().time);
  std::erase_if(samples_,
                [&](const Sample& old) { return old.time < time - to_seconds(kHistory); });
  samples_.push_back({time, eye, velocity});
}

std::optional<Vec3> RideHistory::last_eye() const {
  return samples_.empty() ? std::nullopt : std::optional(samples_.back().eye);
}

// Players have been sent one more keyframe than there are samples, and hold that one.
std::optional<RideHistory::Sample> RideHistory::at(double time) const {
  if (samples_.size() < 2 || time < samples_.front().time) return std::nullopt;
  const Sample& last = samples_.back();
  if (time > last.time + to_seconds(kHistory)) return std::nullopt;
  time = std::min(time, 2 * last.time - samples_[samples_.size() - 2].time);
  const auto later = std::ranges::upper_bound(samples_, time, {}, &Sample::time);
  const Sample& next = later == samples_.end() ? last : *later;
  return Sample{time, next.eye + next.velocity * (time - next.time), next.velocity};
}

}  // namespace truearc
