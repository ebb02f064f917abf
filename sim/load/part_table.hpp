#pragma once

#include "sim/load/material_table.hpp"
#include "sim/load/model_file.hpp"
#include "sim/world/body.hpp"

namespace truearc {

inline constexpr std::string_view kPlayerBodyName = "player";

/// In the parts of all of a game's bodies.
inline constexpr std::size_t kMaxBodyTriangles = 8'000'000;

/// Reads the parts, skeleton and eye of a body that is no preset. Its `model` may be null.
/// `triangles` counts those of the game's parts so far. Throws InputError.
Body read_parts(const TomlTable& table, ModelFile* model, const MaterialTable& materials,
                std::size_t& triangles, std::vector<std::string>& warnings);

}  // namespace truearc
