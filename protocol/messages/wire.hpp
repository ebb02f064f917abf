#pragma once

// What the codec's sources share. It pulls in FlatBuffers, so no public header includes it.

#include <algorithm>
#include <array>

#include <common_generated.h>
#include <flatbuffers/flatbuffers.h>

#include "protocol/messages/codec.hpp"
#include "protocol/messages/pose_frame.hpp"
#include "protocol/transport/packet.hpp"

namespace truearc {

struct Encoder::Builder : flatbuffers::FlatBufferBuilder {
  /// Empties the builder for the next message.
  Builder& fresh() {
    Clear();
    return *this;
  }

  template <typename Root>
  Bytes finish(flatbuffers::Offset<Root> root) {
    Finish(root);
    return std::as_bytes(std::span(GetBufferPointer(), GetSize()));
  }

  /// For the messages that are too small and frequent to carry a table.
  std::array<std::byte, kMaxPayloadBytes> packed{};
};

/// A table's root offset is a multiple of 4, so an odd first byte marks a packed message.
inline constexpr std::byte kPoseFrameMark{3};
inline constexpr std::byte kPackedEventsMark{11};
inline constexpr std::byte kPosturesMark{15};
inline constexpr std::byte kMoversMark{17};
inline constexpr std::byte kGameMessagesMark{21};
inline constexpr std::byte kPackedBulletinMark{23};
std::optional<Events> decode_packed_events(Bytes bytes);
std::optional<PoseFrame> decode_pose_frame(Bytes bytes);
std::optional<DeltaFrame> decode_delta_frame(Bytes bytes);
std::optional<Bulletin> decode_bulletin(Bytes bytes);
std::optional<GameMessages> decode_game_messages(Bytes bytes);

class FieldChecker;
void write_record(ByteWriter& writer, const BulletinRecord& record);
/// There must be a byte left. Gives nothing for a record of an unknown kind.
std::optional<BulletinRecord> read_record(ByteReader& reader, FieldChecker& check);

inline auto write_weapons(flatbuffers::FlatBufferBuilder& builder,
                          const std::vector<WeaponId>& ids) {
  return builder.CreateVector<std::uint16_t>(ids.size(),
                                             [&](std::size_t i) { return raw(ids[i]); });
}

inline wire::Vec3f to_floats(const Vec3& v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}
inline wire::Vec3d to_doubles(const Vec3& v) { return {v.x, v.y, v.z}; }
inline Vec3 from_wire(const wire::Vec3f& v) { return {v.x(), v.y(), v.z()}; }
inline Vec3 from_wire(const wire::Vec3d& v) { return {v.x(), v.y(), v.z()}; }

/// Our enumerations have the schema's numbers. One from a later server is kept as it came.
template <typename Ours, typename Theirs>
requires std::is_enum_v<Theirs> Ours from_wire(Theirs value) { return static_cast<Ours>(value); }

inline flatbuffers::Offset<wire::Launch> write_launch(flatbuffers::FlatBufferBuilder& builder,
                                                      const Launch& launch) {
  const wire::Vec3f eye = to_floats(launch.from);
  const wire::Vec3f direction = to_floats(launch.direction);
  const wire::Vec3f velocity = to_floats(launch.shooter_velocity);
  return wire::CreateLaunch(builder, raw(launch.weapon), &eye, &direction, &velocity,
                            static_cast<float>(launch.power), static_cast<float>(launch.cook),
                            raw(launch.lock));
}

inline Launch from_wire(const wire::Launch& launch) {
  const wire::Vec3f* velocity = launch.shooter_velocity();
  return {WeaponId{launch.weapon()},
          from_wire(*launch.eye()),
          from_wire(*launch.direction()),
          velocity == nullptr ? Vec3{} : from_wire(*velocity),
          launch.power(),
          launch.cook(),
          TargetId{launch.lock()}};
}

inline auto write_piece(flatbuffers::FlatBufferBuilder& builder, const CheckpointPiece& piece) {
  const auto bytes = builder.CreateVector(reinterpret_cast<const std::uint8_t*>(piece.bytes.data()),
                                          piece.bytes.size());
  return wire::CreateCheckpointPiece(builder, raw(piece.request), piece.serials.event,
                                     piece.serials.message, piece.size, piece.offset, bytes);
}

/// A message copied to where its fields are aligned, and verified.
template <typename Root>
class Verified {
 public:
  explicit Verified(Bytes bytes) {
    constexpr flatbuffers::uoffset_t kMaxDepth = 6;
    constexpr flatbuffers::uoffset_t kMaxTables = 32;
    if (bytes.size() > bytes_.size()) return;
    ByteWriter(bytes_).bytes(bytes);
    flatbuffers::Verifier verifier(reinterpret_cast<const std::uint8_t*>(bytes_.data()),
                                   bytes.size(), kMaxDepth, kMaxTables);
    is_valid_ = verifier.VerifyBuffer<Root>(nullptr);
  }

