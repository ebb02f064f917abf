#include "sim/world/targets.hpp"

#include <utility>

namespace truearc {

bool Targets::add(Target target) {
  const TargetId id = target.id();
  prepared_from_ = kInfinity;
  return id != kNobody && targets_.size() < kMaxTargets &&
         targets_.emplace(id, std::move(target)).second;
}

void Targets::remove(TargetId id) {
  prepared_from_ = kInfinity;
  targets_.erase(id);
}

Target* Targets::find(TargetId id) {
  const auto found = targets_.find(id);
  return found == targets_.end() ? nullptr : &found->second;
}

const Target* Targets::find(TargetId id) const {
  const auto found = targets_.find(id);
  return found == targets_.end() ? nullptr : &found->second;
}

void Targets::prepare(double from, double to, Instant horizon) {
  // A time is a launch time plus an age, so it may come out a rounding error before the tick.
  prepared_from_ = from - 1e-6;
  widest_ = 0;
  boxes_.clear();
  for (auto& [id, target] : targets_) {
    target.forget_before(horizon);
    const Bounds bounds = target.bounds(prepared_from_, to);
    widest_ = std::max(widest_, bounds.max.x - bounds.min.x);
    boxes_.push_back({bounds, &target});
  }
  std::ranges::sort(boxes_, {},
                    [](const Box& b) { return std::pair(b.bounds.min.x, b.target->id()); });
}

}  // namespace truearc
