#include "client-sim/client/target_interpolator.hpp"

#include <algorithm>
#include <utility>

#include "protocol/messages/posture.hpp"
#include "sim/math/prefetch.hpp"

namespace truearc {
namespace {

void place_in_world(SeenTarget& seen, const Transform& pose) {
  seen.eye = pose.origin;
  seen.rotation = pose.rotation();
  seen.yaw = std::atan2(pose.z.x, pose.z.z) / math::radians(1);
}

}  // namespace

void update_target(Targets& targets, const TargetUpdate& update, const Body& body) {
  const auto& [id, team, body_id, keyframe] = update;
  Target* target = targets.find(id);
  if (target == nullptr || !keyframe || target->body().name != body.name) {
    targets.remove(id);
    if (!keyframe || !is_valid(*keyframe) || !targets.add(Target(id, body, *keyframe))) return;
    target = targets.find(id);
  }
  target->team = team;
  if (targets.move(id, *keyframe)) target->forget_before(keyframe->time - 2 * kHistory);
}

TargetInterpolator::TargetInterpolator() : state_(World()) {}

void TargetInterpolator::hear(const DeltaFrame& frame) {
  std::span<const DeltaNumber> numbers = frame.numbers;
  for (const auto& [slot, kind, count] : frame.changes) {
    if (frame.subject == DeltaFrame::Subject::kMovers) {
      movers_[slot].track.apply(kind, numbers.first(count));
      movers_[slot].is_teleport = kind == DeltaChange::Kind::kTeleport;
    } else {
      if (slot >= postures_.size()) postures_.resize(slot + 1U);
      postures_[slot].apply(kind, numbers.first(count));
    }
    numbers = numbers.subspan(count);
  }
}

const KeyframeUpdates& TargetInterpolator::hear(const PoseFrame& frame, int keyframe_rate) {
  const Instant time = tick_end(frame.keyframe, keyframe_rate);
  updates_.targets.clear();
  updates_.moves.clear();
  if (time <= newest_) return updates_;
  for (const Slot& slot : slots_) prefetch(slot);
  for (const TrackChange& change : frame.changes) apply(change, time);
  if (frame.is_last) {
    updates_.before = tick_end(frame.keyframe - 1, keyframe_rate);
    advance_tracks(time);
    advance_movers(time);
    newest_ = time;
    // A keyframe is sent one interval ahead of the states that go with it, which must be in hand
    // too.
    if (!playhead_)
      playhead_.emplace(
          Playhead::Limits{tick_end(5, keyframe_rate) / 4, max_view_delay(keyframe_rate)}, time);
  }
  static const Body kNoBody{{Part{}}};
  for (const TargetUpdate& update : updates_.targets)
    update_target(state_.targets, update, kNoBody);
  return updates_;
}

QuantisedPosture TargetInterpolator::posture_in(std::size_t slot) const {
  const bool is_blank = slot >= postures_.size() || postures_[slot].is_blank();
  return is_blank ? QuantisedPosture{} : posture_of(postures_[slot].values<PostureNumbers>());
}

void TargetInterpolator::advance_tracks(Instant time) {
  for (DeltaTrack& posture : postures_) posture.advance();
  for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
    auto& [track, is_teleport, shown_from] = slots_[slot];
    if (track.target == kNobody) continue;
    track.advance();
    if (!makes_keyframes_) continue;
    const QuantisedPosture posture = posture_in(slot);
    updates_.targets.push_back(
        {track.target, track.team, posture.body,
         keyframe_at(track.place, posture, time, std::exchange(is_teleport, false))});
  }
}

void TargetInterpolator::advance_movers(Instant time) {
  for (auto& [slot, mover] : movers_) {
    auto& [track, is_teleport, numbers, recent] = mover;
    while (recent.size() > 1 && recent[1].pose.time <= time - kHistory) recent.pop_front();
    track.advance();
    const bool jumps = std::exchange(is_teleport, false);
    const MoverNumbers last = std::exchange(numbers, track.values<MoverNumbers>());
    if (numbers == last) continue;
    // A client that has just joined never saw the mover anywhere else.
    const ObjectMove move = move_of(numbers, playhead_ ? time : kDistantPast, jumps);
    if (playhead_ && (recent.empty() || recent.back().pose.time < updates_.before)) {
      recent.push_back({move.object, move_of(last, updates_.before, false).pose});
    }
    recent.push_back(move);
    updates_.moves.push_back(move);
  }
}

