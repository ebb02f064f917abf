#include "sim/world/bvh_sweeper.hpp"

#include <algorithm>
#include <bit>

#include "sim/math/filter.hpp"
#include "sim/math/prefetch.hpp"
#include "sim/world/cull.hpp"
#include "sim/world/fan.hpp"

namespace truearc {
namespace {

constexpr std::uint64_t kNoFavourite = UINT64_MAX;

// The filter culls by a move's line, and a point has none. Any line through it will do, so it is
// given a short move, askew to what most levels are built along.
constexpr Vec3 kNudge{3e-6, 9e-6, 4e-6};

// In metres. Around a wider fan there are more triangles than its rays would meet one by one.
constexpr double kWidestFan = 2;

// Fewer tests than this are quicker one by one.
constexpr std::size_t kShortestStrip = 3;

/// Orders a query's candidates by how early they may be. Floats from 0 up sort as their bits do.
std::uint64_t key_of(const Candidate& candidate, std::size_t index) {
  const std::int32_t bits = std::max(std::bit_cast<std::int32_t>(candidate.earliest), 0);
  return static_cast<std::uint64_t>(bits) << 32U | index;
}

/// Calls `visit(wave, entries)` for each wave's worth of a batch's low rows.
template <typename Visitor>
void for_each_wave(SweepBatch wave, const CeilingSieve::LowRows& low, Visitor visit) {
  for (std::size_t done = 0; done < low.rows.size(); done += kWaveSize) {
    wave.rows = low.rows.subspan(done, std::min(kWaveSize, low.rows.size() - done));
    visit(wave, low.entries.subspan(done));
  }
}

template <typename Visitor>
void for_each_fetched(const World& world, std::span<const Candidate> candidates, Visitor visit) {
  pipeline(
      candidates.size(),
      [&](std::size_t i) { prefetch_face(world.mesh(), candidates[i].triangle); },
      [&](std::size_t i) { prefetch_corners(world.mesh(), candidates[i].triangle); },
      [&](std::size_t i) { visit(candidates[i]); });
}

}  // namespace

CeilingSieve::LowRows CeilingSieve::sift(const SweepBatch& batch) {
  if (const std::size_t space = space_to_sift(batch); space > low_.size()) {
    places_.resize(space);
    probes_.resize(space);
    low_.resize(space);
    entries_.resize(space);
  }
  const bool uses_coarse = is_dense(batch);
  const std::span<const std::uint32_t> rows =
      uses_coarse ? find_low_rows(ceiling_.coarse, batch, places_, low_) : batch.rows;
  // In a small level the fine maps are no finer, and the tree has little top to skip.
  if (uses_coarse && ceiling_.coarse.pooled_bits == 0) {
    std::fill_n(entries_.begin(), rows.size(), 0);
    return {rows, std::span(entries_).first(rows.size())};
  }
  for (std::size_t i = 0; i < rows.size(); ++i) {
    probes_[i] = uses_coarse ? ceiling_.probe(MovePlace{places_[rows[i] - batch.groups_begin]})
                             : ceiling_.probe(batch.ray(rows[i]), batch.radius);
    prefetch(probes_[i].cell->level);
  }
  std::size_t found = 0;
  for_each_passing(
      rows.size(), [&](std::size_t i) { return probes_[i].is_low(); },
      [&](std::size_t i) {
        low_[found] = rows[i];
        entries_[found++] = probes_[i].cell->entry;
      });
  return {std::span(low_).first(found), std::span(entries_).first(found)};
}

BvhSweeper::BvhSweeper(const World& world)
    : world_(world), sieve_(world.ceiling()), culler_(world.bvh()), chosen_(kUsualCandidates) {}

void BvhSweeper::sweep(const SweepBatch& batch, std::vector<RowCrossing>& hits) {
  hits_ = &hits;
  for_each_wave(batch, sieve_.sift(batch),
                [&](const SweepBatch& wave, auto entries) { sweep_wave(wave, entries); });
}

void BvhSweeper::sweep_wave(const SweepBatch& wave, std::span<const std::uint16_t> entries) {
  for (std::uint32_t query = 0; query < wave.rows.size(); ++query) {
    culler_.set(query, wave.ray(wave.rows[query]), entries[query]);
    first_rank_[query] = kInfinity;
  }
  culler_.start(wave.rows.size(), wave.radius);
  while (culler_.has_work()) decide(wave, culler_.next_candidates());
}

// Each query's earliest candidate is tested first. It usually wins, and then rules out its rivals
// without a test.
void BvhSweeper::decide(const SweepBatch& wave, std::span<const Candidate> candidates) {
  if (chosen_.size() < candidates.size()) chosen_.resize(candidates.size());
  const auto test_if = [&](auto is_chosen) {
    std::size_t count = 0;
    for_each_passing(candidates.size(), is_chosen, [&](std::size_t i) {
      prefetch_face(world_.mesh(), candidates[i].triangle);
      chosen_[count++] = candidates[i];
    });
    test(wave, std::span(chosen_).first(count));
  };
  std::fill_n(favourite_.begin(), wave.rows.size(), kNoFavourite);
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    std::uint64_t& favourite = favourite_[candidates[i].query];
    favourite = std::min(favourite, key_of(candidates[i], i));
  }
  const auto is_favourite = [&](std::size_t i) {
    return static_cast<std::uint32_t>(favourite_[candidates[i].query]) == i;
  };
  test_if(is_favourite);
  test_if([&](std::size_t i) {
    const bool may_win = candidates[i].earliest <= first_rank_[candidates[i].query];
    return static_cast<unsigned>(may_win) > static_cast<unsigned>(is_favourite(i));
  });
}

