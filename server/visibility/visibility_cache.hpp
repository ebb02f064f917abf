#pragma once

#include <mutex>

#include "server/visibility/source_table.hpp"

namespace truearc::visibility {

/// A cache, or a room, that has more tiles than this drops them all. They are 7 m wide.
inline constexpr std::size_t kMaxTiles = 8192;
inline constexpr std::size_t kMaxSharedSetBytes = 96U << 20U;

/// What has been worked out about one game's level as it starts. All of that game's rooms share it,
/// from any thread. It holds nothing that could not be worked out again.
class VisibilityCache {
 public:
  /// `spawns` are eyes, which say how high up players go.
  VisibilityCache(const World& world, std::span<const Vec3> spawns);

  /// Whether the level has any opaque face.
  [[nodiscard]] bool can_hide() const { return !stands_.empty(); }
  /// A box that players are expected to have their eyes in.
  [[nodiscard]] const Bounds& stands() const { return stands_; }
  /// The blocks that they can then reach, if those are few enough to be swept at once. Else empty.
  [[nodiscard]] const IntBox& arena() const { return arena_; }

  [[nodiscard]] std::shared_ptr<Tile> find_tile(const Int3& at) const;
  /// If another thread was first, its tile stays.
  [[nodiscard]] std::shared_ptr<Tile> add_tile(const Int3& at, bool is_empty);
  /// Leaves `found` alone if it has none.
  void find_source(const SourceTable::Query& query, SweptSource& found) const;
  void add_set(const std::shared_ptr<const Source>& source, std::shared_ptr<const VisibleSet> set);
  [[nodiscard]] std::size_t set_bytes() const;

 private:
  Bounds stands_;
  IntBox arena_;
  mutable std::mutex mutex_;
  std::unordered_map<Int3, std::shared_ptr<Tile>, Int3Hash> tiles_;
  SourceTable sources_{kMaxSharedSetBytes};
};

}  // namespace truearc::visibility
