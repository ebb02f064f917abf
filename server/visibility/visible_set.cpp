#include "server/visibility/visible_set.hpp"

#include <bit>

#include "sim/math/prefetch.hpp"

namespace truearc::visibility {
namespace {

int used_words(const TileMask& mask) {
  int count = TileMask::kWords;
  while (count > 0 && mask.words[count - 1] == 0) --count;
  return count;
}

}  // namespace

VisibleSet::VisibleSet(const Source& source, const IntBox& target, const IntBox& reached,
                       std::span<const TileMask> masks)
    : target_(target), source_blocks_(source.blocks()), reached_(reached) {
  const IntBox all = tiles_of(target);
  std::size_t next = 0;
  all.for_each([&](const Int3& tile) {
    if (used_words(masks[next++]) == 0) return;
    tiles_.add(tile);
    hashes_[hash_of_tile(tile) / 64] |= std::uint64_t{1} << hash_of_tile(tile) % 64;
  });
  if (tiles_.empty()) return;
  // Most tiles have no cell, or are empty space that has them all.
  words_ = {0, ~std::uint64_t{0}};
  entries_.reserve(static_cast<std::size_t>(tiles_.volume()));
  tiles_.for_each([&](const Int3& tile) {
    const TileMask& mask = masks[all.index_of(tile)];
    const int count = used_words(mask);
    if (count == 0 || (count == 1 && mask.words[0] == words_[1]))
      return entries_.push_back(static_cast<std::uint16_t>(4 * count));
    entries_.push_back(static_cast<std::uint16_t>(4 * words_.size() + count - 1));
    words_.insert(words_.end(), mask.words.begin(), mask.words.begin() + count);
  });
  words_.resize(words_.size() + TileMask::kWords - 1);  // So that any entry has four to read.
  words_.shrink_to_fit();
}

inline bool VisibleSet::has_any_of(const Int3& tile, const TileMask& cells) const {
  if (!tiles_.contains(tile)) return false;
  const unsigned entry = entries_[tiles_.index_of(tile)];
  std::uint64_t common = 0;
#pragma GCC unroll 4
  for (unsigned word = 0; word < TileMask::kWords; ++word) {
    const std::uint64_t counts = word <= entry % 4 ? ~std::uint64_t{0} : 0;
    common |= words_[entry / 4 + word] & cells.words[word] & counts;
  }
  return common != 0;
}

// Few of a reach's tiles have any cell of the set, so their hashes are sifted first, with no
// branch.
bool VisibleSet::is_seen_from(const Reach& reach) const {
  if (is_full_) return true;
  for (std::span<const Reach::Part> parts = reach.parts; !parts.empty();) {
    const std::size_t count = std::min<std::size_t>(parts.size(), 64);
    std::uint64_t candidates = 0;
    for (std::size_t index = count; index-- > 0;) {
      const unsigned hash = parts[index].hash;
      candidates = 2 * candidates + (hashes_[hash / 64] >> hash % 64 & 1U);
    }
    for (; candidates != 0; candidates &= candidates - 1) {
      const Reach::Part& part = parts[std::countr_zero(candidates)];
      if (has_any_of(part.tile, part.cells)) return true;
    }
    parts = parts.subspan(count);
  }
  return false;
}

void VisibleSet::prefetch() const {
  prefetch_items(entries_);
  prefetch_items(words_);
}

// A sweep reads only the blocks that it reaches, so a change elsewhere leaves it as it was.
bool VisibleSet::reaches(const IntBox& blocks) const {
  if (source_blocks_.overlaps(blocks)) return true;
  if (!reached_.overlaps(blocks)) return false;
  if (!target_.contains(blocks)) return true;
  bool is_reached = false;
  tiles_of(blocks).for_each([&](const Int3& tile) {
    if (is_reached) return;
    TileMask changed;
    blocks_in(tile).clipped_to(blocks).for_each([&](const Int3& at) { changed.add({at, 0}); });
    changed.words.fill(changed.words[0]);
    is_reached = has_any_of(tile, changed);
  });
  return is_reached;
}

std::size_t VisibleSet::bytes() const {
  return sizeof(*this) + entries_.capacity() * sizeof(std::uint16_t) +
         words_.capacity() * sizeof(std::uint64_t);
}

}  // namespace truearc::visibility
