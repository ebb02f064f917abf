#pragma once

#include <optional>
#include <set>
#include <span>
#include <string_view>
#include <vector>

#include "client-sim/client/clock_sync.hpp"
#include "protocol/messages/codec.hpp"
#include "protocol/transport/channel.hpp"
#include "protocol/transport/netcode_client.hpp"

namespace truearc {

inline constexpr Duration kInputInterval = Duration{std::chrono::seconds{1}} / 30;

/// A thin player's side of one connection. It is handed its datagrams and its time, so it fits
/// into any game loop and needs no level. `now` is any steady clock.
class Client {
 public:
  Client(ConnectToken token, DatagramSink sink, Instant now);

  /// Returns the messages that the datagram delivered, valid until the next call. Reliable ones
  /// come exactly once and in order.
  std::span<const ServerMessage> handle_datagram(const Address& from, Bytes datagram, Instant now);
  /// Sends what is due. Call it every frame.
  void update(Instant now);
  void disconnect(Instant now) { link_.disconnect(now); }

  /// Says where the player's eye is and which way its body faces, in degrees from -z. After a
  /// Correction, carry on from `eye()`.
  void move_to(const Vec3& eye, double yaw = 0);
  /// While there is an aim, the server sends its arcs.
  void set_aim(const std::optional<Launch>& aim);

  /// Whether it is playing and its last shot's weapon has cycled.
  [[nodiscard]] bool can_fire(Instant now) const;
  /// Sends a shot at once, if it can fire and knows the weapon. A Verdict will answer it. To get
  /// exactly the flight that an arc shows, fire that arc's launch.
  std::optional<RequestId> fire(const Launch& launch, Instant now);

  /// Connected, welcomed and with its clock set.
  [[nodiscard]] bool is_playing() const;
  [[nodiscard]] bool has_ended() const { return !link_.is_live(); }
  /// Where the connection stands or why it ended, in words.
  [[nodiscard]] std::string_view status() const;
  [[nodiscard]] LinkState link_state() const { return link_.state(); }
  [[nodiscard]] std::optional<Dismissal> dismissal() const { return dismissal_; }

  [[nodiscard]] const std::optional<Welcome>& welcome() const { return welcome_; }
  /// By WeaponId, MaterialId and PartId.
  [[nodiscard]] const std::vector<WeaponInfo>& weapons() const { return weapons_; }
  [[nodiscard]] const std::vector<MaterialInfo>& materials() const { return materials_; }
  [[nodiscard]] const std::vector<PartInfo>& parts() const { return parts_; }
  /// Objects that are broken or switched off.
  [[nodiscard]] const std::set<ObjectId>& absent_objects() const { return absent_; }
  [[nodiscard]] const Vec3& eye() const { return pose_.eye; }
  /// The latest arc, while there is an aim.
  [[nodiscard]] const std::optional<Arc>& arc() const { return arc_; }
  [[nodiscard]] const ClockSync& clock() const { return clock_; }
  [[nodiscard]] const DropCounts& drops() const { return drops_; }

 private:
  void apply(const ServerMessage& message, Instant now);
  void apply(const WorldChange& change);
  void send_input(Instant now);

  NetcodeClient link_;
  Channel channel_{Resend::kInEveryPayload};
  Encoder encoder_;
  ClockSync clock_;
  DropCounts drops_{};
  std::vector<ServerMessage> delivered_;

  std::vector<WeaponInfo> weapons_;
  std::vector<MaterialInfo> materials_;
  std::vector<PartInfo> parts_;
  std::set<ObjectId> absent_;
  std::optional<Welcome> welcome_;
  std::optional<Dismissal> dismissal_;
  std::optional<Arc> arc_;

  Pose pose_;
  Input input_;
  Instant next_input_;
  std::uint32_t last_request_ = 0;
  Instant ready_time_ = Instant::min();  ///< On the room's clock.
};

}  // namespace truearc
