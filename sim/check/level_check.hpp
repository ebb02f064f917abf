#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "sim/load/game_file.hpp"

namespace truearc {

/// Of each kind. One more warning counts the rest.
inline constexpr std::size_t kMaxListedFaults = 1000;

/// Warnings of what would surprise a player: open solids, inside-out meshes and suspicious scale.
/// It covers the level, its movers and the bodies' meshes. Each names the object and the fix. Those
/// of loading are in `loaded` already.
std::vector<std::string> check_level(const LoadedGame& loaded, const Progress& progress = {});

}  // namespace truearc
