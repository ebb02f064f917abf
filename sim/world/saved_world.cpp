// The part of a saved state that holds targets and objects.

#include <algorithm>
#include <map>

#include "sim/math/state_io.hpp"
#include "sim/world/object_states.hpp"
#include "sim/world/stored_body.hpp"
#include "sim/world/targets.hpp"
#include "sim/world/world.hpp"

namespace truearc {

auto fields_of(MaybeConst<Animation> auto& a) {
  return std::tie(a.clip, a.phase, a.to_clip, a.to_phase, a.blend, a.joints);
}
auto fields_of(MaybeConst<ObjectChange> auto& change) {
  return std::tie(change.object, change.is_present, change.time);
}

namespace {

constexpr std::uint32_t kOwnBody = UINT32_MAX;

// Most keyframes are a rigid target's, and leave out all that it has no use for.
void write_keyframe(StateWriter& out, const Keyframe& pose) {
  const Keyframe rigid{pose.time, pose.position, pose.rotation, pose.is_teleport};
  out(pose.time, pose.position, pose.rotation, pose.is_teleport, pose != rigid);
  if (pose != rigid)
    out(pose.has_wrapped_joints, pose.animation, pose.seat.vehicle, pose.seat.bone, pose.pivot);
}

Keyframe read_keyframe(StateReader& in, std::uint32_t format) {
  Keyframe pose;
  in(pose.time, pose.position, pose.rotation, pose.is_teleport);
  if (format > 1 && in.next<bool>())
    in(pose.has_wrapped_joints, pose.animation, pose.seat.vehicle, pose.seat.bone, pose.pivot);
  return pose;
}

Body read_format_1_body(StateReader& in, std::size_t materials) {
  Body body{std::vector<Part>(in.count(kMaxParts))};
  for (Part& part : body.parts) {
    Capsule capsule;
    in(part.name, capsule.from, capsule.to, capsule.radius, part.material);
    part.shape = capsule;
  }
  in(body.mass);
  StateReader::require(is_valid(body, materials), "a target's body is out of range");
  return body;
}

Body read_saved_body(StateReader& in, std::span<const Body> known, std::size_t materials) {
  const auto index = in.next<std::uint32_t>();
  if (index == kOwnBody) return read_body(in, materials);
  StateReader::require(index < known.size(), "a target's body is not the game's");
  Body body = known[index];
  in(body.mass);
  StateReader::require(is_valid(body, materials), "a target's mass is out of range");
  return body;
}

std::vector<ObjectChange> migrated(std::span<const ObjectChange> changes, const World& world,
                                   const SavedLevel& saved) {
  std::vector<ObjectChange> today;
  for (const ObjectChange& change : changes) {
    const std::optional<ObjectId> object = saved.object(change.object);
    if (!object) continue;
    const auto add = [&](ObjectId id) { today.push_back({id, change.is_present, change.time}); };
    // Format 1 knew no pieces, so a change to an object was a change to all of it.
    saved.format == 1 ? world.objects().for_each_in(*object, add) : add(*object);
  }
  return today;
}

}  // namespace

SavedLevel SavedLevel::of(const World& world, std::uint32_t format) {
  return {format, format == 1 ? world.mesh().objects.size() : world.objects().size()};
}

// The n-th object of a name in the old list is the n-th of that name today.
SavedLevel SavedLevel::read_differently(const World& world, std::span<const std::string> names) {
  const std::vector<std::string>& today = world.mesh().objects;
  std::multimap<std::string_view, ObjectId> unclaimed;
  for (std::size_t index = 0; index < today.size(); ++index) {
    unclaimed.emplace(today[index], id_at<ObjectId>(index));
  }
  SavedLevel level{.format = 1, .objects = names.size(), .has_other_triangles = true};
  for (const std::string& name : names) {
    const auto found = unclaimed.lower_bound(name);
    const bool is_there = found != unclaimed.end() && found->first == name;
    level.ids_today.push_back(is_there ? std::optional(found->second) : std::nullopt);
    if (is_there) unclaimed.erase(found);
  }
  return level;
}

std::optional<ObjectId> SavedLevel::object(ObjectId saved) const {
  StateReader::require(raw(saved) < objects, "an object is out of range");
  return has_other_triangles ? ids_today[raw(saved)] : saved;
}

void Target::save(StateWriter& out) const {
  out.count(keys().size());
  for (const Key& key : keys()) write_keyframe(out, key.pose);
  out(team, arrival_, last_teleport_, departure_, keys().front().still_since, has_been_animated_);
}

void Target::restore(StateReader& in, std::uint32_t format) {
  std::vector<Keyframe> keyframes;
  for (std::size_t left = in.count(kMaxKeyframes); left > 0; --left)
    keyframes.push_back(read_keyframe(in, format));
  const auto is_sound = [this](const Keyframe& keyframe) {
    return is_valid(keyframe) && (is_mover_ ? !keyframe.seat.is_taken() : keyframe.pivot == Vec3{});
  };
  const auto is_not_before = [](const Keyframe& a, const Keyframe& b) { return a.time >= b.time; };
  StateReader::require(!keyframes.empty() && std::ranges::all_of(keyframes, is_sound) &&
                           std::ranges::adjacent_find(keyframes, is_not_before) == keyframes.end(),
                       "a target's poses are out of range or out of order");
  stand_at(keyframes.front());
  in(team, arrival_, last_teleport_);
  if (format > 1) {
    in(departure_, keys_.front().still_since);
    has_been_animated_ = in.next<bool>() || has_been_animated_;
  }
  for (const Keyframe& keyframe : std::span(keyframes).subspan(1)) push(keyframe);
}

void Targets::save(StateWriter& out, std::span<const Body> known) const {
  out.count(targets_.size());
  for (const auto& [id, target] : targets_) {
    out(id);
    if (!target.is_mover()) {
      const Body& body = target.body();
      const auto same = std::ranges::find_if(known, [&](const Body& other) {
        return other.name == body.name && other.parts == body.parts &&
               other.skeleton == body.skeleton && other.is_obstacle == body.is_obstacle;
      });
      out(same == known.end() ? kOwnBody : static_cast<std::uint32_t>(same - known.begin()));
      same == known.end() ? write_body(out, body) : out(body.mass);
    }
    target.save(out);
  }
  out(present_, obstacles_still_since_, vacated_);
}

void Targets::restore(StateReader& in, std::span<const Body> known, std::size_t materials,
                      std::uint32_t format) {
  const Targets movers = std::exchange(*this, {});
  for (std::size_t left = in.count(kMaxTargets); left > 0; --left) {
    const auto id = in.next<TargetId>();
    StateReader::require(movers.empty() || movers.find(id) != nullptr,
                         "a mover is not the level's");
    Target target = !movers.empty() ? *movers.find(id)
                                    : Target(id,
                                             format == 1 ? read_format_1_body(in, materials)
                                                         : read_saved_body(in, known, materials),
                                             {});
    target.restore(in, format);
    StateReader::require(add(std::move(target)), "two targets share an id");
  }
  StateReader::require(targets_.size() >= movers.targets_.size(), "a mover is missing");
  for (const auto& [id, target] : targets_) {
    for (const Target::Key& key : target.keys_between(-kInfinity, kInfinity))
      note_seat(target, key.pose.seat);
  }
  if (format > 1) in(present_, obstacles_still_since_, vacated_);
  StateReader::require(std::isfinite(present_), "its time is out of range");
}

void ObjectStates::save(StateWriter& out) const {
  out(history(), recent_, broken_for_shot_, horizon_, tick_start_);
}

void ObjectStates::restore(StateReader& in, const World& world, const SavedLevel& saved) {
  std::vector<ObjectChange> history;
  std::vector<ObjectChange> recent;
  in(history, recent, broken_for_shot_, horizon_, tick_start_);
  const auto order = [](const ObjectChange& c) { return std::pair(c.object, c.time); };
  StateReader::require(
      std::ranges::is_sorted(history, {}, order) && std::ranges::is_sorted(broken_for_shot_),
      "the objects' changes are out of order");
  history = migrated(history, world, saved);
  for (const ObjectChange& change : history) drop_from(latest_[raw(change.object)]);
  // Nothing is forgotten here, so that the state saves as the same bytes again.
  const double horizon = std::exchange(horizon_, -kInfinity);
  for (const ObjectChange& change : history) record(change);
  horizon_ = horizon;
  recent_ = migrated(recent, world, saved);
}

}  // namespace truearc
