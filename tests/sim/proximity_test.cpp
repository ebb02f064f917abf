// Proximity fuses, near misses, and the path to a hit.
#include "sim/world/mesh_shape.hpp"
#include "tests/support/written_range.hpp"

namespace truearc::proximity_test {
namespace {

using Proximity = WrittenRange;
using enum EventKind;

const std::string kRound = "mass = 0.01\nmuzzle_speed = 800\ndiameter = 0.008\nlifetime = 1\n";

TEST_F(Proximity, AFuseIgnoresItsShooterItsTeamAndWhatComesBeforeItIsArmed) {
  add_ball(Vec3{});
  add_ball(Vec3{10, 0, 1});
  add_ball(Vec3{40, 0, 1}, R"(, "team": 1)");
  add_ball(Vec3{60, 0, 3.3});
  add_ball(Vec3{100, 0, 1.25}, R"(, "team": 2)");
  const auto burst_at = [&](std::string_view arming) {
    return only(shoot(kRound + "proximity = 3\narming_distance = " + std::string(arming), "",
                      R"(, "shooter": 1, "team": 1)"),
                kDetonate)
        .motion.position.x;
  };
  EXPECT_NEAR(burst_at("20"), 97, 1e-6);
  EXPECT_NEAR(burst_at("11"), 11, 1e-6);
}

TEST_F(Proximity, AFuseAndANearMissReachAsFarAsTheyAreSet) {
  add_ball(Vec3{400, 120.25, 0});
  add_ball(Vec3{700, 0, -150.25});
  const EventLog events = shoot(kRound + "near_miss = 160");
  ASSERT_EQ(all_of(events, kNearMiss).size(), 2);
  EXPECT_NEAR(all_of(events, kNearMiss)[1].damage.distance, 150, 1e-6);
  EXPECT_NEAR(only(shoot(kRound + "proximity = 121"), kDetonate).motion.position.x, 384.46, 0.01);
}

TEST_F(Proximity, AGrenadeThatLiesStillIsSetOffButMissesNobody) {
  add_ball(R"({"time": 1, "position": [0, 0, 10]}, {"time": 11, "position": [0, 0, 0]})");
  gravity = 10;
  level = "[[world.box]]\nname = 'floor'\nmin = [-9, -1, -9]\nmax = [9, -0.05, 9]\n";
  const EventLog events = shoot(
      "mass = 1\nmuzzle_speed = 0\nradius = 0.05\non_hit = 'bounce'\nproximity = 2\nnear_miss = 5");
  EXPECT_EQ(story_of(events), "launch rest detonate");
  EXPECT_NEAR(events.back().motion.age, 8.75 - 0.0123, 1e-4);
}

TEST_F(Proximity, ANearMissIsAtTheClosestApproachOfBoth) {
  add_ball(R"({"time": 0, "position": [40, 1.25, -40]}, {"time": 1, "position": [40, 1.25, 40]})");
  const Event miss =
      only(shoot("mass = 1\nmuzzle_speed = 80\non_hit = 'stop'\nnear_miss = 2"), kNearMiss);
  // It passes 0.984 m behind along z, and at 45 degrees.
  EXPECT_NEAR(miss.damage.distance, std::hypot(1.25, 0.984 / std::numbers::sqrt2) - 0.25, 1e-6);
  EXPECT_NEAR(miss.motion.position.x, 40 - 0.492, 1e-5);
}

TEST_F(Proximity, NoNearMissIsToldOfAVictimAShooterOrWhatIsBeyondTheEnd) {
  add_ball(Vec3{});
  add_ball(Vec3{30, 0, 0}, "", "flesh");
  add_ball(Vec3{50.5, 0, 1});
  add_ball(Vec3{60, 0, 0});
  add_wall("wall", 50, 50.1);
  const EventLog events =
      shoot(kRound + "near_miss = 2\n[material.flesh]\npreset = 'flesh'", "", R"(, "shooter": 1)");
  EXPECT_EQ(only(events, kHit).damage.target, TargetId{2});
  EXPECT_EQ(only(events, kNearMiss).damage.target, TargetId{3});
  EXPECT_NEAR(only(events, kNearMiss).damage.distance, std::hypot(0.5, 1) - 0.25, 1e-6);
  EXPECT_TRUE(events.back().is_ending());
}

TEST_F(Proximity, ANearMissMayBeMadeInMatterOrByAnInstantShot) {
  add_wall("plank", 20, 20.1, "wood", 0.5);
  add_ball(Vec3{20.05, 0, 1});
  for (const char* keys : {"near_miss = 2", "near_miss = 2\ninstant = true\nrange = 500"}) {
    const Event miss = only(shoot(kRound + keys), kNearMiss);
    EXPECT_TRUE(is_near(miss.motion.position, {20.05, 0, 0}, 1e-5));
    EXPECT_NEAR(miss.damage.distance, 0.75, 1e-9);
  }
}

TEST_F(Proximity, BothGoByTheFacesOfAMeshAndTheEdgesOfABox) {
  const Game played =
      game(kRound + "near_miss = 2\n[weapon.flak]\npreset = 'test'\nproximity = 1.5");
  Mesh cube;
  cube.add_box("cube", {{-1, -1, -1}, {1, 1, 1}}, kNoMaterial);
  const Keyframe pose{.position = {30, 2, 0}, .rotation = normalized(Quaternion{0, 0, 0.1, 1})};
  const Vec3 edge = Transform::from_parts(pose.position, pose.rotation).point({-1, -1, 0});
  for (const Shape& shape :
       {Shape(Box{{{-1, -1, -1}, {1, 1, 1}}}), Shape(std::make_shared<const MeshShape>(cube))}) {
    const auto logs = events_by_shot(
        played,
        {{{.launch = FiringRange::along_x()}, {ShotId{1}, kNobody, {WeaponId{1}, {}, {1, 0, 0}}}},
         {{TargetId{1}, {}, {{{"cube", shape, kNoMaterial}}}, {pose}}}},
        60);
    EXPECT_NEAR(only(logs[0], kNearMiss).damage.distance, edge.y, 1e-6);
    EXPECT_NEAR(only(logs[0], kNearMiss).motion.position.x, edge.x, 1e-5);
    EXPECT_NEAR(distance(only(logs[1], kDetonate).motion.position, edge), 1.5, 1e-6);
  }
}

TEST_F(Proximity, AHitsPathFollowsTheArcAndTheMatterOnItsWay) {
  gravity = 10;
  add_ball(Vec3{20, -20.25, 0});
  const Event lobbed = only(shoot("mass = 1\nmuzzle_speed = 10\non_hit = 'stop'"), kHit);
  const double slope = lobbed.motion.age;
  EXPECT_NEAR(lobbed.damage.distance, 5 * (slope * std::hypot(1, slope) + std::asinh(slope)), 1e-3);

  gravity = 0;
  add_wall("plank", 20, 20.1, "wood");
  add_ball(Vec3{100, 0, 0});
  EXPECT_NEAR(only(shoot(kRound), kHit).damage.distance, 99.75, 1e-6);
}

}  // namespace
}  // namespace truearc::proximity_test
