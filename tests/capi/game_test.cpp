#include <cmath>
#include <fstream>
#include <iterator>

#include "sim/math/hash.hpp"
#include "tests/capi/support.hpp"

namespace truearc::game_test {
namespace {

std::array<std::uint64_t, 2> hashes_of(const truearc_game* game) {
  std::uint64_t rules = 0;
  std::uint64_t level = 0;
  ok(truearc_game_hashes(game, &rules, &level));
  return {rules, level};
}

/// Pine and a rifle, in a builder that has no level yet.
struct Workshop {
  Workshop() {
    truearc_material pine = truearc_default_material();
    pine.density = 500;
    pine.strength = 5e7;
    ok(truearc_builder_add_material(builder.get(), "pine", &pine, nullptr));
    rifle.mass = 0.0095;
    rifle.impulse = 7.9;
    rifle.diameter = 0.00782;
    ok(truearc_builder_add_weapon(builder.get(), "rifle", &rifle, nullptr));
  }

  [[nodiscard]] CEvents fire() const {
    truearc_shot shot = truearc_default_shot();
    shot.direction = {1, 0, 0};
    return CMatch(make<truearc_game>(truearc_builder_build, builder.get()).get()).play(shot);
  }

  Owned<truearc_builder> builder = make<truearc_builder>(truearc_builder_create, nullptr);
  truearc_weapon rifle = truearc_default_weapon();
};

/// One triangle that faces the origin, with an engine's other attributes between its vertices.
struct Shard {
  Shard() {
    mesh.vertices = vertices.data();
    mesh.vertex_stride = 4 * sizeof(float);
    mesh.vertex_count = 3;
    mesh.corners = corners.data();
    mesh.triangle_count = 1;
  }

  std::array<float, 12> vertices{5, -1, -1, NAN, 5, -1, 1, NAN, 5, 1, 0, NAN};
  std::array<std::uint32_t, 3> corners{0, 1, 2};
  truearc_mesh mesh = truearc_default_mesh();
};

TEST(CGame, TheHeadersDefaultsAreTheGameFiles) {
  const Workshop workshop;
  const truearc_vec3 min{10, -5, -5};
  const truearc_vec3 max{10.1, 5, 5};
  const truearc_air air = truearc_default_air();
  ok(truearc_builder_set_air(workshop.builder.get(), &air));
  ok(truearc_builder_add_box(workshop.builder.get(), "wall", &min, &max, 0, nullptr));

  const auto parsed = make<truearc_game>(truearc_game_parse, R"(
      world.box = [{ min = [10, -5, -5], max = [10.1, 5, 5], material = "pine" }]
      material.pine = { density = 500, strength = 5e7 }
      weapon.rifle = { mass = 0.0095, impulse = 7.9, diameter = 0.00782 })",
                                         "wall.toml", nullptr);
  truearc_weapon read{};
  ok(truearc_game_weapon(parsed.get(), 0, &read, sizeof read));
  EXPECT_EQ(std::memcmp(&read, &workshop.rifle, sizeof read), 0);

  truearc_shot shot = truearc_default_shot();
  shot.direction = {1, 0, 0};
  const CEvents built = workshop.fire();
  EXPECT_EQ(story_of(built), "launch enter exit expire ");
  EXPECT_EQ(CMatch(parsed.get()).play(shot), built);
}

TEST(CGame, ABuilderGivesTheLongRangeGameThatAFileDoes) {
  const Workshop workshop;
  truearc_builder* const builder = workshop.builder.get();
  truearc_air air = truearc_default_air();
  air.humidity = 0.5;
  air.atmosphere = TRUEARC_ATMOSPHERE_STANDARD;
  air.has_latitude = 1;
  air.latitude = 45;
  ok(truearc_builder_set_air(builder, &air));
  ok(truearc_builder_set_weapon_key(builder, 0, "length", 0.03));
  ok(truearc_builder_set_weapon_key(builder, 0, "twist", 0.3));
  std::array<truearc_mach_point, 2> points{{{2, 0.3}, {1, 0.4}}};
  ok(truearc_builder_set_drag_curve(builder, 0, TRUEARC_DRAG_TABLE, points.data(), 2));
  points[0].mach = 1;
  EXPECT_TRUE(refused(truearc_builder_set_drag_curve(builder, 0, TRUEARC_DRAG_G7, points.data(), 2),
                      TRUEARC_BAD_ARGUMENT, "two points at one Mach"));

  const auto parsed = make<truearc_game>(truearc_game_parse, R"(
      air = { humidity = 0.5, atmosphere = "standard", latitude = 45 }
      [weapon.rifle]
      mass = 0.0095
      impulse = 7.9
      diameter = 0.00782
      twist = 0.3
      length = 0.03
      drag = "table"
      cd_table = [[1, 0.4], [2, 0.3]])",
                                         "far.toml", nullptr);
  truearc_shot shot = truearc_default_shot();
  shot.direction = {1, 0, 0};
  EXPECT_EQ(CMatch(parsed.get()).play(shot), workshop.fire());
  EXPECT_GT(workshop.fire().back().position.z, 1);
}

