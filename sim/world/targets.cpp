#include "sim/world/targets.hpp"

#include <atomic>
#include <utility>

#include "sim/world/target_motion.hpp"

namespace truearc {
namespace {

// Seconds.
constexpr double kUsualLag = 0.22;
constexpr double kUsualPoseInterval = 0.034;

}  // namespace

// Revisions only spare `freeze` its work, so their order among threads changes no result.
void Targets::note_obstacle_change(double time) {
  static std::atomic<std::uint64_t> last_revision = 0;
  revision_ = last_revision.fetch_add(1, std::memory_order_relaxed) + 1;
  obstacles_still_since_ = std::max(obstacles_still_since_, time);
}

void Targets::note_seat(const Target& rider, Seat seat) {
  has_had_riders_ = has_had_riders_ || seat.is_taken();
  const bool bears_obstacle = rider.body().is_obstacle || rider.carries_obstacle;
  for (std::size_t depth = 0; depth < kMaxVehicleDepth && seat.is_taken(); ++depth) {
    Target* vehicle = find(seat.vehicle);
    if (vehicle == nullptr) break;
    vehicle->is_vehicle = true;
    vehicle->carries_obstacle = vehicle->carries_obstacle || bears_obstacle;
    seat = vehicle->last_pose().seat;
  }
}

bool Targets::add(Target target) {
  const TargetId id = target.id();
  if (id == kNobody || targets_.size() == kMaxTargets || find(id) != nullptr) return false;
  invalidate();
  if (!targets_.empty()) target.share_body_with(*find(targets_.ids().back()));
  const Target& added = targets_.add(id, std::move(target));
  latest_pose_ = std::max(latest_pose_, added.last_pose().time);
  note_seat(added, added.last_pose().seat);
  obstacle_count_ += added.body().is_obstacle ? 1 : 0;
  if (added.body().is_obstacle || added.has_ridden()) {
    note_obstacle_change(std::max(added.arrival(), added.still_since()));
  }
  return true;
}

bool Targets::move(TargetId id, const Keyframe& pose) {
  Target* target = find(id);
  if (target == nullptr) return false;
  const bool changes_seat = pose.seat != target->last_pose().seat;
  const bool replaces = pose.time == target->last_pose().time;
  if (!target->add_pose(pose)) return false;
  if (tick_.from == -kInfinity) invalidate();
  boxes_until_ = -kInfinity;
  next_past_change_ = std::min(next_past_change_, to_seconds(pose.time));
  has_teleport_ahead_ |= pose.is_teleport;
  latest_pose_ = std::max(latest_pose_, pose.time);
  note_seat(*target, pose.seat);
  const bool has_moved = replaces || target->still_since() == to_seconds(pose.time);
  if (changes_seat || (has_moved && (target->body().is_obstacle || target->carries_obstacle))) {
    note_obstacle_change(to_seconds(pose.time));
  }
  return true;
}

void Targets::remove(TargetId id) {
  const Target* gone = find(id);
  if (gone == nullptr) return;
  const auto dismount = [&](Keyframe& pose) {
    if (pose.seat.vehicle != id) return;
    const double time = to_seconds(pose.time);
    const PoseInterval vehicle = gone->interval_at(time);
    const Transform seat = gone->body().skeleton ? gone->bones_in(vehicle).axes_of(
                                                       pose.seat.bone, vehicle.share_at(time))
                                                 : Transform{};
    const Transform place = vehicle.pose_at(time).after(seat).after(
        Transform::from_parts(pose.position, pose.rotation));
    pose.position = within_world(place.origin);
    pose.rotation = place.rotation();
    pose.seat = vehicle.from().seat;
  };
  if (gone->body().is_obstacle) {
    --obstacle_count_;
    vacated_.push_back(bounds_of(*gone, std::nullopt));
  }
  if (gone->body().is_obstacle || gone->is_vehicle || gone->has_ridden())
    note_obstacle_change(present_);
  if (gone->is_vehicle) {
    for (auto& [rider_id, rider] : targets_) {
      if (rider.has_ridden() && rider_id != id) rider.revise_poses(dismount);
    }
  }
  invalidate();
  targets_.take(id);
}

Keyframe Targets::pose_of(const Target& target, double time) {
  const PoseInterval interval = target.interval_at(time);
  Keyframe pose = interval.share_at(time) < 0.5 ? interval.from() : interval.to();
  if (interval.velocity() != Vec3{} || interval.spin() != Vec3{}) {
    const Transform place = interval.pose_at(time);
    pose.position = place.origin;
    pose.rotation = place.rotation();
  }
  pose.time = kDistantPast;
  pose.is_teleport = false;
  return pose;
}

void Targets::freeze(const Targets& source) {
  const double time = source.present_;
  const bool is_current =
      frozen_ && frozen_->first == source.revision_ &&
      (frozen_->second == time || !source.has_obstacle_moved_since(frozen_->second));
  if (is_current) return;
  frozen_ = {source.revision_, time};
  const auto is_wanted = [time](const Target& target) {
    return target.departure() > time &&
           (target.body().is_obstacle || target.is_vehicle || target.has_ridden());
  };
  targets_.erase_if([&](const Target& copy) {
    const Target* original = source.find(copy.id());
    return original == nullptr || !is_wanted(*original) || original->body() != copy.body();
  });
  for (const auto& [id, original] : source.targets_) {
    if (!is_wanted(original)) continue;
    Target& copy =
        original.is_mover() ? targets_.at(id) : targets_.add(id, id, original.body(), Keyframe{});
    copy.stand_at(pose_of(original, time));
    copy.is_vehicle = original.is_vehicle;
  }
  obstacle_count_ = source.obstacle_count_;
  has_had_riders_ = source.has_had_riders_;
  latest_pose_ = kDistantPast;
  invalidate();
  prepare(0, 0, {});
}

bool Targets::can_seat(TargetId rider, TargetId vehicle) const {
  const auto vehicle_of = [&](TargetId id) {
    const Target* target = find(id);
    return id == rider ? vehicle : target == nullptr ? kNobody : target->last_pose().seat.vehicle;
  };
  return has_ground(rider, vehicle_of) && std::ranges::all_of(targets_, [&](const auto& entry) {
           return !entry.second.has_ridden() || has_ground(entry.first, vehicle_of);
         });
}

bool Targets::is_still(const Target& target, double from, double to) const {
  const Target* at = &target;
  for (std::size_t depth = 0; depth <= kMaxVehicleDepth && at != nullptr && at->is_still(from, to);
       ++depth) {
    const Seat seat = at->seat_at(from);
    if (!seat.is_taken()) return true;
    at = find(seat.vehicle);
  }
  return false;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as vehicles are stacked.
Bounds Targets::bounds_of(const Target& target, std::optional<Span> span, std::size_t depth) const {
  Bounds bounds = span ? target.bounds(span->from, span->to) : target.trail();
  if (!target.has_ridden() || depth == kMaxVehicleDepth) return bounds;
  // Each run of keyframes in one seat adds the box of its vehicle.
  Seat seat;
  double offset = 0;
  const auto add_run = [&] {  // NOLINT(misc-no-recursion)
    const Target* vehicle = seat.is_taken() ? find(seat.vehicle) : nullptr;
    if (vehicle == nullptr) return;
    const double arm = raw(seat.bone) < vehicle->body().bones().size()
                           ? vehicle->body().skeleton->reach(seat.bone)
                           : 0;
    bounds.add(bounds_of(*vehicle, span, depth + 1).widened(arm + offset + target.outer_reach()));
  };
  const Span times = span.value_or(Span{-kInfinity, kInfinity});
  for (const Target::Key& key : target.keys_between(times.from, times.to)) {
    if (key.pose.seat != seat) {
      add_run();
      seat = key.pose.seat;
      offset = 0;
    }
    offset = std::max(offset, length(key.pose.position));
  }
  add_run();
  return bounds;
}

void Targets::remove_if(const std::function<bool(TargetId)>& is_gone) {
  for (std::size_t index = 0; index < targets_.size();) {
    if (const TargetId id = targets_.ids()[index]; is_gone(id)) {
      remove(id);
    } else {
      ++index;
    }
  }
}

void Targets::prepare(double from, double to, Instant horizon) {
  tick_start_ = from - kTimeTolerance;
  present_ = to;
  if (tick_.from == -kInfinity) return;
  forget_past(from, horizon);
  if (to > boxes_until_ || tick_start_ < tick_.from || latest_pose_ <= horizon)
    renew_boxes(from, to, horizon);
}

void Targets::forget_past(double present, Instant horizon) {
  if (to_seconds(horizon) < next_past_change_ && !has_teleport_ahead_) return;
  next_past_change_ = kInfinity;
  has_teleport_ahead_ = false;
  targets_.for_each_fetched(std::mem_fn(&Target::prefetch_places), [&](Target& target) {
    target.note_teleports(present);
    target.forget_before(horizon);
    next_past_change_ = std::min(next_past_change_, target.next_forgetting());
    has_teleport_ahead_ |= target.last_teleport() > present;
  });
}

void Targets::renew_boxes(double from, double to, Instant horizon) {
  boxes_until_ = to + kUsualPoseInterval;
  trails_.clear();
  for (const auto& [id, target] : targets_) {
    if (const Bounds trail = bounds_of(target, std::nullopt); !trail.empty())
      trails_.push_back(trail);
  }
  has_new_trails_ = true;
  if (has_obstacles()) fine_map_.paint(trails_);
  tick_.from = tick_start_;
  past_.from = to_seconds(horizon);
  recent_.from = std::max(from - kUsualLag, past_.from);
  recent_.is_built = past_.is_built = false;
  // Once every pose is a target's last, the boxes hold for all time, and no tick has any work here.
  tick_.is_built = latest_pose_ <= horizon;
  if (!tick_.is_built) return;
  build(tick_);
  tick_.from = -kInfinity;
}

void Targets::build(Index& index) const {
  index.widest = 0;
  index.boxes.clear();
  index.boxes.reserve(targets_.size());
  for (const auto& [id, target] : targets_) {
    // The trail is looser, but spares a walk through a second of keyframes.
    const Bounds bounds = bounds_of(
        target, &index == &past_ ? std::nullopt : std::optional(Span{index.from, boxes_until_}));
    if (bounds.empty()) continue;
    index.widest = std::max(index.widest, bounds.max.x - bounds.min.x);
    index.boxes.push_back({bounds, &target});
  }
  std::ranges::sort(index.boxes, {},
                    [](const Box& b) { return std::pair(b.bounds.min.x, b.target->id()); });
}

}  // namespace truearc
