#pragma once

#include <map>
#include <vector>

#include "server/room/player.hpp"
#include "sim/flight/preview.hpp"
#include "sim/world/bvh_sweeper.hpp"

namespace truearc {

inline constexpr std::size_t kMaxRoomPlayers = 256;
inline constexpr std::size_t kMaxRoomProjectiles = 100'000;
/// An arc follows a flight for this many seconds at most, which bounds the work that it takes.
inline constexpr double kArcHorizon = 30;

/// One match and its players. It is handed its payloads and its time.
///
/// `now` is the caller's steady clock, for the network. The room's own clock, which messages
/// carry, is its match's, and advances by one tick for each `step`.
class Room {
 public:
  Room(const Game& game, ServerCounters& counters);
  Room(const Room&) = delete;
  Room& operator=(const Room&) = delete;
  ~Room() = default;

  /// The room must not be full.
  ShooterId join(const WeaponSet& weapons, const Vec3& spawn, const PayloadSink& sink, Instant now);
  /// Shots that the player has fired fly on.
  void leave(ShooterId id) { players_.erase(id); }
  [[nodiscard]] Player& player(ShooterId id) { return players_.at(id); }

  void step(Instant now);

  [[nodiscard]] std::size_t players() const { return players_.size(); }
  [[nodiscard]] std::size_t projectiles() const { return match_.projectiles(); }

 private:
  void advance_match();
  void predict_arcs(Instant now);
  void replicate(Instant now);
  [[nodiscard]] bool is_snapshot_tick() const;

  Match match_;
  BvhSweeper sweeper_;
  Previewer previewer_;
  RoomServices services_;
  std::map<ShooterId, Player> players_;
  std::uint32_t last_player_ = 0;

  Scene scene_;
  std::vector<Launch> aims_;
  std::vector<Player*> aimers_;
};

}  // namespace truearc
