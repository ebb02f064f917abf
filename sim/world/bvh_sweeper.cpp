#include "sim/world/bvh_sweeper.hpp"

#include <algorithm>

#include <hwy/cache_control.h>

namespace truearc {

void BvhSweeper::sweep(const SweepBatch& batch, std::vector<SweepHit>& hits) {
  SweepBatch wave = batch;
  for (std::size_t done = 0; done < batch.rows.size(); done += kWaveSize) {
    wave.rows = batch.rows.subspan(done, std::min(kWaveSize, batch.rows.size() - done));
    sweep_wave(wave, hits);
  }
}

void BvhSweeper::sweep_wave(const SweepBatch& wave, std::vector<SweepHit>& hits) {
  for (std::uint32_t query = 0; query < wave.rows.size(); ++query) {
    culler_.set(query, wave.ray(wave.rows[query]));
  }
  culler_.start(wave.rows.size(), wave.radius);
  while (culler_.has_work()) decide(wave, culler_.next_candidates());
  for (std::uint32_t query = 0; query < wave.rows.size(); ++query) {
    if (!first_[query]) continue;
    hits.push_back({wave.rows[query], *first_[query]});
    first_[query].reset();
  }
}

// Each query's earliest candidate is tested first. It usually wins, and then rules out the rest
// without a test.
void BvhSweeper::decide(const SweepBatch& wave, std::span<const Candidate> candidates) {
  const auto test = [&](const Candidate& candidate) {
    std::optional<Crossing>& first = first_[candidate.query];
    if (first && candidate.earliest > first->rank) return;
    const Ray ray = wave.ray(wave.rows[candidate.query]);
    keep_earlier(first, world_.sweep(ray, wave.radius, wave.layer, candidate.triangle));
  };
  const auto is_favourite = [&](const Candidate& c) { return favourite_[c.query] == &c; };

  const Mesh& mesh = world_.mesh();
  for (const Candidate& candidate : candidates) {
    const Candidate*& favourite = favourite_[candidate.query];
    if (favourite == nullptr || candidate.earliest < favourite->earliest) favourite = &candidate;
    hwy::Prefetch(&mesh.faces[raw(candidate.triangle)]);
  }
  for (const Candidate& candidate : candidates) {
    for (const std::uint32_t corner : mesh.faces[raw(candidate.triangle)].corners) {
      hwy::Prefetch(&mesh.vertices[corner]);
    }
  }
  for (const Candidate& candidate : candidates) {
    if (is_favourite(candidate)) test(candidate);
  }
  for (const Candidate& candidate : candidates) {
    if (is_favourite(candidate)) {
      favourite_[candidate.query] = nullptr;
    } else {
      test(candidate);
    }
  }
}

std::optional<Crossing> BvhSweeper::next_crossing(const Ray& ray, const Crossing& after,
                                                  double reach, double radius, LayerMask layer) {
  // A back face that ranks after `after` may lie a hair before it, which the cull's slack covers.
  const double start = std::min(after.fraction, reach);
  culler_.set(0, {ray.at(start), ray.delta * (reach - start)});
  culler_.start(1, radius);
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
  culler_.set(0, {point, {}});
  culler_.start(1, radius);
  while (culler_.has_work()) {
    for (const Candidate& candidate : culler_.next_candidates()) {
      if (world_.is_near(point, radius, layer, candidate.triangle))
        found.push_back(candidate.triangle);
    }
  }
}

}  // namespace truearc
