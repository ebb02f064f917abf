#pragma once

#include "sim/flight/rules.hpp"
#include "sim/load/layers.hpp"

namespace truearc {

/// Reads one `[weapon.NAME]`.
Weapon read_weapon(const TomlTable& own, Layers& layers);

}  // namespace truearc
