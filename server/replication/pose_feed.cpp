#include "server/replication/pose_feed.hpp"

#include <algorithm>
#include <utility>

#include "sim/math/filter.hpp"

namespace truearc {
namespace {

// Who is nearest changes slowly, unless somebody jumps.
constexpr int kKeyframesPerChoice = 8;

// It stands in for an empty slot's. Which slots are empty is anyone's guess, so nothing branches on
// it.
const ReplicatedPose kNoPose{};

}  // namespace

void ReplicatedPose::advance(const QuantisedPose& place, Team team, bool jumps) {
  using Kind = TrackChange::Kind;
  const Track before = track;
  track.team = team;
  if (jumps) track.place = place;
  track.delta = delta_between(track.place, place);
  introduction = PackedChange({0, jumps ? Kind::kTeleport : Kind::kSet, track});
  change.reset();
  if (jumps || track.team != before.team) {
    change = introduction;
  } else if (track.delta != before.delta) {
    TrackChange swerve{.kind = Kind::kSwerve};
    std::ranges::transform(track.delta, before.delta, swerve.track.delta.begin(), std::minus{});
    change.emplace(swerve);
  }
  track.advance();
}

void PoseFeed::send(const ShownTargets& shown, const ShownMovers& movers, const Vec3& eye,
                    Outbox& outbox) {
  for (Slot& slot : slots_)
    slot.pose = may_have(slot.pose != nullptr ? *slot.pose : kNoPose) ? slot.pose : nullptr;
  if (--keyframes_to_next_choice_ <= 0 || shown.has_jumps) {
    choose(shown, eye);
  } else if (viewer_) {
    add_revealed(shown, eye);
  }
  send_movers(movers, outbox);
  send_postures(outbox);
  send_tracks(shown.keyframe, outbox);
}

void PoseFeed::send_tracks(std::int64_t keyframe, Outbox& outbox) {
  static const PackedChange kClear({.kind = TrackChange::Kind::kClear});
  const auto has_news = [this](std::size_t index) {
    const Slot& slot = slots_[index];
    const bool is_used = slot.pose != nullptr;
    const bool swerves = (is_used ? slot.pose : &kNoPose)->change.has_value();
    return static_cast<unsigned>(swerves) | static_cast<unsigned>(slot.is_new && is_used) |
           static_cast<unsigned>(slot.is_known != is_used);
  };
  PoseFrameWriter message(keyframe);
  for_each_passing(slots_.size(), has_news, [&](std::size_t index) {
    Slot& slot = slots_[index];
    slot.is_known = slot.pose != nullptr;
    const bool is_new = std::exchange(slot.is_new, false);
    const PackedChange& news = slot.pose == nullptr ? kClear
                               : is_new             ? slot.pose->introduction
                                                    : slot.pose->change.value();
    if (!message.has_space_for(news)) {
      outbox.send_express(message.finish(false));
      message = PoseFrameWriter(keyframe);
    }
    message.add(static_cast<std::uint16_t>(index), news);
  });
  outbox.send_express(message.finish(true));
}

void PoseFeed::send_postures(Outbox& outbox) {
  const DeltaFrameWriter::Sink sink = [&outbox](Bytes message) { outbox.send_express(message); };
  DeltaFrameWriter frame(DeltaFrame::Subject::kPostures, sink);
  const auto has_news = [this](std::size_t index) {
    const Slot& slot = slots_[index];
    const bool is_used = slot.pose != nullptr;
    return static_cast<unsigned>((is_used ? slot.pose : &kNoPose)->has_posture_news) |
           (static_cast<unsigned>(is_used) & static_cast<unsigned>(slot.has_posture));
  };
  for_each_passing(slots_.size(), has_news, [&](std::size_t index) {
    Slot& slot = slots_[index];
    const DeltaTrack& posture = slot.pose->posture;
    const bool had_posture = std::exchange(slot.has_posture, !posture.is_blank());
    if (had_posture || slot.has_posture)
      frame.add(index, slot.is_new ? posture.introduction() : posture.change());
  });
  frame.finish();
}

void PoseFeed::send_movers(const ShownMovers& movers, Outbox& outbox) {
  if (std::exchange(knows_movers_, true)) {
    for (const auto& message : std::span(movers.messages).first(movers.message_count))
      outbox.send_express(message);
    return;
  }
  const DeltaFrameWriter::Sink sink = [&outbox](Bytes message) { outbox.send_express(message); };
  DeltaFrameWriter frame(DeltaFrame::Subject::kMovers, sink);
  for (std::size_t slot = 0; slot < movers.tracks.size(); ++slot) {
    if (!movers.tracks[slot].is_blank()) frame.add(slot, movers.tracks[slot].introduction());
  }
  frame.finish();
}

void PoseFeed::choose(const ShownTargets& shown, const Vec3& eye) {
  keyframes_to_next_choice_ = kKeyframesPerChoice;
  find_wanted(shown, eye);
  release_unwanted();

  std::size_t free = 0;
  for (const Wanted& wanted : wanted_) {
    if (!wanted.has_slot) add(wanted.pose, free);
  }
}

void PoseFeed::add_revealed(const ShownTargets& shown, const Vec3& eye) {
  for (const auto& [pose, viewers] : shown.revealed) {
    if (!viewers.has(*viewer_) || distance(eye, pose->eye) > distance_) continue;
    std::size_t free = 0;
    if (slots_.size() < max_tracks_ || make_space(*pose, eye)) add(pose, free);
  }
}

bool PoseFeed::make_space(const ReplicatedPose& pose, const Vec3& eye) {
  const auto square_to = [&eye](const ReplicatedPose* other) {
    return other == nullptr ? kInfinity : dot(other->eye - eye, other->eye - eye);
  };
  const auto furthest =
      std::ranges::max_element(slots_, {}, [&](const Slot& slot) { return square_to(slot.pose); });
  if (furthest == slots_.end() || square_to(furthest->pose) <= square_to(&pose)) return false;
  furthest->pose = nullptr;
  return true;
}

void PoseFeed::add(const ReplicatedPose* pose, std::size_t& free) {
  while (free < slots_.size() && slots_[free].pose != nullptr) ++free;
  if (free == slots_.size()) slots_.emplace_back();
  slots_[free].pose = pose;
  slots_[free].is_new = true;
}

void PoseFeed::find_wanted(const ShownTargets& shown, const Vec3& eye) {
  wanted_.clear();
  if (shown.poses.size() <= max_tracks_) {  // Then their order does not matter.
    for (const ReplicatedPose* pose : shown.poses) {
      if (may_have(*pose) && distance(eye, pose->eye) <= distance_) wanted_.push_back({pose});
    }
    return;
  }
  walk_.start(eye, distance_);
  walk_.add(shown.places);
  for (auto near = walk_.next(); near && wanted_.size() < max_tracks_; near = walk_.next()) {
    if (may_have(*shown.poses[*near])) wanted_.push_back({shown.poses[*near]});
  }
}

void PoseFeed::release_unwanted() {
  const auto id_of = [](const Wanted& wanted) { return wanted.pose->track.target; };
  if (!std::ranges::is_sorted(wanted_, {}, id_of)) std::ranges::sort(wanted_, {}, id_of);
  for (Slot& slot : slots_) {
    if (slot.pose == nullptr) continue;
    const auto found = std::ranges::lower_bound(wanted_, slot.pose->track.target, {}, id_of);
    if (found != wanted_.end() && found->pose == slot.pose) {
      found->has_slot = true;
    } else {
      slot.pose = nullptr;
    }
  }
}

}  // namespace truearc
