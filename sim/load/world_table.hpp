#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sim/load/layers.hpp"
#include "sim/world/world.hpp"

namespace truearc {

/// Reads every `[material.NAME]` and `[world]`, with the level that it names relative to `folder`.
/// The world's last material is `unmatched_material`.
World read_world(const TomlTable& file, const std::filesystem::path& folder, Layers& layers,
                 std::vector<std::string>& warnings);

/// For faces that no material claims. Nothing gets through it.
Material unmatched_material();

}  // namespace truearc
