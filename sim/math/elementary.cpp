#include "sim/math/elementary.hpp"

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>
#include <cstdint>

#include "sim/math/types.hpp"

namespace truearc::math {
namespace {

// Each constant is split into a head with trailing zero bits, whose product with a small whole
// number is exact, and the tail that the head leaves out.
constexpr double kLn2Head = 0x1.62e42feep-1;
constexpr double kLn2Tail = 0x1.a39ef35793c76p-33;
constexpr double kHalfPiHead = 0x1.921fb544p0;
constexpr double kHalfPiTail = 0x1.0b4611a626331p-34;

constexpr int kExponentBias = 1023;
constexpr int kMantissaBits = 52;

double power_of_two(int exponent) {
  return std::bit_cast<double>(static_cast<std::uint64_t>(exponent + kExponentBias)
                               << kMantissaBits);
}

/// x·(1 + q/3 + q²/5 + ...): atanh(x) when q = x², and atan(x) when q = -x². For |x| <= 0.2.
double odd_series(double x, double q) {
  double sum = 0;
  for (int n = 23; n >= 3; n -= 2) sum = (sum + 1.0 / n) * q;
  return x + x * sum;
}

/// e^x as scale·(1 + excess), where scale is a power of two.
struct Exponential {
  double scale;
  double excess;
};

Exponential exponential(double x) {
  ensure(!std::isnan(x), "exp of a number");
  x = std::clamp(x, -700.0, 700.0);
  const double doublings = std::floor(x * std::numbers::log2e + 0.5);
  const double rest = (x - doublings * kLn2Head) - doublings * kLn2Tail;
  double series = 1;
  for (int n = 14; n >= 2; --n) series = 1 + series * rest / n;
  return {power_of_two(static_cast<int>(doublings)), rest * series};
}

/// 1 - x²/(k(k+1))·(1 - x²/((k+2)(k+3))·(...)): cos(x) when k = 1, and sin(x)/x when k = 2.
double alternating_series(double x, int k) {
  double series = 1;
  for (int n = k + 16; n >= k; n -= 2) series = 1 - series * x * x / (n * (n + 1));
  return series;
}

/// sin(angle + quarter_turns·π/2).
double turned_sine(double angle, int quarter_turns) {
  ensure(std::abs(angle) <= 1e6, "an angle is in range");
  const double quarters = std::floor(angle * (2 / std::numbers::pi) + 0.5);
  const double rest = (angle - quarters * kHalfPiHead) - quarters * kHalfPiTail;
  const int quadrant = (static_cast<int>(quarters) + quarter_turns) & 3;
  const double value =
      quadrant % 2 == 0 ? rest * alternating_series(rest, 2) : alternating_series(rest, 1);
  return quadrant < 2 ? value : -value;
}

/// ln((1 + s) / (1 - s)).
double log_of_ratio(double s) { return 2 * odd_series(s, s * s); }

/// atan(x) for |x| <= 1. Halving the angle twice brings it within reach of the series.
double small_atan(double x) {
  x = x / (1 + std::sqrt(1 + x * x));
  x = x / (1 + std::sqrt(1 + x * x));
  return 4 * odd_series(x, -x * x);
}

}  // namespace

double exp(double x) {
  const auto [scale, excess] = exponential(x);
  return scale * (1 + excess);
}

double expm1(double x) {
  const auto [scale, excess] = exponential(x);
  return scale * excess + (scale - 1);
}

double log(double x) {
  ensure(x >= DBL_MIN && x <= DBL_MAX, "log of a positive number");
  const auto bits = std::bit_cast<std::uint64_t>(x);
  int exponent = static_cast<int>(bits >> kMantissaBits) - kExponentBias;
  double mantissa = x / power_of_two(exponent);
  if (mantissa > std::numbers::sqrt2) {
    mantissa /= 2;
    ++exponent;
  }
  return exponent * kLn2Head +
         (exponent * kLn2Tail + log_of_ratio((mantissa - 1) / (mantissa + 1)));
}

double log1p(double x) { return x > -0.29 && x < 0.41 ? log_of_ratio(x / (2 + x)) : log(1 + x); }

double sin(double angle) { return turned_sine(angle, 0); }
double cos(double angle) { return turned_sine(angle, 1); }

std::array<double, 2> sinc_and_cos(double squared_angle) {
  // Most turns between two poses are this small, and then these terms reach the last bit.
  constexpr int kTerms = 7;
  if (squared_angle > 0.25) {
    const double angle = std::sqrt(squared_angle);
    return {sin(angle) / angle, cos(angle)};
  }
  static constexpr auto kInverseFactorials = [] {
    std::array<double, 2 * kTerms + 2> inverses{1};
    for (std::size_t n = 1; n < inverses.size(); ++n)
      inverses[n] = inverses[n - 1] / static_cast<double>(n);
    return inverses;
  }();
  double sinc = 0;
  double cosine = 0;
  for (std::size_t n = kInverseFactorials.size(); n > 0; n -= 2) {
    sinc = kInverseFactorials[n - 1] - squared_angle * sinc;
    cosine = kInverseFactorials[n - 2] - squared_angle * cosine;
  }
  return {sinc, cosine};
}

double tan(double angle) { return sin(angle) / cos(angle); }

double atan(double x) {
  if (std::abs(x) <= 1) return small_atan(x);
  return std::copysign(std::numbers::pi / 2, x) - small_atan(1 / x);
}

}  // namespace truearc::math
