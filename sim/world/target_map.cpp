#include "sim/world/target_map.hpp"

#include "sim/math/filter.hpp"
#include "sim/world/cull.hpp"

namespace truearc {
namespace {

// The map repeats every 128 cells, so no point is off it.
constexpr unsigned kTrailSideBits = 7;
constexpr double kTrailLevel = 0.25;
// In metres, above and below, so that the levels seldom need fitting again.
constexpr double kSpareHeight = 1000;

Bounds tops_of(std::span<const Bounds> trails, Bounds tops = {}) {
  for (const Bounds& trail : trails) tops.add(trail.max);
  return tops;
}

}  // namespace

TargetMap::TargetMap(double reach) {
  map_.reach = reach;
  map_.cells_per_metre = 1 / (2 * reach);
}

bool TargetMap::fit(double low, double high) {
  const bool is_too_coarse = highest_ - lowest_ > 2 * (high - low + 2 * kSpareHeight);
  if (low >= lowest_ && high <= highest_ && !is_too_coarse) return false;
  lowest_ = low - kSpareHeight;
  highest_ = high + kSpareHeight;
  map_.side_bits = kTrailSideBits;
  map_.fit_levels(lowest_, highest_, kTrailLevel);
  return true;
}

void TargetMap::paint(std::span<const Bounds> trails, std::span<const Bounds> lasting,
                      bool have_changed) {
  for (const std::uint16_t place : raised_) map_.levels[place] = lasting_levels_[place];
  raised_.clear();
  if (have_changed) lasting_tops_ = tops_of(lasting);
  const Bounds tops = tops_of(trails, lasting_tops_);
  if ((!tops.empty() && fit(tops.min.y, tops.max.y)) || have_changed) {
    map_.levels.assign(std::size_t{map_.side()} * map_.side(), INT16_MIN);
    lasting_levels_ = map_.levels;
    raised_.reserve(map_.levels.size());
    for (const Bounds& trail : lasting) raise_over(trail);
    for (const std::uint16_t place : raised_) lasting_levels_[place] = map_.levels[place];
    raised_.clear();
  }
  for (const Bounds& trail : trails) raise_over(trail);
}

void TargetMap::raise_over(const Bounds& trail) {
  const std::int16_t level = map_.level_above(trail.max.y);
  const auto [first_i, last_i] = map_.cells_between(trail.min.x, trail.max.x);
  const auto [first_j, last_j] = map_.cells_between(trail.min.z, trail.max.z);
  for (std::int64_t i = first_i; i <= std::min(last_i, first_i + map_.side() - 1); ++i) {
    for (std::int64_t j = first_j; j <= std::min(last_j, first_j + map_.side() - 1); ++j) {
      const auto place = static_cast<std::uint16_t>(map_.place_of(i, j));
      std::int16_t& cell = map_.levels[place];
      if (cell == lasting_levels_[place] && level > cell) raised_.push_back(place);
      cell = std::max(cell, level);
    }
  }
}

std::span<const std::uint32_t> TargetMap::sift(const SweepBatch& batch) {
  if (const std::size_t needed = space_to_sift(batch); needed > near_.size()) {
    places_.resize(needed);
    near_.resize(needed);
  }
  if (is_dense(batch)) return find_low_rows(map_, batch, places_, near_);
  std::size_t count = 0;
  const auto is_near = [&](std::size_t i) {
    const Ray ray = batch.ray(batch.rows[i]);
    return !is_far(ray.origin, ray.at(1), batch.radius);
  };
  for_each_passing(batch.rows.size(), is_near,
                   [&](std::size_t i) { near_[count++] = batch.rows[i]; });
  return std::span(near_).first(count);
}

}  // namespace truearc
