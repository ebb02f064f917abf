// A baked game: a whole game, as bytes that take no loader to read. docs/c-api.md gives the layout.
#pragma once

#include "sim/match/game.hpp"
#include "sim/math/state_io.hpp"

namespace truearc {

/// What every format begins with, before its version.
inline constexpr std::string_view kBakedGameMark = "TAGAME";

std::vector<std::byte> bake(const Game& game);

/// Opens either format. Throws BadState, which names the fault.
Game unbake(Bytes bytes);

// The part of it that holds the bodies, which a recording stores too. `materials` is how many the
// world has.
void write_bodies(StateWriter& out, const Game& game);
void read_bodies(StateReader& in, std::size_t materials, Game& game);

}  // namespace truearc
