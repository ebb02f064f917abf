#include "server/room/fire_validator.hpp"

#include <utility>

#include "protocol/messages/rounding.hpp"

namespace truearc {
namespace {

// How far a cook may be from the one that the server has timed, beyond half a round trip.
constexpr Duration kCookTolerance = std::chrono::milliseconds{100};

}  // namespace

Instant believed_time(const Fire& fire, const Match& match, const LinkTiming& link) {
  const Instant heard_until = match.now() - (link.now - link.heard_until);
  return std::max(fire.fire_time, heard_until - link.usual_delay());
}

std::optional<Refusal> FireValidator::check_and_cycle(const Fire& fire, const Weapon& weapon,
                                                      const Match& match, const LinkTiming& link,
                                                      const ClockSlip& slip) {
  if (fire.fire_time > match.next_tick_end() + kFireTimeLead + slip.recent()) {
    return Refusal::kBadTime;
  }
  const auto view = fire.view_time;
  if (view && (*view > fire.fire_time || *view + slip.recent() < view_time_)) {
    return Refusal::kBadViewTime;
  }
  const Instant believed = believed_time(fire, match, link);
  if (const Instant ready = cooldowns_.ready_time(weapon); believed < ready) {
    // The weapon went on cycling while the room's clock stood still.
    const Duration used = std::max(slip_used_, slip.total() - slip.recent()) + (ready - believed);
    if (used > slip.total()) return Refusal::kTooSoon;
    slip_used_ = used;
    cooldowns_.skip(ready - believed);
  }
  cooldowns_.note_shot(weapon, believed);
  view_time_ = std::max(view_time_, view.value_or(view_time_));
  return std::nullopt;
}

Instant FireValidator::space_out(Instant time, const Weapon& weapon) {
  time = std::max(time, late_shots_.ready_time(weapon));
  late_shots_.note_shot(weapon, time);
  return time;
}

bool CookTimer::check_throw(const Launch& launch, const Weapon& weapon, const LinkTiming& link,
                            Duration staleness) {
  if (!pin_ || pin_->weapon != launch.weapon) return launch.cook == 0;
  const Pin pin = *std::exchange(pin_, {});
  const Duration tolerance = kCookTolerance + link.allowed_round_trip() / 2;
  const double longest = to_seconds(link.now - pin.earliest + tolerance);
  const double shortest = to_seconds(link.heard_until - pin.latest - tolerance - staleness);
  const double whole_fuse = rounded(weapon.fuse.value_or(0));
  return launch.cook == 0 ||
         (launch.cook <= longest && launch.cook >= std::min(shortest, whole_fuse));
}

}  // namespace truearc
