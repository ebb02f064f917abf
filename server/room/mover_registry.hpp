#pragma once

#include <vector>

#include "server/replication/pose_feed.hpp"
#include "sim/match/tick_commands.hpp"

namespace truearc {

/// Poses that may wait for one mover, and how far ahead they may be.
inline constexpr std::size_t kMaxWaitingObjectPoses = 256;
inline constexpr Duration kObjectMoveLead = std::chrono::hours{1};
/// Movers that can be on their way at once. Each costs every player up to 0.3 kB a second.
inline constexpr std::size_t kMaxMovingObjects = 256;

/// A room's movers. It turns hosts' poses into keyframes, and does no work for one that stands
/// still.
class MoverRegistry {
 public:
  /// The world must outlive it.
  explicit MoverRegistry(const World& world);

  /// Takes all of a command's poses, or none.
  [[nodiscard]] std::optional<Refusal> move(const MoveObjects& command);
  /// Drops every waiting pose, and has each mover jump to where the level has it.
  void reset();
  /// Fixes the keyframe that follows the one at `before`, and appends the moves that a match needs.
  void commit(Instant before, Instant time, std::vector<ObjectMove>& moves);

  [[nodiscard]] const ShownMovers& shown() const { return shown_; }

 private:
  struct Schedule {
    ObjectPose from;  ///< Where it was last, or set off from.
    std::vector<ObjectPose> ahead;
    bool has_moved = false;  ///< At the last keyframe.
  };

  [[nodiscard]] std::optional<std::size_t> slot_of(ObjectId object) const;
  /// Moves a schedule on to `time`, and returns the pose then.
  static ObjectPose play(Schedule& schedule, Instant time);

  const World& world_;
  std::vector<Schedule> schedules_;  ///< By slot, which is the place in the world's list.
  std::vector<std::size_t>
      active_;  ///< In order: the slots that have a pose ahead, or a change to send.
  Instant keyframe_time_{};
  ShownMovers shown_;
};

}  // namespace truearc
