#pragma once

#include "sim/load/game_file.hpp"
#include "sim/load/material_table.hpp"

namespace truearc {

/// Reads `[player]` and each `[body.NAME]`, with the models that they name relative to `folder`.
void read_bodies(const TomlTable& file, const std::filesystem::path& folder,
                 const MaterialTable& material_table, LoadedGame& loaded);

}  // namespace truearc
