#include "sim/flight/aim.hpp"
#include "sim/flight/preview.hpp"
#include "tests/support/written_range.hpp"

namespace truearc::instant_shot_test {
namespace {

using InstantShot = WrittenRange;
using enum EventKind;

const std::string kBeam =
    "mass = 0.01\nmuzzle_speed = 800\ndiameter = 0.008\ninstant = true\nrange = 2000\n";

TEST_F(InstantShot, GoesWhereItIsAimedWhateverWouldActOnAnother) {
  gravity = 9.81;
  const EventLog events = shoot(kBeam + "drag = 'g7'\nbc = 0.2\nlifetime = 0.1", "",
                                R"(, "shooter_velocity": [0, 0, 30])");
  ASSERT_EQ(story_of(events), "launch expire");
  EXPECT_EQ(events[1].motion, (Motion{0, {2000, 0, 0}, {800, 0, 0}}));
}

TEST_F(InstantShot, PaysForMatterAsARoundOfItsSpeedDoesAndCountsItInItsRange) {
  add_wall("plank", 100, 100.1, "wood");
  const EventLog events = shoot(kBeam);
  ASSERT_EQ(story_of(events), "launch enter exit expire");
  EXPECT_NEAR(speed_of(events[2]), 512.39, 0.01);
  EXPECT_TRUE(is_near(events[3].motion.position, {2000, 0, 0}, 1e-6));
  for (const Event& event : events) EXPECT_EQ(event.motion.age, 0);
}

TEST_F(InstantShot, ItsRangeCanEndInMatter) {
  add_wall("plank", 1999.95, 2000.05, "wood");
  const EventLog events = shoot(kBeam);
  ASSERT_EQ(story_of(events), "launch enter expire");
  EXPECT_TRUE(is_near(events[2].motion.position, {2000, 0, 0}, 1e-6));
}

TEST_F(InstantShot, GoesThroughEachRunnerWhereThatIsAtItsFireTime) {
  for (const int x : {500, 1500}) {
    add_ball(fmt::format(R"({{"time": 0, "position": [{0}, 0, -1.23]}},
                            {{"time": 1, "position": [{0}, 0, 98.77], "rotation": [0, 1, 0, 1]}})",
                         x),
             "", "flesh");
  }
  const EventLog hits = all_of(shoot(kBeam + "[material.flesh]\npreset = 'flesh'"), kHit);
  ASSERT_EQ(hits.size(), 2);
  EXPECT_TRUE(is_near(hits[1].motion.position, {1499.75, 0, 0}, 1e-6));
  EXPECT_NEAR(hits[1].damage.distance, 1499.75, 1e-6);
  EXPECT_EQ(hits[1].motion.age, 0);
}

TEST_F(InstantShot, ALateOneMeetsThePosesThatItsShooterSaw) {
  const Game played = game(kBeam);
  Match match(played, {});
  ASSERT_TRUE(match.add_target(TargetId{1}, {{{"ball", {{}, {}, 0.25}, kNoMaterial}}},
                               {.position = {300, 0, -5}}));
  ASSERT_TRUE(match.move_target(TargetId{1}, {.time = 1s, .position = {300, 0, 5}}));
  EventLog events;
  while (match.now() < 800ms) match.step(events);
  ASSERT_EQ(match.fire({.launch = FiringRange::along_x(), .time = 700ms, .lag = 200ms}),
            FireResult::kFired);
  match.step(events);
  EXPECT_EQ(story_of(events), "launch hit stop:blocked");
}

TEST_F(InstantShot, OneThatBouncesCanComeBackAtItsShooter) {
  add_wall("mirror", 10, 11);
  add_ball(Vec3{});
  const EventLog events =
      shoot(kBeam + "on_hit = 'bounce'\nrestitution = 1", "", R"(, "shooter": 1)");
  EXPECT_NEAR(all_of(events, kHit).at(0).damage.distance, 19.75, 1e-3);
  EXPECT_EQ(events.back().reason, StopReason::kLimit);
}

TEST_F(InstantShot, IsPreviewedAndAimed) {
  add_wall("plank", 100, 100.1, "wood");
  const Game played = game(kBeam);
  Previewer previewer(played.rules, played.world);
  const Preview& preview = previewer.preview(FiringRange::along_x(), {});
  EXPECT_EQ(digest_of(preview.events), digest_of(shoot(kBeam)));
  ASSERT_EQ(preview.points.size(), 1);
  EXPECT_EQ(preview.points[0].position, Vec3{});

  const auto aim_at = [&](double x) {
    return solve_aim(played.rules, played.world, {{}, {}, {x, 0, 0}, {}, {0, 0, 50}});
  };
  EXPECT_EQ(aim_at(50).value().direction, (Vec3{1, 0, 0}));
  EXPECT_FALSE(aim_at(50).value().obstacle);
  EXPECT_TRUE(aim_at(150).value().obstacle);
  EXPECT_FALSE(aim_at(2001));
}

TEST_F(InstantShot, KeysThatCannotGoWithItAreRefused) {
  const auto error = [&](const std::string& keys) {
    return error_of([&] { std::ignore = game(keys); });
  };
  EXPECT_TRUE(mentions(error("preset = '762'\ninstant = true"), "needs 'range'"));
  EXPECT_TRUE(mentions(error("preset = '762'\nrange = 5"), "'range' needs instant = true"));
  EXPECT_TRUE(mentions(error(kBeam + "on_hit = 'stick'"), "cannot go with"));
  EXPECT_TRUE(mentions(error(kBeam + "fuse = 1"), "'fuse' needs"));
}

}  // namespace
}  // namespace truearc::instant_shot_test
