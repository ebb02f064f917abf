#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "sim/flight/launch_strip.hpp"
#include "sim/flight/pool.hpp"

namespace truearc {

/// All that one projectile's flight begins with.
struct Departure {
  Tag tag;
  Team team = kNoTeam;
  Launch launch;    ///< Its own. A pellet's is scattered already, and a child's is from its burst.
  double time = 0;  ///< Of its shot.
  Duration lag{};   ///< Up to kHistory: how old the poses were that its shooter saw.
  Lineage lineage{launch.weapon};
};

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

  /// Starts one projectile, no later than the next `advance`. The launch must have passed
  /// `check_launch`.
  void launch(const Departure& departure, EventLog& events);
  /// Starts the children of a detonation. `advance` does so for those that it comes to.
  void launch(const Burst& burst, EventLog& events);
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
  /// From now on a flight ends with the parent, and launches no children.
  void withhold_bursts() { launches_bursts_ = false; }
  /// It is carried out by the `advance` that reaches its time, or else the next. It must be valid.
  void order(const Order& order) { scene_->orders.add(order); }
  /// Takes up a projectile from one of its events on. It is for showing a flight that is ruled
  /// elsewhere: the rest need not match that flight's bits, or any ledger.
  void resume(const Departure& departure, const Event& event);
  /// Forgets a projectile, with no ending.
  void drop(const Tag& tag) { pools_[raw(tag.weapon)].drop(tag); }

  /// Follows every flight up to `now`, and appends what happened. One projectile's events are in
  /// order; those of different projectiles are not sorted.
  void advance(double now, EventLog& events) {
    begin_advance(now, events);
    finish_advance(events);
  }
  /// The same in parts, between which more can be launched. Launching a large volley a little at a
  /// time keeps it in the cache, and the rows of those that end at once are used again.
  void begin_advance(double now, EventLog& events);
  void advance_launched(EventLog& events);
  void finish_advance(EventLog& events);

  /// Replaces `states` with each live projectile's, as of the last `advance`.
  void sample(std::vector<ProjectileState>& states) const;

  [[nodiscard]] std::size_t live() const;
  /// The most children that those can yet have.
  [[nodiscard]] std::size_t unborn() const;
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
  void add(const Departure& departure, const Vec3& impulse, const Vec3& muzzle_velocity,
           EventLog& events);
  void scatter(const Shot& shot, EventLog& events);
  /// Sees to what only some launches need.
  void finish_launch(Pool& pool, const Launch& launch, const Lineage& lineage,
                     EventLog& events) const;
  void launch_bursts(EventLog& events);
  [[nodiscard]] std::vector<Pool> make_pools() const;
  [[nodiscard]] Pool* pool_with_next_deferred();

  const Rules& rules_;
  std::unique_ptr<Sweeper> sweeper_;
  std::unique_ptr<CollisionScene> scene_;
  std::unique_ptr<Reports> reports_ = std::make_unique<Reports>();
  std::vector<Pool> pools_;  ///< By weapon.
  LaunchStrip strip_;
  bool has_muted_launches_ = false;
  bool launches_bursts_ = true;
  Vec3 unreported_impulse_;  ///< Of launches.
};

}  // namespace truearc
