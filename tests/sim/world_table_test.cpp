// How `[world]` and `[material]` choose a level's objects by name, and what a format 1 save knows
// the level by.

#include "sim/load/game_file.hpp"
#include "sim/match/game.hpp"
#include "tests/support/gltf_draft.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tests/support/testing.hpp"

namespace truearc::world_table_test {
namespace {

using Names = std::vector<std::string>;

constexpr std::string_view kBox = "[[world.box]]\nmin = [0, 0, 0]\nmax = [1, 1, 1]\n";

class WorldTable : public testing::Test {
 protected:
  /// Each statement is followed by a triangle.
  void use_obj(const Names& statements) {
    std::string text = "v 0 0 0\nv 2 0 0\nv 2 2 0\nusemtl atlas\n";
    for (const std::string& statement : statements) text += statement + "\nf 1 2 3\n";
    mesh_key = "mesh = 'a.obj'\n";
    folder.write("a.obj", text);
  }

  void use_gltf(const GltfDraft& draft) {
    mesh_key = "mesh = 'a.glb'\n";
    folder.write("a.glb", draft.glb());
  }

  // NOLINTNEXTLINE(*-nodiscard)
  LoadedGame load(std::string_view keys) const {
    const std::string text = fmt::format("[world]\n{}{}", mesh_key, keys);
    return load_game(folder.write("game.toml", text));
  }

  [[nodiscard]] Names objects(std::string_view keys) const {
    return load(keys).game.world.mesh().objects;
  }

  [[nodiscard]] Names materials(std::string_view keys) const {
    const World world = load(keys).game.world;
    Names names;
    for (const Surface& surface : world.mesh().surfaces) {
      names.push_back(world.material(surface.material).name);
    }
    return names;
  }

  [[nodiscard]] Names absent(std::string_view keys) const {
    const Mesh mesh = load(keys).game.world.mesh();
    Names names;
    for (const ObjectId id : mesh.absent) names.push_back(mesh.objects[raw(id)]);
    return names;
  }

