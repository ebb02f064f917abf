#pragma once

#include <functional>

#include "protocol/messages/codec.hpp"
#include "server/replication/counters.hpp"
#include "server/replication/replicator.hpp"
#include "server/room/clock_slip.hpp"
#include "server/room/host_journal.hpp"
#include "server/room/lag_compensation.hpp"
#include "server/room/mover_registry.hpp"
#include "server/room/target_registry.hpp"

namespace truearc {

/// Gives each shot the seed of its spread. Players must not be able to foresee it.
using SeedSource = std::function<std::uint64_t()>;

inline constexpr std::size_t kMaxRoomProjectiles = 100'000;

struct RoomOptions {
  Fingerprint fingerprint;
  SeedSource seeds;
  std::size_t max_projectiles = kMaxRoomProjectiles;
};

/// What a peer needs of its room. Shots and switches go through it into the next tick's commands.
struct RoomServices {
  const ServerGame& game;
  RoomOptions options;
  const Match& match;
  TargetRegistry& targets;
  ShotRegistry& shots;
  ServerCounters& counters;
  Replicator replicator{shots, counters, game.server.interest_radius};
  MoverRegistry movers{game.world};
  TickRecord next_tick{};
  std::size_t next_tick_projectiles = 0;  ///< That its shots will launch.
  Encoder encoder{};
  HostJournal journal{};
  ClockSlip slip{};
  bool is_shedding = false;

  /// Fires a shot that has passed its checks, in the next tick. Returns null if the room will not
  /// take it.
  ShotRecord* launch(const Launch& launch, TargetId shooter, Team team, const ShotTiming& timing,
                     const Provenance& provenance);
  /// Why it would not.
  [[nodiscard]] Refusal refusal() const {
    if (journal.is_full()) return Refusal::kHostBehind;
    return is_shedding ? Refusal::kOverloaded : Refusal::kRoomFull;
  }
  /// From the next tick on. Returns false if there is no such object.
  [[nodiscard]] bool switch_object(ObjectId object, bool is_present);
};

}  // namespace truearc
