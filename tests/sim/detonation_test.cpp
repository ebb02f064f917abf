// What a detonation does besides its blast: it bursts, and it breaks things.
#include <set>

#include "sim/flight/burst.hpp"
#include "sim/flight/preview.hpp"
#include "sim/match/baked_game.hpp"
#include "tests/support/written_range.hpp"

namespace truearc::detonation_test {
namespace {

using Detonation = WrittenRange;
using enum EventKind;

const std::string kShell = "mass = 1\nmuzzle_speed = 10\non_hit = 'stop'\nfuse = 0.5\n";
const std::string kShard =
    "[weapon.shard]\nmass = 0.002\nmuzzle_speed = 100\non_hit = 'stop'\nlifetime = 1\n";
const std::string kBomb =
    "mass = 1\nmuzzle_speed = 0\non_hit = 'stop'\nfuse = 0.5\n"
    "blast_radius = 10\nblast_energy = 1000\n";

TEST_F(Detonation, EachGenerationHasItsOwnNumbersLaunchesAndLifetimes) {
  const EventLog events = shoot(
      kShell + "pellets = 2\nburst = { weapon = 'bomblet', count = 3, spread = 0 }\n" + kShard +
      "[weapon.bomblet]\n" + kShell + "burst = { weapon = 'shard', count = 4, spread = 0 }");
  std::set<std::uint16_t> launched;
  for (const Event& launch : all_of(events, kLaunch)) launched.insert(launch.tag.pellet);
  EXPECT_EQ(launched.size(), 32);
  EXPECT_EQ(*launched.rbegin(), 31);
  const EventLog ends = all_of(events, kExpire);
  ASSERT_EQ(ends.size(), 24);
  EXPECT_EQ(ends[0].tag.weapon, WeaponId{1});
  EXPECT_NEAR(ends[0].motion.age, 2, 1e-9);
  EXPECT_TRUE(is_near(ends[0].motion.position, {5 + 10 + 120, 0, 0}, 1e-6));
}

TEST_F(Detonation, AChildsMotorBurnsFromItsOwnLaunch) {
  const EventLog events = shoot(kShell + "burst = { weapon = 'shard', count = 1, spread = 0 }\n" +
                                kShard + "thrust = 0.2\nburn_time = 0.31");
  EXPECT_NEAR(speed_of(only(events, kExpire)), 110 + 31, 1e-9);
}

TEST_F(Detonation, InstantChildrenHaveTheAgeOfTheBurst) {
  add_ball(R"({"time": 0, "position": [90, 0, -5.123]}, {"time": 1, "position": [90, 0, 4.877]})");
  const EventLog events = shoot(kShell + "burst = { weapon = 'shard', count = 1, spread = 0 }\n" +
                                kShard + "instant = true\nrange = 100");
  EXPECT_EQ(only(events, kHit).motion.age, 0.5);
  EXPECT_NEAR(only(events, kHit).damage.distance, 84.75, 1e-6);
}

TEST_F(Detonation, FragmentsHitTheirThrowerAndDoNotPassTheWallThatSetThemOff) {
  add_wall("wall", 2, 2.001);
  add_ball(Vec3{});
  const EventLog events =
      shoot(kShell + "impact_fuse = true\nburst = { weapon = 'shard', count = 2000 }\n" + kShard,
            "", R"(, "shooter": 1)");
  EXPECT_FALSE(all_of(events, kHit).empty());
  for (const Event& event : events) ASSERT_LE(event.motion.position.x, 2 + 1e-9) << event;
}

TEST_F(Detonation, TheSeedScattersChildrenAndAPreviewEndsWithTheParent) {
  const std::string weapons = kShell + "burst = { weapon = 'shard', count = 3 }\n" + kShard;
  const EventLog events = shoot(weapons, "", R"(, "seed": 1)");
  EXPECT_NE(digest_of(events), digest_of(shoot(weapons, "", R"(, "seed": 2)")));
  const Game played = game(weapons);
  Previewer previewer(played.rules, played.world);
  EXPECT_EQ(digest_of(previewer.preview(FiringRange::along_x(), {}).events),
            digest_of(std::span(events).first(2)));
}

TEST_F(Detonation, AMatchKeepsRoomForChildrenFromTheFiringOn) {
  const Game played = game(kShell + "burst = { weapon = 'shard', count = 99 }\n" + kShard);
  Match match(played, {.max_projectiles = 250});
  const Shot shot{.launch = FiringRange::along_x()};
  EventLog events;
  ASSERT_EQ(match.fire(shot), FireResult::kFired);
  match.step(events);
  ASSERT_EQ(match.fire(shot), FireResult::kFired);
  for (; match.projectiles() > 0; match.step(events)) {
    EXPECT_TRUE(match.reserved_projectiles() <= 150 || match.fire(shot) == FireResult::kFull);
    EXPECT_LE(match.projectiles(), match.reserved_projectiles());
  }
  EXPECT_EQ(match.reserved_projectiles(), 0);
  EXPECT_EQ(all_of(events, kLaunch).size(), 200);
}

TEST_F(Detonation, ABadBurstIsRefusedWithItsCause) {
  const auto error = [&](const std::string& more) {
    return error_of([&] { std::ignore = game(kShell + more); });
  };
  EXPECT_TRUE(mentions(error("burst = { weapon = 'test', count = 1 }"), "cycle"));
  EXPECT_TRUE(mentions(error("burst = { weapon = 'shard', count = 2 }\n" + kShard +
                             "burst = { weapon = 'test', count = 2 }"),
                       "cycle"));
  EXPECT_TRUE(mentions(error("burst = { weapon = 'shard', count = 5000 }\n" + kShard), "4095"));
  EXPECT_TRUE(mentions(error("pellets = 9\nburst = { weapon = 'shard', count = 500 }\n" + kShard),
                       "more than 4,096"));
  EXPECT_TRUE(mentions(error("burst = { weapon = 'shart', count = 2 }\n" + kShard), "'shard'"));
  EXPECT_TRUE(mentions(error("burst = { weapon = 'frgment', count = 2 }"), "'fragment'"));
  EXPECT_TRUE(mentions(error("burst = { weapon = 'shard' }\n" + kShard), "needs 'count'"));
  EXPECT_TRUE(mentions(error("burst = { count = 2 }"), "needs 'weapon'"));
}

TEST_F(Detonation, APresetBringsItsChildrenAndItsUserDataIsMergedAndBaked) {
  const Game loaded = game(
      "preset = 'base'\nuser = { damage = 30 }\n[weapon.base]\n"
      "preset = 'frag_grenade'\nuser = { damage = 1, tags = ['é', 2.5] }");
  const Game baked = unbake(bake(loaded));
  EXPECT_EQ(fingerprint_of(baked), fingerprint_of(loaded));
  EXPECT_EQ(baked.rules.weapons.at(2).name, "fragment");
  EXPECT_EQ(projectiles_of(baked.rules, {}), 201);
  EXPECT_EQ(baked.rules.weapons[0].user, R"({"damage":30,"tags":["é",2.5]})");
  EXPECT_TRUE(mentions(
      error_of([&] { std::ignore = game(kShell + "user = '" + std::string(5000, 'x') + "'"); }),
      "4,096 bytes"));
}

TEST_F(Detonation, ABlastBreaksThroughPanesAsFarAsItsEnergyLasts) {
  add_wall("near", 1, 1.01, "glass");
  add_wall("behind", 2.2, 2.21, "glass");
  add_wall("too far", 2.3, 2.31, "glass");
  add_wall("shield", -1.1, -1);
  add_wall("shielded", -1.5, -1.49, "glass", 1);
  add_ball(Vec3{1.6, 0, 0});
  const EventLog events = shoot(kBomb);
  ASSERT_EQ(story_of(events), "launch break break blast detonate");
  EXPECT_TRUE(is_near(events[2].motion.position, {2.2, 0, 0}, 2e-3));
  EXPECT_EQ(events[2].contact.value().normal, (Vec3{-1, 0, 0}));
  EXPECT_EQ(events[3].damage.exposure, 1);
}

TEST_F(Detonation, ABlastBreaksAPaneWhoseNearestPointIsHiddenAndOneThatHasMoved) {
  level = "[world]\nmovable = ['door']\n";
  add_wall("post", 0.5, 0.6, "hard", 0.1);
  add_wall("pane", 1, 1.01, "glass", 1);
  add_wall("door", 30, 30.01, "glass", 1);
  const EventLog events = shoot(
      kBomb, R"(, "moves": [{"object": "door", "poses": [{"time": 0, "position": [-32, 0, 0]}]}])");
  ASSERT_EQ(story_of(events), "launch break break detonate");
  EXPECT_TRUE(is_near(events[2].motion.position, {-1.99, 0, 0}, 2e-3));
}

TEST_F(Detonation, OfTwoBlastsTheEarlierBreaksAPaneAtAnyTickRate) {
  add_wall("pane", 1, 1.01, "glass");
  const Game played = game(kBomb);
  const Scenario scenario{{{.launch = FiringRange::along_x(), .time = 20ms},
                           {ShotId{1}, kNobody, FiringRange::along_x(), 19ms},
                           {ShotId{2}, kNobody, FiringRange::along_x(), 21ms}}};
  for (const int rate : {10, 240}) {
    const std::vector<EventLog> logs = events_by_shot(played, scenario, rate);
    EXPECT_EQ(story_of(logs[0]) + ", " + story_of(logs[1]) + ", " + story_of(logs[2]),
              "launch detonate, launch break detonate, launch detonate");
  }
}

}  // namespace
}  // namespace truearc::detonation_test
