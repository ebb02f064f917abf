#include "server/room/tracked_target.hpp"

#include "protocol/messages/posture.hpp"
#include "server/room/posture_limits.hpp"

namespace truearc {
namespace {

// A client's estimate of the room's clock wavers by less than this.
constexpr Duration kLeastClockStep = std::chrono::milliseconds{100};

}  // namespace

TrackedTarget::TrackedTarget(TargetId id, const SpawnInfo& info, const ServerGame& game,
                             const LevelQuery& level, Instant now)
    : game_(game),
      level_(level),
      name_(info.name),
      team_(info.team),
      weapons_(info.weapons),
      is_posed_by_host_(id >= kFirstHostTarget || game.server.poses == PoseSource::kHost),
      path_(id, game.server, level, info.spawn, now),
      playback_({info.spawn}, game.player),
      placer_(id, game.player, level),
      state_(info.state),
      stopped_as_(info.state),
      replicated_{.track = {id}} {
  path_.set_body(game.player);
  path_.limits() = {game.player.limits.max_speed.value_or(game.server.max_speed),
                    game.server.max_fall_speed};
  // A spawn is an eye, and a host's poses are at the body's origin.
  if (is_posed_by_host_) playback_.restart({info.spawn - placer_.eye_in({})});
}

std::optional<PoseFault> TrackedTarget::move_to(const TimedPose& pose, Instant now) {
  const bool is_frozen = state_ == TargetState::kFrozen && !seat_.is_taken();
  if (is_frozen && distance(pose.eye, path_.eye()) > game_.server.eye_tolerance)
    return PoseFault::kFrozen;
  const Vec3 eye = is_frozen ? path_.eye() : pose.eye;
  const auto fault = seat_.is_taken() ? std::nullopt : path_.move_to(eye, now, pose.clock);
  if (!fault) playback_.add(pose.clock, {eye, pose.yaw, {}, pose.posture});
  return fault;
}

bool TrackedTarget::follow(const TimedPose& pose, Instant shown_at, Duration slip) {
  if (pose.clock < host_time_) {
    // A step back within the slip is no stale pose: the host has found the room's clock again.
    const Duration step = host_time_ - pose.clock;
    if (step < kLeastClockStep || step > slip + kLeastClockStep) return false;
    playback_.restart(playback_.current());
  }
  host_time_ = pose.clock;
  const Pose played{pose.eye, pose.yaw, {}, pose.posture};
  playback_.add(pose.clock, played);
  if (!seat_.is_taken())
    path_.follow(id() < kFirstHostTarget ? eye_at(played) : pose.eye, shown_at);
  return true;
}

Vec3 TrackedTarget::eye_at(const Pose& pose) {
  const Vec3 eye = placer_.eye_in(pose.posture);
  return eye == Vec3{} ? pose.eye : Transform::from_parts(pose.eye, rotation_of(pose)).point(eye);
}

Vec3 TrackedTarget::eye() const {
  if (!seat_.is_taken()) return path_.eye();
  const auto frame = level_.state().seat_frame(seat_, level_.now());
  return frame ? frame->point(is_posed_by_host_ ? playback_.current().eye : seat_position_)
               : ride_.last_eye().value_or(path_.eye());
}

std::optional<Vec3> TrackedTarget::seated_eye_at(double time) const {
  const Target* target = level_.state().targets.find(id());
  // It is dead, and its last shots may still be due.
  if (target == nullptr && seat_.is_taken()) {
    const auto frame = level_.state().seat_frame(seat_, time);
    const Transform own = Transform::from_parts(committed_.eye, rotation_of(committed_));
    return frame ? std::optional(frame->after(own).point(body().eye)) : std::nullopt;
  }
  if (target == nullptr || (!seat_.is_taken() && !target->seat_at(time).is_taken()))
    return std::nullopt;
  const TargetMotion motion = level_.state().motion_at(*target, time);
  if (!motion.is_placed()) return std::nullopt;
  return motion.pose_at(time, target->body().eye_bone).point(target->body().eye);
}

std::optional<RideHistory::Sample> TrackedTarget::lost_seat_at(double time) const {
  const bool is_lost =
      has_lost_seat_ || (seat_.is_taken() && !level_.state().seat_frame(seat_, level_.now()));
  return is_lost ? ride_.at(time) : std::nullopt;
}

void TrackedTarget::teleport(const Pose& pose, Instant now, const Seat& seat) {
  keep_former_path();
  changes().is_teleported = true;
  changes().pushes.clear();
  path_.limits().drop_pushes();
  if (seat.is_taken()) {
    ride_.clear();
    has_lost_seat_ = false;
  }
  seat_ = seat;
  seat_position_ = pose.eye;
  const Vec3 eye = eye_at(pose);
  const auto frame = level_.state().seat_frame(seat, level_.now());
  path_.restart(frame ? frame->point(eye) : eye, now);
  Pose played = pose;
  if (!is_posed_by_host_) played.eye = eye;
  playback_.restart(played);
  jump_ = played;
  shown_animation_.reset();
}

void TrackedTarget::dismount(Instant now) {
  const Target* target = level_.state().targets.find(id());
  Pose pose{eye(), 0, {}, playback_.current().posture};
  if (target != nullptr && posture_.vehicle != kNobody) {
    const double time = to_seconds(target->last_pose().time);
    const Transform place = level_.state().motion_at(*target, time).pose_at(time);
    pose.eye = within_world(place.origin);
    turn(pose, place.rotation());
  } else if (ride_.last_eye() && !level_.state().seat_frame(seat_, level_.now())) {
    pose.eye = pose.eye - placer_.eye_in(pose.posture);
  }
  teleport(pose, now);
  has_lost_seat_ = true;
}

void TrackedTarget::set_body(BodyId body) {
  if (std::exchange(body_id_, body) == body) return;
  path_.set_body(this->body());
  playback_.set_body(this->body());
  placer_ = BodyPlacer(id(), this->body(), level_);
  shown_animation_.reset();
  host_animation_.reset();
  has_new_body_ = true;
  apply_speed_limit();
}

void TrackedTarget::come_back(const SpawnInfo& info, Instant now) {
  left_at_.reset();
  has_host_changes_waiting_ = false;
  changes_.reset();
  path_.limits().drop_pushes();
  if (seat_.is_taken()) changes().is_teleported = true;  // The new connection is told of its seat.
  if (!has_host_team_) team_ = info.team;
  if (!has_host_weapons_) weapons_ = info.weapons;
  fire_validator_.forget_view();
  if (is_posed_by_host_) return;
  path_.restart(path_.eye(), now);
  playback_.restart({path_.eye(), playback_.current().yaw, {}, playback_.current().posture});
  view_offset_.reset();
}

bool TrackedTarget::can_return(Instant now) const {
  return left_at_ && !name_.empty() &&
         (has_host_changes_waiting_ || now - *left_at_ <= kTakeOverWindow);
}

// A shot that its shooter fired while it saw this player may arrive for as long as one is rewound.
bool TrackedTarget::is_still_a_target(Instant time, const ShotRegistry& shots) {
  if (!departure_) departure_ = {time, {}};
  if (time - departure_->time > kHistory)
    return shots.oldest_flying() < departure_->first_later_shot;
  departure_->first_later_shot = shots.next_id();
  return true;
}

void TrackedTarget::commit(Instant time, Duration interval, const ShotRegistry& shots,
                           bool may_linger) {
  const bool was_shown = std::exchange(replicated_.is_shown, !left_at_ && has_body(state_));
  if (!left_at_) departure_.reset();
  if (seat_.is_taken() && !(jump_ && has_body(state_))) {
    if (const auto eye = seated_eye_at(level_.now())) ride_.add(level_.now(), *eye);
  }
  if (!has_body(state_) ||
      (left_at_ && (!is_in_match_ || !may_linger || !is_still_a_target(time, shots)))) {
    is_in_match_ = false;
    return;
  }
  has_jumped_ = std::exchange(has_new_body_, false) || jump_ || !is_in_match_;
  has_appeared_ = has_jumped_ || !was_shown;
  is_in_match_ = true;
  committed_ = play(time, interval);
}

Pose TrackedTarget::play(Instant time, Duration interval) {
  const Pose played = is_posed_by_host_ ? playback_.at(time) : playback_.next(interval);
  Pose pose = std::exchange(jump_, {}).value_or(played);
  Animation& animation = pose.posture.animation;
  const double seconds = to_seconds(interval);
  if (host_animation_) {
    shown_animation_ = animation = fitted_to(body(), *host_animation_);
    host_animation_->phase = animation.phase + seconds;
    host_animation_->to_phase = animation.to_phase + seconds;
  } else if (is_posed_by_host_) {
    animation = fitted_to(body(), animation);
  } else if (animation != Animation{} || shown_animation_ != Animation{}) {
    shown_animation_ = animation = limit_animation(body(), shown_animation_, animation, seconds);
  }
  if (is_posed_by_host_) return pose;
  limit_tilt(body(), pose);
  if (seat_.is_taken()) {
    pose.eye = seat_position_;
    return pose;
  }
  const double now = level_.now();
  const double seen = view_offset_ && playback_.played_to()
                          ? to_seconds(*playback_.played_to() + *view_offset_)
                          : now;
  return placer_.place(pose, {std::clamp(seen, now - to_seconds(kHistory), now), to_seconds(time)},
                       host_animation_.has_value());
}

// A client needs no skeleton to place a rider, since a seat's bone is worked into the pose here.
void TrackedTarget::finish_commit(TrackedTarget* vehicle) {
  Pose pose = committed_;
  if (vehicle != nullptr && seat_.bone != kBodyFrame) {
    const Transform seat =
        vehicle->placer_.axes_of(seat_.bone, vehicle->committed_.posture.animation);
    pose.eye = seat.point(pose.eye);
    turn(pose, product(seat.rotation(), rotation_of(pose)));
  }
  const Vec3 origin = within_world(pose.eye);
  replicated_.advance(quantise(origin, pose.yaw), team_, has_jumped_);
  replicated_.eye = eye();
  posture_ = pose.posture == Posture{}
                 ? QuantisedPosture{}
                 : quantise(pose.posture.animation, pose.posture.pitch, pose.posture.roll);
  posture_.body = body_id_;
  posture_.vehicle = vehicle == nullptr ? kNobody : vehicle->id();
  replicated_.has_posture_news = posture_ != QuantisedPosture{} || !replicated_.posture.is_blank();
  if (!replicated_.has_posture_news) return;
  replicated_.posture.follow(numbers_of(posture_), periods_of(posture_, body().clips()),
                             has_jumped_);
}

}  // namespace truearc
