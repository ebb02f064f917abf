#include "server/room/room.hpp"

#include <utility>

#include "protocol/messages/arc.hpp"
#include "protocol/messages/rounding.hpp"
#include "sim/flight/motion.hpp"

namespace truearc {

Room::Room(const ServerGame& game, ServerCounters& counters, RoomOptions options)
    : match_(game, {.tick_rate = game.tick_rate, .max_projectiles = options.max_projectiles}),
      sweeper_(game.world),
      previewer_(game.rules, game.world, &match_.objects()),
      targets_(game, match_, sweeper_),
      services_{game,
                options,
                match_,
                targets_,
                shots_,
                counters,
                {game.world, targets_.level(), sweeper_},
                {game, sweeper_, counters, std::move(options.visibility)}} {}

TargetId Room::join(const SpawnInfo& info, const PayloadSink& sink, Instant now) {
  TrackedTarget* tracked = targets_.find_absent(info, now);
  if (tracked != nullptr) {
    tracked->come_back(info, now);
    ++services_.counters.players_taken_over;
  } else {
    SpawnInfo newcomer = info;
    if (info.state != TargetState::kSpectator) newcomer.state = services_.join_state;
    tracked = &targets_.add(TargetId{++last_peer_}, newcomer, now);
    if (newcomer.state != TargetState::kAlive)
      services_.next_tick.commands.states.push_back({tracked->id(), newcomer.state});
    services_.next_tick.names.push_back({tracked->id(), info.name});
  }
  Player& player = players_.add(tracked->id(), *tracked, sink, services_, now);
  group_of(player).push_back(&player);
  for (auto& [id, host] : hosts_) host.tell_of_player(*tracked, true);
  return tracked->id();
}

TargetId Room::join_as_host(const std::string& name, const PayloadSink& sink, Instant now) {
  const TargetId id{++last_peer_};
  hosts_.try_emplace(id, id, services_.journal.join(name), sink, services_, now);
  services_.replicator.add_host(id, hosts_.at(id).outbox());
  return id;
}

void Room::leave(TargetId id, Instant now) {
  if (const auto host = hosts_.extract(id)) {
    services_.replicator.remove(id);
    host.mapped().leave(now);
  } else if (const auto player = players_.take(id)) {
    std::erase(group_of(player->second), &player->second);
    player->second.leave(now);
    TrackedTarget& tracked = player->second.tracked();
    for (auto& [host_id, other] : hosts_) other.tell_of_player(tracked, false);
    services_.journal.note_departure(presence_of(tracked, false));
    tracked.leave(now);
  }
}

std::vector<Player*>& Room::group_of(const Player& player) {
  return groups_[services_.replicator.schedule().group_of(player.slot())];
}

Peer& Room::peer(TargetId id) {
  if (Player* player = players_.find(id)) return *player;
  return hosts_.at(id);
}

std::optional<ShotId> Room::fire(const Launch& launch) {
  if (check_launch(services_.game.rules, rounded(launch))) return std::nullopt;
  const Instant now = match_.now();
  const ShotRecord* shot = services_.launch(rounded(launch), nullptr, now, {now, {}, false},
                                            {ShotSource::kViewer, now, now});
  return shot == nullptr ? std::nullopt : std::optional(shot->launched.id);
}

void Room::step(Instant now) {
  services_.slip.observe(now, match_.now());
  services_.journal.trim(now);
  catch_up_players(now);
  advance_match();
  commit_keyframes(now);
  if (const auto group = services_.replicator.schedule().group_due(match_.tick())) {
    send_poses(*group);
    predict_arcs(*group, now);
  }
  services_.replicator.send(match_, now);
}

// Each player also catches up after each of its payloads.
void Room::catch_up_players(Instant now) {
  const std::int64_t tick = match_.tick() + 1;
  const bool is_for_all = services_.waiting_shots > 0 ||
                          targets_.keyframe_time() < tick_end(tick + 1, services_.game.tick_rate);
  for (std::size_t group = 0; group < groups_.size(); ++group) {
    if (!is_for_all && services_.replicator.schedule().group_due(tick) != group) continue;
    for (Player* player : groups_[group]) player->catch_up(now);
  }
}

void Room::advance_match() {
  ServerCounters& counters = services_.counters;
  const std::uint64_t limits = match_.limits_reached();
  const std::uint64_t imbalances = match_.imbalances();
  services_.finish_commands();
  ensure(!apply_commands(services_.next_tick.commands, match_), "a room checks its commands");
  events_.clear();
  match_.step(events_);
  counters.limits_reached += match_.limits_reached() - limits;
  counters.ledger_imbalances += match_.imbalances() - imbalances;
  counters.hits += std::ranges::count(events_, EventKind::kHit, &Event::kind);
  services_.fog.note_changes(match_.objects().recent());
  services_.replicator.announce(match_, events_, services_.next_tick.commands.reset.has_value());
  services_.journal.add(events_, shots_);
  for (auto& [id, host] : hosts_) host.pass_on_news();
  for (const auto& observer : observers_) observer->observe(services_.next_tick, match_, events_);
  services_.next_tick.clear();
  services_.next_tick_projectiles = 0;
  services_.rounds_spent.clear();
}

void Room::commit_keyframes(Instant now) {
  TickCommands& commands = services_.next_tick.commands;
  while (targets_.keyframe_time() < match_.next_tick_end()) {
    for (std::size_t group = 0; group < owed_poses_.size(); ++group) send_poses(group);
    const Instant before = targets_.keyframe_time();
    targets_.commit_next_keyframe(shots_, now);
    const std::size_t earlier_moves = commands.moves.size();
    services_.movers.commit(before, targets_.keyframe_time(), commands.moves);
    if (services_.fog.is_on()) update_fog(std::span(commands.moves).subspan(earlier_moves));
    commands.batches.push_back({targets_.keyframe_time(), targets_.in_match().size()});
    for (const TrackedTarget* tracked : targets_.in_match())
      commands.poses.push_back(tracked->keyframe());
    owed_poses_.set();
    for (auto& [id, host] : hosts_) host.send_poses({});
  }
}

// They would only wait in its players' outboxes, so a group's frames are made with its snapshots.
void Room::send_poses(std::size_t group) {
  if (!owed_poses_[group]) return;
  owed_poses_.reset(group);
  const std::span<Player* const> players = groups_[group];
  pipeline<1>(
      players.size(), [&](std::size_t i) { players[i]->prefetch(); },
      [&](std::size_t i) { players[i]->prefetch_feed(); },
      [&](std::size_t i) { players[i]->send_poses(players[i]->viewpoint()); });
}

void Room::update_fog(std::span<const ObjectMove> moves) {
  viewers_.clear();
  for (auto& [id, player] : players_) viewers_.push_back(player.as_viewer());
  services_.fog.update(targets_.keyframe_time(), moves, viewers_, targets_.in_match());
  targets_.list_revealed();
}

void Room::predict_arcs(std::size_t group, Instant now) {
  aims_.clear();
  aimers_.clear();
  shooters_.clear();
  for (Player* player : groups_[group]) {
    if (const Launch* aim = player->wanted_arc(now)) {
      aims_.push_back(*aim);
      aimers_.push_back(player);
      shooters_.push_back(player->tracked().id());
    }
  }
  if (aims_.empty()) return;
  const PreviewOptions options{
      .interval = 1 / kStepsPerSecond, .points = SIZE_MAX, .horizon = kArcHorizon};
  const auto previews = previewer_.preview(aims_, options, shooters_);
  for (std::size_t i = 0; i < aims_.size(); ++i) {
    make_arc(aims_[i], previews[i], options.interval, match_.now(), arc_);
    aimers_[i]->send_arc(arc_, previews[i], now);
  }
}

bool Room::is_snapshot_tick() const {
  return services_.replicator.schedule().group_due(match_.tick()) == 0;
}

}  // namespace truearc
