#pragma once

#include "sim/load/game_file.hpp"
#include "sim/load/material_table.hpp"

namespace truearc {

/// Reads `[player]` and each `[body.NAME]`, and the models that they name.
void read_bodies(const TomlTable& file, const MaterialTable& material_table, LoadedGame& loaded);

}  // namespace truearc
