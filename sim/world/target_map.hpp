#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/world/ceiling.hpp"
#include "sim/world/sweeper.hpp"

namespace truearc {

/// A ceiling over everywhere that targets or movers have been. It clears most moves with one
/// look-up, and is safe for the same reason as the level's.
class TargetMap {
 public:
  /// It answers for moves of up to twice `reach` metres, in cells of that size.
  explicit TargetMap(double reach);

  /// Replaces the trails. Those that are `lasting` cost nothing unless they `have_changed`.
  void paint(std::span<const Bounds> trails, std::span<const Bounds> lasting = {},
             bool have_changed = false);

  /// Whether a sphere that moves between two points is surely clear of every trail.
  [[nodiscard]] bool is_far(const Vec3& a, const Vec3& b, double radius) const {
    const double length = std::max(std::abs(a.x - b.x), std::abs(a.z - b.z));
    return length <= 2 * (map_.reach - radius) && map_.level_of(std::min(a.y, b.y) - radius) >
                                                      map_.levels[map_.place_under((a + b) * 0.5)];
  }
  /// The batch's rows that may not be far, valid until the next call.
  [[nodiscard]] std::span<const std::uint32_t> sift(const SweepBatch& batch);

 private:
  /// Returns whether the levels had to be fitted anew, to span these heights.
  bool fit(double low, double high);
  void raise_over(const Bounds& trail);

  CeilingMap map_;
  double lowest_ = kInfinity;  ///< The heights that the levels span.
  double highest_ = -kInfinity;
  Bounds lasting_tops_;
  std::vector<std::int16_t> lasting_levels_;
  std::vector<std::uint16_t> raised_;  ///< The few cells that are above those.
  std::vector<std::int64_t> places_;
  std::vector<std::uint32_t> near_;
};

}  // namespace truearc
