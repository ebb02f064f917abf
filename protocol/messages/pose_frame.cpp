#include "protocol/messages/pose_frame.hpp"

#include <cstring>

#include "protocol/messages/varint.hpp"
#include "protocol/messages/wire.hpp"

namespace truearc {
namespace {

using Kind = TrackChange::Kind;

constexpr std::size_t kYaw = 3;
constexpr auto kMaxPlace = static_cast<std::int64_t>(kMaxCoordinate * kStepsPerMetre);
// From one side of the world to the other and back again, which is the sharpest swerve.
constexpr std::int64_t kMaxNumber = 4 * kMaxPlace;
// Two years at the highest rate.
constexpr std::uint64_t kMaxKeyframe = (std::uint64_t{1} << 34U) - 1;

// On the wire, a swerve whose four numbers each fit four bits is a kind of its own. Steady walking
// gives those, by rounding alone.
constexpr unsigned kNudge = 4;
constexpr unsigned kKindBits = 3;
constexpr unsigned kNibble = 0xf;
constexpr std::size_t kUsualChangeBytes = 3;

std::int64_t nearest(double value) { return static_cast<std::int64_t>(std::floor(value + 0.5)); }

/// Into [-half a revolution, half a revolution).
std::int64_t wrapped(std::int64_t yaw) {
  return ((yaw + kStepsPerRevolution / 2) & (kStepsPerRevolution - 1)) - kStepsPerRevolution / 2;
}

bool is_nudge(const TrackChange& change) {
  std::uint64_t bits = 0;
  for (const std::int64_t number : change.track.delta) bits |= zigzag(number);
  return change.kind == Kind::kSwerve && bits <= kNibble;
}

void write(ByteWriter& writer, const QuantisedPose& numbers) {
  for (const std::int64_t number : numbers) write_varint(writer, zigzag(number));
}

void write(ByteWriter& writer, const TrackChange& change) {
  const Track& track = change.track;
  if (is_nudge(change)) {
    std::uint64_t nibbles = 0;
    for (std::size_t i = 0; i < 4; ++i) nibbles |= zigzag(track.delta[i]) << (4 * i);
    return writer.number(nibbles, 2);
  }
  if (change.kind == Kind::kClear) return;
  if (change.kind != Kind::kSwerve) {
    write_varint(writer, raw(track.target));
    write_varint(writer, raw(track.team));
    write(writer, track.place);
  }
  write(writer, track.delta);
}

class FrameReader {
 public:
  explicit FrameReader(Bytes bytes) : reader_(bytes) {}

  std::optional<PoseFrame> read() {
    const std::uint64_t head = varint(2 * kMaxKeyframe + 1);
    PoseFrame frame{static_cast<std::int64_t>(head / 2), head % 2 == 1};
    frame.changes.reserve(std::min(reader_.rest().size() / kUsualChangeBytes, kMaxTracks));
    for (std::size_t slot = 0; reader_.ok() && !reader_.rest().empty(); ++slot) {
      const std::uint64_t code = varint(kMaxTracks << kKindBits);
      slot += code >> kKindBits;
      if (slot >= kMaxTracks) return std::nullopt;
      read_change(frame.changes.emplace_back(), slot, code % (1U << kKindBits));
    }
    check_.require(reader_.ok());
    return check_.result(std::move(frame));
  }

 private:
  std::uint64_t varint(std::uint64_t max) {
    const std::uint64_t value = read_varint(reader_);
    check_.require(value <= max);
    return value;
  }

  QuantisedPose quantised_pose() {
    QuantisedPose numbers{};
    for (std::int64_t& number : numbers) number = unzigzag(varint(zigzag(kMaxNumber)));
    return numbers;
  }

  void read_change(TrackChange& change, std::size_t slot, std::uint64_t kind) {
    check_.require(kind <= kNudge);
    change.slot = static_cast<std::uint16_t>(slot);
    change.kind = static_cast<Kind>(kind % kNudge);
    Track& track = change.track;
    if (kind == kNudge) {
      const unsigned nibbles = reader_.number<std::uint16_t>();
#pragma GCC unroll 4
      for (std::size_t i = 0; i < 4; ++i) track.delta[i] = unzigzag(nibbles >> (4 * i) & kNibble);
    } else if (change.kind == Kind::kSwerve) {
      track.delta = quantised_pose();
    } else if (change.kind != Kind::kClear) {
      track = {static_cast<TargetId>(varint(raw(kNobody) - 1)),
               static_cast<Team>(varint(UINT16_MAX)), quantised_pose(), quantised_pose()};
    }
  }

  ByteReader reader_;
  FieldChecker check_;
};

}  // namespace

QuantisedPose quantise(const Vec3& eye, double yaw) {
  const Vec3 units = eye * kStepsPerMetre;
  return {nearest(units.x), nearest(units.y), nearest(units.z), quantised_angle(yaw)};
}

QuantisedPose delta_between(const QuantisedPose& from, const QuantisedPose& to) {
  return {to[0] - from[0], to[1] - from[1], to[2] - from[2], wrapped(to[kYaw] - from[kYaw])};
}

void Track::advance() {
#pragma GCC unroll 4
  for (std::int64_t& number : delta) number = std::clamp(number, -kMaxNumber, kMaxNumber);
#pragma GCC unroll 3
  for (std::size_t i = 0; i < kYaw; ++i)
    place[i] = std::clamp(place[i] + delta[i], -kMaxPlace, kMaxPlace);
  place[kYaw] = wrapped(place[kYaw] + delta[kYaw]);
}

PackedChange::PackedChange(const TrackChange& change)
    : kind_(is_nudge(change) ? kNudge : raw(change.kind)) {
  ByteWriter writer(body_);
  write(writer, change);
  size_ = static_cast<std::uint8_t>(writer.written().size());
}

PoseFrameWriter::PoseFrameWriter(std::int64_t keyframe) {
  ByteWriter writer(bytes_);
  writer.bytes({&kPoseFrameMark, 1});
  write_varint(writer, 2 * keyframe);
  size_ = writer.written().size();
}

void PoseFrameWriter::add(std::size_t slot, const PackedChange& change) {
  ensure(has_space_for(change) && slot >= next_slot_ && slot < kMaxTracks,
         "a change fits its frame");
  ByteWriter head{std::span(bytes_).subspan(size_)};
  write_varint(head, (slot - next_slot_) << kKindBits | change.kind_);
  size_ += head.written().size();
  std::memcpy(&bytes_[size_], change.body_.data(), change.body_.size());
  size_ += change.size_;
  next_slot_ = slot + 1;
}

Bytes PoseFrameWriter::finish(bool is_last) {
  if (is_last) bytes_[1] |= std::byte{1};  // The lowest bit of the number that holds the keyframe.
  return std::span(bytes_).first(size_);
}

Bytes Encoder::encode(const PoseFrame& frame) {
  PoseFrameWriter message(frame.keyframe);
  for (const TrackChange& change : frame.changes) message.add(change.slot, PackedChange(change));
  ByteWriter writer(builder_->packed);
  writer.bytes(message.finish(frame.is_last));
  return writer.written();
}

std::optional<PoseFrame> decode_pose_frame(Bytes bytes) {
  return bytes.size() <= kMaxPayloadBytes ? FrameReader(bytes.subspan(1)).read() : std::nullopt;
}

}  // namespace truearc
