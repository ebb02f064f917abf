#pragma once

#include <vector>

#include "server/room/host.hpp"
#include "server/room/player.hpp"
#include "sim/flight/preview.hpp"
#include "sim/math/id_map.hpp"
#include "sim/world/bvh_sweeper.hpp"

namespace truearc {

/// An arc follows a flight for this many seconds at most, which bounds the work that it takes.
inline constexpr double kArcHorizon = 30;

/// One match, and its players and hosts. It is handed its payloads and its time.
///
/// `now` is the caller's steady clock, for the network. The room's own clock, which messages
/// carry, is its match's, and advances by one tick for each `step`.
class Room {
 public:
  Room(const ServerGame& game, ServerCounters& counters, RoomOptions options);
  Room(const Room&) = delete;
  Room& operator=(const Room&) = delete;
  ~Room() = default;

  /// The room must not be full. A player that left a short while ago is taken over as it was.
  TargetId join(const SpawnInfo& info, const PayloadSink& sink, Instant now);
  /// A host that left a short while ago under this name is sent what it has missed.
  TargetId join_as_host(const std::string& name, const PayloadSink& sink, Instant now);
  /// From the next keyframe, only shots that were already fired can hit a player. Its own fly on.
  void leave(TargetId id, Instant now);
  [[nodiscard]] Player& player(TargetId id) { return players_.at(id); }
  [[nodiscard]] Peer& peer(TargetId id);

  /// Switches an object, such as a door, from the next tick on. Returns false if there is none.
  [[nodiscard]] bool set_object(ObjectId object, bool is_present) {
    return services_.switch_object(object, is_present);
  }
  /// Fires for the viewer, at the present. Returns nothing for a bad launch, or if the room is
  /// full.
  std::optional<ShotId> fire(const Launch& launch);
  /// It hears of every later tick, and is destroyed with the room.
  void add_observer(std::unique_ptr<TickObserver> observer) {
    observers_.push_back(std::move(observer));
  }

  void step(Instant now);
  /// Whether the last step sent snapshots to hosts, and to the first 64 players.
  [[nodiscard]] bool is_snapshot_tick() const;
  /// While it sheds, every new shot is refused. Those in the air fly on.
  void set_shedding(bool is_shedding) { services_.is_shedding = is_shedding; }

  [[nodiscard]] std::size_t players() const { return players_.size(); }
  [[nodiscard]] std::size_t hosts() const { return hosts_.size(); }
  [[nodiscard]] std::size_t projectiles() const {
    return match_.projectiles() + services_.next_tick_projectiles;
  }
  /// For the viewer, which reads the targets and the round.
  [[nodiscard]] const RoomServices& services() const { return services_; }
  /// Whether a host is here, or may yet come back for events or verdicts.
  [[nodiscard]] bool is_needed_by_host() const {
    return services_.journal.is_needed(projectiles() > 0);
  }

 private:
  void catch_up_players(Instant now);
  void advance_match();
  void commit_keyframes(Instant now);
  void update_fog(std::span<const ObjectMove> moves);
  void send_poses(std::size_t group);
  [[nodiscard]] std::vector<Player*>& group_of(const Player& player);
  void predict_arcs(std::size_t group, Instant now);

  Match match_;
  BvhSweeper sweeper_;
  Previewer previewer_;
  TargetRegistry targets_;
  ShotRegistry shots_;
  RoomServices services_;
  IdMap<TargetId, Player> players_;
  /// The same players, as the SnapshotSchedule groups them.
  std::array<std::vector<Player*>, SnapshotSchedule::kMaxGroups> groups_;
  std::bitset<SnapshotSchedule::kMaxGroups>
      owed_poses_;  ///< The groups that lack the latest keyframe.
  std::map<TargetId, Host> hosts_;
  std::uint32_t last_peer_ = 0;

  EventLog events_;
  std::vector<FogOfWar::Viewer> viewers_;
  std::vector<Launch> aims_;
  std::vector<Player*> aimers_;
  std::vector<TargetId> shooters_;
  Arc arc_;
  std::vector<std::unique_ptr<TickObserver>> observers_;
};

}  // namespace truearc
