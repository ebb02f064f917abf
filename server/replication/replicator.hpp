#pragma once

#include <map>

#include "server/replication/outbox.hpp"
#include "server/replication/snapshot_schedule.hpp"
#include "sim/math/id_map.hpp"

namespace truearc {

/// One player, as replication knows it.
struct Subscriber {
  TargetId id;
  std::size_t slot;  ///< Its bit in a `PlayerMask` or a `ViewerMask`.
  Outbox& outbox;
  const WithheldFrom& withheld_from;
  Vec3 eye;  ///< The room keeps this and the next up to date.
  bool is_simulating = false;

  /// Tells a simulating player all that it needs to fly a shot, and has it follow that from now on.
  void follow(ShotRecord& shot) const;
  void post_fix(Event fix) const;
  [[nodiscard]] bool follows(const ShotRecord& shot) const { return shot.followers[slot]; }
};

/// Decides who in a room hears of each event, shot and change to the world.
class Replicator {
 public:
  /// The game, the registry and the counters must outlive it.
  Replicator(const ServerGame& game, ShotRegistry& shots, ServerCounters& counters,
             WithheldFrom withheld_from);

  /// The room must not be full. The result and the outbox last until `remove`.
  Subscriber& add_player(TargetId id, Outbox& outbox);
  /// A host is sent changes to objects and the clock. Its events come from the room's journal.
  void add_host(TargetId id, Outbox& outbox) { hosts_.emplace(id, &outbox); }
  void remove(TargetId id);
  [[nodiscard]] const IdMap<TargetId, Subscriber>& players() const { return players_; }
  [[nodiscard]] const std::map<TargetId, Outbox*>& hosts() const { return hosts_; }

  /// Queues the world changes and events of the tick that the match has just run.
  /// `is_reset` is whether that tick began a new round.
  void announce(const Match& match, std::span<const Event> events, bool is_reset);
  [[nodiscard]] const SnapshotSchedule& schedule() const { return schedule_; }
  /// Ends a tick. Sends hosts what waits for them, and the group that is due its snapshots.
  void send(const Match& match, Instant now);

 private:
  /// The players that are sent their snapshots in the same tick.
  struct Group {
    std::vector<Subscriber*> players;
    std::uint32_t next_sighting = 0;
    PlayerMask simulating;
    ShotId
        first_unfollowed{};  ///< Each of those follows every earlier shot that has been in the air.
  };

  void send_snapshots(Group& group, const Match& match, Instant now);
  void forget_sightings(Instant time);
  void route(const Event& event, const ShotRecord& shot);
  void tell_followers(const Event& event, ShotRecord& shot, bool is_unforeseeable);
  void find_unfollowed(Group& group);
  void send_launches(const Subscriber& player, Instant now);

  const Rules& rules_;
  ShotRegistry& shots_;
  ServerCounters& counters_;
  double interest_radius_;
  WithheldFrom withheld_from_;
  IdMap<TargetId, Subscriber> players_;
  std::map<TargetId, Outbox*> hosts_;
  PlayerMask taken_;

  SnapshotSchedule schedule_;
  std::array<Group, SnapshotSchedule::kMaxGroups> groups_;
  InterestIndex interest_;
  SnapshotBuilder builder_;
  ProximityTree unfollowed_;  ///< The items that some simulating player has not been told of.
  NearestFirst walk_;
};

}  // namespace truearc
