#include "server/room/room.hpp"

namespace truearc {

Room::Room(const Game& game, ServerCounters& counters)
    : match_(game, {.tick_rate = game.server.tick_rate, .max_projectiles = kMaxRoomProjectiles}),
      sweeper_(game.world),
      previewer_(game.rules, game.world),
      services_{game, match_, sweeper_, counters} {}

ShooterId Room::join(const WeaponSet& weapons, const Vec3& spawn, const PayloadSink& sink,
                     Instant now) {
  ensure(players_.size() < kMaxRoomPlayers, "a joined room has space");
  const ShooterId id{++last_player_};
  players_.try_emplace(id, id, weapons, spawn, sink, services_, now);
  return id;
}

void Room::step(Instant now) {
  advance_match();
  predict_arcs(now);
  replicate(now);
}

void Room::advance_match() {
  const std::size_t earlier = scene_.events.size();
  match_.step(scene_.events);
  for (const Event& event : std::span(scene_.events).subspan(earlier)) {
    if (event.reason == StopReason::kLimit) ++services_.counters.shots_stopped_at_limit;
    const auto shooter = players_.find(event.tag.shooter);
    if (shooter != players_.end()) shooter->second.outbox().report(event);
  }
}

void Room::predict_arcs(Instant now) {
  aims_.clear();
  aimers_.clear();
  for (auto& [id, player] : players_) {
    if (const Launch* aim = player.wanted_arc(now)) {
      aims_.push_back(*aim);
      aimers_.push_back(&player);
    }
  }
  const PreviewOptions options{
      .interval = 1 / kStepsPerSecond, .points = SIZE_MAX, .horizon = kArcHorizon};
  const auto previews = previewer_.preview(aims_, options);
  for (std::size_t i = 0; i < aims_.size(); ++i) {
    const Arc arc = make_arc(aims_[i], previews[i], options.interval, match_.now());
    aimers_[i]->outbox().send_arc(arc, now);
  }
}

void Room::replicate(Instant now) {
  const bool shows_scene = is_snapshot_tick();
  if (shows_scene) {
    scene_.time = match_.now();
    match_.sample(scene_.states);
  }
  for (auto& [id, player] : players_) player.flush(shows_scene ? &scene_ : nullptr, now);
  if (shows_scene) scene_.events.clear();
}

bool Room::is_snapshot_tick() const {
  const ServerSettings& settings = services_.game.server;
  return match_.tick() * settings.send_rate % settings.tick_rate < settings.send_rate;
}

}  // namespace truearc
