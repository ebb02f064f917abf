#include "sim/match/ledger.hpp"

#include <utility>

namespace truearc {
namespace {

// Rounding is allowed this share of the most momentum that any tick has handled. The sums
// themselves are no guide to it, since opposite shots cancel.
constexpr double kTolerance = 1e-9;

}  // namespace

void Ledger::add(std::span<const Event> events) {
  Vec3 sum;
  double turnover = 0;
  for (const Event& event : events) {
    Vec3 given_up = event.impulse;
    if (event.is_ending())
      given_up = given_up + event.motion.velocity * rules_->weapon(event.tag.weapon).mass;
    sum = sum + given_up;
    turnover += largest_component(given_up);
  }
  given_up_ = given_up_ + sum;
  turnover_ += turnover;
}

void Ledger::balance(const Vec3& momentum, const Vec3& forces) {
  const Vec3 expected = std::exchange(momentum_, momentum) + forces - std::exchange(given_up_, {});
  const double turnover =
      largest_component(momentum) + largest_component(forces) + std::exchange(turnover_, 0);
  peak_turnover_ = std::max(peak_turnover_, turnover);
  if (is_within(momentum - expected, kTolerance * peak_turnover_)) return;
  ++imbalances_;
  last_imbalance_ = momentum - expected;
}

}  // namespace truearc
