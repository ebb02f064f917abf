#include "sim/load/level_file.hpp"

#include <nlohmann/json.hpp>

#include "protocol/transport/crypto.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tests/support/testing.hpp"

namespace truearc {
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

TEST(Obj, EachMistakeIsNamedWithItsLine) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"f 1 2 9", "a.obj:5: vertex index 9"},   {"f 0 1 2", "vertex index 0"},
      {"f -5 1 2", "vertex index -5"},          {"f 1 2", "needs 3 to 1024 corners"},
      {"f 1 2 x", "'x' is not a vertex index"}, {"v 2,5 0 0", "use a decimal point"},
      {"v nan 0 0", "not a finite number"},     {"v 1e999 0 0", "not a finite number"},
      {"v 1 2", "three coordinates"},           {"surf 0 1 0 1", "'surf' is not a statement"},
  };
  for (const auto& mistake : mistakes) {
    const auto parse = [&] { parse_obj(std::string(kSquare) + mistake.first, "a.obj"); };
    EXPECT_TRUE(mentions(error_of(parse), mistake.second));
  }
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
}

template <typename Number>
std::string bytes_of(std::initializer_list<Number> numbers) {
  return {reinterpret_cast<const char*>(numbers.begin()), numbers.size() * sizeof(Number)};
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

  [[nodiscard]] std::string as_glb() const {
    std::string text = document.dump();
    text.resize((text.size() + 3) / 4 * 4, ' ');
    const auto size = [](std::size_t bytes) {
      return bytes_of({static_cast<std::uint32_t>(bytes)});
    };
    return "glTF" + size(2) + size(28 + text.size() + buffer.size()) + size(text.size()) + "JSON" +
           text + size(buffer.size()) + std::string("BIN\0", 4) + buffer;
  }

  [[nodiscard]] MeshSummary summary() const {
    return summarize(parse_gltf(as_glb(), "a.glb").mesh);
  }

  std::string buffer = bytes_of<float>({0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1}) +
                       bytes_of<std::uint8_t>({0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3});
  json document = json::parse(R"({
    "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
    "nodes": [{"name": "parent", "children": [1]}, {"name": "rock", "mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "material": 0}]}],
    "materials": [{"name": "Granite"}], "images": [{"uri": "missing.png"}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
                  {"bufferView": 1, "componentType": 5121, "count": 12, "type": "SCALAR"}],
    "bufferViews": [{"buffer": 0, "byteLength": 48}, {"buffer": 0, "byteOffset": 48, "byteLength": 12}],
    "buffers": [{"byteLength": 60}]})");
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
      {"/extensionsRequired", {"KHR_draco_mesh_compression"}, "KHR_draco_mesh_compression"},
  };
  const json good = document;
  for (const auto& [place, value, message] : mistakes) {
    document = good;
    document[json::json_pointer(place)] = value;
    const std::string error = error_of([&] { parse_gltf(as_glb(), "a.glb"); });
    EXPECT_TRUE(mentions(error, message));
    EXPECT_TRUE(error.starts_with("a.glb: ")) << error;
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
}  // namespace truearc
