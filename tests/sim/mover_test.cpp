// Movers and obstacles: what shots and grenades do at a world that moves.
#include "sim/flight/preview.hpp"
#include "sim/match/baked_game.hpp"
#include "sim/math/random.hpp"
#include "sim/world/world_state.hpp"
#include "tests/support/bodies.hpp"
#include "tests/support/rigs.hpp"
#include "tests/support/yard.hpp"

namespace truearc::mover_test {
namespace {

Quaternion about(const Vec3& axis, double degrees) {
  return turned(kNoRotation, axis, math::radians(degrees));
}

constexpr Vec3 kUp{0, 1, 0};
constexpr Vec3 kEarthGravity{0, -9.81, 0};

class Movers : public Bodies {
 protected:
  /// Makes the last object a mover, and gives it poses.
  ObjectId move_last(const std::vector<ObjectPose>& poses) {
    const auto id = id_at<ObjectId>(mesh.objects.size() - 1);
    mesh.movable.push_back({id, id});
    if (!poses.empty())
      moves.push_back({id, {kDistantPast, poses[0].offset, poses[0].rotation, poses[0].pivot}});
    for (const ObjectPose& pose : poses) moves.push_back({id, pose});
    return id;
  }

  /// A turn about the y axis at a steady rate, with a pose every 1/30 s.
  static std::vector<ObjectPose> turning(double degrees_a_second, double seconds) {
    std::vector<ObjectPose> poses;
    for (int key = 0; key <= seconds * 30; ++key)
      poses.push_back({tick_end(key, 30), {}, about(kUp, degrees_a_second * key / 30)});
    return poses;
  }

  [[nodiscard]] EventLog play_at(int rate, const Shot& shot) const {
    return events_by_shot(game(), {{shot}, targets, switches, moves}, rate)[0];
  }

  /// Calls `check` with the shot's events at each of four tick rates.
  template <typename Check>
  void at_each_rate(const Shot& shot, Check check) const {
    for (const int rate : {20, 60, 64, 128}) {
      SCOPED_TRACE(fmt::format("{} Hz", rate));
      check(play_at(rate, shot));
    }
  }

  /// A grenade that is laid down at a place, and goes off after `fuse` seconds.
  Shot lay_grenade(const Vec3& place, double fuse, double friction = 0.5) {
    air.gravity = kEarthGravity;
    throw_grenade(1e-6);
    weapon.restitution = 0;
    weapon.friction = friction;
    weapon.lifetime = weapon.fuse = fuse;
    return {.launch = {.from = place + Vec3{0, 0.0501, 0}, .direction = {1, 0, 0}}};
  }

