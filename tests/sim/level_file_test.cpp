#include "sim/load/level_file.hpp"

#include <nlohmann/json.hpp>

#include "protocol/transport/crypto.hpp"
#include "sim/load/game_file.hpp"
#include "tests/support/level_samples.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tests/support/testing.hpp"

namespace truearc::level_file_test {
namespace {

using nlohmann::json;

constexpr std::string_view kSquare = "v 0 0 0\nv 2 0 0\nv 2 2 0\nv 0 2 0\n";

MeshSummary obj_summary(const std::string& text) {
  return summarize(parse_obj(text, "a.obj").mesh);
}

TEST(Obj, ReadsTheFormsThatExportersWrite) {
  for (const char* face : {"f 1 2 3 4", "f -4 -3 -2 -1 # quad", "f 1/1/1 2//1 3/3 4\r\n",
                           "vt 0 0\rs off\rf\t1 2 \\\r3 4\r"}) {
    EXPECT_EQ(obj_summary("\xEF\xBB\xBF" + std::string(kSquare) + face).area, 4) << face;
  }
  EXPECT_EQ(obj_summary("v 0 0 0 1 .5 0\nv +2 0 0 1 .5 0\nv 0 2e0 0 1 .5 0\nf 1 2 3").area, 2);
}

TEST(Obj, AConcaveFaceKeepsItsShapeFromAnyFirstCorner) {
  const std::string corners = "v 3 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 3 0 0\nf";
  for (int first = 0; first < 6; ++first) {
    std::string text = corners;
    for (int i = 0; i < 6; ++i) text += fmt::format(" {}", (first + i) % 6 + 1);
    EXPECT_EQ(obj_summary(text).area, 4) << text;
    EXPECT_EQ(obj_summary(text).triangles, 4);
  }
}

TEST(Obj, ObjectsAndMaterialsNeedNoMtlFile) {
  const LevelFile level =
      parse_obj(std::string(kSquare) +
                    "f 1 2 3\no empty\ng front door\nusemtl Old Oak\nf 1 3 4\no b\nf 1 1 2",
                "a.obj");
  EXPECT_EQ(level.mesh.objects, (std::vector<std::string>{"default", "front door", "b"}));
  EXPECT_EQ(level.surface_materials, (std::vector<std::string>{"", "Old Oak", "Old Oak"}));
  EXPECT_EQ(summarize(level.mesh).degenerate, 1);
}

TEST(Obj, LooseEdgesAndPointsAreNoFaces) {
  const Mesh mesh =
      parse_obj(std::string(kSquare) + "o wire\nf 1/1 3/2\nf -1\no wall\nf 1 2 3 4", "a.obj").mesh;
  EXPECT_EQ(summarize(mesh).triangles, 2);
  EXPECT_EQ(mesh.objects, std::vector<std::string>{"wall"});
}

TEST(Obj, EachMistakeIsNamedWithItsLine) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"f 1 2 9", "a.obj:5: vertex index 9"},   {"f 0 1 2", "vertex index 0"},
      {"f -5 1 2", "vertex index -5"},          {"f", "needs 1 to 1024 corners"},
      {"f 1 2 x", "'x' is not a vertex index"}, {"v 2,5 0 0", "use a decimal point"},
      {"v nan 0 0", "not a finite number"},     {"v 1e999 0 0", "not a finite number"},
      {"v 1 2", "three coordinates"},           {"surf 0 1 0 1", "'surf' is not a statement"},
  };
  for (const auto& mistake : mistakes) {
    const auto parse = [&] { parse_obj(std::string(kSquare) + mistake.first, "a.obj"); };
    EXPECT_TRUE(mentions(error_of(parse), mistake.second));
  }
}

using Names = std::vector<std::string>;

LevelOptions keeping(Names include, Names exclude) {
  return {{Patterns(std::move(include)), Patterns(std::move(exclude))}};
}