void TargetInterpolator::apply(const TrackChange& change, Instant time) {
  using Kind = TrackChange::Kind;
  if (change.slot >= slots_.size()) slots_.resize(change.slot + 1U);
  auto& [track, is_teleport, shown_from] = slots_[change.slot];
  if (change.kind == Kind::kSwerve) {
    std::ranges::transform(track.delta, change.track.delta, track.delta.begin(), std::plus{});
    return;
  }
  is_teleport = change.kind == Kind::kTeleport;
  if (track.target != change.track.target) {
    if (track.target != kNobody) updates_.targets.push_back({track.target});
    shown_from = is_teleport ? time : Instant::min();
  }
  track = change.track;
}

void TargetInterpolator::advance(Duration elapsed) {
  if (playhead_) playhead_->advance(elapsed, newest_);
}

std::optional<Instant> TargetInterpolator::view_time() const {
  return playhead_ ? std::optional(playhead_->time()) : std::nullopt;
}

std::optional<SeenTarget> TargetInterpolator::interpolated(std::size_t slot,
                                                           std::span<const BodyInfo> bodies) const {
  const Target* target = state_.targets.find(slots_[slot].track.target);
  if (target == nullptr || !playhead_ || playhead_->time() < slots_[slot].shown_from)
    return std::nullopt;
  const double time = to_seconds(playhead_->time());
  const TargetMotion motion = state_.motion_from(*target, time);
  if (!motion.is_placed()) return std::nullopt;
  const BodyId body = posture_in(slot).body;
  const std::span<const double> lengths =
      raw(body) < bodies.size() ? bodies[raw(body)].clip_lengths : std::span<const double>();
  const PoseInterval& interval = motion.own();
  SeenTarget seen{.id = target->id(),
                  .team = target->team,
                  .body = body,
                  .vehicle = interval.from().seat.vehicle};
  seen.animation = animation_between(
      interval.from().animation, interval.to().animation, interval.share_at(time),
      [lengths](ClipId clip) { return raw(clip) < lengths.size() ? lengths[raw(clip)] : 0; });
  place_in_world(seen, motion.pose_at(time));
  return seen;
}

SeenTarget TargetInterpolator::newest(std::size_t slot) const {
  const Track& track = slots_[slot].track;
  const QuantisedPosture posture = posture_in(slot);
  const Keyframe own = keyframe_at(track.place, posture, {}, false);
  SeenTarget seen{track.target, track.team,   own.position,    degrees_of(track.place[3]),
                  own.rotation, posture.body, posture.vehicle, own.animation};
  TargetId vehicle = posture.vehicle;
  for (std::size_t depth = 0; depth < kMaxVehicleDepth && vehicle != kNobody; ++depth) {
    const auto found =
        std::ranges::find(slots_, vehicle, [](const Slot& other) { return other.track.target; });
    if (found == slots_.end()) break;
    const Keyframe outer =
        keyframe_at(found->track.place, posture_in(found - slots_.begin()), {}, false);
    place_in_world(seen, Transform::from_parts(outer.position, outer.rotation)
                             .after(Transform::from_parts(seen.eye, seen.rotation)));
    vehicle = outer.seat.vehicle;
  }
  return seen;
}

std::vector<SeenTarget> TargetInterpolator::seen(std::span<const BodyInfo> bodies) const {
  std::vector<SeenTarget> seen;
  for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
    if (slots_[slot].track.target == kNobody) continue;
    if (const auto target = makes_keyframes_ ? interpolated(slot, bodies) : newest(slot))
      seen.push_back(*target);
  }
  return seen;
}

std::vector<ObjectMove> TargetInterpolator::seen_movers() const {
  std::vector<ObjectMove> seen;
  for (const auto& [slot, mover] : movers_) {
    const std::deque<ObjectMove>& recent = mover.recent;
    if (recent.empty()) continue;
    const Instant time = playhead_.value().time();
    const auto next = std::ranges::upper_bound(
        recent, time, {}, [](const ObjectMove& move) { return move.pose.time; });
    const ObjectPose& from = (next == recent.begin() ? next : next - 1)->pose;
    const ObjectPose held{time, from.offset, from.rotation, from.pivot};
    seen.push_back(
        {recent.back().object, next == recent.end() ? held : pose_between(from, next->pose, time)});
  }
  return seen;
}

}  // namespace truearc
