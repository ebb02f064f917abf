#include "server/visibility/sight_sweep.hpp"

#include <bit>

#include "sim/math/prefetch.hpp"

namespace truearc::visibility {
namespace {

// A line passes within half a step of a lattice point along each axis. The rest covers rounding.
constexpr float kPointRadius = 0.6F;
constexpr Work kWorkPerSweep = 2000;
constexpr Work kWorkPerTargetTile = 10;
constexpr Work kWorkPerSweptBlock = 160;

template <typename Vector>
Vector greater_of(Vector a, Vector b) {
  return a > b ? a : b;
}

template <typename Vector>
bool is_any(Vector mask) {
  const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(mask);
  return (halves[0] | halves[1]) != 0;
}

}  // namespace

SightSweep::Sets SightSweep::sweep(std::span<const Source> sources, const IntBox& target) {
  target_ = target;
  source_blocks_ = {};
  for (const Source& source : sources) source_blocks_.add(source.blocks());
  reached_ = {};
  IntBox span = source_blocks_;
  span.add(target);
  const double tiles = tiles_of(target).volume();
  Outcome outcome = Outcome::kTooLarge;
  grid_.charge(kWorkPerSweep);
  if (std::max({span.side(0), span.side(1), span.side(2)}) <= kMaxSweptSide &&
      tiles <= kMaxTargetTiles) {
    outcome = Outcome::kDone;
    for (auto& masks : std::span(masks_).first(sources.size()))
      masks.assign(static_cast<std::size_t>(tiles), {});
    grid_.charge(kWorkPerTargetTile * static_cast<Work>(tiles) * std::ssize(sources));
  }
  swept_blocks_ = 0;
  for (int octant = 0; octant < 8 && outcome == Outcome::kDone; ++octant) {
    if (begin_octant(octant, sources)) outcome = sweep_octant(sources);
  }
  Sets sets;
  for (std::size_t lane = 0; lane < sources.size() && outcome != Outcome::kNotBuilt; ++lane) {
    sets[lane] = outcome == Outcome::kDone
                     ? std::make_shared<VisibleSet>(sources[lane], target, reached_, masks_[lane])
                     : std::make_shared<VisibleSet>(sources[lane], target);
  }
  return sets;
}

bool SightSweep::begin_octant(int octant, std::span<const Source> sources) {
  for (int axis = 0; axis < 3; ++axis) {
    const bool is_rising = (octant >> axis & 1) == 0;
    const auto near_end = [&](const IntBox& box) { return (is_rising ? box.min : box.max)[axis]; };
    const auto far_end = [&](const IntBox& box) { return (is_rising ? box.max : box.min)[axis]; };
    const int sign = signs_[axis] = is_rising ? 1 : -1;
    const int first = first_block_[axis] = near_end(source_blocks_);
    last_steps_[axis] = sign * (far_end(target_) - first);
    if (last_steps_[axis] < 0) return false;

    const int corner = (is_rising ? first : first + 1) * kBlockSteps;
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      const IntBox& points = sources[std::min(lane, sources.size() - 1)].points;
      source_min_[axis][lane] =
          static_cast<float>(sign * (near_end(points) - corner)) - kPointRadius;
      source_max_[axis][lane] =
          static_cast<float>(sign * (far_end(points) - corner)) + kPointRadius;
    }
    const float low =
        static_cast<float>(sign * (near_end(target_) - first) * kBlockSteps) - kPointRadius;
    const float high = static_cast<float>((last_steps_[axis] + 1) * kBlockSteps) + kPointRadius;
    target_window_.run[axis] = greater_of(high - source_max_[axis], Floats{});
    target_window_.rise[axis] = low - source_min_[axis];
  }
  const std::size_t places = static_cast<std::size_t>(last_steps_[0] + 1) * (last_steps_[1] + 1);
  if (entry_at_.size() < places) entry_at_.resize(places);
  return true;
}

SightSweep::Outcome SightSweep::sweep_octant(std::span<const Source> sources) {
  const int source_levels =
      source_blocks_.side(0) + source_blocks_.side(1) + source_blocks_.side(2) - 2;
  next_.entries.clear();
  next_.beam_count = 0;
  for (int level = 0; level < source_levels || !next_.entries.empty(); ++level) {
    if (level < source_levels && !add_source_cells(sources, level)) return Outcome::kNotBuilt;
    std::swap(current_, next_);
    next_.entries.clear();
    next_.beam_count = 0;
    swept_blocks_ += current_.entries.size();
    grid_.charge(kWorkPerSweptBlock * std::ssize(current_.entries));
    if (swept_blocks_ > kMaxSweptBlocks) return Outcome::kTooLarge;
    crossings_.clear();
    for (const Entry& entry : current_.entries) {
      for (std::uint32_t lit = entry.lit; lit != 0; lit &= lit - 1)
        leave(entry, std::countr_zero(lit));
    }
    if (!cross()) return Outcome::kNotBuilt;
  }
  return Outcome::kDone;
}

bool SightSweep::add_source_cells(std::span<const Source> sources, int level) {
  for (std::size_t lane = 0; lane < sources.size(); ++lane) {
    Beam beam{};
    beam.is_lit[lane] = -1;
    for (const auto& [block, cell] : sources[lane].cells) {
      Int3 steps{};
      for (int axis = 0; axis < 3; ++axis)
        steps[axis] = signs_[axis] * (block[axis] - first_block_[axis]);
      if (steps[0] + steps[1] + steps[2] != level || !IntBox{{}, last_steps_}.contains(steps))
        continue;
      const Block* built = grid_.block(block);
      if (built == nullptr) return false;
      light(enter(steps, built), cell, beam);
    }
  }
  return true;
}

