#include "sim/flight/passage.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace truearc {

Passage::Passage(const Leg& leg, const Crossing& first)
    : ray_(leg.ray()),
      ray_length_(length(ray_.delta)),
      arrival_velocity_(leg.at(first.fraction).velocity),
      arrival_speed_(length(arrival_velocity_)),
      reported_velocity_(arrival_velocity_),
      here_{first.fraction, arrival_speed_, leg.age_at(first.fraction)},
      next_(here_),
      face_(first) {}

Outcome Passage::advance(const Projectile& projectile) {
  here_ = next_;
  if (due_ == Due::kLifetime) {
    projectile.report(EventKind::kExpire, motion_at(here_), reported_velocity_, std::nullopt);
    return {Outcome::Kind::kEnded};
  }
  if (due_ == Due::kStandstill) {
    const Contact within{-normalized(ray_.delta), solids_[0].object, solids_[0].material};
    projectile.stop(StopReason::kEmbedded, motion_at(here_), reported_velocity_, within);
    return {Outcome::Kind::kEnded};
  }
  const Contact contact = projectile.contact_at(face_, ray_.at(here_.fraction));
  if (const auto reason = cross(projectile, contact)) {
    projectile.stop(*reason, motion_at(here_), reported_velocity_, contact);
    return {Outcome::Kind::kEnded};
  }
  if (is_in_air()) return look_through_air(projectile, contact.normal);
  look_through_matter(projectile);
  return {Outcome::Kind::kPenetrates};
}

Motion Passage::at_age(double age) const {
  if (age <= here_.age || !resistance_) return motion_at({here_.fraction, here_.speed, age});
  const Waypoint reached = waypoint_after(resistance_->after_time(here_.speed, age - here_.age));
  return motion_at({reached.fraction, reached.speed, age});
}

std::optional<StopReason> Passage::cross(const Projectile& projectile, const Contact& contact) {
  const Material& material = projectile.material_of(contact);
  if (!projectile.budget.spend(here_.age)) return StopReason::kLimit;
  if (!face_.is_front && !material.is_sheet()) return leave_solid(projectile, contact);
  if (!material.strength) return StopReason::kBlocked;
  if (is_in_air()) report(projectile, EventKind::kEnter, contact);
  return material.is_sheet() ? cross_sheet(projectile, contact) : enter_solid(contact);
}

std::optional<StopReason> Passage::cross_sheet(const Projectile& projectile,
                                               const Contact& contact) {
  const Material& material = projectile.material_of(contact);
  const double path = material.thickness * ray_length_ / std::abs(dot(ray_.delta, contact.normal));
  here_.speed = Poncelet(projectile.weapon, material).after_path(here_.speed, path).speed;
  if (here_.speed == 0) return StopReason::kEmbedded;
  if (is_in_air()) report(projectile, EventKind::kExit, contact);
  return std::nullopt;
}

std::optional<StopReason> Passage::enter_solid(const Contact& contact) {
  if (Solid* solid = find_solid(contact.material)) {
    solid->object = contact.object;
    ++solid->depth;
    return std::nullopt;
  }
  if (solid_count_ == solids_.size()) return StopReason::kLimit;
  solids_[solid_count_++] = {contact.material, contact.object, 1};
  return std::nullopt;
}

std::optional<StopReason> Passage::leave_solid(const Projectile& projectile,
                                               const Contact& contact) {
  Solid* solid = find_solid(contact.material);
  if (solid == nullptr) return StopReason::kBackface;
  if (--solid->depth == 0) *solid = solids_[--solid_count_];
  if (is_in_air()) report(projectile, EventKind::kExit, contact);
  return std::nullopt;
}

void Passage::report(const Projectile& projectile, EventKind kind, const Contact& contact) {
  const Motion motion = motion_at(here_);
  projectile.report(kind, motion, std::exchange(reported_velocity_, motion.velocity), contact);
}

// The flight resumes a little way on. A face within that way touches the last one, and is crossed
// as part of this passage.
Outcome Passage::look_through_air(const Projectile& projectile, const Vec3& normal) {
  next_ = here_;
  const double clear = here_.fraction + clearance_along(ray_, normal);
  const auto face = projectile.sweeper.next_crossing(ray_, face_, clear, projectile.weapon.layer);
  if (!face) return {Outcome::Kind::kFlies, motion_at({clear, here_.speed, here_.age})};
  face_ = *face;
  next_.fraction = std::max(here_.fraction, face->fraction);
  return {Outcome::Kind::kPenetrates};
}

void Passage::look_through_matter(const Projectile& projectile) {
  choose_governing_solid(projectile);
  const double lifetime = projectile.weapon.lifetime;
  const Poncelet::Slowed furthest = resistance_->after_time(here_.speed, lifetime - here_.age);
  next_ = waypoint_after(furthest);
  due_ = furthest.speed == 0 ? Due::kStandstill : Due::kLifetime;
  next_.age = due_ == Due::kLifetime ? lifetime : std::min(next_.age, lifetime);

  const auto face =
      projectile.sweeper.next_crossing(ray_, face_, next_.fraction, projectile.weapon.layer);
  if (!face) return;
  const double path = std::max(face->fraction - here_.fraction, 0.0) * ray_length_;
  const Poncelet::Slowed at_face = resistance_->after_path(here_.speed, path);
  if (at_face.speed == 0) return;
  next_ = {std::max(face->fraction, here_.fraction), at_face.speed,
           std::min(here_.age + at_face.time, lifetime)};
  due_ = Due::kFace;
  face_ = *face;
}

// Where solids overlap, the one that would stop the projectile sooner governs.
void Passage::choose_governing_solid(const Projectile& projectile) {
  const auto resistance_of = [&](const Solid& solid) {
    return Poncelet(projectile.weapon, projectile.world.material(solid.material));
  };
  const auto strictness = [&](const Solid& solid) {
    return std::pair(resistance_of(solid).stopping_depth(here_.speed), solid.material);
  };
  const std::span solids = std::span(solids_).first(solid_count_);
  std::swap(solids.front(), *std::ranges::min_element(solids, {}, strictness));
  resistance_ = resistance_of(solids.front());
}

Passage::Solid* Passage::find_solid(MaterialId material) {
  const std::span solids = std::span(solids_).first(solid_count_);
  const auto found = std::ranges::find(solids, material, &Solid::material);
  return found == solids.end() ? nullptr : &*found;
}

Passage::Waypoint Passage::waypoint_after(const Poncelet::Slowed& slowed) const {
  return {here_.fraction + slowed.path / ray_length_, slowed.speed, here_.age + slowed.time};
}

Motion Passage::motion_at(const Waypoint& waypoint) const {
  const double share = arrival_speed_ > 0 ? waypoint.speed / arrival_speed_ : 0;
  return {waypoint.age, ray_.at(waypoint.fraction), arrival_velocity_ * share};
}

}  // namespace truearc
