// The look-up in the coarse ceiling. Only cull.cpp includes this, once for each instruction set, so
// it has no include guard.

#include <hwy/highway.h>

#include "sim/math/filter.hpp"
#include "sim/world/ceiling.hpp"
#include "sim/world/sweeper.hpp"

HWY_BEFORE_NAMESPACE();
namespace truearc::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Lower levels are raised to this, which is still below every cell, so that they fit a place.
constexpr double kLowestLevel = -0x1p20;

/// Finds the `MovePlace` of every move in the batch's groups.
HWY_INLINE void place_moves(const CeilingMap& map, const SweepBatch& batch, std::int64_t* places) {
  constexpr hn::CappedTag<double, SweepBatch::kRowGroup> kDoubles;
  constexpr hn::RebindToSigned<decltype(kDoubles)> kWholes;
  const auto half_scale = hn::Set(kDoubles, map.cells_per_metre / 2);
  const auto longest = hn::Set(kDoubles, 2 * (map.reach - batch.radius));
  const auto longest_short = hn::Set(kDoubles, 2 * (kShortReach - batch.radius));
  const auto levels_per_metre = hn::Set(kDoubles, map.levels_per_metre);
  const auto level_shift = hn::Set(kDoubles, kRounder + std::floor(map.level_of(-batch.radius)));
  const auto side_mask = hn::Set(kWholes, (std::int64_t{1} << map.side_bits) - 1);
  const auto side_bits = static_cast<int>(map.side_bits);
  const auto pooled_bits = static_cast<int>(map.pooled_bits);
  const auto lowest_level = hn::Set(kDoubles, kRounder + kLowestLevel);
  const auto long_bit = hn::Set(kWholes, std::int64_t{1} << MovePlace::kReachShift);
  const auto anywhere = hn::Set(kWholes, MovePlace::kAnywhere);

  const SweepBatch moves = batch;  // A copy, which no store can be feared to change.
  std::size_t offset = moves.offset_of(moves.groups_begin);
  for (std::uint32_t row = moves.groups_begin; row < moves.groups_end;
       row += SweepBatch::kRowGroup) {
#pragma GCC unroll 2
    for (std::size_t lane = 0; lane < SweepBatch::kRowGroup; lane += hn::MaxLanes(kDoubles)) {
      const auto read = [&](const double* column)
                            HWY_ATTR { return hn::LoadU(kDoubles, column + offset + lane); };
      const auto cell_along = [&](std::size_t axis) HWY_ATTR {
        const auto twice = read(moves.from[axis]) + read(moves.to[axis]);
        const auto middle = hn::MulAdd(twice, half_scale, hn::Set(kDoubles, kRounder));
        return hn::And(hn::BitCast(kWholes, middle), side_mask);
      };
      const auto length_along = [&](std::size_t axis) HWY_ATTR {
        return hn::Abs(read(moves.to[axis]) - read(moves.from[axis]));
      };
      const auto i = cell_along(0);
      const auto j = cell_along(2);
      const auto pool = [&](auto index) HWY_ATTR {
        const hn::RebindToUnsigned<decltype(kWholes)> tag;  // AVX2 shifts only these to the right.
        return hn::BitCast(kWholes, hn::ShiftRightSame(hn::BitCast(tag, index), pooled_bits));
      };
      const auto cell = hn::Or(hn::ShiftLeftSame(i, side_bits), j);
      const auto pooled_cell = hn::Or(hn::ShiftLeftSame(pool(i), side_bits - pooled_bits), pool(j));
      const auto lowest = hn::Min(read(moves.from[1]), read(moves.to[1]));
      const auto level = hn::Max(hn::MulAdd(lowest, levels_per_metre, level_shift), lowest_level);
      const auto length = hn::Max(length_along(0), length_along(2));
      const auto is_over = [&](auto limit)
                               HWY_ATTR { return hn::RebindMask(kWholes, length > limit); };
      const auto place =
          hn::Or(hn::Or(hn::ShiftLeft<MovePlace::kLevelShift>(hn::BitCast(kWholes, level)),
                        hn::IfThenElseZero(is_over(longest_short), long_bit)),
                 hn::Or(hn::ShiftLeft<MovePlace::kCellShift>(cell), pooled_cell));
      hn::StoreU(hn::IfThenElse(is_over(longest), anywhere, place), kWholes, places + lane);
    }
    offset += moves.group_stride;
    places += SweepBatch::kRowGroup;
  }
}

/// Lists the rows that the map does not clear, and returns how many there are.
inline std::size_t list_low_rows(const CeilingMap& map, const SweepBatch& batch,
                                 std::int64_t* places, std::uint32_t* low) {
  place_moves(map, batch, places);
  const std::int16_t* const levels = map.levels.data();
  const std::uint32_t first = batch.groups_begin;
  std::size_t found = 0;
  const std::span<const std::uint32_t> rows = batch.rows;
  for_each_passing(
      rows.size(),
      [&](std::size_t i) {
        const MovePlace place{places[rows[i] - first]};
        return place.level() <= levels[place.pooled_cell()];
      },
      [&](std::size_t i) { low[found++] = rows[i]; });
  return found;
}

}  // namespace truearc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