TEST(Obj, ObjectsAndTheirGroupsAreChosenByName) {
  const std::string text =
      std::string(kSquare) +
      "v 1e9 0 0\no Sky\nf 1 2 5\no UCX_House\ng roof\nf 1 2 3\ng door\nf 1 3 4\n"
      "o House\nf 2 3 4\n";
  const LevelFile level = parse_obj(text, "a.obj", keeping({"ucx_*"}, {"door", "dor"}));
  EXPECT_EQ(level.mesh.objects, Names{"roof"});
  EXPECT_EQ(level.mesh.vertices, (std::vector<Vec3>{{0, 0, 0}, {2, 0, 0}, {2, 2, 0}}));
  ASSERT_EQ(level.warnings.size(), 1);
  EXPECT_TRUE(mentions(level.warnings[0], "'dor' in 'exclude' matches no name"));
  EXPECT_EQ(parse_obj(text, "a.obj", keeping({}, {"sky"})).mesh.objects,
            (Names{"roof", "door", "House"}));
}

TEST(Obj, StopsAtTheFirstFaceBeyondTheLimit) {
  const std::string text = std::string(kSquare) + "f 1 2 3 4\nf 1 2 3\nnonsense";
  EXPECT_EQ(error_of([&] { parse_obj(text, "a.obj", {.max_triangles = 2}); }),
            "a.obj:6: more than 2 triangles");
}

TEST(LevelFile, PathsMayDifferInCaseUnlessThatIsAmbiguous) {
  const ScratchFolder folder;
  std::filesystem::create_directory(folder.path_of("maps"));
  const std::string level = folder.write("maps/Town.obj", "");
  const auto find = [&](const char* written) { return find_file(folder.path_of(""), written); };
  EXPECT_EQ(find(".\\MAPS\\town.OBJ"), level);
  folder.write("maps/TOWN.obj", "");
  EXPECT_EQ(find("Maps/Town.obj"), level);
  EXPECT_TRUE(mentions(error_of([&] { find("maps/town.obj"); }), "'TOWN.obj' or 'Town.obj'"));
  EXPECT_TRUE(mentions(error_of([&] { find("C:\\maps\\a.obj"); }), "Windows drive"));
  EXPECT_TRUE(mentions(error_of([&] { find("maps\town.obj"); }), "single quotes"));
}

TEST(LevelFile, RefusesWhatHoldsNoUsableTriangles) {
  const ScratchFolder folder;
  const auto error_for = [&](std::string_view name, std::string_view text) {
    return error_of([&] { load_level(folder.write(name, text), {}); });
  };
  EXPECT_TRUE(mentions(error_for("a.obj", kSquare), "a.obj: has no triangles"));
  EXPECT_TRUE(
      mentions(error_for("a.obj", "v 0 0 0\nv 1e7 0 0\nv 0 1 0\nf 1 2 3"), "check 'scale'"));
  EXPECT_TRUE(mentions(error_for("a.glb", "version https://git-lfs.github.com/spec/v1\n"), "LFS"));
  EXPECT_TRUE(mentions(error_for("a.glb", ""), "a.glb"));
  EXPECT_TRUE(mentions(error_for("a.FBX", ""), "is FBX, which is not read; export it as glTF"));
  EXPECT_TRUE(mentions(error_for("a.glb", "Kaydara FBX Binary  "), "is FBX"));
  EXPECT_TRUE(mentions(error_for("a.r16", ""), "[[world.terrain]]"));
}

/// A tetrahedron of volume 1/6 with its corner at the origin, for tests to alter.
class Gltf : public testing::Test {
 protected:
  [[nodiscard]] std::string as_text() const {
    json embedded = document;
    embedded["buffers"][0]["uri"] =
        "data:application/octet-stream;base64," + to_base64(std::as_bytes(std::span(buffer)));
    return embedded.dump();
  }

  [[nodiscard]] std::string as_glb() const { return glb_of(document.dump(), buffer); }

  [[nodiscard]] MeshSummary summary() const {
    return summarize(parse_gltf(as_glb(), "a.glb").mesh);
  }

  [[nodiscard]] std::string error() const {
    return error_of([&] { parse_gltf(as_glb(), "a.glb"); });
  }

  void use(const GltfSample& sample) {
    buffer = sample.buffer;
    document = json::parse(sample.document);
  }

  std::string buffer = plain_tetrahedron().buffer;
  json document = json::parse(plain_tetrahedron().document);
};

