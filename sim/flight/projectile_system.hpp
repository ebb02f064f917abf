#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "sim/flight/launch_strip.hpp"
#include "sim/flight/pool.hpp"

namespace truearc {

/// The one flight function. A match is this, advanced to the end of each tick; a preview is this,
/// advanced to the age of each point. Neither can bend the path, because each projectile steps on
/// its own clock and `advance` only says how far to follow it.
///
/// Times are seconds on the caller's clock. The rules and the world must outlive it.
class ProjectileSystem {
 public:
  /// Without a sweeper, it uses the world's own tree.
  ProjectileSystem(const Rules& rules, const World& world,
                   std::unique_ptr<Sweeper> sweeper = nullptr);

  /// Starts one projectile at `time`, no later than the next `advance`. The launch must have passed
  /// `check_launch`. `lag`, up to kHistory, is how old the poses were that its shooter saw.
  void launch(const Tag& tag, Team team, const Launch& launch, double time, EventLog& events,
              Duration lag = {});
  /// How many of some shots were launched, and their pellets.
  struct Volley {
    std::size_t shots = 0;
    std::size_t projectiles = 0;
  };
  /// The same for each pellet of the first shots. It stops at one that is later than `until`, or
  /// once it has launched `enough` projectiles.
  Volley launch(std::span<const Shot> shots, Instant until, std::size_t enough, EventLog& events);
  /// From now on `launch` reports nothing, and its impulse counts as a force's.
  void mute_launches() { has_muted_launches_ = true; }
  /// Takes up, from `motion` on, a projectile that was launched at `time`. It is for showing a
  /// flight that is ruled elsewhere: the rest need not match that flight's bits, or any ledger.
  void resume(const Tag& tag, Team team, const Launch& launch, double time, Motion motion);
  /// Forgets a projectile, with no ending.
  void drop(const Tag& tag) { pools_[raw(tag.weapon)].drop(tag); }

  /// Follows every flight up to `now`, and appends what happened. One projectile's events are in
  /// order; those of different projectiles are not sorted.
  void advance(double now, EventLog& events) {
    begin_advance(now, events);
    finish_advance();
  }
  /// The same in parts, between which more can be launched. Launching a large volley a little at a
  /// time keeps it in the cache, and the rows of those that end at once are used again.
  void begin_advance(double now, EventLog& events);
  void advance_launched(EventLog& events);
  void finish_advance();

  /// Replaces `states` with each live projectile's, as of the last `advance`.
  void sample(std::vector<ProjectileState>& states) const;

  [[nodiscard]] std::size_t live() const;
  /// Ends every flight with `expire`, as of the last `advance`. Nothing detonates.
  void expire_all(EventLog& events);
  /// Drops every flight, with no ending.
  void clear();

  [[nodiscard]] Reports& reports() { return *reports_; }
  [[nodiscard]] const Reports& reports() const { return *reports_; }
  [[nodiscard]] CollisionScene& scene() { return *scene_; }
  [[nodiscard]] const CollisionScene& scene() const { return *scene_; }

  /// The two sides of the ledger that events do not give: the projectiles' summed momentum, and
  /// what forces and moving shooters have added to it since the last call.
  [[nodiscard]] Vec3 momentum() const;
  [[nodiscard]] Vec3 take_force_impulse();

  /// Between calls of `advance`. It holds the scene's state too. `bodies` are the game's, which it
  /// names in place of saving them.
  void save(StateWriter& out, std::span<const Body> bodies) const;
  /// Reads all that is left of `in`, as of the time `now`. It throws BadState, with nothing
  /// changed, at a fault or at more than `most` projectiles.
  void restore(StateReader& in, double now, std::size_t most, const SavedLevel& saved,
               std::span<const Body> bodies);

 private:
  struct Start {
    Vec3 impulse;
    Vec3 muzzle_velocity;
    double time;
    Duration lag;
  };

  void add(const Tag& tag, Team team, const Launch& launch, const Start& start, EventLog& events);
  void scatter(const Shot& shot, EventLog& events);
  /// Sees to what only some launches need.
  void finish_launch(Pool& pool, const Launch& launch, EventLog& events) const;
  [[nodiscard]] Pool* pool_with_next_deferred();

  const Rules& rules_;
  std::unique_ptr<Sweeper> sweeper_;
  std::unique_ptr<CollisionScene> scene_;
  std::unique_ptr<Reports> reports_ = std::make_unique<Reports>();
  std::vector<Pool> pools_;  ///< By weapon.
  LaunchStrip strip_;
  bool has_muted_launches_ = false;
  Vec3 unreported_impulse_;  ///< Of launches.
};

}  // namespace truearc
