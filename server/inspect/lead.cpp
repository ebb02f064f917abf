#include "server/inspect/lead.hpp"

#include <algorithm>

#include "sim/flight/aim.hpp"
#include "sim/world/world_state.hpp"

namespace truearc {
namespace {

// Seconds. A velocity is measured from this long after a teleport, so that rounding leaves the jump
// out.
constexpr double kAfterTeleport = 1e-3;
// Seconds between a schedule's two solutions. A shot is most often fired within it.
constexpr double kScheduleSeconds = 0.1;

/// When the target last appeared or teleported, if that was after `from`. Otherwise `from`.
double steady_since(const Target& target, double from, double now) {
  double since = std::max(from, target.arrival() + kAfterTeleport);
  for (const Target::Key& key : target.keys_between(from, now)) {
    const double time = to_seconds(key.pose.time);
    if (key.pose.is_teleport && time <= now) since = std::max(since, time + kAfterTeleport);
  }
  return since;
}

}  // namespace

std::optional<TargetFix> take_fix(const Match& match, TargetId id) {
  const WorldState& state = match.objects();
  const Target* target = state.targets.find(id);
  if (target == nullptr || target->departure() != kInfinity) return std::nullopt;
  const double now = to_seconds(match.now());
  const TargetMotion motion = state.motion_at(*target, now);
  if (!motion.is_placed()) return std::nullopt;
  const Vec3& centre = target->centre();
  TargetFix fix{match.now(), motion.pose_at(now, target->centre_bone()).point(centre)};

  // The velocity is the whole body's, so that the sway of a clip is not led.
  const double since = steady_since(*target, now - kVelocitySeconds, now);
  const TargetMotion earlier = state.motion_at(*target, since);
  if (since < now && earlier.is_placed()) {
    const Vec3 moved = motion.pose_at(now).point(centre) - earlier.pose_at(since).point(centre);
    fix.velocity = Bounds{{}, {}}.widened(kMaxSpeed).nearest_to(moved / (now - since));
  }
  return fix;
}

std::optional<Lead> solve_lead(const Rules& rules, const World& world, const Launch& launch,
                               const TargetFix& fix, double delay) {
  const Vec3 at = fix.position_after(delay);
  if (at == launch.from || !is_within(at, kMaxCoordinate)) return std::nullopt;
  const auto solution = solve_aim(rules, world, {launch.weapon, launch.from, at, {}, fix.velocity});
  if (!solution) return std::nullopt;
  return Lead{solution->direction, fix.position_after(delay + solution->age), solution->age};
}

std::optional<LeadSchedule> LeadSchedule::solve(const Rules& rules, const World& world,
                                                const Launch& launch, const TargetFix& fix) {
  // A direction turns unevenly as a target passes close by, but a point at its distance does not.
  const auto aim_of = [&](const Lead& lead) {
    return lead.direction * distance(launch.from, lead.meeting);
  };
  const auto first = solve_lead(rules, world, launch, fix);
  if (!first) return std::nullopt;
  LeadSchedule schedule;
  schedule.time_ = fix.time;
  schedule.aim_ = aim_of(*first);
  if (const auto later = solve_lead(rules, world, launch, fix, kScheduleSeconds))
    schedule.rate_ = (aim_of(*later) - schedule.aim_) / kScheduleSeconds;
  return schedule;
}

Vec3 LeadSchedule::direction_at(Instant fire_time) const {
  return aim_ + rate_ * to_seconds(fire_time - time_);
}

}  // namespace truearc
