#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sim/load/palette.hpp"
#include "sim/world/world.hpp"

namespace truearc {

/// Reads `[world]`, with the level that it names relative to `folder`.
World read_world(const TomlTable& file, const std::filesystem::path& folder, const Palette& palette,
                 std::vector<std::string>& warnings);

}  // namespace truearc
