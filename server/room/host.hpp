#pragma once

#include "server/room/peer.hpp"

namespace truearc {

inline constexpr std::size_t kMaxRoomHosts = 4;
/// A host hears every event, so it gets far more than a player.
inline constexpr LinkLimits kHostLimits{.budget = 8e6, .backlog = 131072, .payload_rate = 10000};
/// How far ahead of the room's clock a host's poses and shots may be.
inline constexpr Duration kHostLead = std::chrono::seconds{1};

/// The connection of a game's own server. What it says is checked for sense, and then trusted.
class Host final : public Peer {
 public:
  /// It is first sent all that the session's earlier connections did not acknowledge.
  Host(TargetId id, HostJournal::Session& session, std::span<const TrackedTarget* const> players,
       PayloadSink sink, RoomServices& room, Instant now);

  void tell_of_player(const TrackedTarget& player, bool is_present);
  /// Passes the journal's events on to the outbox, as fast as that sends them.
  void pass_on_events();
  void leave(Instant now) { session_.left_at = now; }

 private:
  void handle(const ClientMessage& message, Instant now) override;
  void finish_payload(Instant now) override;
  void send_verdict(const Verdict& verdict) override;
  void resume();
  void move(const TargetMoves& moves, Instant now);
  void fire(const Fire& fire);
  std::optional<Refusal> execute(const PlaceTarget& command, Instant now);
  std::optional<Refusal> execute(const RemoveTarget& command, Instant now);
  std::optional<Refusal> execute(const EquipTarget& command, Instant now);
  std::optional<Refusal> execute(const SwitchObject& command, Instant now);
  std::optional<Refusal> execute(const AnimateTarget& command, Instant now);
  std::optional<Refusal> execute(const MoveObjects& command, Instant now);
  [[nodiscard]] bool has_body(std::optional<BodyId> body) const {
    return !body || raw(*body) < room().game.body_count();
  }
  void answer(RequestId request, std::optional<Refusal> refusal);
  [[nodiscard]] Instant latest_time() const;

  HostJournal::Session& session_;
  std::uint64_t next_event_;  ///< The journal's first that the outbox has not been given.
};

/// What a host is told of a player that comes or goes.
Presence presence_of(const TrackedTarget& player, bool is_present);

}  // namespace truearc
