#include "client-sim/client/client.hpp"

#include <utility>

#include "protocol/messages/rounding.hpp"
#include "sim/match/match.hpp"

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

Hello hello_for(const Game* game) {
  return game == nullptr ? Hello{} : Hello{fingerprint_of(*game)};
}

}  // namespace

Client::Client(ConnectToken token, DatagramSink sink, Instant now, const Game* game)
    : RoomLink(std::move(token), std::move(sink), hello_for(game), now),
      last_frame_(now),
      frame_before_(now),
      forecast_(game == nullptr ? nullptr : std::make_unique<Forecast>(*game)) {}

void Client::hear(const ServerMessage& message, Instant now) {
  std::visit(Overloaded{
                 [&](const Welcome& welcome) { poses_.restart(welcome.spawn, 0, now); },
                 [&](const Correction& told) { poses_.restart(told.eye, told.epoch, now); },
                 [&](const WorldChange& change) { world_changed_at_ = change.time; },
                 [&](const Snapshot& snapshot) {
                   if (snapshot.echo) poses_.note_echo(snapshot.echo->clock);
                 },
                 [&](const Arc& arc) {
                   if (input_.aim && (!arc_ || arc.time > arc_->time)) arc_ = arc;
                 },
                 [](const auto& /*other*/) {},
             },
             message);
  if (forecast_) return hear_as_simulating(message, now);
  if (draws_) hear_as_thin(message);
}

void Client::stop_drawing() {
  if (forecast_) return;
  draws_ = false;
  keep_only_newest_poses();
}

void Client::hear_as_thin(const ServerMessage& message) {
  if (!welcome() || welcome()->key_rate == 0) return;
  const Duration interval = tick_end(1, welcome()->key_rate);
  if (const auto* snapshot = std::get_if<Snapshot>(&message)) tracers_.hear(*snapshot, interval);
  if (const auto* events = std::get_if<Events>(&message)) {
    for (const Event& event : events->events) tracers_.hear(event, interval);
  }
}

void Client::hear_as_simulating(const ServerMessage& message, Instant now) {
  std::visit(
      Overloaded{
          [&](const Bulletin& bulletin) { forecast_->hear(bulletin, clock().room_time(now)); },
          [&](const Snapshot& snapshot) { forecast_->hear(snapshot); },
          [&](const WorldChange& change) { forecast_->hear(change); },
          [&](const Verdict& verdict) { forecast_->withdraw(verdict.request); },
          [](const auto& /*other*/) {},
      },
      message);
}

void Client::see(std::span<const TargetUpdate> updates) {
  if (!forecast_) return;
  forecast_->hear(updates);
  if (!forecast_->has_view() && view_time()) forecast_->advance(*view_time());
}

void Client::update(Instant now) {
  if (now > last_frame_) frame_before_ = std::exchange(last_frame_, now);
  poses_.stamp(now);
  const bool is_input_due = begin_frame(now);
  if (forecast_ && view_time()) advance_forecast();
  if (is_input_due && sent_at_ != now) {  // A shot of this frame has sent one.
    if (welcome()) poses_.record(now);
    send_input(now);
  } else if (quick_repeats_ > 0 && has_backlog() && now - sent_at_ >= kQuickRepeatInterval) {
    --quick_repeats_;
    send_input(now);
  }
  end_frame(now);
}

void Client::advance_forecast() {
  forecast_->advance(view_time().value());
  forecast_->take_news(news_);
  std::vector<ShotId>& repairs = forecast_->repair_requests();
  while (!repairs.empty() && queue(RepairRequest{repairs.back()})) repairs.pop_back();
}

void Client::send_input(Instant now) {
  input_.clock = next_input_clock(now);
  poses_.fill(input_);
  poses_.note_sent(input_.clock);
  send(input_, now);
  sent_at_ = now;
}

void Client::set_aim(const std::optional<Launch>& aim) {
  input_.aim = aim;
  if (!aim) arc_.reset();
}

const Preview* Client::preview(const Launch& launch, const PreviewOptions& options) {
  if (!forecast_ || check_launch(forecast_->game().rules, rounded(launch))) return nullptr;
  return &forecast_->preview(rounded(launch), options);
}

bool Client::can_fire(Instant now) const {
  return is_playing() && clock().room_time(now) >= ready_time_;
}

Instant Client::fire_time(Instant now) const {
  const Instant room_time = clock().room_time(now).value();
  const Duration frame =
      std::min(now - (now > last_frame_ ? last_frame_ : frame_before_), kLongestFrame);
  const bool is_held = ready_time_ >= room_time - frame - kClockStep;
  // Dated before a change that its arc has shown, the shot would meet the world as it was.
  return std::max(
      {is_held ? ready_time_ : room_time, view_time().value_or(Instant::min()), world_changed_at_});
}

std::optional<RequestId> Client::fire(const Launch& launch, Instant now) {
  if (!can_fire(now) || raw(launch.weapon) >= weapons().size()) return std::nullopt;
  Fire fire{.launch = rounded(launch), .fire_time = fire_time(now)};
  if (view_time()) fire.view_time = std::max(*view_time(), fire.fire_time - kHistory);
  const auto id = request(fire);
  if (!id) return std::nullopt;
  ready_time_ = fire.fire_time + cycle_time(weapons()[raw(launch.weapon)].rate);
  if (forecast_ && !check_launch(forecast_->game().rules, fire.launch)) {
    forecast_->fire(*id, fire.launch, welcome()->player, welcome()->team);
  }
  poses_.record(now);
  send_input(now);
  quick_repeats_ = kQuickRepeats;
  return id;
}

std::span<const ProjectileState> Client::projectiles() {
  projectiles_.clear();
  if (forecast_) {
    forecast_->sample(projectiles_);
  } else if (view_time()) {
    tracers_.sample(*view_time(), projectiles_);
  }
  return projectiles_;
}

}  // namespace truearc
