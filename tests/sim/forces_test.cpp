#include <cmath>

#include "sim/flight/aim.hpp"
#include "sim/flight/launch_strip.hpp"
#include "sim/flight/preview.hpp"
#include "sim/math/random.hpp"
#include "tests/support/firing_range.hpp"
#include "tests/support/oracle.hpp"
#include "tests/support/testing.hpp"

namespace truearc::forces_test {
namespace {

class Power : public testing::Test, protected FiringRange {};

TEST_F(Power, ARocketBurnsThenCoasts) {
  weapon.impulse = 0.5;
  weapon.thrust = 1;
  weapon.burn_time = 0.505;
  const Motion end = fly().back().motion;
  EXPECT_NEAR(end.velocity.x, 100.5, 1e-9);
  EXPECT_NEAR(end.position.x, 100 + 50.5 * (2 - 0.505 / 2), 1e-9);
}

TEST_F(Power, ATetherPullsLikeASpringAndGainsNoEnergy) {
  weapon.impulse = 0.1;
  weapon.tether_length = 0;
  weapon.tether_stiffness = 0.04;
  EXPECT_NEAR(fly().back().motion.position.x, 5 * std::sin(4.0), 0.005);
  weapon.tether_stiffness = 4;
  weapon.lifetime = 60;
  const Motion end = fly().back().motion;
  EXPECT_NEAR(std::hypot(end.velocity.x, 20 * end.position.x), 10, 0.2);
}

TEST_F(Power, ASlackTetherDoesNothing) {
  weapon.impulse = 0.1;
  weapon.tether_length = 25;
  weapon.tether_stiffness = 0.04;
  EXPECT_NEAR(fly().back().motion.position.x, 20, 1e-9);
}

TEST_F(Power, PursuitPullsTowardTheLockedTargetOnly) {
  weapon.guidance = Guidance::kPursuit;
  weapon.impulse = 0.1;
  weapon.homing = 8;
  const ScriptedTarget far{TargetId{1}, {}, {{{"", Capsule{.radius = 1}}}}, {{{}, {0, 0, 9e5}}}};
  const Shot locked{ShotId{1}, kNobody, {.direction = {1, 0, 0}, .lock = TargetId{1}}};
  const auto logs = events_by_shot(game(), {{{.launch = along_x()}, locked}, {far}}, 60);
  EXPECT_TRUE(is_near(logs[0].back().motion.position, {20, 0, 0}, 1e-9));
  EXPECT_TRUE(is_near(logs[1].back().motion.position, {20, 0, 16}, 1e-3));
}

TEST_F(Power, PelletsFillTheirConeEvenlyAndFollowTheSeed) {
  weapon.pellets = 256;
  weapon.spread = 2;
  const auto fired = [&](std::uint64_t seed) {
    return all_of(events_by_shot(game(), {{{.launch = along_x(), .seed = seed}}}, 60)[0],
                  EventKind::kLaunch);
  };
  const EventLog launches = fired(7);
  ASSERT_EQ(launches.size(), 256);
  int inner = 0;
  for (const Event& launch : launches) {
    const double degrees = std::acos(launch.motion.velocity.x / 800) / math::radians(1);
    EXPECT_LE(degrees, 2);
    EXPECT_EQ(launch.motion,
              launch_motion(weapon, pellet_launch(along_x(), 2, 7, launch.tag.pellet)));
    inner += degrees < std::sqrt(2.0) ? 1 : 0;
  }
  EXPECT_NEAR(inner, 128, 25);
  EXPECT_NE(fired(8), launches);
}

TEST(LaunchStrip, GivesTheScalarLaunchOnEveryInstructionSet) {
  for_each_vector_target([] {
    Random random(5);
    LaunchStrip strip;
    for (std::size_t count = 1; count <= LaunchStrip::kCapacity; ++count) {
      const Weapon weapon{.mass = random.between(1e-3, 9), .impulse = random.between(0, 90)};
      std::vector<Launch> launches(count);
      for (std::size_t lane = 0; lane < count; ++lane) {
        const double length = std::array{1.0, 1e-300, 1e300}[lane % 3];
        launches[lane].direction =
            (lane % 5 == 0 ? Vec3{0, -1, 0}
                           : Vec3{random.between(-1, 1), random.between(-1, 1), random.unit()}) *
            length;
        launches[lane].power = random.unit();
        strip.set(lane, weapon, launches[lane]);
      }
      strip.solve(count);
      for (std::size_t lane = 0; lane < count; ++lane) {
        EXPECT_EQ(strip.impulse(lane), launch_impulse(weapon, launches[lane]));
        EXPECT_EQ(launch_motion(weapon, launches[lane], strip.muzzle_velocity(lane)),
                  launch_motion(weapon, launches[lane]));
      }
    }
  });
}

class Aim : public testing::Test, protected FiringRange {
 protected:
  Aim() {
    air.gravity = {0, -9.81, 0};
    weapon.impulse = 2;
    weapon.lifetime = 60;
  }

  [[nodiscard]] std::optional<AimSolution> solve(const AimProblem& problem) const {
    const Game built = game();
    return solve_aim(built.rules, built.world, problem);
  }

