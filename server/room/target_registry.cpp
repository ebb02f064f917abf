#include "server/room/target_registry.hpp"

#include <algorithm>

#include "server/room/input_queue.hpp"
#include "sim/flight/outline.hpp"
#include "sim/math/elementary.hpp"

namespace truearc {

TargetRegistry::TargetRegistry(const ServerGame& game, const Match& match, Sweeper& sweeper)
    : game_(game),
      match_(match),
      level_{game.world, match.objects(), sweeper},
      keyframe_rate_(game.keyframe_rate()) {}

TrackedTarget& TargetRegistry::add(TargetId id, const SpawnInfo& info, Instant now) {
  return tracked_.add(id, id, info, game_, level_, now);
}

TrackedTarget* TargetRegistry::find(TargetId id) {
  TrackedTarget* tracked = tracked_.find(id);
  return tracked != nullptr && (!tracked->left_at() || tracked->can_return(committed_at_))
             ? tracked
             : nullptr;
}

TrackedTarget* TargetRegistry::find_absent(const SpawnInfo& info, Instant now) {
  const auto found = std::ranges::find_if(tracked_, [&](const auto& entry) {
    const TrackedTarget& tracked = entry.second;
    return tracked.can_return(now) && tracked.name() == info.name &&
           (tracked.state() == TargetState::kSpectator) == (info.state == TargetState::kSpectator);
  });
  return found == tracked_.end() ? nullptr : &(*found).second;
}

TrackedTarget* TargetRegistry::add_for_host(TargetId id, const Vec3& eye, Instant now) {
  const auto count = std::ranges::count_if(tracked_, [](const auto& entry) {
    return entry.first >= kFirstHostTarget && !entry.second.left_at();
  });
  if (count >= std::ptrdiff_t{kMaxHostTargets}) return nullptr;
  const SpawnInfo info{.spawn = eye};
  TrackedTarget& tracked = add(id, info, now);
  if (tracked.left_at())
    tracked.start_afresh(info, now);  // It was removed since the last keyframe.
  return &tracked;
}

std::vector<const TrackedTarget*> TargetRegistry::present() const {
  std::vector<const TrackedTarget*> targets;
  for (const auto& [id, tracked] : tracked_) {
    if (!tracked.left_at()) targets.push_back(&tracked);
  }
  return targets;
}

void TargetRegistry::commit_next_keyframe(const ShotRegistry& shots, Instant now) {
  committed_at_ = now;
  dismount_from_lost_seats(now);
  forget_absent(now);
  const Instant before = keyframe_time();
  ++shown_.keyframe;
  in_match_.clear();
  shown_.poses.clear();
  shown_.places.clear();
  shown_.has_jumps = false;
  tracked_.for_each_fetched(
      std::mem_fn(&TrackedTarget::prefetch_poses), [&](TrackedTarget& tracked) {
        const TargetId id = tracked.id();
        const bool may_linger =
            id < kFirstHostTarget && in_match_.size() - shown_.poses.size() < kMaxAbsentPlayers;
        const bool was_shown = tracked.is_shown();
        tracked.commit(keyframe_time(), keyframe_time() - before, shots, may_linger);
        if (tracked.is_in_match()) in_match_.push_back(&tracked);
        if (was_shown && !tracked.is_shown()) vanished_at_[id] = now;
        if (tracked.is_shown()) shown_.poses.push_back(&tracked.replicated());
        shown_.has_jumps = shown_.has_jumps || (tracked.is_shown() && tracked.has_appeared());
      });
  for (TrackedTarget* tracked : in_match_) tracked->finish_commit(vehicle_of(*tracked));
  for (std::uint32_t index = 0; index < shown_.poses.size(); ++index) {
    const ReplicatedPose& pose = *shown_.poses[index];
    shown_.places.add(pose.eye, pose.eye, index);
  }
}

void TargetRegistry::list_revealed() {
  shown_.revealed.clear();
  for (const ReplicatedPose* pose : shown_.poses) {
    if (!pose->revealed_to.empty()) shown_.revealed.push_back({pose, pose->revealed_to});
  }
}

TrackedTarget* TargetRegistry::vehicle_of(const TrackedTarget& rider) {
  TrackedTarget* vehicle = rider.seat().is_taken() ? tracked_.find(rider.seat().vehicle) : nullptr;
  return vehicle == nullptr || vehicle->left_at() || !has_body(vehicle->state()) ? nullptr
                                                                                 : vehicle;
}

std::optional<Refusal> TargetRegistry::check_seat(TargetId rider, const Seat& seat) {
  if (!seat.is_taken()) return std::nullopt;
  const TrackedTarget* vehicle = find(seat.vehicle);
  if (vehicle == nullptr || vehicle->left_at() || !has_body(vehicle->state()))
    return Refusal::kBadSeat;
  if (seat.bone != kBodyFrame && raw(seat.bone) >= vehicle->body().bones().size())
    return Refusal::kBadSeat;
  const auto seat_of = [&](TargetId id) {
    const TrackedTarget* tracked = tracked_.find(id);
    return id == rider ? seat.vehicle : tracked == nullptr ? kNobody : tracked->seat().vehicle;
  };
  const auto is_grounded = [&](const auto& entry) { return has_ground(entry.first, seat_of); };
  if (!has_ground(rider, seat_of) || !std::ranges::all_of(tracked_, is_grounded))
    return Refusal::kBadSeat;
  return std::nullopt;
}

void TargetRegistry::dismount_from_lost_seats(Instant now) {
  for (auto& [id, tracked] : tracked_) {
    if (tracked.seat().is_taken() && vehicle_of(tracked) == nullptr) tracked.dismount(now);
  }
}

// One that is still in the match stays for another keyframe, in which every pose feed lets go of
// it. Beyond the limit, those that first joined longest ago go.
void TargetRegistry::forget_absent(Instant now) {
  std::erase_if(vanished_at_,
                [now](const auto& entry) { return now - entry.second > kLongestDelay; });
  const auto is_kept = [now](const auto& entry) { return entry.second.can_return(now); };
  auto surplus = std::ranges::count_if(tracked_, is_kept) - std::ptrdiff_t{kMaxAbsentPlayers};
  tracked_.erase_if([&](const TrackedTarget& tracked) {
    return tracked.left_at() && !tracked.is_in_match() &&
           (!tracked.can_return(now) || surplus-- > 0);
  });
}

bool TargetRegistry::is_in_sight(TargetId id, TargetId viewer, const Vec3& eye, LayerMask layer,
                                 Instant view_time, Instant world_time) const {
  const Target* target = match_.find_target(id);
  // The shooter may have seen one that has just gone, and a lock on that steers nothing.
  if (target == nullptr || target->departure() < to_seconds(view_time))
    return vanished_at_.contains(id);
  const double time = to_seconds(view_time);
  const TargetMotion motion = match_.objects().motion_at(*target, time);
  if (!motion.is_placed()) return false;
  bool is_seen = false;
  motion.for_each_part(time, [&](std::size_t /*index*/, const Part& part, const Transform& pose) {
    if (is_seen) return;
    const Outline outline(part.shape, pose, eye);
    is_seen = std::ranges::any_of(outline.samples(), [&](const Outline::Sample& sample) {
      return !level_.hides(viewer, id, {eye, sample.point - eye}, layer, time,
                           to_seconds(world_time));
    });
  });
  return is_seen;
}

bool TargetRegistry::is_in_cone(const Launch& launch, double cone, Instant view_time) const {
  const Target* target = match_.find_target(launch.lock);
  if (target == nullptr || cone >= kMaxSpread) return true;
  const double time = to_seconds(view_time);
  const TargetMotion motion = match_.objects().motion_at(*target, time);
  if (!motion.is_placed()) return true;
  const Vec3 aim = normalized(launch.direction);
  bool is_within_cone = false;
  motion.for_each_part(time, [&](std::size_t /*index*/, const Part& part, const Transform& pose) {
    const Vec3 middle = lerp(part.shape.bounds().min, part.shape.bounds().max, 0.5);
    const Vec3 sight = pose.point(middle) - launch.from;
    const double size = part.shape.reach_from(middle) / length(sight);
    const double angle = std::atan2(length(cross(aim, sight)), dot(aim, sight));
    is_within_cone |= size >= 1 || angle - std::asin(size) <= math::radians(cone);
  });
  return is_within_cone;
}

}  // namespace truearc
