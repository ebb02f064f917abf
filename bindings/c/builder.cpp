#include <array>
#include <map>
#include <utility>

#include "bindings/c/game.hpp"
#include "bindings/c/rules.hpp"
#include "bindings/c/shots.hpp"
#include "sim/flight/fields.hpp"
#include "sim/world/convex_hull.hpp"

/// A game whose world is still open.
struct truearc_builder {
  truearc::Game game;
  truearc::Mesh mesh;
  std::vector<truearc::Material> materials;
};

namespace truearc::capi {
namespace {

// As in a game file and a level.
constexpr std::size_t kMaxListedNameBytes = 64;
constexpr std::size_t kMaxObjectNameBytes = 1024;
constexpr std::size_t kMaxVertices = 3 * kMaxTriangles;

template <typename Thing>
std::string fresh_name(const char* name, const std::vector<Thing>& things, std::size_t limit) {
  std::string text(text_of(name, "name"));
  require(!text.empty() && text.size() <= kMaxListedNameBytes, "'name' must have 1 to 64 bytes");
  require(std::ranges::count(things, text, &Thing::name) == 0, "'" + text + "' is taken");
  if (things.size() >= limit) fail(TRUEARC_FULL, "there are 256 already");
  return text;
}

template <typename Thing>
void append_to(std::vector<Thing>& things, Thing thing, std::uint32_t* id) {
  things.push_back(std::move(thing));
  set_if_wanted(id, static_cast<std::uint32_t>(things.size() - 1));
}

std::string object_name(const char* name) {
  const std::string_view text = text_of(name, "name");
  require(text.size() <= kMaxObjectNameBytes, "'name' has more than 1,024 bytes");
  return std::string(text);
}

MaterialId known_material(const truearc_builder& builder, std::uint32_t material) {
  if (material >= builder.materials.size())
    fail(TRUEARC_NOT_FOUND, "there is no material " + std::to_string(material));
  return id_at<MaterialId>(material);
}

void require_capacity(const Mesh& level, std::size_t vertices, std::size_t triangles) {
  if (triangles > kMaxTriangles - level.faces.size() ||
      vertices > kMaxVertices - std::min(level.vertices.size(), kMaxVertices)) {
    fail(TRUEARC_FULL, "a level has at most 30 million triangles and 90 million vertices");
  }
}

void extend(auto& list, const auto& more) { list.insert(list.end(), more.begin(), more.end()); }

template <typename Scalar>
std::vector<Vec3> read_vertices(const truearc_mesh& mesh) {
  std::array<Scalar, 3> xyz{};
  const std::size_t stride = mesh.vertex_stride == 0 ? sizeof xyz : mesh.vertex_stride;
  require(stride >= sizeof xyz, "'vertex_stride' is less than one vertex");
  const auto* bytes = &pointee(static_cast<const std::byte*>(mesh.vertices), "vertices");
  std::vector<Vec3> vertices(mesh.vertex_count);
  for (std::size_t index = 0; index < vertices.size(); ++index) {
    std::memcpy(xyz.data(), bytes + index * stride, sizeof xyz);
    vertices[index] = {xyz[0], xyz[1], xyz[2]};
    if (is_within(vertices[index], kMaxCoordinate)) continue;
    fail(TRUEARC_BAD_ARGUMENT,
         "vertex " + std::to_string(index) + " is not within 1,000 km of the origin");
  }
  return vertices;
}

/// Points a mesh at the triangles of its vertices' hull, which are kept in `corners`.
void replace_by_hull(truearc_mesh& mesh, std::vector<Vec3>& vertices,
                     std::vector<std::uint32_t>& corners) {
  std::optional<ConvexHull> hull = convex_hull(vertices);
  require(hull.has_value(), "the vertices lie in one plane, and so have no convex hull");
  vertices = std::move(hull->vertices);
  for (const auto& triangle : hull->triangles) extend(corners, triangle);
  mesh.flags = 0;
  mesh.corners = corners.data();
  mesh.materials = nullptr;
  mesh.triangle_count = static_cast<std::uint32_t>(hull->triangles.size());
}

/// The caller's mesh, checked, with indices that follow on from the builder's.
Mesh read_mesh(const truearc_builder& builder, truearc_mesh mesh) {
  require(mesh.flags < 2 * TRUEARC_MESH_CONVEX_HULL, "'flags' is unknown");
  const bool is_hull = (mesh.flags & TRUEARC_MESH_CONVEX_HULL) != 0;
  require(is_hull || mesh.triangle_count > 0, "the mesh has no triangles");
  const Mesh& level = builder.mesh;
  require_capacity(level, mesh.vertex_count, is_hull ? 0 : mesh.triangle_count);
  const bool has_doubles = (mesh.flags & TRUEARC_MESH_DOUBLES) != 0;

  Mesh piece{has_doubles ? read_vertices<double>(mesh) : read_vertices<float>(mesh)};
  std::vector<std::uint32_t> hull_corners;
  if (is_hull) {
    replace_by_hull(mesh, piece.vertices, hull_corners);
    require_capacity(level, piece.vertices.size(), mesh.triangle_count);
  }
  const std::span corners = span_of(mesh.corners, 3 * std::size_t{mesh.triangle_count}, "corners");
  std::map<MaterialId, std::uint32_t> surfaces;
  for (std::size_t index = 0; index < mesh.triangle_count; ++index) {
    const MaterialId material =
        known_material(builder, mesh.materials == nullptr ? mesh.material : mesh.materials[index]);
    const auto [surface, is_new] = surfaces.try_emplace(
        material, static_cast<std::uint32_t>(level.surfaces.size() + surfaces.size()));
    if (is_new) piece.surfaces.push_back({id_at<ObjectId>(level.objects.size()), material});

    Face face{{corners[3 * index], corners[3 * index + 1], corners[3 * index + 2]},
              surface->second};
    if (std::ranges::max(face.corners) >= piece.vertices.size())
      fail(TRUEARC_BAD_ARGUMENT, "triangle " + std::to_string(index) + " lacks a vertex");
    for (std::uint32_t& corner : face.corners)
      corner += static_cast<std::uint32_t>(level.vertices.size());
    if ((mesh.flags & TRUEARC_MESH_CLOCKWISE) != 0) std::swap(face.corners[1], face.corners[2]);
    piece.faces.push_back(face);
  }
  return piece;
}

void make_movable(Mesh& level, ObjectId object, ObjectId mover) {
  for (const ObjectId id : {object, mover}) {
    if (raw(id) >= level.objects.size())
      fail(TRUEARC_NOT_FOUND, "there is no object " + std::to_string(raw(id)));
  }
  const std::optional<ObjectId> present = level.mover_of(object);
  if (present == mover) return;
  require(!present, "'object' is part of another mover already");
  const auto is_mover = [](const MovableObject& each) { return each.object == each.mover; };
  if (mover != object) {
    require(level.mover_of(mover) == mover, "'mover' must be a mover of its own first");
  } else if (std::cmp_equal(std::ranges::count_if(level.movable, is_mover), kMaxMovers)) {
    fail(TRUEARC_FULL, "a level has at most 4,096 movers");
  }
  level.movable.insert(std::ranges::lower_bound(level.movable, object, {}, &MovableObject::object),
                       {object, mover});
}

void set_keys(Weapon& weapon, const FieldValues& values) {
  Weapon changed = make_weapon(weapon.name, values);
  changed.user = std::move(weapon.user);
  weapon = std::move(changed);
}

}  // namespace
}  // namespace truearc::capi

