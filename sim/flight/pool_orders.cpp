// How a Pool carries out the orders that fall due in a tick.

#include <algorithm>

#include "sim/flight/guidance.hpp"
#include "sim/flight/pool.hpp"

namespace truearc {

void Pool::take_orders(std::uint32_t first_row) {
  if (weapon_.is_instant) return;
  for (std::uint32_t row = first_row; row < segments_.size(); ++row) {
    const Order* order = order_to_end(row);
    if (order == nullptr) continue;
    slots_[row].record.is_ordered_to_end = has_ordered_rows_ = true;
    if (keeps_trails_) rewind(row, projectile_at(row).age_at(order->time));
    // A wedging that is due must stay so.
    segments_.await_event(row, std::min(segments_.event_age(row), due_age(row)));
  }
}

const Order* Pool::order_to_end(std::uint32_t row) {
  for (const Order& order : scene_.orders.due_for(slots_[row].record.tag.shot)) {
    if (order.kind != OrderKind::kSteer && projectile_at(row).obeys(order)) return &order;
  }
  return nullptr;
}

/// Nothing unless an order ends the row on its present segment, before anything else is due. An
/// order never shapes a segment, so the tick in which it is known changes no bit.
std::optional<Pool::OrderedEnding> Pool::ordered_ending(std::uint32_t row) {
  if (!slots_[row].record.is_ordered_to_end) return std::nullopt;
  const Order& order = *order_to_end(row);
  const PathSegment segment = segments_.segment(row);
  const double earliest =
      is_stuck(row) ? extensions_[row].attachment.value().age : segment.from.age;
  const double age = std::max(projectile_at(row).age_at(order.time), earliest);
  if (age > segment.to.age || age > unordered_due_age(row)) return std::nullopt;
  return {{age, order.kind == OrderKind::kDetonate ? EventKind::kDetonate : EventKind::kExpire}};
}

void Pool::extend_trail(std::uint32_t row) {
  const PathSegment segment = segments_.segment(row);
  if (segment.from.age == segment.to.age) return;
  std::vector<Motion>& trail = extensions_[row].trail;
  trail.push_back(segment.from);
  const double horizon = segment.to.age - to_seconds(kHistory);
  const auto needed = std::ranges::upper_bound(trail, horizon, {}, &Motion::age);
  if (needed != trail.begin()) trail.erase(trail.begin(), needed - 1);
}

/// Takes a row back to the segment that it flew at that age, or else to the first that it
/// remembers.
void Pool::rewind(std::uint32_t row, double age) {
  const std::vector<Motion>& trail = extensions_[row].trail;
  const Motion latest = segments_.segment(row).from;
  if (trail.empty() || age >= latest.age) return;
  const auto next = std::ranges::upper_bound(trail.begin() + 1, trail.end(), age, {}, &Motion::age);
  close_encounter(slots_[row]);
  force_segment(row, {next[-1], next == trail.end() ? latest : *next});
}

void Pool::keep_goals() {
  for (std::uint32_t row = 0; row < segments_.size(); ++row)
    extensions_[row].goal = steered_goal(projectile_at(row), kInfinity);
}

}  // namespace truearc
