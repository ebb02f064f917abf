// The scalar half of Pool: what happens to one projectile when its event falls due.

#include <algorithm>
#include <functional>
#include <utility>

#include "sim/flight/body_contact.hpp"
#include "sim/flight/damage.hpp"
#include "sim/flight/lifetime.hpp"
#include "sim/flight/obstacle_supports.hpp"
#include "sim/flight/pool.hpp"
#include "sim/flight/sticking.hpp"
#include "sim/flight/wedging.hpp"

namespace truearc {
namespace {

// Passing a face costs about as much as looking at this many, besides those that it touches.
constexpr std::size_t kFacesPerPass = 32;
// Finding that a face lies further along the segment costs a quarter as much as looking at it.
constexpr std::size_t kCrossingsPerFace = 4;

}  // namespace

bool Pool::may_stop_plainly() const {
  return weapon_.on_hit == OnHit::kStop && weapon_.radius == 0 && !weapon_.impact_fuse &&
         !weapon_.is_instant && weapon_.near_miss == 0 && !has_ordered_rows_ && !reports_.callback;
}

/// The commonest event, without the detours of `resolve`: a point that stops at a face. Returns
/// false if the face could rule otherwise. The event must be due, with nothing ahead of it.
[[gnu::always_inline]] inline bool Pool::stop_plainly(std::uint32_t row, const Crossing& face,
                                                      const StruckFace& struck) {
  const World& world = scene_.world;
  const auto [object, material] = struck.surface;
  const ProjectileRecord& record = slots_[row].record;
  const PathSegment segment = segments_.segment(row);
  if ((world.has_breakables() && world.objects().is_breakable(object)) ||
      (!world.media_bounds().empty() && world.material(material).is_medium()) ||
      record.has_pending_hits() ||
      !can_meet(scene_, record, object, segments_.launch_time(row) + segment.age_at(face.fraction)))
    return false;
  const Motion arrival = segment.at(face.fraction);
  Event& event = append_event(*events_, record.tag, EventKind::kStop,
                              {arrival.age, arrival.position, {}}, arrival.velocity * weapon_.mass);
  event.reason = StopReason::kBlocked;
  event.contact.emplace(
      Contact{normal_of_side(struck.normal, face.is_front), {object}, {}, material});
  forced_change_ = forced_change_ + (arrival.velocity - segment.to.velocity);
  retire(row);
  return true;
}

// With nothing else to meet, a hit that is due need not wait for the others to be found.
[[gnu::flatten]] void Pool::take_hits() {
  for (const RowCrossing& hit : hits_) prefetch(slots_[hit.row]);
  const bool is_plain = may_stop_plainly() && !scene_.state.has_colliders();
  for (const auto& [row, crossing, struck] : hits_) {
    const bool is_due = segments_.age_at(row, crossing.fraction) <= age_now(row);
    if (!is_plain || !is_due || !struck || !stop_plainly(row, crossing, *struck))
      await_crossing(row, crossing, struck);
  }
}

void Pool::await_crossing(std::uint32_t row, const Crossing& crossing,
                          const std::optional<StruckFace>& struck) {
  Encounter& encounter = open_encounter(row);
  encounter.face.emplace(crossing);
  encounter.struck = struck;
  segments_.await_event(row, segments_.age_at(row, crossing.fraction));
}

/// Returns whether it flies on.
bool Pool::resolve_due(std::uint32_t row) {
  const auto& [face, struck, touch, penetration, is_triggered] = encounter_of(row);
  if (face && struck && !touch && !is_triggered && may_stop_plainly() &&
      stop_plainly(row, *face, *struck))
    return false;
  return resolve(row, false);
}

/// Returns whether it flies on.
bool Pool::resolve(std::uint32_t row, bool is_released) {
  Outcome outcome{Outcome::Kind::kPenetrates};
  bool is_first_surface = false;
  do {
    if (!is_released && must_defer(encounter_of(row))) {
      deferred_.push_back(deferred_hit_of(row));
      std::ranges::push_heap(deferred_, std::greater());
      segments_.await_event(row, kDeferredAge);
      return false;
    }
    if (const auto ending = ordered_ending(row)) {
      outcome = end_at(row, ending->age, ending->kind);
      break;
    }
    is_first_surface = !is_in_matter(row);
    outcome = is_first_surface ? finish_segment(row)
                               : penetration_of(row).advance(projectile_at(row), age_now(row));
    // An order goes by the row's segment.
    if (slots_[row].record.is_ordered_to_end && outcome.kind == Outcome::Kind::kPenetrates)
      segments_.set_segment(row, penetration_of(row).stretch());
    is_released =
        is_released && is_first_surface;  // A penetration begins at the surface just ruled on.
  } while (outcome.kind == Outcome::Kind::kPenetrates &&
           (is_first_surface || due_age(row) <= age_now(row)));
  has_pending_hits_ |= slots_[row].record.has_pending_hits();
  apply(row, outcome);
  return outcome.kind != Outcome::Kind::kEnded;
}

bool Pool::must_defer(const Encounter& encounter) const {
  if (!scene_.world.has_breakables()) return false;
  if (weapon_.blast_energy > 0) return true;
  const auto is_breakable = [&world = scene_.world](TriangleId face) {
    return world.objects().is_breakable(world.surface(face).object);
  };
  const PenetrationState* penetration =
      encounter.penetration ? &penetrations_[*encounter.penetration] : nullptr;
  const BodyTouch* touch = penetration != nullptr ? penetration->due_touch()
                           : encounter.touch      ? &*encounter.touch
                                                  : nullptr;
  if (touch != nullptr) {
    if (!touch->shape.is_mover) return false;
    const MeshShape& mesh = *scene_.state.find(touch->shape)->body().parts[0].shape.mesh();
    return scene_.world.objects().is_breakable(mesh.surface(touch->face).object);
  }
  if (penetration != nullptr)
    return std::ranges::any_of(penetration->due_faces(), is_breakable, &Crossing::triangle);
  return encounter.face && is_breakable(encounter.face->triangle);
}

/// Infinite if its segment just leads to the next.
double Pool::unordered_due_age(std::uint32_t row) const {
  const auto& [face, struck, touch, penetration, is_triggered] = encounter_of(row);
  if (penetration) return penetrations_[*penetration].due_age();
  if (touch || is_triggered) return slots_[row].swept_age;
  if (is_stuck(row)) return segments_.end_age(row);
  if (face) return segments_.age_at(row, face->fraction);
  const double segment_end = segments_.at(SegmentBuffer::kTo, row);
  return segment_end >= segments_.end_age(row) ? segment_end : kInfinity;
}

double Pool::due_age(std::uint32_t row) {
  const std::optional<OrderedEnding> ending = ordered_ending(row);
  return ending ? ending->age : unordered_due_age(row);
}

void Pool::schedule(std::uint32_t row) { segments_.await_event(row, due_age(row)); }

DeferredHit Pool::deferred_hit_of(std::uint32_t row) {
  const Tag& tag = slots_[row].record.tag;
  const double age = projectile_at(row).elapsed(due_age(row));
  return {segments_.launch_time(row) + age, tag.shot, tag.pellet, row};
}

/// Ends a row's flight, for some other reason than a contact, at an age that its segment spans.
Outcome Pool::end_at(std::uint32_t row, double age, EventKind kind) {
  const Projectile projectile = projectile_at(row);
  const Motion motion = is_stuck(row)       ? carried_motion(projectile, age)
                        : is_in_matter(row) ? penetration_of(row).at_age(age)
                                            : segments_.segment(row).at_age(age);
  force_segment(row, {motion, motion});
  projectile.report(kind, motion, motion.velocity,
                    is_stuck(row) && kind == EventKind::kDetonate
                        ? std::optional(carried_contact(projectile, age))
                        : std::nullopt);
  return {Outcome::Kind::kEnded};
}

Outcome Pool::finish_segment(std::uint32_t row) {
  Slot& slot = slots_[row];
  const Projectile projectile = projectile_at(row);
  const PathSegment segment = segments_.segment(row);
  if (slot.record.is_launched_buried) {
    slot.record.is_launched_buried = false;
    return wedge(projectile, segment.from);
  }
  if (encounter_of(row).is_fuse_triggered) return end_at(row, slot.swept_age, EventKind::kDetonate);
  if (is_stuck(row)) return end_at(row, projectile.end_age, projectile.timed_ending());
  if (encounter_of(row).touch) {
    const double fraction =
        (slot.swept_age - segment.from.age) / (segment.to.age - segment.from.age);
    const BodyTouch touch = std::exchange(open_encounter(row).touch, {}).value();
    const SweepHit hit{segment, fraction,
                       body_contact(projectile, touch, segment.at(fraction)).value()};
    if (!passes_mover(projectile, hit)) return resolve_on_segment(row, hit, touch);
    // The next sweep starts a hair later, when even by its own rounding the face has gone.
    slot.swept_age += kTimeTolerance * kTimeTolerance;
    return {Outcome::Kind::kContinues};
  }
  if (!encounter_of(row).face) {
    if (extend_lifetime(projectile, segment.to)) return {Outcome::Kind::kFlies, segment.to};
    projectile.run_out(segment.to, segment.to.velocity);
    return {Outcome::Kind::kEnded};
  }
  const Crossing face = encounter_of(row).face.value();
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
  open_encounter(row).face.reset();
  return wedge(projectile, arrival);
}

/// Has the row await the face that follows one which it passes, and returns how many lie ahead.
/// One walk of the tree passes every absent face whose time has come, however many there are.
std::size_t Pool::find_next_face(std::uint32_t row, const Crossing& face) {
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
  open_encounter(row).face = next;
  open_encounter(row).struck.reset();
  return ahead;
}

template <typename Met>
Outcome Pool::resolve_on_segment(std::uint32_t row, const SweepHit& hit, const Met& met) {
  const Outcome outcome = resolve_hit(projectile_at(row), hit);
  if (outcome.kind == Outcome::Kind::kContinues) return outcome;
  // The forces of the rest of the segment never act.
  const Vec3 arrival_velocity = hit.segment.at(hit.fraction).velocity;
  forced_change_ = forced_change_ + (arrival_velocity - hit.segment.to.velocity);
  open_encounter(row).face.reset();
  if (outcome.kind == Outcome::Kind::kPenetrates) {
    begin_penetration(row, {projectile_at(row), hit, met});
  }
  return outcome;
}

void Pool::apply(std::uint32_t row, const Outcome& outcome) {
  Slot& slot = slots_[row];
  if (keeps_trails_ && outcome.kind != Outcome::Kind::kContinues) extensions_[row].trail.clear();
  if (outcome.kind == Outcome::Kind::kPenetrates) return await_penetration(row);
  if (outcome.kind == Outcome::Kind::kEnded) return remove(row);

  if (outcome.kind == Outcome::Kind::kRests) {
    segments_.set_segment(row, {outcome.resume, outcome.resume});
    close_encounter(slot);
    return rest(row);
  }

  if (outcome.kind != Outcome::Kind::kContinues) {
    PathSegment segment{outcome.resume, outcome.resume};
    if (is_in_matter(row)) {
      penetrations_.remove(std::exchange(open_encounter(row).penetration, {}).value());
    } else {
      segments_.path(row) += distance(segments_.segment(row).from.position, segment.from.position);
    }
    if (outcome.kind == Outcome::Kind::kHolds) {
      segment.to.age = std::min(step_end(segment.from.age), segments_.end_age(row));
    }
    segments_.set_segment(row, segment);
  }
  if (!encounter_of(row).face) close_encounter(slot);
  if (outcome.kind == Outcome::Kind::kSticks) carry(row);
  schedule(row);
  if (scene_.state.has_colliders()) sweep_targets(row);
}

// The row's segment stands for the penetration, so that the search for nearby targets finds it too.
void Pool::await_penetration(std::uint32_t row) {
  segments_.set_segment(row, penetration_of(row).stretch());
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
    if (keeps_trails_) extensions_[row].trail.clear();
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
    end_at(row, age_now(row), EventKind::kExpire);
    remove(row);
  }
  erase_ended();
  summed_velocity_.reset();
}