  ScratchFolder folder;
  std::string mesh_key;
};

TEST(CollisionNames, AreThoseOfTheEnginesImporters) {
  for (const char* name :
       {"Wall-col", "Wall_COL", "Wall$col", "Wall-col.001", "Wall-col_2", "Wall-col 3",
        "a-colonly.001", "a_convcol", "a-ConvColOnly7", "a$col_b"}) {
    EXPECT_TRUE(is_collision_node(Engine::kGodot, name)) << name;
  }
  for (const char* name :
       {"col", "Protocol", "Wall-color", "Wall-col-old", "Wall.col", "", "001"}) {
    EXPECT_FALSE(is_collision_node(Engine::kGodot, name)) << name;
  }
  for (const char* name : {"UBX_a", "UCP_a_01", "USP_a.001", "ucx_a"}) {
    EXPECT_TRUE(is_collision_node(Engine::kUnreal, name)) << name;
  }
  for (const char* name : {"UCX", "UCXa", "a_UCX_b", "a-col"}) {
    EXPECT_FALSE(is_collision_node(Engine::kUnreal, name)) << name;
  }
}

TEST_F(WorldTable, IncludeAddsToCollisionAndExcludeTakesFromIt) {
  use_obj({"g Mesh1 Pit-col", "o Wall", "o Wall-col.001", "g part", "o UCX_Wall_00", "o Ground"});
  EXPECT_EQ(objects("collision = 'Godot'"), (Names{"Mesh1 Pit-col", "Wall-col.001", "part"}));
  EXPECT_EQ(objects("collision = 'godot'\nexclude = ['Wall*']"), Names{"Mesh1 Pit-col"});
  EXPECT_EQ(objects("collision = 'unreal'\ninclude = ['Ground']"),
            (Names{"UCX_Wall_00", "Ground"}));
}

TEST_F(WorldTable, APlayerStandsOnEachSpawnNodeThatIsNoGroup) {
  GltfDraft draft;
  const std::size_t group = draft.add_node(R"({"name": "Spawns", "translation": [100, 0, 0]})");
  draft.add_node(R"({"name": "Spawn.001", "translation": [0, 0, 200]})", group);
  draft.add_node(R"({"name": "spawn_b", "translation": [0, 300, 0]})", group);
  use_gltf(draft);
  const LoadedGame loaded = load(
      "scale = 0.01\nup = 'z'\ninclude = ['rock']\nspawns = [[7, 7, 7]]\nspawn_nodes = ['Spawn*', "
      "'Start']");
  EXPECT_EQ(loaded.game.spawns, (std::vector<Vec3>{{7, 7, 7}, {1, 3.6, 0}, {1, 1.6, -3}}));
  EXPECT_TRUE(mentions(loaded.warnings.back(), "'Start'"));
  use_obj({"o Spawn"});
  EXPECT_TRUE(mentions(error_of([&] { load("spawn_nodes = ['Spawn']"); }), "needs a glTF level"));
}

TEST_F(WorldTable, GodotsMarkIsForOneNodeOrOneMesh) {
  GltfDraft draft;
  const std::size_t wall = draft.add_node(R"({"name": "Wall-col"})");
  draft.add_node(R"({"mesh": 0})", wall);
  draft.add_node(R"({"name": "Poster", "mesh": 0})", wall);
  draft.add_node(R"({"name": "Old-col", "mesh": 0})", draft.add_node(R"({"name": "a-noimp"})"));
  use_gltf(draft);
  EXPECT_EQ(objects("collision = 'godot'"), Names{"node3"});
  draft.document["meshes"][0]["name"] = "Cube-col";
  use_gltf(draft);
  EXPECT_EQ(objects("collision = 'godot'"), (Names{"rock", "node3", "Poster"}));
}

TEST_F(WorldTable, EachMistakeIsNamed) {
  EXPECT_TRUE(mentions(error_of([&] { load("collision = 'godot'"); }), "needs 'mesh'"));
  use_obj({});
  EXPECT_TRUE(mentions(error_of([&] { load("collision = 'godot'"); }), "has no triangles at all"));
  use_obj({"o Wall"});
  for (const auto& mistake : std::vector<std::pair<const char*, const char*>>{
           {"collision = 'godot'", "no triangles in a node that is named as Godot's collision"},
           {"collision = 'unreal'", "beginning with UBX_, UCP_, USP_ or UCX_"},
           {"collision = 'unity'", "one of: godot, unreal"},
           {"[material.a]\nbreaks = 'all'", "one of: piece, object"}}) {
    EXPECT_TRUE(mentions(error_of([&] { load(mistake.first); }), mistake.second));
  }
  const Names warnings = load("absent = ['Bridge']\n[material.atlas]\nobjects = ['Wal']").warnings;
  ASSERT_EQ(warnings.size(), 2);
  EXPECT_TRUE(mentions(warnings[0], "'Wal' in 'objects' matches no name"));
  EXPECT_TRUE(mentions(warnings[1], "'Bridge' in 'absent' matches no name"));
}

TEST_F(WorldTable, AGroupHasEveryNameOnItsLineAndAnObjectOne) {
  use_obj({"g Mesh1\tTrees Model", "g Mesh2 Shed Model", "o Two Trees"});
  EXPECT_EQ(objects("exclude = ['Trees']"), (Names{"Mesh2 Shed Model", "Two Trees"}));
  EXPECT_EQ(objects("include = ['Mesh2 Shed *']"), Names{"Mesh2 Shed Model"});
  EXPECT_EQ(absent("absent = ['shed']"), Names{"Mesh2 Shed Model"});
  EXPECT_EQ(load("unchecked = ['Model']").checked_objects, std::vector{ObjectId{2}});
  EXPECT_EQ(materials("[material.pine]\nobjects = ['Shed']"),
            (Names{"unmatched", "pine", "unmatched"}));
}

TEST_F(WorldTable, HiddenAndAbsentObjectsAreLoadedButSwitchedOff) {
  GltfDraft draft;
  const std::size_t ruin = draft.add_node(
      R"({"name": "Ruin", "mesh": 0, "extensions": {"KHR_node_visibility": {"visible": false}}})");
  draft.add_node(
      R"({"name": "Dust", "mesh": 0, "extensions": {"KHR_node_visibility": {"visible": true}}})",
      ruin);
  draft.add_node(R"({"name": "Shown", "mesh": 0, "extensions": {"KHR_node_visibility": {}}})");
  draft.document["extensionsRequired"] = {"KHR_node_visibility"};
  use_gltf(draft);
  folder.write("a.raw", std::string(8, '\0'));
  EXPECT_EQ(objects("").size(), 4);
  EXPECT_EQ(absent(""), (Names{"Ruin", "Dust"}));
  EXPECT_EQ(absent("absent = ['parent']"), (Names{"rock", "Ruin", "Dust", "Shown"}));
  EXPECT_EQ(absent(fmt::format("absent = ['terr*', 'box1', 'Dust', 'rock']\n{0}{0}"
                               "[[world.terrain]]\nheightmap = 'a.raw'\nsize = [1, 1, 1]",
                               kBox)),
            (Names{"rock", "Ruin", "Dust", "box1", "terrain"}));
  EXPECT_FALSE(load("").game.format_1_level);
}

TEST_F(WorldTable, TheNearestNameInObjectsWinsOverMatchButNotOverABoxsOwnMaterial) {
  use_obj({"o Tower", "o House", "g Window1", "g Door"});
  const std::string keys = fmt::format(
      "{0}name = 'Window2'\n{0}name = 'Window3'\nmaterial = 'stone'\n"
      "[material.stone]\nmatch = ['atlas']\n[material.brick]\nobjects = ['House']\n"
      "[material.glass]\nobjects = ['window*']\nbreaks = 'Object'",
      kBox);
  EXPECT_EQ(materials(keys), (Names{"stone", "brick", "glass", "brick", "glass", "stone"}));
  const LoadedGame loaded = load(keys);
  EXPECT_EQ(loaded.warnings, Names{});
  EXPECT_EQ(loaded.game.world.materials()[1].breaks, Breaks::kPiece);
  EXPECT_EQ(loaded.game.world.materials()[2].breaks, Breaks::kObject);
}

/// Each hash is what `truearc_game_hashes` gave for the same files in the release of format 1.
class Format1 : public WorldTable {
 protected:
  void expect_earlier(std::string_view keys, std::uint64_t hash, const Names& names) const {
    const Game game = load(keys).game;
    ASSERT_TRUE(game.format_1_level);
    EXPECT_EQ(game.format_1_level->hash, hash);
    EXPECT_EQ(game.format_1_level->objects, names);
  }