using namespace truearc::capi;

truearc_status truearc_builder_create(const truearc_game* base, truearc_builder** builder) {
  return create(builder, [&] {
    if (base == nullptr) return std::make_unique<truearc_builder>();
    const truearc::Game& game = game_of(base);
    return std::make_unique<truearc_builder>(truearc_builder{{.tick_rate = game.tick_rate,
                                                              .rules = game.rules,
                                                              .player = game.player,
                                                              .spawns = game.spawns,
                                                              .other_bodies = game.other_bodies,
                                                              .server_table = game.server_table},
                                                             game.world.mesh(),
                                                             game.world.materials()});
  });
}

void truearc_builder_destroy(truearc_builder* builder) { delete builder; }

truearc_status truearc_builder_set_air(truearc_builder* builder, const truearc_air* air) {
  return guarded(
      [&] { pointee(builder, "builder").game.rules.air = checked_air(read_struct(air, "air")); });
}

truearc_status truearc_builder_set_friendly_fire(truearc_builder* builder, int32_t rule) {
  static_assert(TRUEARC_FRIENDLY_FIRE_BLOCK == raw(truearc::FriendlyFire::kBlock));
  return guarded([&] {
    in_range("rule", rule, TRUEARC_FRIENDLY_FIRE_PASS, TRUEARC_FRIENDLY_FIRE_BLOCK);
    pointee(builder, "builder").game.rules.friendly_fire = static_cast<truearc::FriendlyFire>(rule);
  });
}

