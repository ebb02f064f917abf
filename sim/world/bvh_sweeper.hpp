#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sim/world/ceiling.hpp"
#include "sim/world/cull.hpp"
#include "sim/world/point_strip.hpp"
#include "sim/world/sweeper.hpp"
#include "sim/world/world.hpp"

namespace truearc {

/// Sifts out the moves that stay above a ceiling.
class CeilingSieve {
 public:
  explicit CeilingSieve(const Ceiling& ceiling) : ceiling_(ceiling) {}

  struct LowRows {
    std::span<const std::uint32_t> rows;
    std::span<const std::uint16_t> entries;  ///< The node at which each may begin.
  };

  /// The batch's rows that may touch something, in their order, valid until the next call.
  LowRows sift(const SweepBatch& batch);

 private:
  const Ceiling& ceiling_;
  std::vector<std::int64_t> places_;
  std::vector<Ceiling::Probe> probes_;
  std::vector<std::uint32_t> low_;
  std::vector<std::uint16_t> entries_;
};

/// Culls in vector code, then lets the scalar tests decide among what is left. Its answers equal
/// those of testing every triangle. The world must outlive it.
class BvhSweeper final : public Sweeper {
 public:
  explicit BvhSweeper(const World& world);

  void sweep(const SweepBatch& batch, std::vector<RowCrossing>& hits) override;
  std::optional<Crossing> next_crossing(const Ray& ray, const Crossing& after, double reach,
                                        double radius, LayerMask layer) override;
  void find_near(const Vec3& point, double radius, LayerMask layer,
                 std::vector<TriangleId>& found) override;
  bool is_near_more_than(std::size_t most, const Vec3& point, double radius, LayerMask layer,
                         const std::function<bool(TriangleId)>& counts) override;
  void find_beside_each(const SweepBatch& batch, std::vector<Neighbour>& found) override;
  void find_clear(const SweepBatch& fan, const std::function<bool(TriangleId)>& blocks,
                  std::vector<std::uint32_t>& clear) override;

 private:
  void start_one(const Ray& ray, double radius);
  void sweep_wave(const SweepBatch& wave, std::span<const std::uint16_t> entries);
  void decide(const SweepBatch& wave, std::span<const Candidate> candidates);
  void test(const SweepBatch& wave, std::span<const Candidate> candidates);
  void test_points(const SweepBatch& wave, std::span<const Candidate> candidates);
  RowCrossing* offer(std::uint32_t query, double rank, TriangleId triangle);

  const World& world_;
  CeilingSieve sieve_;
  Culler culler_;
  PointStrip strip_;
  std::vector<Candidate> chosen_;
  std::vector<RowCrossing>* hits_ = nullptr;  ///< Of the sweep in hand.
  // By query.
  std::array<double, kWaveSize> first_rank_{};  ///< Infinite until it has a hit.
  std::array<std::uint32_t, kWaveSize> hit_{};  ///< Its place in `hits_`.
  std::array<std::uint64_t, kWaveSize> favourite_{};
};

}  // namespace truearc