  std::vector<ObjectMove> moves;
  std::vector<ObjectSwitch> switches;
};

bool is_same_story(const EventLog& a, const EventLog& b, double tolerance) {
  return story_of(a) == story_of(b) &&
         std::ranges::equal(a, b, [&](const Event& x, const Event& y) {
           const double range = distance(a.front().motion.position, x.motion.position);
           return distance(x.motion.position, y.motion.position) <= tolerance + 1e-4 * range &&
                  x.material() == y.material();
         });
}

TEST(MoverYard, AMoverThatStandsStillIsMetAsTheLevelIs) {
  const Yard fixed = make_yard({.seed = 5, .shots = 3000, .is_modelled = true});
  const Yard movable =
      make_yard({.seed = 5, .shots = 3000, .is_modelled = true, .is_movable = true});
  const auto expected = events_by_shot(fixed.game, fixed.scenario, 60);
  const auto actual = events_by_shot(movable.game, movable.scenario, 60);
  int on_movers = 0;
  int different = 0;
  for (std::size_t shot = 0; shot < expected.size(); ++shot) {
    const auto is_on_mover = [&](const Event& e) {
      return e.contact && movable.game.world.mover_of(e.contact->collider.object);
    };
    on_movers += std::ranges::any_of(actual[shot], is_on_mover) ? 1 : 0;
    if (is_same_story(expected[shot], actual[shot], 5e-3)) continue;
    ++different;
  }
  EXPECT_GT(on_movers, 1000);
  // A grenade's long run of bounces makes much of the last bit, and a solid with no far side ends
  // at its mover's box.
  EXPECT_LE(different, 6);
}

TEST(MoverYard, ThePreviewIsTheFlightBitForBitWhileMoversAndObstaclesStandStill) {
  Yard yard = make_yard({.seed = 6, .shots = 1500, .is_modelled = true, .is_movable = true});
  Random random(1);
  for (const Mover& mover : yard.game.world.movers()) {
    const Vec3 offset = random.between(Vec3{-1, 0, -1}, Vec3{1, 1, 1});
    yard.scenario.moves.push_back({mover.id,
                                   {kDistantPast, offset, about(kUp, random.between(0, 360)),
                                    yard.game.world.bounds(mover.id).min}});
  }
  for (std::uint32_t id = 0; id < 40; ++id) {
    Keyframe pose{.position = random.between(Vec3{-40, 0, -40}, Vec3{40, 0, 40}),
                  .rotation = about(kUp, random.between(0, 360))};
    pose.animation.joints = {static_cast<float>(random.between(0, 360)), 10};
    yard.scenario.targets.push_back({TargetId{id}, {}, tank(MaterialId{1}), {pose}});
  }
  Match match(yard.game, {});
  ASSERT_EQ(apply_commands({.targets = yard.scenario.targets, .moves = yard.scenario.moves}, match),
            std::nullopt);
  Previewer previewer(yard.game.rules, yard.game.world, &match.objects());
  int on_tanks = 0;
  for (const int rate : {20, 64, 128}) {
    auto flights = events_by_shot(yard.game, yard.scenario, rate);
    for (const Shot& shot : yard.scenario.shots) {
      EventLog& flown = flights[raw(shot.id)];
      on_tanks += all_of(flown, EventKind::kHit).empty() ? 0 : 1;
      std::erase_if(flown, [](const Event& event) { return event.damage.target != kNobody; });
      const EventLog& previewed = previewer.preview(shot.launch, {}).events;
      ASSERT_EQ(digest_of(previewed), digest_of(flown))
          << "shot " << raw(shot.id) << " at " << rate << " Hz:\n"
          << story_of(previewed) << "\n"
          << story_of(flown);
    }
  }
  EXPECT_GT(on_tanks, 500);
}

TEST(MoverYard, ACommonVelocityChangesNothing) {
  constexpr Vec3 kDrift{40, -15, 25};
  Yard still = make_yard({.seed = 7, .slabs = 150, .shots = 1500});
  still.game.rules.air = {.gravity = {}, .pressure = 0};
  Mesh mesh = still.game.world.mesh();
  std::erase_if(mesh.faces,
                [&](const Face& face) { return mesh.objects[face.surface] == "shard"; });
  for (std::size_t object = 0; object < mesh.objects.size(); ++object)
    mesh.movable.push_back({id_at<ObjectId>(object), id_at<ObjectId>(object)});
  still.game.world = World(mesh, still.game.world.materials());
  for (Weapon& weapon : still.game.rules.weapons) {
    weapon = {.mass = weapon.mass,
              .impulse = weapon.impulse,
              .min_power = weapon.min_power,
              .diameter = weapon.diameter,
              .radius = weapon.radius,
              .layer = weapon.layer,
              .on_hit = weapon.on_hit,
              .lifetime = 1};
  }
  Scenario carried = still.scenario;
  for (const Mover& mover : still.game.world.movers()) {
    carried.moves.insert(
        carried.moves.end(),
        {{mover.id, {kDistantPast}}, {mover.id, {}}, {mover.id, {4s, kDrift * 4}}});
  }
  for (Shot& shot : carried.shots) {
    shot.launch.from = shot.launch.from + kDrift * to_seconds(shot.time);
    shot.launch.shooter_velocity = shot.launch.shooter_velocity + kDrift;
  }
  const auto expected = events_by_shot(still.game, still.scenario, 60);
  auto actual = events_by_shot(still.game, carried, 64);
  int different = 0;
  int met = 0;
  for (const Shot& shot : carried.shots) {
    for (Event& event : actual[raw(shot.id)])
      event.motion.position =
          event.motion.position - kDrift * (to_seconds(shot.time) + event.motion.age);
    met += expected[raw(shot.id)].size() > 2 ? 1 : 0;
    if (is_same_story(expected[raw(shot.id)], actual[raw(shot.id)], 2e-3)) continue;
    ++different;
  }
  EXPECT_GT(met, 700);
  EXPECT_LE(different, 3);
}

TEST_F(Movers, EveryRoundThatEntersASpinningPlankLeavesItAndNoneMeetsABackFace) {
  const MaterialId pine =
      add({.name = "pine", .density = 500, .strength = 2e7, .ricochet_angle = 15});
  mesh.add_box("plank", {{-0.02, -1, 0.3}, {0.02, 1, 3}}, pine);
  move_last(turning(2000, 1));
  Random random(2);
  Scenario scenario{.moves = moves};
  for (std::uint32_t shot = 0; shot < 2000; ++shot) {
    const Vec3 heading = random.heading(-20, 20);
    const Vec3 from = random.between(Vec3{-2, -0.5, -2}, Vec3{2, 0.5, 2}) - heading * 8;
    scenario.shots.push_back({ShotId{shot},
                              kNobody,
                              {.from = from, .direction = heading},
                              Duration{random.below(900'000'000)}});
  }
  std::size_t entered = 0;
  std::size_t glanced = 0;
  for (const EventLog& events : events_by_shot(game(), scenario, 60)) {
    entered += all_of(events, EventKind::kEnter).size();
    glanced += all_of(events, EventKind::kDeflect).size();
    if (events.back().reason == StopReason::kEmbedded) continue;
    ASSERT_EQ(events.back().kind, EventKind::kExpire) << story_of(events);
    ASSERT_EQ(all_of(events, EventKind::kEnter).size(), all_of(events, EventKind::kExit).size());
    for (const Event& event : events) {
      if (!event.contact) continue;
      const double time = to_seconds(scenario.shots[raw(event.tag.shot)].time) + event.motion.age;
      const Vec3 local =
          Transform::from_parts({}, about(kUp, 2000 * time)).local_point(event.motion.position);
      ASSERT_NEAR(Box{game().world.bounds()}.distance_to(local), 0, 1e-5) << event;
    }
  }
  EXPECT_GT(entered, 300);
  EXPECT_GT(glanced, 10);
}

TEST_F(Movers, ASlowLiftThatRisesThroughAFloorTakesAGrenadeUp) {
  add_floor(armour);
  mesh.add_box("lift", {{-1, -0.2, -1}, {1, 0, 1}}, armour);
  move_last({{1s}, {3s, {0, 0.6, 0}}});
  at_each_rate(lay_grenade({}, 4), [](const EventLog& events) {
    EXPECT_NEAR(events.back().motion.position.y, 0.65, 1e-3);
  });
}

TEST_F(Movers, ASlowWallThatReachesAGrenadeJustAsATickEndsPushesIt) {
  add_floor(armour);
  mesh.add_box("wall", {{-1, 0, -5}, {0.89, 2, 5}}, armour);
  move_last({{1s}, {11s, {1, 0, 0}}});
  Shot shot = lay_grenade({1, 0, 0}, 6);
  shot.launch.direction = {0, -1, 0};
  at_each_rate(shot, [](const EventLog& events) {
    EXPECT_NEAR(events.back().motion.position.x, 1.44, 1e-3);
  });
}

TEST_F(Movers, AShotThatStartsInAMovableMediumPaysForIt) {
  const MaterialId water =
      add({.name = "water", .density = 1000, .strength = 0, .blocks = weapon.layer});
  mesh.add_box("tank", {{-1, -1, -1}, {0.5, 1, 1}}, water);
  const EventLog fixed = play_at(60, {.launch = along_x()});
  move_last({});
  const EventLog movable = play_at(60, {.launch = along_x()});
  EXPECT_EQ(story_of(movable), "launch exit expire");
  EXPECT_NEAR(speed_of(movable.at(1)), speed_of(fixed.at(1)), 1e-3);
}

TEST_F(Movers, ADoorThatIsFlushWithAWallOrAnotherDoorIsOneRunOfMatter) {
  add_slab(10, 10.03, wood);
  add_slab(10.03, 10.06, wood);
  add_slab(10.06, 10.1, wood);
  const Launch slanted{.direction = {1, 0.3, 0.2}};
  const double expected = speed_of(only(fly(slanted), EventKind::kExit));
  for (unsigned which = 1; which < 8; ++which) {
    mesh.movable.clear();
    for (std::uint32_t slab = 0; slab < 3; ++slab) {
      if ((which >> slab & 1U) != 0) mesh.movable.push_back({ObjectId{slab}, ObjectId{slab}});
    }
    const EventLog events = fly(slanted);
    ASSERT_EQ(events.back().kind, EventKind::kExpire) << which << ": " << story_of(events);
    EXPECT_NEAR(speed_of(events.back()), expected, 0.01) << which;
  }
}

TEST_F(Movers, ASheetThatOvertakesARoundIsCrossedOnce) {
  weapon.impulse = 0.1;
  add_face(-5, tin);
  move_last({{}, {1s, {700, 0, 0}}});
  at_each_rate({.launch = along_x()}, [](const EventLog& events) {
    EXPECT_EQ(story_of(events), "launch enter exit expire");
  });
}

TEST_F(Movers, AWindowInADoorBreaksAtTheClosingSpeedAndTheDoorStays) {
  const MaterialId glass = add({.name = "glass", .breaks_at = 2000});
  mesh.add_box("door", {{10, -2, -1}, {10.05, -0.5, 1}}, armour);
  mesh.surfaces.push_back({ObjectId{0}, glass});
  mesh.add_triangle({{10, -0.4, -1}, {10, -0.4, 1}, {10, 2, 0}}, 1);
  move_last({{}, {1s, {50, 0, 0}}});
  const Launch low{.from = {0, -1, 0}, .direction = {1, 0, 0}};
  const Scenario scenario{.shots = {{ShotId{0}, kNobody, along_x()},
                                    {ShotId{1}, kNobody, along_x(), 1ms},
                                    {ShotId{2}, kNobody, low, 100ms}},
                          .moves = moves};
  const auto events = events_by_shot(game(), scenario, 20);
  EXPECT_NEAR(speed_of(only(events[0], EventKind::kBreak)),
              50 + std::sqrt(750 * 750 - 2 * 2000 / 0.01), 1e-6);
  EXPECT_EQ(story_of(events[1]), "launch expire");
  EXPECT_EQ(story_of(events[2]), "launch stop:blocked");
  EXPECT_TRUE(is_near(events[2].back().impulse, {7.5, 0, 0}, 1e-9));

  moves.back().pose.offset = {300, 0, 0};
  EXPECT_EQ(story_of(play_at(60, {.launch = along_x()})), "launch stop:blocked");
}

TEST_F(Movers, ALateShotMeetsADoorWhereItsShooterSawIt) {
  mesh.add_box("door", {{10, -1, -1}, {10.1, 1, 1}}, armour);
  const ObjectId door = move_last({});
  const Game built = game();
  for (const bool jumps : {false, true}) {
    Match match(built, {});
    EventLog events;
    while (match.now() < 5s) match.step(events);
    ASSERT_TRUE(
        match.move_object(door, {.time = 5100ms, .offset = {0, 0, 5}, .is_teleport = jumps}));
    while (match.now() < 5200ms) match.step(events);
    for (const Duration lag : {300ms, 0ms})
      ASSERT_EQ(match.fire({.launch = along_x(), .time = match.now(), .lag = lag}),
                FireResult::kFired);
    while (match.projectiles() > 0) match.step(events);
    EXPECT_EQ(story_of(events), "launch launch stop:blocked expire");
  }
}

TEST_F(Movers, AGrenadeRidesALiftUpAndDownAndRestsWhenItStops) {
  add_floor(armour);
  move_last({{1s}, {2s, {0, 2, 0}}, {3s, {0, 2, 0}}, {5s, {0, -1, 0}}});
  at_each_rate(lay_grenade({}, 6), [](const EventLog& events) {
    EXPECT_TRUE(is_near(events.back().motion.position, {0, -0.95, 0}, 1e-3));
    EXPECT_EQ(all_of(events, EventKind::kRest).size(), 3) << story_of(events);
  });
}

TEST_F(Movers, ATurntableCarriesAGrenadeRoundUntilFrictionGivesWay) {
  mesh.add_box("table", {{-4, -1, -4}, {4, 0, 4}}, armour);
  move_last(turning(45, 9));
  Shot shot = lay_grenade({3, 0, 0}, 8);
  shot.launch.shooter_velocity = {0, 0, -3 * math::radians(45)};
  at_each_rate(shot, [](const EventLog& events) {
    EXPECT_TRUE(is_near(events.back().motion.position, {3, 0.05, 0}, 5e-3));
  });
  weapon.friction = 0.1;  // It needs 1.85 m/s², and gets 0.98.
  at_each_rate(shot,
               [](const EventLog& events) { EXPECT_LT(events.back().motion.position.y, -10); });
}

TEST_F(Movers, ADoorPushesASleepingGrenadeAlongTheFloor) {
  add_floor(armour);
  mesh.add_box("door", {{-1.1, 0, -1}, {-1, 2, 1}}, armour);
  move_last({{2s}, {5s, {3, 0, 0}}});
  at_each_rate(lay_grenade({}, 7), [](const EventLog& events) {
    // It is let go at 1 m/s, and slides v² / 2μg further.
    EXPECT_TRUE(is_near(events.back().motion.position, {2.05 + 1 / 9.81, 0.05, 0}, 0.02));
  });
}

TEST_F(Movers, ATiltingRampHoldsAGrenadeUpToTheAngleOfFriction) {
  mesh.add_box("ramp", {{-30, -1, -4}, {30, 0, 4}}, armour);
  move_last({{1s},
             {3s, {}, about({0, 0, 1}, 20)},
             {4s, {}, about({0, 0, 1}, 20)},
             {5s, {}, about({0, 0, 1}, 40)}});
  const Vec3 held = Transform::from_parts({}, about({0, 0, 1}, 20)).point({2, 0.05, 0});
  at_each_rate(lay_grenade({2, 0, 0}, 3.9), [&](const EventLog& events) {
    EXPECT_TRUE(is_near(events.back().motion.position, held, 0.03));
  });
  at_each_rate(lay_grenade({2, 0, 0}, 7), [](const EventLog& events) {
    const Vec3 local =
        Transform::from_parts({}, about({0, 0, 1}, 40)).local_point(events.back().motion.position);
    EXPECT_NEAR(local.y, 0.05, 1e-3);
    EXPECT_LT(local.x, -2);
  });
}

TEST_F(Movers, AGrenadeFallsWhenItsMoverIsSwitchedOff) {
  add_floor(armour);
  mesh.add_box("shelf", {{-1, 0, -1}, {1, 1, 1}}, armour);
  switches.push_back({move_last({{{}, {5, 0, 0}}}), false, 60});
  EXPECT_TRUE(
      is_near(play_at(60, lay_grenade({5, 1, 0}, 3)).back().motion.position, {5, 0.05, 0}, 1e-3));
}

TEST_F(Movers, AGrenadeThatIsCrushedNeverGoesThroughTheFloor) {
  add_floor(armour);
  mesh.add_box("press", {{-1, 1, -1}, {1, 2, 1}}, armour);
  move_last({{1s}, {2s, {0, -1, 0}}});
  at_each_rate(lay_grenade({}, 3), [](const EventLog& events) {
    EXPECT_TRUE(is_near(events.back().motion.position, {0, 0.05, 0}, 0.01));
  });
}

TEST_F(Movers, GrenadesStayOnATankThatDrivesOffAndTurnsItsTurret) {
  add_floor(armour);
  std::vector<Keyframe> poses;
  for (int key = 0; key <= 150; ++key) {
    const double time = std::max(key / 30.0 - 1, 0.0);
    poses.push_back({.time = tick_end(key, 30),
                     .position = {0, 0, -time * time},
                     .animation = {.joints = {static_cast<float>(5 * time * time)}}});
  }
  targets.push_back({kFirst, {}, tank(armour), poses});
  at_each_rate(lay_grenade({0, 1.5, 2}, 5), [](const EventLog& events) {
    EXPECT_TRUE(is_near(events.back().motion.position, {0, 1.55, -14}, 0.15));
    EXPECT_EQ(all_of(events, EventKind::kHit).size(), 1);
  });
  const Vec3 on_turret = Transform::from_parts({0, 2.15, -17}, about(kUp, 80)).point({0.3, 0, 0});
  at_each_rate(lay_grenade({0.3, 2.1, -1}, 5), [&](const EventLog& events) {
    EXPECT_TRUE(is_near(events.back().motion.position, on_turret, 0.15));
  });
}

TEST_F(Movers, AGrenadeFallsWhenTheObstacleUnderItIsRemoved) {
  add_floor(armour);
  const Shot shot = lay_grenade({0, 1.5, 2}, 3);
  const Game built = game();
  Match match(built, {});
  ASSERT_TRUE(match.add_target(kFirst, tank(armour), {}));
  ASSERT_EQ(match.fire(shot), FireResult::kFired);
  EventLog events;
  while (match.now() < 2s) match.step(events);
  match.remove_target(kFirst);
  while (match.projectiles() > 0) match.step(events);
  EXPECT_TRUE(is_near(events.back().motion.position, {0, 0.05, 2}, 1e-3));
}

TEST_F(Movers, AnObstacleOfTheShootersTeamStopsTheShotAndTakesNoHit) {
  targets.push_back({kFirst, Team{1}, tank(armour), {{.position = {10, -1, 0}}}});
  EXPECT_EQ(story_of(shoot({.launch = along_x(), .team = Team{1}})), "launch stop:blocked");
  EXPECT_EQ(story_of(shoot({.launch = along_x(), .team = Team{2}})), "launch hit stop:blocked");
}

TEST_F(Movers, AnObstacleHidesOthersFromABlastAndNotItself) {
  throw_grenade(0);
  weapon.fuse = 0;
  weapon.blast_radius = 10;
  targets.push_back({kFirst, {}, tank(armour), {{.position = {3, -1, 0}}}});
  add_target({ball({6, -0.5, 0}, 0.3)});
  add_target({{"crate", Box{{{6, -1, 3.4}, {6.1, 0, 13.4}}}}});
  const EventLog blasts = all_of(shoot(), EventKind::kBlast);
  ASSERT_EQ(blasts.size(), 3);
  EXPECT_NEAR(blasts[0].damage.distance, 1.8, 1e-9);
  EXPECT_EQ(blasts[0].damage.exposure, 1);
  EXPECT_EQ(blasts[1].damage.exposure, 0);
  EXPECT_NEAR(blasts[2].damage.exposure, 0.5, 0.3);
}

TEST_F(Movers, ABakedGameKeepsItsMoversAndItsLevelHashTellsThem) {
  add_slab(10, 11, wood);
  const Fingerprint fixed = fingerprint_of(game());
  move_last({});
  const Game baked = unbake(bake(game()));
  EXPECT_EQ(baked.world.mover_of(ObjectId{0}), ObjectId{0});
  EXPECT_EQ(fingerprint_of(baked), fingerprint_of(game()));
  EXPECT_NE(fingerprint_of(baked).level, fixed.level);
}

}  // namespace
}  // namespace truearc::mover_test
