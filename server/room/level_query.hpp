#pragma once

#include "sim/world/posed_obstacles.hpp"
#include "sim/world/sweeper.hpp"

namespace truearc {

/// What stands in the way of players and of their sight: the level, its movers and the obstacles.
///
/// Times are seconds on the room's clock. `self` is the target that asks, whose own body, riders
/// and vehicles are never in its way.
class LevelQuery {
 public:
  /// What a player stands on.
  struct Ground {
    double depth;
    const Target* carrier = nullptr;  ///< Null for the level itself.
    BoneId bone = kBodyFrame;
  };

  /// All three must outlive it.
  LevelQuery(const World& world, const WorldState& state, Sweeper& sweeper)
      : world_(world), state_(state), sweeper_(sweeper), obstacles_(world) {}

  [[nodiscard]] const WorldState& state() const { return state_; }
  /// The end of the last tick.
  [[nodiscard]] double now() const { return state_.targets.present(); }

  /// Whether a player cannot have gone from one point to another. It is shown movers and obstacles
  /// late, so one of those stops it only by having been in the way all through the last second, and
  /// for `doubt` seconds before that.
  [[nodiscard]] bool stops_player(TargetId self, const Vec3& from, const Vec3& to,
                                  double doubt = 0) const;
  /// Whether anything that stops `layer` is between an eye and a point of the target `seen`.
  /// Objects are there as of `world_time`, and have their poses of `view_time`.
  [[nodiscard]] bool hides(TargetId self, TargetId seen, const Ray& sight, LayerMask layer,
                           double view_time, double world_time) const;
  /// The first thing that stops players within `reach` metres straight under a point.
  [[nodiscard]] std::optional<Ground> ground_under(TargetId self, const Vec3& point, double reach,
                                                   double time) const;
  /// The greatest speed that a mover or obstacle has lately had within `reach` metres of a point.
  [[nodiscard]] double carrier_speed(TargetId self, const Vec3& point, double reach) const;

  /// Whether a target is `self`, or one of its vehicles or riders.
  [[nodiscard]] bool is_own(TargetId self, const Target& obstacle) const;

 private:
  [[nodiscard]] std::optional<Crossing> first_face(const Vec3& from, const Vec3& to,
                                                   LayerMask layer, double time) const;
  /// Poses the obstacles near a ray as of `time`.
  void pose_near(TargetId self, const Ray& ray, double time) const;
  [[nodiscard]] std::optional<PosedObstacles::Hit> cast(const Ray& ray, LayerMask layer,
                                                        double time,
                                                        TargetId except = kNobody) const;

  const World& world_;
  const WorldState& state_;
  Sweeper& sweeper_;
  mutable PosedObstacles obstacles_;
};

}  // namespace truearc
