#pragma once

#include "sim/world/object_states.hpp"
#include "sim/world/target_motion.hpp"
#include "sim/world/targets.hpp"

namespace truearc {

/// One part of a target, or a mover. By default it stands for the level itself.
struct ShapeId {
  TargetId target = kNobody;
  PartId part{};
  bool is_mover = false;

  [[nodiscard]] bool is_level() const { return target == kNobody; }
  friend auto operator<=>(const ShapeId&, const ShapeId&) = default;
};

/// All that changes in a world as a match runs, with its recent past: which objects are there, and
/// where the movers and the targets are.
class WorldState : public ObjectStates {
 public:
  /// The world as a match begins.
  explicit WorldState(const World& world);

  /// Gives a mover a pose. It sets off from its last one no earlier than `now`, since the past is
  /// never revised. Returns false for an id that is no mover's, or a pose that is bad or older than
  /// its last.
  [[nodiscard]] bool move_object(ObjectId mover, const ObjectPose& pose, Instant now);
  void prepare_colliders(double from, double to, Instant horizon) {
    targets.prepare(from, to, horizon);
    movers.prepare(from, to, horizon);
  }

  [[nodiscard]] bool has_colliders() const { return !targets.empty() || !movers.empty(); }
  [[nodiscard]] bool has_obstacles() const { return !movers.empty() || targets.has_obstacles(); }
  [[nodiscard]] bool has_obstacle_moved_since(double time) const {
    return movers.has_obstacle_moved_since(time) || targets.has_obstacle_moved_since(time);
  }

  /// The target or mover that has a shape, or null if it has gone.
  [[nodiscard]] const Target* find(const ShapeId& shape) const {
    const Target* target = (shape.is_mover ? movers : targets).find(shape.target);
    return target != nullptr && raw(shape.part) < target->body().parts.size() ? target : nullptr;
  }
  [[nodiscard]] const Target* find_mover(ObjectId mover) const {
    return movers.find(TargetId{raw(mover)});
  }

  // For targets and movers alike. Only a target can ride.
  [[nodiscard]] TargetMotion motion_from(const Target& target, double time) const {
    return {targets, target, time};
  }
  /// At the time of a target's last pose, the motion that led there.
  [[nodiscard]] TargetMotion motion_at(const Target& target, double time) const {
    return {targets, target, time, TargetMotion::AtLastPose::kArriving};
  }
  [[nodiscard]] bool is_still(const Target& target, double from, double to) const {
    return targets.is_still(target, from, to);
  }
  /// The velocity that a rider's vehicle has at a point of the world. Zero for any other target.
  [[nodiscard]] Vec3 vehicle_velocity(TargetId rider, const Vec3& point, double time) const;
  /// From a seat's frame to the world's. Nothing if its vehicle is missing.
  [[nodiscard]] std::optional<Transform> seat_frame(const Seat& seat, double time) const;
  /// The velocity that a seat's bone has at a point of the world.
  [[nodiscard]] Vec3 seat_velocity(const Seat& seat, const Vec3& point, double time) const;

  /// The batch's rows that may be near a target or a mover, at any time. Valid until the next call.
  [[nodiscard]] std::span<const std::uint32_t> sift(const SweepBatch& batch);

  /// Visits each target and mover that may be within `bounds` between `since` and the present.
  template <typename Visitor, typename Test = AnyBox>
  void visit_near(const Bounds& bounds, double since, Visitor visit, Test may_touch = {}) const {
    if (!targets.empty()) targets.visit_near(bounds, since, visit, may_touch);
    if (!movers.empty()) movers.visit_near(bounds, since, visit);
  }
  /// The same, for the movers and the targets that are obstacles.
  template <typename Visitor>
  void visit_obstacles_near(const Bounds& bounds, double since, Visitor visit) const {
    if (!movers.empty()) movers.visit_near(bounds, since, visit);
    if (!targets.has_obstacles()) return;
    targets.visit_near(bounds, since, [&](const Target& target) {
      if (target.body().is_obstacle) visit(target);
    });
  }
  /// Whether an obstacle that may be within `bounds` moves between two times. The answer does not
  /// depend on when the broad phase was made, so it may decide a flight.
  [[nodiscard]] bool is_obstacle_moving_near(const Bounds& bounds, double from, double to) const;

  Targets targets;
  Targets movers;

 private:
  TargetMap map_{kLongReach};
};

}  // namespace truearc
