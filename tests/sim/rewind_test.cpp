#include "sim/flight/projectile_system.hpp"
#include "sim/match/game.hpp"
#include "tests/support/firing_range.hpp"
#include "tests/support/testing.hpp"

namespace truearc::rewind_test {
namespace {

constexpr TargetId kRunner{1};

/// Rounds fly along x at 100 m/s. The match has run for a second when the first is fired.
class LateShot : public testing::Test, protected FiringRange {
 protected:
  LateShot() { weapon.impulse = 1; }

  /// A ball that crosses the line of fire at `x`, at `time`, at 10 m/s.
  void add_runner(double x, Instant time) {
    poses = {{0s, {x, 0, -10 * to_seconds(time)}}, {4s, {x, 0, 10 * to_seconds(4s - time)}}};
  }

  [[nodiscard]] EventLog play(const std::vector<Shot>& shots) {
    const Game built = game();
    Match match(built, {});
    if (!poses.empty()) {
      EXPECT_TRUE(match.add_target(kRunner, {{{"ball", {{}, {}, 0.1}}}}, poses.front()));
    }
    for (const Keyframe& pose : poses) EXPECT_TRUE(match.move_target(kRunner, pose));
    EventLog events;
    while (match.now() < 1s) match.step(events);
    for (const Shot& shot : shots) {
      EXPECT_EQ(match.fire(shot), FireResult::kFired);
      match.step(events);
      for (const ObjectChange& change : match.objects().recent()) changes.push_back(change);
    }
    while (match.projectiles() > 0) match.step(events);
    EXPECT_EQ(match.imbalances(), 0);
    return events;
  }

  /// Fired at 0.9 s, by a shooter who saw the poses of 0.7 s.
  [[nodiscard]] bool hits() {
    const EventLog events = play({{.launch = along_x(), .time = 900ms, .lag = 200ms}});
    return !all_of(events, EventKind::kHit).empty();
  }

