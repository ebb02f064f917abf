#include "server/visibility/sight_table.hpp"

#include <utility>

#include "sim/math/prefetch.hpp"

namespace truearc::visibility {
namespace {

constexpr std::size_t kMaxOwnSetBytes = 8U << 20U;
// A reach is found for this many more metres than it needs, so that it serves for some keyframes.
// Each metre costs about 5% of the hidden enemies.
constexpr double kReachSlack = 0.55;
// A source that is made for one body has this many lattice points around it, and a block more in
// width, so that it serves for some keyframes too.
constexpr int kSourceSlack = 8;
// To send a pose is never wrong, so in a large room a pair that is in sight is tested again only
// once in so many updates.
constexpr std::size_t kUpdatesPerRetest = 8;
constexpr int kViewersForRareRetests = 24;
// With this many viewers in doubt, one sweep of the arena costs less than one for each.
constexpr int kViewersPerArenaSweep = 24;
constexpr int kViewersPerPrefetch = 3;
// A larger room's budget grows with its pairs, as its other costs do.
constexpr double kPairsPerBudget = 64 * 63;
// A sweep that can wait is charged once up to so many pairs, and twice more for each as many again.
// A room of 20 may so spend all of its budget on sweeps, and one of 64 about a thirtieth.
constexpr double kPairsPerSweepCharge = 400;

constexpr Work kWorkPerPair = 60;
constexpr Work kWorkPerSubject = 300;
constexpr Work kWorkPerSourceSearch = 2500;
constexpr Work kWorkPerDifference = 50;
constexpr Work kWorkPerKeptSource = 60;

IntBox source_box_for(const BodyBox& body) {
  IntBox box = body.outer.widened(kSourceSlack);
  const Int3 column = origin_of(column_of(body.outer));
  for (const int axis : {0, 2}) {
    const int radius = box.side(axis) / 2;
    box.min[axis] = column[axis] - radius;
    box.max[axis] = column[axis] + kBlockSteps + radius;
  }
  return box;
}

/// Whether a line from a block of `from` to a block of `to` may touch one of `box`.
bool is_between(const IntBox& box, const IntBox& from, const IntBox& to) {
  double first = 0;
  double last = 1;
  // Keeps the shares of the way at which a gap, which changes steadily, is closed.
  const auto keep_closed = [&](double gap_at_start, double gap_at_end) {
    const double closed_at = gap_at_start / (gap_at_start - gap_at_end);
    if (gap_at_start > 0) first = std::max(first, gap_at_end > 0 ? kInfinity : closed_at);
    if (gap_at_start <= 0 && gap_at_end > 0) last = std::min(last, closed_at);
  };
  for (int axis = 0; axis < 3; ++axis) {
    keep_closed(from.min[axis] - box.max[axis] - 1, to.min[axis] - box.max[axis] - 1);
    keep_closed(box.min[axis] - from.max[axis] - 1, box.min[axis] - to.max[axis] - 1);
  }
  return first <= last;
}

}  // namespace

inline const VisibleSet* SightTable::Subject::set_for(const Reach& reach) const {
  const auto first_of = [&reach](const SweptSource& swept) -> const VisibleSet* {
    for (const auto& set : swept.sets) {
      if (set->target().contains(reach.blocks)) return set.get();
    }
    return nullptr;
  };
  const auto is_in_way = [&](const IntBox& box) {
    return is_between(box, swept_.source->blocks(), reach.blocks);
  };
  const VisibleSet* shared = first_of(swept_);
  return shared != nullptr && std::ranges::none_of(differences_, is_in_way) ? shared
                                                                            : first_of(own_);
}

SightTable::SightTable(const World& world, Sweeper& sweeper, VisibilityCache& cache,
                       const WorkBudget& budget)
    : cache_(cache),
      budget_(budget),
      occluders_(world, sweeper),
      own_sources_(kMaxOwnSetBytes),
      work_allowed_(budget.savings + budget.reserve) {}

void SightTable::set_viewer(std::size_t slot, const Viewer& viewer) {
  if (slot >= viewers_.size()) viewers_.resize(slot + 1);
  ViewerState& state = viewers_[slot];
  state.stride = viewer.has_jumped ? Vec3{} : viewer.eye - state.now.eye;
  state.now = viewer;
  if (viewer.has_jumped) state.travel.reset();
  prefetch_items(state.reach.parts);
}

void SightTable::update(std::span<Subject* const> subjects, Instant now) {
  ViewerMask viewers;
  double pairs = 0;
  for (const Subject* subject : subjects) {
    viewers |= subject->viewers;
    pairs += subject->viewers.size();
  }
  const double shares =
      to_seconds(now - std::exchange(updated_at_, now)) * std::max(1.0, pairs / kPairsPerBudget);
  work_allowed_ =
      std::min(work_allowed_ + static_cast<Work>(shares * static_cast<double>(budget_.rate)),
               work() + budget_.savings + budget_.reserve);
  grid_.set_work_limit(work_allowed_);
  grid_.trim();
  occluders_.settle(now);
  if (!occluders_.changes().empty()) take_changes(subjects);

  ViewerMask moved;
  jumped_ = {};
  for (std::size_t slot = 0; slot < viewers_.size(); ++slot) {
    if (!viewers.has(slot)) viewers_[slot].travel.reset();
    if (!viewers.has(slot) || update_reach(slot)) moved.add(slot);
    if (viewers.has(slot) && viewers_[slot].now.has_jumped) jumped_.add(slot);
  }
  std::size_t turn = ++updates_;
  for (Subject* subject : subjects) {
    update_source(*subject);
    drop_outdated_tests(*subject, moved, turn++ % kUpdatesPerRetest == 0);
  }
  // Other rooms have run since the last update, so no set is in the processor's cache.
  const auto fetch_list = [&](std::size_t at) {
    __builtin_prefetch(subjects[at]->swept_.sets.data());
  };
  const auto fetch_set = [&](std::size_t at) {
    if (!subjects[at]->swept_.sets.empty()) prefetch(*subjects[at]->swept_.sets[0]);
  };
  const auto fetch_cells = [&](std::size_t at) {
    const Subject& subject = *subjects[at];
    if (!subject.swept_.sets.empty() && subject.in_doubt_for().size() >= kViewersPerPrefetch)
      subject.swept_.sets[0]->prefetch();
  };
  pipeline<2>(subjects.size(), fetch_list, fetch_set, fetch_cells,
              [&](std::size_t at) { test(*subjects[at]); });
  resolve_doubts(subjects, pairs);
}

void SightTable::take_changes(std::span<Subject* const> subjects) {
  const std::span<const IntBox> changes = occluders_.changes();
  for (const IntBox& blocks : changes) grid_.forget(blocks);
  grid_.charge(kWorkPerKeptSource * static_cast<Work>(own_sources_.forget(changes)));
  for (ViewerState& viewer : viewers_) {
    if (viewer.reach.blocks.overlaps_any(changes)) viewer.travel.reset();
  }
  for (Subject* subject : subjects) subject->swept_.source.reset();
  occluders_.clear_changes();
}

bool SightTable::update_reach(std::size_t slot) {
  ViewerState& viewer = viewers_[slot];
  const auto& [eye, needed, has_jumped] = viewer.now;
  if (viewer.travel) {
    const Vec3 offset = eye - viewer.centre;
    const double spare =
        viewer.travel->run - needed.run - length({offset.x, std::max(offset.y, 0.0), offset.z});
    const bool is_too_large = viewer.travel->run - needed.run > 4 * kReachSlack;
    if (spare >= 0 && !is_too_large && needed.fall - offset.y <= viewer.travel->fall) return false;
  }
  // With its centre ahead of the eye, a reach serves twice as long.
  const Vec3 ahead = normalized(Vec3{viewer.stride.x, 0, viewer.stride.z}) * (0.85 * kReachSlack);
  viewer.centre = eye + ahead;
  viewer.travel = {needed.run + kReachSlack, 1.2 * needed.fall + kReachSlack};
  ViewerMask own;
  own.add(slot);
  located_ = located_ - own;
  if (!grid_.is_at_work_limit() &&
      flood_.find_reach(eye, viewer.centre, *viewer.travel, viewer.reach)) {
    located_ |= own;
  } else if (grid_.is_at_work_limit()) {
    viewer.travel.reset();
  }
  return true;
}

void SightTable::update_source(Subject& subject) {
  SweptSource& swept = subject.swept_;
  if (subject.has_jumped || subject.viewers.empty()) swept.source.reset();
  subject.has_new_source_ = false;
  if (swept.source && subject.bounds == subject.located_) return;
  subject.located_ = subject.bounds;
  const BodyBox body(subject.bounds);
  grid_.charge(kWorkPerSubject);
  core_cells_.clear();
  if (swept.source && subject.points_.contains(body.outer) &&
      (subject.clear_.contains(body.core) ||
       (flood_.find_cells(body.core, core_cells_) && swept.source->has(core_cells_))))
    return;

  subject.has_new_source_ = true;
  swept.source.reset();
  swept.sets.clear();
  subject.own_.sets.clear();
  subject.differences_.clear();
  if (subject.viewers.empty()) return;
  find_source(subject, body);
  if (!swept.source) return;
  subject.points_ = swept.source->points;
  subject.clear_ = swept.source->clear;
}

void SightTable::find_source(Subject& subject, const BodyBox& body) {
  SweptSource& swept = subject.swept_;
  const std::span<const IntBox> differences = occluders_.differences();
  grid_.charge(kWorkPerSourceSearch + kWorkPerDifference * std::ssize(differences));
  if (core_cells_.empty()) cache_.find_source({body, std::nullopt, differences}, swept);
  if (!swept.source) {
    if (core_cells_.empty() && !flood_.find_cells(body.core, core_cells_)) return;
    cache_.find_source({body, core_cells_, differences}, swept);
    if (!swept.source) return find_own_source(subject, body);
  }
  for (const IntBox& box : differences) {
    const auto reaches = [&box](const auto& set) { return set->depends_on({&box, 1}); };
    if (std::ranges::any_of(swept.sets, reaches)) subject.differences_.push_back(box);
  }
  if (differences.empty()) return;
  if (const SweptSource* own = own_sources_.find(*swept.source)) subject.own_ = *own;
}

void SightTable::find_own_source(Subject& subject, const BodyBox& body) {
  if (const SweptSource* own = own_sources_.find({body, core_cells_, {}})) {
    subject.own_ = *own;
    subject.swept_.source = own->source;
    return;
  }
  auto source = std::make_shared<Source>();
  if (!grid_.is_at_work_limit() && flood_.find_source(core_cells_, source_box_for(body), *source))
    subject.swept_.source = std::move(source);
}

void SightTable::drop_outdated_tests(Subject& subject, const ViewerMask& moved,
                                     bool is_its_turn) const {
  const ViewerMask outdated = subject.has_new_source_ ? subject.tested_ : subject.outdated_ | moved;
  const bool can_wait =
      !is_its_turn && !subject.has_jumped && subject.viewers.size() >= kViewersForRareRetests;
  subject.outdated_ =
      can_wait ? (outdated & subject.tested_ & subject.viewers) - subject.hidden_ - jumped_
               : ViewerMask{};
  subject.tested_ = (subject.tested_ - outdated) | subject.outdated_;
}

void SightTable::test(Subject& subject) {
  ViewerMask hidden = subject.hidden_ & subject.tested_;
  if (subject.swept_.source && !(subject.swept_.sets.empty() && subject.own_.sets.empty())) {
    (subject.in_doubt_for() & located_).for_each([&](std::size_t slot) {
      const Reach& reach = viewers_[slot].reach;
      const VisibleSet* set = subject.set_for(reach);
      if (set == nullptr) return;
      grid_.charge(kWorkPerPair);
      subject.tested_.add(slot);
      if (!set->is_seen_from(reach)) hidden.add(slot);
    });
  }
  subject.hidden_ = hidden;
}

std::optional<SightTable::Doubt> SightTable::doubt_of(const Subject& subject,
                                                      std::size_t index) const {
  std::optional<Doubt> first;
  if (!subject.swept_.source) return first;
  (subject.in_doubt_for() & located_).for_each([&](std::size_t slot) {
    const Doubt doubt{!subject.has_jumped && !jumped_.has(slot),
                      distance(viewers_[slot].now.eye, subject.bounds.max), slot, index};
    if (!first || doubt < *first) first = doubt;
  });
  return first;
}

// New pairs come first, and then the nearest, since those matter most to a cheat and cost least.
void SightTable::resolve_doubts(std::span<Subject* const> subjects, double pairs) {
  const bool has_savings =
      work() < work_allowed_ - budget_.reserve && updated_at_ >= next_sweep_at_;
  const double price =
      2 * std::clamp(pairs, kPairsPerSweepCharge, kPairsPerBudget) / kPairsPerSweepCharge - 1;
  doubts_.clear();
  const auto add_doubt = [this, subjects](std::size_t index) {
    const std::optional<Doubt> doubt = doubt_of(*subjects[index], index);
    if (!doubt) return;
    doubts_.push_back(*doubt);
    std::ranges::push_heap(doubts_, std::greater{});
  };
  for (std::size_t index = 0; index < subjects.size(); ++index) {
    if (has_savings || subjects[index]->has_jumped || !jumped_.empty()) add_doubt(index);
  }
  while (!doubts_.empty()) {
    std::ranges::pop_heap(doubts_, std::greater{});
    const Doubt doubt = doubts_.back();
    doubts_.pop_back();
    const Work last_start = work_allowed_ - (doubt.can_wait ? budget_.reserve : 0);
    // A sweep that stops for want of a block must start again, so it may run on into the reserve.
    grid_.set_work_limit(std::min(last_start + budget_.savings, work_allowed_));
    const Work start = work();
    if (start >= last_start || (doubt.can_wait && updated_at_ < next_sweep_at_)) return;
    const bool is_resolved = resolve(*subjects[doubt.subject], doubt.viewer);
    if (doubt.can_wait) {
      const auto surcharge = static_cast<Work>(static_cast<double>(work() - start) * (price - 1));
      work_allowed_ = std::min(work_allowed_,
                               std::max(work_allowed_ - surcharge, work() + budget_.reserve / 2));
      // A large room's budget grows with its pairs, but its ticks have no more time for sweeps.
      if (pairs > kPairsPerBudget)
        next_sweep_at_ = updated_at_ + from_seconds(static_cast<double>(surcharge) /
                                                    static_cast<double>(budget_.rate));
    }
    if (!is_resolved) return;
    add_doubt(doubt.subject);
  }
}

bool SightTable::resolve(Subject& subject, std::size_t slot) {
  const ViewerState& viewer = viewers_[slot];
  const bool sweeps_arena = (subject.in_doubt_for() & located_).size() >= kViewersPerArenaSweep &&
                            cache_.arena().contains(viewer.reach.blocks);
  Work ray_work = 0;
  const Vec3 middle = lerp(subject.bounds.min, subject.bounds.max, 0.5);
  const bool is_in_plain_sight =
      !sweeps_arena && occluders_.is_clear(viewer.now.eye, middle, ray_work);
  grid_.charge(ray_work);
  if (is_in_plain_sight) {
    subject.tested_.add(slot);
    return true;
  }

  const std::shared_ptr<const Source>& source = subject.swept_.source;
  const IntBox target = sweeps_arena ? cache_.arena() : viewer.reach.blocks.widened(1);
  const std::shared_ptr<const VisibleSet> set = sweep_.sweep({source.get(), 1}, target)[0];
  if (!set) return false;
  if (set->depends_on(occluders_.differences())) {
    own_sources_.add(source, set);
  } else {
    cache_.add_set(source, set);
  }
  subject.own_.add(set);
  test(subject);
  return true;
}

}  // namespace truearc::visibility