  /// Null unless it is valid and has a body.
  [[nodiscard]] const Root* root() const {
    const Root* root = is_valid_ ? flatbuffers::GetRoot<Root>(bytes_.data()) : nullptr;
    return root != nullptr && root->body() != nullptr ? root : nullptr;
  }

 private:
  alignas(8) std::array<std::byte, kMaxPayloadBytes> bytes_;  ///< Unset beyond the message.
  bool is_valid_ = false;
};

/// Converts fields and remembers whether all were in range, so a reader can check once at the end.
class FieldChecker {
 public:
  void require(bool holds) { ok_ = ok_ && holds; }

  double number(double value, double min, double max) {
    require(value >= min && value <= max);
    return value;
  }

  template <typename WireVector>
  Vec3 vector(const WireVector& wire, double limit = DBL_MAX) {
    const Vec3 value = from_wire(wire);
    require(is_within(value, limit));
    return value;
  }

  /// Returns whether a list's items may be read. The verifier checks a vector's alignment only as
  /// far as its 4-byte length.
  template <typename Element>
  bool alignment(const flatbuffers::Vector<Element>& list) {
    using Item = std::remove_pointer_t<decltype(list.Get(0))>;
    const bool is_aligned =
        list.size() == 0 || reinterpret_cast<std::uintptr_t>(list.Data()) % alignof(Item) == 0;
    require(is_aligned);
    return is_aligned;
  }

  Instant time(std::int64_t nanoseconds) {
    require(nanoseconds >= -kMaxWireTime.count() && nanoseconds <= kMaxWireTime.count());
    return Instant{nanoseconds};
  }

  /// Where -1 stands for none.
  std::optional<Instant> optional_time(std::int64_t nanoseconds) {
    return nanoseconds == -1 ? std::nullopt : std::optional(time(nanoseconds));
  }

  /// An age is added to its launch time, and the sum must not overflow.
  void event_times(const Events& events) {
    if (events.launch_times.empty()) return;
    for (const Event& event : events.events) number(event.motion.age, 0, to_seconds(kMaxWireTime));
  }

  /// Where -1 stands for the weapon's own.
  std::optional<float> spread(float degrees) {
    require(degrees == -1 || (degrees >= 0 && degrees <= kMaxSpread));
    return degrees == -1 ? std::nullopt : std::optional(degrees);
  }

  CheckpointPiece piece(const wire::CheckpointPiece& wire) {
    const Bytes bytes = std::as_bytes(std::span(wire.bytes()->data(), wire.bytes()->size()));
    require(wire.size() <= kMaxCheckpointBytes && wire.offset() + bytes.size() <= wire.size());
    return {RequestId{wire.request()},
            {wire.event_serial(), wire.message_serial()},
            wire.size(),
            wire.offset(),
            {bytes.begin(), bytes.end()}};
  }

  std::vector<WeaponId> weapons(const flatbuffers::Vector<std::uint16_t>& list) {
    require(list.size() <= kMaxWeapons);
    std::vector<WeaponId> ids;
    for (const std::uint16_t id : list) ids.push_back(WeaponId{id});
    return ids;
  }

  template <typename Message>
  [[nodiscard]] std::optional<Message> result(Message message) const {
    return ok_ ? std::optional<Message>(std::move(message)) : std::nullopt;
  }

 private:
  bool ok_ = true;
};

}  // namespace truearc