TEST_F(Gltf, EmbeddedBinaryAndSeparateBuffersGiveTheSameLevel) {
  const ScratchFolder folder;
  folder.write("the rock.bin", buffer);
  json separate = document;
  separate["buffers"][0]["uri"] = "the%20rock.bin";
  for (const std::string& bytes : {as_text(), as_glb(), separate.dump()}) {
    const LevelFile level = load_level(folder.write("level.GLTF", bytes), {});
    EXPECT_DOUBLE_EQ(summarize(level.mesh).volume, 1.0 / 6);
    EXPECT_EQ(level.mesh.objects, std::vector<std::string>{"rock"});
    EXPECT_EQ(level.surface_materials, std::vector<std::string>{"Granite"});
  }
}

TEST_F(Gltf, AGameListsTheBufferFilesOfItsLevelAndItsModels) {
  const ScratchFolder folder;
  std::vector<std::filesystem::path> files;
  for (const std::string name : {"model", "level"}) {
    document["buffers"][0]["uri"] = name + ".bin";
    files.emplace_back(folder.write(name + ".gltf", document.dump()));
    files.emplace_back(folder.write(name + ".bin", buffer));
  }
  const std::string game = folder.write("game.toml", R"(
    world.mesh = "level.gltf"
    body.boulder = { model = "model.gltf", part = [{ name = "rock", mesh = "rock" }] })");
  EXPECT_EQ(load_game(game).files, files);
}

TEST_F(Gltf, AParentsTransformAppliesAfterItsChilds) {
  document["nodes"][0]["rotation"] = {0, 0, std::sqrt(0.5), std::sqrt(0.5)};
  document["nodes"][0]["translation"] = {0, 0, 5};
  document["nodes"][1]["matrix"] = {2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 10, 0, 0, 1};
  EXPECT_TRUE(is_near(summary().bounds.min, {-1, 10, 5}, 1e-12));
  EXPECT_TRUE(is_near(summary().bounds.max, {0, 12, 6}, 1e-12));
}

TEST_F(Gltf, AMirroredSolidStillFacesOutward) {
  document["nodes"][0]["scale"] = {-1, 1, 1};
  EXPECT_DOUBLE_EQ(summary().volume, 1.0 / 6);
}

TEST_F(Gltf, StripsAndFansAreTrianglesAndLinesAreNot) {
  json& primitive = document["meshes"][0]["primitives"][0];
  primitive.erase("indices");
  for (const int mode : {5, 6}) {
    primitive["mode"] = mode;
    EXPECT_EQ(summary().triangles, 2);
  }
  primitive["mode"] = 5;
  EXPECT_DOUBLE_EQ(summary().volume, -1.0 / 6);
  primitive["mode"] = 1;
  EXPECT_EQ(summary().triangles, 0);
}

TEST_F(Gltf, SparseValuesReplaceTheirElements) {
  // Vertex 2, named by the second index, moves onto vertex 1.
  document["accessors"][0]["sparse"] = json::parse(R"({"count": 1,
      "indices": {"bufferView": 1, "byteOffset": 1, "componentType": 5121},
      "values": {"bufferView": 0, "byteOffset": 12}})");
  EXPECT_EQ(summary().bounds.max, (Vec3{1, 0, 1}));
}

TEST_F(Gltf, QuantisedPositionsFollowTheirStride) {
  buffer.replace(0, 16,
                 bytes_of<std::int8_t>({0, 0, 0, 9, 127, 0, 0, 9, 0, -128, 0, 9, 0, 0, 127, 9}));
  document["bufferViews"][0]["byteStride"] = 4;
  document["accessors"][0].update({{"componentType", 5120}, {"normalized", true}});
  EXPECT_EQ(summary().bounds.min, (Vec3{0, -1, 0}));
  EXPECT_EQ(summary().bounds.max, (Vec3{1, 0, 1}));
}

TEST_F(Gltf, InstancesRepeatTheMesh) {
  document["nodes"][1]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] = 0;
  EXPECT_EQ(summary().triangles, 16);
  EXPECT_EQ(summary().bounds.max, (Vec3{2, 2, 2}));
}

