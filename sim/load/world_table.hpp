#pragma once

#include <vector>

#include "sim/load/game_file.hpp"
#include "sim/load/material_table.hpp"

namespace truearc {

/// Reads `[world]`, and the files that it names, into `loaded`.
void read_world(const TomlTable& world, const MaterialTable& material_table,
                const Progress& progress, LoadedGame& loaded);

World build_world(Mesh mesh, std::vector<Material> materials, const Progress& progress);

}  // namespace truearc
