#include "sim/world/target.hpp"

#include <algorithm>
#include <utility>

#include "sim/math/elementary.hpp"
#include "sim/world/mesh_shape.hpp"

namespace truearc {
namespace {

// A sliding grenade asks where its support will be, a little past the poses that are known. An
// interval's turn is carried on for at most this many times its own length.
constexpr double kMaxExtrapolation = 8;

double seconds_of(const Keyframe& keyframe) { return to_seconds(keyframe.time); }

/// Nothing is ever between two keyframes in different frames.
bool jumps_between(const Keyframe& from, const Keyframe& to) {
  return to.is_teleport || to.seat != from.seat;
}

bool is_same_pose(const Keyframe& a, const Keyframe& b) {
  return a.position == b.position && a.rotation == b.rotation && a.seat == b.seat &&
         a.animation == b.animation;
}

}  // namespace

PoseInterval::PoseInterval(const Keyframe& from, const Keyframe& to, double end, bool is_animated)
    : from_(&from),
      to_(&to),
      start_(seconds_of(from)),
      end_(end),
      position_(from.position),
      is_animated_(is_animated) {
  if (to.time == from.time) return;
  const double duration = to_seconds(to.time - from.time);
  pace_ = 1 / duration;
  spin_ = turn_between(from.rotation, to.rotation) / duration;
  Vec3 goal = to.position;
  if (spin_ != Vec3{} && to.pivot != Vec3{}) {
    pivot_ = to.pivot;
    position_ = Transform::from_parts(from.position, from.rotation).point(pivot_);
    goal = Transform::from_parts(to.position, to.rotation).point(pivot_);
  }
  velocity_ = (goal - position_) / duration;
}

double PoseInterval::elapsed_at(double time) const {
  return pace_ == 0 ? 0 : std::clamp(time - start_, -1 / pace_, (1 + kMaxExtrapolation) / pace_);
}

Transform PoseInterval::pose_at(double time) const {
  // `turned` differs from this in the last bits, which belong to the simulation version.
  const double half_angle = length(spin_) * elapsed_at(time) / 2;
  Quaternion rotation = from_->rotation;
  if (half_angle != 0) {
    const Vec3 axis = normalized(spin_) * math::sin(half_angle);
    rotation = product(rotation, {axis.x, axis.y, axis.z, math::cos(half_angle)});
  }
  Transform pose = Transform::from_parts(position_at(time), rotation);
  if (pivot_ != Vec3{}) pose.origin = pose.point(-pivot_);
  return pose;
}

Vec3 PoseInterval::velocity_of(const Vec3& point, double time) const {
  return velocity_ + pose_at(time).vector(cross(spin_, point - pivot_));
}

Target::Target(TargetId target_id, Body target_body, const Keyframe& pose)
    : id_(target_id), body_(std::make_shared<const Body>(std::move(target_body))) {
  Bounds middles;
  for (const auto& [name, shape, material, bone] : body_->parts) {
    const Capsule* capsule = shape.capsule();
    const auto& [low, high] = shape.bounds();
    for (const Vec3& end : {capsule ? capsule->from : low, capsule ? capsule->to : high}) {
      const Vec3 outermost = capsule ? end : highest(high, -low);
      girth_ =
          std::max(girth_, length({outermost.x, 0, outermost.z}) + (capsule ? capsule->radius : 0));
      middles.add(end);
    }
    extent_.add(shape.bounds());
    reach_ = std::max(reach_, shape.reach_from({}));
    const double carried = bone == kBodyFrame
                               ? 0
                               : body_->skeleton->reach(bone) +
                                     shape.reach_from(body_->skeleton->rest_transform(bone).origin);
    animated_reach_ = std::max({animated_reach_, reach_, carried});
  }
  centre_ = lerp(middles.min, middles.max, 0.5);
  if (body_->skeleton) {
    bones_.emplace(*body_->skeleton);
    centre_bone_ = std::ranges::min_element(body_->parts, {}, [this](const Part& part) {
                     return part.shape.distance_to(centre_);
                   })->bone;
  }
  ensure(add_pose(pose), "a target's first pose is valid");
}

Target::Target(const Mover& mover)
    : Target(TargetId{raw(mover.id)}, {.parts = {{.shape = mover.shape}}, .is_obstacle = true},
             {}) {
  is_mover_ = true;
  stand_at({kDistantPast});
}

bool Target::add_pose(Keyframe keyframe) {
  if (!is_valid(keyframe) || (!keys_.empty() && keyframe.time < last_pose().time)) return false;
  if (!is_mover_) keyframe.pivot = {};
  if (!keys_.empty() && keyframe.time == last_pose().time) {
    keys_.pop_back();
    places_.pop_back();
  }
  if (keys().size() == kMaxKeyframes) return false;
  // Normalising a rotation again can change its last bits, and a pose that is held must not move.
  if (keys_.empty() || keyframe.rotation != last_pose().rotation)
    keyframe.rotation = normalized(keyframe.rotation);
  push(keyframe);
  // A mover that jumps was still there before, for a late shot to meet.
  if (keyframe.is_teleport && !is_mover_) last_teleport_ = seconds_of(keyframe);
  return true;
}

void Target::push(const Keyframe& keyframe) {
  const double still_since = keys().empty()                        ? -kInfinity
                             : is_same_pose(keyframe, last_pose()) ? keys_.back().still_since
                                                                   : seconds_of(keyframe);
  const bool is_animated =
      body_->skeleton && (!body_->skeleton->rests_at_zero() || keyframe.animation != Animation{});
  places_.push_back({seconds_of(keyframe), keyframe.position, keyframe.seat.is_taken(),
                     !keys_.empty() && jumps_between(last_pose(), keyframe),
                     !is_animated && keyframe.rotation[0] == 0 && keyframe.rotation[2] == 0});
  keys_.push_back({keyframe, still_since, is_animated});
  has_been_animated_ = has_been_animated_ || is_animated;
  extend_trail(keys_.size() - 1);
}

void Target::extend_trail(std::size_t key) {
  if (places_[key].is_seated) {
    has_ridden_ = true;
  } else if (!is_mover_) {
    trail_.add(places_[key].position);
  } else {
    const Keyframe& pose = keys_[key].pose;
    const Key& before = keys_[key == 0 ? 0 : key - 1];
    const double time = seconds_of(pose);
    trail_.add(swept_by_mover(between(before, keys_[key], time), seconds_of(before.pose), time));
    trail_.add(Transform::from_parts(pose.position, pose.rotation).bounds(extent_));
  }
}

void Target::set_keyframes(std::span<const Keyframe> keyframes) {
  keys_.clear();
  places_.clear();
  first_key_ = 0;
  trail_ = {};
  has_ridden_ = false;
  for (const Keyframe& keyframe : keyframes) push(keyframe);
}

void Target::stand_at(const Keyframe& keyframe) { set_keyframes({&keyframe, 1}); }

void Target::revise_poses(const std::function<void(Keyframe&)>& change) {
  std::vector<Keyframe> poses;
  for (const Key& key : keys()) change(poses.emplace_back(key.pose));
  set_keyframes(poses);
}

void Target::forget_before(Instant time) {
  while (places().size() > 1 && places()[1].time <= to_seconds(time)) ++first_key_;
  if (2 * first_key_ < keys_.size()) return;
  keys_.erase(keys_.begin(), keys_.begin() + static_cast<std::ptrdiff_t>(first_key_));
  places_.erase(places_.begin(), places_.begin() + static_cast<std::ptrdiff_t>(first_key_));
  first_key_ = 0;
  trail_ = {};
  has_ridden_ = false;
  for (std::size_t key = 0; key < keys_.size(); ++key) extend_trail(key);
}

void Target::note_teleports(double time) {
  if (last_teleport_ - kTimeTolerance <= arrival_) return;
  for (const Key& key : keys()) {
    if (key.pose.is_teleport && seconds_of(key.pose) <= time) arrive_at(seconds_of(key.pose));
  }
}

// Most questions are about the last few keyframes, so those are tried before any search.
std::size_t Target::key_after(double time) const {
  constexpr std::size_t kRecent = 7;
  const std::span<const Place> all = places();
  if (all.size() <= kRecent || all.last(kRecent + 1).front().time > time)
    return std::ranges::upper_bound(all, time, {}, &Place::time) - all.begin();
  return all.size() - std::ranges::count_if(all.last(kRecent), [time](const Place& place) {
           return place.time > time;
         });
}

PoseInterval Target::between(const Key& from, const Key& to, double end) {
  const Key& goal = jumps_between(from.pose, to.pose) ? from : to;
  return {from.pose, goal.pose, end, from.is_animated || goal.is_animated};
}

PoseInterval Target::interval_at(double time) const {
  const auto known = keys();
  const std::size_t next = key_after(time);
  if (next == known.size()) return between(known.back(), known.back(), kInfinity);
  return between(known[next == 0 ? 0 : next - 1], known[next], seconds_of(known[next].pose));
}

PoseInterval Target::known_interval_at(double time) const {
  const Keyframe& last = last_pose();
  const bool is_at_last = std::abs(time - seconds_of(last)) <= kTimeTolerance;
  if (!is_at_last || keys().size() < 2 || jumps_between(keys().last(2)[0].pose, last))
    return interval_at(time);
  return between(keys().last(2)[0], keys_.back(), seconds_of(last));
}

Seat Target::seat_at(double time) const {
  return has_ridden_ ? keys()[std::max<std::size_t>(key_after(time), 1) - 1].pose.seat : Seat{};
}

bool Target::is_still(double from, double to) const {
  if (still_since() <= from) return true;
  const auto known = keys();
  const std::size_t next = std::min(key_after(to), known.size() - 1);
  const bool is_held = next > 0 && seconds_of(known[next].pose) > to &&
                       jumps_between(known[next - 1].pose, known[next].pose);
  return known[is_held ? next - 1 : next].still_since <= from;
}

SkeletonInterval& Target::bones_in(const PoseInterval& interval) const {
  bones_.value().set(interval.from().animation, interval.to().animation,
                     interval.to().has_wrapped_joints);
  return *bones_;
}

double Target::reach_in(const PoseInterval& interval) const {
  if (is_mover_) return body_->parts[0].shape.reach_from(interval.pivot());
  return (interval.is_animated() ? animated_reach_ : reach_);
}

// A point at R from the pivot leaves its chord by at most θ²R/8.
Bounds Target::swept_by_mover(const PoseInterval& interval, double from, double to) const {
  Bounds swept = interval.pose_at(from).bounds(extent_);
  swept.add(interval.pose_at(to).bounds(extent_));
  if (interval.spin() == Vec3{}) return swept;
  const double angle = length(interval.spin()) * (to - from);
  return swept.widened(angle * angle * reach_in(interval) / 8);
}

// A body's origin moves in straight lines between its keyframes, so only those and the two ends can
// be outermost.
Bounds Target::bounds(double from, double to) const {
  if (keys().size() == 1 && first_key_ == 0) return trail();
  Bounds swept;
  if (is_mover_) {
    for (double time = from; time <= to;) {
      const PoseInterval interval = interval_at(time);
      swept.add(swept_by_mover(interval, time, std::min(interval.end(), to)));
      time = interval.end();
    }
    return swept.widened(kBoundsMargin);
  }
  const std::span<const Place> known = places();
  // A sliding grenade asks where an obstacle will be, so that keeps its whole reach.
  bool is_plain = !body_->is_obstacle;
  const auto add_position = [&](std::size_t next, double time) {
    const Place& last = known[next == 0 ? 0 : next - 1];
    const Place& goal = known[std::min(next, known.size() - 1)];
    is_plain = is_plain && last.is_plain && goal.is_plain;
    if (last.is_seated) return;
    if (&goal == &last || goal.is_jump) return swept.add(last.position);
    swept.add(lerp(last.position, goal.position, (time - last.time) / (goal.time - last.time)));
  };
  std::size_t next = key_after(from);
  add_position(next, from);
  for (; next < known.size() && known[next].time <= to; ++next)
    add_position(next + 1, known[next].time);
  add_position(next, to);
  if (!is_plain) return swept.widened(outer_reach() + kBoundsMargin);
  // Its riders' boxes are made from this one, so it holds the origin too.
  return Bounds{swept.min + Vec3{-girth_, std::min(extent_.min.y, 0.0), -girth_},
                swept.max + Vec3{girth_, std::max(extent_.max.y, 0.0), girth_}}
      .widened(kBoundsMargin);
}

}  // namespace truearc
