#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "sim/math/prefetch.hpp"
#include "sim/world/crossing.hpp"
#include "sim/world/world.hpp"

namespace truearc {

/// Straight moves of points or spheres of one size, read in place from columns of coordinates.
struct SweepBatch {
  static constexpr std::size_t kRowGroup = 8;

  std::array<const double*, 3> from;
  std::array<const double*, 3> to;
  std::span<const std::uint32_t> rows;  ///< The rows to sweep.
  double radius = 0;
  LayerMask layer = kAllLayers;
  /// Doubles from each group of rows to the next, where other columns lie between them.
  std::size_t group_stride = kRowGroup;
  /// An offer, which may be empty: these rows hold all of `rows`, begin a group, and may be read up
  /// to the end of their last group.
  std::uint32_t groups_begin = 0;
  std::uint32_t groups_end = 0;

  [[nodiscard]] std::size_t offset_of(std::uint32_t row) const {
    return row / kRowGroup * group_stride + row % kRowGroup;
  }
  [[nodiscard]] Ray ray(std::uint32_t row) const {
    const std::size_t at = offset_of(row);
    const Vec3 origin{from[0][at], from[1][at], from[2][at]};
    return {origin, Vec3{to[0][at], to[1][at], to[2][at]} - origin};
  }
};

/// What a contact needs of its triangle. It is read while the triangle is in the cache.
struct StruckFace {
  Surface surface;
  Vec3 normal;
};

struct RowCrossing {
  std::uint32_t row;
  Crossing crossing;
  std::optional<StruckFace> struck;  ///< If the sweeper came by it.
};

/// A triangle that is near a row's point.
struct Neighbour {
  std::uint32_t row;
  TriangleId triangle;

  friend auto operator<=>(const Neighbour&, const Neighbour&) = default;
};

// The two steps of fetching a triangle early. The second reads what the first has fetched. An id
// that is out of range fetches nothing.
inline void prefetch_face(const Mesh& mesh, TriangleId id) {
  if (raw(id) < mesh.faces.size()) prefetch(mesh.faces[raw(id)].corners[0]);
}
inline void prefetch_corners(const Mesh& mesh, TriangleId id) {
  if (raw(id) >= mesh.faces.size()) return;
  const Face& face = mesh.faces[raw(id)];
#pragma GCC unroll 3
  for (const std::uint32_t corner : face.corners) prefetch(mesh.vertices[corner]);
  prefetch(mesh.surfaces[face.surface].object);
}

/// Finds what moving things meet in a world. The product has one, `BvhSweeper`; the tests' oracle
/// and the benchmarks' peers stand in for it here. Each holds scratch space, so it is for one
/// thread at a time.
class Sweeper {
 public:
  virtual ~Sweeper() = default;

  /// Appends the first crossing of each row that has one.
  virtual void sweep(const SweepBatch& batch, std::vector<RowCrossing>& hits) = 0;

  /// The crossing that follows `after` along the same ray, up to the fraction `reach`. For a
  /// sphere, that is 1.
  virtual std::optional<Crossing> next_crossing(const Ray& ray, const Crossing& after, double reach,
                                                double radius, LayerMask layer) = 0;

  /// Replaces `found` with the triangles within `radius` of a point, in no particular order.
  virtual void find_near(const Vec3& point, double radius, LayerMask layer,
                         std::vector<TriangleId>& found) = 0;

  /// Whether more than `most` of those triangles pass `counts`.
  virtual bool is_near_more_than(std::size_t most, const Vec3& point, double radius,
                                 LayerMask layer, const std::function<bool(TriangleId)>& counts);

  /// Appends at least the triangles within the batch's radius of each row's move, each once and in
  /// no particular order. Others may be among them, even of another layer.
  virtual void find_beside_each(const SweepBatch& batch, std::vector<Neighbour>& found);

  /// For points' moves that all start at one place: replaces `clear` with the rows, in their order,
  /// that cross no triangle for which `blocks` holds.
  virtual void find_clear(const SweepBatch& fan, const std::function<bool(TriangleId)>& blocks,
                          std::vector<std::uint32_t>& clear);

  /// A batch of one.
  std::optional<Crossing> first_crossing(const Vec3& from, const Vec3& to, double radius,
                                         LayerMask layer);

  /// The first crossing of a triangle for which `blocks` holds.
  template <typename Test>
  std::optional<Crossing> first_blocking(const Vec3& from, const Vec3& to, double radius,
                                         LayerMask layer, Test blocks) {
    return blocking_from(first_crossing(from, to, radius, layer), {from, to - from}, radius, layer,
                         blocks);
  }

 private:
  template <typename Test>
  std::optional<Crossing> blocking_from(std::optional<Crossing> crossing, const Ray& ray,
                                        double radius, LayerMask layer, const Test& blocks) {
    while (crossing && !blocks(crossing->triangle))
      crossing = next_crossing(ray, *crossing, 1, radius, layer);
    return crossing;
  }

  std::vector<RowCrossing> hits_;
};

}  // namespace truearc
