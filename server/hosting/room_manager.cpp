#include "server/hosting/room_manager.hpp"

#include <utility>

namespace truearc {

std::string_view describe(OpenFailure failure) {
  constexpr std::array kDescriptions{"a room of that name is open already",
                                     "the server has as many rooms as it may",
                                     "the server is draining, and opens no room"};
  return kDescriptions.at(raw(failure));
}

RoomManager::RoomManager(GameCatalog& games, Hosting hosting, SeedSource seeds,
                         ServerCounters& totals)
    : games_(games), hosting_(std::move(hosting)), seeds_(std::move(seeds)), totals_(totals) {}

std::optional<OpenFailure> RoomManager::open(const std::string& name, const RoomLimits& limits,
                                             Instant now, SharedGame game) {
  ensure(limits.max_players <= kMaxRoomPlayers, "a room has a slot for each player");
  if (rooms_.contains(name)) return OpenFailure::kAlreadyOpen;
  if (is_draining_) return OpenFailure::kDraining;
  if (rooms_.size() >= hosting_.max_rooms) return OpenFailure::kTooManyRooms;

  if (!game) game = games_.default_game();
  RoomOptions options{
      .fingerprint = game->fingerprint, .seeds = seeds_, .visibility = game->visibility};
  options.max_projectiles = limits.max_projectiles;
  const auto runner = std::make_shared<RoomRunner>(game, std::move(options), now);
  games_.note_opened(name, std::move(game));
  rooms_.emplace(name, OpenRoom{runner, limits, now + limits.max_idle, 0, 0, {.ticked_at = now}});
  ++totals_.rooms_opened;
  if (open_listener_) open_listener_(name, *runner);
  hosting_.schedule(runner);
  return std::nullopt;
}

void RoomManager::close(const std::string& name, std::string_view why) {
  const auto closed = rooms_.extract(name);
  games_.note_closed(closed.key());
  closed.mapped().runner->close();
  closing_.push_back(closed.mapped().runner);
  ++totals_.rooms_closed;
  if (close_listener_) close_listener_(closed.key(), why);
}

void RoomManager::reap(Instant now) {
  for (auto next = rooms_.begin(); next != rooms_.end();) {
    auto& [name, room] = *next++;
    if (room.players + room.hosts > 0) {
      room.open_until = std::max(room.open_until, now + room.limits.max_idle);
    } else if (room.open_until <= now && !room.status.is_needed_by_host) {
      close(name, "it is empty");
    }
  }
}

std::span<const RoomRunner::Departure> RoomManager::collect() {
  departures_.clear();
  loads_.clear();
  for (auto& [name, room] : rooms_) {
    room.status = room.runner->collect(totals_, departures_, allowance_);
    loads_.push_back(room.status.load);
  }
  std::erase_if(closing_, [&](const auto& runner) {
    return runner->collect(totals_, departures_, allowance_).has_closed;
  });
  allowance_ = fair_load(loads_, hosting_.threads);
  return departures_;
}

OpenRoom* RoomManager::find(const std::string& name) {
  const auto found = rooms_.find(name);
  return found == rooms_.end() ? nullptr : &found->second;
}

}  // namespace truearc
