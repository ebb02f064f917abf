#include "sim/flight/pool.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "sim/flight/harm.hpp"
#include "sim/flight/slide.hpp"
#include "sim/math/huge_pages.hpp"

namespace truearc {
namespace {

// Rows taken through every phase together: enough to fill the sweeper's waves, and few enough to
// stay in the second-level cache from one phase to the next.
constexpr std::uint32_t kChunkRows = 1024;
// Records come and go at the end, so the one this far beyond it is fetched early.
constexpr std::size_t kRecordsAhead = 8;

}  // namespace

Pool::Pool(const Weapon& weapon, const Air& air, Stage& stage)
    : weapon_(weapon),
      forces_(forces_on(weapon, air)),
      stage_(stage),
      legs_(forces_.is_powered()),
      found_rows_(kChunkRows) {}

void Pool::add(const Career& career, const Motion& start, double launch_time, double end_age) {
  legs_.add(start, launch_time, end_age);
  if (records_.size() == records_.capacity())
    rehouse(records_, 2 * records_.size() + kRecordsAhead);
  if (records_.size() + kRecordsAhead < records_.capacity()) {
    prefetch(records_.data()[records_.size() + kRecordsAhead]);
  }
  records_.emplace_back(career);
  is_leaving_.push_back(career.tag.shooter != kNobody && !career.has_left_shooter ? 1 : 0);
  summed_velocity_.reset();
}

void Pool::resume_last(const Motion& motion) { legs_.restart(legs_.size() - 1, motion); }

void Pool::drop(const Tag& tag) {
  const auto found = std::ranges::find(records_, tag, [](auto& r) { return r.career.tag; });
  if (found == records_.end()) return;
  release(*found);
  ended_.push_back(static_cast<std::uint32_t>(found - records_.begin()));
  erase_ended();
  summed_velocity_.reset();
}

void Pool::clear() {
  while (legs_.size() > 0) legs_.remove(legs_.size() - 1);
  for (Record& record : records_) release(record);
  records_.clear();
  is_leaving_.clear();
  summed_velocity_.reset();
}

// A projectile that ends gives its row to the last one. Going from the back means that the last one
// is always up to date already.
void Pool::advance(double now, EventLog& events) {
  now_ = now;
  events_ = &events;
  Vec3 velocity;
  for (std::uint32_t end = legs_.size(); end > 0;) {
    const RowRange rows{(end - 1) / kChunkRows * kChunkRows, end};
    if (!stage_.targets.empty()) resume_target_sweeps(rows);
    advance_rows(rows);
    velocity = velocity + summed_end_velocity(legs_, rows);
    if (turns_.empty()) erase_ended();
    end = rows.begin;
  }
  summed_velocity_ = velocity;
  swept_until_ = stage_.targets.empty() ? -kInfinity : now;
}

void Pool::advance_rows(RowRange rows) {
  for (bool has_more = true; has_more;) {
    has_more = start_and_sweep_legs(rows);
    has_more |= resolve_due_events(rows);
  }
}

void Pool::advance_group_of(std::uint32_t row) {
  const std::uint32_t begin = row / Legs::kRowGroup * Legs::kRowGroup;
  advance_rows({begin, std::min(begin + Legs::kRowGroup, legs_.size())});
  summed_velocity_.reset();
}

/// Returns whether any of them flies on.
bool Pool::resolve_due_events(RowRange rows) {
  const auto due = find_due_events(legs_, rows, now_, found_rows_);
  std::ranges::reverse(due);
  bool has_survivors = false;
  pipeline(
      due.size(), [&](std::size_t i) { prefetch(records_[due[i]]); },
      [&](std::size_t i) { stage_.world.prefetch_face(records_[due[i]].face); },
      [&](std::size_t i) { stage_.world.prefetch_corners(records_[due[i]].face); },
      [&](std::size_t i) { has_survivors |= !stop_plainly(due[i]) && resolve(due[i], false); });
  return has_survivors;
}

/// Returns whether any new leg is over already.
bool Pool::start_and_sweep_legs(RowRange rows) {
  if (forces_.homing > 0 || weapon_.arming_distance > 0) prepare_steps(rows);
  StepSums sums;
  auto started = start_next_legs(legs_, rows, forces_, now_, found_rows_, sums);
  if (started.empty()) return false;
  if (weapon_.on_hit == OnHit::kBounce) started = bend_to_surfaces(started, sums);
  forced_change_ = forced_change_ + sums.change;
  sweep_world(rows, started);
  if (!stage_.targets.empty()) {
    for (const std::uint32_t row : started) {
      if (may_meet_target(row)) sweep_targets(row);
    }
  }
  return sums.is_behind;
}

// For the rows that are about to step: the leg that is over joins the path, and the next one homes
// on where the target is as it begins.
void Pool::prepare_steps(RowRange rows) {
  for (std::uint32_t row = rows.begin; row < rows.end; ++row) {
    const Leg leg = legs_.leg(row);
    if (leg.to.age > age_now(row) || legs_.event_age(row) != kInfinity) continue;
    Career& career = records_[row].career;
    career.path += distance(leg.from.position, leg.to.position);
    if (forces_.homing == 0) continue;
    std::optional<Vec3> goal;
    if (const Target* target = stage_.targets.find(career.lock)) {
      goal = target->pose_at(projectile_at(row).pose_origin() + leg.to.age).point(target->centre());
    }
    legs_.set_goal(row, goal);
  }
}

/// Returns the rows that still move.
std::span<std::uint32_t> Pool::bend_to_surfaces(std::span<std::uint32_t> rows, StepSums& sums) {
  std::size_t moving = 0;
  sliding_rows_.clear();
  for (const std::uint32_t row : rows) prefetch(records_[row].career.contacts_in_step);
  for (const std::uint32_t row : rows) {
    if (records_[row].career.is_near_surface) {
      sliding_rows_.push_back(row);
    } else {
      rows[moving++] = row;
    }
  }
  std::ranges::sort(sliding_rows_);
  neighbours_.clear();
  stage_.sweeper.find_near_each(batch_of(sliding_rows_, weapon_.collision_radius() + kSkin),
                                neighbours_);
  std::ranges::sort(neighbours_);
  auto neighbour = neighbours_.begin();
  for (const std::uint32_t row : sliding_rows_) {
    stage_.nearby.clear();
    for (; neighbour != neighbours_.end() && neighbour->row == row; ++neighbour) {
      stage_.nearby.push_back(neighbour->triangle);
    }
    if (bend(row, sums)) rows[moving++] = row;
  }
  return rows.first(moving);
}

/// Bends a row's leg to the stage's nearby triangles, and returns whether it still moves.
bool Pool::bend(std::uint32_t row, StepSums& sums) {
  const Leg free = legs_.leg(row);
  const std::optional<Leg> bent = slide(projectile_at(row), free, stage_.nearby);
  sums.change = sums.change + ((bent ? bent->to.velocity : Vec3{}) - free.to.velocity);
  if (!bent) {
    rest(row);
    return false;
  }
  legs_.set_leg(row, *bent);
  sums.is_behind |= bent->to.age <= age_now(row);
  schedule(row);
  records_[row].career.is_resting = false;
  return true;
}

SweepBatch Pool::batch_of(std::span<const std::uint32_t> rows, double radius) const {
  const auto positions = [this](std::size_t end) {
    const std::size_t x = end + Legs::kPosition;
    return std::array<const double*, 3>{legs_.column(x), legs_.column(x + 1), legs_.column(x + 2)};
  };
  return {positions(Legs::kFrom), positions(Legs::kTo), rows, radius,
          weapon_.layer,          legs_.group_stride()};
}

void Pool::sweep_world(RowRange range, std::span<const std::uint32_t> rows) {
  SweepBatch batch = batch_of(rows, weapon_.collision_radius());
  batch.groups_begin = range.begin;
  batch.groups_end = range.end;
  hits_.clear();
  stage_.sweeper.sweep(batch, hits_);
  for (const SweepHit& hit : hits_) prefetch(records_[hit.row].face);
  for (const auto& [row, crossing] : hits_) {
    records_[row].set_crossing(crossing);
    legs_.await_event(row, legs_.age_at(row, crossing.fraction));
  }
}

inline bool Pool::may_meet_target(std::uint32_t row) const {
  return is_leaving_[row] != 0 ||
         !stage_.targets.is_far(legs_.vector(Legs::kFrom + Legs::kPosition, row),
                                legs_.vector(Legs::kTo + Legs::kPosition, row),
                                weapon_.collision_radius());
}

// Poses are known only up to the present, so each tick sweeps its own part of a leg. The last tick
// did not note how far it got on a leg that was far from every target.
void Pool::resume_target_sweeps(RowRange rows) {
  for (std::uint32_t row = rows.end; row-- > rows.begin;) {
    const bool is_new = legs_.at(Legs::kTo, row) == legs_.at(Legs::kFrom, row);
    if (!may_meet_target(row) || is_new) continue;
    Record& record = records_[row];
    if (record.is_in_matter() || record.career.is_resting) continue;
    record.swept_age = std::max(record.swept_age, swept_until_ - legs_.launch_time(row));
    sweep_targets(row);
  }
}

void Pool::sweep_targets(std::uint32_t row) {
  Record& record = records_[row];
  if (record.is_in_matter() || record.career.is_resting) return;
  const double from = std::max(legs_.at(Legs::kFrom, row), record.swept_age);
  const double to = std::min({legs_.at(Legs::kTo, row), legs_.event_age(row), age_now(row)});
  if (to <= from) return;
  const auto touch = sweep_bodies(projectile_at(row), legs_.leg(row), from, to);
  if (record.career.has_left_shooter) is_leaving_[row] = 0;
  record.swept_age = touch ? touch->age : to;
  if (!touch) return;
  record.target = touch->target;
  record.part = touch->part;
  schedule(row);
}

// From the back, so that no row still on the list is ever the one moved.
void Pool::erase_ended() {
  if (!std::ranges::is_sorted(ended_, std::greater())) std::ranges::sort(ended_, std::greater());
  for (const std::uint32_t row : ended_) {
    if (records_.size() > kRecordsAhead) prefetch(records_[records_.size() - kRecordsAhead]);
    legs_.remove(row);
    records_[row] = records_.back();
    records_.pop_back();
    is_leaving_[row] = is_leaving_.back();
    is_leaving_.pop_back();
  }
  ended_.clear();
}

void Pool::take_turn() {
  std::ranges::pop_heap(turns_, std::greater());
  const std::uint32_t row = turns_.back().row;
  turns_.pop_back();
  resolve(row, true);
  advance_group_of(row);
}

void Pool::wake(const ObjectChange& change) {
  if (weapon_.on_hit != OnHit::kBounce) return;
  for (std::uint32_t row = legs_.size(); row-- > 0;) {
    if (!records_[row].career.is_resting) continue;
    const Motion rested = legs_.leg(row).from;
    if (!touches(projectile_at(row), rested.position, change.object)) continue;
    const double age = std::clamp(change.time - legs_.launch_time(row), rested.age,
                                  std::max(age_now(row), rested.age));
    legs_.restart(row, {age, rested.position, {}});
    advance_group_of(row);
  }
}

void Pool::finish_tick() {
  erase_ended();
  if (!std::exchange(has_victims_, false)) return;
  for (std::uint32_t row = 0; row < legs_.size(); ++row) {
    if (!records_[row].career.has_victims()) continue;
    has_victims_ |= report_passed_hits(projectile_at(row), motion_now(row));
  }
}

Motion Pool::motion_now(std::uint32_t row) const {
  const Record& record = records_[row];
  return record.is_in_matter() ? passages_[record.passage].at_age(age_now(row))
                               : legs_.leg(row).at_age(age_now(row));
}

void Pool::sample(std::vector<ProjectileState>& states) const {
  for (std::uint32_t row = 0; row < legs_.size(); ++row) {
    states.push_back({records_[row].career.tag, motion_now(row)});
  }
}

Vec3 Pool::momentum() const {
  if (legs_.size() == 0) return {};
  return (summed_velocity_ ? *summed_velocity_ : summed_end_velocity(legs_, {0, legs_.size()})) *
         weapon_.mass;
}

Vec3 Pool::take_force_impulse() { return std::exchange(forced_change_, {}) * weapon_.mass; }

}  // namespace truearc