TEST(CGame, WindingDecidesWhichSideIsTheFront) {
  const auto ending_with = [](std::uint32_t flags) {
    const Workshop workshop;
    Shard shard;
    shard.mesh.flags = flags;
    ok(truearc_builder_add_mesh(workshop.builder.get(), "shard", &shard.mesh, nullptr));
    return workshop.fire().back().reason;
  };
  EXPECT_EQ(ending_with(0), TRUEARC_STOP_EMBEDDED);
  EXPECT_EQ(ending_with(TRUEARC_MESH_CLOCKWISE), TRUEARC_STOP_BACKFACE);
}

TEST(CGame, AConvexHullIsASolidUnlessItsPointsAreFlat) {
  const Workshop workshop;
  std::vector<truearc_vec3> points{{5, -9, -9}, {5, -9, 9}, {5, 9, 0}, {5, 0, 0}, {5.05, 0, 0}};
  truearc_mesh mesh = truearc_default_mesh();
  mesh.flags = TRUEARC_MESH_DOUBLES | TRUEARC_MESH_CLOCKWISE | TRUEARC_MESH_CONVEX_HULL;
  mesh.vertices = points.data();
  mesh.vertex_count = 4;
  EXPECT_TRUE(refused(truearc_builder_add_mesh(workshop.builder.get(), "flat", &mesh, nullptr),
                      TRUEARC_BAD_ARGUMENT, "one plane"));
  mesh.vertex_count = 5;
  ok(truearc_builder_add_mesh(workshop.builder.get(), "hull", &mesh, nullptr));
  EXPECT_EQ(story_of(workshop.fire()), "launch enter exit expire ");
}

TEST(CGame, ARefusedPieceLeavesTheBuilderAsItWas) {
  Workshop workshop;
  truearc_builder* builder = workshop.builder.get();
  const auto add = [&](auto change) {
    Shard shard;
    change(shard);
    return truearc_builder_add_mesh(builder, "shard", &shard.mesh, nullptr);
  };
  constexpr truearc_status kBad = TRUEARC_BAD_ARGUMENT;
  EXPECT_TRUE(refused(add([](Shard& s) { s.corners[2] = 3; }), kBad, "triangle 0 lacks a vertex"));
  EXPECT_TRUE(refused(add([](Shard& s) { s.mesh.vertex_stride = 0; }), kBad, "vertex 1"));
  EXPECT_TRUE(refused(add([](Shard& s) { s.mesh.material = 1; }), TRUEARC_NOT_FOUND, "material 1"));
  EXPECT_TRUE(refused(add([](Shard& s) { s.mesh.triangle_count = UINT32_MAX; }), TRUEARC_FULL,
                      "30 million"));

  truearc_weapon& rifle = workshop.rifle;
  EXPECT_TRUE(
      refused(truearc_builder_add_weapon(builder, "rifle", &rifle, nullptr), kBad, "taken"));
  rifle.mass = -1;
  EXPECT_TRUE(refused(truearc_builder_add_weapon(builder, "other", &rifle, nullptr), kBad,
                      "'mass' must be from 1e-09 to 1e+06, not -1"));
  EXPECT_EQ(story_of(workshop.fire()), "launch expire ");
}

