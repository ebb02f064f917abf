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
  return weapon.is_instant ? kInfinity
                           : std::max(weapon.fuse.value_or(kInfinity) - launch.cook, 0.0);
}

double end_age_of(const Weapon& weapon, const Departure& departure) {
  const double life = std::min(fuse_of(weapon, departure.launch), weapon.usual_lifetime());
  return std::min(departure.lineage.birth_age + life, kMaxLifetime);
}

ProjectileRecord record_of(const Weapon& weapon, const Departure& departure) {
  return {.tag = departure.tag,
          .team = departure.team,
          // A child starts away from the shooter, and can hit it at once.
          .has_left_shooter = departure.lineage.fired != departure.launch.weapon,
          .has_lit_fuse = fuse_of(weapon, departure.launch) <= weapon.usual_lifetime()};
}

Departure departure_of(const Shot& shot) {
  return {{shot.id, shot.shooter, shot.launch.weapon},
          shot.team,
          shot.launch,
          to_seconds(shot.time),
          shot.lag,
          {shot.launch.weapon, shot.seed}};
}

void remember_launch(Pool& pool, const Rules& rules, const Launch& launch, const Lineage& lineage) {
  if (pool.extends_records()) pool.extend_last(lineage);
  if (!pool.remembers_launches()) return;
  const Weapon& weapon = rules.weapon(launch.weapon);
  pool.set_last_propulsion(launch.from, normalized(launch.direction),
                           launch.shooter_velocity * weapon.inherit, launch.lock);
  if (weapon.twist != 0) pool.set_last_drift(spin_drift_of(weapon, rules.air, launch));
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
  ensure(!check_bursts(rules.weapons), "bursts come to an end");
  pools_ = make_pools();
}

std::vector<Pool> ProjectileSystem::make_pools() const {
  std::vector<bool> takes_children(rules_.weapons.size());
  for (const Weapon& weapon : rules_.weapons) {
    if (weapon.burst_count > 0) takes_children[raw(weapon.burst_weapon)] = true;
  }
  std::vector<Pool> pools;
  pools.reserve(rules_.weapons.size());
  for (const Weapon& weapon : rules_.weapons) {
    ensure(weapon.on_hit != OnHit::kPenetrate || weapon.radius == 0, "only points penetrate");
    pools.emplace_back(weapon, takes_children[pools.size()], *scene_, *reports_);
  }
  return pools;
}

void ProjectileSystem::launch(const Departure& departure, EventLog& events) {
  const Weapon& weapon = rules_.weapon(departure.launch.weapon);
  const Vec3 impulse = launch_impulse(weapon, departure.launch);
  add(departure, impulse, impulse / weapon.mass, events);
}

void ProjectileSystem::launch(const Burst& burst, EventLog& events) {
  const auto& [shot, shooter, weapon, parent] = burst.detonation.tag;
  const Lineage lineage{burst.lineage.fired, burst.lineage.seed, burst.detonation.motion.age};
  std::uint16_t pellet = kinship_of(rules_, lineage.fired, parent).first_child;
  for (std::size_t left = rules_.weapon(weapon).burst_count; left > 0; --left, ++pellet) {
    const Launch child = child_launch(rules_, burst.detonation, lineage.seed, pellet);
    launch({{shot, shooter, child.weapon, pellet},
            burst.team,
            child,
            burst.launch_time,
            burst.lag,
            lineage},
           events);
  }
}

