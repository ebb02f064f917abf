// How a Pool moves the projectiles that have stuck. Each has one segment for each tick, and awaits
// the end of its time, so no kernel steps it.

#include <algorithm>

#include "sim/flight/pool.hpp"
#include "sim/flight/sticking.hpp"

namespace truearc {

void Pool::carry_stuck() {
  for (std::uint32_t row = 0; row < segments_.size(); ++row) {
    if (!is_stuck(row)) continue;
    const Motion last = segments_.segment(row).to;
    if (is_held(projectile_at(row), last.age)) {
      carry(row);
    } else {
      let_fall(row, last);
    }
  }
}

void Pool::carry(std::uint32_t row) {
  const Motion last = segments_.segment(row).to;
  const double age = std::max(std::min(age_now(row), segments_.end_age(row)), last.age);
  force_segment(row, {last, carried_motion(projectile_at(row), age)});
}

void Pool::let_fall(std::uint32_t row, const Motion& motion) {
  detach(projectile_at(row));
  force_segment(row, {motion, motion});
  close_encounter(slots_[row]);
  slots_[row].swept_age = motion.age;
  schedule(row);
}

void Pool::wake_stuck(std::span<const ObjectChange> changes) {
  for (std::uint32_t row = segments_.size(); row-- > 0;) {
    // One whose ending is deferred keeps its place in that order.
    if (!is_stuck(row) || segments_.event_age(row) == kDeferredAge) continue;
    const Attachment& attachment = extensions_[row].attachment.value();
    const auto change = std::ranges::find_if(changes, [&](const ObjectChange& each) {
      return !each.is_present && attachment.contact.collider == Collider{each.object};
    });
    const double latest = segments_.segment(row).to.age;
    if (change == changes.end() || is_held(projectile_at(row), latest)) continue;
    const double age =
        std::clamp(change->time - segments_.launch_time(row), attachment.age, latest);
    let_fall(row, carried_motion(projectile_at(row), age));
    advance_group_of(row);
  }
}

}  // namespace truearc
