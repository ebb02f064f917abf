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
  TargetId join(const Entrant& entrant, const PayloadSink& sink, Instant now);
  /// Shots that the player has fired fly on.
  void leave(TargetId id);
  [[nodiscard]] Player& player(TargetId id) { return players_.at(id); }

  /// Switches an object, such as a door, from the next tick on. Returns false if there is none.
  [[nodiscard]] bool set_object(ObjectId object, bool is_present) {
    return match_.set_object(object, is_present, match_.tick() + 1);
  }

  void step(Instant now);

  [[nodiscard]] std::size_t players() const { return players_.size(); }
  [[nodiscard]] std::size_t projectiles() const { return match_.projectiles(); }

 private:
  void pose_targets();
  void advance_match();
  void announce_world_changes();
  void route(const Event& event);
  void predict_arcs(Instant now);
  void replicate(Instant now);
  [[nodiscard]] bool is_snapshot_tick() const;

  Match match_;
  BvhSweeper sweeper_;
  Previewer previewer_;
  RoomServices services_;
  std::map<TargetId, Player> players_;
  std::uint32_t last_player_ = 0;

  Scene scene_;
  std::vector<Launch> aims_;
  std::vector<Player*> aimers_;
};

}  // namespace truearc
