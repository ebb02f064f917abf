#pragma once

#include <bitset>
#include <optional>

#include "protocol/messages/identity.hpp"
#include "server/room/movement.hpp"
#include "server/room/outbox.hpp"
#include "sim/match/match.hpp"

namespace truearc {

/// Payloads a second that a player may send. It may send one second's worth at once.
inline constexpr double kMaxPayloadRate = 300;
/// How far ahead of the room's clock a claimed fire time may be, for error in clock sync.
inline constexpr Duration kFireTimeLead = std::chrono::milliseconds{100};
/// The most latency that is allowed for when judging a claimed fire time.
inline constexpr Duration kMaxLatencyAllowance = std::chrono::milliseconds{500};

using WeaponSet = std::bitset<kMaxWeapons>;

/// How a player comes into a room.
struct Entrant {
  WeaponSet weapons;
  Vec3 spawn;
  Team team = kNoTeam;
};

/// The weapons that an identity holds, or nothing if it names one that the game lacks.
std::optional<WeaponSet> weapons_of(const Identity& identity, const Rules& rules);

/// What a player needs of its room.
struct RoomServices {
  const Game& game;
  Match& match;
  Sweeper& sweeper;
  ServerCounters& counters;
  std::uint32_t last_shot = 0;
};

/// One connected player. It takes nothing that the client says on trust.
class Player {
 public:
  Player(TargetId id, const Entrant& entrant, PayloadSink sink, RoomServices& room, Instant now);

  void handle_payload(Bytes payload, Instant now);

  /// The launch to preview, if the player is aiming and its next arc is due.
  [[nodiscard]] const Launch* wanted_arc(Instant now) const;
  void flush(const Scene* scene, Instant now) { outbox_.flush(scene, id_, movement_.eye(), now); }

  /// Its last accepted pose, for its target.
  [[nodiscard]] PoseKey pose_at(Instant time) const;
  void tell_of(std::span<const ObjectId> objects, bool is_present);

  [[nodiscard]] Outbox& outbox() { return outbox_; }

 private:
  void welcome();
  void handle(const Input& input, Instant now);
  void handle(const Fire& fire, Instant now);
  void follow_poses(const Input& input, Instant now);
  [[nodiscard]] std::optional<Refusal> check_weapon(const Launch& launch) const;
  [[nodiscard]] std::optional<Refusal> check_shot(const Launch& launch, Instant fire_time) const;
  [[nodiscard]] Instant believed_time(Instant claimed) const;
  void count(Drop drop) { ++room_.counters.drops[raw(drop)]; }

  TargetId id_;
  WeaponSet weapons_;
  Team team_;
  RoomServices& room_;
  Movement movement_;
  Outbox outbox_;
  TokenBucket payloads_;

  Instant newest_input_ = Instant::min();
  std::uint32_t epoch_ = 0;
  std::uint32_t last_pose_ = 0;
  double yaw_ = 0;
  std::optional<Launch> aim_;
  Instant ready_time_ = Instant::min();  ///< On the room's clock.
};

}  // namespace truearc
