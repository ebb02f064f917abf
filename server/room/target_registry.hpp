#pragma once

#include <map>
#include <vector>

#include "server/room/tracked_target.hpp"
#include "sim/math/id_map.hpp"

namespace truearc {

inline constexpr std::size_t kMaxHostTargets = 256;
/// Players that have left and are kept, to be taken over or to be hit by earlier shots.
inline constexpr std::size_t kMaxAbsentPlayers = 1024;

/// A room's targets. It commits their poses at each keyframe, and never revises them.
class TargetRegistry {
 public:
  TargetRegistry(const ServerGame& game, const Match& match, Sweeper& sweeper);

  TrackedTarget& add(TargetId id, const SpawnInfo& info, Instant now);
  /// One that a host can give orders for: it is here, or is a player that is kept after leaving.
  [[nodiscard]] TrackedTarget* find(TargetId id);
  /// The player, or the spectator, that a new connection takes over.
  [[nodiscard]] TrackedTarget* find_absent(const SpawnInfo& info, Instant now);
  /// Those that have not left, with or without a body.
  [[nodiscard]] std::vector<const TrackedTarget*> present() const;
  [[nodiscard]] const LevelQuery& level() const { return level_; }
  /// Adds one of a host's own, unless there are too many.
  [[nodiscard]] TrackedTarget* add_for_host(TargetId id, const Vec3& eye, Instant now);

  /// Why a target cannot take a seat, if it cannot. It need not be in the room yet.
  [[nodiscard]] std::optional<Refusal> check_seat(TargetId rider, const Seat& seat);

  /// Fixes the poses of the next keyframe.
  void commit_next_keyframe(const ShotRegistry& shots, Instant now);
  /// Completes `shown`, once fog of war has ruled on that keyframe.
  void list_revealed();
  /// Whether any part of a target could be seen from `viewer`'s `eye`, past the faces that stop
  /// `layer`. The target is posed as of `view_time`, and the world is as of `world_time`.
  [[nodiscard]] bool is_in_sight(TargetId id, TargetId viewer, const Vec3& eye, LayerMask layer,
                                 Instant view_time, Instant world_time) const;
  /// Whether any part of a launch's lock, as of `view_time`, is within `cone` degrees of its aim. A
  /// part counts as the ball around it. One that is not there passes.
  [[nodiscard]] bool is_in_cone(const Launch& launch, double cone, Instant view_time) const;

  [[nodiscard]] Instant keyframe_time() const { return tick_end(shown_.keyframe, keyframe_rate_); }
  /// Those in the match at that keyframe.
  [[nodiscard]] std::span<TrackedTarget* const> in_match() { return in_match_; }
  /// Those of them that have not left.
  [[nodiscard]] const ShownTargets& shown() const { return shown_; }

 private:
  void forget_absent(Instant now);
  void dismount_from_lost_seats(Instant now);
  [[nodiscard]] TrackedTarget* vehicle_of(const TrackedTarget& rider);

  const ServerGame& game_;
  const Match& match_;
  LevelQuery level_;
  int keyframe_rate_;
  Instant committed_at_{};  ///< On the steady clock.
  IdMap<TargetId, TrackedTarget> tracked_;
  std::map<TargetId, Instant> vanished_at_;  ///< For those that a shot on its way may have seen.
  std::vector<TrackedTarget*> in_match_;
  ShownTargets shown_;
};

}  // namespace truearc