  void expect_unchanged(std::string_view keys, std::uint64_t hash) const {
    const Game game = load(keys).game;
    EXPECT_FALSE(game.format_1_level);
    EXPECT_EQ(fingerprint_of(game).level, hash);
  }
};

TEST_F(Format1, AGroupOfSeveralNamesMattersOnlyIfAPatternMatchesOne) {
  use_obj({"g Mesh1 Trees", "g Mesh2 Shed"});
  expect_earlier("exclude = ['Trees']", 0xe2ab5f0ae77014fb, {"Mesh1 Trees", "Mesh2 Shed"});
  expect_unchanged("exclude = ['*Trees']", 0x21327aa772cdc6c3);
  EXPECT_FALSE(load("include = ['Trees']").game.format_1_level);
}

TEST_F(Format1, ASkinOrAMorphTargetMattersOnlyIfItMovesAVertex) {
  GltfDraft draft;
  draft.primitive()["attributes"]["JOINTS_0"] =
      draft.add_floats("VEC4", 4, {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0});
  draft.primitive()["attributes"]["WEIGHTS_0"] =
      draft.add_floats("VEC4", 4, {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0});
  draft.primitive()["targets"] = {{{"POSITION", 0}}};
  draft.document["skins"] = {{{"joints", {0}}}};
  draft.document["nodes"][1]["skin"] = 0;
  use_gltf(draft);
  expect_unchanged("", 0x196cd1b0c90f96bf);
  draft.document["nodes"][1]["weights"] = {0.5};
  use_gltf(draft);
  expect_earlier("", 0x196cd1b0c90f96bf, {"rock"});
  draft.document["nodes"][1].update({{"weights", {0}}, {"translation", {3, 0, 0}}});
  use_gltf(draft);
  expect_earlier("scale = 2\nup = 'z'\n[material.granite]", 0x75251d15dd45d2c4, {"rock"});
}

TEST_F(Format1, AColliderMovesTheBoxesAlong) {
  GltfDraft draft;
  draft.add_node(
      R"({"name": "wall", "extensions": {"OMI_physics_body": {"collider": {"shape": 0}}}})");
  draft.document["extensions"]["OMI_physics_shape"]["shapes"] = {{{"type", "box"}}};
  use_gltf(draft);
  EXPECT_EQ(objects(kBox), (Names{"rock", "wall", "box0"}));
  expect_earlier(kBox, 0xe43a12e6cf0e9998, {"rock", "box0"});
}

TEST_F(Format1, TransparentPixelsWereGround) {
  const std::string keys = "[[world.terrain]]\nheightmap = 'a.png'\nsize = [1, 1, 1]";
  folder.write("a.png", png_of(2, {10, 9, 20, 0, 30, 9, 40, 9}, {.channels = 2}));
  expect_earlier(keys, 0x9bc84ecbd10a1839, {"terrain"});
  folder.write("a.png", png_of(2, {10, 9, 20, 9, 30, 9, 40, 9}, {.channels = 2}));
  expect_unchanged(keys, 0x9bc84ecbd10a1839);
}

}  // namespace
}  // namespace truearc::world_table_test
