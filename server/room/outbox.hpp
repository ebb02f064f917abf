#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "protocol/messages/codec.hpp"
#include "protocol/transport/channel.hpp"
#include "protocol/transport/token_bucket.hpp"
#include "server/room/counters.hpp"
#include "server/room/view.hpp"
#include "sim/match/game.hpp"

namespace truearc {

/// Sends a payload to one peer, and returns the bytes that it took on the wire.
using PayloadSink = std::function<std::size_t(Bytes payload)>;

/// What one connection may take.
struct LinkLimits {
  double budget;  ///< Bytes a second, out.
  std::size_t backlog;
  double payload_rate;  ///< Payloads a second, in. It may send one second's worth at once.
};

/// Everything that goes to one peer, within its byte budget: reliable messages first, then its
/// arc, then as much of the scene as still fits. Under loss, the scene gets less.
class Outbox {
 public:
  /// A room's outboxes share one encoder, which so stays in the cache.
  Outbox(const ServerSettings& settings, const LinkLimits& limits, PayloadSink sink,
         Encoder& encoder, ServerCounters& counters, Instant now);

  // These three arrive in the order of the calls.
  template <typename Message>
  void send_reliably(const Message& message) {
    close_batches();
    enqueue(encoder_.encode(message), Lane::kMain);
  }
  void report(const Event& event);
  template <typename Record>
  void post(const Record& record) {
    make_bulletin_room(Record::kBytes);
    bulletin_.records.emplace_back(record);
  }

  void send_express(Bytes message) { enqueue(message, Lane::kExpress); }

  /// `time` is the room's, like an arc's own.
  [[nodiscard]] bool wants_arc(Instant time) const { return time >= next_arc_; }
  void send_arc(const Arc& arc);

  /// Notes an input's clock, to be echoed.
  void note_input(Instant clock, Instant now) { last_input_ = {clock, now}; }

  /// What is left, after all that waits, for things that the peer can do without.
  [[nodiscard]] double spare_bytes(Instant now);
  /// Sends what is due. With a view, that includes snapshots of it.
  void flush(View* view, Instant now);

  /// A reliable message did not fit the backlog, so the connection cannot go on.
  [[nodiscard]] bool is_overrun() const { return is_overrun_; }
  [[nodiscard]] Channel& channel() { return channel_; }
  [[nodiscard]] const Channel& channel() const { return channel_; }

 private:
  struct InputStamp {
    Instant clock;
    Instant arrived_at;
  };

  void enqueue(Bytes message, Lane lane);
  void make_bulletin_room(std::size_t bytes);
  void close_batches();
  void close_events();
  void close_bulletin();
  bool add_snapshot(Payload& payload, View& view, Instant now);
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

  Events events_;
  Bulletin bulletin_;
  std::size_t bulletin_bytes_ = 0;
  std::vector<std::byte> arc_;  ///< Encoded, and waiting for room.
  Instant next_arc_{};
  std::optional<InputStamp> last_input_;
};

/// Tells a peer why it is about to be disconnected. `channel` may be a fresh one.
void say_goodbye(Dismissal reason, Channel& channel, const PayloadSink& sink, Instant now);

}  // namespace truearc