TEST_F(Gltf, BufferFilesAreFoundHoweverTheyAreWritten) {
  const ScratchFolder folder;
  std::filesystem::create_directory(folder.path_of("data"));
  for (const auto& [name, uri] : {std::pair{"a+b.bin", "a+b.bin"},
                                  {"100% rock.bin", "100% rock.bin"},
                                  {"c%20d.bin", "c%20d.bin"},
                                  {"data/é.bin", "Data\\%C3%A9.BIN"}}) {
    folder.write(name, buffer);
    document["buffers"][0]["uri"] = uri;
    const std::string path = folder.write("level.gltf", "\xEF\xBB\xBF" + document.dump());
    EXPECT_EQ(load_level(path, {}).mesh.faces.size(), 4) << uri;
  }
  folder.write("data/é.bin", buffer.substr(0, 56));
  EXPECT_TRUE(mentions(error_of([&] { load_level(folder.path_of("level.gltf"), {}); }),
                       "has 56 bytes, not 60"));
}

TEST_F(Gltf, DataMayBeLongerThanItsBuffer) {
  const ScratchFolder folder;
  json separate = document;
  separate["buffers"][0]["uri"] = "a.bin";
  for (const std::size_t size : {61, 62, 63, 4096}) {
    buffer.resize(size);
    folder.write("a.bin", buffer);
    for (const std::string& bytes : {as_text(), as_glb(), separate.dump()}) {
      EXPECT_EQ(load_level(folder.write("a.gltf", bytes), {}).mesh.faces.size(), 4) << size;
    }
  }
  document["bufferViews"][1]["byteLength"] = 13;
  EXPECT_TRUE(mentions(error_of([&] { parse_gltf(as_text(), "a.gltf"); }), "runs past its buffer"));
}

TEST_F(Gltf, WholeNumbersMayBeWrittenAsFloats) {
  for (const GltfSample& sample :
       {plain_tetrahedron(), meshopt_tetrahedron(), draco_tetrahedron(DracoMethod::kSequential)}) {
    use(sample);
    json places = document.flatten();
    for (json& value : places) {
      if (value.is_number()) value = value.get<double>();
    }
    document = places.unflatten();
    ASSERT_TRUE(mentions(document.dump(), "5126.0"));
    EXPECT_DOUBLE_EQ(summary().volume, 1.0 / 6);
  }
}

TEST_F(Gltf, AnEmptySceneIsNamedAsTheCause) {
  const ScratchFolder folder;
  document["nodes"].push_back({{"name", "marker"}});
  document["scenes"].push_back({{"name", "Main"}, {"nodes", {2}}});
  document["scene"] = 1;
  EXPECT_TRUE(mentions(error_of([&] { load_level(folder.write("a.glb", as_glb()), {}); }),
                       "has no triangles in its default scene, 1 'Main'"));
}

TEST_F(Gltf, ALaterVersionIsReadUnlessItSaysThatItMustNotBe) {
  document["asset"] = {{"version", "2.1"}, {"minVersion", "2.0"}};
  EXPECT_EQ(summary().triangles, 4);
  document["asset"]["minVersion"] = "2.1";
  EXPECT_TRUE(mentions(error(), R"(needs glTF "2.1" by its /asset/minVersion)"));
}

TEST_F(Gltf, WhatOnlyTexturesAndAnimationsNeedMayBeBroken) {
  document["buffers"].push_back({{"uri", "animations.bin"}, {"byteLength", 4}});
  document["images"].push_back({{"bufferView", 99}});
  document["animations"] = {{{"channels", {7}}}};
  EXPECT_EQ(summary().triangles, 4);
}

TEST_F(Gltf, ANodeIsChosenByItsOwnNameOrAnAncestors) {
  document["nodes"][0]["children"].push_back(2);
  document["nodes"].push_back({{"name", "rock-colonly"}, {"mesh", 0}});
  const auto kept = [&](Names include, Names exclude) {
    return parse_gltf(as_glb(), "a.glb", keeping(std::move(include), std::move(exclude)))
        .mesh.objects;
  };
  EXPECT_EQ(kept({"*-COLONLY"}, {}), Names{"rock-colonly"});
  EXPECT_EQ(kept({"parent"}, {"*-colonly"}), Names{"rock"});
  EXPECT_EQ(kept({"rock"}, {"parent"}), Names{});
}

