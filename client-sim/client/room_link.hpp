#pragma once

#include <optional>
#include <set>
#include <span>
#include <string_view>
#include <vector>

#include "client-sim/client/client.hpp"
#include "client-sim/client/target_interpolator.hpp"
#include "protocol/messages/bundle.hpp"
#include "protocol/messages/codec.hpp"
#include "protocol/messages/game_messages.hpp"
#include "protocol/messages/packed_bulletin.hpp"
#include "protocol/transport/channel.hpp"
#include "protocol/transport/netcode_client.hpp"

namespace truearc {

inline constexpr Duration kInputInterval = Duration{std::chrono::seconds{1}} / 30;

/// The insides of a RoomClient, which documents the public functions.
class RoomLink {
 public:
  virtual ~RoomLink() = default;

  std::span<const ServerMessage> handle_datagram(const Address& from, Bytes datagram, Instant now);
  void disconnect(Instant now);
  SendResult send_message(std::uint32_t to, Bytes message, bool is_reliable);
  [[nodiscard]] bool is_playing() const;
  [[nodiscard]] bool has_ended() const { return !link_.is_live(); }
  [[nodiscard]] std::string_view status() const;
  [[nodiscard]] std::optional<Dismissal> dismissal() const { return dismissal_; }
  [[nodiscard]] const std::optional<Welcome>& welcome() const { return welcome_; }
  [[nodiscard]] const std::vector<WeaponInfo>& weapons() const { return weapons_; }
  [[nodiscard]] const std::vector<MaterialInfo>& materials() const { return materials_; }
  [[nodiscard]] const std::vector<PartInfo>& parts() const { return parts_; }
  [[nodiscard]] const std::set<ObjectId>& absent_objects() const { return absent_; }
  [[nodiscard]] std::optional<Instant> view_time() const { return targets_.view_time(); }
  [[nodiscard]] std::vector<SeenTarget> targets() const { return targets_.seen(bodies_); }
  [[nodiscard]] const std::vector<BodyInfo>& bodies() const { return bodies_; }
  [[nodiscard]] std::vector<ObjectMove> movers() const { return targets_.seen_movers(); }
  [[nodiscard]] const ClockSync& clock() const { return clock_; }
  [[nodiscard]] std::uint64_t drops() const { return drops_; }

 protected:
  /// What keeps it within the server's limits.
  struct Limits {
    int burst;                ///< Payloads that go out at once.
    double message_rate;      ///< Bytes a second of game messages.
    double message_payloads;  ///< Payloads a second that those may take.
  };

  RoomLink(ConnectToken token, DatagramSink sink, const Hello& hello, const Limits& limits,
           Instant now);

  /// Sees each message before the game does, and passes it on with `deliver`.
  virtual void hear(ServerMessage message, Instant now) = 0;
  void deliver(ServerMessage message) { delivered_.push_back(std::move(message)); }
  /// Says whether a game message may be queued, and if so counts it against any limit of its own.
  virtual SendResult admit_message(std::uint32_t to, std::size_t cost, Instant now) = 0;
  virtual void on_keyframe(const KeyframeUpdates& /*updates*/) {}
  [[nodiscard]] const WorldState& seen_state() const { return targets_.state(); }

  void keep_only_newest_poses() { targets_.keep_only_newest(); }

  /// Moves the view on, and returns whether an Input is due.
  bool begin_frame(Instant now);
  void end_frame(Instant now);

  /// Returns false if too many wait already, or if the server could not read it. It goes with the
  /// next `send`.
  template <typename Message>
  bool queue(const Message& message) {
    return queue_bytes(encoder_.encode(message));
  }
  /// Sends an unreliable message at once, with whatever is queued.
  template <typename Message>
  void send(const Message& message, Instant now) {
    send_bytes(encoder_.encode(message), now);
  }
  /// The server takes only an input that is later than the last.
  Instant next_input_clock(Instant now) {
    return input_clock_ = std::max(now, input_clock_ + Duration{1});
  }
  [[nodiscard]] bool has_unsent() const { return !bundle_.empty() || channel_.unsent_bytes() > 0; }
  [[nodiscard]] bool has_backlog() const { return channel_.backlog() > 0; }
  [[nodiscard]] bool has_space_for(std::size_t messages) const {
    return channel_.backlog() + messages < kMaxBacklog;
  }
  [[nodiscard]] const Address& server() const { return link_.server(); }

 private:
  void receive(ServerMessage message, Instant now);
  void take_note(const ServerMessage& message, Instant now);
  void note(const Welcome& welcome);
  void note(const WeaponUserData& piece);
  void note(const WorldChange& change);
  void note(const Loadout& loadout);
  bool queue_bytes(Bytes message);
  void close_bundle();
  void send_game_messages(Instant now);
  void send_due(Instant now);
  void send_bytes(Bytes message, Instant now);

  NetcodeClient link_;
  Channel channel_{Resend::kInEveryPayload};
  Encoder encoder_;
  ServerMessageDecoder decoder_;
  Bundle bundle_;
  GameMessageSender messages_;
  Hello hello_;
  int burst_;
  ClockSync clock_;
  TargetInterpolator targets_;
  std::uint64_t drops_ = 0;
  std::vector<ServerMessage> delivered_;

  std::vector<WeaponInfo> weapons_;
  std::vector<MaterialInfo> materials_;
  std::vector<PartInfo> parts_;
  std::vector<BodyInfo> bodies_;
  std::set<ObjectId> absent_;
  std::optional<Welcome> welcome_;
  std::optional<Dismissal> dismissal_;

  Instant frame_began_;
  Instant next_input_;
  Instant input_clock_ = Instant::min();
};

}  // namespace truearc
