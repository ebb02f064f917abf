#include "server/room/origin_check.hpp"

#include <utility>

#include "protocol/transport/reliable.hpp"

namespace truearc {
namespace {

using namespace std::chrono_literals;

// An aim waits this long at most for the snapshot that its arc leaves with, at the default rate.
constexpr Duration kArcMargin = 50ms;
// A host's poses trail the player's own, so a teleport cuts off about this much of its path.
constexpr Duration kHostPoseDelay = 250ms;

bool has_same_aim(const Launch& a, const Launch& b) {
  return a.weapon == b.weapon && a.from == b.from && a.direction == b.direction;
}

}  // namespace

// An arc is a round trip old when it arrives, and has to last until the next but one.
Duration OriginCheck::note_arc(const Launch& launch, Instant aimed_at, Instant clock,
                               std::optional<Instant> view_time, const LinkTiming& link) {
  const Duration lifetime =
      link.allowed_round_trip() + tick_end(2, settings_.arc_rate) + kArcMargin;
  if (arcs_.size() == kMaxFireableArcs) arcs_.pop();
  const Instant posed_at = std::clamp(tracked_.path().first_pose_after(clock).value_or(aimed_at),
                                      aimed_at - link.allowed_round_trip() / 2, aimed_at);
  arcs_.push({launch, aimed_at, posed_at, lifetime, view_time});
  return lifetime;
}

void OriginCheck::note_former_path(MoveValidator path, std::uint32_t epoch,
                                   std::uint32_t delivery_mark, const LinkTiming& link) {
  if (former_paths_.size() == kMaxFormerPaths) former_paths_.pop_front();
  former_paths_.push_back(
      {std::move(path), epoch, delivery_mark, link.now + link.usual_delay() + kTeleportResending});
}

void OriginCheck::note_delivery(std::uint32_t messages_delivered, Instant now) {
  for (FormerPath& former : former_paths_) {
    if (lead(messages_delivered, former.delivery_mark) < 0) continue;
    former.known_by = std::min(former.known_by, now + kOriginGrace);
  }
}

void OriginCheck::extend_former_path(const TimedPose& pose, std::uint32_t epoch, Instant now) {
  const auto former =
      std::ranges::find(former_paths_.rbegin(), former_paths_.rend(), epoch, &FormerPath::epoch);
  if (former != former_paths_.rend()) former->path.move_to(pose.eye, now, pose.clock);
}

// A player's own poses wait for its shots, so the latest of them tell when it fired. But an earlier
// shot that was resent brings its poses late, so the silence of the link counts too, as long as the
// player has got no further than it could in the arc's time. A host's poses come by another way,
// and leave only that silence to go by.
Instant OriginCheck::fired_after(const SentArc& arc, Duration age, const LinkTiming& link) const {
  if (tracked_.is_posed_by_host()) return link.heard_until;
  const MoveValidator& path = tracked_.path();
  const Instant posed_at = path.last_pose_by(link.now - kOriginGrace);
  return path.could_have_come_from(arc.launch.from, age) ? std::min(posed_at, link.heard_until)
                                                         : posed_at;
}

OriginCheck::Window OriginCheck::window_for(const Fire& fire, const LinkTiming& link) const {
  const Launch& launch = fire.launch;
  const Instant view_time = fire.view_time.value_or(fire.fire_time);
  const auto remembered = [now = tracked_.level().now()](Instant time) {
    return std::max(to_seconds(time), now - to_seconds(kHistory));
  };
  const Duration one_way = link.allowed_round_trip() / 2;
  const bool is_hosts = tracked_.is_posed_by_host();
  const Duration grace = kOriginGrace + (is_hosts ? one_way : Duration{});
  for (std::size_t left = arcs_.size(); left > 0; --left) {
    const SentArc& arc = arcs_[left - 1];
    const Duration age = arc.lifetime + one_way;
    if (has_same_aim(arc.launch, launch) && fired_after(arc, age, link) <= arc.aimed_at + age) {
      const Instant made_at = is_hosts ? std::min(arc.aimed_at, link.heard_until) : arc.posed_at;
      return {made_at - grace, link.heard_until, age,
              remembered(arc.view_time.value_or(view_time))};
    }
  }
  return {(is_hosts ? link.heard_until : link.now) - grace,
          link.heard_until,
          {},
          remembered(view_time)};
}

bool OriginCheck::has_seat_velocity(const Launch& launch, const Window& window) const {
  const WorldState& state = tracked_.level().state();
  const Vec3 carried = has_body(tracked_.state())
                           ? state.vehicle_velocity(tracked_.id(), launch.from, window.view_time)
                           : state.seat_velocity(tracked_.seat(), launch.from, window.view_time);
  const auto is_like = [&](const Vec3& velocity) {
    return distance(launch.shooter_velocity, velocity) <= tolerance_around(velocity);
  };
  const auto lost_seat = tracked_.lost_seat_at(window.view_time);
  return launch.shooter_velocity == Vec3{} || is_like(carried) ||
         (lost_seat && is_like(lost_seat->velocity));
}

bool OriginCheck::is_velocity_allowed(const Launch& launch, const Window& window) const {
  const auto allowed_it = [&](const FormerPath& former) {
    return window.heard_until <= former.known_by &&
           former.path.limits().allows(launch.shooter_velocity);
  };
  return tracked_.path().limits().allows(launch.shooter_velocity) ||
         std::ranges::any_of(former_paths_, allowed_it) || has_seat_velocity(launch, window);
}

OriginCheck::Finding OriginCheck::check(const Launch& launch, const Window& window) const {
  Refusal refusal = Refusal::kBadEye;
  const auto offset_from = [&](const MoveValidator& path) {
    const auto offset = path.offset_from_path(launch.from, window.since);
    if (!offset || path.has_moved_at(launch.shooter_velocity, window.since)) return offset;
    refusal = Refusal::kBadVelocity;
    return std::optional<double>();
  };
  const auto lost_seat = tracked_.lost_seat_at(window.view_time);
  const std::optional<Vec3> seated_eye =
      lost_seat ? lost_seat->eye : tracked_.seated_eye_at(window.view_time);
  if (seated_eye && distance(*seated_eye, launch.from) <= kSeatReach &&
      !tracked_.level().stops_player(tracked_.id(), *seated_eye, launch.from)) {
    if (has_seat_velocity(launch, window))
      return {std::nullopt, distance(*seated_eye, launch.from)};
    refusal = Refusal::kBadVelocity;
  }
  const auto own_offset = tracked_.seat().is_taken() ? std::nullopt : offset_from(tracked_.path());
  if (own_offset) return {std::nullopt, *own_offset};
  for (const FormerPath& former : former_paths_) {
    if (window.heard_until > former.known_by) continue;
    auto offset = offset_from(former.path);
    if (!offset && tracked_.is_posed_by_host()) {
      offset = former.path.offset_from_end(launch.from, kHostPoseDelay);
    }
    if (offset) return {std::nullopt, *offset};
  }
  return {refusal};
}

}  // namespace truearc
