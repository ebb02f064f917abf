#include "protocol/messages/posture.hpp"

#include <algorithm>

#include "protocol/messages/varint.hpp"
#include "sim/match/quantised_pose.hpp"

namespace truearc {
namespace {

// A client's posture has the numbers of any other, and then those of its camera.
constexpr std::size_t kCameraPlace = kPostureNumbers;
constexpr std::size_t kPackedNumbers = kCameraPlace + 3;
using PackedNumbers = std::array<std::int64_t, 64>;
static_assert(kPackedNumbers <= PackedNumbers().size());

PackedNumbers packed_numbers_of(const Posture& posture) {
  PackedNumbers numbers{};
  if (posture == Posture{} || !is_in_range(posture)) return numbers;
  std::ranges::copy(numbers_of(quantise(posture.animation, posture.pitch, posture.roll)),
                    numbers.begin());
  for (int axis = 0; axis < 3; ++axis) {
    numbers[kCameraPlace + axis] =
        static_cast<std::int64_t>(std::floor(posture.camera[axis] * kStepsPerMetre + 0.5));
  }
  return numbers;
}

Posture unpacked(const PackedNumbers& numbers) {
  PostureNumbers common;
  std::copy_n(numbers.begin(), common.size(), common.begin());
  const QuantisedPosture posture = posture_of(common);
  return {animation_of(posture), degrees_of(posture.pitch), degrees_of(posture.roll),
          eye_of({numbers[kCameraPlace], numbers[kCameraPlace + 1], numbers[kCameraPlace + 2]})};
}

}  // namespace

Quaternion rotation_of(const Pose& pose) {
  return rotation_of(EulerAngles{pose.yaw, pose.posture.pitch, pose.posture.roll});
}

void turn(Pose& pose, const Quaternion& rotation) {
  const auto [yaw, pitch, roll] = euler_angles_of(rotation);
  std::tie(pose.yaw, pose.posture.pitch, pose.posture.roll) = std::tie(yaw, pitch, roll);
}

bool is_in_range(const Posture& posture) {
  return is_valid(Keyframe{.animation = posture.animation}) &&
         std::abs(posture.pitch) <= kMaxJointAngle && std::abs(posture.roll) <= kMaxJointAngle &&
         is_within(posture.camera, kMaxCameraOffset);
}

Posture rounded(const Posture& posture) { return unpacked(packed_numbers_of(posture)); }

bool PosturePacker::add(const Posture& posture) {
  const PackedNumbers numbers = packed_numbers_of(posture);
  ByteWriter writer{std::span(bytes_).subspan(size_)};
  std::byte& count = writer.claim(1)[0];
  std::uint8_t changed = 0;
  for (std::uint8_t index = 0; index < kPackedNumbers && numbers != last_; ++index) {
    if (numbers[index] == last_[index]) continue;
    writer.number(index);
    write_varint(writer, zigzag(numbers[index] - last_[index]));
    ++changed;
  }
  count = std::byte{changed};
  if (size_ + writer.written().size() > space_) return false;
  size_ += writer.written().size();
  if (changed > 0) needed_size_ = size_;
  last_ = numbers;
  return true;
}

const Posture& PostureReader::next() {
  const std::size_t changed = reader_.rest().empty() ? 0 : reader_.number<std::uint8_t>();
  for (std::size_t done = 0; done < changed && ok(); ++done) {
    const std::size_t index = reader_.number<std::uint8_t>();
    const std::uint64_t code = read_varint(reader_);
    ok_ = index < kPackedNumbers && code != UINT64_MAX;
    if (ok_) numbers_[index] += unzigzag(code);
  }
  if (changed > 0) posture_ = unpacked(numbers_);
  ok_ = ok_ && is_within(posture_.camera, kMaxCameraOffset);
  return posture_;
}

double phase_within(double phase, double length) {
  if (length == 0) return 0;
  return phase >= 0 && phase <= length ? phase : phase - length * std::floor(phase / length);
}

double phase_step(double from, double to, double length) {
  return length == 0 ? 0 : std::remainder(to - from, length);
}

std::optional<double> phase_in(const Animation& animation, ClipId clip) {
  if (animation.clip == clip && animation.blend < 1) return animation.phase;
  if (animation.to_clip == clip && animation.blend > 0) return animation.to_phase;
  return std::nullopt;
}

double weight_of(const Animation& animation, ClipId clip) {
  return (animation.clip == clip ? 1 - animation.blend : 0) +
         (animation.to_clip == clip ? animation.blend : 0);
}

Animation animation_between(const Animation& from, const Animation& to, double share,
                            const std::function<double(ClipId)>& clip_length) {
  if (from == to || share <= 0) return from;
  const auto phase_between = [&](ClipId clip, double start, double end) {
    const double length = clip_length(clip);
    return phase_within(start + phase_step(start, end, length) * share, length);
  };
  Animation between = from;
  if (from.clip == to.clip && from.to_clip == to.to_clip) {
    between.phase = phase_between(from.clip, from.phase, to.phase);
    between.to_phase = phase_between(from.to_clip, from.to_phase, to.to_phase);
    between.blend = std::lerp(from.blend, to.blend, share);
  } else {
    // The two clips that count most. A fade that ends, and goes on as a plain clip, has only those.
    const auto weight = [&](ClipId clip) {
      return std::lerp(weight_of(from, clip), weight_of(to, clip), share);
    };
    const std::array clips{from.clip, from.to_clip, to.clip, to.to_clip};
    between.clip = *std::ranges::max_element(clips, {}, weight);
    between.to_clip = *std::ranges::max_element(
        clips, {}, [&](ClipId clip) { return clip == between.clip ? -1 : weight(clip); });
    const auto phase_of = [&](ClipId clip) {
      const auto start = phase_in(from, clip);
      const auto end = phase_in(to, clip);
      return start && end ? phase_between(clip, *start, *end) : start.value_or(end.value_or(0));
    };
    between.phase = phase_of(between.clip);
    between.to_phase = phase_of(between.to_clip);
    between.blend =
        between.clip == between.to_clip
            ? 0
            : weight(between.to_clip) / (weight(between.clip) + weight(between.to_clip));
  }
  for (std::size_t joint = 0; joint < kMaxJoints; ++joint) {
    if (from.joints[joint] == to.joints[joint]) continue;
    between.joints[joint] +=
        static_cast<float>(std::remainder(to.joints[joint] - from.joints[joint], 360) * share);
  }
  return between;
}

}  // namespace truearc
