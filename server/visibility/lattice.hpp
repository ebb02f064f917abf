// The grid that fog of war works on. Its points are grouped into blocks, and its blocks into tiles.
#pragma once

#include <array>
#include <cstdint>

#include "sim/world/world.hpp"

namespace truearc::visibility {

/// Metres from one lattice point to the next. The points nearest to a line form a path whose edges
/// stay within √3/2 of this, 2.43 cm, of that line. So if the line clears every face by that much,
/// as the middle of a 5 cm slit does, no face cuts the path.
inline constexpr double kSpacing = 0.028;
/// Where lattice point 0 is. The odd figures keep the points off faces at round coordinates.
inline constexpr Vec3 kLatticeOrigin{0.00713731, 0.01131797, 0.01770313};

/// Lattice points along a block's side: one machine word. Neighbours share their outermost points.
inline constexpr int kBlockPoints = 64;
inline constexpr int kBlockSteps = kBlockPoints - 1;
inline constexpr double kBlockSize = kBlockSteps * kSpacing;
/// A tile is 4 by 4 by 4 blocks, so one word has a bit for each.
inline constexpr int kTileShift = 2;
inline constexpr int kTileSide = 1 << kTileShift;
inline constexpr int kTileBlocks = kTileSide * kTileSide * kTileSide;

using Int3 = std::array<int, 3>;

/// Lattice points, blocks or tiles from `min` to `max`, both included. Empty until one is added.
struct IntBox {
  Int3 min{INT32_MAX, INT32_MAX, INT32_MAX};
  Int3 max{INT32_MIN, INT32_MIN, INT32_MIN};

  [[nodiscard]] bool empty() const { return min[0] > max[0]; }
  void add(const IntBox& other) {
    min = {std::min(min[0], other.min[0]), std::min(min[1], other.min[1]),
           std::min(min[2], other.min[2])};
    max = {std::max(max[0], other.max[0]), std::max(max[1], other.max[1]),
           std::max(max[2], other.max[2])};
  }
  void add(const Int3& point) { add(IntBox{point, point}); }
  [[nodiscard]] bool overlaps(const IntBox& other) const {
    return min[0] <= other.max[0] && other.min[0] <= max[0] && min[1] <= other.max[1] &&
           other.min[1] <= max[1] && min[2] <= other.max[2] && other.min[2] <= max[2];
  }
  [[nodiscard]] bool overlaps_any(std::span<const IntBox> others) const {
    return std::ranges::any_of(others, [this](const IntBox& other) { return overlaps(other); });
  }
  [[nodiscard]] bool contains(const IntBox& other) const {
    return min[0] <= other.min[0] && other.max[0] <= max[0] && min[1] <= other.min[1] &&
           other.max[1] <= max[1] && min[2] <= other.min[2] && other.max[2] <= max[2];
  }
  [[nodiscard]] bool contains(const Int3& point) const { return contains(IntBox{point, point}); }

  // The rest are for a box that is not empty.
  [[nodiscard]] IntBox widened(int margin) const {
    return {{min[0] - margin, min[1] - margin, min[2] - margin},
            {max[0] + margin, max[1] + margin, max[2] + margin}};
  }
  /// The boxes must overlap.
  [[nodiscard]] IntBox clipped_to(const IntBox& other) const {
    IntBox common;
    for (int axis = 0; axis < 3; ++axis) {
      common.min[axis] = std::max(min[axis], other.min[axis]);
      common.max[axis] = std::min(max[axis], other.max[axis]);
    }
    return common;
  }
  [[nodiscard]] int side(int axis) const { return max[axis] - min[axis] + 1; }
  [[nodiscard]] double volume() const { return 1.0 * side(0) * side(1) * side(2); }
  /// The place of one of its points in an array that has them all.
  [[nodiscard]] int index_of(const Int3& point) const {
    return ((point[2] - min[2]) * side(1) + point[1] - min[1]) * side(0) + point[0] - min[0];
  }
  template <typename Visitor>
  void for_each(Visitor visit) const {
    for (int z = min[2]; z <= max[2]; ++z) {
      for (int y = min[1]; y <= max[1]; ++y) {
        for (int x = min[0]; x <= max[0]; ++x) visit(Int3{x, y, z});
      }
    }
  }

  friend bool operator==(const IntBox&, const IntBox&) = default;
};

struct Int3Hash {
  std::size_t operator()(const Int3& at) const {
    return static_cast<std::size_t>(at[0]) * 73'856'093 +
           static_cast<std::size_t>(at[1]) * 19'349'663 +
           static_cast<std::size_t>(at[2]) * 83'492'791;
  }
};

constexpr int floor_divide(int number, int divisor) {
  return (number < 0 ? number - divisor + 1 : number) / divisor;
}

/// `value` must fit an int.
constexpr int floor_to_int(double value) {
  const int whole = static_cast<int>(value);
  return value < whole ? whole - 1 : whole;
}

inline Vec3 to_lattice(const Vec3& point) { return (point - kLatticeOrigin) * (1 / kSpacing); }

/// A box of lattice points that holds the nearest one to each point of `box`, even at a tie.
inline IntBox points_of(const Bounds& box) {
  const Bounds limit = Bounds{{}, {}}.widened(4 * kMaxCoordinate);
  const Vec3 low = to_lattice(limit.nearest_to(box.min));
  const Vec3 high = to_lattice(limit.nearest_to(box.max));
  return {{floor_to_int(low.x), floor_to_int(low.y), floor_to_int(low.z)},
          {floor_to_int(high.x) + 1, floor_to_int(high.y) + 1, floor_to_int(high.z) + 1}};
}

inline IntBox blocks_of(const IntBox& points) {
  IntBox blocks;
  for (int axis = 0; axis < 3; ++axis) {
    blocks.min[axis] = floor_divide(points.min[axis], kBlockSteps);
    blocks.max[axis] = floor_divide(points.max[axis], kBlockSteps);
  }
  return blocks;
}

/// A block's first lattice point.
constexpr Int3 origin_of(const Int3& block) {
  return {block[0] * kBlockSteps, block[1] * kBlockSteps, block[2] * kBlockSteps};
}

/// The space that some blocks take up.
inline Bounds bounds_of(const IntBox& blocks) {
  const auto corner = [](const Int3& block, double offset) {
    return kLatticeOrigin +
           Vec3{block[0] + offset, block[1] + offset, block[2] + offset} * kBlockSize;
  };
  return {corner(blocks.min, 0), corner(blocks.max, 1)};
}

constexpr Int3 tile_of(const Int3& block) {
  return {block[0] >> kTileShift, block[1] >> kTileShift, block[2] >> kTileShift};
}
constexpr IntBox tiles_of(const IntBox& blocks) {
  return {tile_of(blocks.min), tile_of(blocks.max)};
}
constexpr IntBox blocks_in(const Int3& tile) {
  const Int3 first{tile[0] * kTileSide, tile[1] * kTileSide, tile[2] * kTileSide};
  return {first, {first[0] + kTileSide - 1, first[1] + kTileSide - 1, first[2] + kTileSide - 1}};
}
/// A number that differs between any two tiles of a box of 16 by 8 by 16.
inline constexpr int kTileHashes = 16 * 8 * 16;
constexpr int hash_of_tile(const Int3& tile) {
  return ((tile[1] & 7) * 16 + (tile[2] & 15)) * 16 + (tile[0] & 15);
}
constexpr int index_in_tile(const Int3& block) {
  constexpr int kMask = kTileSide - 1;
  return ((block[2] & kMask) * kTileSide + (block[1] & kMask)) * kTileSide + (block[0] & kMask);
}

}  // namespace truearc::visibility
