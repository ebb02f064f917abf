#pragma once

#include <cstdint>

#include "sim/match/game.hpp"

namespace truearc {

/// Two programs whose fingerprints are equal fly every launch to the same bits. Names and the
/// `[server]` table change no flight, and do not count.
struct Fingerprint {
  std::uint32_t simulation_version = 0;
  std::uint64_t rules = 0;  ///< The air, the weapons, the materials and the player's body.
  std::uint64_t level = 0;  ///< The triangles, the object and material of each, and what is absent.

  friend bool operator==(const Fingerprint&, const Fingerprint&) = default;
};

/// It reads the whole level, so keep the result.
Fingerprint fingerprint_of(const Game& game);

/// The level's hash without the objects that start absent, as saved match format 1 has it.
std::uint64_t hash_of_triangles(const Mesh& mesh);

}  // namespace truearc
