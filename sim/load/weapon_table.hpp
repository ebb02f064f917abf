#pragma once

#include "sim/flight/rules.hpp"
#include "sim/load/layers.hpp"
#include "sim/text/toml_table.hpp"

namespace truearc {

/// Reads every `[weapon.NAME]` of a game file. Throws InputError.
std::vector<Weapon> read_weapons(const TomlTable& file, Layers& layers);

}  // namespace truearc
