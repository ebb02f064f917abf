#pragma once

#include <stop_token>

#include "server/visibility/visibility_cache.hpp"

namespace truearc::visibility {

/// About 10 s of one core.
inline constexpr Work kMaxPrecomputeWork = 10'000'000'000;

/// Fills a cache with the visible sets of a body that stands anywhere on the level's floors,
/// nearest to the spawns first. Rooms may use the cache meanwhile. It does nothing for a level with
/// no arena, and stops at kMaxPrecomputeWork or half of the cache's bytes. Returns its work.
///
/// `body` is a box that holds the body whichever way it faces, from the point that it stands on.
Work precompute(VisibilityCache& cache, const World& world, const Bounds& body,
                std::span<const Vec3> spawns, const std::stop_token& stop = {});

}  // namespace truearc::visibility
