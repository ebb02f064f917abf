#pragma once

#include <atomic>
#include <memory>
#include <unordered_map>

#include "server/visibility/block_builder.hpp"
#include "server/visibility/occluders.hpp"

namespace truearc::visibility {

class VisibilityCache;

/// Blocks that are built as they are first needed, by any thread.
class Tile {
 public:
  /// If `is_empty`, no face touches it, and it has all its blocks from the start.
  explicit Tile(bool is_empty);
  Tile(const Tile&) = delete;
  Tile& operator=(const Tile&) = delete;
  ~Tile();

  [[nodiscard]] const Block* find(const Int3& block) const {
    return blocks_[index_in_tile(block)].load(std::memory_order_acquire);
  }
  /// Null stands for the empty block. If another thread was first, its block stays.
  const Block* add(const Int3& block, std::unique_ptr<Block> built);

 private:
  std::array<std::atomic<const Block*>, kTileBlocks> blocks_;
};

/// The cells of one room. Where its faces are as the level starts, it shares them with other rooms.
class CellGrid {
 public:
  /// Both must outlive it.
  CellGrid(VisibilityCache& cache, Occluders& occluders) : cache_(cache), occluders_(occluders) {}

  /// Null if the block has yet to be built, and the work has reached its limit. It lasts until
  /// `forget` or `trim`.
  [[nodiscard]] const Block* block(const Int3& at) {
    const Int3 tile = tile_of(at);
    const Recent& recent = recent_[hash_of_tile(tile)];
    const bool is_recent =
        recent.at[0] == tile[0] && recent.at[1] == tile[1] && recent.at[2] == tile[2];
    const Block* found = is_recent ? recent.tile->find(at) : nullptr;
    return found != nullptr ? found : load(at[0], at[1], at[2]);
  }
  /// Drops blocks whose faces have changed.
  void forget(const IntBox& blocks);
  /// Drops every block, if it has too many.
  void trim();

  /// All the work so far, its users' included.
  [[nodiscard]] Work work() const { return work_; }
  void charge(Work work) { work_ += work; }
  /// It builds nothing once `work` has reached this.
  void set_work_limit(Work limit) { work_limit_ = limit; }
  [[nodiscard]] bool is_at_work_limit() const { return work_ >= work_limit_; }

 private:
  struct Recent {
    Int3 at{INT32_MAX, 0, 0};
    const Tile* tile = nullptr;
  };
  struct OwnTile {
    std::shared_ptr<Tile> tile;
    std::shared_ptr<Tile> shared;  ///< The same tile, unless the faces differ in it.
  };

  [[nodiscard]] const Block* load(int x, int y, int z);
  [[nodiscard]] OwnTile open_tile(const Int3& at);
  [[nodiscard]] std::unique_ptr<Block> build(const Int3& at);

  VisibilityCache& cache_;
  Occluders& occluders_;
  std::unordered_map<Int3, OwnTile, Int3Hash> tiles_;
  std::array<Recent, kTileHashes> recent_{};
  std::unique_ptr<BlockBuilder> builder_;  ///< A room that finds every block built needs none.
  std::vector<Triangle> faces_;
  Work work_ = 0;
  Work work_limit_ = INT64_MAX;
};

}  // namespace truearc::visibility
