#pragma once

#include <optional>

#include "protocol/messages/identity.hpp"
#include "server/room/peer.hpp"

namespace truearc {

/// Payloads a second that a player may send.
inline constexpr double kMaxPayloadRate = 300;
/// Work a second that a player's arcs may take: one for each step of flight, and ten for each
/// event.
inline constexpr double kArcWorkRate = 8000;

/// The weapons that an identity holds, or nothing if it names one that the game lacks.
std::optional<WeaponSet> weapons_of(const Identity& identity, const Rules& rules);

/// A player's connection. It takes nothing that the client says on trust.
class Player final : public Peer {
 public:
  Player(Actor& actor, std::size_t seat, PayloadSink sink, RoomServices& room, Instant now);

  /// Tells the client what a host has done to its actor.
  void pass_on_orders();

  /// The launch to preview, if the player is aiming and its next arc is due and affordable.
  [[nodiscard]] const Launch* wanted_arc(Instant now);
  void send_arc(const Arc& arc, const Preview& preview);

  /// Tells a simulating player all that it needs to fly a shot, and has it follow that from now on.
  void follow(ShotRecord& shot);
  [[nodiscard]] bool follows(const ShotRecord& shot) const { return shot.followers[seat_]; }

  [[nodiscard]] Actor& actor() const { return actor_; }
  [[nodiscard]] std::size_t seat() const { return seat_; }
  [[nodiscard]] bool is_simulating() const { return is_simulating_; }

 private:
  void handle(const ClientMessage& message, Instant now) override;
  void handle_input(const Input& input, Instant now);
  void handle_hello(const Hello& hello);
  void handle_fire(const Fire& fire);
  void refuse_shot(const Fire& fire, Refusal refusal);
  void repair(ShotId id);
  void follow_poses(const Input& input, Instant now);
  [[nodiscard]] std::optional<Refusal> check_weapon(const Launch& launch) const;
  [[nodiscard]] std::optional<Refusal> check_shot(const Fire& fire) const;

  Actor& actor_;
  std::size_t seat_;
  bool is_simulating_ = false;
  std::uint32_t teleports_told_;
  std::uint32_t equippings_told_;

  std::uint32_t epoch_ = 0;
  std::uint32_t last_pose_ = 0;
  std::optional<Instant> pose_clock_;
  std::optional<Launch> aim_;
  TokenBucket arc_work_;
  bool is_arc_deferred_ = false;
};

}  // namespace truearc
