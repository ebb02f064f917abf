#pragma once

#include <cstdint>
#include <vector>

#include "sim/flight/rules.hpp"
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
  // Scratch.
  std::vector<TriangleId> nearby;
  std::vector<NearestPoint> within_skin;
  std::vector<std::uint32_t> in_sight;
  std::vector<ObjectId> touched;
  std::vector<Support> obstacle_supports;
  PosedObstacles posed_obstacles{world};
};

}  // namespace truearc
