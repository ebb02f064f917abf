// Bodies, riders, movers and obstacles in a game and a local match.

#include <algorithm>
#include <cmath>
#include <numbers>

#include "tests/capi/support.hpp"

namespace truearc::bodies_test {
namespace {

constexpr truearc_status kBad = TRUEARC_BAD_ARGUMENT;
constexpr double kHalfRoot = std::numbers::sqrt2 / 2;

std::uint32_t yard_id(std::int32_t list, const char* name) { return id_of(list, name, the_yard()); }

truearc_status add(const CMatch& match, std::uint32_t id, const char* body,
                   const truearc_pose& pose) {
  truearc_target target = truearc_default_target();
  target.id = id;
  target.body = yard_id(TRUEARC_BODIES, body);
  return truearc_match_add_target(match, &target, &pose);
}

std::vector<truearc_part_pose> parts_of(const CMatch& match, std::uint32_t target,
                                        std::int64_t time = TRUEARC_THIS_TICK) {
  std::vector<truearc_part_pose> parts(TRUEARC_MAX_PARTS);
  std::size_t count = 0;
  ok(truearc_match_parts(match, target, time, parts.data(), sizeof parts[0], parts.size(), &count));
  parts.resize(count);
  return parts;
}

truearc_shot rifle_shot(const truearc_vec3& from, const truearc_vec3& direction = {0, 0, -1}) {
  truearc_shot shot = truearc_default_shot();
  shot.weapon = yard_id(TRUEARC_WEAPONS, "762");
  shot.from = from;
  shot.direction = direction;
  return shot;
}

/// The part that a shot hit first, or TRUEARC_NONE.
std::uint32_t part_hit(const CEvents& events) {
  const auto hit = std::ranges::find(events, TRUEARC_EVENT_HIT, &truearc_event::kind);
  return hit == events.end() ? TRUEARC_NONE : hit->parts[0];
}

CEvents preview_of(const CMatch& match, const truearc_shot& shot) {
  PreviewBuffers shown;
  ok(truearc_match_preview(match, &shot, &shown.preview));
  return shown.written();
}

TEST(CBodies, AGameNamesItsBodiesAndWhatIsInThem) {
  const truearc_game* game = the_yard();
  const std::uint32_t person = yard_id(TRUEARC_BODIES, "person");
  EXPECT_EQ(truearc_game_count(game, TRUEARC_BODIES), 3);
  EXPECT_STREQ(truearc_game_name(game, TRUEARC_BODIES, TRUEARC_PLAYER_BODY), "player");
  EXPECT_STREQ(truearc_game_name(game, TRUEARC_JOINTS, 0), "look");
  EXPECT_EQ(truearc_game_count_in(game, person, TRUEARC_PARTS), 7);
  EXPECT_STREQ(truearc_game_name_in(game, person, TRUEARC_CLIPS, 1), "prone");
  EXPECT_STREQ(truearc_game_name_in(game, yard_id(TRUEARC_BODIES, "jeep"), TRUEARC_BONES, 0),
               "turret");
  EXPECT_EQ(truearc_game_name_in(game, 3, TRUEARC_PARTS, 0), nullptr);
  EXPECT_EQ(truearc_game_count_in(game, person, TRUEARC_WEAPONS), 0);

  std::uint32_t id = 0;
  ok(truearc_game_find_in(game, person, TRUEARC_JOINTS, "lean", &id));
  EXPECT_EQ(id, 1);
  EXPECT_TRUE(refused(truearc_game_find_in(game, 3, TRUEARC_CLIPS, "a", &id), TRUEARC_NOT_FOUND,
                      "no body 3"));
  EXPECT_EQ(id, TRUEARC_NONE);
  EXPECT_TRUE(refused(truearc_game_find_in(game, 0, TRUEARC_CLIPS, "Run", &id), TRUEARC_NOT_FOUND,
                      "no clip named 'Run'"));
  EXPECT_TRUE(refused(truearc_game_find_in(game, 0, TRUEARC_OBJECTS, "gate", &id), kBad, "'list'"));

  double seconds = 0;
  ok(truearc_game_clip_length(game, 0, yard_id(TRUEARC_CLIPS, "Crouch"), &seconds));
  EXPECT_EQ(seconds, 2);
  EXPECT_TRUE(
      refused(truearc_game_clip_length(game, 0, 2, &seconds), TRUEARC_NOT_FOUND, "no clip 2"));
}

TEST(CBodies, AShotThatHitsAStandingHeadPassesOverACrouchingOne) {
  const CMatch match(the_yard());
  const std::uint32_t head = yard_id(TRUEARC_PARTS, "head");
  truearc_pose pose = pose_at({-10, 0, -5});
  ok(add(match, 1, "player", pose));
  expect_near(parts_of(match, 1)[head].centre, {-10, 1.64, -5});
  EXPECT_EQ(part_hit(match.play(rifle_shot({-10, 1.64, 0}))), head);

  ok(truearc_match_move_target(match, 1, &pose));
  ok(truearc_match_step(match));
  truearc_animation animation = truearc_default_animation();
  animation.clip = yard_id(TRUEARC_CLIPS, "Crouch");
  pose.animation = &animation;
  ok(truearc_match_move_target(match, 1, &pose));
  const std::int64_t before = match.info().now;
  ok(truearc_match_step(match));
  const std::vector<truearc_part_pose> parts = parts_of(match, 1);
  EXPECT_NEAR(parts[head].centre.y, 1.02, 0.01);
  EXPECT_LT(parts[yard_id(TRUEARC_PARTS, "left_thigh")].to.z, -5.2) << "Its knees point to -z.";
  EXPECT_NEAR(parts_of(match, 1, before)[head].centre.y, 1.64, 0.01);
  EXPECT_EQ(part_hit(match.play(rifle_shot({-10, 1.64, 0}))), TRUEARC_NONE);
  EXPECT_EQ(part_hit(match.play(rifle_shot({-10, 1.02, 0}))), head);

  animation.to_clip = yard_id(TRUEARC_CLIPS, "Stand");
  animation.blend = 0.5;
  ok(truearc_match_move_target(match, 1, &pose));
  EXPECT_NEAR(parts_of(match, 1)[head].centre.y, 1.34, 0.02);
}

TEST(CBodies, ATargetsOwnBoxesFollowItsCapsules) {
  const CMatch match(the_yard());
  const truearc_part ball{{0, 3, 0}, {0, 3, 0}, 0.2, TRUEARC_NONE};
  truearc_box plank{{0, 1, 0}, {0.1, 0.2, 2}, {0, 1, 0, 1}, yard_id(TRUEARC_MATERIALS, "steel")};
  truearc_target target = truearc_default_target();
  target.parts = &ball;
  target.boxes = &plank;
  target.part_count = target.box_count = 1;
  const truearc_pose pose = pose_at({-10, 0, -5});
  ok(truearc_match_add_target(match, &target, &pose));

  const std::vector<truearc_part_pose> parts = parts_of(match, 0);
  ASSERT_EQ(parts.size(), 2);
  EXPECT_EQ(parts[0].shape, TRUEARC_SHAPE_CAPSULE);
  EXPECT_EQ(parts[0].radius, 0.2);
  expect_near(parts[0].from, {-10, 3, -5});
  EXPECT_EQ(parts[1].shape, TRUEARC_SHAPE_BOX);
  EXPECT_EQ(parts[1].material, plank.material);
  expect_near(parts[1].centre, {-10, 1, -5});
  expect_near(parts[1].half_size, plank.half_size);
  EXPECT_NEAR(parts[1].rotation[1] * parts[1].rotation[3], 0.5, 1e-9);
  EXPECT_EQ(part_hit(match.play(rifle_shot({-8.2, 1, 0}))), 1);

  target.id = 1;
  const auto add_again = [&] { return truearc_match_add_target(match, &target, &pose); };
  plank.centre.x = 9999;
  EXPECT_TRUE(refused(add_again(), kBad, "10 km"));
  plank.half_size.y = 0;
  EXPECT_TRUE(refused(add_again(), kBad, "'half_size'"));
  target.box_count = TRUEARC_MAX_PARTS;
  EXPECT_TRUE(refused(add_again(), kBad, "'box_count'"));
  target.body = 1;
  EXPECT_TRUE(refused(add_again(), kBad, "not both"));
  target.body = 3;
  EXPECT_TRUE(refused(add_again(), TRUEARC_NOT_FOUND, "no body 3"));
}

TEST(CBodies, APreviewMeetsAnObstacleUnlessThatIsItsShooter) {
  const CMatch match(the_yard());
  truearc_target target = truearc_default_target();
  truearc_pose pose = pose_at({-10, 0, 0});
  ok(truearc_match_add_target(match, &target, &pose));
  EXPECT_EQ(preview_of(match, rifle_shot({-10, 1.3, 5})).at(1).target, TRUEARC_NONE);

  target.id = 1;
  target.is_obstacle = 1;
  pose.position.x = -20;
  ok(truearc_match_add_target(match, &target, &pose));
  EXPECT_EQ(preview_of(match, rifle_shot({-20, 1.3, 5})).at(1).target, 1);
  truearc_shot own = rifle_shot({-20, 1.64, 0}, {0, -1, 0});
  EXPECT_EQ(preview_of(match, own).at(1).target, 1);
  own.shooter = 1;
  EXPECT_EQ(preview_of(match, own).at(1).object, yard_id(TRUEARC_OBJECTS, "ground"));
}

TEST(CBodies, ARiderTurnsWithItsSeatAndItsShotsInheritItsVehiclesVelocity) {
  const CMatch match(the_yard());
  truearc_pose jeep = pose_at({-20, 0, 0});
  jeep.time = 0;
  ok(add(match, 1, "jeep", jeep));
  const truearc_seat turret{1, 0};
  truearc_pose seated = pose_at({0, 0, 0.5});
  seated.seat = &turret;
  ok(add(match, 2, "player", seated));

  truearc_animation turned = truearc_default_animation();
  turned.joints[0] = 90;
  jeep.animation = &turned;
  ok(truearc_match_move_target(match, 1, &jeep));
  jeep.time = 1000 * kMillisecond;
  jeep.position.z = -10;
  ok(truearc_match_move_target(match, 1, &jeep));
  while (match.info().tick < 30) ok(truearc_match_step(match));
  const truearc_vec3 head = parts_of(match, 2, match.info().now)[0].centre;
  expect_near(head, {-19.5, 2.84, -4});

  truearc_shot shot = rifle_shot(head, {0, -1, 0});
  shot.shooter = 2;
  const CEvents shown = preview_of(match, shot);
  const CEvents flown = match.play(shot);
  EXPECT_NEAR(flown.at(0).velocity.z, -10, 1e-6);
  EXPECT_EQ(shown.at(0).velocity.z, flown.at(0).velocity.z);
  EXPECT_EQ(flown.at(1).object, yard_id(TRUEARC_OBJECTS, "ground"));
}

TEST(CBodies, ARidersPreviewLeavesItsVehicleWithoutStrikingIt) {
  const CMatch match(the_yard());
  ok(add(match, 1, "jeep", pose_at({-20, 0, 0})));
  const truearc_seat seat{1, TRUEARC_NONE};
  truearc_pose seated = pose_at({0, 1.2, 0});
  seated.seat = &seat;
  ok(add(match, 2, "player", seated));
  truearc_shot shot = rifle_shot({-20, 2.84, 0}, {0, -1, 0});
  shot.shooter = 2;
  EXPECT_EQ(preview_of(match, shot).at(1).object, yard_id(TRUEARC_OBJECTS, "ground"));
}

TEST(CBodies, ARefusedPoseNamesItsCause) {
  const CMatch match(the_yard());
  truearc_pose pose = pose_at({0, 0, 0});
  ok(add(match, 0, "jeep", pose));
  truearc_seat seat{0, TRUEARC_NONE};
  pose.seat = &seat;
  for (; seat.vehicle < 3; ++seat.vehicle) ok(add(match, seat.vehicle + 1, "jeep", pose));
  EXPECT_TRUE(refused(add(match, 4, "player", pose), kBad, "more than 3 vehicles"));

  const auto move = [&] { return truearc_match_move_target(match, 0, &pose); };
  seat.vehicle = 1;
  EXPECT_TRUE(refused(move(), kBad, "cycle"));
  seat.vehicle = 0;
  EXPECT_TRUE(refused(move(), kBad, "cycle"));
  seat = {1, 1};
  EXPECT_TRUE(refused(move(), TRUEARC_NOT_FOUND, "no bone 1"));
  seat.vehicle = 9;
  EXPECT_TRUE(refused(move(), TRUEARC_NOT_FOUND, "no vehicle 9"));

  seat.vehicle = TRUEARC_NONE;
  truearc_animation animation = truearc_default_animation();
  pose.animation = &animation;
  animation.to_clip = 0;
  EXPECT_TRUE(refused(move(), TRUEARC_NOT_FOUND, "no clip 0"));
  animation.joints[31] = NAN;
  EXPECT_TRUE(refused(move(), kBad, "'joints'"));
  animation.blend = 2;
  EXPECT_TRUE(refused(move(), kBad, "'blend'"));

  pose = pose_at({0, 0, 0});
  pose.time = 0;
  EXPECT_TRUE(refused(move(), kBad, "target 0 has a later pose"));
  EXPECT_TRUE(
      refused(truearc_match_move_target(match, 9, &pose), TRUEARC_NOT_FOUND, "no target 9"));
}

TEST(CBodies, TooManyTargetsOrPosesAreFull) {
  const CMatch match(the_yard());
  truearc_pose pose = pose_at({0, 0, 0});
  pose.time = 0;
  for (std::uint32_t id = 0; id < 4096; ++id) ok(add(match, id, "jeep", pose));
  EXPECT_TRUE(refused(add(match, 4096, "jeep", pose), TRUEARC_FULL, "4,096 targets"));
  EXPECT_TRUE(refused(add(match, 7, "jeep", pose), kBad, "target 7 is there already"));
  for (; pose.time < 65536; ++pose.time) ok(truearc_match_move_target(match, 0, &pose));
  EXPECT_TRUE(refused(truearc_match_move_target(match, 0, &pose), TRUEARC_FULL, "65,536"));
}

TEST(CMovers, AGateSwingsAboutItsHinge) {
  const CMatch match(the_yard());
  truearc_object_pose pose = truearc_default_object_pose();
  pose.object = yard_id(TRUEARC_OBJECTS, "gate");
  const truearc_shot ahead = rifle_shot({12, 1, 0});
  const truearc_shot aside = rifle_shot({0, 1, -12}, {1, 0, 0});
  EXPECT_EQ(match.play(ahead).at(1).object, pose.object);

  pose.pivot = {10, 0, -10};
  pose.rotation[1] = pose.rotation[3] = kHalfRoot;
  ok(truearc_match_move_object(match, TRUEARC_THIS_TICK, &pose));
  ok(truearc_match_step(match));
  EXPECT_NE(preview_of(match, ahead).at(1).object, pose.object);
  const truearc_event met = match.play(aside).at(1);
  EXPECT_EQ(met.object, pose.object);
  EXPECT_NEAR(met.position.x, 9.95, 1e-6);

  EXPECT_TRUE(refused(truearc_match_move_object(match, 0, &pose), kBad, "has a later pose"));
  pose.object = yard_id(TRUEARC_OBJECTS, "ground");
  EXPECT_TRUE(refused(truearc_match_move_object(match, 0, &pose), kBad, "'ground' is not movable"));
  pose.object = 99;
  EXPECT_TRUE(
      refused(truearc_match_move_object(match, 0, &pose), TRUEARC_NOT_FOUND, "no object 99"));
}

TEST(CMovers, ABuilderKeepsAGamesBodiesAndMoversAndMakesMore) {
  const auto builder = make<truearc_builder>(truearc_builder_create, the_yard());
  const auto hashes_of = [](const truearc_game* game) {
    std::pair<std::uint64_t, std::uint64_t> hashes;
    ok(truearc_game_hashes(game, &hashes.first, &hashes.second));
    return hashes;
  };
  EXPECT_EQ(hashes_of(make<truearc_game>(truearc_builder_build, builder.get()).get()),
            hashes_of(the_yard()));

  const auto add_box = [&](const truearc_vec3& min, const truearc_vec3& max) {
    std::uint32_t id = 0;
    ok(truearc_builder_add_box(builder.get(), "lift", &min, &max, 0, &id));
    return id;
  };
  const std::uint32_t rail = add_box({20, 1, -6}, {22, 2, -5});
  const std::uint32_t lift = add_box({20, 0, -6}, {22, 0.2, -4});
  const auto set_movable = [&](std::uint32_t object, std::uint32_t mover) {
    return truearc_builder_set_movable(builder.get(), object, mover);
  };
  EXPECT_TRUE(refused(set_movable(rail, lift), kBad, "'mover'"));
  ok(set_movable(lift, lift));
  ok(set_movable(rail, lift));
  EXPECT_TRUE(refused(set_movable(rail, rail), kBad, "another mover"));
  EXPECT_TRUE(refused(set_movable(99, lift), TRUEARC_NOT_FOUND, "no object 99"));

  const auto game = make<truearc_game>(truearc_builder_build, builder.get());
  EXPECT_EQ(truearc_game_count(game.get(), TRUEARC_BODIES), 3);
  truearc_object_info info{};
  ok(truearc_game_object(game.get(), rail, &info, sizeof info));
  EXPECT_EQ(info.mover, lift);
  ok(truearc_game_object(game.get(), yard_id(TRUEARC_OBJECTS, "ground"), &info, sizeof info));
  EXPECT_EQ(info.mover, TRUEARC_NONE);

  const CMatch match(game.get());
  truearc_object_pose pose = truearc_default_object_pose();
  pose.object = lift;
  pose.offset.y = 5;
  ok(truearc_match_move_object(match, TRUEARC_THIS_TICK, &pose));
  ok(truearc_match_step(match));
  EXPECT_EQ(match.play(rifle_shot({21, 6.5, 0})).at(1).object, rail);
}

}  // namespace
}  // namespace truearc::bodies_test
