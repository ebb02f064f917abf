#pragma once

#include <optional>

#include "server/replication/pose_feed.hpp"
#include "server/room/services.hpp"

namespace truearc {

/// One connection to a room, a player's or a host's.
class Peer {
 public:
  Peer(const Peer&) = delete;
  Peer& operator=(const Peer&) = delete;
  virtual ~Peer() = default;

  void handle_payload(Bytes payload, Instant now);

  /// Sends the latest keyframe's poses, if it has asked for them.
  void send_poses(const Vec3& eye);

  /// Why the connection cannot go on, if it cannot.
  [[nodiscard]] std::optional<Dismissal> dismissal() const;
  [[nodiscard]] Outbox& outbox() { return outbox_; }
  [[nodiscard]] const Outbox& outbox() const { return outbox_; }
  /// Starts to fetch what `send_poses` will use.
  void prefetch_feed() const {
    if (feed_) feed_->prefetch();
    outbox_.prefetch();
  }

 protected:
  /// `message_rate` is the bytes a second of game messages that it may send.
  Peer(const LinkLimits& limits, double message_rate, PayloadSink sink, RoomServices& room,
       Instant now);

  virtual void handle(const ClientMessage& message, Instant now) = 0;
  /// Called after the last message of each payload.
  virtual void finish_payload(Instant now) = 0;
  virtual void send_verdict(const Verdict& verdict) { outbox_.send_verdict(verdict); }

  /// All that comes before the Welcome, and then that.
  void introduce_game(const WeaponSet& held);
  /// `player` is null for a host.
  void welcome(TargetId id, const TrackedTarget* player);
  /// Returns false for a second Hello, and for a client whose game is not ours.
  bool greet(const Hello& hello, const PoseFeed& feed);
  /// Returns false for one that was overtaken on the way.
  bool note_input(const Input& input, Instant now);

  /// `session` is null for a player.
  void relay(TargetId from, const GameMessages& batch, const HostJournal::Session* session,
             Instant now);
  void refuse(RequestId request, Refusal refusal);

  [[nodiscard]] RoomServices& room() const { return room_; }
  [[nodiscard]] Duration round_trip() const { return outbox_.channel().round_trip(); }

 private:
  void count(Drop drop) { ++room_.counters.drops[raw(drop)]; }

  RoomServices& room_;
  Outbox outbox_;
  TokenBucket payloads_;
  TokenBucket message_bytes_;
  Instant newest_input_ = Instant::min();
  std::optional<PoseFeed> feed_;
  std::optional<Dismissal> dismissal_;
};

}  // namespace truearc
