#pragma once

#include <cstdint>

#include "server/settings/settings.hpp"
#include "sim/match/game.hpp"
#include "sim/math/bytes.hpp"

namespace truearc {

/// A fuzzer's input as steps: a byte that says what to do, a 16-bit size, and that many bytes.
template <typename Handler>
void for_each_step(const std::uint8_t* data, std::size_t size, Handler handle) {
  for (ByteReader reader(std::as_bytes(std::span(data, size))); reader.rest().size() >= 3;) {
    const auto action = reader.number<std::uint8_t>();
    const std::size_t length = reader.number<std::uint16_t>();
    handle(action, reader.bytes(std::min(length, reader.rest().size())));
  }
}

/// What a step of the packets fuzzer does, by its byte's remainder.
enum class PacketStep : std::uint8_t {
  kWait,
  kFromPlayer,  ///< A message, well framed.
  kFromHost,
  kPayloadFromPlayer,  ///< Framing and all.
  kToThin,
  kToSimulating,
  kCount
};

inline constexpr ObjectId kFuzzedDoor{2};
inline constexpr BodyId kFuzzedVehicle{1};

/// A floor, a crate and a movable door, a vehicle with a turret and a clip, and a weapon for each
/// way of flying.
inline const ServerGame& fuzzed_game() {
  static const ServerGame kGame = [] {
    Mesh mesh;
    mesh.add_box("floor", {{-50, -1, -50}, {50, 0, 50}}, MaterialId{0});
    mesh.add_box("crate", {{3, 0, -1}, {4, 2, 1}}, MaterialId{1});
    mesh.add_box("door", {{1, 0, -1}, {1.1, 2, 1}}, MaterialId{0});
    mesh.movable = {{kFuzzedDoor, kFuzzedDoor}};
    ServerGame game{Game{}};
    game.world = World(mesh, {{.density = 900, .strength = 1e7}, {.breaks_at = 100}});
    game.player = humanoid(MaterialId{0});
    const Curve bob{
        BoneId{0}, Curve::Property::kPosition, {}, {0, 0.25}, {{0, 1, 0, 0}, {0, 2, 0, 0}}};
    game.other_bodies = {
        {.parts = {{"hull", Box{{{-1, 0, -2}, {1, 1, 2}}}, MaterialId{0}},
                   {"gun", {{0, 1, 0}, {0, 1, -3}, 0.1}, MaterialId{0}, BoneId{0}}},
         .name = "vehicle",
         .skeleton = std::make_shared<Skeleton>(
             std::vector<Bone>{{"turret", kBodyFrame, {{0, 1, 0}}, JointId{0}, {0, 1, 0}}},
             std::vector<Joint>{{"turret"}}, std::vector<Clip>{{"bob", {bob}, 0.25}}),
         .is_obstacle = true}};
    game.spawns = {{0, 1.5, 0}};
    game.rules.weapons = {
        {.mass = 0.01, .impulse = 4, .diameter = 0.008, .lifetime = 0.2, .pellets = 2, .spread = 3},
        {.mass = 1,
         .impulse = 9,
         .radius = 0.05,
         .on_hit = OnHit::kBounce,
         .fuse = 0.4,
         .blast_radius = 5},
        {.mass = 1, .impulse = 20, .on_hit = OnHit::kStop, .lifetime = 0.4, .homing = 30}};
    return game;
  }();
  return kGame;
}

}  // namespace truearc
