#pragma once

#include <vector>

#include "server/visibility/cell_grid.hpp"

namespace truearc::visibility {

/// A viewer that could reach more cells than this is sent everyone, and a body that is in more is
/// sent to everyone.
inline constexpr std::size_t kMaxFloodedCells = 4096;

/// How far an eye may travel, in metres. It may do both at once.
struct Travel {
  double run = 0;  ///< Level or upward.
  double fall = 0;
};

/// The cells that a viewer's eye may get to.
struct Reach {
  struct Part {
    Int3 tile;
    unsigned hash;  ///< Of the tile.
    TileMask cells;
  };

  IntBox blocks;  ///< Around them all.
  std::vector<Part> parts;
};

/// A body's box, as lattice points.
struct BodyBox {
  explicit BodyBox(const Bounds& hitboxes);

  IntBox outer;  ///< With a margin for what is drawn beyond the hitboxes.
  IntBox core;   ///< Without what may sink into a floor or a wall.
};

/// Where lines of sight to a body can end: a box around it, and those cells of the box that are
/// connected to it. It serves for any body that is in the box and has its core in those cells.
struct Source {
  IntBox points;
  /// Part of that box in which there is no other cell. A body whose core is in it needs no look at
  /// the grid.
  IntBox clear;
  std::vector<CellId> cells;  ///< Sorted.

  [[nodiscard]] bool has(std::span<const CellId> some) const {
    return std::ranges::all_of(
        some, [this](const CellId& id) { return std::ranges::binary_search(cells, id); });
  }
  [[nodiscard]] IntBox blocks() const { return blocks_of(points.widened(1)); }

  friend bool operator==(const Source&, const Source&) = default;
};

/// Finds connected cells. A call fails if it needs a block that the grid will not build, or finds
/// more than kMaxFloodedCells.
class CellFlood {
 public:
  /// The grid must outlive it.
  explicit CellFlood(CellGrid& grid) : grid_(grid) {}

  /// Replaces `cells` with those that may have some of `points`, or with none if it fails.
  [[nodiscard]] bool find_cells(const IntBox& points, std::vector<CellId>& cells);
  /// Finds what an eye can get to without going further from `centre` than `travel`.
  [[nodiscard]] bool find_reach(const Vec3& eye, const Vec3& centre, const Travel& travel,
                                Reach& reach);
  /// Finds the source of the cells `seeds`, which must have some of `points`.
  [[nodiscard]] bool find_source(std::span<const CellId> seeds, const IntBox& points,
                                 Source& source);

 private:
  struct Visit {
    CellId id;
    const Block* block;
  };

  /// A way into a block.
  struct Crossing {
    Int3 at;
    const Portal* portal;
    const Block* block;
  };

  /// Cuts down `source.clear` until it has no cell but the source's own.
  [[nodiscard]] bool find_clear(Source& source);
  void visit(const Int3& at, const Block* block, int cell);
  /// Lists the crossings from some found cells, and returns how many there are.
  template <typename Test>
  [[nodiscard]] std::size_t list_crossings(std::size_t first, bool is_walking, Test admits);
  /// Spreads from `seeds` through the portals for which `admits(points)` holds. None of those may
  /// lead out of `blocks`.
  template <typename Test>
  [[nodiscard]] bool spread(std::span<const CellId> seeds, const IntBox& blocks, bool is_walking,
                            Test admits);
  [[nodiscard]] std::span<const Visit> found() const { return {queue_.data(), found_}; }

  CellGrid& grid_;
  IntBox blocks_;
  std::vector<std::uint16_t> unvisited_;  ///< By block: a bit for each cell, or all of them.
  std::vector<Crossing> crossings_;
  std::vector<Visit> queue_;
  std::size_t found_ = 0;
  std::vector<CellId> seeds_;
  std::vector<std::pair<Int3, const Block*>> near_;  ///< For `find_cells`.
  std::vector<int> part_of_tile_;
};

}  // namespace truearc::visibility
