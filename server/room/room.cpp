#include "server/room/room.hpp"

namespace truearc {

Room::Room(const Game& game, ServerCounters& counters)
    : match_(game, {.tick_rate = game.server.tick_rate, .max_projectiles = kMaxRoomProjectiles}),
      sweeper_(game.world),
      previewer_(game.rules, game.world, &match_.objects()),
      services_{game, match_, sweeper_, counters} {}

TargetId Room::join(const Entrant& entrant, const PayloadSink& sink, Instant now) {
  ensure(players_.size() < kMaxRoomPlayers, "a joined room has space");
  const TargetId id{++last_player_};
  const Player& player = players_.try_emplace(id, id, entrant, sink, services_, now).first->second;
  ensure(match_.add_target(id, services_.game.player, player.pose_at(match_.now()), entrant.team),
         "a player can be a target");
  return id;
}

void Room::leave(TargetId id) {
  players_.erase(id);
  match_.remove_target(id);
}

void Room::step(Instant now) {
  pose_targets();
  advance_match();
  predict_arcs(now);
  replicate(now);
}

void Room::pose_targets() {
  for (const auto& [id, player] : players_) {
    ensure(match_.move_target(id, player.pose_at(match_.next_tick_end())),
           "an accepted pose is valid");
  }
}

void Room::advance_match() {
  const std::size_t earlier = scene_.events.size();
  const std::uint64_t limits = match_.limits_reached();
  const std::uint64_t imbalances = match_.ledger().imbalances();
  match_.step(scene_.events);
  services_.counters.limits_reached += match_.limits_reached() - limits;
  services_.counters.ledger_imbalances += match_.ledger().imbalances() - imbalances;
  announce_world_changes();
  for (const Event& event : std::span(scene_.events).subspan(earlier)) route(event);
}

void Room::announce_world_changes() {
  for (const ObjectChange& change : match_.objects().recent()) {
    for (auto& [id, player] : players_) player.tell_of({&change.object, 1}, change.is_present);
  }
}

// A shooter hears all of its shot, and a victim what was done to it.
void Room::route(const Event& event) {
  const auto tell = [&](TargetId id) {
    const auto player = players_.find(id);
    if (player != players_.end()) player->second.outbox().report(event);
  };
  tell(event.tag.shooter);
  if (event.harm.target != event.tag.shooter) tell(event.harm.target);
  if (event.kind == EventKind::kHit) ++services_.counters.hits;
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
