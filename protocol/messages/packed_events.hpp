#pragma once

#include <array>
#include <cstdint>

#include "protocol/transport/channel.hpp"
#include "sim/flight/event.hpp"

/// The packed form of `Events`. It keeps every bit, and leaves out each field that an earlier event
/// of the message has. docs/protocol.md gives the layout.
namespace truearc {

/// What the fields of a message's next event are compared with.
struct EventContext {
  using Ids = std::array<std::uint32_t, 8>;
  using Numbers = std::array<std::uint64_t, 16>;  ///< The bits of its doubles.
  static constexpr std::size_t kKinds = 16;

  Ids ids{};
  Numbers numbers{};
  std::optional<Instant> launch_time;
  std::uint32_t kinds_seen = 0;  ///< A bit for each of `numbers_by_kind` that is in use.
  std::array<Numbers, kKinds> numbers_by_kind{};

  /// Zeros, for the message's first of that kind.
  Numbers& last_of(EventKind kind);
};

/// Writes messages of packed events.
class EventPacker {
 public:
  /// The most that one event takes.
  static constexpr std::size_t kMaxEventBytes = 202;

  /// Starts a message. `serial` is that of its first event.
  void begin(std::uint32_t serial);

  /// `kMaxEventBytes` must be left of `kMaxMessageBytes`.
  /// Either all of a message's events have a `launch_time`, or none has.
  void add(const Event& event, std::optional<Instant> launch_time = {});
  [[nodiscard]] Bytes bytes() const { return std::span(bytes_).first(size_); }

 private:
  std::size_t size_ = 0;
  std::array<std::byte, kMaxMessageBytes> bytes_{};
  EventContext context_;
};

}  // namespace truearc
