#pragma once

#include <array>
#include <filesystem>
#include <vector>

#include "sim/flight/launch.hpp"
#include "sim/match/game.hpp"
#include "tests/support/outdoor_level.hpp"

namespace truearc {

/// A level, a rifle round and a thrown sphere, and a long list of launches of each.
struct Workload {
  Game game;
  std::array<std::vector<Launch>, 2> launches;  ///< By weapon.
  std::size_t live = 100'000;

  Body body;
  std::vector<std::vector<Keyframe>> walks;  ///< A lap for each target, with a pose for each tick.
};

Workload outdoor_workload(const OutdoorDetail& detail = {});
Workload towns_workload();
/// `outdoor` with penetration, ricochet, bouncing and targets.
Workload match_workload();
/// What varies in the study of bodies.
struct Cast {
  bool is_animated = false;  ///< Otherwise the players keep their rest pose.
  bool has_movers = false;   ///< Otherwise the doors are fixed in the level.
};
/// `match` with 64 runners, at whose laps half of the shots are aimed, and 100 doors beside those.
Workload bodies_workload(const Cast& cast);
/// `eyes` is a JSON list of points, in the level as it is once scaled.
Workload indoor_workload(const std::filesystem::path& mesh, const std::filesystem::path& eyes,
                         double scale);

}  // namespace truearc
