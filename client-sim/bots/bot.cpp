#include "client-sim/bots/bot.hpp"

#include <utility>

#include "protocol/messages/arc.hpp"
#include "protocol/messages/rounding.hpp"
#include "sim/world/spawns.hpp"

namespace truearc {
namespace {

// The server joins reported poses by straight lines. This margin keeps those clear of corners.
constexpr double kHeadRadius = 0.3;
// A prone eye is nearer than that to the ground.
constexpr double kLowHeadRadius = 0.2;
constexpr double kTallestStep = 0.6;
constexpr double kDeepestDrop = 1;
constexpr double kTurnsPerSecond = 0.3;

using namespace std::chrono_literals;

constexpr double kWalkingSpeed = 4;
constexpr double kShareAtRivals = 0.25;
constexpr double kLongestFrame = 0.05;
constexpr double kTurnRate = 6;  // Shares of the remaining turn, a second.
// A lock needs this much room around its line of sight, in metres, so that a moving rival stays in
// it.
constexpr double kLockClearance = 0.3;
// Beyond a shot's lifetime, for its ending to get through.
constexpr Duration kPatience = 10s;

/// In seconds. A lobbed shot outlives its weapon's lifetime, for as long as its arc shows.
double longest_flight(const Arc& arc, const WeaponInfo& weapon) {
  constexpr double kLongestLob = 300;
  const bool outlasts_arc = arc.is_cut_short && arc.event_count <= kMaxArcMarks;
  const double last_mark = arc.marks.empty() ? 0 : arc.marks.back().motion.age;
  return std::max({weapon.lifetime, last_mark, outlasts_arc ? kLongestLob : 0});
}

/// In degrees from -z.
double yaw_toward(const Vec3& way) { return std::atan2(-way.x, -way.z) / math::radians(1); }

}  // namespace

Vec3 Walker::walk(const SeenLevel& level, const Vec3& eye, double speed, double seconds) {
  const std::optional<Vec3> next = step(level, eye, speed * seconds);
  if (!next || random_.chance(kTurnsPerSecond * seconds)) heading_ = random_.heading(0, 0);
  return next.value_or(eye);
}

std::optional<Vec3> Walker::step(const SeenLevel& level, const Vec3& eye, double length) const {
  const Vec3 ahead = eye + heading_ * length;
  const double depth = kEyeHeight + kDeepestDrop;
  const auto floor = level.first_contact(ahead, ahead - Vec3{0, depth, 0}, 0, kPlayerLayer);
  if (!floor) return std::nullopt;
  const double climb = kEyeHeight - *floor * depth;
  if (climb > kTallestStep) return std::nullopt;

  const Vec3 move = heading_ * length + Vec3{0, std::clamp(climb, -length, length), 0};
  const Vec3 next = eye + normalized(move) * length;
  if (level.first_contact(eye, next, kHeadRadius, kPlayerLayer)) return std::nullopt;
  return next;
}

Bot::Bot(ConnectToken token, DatagramSink sink, const BotOptions& options, Tally& tally,
         Instant now)
    : client_(std::move(token), std::move(sink), now, options.game),
      fire_rate_(options.fire_rate),
      mix_(options.mix),
      tally_(tally),
      audit_(tally, options.game != nullptr),
      random_(options.seed),
      updated_at_(now),
      next_target_(now) {
  if (options.level != nullptr) {
    level_.emplace(*options.level, options.world);
    walker_.emplace(random_.next());
  }
  if (options.animates) animator_.emplace(random_.next());
  if (!options.draws) client_.stop_drawing();
}

void Bot::handle_datagram(const Address& from, Bytes datagram, Instant now) {
  for (const ServerMessage& message : client_.handle_datagram(from, datagram, now)) {
    std::visit(Overloaded{
                   [&](const Snapshot& snapshot) {
                     tally_.states_received += snapshot.states.size();
                     tally_.sightings_received += snapshot.sightings.size();
                     time_snapshot(snapshot, now);
                   },
                   [&](const Verdict& verdict) { time_verdict(verdict, now); },
                   [&](const Arc& /*arc*/) { ++tally_.arcs_received; },
                   [&](const Correction& correction) { hear_correction(correction); },
                   [](const auto& /*other*/) {},
               },
               message);
    audit_.hear(message);
  }
}

void Bot::time_snapshot(const Snapshot& snapshot, Instant now) {
  // One tick's snapshot may come in several parts.
  if (!snapshot.echo || snapshot.time <= snapshot_time_) return;
  snapshot_time_ = snapshot.time;
  tally_.round_trips.add(now - snapshot.echo->clock - snapshot.echo->age);
  if (const auto last = std::exchange(snapshot_arrived_at_, now))
    tally_.snapshot_gaps.add(now - *last);
}

void Bot::time_verdict(const Verdict& verdict, Instant now) {
  if (const auto fired = fired_at_.extract(verdict.request)) {
    tally_.verdict_times.add(now - fired.mapped());
  }
}

void Bot::hear_correction(const Correction& correction) {
  ++tally_.corrections;
  if (correction.is_teleport) animated_body_.reset();  // A host gives the eye of a standing body.
}

void Bot::update(Instant now, bool is_fighting) {
  const double elapsed = to_seconds(now - std::exchange(updated_at_, now));
  const double seconds = std::min(elapsed, kLongestFrame);
  if (client_.is_playing() && is_fighting) {
    move(seconds, elapsed);
    aim(now, seconds);
    fire(now);
  } else {
    client_.set_aim(std::nullopt);
  }
  client_.update(now);
  watch_motion(now);
  read_news();
}

void Bot::watch_motion(Instant now) {
  const std::optional<Instant> room_time = client_.clock().room_time(now);
  const std::optional<Instant> view_time = client_.view_time();
  if (!room_time || !view_time) return;
  const bool has_seen_motion = motion_.has_seen_motion(client_);
  audit_.watch(*room_time, *view_time, has_seen_motion);
  if (has_seen_motion && level_) level_->place(client_.movers());
  knows_movers_ = true;
}

void Bot::read_news() {
  for (const ShotNews& news : client_.news()) audit_.hear_news(news);
  const PredictionCounts before = std::exchange(counted_, client_.prediction_counts());
  tally_.mispredictions += counted_.mispredictions - before.mispredictions;
  tally_.checksum_mismatches += counted_.checksum_mismatches - before.checksum_mismatches;
}

void Bot::move(double seconds, double elapsed) {
  const Welcome& limits = client_.welcome().value();
  if (seconds == 0 || limits.has_host_poses) return;
  const double top_speed = std::min(limits.max_speed, limits.max_fall_speed);
  if (client_.vehicle() != kNobody || (level_ && level_->has_movers() && !knows_movers_)) {
    velocity_ = {};
  } else if (animator_) {
    walk_animated(top_speed, seconds, elapsed);
  } else {
    walk(std::min(kWalkingSpeed, top_speed), seconds, elapsed);
  }
}

void Bot::walk(double speed, double seconds, double elapsed) {
  if (!walker_ || !level_) return;
  const Vec3 next = walker_->walk(*level_, client_.eye(), speed, seconds);
  velocity_ = (next - client_.eye()) / elapsed;
  client_.move_to(next, yaw_toward(velocity_));
}

// Given a new body while it is low, the bot first brings its eye up.
bool Bot::fit_animator(Animator& animator) {
  const BodyId body = client_.welcome().value().body;
  if (animated_body_ == body) return true;
  if (raw(body) >= client_.bodies().size() || (animated_body_ && animator.eye_drop() > 0)) {
    animator.rise();
    return false;
  }
  animated_body_ = body;
  animator.restart(client_.bodies()[raw(body)]);
  return true;
}

// The legs may take half of the top speed, and a change of stance the other half.
void Bot::walk_animated(double top_speed, double seconds, double elapsed) {
  Animator& animator = animator_.value();
  const bool has_own_body = fit_animator(animator);
  const Vec3 eye = client_.eye();
  const Vec3 standing = eye + Vec3{0, animator.eye_drop(), 0};
  const double speed = std::min(kWalkingSpeed, top_speed / 2) * animator.pace();
  const Vec3 ahead =
      walker_ && level_ && speed > 0 ? walker_->walk(*level_, standing, speed, seconds) : standing;
  const Animator before = animator;
  animator.advance(seconds, top_speed / 2 * seconds, ahead != standing);
  Vec3 next = ahead - Vec3{0, animator.eye_drop(), 0};
  // The walker has cleared the way only for a standing head.
  const bool is_low = before.eye_drop() > 0 || animator.eye_drop() > 0;
  if (is_low && level_ && level_->first_contact(eye, next, kLowHeadRadius, kPlayerLayer)) {
    animator = before;
    animator.rise();
    next = eye;
  }

  velocity_ = (next - eye) / elapsed;
  const Vec3 look = aim_ ? aim_->direction : Vec3{0, 0, -1};
  const double pitch = std::atan2(look.y, std::hypot(look.x, look.z)) / math::radians(1);
  client_.set_posture(has_own_body ? animator.posture(pitch) : Posture{});
  client_.move_to(next, yaw_toward(look));
}

void Bot::aim(Instant now, double seconds) {
  if (now >= next_target_) choose_target(now);
  if (!aim_) return;
  aim_->from = client_.eye();
  aim_->shooter_velocity = velocity_;
  aim_->cook = client_.weapons()[raw(aim_->weapon)].is_cookable ? client_.cook(now) : 0;
  aim_->direction = normalized(lerp(aim_->direction, wanted_direction_, kTurnRate * seconds));
  if (!client_.is_simulating()) client_.set_aim(aim_);
}

void Bot::choose_target(Instant now) {
  next_target_ = now + from_seconds(random_.between(0.5, 1.5));
  wanted_direction_ = random_.heading(-10, 8);
  const std::vector<SeenTarget> seen = client_.targets();
  if (!seen.empty()) rival_ = seen[random_.below(seen.size())];
  if (rival_ && rival_->id == client_.welcome()->player) rival_.reset();
  if (rival_ && random_.chance(kShareAtRivals) && rival_->eye != client_.eye()) {
    wanted_direction_ = normalized(rival_->eye - client_.eye());
  }
  const std::vector<WeaponInfo>& weapons = client_.weapons();
  if (weapons.empty()) return;
  if (mix_ == nullptr) return take_up(id_at<WeaponId>(random_.below(weapons.size())), now);
  if (!aim_) take_up(mix_->draw(weapons, random_), now);
}

void Bot::take_up(WeaponId weapon, Instant now) {
  const WeaponInfo& info = client_.weapons()[raw(weapon)];
  if (!info.is_held) return;
  if (!aim_) aim_ = Launch{.direction = wanted_direction_};
  aim_->weapon = weapon;
  aim_->power = random_.between(info.min_power, 1);
  if (info.is_cookable) {
    if (const auto request = client_.pull_pin(weapon, now)) audit_.pulled_pin(*request);
  }
  aim_->lock = info.homes && rival_ && random_.chance(0.5) ? rival_->id : kNobody;
}

void Bot::fire(Instant now) {
  if (fire_rate_ == 0) return;
  const Duration interval = from_seconds(1 / fire_rate_);
  // Bots start at different moments, or the server would see them all fire in one tick.
  if (!next_shot_) next_shot_ = now + from_seconds(random_.unit() / fire_rate_);
  if (now < *next_shot_ || !client_.can_fire(now)) return;
  std::optional<Arc> arc = arc_to_fire();
  if (arc && arc->launch.lock != kNobody && !can_see(arc->launch.from, arc->launch.lock))
    arc->launch.lock = kNobody;
  // A mix keeps its shares only if each shot waits for the arc of the weapon that was drawn.
  if (arc && mix_ != nullptr && arc->launch.weapon != aim_->weapon) return;
  const auto request = arc ? client_.fire(arc->launch, now) : std::nullopt;
  if (!request) return;

  const WeaponInfo& weapon = client_.weapons()[raw(arc->launch.weapon)];
  audit_.fired(*request, *arc, weapon);
  fired_at_.emplace(*request, now);
  if (mix_ != nullptr) take_up(mix_->draw(client_.weapons(), random_), now);
  next_shot_ = std::max(*next_shot_ + interval, now);
  patience_ends_ =
      std::max(patience_ends_, now + from_seconds(longest_flight(*arc, weapon)) + kPatience);
}

bool Bot::can_see(const Vec3& eye, TargetId target) const {
  const std::vector<SeenTarget> seen = client_.targets();
  const auto found = std::ranges::find(seen, target, &SeenTarget::id);
  return level_ && found != seen.end() &&
         !level_->first_contact(eye, found->eye, kLockClearance, kAllLayers);
}

std::optional<Arc> Bot::arc_to_fire() {
  if (!client_.is_simulating()) return client_.arc();
  // The audit needs its events, and no points.
  const Preview* preview = aim_ ? client_.preview(*aim_, {.points = 0}) : nullptr;
  if (preview == nullptr) return std::nullopt;
  ++tally_.arcs_previewed;
  return make_arc(rounded(*aim_), *preview, 0, client_.view_time().value());
}

bool Bot::is_done(Instant now) const {
  return audit_.is_settled() || client_.has_ended() || now > patience_ends_;
}

void Bot::finish(Instant now) {
  audit_.give_up();
  client_.disconnect(now);
}

}  // namespace truearc
