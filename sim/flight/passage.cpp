#include "sim/flight/passage.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace truearc {
namespace {

// A target can walk into a round that stands all but still. These keep the sums finite then.
constexpr double kShortestRay = 1e-9;
constexpr double kLeastSpeed = 1e-9;

Ray ray_of(const Meeting& meeting) {
  const Ray ray = meeting.leg.ray();
  if (!meeting.contact.is_target() || length(ray.delta) >= kShortestRay) return ray;
  return {ray.origin, meeting.contact.normal * -kShortestRay};
}

}  // namespace

Passage::Passage(const Meeting& meeting, const std::optional<Crossing>& face)
    : ray_(ray_of(meeting)),
      ray_length_(length(ray_.delta)),
      arrival_velocity_(meeting.leg.at(meeting.fraction).velocity),
      arrival_speed_(length(arrival_velocity_)),
      reported_velocity_(arrival_velocity_),
      here_{meeting.fraction, arrival_speed_, meeting.leg.age_at(meeting.fraction)},
      next_(here_),
      due_(face ? Due::kFace : Due::kBodyEntry),
      contact_(meeting.contact),
      next_face_(face.value_or(Crossing{})) {}

std::optional<TriangleId> Passage::due_face() const {
  return due_ == Due::kFace ? std::optional(next_face_.triangle) : std::nullopt;
}

Outcome Passage::advance(const Projectile& projectile) {
  if (!is_in_air()) {
    const double lost = projectile.energy_at(here_.speed) - projectile.energy_at(next_.speed);
    projectile.wound(solids_[0].source, lost);
  }
  here_ = next_;
  std::optional<StopReason> reason;
  switch (due_) {
    case Due::kFace: reason = cross_face(projectile); break;
    case Due::kBodyEntry: reason = cross_into_body(projectile); break;
    case Due::kBodyExit: {
      Solid& body = *std::ranges::min_element(solids(), {}, &Solid::exit);
      contact_ = body.source;
      contact_.normal = -normalized(ray_.delta);
      leave(projectile, body);
      break;
    }
    case Due::kStandstill:
      contact_ = solids_[0].source;
      contact_.normal = -normalized(ray_.delta);
      reason = StopReason::kEmbedded;
      break;
    case Due::kEndOfTime:
      projectile.run_out(motion_at(here_), reported_velocity_);
      return {Outcome::Kind::kEnded};
  }
  is_first_ = false;
  if (reason) {
    projectile.stop(*reason, motion_at(here_), reported_velocity_, contact_);
    return {Outcome::Kind::kEnded};
  }
  if (is_in_air()) return look_through_air(projectile);
  look_through_matter(projectile);
  return {Outcome::Kind::kPenetrates};
}

Motion Passage::at_age(double age) const {
  if (age <= here_.age || !resistance_) return motion_at({here_.fraction, here_.speed, age});
  const Waypoint reached = waypoint_after(resistance_->after_time(here_.speed, age - here_.age));
  return motion_at({reached.fraction, reached.speed, age});
}

std::optional<StopReason> Passage::cross_face(const Projectile& projectile) {
  last_face_ = next_face_;
  contact_ = projectile.contact_at(last_face_, ray_.at(here_.fraction));
  const bool is_exit = !last_face_.is_front && !projectile.material_of(contact_).is_sheet();
  Solid* solid = is_exit ? find_world_solid(contact_.material) : nullptr;
  // What has gone since it was entered must still be left.
  const bool is_inside = solid != nullptr && solid->source.object == contact_.object;
  if (!is_inside && !projectile.can_meet(last_face_.triangle, here_.age)) return std::nullopt;

  if (!projectile.spend_contact(here_.age)) return StopReason::kLimit;
  if (solid != nullptr) {
    leave(projectile, *solid);
    return std::nullopt;
  }
  if (const auto left = projectile.shatter(contact_, here_.speed, here_.age)) {
    here_.speed = *left;
    report(projectile, EventKind::kBreak);
    return std::nullopt;
  }
  return is_exit ? StopReason::kBackface : cross_inward(projectile);
}

std::optional<StopReason> Passage::cross_into_body(const Projectile& projectile) {
  // The game may have removed it since it was sighted.
  const Target* target = projectile.stage.targets.find(contact_.target);
  if (target == nullptr || raw(contact_.part) >= target->body().parts.size()) return std::nullopt;
  const BodyTouch touch{here_.age, contact_.target, contact_.part};
  contact_ = body_contact(projectile, touch, ray_.at(here_.fraction)).contact;
  projectile.strike(contact_, motion_at(here_));
  return projectile.spend_contact(here_.age) ? cross_inward(projectile) : StopReason::kLimit;
}

std::optional<StopReason> Passage::cross_inward(const Projectile& projectile) {
  const Material& material = projectile.material_of(contact_);
  const Ruling by_data = material.strength ? Ruling::kCarryOn : Ruling::kStop;
  const Ruling ruling =
      is_first_ ? by_data : projectile.rule_on(motion_at(here_), contact_, by_data);
  if (ruling != Ruling::kCarryOn) return StopReason::kBlocked;
  if (!material.strength) {
    if (!contact_.is_target()) projectile.career.ignored_object = contact_.object;
    return std::nullopt;
  }
  if (is_in_air()) report(projectile, EventKind::kEnter);
  return material.is_sheet() ? cross_sheet(projectile) : enter_solid(projectile);
}

