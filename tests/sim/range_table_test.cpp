// G1 and G7 flight against the output of the JBM and Berger ballistic calculators, in SI units, as
// recorded by Joseph Rafael Ferrer (JRF63/ballistics-calc) and the Gunnies Ballistics Contributors
// (gmascagni/gunnies).

#include "sim/flight/motion.hpp"
#include "sim/flight/preview.hpp"
#include "tests/support/testing.hpp"

namespace truearc::range_table_test {
namespace {

struct Row {
  double range;
  double time;
  double speed;
  double drop;
  double windage;
};

struct Table {
  const char* name;
  Air air;
  Drag drag;
  double bc;
  double muzzle_speed;
  double muzzle_height;  ///< From the line of sight.
  double slope;
  Row tolerance;
  std::vector<Row> rows;
};

std::vector<Table> tables() {
  return {
      {"JbmG13000fpsCalm",
       {.wind = {0, 0, 0}, .temperature = 288.15, .pressure = 101320.8},
       Drag::kG1,
       0.5,
       914.4,
       -0.0381,
       0.0,
       {0, 0.001, 0.1, 0.01, 0.01},
       {{91.44, 0.103, 855.4212, -0.0889, 0},
        {548.64, 0.745, 594.90864, -2.40792, 0},
        {1005.84, 1.693, 396.20952, -10.87628, 0},
        {1463.04, 3.055, 297.39336, -32.72282, 0},
        {1828.8, 4.379, 261.09168, -66.44132, 0}}},
      {"JbmG11000mps25cCalm",
       {.wind = {0, 0, 0}, .temperature = 298.15, .pressure = 101325},
       Drag::kG1,
       0.5,
       1000,
       -0.0381,
       0.0,
       {0, 0.001, 0.1, 0.01, 0.01},
       {{100, 0.104, 933.3, -0.0889, 0},
        {600, 0.75, 642.3, -2.43078, 0},
        {1100, 1.72, 418.7, -11.12012, 0},
        {1600, 3.155, 304.9, -34.28492, 0},
        {2000, 4.574, 265.4, -71.2343, 0}}},
      {"JbmG11000mps25cWind",
       {.wind = {0, 0, 5}, .temperature = 298.15, .pressure = 101325},
       Drag::kG1,
       0.5,
       1000,
       -0.0381,
       0.0,
       {0, 0.001, 0.1, 0.01, 0.01},
       {{100, 0.104, 933.3, -0.0889, 0.01778},
        {600, 0.75, 642.3, -2.43078, 0.7493},
        {1100, 1.72, 418.7, -11.12012, 3.0988},
        {1600, 3.155, 304.9, -34.28492, 7.77494},
        {2000, 4.574, 265.4, -71.23684, 12.87018}}},
      {"BergerG122lr40gr",
       {.wind = {0, 0, -4.4704}, .temperature = 288.15, .pressure = 101320.8},
       Drag::kG1,
       0.12,
       326.136,
       -0.04445,
       0.00322893552,
       {0, 0.015, 1.5, 0.05, 0.02},
       {{22.86, 0.07, 309.9816, 0.007112, -0.008636},
        {45.72, 0.15, 296.8752, 0, -0.032512},
        {68.58, 0.23, 285.2928, -0.062484, -0.070866},
        {91.44, 0.31, 274.9296, -0.188468, -0.125984},
        {137.16, 0.48, 257.8608, -0.647446, -0.268986},
        {182.88, 0.66, 242.9256, -1.41478, -0.461264}}},
      {"BergerG7308175gr",
       {.wind = {0, 0, -4.4704}, .temperature = 288.15, .pressure = 101320.8},
       Drag::kG7,
       0.243,
       792.48,
       -0.04445,
       0.00123580873,
       {0, 0.015, 1.5, 0.05, 0.02},
       {{91.44, 0.12, 736.7016, 0, -0.020828},
        {274.32, 0.39, 632.1552, -0.390144, -0.1905},
        {457.2, 0.7, 536.1432, -1.609598, -0.566674},
        {640.08, 1.07, 447.7512, -3.98399, -1.20777},
        {822.96, 1.52, 366.9792, -8.020304, -2.199132},
        {914.4, 1.78, 332.5368, -10.899394, -2.859024}}},
      {"BergerG765cm140gr",
       {.wind = {0, 0, -4.4704}, .temperature = 288.15, .pressure = 101320.8},
       Drag::kG7,
       0.326,
       826.008,
       -0.04445,
       0.00116703713,
       {0, 0.015, 1.5, 0.05, 0.02},
       {{91.44, 0.11, 783.336, 0, -0.014478},
        {274.32, 0.36, 701.6496, -0.327152, -0.130048},
        {457.2, 0.63, 625.4496, -1.323594, -0.376936},
        {640.08, 0.94, 553.5168, -3.162554, -0.77978},
        {822.96, 1.3, 485.8512, -6.077966, -1.369314},
        {914.4, 1.49, 453.5424, -8.03529, -1.747012},
        {1097.28, 1.92, 391.9728, -13.20927, -2.700274}}},
  };
}

Motion at_range(std::span<const Motion> points, double range) {
  const auto after = std::ranges::find_if(points, [&](auto& p) { return p.position.x >= range; });
  if (after == points.begin() || after == points.end()) return {};
  const PathSegment leg{*(after - 1), *after};
  return leg.at((range - leg.from.position.x) / leg.ray().delta.x);
}

TEST(RangeTables, FlightsMatchThePublishedRows) {
  const World empty;
  for (const Table& table : tables()) {
    const Weapon weapon{
        .mass = 1, .impulse = table.muzzle_speed, .drag = table.drag, .bc = table.bc};
    const Rules rules{table.air, {weapon}};
    Previewer previewer(rules, empty);
    const Launch launch{.from = {0, table.muzzle_height, 0}, .direction = {1, table.slope, 0}};
    const Preview& preview = previewer.preview(launch, {.interval = 0.005, .points = 2000});
    for (const Row& row : table.rows) {
      SCOPED_TRACE(fmt::format("{} at {} m", table.name, row.range));
      const Motion motion = at_range(preview.points, row.range);
      EXPECT_NEAR(motion.age, row.time, table.tolerance.time);
      EXPECT_NEAR(length(motion.velocity), row.speed, table.tolerance.speed);
      EXPECT_NEAR(motion.position.y, row.drop, table.tolerance.drop);
      EXPECT_NEAR(motion.position.z, row.windage, table.tolerance.windage);
    }
  }
}

}  // namespace
}  // namespace truearc::range_table_test
