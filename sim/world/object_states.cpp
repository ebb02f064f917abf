#include "sim/world/object_states.hpp"

#include <algorithm>

#include "sim/math/types.hpp"

namespace truearc {

ObjectStates::ObjectStates(const World& world) : latest_(world.objects().size(), kNoLink) {
  for (const ObjectId whole : world.mesh().absent) {
    world.objects().for_each_in(whole, [this](ObjectId object) {
      record({object, false, -kInfinity});
    });
  }
  // With space for every breakable object to break and be mended, a tick need not allocate.
  links_.reserve(links_.size() + 2 * world.objects().breakables().size());
}

void ObjectStates::overlay(const ObjectStates* actual) {
  is_overlay_ = true;
  actual_ = actual == nullptr ? nullptr : &actual->actual();
  broken_for_shot_.clear();
}

void ObjectStates::forget(std::uint32_t shot) {
  std::erase_if(broken_for_shot_, [shot](const auto& entry) { return entry.second == shot; });
}

bool ObjectStates::look_up(ObjectId object, double time, std::uint32_t shot) const {
  if (std::ranges::binary_search(broken_for_shot_, ShotBreak(object, shot))) return false;
  const ObjectStates& states = actual();
  if (raw(object) >= states.latest_.size()) return true;
  for (std::uint32_t at = states.latest_[raw(object)]; at != kNoLink;
       at = states.links_[at].earlier) {
    if (is_overlay_ || states.links_[at].time <= time) return states.links_[at].is_present;
  }
  return true;
}

void ObjectStates::break_for(const ShotBreak& broken) {
  const auto place = std::ranges::lower_bound(broken_for_shot_, broken);
  if (place == broken_for_shot_.end() || *place != broken) broken_for_shot_.insert(place, broken);
}

void ObjectStates::change(ObjectChange change, std::uint32_t shot) {
  if (is_overlay_) {
    break_for({change.object, shot});
    return;
  }
  if (change.time < tick_start_ - kTimeTolerance) {
    const bool is_gone = !is_present(change.object, tick_start_, shot);
    break_for({change.object, shot});
    if (is_gone) return;
    change.time = tick_start_;
  }
  record(change);
  recent_.push_back(change);
}

// A list holds one change for each time, and only one up to the horizon. So it stays short, however
// often its object is switched.
void ObjectStates::record(const ObjectChange& change) {
  if (raw(change.object) >= latest_.size()) latest_.resize(raw(change.object) + 1, kNoLink);
  if (unused_ == kNoLink) {
    unused_ = static_cast<std::uint32_t>(links_.size());
    links_.push_back({0, kNoLink, false});
  }
  std::uint32_t* place = &latest_[raw(change.object)];
  while (*place != kNoLink && links_[*place].time > change.time) place = &links_[*place].earlier;
  if (*place != kNoLink && links_[*place].time == change.time) {
    links_[*place].is_present = change.is_present;
    return;
  }
  const std::uint32_t added = std::exchange(unused_, links_[unused_].earlier);
  links_[added] = {change.time, std::exchange(*place, added), change.is_present};

  std::uint32_t last = added;
  while (last != kNoLink && links_[last].time > horizon_) last = links_[last].earlier;
  if (last != kNoLink) drop_from(links_[last].earlier);
}

void ObjectStates::drop_from(std::uint32_t& link) {
  while (link != kNoLink) {
    const std::uint32_t dropped = std::exchange(link, links_[link].earlier);
    links_[dropped].earlier = std::exchange(unused_, dropped);
  }
}

void ObjectStates::begin_tick(double horizon, double start) {
  tick_start_ = start;
  broken_for_shot_.clear();
  horizon_ = horizon;
  recent_.clear();
}

std::vector<ObjectId> ObjectStates::absent() const {
  std::vector<ObjectId> objects;
  if (links_.empty()) return objects;
  for (std::size_t object = 0; object < latest_.size(); ++object) {
    const std::uint32_t link = latest_[object];
    if (link != kNoLink && !links_[link].is_present) objects.push_back(id_at<ObjectId>(object));
  }
  return objects;
}

std::vector<ObjectChange> ObjectStates::history() const {
  std::vector<ObjectChange> changes;
  for (std::size_t object = latest_.size(); object-- > 0;) {
    for (std::uint32_t at = latest_[object]; at != kNoLink; at = links_[at].earlier) {
      changes.push_back({id_at<ObjectId>(object), links_[at].is_present, links_[at].time});
    }
  }
  std::ranges::reverse(changes);
  return changes;
}

}  // namespace truearc
