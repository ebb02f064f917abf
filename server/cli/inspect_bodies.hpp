// What `truearc inspect` says of a game's bodies.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "sim/match/game.hpp"

namespace truearc {

nlohmann::ordered_json bodies_json(const Game& game);
void print_bodies(const Game& game);

}  // namespace truearc
