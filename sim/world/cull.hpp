#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "sim/world/bvh.hpp"
#include "sim/world/ceiling.hpp"
#include "sim/world/sweeper.hpp"

namespace truearc {

/// Queries that go down the tree together. Their data stays in the first-level cache.
inline constexpr std::size_t kWaveSize = std::size_t{1} << (32 - kBvhIndexBits);

/// Whether `find_low_rows` is worth it. It takes whole groups, which is a waste for a few rows.
inline bool is_dense(const SweepBatch& batch) {
  const std::size_t span = batch.groups_end - batch.groups_begin;
  return span > 0 && span <= 4 * batch.rows.size();
}

/// Enough items for any list about a batch's rows or groups, rounded up so that it seldom grows.
inline std::size_t space_to_sift(const SweepBatch& batch) {
  const std::size_t span = batch.groups_end - batch.groups_begin;
  return std::bit_ceil(std::max(span, batch.rows.size())) + SweepBatch::kRowGroup;
}

/// Lists the batch's rows that a map of at most 2^16 levels does not clear. It leaves a `MovePlace`
/// for each row of the batch's groups in `places`.
std::span<std::uint32_t> find_low_rows(const CeilingMap& map, const SweepBatch& batch,
                                       std::span<std::int64_t> places,
                                       std::span<std::uint32_t> found);

/// Room is made for this many of a wave's candidates at the start, and for more if they come.
inline constexpr std::size_t kUsualCandidates = 8 * kWaveSize;

/// A triangle that a query may touch.
struct Candidate {
  TriangleId triangle;
  std::uint32_t query;
  float earliest;  ///< It cannot be touched before this fraction.
};

/// What the kernels work on. A visit is a node's or leaf's index above a query's number.
struct Wave {
  /// One number for each query. The padding keeps columns out of each other's cache sets.
  struct alignas(32) Column : std::array<float, kWaveSize + 16> {};
  using Columns = std::array<Column, 3>;

  Columns origin;  ///< From the tree's centre.
  Columns delta;
  Column slack;   ///< The radius plus every rounding error, in metres.
  Column length;  ///< Of the move.
  /// A query meets a box's plane, in lattice steps, at the fraction plane·inverse + shift.
  Columns inverse;
  Columns low_shift;
  Columns high_shift;

  std::vector<std::uint32_t> node_visits;  ///< A stack, `node_count` deep.
  std::vector<std::uint32_t> leaf_visits;
  std::vector<Candidate> candidates;
  std::size_t node_count = 0;
  bool is_of_spheres = false;
  bool is_of_large_spheres = false;
};

/// Narrows a wave of queries down to a few candidate triangles each, in vector code.
///
/// One query at a time, a tree walk waits on a cache miss and a mispredicted branch at each node.
/// Here a visit's children are queued without any branch on the data, and the nodes of visits
/// further along the queue are fetched meanwhile.
///
/// It never drops a triangle that the deciding test would accept.
class Culler {
 public:
  explicit Culler(const Bvh& bvh);

  /// Sets query number `query`, below kWaveSize, to a move along `ray` from fraction 0 to 1.
  /// It begins at the node `entry`.
  void set(std::size_t query, const Ray& ray, std::uint16_t entry = 0) {
    const auto store = [query](Wave::Columns& columns, const Vec3& value) {
      columns[0][query] = static_cast<float>(value.x);
      columns[1][query] = static_cast<float>(value.y);
      columns[2][query] = static_cast<float>(value.z);
    };
    store(wave_.origin, ray.origin - bvh_.centre);
    store(wave_.delta, ray.delta);
    entries_[query] = entry;
    if (entry != 0 && bvh_.is_packed()) prefetch(bvh_.packed_nodes[entry]);
  }
  /// Sends the first `count` queries down the tree, as points or spheres of one radius.
  void start(std::size_t count, double radius);
  [[nodiscard]] bool has_work() const { return wave_.node_count > 0; }
  /// The next part of the wave's candidates, valid until the next call.
  std::span<const Candidate> next_candidates();

 private:
  const Bvh& bvh_;
  Wave wave_{};
  std::array<std::uint16_t, kWaveSize> entries_{};
};

}  // namespace truearc