/// Returns where to write a query's crossing, or null if it has an earlier one. Writing it there is
/// much quicker than building it and then copying it.
inline RowCrossing* BvhSweeper::offer(std::uint32_t query, double rank, TriangleId triangle) {
  if (first_rank_[query] == kInfinity) {
    hit_[query] = static_cast<std::uint32_t>(hits_->size());
    first_rank_[query] = rank;
    return &hits_->emplace_back();
  }
  RowCrossing& hit = (*hits_)[hit_[query]];
  if (!is_earlier({.rank = rank, .triangle = triangle}, hit.crossing)) return nullptr;
  first_rank_[query] = rank;
  return &hit;
}

void BvhSweeper::test(const SweepBatch& wave, std::span<const Candidate> candidates) {
  if (wave.radius == 0 && candidates.size() >= kShortestStrip) return test_points(wave, candidates);
  for_each_fetched(world_, candidates, [&](const Candidate& candidate) {
    if (candidate.earliest > first_rank_[candidate.query]) return;
    const std::uint32_t row = wave.rows[candidate.query];
    const auto crossing = world_.sweep(wave.ray(row), wave.radius, wave.layer, candidate.triangle);
    if (!crossing) return;
    if (RowCrossing* hit = offer(candidate.query, crossing->rank, candidate.triangle))
      *hit = {row, *crossing};
  });
}

void BvhSweeper::test_points(const SweepBatch& wave, std::span<const Candidate> candidates) {
  const Mesh& mesh = world_.mesh();
  for (const Candidate& candidate : candidates) prefetch_corners(mesh, candidate.triangle);
  while (!candidates.empty()) {
    const std::size_t count = std::min(candidates.size(), PointStrip::kCapacity);
    for (std::size_t pair = 0; pair < count; ++pair) {
      const auto& [a, b, c] = mesh.faces[raw(candidates[pair].triangle)].corners;
      strip_.set(pair, wave.ray(wave.rows[candidates[pair].query]), mesh.vertices[a],
                 mesh.vertices[b], mesh.vertices[c]);
    }
    for (std::uint64_t crosses = strip_.sweep(count); crosses != 0; crosses &= crosses - 1) {
      const int pair = std::countr_zero(crosses);
      const auto& [triangle, query, earliest] = candidates[pair];
      if (!world_.blocks(triangle, wave.layer)) continue;
      RowCrossing* const hit = offer(query, strip_.rank(pair), triangle);
      if (hit == nullptr) continue;
      hit->row = wave.rows[query];
      hit->crossing = strip_.crossing(pair, triangle);
      StruckFace& struck = hit->struck.emplace();
      struck.surface = world_.surface(triangle);
      struck.normal = strip_.normal(pair);
    }
    candidates = candidates.subspan(count);
  }
}

