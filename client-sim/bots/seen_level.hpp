#pragma once

#include <optional>
#include <span>
#include <vector>

#include "sim/world/body.hpp"
#include "sim/world/sweeper.hpp"

namespace truearc {

/// The level as one bot is shown it: the faces that stand still, and the movers in their poses.
/// Every object counts, even one that has gone.
class SeenLevel {
 public:
  /// Both must outlive it. `world` is the sweeper's, and without it the movers are left out.
  SeenLevel(Sweeper& sweeper, const World* world);

  [[nodiscard]] bool has_movers() const { return !movers_.empty(); }
  /// Gives some movers their poses. The others stay where they were.
  void place(std::span<const ObjectMove> moves);

  /// The fraction of a point's or a sphere's move at which it first meets a face that stops
  /// `layer`.
  [[nodiscard]] std::optional<double> first_contact(const Vec3& from, const Vec3& to, double radius,
                                                    LayerMask layer) const;

 private:
  struct PosedMover {
    ObjectId id;
    const MeshShape* shape;
    Transform pose;
    Bounds bounds;
  };

  Sweeper* sweeper_;
  const World* world_;
  std::vector<PosedMover> movers_;  ///< In order of id.
};

}  // namespace truearc
