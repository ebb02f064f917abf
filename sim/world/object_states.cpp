#include "sim/world/object_states.hpp"

#include <algorithm>

#include "sim/math/time.hpp"
#include "sim/world/world.hpp"

namespace truearc {
namespace {

std::pair<ObjectId, double> order_of(const ObjectChange& change) {
  return {change.object, change.time};
}

}  // namespace

ObjectStates::ObjectStates(const World& world) {
  for (const ObjectId whole : world.mesh().absent) {
    world.objects().for_each_in(whole, [this](ObjectId object) {
      history_.push_back({object, false, -kInfinity});
    });
  }
  std::ranges::sort(history_, {}, order_of);
  // With room for every breakable object to break and be mended, a tick need not allocate.
  history_.reserve(history_.size() + 2 * world.objects().breakable_count());
}

void ObjectStates::rehearse(const ObjectStates* actual) {
  is_rehearsal_ = true;
  actual_ = actual;
  broken_for_viewer_.clear();
}

void ObjectStates::forget(std::uint32_t viewer) {
  std::erase_if(broken_for_viewer_, [viewer](const auto& entry) { return entry.second == viewer; });
}

bool ObjectStates::look_up(ObjectId object, double time, std::uint32_t viewer) const {
  if (std::ranges::binary_search(broken_for_viewer_, Viewing(object, viewer))) return false;
  const std::vector<ObjectChange>& history = actual().history_;
  const auto next = std::ranges::upper_bound(
      history, std::pair(object, is_rehearsal_ ? kInfinity : time), {}, order_of);
  return next == history.begin() || (next - 1)->object != object || (next - 1)->is_present;
}

void ObjectStates::break_for(const Viewing& viewing) {
  const auto place = std::ranges::lower_bound(broken_for_viewer_, viewing);
  if (place == broken_for_viewer_.end() || *place != viewing)
    broken_for_viewer_.insert(place, viewing);
}

void ObjectStates::change(ObjectChange change, std::uint32_t viewer) {
  if (is_rehearsal_) {
    break_for({change.object, viewer});
    return;
  }
  if (change.time < tick_start_ - kTimeTolerance) {
    const bool is_gone = !is_present(change.object, tick_start_, viewer);
    break_for({change.object, viewer});
    if (is_gone) return;
    change.time = tick_start_;
  }
  // Of the object's changes up to the horizon, only the last still matters.
  const auto first = std::ranges::lower_bound(history_, change.object, {}, &ObjectChange::object);
  const auto past =
      std::ranges::upper_bound(history_, std::pair(change.object, horizon_), {}, order_of);
  if (first < past) history_.erase(first, past - 1);
  history_.insert(std::ranges::upper_bound(history_, order_of(change), {}, order_of), change);
  recent_.push_back(change);
}

void ObjectStates::begin_tick(double horizon, double start) {
  tick_start_ = start;
  broken_for_viewer_.clear();
  horizon_ = horizon;
  recent_.clear();
}

std::vector<ObjectId> ObjectStates::absent() const {
  std::vector<ObjectId> objects;
  for (auto change = history_.begin(); change != history_.end(); ++change) {
    const bool is_last = change + 1 == history_.end() || (change + 1)->object != change->object;
    if (is_last && !change->is_present) objects.push_back(change->object);
  }
  return objects;
}

}  // namespace truearc
