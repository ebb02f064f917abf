#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/match/game.hpp"

namespace truearc {

class TomlTable;

/// Told how a long load is going, in a line for people. It may be empty. Short loads tell nothing.
using Progress = std::function<void(std::string_view line)>;

/// One of the mesh's own materials, and what it became.
struct MaterialMatch {
  std::string mesh_material;
  MaterialId material{};
  bool is_default = false;  ///< No material claimed it.
};

struct LoadedGame {
  Game game;
  std::vector<std::string> warnings;
  std::vector<MaterialMatch> matches;
  /// The objects whose shapes are worth checking: the mesh's, less those listed as `unchecked`.
  std::vector<ObjectId> checked_objects;
  /// The other files that it was read from: its includes, level, heightmaps, models and buffers.
  std::vector<std::filesystem::path> files;

  /// Finds the file that a key names, beside the file that has the key, and adds it to `files`.
  std::filesystem::path find_named_file(const TomlTable& table, std::string_view key);
};

/// Is handed the file's `[server]` table before the level is loaded. A game takes only `tick_rate`
/// from that table, and leaves its other keys to the server.
using ServerTableReader = std::function<void(const TomlTable& table)>;

// All throw a std::runtime_error that names the file, the place and the cause.

/// The file may also be a baked game.
LoadedGame load_game(const std::filesystem::path& path, const Progress& progress = {},
                     const ServerTableReader& read_server = {});
/// `path` names the text in errors, and the level is found relative to it.
LoadedGame parse_game(std::string_view text, const std::filesystem::path& path,
                      const Progress& progress = {}, const ServerTableReader& read_server = {});
/// A bare level, as a game with no weapons and nothing that can be penetrated.
LoadedGame load_level_as_game(const std::filesystem::path& path, const Progress& progress = {});

/// The text of examples/range.toml.
std::string_view built_in_range_text();
LoadedGame load_built_in_range();

}  // namespace truearc
