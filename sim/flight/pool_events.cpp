// The scalar half of Pool: what happens to one projectile when its event falls due.

#include <algorithm>
#include <functional>
#include <utility>

#include "sim/flight/body_contact.hpp"
#include "sim/flight/damage.hpp"
#include "sim/flight/lifetime.hpp"
#include "sim/flight/obstacle_supports.hpp"
#include "sim/flight/pool.hpp"
#include "sim/flight/wedging.hpp"

namespace truearc {
namespace {

// The event age of a row whose hit is deferred: never due, yet not free to step on.
constexpr double kWaiting = DBL_MAX;
// Passing a face costs about as much as looking at this many, besides those that it touches.
constexpr std::size_t kFacesPerPass = 32;
// Finding that a face lies further along the segment costs a quarter as much as looking at it.
constexpr std::size_t kCrossingsPerFace = 4;

}  // namespace

/// The commonest event, without the detours of `resolve_hit`: a point that stops at a face, where
/// nothing could rule otherwise. Returns false for any other event.
bool Pool::stop_plainly(std::uint32_t row) {
  Slot& slot = slots_[row];
  const bool is_plain = weapon_.on_hit == OnHit::kStop && !weapon_.impact_fuse &&
                        !reports_.callback && slot.has_crossing() && !slot.has_touch() &&
                        weapon_.radius == 0 && !must_defer(slot);
  if (!is_plain) return false;
  const World& world = scene_.world;
  if (!world.media_bounds().empty() && world.material_of(slot.face).is_medium()) return false;
  const Projectile projectile = projectile_at(row);
  const PathSegment segment = segments_.segment(row);
  if (!projectile.can_meet(slot.face, segment.age_at(slot.fraction))) return false;
  const Motion arrival = segment.at(slot.fraction);
  const Crossing face{.triangle = slot.face, .is_front = slot.is_front};
  projectile.stop(StopReason::kBlocked, arrival, arrival.velocity,
                  projectile.contact_at(face, arrival.position));
  forced_change_ = forced_change_ + (arrival.velocity - segment.to.velocity);
  remove(row);
  return true;
}

/// Returns whether it flies on.
bool Pool::resolve(std::uint32_t row, bool is_released) {
  Slot& slot = slots_[row];
  Outcome outcome{Outcome::Kind::kPenetrates};
  bool is_first_surface = false;
  do {
    if (!is_released && must_defer(slot)) {
      deferred_.push_back(deferred_hit_of(row));
      std::ranges::push_heap(deferred_, std::greater());
      segments_.await_event(row, kWaiting);
      return false;
    }
    is_first_surface = !slot.is_in_matter();
    outcome = is_first_surface
                  ? finish_segment(row)
                  : penetrations_[slot.penetration].advance(projectile_at(row), age_now(row));
    is_released =
        is_released && is_first_surface;  // A penetration begins at the surface just ruled on.
  } while (outcome.kind == Outcome::Kind::kPenetrates &&
           (is_first_surface || due_age(row) <= age_now(row)));
  has_pending_hits_ |= slot.record.has_pending_hits();
  apply(row, outcome);
  return outcome.kind != Outcome::Kind::kEnded;
}

bool Pool::must_defer(const Slot& slot) const {
  if (!scene_.world.has_breakables()) return false;
  const auto is_breakable = [&world = scene_.world](TriangleId face) {
    return world.objects().is_breakable(world.surface(face).object);
  };
  const BodyTouch* touch = slot.is_in_matter() ? penetrations_[slot.penetration].due_touch()
                           : slot.has_touch()  ? &touches_[slot.touch]
                                               : nullptr;
  if (touch != nullptr) {
    if (!touch->shape.is_mover) return false;
    const MeshShape& mesh = *scene_.state.find(touch->shape)->body().parts[0].shape.mesh();
    return scene_.world.objects().is_breakable(mesh.surface(touch->face).object);
  }
  if (slot.is_in_matter()) {
    return std::ranges::any_of(penetrations_[slot.penetration].due_faces(), is_breakable,
                               &Crossing::triangle);
  }
  return slot.has_crossing() && is_breakable(slot.face);
}

Crossing Pool::crossing_of(const Slot& slot, const PathSegment& segment) const {
  const bool is_point = weapon_.collision_radius() == 0;
  return {slot.fraction,
          is_point ? point_rank(segment.ray(), slot.fraction, slot.is_front) : slot.fraction,
          slot.face, slot.is_front};
}

/// Infinite if its segment just leads to the next.
double Pool::due_age(std::uint32_t row) const {
  const Slot& slot = slots_[row];
  if (slot.is_in_matter()) return penetrations_[slot.penetration].due_age();
  if (slot.has_touch()) return slot.swept_age;
  if (slot.has_crossing()) return segments_.age_at(row, slot.fraction);
  const double segment_end = segments_.at(SegmentBuffer::kTo, row);
  return segment_end >= segments_.end_age(row) ? segment_end : kInfinity;
}

void Pool::schedule(std::uint32_t row) { segments_.await_event(row, due_age(row)); }

DeferredHit Pool::deferred_hit_of(std::uint32_t row) const {
  const Tag& tag = slots_[row].record.tag;
  return {segments_.launch_time(row) + due_age(row), tag.shot, tag.pellet, row};
}

Outcome Pool::finish_segment(std::uint32_t row) {
  Slot& slot = slots_[row];
  const Projectile projectile = projectile_at(row);
  const PathSegment segment = segments_.segment(row);
  if (slot.record.is_launched_buried) {
    slot.record.is_launched_buried = false;
    return wedge(projectile, segment.from);
  }
  if (slot.has_touch()) {
    const double fraction =
        (slot.swept_age - segment.from.age) / (segment.to.age - segment.from.age);
    const BodyTouch touch = touches_[std::exchange(slot.touch, Slot::kNoTouch)];
    const SweepHit hit{segment, fraction,
                       body_contact(projectile, touch, segment.at(fraction)).value()};
    if (!passes_mover(projectile, hit)) return resolve_on_segment(row, hit, touch);
    // The next sweep starts a hair later, when even by its own rounding the face has gone.
    slot.swept_age += kTimeTolerance * kTimeTolerance;
    return {Outcome::Kind::kContinues};
  }
  if (!slot.has_crossing()) {
    if (extend_lifetime(projectile, segment.to)) return {Outcome::Kind::kFlies, segment.to};
    projectile.run_out(segment.to, segment.to.velocity);
    return {Outcome::Kind::kEnded};
  }
  const Crossing face = crossing_of(slot, segment);
  slot.swept_age = std::max(slot.swept_age, segment.age_at(face.fraction));
  scene_.nearby.clear();
  const auto hit = sweep_hit_at(projectile, segment, face);
  const Motion arrival = segment.at(face.fraction);
  std::size_t faces = scene_.nearby.size();
  if (!hit) {
    const std::size_t crossings = find_next_face(row, face);
    if (!projectile.can_meet(face.triangle, arrival.age)) return {Outcome::Kind::kContinues};
    faces += kFacesPerPass + crossings / kCrossingsPerFace;
  }
  if (projectile.spend_faces(faces, arrival.age)) {
    return hit ? resolve_on_segment(row, *hit, face) : Outcome{Outcome::Kind::kContinues};
  }
  forced_change_ = forced_change_ + (arrival.velocity - segment.to.velocity);
  slot.face = Slot::kNoFace;
  return wedge(projectile, arrival);
}

/// Has the row await the face that follows one which it passes, and returns how many lie ahead.
/// One walk of the tree passes every absent face whose time has come, however many there are.
std::size_t Pool::find_next_face(std::uint32_t row, const Crossing& face) {
  Slot& slot = slots_[row];
  const Projectile projectile = projectile_at(row);
  const PathSegment segment = segments_.segment(row);
  neighbours_.clear();
  scene_.sweeper.find_beside_each(batch_of({0, 0}, std::span(&row, 1)), neighbours_);
  std::optional<Crossing> next;
  std::size_t ahead = 0;
  for (const Neighbour& neighbour : neighbours_) {
    const auto crossing = scene_.world.sweep(segment.ray(), weapon_.collision_radius(),
                                             weapon_.layer, neighbour.triangle);
    if (!crossing || !is_earlier(face, *crossing)) continue;
    ++ahead;
    const double age = segment.age_at(crossing->fraction);
    if (age > age_now(row) || projectile.can_meet(crossing->triangle, age))
      keep_earlier(next, crossing);
  }
  slot.set_crossing(next.value_or(Crossing{.triangle = Slot::kNoFace}));
  return ahead;
}

template <typename Met>
Outcome Pool::resolve_on_segment(std::uint32_t row, const SweepHit& hit, const Met& met) {
  const Outcome outcome = resolve_hit(projectile_at(row), hit);
  if (outcome.kind == Outcome::Kind::kContinues) return outcome;
  // The forces of the rest of the segment never act.
  const Vec3 arrival_velocity = hit.segment.at(hit.fraction).velocity;
  forced_change_ = forced_change_ + (arrival_velocity - hit.segment.to.velocity);
  Slot& slot = slots_[row];
  slot.face = Slot::kNoFace;
  if (outcome.kind == Outcome::Kind::kPenetrates) {
    slot.penetration = begin_penetration({projectile_at(row), hit, met});
  }
  return outcome;
}

void Pool::apply(std::uint32_t row, const Outcome& outcome) {
  Slot& slot = slots_[row];
  if (outcome.kind == Outcome::Kind::kPenetrates) return await_penetration(row);
  if (outcome.kind == Outcome::Kind::kEnded) return remove(row);

  if (outcome.kind == Outcome::Kind::kRests) {
    segments_.set_segment(row, {outcome.resume, outcome.resume});
    return rest(row);
  }

  if (outcome.kind != Outcome::Kind::kContinues) {
    PathSegment segment{outcome.resume, outcome.resume};
    if (slot.is_in_matter()) {
      free_penetrations_.push_back(std::exchange(slot.penetration, Slot::kNoPenetration));
    } else {
      slot.record.path += distance(segments_.segment(row).from.position, segment.from.position);
    }
    if (outcome.kind == Outcome::Kind::kHolds) {
      segment.to.age = std::min(step_end(segment.from.age), segments_.end_age(row));
    }
    segments_.set_segment(row, segment);
  }
  schedule(row);
  if (scene_.state.has_colliders()) sweep_targets(row);
}

// The row's segment stands for the penetration, so that the search for nearby targets finds it too.
void Pool::await_penetration(std::uint32_t row) {
  segments_.set_segment(row, penetrations_[slots_[row].penetration].stretch());
  schedule(row);
}

// It takes one segment that lasts until its end, so that no tick has anything to do for it. While
// an obstacle moves nearby, it stays for only a step at a time.
void Pool::rest(std::uint32_t row) {
  Motion still = segments_.segment(row).from;
  still.velocity = {};
  ProjectileRecord& record = slots_[row].record;
  if (!record.is_resting) {
    record.is_resting = true;
    projectile_at(row).report(EventKind::kRest, still, {}, std::nullopt);
  }
  record.is_disturbed = is_near_moving_obstacle(projectile_at(row), still, age_now(row));
  const double until =
      std::min(record.is_disturbed ? step_end(still.age) : kInfinity, segments_.end_age(row));
  segments_.set_segment(row, {still, {until, still.position, {}}});
  schedule(row);
}

void Pool::expire_all(EventLog& events) {
  events_ = &events;
  for (std::uint32_t row = segments_.size(); row-- > 0;) {
    const Motion motion = motion_now(row);
    forced_change_ = forced_change_ + (motion.velocity - segments_.segment(row).to.velocity);
    projectile_at(row).report(EventKind::kExpire, motion, motion.velocity, std::nullopt);
    remove(row);
  }
  erase_ended();
  summed_velocity_.reset();
}

void Pool::remove(std::uint32_t row) {
  report_final_damage(projectile_at(row));
  release(slots_[row]);
  segments_.retire(row);
  ended_.push_back(row);
}

void Pool::release(Slot& slot) {
  if (slot.is_in_matter()) free_penetrations_.push_back(slot.penetration);
  if (slot.record.has_pending_hits()) reports_.pending_hits.clear(slot.record.pending_hits);
  slot.record.is_resting = false;
}

std::uint32_t Pool::begin_penetration(const PenetrationState& penetration) {
  if (free_penetrations_.empty()) {
    penetrations_.push_back(penetration);
    free_penetrations_.reserve(penetrations_.capacity());
    return static_cast<std::uint32_t>(penetrations_.size() - 1);
  }
  const std::uint32_t place = free_penetrations_.back();
  free_penetrations_.pop_back();
  penetrations_[place] = penetration;
  return place;
}

}  // namespace truearc
