#pragma once

#include <string>

#include <truearc.h>

#include "sim/flight/rules.hpp"

/// The air, materials and weapons, between the C structs and ours. What comes in is held to
/// the ranges of a game file.
namespace truearc::capi {

Air checked_air(const truearc_air& air);
Material checked_material(std::string name, const truearc_material& material);
Weapon checked_weapon(std::string name, truearc_weapon weapon);

truearc_weapon to_c(const Weapon& weapon);

}  // namespace truearc::capi
