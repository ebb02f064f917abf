#pragma once

#include <functional>

#include "protocol/messages/codec.hpp"
#include "server/replication/counters.hpp"
#include "server/replication/replicator.hpp"
#include "server/room/clock_slip.hpp"
#include "server/room/fog_of_war.hpp"
#include "server/room/host_journal.hpp"
#include "server/room/lag_compensation.hpp"
#include "server/room/mover_registry.hpp"
#include "server/room/ray_caster.hpp"
#include "server/room/target_registry.hpp"

namespace truearc {

/// Gives each shot the seed of its spread. Players must not be able to foresee it.
using SeedSource = std::function<std::uint64_t()>;

inline constexpr std::size_t kMaxRoomProjectiles = 100'000;
/// Orders that wait for their time: one for each of those.
inline constexpr std::size_t kMaxRoomOrders = kMaxRoomProjectiles;

struct RoomOptions {
  Fingerprint fingerprint;
  SeedSource seeds;
  std::size_t max_projectiles = kMaxRoomProjectiles;
  std::shared_ptr<VisibilityCache> visibility;  ///< Without one, the room has its own.
};

/// What a peer needs of its room. Shots and switches go through it into the next tick's commands.
struct RoomServices {
  const ServerGame& game;
  RoomOptions options;
  const Match& match;
  TargetRegistry& targets;
  ShotRegistry& shots;
  ServerCounters& counters;
  RayCaster rays;
  FogOfWar fog;
  Replicator replicator{game, shots, counters,
                        [this](TargetId target) { return fog.withheld_from(target); }};
  MoverRegistry movers{game.world};
  TickRecord next_tick{};
  std::size_t next_tick_projectiles = 0;  ///< That its shots will launch.
  std::size_t waiting_shots = 0;  ///< Players' shots that wait for the poses which vouch for them.
  Encoder encoder{};
  HostJournal journal{};
  ClockSlip slip{};
  bool is_shedding = false;
  TargetState join_state = game.server.join_state;
  NewRound round{};
  /// Whose counted rounds the next tick's shots have taken.
  std::vector<std::pair<TargetId, WeaponId>> rounds_spent{};

  /// Fires a shot that has passed its checks, in the next tick. Returns null if the room will not
  /// take it.
  /// `shooter` may be null. Otherwise the shot takes one of its rounds, as of `fired_at`.
  ShotRecord* launch(const Launch& launch, TrackedTarget* shooter, Instant fired_at,
                     const ShotTiming& timing, const Provenance& provenance);
  /// Why it would not.
  [[nodiscard]] Refusal refusal() const {
    if (journal.is_full()) return Refusal::kHostBehind;
    return is_shedding ? Refusal::kOverloaded : Refusal::kRoomFull;
  }
  /// Gives an order that has passed its checks to a shot in flight, in the next tick. Returns false
  /// if too many wait.
  [[nodiscard]] bool order(ShotRecord& shot, const OrderShot& order, Instant time);
  /// From the next tick on. Returns false if there is no such object.
  [[nodiscard]] bool switch_object(ObjectId object, bool is_present);
  /// Begins a new round with the next tick. Earlier commands for that tick belong to the old one.
  void reset();
  /// Completes the next tick's commands. Call it just before they are applied.
  void finish_commands();

  template <typename Message>
  void tell_hosts(const Message& message) {
    for (const auto& [id, outbox] : replicator.hosts()) outbox->send_reliably(message);
  }
  /// Passes a game message on to those that it is for. `session` is that of a host that sent it.
  void relay(TargetId from, const GameMessage& message, bool is_reliable,
             const HostJournal::Session* session);
};

}  // namespace truearc
