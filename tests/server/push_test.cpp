// Jump pads, knocks and speed limits.
#include "server/room/speed_limits.hpp"
#include "tests/support/round_game.hpp"

namespace truearc::push_test {
namespace {

constexpr Vec3 kPad{0, 20, 0};
constexpr Duration kFlight = 4s;

/// Ann runs at full speed and fires all the time, and the link is the test's parameter.
class Pushes : public RoundGame, public testing::WithParamInterface<LinkFaults> {
 protected:
  Pushes() : RoundGame(GetParam()) {}

  /// `extra` is her velocity besides her running, on which gravity then acts.
  void run(Duration time, double speed, Vec3 extra = {}) {
    const bool is_airborne = extra != Vec3{};
    for (const Instant end = room.now() + time; room.now() < end;) {
      room.run_for(5ms);
      heading_ += 0.01;
      const Vec3 velocity = extra + Vec3{std::cos(heading_), 0, std::sin(heading_)} * speed;
      if (is_airborne) extra.y -= 9.8 * 0.005;
      ann.client.move_to(ann.client.eye() + velocity * 0.005);
      ann.client.fire({kRifle, ann.client.eye(), {0, 1, 0}, velocity}, room.now());
    }
  }

  void run_until_pushed(double speed) {
    for (const std::size_t known = ann.all<Push>().size(); ann.all<Push>().size() == known;)
      run(5ms, speed);
  }

  void expect_fair_play() {
    room.run_for(1s);
    EXPECT_GT(ann.all<Verdict>().size(), 15);
    EXPECT_EQ(refusals_of(ann), std::vector<std::string_view>{});
    EXPECT_EQ(ann.all<Correction>().size(), 1);
  }

  void SetUp() override {
    order(PlaceTarget{{}, {id_of(ann), {-60, 1.7, 30}}});
    room.run_for(1s);
  }

 private:
  double heading_ = 0;
};

INSTANTIATE_TEST_SUITE_P(Links, Pushes,
                         testing::Values(LinkFaults{.latency = 40ms},
                                         LinkFaults{.loss = 0.1, .latency = 100ms, .jitter = 30ms}),
                         [](const auto& link) { return link.param.loss == 0 ? "Clean" : "Bad"; });

TEST_P(Pushes, EveryShotFromAJumpPadIsAcceptedWithNoCorrection) {
  for (const Vec3& pad : {kPad, Vec3{12, 16, 0}}) {
    room.host.client.command(PushTarget{{}, id_of(ann), pad, kFlight});
    run_until_pushed(12);
    EXPECT_EQ(ann.all<Push>().back().velocity, pad);
    run(3s, 12, pad);
  }
  expect_fair_play();
}

TEST(SpeedLimits, APushCountsWhereverGravityAFloorOrAWallTurnsIt) {
  const auto allows = [](const Vec3& push, const Vec3& velocity) {
    SpeedLimits limits(6, 25);
    EXPECT_TRUE(limits.push(push, 1s, {}));
    return limits.allows(velocity);
  };
  EXPECT_TRUE(allows({20, 15, 0}, {26, -25, 0}));
  EXPECT_TRUE(allows({20, -15, 0}, {26, 0, 0}));
  EXPECT_TRUE(allows({20, -15, 0}, {26, -40, 0}));
  EXPECT_TRUE(allows({20, 0, 0}, {14, 0, 14}));

  EXPECT_FALSE(allows({20, 15, 0}, {27, 0, 0}));
  EXPECT_FALSE(allows({20, 15, 0}, {0, -26, 0}));
  EXPECT_FALSE(allows({20, -15, 0}, {0, 7, 0}));
  EXPECT_FALSE(allows({20, 0, 0}, {0, 0, 7}));
  EXPECT_FALSE(allows({20, 0, 0}, {-7, 0, 0}));
}

TEST_P(Pushes, AGameWhosePhysicsStepsMoreSlowlyThanItsFramesIsNotCorrected) {
  constexpr Vec3 kFling{0, 40, 0};
  room.host.client.command(PushTarget{{}, id_of(ann), kFling, kFlight});
  run_until_pushed(0);
  for (int step = 0; step < 60; ++step, room.run_for(50ms))
    ann.client.move_to(ann.client.eye() + (kFling + Vec3{10, 0, 0}) * 0.05);
  room.run_for(1s);
  EXPECT_EQ(ann.all<Correction>().size(), 1);
}

TEST(SpeedLimits, SavedTimeGivesNoMoreSpeedAcrossAPush) {
  SpeedLimits limits(6, 25);
  ASSERT_TRUE(limits.push({20, 0, 0}, 10s, {}));
  const Vec3 across = normalized(Vec3{1, 0, 9}) * 0.12;
  double seconds = 0;
  for (int step = 0; step < 500; ++step) seconds += limits.spend_pushes(across, 0.01, step * 10ms);
  EXPECT_GT(seconds, 7);
}

TEST_P(Pushes, WithoutThePushThatJumpIsRefused) {
  run(3s, 12, kPad);
  room.run_for(1s);
  EXPECT_FALSE(refusals_of(ann).empty());
  EXPECT_GT(ann.all<Correction>().size(), 1);
}

TEST_P(Pushes, AGameMayJumpBeforeItsHostHasPushed) {
  run(200ms, 6);
  run(100ms, 6, kPad);
  room.host.client.command(PushTarget{{}, id_of(ann), kPad, kFlight});
  run(3s, 6, kPad - Vec3{0, 1, 0});
  expect_fair_play();
}

TEST_P(Pushes, APushThatADropoutDelaysStillLastsItsWholeTime) {
  room.cut(ann.address.port, true, true);
  room.host.client.command(PushTarget{{}, id_of(ann), {30, 1, 0}, 1s});
  run(2s, 0);
  room.cut(ann.address.port, false, false);
  run_until_pushed(0);
  run(400ms, 12, {30, 1, 0});
  run(1s, 0);
  expect_fair_play();
}

TEST_P(Pushes, ANewSpeedLimitCostsNoCorrectionUntilItIsBroken) {
  for (const double limit : {30.0, 1.0}) {
    const double before = ann.client.welcome()->max_speed;
    room.host.client.command(EquipTarget{.target = id_of(ann), .max_speed = limit});
    while (ann.client.welcome()->max_speed != limit) run(5ms, before);
    run(2s, limit);
  }
  expect_fair_play();
  run(2s, 4);
  EXPECT_GT(ann.all<Correction>().size(), 1);
  order(EquipTarget{.target = id_of(ann), .max_speed = 0});
  room.run_for(500ms);
  EXPECT_EQ(ann.client.welcome()->max_speed, 12);
}

}  // namespace
}  // namespace truearc::push_test
