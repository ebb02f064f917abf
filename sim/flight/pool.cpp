#include "sim/flight/pool.hpp"

#include <algorithm>
#include <cstring>
#include <functional>
#include <numeric>
#include <utility>

#include "sim/flight/body_sweep.hpp"
#include "sim/flight/damage.hpp"
#include "sim/flight/guidance.hpp"
#include "sim/flight/near_miss.hpp"
#include "sim/flight/obstacle_supports.hpp"
#include "sim/flight/proximity_fuse.hpp"
#include "sim/flight/slide.hpp"
#include "sim/flight/solids.hpp"
#include "sim/flight/spin_drift.hpp"
#include "sim/flight/sticking.hpp"
#include "sim/flight/wedging.hpp"

namespace truearc {
namespace {

// Rows taken through every phase together: enough to fill the sweeper's waves, and few enough to
// stay in the second-level cache from one phase to the next.
constexpr std::uint32_t kChunkRows = 1536;
// A slide seldom leaves the line of its free flight by more than this many metres.
constexpr double kUsualBend = 0.01;
// In seconds. By then, whatever an instant shot is to do has fallen due.
constexpr double kAfterAnyInstantShot = 1e300;
// In m/s. An instant shot that a rebound leaves slower than this expires there.
constexpr double kLeastInstantSpeed = 1e-9;

bool needs_trails(const Weapon& weapon) {
  return !weapon.is_instant && (weapon.has_remote_detonation || weapon.is_cancellable);
}

}  // namespace

Pool::Pool(const Weapon& weapon, bool takes_children, CollisionScene& scene, Reports& reports)
    : weapon_(weapon),
      forces_(weapon.is_instant ? Forces{} : forces_on(weapon, scene.air)),
      remembers_launches_(forces_.is_powered() || weapon.twist != 0),
      extends_records_(takes_children || weapon.burst_count > 0 || weapon.sticks() ||
                       weapon.homing > 0 || weapon.near_miss > 0 || needs_trails(weapon)),
      keeps_trails_(needs_trails(weapon)),
      target_reach_(std::max(weapon.proximity, weapon.near_miss)),
      scene_(scene),
      reports_(reports),
      segments_(remembers_launches_),
      found_rows_(kChunkRows) {}

void Pool::extend_last(const Lineage& lineage) { extensions_.push_back({lineage}); }

void Pool::set_last_propulsion(const Vec3& anchor, const Vec3& heading, const Vec3& inherited,
                               TargetId lock) {
  const std::uint32_t row = segments_.size() - 1;
  segments_.set_vector(SegmentBuffer::kAnchor, row, anchor);
  segments_.set_vector(SegmentBuffer::kHeading, row, heading);
  segments_.set_vector(SegmentBuffer::kInherited, row, inherited);
  segments_.set_lock(row, lock);
  segments_.set_burnout(
      row, (extends_records_ ? extensions_[row].lineage.birth_age : 0) + weapon_.burn_time);
}

void Pool::set_last_drift(const Vec3& drift) {
  segments_.set_vector(SegmentBuffer::kDrift, segments_.size() - 1, drift);
}

void Pool::resume_last(const Event& event, EventLog& events) {
  events_ = &events;
  const std::uint32_t row = segments_.size() - 1;
  Motion motion = event.motion;
  motion.age = std::min(motion.age, segments_.end_age(row));
  segments_.path(row) = distance(segments_.segment(row).from.position, motion.position);
  segments_.restart(row, motion);
  if (weapon_.sticks() && event.kind == EventKind::kRest && event.contact &&
      attach_as_told(projectile_at(row), *event.contact, motion))
    schedule(row);
}

void Pool::start_last_in_medium(EventLog& events) {
  if (weapon_.on_hit != OnHit::kPenetrate) return;
  events_ = &events;
  const std::uint32_t row = segments_.size() - 1;
  const Motion start = segments_.segment(row).from;
  const Solids media = media_around(projectile_at(row), start.position, start.age);
  if (media.empty()) return;
  begin_penetration(row, {start, media});
  schedule(row);
}

void Pool::check_last_for_burial(EventLog& events) {
  events_ = &events;
  const std::uint32_t row = segments_.size() - 1;
  if (!is_buried(projectile_at(row), segments_.segment(row).from)) return;
  slots_[row].record.is_launched_buried = true;
  segments_.await_event(row, segments_.at(SegmentBuffer::kFrom, row));
}

void Pool::drop(const Tag& tag) {
  const auto found = std::ranges::find(slots_, tag, [](auto& r) { return r.record.tag; });
  if (found == slots_.end()) return;
  retire(static_cast<std::uint32_t>(found - slots_.begin()));
  erase_ended();
  summed_velocity_.reset();
}

void Pool::clear() {
  segments_.shrink_to(0);
  for (std::uint32_t row = 0; row < slots_.size(); ++row) release(row);
  slots_.clear();
  extensions_.clear();
  is_leaving_.clear();
  summed_velocity_.reset();
}

void Pool::advance(double now, EventLog& events) {
  const double before = std::exchange(now_, weapon_.is_instant ? kAfterAnyInstantShot : now);
  events_ = &events;
  if (weapon_.slides()) wake_near_obstacles(before);
  if (weapon_.sticks()) carry_stuck();
  if (scene_.orders.is_any_due()) take_orders(0);
  summed_velocity_ = Vec3{};
  advance_chunks(0, scene_.state.has_colliders());
  swept_until_ = scene_.state.has_colliders() ? now : -kInfinity;
}

// Earlier rows that share the first group have nothing left to do, but are summed again.
void Pool::advance_added(EventLog& events) {
  if (advanced_rows_ == size()) return;
  events_ = &events;
  const std::uint32_t first = advanced_rows_ / SegmentBuffer::kRowGroup * SegmentBuffer::kRowGroup;
  for (std::uint32_t row = first; row < advanced_rows_ && summed_velocity_; ++row)
    summed_velocity_ = *summed_velocity_ - segments_.segment(row).to.velocity;
  if (scene_.orders.is_any_due()) take_orders(advanced_rows_);
  advance_chunks(first, false);
}

// A projectile that ends gives its row to the last one. Going from the back means that the last one
// is always up to date already.
void Pool::advance_chunks(std::uint32_t first_row, bool resumes_target_sweeps) {
  for (std::uint32_t end = segments_.size(); end > first_row;) {
    RowRange rows{first_row + (end - first_row - 1) / kChunkRows * kChunkRows, end};
    if (resumes_target_sweeps) resume_target_sweeps(rows);
    while (advance_once(rows)) {
      // Most of a volley may have ended, and the rest then step on in full vectors.
      if (rows.end != size() || !deferred_.empty()) continue;
      erase_ended();
      rows.end = segments_.size();
    }
    if (summed_velocity_)
      summed_velocity_ = *summed_velocity_ + summed_end_velocity(segments_, rows);
    if (deferred_.empty()) erase_ended();
    end = rows.begin;
  }
  advanced_rows_ = segments_.size();
}

/// Returns whether any row may have more to do.
bool Pool::advance_once(RowRange rows) {
  const bool is_behind = start_and_sweep_segments(rows);
  return resolve_due_events(rows) || is_behind;
}

void Pool::advance_group_of(std::uint32_t row) {
  const std::uint32_t begin = row / SegmentBuffer::kRowGroup * SegmentBuffer::kRowGroup;
  while (advance_once({begin, std::min(begin + SegmentBuffer::kRowGroup, segments_.size())})) {
  }
  summed_velocity_.reset();
}

/// Returns whether any of them flies on.
bool Pool::resolve_due_events(RowRange rows) {
  const auto due = find_due_events(segments_, rows, now_, found_rows_);
  std::ranges::reverse(due);
  bool has_survivors = false;
  const auto fetch_slot = [&](std::size_t i) { prefetch(slots_[due[i]]); };
  const auto fetch_encounter = [&](std::size_t i) { prefetch(encounter_of(due[i])); };
  const auto fetch_mesh = [&](auto fetch) {
    return [&, fetch](std::size_t i) {
      if (const auto& face = encounter_of(due[i]).face) fetch(scene_.world.mesh(), face->triangle);
    };
  };
  const auto resolve_one = [&](std::size_t i) { has_survivors |= resolve_due(due[i]); };
  if (may_stop_plainly()) {
    pipeline<8>(due.size(), fetch_slot, fetch_encounter, resolve_one);
  } else {
    pipeline(due.size(), fetch_slot, fetch_mesh(prefetch_face), fetch_mesh(prefetch_corners),
             resolve_one);
  }
  return has_survivors;
}

/// Returns whether any new segment is over already.
bool Pool::start_and_sweep_segments(RowRange rows) {
  if (forces_.homing > 0 || keeps_trails_) prepare_steps(rows);
  StepSums sums;
  const std::span<const std::uint32_t> started =
      weapon_.is_instant ? start_instant_segments(rows)
                         : start_next_segments(segments_, rows, forces_, now_, found_rows_, sums);
  if (started.empty()) return false;
  if (weapon_.twist != 0 && !weapon_.is_instant) add_spin_drift(started);
  sweep_world(rows, weapon_.slides() ? bend_to_surfaces(rows, started, sums) : started);
  if (has_ordered_rows_) {
    for (const std::uint32_t row : started) schedule(row);
  }
  forced_change_ = forced_change_ + sums.change;
  if (scene_.state.has_colliders()) {
    for_each_near_target(rows, started, [&](std::uint32_t row) { sweep_targets(row); });
  }
  return sums.is_behind;
}

/// An instant shot has one segment from each contact to the end of its range.
std::span<const std::uint32_t> Pool::start_instant_segments(RowRange rows) {
  std::size_t count = 0;
  for (std::uint32_t row = rows.begin; row < rows.end; ++row) {
    if (segments_.is_retired(row) || segments_.event_age(row) != kInfinity) continue;
    const Motion from = segments_.segment(row).to;
    const double speed = length(from.velocity);
    const double left = speed < kLeastInstantSpeed ? 0 : weapon_.range - segments_.path(row);
    const double duration = left > 0 ? left / speed : 0;
    const Motion to{from.age + duration, from.position + from.velocity * duration, from.velocity};
    segments_.set_segment(row, {from, to});
    segments_.end_age(row) = to.age;
    segments_.await_event(row, to.age);
    found_rows_[count++] = row;
  }
  return std::span(found_rows_).first(count);
}

// For the rows that are about to step: the segment that is over joins the trail, and the next one
// is guided by how the target stands and moves as it begins.
void Pool::prepare_steps(RowRange rows) {
  for (std::uint32_t row = rows.begin; row < rows.end; ++row) {
    const PathSegment segment = segments_.segment(row);
    if (segment.to.age > age_now(row) || segments_.event_age(row) != kInfinity) continue;
    if (keeps_trails_) extend_trail(row);
    if (forces_.homing > 0) guide(row, segment.to);
  }
}

// A projectile that has been deflected tumbles, and drifts no further.
void Pool::add_spin_drift(std::span<const std::uint32_t> rows) {
  for (const std::uint32_t row : rows) {
    if (slots_[row].record.has_deflected) continue;
    const auto [from, to] = segments_.segment(row);
    const double birth = projectile_at(row).birth_age();
    const double growth = spin_drift_factor(to.age - birth) - spin_drift_factor(from.age - birth);
    segments_.set_vector(SegmentBuffer::kTo + SegmentBuffer::kPosition, row,
                         to.position + segments_.vector(SegmentBuffer::kDrift, row) * growth);
  }
}

void Pool::guide(std::uint32_t row, const Motion& motion) {
  const std::optional<Motion> goal = goal_of(projectile_at(row), motion.age);
  if (forces_.guidance == Guidance::kPursuit) {
    segments_.set_goal(row, goal ? std::optional(goal->position) : std::nullopt);
  } else {
    const Vec3 pull = goal ? proportional_pull(weapon_, forces_.gravity, motion, *goal) : Vec3{};
    segments_.set_vector(SegmentBuffer::kSteering, row, pull);
  }
  if (!goal) return;
  const Vec3 own_velocity = motion.velocity - segments_.vector(SegmentBuffer::kInherited, row);
  segments_.set_vector(SegmentBuffer::kHeading, row,
                       heading_after(segments_.vector(SegmentBuffer::kHeading, row), own_velocity));
}

/// Returns the rows that are still to be swept. One walk of the tree serves a sliding row twice:
/// for the surfaces that bend its segment, and for those that the bent segment may strike.
std::span<const std::uint32_t> Pool::bend_to_surfaces(RowRange range,
                                                      std::span<const std::uint32_t> rows,
                                                      StepSums& sums) {
  sliding_rows_.clear();
  unswept_rows_.clear();
  for (const std::uint32_t row : rows) prefetch(slots_[row].record.contacts_in_step);
  for (const std::uint32_t row : rows) {
    (slots_[row].record.is_near_surface ? sliding_rows_ : unswept_rows_).push_back(row);
  }
  std::ranges::sort(sliding_rows_);
  SweepBatch batch = batch_of(range, sliding_rows_);
  batch.radius += kUsualBend + kSkin;
  neighbours_.clear();
  scene_.sweeper.find_beside_each(batch, neighbours_);
  for (const Neighbour& neighbour : neighbours_)
    prefetch_face(scene_.world.mesh(), neighbour.triangle);
  std::ranges::sort(neighbours_, {}, &Neighbour::row);
  for (const Neighbour& neighbour : neighbours_)
    prefetch_corners(scene_.world.mesh(), neighbour.triangle);
  auto neighbour = neighbours_.begin();
  for (const std::uint32_t row : sliding_rows_) {
    scene_.nearby.clear();
    for (; neighbour != neighbours_.end() && neighbour->row == row; ++neighbour) {
      scene_.nearby.push_back(neighbour->triangle);
    }
    if (!bend(row, sums)) unswept_rows_.push_back(row);
  }
  return unswept_rows_;
}

/// Bends a row's segment to the scene's nearby triangles. Returns false if it is still to be swept.
bool Pool::bend(std::uint32_t row, StepSums& sums) {
  const PathSegment free = segments_.segment(row);
  const std::optional<PathSegment> bent = slide(projectile_at(row), free, scene_.nearby);
  sums.change = sums.change + ((bent ? bent->to.velocity : Vec3{}) - free.to.velocity);
  if (!bent) {
    rest(row);
    sums.is_behind |= segments_.at(SegmentBuffer::kTo, row) <= age_now(row);
    return true;
  }
  segments_.set_segment(row, *bent);
  sums.is_behind |= bent->to.age <= age_now(row);
  schedule(row);
  slots_[row].record.is_resting = false;
  // Both segments start together, so if the end is near the free one then all of it is.
  const Vec3& end = bent->to.position;
  const Vec3 stray = end - nearest_on_segment(end, free.from.position, free.to.position);
  if (dot(stray, stray) > kUsualBend * kUsualBend) return false;
  sweep_nearby(row, *bent);
  return true;
}

void Pool::sweep_nearby(std::uint32_t row, const PathSegment& segment) {
  std::optional<Crossing> first;
  for (const TriangleId id : scene_.nearby) {
    keep_earlier(first,
                 scene_.world.sweep(segment.ray(), weapon_.collision_radius(), weapon_.layer, id));
  }
  if (first) await_crossing(row, *first);
}

SweepBatch Pool::batch_of(RowRange range, std::span<const std::uint32_t> rows) const {
  const auto positions = [this](std::size_t end) {
    const std::size_t x = end + SegmentBuffer::kPosition;
    return std::array<const double*, 3>{segments_.column(x), segments_.column(x + 1),
                                        segments_.column(x + 2)};
  };
  return {positions(SegmentBuffer::kFrom),
          positions(SegmentBuffer::kTo),
          rows,
          weapon_.collision_radius(),
          weapon_.layer,
          segments_.group_stride(),
          range.begin,
          range.end};
}

void Pool::sweep_world(RowRange range, std::span<const std::uint32_t> rows) {
  hits_.clear();
  scene_.sweeper.sweep(batch_of(range, rows), hits_);
  take_hits();
}

template <typename Visitor>
void Pool::for_each_near_target(RowRange range, std::span<const std::uint32_t> rows,
                                Visitor visit) {
  SweepBatch batch = batch_of(range, rows);
  batch.radius = std::max(batch.radius, target_reach_);
  const auto near = scene_.state.sift(batch);
  for (const std::uint32_t row : near) prefetch(slots_[row]);
  for (const std::uint32_t row : near) {
    if (is_leaving_[row] == 0) visit(row);
  }
  const auto flags = std::span(is_leaving_).subspan(range.begin, range.end - range.begin);
  if (std::memchr(flags.data(), 1, flags.size()) == nullptr) return;
  for (const std::uint32_t row : rows) {
    if (is_leaving_[row] != 0) visit(row);
  }
}

// Poses are known only up to the present, so each tick sweeps its own part of a segment. The last
// tick did not note how far it got on a segment that was far from every target.
void Pool::resume_target_sweeps(RowRange rows) {
  const auto all = std::span(found_rows_).first(rows.end - rows.begin);
  std::iota(all.begin(), all.end(), rows.begin);
  for_each_near_target(rows, all, [&](std::uint32_t row) {
    Slot& slot = slots_[row];
    const bool is_new =
        segments_.at(SegmentBuffer::kTo, row) == segments_.at(SegmentBuffer::kFrom, row);
    if (is_new || (slot.record.is_asleep() && weapon_.proximity == 0)) return;
    slot.swept_age = std::max(slot.swept_age, swept_until_ - segments_.launch_time(row));
    if (!is_in_matter(row)) return sweep_targets(row);
    penetration_of(row).look(projectile_at(row), slot.swept_age, age_now(row));
    await_penetration(row);
  });
}

void Pool::sweep_targets(std::uint32_t row) {
  Slot& slot = slots_[row];
  const bool is_asleep = slot.record.is_asleep();
  if (is_in_matter(row) || (is_asleep && weapon_.proximity == 0)) return;
  const double from = std::max(segments_.at(SegmentBuffer::kFrom, row), slot.swept_age);
  const double to =
      std::min({segments_.at(SegmentBuffer::kTo, row), segments_.event_age(row), age_now(row)});
  // Over a shorter time, rounding would decide whether a sliding sphere leaves what it touches.
  constexpr double kShortestSlide = 1e-7;
  if (to <= from + (slot.record.is_near_surface ? kShortestSlide : 0)) return;
  const Projectile projectile = projectile_at(row);
  const PathSegment segment = segments_.segment(row);
  const auto touch = is_asleep ? std::nullopt : sweep_bodies(projectile, segment, from, to);
  slot.swept_age = touch ? touch->place : to;
  // An instant shot has no later sweep in which to be seen to have left.
  if (weapon_.is_instant) note_leaving(projectile, segment.at_age(slot.swept_age));
  if (slot.record.has_left_shooter) is_leaving_[row] = 0;
  if ((target_reach_ > 0 && watch_targets(row, from)) || !touch) return;
  open_encounter(row).touch = touch;
  schedule(row);
}

/// Goes over what has just been swept for the targets that come near. Returns whether one triggers
/// the fuse, which the row then awaits.
bool Pool::watch_targets(std::uint32_t row, double from_age) {
  if (scene_.meets_only_obstacles) return false;
  const Projectile projectile = projectile_at(row);
  const PathSegment segment = segments_.segment(row);
  double& swept_age = slots_[row].swept_age;
  const auto trigger = weapon_.proximity > 0
                           ? find_fuse_trigger(projectile, segment, from_age, swept_age)
                           : std::nullopt;
  swept_age = trigger.value_or(swept_age);
  if (weapon_.near_miss > 0 && !projectile.record.is_resting)
    note_approaches(projectile, segment, from_age, swept_age);
  if (!trigger) return false;
  open_encounter(row).is_fuse_triggered = true;
  schedule(row);
  return true;
}

// Each hole that is below the new end takes the last row that lives.
void Pool::erase_ended() {
  if (ended_.empty()) return;
  std::uint32_t last = segments_.size();
  const auto size = static_cast<std::uint32_t>(last - ended_.size());
  for (const std::uint32_t row : ended_) {
    if (row >= size) continue;
    while (segments_.is_retired(--last)) {
    }
    if (last > kSlotsAhead) prefetch(slots_[last - kSlotsAhead]);
    segments_.move(last, row);
    slots_[row] = slots_[last];
    is_leaving_[row] = is_leaving_[last];
    if (extends_records_) extensions_[row] = std::move(extensions_[last]);
  }
  segments_.shrink_to(size);
  slots_.erase(slots_.begin() + size, slots_.end());
  is_leaving_.resize(size);
  if (extends_records_) extensions_.resize(size);
  ended_.clear();
  advanced_rows_ = size;
}

void Pool::resolve_deferred() {
  std::ranges::pop_heap(deferred_, std::greater());
  const std::uint32_t row = deferred_.back().row;
  deferred_.pop_back();
  resolve(row, true);
  advance_group_of(row);
}

void Pool::wake(std::span<const ObjectChange> changes) {
  if (weapon_.sticks()) wake_stuck(changes);
  if (!weapon_.slides()) return;
  const double reach = weapon_.collision_radius() + kSkin + kBoundsMargin;
  for (std::uint32_t row = segments_.size(); row-- > 0;) {
    if (!slots_[row].record.is_asleep() || segments_.event_age(row) == kDeferredAge) continue;
    const Motion rested = segments_.segment(row).from;
    const auto is_in_reach = [&](const ObjectChange& change) {
      const std::optional<ObjectId> mover = scene_.world.mover_of(change.object);
      return (mover ? scene_.state.find_mover(*mover)->trail() : scene_.world.bounds(change.object))
          .contains(rested.position, reach);
    };
    const Motion present{std::max(age_now(row), rested.age), rested.position, {}};
    if (std::ranges::none_of(changes, is_in_reach) || is_buried(projectile_at(row), present))
      continue;
    const ObjectChange* change = first_in_touch(projectile_at(row), rested.position, changes);
    if (change == nullptr) continue;
    const double age =
        std::clamp(change->time - segments_.launch_time(row), rested.age, present.age);
    segments_.restart(row, {age, rested.position, {}});
    advance_group_of(row);
  }
}

void Pool::wake_near_obstacles(double since) {
  const WorldState& state = scene_.state;
  const std::span<const Bounds> vacated = state.targets.vacated();
  if (vacated.empty() && !state.has_obstacle_moved_since(since - to_seconds(kHistory))) return;
  const double reach = weapon_.collision_radius() + kSkin;
  for (std::uint32_t row = 0; row < segments_.size(); ++row) {
    if (!slots_[row].record.is_asleep()) continue;
    Motion still = segments_.segment(row).from;
    still.age = std::max(since - segments_.launch_time(row), still.age);
    const auto held_it = [&](const Bounds& box) { return box.contains(still.position, reach); };
    const Projectile projectile = projectile_at(row);
    if ((is_near_moving_obstacle(projectile, still, age_now(row)) ||
         std::ranges::any_of(vacated, held_it)) &&
        !is_buried(projectile, still)) {
      segments_.restart(row, still);
    }
  }
}

void Pool::finish_tick() {
  erase_ended();
  if (std::exchange(is_catching_up_, false)) {
    for (Slot& slot : slots_) slot.record.has_caught_up = true;
  }
  has_ordered_rows_ = false;
  if (forces_.homing > 0 && scene_.orders.is_any_due()) keep_goals();
  for (std::uint32_t row = 0; weapon_.near_miss > 0 && row < segments_.size(); ++row) {
    if (extensions_[row].near_misses != PendingHitList::kEmpty)
      report_passed_misses(projectile_at(row), motion_now(row));
  }
  if (!std::exchange(has_pending_hits_, false)) return;
  for (std::uint32_t row = 0; row < segments_.size(); ++row) {
    if (!slots_[row].record.has_pending_hits()) continue;
    has_pending_hits_ |= report_passed_hits(projectile_at(row), motion_now(row));
  }
}

Motion Pool::motion_now(std::uint32_t row) const {
  const auto& penetration = encounter_of(row).penetration;
  return penetration ? penetrations_[*penetration].at_age(age_now(row))
                     : segments_.segment(row).at_age(age_now(row));
}

void Pool::sample(std::vector<ProjectileState>& states) const {
  for (std::uint32_t row = 0; row < segments_.size(); ++row) {
    states.push_back({slots_[row].record.tag, motion_now(row)});
  }
}

Vec3 Pool::momentum() const {
  if (segments_.size() == 0) return {};
  return (summed_velocity_ && advanced_rows_ == size()
              ? *summed_velocity_
              : summed_end_velocity(segments_, {0, segments_.size()})) *
         weapon_.mass;
}

Vec3 Pool::take_force_impulse() { return std::exchange(forced_change_, {}) * weapon_.mass; }

}  // namespace truearc
