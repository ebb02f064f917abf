#include "server/visibility/source_table.hpp"

namespace truearc::visibility {
namespace {

// A set for each enemy in a room of 64.
constexpr std::size_t kMaxSetsPerSource = 64;
// Beyond it the largest gives way, so that a body of ever new sizes cannot make searches slow.
constexpr std::size_t kMaxSourcesPerColumn = 256;

std::size_t bytes_of(const SweptSource& swept) {
  if (swept.sets.empty()) return 0;
  std::size_t bytes = 3 * sizeof(Source) + swept.source->cells.size() * sizeof(CellId);
  for (const auto& set : swept.sets) bytes += set->bytes();
  return bytes;
}

}  // namespace

Int3 column_of(const IntBox& points) {
  const auto middle = [&points](int axis) {
    return floor_divide(points.min[axis] + points.max[axis], 2 * kBlockSteps);
  };
  return {middle(0), 0, middle(2)};
}

void SweptSource::add(std::shared_ptr<const VisibleSet> set) {
  std::erase_if(sets, [&](const auto& old) { return set->target().contains(old->target()); });
  if (sets.size() >= kMaxSetsPerSource) sets.erase(sets.begin());
  sets.push_back(std::move(set));
}

std::span<const SourceTable::Entry> SourceTable::column_under(const IntBox& points) const {
  const auto column = columns_.find(column_of(points));
  return column == columns_.end() ? std::span<const Entry>() : column->second;
}

const SweptSource* SourceTable::find(const Query& query) const {
  for (const auto& [points, clear, swept] : column_under(query.body.outer)) {
    if (!points.contains(query.body.outer) ||
        blocks_of(points.widened(1)).overlaps_any(query.differences))
      continue;
    if (clear.contains(query.body.core)) return &swept;
    if (!query.core_cells) return nullptr;
    if (swept.source->has(*query.core_cells)) return &swept;
  }
  return nullptr;
}

const SweptSource* SourceTable::find(const Source& source) const {
  for (const Entry& entry : column_under(source.points)) {
    if (entry.is_for(source)) return &entry.swept;
  }
  return nullptr;
}

void SourceTable::add(const std::shared_ptr<const Source>& source,
                      std::shared_ptr<const VisibleSet> set) {
  if (bytes_ > max_bytes_) {
    columns_.clear();
    bytes_ = 0;
  }
  std::vector<Entry>& column = columns_[column_of(source->points)];
  auto entry = std::ranges::find_if(column, [&](const Entry& old) { return old.is_for(*source); });
  if (entry == column.end()) {
    if (column.size() == kMaxSourcesPerColumn) {
      bytes_ -= bytes_of(column.back().swept);
      column.pop_back();
    }
    const auto volume_of = [](const Entry& other) { return other.points.volume(); };
    entry = column.insert(std::ranges::upper_bound(column, source->points.volume(), {}, volume_of),
                          {source->points, source->clear, {source}});
  }
  bytes_ -= bytes_of(entry->swept);
  entry->swept.add(std::move(set));
  bytes_ += bytes_of(entry->swept);
}

std::size_t SourceTable::forget(std::span<const IntBox> changes) {
  std::size_t sources = 0;
  for (auto& [place, column] : columns_) {
    sources += column.size();
    for (auto& [points, clear, swept] : column) {
      bytes_ -= bytes_of(swept);
      std::erase_if(swept.sets, [&](const auto& set) { return set->depends_on(changes); });
      bytes_ += bytes_of(swept);
    }
    std::erase_if(column, [](const Entry& entry) { return entry.swept.sets.empty(); });
  }
  std::erase_if(columns_, [](const auto& column) { return column.second.empty(); });
  return sources;
}

}  // namespace truearc::visibility
