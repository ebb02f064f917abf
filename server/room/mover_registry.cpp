#include "server/room/mover_registry.hpp"

#include <algorithm>

namespace truearc {

MoverRegistry::MoverRegistry(const World& world)
    : world_(world), schedules_(world.movers().size()) {
  shown_.tracks.resize(schedules_.size());
}

std::optional<std::size_t> MoverRegistry::slot_of(ObjectId object) const {
  const std::optional<ObjectId> mover = world_.mover_of(object);
  if (!mover) return std::nullopt;
  return std::ranges::lower_bound(world_.movers(), *mover, {}, &Mover::id) -
         world_.movers().begin();
}

std::optional<Refusal> MoverRegistry::move(const MoveObjects& command) {
  if (command.time > keyframe_time_ + kObjectMoveLead) return Refusal::kBadTime;
  std::size_t moving = active_.size();
  for (const ObjectMove& move : command.moves) {
    const std::optional<std::size_t> slot = slot_of(move.object);
    if (!slot) return Refusal::kUnknownObject;
    const std::vector<ObjectPose>& ahead = schedules_[*slot].ahead;
    moving += std::ranges::binary_search(active_, *slot) ? 0 : 1;
    if (moving > kMaxMovingObjects ||
        (ahead.size() == kMaxWaitingObjectPoses && ahead.back().time < command.time))
      return Refusal::kOverloaded;
  }
  for (auto [object, pose] : command.moves) {
    const std::size_t slot = slot_of(object).value();
    auto& [from, ahead, has_moved] = schedules_[slot];
    // A keyframe is never revised, so the mover sets off from where the last one has it.
    from = ahead.empty() ? ObjectPose{keyframe_time_, from.offset, from.rotation, from.pivot}
                         : pose_between(from, ahead.front(), keyframe_time_);
    pose.time = command.time;
    ahead.erase(std::ranges::lower_bound(ahead, pose.time, {}, &ObjectPose::time), ahead.end());
    ahead.push_back(pose);
    const auto place = std::ranges::lower_bound(active_, slot);
    if (place == active_.end() || *place != slot) active_.insert(place, slot);
  }
  return std::nullopt;
}

void MoverRegistry::reset() {
  std::vector<std::size_t> away;
  for (std::size_t slot = 0; slot < schedules_.size(); ++slot) {
    auto& [from, ahead, has_moved] = schedules_[slot];
    const bool is_home = from.offset == Vec3{} && from.rotation == kNoRotation;
    if (is_home && ahead.empty() && !has_moved) continue;
    ahead.assign(1, {.time = keyframe_time_, .is_teleport = true});
    away.push_back(slot);
  }
  active_ = std::move(away);
}

ObjectPose MoverRegistry::play(Schedule& schedule, Instant time) {
  auto& [from, ahead, has_moved] = schedule;
  const auto next = std::ranges::upper_bound(ahead, time, {}, &ObjectPose::time);
  const bool jumps =
      std::any_of(ahead.begin(), next, [](const ObjectPose& pose) { return pose.is_teleport; });
  if (next != ahead.begin()) from = *(next - 1);
  ahead.erase(ahead.begin(), next);
  ObjectPose pose = ahead.empty() ? from : pose_between(from, ahead.front(), time);
  pose.is_teleport = jumps;
  return pose;
}

void MoverRegistry::commit(Instant before, Instant time, std::vector<ObjectMove>& moves) {
  keyframe_time_ = time;
  shown_.message_count = 0;
  if (active_.empty()) return;
  const DeltaFrameWriter::Sink keep = [this](Bytes message) {
    if (shown_.message_count == shown_.messages.size()) shown_.messages.emplace_back();
    shown_.messages[shown_.message_count++].assign(message.begin(), message.end());
  };
  DeltaFrameWriter frame(DeltaFrame::Subject::kMovers, keep);
  for (const std::size_t slot : active_) {
    Schedule& schedule = schedules_[slot];
    DeltaTrack& track = shown_.tracks[slot];
    const ObjectId id = world_.movers()[slot].id;
    const ObjectPose pose = play(schedule, time);
    const auto last = track.values<MoverNumbers>();
    track.follow(quantise(ObjectMove{id, pose}), mover_periods(), pose.is_teleport);
    frame.add(slot, track.change());
    const auto numbers = track.values<MoverNumbers>();
    const bool had_moved = std::exchange(schedule.has_moved, numbers != last);
    if (!schedule.has_moved) continue;
    if (!had_moved) moves.push_back({id, move_of(last, before, false).pose});
    moves.push_back(move_of(numbers, time, pose.is_teleport));
  }
  frame.finish();
  std::erase_if(active_, [this](std::size_t slot) {
    return schedules_[slot].ahead.empty() && !schedules_[slot].has_moved;
  });
}

}  // namespace truearc
