#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "protocol/messages/messages.hpp"
#include "protocol/transport/channel.hpp"
#include "sim/match/quantised_pose.hpp"

/// Targets' poses as they are replicated. Server and client hold the same whole numbers and
/// make the same keyframes of them, so the server knows what a shooter saw.
namespace truearc {

/// The most targets that one client follows.
inline constexpr std::size_t kMaxTracks = 512;

/// The furthest that a client's view should stay behind its newest keyframe. The server allows for
/// it.
inline Duration max_view_delay(int keyframe_rate) {
  return tick_end(4, keyframe_rate) + std::chrono::milliseconds{50};
}

/// The yaw is in degrees.
QuantisedPose quantise(const Vec3& eye, double yaw);
/// The delta from one place to another, turning the short way round.
QuantisedPose delta_between(const QuantisedPose& from, const QuantisedPose& to);

/// A change as it goes on the wire, but for its slot. Packed once, it serves every client.
class PackedChange {
 public:
  PackedChange() = default;
  explicit PackedChange(const TrackChange& change);

  /// The most that it takes of a message, in any slot.
  [[nodiscard]] std::size_t max_bytes() const { return kMaxHeadBytes + size_; }

 private:
  friend class PoseFrameWriter;
  static constexpr std::size_t kMaxHeadBytes = 2;

  std::uint8_t kind_ = 0;
  std::uint8_t size_ = 0;
  std::array<std::byte, 50> body_{};  ///< Ten numbers of five bytes, at most.
};

/// Writes one message of a pose frame.
class PoseFrameWriter {
 public:
  explicit PoseFrameWriter(std::int64_t keyframe);

  [[nodiscard]] bool has_space_for(const PackedChange& change) const {
    return size_ + change.max_bytes() <= kMaxMessageBytes;
  }
  /// Slots must rise, and there must be space.
  void add(std::size_t slot, const PackedChange& change);
  [[nodiscard]] Bytes finish(bool is_last);

 private:
  /// The margin lets each change be copied whole, which is quicker than minding its size.
  std::array<std::byte, kMaxMessageBytes + sizeof(PackedChange)> bytes_;
  std::size_t size_ = 0;
  std::size_t next_slot_ = 0;
};

}  // namespace truearc