TEST_F(Gltf, CompressedMeshesEqualPlainOnes) {
  for (const GltfSample& sample :
       {meshopt_tetrahedron(), draco_tetrahedron(DracoMethod::kSequential),
        draco_tetrahedron(DracoMethod::kEdgebreaker)}) {
    use(sample);
    for (const std::string& bytes : {as_glb(), as_text()}) {
      const LevelFile level = parse_gltf(bytes, "a.glb");
      EXPECT_EQ(level.mesh.faces.size(), 4);
      EXPECT_DOUBLE_EQ(summarize(level.mesh).volume, 1.0 / 6);
      EXPECT_EQ(summarize(level.mesh).bounds.max, (Vec3{1, 1, 1}));
      EXPECT_EQ(level.surface_materials, Names{"Granite"});
    }
  }
}

TEST_F(Gltf, MeshoptDataIsCheckedBeforeItIsUnpacked) {
  const std::vector<std::tuple<const char*, json, const char*>> mistakes{
      {"count", 5, "do not make its byteLength"},  {"mode", "TRIANGLES", "no mode 'TRIANGLES'"},
      {"filter", "QUATERNION", "no filter"},       {"byteOffset", 1, "damaged"},
      {"byteLength", 4'000'000'000U, "runs past"}, {"buffer", 1, "buffer 1 has no data"}};
  for (const auto& [key, value, message] : mistakes) {
    use(meshopt_tetrahedron());
    document["bufferViews"][0]["extensions"]["EXT_meshopt_compression"][key] = value;
    EXPECT_TRUE(mentions(error(), message));
  }
  use(meshopt_tetrahedron());
  document["bufferViews"][0]["byteLength"] = 3'600'000'000U;
  document["bufferViews"][0]["extensions"]["EXT_meshopt_compression"]["count"] = 300'000'000;
  EXPECT_TRUE(mentions(error(), "meshopt data cannot hold 3600000000"));
}

TEST_F(Gltf, DracoDataIsCheckedBeforeItIsUnpacked) {
  const GltfSample sample = draco_tetrahedron(DracoMethod::kSequential);
  // After the 11 bytes of header come the counts of triangles and of vertices. This is 2^26.
  for (const auto& [offset, message] :
       {std::pair{11, "past 30000000 triangles"}, {12, "claims 67108864 vertices"}}) {
    use(sample);
    buffer.replace(offset, 1, "\x80\x80\x80\x20");
    EXPECT_TRUE(mentions(error(), message));
  }
  use(sample);
  for (std::size_t size = 1; size < sample.buffer.size(); ++size) {
    document["bufferViews"][0]["byteLength"] = size;
    EXPECT_TRUE(mentions(error(), "node 1 'rock': its Draco data is damaged")) << size;
  }
}

/// Makes the mesh's node stand for that many instances, in a few bytes.
void instance(json& document, int count) {
  document["accessors"][2] = json::parse(R"({"componentType": 5126, "type": "VEC3", "sparse": {
      "count": 1, "indices": {"bufferView": 1, "componentType": 5121}, "values": {"bufferView": 0}}})");
  document["accessors"][2]["count"] = count;
  document["nodes"][1]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] = 2;
}

TEST_F(Gltf, ExplodingInstancingIsRefusedBeforeAnyMeshIsRead) {
  instance(document, 7'500'001);
  document["accessors"][0]["bufferView"] = 99;
  EXPECT_TRUE(mentions(error(), "node 1 'rock': it takes the level past 30000000 triangles"));
}

TEST_F(Gltf, ALongLoadReportsEachTenthAndAShortOneNothing) {
  Names lines;
  const LevelOptions options{.progress = [&](std::string_view line) { lines.emplace_back(line); }};
  parse_gltf(as_glb(), "a.glb", options);
  EXPECT_EQ(lines, Names{});
  instance(document, kLongLoadTriangles / 4);
  parse_gltf(as_glb(), "a.glb", options);
  ASSERT_EQ(lines.size(), 11);
  EXPECT_EQ(lines[3], "reading a.glb: 30%");
}

TEST_F(Gltf, ACycleThatNoRootReachesIsRefused) {
  document.erase("scenes");
  document["nodes"].push_back({{"name", "loop"}, {"mesh", 0}, {"children", {2}}});
  EXPECT_TRUE(mentions(error(), "node 2 'loop': it is in or below a cycle"));
}

TEST_F(Gltf, SeveralScenesWithNoDefaultGetAWarning) {
  EXPECT_EQ(parse_gltf(as_glb(), "a.glb").warnings, Names{});
  document["scenes"].push_back({{"nodes", {1}}});
  const Names warnings = parse_gltf(as_glb(), "a.glb").warnings;
  ASSERT_EQ(warnings.size(), 1);
  EXPECT_TRUE(mentions(warnings[0], "several scenes"));
}

