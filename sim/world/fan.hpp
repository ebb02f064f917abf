#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "sim/world/sweeper.hpp"

namespace truearc {

/// Rays from one eye, whose ends lie close together, and which of them are still clear.
///
/// A triangle hides the pyramid through its edges, beyond its plane. Most such shadows miss the
/// whole fan, and the rest are laid over its rays in vector code. The answers are `sweep_point`'s,
/// which is asked wherever rounding might decide.
class Fan {
 public:
  static constexpr std::size_t kMaxRays = 256;
  using Mask = std::array<std::uint64_t, kMaxRays / 64>;
  using Deltas = std::array<std::array<double, kMaxRays>, 3>;

  /// A ray ends `dot(normal, delta)` deep in each side, and that less `offset` beyond the face, in
  /// units of doubt. If the least is above 1 it surely crosses the triangle, and below -1 it surely
  /// does not.
  struct Shadow {
    std::array<Vec3, 3> sides;
    Vec3 face;
    double offset;
    /// Rounding may have turned it inside out, as it can a needle's. All that is sure then is that
    /// a ray misses if it is inside one side and outside another.
    bool is_flat;
  };

  /// The batch has from 1 to kMaxRays rows, and must outlive the fan.
  explicit Fan(const SweepBatch& batch);

  /// A sphere of this radius that moves along `axis` covers every ray.
  [[nodiscard]] Ray axis() const { return {eye_, to_middle_}; }
  [[nodiscard]] double radius() const { return length(half_size_) + kBoundsMargin; }

  /// Nothing if no ray can cross the triangle.
  [[nodiscard]] std::optional<Shadow> shadow_of(const Triangle& triangle) const;
  /// Strikes out the rays that cross it.
  void shade(const Shadow& shadow, const Triangle& triangle);

  [[nodiscard]] bool is_dark() const { return clear_ == Mask{}; }
  /// Replaces `rows` with the batch's that are clear.
  void list_clear(std::vector<std::uint32_t>& rows) const;

 private:
  /// Over the box around the rays' ends, the most that `dot(way, delta)` comes to.
  [[nodiscard]] double furthest_along(const Vec3& way) const {
    return dot(way, to_middle_) + dot(highest(way, -way), half_size_);
  }

  const SweepBatch& batch_;
  Vec3 eye_;
  Vec3 to_middle_;
  Vec3 half_size_;
  Mask clear_{};
  alignas(64) Deltas deltas_{};
};

}  // namespace truearc
