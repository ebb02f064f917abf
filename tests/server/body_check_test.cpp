// What a player may claim of its body, and what a world that moves lets it do.

#include "sim/math/elementary.hpp"
#include "tests/support/firing_range.hpp"
#include "tests/support/hosted_game.hpp"
#include "tests/support/rigs.hpp"

namespace truearc::body_check_test {
namespace {

constexpr Vec3 kEye{0, 1.6, 0};
constexpr Vec3 kPost{0, 1.6, 6};
constexpr BodyId kRunnerBody{1};
constexpr BodyId kTankBody{2};
constexpr TargetId kTank{kFirstHostTarget};
constexpr ObjectId kFloor{0};
constexpr ObjectId kDoor{1};
constexpr ObjectId kLift{2};
constexpr Vec3 kHinge{5, 0, -1};
constexpr Vec3 kOnLift{-10, 1.8, 0};
constexpr ClipId kCrouch{0};
constexpr ClipId kProne{1};

/// A floor with a door at x = 5, and a lift with walls and a roof at x = -10.
Game site() {
  FiringRange range;
  range.add_floor(range.armour);
  range.mesh.add_box("door", {kHinge, kHinge + Vec3{0.05, 2.2, 2}}, range.armour);
  range.mesh.add_box("lift", {{-11, 0, -1}, {-9, 0.2, 1}}, range.armour);
  range.mesh.add_box("roof", {{-11, 2.3, -1}, {-9, 2.4, 1}}, range.armour);
  range.mesh.add_box("back", {{-11.1, 0, -1}, {-11, 2.4, 1}}, range.armour);
  range.mesh.movable = {{kDoor, kDoor}, {kLift, kLift}, {ObjectId{3}, kLift}, {ObjectId{4}, kLift}};
  range.weapon.on_hit = OnHit::kStop;
  Game game = range.game();
  game.other_bodies = {runner(kNoMaterial), tank(range.armour)};
  game.spawns = {kEye};
  return game;
}

class BodyChecks : public testing::Test {
 protected:
  explicit BodyChecks(const LinkFaults& faults = {}) : game(site(), faults) {
    put(id_of(bo), kPost);
  }

  void put(TargetId player, const Vec3& place) {
    ASSERT_EQ(game.order(PlaceTarget{.place = {player, place}}), std::nullopt);
    game.run_for(1s);
    ann.heard.clear();
  }

  /// Ann keeps to a posture and an eye for a while.
  void hold(const Posture& posture, const Vec3& eye, Duration time = 1s) {
    ASSERT_TRUE(ann.client.set_posture(posture));
    ann.client.move_to(eye);
    game.run_for(time);
  }

  [[nodiscard]] SeenTarget ann_on_show() const { return seen_by(bo.client, id_of(ann)).value(); }

  /// The heights of the lowest and highest points of Ann's capsules, as Bo's shots meet them.
  [[nodiscard]] std::pair<double, double> ann_heights() const {
    const Body& body = game.game().body(ann_on_show().body);
    const std::vector<Transform> poses = bo.client.part_poses(id_of(ann));
    std::pair span{kInfinity, -kInfinity};
    for (std::size_t part = 0; part < poses.size(); ++part) {
      const Capsule& capsule = *body.parts[part].shape.capsule();
      for (const Vec3& end : {capsule.from, capsule.to}) {
        const double height = poses[part].point(end).y;
        span = {std::min(span.first, height - capsule.radius),
                std::max(span.second, height + capsule.radius)};
      }
    }
    return span;
  }

  /// Whether the server rules that a shot of Bo's at a point strikes Ann.
  bool bo_hits(const Vec3& mark) {
    bo.heard.clear();
    EXPECT_TRUE(bo.client.fire({{}, kPost, mark - kPost}, game.now()));
    game.run_for(1s);
    return std::ranges::any_of(all_of(bo.events(), EventKind::kHit),
                               [&](const Event& hit) { return hit.damage.target == id_of(ann); });
  }