TEST_F(Gltf, EachMistakeIsNamed) {
  const std::vector<std::tuple<const char*, json, const char*>> mistakes{
      {"/nodes/1/children", {0}, "its own ancestor"},
      {"/nodes/1/mesh", 4, "node 1 'rock': there is no mesh 4"},
      {"/nodes/1/translation", {1, "2", 3}, "/nodes/1/translation is malformed"},
      {"/nodes/1/rotation", {0, 0, 0, 0}, "all zeros"},
      {"/scene", 3, "there is no scene 3"},
      {"/accessors/0/count", 5, "accessor 0: it runs past buffer view 0"},
      {"/accessors/0/count", 3, "index 3 is not among the 3 vertices"},
      {"/accessors/0/byteOffset", -4, "/accessors/0/byteOffset is malformed"},
      {"/accessors/0/type", "VEC2", "3 numbers to an element"},
      {"/accessors/1/count", 11, "whole triangles"},
      {"/bufferViews/0/byteLength", 61, "runs past its buffer"},
      {"/buffers/0/uri", "gone.bin", "gone.bin"},
      {"/asset/version", "1.0", "not glTF 2"},
      {"/extensionsRequired", {"ACME_voxels"}, "needs the extension ACME_voxels"},
      {"/nodes/1/matrix", {1, 0, 0, 5, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}, "column by column"},
      {"/nodes/1",
       {{"matrix", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}}, {"scale", {2, 2, 2}}},
       "/nodes/1 has both a matrix"},
      {"/nodes/1/name", std::string(1025, 'a'), "at most 1,024 bytes"},
      {"/buffers/0/uri", "https://example.invalid/a.bin", "relative to this file"},
      {"/buffers/0/uri", "data:,abc", "not base64"},
      {"/buffers/0/byteLength", 64, "runs past the GLB's data"},
  };
  const json good = document;
  for (const auto& [place, value, message] : mistakes) {
    document = good;
    document[json::json_pointer(place)] = value;
    EXPECT_TRUE(mentions(error(), message));
    EXPECT_TRUE(error().starts_with("a.glb: ")) << error();
  }
}

TEST_F(Gltf, EveryTruncationIsRefused) {
  const std::string whole = as_glb();
  for (std::size_t size = 0; size < whole.size(); ++size) {
    EXPECT_THROW(parse_gltf(whole.substr(0, size), "a.glb"), InputError) << size;
  }
}

TEST_F(Gltf, AnyValueInAnyPlaceIsReadOrRefused) {
  document["materials"][0]["emissiveFactor"] = {0, 0, 0};
  document["images"].push_back({{"bufferView", 0}, {"mimeType", "image/png"}});
  document.merge_patch(json::parse(R"({"skins": [{"joints": [0]}], "extensions": {
      "OMI_physics_shape": {"shapes": [{"type": "box", "box": {"size": [1, 2, 3]}}]}}})"));
  document["nodes"][0]["extensions"]["OMI_physics_body"]["collider"]["shape"] = 0;
  document["nodes"][1].merge_patch(json::parse(R"({"skin": 0, "weights": [1], "extensions": {
      "KHR_node_visibility": {"visible": false},
      "KHR_physics_rigid_bodies": {"collider": {"geometry": {"node": 1, "convexHull": true}}}}})"));
  document["meshes"][0]["primitives"][0]["targets"] = {{{"POSITION", 0}}};
  const json good = document;
  const json values = json::parse(R"([null, -1, 0, 7, 0.5, 4294967295, 1e300, "x", [], [1], {}])");
  const json places = good.flatten();
  int refused = 0;
  for (const auto& leaf : places.items()) {
    for (json::json_pointer place(leaf.key()); !place.empty(); place.pop_back()) {
      for (const json& value : values) {
        document = good;
        document[place] = value;
        refused += error_of([&] { parse_gltf(as_glb(), "a.glb"); }).starts_with("a.glb") ? 1 : 0;
      }
    }
  }
  EXPECT_GT(refused, 500);
}

}  // namespace
}  // namespace truearc::level_file_test
