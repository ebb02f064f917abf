#include "sim/flight/flights.hpp"

#include <utility>

#include "sim/math/ensure.hpp"
#include "sim/world/bvh_sweeper.hpp"

namespace truearc {

Flights::Flights(const Rules& rules, const World& world, std::unique_ptr<Sweeper> sweeper)
    : rules_(rules), sweeper_(sweeper ? std::move(sweeper) : std::make_unique<BvhSweeper>(world)) {
  pools_.reserve(rules.weapons.size());
  for (const Weapon& weapon : rules.weapons) {
    ensure(weapon.on_hit != OnHit::kPenetrate || weapon.radius == 0, "only points penetrate");
    pools_.emplace_back(weapon, rules.air, world, *sweeper_);
  }
}

void Flights::launch(ShotId shot, ShooterId shooter, const Launch& launch, double time,
                     EventLog& events) {
  const Weapon& weapon = rules_.weapon(launch.weapon);
  const Tag tag{shot, shooter, launch.weapon};
  const Motion start = launch_motion(weapon, launch);
  events.push_back({.tag = tag,
                    .kind = EventKind::kLaunch,
                    .motion = start,
                    .impulse = -launch_impulse(weapon, launch)});
  pools_[raw(launch.weapon)].add(tag, start, time);
}

void Flights::advance(double now, EventLog& events) {
  now_ = now;
  for (Pool& pool : pools_) pool.advance(now, events);
}

void Flights::sample(std::vector<ProjectileState>& states) const {
  states.clear();
  for (const Pool& pool : pools_) pool.sample(now_, states);
}

std::size_t Flights::live() const {
  std::size_t count = 0;
  for (const Pool& pool : pools_) count += pool.size();
  return count;
}

std::uint64_t Flights::stopped_at_limit() const {
  std::uint64_t count = 0;
  for (const Pool& pool : pools_) count += pool.stopped_at_limit();
  return count;
}

void Flights::clear() {
  for (Pool& pool : pools_) pool.clear();
}

}  // namespace truearc