inline void SightSweep::note(const CellId& id, Mask is_lit) {
  reached_.add(id.block);
  if (!target_.contains(id.block)) return;
  const int tile = tiles_of(target_).index_of(tile_of(id.block));
#pragma GCC unroll 4
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    if (is_lit[lane] != 0) masks_[lane][tile].add(id);
  }
}

inline SightSweep::Mask SightSweep::meets(const Beam& beam, const Window& window) {
  Mask is_met = beam.is_lit;
#pragma GCC unroll 3
  for (int u = 0; u < 3; ++u) {
    is_met &= greater_of(beam.run_per_rise[0][u] * window.rise[(u + 1) % 3],
                         beam.run_per_rise[1][u] * window.rise[(u + 2) % 3]) <= window.run[u];
  }
  return is_met;
}

inline SightSweep::Beam SightSweep::narrowed(const Beam& beam, const Int3& steps,
                                             const LocalBox& portal) const {
  Window window;
  Lengths near_run;
  Lengths per_far_rise;
  Mask is_ahead = beam.is_lit;
#pragma GCC unroll 3
  for (int u = 0; u < 3; ++u) {
    const int corner = steps[u] * kBlockSteps;
    const bool is_rising = signs_[u] > 0;
    const int first = corner + (is_rising ? portal.min[u] : kBlockSteps - portal.max[u]);
    const float low = static_cast<float>(first) - kPointRadius;
    const float high = static_cast<float>(first + portal.max[u] - portal.min[u]) + kPointRadius;
    window.run[u] = greater_of(high - source_max_[u], Floats{});
    window.rise[u] = low - source_min_[u];
    near_run[u] = low - source_max_[u];
    // This is a whole number plus 1.2, so it is never zero.
    const Floats far_rise = high - source_min_[u];
    per_far_rise[u] = 1 / far_rise;
    is_ahead &= far_rise > 0;
  }
  Beam passed;
#pragma GCC unroll 3
  for (int u = 0; u < 3; ++u) {
    passed.run_per_rise[0][u] =
        greater_of(beam.run_per_rise[0][u], near_run[u] * per_far_rise[(u + 1) % 3]);
    passed.run_per_rise[1][u] =
        greater_of(beam.run_per_rise[1][u], near_run[u] * per_far_rise[(u + 2) % 3]);
  }
  passed.is_lit = is_ahead & meets(beam, window);
  passed.is_lit = meets(passed, target_window_);
  return passed;
}

inline void SightSweep::leave(const Entry& entry, int cell) {
  const Beam& beam = current_.beams[entry.first_beam + cell];
  note({block_at(entry.steps), cell}, beam.is_lit);
  const auto [x, y, z] = entry.steps;
  for (const Portal& portal : entry.block->portals_of(cell)) {
    const int axis = portal.side / 2;
    if (portal.side % 2 * 2 - 1 != signs_[axis] || entry.steps[axis] == last_steps_[axis]) continue;
    const Beam passed = narrowed(beam, entry.steps, portal.box);
    if (!is_any(passed.is_lit)) continue;
    const Int3 steps{x + (axis == 0 ? 1 : 0), y + (axis == 1 ? 1 : 0), z + (axis == 2 ? 1 : 0)};
    crossings_.push_back({passed, steps, &portal, nullptr});
  }
}

// It mostly waits for memory, so it fetches every block before it reads any.
bool SightSweep::cross() {
  for (Crossing& crossing : crossings_) {
    crossing.block = grid_.block(block_at(crossing.steps));
    if (crossing.block == nullptr) return false;
    prefetch(crossing.block->portal_cells);
    prefetch(crossing.block->portals);
  }
  for (const auto& [beam, steps, portal, block] : crossings_)
    light(enter(steps, block), block->cell_behind(*portal), beam);
  return true;
}

inline SightSweep::Entry& SightSweep::enter(const Int3& steps, const Block* block) {
  std::uint32_t& place = entry_at_[steps[1] * (last_steps_[0] + 1) + steps[0]];
  if (place < next_.entries.size()) {
    Entry& entry = next_.entries[place];
    if (entry.steps[0] == steps[0] && entry.steps[1] == steps[1]) return entry;
  }
  place = static_cast<std::uint32_t>(next_.entries.size());
  next_.entries.push_back({steps, block, 0, next_.beam_count});
  next_.beam_count += block->cell_count;
  if (next_.beams.size() < next_.beam_count) next_.beams.resize(std::size_t{2} * next_.beam_count);
  return next_.entries.back();
}

inline void SightSweep::light(Entry& entry, int cell, const Beam& beam) {
  Beam& joined = next_.beams[entry.first_beam + cell];
  if ((entry.lit >> cell & 1) == 0) {
    entry.lit |= 1U << cell;
    joined = beam;
    __builtin_prefetch(entry.block->portals_of(cell).data());
    return;
  }
#pragma GCC unroll 6
  for (int pair = 0; pair < 6; ++pair) {
    Floats& bound = joined.run_per_rise[pair / 3][pair % 3];
    const Floats offered = beam.run_per_rise[pair / 3][pair % 3];
    bound = (beam.is_lit & (~joined.is_lit | (offered < bound))) != 0 ? offered : bound;
  }
  joined.is_lit |= beam.is_lit;
}

inline Int3 SightSweep::block_at(const Int3& steps) const {
  return {first_block_[0] + signs_[0] * steps[0], first_block_[1] + signs_[1] * steps[1],
          first_block_[2] + signs_[2] * steps[2]};
}

}  // namespace truearc::visibility