  [[nodiscard]] Vec3 position_at(const Launch& launch, double age) const {
    const Game built = game();
    return Previewer(built.rules, built.world).preview(launch, {age, 2, age}).points.at(1).position;
  }
};

TEST_F(Aim, FindsTheLowAndTheHighArcUpToTheLongestRange) {
  for (const double range : {3.0, 1500.0, 4076.0}) {
    const double low = std::asin(range * 9.81 / (200 * 200)) / 2;
    EXPECT_TRUE(is_near(solve({.at = {range, 0, 0}}).value().direction,
                        {std::cos(low), std::sin(low), 0}, 2e-4));
    EXPECT_TRUE(is_near(solve({.at = {range, 0, 0}, .is_high = true}).value().direction,
                        {std::sin(low), std::cos(low), 0}, 2e-4));
  }
  EXPECT_FALSE(solve({.at = {4080, 0, 0}}));
}

TEST_F(Aim, TheHighArcMustFitTheLifetime) {
  weapon.lifetime = 10;
  EXPECT_LT(solve({.at = {1500, 0, 0}, .is_high = true}).value().age, 10);
  weapon.lifetime = 7;
  EXPECT_FALSE(solve({.at = {1500, 0, 0}}));
  weapon.fuse = 0;
  EXPECT_FALSE(solve({.at = {1, 0, 0}}));
}

TEST_F(Aim, TheHighArcToASteepTargetArrivesOnItsWayDown) {
  weapon.impulse = 0.18;
  weapon.lifetime = 4;
  Random random(2);
  for (int i = 0; i < 40; ++i) {
    // Under the envelope of all arcs, y = v²/2g - g·x²/2v², and close to it.
    const double x = i == 0 ? 0 : random.between(0, 6);
    const double y =
        (18 * 18 / (2 * 9.81) - 9.81 * x * x / (2 * 18 * 18)) * random.between(0.8, 0.995);
    const double half_sum = 18 * 18 - 9.81 * y;
    const double root = std::sqrt(half_sum * half_sum - 9.81 * 9.81 * (x * x + y * y));
    EXPECT_NEAR(solve({.at = {x, y, 0}, .is_high = true}).value().age,
                std::sqrt(2 * (half_sum + root)) / 9.81, 1e-3)
        << x << ", " << y;
  }
}

TEST_F(Aim, WithNoLifetimeItLooksAsFarAsAShellFlies) {
  weapon.lifetime.reset();
  const double low = std::asin(3000 * 9.81 / (200 * 200)) / 2;
  EXPECT_NEAR(solve({.at = {3000, 0, 0}}).value().age, 400 * std::sin(low) / 9.81, 1e-3);
  EXPECT_NEAR(solve({.at = {3000, 0, 0}, .is_high = true}).value().age, 400 * std::cos(low) / 9.81,
              1e-3);
  EXPECT_TRUE(solve({.at = {6000, -3000, 0}}));
  EXPECT_FALSE(solve({.at = {4080, 0, 0}}));
}

TEST_F(Aim, SolvesForAThrowAtPartPower) {
  weapon.min_power = 0.1;
  const double low = std::asin(600 * 9.81 / (100 * 100)) / 2;
  EXPECT_TRUE(is_near(solve({.at = {600, 0, 0}, .power = 0.5}).value().direction,
                      {std::cos(low), std::sin(low), 0}, 2e-4));
  EXPECT_FALSE(solve({.at = {1100, 0, 0}, .power = 0.5}));
}

TEST_F(Aim, AStrafingShooterAimsAgainstItsMotion) {
  air.gravity = {};
  weapon.impulse = 1;
  const AimSolution solution = solve({.at = {100, 0, 0}, .shooter_velocity = {0, 0, 20}}).value();
  EXPECT_NEAR(solution.direction.z, -0.2, 1e-6);
  EXPECT_NEAR(solution.age, 100 / std::sqrt(100.0 * 100 - 20 * 20), 1e-6);
}

TEST_F(Aim, WhereverAShotGoesTheSolverFindsAWayThere) {
  air.wind = {1, 0, 6};
  weapon.drag = Drag::kG7;
  weapon.bc = 0.24;
  weapon.lifetime = 12;
  Random random(1);
  const auto velocity = [&] { return random.between(Vec3{-9, -2, -9}, Vec3{9, 2, 9}); };
  for (int i = 0; i < 30; ++i) {
    weapon.impulse = random.between(0.2, 8);
    const Launch known{{}, {}, random.heading(-89, 89), velocity()};
    const double age = random.between(0.05, 11);
    AimProblem problem{.shooter_velocity = known.shooter_velocity,
                       .target_velocity = velocity(),
                       .is_high = i % 2 == 0};
    problem.at = position_at(known, age) - problem.target_velocity * age;

    const auto solution = solve(problem);
    ASSERT_TRUE(solution) << "problem " << i;
    EXPECT_TRUE(problem.is_high ? solution->age > age - 1e-3 : solution->age < age + 1e-3)
        << "problem " << i;
    EXPECT_TRUE(
        is_near(position_at({{}, {}, solution->direction, known.shooter_velocity}, solution->age),
                problem.at + problem.target_velocity * solution->age, kAimTolerance));
  }
}

TEST_F(Aim, SaysWhenTheLevelIsInTheWayButNotOfTheGoalsOwnSurface) {
  add_floor(armour);
  add_slab(50, 51, armour);
  EXPECT_NEAR(solve({{}, {0, 2, 0}, {100, 0, 0}}).value().obstacle.value().motion.position.x, 50,
              1e-9);
  EXPECT_FALSE(solve({.from = {0, 2, 0}, .at = {100, 0, 0}, .is_high = true}).value().obstacle);
  EXPECT_FALSE(solve({{}, {0, 2, 0}, {50, 3, 0}}).value().obstacle);
}

TEST_F(Aim, ZeroingAgreesWithBergersCalculator) {
  // A .308 of 175 grains, zeroed at 100 yards under a sight 1.75 inches up.
  weapon = {.mass = 1, .impulse = 792.48, .drag = Drag::kG7, .bc = 0.243};
  EXPECT_NEAR(math::radians(zeroing_angle(game().rules, {}, 91.44, 0.04445).value()), 0.0012358,
              1e-5);
}

}  // namespace
}  // namespace truearc::forces_test