void ProjectileSystem::add(const Departure& departure, const Vec3& impulse,
                           const Vec3& muzzle_velocity, EventLog& events) {
  const Launch& launch = departure.launch;
  const Weapon& weapon = rules_.weapon(launch.weapon);
  Motion motion = launch_motion(weapon, launch, muzzle_velocity);
  motion.age = departure.lineage.birth_age;
  if (has_muted_launches_) {
    unreported_impulse_ = unreported_impulse_ + impulse;
  } else {
    append_event(events, departure.tag, EventKind::kLaunch, motion, -impulse);
  }
  unreported_impulse_ =
      unreported_impulse_ + launch.shooter_velocity * (weapon.inherited_share() * weapon.mass);

  ProjectileRecord record = record_of(weapon, departure);
  if (weapon.rewind != Rewind::kNone) record.lag = departure.lag;
  Pool& pool = pools_[raw(launch.weapon)];
  pool.add(record, motion, departure.time, end_age_of(weapon, departure));
  if (pool.remembers_launches() || pool.extends_records() || weapon.radius > 0 ||
      !scene_->world.media_bounds().empty()) {
    // Copies let a volley's own stay in registers.
    finish_launch(pool, Launch(launch), Lineage(departure.lineage), events);
  }
}

[[gnu::noinline]] void ProjectileSystem::finish_launch(Pool& pool, const Launch& launch,
                                                       const Lineage& lineage,
                                                       EventLog& events) const {
  remember_launch(pool, rules_, launch, lineage);
  if (!scene_->world.media_bounds().empty()) pool.start_last_in_medium(events);
  if (rules_.weapon(launch.weapon).radius >= kLeastBuriedRadius) pool.check_last_for_burial(events);
}

[[gnu::noinline]] void ProjectileSystem::scatter(const Shot& shot, EventLog& events) {
  const Weapon& weapon = rules_.weapon(shot.launch.weapon);
  for (std::uint16_t pellet = 0; pellet < weapon.pellets; ++pellet) {
    Departure departure = departure_of(shot);
    departure.tag.pellet = pellet;
    departure.launch = pellet_launch(shot.launch, spread_of(shot, weapon), shot.seed, pellet);
    launch(departure, events);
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
      add(departure_of(shot), strip_.impulse(lane), strip_.muzzle_velocity(lane), events);
    }
  }
  return volley;
}

void ProjectileSystem::resume(const Departure& departure, const Event& event) {
  const Launch& launch = departure.launch;
  const Weapon& weapon = rules_.weapon(launch.weapon);
  ProjectileRecord record = record_of(weapon, departure);
  record.is_near_surface = weapon.slides();
  Pool& pool = pools_[raw(launch.weapon)];
  pool.add(record, launch_motion(weapon, launch), departure.time, end_age_of(weapon, departure));
  remember_launch(pool, rules_, launch, departure.lineage);
  EventLog none;
  pool.resume_last(event, none);
  pool.start_last_in_medium(none);
}

void ProjectileSystem::begin_advance(double now, EventLog& events) {
  scene_->sight_lines = 0;
  scene_->orders.begin_tick(now);
  for (Pool& pool : pools_) pool.advance(now, events);
}

void ProjectileSystem::advance_launched(EventLog& events) {
  for (Pool& pool : pools_) pool.advance_added(events);
}

void ProjectileSystem::finish_advance(EventLog& events) {
  std::size_t changes_seen = 0;
  while (true) {
    const auto changes = scene_->state.recent().subspan(changes_seen);
    changes_seen += changes.size();
    if (!changes.empty()) {
      for (Pool& pool : pools_) pool.wake(changes);
    }
    if (!reports_->bursts.empty()) {
      launch_bursts(events);
      continue;
    }
    Pool* const next = pool_with_next_deferred();
    if (next == nullptr) break;
    next->resolve_deferred();
  }
  for (Pool& pool : pools_) pool.finish_tick();
  scene_->state.targets.clear_vacated();
}

void ProjectileSystem::launch_bursts(EventLog& events) {
  if (launches_bursts_) {
    for (Pool& pool : pools_) pool.prepare_to_add();
    for (const Burst& burst : reports_->bursts) launch(burst, events);
  }
  reports_->bursts.clear();
  advance_launched(events);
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

std::size_t ProjectileSystem::unborn() const {
  std::size_t count = 0;
  for (std::size_t index = 0; index < pools_.size(); ++index)
    count += pools_[index].size() * descendants_of(rules_, id_at<WeaponId>(index));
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
