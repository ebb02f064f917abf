#pragma once

#include <array>
#include <vector>

#include "protocol/transport/packet.hpp"
#include "protocol/transport/reliable.hpp"

namespace truearc {

inline constexpr std::size_t kChannelHeaderBytes = 12;
/// No message spans datagrams, so nothing is ever reassembled.
inline constexpr std::size_t kMaxMessageBytes = kMaxPayloadBytes - kChannelHeaderBytes - 6;
/// Reliable messages that may wait for a slow peer, in each lane.
inline constexpr std::size_t kMaxBacklog = 2048;

/// One datagram's payload, being filled.
class Payload {
 public:
  /// The largest message that still fits.
  [[nodiscard]] std::size_t space() const;
  /// Adds a message that is not sent again if it is lost. It must fit.
  void add(Bytes message);
  [[nodiscard]] Bytes bytes() const { return std::span(bytes_).first(size_); }

 private:
  friend class Channel;
  ByteWriter append(std::size_t size);

  std::array<std::byte, kMaxPayloadBytes> bytes_;  ///< Unset beyond `size_`.
  std::size_t size_ = 0;
  std::size_t reserved_ = 0;  ///< Reliable messages leave this much free.
};

/// When an unacknowledged reliable message goes out again.
enum class Resend : std::uint8_t {
  kAfterRoundTrip,  ///< Thrifty with bytes.
  kInEveryPayload,  ///< For small messages that must not be late.
};

/// Each lane keeps its own order, so a loss in one never holds up another.
enum class Lane : std::uint8_t {
  kMain,
  kExpress,  ///< Goes first, and is repeated in the next few payloads without waiting for a loss.
  kGame,     ///< For the game's own messages. It goes only where `add_game_lane` puts it.
};

/// Acknowledges payloads over a link that loses, repeats and reorders them, and delivers reliable
/// messages exactly once and in order. It is handed its bytes and its time.
class Channel {
 public:
  using MessageHandler = Sequencer::Handler;

  explicit Channel(Resend resend, std::size_t max_backlog = kMaxBacklog)
      : resend_(resend), max_backlog_(max_backlog) {}

  /// Returns false, and takes nothing, if the backlog is full.
  [[nodiscard]] bool send_reliably(Bytes message, Lane lane = Lane::kMain);
  /// Has every payload repeat the main lane's messages so far, as space allows, until they arrive.
  void hurry() { hurried_ = messages_taken(); }
  [[nodiscard]] bool has_due_messages(Instant now) const {
    return has_due_in(Lane::kMain, now) || has_due_in(Lane::kExpress, now);
  }
  [[nodiscard]] bool has_due_in(Lane lane, Instant now) const;
  /// Starts the next payload with acknowledgements, the reliable messages that are due and fit, and
  /// up to `repeat_bytes` of early repeats from the express lane. They leave space for a message of
  /// `reserved_bytes`. The caller must send it.
  Payload begin_payload(Instant now, std::size_t repeat_bytes = 0, std::size_t reserved_bytes = 0);
  /// The same with acknowledgements only.
  Payload begin_bare_payload(Instant now);
  /// Adds the game lane's messages that are due and fit, to the payload that was begun last.
  void add_game_lane(Payload& payload, Instant now) { add_due(payload, Lane::kGame, now); }

  /// Returns false, and does nothing, if the framing is bad. Otherwise hands over the unreliable
  /// messages, and then the reliable ones that are next in order.
  [[nodiscard]] bool handle_payload(Bytes payload, Instant now, const MessageHandler& handler);
  /// So many payloads have come since the last one went that a header may soon not cover them all.
  [[nodiscard]] bool owes_acknowledgement() const;

  [[nodiscard]] Duration round_trip() const { return round_trip_; }
  /// The share of recent payloads that were never acknowledged.
  [[nodiscard]] double loss() const { return loss_; }
  [[nodiscard]] const Backlog& game_lane() const { return backlogs_[raw(Lane::kGame)]; }
  /// This and `unsent_bytes` leave the game lane out.
  [[nodiscard]] std::size_t backlog() const { return backlogs_[0].size() + backlogs_[1].size(); }
  /// How many messages the main lane has taken, and how many of those the peer has surely handled.
  [[nodiscard]] std::uint32_t messages_taken() const { return backlogs_[0].next_number(); }
  [[nodiscard]] std::uint32_t messages_delivered() const {
    return messages_taken() - static_cast<std::uint32_t>(backlogs_[0].size());
  }
  [[nodiscard]] std::size_t unsent_bytes() const {
    return backlogs_[0].unsent_bytes() + backlogs_[1].unsent_bytes();
  }
  /// Starts to fetch what the next payload will use, and space for messages of `new_bytes`.
  void prefetch(std::size_t new_bytes = 0) const;

 private:
  static constexpr std::uint32_t kPayloadsKept = 256;

  struct SentPayload {
    std::uint32_t sequence = 0;  ///< Zero once acknowledged.
    Instant sent_at{};
  };
  /// A reliable message in a payload that was sent.
  struct SentMessage {
    std::uint32_t sequence;
    std::uint32_t number;
    Lane lane;
  };
  struct Frame {
    std::optional<std::uint32_t> number;  ///< Of a reliable message.
    Lane lane;
    Bytes message;
  };

  [[nodiscard]] bool is_due(const Backlog::Entry& entry, Instant now) const;
  bool add_due(Payload& payload, Lane lane, Instant now);
  void add_repeats(Payload& payload, std::size_t express_bytes, Instant now);
  bool try_add(Payload& payload, Lane lane, Backlog::Entry& entry, Instant now);
  bool read_frames(ByteReader& reader);
  bool note_arrival(std::uint32_t sequence);
  void acknowledge(std::uint32_t sequence, std::optional<Instant> timed_at);
  void count_losses(std::uint32_t ack);
  void settle();

  Resend resend_;
  std::size_t max_backlog_;
  Duration round_trip_ = std::chrono::milliseconds{100};
  bool is_timed_ = false;
  double loss_ = 0;
  std::optional<Instant> heard_at_;
  std::uint32_t hurried_ = 0;  ///< The main lane's messages before this number are in a hurry.

  std::uint32_t sequence_ = 0;
  std::uint32_t judged_ = 0;   ///< Payloads up to this one count in `loss_`.
  std::uint32_t settled_ = 0;  ///< Each up to this one is acknowledged, or counts as lost.
  std::vector<SentPayload> sent_ = std::vector<SentPayload>(kPayloadsKept);
  Fifo<SentMessage> sent_messages_;
  std::array<Backlog, 3> backlogs_;  ///< By lane.

  std::uint32_t newest_arrival_ = 0;
  std::uint32_t earlier_arrivals_ = 0;  ///< Bit i is for `newest_arrival_ - 1 - i`.
  std::uint32_t newest_acknowledged_ = 0;
  std::array<Sequencer, 3> sequencers_;  ///< By lane.
  std::vector<Frame> frames_;
};

}  // namespace truearc
