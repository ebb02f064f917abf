#include "tests/support/oracle.hpp"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "sim/flight/contact.hpp"
#include "sim/flight/forces.hpp"
#include "sim/flight/passage.hpp"
#include "sim/world/point_sweep.hpp"

namespace truearc {
namespace {

double drag_rate(const Forces& forces, const Vec3& airspeed) {
  if (forces.quadratic == 0) return forces.linear;
  const double speed = length(airspeed);
  if (forces.table == nullptr) return forces.quadratic * speed;
  const double place = std::min<double>(speed * forces.rows_per_speed, kLastDragRow);
  const auto row = static_cast<std::size_t>(place);
  const double cd = forces.table->cd[row] + forces.table->slope[row] * (place - std::floor(place));
  return forces.quadratic * speed * cd;
}

Leg next_leg(const Forces& forces, const Motion& from, double lifetime) {
  const double until = std::min((step_number(from.age) + 1) / kStepsPerSecond, lifetime);
  const double h = until - from.age;
  const Vec3 airspeed = from.velocity - forces.wind;
  const double slowing = 1 / (1 + drag_rate(forces, airspeed) * (h / 2));
  const double k = drag_rate(forces, (airspeed + forces.gravity * (h / 2)) * slowing);
  const double z = k * h;
  const double numerator = 1 + z * (0.5 + z * (1.0 / 6));
  const double decay = 1 / (1 + z * numerator);
  const double phi2 = (0.5 + z * (1.0 / 3 + z * (1.0 / 6))) * decay;
  const Vec3 kick = (forces.gravity - airspeed * k) * h;
  return {from,
          {until, from.position + (from.velocity + kick * phi2) * h,
           from.velocity + kick * (numerator * decay)}};
}

Outcome fly_leg(const Projectile& projectile, const Leg& leg) {
  const Weapon& weapon = projectile.weapon;
  const auto crossing = projectile.sweeper.first_crossing(leg.from.position, leg.to.position,
                                                          weapon.radius, weapon.layer);
  if (!crossing && leg.to.age < weapon.lifetime) return {Outcome::Kind::kFlies, leg.to};
  if (!crossing) {
    projectile.report(EventKind::kExpire, leg.to, leg.to.velocity, std::nullopt);
    return {Outcome::Kind::kEnded};
  }
  Outcome outcome = meet(projectile, leg, *crossing);
  Passage passage(leg, *crossing);
  while (outcome.kind == Outcome::Kind::kPenetrates) outcome = passage.advance(projectile);
  return outcome;
}

}  // namespace

BruteForceSweeper::BruteForceSweeper(const World& world) : world_(world) {
  for (std::size_t index = 0; index < world.mesh().faces.size(); ++index) {
    const auto id = id_at<TriangleId>(index);
    if (!world.triangle(id).is_degenerate()) triangles_.push_back(id);
  }
}

void BruteForceSweeper::sweep(const SweepBatch& batch, std::vector<SweepHit>& hits) {
  for (const std::uint32_t row : batch.rows) {
    const Ray ray = batch.ray(row);
    std::optional<Crossing> first;
    for (const TriangleId id : triangles_) {
      keep_earlier(first, world_.sweep(ray, batch.radius, batch.layer, id));
    }
    if (first) hits.push_back({row, *first});
  }
}

std::optional<Crossing> BruteForceSweeper::next_crossing(const Ray& ray, const Crossing& after,
                                                         double reach, LayerMask layer) {
  std::optional<Crossing> next;
  for (const TriangleId id : triangles_) {
    const auto crossing = sweep_point(ray, reach, world_.triangle(id), id);
    if (crossing && world_.blocks(id, layer) && is_earlier(after, *crossing)) {
      keep_earlier(next, crossing);
    }
  }
  return next;
}

EventLog oracle_flight(const Rules& rules, const World& world, const Launch& launch, ShotId shot) {
  const Weapon& weapon = rules.weapon(launch.weapon);
  const Forces forces = forces_on(weapon, rules.air);
  const Tag tag{shot, {}, launch.weapon};
  Outcome outcome{Outcome::Kind::kFlies, launch_motion(weapon, launch)};
  EventLog events{
      {.tag = tag, .motion = outcome.resume, .impulse = -launch_impulse(weapon, launch)}};

  BruteForceSweeper sweeper(world);
  ContactBudget budget;
  const Projectile projectile{tag, weapon, budget, world, sweeper, events};
  while (outcome.kind == Outcome::Kind::kFlies) {
    outcome = fly_leg(projectile, next_leg(forces, outcome.resume, weapon.lifetime));
  }
  return events;
}

void for_each_vector_target(const std::function<void()>& test) {
  const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  ASSERT_FALSE(targets.empty());
  for (const std::int64_t target : targets) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    test();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace truearc
