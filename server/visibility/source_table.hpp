#pragma once

#include <memory>
#include <unordered_map>

#include "server/visibility/visible_set.hpp"

namespace truearc::visibility {

/// A source, and the visible sets that it has been swept for.
struct SweptSource {
  std::shared_ptr<const Source> source;
  std::vector<std::shared_ptr<const VisibleSet>> sets;

  /// Drops the sets that the new one makes needless, or else the oldest of too many.
  void add(std::shared_ptr<const VisibleSet> set);
};

/// Swept sources, by where they are. It drops them all once they take more than its limit.
class SourceTable {
 public:
  /// A body that needs a source, in a room whose faces are not the table's within `differences`.
  struct Query {
    const BodyBox& body;
    /// The cells of its core. Without them, only a source that has the core in its `clear` is
    /// found.
    std::optional<std::span<const CellId>> core_cells;
    std::span<const IntBox> differences;
  };

  explicit SourceTable(std::size_t max_bytes) : max_bytes_(max_bytes) {}

  /// The smallest source that serves for the body and touches no difference, or null. It lasts
  /// until the table changes.
  [[nodiscard]] const SweptSource* find(const Query& query) const;
  [[nodiscard]] const SweptSource* find(const Source& source) const;
  void add(const std::shared_ptr<const Source>& source, std::shared_ptr<const VisibleSet> set);
  /// Drops what depends on some blocks, and returns how many sources it looked at.
  std::size_t forget(std::span<const IntBox> changes);
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  struct Entry {
    // The source's boxes are kept here too, so that a search follows no pointer.
    IntBox points;
    IntBox clear;
    SweptSource swept;

    [[nodiscard]] bool is_for(const Source& source) const {
      return points == source.points && *swept.source == source;
    }
  };

  [[nodiscard]] std::span<const Entry> column_under(const IntBox& points) const;

  std::size_t max_bytes_;
  std::size_t bytes_ = 0;
  /// By the column of blocks under each one's middle, and smallest first.
  std::unordered_map<Int3, std::vector<Entry>, Int3Hash> columns_;
};

/// The column of blocks under the middle of some lattice points, as its block at y = 0.
Int3 column_of(const IntBox& points);

}  // namespace truearc::visibility
