#pragma once

#include <memory>

#include "server/visibility/components.hpp"
#include "server/visibility/work.hpp"

namespace truearc::visibility {

/// Divides blocks into cells. It asks nothing of the faces but where they cut the lattice, so they
/// need not be closed, welded or of any thickness. It holds 120 kB of scratch space.
class BlockBuilder {
 public:
  /// `faces` must hold every opaque face that touches the block. Returns null if none cuts an edge.
  [[nodiscard]] std::unique_ptr<Block> build(const Int3& block, std::span<const Triangle> faces,
                                             Work& work);

 private:
  using Rows = std::array<std::uint64_t, kBlockPoints>;

  /// Cuts the edges along one axis that pass through a triangle, which is in lattice units.
  void cut_along(int axis, const Triangle& triangle);
  /// Cuts the edges along `axis` at `depth`, from u = `first` to `last`. u and v are the other two
  /// axes, in order.
  void cut(int axis, int depth, int v, int first, int last);
  /// Finds the components of a side, with the other two axes as x and y.
  void find_portals(int side);
  void add_portals(int side);
  /// Gives a block its portals, and one cell for each group of cells.
  void finish(Block& block);

  Int3 origin_{};
  std::size_t rows_cut_ = 0;
  std::size_t rows_tried_ = 0;
  std::array<std::array<std::uint64_t, row_at(0, kBlockPoints)>, 3> cuts_{};
  /// The cuts along y and z within the two sides that face along x, as rows along y.
  std::array<std::array<Rows, 2>, 2> end_cuts_{};
  std::array<Rows, 2> side_cuts_{};
  Components volume_;
  Components side_;
  std::array<int, kMaxCells> group_of_cell_{};
  std::vector<std::pair<Portal, int>> portals_;  ///< Each with its cell.
};

}  // namespace truearc::visibility
