// How near a shot came to each target and mover, and the poses that they had then.
#pragma once

#include "sim/match/scenario.hpp"
#include "sim/world/world_state.hpp"

namespace truearc {

/// A target or mover that a shot passes further off than this, in metres, is no part of its report.
inline constexpr double kNearMiss = 10;

/// The nearest that any pellet came to a target.
struct Approach {
  TargetId target{};
  PartId part{};
  double gap = kInfinity;  ///< Between the two surfaces.
  double age = 0;
  Vec3 position;
  bool is_hit = false;
  bool is_touched = false;  ///< It was hit, or was met and took no hit, as a teammate can be.

  // The target at that age.
  Transform pose;                     ///< From its body's frame to the world's.
  std::vector<Transform> part_poses;  ///< From each part's shape to the world.
  Animation animation;
  Seat seat;
};

/// A mover's pose when a shot first touched it, or else came nearest to it.
struct MoverApproach {
  ObjectId mover{};
  double gap = kInfinity;
  double age = 0;
  ObjectPose pose;
};

/// Measures the flight of a valid scenario's first shot. Its arguments must outlive it.
class ApproachFinder {
 public:
  /// `paths` are by pellet, and straight between their points.
  ApproachFinder(const Game& game, const Scenario& scenario, const EventLog& events,
                 std::span<const std::vector<Motion>> paths);

  /// Those within kNearMiss: the hits, and then the nearest first. The shooter and its vehicles
  /// count only if they were hit.
  [[nodiscard]] std::vector<Approach> targets() const;
  /// Those within kNearMiss, nearest first.
  [[nodiscard]] std::vector<MoverApproach> movers() const;

 private:
  [[nodiscard]] bool is_launcher(TargetId id) const;
  [[nodiscard]] bool is_present_at_launch(ObjectId object) const;
  [[nodiscard]] Approach nearest_to(const Target& target) const;
  void add_pose(const Target& target, Approach& approach) const;

  const Game& game_;
  const Scenario& scenario_;
  const EventLog& events_;
  std::span<const std::vector<Motion>> paths_;
  double launch_time_;
  WorldState state_;  ///< It forgets no pose.
};

}  // namespace truearc