  void walk(const Vec3& velocity, Duration time) {
    for (const Instant end = game.now() + time; game.now() < end; game.run_for(10ms))
      ann.client.move_to(ann.client.eye() + velocity * 0.01);
  }

  std::optional<Refusal> move(ObjectId object, const ObjectPose& pose, Duration ahead) {
    return game.order(MoveObjects{.time = game.room_time() + ahead, .moves = {{object, pose}}});
  }

  std::optional<Refusal> park_tank(const Vec3& place) {
    return game.order(PlaceTarget{.place = {kTank, place}, .body = kTankBody});
  }

  HostedGame game;
  Puppet& ann = game.join({"ann"});
  Puppet& bo = game.join({"bo"}, &game.game());
};

TEST_F(BodyChecks, ALowEyeWithNoPostureGivesALowBodyThatCanBeHit) {
  for (const double height : {1.3, 1.05, 0.7, 0.25, 0.02}) {
    SCOPED_TRACE(height);
    hold({}, {0, height, 0});
    const auto [low, high] = ann_heights();
    EXPECT_NEAR(low, 0, 0.11);
    EXPECT_LT(high, std::max(height, 0.25) + 0.25);
    EXPECT_TRUE(bo_hits(ann_on_show().eye));
    EXPECT_FALSE(bo_hits(kEye));
  }
  EXPECT_TRUE(ann.all<Correction>().empty());
}

TEST_F(BodyChecks, ABodyWithNoLowEnoughStanceIsRaisedOutOfTheGround) {
  ASSERT_EQ(game.order(EquipTarget{.target = id_of(ann), .body = kRunnerBody}), std::nullopt);
  hold({}, {0, 0.02, 0});
  EXPECT_EQ(ann_on_show().body, kRunnerBody);
  EXPECT_NEAR(ann_heights().first, 0, 0.11);
  EXPECT_TRUE(bo_hits({0, 0.7, 0}));
}

TEST_F(BodyChecks, AnHonestCrouchIsShownAsItWasReported) {
  const Animation crouch{.clip = kCrouch, .joints = {20, -10}};
  hold({crouch}, {0, 1.05, 0});
  const SeenTarget seen = ann_on_show();
  EXPECT_TRUE(is_near(seen.eye, {0, 1.05, 0}, 0.002));
  EXPECT_EQ(seen.animation.clip, kCrouch);
  EXPECT_NEAR(seen.animation.joints[0], 20, 0.2);
  EXPECT_NEAR(seen.animation.joints[1], -10, 0.2);
}

TEST_F(BodyChecks, APlayerCannotLieDownAndKeepItsEyeHigh) {
  hold({{kProne}}, kEye, 700ms);
  EXPECT_GT(ann_heights().first, 1) << "a dive must be let through";
  game.run_for(1s);
  EXPECT_NEAR(ann_heights().first, 0, 0.11);
  EXPECT_TRUE(bo_hits({0, 1, 0}));
}

TEST_F(BodyChecks, NoBlendMakesABodySmallerThanItsEyeIsHigh) {
  Random random(4);
  constexpr std::array kClips{kRestPose, kCrouch, kProne};
  for (int trial = 0; trial < 100; ++trial) {
    const Animation animation{kClips[random.below(3)], 0, kClips[random.below(3)], 0,
                              random.unit()};
    hold({animation}, {0, random.between(0.25, 1.6), 0}, 1600ms);
    const double lowest = ann_heights().first;
    ASSERT_TRUE(lowest > -0.11 && lowest < 0.36) << lowest << " in trial " << trial;
  }
}

TEST_F(BodyChecks, JointsAndTiltsAreCutDownToTheBodysLimits) {
  hold({.animation = {.joints = {170, -170}}, .roll = 90}, kEye);
  const SeenTarget seen = ann_on_show();
  EXPECT_NEAR(seen.animation.joints[0], 90, 0.2);
  EXPECT_NEAR(seen.animation.joints[1], -30, 0.2);
  EXPECT_NEAR(Transform::from_parts({}, seen.rotation).y.y, math::cos(math::radians(30)), 0.01);
}

TEST_F(BodyChecks, APlayerCannotFlickerBetweenPostures) {
  double last = 0;
  double greatest_step = 0;
  for (int frame = 0; frame < 200; ++frame) {
    hold({.animation = {.joints = {frame / 4 % 2 == 0 ? 90.0F : -90.0F}}}, kEye, 10ms);
    const double look = ann_on_show().animation.joints[0];
    greatest_step = std::max(greatest_step, std::abs(look - std::exchange(last, look)));
  }
  EXPECT_NEAR(greatest_step, 10.8, 1.5);
}

TEST_F(BodyChecks, AHostOverrulesAPlayersAnimationUntilItLetsGo) {
  ASSERT_EQ(game.order(AnimateTarget{.target = id_of(ann), .animation = Animation{kProne}}),
            std::nullopt);
  hold({}, kEye);
  EXPECT_LT(ann_heights().second, 0.6);
  ASSERT_EQ(game.order(AnimateTarget{.target = id_of(ann)}), std::nullopt);
  game.run_for(1s);
  EXPECT_NEAR(ann_heights().second, 1.75, 0.02);
}

TEST_F(BodyChecks, AHostsMistakesAreNamed) {
  EXPECT_EQ(game.order(EquipTarget{.target = id_of(ann), .body = BodyId{3}}), Refusal::kBadBody);
  EXPECT_EQ(game.order(PlaceTarget{.place = {id_of(ann)}, .seat = {kTank}}), Refusal::kBadSeat);
  ASSERT_EQ(park_tank({20, 0, 0}), std::nullopt);
  EXPECT_EQ(game.order(PlaceTarget{.place = {id_of(ann)}, .seat = {kTank, BoneId{2}}}),
            Refusal::kBadSeat);
  EXPECT_EQ(game.order(PlaceTarget{.place = {id_of(ann)}, .seat = {kTank}}), std::nullopt);
  EXPECT_EQ(game.order(PlaceTarget{.place = {kTank}, .seat = {id_of(ann)}}), Refusal::kBadSeat);
  EXPECT_EQ(move(kFloor, {}, 1s), Refusal::kUnknownObject);
  EXPECT_EQ(move(kDoor, {}, 2h), Refusal::kBadTime);
}

TEST_F(BodyChecks, ARidersShotTakesItsVehiclesVelocityAndLeavesItUnharmed) {
  const auto tank_at = [start = game.room_time()](Instant time) {
    return TargetMove{kTank, {20, 0, 15 * to_seconds(time - start)}};
  };
  ASSERT_EQ(park_tank(tank_at(game.room_time()).eye), std::nullopt);
  game.stream(200ms, [&](Instant time) {
    game.host.client.move(time, std::array{tank_at(time)}, game.now());
  });
  ASSERT_EQ(game.order(PlaceTarget{.place = {id_of(ann), {0, 1, 1}}, .seat = {kTank}}),
            std::nullopt);
  game.run_for(2s);
  ASSERT_EQ(ann.client.vehicle(), kTank);
  ASSERT_TRUE(ann.client.fire({{}, ann.client.eye(), {1, 0, 0}}, game.now()));
  game.run_for(3s);
  EXPECT_EQ(ann.all<Verdict>().at(0).refusal, std::nullopt);
  const EventLog events = game.host.events();
  EXPECT_EQ(story_of(events), "launch expire");
  EXPECT_TRUE(is_near(events.at(0).motion.velocity, {800, 0, 15}, 0.1));

  ASSERT_TRUE(ann.client.fire({{}, ann.client.eye() + Vec3{3, 0, 0}, {1, 0, 0}}, game.now()));
  game.run_for(1s);
  EXPECT_EQ(ann.all<Verdict>().at(1).refusal, Refusal::kBadEye);
}

TEST_F(BodyChecks, ASeatedRigFiresFromItsEyeAndNotItsFeet) {
  ASSERT_EQ(park_tank({20, 0, 0}), std::nullopt);
  for (Puppet* rider : {&ann, &bo}) {
    ASSERT_EQ(game.order(PlaceTarget{
                  .place = {id_of(*rider), {0, 1.5, 1}}, .body = kRunnerBody, .seat = {kTank}}),
              std::nullopt);
    game.run_for(1s);
    EXPECT_TRUE(is_near(rider->client.eye(), {20, 3.1, 1}, 0.01));
    ASSERT_TRUE(rider->client.fire({{}, rider->client.eye(), {0, 1, 0}}, game.now()));
    game.run_for(1s);
    EXPECT_EQ(rider->all<Verdict>().at(0).refusal, std::nullopt);
  }
}

TEST_F(BodyChecks, AClosedDoorAndAParkedTankStopAPlayer) {
  walk({5, 0, 0}, 2s);
  EXPECT_FALSE(ann.all<Correction>().empty());
  EXPECT_LT(ann_on_show().eye.x, kHinge.x);

  ASSERT_EQ(park_tank({0, 0.5, -10}), std::nullopt);
  put(id_of(ann), kEye);
  walk({0, 0, -5}, 3s);
  EXPECT_FALSE(ann.all<Correction>().empty());
  EXPECT_GT(ann_on_show().eye.z, -7.5);
}

class BodyChecksOnABadLink : public BodyChecks {
 protected:
  BodyChecksOnABadLink() : BodyChecks({.loss = 0.1, .latency = 100ms, .jitter = 30ms}) {}