void BvhSweeper::start_one(const Ray& ray, double radius) {
  culler_.set(0, ray, world_.ceiling().probe(ray, radius).cell->entry);
  culler_.start(1, radius);
}

std::optional<Crossing> BvhSweeper::next_crossing(const Ray& ray, const Crossing& after,
                                                  double reach, double radius, LayerMask layer) {
  // A back face that ranks after `after` may lie a hair before it, which the cull's slack covers.
  const double start = std::min(after.fraction, reach);
  start_one({ray.at(start), ray.delta * (reach - start)}, radius);
  std::optional<Crossing> next;
  while (culler_.has_work()) {
    for (const Candidate& candidate : culler_.next_candidates()) {
      const auto crossing = world_.sweep(ray, radius, layer, candidate.triangle, reach);
      if (crossing && is_earlier(after, *crossing)) keep_earlier(next, crossing);
    }
  }
  return next;
}

void BvhSweeper::find_near(const Vec3& point, double radius, LayerMask layer,
                           std::vector<TriangleId>& found) {
  found.clear();
  start_one({point, kNudge}, radius);
  while (culler_.has_work()) {
    for_each_fetched(world_, culler_.next_candidates(), [&](const Candidate& candidate) {
      if (world_.is_near(point, radius, layer, candidate.triangle))
        found.push_back(candidate.triangle);
    });
  }
}

bool BvhSweeper::is_near_more_than(std::size_t most, const Vec3& point, double radius,
                                   LayerMask layer, const std::function<bool(TriangleId)>& counts) {
  std::size_t count = 0;
  start_one({point, kNudge}, radius);
  while (culler_.has_work()) {
    for (const Candidate& candidate : culler_.next_candidates()) {
      const TriangleId id = candidate.triangle;
      if (world_.is_near(point, radius, layer, id) && counts(id) && ++count > most) return true;
    }
  }
  return false;
}

void BvhSweeper::find_beside_each(const SweepBatch& batch, std::vector<Neighbour>& found) {
  for_each_wave(batch, sieve_.sift(batch), [&](const SweepBatch& wave, auto entries) {
    for (std::uint32_t query = 0; query < wave.rows.size(); ++query) {
      culler_.set(query, wave.ray(wave.rows[query]), entries[query]);
    }
    culler_.start(wave.rows.size(), wave.radius);
    while (culler_.has_work()) {
      for (const Candidate& candidate : culler_.next_candidates()) {
        found.push_back({wave.rows[candidate.query], candidate.triangle});
      }
    }
  });
}

// One sphere that covers the whole fan walks the tree, in place of each ray.
void BvhSweeper::find_clear(const SweepBatch& fan, const std::function<bool(TriangleId)>& blocks,
                            std::vector<std::uint32_t>& clear) {
  std::optional<Fan> rays;
  if (!fan.rows.empty() && fan.rows.size() <= Fan::kMaxRays) rays.emplace(fan);
  if (!rays || rays->radius() > kWidestFan) return Sweeper::find_clear(fan, blocks, clear);

  start_one(rays->axis(), rays->radius());
  while (culler_.has_work()) {
    for_each_fetched(world_, culler_.next_candidates(), [&](const Candidate& candidate) {
      if (rays->is_dark()) return;
      const TriangleId id = candidate.triangle;
      const Triangle triangle = world_.triangle(id);
      const auto shadow = rays->shadow_of(triangle);
      if (shadow && world_.blocks(id, fan.layer) && blocks(id)) rays->shade(*shadow, triangle);
    });
  }
  rays->list_clear(clear);
}

}  // namespace truearc
