#pragma once

#include <vector>

#include "server/visibility/block.hpp"

namespace truearc::visibility {

constexpr int row_at(int y, int z) { return z * kBlockPoints + y; }

/// The lattice edges that faces cut, in a block or in one of its sides. Each word is a row of
/// points along x, and a set bit says that the edge from that point to the next along an axis is
/// cut.
struct CutEdges {
  std::array<const std::uint64_t*, 3> along;  ///< By axis, and then by `row_at`.
  int layers;                                 ///< Along z: 64 for a block, and 1 for a side.
};

/// Finds the connected components of lattice points, by a union-find over runs along x.
class Components {
 public:
  /// The edges must last for as long as `cell_at` is called.
  void find(const CutEdges& edges);

  /// The largest first, and at most kMaxCells.
  [[nodiscard]] const std::vector<Cell>& cells() const { return cells_; }
  [[nodiscard]] int cell_at(const Int3& point) const;
  /// Calls `visit(point, cell)` for a point of each component, even of those that were merged.
  template <typename Visitor>
  void for_each_component(Visitor visit) const {
    for (const Component& component : components_) visit(component.first_point, component.cell);
  }
  /// A measure of the last call's work.
  [[nodiscard]] std::size_t steps() const { return 5 * parents_.size() + rows_; }

 private:
  /// Neighbouring rows that are cut at the same places, with no cut between them. Most rows join a
  /// group, and so need no runs of their own.
  struct RowGroup {
    std::uint64_t cuts;
    int first_run;
    int first_row;
    int rows = 0;
    std::uint64_t ys = 0;     ///< A bit for each y that it has.
    std::uint64_t zs = 0;     ///< The same for z.
    std::uint64_t parts = 0;  ///< As one word of `Cell::parts`.
  };
  struct Component {
    Int3 first_point;
    int points = 0;
    std::array<std::uint64_t, 3> extent{};  ///< A bit for each coordinate that it has.
    std::array<std::uint64_t, 8> parts{};
    int cell = 0;
  };
  struct Link {
    int group = -1;
    int other = -1;
    std::uint64_t cuts = 0;

    friend bool operator==(const Link&, const Link&) = default;
  };

  /// Neighbouring layers that are cut at the same places, with no cut between them.
  struct Slab {
    int first;
    int layers;
    std::uint64_t zs;
    std::uint64_t parts;  ///< As one word of `Cell::parts`, at y = 0.
  };

  [[nodiscard]] static Slab slab_from(const CutEdges& edges, int z);
  void add_row(const CutEdges& edges, int y, const Slab& slab);
  /// Joins the runs of two neighbouring rows wherever the edge between them is whole.
  void join(const Link& link);
  [[nodiscard]] int root_of(int run);
  void measure();
  void make_cells();

  std::array<int, row_at(0, kBlockPoints)> group_of_row_{};
  std::size_t rows_ = 0;
  std::vector<RowGroup> groups_;
  std::array<Link, 2> last_links_;  ///< Along y and z. A link that repeats joins nothing new.
  std::vector<int> parents_;        ///< By run.
  std::vector<int> component_of_run_;
  std::vector<Component> components_;
  std::vector<int> by_size_;
  std::vector<Cell> cells_;
};

}  // namespace truearc::visibility
