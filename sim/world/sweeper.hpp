#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sim/world/crossing.hpp"
#include "sim/world/material.hpp"

namespace truearc {

/// Straight moves of points or spheres of one size, read in place from columns of coordinates.
struct SweepBatch {
  std::array<const double*, 3> from;
  std::array<const double*, 3> to;
  std::span<const std::uint32_t> rows;  ///< The rows to sweep.
  double radius = 0;
  LayerMask layer = kAllLayers;

  [[nodiscard]] Ray ray(std::uint32_t row) const {
    const Vec3 origin{from[0][row], from[1][row], from[2][row]};
    return {origin, Vec3{to[0][row], to[1][row], to[2][row]} - origin};
  }
};

struct SweepHit {
  std::uint32_t row;
  Crossing crossing;
};

/// Finds what moving things meet in a world. The product has one, `BvhSweeper`; the tests' oracle
/// and the benchmarks' peers stand in for it here. Each holds scratch space, so it is for one
/// thread at a time.
class Sweeper {
 public:
  virtual ~Sweeper() = default;

  /// Appends the first crossing of each row that has one.
  virtual void sweep(const SweepBatch& batch, std::vector<SweepHit>& hits) = 0;

  /// The crossing that follows `after` along the same ray, up to the fraction `reach`. For a
  /// sphere, that is 1.
  virtual std::optional<Crossing> next_crossing(const Ray& ray, const Crossing& after, double reach,
                                                double radius, LayerMask layer) = 0;

  /// Replaces `found` with the triangles within `radius` of a point, in no particular order.
  virtual void find_near(const Vec3& point, double radius, LayerMask layer,
                         std::vector<TriangleId>& found) = 0;

  /// A batch of one.
  std::optional<Crossing> first_crossing(const Vec3& from, const Vec3& to, double radius,
                                         LayerMask layer);

  /// The first crossing of a triangle for which `blocks` holds.
  template <typename Test>
  std::optional<Crossing> first_blocking(const Vec3& from, const Vec3& to, double radius,
                                         LayerMask layer, Test blocks) {
    auto crossing = first_crossing(from, to, radius, layer);
    while (crossing && !blocks(crossing->triangle))
      crossing = next_crossing({from, to - from}, *crossing, 1, radius, layer);
    return crossing;
  }

 private:
  std::vector<SweepHit> single_hit_;
};

}  // namespace truearc
