#pragma once

#include <bitset>
#include <memory_resource>
#include <optional>
#include <vector>

#include "protocol/messages/messages.hpp"
#include "protocol/transport/fifo.hpp"
#include "sim/match/match.hpp"

namespace truearc {

inline constexpr std::size_t kMaxRoomPlayers = 256;
/// How long after its end a shot can be repaired.
inline constexpr Duration kRepairWindow = std::chrono::seconds{10};

/// One bit for each of a room's players.
using PlayerMask = std::bitset<kMaxRoomPlayers>;

/// What it takes to tell a player of a shot at any time.
struct ShotRecord {
  struct Pellet {
    std::uint64_t digest = 0;
    std::uint32_t last_sighting = 0;  ///< Its number in the InterestIndex.
    WeaponId weapon{};
    /// By a target, a moving object, a reset, an order or homing, which no client can foresee.
    bool is_diverted = false;
    bool is_checked = true;  ///< See `truearc::is_checked`.
    bool is_flying = false;  ///< A shot's own pellets are so from its acceptance on.
  };

  Shot launched;
  std::pmr::vector<Pellet> pellets;  ///< With all the children that they can have.
  /// By pellet: its ending, or until then its last Fix. It is empty until one of them has either.
  std::pmr::vector<std::optional<Event>> latest;
  std::uint16_t flying = 0;  ///< A burst's children count from their parent's detonation on.
  bool is_guided = false;
  bool scatters = false;  ///< Its seed matters.
  /// Its shooter's slot, if that is sent only its hits and blasts.
  std::optional<std::uint16_t> damage_only_for;
  PlayerMask
      followers;  ///< Simulating players that have been told of it, and may have it repaired.

  [[nodiscard]] Ended ended() const;
  /// Takes one of its events, and returns whether followers need that as a Fix. Besides a contact
  /// with a target, that is so for one that `is_unforeseeable`.
  bool note(const Event& event, const Weapon& weapon, bool is_unforeseeable);
  void note(const Order& order, const Rules& rules);
  /// Whether a thin shooter is sent all of that projectile's events reliably.
  [[nodiscard]] bool tells_shooter_of(const Tag& tag) const {
    return !damage_only_for && tag.weapon == launched.launch.weapon;
  }
};

/// A room's shots, from their acceptance until they are past repair.
class ShotRegistry {
 public:
  /// Shots are numbered in order, from 1.
  [[nodiscard]] ShotId next_id() const { return next_id_; }
  /// Every shot before this one had ended at the last `forget`.
  [[nodiscard]] ShotId oldest_flying() const { return oldest_flying_; }

  /// The shot must have the next id.
  ShotRecord& add(const Shot& shot, const Rules& rules);
  [[nodiscard]] ShotRecord* find(ShotId shot);
  /// The shot must not have been noted as ended before the last `forget`.
  [[nodiscard]] ShotRecord& at(ShotId shot) { return records_.at(shot); }

  void note_ended(ShotId shot) { just_ended_.push_back(shot); }
  /// Drops ended shots that nobody can ask about.
  void forget(Instant now);
  void free_slot(std::size_t slot);

 private:
  struct Kept {
    ShotId shot;
    Instant until;
  };

  std::pmr::unsynchronized_pool_resource memory_{{.largest_required_pool_block = 1U << 17U}};
  std::pmr::unordered_map<ShotId, ShotRecord> records_{&memory_};
  std::vector<ShotId> just_ended_;
  Fifo<Kept> kept_;
  ShotId next_id_{1};
  ShotId oldest_flying_{1};
};

}  // namespace truearc