TEST(CGame, ABuilderCarriesOnFromALoadedGame) {
  const auto builder = make<truearc_builder>(truearc_builder_create, the_range());
  EXPECT_EQ(hashes_of(make<truearc_game>(truearc_builder_build, builder.get()).get()),
            hashes_of(the_range()));

  const truearc_vec3 min{5, 0, 0};
  const truearc_vec3 max{6, 3, 6};
  std::uint32_t block = 0;
  ok(truearc_builder_add_box(builder.get(), "block", &min, &max, id_of(TRUEARC_MATERIALS, "steel"),
                             &block));
  const auto game = make<truearc_game>(truearc_builder_build, builder.get());
  EXPECT_EQ(CMatch(game.get()).play(shot_of("762")).back().object, block);
  EXPECT_STREQ(truearc_game_name(game.get(), TRUEARC_OBJECTS, block), "block");
  EXPECT_EQ(truearc_game_name(game.get(), TRUEARC_OBJECTS, block + 1), nullptr);
}

TEST(CGame, ABakedGameIsTheSameGame) {
  const std::vector<char> baked = bytes_from(truearc_game_bake, the_range());
  const auto game = make<truearc_game>(truearc_game_unbake, baked.data(), baked.size());
  EXPECT_EQ(hashes_of(game.get()), hashes_of(the_range()));
  EXPECT_EQ(bytes_from(truearc_game_bake, game.get()), baked);
  EXPECT_EQ(id_of(TRUEARC_PARTS, "chest", game.get()), id_of(TRUEARC_PARTS, "chest"));
}

TEST(CGame, ABakeKeepsTheNewerKeysAndTellsOfPieces) {
  const char* const text = R"(
    world = { mesh = "level.obj", absent = ["shed"] }
    material.glass = { preset = "glass", breaks_at = 20 }
    material.brick = { preset = "brick", breaks_at = 1e6, breaks = "object" }
    weapon.a = { preset = "rocket", thrust_along = "velocity", navigation = 3, min_power = 0.5 }
    weapon.b = { preset = "rocket", guidance = "pursuit", lifetime = 10 })";
  const auto path = std::filesystem::path(range_file()).parent_path() / "../tests/released/x.toml";
  const auto loaded = make<truearc_game>(truearc_game_parse, text, path.c_str(), nullptr);
  const std::vector<char> baked = bytes_from(truearc_game_bake, loaded.get());
  const auto game = make<truearc_game>(truearc_game_unbake, baked.data(), baked.size());
  EXPECT_EQ(hashes_of(game.get()), hashes_of(loaded.get()));

  std::array<truearc_weapon, 2> weapons{};
  for (const std::uint32_t id : {0, 1})
    ok(truearc_game_weapon(game.get(), id, &weapons[id], sizeof weapons[id]));
  EXPECT_EQ(weapons[0].thrust_along, TRUEARC_THRUST_ALONG_VELOCITY);
  EXPECT_EQ(weapons[0].navigation, 3);
  EXPECT_EQ(weapons[0].is_lifetime_stated, 0);
  EXPECT_EQ(weapons[1].guidance, TRUEARC_GUIDANCE_PURSUIT);
  EXPECT_EQ(weapons[1].is_lifetime_stated, 1);

  ASSERT_EQ(truearc_game_count(game.get(), TRUEARC_OBJECTS), 5);
  truearc_object_info pane{};
  ok(truearc_game_object(game.get(), 3, &pane, sizeof pane));
  EXPECT_EQ(pane.whole, id_of(TRUEARC_OBJECTS, "shed", game.get()));
  EXPECT_TRUE(pane.starts_absent != 0 && pane.min.z == 2 && pane.max.x == 10.005);
  EXPECT_TRUE(refused(truearc_game_object(game.get(), 5, &pane, sizeof pane), TRUEARC_NOT_FOUND,
                      "no object 5"));

  truearc_aim aim = truearc_default_aim();
  aim.at = {0, 0, -50};
  aim.power = 0.4;
  EXPECT_TRUE(refused(truearc_game_aim(game.get(), &aim), TRUEARC_BAD_ARGUMENT, "'power'"));
}

