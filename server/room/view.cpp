#include "server/room/view.hpp"

#include <algorithm>

namespace truearc {
namespace {

// Shares of the distance. A state's is drawn between the least and 1.
constexpr double kEventCost = 0.1;
constexpr double kLeastStateCost = 0.05;

Sighting sighting_of(const Event& event) {
  Sighting sighting{event.tag, event.kind, std::nullopt, event.motion.position,
                    event.motion.velocity};
  if (event.contact) {
    if (event.contact->material != kNoMaterial) sighting.material = event.contact->material;
    sighting.vector = event.contact->normal;
  }
  return sighting;
}

}  // namespace

void View::rank(const Scene& scene, TargetId viewer, const Vec3& eye, std::size_t limit) {
  scene_ = &scene;
  items_.clear();
  next_ = 0;
  std::uint32_t index = 0;
  for (const Event& event : scene.events) {
    // Its own events reach it reliably. A blast on someone else shows only as its detonation.
    if (event.tag.shooter != viewer && event.harm.target != viewer &&
        event.kind != EventKind::kBlast) {
      items_.push_back({distance(event.motion.position, eye) * kEventCost, index});
    }
    ++index;
  }
  unseen_events_ = items_.size();
  for (const auto& [tag, motion] : scene.states) {
    const double chance = random_.between(kLeastStateCost, 1);
    items_.push_back(
        {tag.shooter == viewer ? -chance : distance(motion.position, eye) * chance, index++});
  }
  const auto kept = items_.begin() + static_cast<std::ptrdiff_t>(std::min(limit, items_.size()));
  std::nth_element(items_.begin(), kept, items_.end());
  items_.erase(kept, items_.end());
  std::sort(items_.begin(), items_.end());
}

void View::fill(Snapshot& snapshot, std::size_t bytes) {
  for (; !empty(); ++next_) {
    const std::size_t index = items_[next_].index;
    const bool is_event = index < scene_->events.size();
    const std::size_t size = is_event ? Snapshot::kSightingBytes : Snapshot::kStateBytes;
    if (size > bytes) return;
    bytes -= size;
    if (is_event) {
      snapshot.sightings.push_back(sighting_of(scene_->events[index]));
      --unseen_events_;
    } else {
      const auto& [tag, motion] = scene_->states[index - scene_->events.size()];
      snapshot.states.push_back({tag, motion.position, motion.velocity});
    }
  }
}

}  // namespace truearc
