#include "sim/flight/projectile_system.hpp"

#include <utility>

#include "sim/flight/spin_drift.hpp"
#include "sim/flight/wedging.hpp"
#include "sim/math/types.hpp"
#include "sim/world/bvh_sweeper.hpp"

namespace truearc {
namespace {

constexpr std::size_t kUsualNeighbours = 64;

double fuse_of(const Weapon& weapon, const Launch& launch) {
  return std::max(weapon.fuse.value_or(kInfinity) - launch.cook, 0.0);
}

double end_age_of(const Weapon& weapon, const Launch& launch) {
  return std::min(fuse_of(weapon, launch), weapon.usual_lifetime());
}

ProjectileRecord record_of(const Tag& tag, Team team, const Weapon& weapon, const Launch& launch) {
  return {
      .tag = tag, .team = team, .has_lit_fuse = fuse_of(weapon, launch) <= weapon.usual_lifetime()};
}

void remember_launch(Pool& pool, const Weapon& weapon, const Air& air, const Launch& launch) {
  pool.set_last_propulsion(launch.from, normalized(launch.direction),
                           launch.shooter_velocity * weapon.inherit, launch.lock);
  if (weapon.twist != 0) pool.set_last_drift(spin_drift_of(weapon, air, launch));
}

}  // namespace

ProjectileSystem::ProjectileSystem(const Rules& rules, const World& world,
                                   std::unique_ptr<Sweeper> sweeper)
    : rules_(rules),
      sweeper_(sweeper ? std::move(sweeper) : std::make_unique<BvhSweeper>(world)),
      scene_(std::make_unique<CollisionScene>(
          CollisionScene{world, *sweeper_, rules.air, rules.friendly_fire})) {
  scene_->nearby.reserve(kUsualNeighbours);
  scene_->within_skin.reserve(kUsualNeighbours);
  scene_->obstacle_supports.reserve(kUsualNeighbours);
  scene_->touched.reserve(kUsualNeighbours);
  scene_->in_sight.reserve(kWaveSize);
  pools_.reserve(rules.weapons.size());
  for (const Weapon& weapon : rules.weapons) {
    ensure(weapon.on_hit != OnHit::kPenetrate || weapon.radius == 0, "only points penetrate");
    pools_.emplace_back(weapon, *scene_, *reports_);
  }
}

void ProjectileSystem::launch(const Tag& tag, Team team, const Launch& launch, double time,
                              EventLog& events, Duration lag) {
  const Weapon& weapon = rules_.weapon(launch.weapon);
  const Vec3 impulse = launch_impulse(weapon, launch);
  add(tag, team, launch, {impulse, impulse / weapon.mass, time, lag}, events);
}

void ProjectileSystem::add(const Tag& tag, Team team, const Launch& launch, const Start& start,
                           EventLog& events) {
  const Weapon& weapon = rules_.weapon(launch.weapon);
  const Motion motion = launch_motion(weapon, launch, start.muzzle_velocity);
  if (has_muted_launches_) {
    unreported_impulse_ = unreported_impulse_ + start.impulse;
  } else {
    append_event(events, tag, EventKind::kLaunch, motion, -start.impulse);
  }
  unreported_impulse_ =
      unreported_impulse_ + launch.shooter_velocity * (weapon.inherit * weapon.mass);

  ProjectileRecord record = record_of(tag, team, weapon, launch);
  if (weapon.rewind != Rewind::kNone) record.lag = start.lag;
  Pool& pool = pools_[raw(launch.weapon)];
  pool.add(record, motion, start.time, end_age_of(weapon, launch));
  if (pool.remembers_launches() || weapon.radius > 0 || !scene_->world.media_bounds().empty())
    finish_launch(pool, launch, events);
}

[[gnu::noinline]] void ProjectileSystem::finish_launch(Pool& pool, const Launch& launch,
                                                       EventLog& events) const {
  const Weapon& weapon = rules_.weapon(launch.weapon);
  if (pool.remembers_launches()) remember_launch(pool, weapon, rules_.air, launch);
  if (!scene_->world.media_bounds().empty()) pool.start_last_in_medium(events);
  if (weapon.radius >= kLeastBuriedRadius) pool.check_last_for_burial(events);
}

[[gnu::noinline]] void ProjectileSystem::scatter(const Shot& shot, EventLog& events) {
  const Weapon& weapon = rules_.weapon(shot.launch.weapon);
  for (std::uint16_t pellet = 0; pellet < weapon.pellets; ++pellet) {
    launch({shot.id, shot.shooter, shot.launch.weapon, pellet}, shot.team,
           pellet_launch(shot.launch, spread_of(shot, weapon), shot.seed, pellet),
           to_seconds(shot.time), events, shot.lag);
  }
}

[[gnu::flatten]] ProjectileSystem::Volley ProjectileSystem::launch(std::span<const Shot> shots,
                                                                   Instant until,
                                                                   std::size_t enough,
                                                                   EventLog& events) {
  Volley volley;
  for (std::size_t count = LaunchStrip::kCapacity; count == LaunchStrip::kCapacity;
       volley.shots += count) {
    const std::span<const Shot> rest = shots.subspan(volley.shots);
    const std::size_t most = std::min(rest.size(), LaunchStrip::kCapacity);
    for (count = 0; count < most && volley.projectiles < enough && rest[count].time <= until;
         ++count) {
      const Weapon& weapon = rules_.weapon(rest[count].launch.weapon);
      strip_.set(count, weapon, rest[count].launch);
      volley.projectiles += weapon.pellets;
    }
    strip_.solve(count);
    for (std::size_t lane = 0; lane < count; ++lane) {
      prefetch(rest[std::min(lane + count, rest.size() - 1)]);
      const Shot& shot = rest[lane];
      const Weapon& weapon = rules_.weapon(shot.launch.weapon);
      if (weapon.pellets > 1 || spread_of(shot, weapon) != 0) {
        scatter(shot, events);
        continue;
      }
      add({shot.id, shot.shooter, shot.launch.weapon}, shot.team, shot.launch,
          {strip_.impulse(lane), strip_.muzzle_velocity(lane), to_seconds(shot.time), shot.lag},
          events);
    }
  }
  return volley;
}

void ProjectileSystem::resume(const Tag& tag, Team team, const Launch& launch, double time,
                              Motion motion) {
  const Weapon& weapon = rules_.weapon(launch.weapon);
  ProjectileRecord record = record_of(tag, team, weapon, launch);
  record.is_near_surface = weapon.on_hit == OnHit::kBounce;
  record.path = distance(launch.from, motion.position);
  motion.age = std::min(motion.age, end_age_of(weapon, launch));
  Pool& pool = pools_[raw(launch.weapon)];
  pool.add(record, launch_motion(weapon, launch), time, end_age_of(weapon, launch));
  if (pool.remembers_launches()) remember_launch(pool, weapon, rules_.air, launch);
  pool.resume_last(motion);
  EventLog none;
  pool.start_last_in_medium(none);
}

void ProjectileSystem::begin_advance(double now, EventLog& events) {
  scene_->sight_lines = 0;
  for (Pool& pool : pools_) pool.advance(now, events);
}

void ProjectileSystem::advance_launched(EventLog& events) {
  for (Pool& pool : pools_) pool.advance_added(events);
}

void ProjectileSystem::finish_advance() {
  std::size_t changes_seen = 0;
  while (true) {
    const auto changes = scene_->state.recent().subspan(changes_seen);
    changes_seen += changes.size();
    if (!changes.empty()) {
      for (Pool& pool : pools_) pool.wake(changes);
    }
    Pool* const next = pool_with_next_deferred();
    if (next == nullptr) break;
    next->resolve_deferred();
  }
  for (Pool& pool : pools_) pool.finish_tick();
  scene_->state.targets.clear_vacated();
}

Pool* ProjectileSystem::pool_with_next_deferred() {
  Pool* first = nullptr;
  for (Pool& pool : pools_) {
    const DeferredHit* deferred = pool.next_deferred();
    if (deferred != nullptr && (first == nullptr || *deferred < *first->next_deferred()))
      first = &pool;
  }
  return first;
}

void ProjectileSystem::sample(std::vector<ProjectileState>& states) const {
  states.clear();
  for (const Pool& pool : pools_) pool.sample(states);
}

std::size_t ProjectileSystem::live() const {
  std::size_t count = 0;
  for (const Pool& pool : pools_) count += pool.size();
  return count;
}

void ProjectileSystem::expire_all(EventLog& events) {
  for (Pool& pool : pools_) pool.expire_all(events);
}

void ProjectileSystem::clear() {
  for (Pool& pool : pools_) pool.clear();
}

Vec3 ProjectileSystem::momentum() const {
  Vec3 sum;
  for (const Pool& pool : pools_) sum = sum + pool.momentum();
  return sum;
}

Vec3 ProjectileSystem::take_force_impulse() {
  Vec3 sum = std::exchange(unreported_impulse_, {});
  for (Pool& pool : pools_) sum = sum + pool.take_force_impulse();
  return sum;
}

}  // namespace truearc
