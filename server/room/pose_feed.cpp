#include "server/room/pose_feed.hpp"

#include <algorithm>
#include <utility>

namespace truearc {
namespace {

// Who is nearest changes slowly, unless somebody jumps.
constexpr int kKeysPerChoice = 8;

}  // namespace

void PoseFeed::send(const Cast& cast, const Vec3& eye, Outbox& outbox) {
  if (--keys_to_next_choice_ <= 0 || cast.has_jumps()) choose(cast, eye);
  frame_.key = cast.key();
  for (std::size_t index = 0; index < slots_.size(); ++index) {
    Slot& slot = slots_[index];
    if (slot.actor != nullptr && !slot.actor->is_in_match()) slot.actor = nullptr;
    const bool was_known = std::exchange(slot.is_known, slot.actor != nullptr);
    if (slot.actor == nullptr) {
      if (was_known) add(index, {.kind = TrackChange::Kind::kClear}, outbox);
    } else if (std::exchange(slot.is_new, false)) {
      add(index, slot.actor->introduction(), outbox);
    } else if (slot.actor->change()) {
      add(index, *slot.actor->change(), outbox);
    }
  }
  close_message(true, outbox);
}

void PoseFeed::choose(const Cast& cast, const Vec3& eye) {
  keys_to_next_choice_ = kKeysPerChoice;
  find_wanted(cast, eye);
  release_unwanted();

  std::size_t free = 0;
  for (const Wanted& wanted : wanted_) {
    if (wanted.has_slot) continue;
    while (free < slots_.size() && slots_[free].actor != nullptr) ++free;
    if (free == slots_.size()) slots_.emplace_back();
    slots_[free].actor = wanted.actor;
    slots_[free].is_new = true;
  }
}

void PoseFeed::find_wanted(const Cast& cast, const Vec3& eye) {
  wanted_.clear();
  if (cast.present().size() <= max_tracks_) {  // Then their order does not matter.
    for (const Actor* actor : cast.present()) {
      if (distance(eye, actor->movement().eye()) <= distance_) wanted_.push_back({actor});
    }
    return;
  }
  walk_.start(eye, distance_);
  walk_.add(cast.places());
  for (auto near = walk_.next(); near && wanted_.size() < max_tracks_; near = walk_.next()) {
    wanted_.push_back({cast.present()[*near]});
  }
}

void PoseFeed::release_unwanted() {
  const auto id_of = [](const Wanted& wanted) { return wanted.actor->id(); };
  std::ranges::sort(wanted_, {}, id_of);
  for (Slot& slot : slots_) {
    if (slot.actor == nullptr) continue;
    const auto found = std::ranges::lower_bound(wanted_, slot.actor->id(), {}, id_of);
    if (found != wanted_.end() && found->actor == slot.actor) {
      found->has_slot = true;
    } else {
      slot.actor = nullptr;
    }
  }
}

void PoseFeed::add(std::size_t slot, TrackChange change, Outbox& outbox) {
  if (PoseFrame::kBaseBytes + frame_bytes_ + change.max_bytes() > kMaxMessageBytes) {
    close_message(false, outbox);
  }
  change.slot = static_cast<std::uint16_t>(slot);
  frame_bytes_ += change.max_bytes();
  frame_.changes.push_back(change);
}

void PoseFeed::close_message(bool is_last, Outbox& outbox) {
  frame_.is_last = is_last;
  outbox.send_express(frame_);
  frame_.changes.clear();
  frame_bytes_ = 0;
}

}  // namespace truearc
