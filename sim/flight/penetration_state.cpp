// What happens to a projectile in matter. penetration_search.cpp finds what is due next.

#include "sim/flight/penetration_state.hpp"

#include <algorithm>
#include <utility>

#include "sim/flight/contact.hpp"
#include "sim/flight/lifetime.hpp"
#include "sim/flight/near_miss.hpp"

namespace truearc {

PenetrationState::PenetrationState(const Projectile& projectile, const SweepHit& hit, Due due)
    : course_(Course::along(hit.segment.ray(), hit.fraction, hit.segment.at(hit.fraction))),
      reported_velocity_(course_.start_velocity),
      next_(course_.here),
      due_(due),
      contact_(hit.touch.contact),
      line_(course_.ray),
      is_first_(true) {
  projectile.path += course_.ray_length * hit.fraction;
}

PenetrationState::PenetrationState(const Projectile& projectile, const SweepHit& hit,
                                   const Crossing& face)
    : PenetrationState(projectile, hit, Due::kFaces) {
  faces_ = CoincidentFaces(Faces(projectile), line_, face);
}

PenetrationState::PenetrationState(const Projectile& projectile, const SweepHit& hit,
                                   const BodyTouch& touch)
    : PenetrationState(projectile, hit, Due::kBodyEntry) {
  touch_ = touch;
}

PenetrationState::PenetrationState(const Motion& start, const Solids& media)
    : course_(Course::drifting(start, {})),
      solids_(media),
      reported_velocity_(start.velocity),
      next_(course_.here),
      line_(course_.ray),
      is_off_course_(true) {}

Outcome PenetrationState::advance(const Projectile& projectile, double age_now) {
  const Vec3 heading = course_.ray.delta;
  is_inside_ = !solids_.empty();
  move_to_next(projectile);
  if (!do_what_is_due(projectile, heading)) return {Outcome::Kind::kEnded};
  if (is_inside_ && solids_.empty()) report(projectile, EventKind::kExit, contact_);

  if (solids_.empty()) {
    return step_clear(projectile) ? Outcome{Outcome::Kind::kFlies, motion()}
                                  : Outcome{Outcome::Kind::kPenetrates};
  }
  solids_.choose_governing(projectile, other_velocity_ == Vec3{}
                                           ? course_.here.speed
                                           : length(motion().velocity - other_velocity_));
  const Contact& matter = solids_.governing().source;
  const bool falls = projectile.material_of(matter).is_medium() && projectile.gravity() != Vec3{};
  if (is_off_course_ || falls || !solids_.governing().shape.is_level()) {
    if (!step_clear(projectile)) return {Outcome::Kind::kPenetrates};
    aim(projectile);
  }
  course_.resistance.emplace(projectile.weapon, projectile.material_of(matter));
  look(projectile, course_.here.age, age_now);
  return {Outcome::Kind::kPenetrates};
}

Motion PenetrationState::at_age(double age) const {
  Waypoint reached = course_.resistance ? course_.at_age(age) : course_.here;
  reached.age = age;
  return course_.motion_at(reached);
}

PathSegment PenetrationState::stretch() const {
  return {motion(), {next_.age, course_.position_at(next_), reported_velocity_}};
}

/// Leaves a course that neither drifts nor falls, so that what is due sees the level's own frame.
void PenetrationState::move_to_next(const Projectile& projectile) {
  const Waypoint from = std::exchange(course_.here, next_);
  if (is_inside_) {
    projectile.add_damage(solids_.governing().source,
                          projectile.energy_at(from.speed) - projectile.energy_at(next_.speed));
  }
  const Motion reached = motion();
  projectile.path += distance(course_.position_at(from), reached.position);
  if (projectile.weapon.near_miss > 0)
    note_approaches(projectile, {course_.motion_at(from), reached}, from.age, reached.age);
  other_velocity_ = course_.drift;
  if (course_.end_age == kInfinity) return;

  const Vec3 fall = course_.gravity * (next_.age - from.age);
  reported_velocity_ = reported_velocity_ + fall;
  projectile.unreported_change = projectile.unreported_change + fall;
  course_ = Course::along(line_, course_.drifts() ? next_on_line_ : next_.fraction, reached);
  is_off_course_ = true;
}

bool PenetrationState::do_what_is_due(const Projectile& projectile, const Vec3& heading) {
  switch (due_) {
    case Due::kFaces: return cross_faces(projectile);
    case Due::kBodyEntry: return cross_into_body(projectile);
    case Due::kBodyExit: leave_body(heading); break;
    case Due::kStandstill:
      contact_ = solids_.governing().source;
      contact_.normal = -normalized(heading);
      return stop(projectile, StopReason::kEmbedded);
    case Due::kEndOfTime:
      if (extend_lifetime(projectile, motion())) break;
      projectile.run_out(motion(), reported_velocity_);
      return false;
    case Due::kEndOfCourse:
    case Due::kEndOfChord: break;
  }
  return true;
}

bool PenetrationState::cross_faces(const Projectile& projectile) {
  const Faces level(projectile);
  last_face_ = faces_.all().back();
  clear_fraction_ = std::max(
      clear_fraction_, std::max(course_.here.fraction, last_face_.fraction) +
                           clearance_along(line_, level.triangle(last_face_.triangle).normal()));
  other_velocity_ = {};
  return cross_surfaces(projectile, level, line_, faces_);
}

bool PenetrationState::cross_mesh(const Projectile& projectile, const MeshCrossing& crossing) {
  const auto& [faces, line, crossed, depth, velocity] = crossing;
  crossed_.add(faces.shape(), touch_.face);
  const Vec3 onward = -faces.contact_at(crossed.all().back(), motion().position).normal;
  if (dot(line_.delta, onward) > 0) {
    const double step = depth / length(line_.delta) + clearance_along(line_, onward);
    clear_fraction_ = std::max(clear_fraction_, course_.here.fraction + step);
  } else {  // The mesh is overtaking it, so its own line does not lead off the face.
    line_.origin = course_.ray.origin = course_.ray.origin + onward * (depth + kClearance);
  }
  other_velocity_ = velocity;
  return cross_surfaces(projectile, faces, line, crossed);
}

bool PenetrationState::cross_surfaces(const Projectile& projectile, const Faces& faces,
                                      const Ray& line, const CoincidentFaces& crossed) {
  const Vec3 position = motion().position;
  const double age = course_.here.age;
  const Boundary boundary = cross_boundary(projectile, faces, line, crossed, age, solids_);
  if (!boundary.far_side && boundary.met().empty()) return true;
  contact_ = faces.contact_at(boundary.far_side.value_or(boundary.surfaces[0].face), position);
  if (!boundary.met().empty()) projectile.strike(contact_, motion());
  if (!projectile.spend_contact(age)) return stop(projectile, StopReason::kLimit);
  for (const auto& [face, is_two_sided] : boundary.met()) {
    if (!faces.is_there(face.triangle, age)) continue;  // It broke with an earlier one.
    const Contact contact = faces.contact_at(face, position);
    const Motion relative{age, position, motion().velocity - other_velocity_};
    if (passes_broken(projectile, contact, relative)) continue;
    if (const auto left = projectile.shatter(contact, relative)) {
      slow_to(*left, faces.shape());
      report(projectile, EventKind::kBreak, contact);
      continue;
    }
    contact_ = contact;
    if (!face.is_front && !projectile.material_of(contact).is_sheet())
      return stop(projectile, StopReason::kBackface);
    if (!cross_inward(projectile,
                      {contact, faces.shell_of(face.triangle), is_two_sided, faces.shape()}))
      return false;
  }
  return true;
}

bool PenetrationState::cross_into_body(const Projectile& projectile) {
  if (const auto crossing = mesh_crossing(projectile, touch_, motion()))
    return cross_mesh(projectile, *crossing);
  const auto touched = body_contact(projectile, touch_, motion());
  if (!touched) return true;
  contact_ = touched->contact;
  other_velocity_ = touched->velocity;
  projectile.strike(contact_, motion());
  return projectile.spend_contact(course_.here.age)
             ? cross_inward(projectile, {.source = contact_, .shape = touch_.shape})
             : stop(projectile, StopReason::kLimit);
}

bool PenetrationState::cross_inward(const Projectile& projectile, const Solid& solid) {
  const Material& material = projectile.material_of(contact_);
  Ruling ruling = material.strength ? Ruling::kCarryOn : Ruling::kStop;
  if (!std::exchange(is_first_, false)) {
    if (projectile.is_armed(0)) return detonate(projectile);
    ruling = projectile.rule_on(motion(), contact_, ruling);
  }
  if (ruling != Ruling::kCarryOn) return stop(projectile, StopReason::kBlocked);
  if (!material.strength) {
    if (!contact_.collider.is_target()) projectile.record.ignored_object = contact_.collider.object;
    return true;
  }
  if (!std::exchange(is_inside_, true)) report(projectile, EventKind::kEnter, contact_);
  if (material.is_sheet()) return cross_sheet(projectile, solid.shape);
  if (solids_.enter(solid)) return true;
  ++projectile.reports.limits_reached;
  return stop(projectile, StopReason::kLimit);
}

bool PenetrationState::cross_sheet(const Projectile& projectile, const ShapeId& shape) {
  const Material& material = projectile.material_of(contact_);
  const Vec3 heading = shape.is_level() ? line_.delta : motion().velocity - other_velocity_;
  const double speed = shape.is_level() ? course_.here.speed : length(heading);
  const double closing = std::abs(dot(heading, contact_.normal));
  const double path = closing > 0 ? material.thickness * length(heading) / closing : kInfinity;
  const double left = Poncelet(projectile.weapon, material).after_path(speed, path).speed;
  projectile.add_damage(contact_, projectile.energy_at(speed) - projectile.energy_at(left));
  slow_to(left, shape);
  return left > 0 || stop(projectile, StopReason::kEmbedded);
}

void PenetrationState::slow_to(double speed, const ShapeId& shape) {
  if (shape.is_level()) {
    course_.here.speed = speed;
    return;
  }
  Motion through = motion();
  through.velocity = other_velocity_ + normalized(through.velocity - other_velocity_) * speed;
  course_ = Course::along(line_, course_.here.fraction, through);
  is_off_course_ = true;
}

void PenetrationState::leave_body(const Vec3& heading) {
  const auto body = std::ranges::find(solids_.all(), touch_.shape, &Solid::shape);
  if (body == solids_.all().end()) return;
  contact_ = body->source;
  contact_.normal = -normalized(heading);
  solids_.leave(*body);
}

bool PenetrationState::stop(const Projectile& projectile, StopReason reason) {
  projectile.stop(reason, motion(), reported_velocity_, contact_, other_velocity_);
  return false;
}

bool PenetrationState::detonate(const Projectile& projectile) {
  projectile.add_damage(contact_,
                        projectile.energy_at(length(motion().velocity - other_velocity_)));
  report(projectile, EventKind::kDetonate, contact_);
  return false;
}

void PenetrationState::report(const Projectile& projectile, EventKind kind,
                              const Contact& contact) {
  const Motion now = motion();
  projectile.report(kind, now, std::exchange(reported_velocity_, now.velocity), contact);
}

}  // namespace truearc
