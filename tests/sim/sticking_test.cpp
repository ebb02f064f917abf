#include "tests/support/written_range.hpp"

namespace truearc::sticking_test {
namespace {

using Sticking = WrittenRange;
using enum EventKind;

const std::string kCharge =
    "mass = 0.4\nmuzzle_speed = 10\nradius = 0.05\non_hit = 'stick'\nfuse = 3\n";

TEST_F(Sticking, StaysOnAWallUntilItsFuseEnds) {
  gravity = 1;
  add_wall("wall", 5.05, 6);
  const EventLog events = shoot(kCharge);
  ASSERT_EQ(story_of(events), "launch rest detonate");
  EXPECT_TRUE(is_near(events[1].impulse, {4, -0.2, 0}, 1e-6));
  EXPECT_EQ(events[2].motion, (Motion{3, events[1].motion.position, {}}));
  EXPECT_EQ(events[2].contact.value().normal, (Vec3{-1, 0, 0}));
}

TEST_F(Sticking, MovesAndTurnsWithItsVictimAndHitsItOnce) {
  add_ball(R"({"time": 1, "position": [5, 0, 0]},
              {"time": 2, "position": [5, 7, 0], "rotation": [0, 1, 0, 1]})");
  const EventLog events = shoot(kCharge + "blast_radius = 1");
  EXPECT_NEAR(only(events, kHit).damage.energy, 20, 1e-6);
  EXPECT_TRUE(is_near(only(events, kDetonate).motion.position, {5, 7, 0.3}, 1e-6));
  EXPECT_NEAR(only(events, kBlast).damage.distance, 0.05, 1e-6);
}

TEST_F(Sticking, RidesAMover) {
  level = "[world]\nmovable = ['door']\n";
  add_wall("door", 5.05, 6, "hard", 1);
  const EventLog events = shoot(kCharge, R"(, "moves": [{"object": "door",
      "poses": [{"time": 1}, {"time": 5, "position": [0, 0, 4]}]}])");
  EXPECT_TRUE(is_near(only(events, kDetonate).motion.position, {5, 0, 2.0123}, 1e-6));
  EXPECT_TRUE(is_near(only(events, kDetonate).motion.velocity, {0, 0, 1}, 1e-6));
}

TEST_F(Sticking, FallsWhenItsWallOrItsVictimGoes) {
  gravity = 0.2;
  const auto fall_of = [](const EventLog& events) {
    return only(events, kRest).motion.position.y - only(events, kDetonate).motion.position.y;
  };
  const double since_2_s = 0.1 * 1.0123 * 1.0123;
  add_wall("wall", 5.05, 6);
  EXPECT_NEAR(fall_of(shoot(
                  kCharge, R"(, "switches": [{"object": "wall", "present": false, "tick": 121}])")),
              since_2_s, 1e-6);
  add_ball(Vec3{3, 0, 0});
  EXPECT_NEAR(fall_of(shoot(kCharge, R"(, "removals": [{"target": 1, "tick": 121}])")), since_2_s,
              1e-6);
}

TEST_F(Sticking, FallsAtTheMomentThatAnotherShotBreaksItsPane) {
  gravity = 0.2;
  add_wall("pane", 5.05, 5.06, "glass");
  const Game played = game(kCharge + "[weapon.rifle]\npreset = '762'");
  const Scenario scenario{{{.launch = FiringRange::along_x()},
                           {ShotId{1}, kNobody, {WeaponId{1}, {5.04, 3, 0}, {1, 0, 0}}, 2010ms}}};
  for (const int rate : {10, 60}) {
    const EventLog events = events_by_shot(played, scenario, rate)[0];
    EXPECT_NEAR(only(events, kDetonate).motion.velocity.y, -0.2 * 0.99, 1e-4);
  }
}

TEST_F(Sticking, AMineWaitsForAnEnemyToWalkBy) {
  add_wall("wall", 5.05, 6);
  add_ball(R"({"time": 5, "position": [5, 0, 10]}, {"time": 15, "position": [5, 0, 0]})");
  const EventLog events = shoot(
      "mass = 0.4\nmuzzle_speed = 10\nradius = 0.05\non_hit = 'stick'\nlifetime = 60\nproximity = "
      "2");
  EXPECT_NEAR(only(events, kDetonate).motion.age, 12.75 - 0.0123, 1e-6);
}

}  // namespace
}  // namespace truearc::sticking_test