TEST(CGame, AWeaponsKeysAreSetAndReadByName) {
  const auto builder = make<truearc_builder>(truearc_builder_create, the_range());
  const std::uint32_t id = id_of(TRUEARC_WEAPONS, "762");
  const auto set = [&](const char* key, double value) {
    return truearc_builder_set_weapon_key(builder.get(), id, key, value);
  };
  EXPECT_TRUE(refused(set("cookable", 1), TRUEARC_BAD_ARGUMENT, "'cookable' needs a 'fuse'"));
  EXPECT_TRUE(refused(set("pellets", 2.5), TRUEARC_BAD_ARGUMENT, "whole number"));
  EXPECT_TRUE(refused(set("drag", 6), TRUEARC_BAD_ARGUMENT, "'drag' must be from 0 to 5"));
  EXPECT_TRUE(refused(set("mass", NAN), TRUEARC_BAD_ARGUMENT, "'mass' must be from"));
  EXPECT_TRUE(refused(set("mas", 1), TRUEARC_BAD_ARGUMENT, "'mas'"));
  ok(set("fuse", 2));
  ok(set("cookable", 1));

  const auto built = make<truearc_game>(truearc_builder_build, builder.get());
  const std::vector<char> baked = bytes_from(truearc_game_bake, built.get());
  const auto game = make<truearc_game>(truearc_game_unbake, baked.data(), baked.size());
  for (const auto& [key, expected] : {std::pair("fuse", 2.0), {"cookable", 1}, {"pellets", 1}}) {
    double value = 0;
    ok(truearc_game_weapon_key(game.get(), id, key, &value));
    EXPECT_EQ(value, expected) << key;
  }
  EXPECT_NE(hashes_of(game.get()), hashes_of(the_range()));
}

// Every version must open this one. Never remake it: add another beside it.
TEST(CGame, TheFirstBakedFormatStillOpens) {
  std::ifstream file(
      std::filesystem::path(range_file()).parent_path() / "../tests/pinned/format-1.baked",
      std::ios::binary);
  const std::vector<char> baked(std::istreambuf_iterator<char>(file), {});
  const auto game = make<truearc_game>(truearc_game_unbake, baked.data(), baked.size());
  truearc_shot shot = shot_of("762");
  shot.weapon = id_of(TRUEARC_WEAPONS, "762", game.get());
  EXPECT_EQ(story_of(CMatch(game.get()).play(shot)), "launch enter exit enter exit enter stop ");
}

TEST(CGame, ADamagedBakeIsRefused) {
  const std::vector<char> baked = bytes_from(truearc_game_bake, the_range());
  truearc_game* game = nullptr;
  for (std::size_t at = 0; at < baked.size(); at += 61) {
    std::vector<char> changed = baked;
    changed[at] ^= 1;
    EXPECT_EQ(truearc_game_unbake(changed.data(), changed.size(), &game), TRUEARC_BAD_DATA) << at;
    EXPECT_EQ(truearc_game_unbake(baked.data(), at, &game), TRUEARC_BAD_DATA) << at;
  }
  EXPECT_TRUE(refused(truearc_game_unbake("TAGAME03........", 16, &game), TRUEARC_BAD_DATA,
                      "a newer TrueArc"));
}

TEST(CGame, ABakeWithAGoodChecksumIsStillChecked) {
  const std::vector<char> baked = bytes_from(truearc_game_bake, the_range());
  const std::size_t sealed = baked.size() - sizeof(std::uint64_t);
  int refusals = 0;
  for (std::size_t at = 0; at < sealed; at += 29) {
    std::vector<char> changed = baked;
    changed[at] = static_cast<char>(~changed[at]);
    const std::uint64_t checksum = hash_bytes(std::as_bytes(std::span(changed).first(sealed)));
    std::memcpy(&changed[sealed], &checksum, sizeof checksum);
    truearc_game* game = nullptr;
    const truearc_status status = truearc_game_unbake(changed.data(), changed.size(), &game);
    EXPECT_EQ(status, game == nullptr ? TRUEARC_BAD_DATA : TRUEARC_OK) << at;
    refusals += game == nullptr ? 1 : 0;
    truearc_game_destroy(game);
  }
  EXPECT_GT(refusals, 100);
}

TEST(CGame, ABadFileIsRefusedWithItsPlace) {
  truearc_game* game = nullptr;
  EXPECT_TRUE(
      refused(truearc_game_load("no-such.toml", nullptr, &game), TRUEARC_BAD_DATA, "no-such.toml"));
  EXPECT_TRUE(refused(truearc_game_parse("[air]\nwnid = 1", "mine.toml", nullptr, &game),
                      TRUEARC_BAD_DATA, "mine.toml:2"));
  EXPECT_EQ(game, nullptr);
  std::uint32_t id = 0;
  EXPECT_TRUE(refused(truearc_game_find(the_range(), TRUEARC_WEAPONS, "laser", &id),
                      TRUEARC_NOT_FOUND, "no weapon named 'laser'"));
}

}  // namespace
}  // namespace truearc::game_test
