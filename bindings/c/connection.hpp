#pragma once

#include <chrono>

#include "bindings/c/game.hpp"
#include "bindings/c/inbox.hpp"
#include "client-sim/client/client.hpp"
#include "client-sim/client/host_client.hpp"
#include "protocol/transport/bad_link.hpp"
#include "protocol/udp/polled_socket.hpp"

/// A Client or a HostClient, with the socket and the clock that those do without.
struct truearc_client {
  explicit truearc_client(const truearc_client_options& options);

  void update();
  void simulate_link(const truearc::LinkFaults& faults);
  /// Says goodbye at once, whatever link it simulates.
  void disconnect();
  [[nodiscard]] truearc::Instant now() const { return std::chrono::steady_clock::now() - origin_; }
  [[nodiscard]] truearc::RoomClient& link() const { return *link_; }
  /// Those that it was told of: enough to check a launch by. Empty until it has played.
  [[nodiscard]] const truearc::Rules& rules() const { return rules_; }

  /// Null unless it is a simulating player.
  [[nodiscard]] const truearc::Game* game() const { return game_.get(); }

  // Null in the other role.
  [[nodiscard]] truearc::Client* player() const { return player_; }
  [[nodiscard]] truearc::HostClient* host() const { return host_; }

  /// Of a host, once the server has named it.
  [[nodiscard]] std::optional<std::uint64_t> session() const {
    return host_ == nullptr ? std::nullopt : host_->session();
  }

  truearc::capi::Inbox inbox;
  /// Of a player whose posture gives its whole rotation. It stands in for the yaw of its moves.
  std::optional<double> posture_yaw;

 private:
  struct SimulatedLink {
    truearc::BadLink outward;
    truearc::BadLink inward;
  };

  void send(const truearc::Address& to, truearc::Bytes datagram);
  void receive(const truearc::Address& from, truearc::Bytes datagram);
  void learn_rules();
  void log_status();

  std::chrono::steady_clock::time_point origin_ = std::chrono::steady_clock::now();
  std::shared_ptr<const truearc::Game> game_;
  truearc_log log_;
  truearc::PolledSocket socket_;
  std::optional<SimulatedLink> simulated_;
  std::unique_ptr<truearc::RoomClient> link_;
  truearc::Client* player_ = nullptr;
  truearc::HostClient* host_ = nullptr;
  truearc::Rules rules_;
  std::string_view logged_status_;
};

namespace truearc::capi {

/// Fails the call unless it is playing.
truearc_client& playing(truearc_client* client);
/// Fails the call unless it is a host that is playing.
HostClient& host_of(truearc_client* client);
Instant checked_room_time(std::int64_t time);
/// As the game has it, before any host has set a player's rounds or spread.
truearc_weapon_info to_c(const WeaponInfo& weapon);
/// As it will be sent, and flown.
Launch rounded_launch(const truearc_client& client, const truearc_shot& shot);
/// Gives a pose a posture, and the yaw of that posture's `rotation` if it has one.
void set_posture(Pose& pose, const truearc_posture& posture);
/// Gives a queued command's number, or says why it was not queued.
truearc_status answer_with(std::optional<RequestId> id, std::uint32_t* request);

truearc_status fire_as_player(truearc_client& client, const truearc_shot& shot,
                              std::uint32_t* request);
truearc_status fire_as_host(truearc_client& client, const truearc_shot& shot,
                            std::uint32_t* request);

}  // namespace truearc::capi
