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

/// Sends a payload to one player, and returns the bytes that it took on the wire.
using PayloadSink = std::function<std::size_t(Bytes payload)>;

/// Everything that goes to one player, within its byte budget: reliable messages first, then its
/// arc, then as much of the scene as still fits.
class Outbox {
 public:
  Outbox(const ServerSettings& settings, PayloadSink sink, ServerCounters& counters, Instant now);

  template <typename Message>
  void send_reliably(const Message& message) {
    is_overrun_ = is_overrun_ || !channel_.send_reliably(encoder_.encode(message));
  }
  /// An event of the player's own shot.
  void report(const Event& event);

  [[nodiscard]] bool wants_arc(Instant now) const { return now >= next_arc_; }
  void send_arc(const Arc& arc, Instant now);

  /// Notes an input's clock, to be echoed.
  void note_input(Instant clock, Instant now) { last_input_ = {clock, now}; }

  /// Sends what is due. With a scene, that includes snapshots of it as seen from `eye`.
  void flush(const Scene* scene, TargetId viewer, const Vec3& eye, Instant now);

  /// A reliable message did not fit the backlog, so the connection cannot go on.
  [[nodiscard]] bool is_overrun() const { return is_overrun_; }
  [[nodiscard]] Channel& channel() { return channel_; }
  [[nodiscard]] const Channel& channel() const { return channel_; }

 private:
  struct InputStamp {
    Instant clock;
    Instant arrived_at;
  };

  void flush_events();
  void add_snapshot(Payload& payload, Instant time, Instant now);
  void transmit(const Payload& payload);

  const ServerSettings& settings_;
  PayloadSink sink_;
  ServerCounters& counters_;
  TokenBucket budget_;
  Channel channel_{Resend::kAfterRoundTrip};
  Encoder encoder_;
  bool is_overrun_ = false;

  Events events_;
  std::vector<std::byte> arc_;  ///< Encoded, and waiting for room.
  Instant next_arc_{};
  std::optional<InputStamp> last_input_;
  View view_;
  Snapshot snapshot_;
};

/// Tells a player why it is about to be disconnected. `channel` may be a fresh one.
void say_goodbye(Dismissal reason, Channel& channel, const PayloadSink& sink, Instant now);

}  // namespace truearc