void Pool::remove(std::uint32_t row) {
  const Projectile projectile = projectile_at(row);
  report_final_damage(projectile);
  if (weapon_.burst_count > 0 && events_->back().kind == EventKind::kDetonate) {
    const ProjectileRecord& record = projectile.record;
    reports_.bursts.push_back({events_->back(), extensions_[row].lineage, record.team,
                               projectile.launch_time,
                               record.has_caught_up ? Duration{} : Duration{record.lag}});
  }
  retire(row);
}

void Pool::retire(std::uint32_t row) {
  release(row);
  segments_.retire(row);
  ended_.push_back(row);
}

void Pool::release(std::uint32_t row) {
  Slot& slot = slots_[row];
  close_encounter(slot);
  if (slot.record.has_pending_hits()) reports_.pending_hits.clear(slot.record.pending_hits);
  slot.record.is_resting = false;
  if (!extends_records_) return;
  reports_.pending_hits.clear(extensions_[row].near_misses);
  extensions_[row].attachment.reset();
}

void Pool::close_encounter(Slot& slot) {
  if (slot.encounter == Slot::kNoEncounter) return;
  if (const auto& penetration = encounters_[slot.encounter].penetration)
    penetrations_.remove(*penetration);
  encounters_.remove(std::exchange(slot.encounter, Slot::kNoEncounter));
}

void Pool::begin_penetration(std::uint32_t row, const PenetrationState& penetration) {
  open_encounter(row).penetration = penetrations_.add(penetration);
}

}  // namespace truearc
