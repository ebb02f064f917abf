#pragma once

#include "protocol/messages/messages.hpp"
#include "sim/math/bytes.hpp"

namespace truearc {

/// In metres, on each axis, for a posture's `camera`.
inline constexpr double kMaxCameraOffset = 1000;

inline bool is_tilted(const Posture& posture) { return posture.pitch != 0 || posture.roll != 0; }
Quaternion rotation_of(const Pose& pose);
/// Gives a pose the yaw, pitch and roll of a rotation, which must not be zero.
void turn(Pose& pose, const Quaternion& rotation);

/// Whether every number is finite and within what a message can carry.
bool is_in_range(const Posture& posture);
/// The posture that a message gives back for one that is in range.
Posture rounded(const Posture& posture);

/// Packs the postures of a list of poses, from the last one back. Each is stored as its differences
/// from the one before, so a walk takes 3 to 5 bytes a pose.
class PosturePacker {
 public:
  /// It holds at least three postures of any kind.
  static constexpr std::size_t kMaxBytes = 440;

  /// It is full at `space` bytes, or at kMaxBytes if that is less.
  explicit PosturePacker(std::size_t space = kMaxBytes) : space_(std::min(space, kMaxBytes)) {}

  /// Returns false, and adds nothing, if it is full. A posture that is out of range is taken as at
  /// rest.
  bool add(const Posture& posture);
  /// It ends with the last posture that differs from the one before, since a reader repeats that.
  /// So it is empty while every posture is at rest.
  [[nodiscard]] Bytes bytes() const { return std::span(bytes_).first(needed_size_); }

 private:
  std::size_t space_;
  std::array<std::int64_t, 64> last_{};
  std::array<std::byte, 2 * kMaxBytes> bytes_{};
  std::size_t size_ = 0;
  std::size_t needed_size_ = 0;
};

/// Reads what a PosturePacker wrote. Past the end, it repeats the last posture.
class PostureReader {
 public:
  explicit PostureReader(Bytes bytes) : reader_(bytes) {}

  const Posture& next();
  [[nodiscard]] bool ok() const { return ok_ && reader_.ok(); }

 private:
  ByteReader reader_;
  std::array<std::int64_t, 64> numbers_{};
  Posture posture_;
  bool ok_ = true;
};

/// A phase within its clip, which starts over after `length` seconds.
double phase_within(double phase, double length);
/// The shortest way from one phase to another in such a clip, forward or back.
double phase_step(double from, double to, double length);

/// A clip's phase in an animation, if it has any weight there.
std::optional<double> phase_in(const Animation& animation, ClipId clip);
/// How much of an animation one clip is, from 0 to 1.
double weight_of(const Animation& animation, ClipId clip);

/// The animation that is `share` of the way from one to another, as near as two clips can show it.
/// `clip_length(id)` gives a clip's seconds.
Animation animation_between(const Animation& from, const Animation& to, double share,
                            const std::function<double(ClipId)>& clip_length);

}  // namespace truearc
