#pragma once

#include <cstdint>
#include <vector>

#include "sim/flight/orders.hpp"
#include "sim/world/posed_obstacles.hpp"
#include "sim/world/sweeper.hpp"
#include "sim/world/world.hpp"

namespace truearc {

/// Where a triangle is nearest to a sphere.
struct NearestPoint {
  double gap;
  TriangleId triangle;
  Vec3 point;
};

/// A surface that a sphere lies against.
struct Support {
  double gap;
  Vec3 point;
  Vec3 normal;
  MaterialId material;
  ShapeId shape;
  Vec3 velocity;  ///< Of the surface's frame, at the sphere's centre.
};

/// An object that a blast may break, and how far off its box is.
struct Breakable {
  double distance;
  ObjectId object;

  friend auto operator<=>(const Breakable&, const Breakable&) = default;
};

/// A point of a breakable face that a blast may see.
struct BreakPoint {
  double distance;
  Vec3 point;
  Vec3 normal;
  MaterialId material;
};

/// Everything that projectiles can meet.
struct CollisionScene {
  const World& world;
  Sweeper& sweeper;
  Air air;
  FriendlyFire friendly_fire = FriendlyFire::kPass;
  WorldState state{world};
  /// Any other target is there only so that a shot can leave its vehicle, and no damage is
  /// reported.
  bool meets_only_obstacles = false;
  std::size_t sight_lines = 0;  ///< That blasts have swept in this tick.
  Orders orders;
  // Scratch.
  std::vector<TriangleId> nearby;
  std::vector<NearestPoint> within_skin;
  std::vector<std::uint32_t> in_sight;
  std::vector<ObjectId> touched;
  std::vector<Support> obstacle_supports;
  std::vector<Breakable> breakables;
  std::vector<BreakPoint> break_points;
  PosedObstacles posed_obstacles{world};
};

}  // namespace truearc
