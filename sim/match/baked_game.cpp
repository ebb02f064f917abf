#include "sim/match/baked_game.hpp"

#include "sim/flight/fields.hpp"
#include "sim/math/hash.hpp"
#include "sim/math/state_io.hpp"
#include "sim/world/stored_body.hpp"

namespace truearc {
namespace {

/// The last character is the format's version.
constexpr std::array kBakedMagic{'T', 'A', 'G', 'A', 'M', 'E', '0', '2'};

void write_named(StateWriter& out, const auto& things) {
  out.count(things.size());
  for (const auto& thing : things) out(thing.name, values_of(thing));
}

template <typename Thing>
std::vector<Thing> read_named(StateReader& in, std::size_t limit,
                              Thing (*make)(std::string, const FieldValues&),
                              FieldValues (*read_values)(StateReader&)) {
  std::vector<Thing> things;
  for (std::size_t left = in.count(limit); left > 0; --left) {
    auto name = in.next<std::string>();
    things.push_back(make(std::move(name), read_values(in)));
  }
  return things;
}

FieldValues read_keyed_values(StateReader& in) { return in.next<FieldValues>(); }

template <typename Stored>
void read_keys(StateReader& in, std::initializer_list<const char*> keys, FieldValues& values) {
  for (const char* key : keys) values.emplace_back(key, in.next<Stored>());
}

// Format 1 stored the C API's structs as they then were, each beginning with its size.
FieldValues read_format_1_weapon(StateReader& in) {
  StateReader::require(in.next<std::uint64_t>() == 224, "a weapon has the wrong size");
  FieldValues values;
  read_keys<std::uint32_t>(in, {"layer", "pellets", "drag", "on_hit", "rewind", "impact_fuse"},
                           values);
  read_keys<double>(in,
                    {"mass", "impulse", "inherit", "min_power", "gravity_scale", "restitution",
                     "friction", "lifetime"},
                    values);
  if (values.back().second == kUsualLifetime) values.pop_back();
  read_keys<double>(
      in, {"rate", "fuse", "max_catch_up", "diameter", "radius", "damping", "cd", "bc"}, values);
  read_keys<double>(in,
                    {"spread", "thrust", "burn_time", "homing", "tether_length", "tether_stiffness",
                     "arming_distance", "blast_radius"},
                    values);
  return values;
}

FieldValues read_format_1_material(StateReader& in) {
  StateReader::require(in.next<std::uint32_t>() == 64, "a material has the wrong size");
  FieldValues values;
  read_keys<std::uint32_t>(in, {"blocks"}, values);
  read_keys<double>(in,
                    {"density", "strength", "thickness", "ricochet_angle", "restitution",
                     "friction", "breaks_at"},
                    values);
  return values;
}

Air read_baked_air(StateReader& in, bool is_format_1) {
  StateReader::require(!is_format_1 || in.next<std::uint64_t>() == 72,
                       "the air has the wrong size");
  Air air;
  in(air.gravity, air.wind, air.temperature, air.pressure);
  if (!is_format_1) in(air.humidity, air.atmosphere, air.latitude, air.north);
  StateReader::require(is_valid(air), "the air is out of range");
  return air;
}

Body read_format_1_player(StateReader& in, std::size_t materials) {
  Body body{.parts = std::vector<Part>(in.count(kMaxParts)), .name = "player"};
  for (Part& part : body.parts) {
    Capsule capsule;
    std::uint32_t material = 0;
    std::uint32_t reserved = 0;
    in(part.name, capsule.from, capsule.to, capsule.radius, material, reserved);
    part.shape = capsule;
    part.material = id_at<MaterialId>(std::min<std::size_t>(material, raw(kNoMaterial)));
  }
  if (const auto mass = in.next<double>(); mass != 0) body.mass = mass;
  StateReader::require(is_valid(body, materials), "the player's body is out of range");
  complete_humanoid(body);
  return body;
}

}  // namespace

void write_bodies(StateWriter& out, const Game& game) {
  write_body(out, game.player);
  out.count(game.other_bodies.size());
  for (const Body& body : game.other_bodies) write_body(out, body);
}

void read_bodies(StateReader& in, std::size_t materials, Game& game) {
  game.player = read_body(in, materials);
  for (std::size_t left = in.count(kMaxBodies - 1); left > 0; --left)
    game.other_bodies.push_back(read_body(in, materials));
}

std::vector<std::byte> bake(const Game& game) {
  std::vector<std::byte> bytes;
  StateWriter out(bytes);
  const Air& air = game.rules.air;
  out(kBakedMagic, game.tick_rate, air.gravity, air.wind, air.temperature, air.pressure);
  out(air.humidity, air.atmosphere, air.latitude, air.north);
  write_named(out, game.rules.weapons);
  for (const Weapon& weapon : game.rules.weapons) out(weapon.user);
  write_named(out, game.world.materials());
  write_bodies(out, game);
  const Mesh& mesh = game.world.mesh();
  write_mesh(out, mesh);
  out(mesh.objects, mesh.absent);
  out.array(mesh.movable);
  out(game.rules.friendly_fire, game.server_table);
  out.array(game.spawns);
  out(hash_bytes(bytes));
  return bytes;
}

Game unbake(Bytes bytes) try {
  constexpr std::size_t kHashBytes = sizeof(std::uint64_t);
  StateReader::require(bytes.size() >= sizeof kBakedMagic + kHashBytes, "it is not one");
  const Bytes content = bytes.first(bytes.size() - kHashBytes);
  StateReader in(content);
  const auto magic = in.next<std::array<char, 8>>();
  StateReader::require(std::string_view(magic.data(), magic.size()).starts_with(kBakedGameMark),
                       "it is not one");
  StateReader::require(magic <= kBakedMagic && magic[6] == '0' && magic[7] >= '1',
                       "it needs a newer TrueArc");
  StateReader::require(
      hash_bytes(content) == ByteReader(bytes.last(kHashBytes)).number<std::uint64_t>(),
      "it is damaged or cut short");
  const bool is_format_1 = magic[7] == '1';

  Game game{.tick_rate = in.next<int>()};
  StateReader::require(game.tick_rate >= kMinTickRate && game.tick_rate <= kMaxTickRate,
                       "its tick rate is out of range");
  game.rules.air = read_baked_air(in, is_format_1);
  game.rules.weapons = read_named(in, kMaxWeapons, make_weapon,
                                  is_format_1 ? read_format_1_weapon : read_keyed_values);
  for (Weapon& weapon : game.rules.weapons) {
    if (!is_format_1) in(weapon.user);
  }
  check_together(game.rules.weapons);
  auto materials = read_named(in, kMaxMaterials, make_material,
                              is_format_1 ? read_format_1_material : read_keyed_values);
  if (is_format_1) {
    game.player = read_format_1_player(in, materials.size());
  } else {
    read_bodies(in, materials.size(), game);
  }
  Mesh mesh = read_mesh(in);
  in(mesh.objects);
  if (!is_format_1) {
    in(mesh.absent);
    mesh.movable = in.array<MovableObject>();
    in(game.rules.friendly_fire, game.server_table);
    game.spawns = in.array<Vec3>();
    const auto is_in_range = [](const Vec3& spawn) { return is_within(spawn, kMaxCoordinate); };
    StateReader::require(std::ranges::all_of(game.spawns, is_in_range), "a spawn is out of range");
    StateReader::require(game.rules.friendly_fire <= FriendlyFire::kBlock,
                         "its 'friendly_fire' is unknown");
  }
  in.finish();
  game.world = World(std::move(mesh), std::move(materials));
  return game;
} catch (const std::invalid_argument& error) {
  throw BadState(error.what());
}

}  // namespace truearc
