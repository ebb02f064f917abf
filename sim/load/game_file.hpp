#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "sim/match/game.hpp"

namespace truearc {

struct LoadedGame {
  Game game;
  std::vector<std::string> warnings;
};

// All throw InputError, naming the file, the place and the cause.

LoadedGame load_game(const std::filesystem::path& path);
/// `path` names the text in errors, and the level is found relative to it.
LoadedGame parse_game(std::string_view text, const std::filesystem::path& path);
/// A bare level, as a game with no weapons and nothing that can be penetrated.
LoadedGame load_level_as_game(const std::filesystem::path& path);

/// The text of examples/range.toml.
std::string_view built_in_range_text();
LoadedGame load_built_in_range();

}  // namespace truearc
