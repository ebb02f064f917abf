#include "server/replay/blocks.hpp"
#include "sim/flight/fields.hpp"
#include "sim/match/baked_game.hpp"

namespace truearc {
namespace {

using flatbuffers::FlatBufferBuilder;
using recorded::loaded;
using recorded::read_list;
using recorded::require;
using recorded::stored;
using recorded::write_list;

// Of each list. Names are the largest, and a level's are rarely long.
constexpr std::size_t kItemsPerPiece = 1U << 16U;

std::optional<double> optional_of(double value) {
  return value < 0 ? std::nullopt : std::optional(value);
}

/// Begins the table of a weapon or a material, with its name and its keys.
template <typename TableBuilder>
TableBuilder begin_table(FlatBufferBuilder& builder, const auto& thing) {
  const auto name = builder.CreateString(thing.name);
  const auto values = write_list(builder, values_of(thing), [&](const auto& field) {
    return recorded::CreateFieldValue(builder, builder.CreateSharedString(field.first),
                                      field.second);
  });
  TableBuilder table(builder);
  table.add_name(name);
  table.add_values(values);
  return table;
}

auto write(FlatBufferBuilder& builder, const Weapon& weapon) {
  const auto user = weapon.user.empty() ? 0 : builder.CreateString(weapon.user);
  auto table = begin_table<recorded::WeaponBuilder>(builder, weapon);
  table.add_user(user);
  return table.Finish();
}

auto write(FlatBufferBuilder& builder, const Material& material) {
  return begin_table<recorded::MaterialBuilder>(builder, material).Finish();
}

// clang-format off
FieldValues format_1_values(const recorded::Weapon& w) {
  return {{"mass", w.mass()}, {"impulse", w.impulse()}, {"inherit", w.inherit()},
          {"min_power", w.min_power()}, {"diameter", w.diameter()}, {"radius", w.radius()},
          {"layer", w.layer()}, {"drag", w.drag()}, {"damping", w.damping()}, {"cd", w.cd()},
          {"bc", w.bc()}, {"gravity_scale", w.gravity_scale()}, {"on_hit", w.on_hit()},
          {"restitution", w.restitution()}, {"friction", w.friction()}, {"rate", w.rate()},
          {"lifetime", optional_of(w.lifetime()).value_or(kInfinity)}, {"pellets", w.pellets()},
          {"spread", w.spread()}, {"thrust", w.thrust()}, {"burn_time", w.burn_time()},
          {"homing", w.homing()}, {"tether_length", w.tether_length()},
          {"tether_stiffness", w.tether_stiffness()}, {"impact_fuse", w.impact_fuse()},
          {"fuse", optional_of(w.fuse()).value_or(kInfinity)}, {"rewind", w.rewind()},
          {"arming_distance", w.arming_distance()}, {"blast_radius", w.blast_radius()},
          {"max_catch_up", w.max_catch_up()}, {"thrust_along", w.thrust_along()},
          {"guidance", w.guidance()}, {"navigation", w.navigation()}};
}

FieldValues format_1_values(const recorded::Material& m) {
  return {{"density", m.density()}, {"strength", optional_of(m.strength()).value_or(kInfinity)},
          {"thickness", m.thickness()}, {"ricochet_angle", m.ricochet_angle()},
          {"restitution", m.restitution()}, {"friction", m.friction()}, {"blocks", m.blocks()},
          {"breaks_at", optional_of(m.breaks_at()).value_or(kInfinity)}, {"breaks", m.breaks()}};
}
// clang-format on

template <auto kMake, typename Table>
auto read_fields(const Table* table) {
  FieldValues values = table->values() == nullptr ? format_1_values(*table) : FieldValues();
  read_list(table->values(), values, [](const recorded::FieldValue* field) {
    return std::pair(field->key()->str(), field->value());
  });
  try {
    return kMake(table->name()->str(), values);
  } catch (const std::invalid_argument& error) {
    throw RecordingError(std::string("it holds a bad key: ") + error.what());
  }
}

std::vector<Weapon> read_weapons(const recorded::Header& header) try {
  std::vector<Weapon> weapons;
  require(header.weapons()->size() <= kMaxWeapons, "game");
  read_list(header.weapons(), weapons, [](const recorded::Weapon* table) {
    Weapon weapon = read_fields<make_weapon>(table);
    weapon.user = flatbuffers::GetString(table->user());
    return weapon;
  });
  check_together(weapons);
  return weapons;
} catch (const std::invalid_argument& error) {
  throw RecordingError(std::string("it holds a bad key: ") + error.what());
}

Part read_part(const recorded::Part* part) {
  return {part->name()->str(),
          {loaded(*part->from()), loaded(*part->to()), part->radius()},
          MaterialId{part->material()}};
}

void write_header(BlockWriter& file, const RecordingInfo& info, const Game& game) {
  FlatBufferBuilder builder;
  builder.ForceDefaults(true);  // Or a negative zero would come back as a plain one.
  const auto table = [&](const auto& item) { return write(builder, item); };
  const auto weapons = write_list(builder, game.rules.weapons, table);
  const auto materials = write_list(builder, game.world.materials(), table);
  const auto parts = builder.CreateVector(std::vector<flatbuffers::Offset<recorded::Part>>());
  const auto room = builder.CreateString(info.room);
  const Air& air = game.rules.air;
  const recorded::Vec3 gravity = stored(air.gravity);
  const recorded::Vec3 wind = stored(air.wind);
  const recorded::Vec3 north = stored(air.north);
  recorded::write_block(
      file, builder,
      recorded::CreateHeader(builder, kRecordingVersion, info.simulation_version, room,
                             info.started, static_cast<std::uint16_t>(game.tick_rate), &gravity,
                             &wind, air.temperature, air.pressure, weapons, materials, parts, 0,
                             raw(game.rules.friendly_fire), air.humidity, raw(air.atmosphere),
                             air.latitude.value_or(0), air.latitude ? &north : nullptr));
}

/// Returns the materials.
std::vector<Material> read_header(const recorded::Header& header, RecordingInfo& info, Game& game) {
  if (header.format_version() > kRecordingVersion) {
    throw RecordingError("its format is version " + std::to_string(header.format_version()) +
                         ", which needs a newer TrueArc");
  }
  info = {header.room()->str(), header.started(), header.simulation_version()};
  game.tick_rate = header.tick_rate();
  require(game.tick_rate >= kMinTickRate && game.tick_rate <= kMaxTickRate, "tick rate");
  game.rules.air = {loaded(*header.gravity()), loaded(*header.wind()),
                    header.temperature(),      header.pressure(),
                    header.humidity(),         Atmosphere{header.atmosphere()}};
  if (header.north() != nullptr) {
    game.rules.air.latitude = header.latitude();
    game.rules.air.north = loaded(*header.north());
  }
  game.player = {{}, optional_of(header.player_mass()), "player"};
  std::vector<Material> materials;
  game.rules.weapons = read_weapons(header);
  read_list(header.materials(), materials, read_fields<make_material, recorded::Material>);
  read_list(header.parts(), game.player.parts, read_part);
  require(is_valid(game.rules.air), "air");
  game.rules.friendly_fire = FriendlyFire{header.friendly_fire()};
  require(game.rules.friendly_fire <= FriendlyFire::kBlock, "game");
  return materials;
}

void write_piece(BlockWriter& file, const Mesh& mesh, Bytes bodies, std::size_t first) {
  const auto some = [first](const auto& list) {
    const std::span rest = std::span(list).subspan(std::min(first, list.size()));
    return rest.first(std::min(rest.size(), kItemsPerPiece));
  };
  FlatBufferBuilder builder;
  const auto vertices = write_list(builder, some(mesh.vertices), stored);
  const auto faces = write_list(builder, some(mesh.faces), [](const Face& face) {
    return recorded::Face(face.corners[0], face.corners[1], face.corners[2], face.surface);
  });
  const auto surfaces = write_list(builder, some(mesh.surfaces), [](const Surface& surface) {
    return recorded::Surface(raw(surface.object), raw(surface.material));
  });
  const auto objects = write_list(builder, some(mesh.objects), [&](const std::string& name) {
    return builder.CreateString(name);
  });
  const std::span absent = some(mesh.absent);
  const auto absent_ids =
      builder.CreateVectorScalarCast<std::uint32_t>(absent.data(), absent.size());
  const auto movable = write_list(builder, some(mesh.movable), [](const MovableObject& entry) {
    return recorded::MovableObject(raw(entry.object), raw(entry.mover));
  });
  const Bytes bytes = some(bodies);
  const auto body_bytes =
      builder.CreateVector(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
  recorded::write_block(file, builder,
                        recorded::CreateLevelPiece(builder, vertices, faces, surfaces, objects,
                                                   absent_ids, movable, body_bytes));
}

void read_piece(const recorded::LevelPiece& piece, Mesh& mesh, std::vector<std::byte>& bodies) {
  read_list(piece.bodies(), bodies, [](std::uint8_t byte) { return std::byte{byte}; });
  read_list(piece.movable(), mesh.movable, [](const auto* m) {
    return MovableObject{ObjectId{m->object()}, ObjectId{m->mover()}};
  });
  read_list(piece.vertices(), mesh.vertices, [](const auto* v) { return loaded(*v); });
  read_list(piece.faces(), mesh.faces, [](const auto* f) {
    return Face{{f->a(), f->b(), f->c()}, f->surface()};
  });
  read_list(piece.surfaces(), mesh.surfaces, [](const auto* s) {
    return Surface{ObjectId{s->object()},
                   id_at<MaterialId>(std::min<std::uint32_t>(s->material(), UINT16_MAX))};
  });
  read_list(piece.objects(), mesh.objects, [](const auto* name) { return name->str(); });
  read_list(piece.absent(), mesh.absent, [](std::uint32_t id) { return ObjectId{id}; });
}

}  // namespace

void write_game(BlockWriter& file, const RecordingInfo& info, const Game& game) {
  write_header(file, info, game);
  const Mesh& mesh = game.world.mesh();
  std::vector<std::byte> bodies;
  StateWriter out(bodies);
  write_bodies(out, game);
  const std::size_t longest = std::max({mesh.vertices.size(), mesh.faces.size(),
                                        mesh.surfaces.size(), mesh.objects.size(), bodies.size()});
  for (std::size_t first = 0; first < longest; first += kItemsPerPiece)
    write_piece(file, mesh, bodies, first);
}

std::optional<std::span<const std::byte>> read_game(BlockReader& file, RecordingInfo& info,
                                                    Game& game) {
  auto block = file.read();
  if (!block) throw RecordingError("it is cut short within its header");
  const recorded::Header* header = recorded::verified(*block).body_as_Header();
  if (header == nullptr) throw RecordingError("it has no header");
  std::vector<Material> materials = read_header(*header, info, game);

  Mesh mesh;
  std::vector<std::byte> bodies;
  while ((block = file.read())) {
    const recorded::LevelPiece* piece = recorded::verified(*block).body_as_LevelPiece();
    if (piece == nullptr) break;
    read_piece(*piece, mesh, bodies);
  }
  if (!block) return std::nullopt;  // The level may be cut short, and no tick needs it.
  try {
    if (StateReader in(bodies); !bodies.empty()) read_bodies(in, materials.size(), game);
    require(is_valid(game.player, materials.size()), "game");
    game.world = World(std::move(mesh), std::move(materials));
  } catch (const std::invalid_argument& error) {
    throw RecordingError(error.what());
  } catch (const BadState& error) {
    throw RecordingError(error.what());
  }
  return block;
}

}  // namespace truearc
