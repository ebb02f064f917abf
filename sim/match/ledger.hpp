#pragma once

#include <cstdint>
#include <span>

#include "sim/flight/event.hpp"

namespace truearc {

class StateReader;
class StateWriter;

/// Double-entry bookkeeping for momentum. One side is the projectiles' state, and the other is what
/// forces and events say that they did. If the two part, an event has misreported its impulse.
class Ledger {
 public:
  explicit Ledger(const Rules& rules) : rules_(&rules) {}

  /// Enters some of a tick's events.
  void add(std::span<const Event> events);
  /// Closes a tick, given the summed momentum after it and the impulse of its forces.
  void balance(const Vec3& momentum, const Vec3& forces);

  /// Ticks that did not balance, and the latest one's error in N·s.
  [[nodiscard]] std::uint64_t imbalances() const { return imbalances_; }
  [[nodiscard]] const Vec3& last_imbalance() const { return last_imbalance_; }

  void save(StateWriter& out) const;
  void restore(StateReader& in);

 private:
  const Rules* rules_;
  Vec3 momentum_;
  // Of this tick's events.
  Vec3 given_up_;
  double turnover_ = 0;

  double peak_turnover_ = 1e-3;  ///< It starts above zero, for matches in which nothing moves.
  std::uint64_t imbalances_ = 0;
  Vec3 last_imbalance_;
};

}  // namespace truearc
