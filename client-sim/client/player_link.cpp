#include "client-sim/client/player_link.hpp"

#include <utility>

#include "protocol/messages/posture.hpp"
#include "protocol/messages/rounding.hpp"

namespace truearc {
namespace {

using namespace std::chrono_literals;

// A lost shot that waited for the next Input would use up its rewind, so it is repeated sooner.
constexpr int kQuickRepeats = 2;
constexpr Duration kQuickRepeatInterval = 8ms;
// A longer frame is a hitch, and its shots are not made up.
constexpr Duration kLongestFrame = 100ms;
// The estimate of the room's clock moves in steps, which must not look like a pause in the firing.
constexpr Duration kClockStep = 40ms;
// A fast weapon's shots share payloads, which leave no more often than this.
constexpr Duration kRequestInterval = 8ms;
constexpr int kPayloadBurst = 16;
constexpr double kMessagePayloadRate = 100;

// The estimate is behind by half a round trip if all the delay is on the way down.
std::optional<Instant> latest_room_time(const ClockSync& clock, Instant now) {
  const std::optional<Instant> estimate = clock.room_time(now);
  return estimate ? std::optional(*estimate + clock.round_trip().value() / 2) : std::nullopt;
}

Hello hello_for(const Game* game) {
  Hello hello{.is_packed = true, .wants_launch_times = true, .wants_packed_shots = game != nullptr};
  if (game != nullptr) hello.simulates = fingerprint_of(*game);
  return hello;
}

}  // namespace

PlayerLink::PlayerLink(ConnectToken token, DatagramSink sink, Instant now, const Game* game)
    : RoomLink(std::move(token), std::move(sink), hello_for(game),
               {kPayloadBurst, kPlayerMessageRate, kMessagePayloadRate}, now),
      last_frame_(now),
      frame_before_(now),
      predictor_(game == nullptr ? nullptr : std::make_unique<ShotPredictor>(*game)) {}

void PlayerLink::hear(ServerMessage message, Instant now) {
  std::visit(
      Overloaded{
          [&](const Welcome& welcome) { poses_.restart(welcome.spawn, 0, now); },
          [&](const Correction& told) { carry_on_from(told, now); },
          [&](const WorldChange& change) { changed_at_ = std::max(changed_at_, change.time); },
          [&](const PlayerState& told) { start_over(told.time); },
          [&](const NewRound& told) { start_over(told.time); },
          [&](const WeaponState& state) { magazines_.hear(state); },
          [&](const Verdict& verdict) { magazines_.hear(verdict); },
          [&](const Snapshot& snapshot) {
            if (snapshot.echo) poses_.note_echo(snapshot.echo->clock);
          },
          [&](const Arc& arc) { show_arc(arc, now); },
          [](const auto& /*other*/) {},
      },
      message);
  if (predictor_) {
    hear_as_simulating(message, now);
  } else if (draws_) {
    hear_as_thin(message);
  }
  deliver(std::move(message));
}

void PlayerLink::start_over(Instant time) {
  changed_at_ = std::max(changed_at_, time);
  pin_.reset();
}

void PlayerLink::carry_on_from(const Correction& correction, Instant now) {
  poses_.restart(correction.eye, correction.epoch, now);
  vehicle_ = correction.vehicle;
  arc_.reset();
  if (!input_.aim) return;
  input_.aim->from = correction.eye;
  input_.aim->shooter_velocity = {};
}

bool PlayerLink::set_posture(const Posture& posture) {
  const std::size_t body = welcome() ? raw(welcome()->body) : bodies().size();
  const auto is_known = [&](ClipId clip) {
    return clip == kRestPose || body >= bodies().size() || raw(clip) < bodies()[body].clips.size();
  };
  if (!is_in_range(posture) || !is_known(posture.animation.clip) ||
      !is_known(posture.animation.to_clip))
    return false;
  poses_.set_posture(posture);
  return true;
}

Vec3 PlayerLink::eye() const {
  const WorldState& state = predictor_ ? predictor_->state() : seen_state();
  const Target* self =
      vehicle_ != kNobody && view_time() ? state.targets.find(welcome()->player) : nullptr;
  if (self == nullptr) return poses_.eye();
  const double time = to_seconds(*view_time());
  const TargetMotion motion = state.motion_at(*self, time);
  if (!motion.is_placed()) return poses_.eye();
  if (predictor_) return motion.pose_at(time, self->body().eye_bone).point(self->body().eye);
  // A thin client has no skeleton.
  const std::size_t body = raw(welcome()->body);
  const Vec3 at_rest = body < bodies().size() ? bodies()[body].eye : Vec3{};
  const Vec3& camera = poses_.posture().camera;
  return motion.pose_at(time).point(camera == Vec3{} ? at_rest : camera);
}

std::vector<Transform> PlayerLink::part_poses(TargetId target) const {
  std::vector<Transform> poses;
  const Target* seen =
      predictor_ && view_time() ? predictor_->state().targets.find(target) : nullptr;
  if (seen == nullptr) return poses;
  const double time = to_seconds(*view_time());
  const TargetMotion motion = predictor_->state().motion_from(*seen, time);
  if (!motion.is_placed()) return poses;
  motion.for_each_part(time, [&](std::size_t /*index*/, const Part& /*part*/,
                                 const Transform& pose) { poses.push_back(pose); });
  return poses;
}

Launch PlayerLink::as_sent(const Launch& launch) const {
  Shot shot{.launch = rounded(launch)};
  if (!welcome() || !view_time()) return shot.launch;
  shot.shooter = welcome()->player;
  shot.time = *view_time();
  shot.launch.shooter_velocity = rounded(inherited_velocity(seen_state(), shot));
  return shot.launch;
}

void PlayerLink::show_arc(const Arc& arc, Instant now) {
  if (!input_.aim || arc.time <= arc_time_ || arc.epoch != poses_.epoch()) return;
  arc_time_ = arc.time;
  arc_ = arc;
  drop_stale_arc(now);
}

void PlayerLink::drop_stale_arc(Instant now) {
  if (!arc_) return;
  const Launch& shown = arc_->launch;
  const Launch aim = rounded(input_.aim.value());
  const bool is_current = shown.from == aim.from &&
                          shown.shooter_velocity == aim.shooter_velocity && shown.cook == aim.cook;
  // A cook that has fallen belongs to another pull of the pin.
  if ((now > arc_->good_until && !is_current) || shown.cook > aim.cook) arc_.reset();
}

void PlayerLink::stop_drawing() {
  if (predictor_) return;
  draws_ = false;
  keep_only_newest_poses();
}

void PlayerLink::hear_as_thin(const ServerMessage& message) {
  if (!welcome()) return;
  const Duration interval = tick_end(1, welcome()->keyframe_rate);
  if (const auto* snapshot = std::get_if<Snapshot>(&message))
    interpolator_.hear(*snapshot, interval);
  if (const auto* events = std::get_if<Events>(&message)) {
    for (const Event& event : events->events) interpolator_.hear(event, interval);
  }
}

void PlayerLink::hear_as_simulating(const ServerMessage& message, Instant now) {
  std::visit(Overloaded{
                 [&](const Bulletin& bulletin) {
                   predictor_->hear(bulletin, latest_room_time(clock(), now));
                 },
                 [&](const Snapshot& snapshot) { predictor_->hear(snapshot); },
                 [&](const WorldChange& change) { predictor_->hear(change); },
                 [&](const WeaponState& state) { predictor_->hear(state); },
                 [&](const NewRound& /*round*/) { predictor_->withdraw_unchecked(); },
                 [&](const Verdict& verdict) {
                   if (verdict.refusal) predictor_->withdraw(verdict.request);
                 },
                 [](const auto& /*other*/) {},
             },
             message);
}

void PlayerLink::on_keyframe(const KeyframeUpdates& updates) {
  if (!predictor_) return;
  predictor_->hear(updates);
  if (!predictor_->has_view() && view_time()) predictor_->advance(*view_time());
}

void PlayerLink::update(Instant now) {
  if (now > last_frame_) frame_before_ = std::exchange(last_frame_, now);
  poses_.stamp(now);
  const bool is_input_due = begin_frame(now);
  if (predictor_ && view_time()) advance_predictor();
  drop_stale_arc(now);
  // The weapon went on cycling while the room's clock stood still.
  const Duration slip = clock().slip() - std::exchange(slip_known_, clock().slip());
  cooldowns_.skip(slip);

  // A game that fires first and then moves has only now said where the shot was fired from.
  const bool has_moved_since_shot = std::exchange(has_fired_, false) && poses_.record(now);
  const bool has_news = (has_moved_since_shot || has_unsent()) && may_send_requests(now);
  if (has_news || (is_input_due && sent_at_ != now)) {  // A shot of this frame has sent one.
    send_input(now);
  } else if (quick_repeats_ > 0 && has_backlog() && now - sent_at_ >= kQuickRepeatInterval) {
    --quick_repeats_;
    send_input(now);
  }
  end_frame(now);
}

void PlayerLink::advance_predictor() {
  predictor_->advance(view_time().value());
  predictor_->take_news(news_);
  std::vector<ShotId>& repairs = predictor_->repair_requests();
  while (!repairs.empty() && queue(RepairRequest{repairs.back()})) repairs.pop_back();
}

void PlayerLink::send_input(Instant now) {
  if (has_unsent()) requests_sent_at_ = now;
  // The aim starts at this pose, and its arc can be fired only from the path that the server has.
  if (welcome()) poses_.record(now);
  input_.clock = next_input_clock(now);
  poses_.fill(input_);
  input_.view_time = view_time();
  poses_.note_sent(input_.clock);
  send(input_, now);
  sent_at_ = now;
}

void PlayerLink::set_aim(const std::optional<Launch>& aim) {
  input_.aim = aim ? std::optional(as_sent(*aim)) : std::nullopt;
  if (!aim) arc_.reset();
  drop_stale_arc(last_frame_);
}

bool PlayerLink::may_send_requests(Instant now) const {
  return now >= requests_sent_at_ + kRequestInterval;
}

template <typename Message>
std::optional<RequestId> PlayerLink::request(Message message, Instant now) {
  message.request = RequestId{raw(input_.last_request) + 1};
  if (!queue(message)) return std::nullopt;
  input_.last_request = message.request;
  if (may_send_requests(now)) send_input(now);
  quick_repeats_ = kQuickRepeats;
  return message.request;
}

std::optional<RequestId> PlayerLink::pull_pin(WeaponId weapon, Instant now) {
  const auto id = is_playing() ? request(PullPin{.weapon = weapon}, now) : std::nullopt;
  if (id) pin_ = {weapon, now};
  return id;
}

double PlayerLink::cook(Instant now) const { return pin_ ? to_seconds(now - pin_->pulled_at) : 0; }

const Preview* PlayerLink::preview(const Launch& launch, const PreviewOptions& options) {
  const Launch sent = as_sent(launch);
  if (!predictor_ || check_launch(predictor_->game().rules, sent)) return nullptr;
  return &predictor_->preview(sent, options, welcome() ? welcome()->player : kNobody);
}

bool PlayerLink::can_fire(Instant now) const {
  for (std::size_t weapon = 0; is_playing() && weapon < weapons().size(); ++weapon) {
    if (!check_fire(id_at<WeaponId>(weapon), now)) return true;
  }
  return false;
}

std::optional<Refusal> PlayerLink::check_fire(WeaponId weapon, Instant now) const {
  if (raw(weapon) >= weapons().size()) return Refusal::kBadLaunch;
  const TargetState state = welcome().value().state;
  if (state != TargetState::kAlive)
    return state == TargetState::kFrozen ? Refusal::kFrozen : Refusal::kDead;
  const Instant room_time = clock().room_time(now).value();
  const auto [rounds, ready_at] = ammo(weapon);
  if (rounds == 0) return Refusal::kNoAmmo;
  if (ready_at > Instant{} && room_time < ready_at) return Refusal::kReloading;
  const WeaponInfo& info = weapons()[raw(weapon)];
  if (room_time < cooldowns_.ready_time(info)) return Refusal::kTooSoon;
  return info.is_held ? std::nullopt : std::optional(Refusal::kWeaponNotHeld);
}

Ammo PlayerLink::ammo(WeaponId weapon) const {
  const WeaponState state = magazines_.state_of(weapon);
  return {state.rounds, state.ready_at};
}

double PlayerLink::spread(WeaponId weapon) const {
  const std::optional<float> set = magazines_.state_of(weapon).spread;
  return set ? *set : weapons().at(raw(weapon)).spread;
}

Instant PlayerLink::fire_time(WeaponId weapon, Instant now) const {
  const Instant room_time = clock().room_time(now).value();
  const Duration frame =
      std::min(now - (now > last_frame_ ? last_frame_ : frame_before_), kLongestFrame);
  const Instant ready_time = cooldowns_.ready_time(weapons()[raw(weapon)]);
  const WeaponState grant = magazines_.state_of(weapon);
  const bool is_held = ready_time >= room_time - frame - kClockStep;
  // Dated before a change that its arc has shown, the shot would meet the world as it was.
  return std::max({is_held ? ready_time : room_time, view_time().value_or(Instant::min()),
                   changed_at_, grant.ready_at, grant.granted_at});
}

std::optional<RequestId> PlayerLink::fire(const Launch& launch, Instant now) {
  if (!is_playing()) return std::nullopt;
  // A host may just have given it the weapon, so that is for the server to say.
  const std::optional<Refusal> refusal = check_fire(launch.weapon, now);
  if (refusal && refusal != Refusal::kWeaponNotHeld) return std::nullopt;
  Fire fire{.launch = as_sent(launch),
            .fire_time = fire_time(launch.weapon, now),
            .view_time = view_time(),
            .round = welcome().value().round};
  poses_.record(now);
  poses_.fill(fire);
  const auto id = request(fire, now);
  if (!id) return std::nullopt;
  has_fired_ = true;
  if (pin_ && pin_->weapon == launch.weapon) pin_.reset();
  cooldowns_.note_shot(weapons()[raw(launch.weapon)], fire.fire_time);
  magazines_.note_shot(*id, launch.weapon);
  if (predictor_ && !refusal && !check_launch(predictor_->game().rules, fire.launch)) {
    predictor_->fire(*id, fire, welcome()->player, welcome()->team);
  } else if (predictor_) {
    predictor_->note_unflown_shot();
  }
  return id;
}

std::optional<RequestId> PlayerLink::order(ShotId shot, OrderKind kind, const Vec3& at,
                                           Instant now) {
  if (!is_playing()) return std::nullopt;
  const std::optional<Instant> shown = predictor_ ? predictor_->time_on_show(shot) : std::nullopt;
  const auto id = request(OrderShot{{}, shot, kind, shown ? shown : view_time(), at}, now);
  if (id && shown && welcome().value().state == TargetState::kAlive)
    predictor_->order(shot, kind, at, welcome().value().player);
  return id;
}

std::span<const ProjectileState> PlayerLink::projectiles() {
  projectiles_.clear();
  if (predictor_) {
    predictor_->sample(projectiles_);
  } else if (view_time()) {
    interpolator_.sample(*view_time(), projectiles_);
  }
  return projectiles_;
}

}  // namespace truearc
