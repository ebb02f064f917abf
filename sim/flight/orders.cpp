#include "sim/flight/orders.hpp"

#include <algorithm>

namespace truearc {

void Orders::begin_tick(double now) {
  due_.clear();
  const auto key_of = [](const Order& order) { return std::pair(order.shot, order.time); };
  std::erase_if(waiting_, [&](const Order& order) {
    if (to_seconds(order.time) > now) return false;
    due_.push_back(order);
    return true;
  });
  std::ranges::stable_sort(due_, {}, key_of);
}

std::span<const Order> Orders::due_for(ShotId shot) const {
  return {std::ranges::lower_bound(due_, shot, {}, &Order::shot),
          std::ranges::upper_bound(due_, shot, {}, &Order::shot)};
}

}  // namespace truearc
