#pragma once

#include <array>
#include <deque>
#include <functional>
#include <map>
#include <vector>

#include "protocol/transport/packet.hpp"

namespace truearc {

inline constexpr std::size_t kChannelHeaderBytes = 12;
/// No message spans datagrams, so nothing is ever reassembled.
inline constexpr std::size_t kMaxMessageBytes = kMaxPayloadBytes - kChannelHeaderBytes - 6;
/// Reliable messages that may be under way, which bounds what a receiver holds out of order.
inline constexpr std::uint32_t kReliableWindow = 256;
/// Reliable messages that may wait for a slow peer.
inline constexpr std::size_t kMaxBacklog = 2048;

/// One datagram's payload, being filled.
class Payload {
 public:
  /// The largest message that still fits.
  [[nodiscard]] std::size_t room() const;
  /// Adds a message that is not sent again if it is lost. It must fit.
  void add(Bytes message);
  [[nodiscard]] Bytes bytes() const { return std::span(bytes_).first(size_); }

 private:
  friend class Channel;
  ByteWriter append(std::size_t size);

  std::array<std::byte, kMaxPayloadBytes> bytes_{};
  std::size_t size_ = 0;
};

/// When an unacknowledged reliable message goes out again.
enum class Resend : std::uint8_t {
  kAfterRoundTrip,  ///< Thrifty with bytes.
  kInEveryPayload,  ///< For small messages that must not be late.
};

/// Acknowledges payloads over a link that loses, repeats and reorders them, and delivers reliable
/// messages exactly once and in order. It is handed its bytes and its time.
class Channel {
 public:
  using MessageHandler = std::function<void(Bytes message)>;

  explicit Channel(Resend resend) : resend_(resend) {}

  /// Returns false, and takes nothing, if the backlog is full.
  [[nodiscard]] bool send_reliably(Bytes message);
  [[nodiscard]] bool has_due_messages(Instant now) const;
  /// Starts the next payload with acknowledgements and the reliable messages that are due and fit.
  /// The caller must send it.
  Payload begin_payload(Instant now);
  /// The same with acknowledgements only.
  Payload begin_bare_payload(Instant now);

  /// Returns false, and does nothing, if the framing is bad. Otherwise hands over the unreliable
  /// messages, and then the reliable ones whose turn has come.
  [[nodiscard]] bool handle_payload(Bytes payload, Instant now, const MessageHandler& handler);

  [[nodiscard]] Duration round_trip() const { return round_trip_; }
  [[nodiscard]] std::size_t backlog() const { return backlog_.size(); }

 private:
  struct Outgoing {
    std::vector<std::byte> bytes;
    std::optional<Instant> sent_at;
    bool is_acknowledged = false;
  };
  struct SentPayload {
    std::uint32_t sequence = 0;  ///< Zero once acknowledged.
    Instant sent_at{};
    std::vector<std::uint32_t> messages;
  };
  struct Frame {
    std::optional<std::uint32_t> number;  ///< Of a reliable message.
    Bytes message;
  };

  [[nodiscard]] bool is_due(const Outgoing& message, Instant now) const;
  [[nodiscard]] std::size_t sendable() const;
  bool try_add(Payload& payload, std::uint32_t index);
  bool read_frames(ByteReader& reader);
  bool note_arrival(std::uint32_t sequence);
  void acknowledge(std::uint32_t sequence, std::optional<Instant> timed_at);
  void receive_reliable(std::uint32_t number, Bytes message, const MessageHandler& handler);

  Resend resend_;
  Duration round_trip_ = std::chrono::milliseconds{100};

  std::uint32_t sequence_ = 0;
  std::array<SentPayload, 256> sent_;
  std::deque<Outgoing> backlog_;
  std::uint32_t backlog_start_ = 0;  ///< The number of its first message.

  std::uint32_t newest_arrival_ = 0;
  std::uint32_t earlier_arrivals_ = 0;  ///< Bit i is for `newest_arrival_ - 1 - i`.
  std::uint32_t next_delivery_ = 0;
  std::map<std::uint32_t, std::vector<std::byte>> early_;
  std::vector<Frame> frames_;
};

}  // namespace truearc
