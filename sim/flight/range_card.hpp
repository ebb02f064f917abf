#pragma once

#include "sim/flight/rules.hpp"

namespace truearc {

/// A rifle with a level line of sight, and nothing in the way.
struct RangeCardSetup {
  WeaponId weapon{};
  double zero = 100;           ///< The range at which its shot crosses that line, with no wind.
  double sight_height = 0.05;  ///< Above the bore.
  double range = 1000;
  double step = 100;
  Vec3 direction{1, 0, 0};  ///< Only its level part counts.
  double height = 0;        ///< Of the sight, for air that thins.
};

struct RangeCardRow {
  double range;
  double drop;   ///< Metres below the line of sight.
  double drift;  ///< Metres to the right of it.
  double speed;
  double energy;
  double time;
};

struct RangeCard {
  double elevation;  ///< Of the bore, in degrees.
  /// One for each step, as far as the shot flies.
  std::vector<RangeCardRow> rows;
};

/// Nothing if the shot cannot reach its zero.
std::optional<RangeCard> make_range_card(const Rules& rules, const RangeCardSetup& setup);

}  // namespace truearc
