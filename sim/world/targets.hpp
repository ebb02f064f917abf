#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include "sim/world/target.hpp"

namespace truearc {

inline constexpr std::size_t kMaxTargets = 4096;

/// A match's targets, with a broad phase: their boxes over one tick, sorted along x.
class Targets {
 public:
  /// Returns false if the id is taken or there are too many.
  [[nodiscard]] bool add(Target target);
  void remove(TargetId id);
  [[nodiscard]] Target* find(TargetId id);
  [[nodiscard]] const Target* find(TargetId id) const;
  [[nodiscard]] bool empty() const { return targets_.empty(); }

  /// Drops poses from before `horizon`, and readies the broad phase for the time given in seconds.
  void prepare(double from, double to, Instant horizon);

  /// Visits each target that may be within `bounds` between `since` and the prepared end, in no
  /// particular order.
  template <typename Visitor>
  void visit_near(const Bounds& bounds, double since, Visitor visit) const {
    if (since < prepared_from_) {
      for (const auto& [id, target] : targets_) visit(target);
      return;
    }
    const auto left_end = [](const Box& box) { return box.bounds.min.x; };
    auto box = std::ranges::lower_bound(boxes_, bounds.min.x - widest_, {}, left_end);
    for (; box != boxes_.end() && left_end(*box) <= bounds.max.x; ++box) {
      if (box->bounds.overlaps(bounds)) visit(*box->target);
    }
  }

 private:
  struct Box {
    Bounds bounds;
    const Target* target;
  };

  std::map<TargetId, Target> targets_;
  std::vector<Box> boxes_;
  double widest_ = 0;
  double prepared_from_ = kInfinity;
};

}  // namespace truearc
