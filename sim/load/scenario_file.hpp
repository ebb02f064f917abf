#pragma once

#include <filesystem>
#include <string_view>

#include "sim/match/scenario.hpp"

namespace truearc {

/// The latest that a scenario's shot may be fired, in seconds: a day.
inline constexpr double kMaxScenarioTime = 86400;

// Both throw InputError, and return only what the game can play.

Scenario load_scenario(const std::filesystem::path& path, const Game& game);
/// `source` names the text in errors.
Scenario parse_scenario(std::string_view text, std::string_view source, const Game& game);

}  // namespace truearc
