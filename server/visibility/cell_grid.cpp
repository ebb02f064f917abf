#include "server/visibility/cell_grid.hpp"

#include "server/visibility/visibility_cache.hpp"

namespace truearc::visibility {
namespace {

constexpr Work kWorkPerTile = 1500;
constexpr Work kWorkPerLookUp = 20;

}  // namespace

Tile::Tile(bool is_empty) {
  for (auto& block : blocks_)
    block.store(is_empty ? &empty_block() : nullptr, std::memory_order_relaxed);
}

Tile::~Tile() {
  for (const Block* block : blocks_) {
    if (block != &empty_block()) delete block;
  }
}

const Block* Tile::add(const Int3& block, std::unique_ptr<Block> built) {
  const Block* earlier = nullptr;
  const Block* offered = built ? built.get() : &empty_block();
  if (!blocks_[index_in_tile(block)].compare_exchange_strong(earlier, offered)) return earlier;
  return built ? built.release() : offered;
}

const Block* CellGrid::load(int x, int y, int z) {
  const Int3 at{x, y, z};
  const Int3 place = tile_of(at);
  work_ += kWorkPerLookUp;
  auto found = tiles_.find(place);
  if (found == tiles_.end()) {
    if (is_at_work_limit()) return nullptr;
    found = tiles_.emplace(place, open_tile(place)).first;
  }
  const auto& [tile, shared] = found->second;
  recent_[hash_of_tile(place)] = {place, tile.get()};
  if (const Block* block = tile->find(at)) return block;

  work_ += std::ssize(occluders_.differences());
  const bool is_shared = tile == shared || !occluders_.differs_in({at, at});
  const Block* block = is_shared ? shared->find(at) : nullptr;
  if (block == nullptr) {
    if (is_at_work_limit()) return nullptr;
    if (!is_shared) return tile->add(at, build(at));
    block = shared->add(at, build(at));
  }
  if (tile == shared) return block;
  return tile->add(at, block == &empty_block() ? nullptr : std::make_unique<Block>(*block));
}

CellGrid::OwnTile CellGrid::open_tile(const Int3& at) {
  const IntBox blocks = blocks_in(at);
  const bool differs = occluders_.differs_in(blocks);
  work_ += kWorkPerTile + std::ssize(occluders_.differences());
  std::shared_ptr<Tile> shared = cache_.find_tile(at);
  if (!shared) shared = cache_.add_tile(at, !differs && !occluders_.has_any_in(blocks));
  return {differs ? std::make_shared<Tile>(false) : shared, shared};
}

std::unique_ptr<Block> CellGrid::build(const Int3& at) {
  const bool has_passable_face = occluders_.gather(at, faces_, work_);
  if (faces_.empty()) return nullptr;
  if (!builder_) builder_ = std::make_unique<BlockBuilder>();
  std::unique_ptr<Block> block = builder_->build(at, faces_, work_);
  if (block && has_passable_face) {
    block->has_passable_face = true;
    for (Portal& portal : block->portals) portal.is_narrow = false;
  }
  return block;
}

void CellGrid::forget(const IntBox& blocks) {
  const IntBox tiles = tiles_of(blocks);
  if (tiles.volume() < static_cast<double>(tiles_.size())) {
    tiles.for_each([this](const Int3& tile) { tiles_.erase(tile); });
  } else {
    std::erase_if(tiles_, [&](const auto& entry) { return tiles.contains(entry.first); });
  }
  recent_.fill({});
}

void CellGrid::trim() {
  if (tiles_.size() <= kMaxTiles) return;
  tiles_.clear();
  recent_.fill({});
}

}  // namespace truearc::visibility
