#pragma once

#include <array>
#include <optional>

#include "sim/world/cull.hpp"
#include "sim/world/sweeper.hpp"
#include "sim/world/world.hpp"

namespace truearc {

/// Culls in vector code, then lets the scalar tests decide among what is left. Its answers equal
/// those of testing every triangle. The world must outlive it.
class BvhSweeper final : public Sweeper {
 public:
  explicit BvhSweeper(const World& world) : world_(world), culler_(world.bvh()) {}

  void sweep(const SweepBatch& batch, std::vector<SweepHit>& hits) override;
  std::optional<Crossing> next_crossing(const Ray& ray, const Crossing& after, double reach,
                                        double radius, LayerMask layer) override;
  void find_near(const Vec3& point, double radius, LayerMask layer,
                 std::vector<TriangleId>& found) override;

 private:
  void sweep_wave(const SweepBatch& wave, std::vector<SweepHit>& hits);
  void decide(const SweepBatch& wave, std::span<const Candidate> candidates);

  const World& world_;
  Culler culler_;
  /// By query. Both are empty between waves.
  std::array<std::optional<Crossing>, kWaveSize> first_{};
  std::array<const Candidate*, kWaveSize> favourite_{};
};

}  // namespace truearc
