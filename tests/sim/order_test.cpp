#include "tests/support/written_range.hpp"
#include "tests/support/yard.hpp"

namespace truearc::order_test {
namespace {

using enum EventKind;

const std::string kDart = "mass = 1\nmuzzle_speed = 100\non_hit = 'bounce'\n";

std::string orders(std::string_view list) { return fmt::format(R"(, "orders": [{}])", list); }

class Ordering : public WrittenRange {
 protected:
  /// A shot of a second ago is ordered to detonate as of 0.7 s.
  [[nodiscard]] Motion detonate_late(const std::string& weapon) const {
    const Game played = game(weapon);
    Match match(played, {});
    EXPECT_EQ(match.fire({.launch = FiringRange::along_x()}), FireResult::kFired);
    EventLog events;
    while (match.now() < 1s) match.step(events);
    EXPECT_TRUE(match.order({.time = 700ms}));
    match.step(events);
    EXPECT_EQ(match.imbalances(), 0);
    return only(events, kDetonate).motion;
  }
};

TEST_F(Ordering, EndsAShotBetweenTicksWithoutBendingItsPath) {
  gravity = 10;
  const Game played = game(kDart);
  const Scenario scenario{.shots = {{.launch = FiringRange::along_x()}},
                          .orders = {{.time = 1234567us}}};
  const EventLog events = events_by_shot(played, scenario, 60)[0];
  EXPECT_EQ(only(events, kDetonate).motion.age, 1.234567);
  for (const int rate : {10, 47, 240})
    EXPECT_TRUE(events_by_shot(played, scenario, rate)[0] == events) << rate;
}

TEST_F(Ordering, ReachesAShotInMatterAtRestOrStuck) {
  add_wall("plank", 8, 8.1, "wood");
  const EventLog in_wood = shoot("mass = 0.01\nmuzzle_speed = 800\ndiameter = 0.008",
                                 orders(R"({"shot": 0, "time": 0.02235, "do": "cancel"})"));
  ASSERT_EQ(story_of(in_wood), "launch enter expire");
  EXPECT_NEAR(in_wood[2].motion.position.x, 8.038, 0.002);

  const std::string later = orders(R"({"shot": 0, "time": 5, "do": "Detonate"})");
  EXPECT_NEAR(only(shoot("preset = 'c4'", later), kDetonate).motion.age, 4.9877, 1e-9);
  gravity = 10;
  level = "[[world.box]]\nname = 'floor'\nmin = [-9, -1, -9]\nmax = [9, -0.05, 9]\n";
  const EventLog lying =
      shoot("mass = 1\nmuzzle_speed = 0\nradius = 0.05\non_hit = 'bounce'", later);
  EXPECT_EQ(story_of(lying), "launch rest detonate");
  EXPECT_NEAR(lying.back().motion.age, 4.9877, 1e-9);
}

TEST_F(Ordering, ADetonationSparesTheChildrenThatItLaunchesAndALaterCancelDoesNot) {
  const EventLog events =
      shoot(kDart + "burst = { weapon = 'dart', count = 3 }\n[weapon.dart]\n" + kDart,
            orders(R"({"shot": 0, "time": 0.52, "do": "cancel"},
                                          {"shot": 0, "time": 0.51, "do": "detonate"})"));
  EXPECT_EQ(story_of(events), "launch detonate launch launch launch expire expire expire");
  EXPECT_NEAR(events.back().motion.age, 0.5077, 1e-9);
}

TEST_F(Ordering, TheLatestPointToSteerToCountsInPlaceOfALock) {
  add_ball(Vec3{300, 0, -100});
  add_wall("far", 300, 301, "hard", 200);
  const EventLog events =
      shoot("mass = 1\nmuzzle_speed = 100\non_hit = 'stop'\nhoming = 100",
            orders(R"({"shot": 0, "time": 0.31, "do": "steer", "at": [300, 90, 0]},
                      {"shot": 0, "time": 0.36, "do": "steer", "at": [300, 10, 40]})"),
            R"(, "lock": 1)");
  EXPECT_TRUE(is_near(only(events, kStop).motion.position, {300, 10, 40}, 0.01));
}

TEST_F(Ordering, ALateOrderGoesBackAlongThePathButNotPastAContact) {
  EXPECT_TRUE(
      is_near(detonate_late(kDart + "remote_detonation = true").position, {70, 0, 0}, 1e-9));
  EXPECT_NEAR(detonate_late(kDart).age, 1, 0.02);
  add_wall("wall", 80, 81);
  EXPECT_NEAR(detonate_late(kDart + "remote_detonation = true").age, 0.8, 1e-5);
}

TEST_F(Ordering, ABadOneIsRefusedWithItsCause) {
  const auto error = [&](std::string_view order) {
    return error_of([&] { std::ignore = shoot(kDart, orders(order)); });
  };
  EXPECT_TRUE(mentions(error(R"({"shot": 1, "time": 1, "do": "cancel"})"), "'shot' must be"));
  EXPECT_TRUE(mentions(error(R"({"shot": 0, "time": 0, "do": "cancel"})"), "before its shot's"));
  EXPECT_TRUE(mentions(error(R"({"shot": 0, "time": 1, "do": "cancle"})"), "'cancel'"));
  EXPECT_TRUE(
      mentions(error(R"({"shot": 0, "time": 1, "do": "steer", "at": [1, 2, 3]})"), "'homing'"));
}

TEST(OrdnanceYard, EveryProjectileHasOneLaunchAndOneEndingAtAnyTickRate) {
  const Yard yard = make_yard({.seed = 9,
                               .shots = 1500,
                               .is_lively = true,
                               .is_modelled = true,
                               .is_movable = true,
                               .is_animated = true,
                               .has_ordnance = true});
  for (const int rate : {10, 60, 240}) {
    for (const EventLog& events : events_by_shot(yard.game, yard.scenario, rate)) {
      std::map<std::uint16_t, std::pair<int, int>> counts;
      for (const Event& event : events) {
        counts[event.tag.pellet].first += event.kind == kLaunch ? 1 : 0;
        counts[event.tag.pellet].second += event.is_ending() ? 1 : 0;
      }
      for (const auto& [pellet, count] : counts) ASSERT_EQ(count, std::pair(1, 1)) << events[0];
    }
  }
}

}  // namespace
}  // namespace truearc::order_test
