#pragma once

#include <optional>

#include "protocol/messages/codec.hpp"
#include "protocol/transport/channel.hpp"
#include "protocol/transport/token_bucket.hpp"

namespace truearc {

/// A game message takes this many bytes besides its own, and counts so toward each limit.
inline constexpr std::size_t kGameMessageOverhead = 6;
/// Bytes a second that a player may send, and that a host may in all.
inline constexpr double kPlayerMessageRate = 32'000;
inline constexpr double kHostMessageRate = 600'000;
/// Bytes of reliable messages that may wait at one end of a connection.
inline constexpr std::size_t kMaxWaitingMessageBytes = 1U << 20U;

inline std::size_t cost_of(Bytes message) { return message.size() + kGameMessageOverhead; }

/// What a receiver lets a sender of that rate have: the rate, and all that a dropout can hold up.
TokenBucket message_allowance(double rate, Instant now);

/// The game messages that wait at one end of a connection. They leave in payloads of their own,
/// within a rate of their own, so that no number of them holds up anything else.
class GameMessageSender {
 public:
  /// `rate` is in bytes a second. A payload counts as at least `least_payload` bytes, which limits
  /// how many there are.
  GameMessageSender(double rate, double least_payload, Instant now);

  /// Sets the serial of its first reliable message.
  void start_at(std::uint32_t serial) { next_serial_ = delivered_serial_ = serial; }

  [[nodiscard]] bool has_space_for(Bytes message, bool is_reliable) const {
    return is_reliable ? reliable_.bytes + cost_of(message) <= kMaxWaitingMessageBytes
                       : unreliable_.bytes + cost_of(message) <= max_unreliable_bytes_;
  }
  /// The message must be of a legal size, and there must be space.
  void add(std::uint32_t peer, Bytes message, bool is_reliable);

  /// The next payload, if one is due and the rate allows it. The caller must send it.
  std::optional<Payload> poll(Channel& channel, Encoder& encoder, Instant now);

  /// Of the reliable messages that have yet to be sent.
  [[nodiscard]] std::size_t waiting_bytes() const { return reliable_.bytes; }
  /// About what `poll` would send now.
  [[nodiscard]] double due_bytes() const;
  /// The serial of the first reliable message that the peer has not acknowledged.
  [[nodiscard]] std::uint32_t delivered_serial(const Channel& channel);

 private:
  struct Queue {
    Fifo<GameMessage> messages;
    std::size_t bytes = 0;

    /// Takes the oldest that fit one message of `space` bytes.
    std::vector<GameMessage> take(std::size_t space);
  };

  void fill_lane(Channel& channel, Encoder& encoder);
  void add_unreliable(Payload& payload, Encoder& encoder);

  TokenBucket allowance_;
  double least_payload_;
  std::size_t max_unreliable_bytes_;
  Queue reliable_;
  Queue unreliable_;
  bool is_unreliable_first_ = false;  ///< The two kinds take turns, so that neither starves.
  std::uint32_t next_serial_ = 0;
  std::uint32_t delivered_serial_ = 0;
  Fifo<std::uint32_t> batch_ends_;  ///< For each batch in the lane, the serial that follows it.
};

}  // namespace truearc