truearc_status truearc_builder_add_material(truearc_builder* builder, const char* name,
                                            const truearc_material* material, uint32_t* id) {
  return guarded([&] {
    auto& materials = pointee(builder, "builder").materials;
    std::string text = fresh_name(name, materials, truearc::kMaxMaterials);
    append_to(materials, checked_material(std::move(text), read_struct(material, "material")), id);
  });
}

truearc_status truearc_builder_add_weapon(truearc_builder* builder, const char* name,
                                          const truearc_weapon* weapon, uint32_t* id) {
  return guarded([&] {
    auto& weapons = pointee(builder, "builder").game.rules.weapons;
    std::string text = fresh_name(name, weapons, truearc::kMaxWeapons);
    append_to(weapons, checked_weapon(std::move(text), read_struct(weapon, "weapon")), id);
  });
}

truearc_status truearc_builder_set_weapon_key(truearc_builder* builder, uint32_t id,
                                              const char* key, double value) {
  return guarded([&] {
    truearc::Rules& rules = pointee(builder, "builder").game.rules;
    truearc::Weapon& weapon = rules.weapons[raw(checked_weapon(rules, id))];
    truearc::FieldValues values = values_of(weapon);
    values.emplace_back(text_of(key, "key"), value);
    set_keys(weapon, values);
  });
}

truearc_status truearc_builder_set_weapon_user(truearc_builder* builder, uint32_t id,
                                               const char* json) {
  return guarded([&] {
    truearc::Rules& rules = pointee(builder, "builder").game.rules;
    const std::string_view text = text_of(json, "json");
    require(text.size() <= truearc::kMaxUserBytes, "'json' has more than 4,096 bytes");
    rules.weapons[raw(checked_weapon(rules, id))].user = text;
  });
}

truearc_status truearc_builder_set_drag_curve(truearc_builder* builder, uint32_t id, int32_t drag,
                                              const truearc_mach_point* points, size_t count) {
  return guarded([&] {
    truearc::Rules& rules = pointee(builder, "builder").game.rules;
    truearc::Weapon& weapon = rules.weapons[raw(checked_weapon(rules, id))];
    in_range("drag", drag, TRUEARC_DRAG_G1, TRUEARC_DRAG_TABLE);
    in_range("count", static_cast<double>(count), 1, truearc::kMaxDragCurvePoints);
    truearc::Weapon changed = weapon;
    changed.drag = static_cast<truearc::Drag>(drag);
    changed.bc = 0;
    changed.drag_curve.clear();
    for (const auto& [mach, value] : span_of(points, count, "points"))
      changed.drag_curve.push_back({mach, value});
    set_keys(weapon, values_of(changed));
  });
}

