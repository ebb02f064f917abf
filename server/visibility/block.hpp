// Cells and portals: how the opaque faces divide one block.
#pragma once

#include <span>
#include <vector>

#include "server/visibility/lattice.hpp"

namespace truearc::visibility {

/// For a block's cells, and for the portals of each of its sides. Beyond it the smallest are
/// merged, which only lets more be seen.
inline constexpr int kMaxCells = 16;

/// Lattice points of one block, from `min` to `max`.
struct LocalBox {
  std::array<std::uint8_t, 3> min{};
  std::array<std::uint8_t, 3> max{};
};

/// Lattice points of a block that are joined by edges which no opaque face cuts.
struct Cell {
  static constexpr int kPartPoints = kBlockPoints / 8;

  LocalBox box;
  /// Which eighths of the block it has points in: a word for each x, and in that bit 8z + y.
  std::array<std::uint64_t, 8> parts{};

  /// Whether it may have one of `points`. `origin` is its block's.
  [[nodiscard]] bool overlaps(const IntBox& points, const Int3& origin) const;
};

/// Lattice points that are joined within one side of a block. The block beyond lists the same
/// portals in the same order, since both work them out from the same points and edges.
struct Portal {
  LocalBox box;
  std::uint8_t side = 0;       ///< Twice its axis, plus one for the upper end.
  std::uint8_t index : 4 = 0;  ///< Among those of its side.
  bool is_narrow : 1 = false;  ///< No player can pass.
};

struct Block {
  std::vector<Portal> portals;  ///< By cell.
  std::array<std::uint8_t, kMaxCells + 1> first_portal{};
  std::uint8_t cell_count = 0;
  /// Players can walk through one of its opaque faces, as through a curtain.
  bool has_passable_face = false;
  std::array<std::uint64_t, 6> portal_cells{};  ///< By side: four bits for each portal's cell.
  std::vector<Cell> cells;                      ///< The largest first.

  [[nodiscard]] std::span<const Portal> portals_of(int cell) const {
    return {portals.data() + first_portal[cell], portals.data() + first_portal[cell + 1]};
  }
  /// The cell that a portal of the block next to this one leads to.
  [[nodiscard]] int cell_behind(const Portal& portal) const {
    return static_cast<int>(portal_cells[portal.side ^ 1] >> (4 * portal.index) & 15);
  }
};

/// The block that no face cuts.
const Block& empty_block();

struct CellId {
  Int3 block;
  int cell;

  friend auto operator<=>(const CellId&, const CellId&) = default;
};

/// Some of the cells of one tile. A block's fourth and later cells share a bit.
struct TileMask {
  static constexpr int kWords = 4;

  std::array<std::uint64_t, kWords> words{};

  void add(const CellId& id) {
    words[std::min(id.cell, kWords - 1)] |= std::uint64_t{1} << index_in_tile(id.block);
  }
};

}  // namespace truearc::visibility
