#include "server/replay/blocks.hpp"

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
constexpr double kAbsent = -1;

std::optional<double> optional_of(double value) {
  return value < 0 ? std::nullopt : std::optional(value);
}

/// The game file's ranges are narrower. These keep every sum finite and every flight bounded.
double number(double value, double min = 0, double max = 1e16) {
  require(value >= min && value <= max, "number");
  return value;
}

template <typename Choice>
Choice choice(std::uint8_t value, Choice last) {
  require(value <= raw(last), "keyword");
  return Choice{value};
}

auto write(FlatBufferBuilder& builder, const Weapon& w) {
  return recorded::CreateWeapon(
      builder, builder.CreateString(w.name), w.mass, w.impulse, w.inherit, w.min_power, w.diameter,
      w.radius, w.layer, raw(w.drag), w.damping, w.cd, w.bc, w.gravity_scale, raw(w.on_hit),
      w.restitution, w.friction, w.lifetime.value_or(kAbsent), w.rate, w.pellets, w.spread,
      w.thrust, w.burn_time, w.homing, w.tether.length, w.tether.stiffness,
      w.fuse.value_or(kAbsent), w.impact_fuse, w.arming_distance, w.blast_radius, raw(w.rewind),
      w.max_catch_up, raw(w.thrust_along), raw(w.guidance), w.navigation);
}

Weapon read_weapon(const recorded::Weapon* w) {
  Weapon weapon{.name = w->name()->str(),
                .mass = number(w->mass(), 1e-9),
                .impulse = number(w->impulse()),
                .inherit = number(w->inherit()),
                .min_power = number(w->min_power()),
                .diameter = number(w->diameter()),
                .radius = number(w->radius()),
                .layer = w->layer(),
                .drag = choice(w->drag(), Drag::kG7),
                .damping = number(w->damping()),
                .cd = number(w->cd()),
                .bc = number(w->bc()),
                .gravity_scale = number(w->gravity_scale(), -100),
                .on_hit = choice(w->on_hit(), OnHit::kBounce),
                .restitution = number(w->restitution()),
                .friction = number(w->friction()),
                .lifetime = optional_of(number(w->lifetime(), kAbsent, kMaxLifetime)),
                .rate = number(w->rate()),
                .pellets = w->pellets(),
                .spread = number(w->spread(), 0, 180),
                .thrust = number(w->thrust()),
                .burn_time = number(w->burn_time()),
                .homing = number(w->homing()),
                .tether = {number(w->tether_length()), number(w->tether_stiffness())},
                .fuse = optional_of(number(w->fuse(), kAbsent, kMaxLifetime)),
                .impact_fuse = w->impact_fuse(),
                .arming_distance = number(w->arming_distance()),
                .blast_radius = number(w->blast_radius()),
                .rewind = choice(w->rewind(), Rewind::kTimeline),
                .max_catch_up = number(w->max_catch_up(), 0, 1),
                .thrust_along = choice(w->thrust_along(), ThrustAlong::kVelocity),
                .guidance = choice(w->guidance(), Guidance::kPursuit),
                .navigation = number(w->navigation(), 1, kMaxNavigation)};
  require(weapon.pellets >= 1 && weapon.pellets <= kMaxPellets &&
              (weapon.on_hit != OnHit::kPenetrate || weapon.radius == 0) &&
              (weapon.drag < Drag::kG1 || weapon.bc > 0),
          "weapon");
  return weapon;
}

auto write(FlatBufferBuilder& builder, const Material& m) {
  return recorded::CreateMaterial(builder, builder.CreateString(m.name), m.density,
                                  m.strength.value_or(kAbsent), m.thickness, m.ricochet_angle,
                                  m.restitution, m.friction, m.blocks,
                                  m.breaks_at.value_or(kAbsent), raw(m.breaks));
}

