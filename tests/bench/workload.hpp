#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "sim/flight/launch.hpp"
#include "sim/match/game.hpp"

namespace truearc {

/// A level, a rifle round and a thrown sphere, and a long list of launches of each.
struct Workload {
  Game game;
  std::array<std::vector<Launch>, 2> launches;  ///< By weapon.
};

Workload outdoor_workload();
Workload towns_workload();
/// `eyes` is a JSON list of points.
Workload indoor_workload(const std::filesystem::path& mesh, const std::filesystem::path& eyes);

}  // namespace truearc
