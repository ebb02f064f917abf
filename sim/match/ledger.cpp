#include "sim/match/ledger.hpp"

#include <utility>

#include "sim/math/prefetch.hpp"

namespace truearc {
namespace {

// Rounding is allowed this share of the most momentum that any tick has handled. The sums
// themselves are no guide to it, since opposite shots cancel.
constexpr double kTolerance = 1e-9;
constexpr std::size_t kEventsAhead = 24;

}  // namespace

void Ledger::balance(const Vec3& momentum, const Vec3& forces, std::span<const Event> events) {
  Vec3 expected = std::exchange(momentum_, momentum) + forces;
  double turnover = largest_component(momentum) + largest_component(forces);
  for (std::size_t i = 0; i < events.size(); ++i) {
    const Event& later = events[std::min(i + kEventsAhead, events.size() - 1)];
    prefetch(later.kind);
    prefetch(later.impulse);
    const Event& event = events[i];
    Vec3 given_up = event.impulse;
    if (event.is_ending())
      given_up = given_up + event.motion.velocity * rules_->weapon(event.tag.weapon).mass;
    expected = expected - given_up;
    turnover += largest_component(given_up);
  }
  peak_turnover_ = std::max(peak_turnover_, turnover);
  if (is_within(momentum - expected, kTolerance * peak_turnover_)) return;
  ++imbalances_;
  last_imbalance_ = momentum - expected;
}

}  // namespace truearc
