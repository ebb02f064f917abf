#include "server/visibility/visibility_cache.hpp"

namespace truearc::visibility {
namespace {

// In metres: how far above the highest spawn an eye is expected, and how far it may run and fall
// from there within a usual round trip.
constexpr double kHighestClimb = 3;
constexpr double kUsualRun = 7;
constexpr double kUsualFall = 35;

}  // namespace

VisibilityCache::VisibilityCache(const World& world, std::span<const Vec3> spawns) {
  for (const auto& [object, material] : world.mesh().surfaces) {
    if (world.material(material).is_opaque) stands_.add(world.bounds(object));
  }
  if (stands_.empty()) return;
  double highest_eye = spawns.empty() ? stands_.max.y : stands_.min.y;
  for (const Vec3& spawn : spawns) highest_eye = std::max(highest_eye, spawn.y);
  stands_.max.y = highest_eye + kHighestClimb;
  const IntBox blocks = blocks_of(points_of({stands_.min - Vec3{kUsualRun, kUsualFall, kUsualRun},
                                             stands_.max + Vec3{kUsualRun, kUsualRun, kUsualRun}}));
  if (tiles_of(blocks).volume() <= kMaxTargetTiles) arena_ = blocks;
}

std::shared_ptr<Tile> VisibilityCache::find_tile(const Int3& at) const {
  const std::scoped_lock lock(mutex_);
  const auto found = tiles_.find(at);
  return found == tiles_.end() ? nullptr : found->second;
}

std::shared_ptr<Tile> VisibilityCache::add_tile(const Int3& at, bool is_empty) {
  auto tile = std::make_shared<Tile>(is_empty);
  const std::scoped_lock lock(mutex_);
  if (tiles_.size() >= kMaxTiles) tiles_.clear();
  return tiles_.try_emplace(at, std::move(tile)).first->second;
}

void VisibilityCache::find_source(const SourceTable::Query& query, SweptSource& found) const {
  const std::scoped_lock lock(mutex_);
  if (const SweptSource* swept = sources_.find(query)) found = *swept;
}

void VisibilityCache::add_set(const std::shared_ptr<const Source>& source,
                              std::shared_ptr<const VisibleSet> set) {
  const std::scoped_lock lock(mutex_);
  sources_.add(source, std::move(set));
}

std::size_t VisibilityCache::set_bytes() const {
  const std::scoped_lock lock(mutex_);
  return sources_.bytes();
}

}  // namespace truearc::visibility
