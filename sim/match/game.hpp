#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sim/flight/rules.hpp"

namespace truearc {

inline constexpr int kMinTickRate = 10;
inline constexpr int kMaxTickRate = 240;

/// A person of 1.75 m who faces -z, measured from the eye in every pose. It has the clips `crouch`
/// and `prone`, and the joints `look` and `lean`. The figures are game tuning.
Body humanoid(MaterialId material);
/// Gives a rigid body that has just the person's standing capsules the person's skeleton too. Games
/// that were stored before bodies had bones hold such a body.
void complete_humanoid(Body& body);
/// Whether a body's skeleton, and all else but its capsules and its mass, is the person's.
bool has_humanoid_rig(const Body& body);

/// A level as the readers of saved match format 1 gave it. Such a save names the level by the hash
/// of these triangles, and its objects by their places in this list.
struct Format1Level {
  std::uint64_t hash = 0;
  std::vector<std::string> objects;
};

/// A whole game file, loaded. It never changes, so all rooms share one.
struct Game {
  int tick_rate = 60;  ///< For a match that is given no other.
  Rules rules;
  World world;
  Body player = humanoid(kNoMaterial);  ///< The body that players and targets have by default.
  std::vector<Vec3> spawns;             ///< Eye points, as the file gives them.
  /// Set only where today's readers give the level other triangles or objects.
  std::optional<Format1Level> format_1_level;
  std::vector<Body> other_bodies;  ///< Their ids follow that of `player`.
  /// The keys of its `[server]` table, as TOML, for a server to read.
  std::string server_table;

  [[nodiscard]] std::size_t body_count() const { return 1 + other_bodies.size(); }
  [[nodiscard]] const Body& body(BodyId id) const {
    return id == kPlayerBody ? player : other_bodies[raw(id) - 1];
  }
  /// Every body, by id.
  [[nodiscard]] std::vector<Body> bodies() const {
    std::vector<Body> all{player};
    all.insert(all.end(), other_bodies.begin(), other_bodies.end());
    return all;
  }
};

/// Two programs whose fingerprints are equal fly every launch to the same bits. Names change no
/// flight and do not count, nor does any key of the `[server]` table but `friendly_fire`.
struct Fingerprint {
  std::uint32_t simulation_version = 0;
  std::uint64_t rules = 0;  ///< The air, the weapons, the materials and the bodies.
  std::uint64_t level =
      0;  ///< The triangles, the object and material of each, and what is absent or movable.

  friend bool operator==(const Fingerprint&, const Fingerprint&) = default;
};

/// It reads the whole level, so keep the result.
Fingerprint fingerprint_of(const Game& game);

/// The level's hash without the objects that start absent, as saved match format 1 has it.
std::uint64_t hash_of_triangles(const Mesh& mesh);

}  // namespace truearc