Material read_material(const recorded::Material* m) {
  return {m->name()->str(),
          number(m->density()),
          optional_of(number(m->strength(), kAbsent, DBL_MAX)),
          number(m->thickness()),
          number(m->ricochet_angle(), 0, 90),
          number(m->restitution()),
          number(m->friction()),
          m->blocks(),
          optional_of(number(m->breaks_at(), kAbsent)),
          choice(m->breaks(), Breaks::kObject)};
}

auto write(FlatBufferBuilder& builder, const Part& part) {
  const recorded::Vec3 from = stored(part.shape.from);
  const recorded::Vec3 to = stored(part.shape.to);
  return recorded::CreatePart(builder, builder.CreateString(part.name), &from, &to,
                              part.shape.radius, raw(part.material));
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
  const auto parts = write_list(builder, game.player.parts, table);
  const auto room = builder.CreateString(info.room);
  const Air& air = game.rules.air;
  const recorded::Vec3 gravity = stored(air.gravity);
  const recorded::Vec3 wind = stored(air.wind);
  recorded::write_block(
      file, builder,
      recorded::CreateHeader(builder, kRecordingVersion, info.simulation_version, room,
                             info.started, static_cast<std::uint16_t>(game.server.tick_rate),
                             &gravity, &wind, air.temperature, air.pressure, weapons, materials,
                             parts, game.player.mass.value_or(kAbsent)));
}

/// Returns the materials.
std::vector<Material> read_header(const recorded::Header& header, RecordingInfo& info, Game& game) {
  if (header.format_version() > kRecordingVersion) {
    throw RecordingError("its format is version " + std::to_string(header.format_version()) +
                         ", which needs a newer TrueArc");
  }
  info = {header.room()->str(), header.started(), header.simulation_version()};
  game.server.tick_rate = static_cast<int>(number(header.tick_rate(), kMinTickRate, kMaxTickRate));
  game.rules.air = {loaded(*header.gravity()), loaded(*header.wind()),
                    number(header.temperature(), 1), number(header.pressure())};
  game.player = {{}, optional_of(header.player_mass())};
  std::vector<Material> materials;
  read_list(header.weapons(), game.rules.weapons, read_weapon);
  read_list(header.materials(), materials, read_material);
  read_list(header.parts(), game.player.parts, read_part);
  require(is_within(game.rules.air.gravity, 1e4) && is_within(game.rules.air.wind, 1e4), "air");
  require(game.rules.weapons.size() <= kMaxWeapons && is_valid(game.player, materials.size()),
          "game");
  return materials;
}

void write_piece(BlockWriter& file, const Mesh& mesh, std::size_t first) {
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
  recorded::write_block(
      file, builder,
      recorded::CreateLevelPiece(builder, vertices, faces, surfaces, objects, absent_ids));
}

void read_piece(const recorded::LevelPiece& piece, Mesh& mesh) {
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
  const std::size_t longest = std::max(
      {mesh.vertices.size(), mesh.faces.size(), mesh.surfaces.size(), mesh.objects.size()});
  for (std::size_t first = 0; first < longest; first += kItemsPerPiece)
    write_piece(file, mesh, first);
}

std::optional<std::span<const std::byte>> read_game(BlockReader& file, RecordingInfo& info,
                                                    Game& game) {
  auto block = file.read();
  if (!block) throw RecordingError("it is cut short within its header");
  const recorded::Header* header = recorded::verified(*block).body_as_Header();
  if (header == nullptr) throw RecordingError("it has no header");
  std::vector<Material> materials = read_header(*header, info, game);

  Mesh mesh;
  while ((block = file.read())) {
    const recorded::LevelPiece* piece = recorded::verified(*block).body_as_LevelPiece();
    if (piece == nullptr) break;
    read_piece(*piece, mesh);
  }
  if (!block) return std::nullopt;  // The level may be cut short, and no tick needs it.
  try {
    game.world = World(std::move(mesh), std::move(materials));
  } catch (const std::invalid_argument& error) {
    throw RecordingError(error.what());
  }
  return block;
}

}  // namespace truearc
