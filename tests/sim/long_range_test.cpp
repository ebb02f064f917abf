#include "sim/flight/aim.hpp"
#include "sim/flight/atmosphere.hpp"
#include "sim/flight/range_card.hpp"
#include "sim/load/game_file.hpp"
#include "sim/match/baked_game.hpp"
#include "tests/support/firing_range.hpp"
#include "tests/support/oracle.hpp"
#include "tests/support/testing.hpp"

namespace truearc::long_range_test {
namespace {

constexpr std::string_view kEverything = R"(
  air = { humidity = 0.6, atmosphere = "standard", latitude = 52, north = [1, 0, 1] }
  weapon.a = { preset = "338", twist = 0.25, length = 0.04, bc = [[2.3, 0.33], [1.3, 0.31]] }
  weapon.b = { preset = "338", drag = "table", cd_table = [[0, 0.12], [1, 0.38], [3, 0.24]] })";

class LongRange : public testing::Test, protected FiringRange {
 protected:
  [[nodiscard]] Motion end() const { return fly().back().motion; }
};

TEST(Atmosphere, MatchesTheStandardTables) {
  const Air air{.atmosphere = Atmosphere::kStandard};
  // The 1976 standard atmosphere, by geopotential height.
  EXPECT_NEAR(air_at(air, 0).density, 1.2250, 1e-4);
  EXPECT_NEAR(air_at(air, 3000).density, 0.9091, 1e-4);
  EXPECT_NEAR(air_at(air, 3000).speed_of_sound, 328.58, 0.01);
  EXPECT_NEAR(air_at(air, 11000).pressure, 22632, 1);
  EXPECT_NEAR(air_at(air, 20000).pressure, 5475, 1);
  EXPECT_EQ(air_at({}, 3000).density, air_at({}, 0).density);
}

TEST(Atmosphere, HumidAirIsLighterAndCarriesSoundAsDryAirDoes) {
  const LocalAir humid = air_at({.temperature = 303.15, .humidity = 1}, 0);
  EXPECT_NEAR(humid.density, 1.146, 5e-4);
  EXPECT_EQ(humid.speed_of_sound, air_at({.temperature = 303.15}, 0).speed_of_sound);
}

TEST_F(LongRange, TheEarthTurnsAShotRightInTheNorthAndLiftsOneFiredEast) {
  const double offset = 7.2921159e-5 * 800 * 2 * 2;  // Ω·v·t².
  air.latitude = 90;
  EXPECT_TRUE(is_near(end().position, {1600, 0, offset}, 1e-4));
  air.latitude = -90;
  EXPECT_TRUE(is_near(end().position, {1600, 0, -offset}, 1e-4));
  air.latitude = 0;
  EXPECT_TRUE(is_near(end().position, {1600, offset, 0}, 1e-4));
  air.north = {3, 9, 0};
  EXPECT_TRUE(is_near(end().position, {1600, 0, 0}, 1e-9));
}

TEST_F(LongRange, SpinDriftFollowsLitzAndMiller) {
  weapon.twist = 0.25;
  weapon.length = 0.03;
  const double stability = 30 * 154.3236 /
                           (31.25 * 31.25 * std::pow(8 / 25.4, 3) * 3.75 * (1 + 3.75 * 3.75)) *
                           std::cbrt(800 / 853.44);
  const double drift = 0.03175 * (stability + 1.2) * std::pow(2, 1.83);
  EXPECT_TRUE(is_near(end().position, {1600, 0, drift}, 1e-6));
  EXPECT_TRUE(
      is_near(fly({.direction = {0, 0, -5}}).back().motion.position, {drift, 0, -1600}, 1e-6));
  EXPECT_TRUE(is_near(fly({.direction = {0, 1, 0}}).back().motion.position, {0, 1600, 0}, 1e-6));
  weapon.twist = -0.25;
  EXPECT_TRUE(is_near(end().position, {1600, 0, -drift}, 1e-6));
}

TEST_F(LongRange, ADriftingShotCanBeAimedAtAPointNearlyOverhead) {
  weapon.twist = 0.25;
  weapon.length = 0.03;
  const Game range = game();
  for (const Vec3& goal : {Vec3{0.001, 100, 0}, {0.03, -1000, 0}, {170, 1000, 0}, {900, 0, 0}})
    EXPECT_TRUE(solve_aim(range.rules, range.world, {{}, {}, goal})) << goal;
}

TEST_F(LongRange, ADriftingShotMeetsWhatLiesOnItsDriftedPath) {
  weapon.twist = 0.25;
  weapon.length = 0.03;
  mesh.add_box("post", {{1500, -1, 0.1}, {1501, 1, 1}}, armour);
  EXPECT_EQ(story_of(fly()), "launch stop:blocked");
  weapon.twist = 0;
  EXPECT_EQ(story_of(fly()), "launch expire");
}

TEST_F(LongRange, ALevelCurveFliesAsItsOneNumberDoes) {
  weapon.drag = Drag::kQuadratic;
  weapon.cd = 0.3;
  const Motion quadratic = end();
  weapon.drag = Drag::kTable;
  weapon.drag_curve = {{1, 0.3}};
  EXPECT_TRUE(is_near(end().position, quadratic.position, 1e-6));

  weapon.drag = Drag::kG7;
  weapon.drag_curve = {{9, 0.2}, {10, 5}};
  const Motion by_curve = end();
  weapon.drag_curve.clear();
  weapon.bc = 0.2;
  EXPECT_TRUE(is_near(end().position, by_curve.position, 1e-6));
}

TEST_F(LongRange, AShotHighUpFliesAsInUniformAirOfThatHeight) {
  weapon.drag = Drag::kG7;
  weapon.bc = 0.2;
  air.atmosphere = Atmosphere::kStandard;
  const Launch launch{.from = {0, 3000, 0}, .direction = {1, 0, 0}};
  const Motion thin = fly(launch).back().motion;
  air = {.gravity = {}, .temperature = 268.65, .pressure = 70108.5};
  EXPECT_TRUE(is_near(fly(launch).back().motion.position, thin.position, 1e-2));
}

EventLog fly_with_restores(const Game& game, bool restores) {
  auto match = std::make_unique<Match>(game, MatchOptions{});
  for (const int shot : {0, 1, 2, 3, 4}) {
    const Launch launch{id_at<WeaponId>(shot % 2), {0, 100.0 * shot, 0}, {1, 0.1 * shot, 0.3}};
    EXPECT_EQ(match->fire({id_at<ShotId>(shot + 1), kNobody, launch}), FireResult::kFired);
  }
  EventLog events;
  std::vector<std::byte> state;
  while (match->step(events), match->projectiles() > 0) {
    if (!restores || match->tick() % 50 != 0) continue;
    match->save(state);
    match = std::make_unique<Match>(game, MatchOptions{});
    EXPECT_EQ(match->restore(state), std::nullopt);
  }
  return events;
}

TEST(LongRangeGame, FliesTheSameWhenBakedRestoredAndOnEachVectorTarget) {
  const Game game = parse_game(kEverything, "game.toml").game;
  const EventLog expected = fly_with_restores(game, false);
  ASSERT_EQ(expected.size(), 10);
  EXPECT_TRUE(fly_with_restores(game, true) == expected);
  EXPECT_TRUE(fly_with_restores(unbake(bake(game)), false) == expected);
  for_each_vector_target([&] { EXPECT_TRUE(fly_with_restores(game, false) == expected); });
}

TEST(LongRangeGame, EachKeyChangesTheRulesHash) {
  const auto hash_with = [](std::string_view from, std::string_view to) {
    std::string text(kEverything);
    return fingerprint_of(
        parse_game(text.replace(text.find(from), from.size(), to), "game.toml").game);
  };
  for (const auto& [from, to] : {std::pair("0.6", "0.5"),
                                 {"standard", "uniform"},
                                 {"52", "51"},
                                 {"[1, 0, 1]", "[1, 0, 2]"},
                                 {"0.33", "0.34"},
                                 {"0.38", "0.39"}}) {
    EXPECT_FALSE(hash_with(from, to) == hash_with(from, from)) << from;
  }
}

TEST(LongRangeGame, EachMistakeIsNamed) {
  for (const auto& [text, cause] :
       {std::pair("air.humidity = 50", "'humidity' is 50"),
        {"air.north = [1, 0, 0]", "needs 'latitude'"},
        {"air = { latitude = 1, north = [0, 1, 0] }", "must have an x or a z"},
        {"weapon.a = { preset = '762', twist = 0.3 }", "needs 'length'"},
        {"weapon.a = { preset = '762', drag = 'table' }", "needs 'cd_table'"},
        {"weapon.a = { preset = '762', cd_table = [[0, 1]] }", "needs drag = \"table\""},
        {"weapon.a = { preset = '762', bc = [] }", "at least one point"},
        {"weapon.a = { preset = '762', bc = [1, 0.2] }", "[[Mach, value], ...]"},
        {"weapon.a = { preset = '762', bc = [[1, 0.2], [1, 0.3]] }", "two points at one Mach"},
        {"weapon.a = { preset = '762', bc = [[850, 0.2]] }", "Mach numbers from 0 to 100"}}) {
    EXPECT_TRUE(mentions(error_of([text = text] { parse_game(text, "game.toml"); }), cause));
  }
}

TEST_F(LongRange, ARangeCardInAVacuumIsAParabolaThroughItsZero) {
  air.gravity = {0, -10, 0};
  const RangeCard card =
      make_range_card(game().rules, {.zero = 200, .range = 800, .step = 200}).value();
  ASSERT_EQ(card.rows.size(), 5);
  const double rise = (0.05 + 5 * 0.25 * 0.25) / 200;
  EXPECT_NEAR(math::radians(card.elevation), rise, 1e-5);
  for (const RangeCardRow& row : card.rows) {
    EXPECT_NEAR(row.time, row.range / 800, 1e-5);
    EXPECT_NEAR(row.drop, 0.05 + 5 * row.time * row.time - rise * row.range, 2e-3);
    EXPECT_NEAR(row.energy, 3200, 1);
  }
  weapon.lifetime = 0.1;
  EXPECT_FALSE(make_range_card(game().rules, {.zero = 200}));
  EXPECT_EQ(make_range_card(game().rules, {.zero = 50, .step = 50}).value().rows.size(), 2);
}

}  // namespace
}  // namespace truearc::long_range_test
