#pragma once

#include <functional>
#include <map>

#include "server/replication/outbox.hpp"

namespace truearc {

/// The players that fog of war keeps a target from.
using WithheldFrom = std::function<ViewerMask(TargetId)>;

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
  Replicator(ShotRegistry& shots, ServerCounters& counters, double interest_radius,
             WithheldFrom withheld_from)
      : shots_(shots),
        counters_(counters),
        interest_radius_(interest_radius),
        withheld_from_(std::move(withheld_from)) {}

  /// The room must not be full. The result and the outbox last until `remove`.
  Subscriber& add_player(TargetId id, Outbox& outbox);
  /// A host is sent changes to objects and the clock. Its events come from the room's journal.
  void add_host(TargetId id, Outbox& outbox) { hosts_.emplace(id, &outbox); }
  void remove(TargetId id);
  [[nodiscard]] const std::map<TargetId, Subscriber>& players() const { return players_; }
  [[nodiscard]] const std::map<TargetId, Outbox*>& hosts() const { return hosts_; }

  /// Queues the world changes and events of the tick that the match has just run.
  /// `is_reset` is whether that tick began a new round.
  void announce(const Match& match, std::span<const Event> events, bool is_reset);
  /// Sends hosts what is due between snapshots.
  void flush_hosts(Instant now);
  /// Sends everyone what is due, and what has been in the air since the last call.
  void send_snapshots(const Match& match, Instant now);

 private:
  void route(const Event& event, const ShotRecord& shot);
  void tell_followers(const Event& event, ShotRecord& shot, bool is_unforeseeable);
  void find_unfollowed();
  void send_launches(const Subscriber& player, Instant now);
  [[nodiscard]] Subscriber* find_player(TargetId id);

  ShotRegistry& shots_;
  ServerCounters& counters_;
  double interest_radius_;
  WithheldFrom withheld_from_;
  std::map<TargetId, Subscriber> players_;
  std::map<TargetId, Outbox*> hosts_;
  PlayerMask taken_;

  InterestIndex interest_;
  SnapshotBuilder builder_;
  ProximityTree unfollowed_;  ///< The items that some simulating player has not been told of.
  NearestFirst walk_;
};

}  // namespace truearc
