#include "sim/world/cull.hpp"

#include "sim/world/visit.hpp"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/world/cull.cpp"
#include <hwy/foreach_target.h>
// It must follow foreach_target.h.
#include <hwy/highway.h>

#include "sim/world/ceiling_kernels-inl.hpp"
#include "sim/world/cull_kernels-inl.hpp"

#if HWY_ONCE
namespace truearc {

// In metres. Around a larger sphere, the corners of a box hold enough triangles to be worth a test.
constexpr double kLargeSphere = 2;

HWY_EXPORT(list_low_rows);
HWY_EXPORT(prepare_queries);
HWY_EXPORT(descend);
HWY_EXPORT(filter_leaves);

std::span<std::uint32_t> find_low_rows(const CeilingMap& map, const SweepBatch& batch,
                                       std::span<std::int64_t> places,
                                       std::span<std::uint32_t> found) {
  return found.first(HWY_DYNAMIC_DISPATCH(list_low_rows)(map, batch, places.data(), found.data()));
}

Culler::Culler(const Bvh& bvh) : bvh_(bvh) {
  // The stack is worked from the top, a wave at a time, so it holds at most one wave's children
  // for each level. Leaves are handed over before one more wave could overfill their queue.
  wave_.node_visits.resize((bvh.depth + 1) * kWaveSize * kBvhWidth);
  wave_.leaf_visits.resize(2 * kWaveSize * kBvhWidth);
  wave_.candidates.resize(kUsualCandidates);
}

void Culler::start(std::size_t count, double radius) {
  if (bvh_.packed_nodes.empty()) return;
  HWY_DYNAMIC_DISPATCH(prepare_queries)(bvh_, wave_, count, static_cast<float>(radius));
  for (std::uint32_t query = 0; query < count; ++query) {
    wave_.node_visits[query] = visit_of(entries_[query], query);
  }
  wave_.node_count = count;
  wave_.is_of_spheres = radius > 0;
  wave_.is_of_large_spheres = radius > kLargeSphere;
}

std::span<const Candidate> Culler::next_candidates() {
  const std::size_t leaves = HWY_DYNAMIC_DISPATCH(descend)(bvh_, wave_);
  const std::size_t count = HWY_DYNAMIC_DISPATCH(filter_leaves)(bvh_, wave_, leaves);
  return std::span(wave_.candidates).first(count);
}

}  // namespace truearc
#endif
