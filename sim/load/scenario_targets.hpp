#pragma once

#include <map>

#include "sim/load/json_fields.hpp"

namespace truearc {

/// Numbers a scenario's teams as they are first named.
class ScenarioTeams {
 public:
  /// The `team` of a shot or a target.
  Team of(const JsonFields& fields) {
    if (!fields.has("team")) return kNoTeam;
    return teams_.try_emplace(fields.label("team"), id_at<Team>(teams_.size() + 1)).first->second;
  }

 private:
  std::map<std::string, Team> teams_;
};

/// Reads a scenario's `targets`, with their bodies, poses and seats. Throws InputError.
std::vector<ScriptedTarget> read_targets(const JsonFields& file, const Game& game,
                                         ScenarioTeams& teams);

}  // namespace truearc
