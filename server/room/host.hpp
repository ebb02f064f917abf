#pragma once

#include <set>

#include "protocol/messages/checkpoint.hpp"
#include "server/room/peer.hpp"

namespace truearc {

inline constexpr std::size_t kMaxRoomHosts = 4;
/// A host hears every event, so it gets far more than a player.
inline constexpr LinkLimits kHostLimits{.budget = 8e6, .backlog = 131072, .payload_rate = 10000};
/// How far ahead of the room's clock a host's poses and shots may be.
inline constexpr Duration kHostLead = std::chrono::seconds{1};

/// Lines a second that a host's rays and tests of sight may take.
inline constexpr double kHostLineRate = 100'000;

/// The connection of a game's own server. What it says is checked for sense, and then trusted.
class Host final : public Peer {
 public:
  /// It is first told the room's state, and all that its session has yet to acknowledge.
  Host(TargetId id, HostJournal::Session& session, PayloadSink sink, RoomServices& room,
       Instant now);

  void tell_of_player(const TrackedTarget& player, bool is_present);
  /// Passes on what the tick's shots have spent, and then the journal, as fast as the outbox sends
  /// it.
  void pass_on_news();
  void leave(Instant now) { session_.left_at = now; }

 private:
  void handle(const ClientMessage& message, Instant now) override;
  void finish_payload(Instant now) override;
  void send_verdict(const Verdict& verdict) override;
  void resume();
  void describe(const TrackedTarget& tracked);
  void cast(const CastRay& ray, Instant now);
  void keep(const CheckpointPiece& piece);
  void move(const TargetMoves& moves, Instant now);
  void fire(Fire fire);
  std::optional<Refusal> execute(const PlaceTarget& command, Instant now);
  std::optional<Refusal> execute(const RemoveTarget& command, Instant now);
  std::optional<Refusal> execute(const EquipTarget& command, Instant now);
  std::optional<Refusal> execute(const SwitchObject& command, Instant now);
  std::optional<Refusal> execute(const AnimateTarget& command, Instant now);
  std::optional<Refusal> execute(const MoveObjects& command, Instant now);
  std::optional<Refusal> execute(const SetState& command, Instant now);
  std::optional<Refusal> execute(const SetJoinState& command, Instant now);
  std::optional<Refusal> execute(const SetAmmo& command, Instant now);
  std::optional<Refusal> execute(const SetSpread& command, Instant now);
  std::optional<Refusal> execute(const PushTarget& command, Instant now);
  std::optional<Refusal> execute(const ResetRoom& command, Instant now);
  std::optional<Refusal> execute(const OrderShot& command, Instant now);
  /// Calls `change(target)` for a command on one of a target's weapons, and tells the hosts.
  std::optional<Refusal> change_weapon(TargetId target, WeaponId weapon,
                                       const std::function<void(TrackedTarget&)>& change);
  [[nodiscard]] bool is_known(std::optional<BodyId> body) const {
    return !body || raw(*body) < room().game.body_count();
  }
  void answer(RequestId request, std::optional<Refusal> refusal);
  [[nodiscard]] Instant latest_time() const;

  TargetId id_;
  HostJournal::Session& session_;
  std::uint64_t next_event_;    ///< The journal's first that the outbox has not been given.
  std::uint32_t next_message_;  ///< The same for game messages, by serial.
  std::set<std::pair<TargetId, WeaponId>>
      stale_weapons_;  ///< It has yet to hear what they have left.
  Instant
      commanded_at_{};  ///< The room's time of its last command that can decide a shot's verdict.
  TokenBucket lines_;
  CheckpointReader checkpoint_;
};

/// What a host is told of a player that comes or goes.
Presence presence_of(const TrackedTarget& player, bool is_present);

}  // namespace truearc
