#pragma once

#include <span>
#include <vector>

#include "sim/check/depth_table.hpp"
#include "sim/flight/range_card.hpp"
#include "sim/world/world.hpp"

namespace truearc {

/// A profile follows a flight for this many seconds at most, which bounds the work that it takes.
inline constexpr double kProfileHorizon = 60;
/// Metres. A zero that is out of reach is halved no further than this.
inline constexpr double kLeastProfileZero = 0.5;

/// A weapon's range card, and what its round does in each material at each row's speed.
struct RangeProfile {
  /// The range that the weapon was zeroed at. Nothing, and no rows, if it reaches none.
  std::optional<double> zero;
  std::vector<RangeCardRow> rows;
  /// By material, and then by row.
  std::vector<std::vector<Penetration>> penetrations;
};

/// Zeroes the weapon as `setup` says, or if it cannot reach that far, at the first of a half, a
/// quarter and so on that it can reach.
RangeProfile make_range_profile(const Rules& rules, std::span<const Material> materials,
                                RangeCardSetup setup);

}  // namespace truearc
