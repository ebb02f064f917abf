#pragma once

#include <memory>
#include <vector>

#include "server/visibility/visible_set.hpp"

namespace truearc::visibility {

/// A sweep that reaches more blocks than this takes its sources to be visible.
inline constexpr std::size_t kMaxSweptBlocks = 100'000;
/// Blocks along each axis, 903 m, beyond which a source is taken to be visible.
inline constexpr int kMaxSweptSide = 512;

/// Follows every line of sight from a source through the portals, one octant of directions at a
/// time. Within an octant all lines run one way along each axis, so a wavefront of blocks meets
/// each cell once, after every cell that leads to it.
class SightSweep {
 public:
  /// So many sources that are near each other cost little more than one, as each has a vector lane.
  static constexpr std::size_t kLanes = 4;
  using Sets = std::array<std::shared_ptr<const VisibleSet>, kLanes>;

  /// The grid must outlive it.
  explicit SightSweep(CellGrid& grid) : grid_(grid) {}

  /// Gives a set for each of up to kLanes sources, or none if it needs a block that the grid will
  /// not build.
  [[nodiscard]] Sets sweep(std::span<const Source> sources, const IntBox& target);

 private:
  using Floats = float __attribute__((vector_size(4 * kLanes)));
  using Mask = std::int32_t __attribute__((vector_size(4 * kLanes)));
  /// By axis, in lattice units from the octant's first block, and mirrored into the octant.
  using Lengths = std::array<Floats, 3>;

  /// Bounds the lines that have come from a source's box S through a series of portals.
  ///
  /// Take two axes u and v. A line from S that has passed a portal P lies, from there on, under the
  /// line from the corner (S.max u, S.min v) through the corner (P.min u, P.max v). A beam keeps
  /// that line's run over its rise for each ordered pair of axes, or 0 for no bound. Passing a
  /// portal takes the greater figure, and joining two beams the lesser.
  struct Beam {
    std::array<Lengths, 2> run_per_rise;  ///< For v = u + 1 and u + 2, by u.
    Mask is_lit;
  };
  /// A box as a beam meets it: its far ends from S.max, and its near ends from S.min.
  struct Window {
    Lengths run;
    Lengths rise;
  };
  /// A block in a wavefront.
  struct Entry {
    Int3 steps;  ///< Blocks from the octant's first.
    const Block* block;
    std::uint32_t lit;  ///< A bit for each cell that has a beam.
    std::uint32_t first_beam;
  };
  /// A beam on its way into the next wavefront.
  struct Crossing {
    Beam beam;
    Int3 steps;
    const Portal* portal;
    const Block* block;
  };
  struct Wavefront {
    std::vector<Entry> entries;
    std::vector<Beam> beams;  ///< The first `beam_count` are for the entries' cells.
    std::uint32_t beam_count = 0;
  };
  enum class Outcome : std::uint8_t { kDone, kNotBuilt, kTooLarge };

  [[nodiscard]] static Mask meets(const Beam& beam, const Window& window);
  /// Returns false if no line of the octant can reach the target.
  [[nodiscard]] bool begin_octant(int octant, std::span<const Source> sources);
  [[nodiscard]] Outcome sweep_octant(std::span<const Source> sources);
  [[nodiscard]] bool add_source_cells(std::span<const Source> sources, int level);
  void note(const CellId& id, Mask is_lit);
  /// Lists the crossings of a cell's beam through its far portals.
  void leave(const Entry& entry, int cell);
  /// Makes the next wavefront of the crossings. Returns false if a block is not built.
  [[nodiscard]] bool cross();
  [[nodiscard]] Beam narrowed(const Beam& beam, const Int3& steps, const LocalBox& portal) const;
  /// The block's entry in the next wavefront.
  [[nodiscard]] Entry& enter(const Int3& steps, const Block* block);
  void light(Entry& entry, int cell, const Beam& beam);
  [[nodiscard]] Int3 block_at(const Int3& steps) const;

  CellGrid& grid_;
  IntBox source_blocks_;
  IntBox target_;
  IntBox reached_;
  std::array<std::vector<TileMask>, kLanes> masks_;
  std::size_t swept_blocks_ = 0;

  // For one octant.
  Int3 signs_{};
  Int3 first_block_{};
  Int3 last_steps_{};
  Lengths source_min_{};
  Lengths source_max_{};
  Window target_window_{};
  Wavefront current_;
  std::vector<Crossing> crossings_;
  Wavefront next_;
  /// A place in `next_`, by a block's steps along x and y. A stale one names another block, or
  /// none.
  std::vector<std::uint32_t> entry_at_;
};

}  // namespace truearc::visibility
