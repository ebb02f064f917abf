// The part of a saved state that holds targets and objects.

#include <algorithm>

#include "sim/math/state_io.hpp"
#include "sim/world/object_states.hpp"
#include "sim/world/targets.hpp"

namespace truearc {

auto fields_of(MaybeConst<Part> auto& part) {
  return std::tie(part.name, part.shape.from, part.shape.to, part.shape.radius, part.material);
}
auto fields_of(MaybeConst<Body> auto& body) { return std::tie(body.parts, body.mass); }
auto fields_of(MaybeConst<PoseKey> auto& key) {
  return std::tie(key.time, key.position, key.rotation, key.is_teleport);
}
auto fields_of(MaybeConst<ObjectChange> auto& change) {
  return std::tie(change.object, change.is_present, change.time);
}

void Target::save(StateWriter& out) const {
  out(id_, body_);
  out.list(keys());
  out(team, arrival_, last_teleport_);
}

Target Target::restored(StateReader& in, std::size_t materials) {
  const auto id = in.next<TargetId>();
  auto body = in.next<Body>();
  auto keys = in.next<std::vector<PoseKey>>();
  StateReader::require(is_valid(body, materials), "a target's body is out of range");
  const auto is_sound = [](const PoseKey& key) { return is_valid(key); };
  const auto is_not_before = [](const PoseKey& a, const PoseKey& b) { return a.time >= b.time; };
  StateReader::require(!keys.empty() && keys.size() <= kMaxPoseKeys &&
                           std::ranges::all_of(keys, is_sound) &&
                           std::ranges::adjacent_find(keys, is_not_before) == keys.end(),
                       "a target's poses are out of range or out of order");
  Target target(id, std::move(body), keys.front());
  // `add_pose` would normalise the rotations again, which can change their last bits.
  target.keys_ = std::move(keys);
  for (const PoseKey& key : target.keys_) target.trail_.add(key.position);
  in(target.team, target.arrival_, target.last_teleport_);
  return target;
}

void Targets::save(StateWriter& out) const {
  out.count(targets_.size());
  for (const auto& [id, target] : targets_) target.save(out);
}

void Targets::restore(StateReader& in, std::size_t materials) {
  for (std::size_t left = in.count(kMaxTargets); left > 0; --left) {
    StateReader::require(add(Target::restored(in, materials)), "two targets share an id");
  }
}

void ObjectStates::save(StateWriter& out) const {
  out(history_, recent_, broken_for_viewer_, horizon_, tick_start_);
}

void ObjectStates::restore(StateReader& in, std::size_t objects) {
  in(history_, recent_, broken_for_viewer_, horizon_, tick_start_);
  const auto is_known = [objects](const ObjectChange& c) { return raw(c.object) < objects; };
  const auto order = [](const ObjectChange& c) { return std::pair(c.object, c.time); };
  StateReader::require(
      std::ranges::all_of(history_, is_known) && std::ranges::all_of(recent_, is_known) &&
          std::ranges::is_sorted(history_, {}, order) && std::ranges::is_sorted(broken_for_viewer_),
      "the objects' changes are out of range or out of order");
}

}  // namespace truearc
