#pragma once

#include <span>
#include <string>
#include <vector>

#include "sim/match/tick_commands.hpp"

/// All that a room tells its match, as data. recording.fbs says what each field means.
namespace truearc {

struct BatchRecord {
  std::int64_t tick = 0;
  Instant time{};
  std::size_t count = 0;
};

enum class ShotSource : std::uint8_t { kPlayer, kHost, kViewer };

/// What a shot claimed, and what it was judged by.
struct Provenance {
  ShotSource source{};
  Instant fire_time{};
  Instant view_time{};
  Duration round_trip{};
  Duration rewind_limit{};
  double eye_offset = 0;  ///< From its player's accepted path.
};

struct FiredShot {
  std::int64_t tick = 0;
  Shot shot;
  Provenance provenance;
};

struct RefusedShot {
  std::int64_t tick = 0;
  TargetId shooter{};
  std::uint8_t reason = 0;
};

/// An event, and the tick that reported it.
struct TickEvent {
  std::int64_t tick = 0;
  Event event;
};

struct MoveRecord {
  std::int64_t tick = 0;
  ObjectMove move;
};

struct StateRecord {
  std::int64_t tick = 0;
  StateChange change;
};

struct ResetRecord {
  std::int64_t tick = 0;
  std::size_t shots = 0;
};

struct OrderRecord {
  std::int64_t tick = 0;
  Order order;
};

struct NameRecord {
  TargetId target{};
  std::string name;
};

/// What a room told its match before one tick, and what only explains that.
struct TickRecord {
  TickCommands commands;
  std::vector<Provenance> provenance;  ///< For each of `commands.shots`.
  std::vector<RefusedShot> refusals;
  std::vector<NameRecord> names;

  /// Keeps the lists' memory.
  void clear();
};

/// A run of TickRecords, joined list by list as a recording stores them. Each list is in order of
/// tick.
struct CommandLog {
  std::int64_t first_tick = 1;
  std::vector<std::uint64_t> hashes;
  std::vector<BatchRecord> keyframes;
  std::vector<TargetKeyframe> targets;
  std::vector<FiredShot> shots;
  std::vector<RefusedShot> refusals;
  std::vector<ObjectSwitch> switches;
  std::vector<NameRecord> names;
  bool is_last = false;
  std::vector<TickEvent> hits;  ///< The `hit` and `blast` events, as the room ruled them.
  std::vector<MoveRecord> moves;
  std::vector<StateRecord> states;
  std::vector<ResetRecord> resets;
  std::vector<OrderRecord> orders;

  void append(std::int64_t tick, const TickRecord& record);
  /// Keeps its memory.
  void clear();
  /// Roughly, in memory.
  [[nodiscard]] std::size_t bytes() const;
};

/// Hears of each tick of a room, or of a replay of one, just after it has run.
class TickObserver {
 public:
  virtual ~TickObserver() = default;
  virtual void observe(const TickRecord& record, const Match& match,
                       std::span<const Event> events) = 0;
};

/// Covers every bit of a tick's events and of the projectiles after it, but not their order.
std::uint64_t state_hash(const Match& match, std::span<const Event> events,
                         std::vector<ProjectileState>& scratch);

}  // namespace truearc