  /// Ann stands in the lift as she is shown it, while it goes by `offset` in 4 s.
  void ride(const Vec3& offset) {
    put(id_of(ann), kOnLift);
    for (const auto& [ahead, place] : {std::pair{1s, Vec3{}}, std::pair{5s, offset}}) {
      game.host.client.command(
          MoveObjects{.time = game.room_time() + ahead, .moves = {{kLift, {.offset = place}}}});
    }
    const auto lift_seen_by = [](const Client& client) {
      return client.movers().empty() ? Vec3{} : client.movers()[0].pose.offset;
    };
    game.each_frame([&, lift_seen_by] { ann.client.move_to(kOnLift + lift_seen_by(ann.client)); });
    game.run_for(3s);
    EXPECT_TRUE(is_near(ann_on_show().eye, kOnLift + lift_seen_by(bo.client), 0.15));
    ASSERT_TRUE(ann.client.fire({{}, ann.client.eye(), {0, 0, 1}}, game.now()));
    game.run_for(4s);
    EXPECT_EQ(ann.all<Verdict>().at(0).refusal, std::nullopt);
    EXPECT_TRUE(is_near(ann_on_show().eye, kOnLift + offset, 0.01));
    EXPECT_TRUE(ann.all<Correction>().empty());
  }
};

TEST_F(BodyChecksOnABadLink, APlayerWhoRidesALiftIsNeverCorrected) { ride({0, 24, 0}); }
TEST_F(BodyChecksOnABadLink, APlayerOnATrainMayPassItsOwnSpeedLimit) { ride({-160, 0, 0}); }

TEST_F(BodyChecksOnABadLink, APlayerWhoGoesThroughADoorThatItSeesOpenIsNeverCorrected) {
  put(id_of(ann), {4.5, kEye.y, 0});
  const ObjectPose open{.offset = {0, 2.5, 0}};
  for (int round = 0; round < 20; ++round) {
    const Instant start = game.room_time() + 600ms;
    for (const auto& [after, pose] : {std::pair{0ms, ObjectPose{}}, std::pair{200ms, open},
                                      std::pair{300ms, open}, std::pair{500ms, ObjectPose{}}})
      game.host.client.command(MoveObjects{.time = start + after, .moves = {{kDoor, pose}}});
    while (ann.client.view_time() < start + 150ms) game.run_for(10ms);
    walk({round % 2 == 0 ? 5.0 : -5.0, 0, 0}, 200ms);
    game.run_for(2s);
    EXPECT_NEAR(ann_on_show().eye.x, round % 2 == 0 ? 5.5 : 4.5, 0.01);
  }
  EXPECT_TRUE(ann.all<Correction>().empty());
}

}  // namespace
}  // namespace truearc::body_check_test
