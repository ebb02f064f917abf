#pragma once

#include <functional>
#include <vector>

#include "sim/world/world_state.hpp"

namespace truearc {

/// The obstacles in a region, posed once, for any number of lines to be tested against.
class PosedObstacles {
 public:
  /// Whether one of the level's objects is there.
  using Presence = std::function<bool(ObjectId)>;

  /// Whether a surface of a mover or a target stops a ray. Only a mover's names an object.
  using Filter = std::function<bool(const Target&, const Surface&)>;

  struct Hit {
    double fraction;
    const Target* obstacle;
    BoneId bone;
    bool is_exit;  ///< The ray leaves a solid there.
    PartId part;
    Surface surface;
    Vec3 normal;  ///< Faces the ray's origin.
  };

  /// The world must outlive it.
  explicit PosedObstacles(const World& world) : world_(&world) {}

  void clear() { parts_.clear(); }
  /// Adds an obstacle as it is at `time`, unless it is nowhere then.
  void add(const WorldState& state, const Target& obstacle, double time);
  [[nodiscard]] bool empty() const { return parts_.empty(); }

  /// Where a ray first crosses a surface that stops `layer`, from either side, up to its
  /// fraction 1. The target `except` does not count.
  [[nodiscard]] std::optional<Hit> cast(const Ray& ray, LayerMask layer, const Presence& is_present,
                                        TargetId except = kNobody) const;
  [[nodiscard]] std::optional<Hit> cast(const Ray& ray, const Filter& stops) const;

 private:
  struct PosedPart {
    const Target* obstacle;
    const Part* part;
    Transform pose;
    Bounds bounds;
  };

  [[nodiscard]] std::optional<Hit> hit_on(const PosedPart& posed, const Ray& ray,
                                          const Filter& stops) const;

  const World* world_;
  std::vector<PosedPart> parts_;
};

}  // namespace truearc