std::optional<StopReason> Passage::cross_sheet(const Projectile& projectile) {
  const Material& material = projectile.material_of(contact_);
  const double path = material.thickness * ray_length_ / std::abs(dot(ray_.delta, contact_.normal));
  const double left = Poncelet(projectile.weapon, material).after_path(here_.speed, path).speed;
  projectile.wound(contact_, projectile.energy_at(here_.speed) - projectile.energy_at(left));
  here_.speed = left;
  if (left == 0) return StopReason::kEmbedded;
  if (is_in_air()) report(projectile, EventKind::kExit);
  return std::nullopt;
}

std::optional<StopReason> Passage::enter_solid(const Projectile& projectile) {
  if (Solid* solid = contact_.is_target() ? nullptr : find_world_solid(contact_.material)) {
    solid->source = contact_;
    ++solid->depth;
    return std::nullopt;
  }
  if (solid_count_ == solids_.size()) {
    ++projectile.stage.limits_reached;
    return StopReason::kLimit;
  }
  Solid& solid = solids_[solid_count_++] = {contact_};
  if (contact_.is_target()) solid.exit = here_.fraction + body_exit(projectile, run(), contact_);
  return std::nullopt;
}

void Passage::leave(const Projectile& projectile, Solid& solid) {
  if (--solid.depth == 0) solid = solids_[--solid_count_];
  if (is_in_air()) report(projectile, EventKind::kExit);
}

void Passage::report(const Projectile& projectile, EventKind kind) {
  const Motion motion = motion_at(here_);
  projectile.report(kind, motion, std::exchange(reported_velocity_, motion.velocity), contact_);
}

// The flight resumes a little way on. A face within that way touches the last surface, and is
// crossed as part of this passage.
Outcome Passage::look_through_air(const Projectile& projectile) {
  next_ = here_;
  const double clear = here_.fraction + clearance_along(ray_, contact_.normal);
  const auto face =
      projectile.stage.sweeper.next_crossing(ray_, last_face_, clear, 0, projectile.weapon.layer);
  if (!face) return {Outcome::Kind::kFlies, motion_at({clear, here_.speed, here_.age})};
  due_ = Due::kFace;
  next_face_ = *face;
  next_.fraction = std::max(here_.fraction, face->fraction);
  return {Outcome::Kind::kPenetrates};
}

// Each look reaches only as far as the last one found. So at a tie an entry comes before an exit,
// and no gap opens between a body and the wall that it leans on.
void Passage::look_through_matter(const Projectile& projectile) {
  choose_governing_solid(projectile);
  const Poncelet::Slowed furthest =
      resistance_->after_time(here_.speed, projectile.end_age - here_.age);
  next_ = waypoint_after(furthest);
  due_ = furthest.speed == 0 ? Due::kStandstill : Due::kEndOfTime;
  next_.age =
      due_ == Due::kEndOfTime ? projectile.end_age : std::min(next_.age, projectile.end_age);

  const double exit = std::ranges::min(solids(), {}, &Solid::exit).exit;
  if (exit <= next_.fraction) head_for(exit, Due::kBodyExit, projectile);

  const auto body = next_body_entry(projectile, run(), next_.fraction - here_.fraction);
  if (body && head_for(here_.fraction + body->fraction, Due::kBodyEntry, projectile)) {
    contact_.target = body->target;
    contact_.part = body->part;
  }
  const auto face = projectile.stage.sweeper.next_crossing(ray_, last_face_, next_.fraction, 0,
                                                           projectile.weapon.layer);
  if (face && head_for(face->fraction, Due::kFace, projectile)) next_face_ = *face;
}

/// Returns false if the projectile stops short of it.
bool Passage::head_for(double fraction, Due due, const Projectile& projectile) {
  const double path = std::max(fraction - here_.fraction, 0.0) * ray_length_;
  const Poncelet::Slowed there = resistance_->after_path(here_.speed, path);
  if (there.speed == 0) return false;
  next_ = {std::max(fraction, here_.fraction), there.speed,
           std::min(here_.age + there.time, projectile.end_age)};
  due_ = due;
  return true;
}

// Where solids overlap, the one that would stop the projectile sooner governs.
void Passage::choose_governing_solid(const Projectile& projectile) {
  const auto resistance_of = [&](const Solid& solid) {
    return Poncelet(projectile.weapon, projectile.material_of(solid.source));
  };
  const auto strictness = [&](const Solid& solid) {
    const Contact& source = solid.source;
    return std::tuple(resistance_of(solid).stopping_depth(here_.speed), source.material,
                      source.target, source.part);
  };
  std::swap(solids_[0], *std::ranges::min_element(solids(), {}, strictness));
  resistance_ = resistance_of(solids_[0]);
}

Passage::Solid* Passage::find_world_solid(MaterialId material) {
  for (Solid& solid : solids()) {
    if (!solid.source.is_target() && solid.source.material == material) return &solid;
  }
  return nullptr;
}

Run Passage::run() const {
  return {{ray_.at(here_.fraction), ray_.delta},
          here_.age,
          ray_length_ / std::max(here_.speed, kLeastSpeed)};
}

Passage::Waypoint Passage::waypoint_after(const Poncelet::Slowed& slowed) const {
  return {here_.fraction + slowed.path / ray_length_, slowed.speed, here_.age + slowed.time};
}

Motion Passage::motion_at(const Waypoint& waypoint) const {
  const double share = arrival_speed_ > 0 ? waypoint.speed / arrival_speed_ : 0;
  return {waypoint.age, ray_.at(waypoint.fraction), arrival_velocity_ * share};
}

}  // namespace truearc
