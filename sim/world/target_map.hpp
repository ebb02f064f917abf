#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/world/ceiling.hpp"
#include "sim/world/sweeper.hpp"

namespace truearc {

/// A ceiling over everywhere that targets have been, painted anew for each tick. It clears most
/// moves with one look-up, and is safe for the same reason as the level's.
class TargetMap {
 public:
  void clear() { trails_.clear(); }
  void add(const Bounds& trail) { trails_.push_back(trail); }
  /// After the last `add`.
  void paint();

  [[nodiscard]] bool is_far(const Vec3& a, const Vec3& b, double radius) const;
  /// The batch's rows that may not be far, valid until the next call.
  [[nodiscard]] std::span<const std::uint32_t> sift(const SweepBatch& batch);

 private:
  void raise_over(const Bounds& trail);

  std::vector<Bounds> trails_;
  CeilingMap map_;
  std::vector<std::uint16_t> raised_;  ///< The few cells that the next painting must wipe.
  std::vector<std::int64_t> places_;
  std::vector<std::uint32_t> near_;
};

}  // namespace truearc
