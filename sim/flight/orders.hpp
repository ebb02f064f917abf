#pragma once

#include <span>
#include <vector>

#include "sim/flight/event.hpp"

namespace truearc {

/// The orders that wait for their time, and those whose time comes in this tick.
class Orders {
 public:
  void add(const Order& order) { waiting_.push_back(order); }
  /// Makes those up to `now`, in seconds, due in place of the last tick's.
  void begin_tick(double now);

  [[nodiscard]] bool is_any_due() const { return !due_.empty(); }
  /// In order of time.
  [[nodiscard]] std::span<const Order> due_for(ShotId shot) const;
  [[nodiscard]] const std::vector<Order>& waiting() const { return waiting_; }

 private:
  std::vector<Order> waiting_;
  std::vector<Order> due_;  ///< By shot, and then by time.
};

}  // namespace truearc
