#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/flight/event.hpp"
#include "sim/match/game.hpp"

namespace truearc {

class Sweeper;
class Target;
class WorldState;
struct MatchState;

struct MatchOptions {
  int tick_rate = 60;
  std::size_t max_projectiles = 1'000'000;  ///< Live, waiting for their time, or yet to burst.
  EventMask muted_events = 0;               ///< The kinds that `step` leaves out.
};

/// Orders that wait for their time. It is far above one for each projectile of a room.
inline constexpr std::size_t kMaxWaitingOrders = 1'000'000;

enum class FireResult : std::uint8_t {
  kFired,
  kBadLaunch,  ///< `check_launch` says why, unless it is the shot's `spread`.
  kFull,
};

/// Projectiles in a world, on a fixed tick: commands in, events out. It reads no clock and holds no
/// lock, and the same calls give the same events on every platform. The game must outlive it.
class Match {
 public:
  Match(const Game& game, const MatchOptions& options);
  /// The same, with another collision engine than the world's own tree.
  Match(const Game& game, const MatchOptions& options, std::unique_ptr<Sweeper> sweeper);
  Match(Match&& other) noexcept;
  ~Match();

  /// A rider's shot that gives no `shooter_velocity` takes that of its vehicle.
  [[nodiscard]] FireResult fire(const Shot& shot);
  /// Has all that a shot has in flight at the order's time obey it. Only a weapon with `homing` can
  /// be steered. Returns false for a bad order, or one too many.
  [[nodiscard]] bool order(const Order& order);
  /// Has every shot that was fired so far end with `expire`, as the next tick begins. One that is
  /// still waiting for its time ends at its launch.
  void expire_shots();

  /// Adds a target that shots can hit from now on. A late shot does not meet it at an earlier time.
  /// Returns false for a bad body or pose, an id that is taken, or one target too many.
  [[nodiscard]] bool add_target(TargetId id, Body body, const Keyframe& pose, Team team = kNoTeam);
  /// Give a target's pose for the end of a tick before running that tick. Returns false for an
  /// unknown target, or a pose that is bad, is older than its last, or names a clip, vehicle or
  /// bone that is not there.
  [[nodiscard]] bool move_target(TargetId id, const Keyframe& pose);
  /// Whether a target may sit in another: that makes no cycle, and no stack too high. A rider that
  /// is seated against this is nowhere.
  [[nodiscard]] bool can_seat(TargetId rider, TargetId vehicle) const;
  /// Its riders stay where it had taken them.
  void remove_target(TargetId id);

  void remove_targets_if(const std::function<bool(TargetId)>& is_gone);
  [[nodiscard]] bool has_target(TargetId id) const;
  /// Marks a target as having left, or as being back. One that has left is met only by shots whose
  /// shooters saw a time before that. Returns false for an unknown target.
  bool set_has_left(TargetId id, bool has_left);
  /// Null for an unknown target. It is valid until that target is removed.
  [[nodiscard]] const Target* find_target(TargetId id) const;

  /// Returns false for an unknown target. Shots in the air keep the team that they were fired with.
  bool set_team(TargetId id, Team team);

  /// Switches an object on or off, or mends a broken one, from the start of tick number `tick`. Its
  /// pieces go with it. Returns false for an unknown object or a tick that has run.
  [[nodiscard]] bool set_object(ObjectId object, bool is_present, std::int64_t tick);
  /// Gives the mover that an object is part of a pose, as `move_target` does a target. It sets off
  /// from where it stands no earlier than now. Returns false if the object is not movable, or for a
  /// pose that is bad or older than its last.
  [[nodiscard]] bool move_object(ObjectId object, const ObjectPose& pose);
  void set_contact_callback(ContactCallback callback);

  /// Runs the next tick, and appends the events that happened in it. One projectile's events are
  /// in order; those of different projectiles are not sorted.
  void step(EventLog& events);

  /// Replaces `states` with each live projectile's, as of `now`.
  void sample(std::vector<ProjectileState>& states) const;

  /// Replaces `state` with all that later events depend on, but for the game and the contact
  /// callback. It opens on any platform, and in any later release.
  void save(std::vector<std::byte>& state) const;
  /// Takes up a state that was saved with the same game and tick rate. Otherwise it changes
  /// nothing, and returns the reason.
  [[nodiscard]] std::optional<std::string> restore(std::span<const std::byte> state);

  [[nodiscard]] const Game& game() const;
  /// The number of the last tick that ran. Tick n ends at n / rate.
  [[nodiscard]] std::int64_t tick() const;
  [[nodiscard]] Instant now() const;
  [[nodiscard]] Instant next_tick_end() const;
  /// Projectiles that are live or waiting for their time.
  [[nodiscard]] std::size_t projectiles() const;
  /// The same, with the most children that they can yet have. `max_projectiles` limits this.
  [[nodiscard]] std::size_t reserved_projectiles() const;
  [[nodiscard]] std::size_t waiting_orders() const;
  /// Which of the level's objects are present, and where its movers and targets are, for a
  /// Previewer.
  [[nodiscard]] const WorldState& objects() const;
  /// Ticks in which the projectiles' momentum and the events' impulses did not add up.
  [[nodiscard]] std::uint64_t imbalances() const;
  /// How often a projectile has reached a limit on the work for one step.
  [[nodiscard]] std::uint64_t limits_reached() const;

 private:
  std::unique_ptr<MatchState> state_;
};

}  // namespace truearc
