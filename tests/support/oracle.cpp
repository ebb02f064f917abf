#include "tests/support/oracle.hpp"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "sim/flight/contact.hpp"
#include "sim/flight/forces.hpp"
#include "sim/flight/penetration_state.hpp"
#include "tests/support/scalar_step.hpp"

namespace truearc {
namespace {

Outcome fly_segment(const Projectile& projectile, const PathSegment& segment) {
  const Weapon& weapon = projectile.weapon;
  const auto crossing = projectile.scene.sweeper.first_crossing(
      segment.from.position, segment.to.position, weapon.radius, weapon.layer);
  if (!crossing && segment.to.age < projectile.end_age) return {Outcome::Kind::kFlies, segment.to};
  if (!crossing) {
    projectile.report(EventKind::kExpire, segment.to, segment.to.velocity, std::nullopt);
    return {Outcome::Kind::kEnded};
  }
  const SweepHit hit = sweep_hit_at(projectile, segment, *crossing).value();
  Outcome outcome = resolve_hit(projectile, hit);
  if (outcome.kind != Outcome::Kind::kPenetrates) return outcome;
  PenetrationState penetration(projectile, hit, *crossing);
  while (outcome.kind == Outcome::Kind::kPenetrates)
    outcome = penetration.advance(projectile, kInfinity);
  return outcome;
}

}  // namespace

BruteForceSweeper::BruteForceSweeper(const World& world) : world_(world) {
  for (std::size_t index = 0; index < world.mesh().faces.size(); ++index) {
    const auto id = id_at<TriangleId>(index);
    if (!world.triangle(id).is_degenerate() && !world.mover_of(world.surface(id).object))
      triangles_.push_back(id);
  }
}

void BruteForceSweeper::sweep(const SweepBatch& batch, std::vector<RowCrossing>& hits) {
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
                                                         double reach, double radius,
                                                         LayerMask layer) {
  std::optional<Crossing> next;
  for (const TriangleId id : triangles_) {
    const auto crossing = world_.sweep(ray, radius, layer, id, reach);
    if (crossing && is_earlier(after, *crossing)) keep_earlier(next, crossing);
  }
  return next;
}

void BruteForceSweeper::find_near(const Vec3& point, double radius, LayerMask layer,
                                  std::vector<TriangleId>& found) {
  found = triangles_;
  std::erase_if(found, [&](TriangleId id) { return !world_.is_near(point, radius, layer, id); });
}

EventLog oracle_flight(const Rules& rules, const World& world, const Launch& launch, ShotId shot) {
  const Weapon& weapon = rules.weapon(launch.weapon);
  const Forces forces = forces_on(weapon, rules.air);
  const Tag tag{shot, {}, launch.weapon};
  Outcome outcome{Outcome::Kind::kFlies, launch_motion(weapon, launch)};
  EventLog events{
      {.tag = tag, .motion = outcome.resume, .impulse = -launch_impulse(weapon, launch)}};

  BruteForceSweeper sweeper(world);
  CollisionScene scene{world, sweeper, rules.air};
  Reports reports;
  ProjectileRecord record{.tag = tag};
  Vec3 unused;
  double end_age = weapon.lifetime.value();
  double path = 0;
  const Projectile projectile{record,  nullptr, weapon,  0,      end_age, path,
                              kNobody, scene,   reports, events, unused};
  while (outcome.kind == Outcome::Kind::kFlies) {
    outcome = fly_segment(projectile, next_segment(forces, launch, outcome.resume, end_age));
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
