#pragma once

#include <array>
#include <cstdint>
#include <utility>

#include "protocol/messages/messages.hpp"
#include "protocol/transport/channel.hpp"

namespace truearc {

// The packed form of a `Bulletin`. A launch keeps every bit, and is written as its differences from
// the same shooter's last one. So each end of a connection must take all of them, in order.
// docs/protocol.md gives the layout.

/// What a connection's next record is compared with.
struct BulletinContext {
  /// The bits of a launch's floats, and its other rare fields.
  struct Launch {
    std::array<std::uint32_t, 9> vectors{};   ///< Its eye, direction and shooter's velocity.
    std::array<std::uint32_t, 4> settings{};  ///< Its weapon, power, cook, and spread plus one.
  };

  std::array<Launch, 256> by_shooter{};  ///< By the lowest byte of its id.
  std::uint32_t shot = 0;
  std::uint64_t time = 0;
};

class BulletinPacker {
 public:
  /// The most that one record takes.
  static constexpr std::size_t kMaxRecordBytes = 96;

  /// `kMaxRecordBytes` must be left of `kMaxMessageBytes`.
  void add(const BulletinRecord& record);
  [[nodiscard]] std::size_t bytes() const { return size_; }
  /// Leaves it with no bytes. The message lasts until the next `add`.
  [[nodiscard]] Bytes take() { return std::span(bytes_).first(std::exchange(size_, 0)); }

 private:
  std::size_t size_ = 0;
  std::array<std::byte, kMaxMessageBytes> bytes_{};
  BulletinContext context_;
};

/// Decodes what a server sends over one connection, packed bulletins included.
class ServerMessageDecoder {
 public:
  std::optional<ServerMessage> decode(Bytes bytes);

 private:
  BulletinContext context_;
};

}  // namespace truearc