  std::vector<Keyframe> poses;
  std::vector<ObjectChange> changes;
};

TEST_F(LateShot, EachPolicyMeetsItsOwnPoses) {
  struct Case {
    double x;
    Instant crossing;
    bool without;
    bool catching_up;
    bool on_timeline;
  };
  // It has caught up at 11.7 m. In each pair, one runner is where it was seen, and one where it is.
  for (const Case& c :
       {Case{5, 750ms, false, true, true}, Case{5, 950ms, true, false, false},
        Case{50, 1200ms, false, false, true}, Case{50, 1400ms, true, true, false}}) {
    SCOPED_TRACE(c.crossing.count());
    add_runner(c.x, c.crossing);
    weapon.rewind = Rewind::kNone;
    EXPECT_EQ(hits(), c.without);
    weapon.rewind = Rewind::kCatchUp;
    EXPECT_EQ(hits(), c.catching_up);
    weapon.rewind = Rewind::kTimeline;
    EXPECT_EQ(hits(), c.on_timeline);
  }
}

TEST_F(LateShot, IsNotRewoundThroughATeleport) {
  const Vec3 on_the_line{5, 0, 0};
  const Vec3 aside{5, 0, 9};
  for (const bool has_blast : {false, true}) {
    if (has_blast) weapon = {.mass = 1, .on_hit = OnHit::kStop, .fuse = 0.05, .blast_radius = 6};
    const auto is_damaged = [&] {
      const EventLog events = play({{.launch = along_x(), .time = 900ms, .lag = 200ms}});
      return !all_of(events, has_blast ? EventKind::kBlast : EventKind::kHit).empty();
    };
    poses = {{0s, on_the_line}, {950ms, on_the_line}, {960ms, aside}};
    EXPECT_TRUE(is_damaged());
    poses.back().is_teleport = true;
    EXPECT_FALSE(is_damaged());
    poses = {{.time = 800ms, .position = on_the_line, .is_teleport = true}};
    EXPECT_FALSE(is_damaged());  // It was not there yet.
    poses.back().time = 720ms;
    EXPECT_TRUE(is_damaged());
  }
}

TEST_F(LateShot, MeetsTheWorldAsItWasAndBreaksItNowAndOnce) {
  add_slab(5, 5.5, add({.breaks_at = 10}));
  const EventLog events = play({{ShotId{1}, kNobody, along_x(), 900ms},
                                {ShotId{2}, kNobody, along_x(), 920ms},
                                {ShotId{3}, kNobody, along_x(), 960ms}});
  EXPECT_EQ(changes, (std::vector<ObjectChange>{{ObjectId{0}, false, 1}}));
  EXPECT_EQ(only(events, EventKind::kBreak).tag.shot, ShotId{1});
  EXPECT_EQ(all_of(events, EventKind::kExpire).size(), 3);
}

TEST_F(LateShot, MeetsATargetThatHasLeftOnlyIfItsShooterSawIt) {
  const Game built = game();
  Match match(built, {});
  ASSERT_TRUE(match.add_target(kRunner, {{{"ball", {{}, {}, 0.1}}}}, {0s, {50, 0, 0}}));
  EventLog events;
  while (match.now() < 1s) match.step(events);
  ASSERT_TRUE(match.set_has_left(kRunner, true));
  while (match.now() < 1200ms) match.step(events);

  std::vector<std::byte> state;
  match.save(state);
  Match restored(built, {});
  ASSERT_EQ(restored.restore(state), std::nullopt);
  for (const Duration lag : {100ms, 300ms}) {
    const Shot shot{id_at<ShotId>(lag / 1ms), kNobody, along_x(), restored.now(), 0, kNoTeam, lag};
    ASSERT_EQ(restored.fire(shot), FireResult::kFired);
  }
  while (restored.projectiles() > 0) restored.step(events);
  EXPECT_EQ(only(events, EventKind::kHit).tag.shot, ShotId{300});
}

TEST(ProjectileSystem, AResumedFlightCarriesOnAndADroppedOneSaysNothing) {
  FiringRange range;
  range.air.gravity = {0, -10, 0};
  range.weapon.tether_length = 100;
  range.weapon.tether_stiffness = 0.01;
  const Game game = range.game();
  const Launch launch = FiringRange::along_x();
  ProjectileSystem system(game.rules, game.world);
  EventLog events;
  system.launch({{ShotId{1}}, kNoTeam, launch, 5}, events);
  system.launch({{ShotId{2}}, kNoTeam, launch, 5}, events);
  system.advance(6, events);
  std::vector<ProjectileState> states;
  system.sample(states);
  system.drop({ShotId{2}});
  system.resume({{ShotId{3}}, kNoTeam, launch, 5}, {.motion = states[1].motion});
  system.advance(8, events);

  const EventLog endings = all_of(events, EventKind::kExpire);
  ASSERT_EQ(endings.size(), 2);
  EXPECT_EQ(raw(endings[0].tag.shot) + raw(endings[1].tag.shot), 4);
  EXPECT_EQ(endings[0].motion, endings[1].motion);
}

TEST(Fingerprint, TellsLevelFromRulesAndIgnoresNames) {
  FiringRange range;
  range.add_slab(1, 2, range.wood);
  const Fingerprint before = fingerprint_of(range.game());
  range.weapon.name = "renamed";
  EXPECT_EQ(fingerprint_of(range.game()), before);

  range.mesh.vertices[0].x = std::nextafter(range.mesh.vertices[0].x, 0);
  const Fingerprint moved = fingerprint_of(range.game());
  EXPECT_NE(moved.level, before.level);
  EXPECT_EQ(moved.rules, before.rules);

  range.materials[raw(range.wood)].density += 1;
  EXPECT_NE(fingerprint_of(range.game()).rules, moved.rules);
  EXPECT_EQ(fingerprint_of(range.game()).level, moved.level);
}

}  // namespace
}  // namespace truearc::rewind_test
