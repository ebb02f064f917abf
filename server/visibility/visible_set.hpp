#pragma once

#include <vector>

#include "server/visibility/cell_flood.hpp"

namespace truearc::visibility {

/// What a visible set can index.
inline constexpr double kMaxTargetTiles = 4000;

/// A potentially visible set: those cells, within a target box of blocks, from which a source may
/// be seen.
class VisibleSet {
 public:
  /// `masks` has the cells for each of the target's tiles. `reached` is a box of blocks around
  /// every cell that sight reaches, in the target or on the way to it.
  VisibleSet(const Source& source, const IntBox& target, const IntBox& reached,
             std::span<const TileMask> masks);
  /// One that has every cell of the target.
  VisibleSet(const Source& source, const IntBox& target)
      : target_(target), is_full_(true), source_blocks_(source.blocks()) {}

  /// The blocks that it can answer for.
  [[nodiscard]] const IntBox& target() const { return target_; }
  /// The reach must be within the target.
  [[nodiscard]] bool is_seen_from(const Reach& reach) const;
  /// Whether other faces in some boxes of blocks could change it or its source.
  [[nodiscard]] bool depends_on(std::span<const IntBox> changes) const {
    return std::ranges::any_of(changes, [this](const IntBox& blocks) { return reaches(blocks); });
  }
  [[nodiscard]] std::size_t bytes() const;
  /// Starts to fetch its cells, for many tests.
  void prefetch() const;

 private:
  [[nodiscard]] bool has_any_of(const Int3& tile, const TileMask& cells) const;
  [[nodiscard]] bool reaches(const IntBox& blocks) const;

  IntBox target_;
  IntBox tiles_;  ///< Around those that have a cell.
  bool is_full_ = false;
  /// By tile: where its words start, times four, plus how many follow the first. Its mask's last
  /// words are left out if they are zero.
  std::vector<std::uint16_t> entries_;
  std::vector<std::uint64_t> words_;
  /// A bit for the hash of each tile that has a cell.
  std::array<std::uint64_t, kTileHashes / 64> hashes_{};
  IntBox source_blocks_;
  IntBox reached_;
};

}  // namespace truearc::visibility
