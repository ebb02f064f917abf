// The postures of targets and the poses of movers, as they are replicated.
#pragma once

#include <functional>
#include <vector>

#include "protocol/messages/messages.hpp"
#include "protocol/transport/channel.hpp"
#include "sim/match/quantised_pose.hpp"

namespace truearc {

/// A list of whole numbers, each of which changes by a steady delta at each keyframe until it is
/// told otherwise. Server and client each hold one, so a steady walk or swing costs no bytes.
class DeltaTrack {
 public:
  // On a client.
  void apply(DeltaChange::Kind kind, std::span<const DeltaNumber> numbers);
  void advance();

  /// On the server: moves on to these values, and packs what a client needs to do the same.
  void follow(std::span<const std::int64_t> values, std::span<const std::int64_t> periods,
              bool jumps);
  /// For a client that has followed it so far. Empty if that needs nothing.
  [[nodiscard]] Bytes change() const { return change_; }
  /// For any other client.
  [[nodiscard]] Bytes introduction() const;

  /// Whether every number is 0, as in a slot that has never been told anything.
  [[nodiscard]] bool is_blank() const { return numbers_.empty(); }
  [[nodiscard]] bool is_moving() const;
  template <typename Values>
  [[nodiscard]] Values values() const {
    Values all{};
    for (std::size_t i = 0; i < std::min(all.size(), numbers_.size()); ++i)
      all[i] = numbers_[i].value;
    return all;
  }

 private:
  std::vector<DeltaNumber> numbers_;  ///< By index.
  std::vector<DeltaNumber> swerves_;
  std::vector<std::byte> change_;
  std::vector<std::byte> introduction_;
};

/// Writes the changes of one keyframe as messages, of which there are none without a change.
class DeltaFrameWriter {
 public:
  using Sink = std::function<void(Bytes message)>;

  DeltaFrameWriter(DeltaFrame::Subject subject, const Sink& sink);

  /// Slots must rise. An empty change is left out.
  void add(std::size_t slot, Bytes change);
  void finish();

 private:
  const Sink& sink_;
  std::array<std::byte, kMaxMessageBytes> bytes_;
  std::size_t size_ = 1;
  std::size_t next_slot_ = 0;
};

/// A mover's pose as whole numbers. docs/protocol.md gives their order and units.
using MoverNumbers = std::array<std::int64_t, 10>;

/// `move` must be valid. Its time is not kept.
MoverNumbers quantise(const ObjectMove& move);
const MoverNumbers& mover_periods();
/// Any numbers give a valid pose.
ObjectMove move_of(const MoverNumbers& numbers, Instant time, bool is_teleport);

}  // namespace truearc
