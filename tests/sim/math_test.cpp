#include <cmath>

#include "sim/math/elementary.hpp"
#include "sim/math/filter.hpp"
#include "sim/math/random.hpp"
#include "sim/math/types.hpp"
#include "tests/support/testing.hpp"

namespace truearc::math_test {
namespace {

/// The largest relative error against the C library's long double function, in units of 2^-52.
double worst_error(double (*ours)(double), long double (*reference)(long double), double low,
                   double high) {
  Random random(1);
  long double worst = 0;
  for (int i = 0; i < 20000; ++i) {
    const double x = random.between(low, high);
    worst = std::max(worst, std::abs(ours(x) / reference(x) - 1));
  }
  return static_cast<double>(worst) * 0x1p52;
}

TEST(Elementary, ExponentialsAndLogarithmsAreAccurate) {
  EXPECT_LT(worst_error(math::exp, expl, -700, 700), 4);
  EXPECT_LT(worst_error(math::expm1, expm1l, -3, 3), 4);
  EXPECT_LT(worst_error(math::expm1, expm1l, -1e-9, 1e-9), 4);
  EXPECT_LT(worst_error(math::log, logl, 1e-9, 4), 4);
  EXPECT_LT(worst_error(math::log, logl, 1, 1e300), 4);
  EXPECT_LT(worst_error(math::log1p, log1pl, -0.9, 9), 4);
  EXPECT_LT(worst_error(math::log1p, log1pl, -1e-9, 1e-9), 4);
}

TEST(Elementary, TrigonometryIsAccurate) {
  EXPECT_LT(worst_error(math::sin, sinl, -100, 100), 4);
  EXPECT_LT(worst_error(math::cos, cosl, -100, 100), 4);
  EXPECT_LT(worst_error(math::tan, tanl, -1.57, 1.57), 4);
  EXPECT_LT(worst_error(math::atan, atanl, -2, 2), 4);
  EXPECT_LT(worst_error(math::atan, atanl, -1e6, 1e6), 4);
}

TEST(Elementary, SincAndCosAreAccurateOnBothSidesOfTheirSeries) {
  EXPECT_EQ(math::sinc_and_cos(0), (std::array{1.0, 1.0}));
  for (int step = 1; step <= 1000; ++step) {
    const double angle = step / 1024.0;
    const auto [sinc, cosine] = math::sinc_and_cos(angle * angle);
    ASSERT_NEAR(sinc, std::sin(angle) / angle, 4e-16);
    ASSERT_NEAR(cosine, std::cos(angle), 4e-16);
  }
}

TEST(Vec3, AnyFiniteDirectionCanBeNormalized) {
  EXPECT_TRUE(is_near(normalized(Vec3{3e-300, 4e-300, 0}), {0.6, 0.8, 0}, 1e-15));
  EXPECT_TRUE(is_near(normalized(Vec3{3e300, 0, -4e300}), {0.6, 0, -0.8}, 1e-15));
  EXPECT_EQ(normalized(Vec3{}), Vec3{});
}

TEST(Time, TicksDoNotDriftOrOverflowInAYear) {
  constexpr std::int64_t kSeconds = std::int64_t{365} * 86400;
  for (const int rate : {10, 60, 64, 144, 240}) {
    EXPECT_EQ(tick_end(kSeconds * rate, rate), std::chrono::seconds{kSeconds});
  }
}

TEST(Filter, VisitsWhatPassesInOrderWhateverTheCount) {
  for (const std::size_t count : {0, 1, 63, 64, 65, 1023, 1024, 1025, 3000}) {
    const auto passes = [](std::size_t i) { return i % 7 == 0 || i % 64 == 63; };
    std::vector<std::size_t> expected;
    for (std::size_t i = 0; i < count; ++i) {
      if (passes(i)) expected.push_back(i);
    }
    std::vector<std::size_t> visited;
    for_each_passing(count, passes, [&](std::size_t i) { visited.push_back(i); });
    EXPECT_EQ(visited, expected) << count;
  }
}

}  // namespace
}  // namespace truearc::math_test
