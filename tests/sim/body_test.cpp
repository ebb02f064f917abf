// Bodies with bones, boxes and meshes, and riders.
#include "sim/flight/preview.hpp"
#include "sim/match/baked_game.hpp"
#include "sim/math/random.hpp"
#include "sim/world/world_state.hpp"
#include "tests/support/bodies.hpp"
#include "tests/support/rigs.hpp"

namespace truearc::body_test {
namespace {

using Rigs = Bodies;

constexpr TargetId kSecond{2};

/// The lowest and highest points of a body of capsules.
std::pair<double, double> height_range(const Body& body, const Animation& animation) {
  const std::vector<Transform> frames = part_frames(body, animation);
  Bounds all;
  for (std::size_t part = 0; part < frames.size(); ++part) {
    const auto& [from, to, radius] = *body.parts[part].shape.capsule();
    all.add(Capsule{frames[part].point(from), frames[part].point(to), radius}.bounds());
  }
  return {all.min.y, all.max.y};
}

TEST(Person, StandsCrouchesAndLiesProneUnderItsEye) {
  const Body person = humanoid(kNoMaterial);
  EXPECT_NEAR(height_range(person, {}).first, -1.6, 1e-12);
  EXPECT_NEAR(height_range(person, {}).second, 0.15, 1e-12);
  EXPECT_NEAR(height_range(person, {ClipId{0}}).first, -1.05, 0.005);
  EXPECT_NEAR(height_range(person, {ClipId{1}}).first, -0.25, 0.005);
  for (const Animation& pose :
       {Animation{ClipId{0}}, Animation{ClipId{1}}, Animation{.joints = {40, 25}}}) {
    EXPECT_EQ(eye_of(person, pose), Vec3{});
    EXPECT_NEAR(height_range(person, pose).second, 0.15, 0.02);
  }
}

TEST(Person, LeansItsHeadOutFromOverUprightLegs) {
  const Body person = humanoid(kNoMaterial);
  const Transform leg = part_frames(person, {.joints = {0, 30}}).back();
  EXPECT_TRUE(is_near(leg.y, {0, 1, 0}, 1e-12));
  EXPECT_NEAR(leg.origin.x, -0.57 * 0.5, 1e-12);
}

TEST(Shapes, ASphereMeetsABoxWhereItIsItsRadiusAway) {
  Random random(1);
  const Box box{{{-1, -0.2, -0.5}, {0.5, 0.3, 2}},
                Transform::from_parts({1, 2, 3}, turned(kNoRotation, {0.3, 1, -2}))};
  int met = 0;
  for (int round = 0; round < 5000; ++round) {
    const double radius = round % 4 == 0 ? 0 : random.between(0, 1);
    const Ray ray{random.between(Vec3{-2, -1, 0}, Vec3{4, 5, 6}), random.heading(-90, 90)};
    const auto chord = box.chord_of(ray, radius);
    if (!chord) {
      for (int step = -80; step < 80; ++step)
        ASSERT_GT(box.distance_to(ray.at(step / 10.0)), radius);
      continue;
    }
    ++met;
    ASSERT_NEAR(box.distance_to(ray.at(chord->enter)), radius, 1e-9);
    ASSERT_NEAR(box.distance_to(ray.at(chord->leave)), radius, 1e-9);
  }
  EXPECT_GT(met, 500);
}

/// Where a straight shot first comes 1 mm deep into a part, and first comes within 1 mm of one, by
/// small steps.
std::pair<double, double> step_through(const WorldState& state, const Target& target,
                                       const Shot& shot, double speed) {
  constexpr double kBand = 1e-3;
  double first_near = kInfinity;
  for (double path = 0; path < 6;) {
    const double time = to_seconds(shot.time) + path / speed;
    double gap = kInfinity;
    state.motion_from(target, time)
        .for_each_part(time, [&](std::size_t, const Part& part, const Transform& pose) {
          gap = std::min(gap, part.shape.distance_to(pose.local_point(
                                  shot.launch.from + shot.launch.direction * path)));
        });
    if (gap < kBand) first_near = std::min(first_near, path);
    if (gap < -kBand) return {first_near, path};
    path += std::max(gap / (2 + 200 / speed), kBand / 8);
  }
  return {first_near, kInfinity};
}

TEST_F(Rigs, AShotMeetsARunnerOnATurningTurretWhereSmallStepsDo) {
  Random random(3);
  ScriptedTarget vehicle{kFirst, {}, tank(add({.name = "mist", .blocks = 0}))};
  ScriptedTarget rider{kSecond, {}, runner(armour)};
  for (int key = 0; key <= 20; ++key) {
    const auto angle = [&](double most) { return static_cast<float>(random.between(-most, most)); };
    vehicle.poses.push_back(
        {tick_end(key, 10), {key * 1.0, 0, 0}, turned(kNoRotation, {0.02 * key, 0.2 * key, 0})});
    vehicle.poses.back().animation.joints = {30.0F * static_cast<float>(key)};
    rider.poses.push_back({.time = tick_end(key, 10) + 30ms,
                           .position = {0.5, 0.6, 0.1 * (key % 2)},
                           .rotation = turned(kNoRotation, {0, -0.5 * key, 0}),
                           .animation = {kRun, key * 0.1, kDuck, 0, random.unit(), {angle(80)}},
                           .seat = {kFirst, kTurret}});
  }
  weapon.on_hit = OnHit::kStop;
  int hits = 0;
  for (const double speed : {800.0, 30.0}) {
    weapon.impulse = weapon.mass * speed;
    weapon.lifetime = 6 / speed;
    const Game built = game();
    Match match(built, {});
    ASSERT_EQ(apply_commands({.targets = {rider, vehicle}}, match), std::nullopt);
    const WorldState& state = match.objects();
    Scenario scenario{.targets = {rider, vehicle}};
    for (std::uint32_t id = 0; id < 300; ++id) {
      const double time = random.between(0.2, 1.8);
      const Vec3 goal = state.motion_from(*match.find_target(kSecond), time)
                            .pose_at(time)
                            .point(random.between(Vec3{-0.4, 0, -0.4}, Vec3{0.4, 1.7, 0.4}));
      const Vec3 heading = random.heading(-30, 30);
      scenario.shots.push_back({ShotId{id},
                                kNobody,
                                {.from = goal - heading * 3, .direction = heading},
                                from_seconds(time - 3 / speed)});
    }
    const auto flights = events_by_shot(built, scenario, 60);
    for (const Shot& shot : scenario.shots) {
      const auto [earliest, latest] = step_through(state, *match.find_target(kSecond), shot, speed);
      const Event& ending = flights[raw(shot.id)].back();
      const double path = ending.kind == EventKind::kStop ? ending.motion.age * speed : kInfinity;
      hits += ending.kind == EventKind::kStop ? 1 : 0;
      ASSERT_TRUE(earliest <= path && path <= latest) << earliest << " " << path << " " << latest;
    }
  }
  EXPECT_GT(hits, 200);
}

TEST_F(Rigs, ARoundGoesThroughAnArmIntoTheChestInOneHit) {
  targets.push_back(
      {kFirst, {}, runner(flesh), {{.position = {10, -1.33, 0}, .animation = {.joints = {1}}}}});
  const Event hit = only(shoot(), EventKind::kHit);
  std::string names;
  for (const PartId part : hit.damage.parts.ids())
    names += targets[0].body.parts[raw(part)].name + " ";
  EXPECT_EQ(names, "arm.l chest arm.r ");
}

TEST_F(Rigs, AJointIsHeldToItsLimitsAndTurnsAsFarAsItsAnglesSay) {
  const Body body = tank(armour);
  const auto muzzle = [&](const Animation& animation) {
    return part_frames(body, animation)[2].point({0, 1.8, -4.5});
  };
  EXPECT_TRUE(is_near(muzzle({.joints = {0, 70}}), muzzle({.joints = {0, 40}}), 1e-12));
  SkeletonInterval bones(*body.skeleton);
  for (const bool is_wrapped : {false, true}) {
    bones.set({.joints = {-170}}, {.joints = {170}}, is_wrapped);
    EXPECT_NEAR(bones.frame_of(BoneId{1}, 0.5).point({0, 1.8, -4.5}).z, is_wrapped ? 2.5 : -4.5,
                1e-9);
  }
}

TEST_F(Rigs, AClipStartsOverAfterItsEnd) {
  const Body body = runner(flesh);
  const auto foot = [&](double phase) { return part_frames(body, {kRun, phase}).back().point({}); };
  EXPECT_TRUE(is_near(foot(0.2 + 3 * kRunLength), foot(0.2), 1e-9));
  EXPECT_GT(distance(foot(0.2), foot(0.5)), 0.1);
}

TEST_F(Rigs, ARidersShotTakesItsVehiclesVelocityAndLeavesItWithoutStrikingIt) {
  targets.push_back({kFirst, {}, tank(armour), {{}, {1s, {0, 0, -20}}}});
  targets.push_back({kSecond, {}, humanoid(flesh), {{.position = {0, 1, 0}, .seat = {kFirst}}}});
  const Launch from_inside{.from = {0, 1, -10}, .direction = {1, 0, 0}};
  const EventLog events = shoot({.shooter = kSecond, .launch = from_inside, .time = 500ms});
  EXPECT_EQ(story_of(events), "launch expire");
  EXPECT_TRUE(is_near(events[0].motion.velocity, {800, 0, -20}, 1e-9));
  EXPECT_EQ(shoot({.launch = from_inside, .time = 500ms}).back().reason, StopReason::kBlocked);
}

TEST_F(Rigs, ARidersPreviewLeavesItsVehicleAndItsGrenadeCanComeBackToThat) {
  air.gravity = {0, -9.81, 0};
  throw_grenade(8);
  weapon.lifetime = 5;
  targets.push_back({kFirst, {}, tank(armour), {{}}});
  targets.push_back({kSecond, {}, humanoid(flesh), {{.position = {0, 1, 1}, .seat = {kFirst}}}});
  const Launch lob{.from = {0, 1, 1}, .direction = {0, 1, 0.05}};
  const Game built = game();
  Match match(built, {});
  ASSERT_EQ(apply_commands({.targets = targets}, match), std::nullopt);
  EventLog flown = shoot({.shooter = kSecond, .launch = lob});
  EXPECT_NEAR(flown.back().motion.position.y, 1.55, 1e-3);
  std::erase_if(flown, [](const Event& event) { return event.kind == EventKind::kHit; });
  for (Event& event : flown) event.tag = {};
  EventLog previewed =
      Previewer(built.rules, built.world, &match.objects()).preview(lob, {}, kSecond).events;
  for (Event& event : previewed) event.tag = {};
  EXPECT_EQ(previewed, flown);
}

TEST_F(Rigs, ARidersLobComesDownOnAnOpenTruckThatHasACabAhead) {
  air.gravity = {0, -9.81, 0};
  throw_grenade(5);
  weapon.lifetime = 5;
  weapon.friction = 0.5;
  weapon.restitution = 0.3;
  const Body truck{.parts = {{"bed", Box{{{-3, 0.8, -1}, {3, 1, 1}}}, armour},
                             {"cab", Box{{{2, 1, -1}, {3, 4, 1}}}, armour}},
                   .is_obstacle = true};
  targets.push_back({kFirst, {}, truck, {{}}});
  targets.push_back({kSecond, {}, humanoid(flesh), {{.position = {0, 2.6, 0}, .seat = {kFirst}}}});
  const Shot lob{.shooter = kSecond, .launch = {.from = {0, 2.6, 0}, .direction = {0.2, 1, 0}}};
  EXPECT_NEAR(events_by_shot(game(), {{lob}, targets}, 60)[0].back().motion.position.y, 1.05, 1e-3);
}

TEST_F(Rigs, ARiderStaysWhereItsVehicleLeftItAndCannotSitInItself) {
  const Game built = game();
  Match match(built, {});
  ASSERT_TRUE(match.add_target(kFirst, tank(armour), {.position = {10, -5, 1}}));
  ASSERT_TRUE(match.add_target(kSecond, humanoid(armour),
                               {.position = {0, 3.5, 0}, .seat = {kFirst, kTurret}}));
  EXPECT_FALSE(match.can_seat(kFirst, kSecond));
  EXPECT_FALSE(match.move_target(kSecond, {.seat = {kSecond}}));
  EXPECT_FALSE(match.move_target(kSecond, {.seat = {kFirst, BoneId{7}}}));
  EXPECT_FALSE(match.move_target(kSecond, {.animation = {ClipId{2}}}));
  match.remove_target(kFirst);
  ASSERT_EQ(match.fire({.launch = along_x()}), FireResult::kFired);
  EventLog events;
  match.step(events);
  EXPECT_TRUE(is_near(only(events, EventKind::kHit).motion.position, {9.89, 0, 0}, 1e-9));
}

TEST_F(Rigs, ABakedGameCarriesEveryBodyAndTheRulesHashTellsRigsApart) {
  Game built = game();
  const Fingerprint plain = fingerprint_of(built);
  built.player.skeleton = nullptr;
  built.player.limits = {};
  for (Part& part : built.player.parts) part.bone = kBodyFrame;
  EXPECT_EQ(fingerprint_of(built), plain)
      << "a match that was saved before the person had bones must still restore";

  built.other_bodies = {runner(flesh), tank(wood)};
  const Game baked = unbake(bake(built));
  EXPECT_EQ(bake(baked), bake(built));
  EXPECT_EQ(fingerprint_of(baked), fingerprint_of(built));
  const Animation pose{kRun, 0.3, kDuck, 0, 0.4, {20}};
  EXPECT_EQ(part_frames(baked.body(BodyId{1}), pose), part_frames(built.body(BodyId{1}), pose));
  built.other_bodies[1].is_obstacle = false;
  EXPECT_NE(fingerprint_of(built), fingerprint_of(baked));
}

}  // namespace
}  // namespace truearc::body_test