truearc_status truearc_builder_set_material_key(truearc_builder* builder, uint32_t id,
                                                const char* key, double value) {
  return guarded([&] {
    auto& materials = pointee(builder, "builder").materials;
    if (id >= materials.size())
      fail(TRUEARC_NOT_FOUND, "there is no material " + std::to_string(id));
    truearc::FieldValues values = values_of(materials[id]);
    values.emplace_back(text_of(key, "key"), value);
    materials[id] = truearc::make_material(materials[id].name, values);
  });
}

truearc_status truearc_builder_add_mesh(truearc_builder* builder, const char* name,
                                        const truearc_mesh* mesh, uint32_t* object) {
  return guarded([&] {
    truearc::Mesh& level = pointee(builder, "builder").mesh;
    const truearc::Mesh piece = read_mesh(*builder, read_struct(mesh, "mesh"));
    append_to(level.objects, object_name(name), object);
    extend(level.vertices, piece.vertices);
    extend(level.surfaces, piece.surfaces);
    extend(level.faces, piece.faces);
  });
}

truearc_status truearc_builder_add_box(truearc_builder* builder, const char* name,
                                       const truearc_vec3* min, const truearc_vec3* max,
                                       uint32_t material, uint32_t* object) {
  return guarded([&] {
    truearc::Mesh& level = pointee(builder, "builder").mesh;
    const truearc::Bounds box{checked_vector("min", pointee(min, "min"), truearc::kMaxCoordinate),
                              checked_vector("max", pointee(max, "max"), truearc::kMaxCoordinate)};
    require(min->x < max->x && min->y < max->y && min->z < max->z,
            "'max' must be above 'min' on every axis");
    require_capacity(level, 8, 12);
    level.add_box(object_name(name), box, known_material(*builder, material));
    set_if_wanted(object, static_cast<uint32_t>(level.objects.size() - 1));
  });
}

truearc_status truearc_builder_set_movable(truearc_builder* builder, uint32_t object,
                                           uint32_t mover) {
  return guarded([&] {
    make_movable(pointee(builder, "builder").mesh, truearc::ObjectId{object},
                 truearc::ObjectId{mover});
  });
}

truearc_status truearc_builder_build(const truearc_builder* builder, truearc_game** game) {
  return create(game, [&] {
    truearc::Game built = pointee(builder, "builder").game;
    truearc::check_together(built.rules.weapons);
    built.world = truearc::World(builder->mesh, builder->materials);
    return handle_of(std::move(built));
  });
}

truearc_status truearc_game_weapon(const truearc_game* game, uint32_t id, truearc_weapon* weapon,
                                   size_t weapon_size) {
  return guarded([&] {
    const truearc::Rules& rules = game_of(game).rules;
    truearc_weapon ours = to_c(rules.weapon(checked_weapon(rules, id)));
    ours.size = weapon_size;
    write_struct(ours, weapon, weapon_size, "weapon");
  });
}

truearc_status truearc_game_weapon_key(const truearc_game* game, uint32_t id, const char* key,
                                       double* value) {
  return guarded([&] {
    const truearc::Rules& rules = game_of(game).rules;
    const std::span fields = truearc::weapon_fields();
    const auto field =
        std::ranges::find(fields, text_of(key, "key"), &truearc::Field<truearc::Weapon>::key);
    require(field != fields.end(), "'" + std::string(key) + "' is no key of a weapon");
    pointee(value, "value") = field->access.get(rules.weapon(checked_weapon(rules, id)));
  });
}

const char* truearc_game_weapon_user(const truearc_game* game, uint32_t id) {
  if (id >= truearc_game_count(game, TRUEARC_WEAPONS)) return nullptr;
  return game_of(game).rules.weapons[id].user.c_str();
}
