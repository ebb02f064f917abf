#include "sim/flight/flights.hpp"

#include <utility>

#include "sim/math/ensure.hpp"
#include "sim/world/bvh_sweeper.hpp"

namespace truearc {

Flights::Flights(const Rules& rules, const World& world, std::unique_ptr<Sweeper> sweeper)
    : rules_(rules),
      sweeper_(sweeper ? std::move(sweeper) : std::make_unique<BvhSweeper>(world)),
      stage_(std::make_unique<Stage>(Stage{world, *sweeper_})) {
  pools_.reserve(rules.weapons.size());
  for (const Weapon& weapon : rules.weapons) {
    ensure(weapon.on_hit != OnHit::kPenetrate || weapon.radius == 0, "only points penetrate");
    pools_.emplace_back(weapon, rules.air, *stage_);
  }
}

void Flights::launch(const Tag& tag, Team team, const Launch& launch, double time,
                     EventLog& events) {
  const Weapon& weapon = rules_.weapon(launch.weapon);
  const Vec3 impulse = launch_impulse(weapon, launch);
  const Motion start = launch_motion(weapon, launch);
  events.push_back({.tag = tag, .kind = EventKind::kLaunch, .motion = start, .impulse = -impulse});
  inherited_ = inherited_ + launch.shooter_velocity * (weapon.inherit * weapon.mass);

  const double fuse = std::max(weapon.fuse.value_or(kInfinity) - launch.cook, 0.0);
  Career career{
      .tag = tag, .team = team, .lock = launch.lock, .has_lit_fuse = fuse <= weapon.lifetime};
  pools_[raw(launch.weapon)].add(std::move(career), start, time, std::min(fuse, weapon.lifetime));
}

void Flights::advance(double now, EventLog& events) {
  for (Pool& pool : pools_) pool.advance(now, events);
  std::size_t changes_seen = 0;
  while (true) {
    while (changes_seen < stage_->objects.recent().size()) {
      const ObjectChange change = stage_->objects.recent()[changes_seen++];
      for (Pool& pool : pools_) pool.wake(change);
    }
    Pool* const next = next_to_take_turn();
    if (next == nullptr) break;
    next->take_turn();
  }
  for (Pool& pool : pools_) pool.finish_tick();
}

Pool* Flights::next_to_take_turn() {
  Pool* first = nullptr;
  for (Pool& pool : pools_) {
    const Turn* turn = pool.next_turn();
    if (turn != nullptr && (first == nullptr || *turn < *first->next_turn())) first = &pool;
  }
  return first;
}

void Flights::sample(std::vector<ProjectileState>& states) const {
  states.clear();
  for (const Pool& pool : pools_) pool.sample(states);
}

std::size_t Flights::live() const {
  std::size_t count = 0;
  for (const Pool& pool : pools_) count += pool.size();
  return count;
}

void Flights::clear() {
  for (Pool& pool : pools_) pool.clear();
}

Vec3 Flights::momentum() const {
  Vec3 sum;
  for (const Pool& pool : pools_) sum = sum + pool.momentum();
  return sum;
}

Vec3 Flights::take_force_impulse() {
  Vec3 sum = std::exchange(inherited_, {});
  for (Pool& pool : pools_) sum = sum + pool.take_force_impulse();
  return sum;
}

}  // namespace truearc
