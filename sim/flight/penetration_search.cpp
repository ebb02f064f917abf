// How a projectile in matter finds what is due next.

#include <algorithm>

#include "sim/flight/penetration_state.hpp"

namespace truearc {
namespace {

// A drifting course is curved, and is swept against the level as chords that stray from it by at
// most this many metres. A segment of free flight strays 0.34 mm from its parabola.
constexpr double kMaxChordError = 5e-4;
// No chord is shorter than this share of what is left of its course, which bounds their number.
constexpr int kMaxHalvings = 6;

/// When an instant shot would get to the end of its range on a course. If it stops short of that,
/// any later age will do.
double age_at_range(const Projectile& projectile, const Course& course) {
  const double left = projectile.weapon.range - projectile.path;
  const Waypoint end = course.at_fraction(course.here.fraction + left / course.ray_length);
  return std::min(end.speed > 0 ? end.age : kInfinity, course.here.age + kMaxLifetime);
}

}  // namespace

/// Moves a little way off the last face, so that a new line does not meet it again. Returns false
/// if there is a face within that way, which is then due.
bool PenetrationState::step_clear(const Projectile& projectile) {
  next_ = course_.here;
  if (clear_fraction_ <= next_.fraction) return true;
  if (projectile.scene.state.has_colliders()) {
    const double step = (clear_fraction_ - next_.fraction) * length(line_.delta);
    if (const auto touch = find_mesh_face(projectile, motion(), step, {solids_, crossed_})) {
      due_ = Due::kBodyEntry;
      touch_ = *touch;
      return false;
    }
  }
  const auto face = next_face(projectile, clear_fraction_);
  if (!face) {
    course_.here.fraction = clear_fraction_;
    return true;
  }
  due_ = Due::kFaces;
  faces_ = CoincidentFaces(Faces(projectile), line_, *face);
  next_.fraction = std::max(next_.fraction, face->fraction);
  return false;
}

/// Starts a new course and line, in the frame of the governing solid.
void PenetrationState::aim(const Projectile& projectile) {
  const Solid& solid = solids_.governing();
  const Contact& matter = solid.source;
  const Motion start = motion();
  if (!solid.shape.is_level() && !projectile.weapon.is_instant) {
    const auto drift =
        due_ == Due::kEndOfChord ? std::nullopt : velocity_of(projectile, solid.shape, start);
    course_ = Course::drifting(start, drift.value_or(other_velocity_));
  } else if (projectile.material_of(matter).is_medium() && projectile.gravity() != Vec3{}) {
    course_ = Course::falling(start, projectile.gravity());
  } else {
    course_ = Course::drifting(start, {});
    course_.end_age = kInfinity;
  }
  line_ = course_.ray;
  last_face_ = kBeforeEveryCrossing;
  clear_fraction_ = 0;
  is_off_course_ = false;
}

// Each search reaches only as far as the last one found. So at a tie an entry comes before an exit,
// and no gap opens between a body and the wall that it leans on.
void PenetrationState::look(const Projectile& projectile, double swept_age, double age_now) {
  head_for_end(projectile);
  look_for_bodies(projectile, swept_age, age_now);
  look_for_faces(projectile);
}

void PenetrationState::head_for_end(const Projectile& projectile) {
  if (projectile.weapon.is_instant) projectile.end_age = age_at_range(projectile, course_);
  const double end_age = std::min(projectile.end_age, course_.end_age);
  next_ = course_.at_age(end_age);
  next_.age = std::min(next_.age, end_age);
  // A medium that cannot bear the projectile's weight only halts it at the top of its climb.
  if (next_.speed == 0 && course_.resistance->holds(length(course_.gravity))) {
    due_ = Due::kStandstill;
    return;
  }
  next_.age = end_age;
  due_ = end_age == projectile.end_age ? Due::kEndOfTime : Due::kEndOfCourse;
}

void PenetrationState::look_for_bodies(const Projectile& projectile, double swept_age,
                                       double age_now) {
  const Waypoint from = swept_age < next_.age ? course_.at_age(swept_age) : course_.here;
  const Waypoint end = next_;
  for (const Solid& solid : solids_.all()) {
    if (solid.shape.is_level()) continue;
    const auto exit = find_body_exit(projectile, {course_, from, next_, end}, solid.shape);
    if (exit && head_for(exit->place, Due::kBodyExit, projectile)) touch_ = *exit;
  }
  if (!projectile.scene.state.has_colliders()) return;
  const Waypoint to = age_now < next_.age ? course_.at_age(age_now) : next_;
  const auto entry = find_body_entry(projectile, {course_, from, to, end}, {solids_, crossed_});
  if (entry && head_for(entry->place, Due::kBodyEntry, projectile)) touch_ = *entry;
}

void PenetrationState::look_for_faces(const Projectile& projectile) {
  const Waypoint& here = course_.here;
  if (!course_.drifts()) {
    const auto face = next_face(projectile, next_.fraction);
    if (face && head_for(face->fraction, Due::kFaces, projectile)) {
      faces_ = CoincidentFaces(Faces(projectile), line_, *face);
    }
    return;
  }
  const double sideways = length(cross(course_.drift, course_.ray.delta));
  for (int halvings = 0; halvings < kMaxHalvings; ++halvings) {
    if (sideways * course_.unsteadiness(here, next_) <= kMaxChordError) break;
    head_for((here.fraction + next_.fraction) / 2, Due::kEndOfChord, projectile);
  }
  line_ = PathSegment{motion(), course_.motion_at(next_)}.ray();
  next_on_line_ = 1;
  const auto face = next_face(projectile, 1);
  const double span = next_.fraction - here.fraction;
  if (face && head_for(here.fraction + span * face->fraction, Due::kFaces, projectile)) {
    faces_ = CoincidentFaces(Faces(projectile), line_, *face);
    next_on_line_ = face->fraction;
  }
}

/// Returns false if the projectile stops short of it.
bool PenetrationState::head_for(double fraction, Due due, const Projectile& projectile) {
  const Waypoint there = course_.at_fraction(fraction);
  if (there.speed == 0) return false;
  next_ = {there.fraction, there.speed, std::min(there.age, projectile.end_age)};
  due_ = due;
  return true;
}

/// The next face on the line that blocks the projectile, or is the far side of a solid that it is
/// in.
std::optional<Crossing> PenetrationState::next_face(const Projectile& projectile,
                                                    double reach) const {
  const CollisionScene& scene = projectile.scene;
  std::optional<Crossing> face = last_face_;
  do {
    face = scene.sweeper.next_crossing(line_, *face, reach, 0, kEveryFace);
  } while (face && !scene.world.blocks(face->triangle, projectile.weapon.layer) &&
           (face->is_front || solids_.owner_of(Faces(projectile), face->triangle) == nullptr));
  return face;
}

}  // namespace truearc
