#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "sim/world/bvh.hpp"
#include "sim/world/crossing.hpp"

namespace truearc {

/// Adding this rounds to a whole number, and leaves that in the low bits. It works up to 2^51, and
/// a move out there is clear of every level.
inline constexpr double kRounder = 0x1.8p52;

/// Half of a 60 Hz step at 960 m/s and at 120 m/s, in metres.
inline constexpr double kLongReach = 8;
inline constexpr double kShortReach = 1;

/// Square cells over a level, by x and then z. Cell (i, j) is centred on x = i / cells_per_metre
/// and z = j / cells_per_metre. They repeat in both directions, so no point is off the grid; a
/// repeat of the level only sends a move on to the tree.
struct CeilingGrid {
  double reach = 0;  ///< A cell answers for every triangle within this many metres along x and z.
  double cells_per_metre = 1;
  unsigned side_bits = 0;
  double levels_per_metre = 1;
  double base_level = 0;

  [[nodiscard]] std::uint32_t side() const { return 1U << side_bits; }
  [[nodiscard]] std::size_t place_of(std::uint64_t i, std::uint64_t j) const {
    return (i & (side() - 1)) << side_bits | (j & (side() - 1));
  }
  [[nodiscard]] std::size_t place_under(const Vec3& point) const {
    return place_of(std::bit_cast<std::uint64_t>(point.x * cells_per_metre + kRounder),
                    std::bit_cast<std::uint64_t>(point.z * cells_per_metre + kRounder));
  }
  /// Heights are kept as 16-bit levels.
  [[nodiscard]] double level_of(double y) const { return y * levels_per_metre - base_level; }

  /// Makes the levels span two heights, and at least `finest` metres apart.
  void fit_levels(double low, double high, double finest);
  [[nodiscard]] std::int16_t level_above(double y) const;
  /// The first and last cells that answer for a stretch of x or z.
  [[nodiscard]] std::array<std::int64_t, 2> cells_between(double low, double high) const;
};

/// For each cell, a level above all that it answers for.
struct CeilingMap : CeilingGrid {
  std::vector<std::int16_t> levels{INT16_MIN};
  unsigned pooled_bits = 0;  ///< One level stands for a square of cells, 2^this on a side.
};

/// Where a move is on a grid, as one number. From the top: the level of its lowest point, whether
/// it needs the long reach, the cell under its middle, and that cell's place among the pooled ones.
struct MovePlace {
  static constexpr int kCellShift = 16;
  static constexpr int kReachShift = 34;
  static constexpr int kLevelShift = 35;
  /// For a move that is too long for any map. It is below every cell.
  static constexpr std::int64_t kAnywhere = INT64_MIN;

  std::int64_t bits;

  [[nodiscard]] std::int64_t level() const { return bits >> kLevelShift; }
  [[nodiscard]] bool is_long() const { return (bits >> kReachShift & 1) != 0; }
  [[nodiscard]] std::size_t cell() const {
    return (bits & ((1LL << kReachShift) - 1)) >> kCellShift;
  }
  [[nodiscard]] std::size_t pooled_cell() const { return static_cast<std::uint16_t>(bits); }
};

/// The same, with a shortcut into the tree.
struct EntryMap : CeilingGrid {
  struct Cell {
    std::int16_t level = INT16_MIN;
    std::uint16_t entry = 0;  ///< A node that holds all that the cell answers for.
  };
  std::vector<Cell> cells{Cell{}};
};

/// Heights above which there is nothing to hit. One look-up clears most moves outdoors, and spares
/// the rest the top of the tree. Like the tree, it only culls.
///
/// That is safe because whatever a move can touch is within its half-length and radius of its
/// middle, and a map is used only if it reaches that far.
struct Ceiling {
  /// What a fine map says about one move. The cell is likely to be out of the cache.
  struct Probe {
    const EntryMap::Cell* cell;
    double lowest;  ///< The move's lowest level.

    [[nodiscard]] bool is_low() const { return lowest <= cell->level; }
  };
  /// For a move that is too long for any map.
  static constexpr EntryMap::Cell kEverything{INT16_MAX, 0};

  [[nodiscard]] Probe probe(const Ray& ray, double radius) const {
    const double reach = std::max(std::abs(ray.delta.x), std::abs(ray.delta.z)) / 2 + radius;
    const EntryMap& map = reach <= for_short_moves.reach ? for_short_moves : for_long_moves;
    if (reach > map.reach) return {&kEverything, 0};
    const Vec3 middle = ray.at(0.5);
    return {&map.cells[map.place_under(middle)],
            map.level_of(middle.y - std::abs(ray.delta.y) / 2 - radius)};
  }

  /// The same, from a place on the grid that all three maps share.
  [[nodiscard]] Probe probe(MovePlace place) const {
    if (place.bits == MovePlace::kAnywhere) return {&kEverything, 0};
    const EntryMap& map = place.is_long() ? for_long_moves : for_short_moves;
    return {&map.cells[place.cell()], static_cast<double>(place.level())};
  }

  /// The next one, pooled until it stays in the cache. Every move is tried here first.
  CeilingMap coarse;
  EntryMap for_long_moves;
  EntryMap for_short_moves;
};

Ceiling build_ceiling(const Mesh& mesh, const Bvh& bvh);

}  // namespace truearc
