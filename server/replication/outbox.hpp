#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "protocol/messages/codec.hpp"
#include "protocol/messages/game_messages.hpp"
#include "protocol/messages/messages.hpp"
#include "protocol/transport/channel.hpp"
#include "protocol/transport/fifo.hpp"
#include "protocol/transport/token_bucket.hpp"
#include "server/replication/counters.hpp"
#include "server/replication/report_queue.hpp"
#include "server/replication/snapshot_builder.hpp"
#include "server/settings/settings.hpp"

namespace truearc {

/// Once this many changes wait for a peer, it is told only each object's latest.
inline constexpr std::size_t kUnmergedObjectChanges = 8192;

/// The changes to objects that one peer is owed, in order, until its budget has space.
class ObjectChangeQueue {
 public:
  /// `time` is the room's, and must not fall.
  void add(ObjectId object, bool is_present, Instant time);
  /// Takes the oldest changes as one message, valid until the next call. There must be some.
  const WorldChange& take();

  [[nodiscard]] std::size_t bytes() const { return changes_.size() * sizeof(ObjectId); }

 private:
  struct Change {
    ObjectId object;
    bool is_present;
    Instant time;
  };

  void drop_superseded();

  Fifo<Change> changes_;
  std::size_t merge_at_ = kUnmergedObjectChanges;
  WorldChange message_;
};

/// Sends a payload to one peer, and returns the bytes that it took on the wire.
using PayloadSink = std::function<std::size_t(Bytes payload)>;

/// What one connection may take.
struct LinkLimits {
  double budget;  ///< Bytes a second, out.
  std::size_t backlog;
  double payload_rate;  ///< Payloads a second, in. It may send one second's worth at once.
};

/// A peer is disconnected if more than this waits for its budget.
inline constexpr std::size_t kMaxOutboxBytes = 16U << 20U;

/// Everything that goes to one peer, within its byte budget. In order: poses, verdicts and other
/// short messages, changes to objects, events and bulletins, its arc, and as much of a snapshot as
/// still fits. Under loss, snapshots get less.
class Outbox {
 public:
  /// A room's outboxes share one encoder, so that it stays in the cache.
  Outbox(const ServerGame& game, const LinkLimits& limits, PayloadSink sink, Encoder& encoder,
         ServerCounters& counters, Instant now);

  // These two arrive in the order of the calls.
  template <typename Message>
  void send_reliably(const Message& message) {
    close_verdicts();
    enqueue(encoder_.encode(message), Lane::kMain);
  }
  void send_verdict(const Verdict& verdict);

  // These three wait for the budget, and those above overtake them.
  void report(ObjectId object, bool is_present, Instant time) {
    object_changes_.add(object, is_present, time);
  }
  void report(const Event& event, Instant launch_time);
  template <typename Record>
  void post(const Record& record) {
    reports_.add_record(record);
  }

  /// From now on, verdicts are bulletin records and events are packed.
  void pack(const Hello& hello) { reports_.pack(hello); }
  /// Sets the serials of its first event and its first reliable game message.
  void start_at(const Serials& serials) {
    reports_.start_at(serials.event);
    delivered_serial_ = serials.event;
    messages_.start_at(serials.message);
  }

  /// Game messages get what budget is left. An unreliable one is dropped if too many wait, and a
  /// reliable one then overruns the connection.
  void send_game_message(std::uint32_t from, Bytes message, bool is_reliable);
  [[nodiscard]] GameMessageSender& game_messages() { return messages_; }

  void send_express(Bytes message) { enqueue(message, Lane::kExpress); }

  /// `time` is the room's, like an arc's own.
  [[nodiscard]] bool wants_arc(Instant time) const { return time >= next_arc_; }
  void send_arc(const Arc& arc);

  /// Notes an input's clock, to be echoed.
  void note_input(Instant clock, Instant now) { last_input_ = {clock, now}; }

  /// What is left, after all that waits, for things that the peer can do without.
  [[nodiscard]] double spare_bytes(Instant now);
  /// Sends what is due. With a builder, that includes snapshots.
  void flush(SnapshotBuilder* builder, Instant now);

  /// How long the budget needs for all that waits for it.
  [[nodiscard]] Duration time_behind() const {
    return from_seconds(static_cast<double>(waiting_bytes()) / rate_);
  }
  /// Whether the budget can carry the whole flight of another of the player's own shots. A client
  /// that is not packed cannot be told otherwise, so for that it always can.
  [[nodiscard]] bool can_report_flight(Instant now);

  /// The serial of the first event that the peer has not acknowledged.
  [[nodiscard]] std::uint32_t delivered_serial();
  /// The channel's `messages_delivered` reaches this once the peer has all that has been passed to
  /// `send_reliably` and `send_verdict`.
  [[nodiscard]] std::uint32_t delivery_mark() const {
    return channel_.messages_taken() + (verdicts_.bytes() > 0 ? 1 : 0);
  }

  /// More waits than a connection may hold, so it cannot go on.
  [[nodiscard]] bool is_overrun() const { return is_overrun_ || waiting_bytes() > kMaxOutboxBytes; }
  [[nodiscard]] Channel& channel() { return channel_; }
  [[nodiscard]] const Channel& channel() const { return channel_; }
  /// Starts to fetch what a flush will use.
  void prefetch() const {
    constexpr std::size_t kUsualMessageBytes = 256;
    channel_.prefetch(kUsualMessageBytes);
    reports_.prefetch();
    receipts_.prefetch();
  }

 private:
  struct InputStamp {
    Instant clock;
    Instant arrived_at;
  };
  struct Receipt {
    std::uint32_t mark;
    std::uint32_t next_serial;
  };

  [[nodiscard]] std::size_t waiting_bytes() const {
    return object_changes_.bytes() + reports_.bytes();
  }
  void enqueue(Bytes message, Lane lane);
  void close_verdicts();
  void fill_channel();
  void clear_receipts();
  bool add_snapshot(Payload& payload, SnapshotBuilder& builder, Instant now);
  void flush_game_messages(Instant now);
  void transmit(const Payload& payload);

  const ServerSettings& settings_;
  double rate_;
  double snapshot_budget_;
  PayloadSink sink_;
  Encoder& encoder_;
  ServerCounters& counters_;
  TokenBucket budget_;
  TokenBucket pace_;  ///< The budget less the back-off. What must be sent may overdraw it.
  Channel channel_;
  bool is_overrun_ = false;

  RecordBatch verdicts_;
  ObjectChangeQueue object_changes_;
  ReportQueue reports_;
  TokenBucket event_share_;  ///< The part of the budget that events may take for long.
  Fifo<Receipt> receipts_;   ///< Of reports that are under way.
  std::uint32_t delivered_serial_ = 0;
  GameMessageSender messages_;
  std::vector<std::byte> arc_;  ///< Encoded, and waiting for space.
  Instant next_arc_{};
  std::optional<InputStamp> last_input_;
};

/// Tells a peer why it is about to be disconnected. `channel` may be a fresh one.
void send_dismissal(Dismissal reason, Channel& channel, const PayloadSink& sink, Instant now);

}  // namespace truearc
