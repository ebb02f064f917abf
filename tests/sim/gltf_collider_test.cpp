#include <map>
#include <numbers>

#include "sim/load/mesh_part.hpp"
#include "sim/world/convex_hull.hpp"
#include "tests/support/gltf_draft.hpp"
#include "tests/support/testing.hpp"

namespace truearc::gltf_collider_test {
namespace {

using nlohmann::json;
using Names = std::vector<std::string>;
constexpr double kPi = std::numbers::pi;

/// Whether every edge is run once each way.
bool is_closed(const Mesh& mesh) {
  std::map<std::pair<std::uint32_t, std::uint32_t>, int> runs;
  for (const Face& face : mesh.faces) {
    for (std::size_t k = 0; k < 3; ++k) ++runs[{face.corners[k], face.corners[(k + 1) % 3]}];
  }
  return std::ranges::all_of(runs, [&](const auto& run) {
    return run.second == 1 && runs.contains({run.first.second, run.first.first});
  });
}

/// The node "rock" has no mesh, and is given colliders.
class Colliders : public testing::Test, protected GltfDraft {
 protected:
  Colliders() { rock().erase("mesh"); }

  json& rock() { return document["nodes"][1]; }

  void use_omi(std::string_view shape) {
    document["extensionsRequired"] = {"OMI_physics_body", "OMI_physics_shape"};
    document["extensions"]["OMI_physics_shape"]["shapes"] = json::array({json::parse(shape)});
    rock()["extensions"] = json::parse(R"({"OMI_physics_body": {"collider": {"shape": 0}}})");
  }

  void use_geometry(std::string_view geometry) {
    document["extensionsRequired"] = {"KHR_physics_rigid_bodies", "KHR_implicit_shapes"};
    rock().erase("extensions");
    rock()["extensions"]["KHR_physics_rigid_bodies"]["collider"]["geometry"] =
        json::parse(geometry);
  }

  void use_khronos(std::string_view shape) {
    document["extensions"]["KHR_implicit_shapes"]["shapes"] = json::array({json::parse(shape)});
    use_geometry(R"({"shape": 0})");
  }

  /// Mirrored or not, it is closed, faces outward, and has this far corner and volume.
  void expect_solid(const Vec3& corner, double volume) {
    for (const int x : {1, -1}) {
      rock()["scale"] = {x, 1, 1};
      const Mesh mesh = read().mesh;
      EXPECT_TRUE(is_closed(mesh)) << document["extensions"];
      EXPECT_EQ(summarize(mesh).degenerate, 0) << document["extensions"];
      EXPECT_TRUE(is_near(summarize(mesh).bounds.max, corner, 1e-12)) << document["extensions"];
      EXPECT_NEAR(summarize(mesh).volume, volume, volume / 100) << document["extensions"];
    }
  }
};

TEST_F(Colliders, OmiShapesHaveTheirSizesAndDefaults) {
  const std::vector<std::tuple<const char*, Vec3, double>> shapes{
      {R"({"type": "box"})", {0.5, 0.5, 0.5}, 1},
      {R"({"type": "box", "box": {"size": [1, 3.0, 4]}})", {0.5, 1.5, 2}, 12},
      {R"({"type": "sphere", "sphere": {"radius": 3}})", {3, 3, 3}, 36 * kPi},
      {R"({"type": "cylinder"})", {0.5, 1, 0.5}, kPi / 2},
      {R"({"type": "cylinder", "cylinder": {"radius": 2, "height": 1}})", {2, 0.5, 2}, 4 * kPi},
      {R"({"type": "capsule", "capsule": {}})", {0.5, 1, 0.5}, kPi * 5 / 12},
      {R"({"type": "capsule", "capsule": {"radiusTop": 1, "radiusBottom": 1, "height": 3}})",
       {1, 2.5, 1},
       kPi * 13 / 3}};
  for (const auto& [shape, corner, volume] : shapes) {
    use_omi(shape);
    expect_solid(corner, volume);
  }
}

TEST_F(Colliders, TheHeightOfGodotsCapsuleIncludesItsCaps) {
  use_omi(R"({"type": "capsule", "capsule": {"radius": 1.0, "height": 3.0}})");
  expect_solid({1, 1.5, 1}, kPi * 7 / 3);
  use_omi(R"({"type": "capsule", "capsule": {"radius": 1.0, "height": 2.0}})");
  expect_solid({1, 1, 1}, kPi * 4 / 3);
}

TEST_F(Colliders, KhronosShapesHaveTheirSizesAndDefaults) {
  const std::vector<std::tuple<const char*, Vec3, double>> shapes{
      {R"({"type": "sphere"})", {0.5, 0.5, 0.5}, kPi / 6},
      {R"({"type": "cylinder"})", {0.25, 0.25, 0.25}, kPi / 32},
      {R"({"type": "capsule"})", {0.25, 0.5, 0.25}, kPi * 5 / 96},
      {R"({"type": "cylinder", "cylinder": {"radiusTop": 0, "radiusBottom": 1, "height": 3}})",
       {1, 1.5, 1},
       kPi},
      // A cone of π × 3/8, on all of a sphere but a cap of π × 5/24.
      {R"({"type": "capsule", "capsule": {"radiusTop": 0, "radiusBottom": 1, "height": 2}})",
       {1, 1, 1},
       kPi * (3.0 / 8 + 4.0 / 3 - 5.0 / 24)},
      {R"({"type": "capsule", "capsule": {"radiusTop": 3, "radiusBottom": 1, "height": 1}})",
       {3, 3.5, 3},
       36 * kPi}};
  for (const auto& [shape, corner, volume] : shapes) {
    use_khronos(shape);
    expect_solid(corner, volume);
  }
}

TEST_F(Colliders, APlaneFacesUpAndEnds) {
  use_khronos(R"({"type": "plane", "plane": {"sizeX": 4}})");
  rock()["scale"] = {2, 2, 2};
  const Mesh mesh = read().mesh;
  EXPECT_EQ(summarize(mesh).bounds.max, (Vec3{4, 0, 5000}));
  for (const Face& face : mesh.faces) EXPECT_EQ(mesh.triangle(face).normal(), (Vec3{0, 1, 0}));
}

TEST_F(Colliders, AMeshIsTakenAsItIsOrAsItsHull) {
  // Two faces have all four corners.
  document["accessors"][1]["count"] = 6;
  use_omi(R"({"type": "trimesh", "trimesh": {"mesh": 0}})");
  EXPECT_EQ(summary().triangles, 2);
  use_omi(R"({"type": "convex", "convex": {"mesh": 0}})");
  EXPECT_TRUE(is_closed(read().mesh));
  EXPECT_DOUBLE_EQ(summary().volume, 1.0 / 6);
  EXPECT_EQ(read().surface_materials, Names{"Granite"});
  document["accessors"][1]["count"] = 3;
  EXPECT_EQ(summary().triangles, 1);
}

TEST_F(Colliders, ANodesGeometryIncludesItsChildrenAndIsInTheCollidersSpace) {
  document["nodes"].push_back({{"mesh", 0}, {"translation", {0, 50, 0}}});
  add_node(R"({"mesh": 0, "translation": [2, 0, 0]})", 2);
  rock()["translation"] = {10, 0, 0};
  use_geometry(R"({"node": 2})");
  EXPECT_EQ(summary().triangles, 8);
  EXPECT_EQ(summary().bounds.max, (Vec3{13, 1, 1}));
  use_geometry(R"({"node": 2, "convexHull": true})");
  EXPECT_NEAR(summary().volume, 1 + 1.0 / 6, 1e-12);
  document["nodes"][3]["children"] = {2};
  EXPECT_TRUE(mentions(error_of([&] { read(); }), "its own ancestor"));
}

TEST_F(Colliders, TriggersAreNotSolid) {
  use_omi(R"({"type": "box"})");
  use_khronos(R"({"type": "box"})");
  for (const char* extensions :
       {R"({"OMI_physics_body": {"trigger": {"shape": 0}}})",
        R"({"OMI_physics_body": {"trigger": null, "collider": {"shape": -1}}})",
        R"({"KHR_physics_rigid_bodies": {"trigger": {"geometry": {"shape": 0}}}})",
        R"({"OMI_collider": {"type": "box", "isTrigger": true}})",
        R"({"OMI_collider": {"type": "box"}, "OMI_physics_body": {"type": "trigger"}})"}) {
    rock()["extensions"] = json::parse(extensions);
    EXPECT_EQ(summary().triangles, 0) << extensions;
  }
}

TEST_F(Colliders, EarlierGodotsFormIsRead) {
  document["extensions"]["OMI_collider"] =
      json::parse(R"({"colliders": [{"type": "box", "size": [2, 4, 6]}]})");
  rock()["extensions"]["OMI_collider"]["collider"] = 0;
  expect_solid({1, 2, 3}, 48);
}

TEST_F(Colliders, OneThatRepeatsAMeshIsLeftOutUnlessThatIsHiddenOrExcluded) {
  use_omi(R"({"type": "convex", "convex": {"mesh": 0}})");
  const std::size_t drawn = add_node(R"({"name": "drawn", "mesh": 0})");
  EXPECT_EQ(read().mesh.objects, Names{"drawn"});
  EXPECT_EQ(read({.filter = {.collision = Engine::kGodot}}).mesh.objects, Names{"rock"});
  document["nodes"][drawn]["extensions"]["KHR_node_visibility"]["visible"] = false;
  EXPECT_EQ(read().mesh.objects, (Names{"drawn", "rock"}));
  EXPECT_EQ(read().mesh.absent, std::vector{ObjectId{0}});
}

TEST_F(Colliders, OneAroundOrWithinItsBodysMeshIsLeftOutUnlessOnlyCollisionIsRead) {
  add_node(R"({"name": "drawn", "mesh": 0})");
  rock()["translation"] = {0.5, 0.5, 0.5};
  for (const char* shape :
       {R"({"type": "box", "size": [3, 1, 1]})", R"({"type": "sphere", "radius": 0.1})"}) {
    use_omi(shape);
    document["nodes"][0].erase("extensions");
    EXPECT_EQ(read().surface_materials, (Names{"Granite", ""}));
    document["nodes"][0]["extensions"]["OMI_physics_body"]["motion"]["type"] = "static";
    EXPECT_EQ(read().mesh.objects, Names{"drawn"});
  }
  const LevelFile collision = read({.filter = {.collision = Engine::kGodot}});
  EXPECT_EQ(collision.mesh.objects, Names{"rock"});
  EXPECT_EQ(collision.surface_materials, Names{"Granite"});
}

TEST_F(Colliders, AnUnseenWallOnItsBodysFloorIsKept) {
  document["nodes"][0]["extensions"]["OMI_physics_body"]["motion"]["type"] = "static";
  add_node(R"({"name": "floor", "mesh": 0, "scale": [20, 0.1, 20]})");
  use_omi(R"({"type": "box", "box": {"size": [0.2, 3, 20]}})");
  rock()["translation"] = {5, 1.5, 10};
  add_node(R"({"name": "can", "mesh": 0, "scale": [0.1, 0.1, 0.1], "translation": [5, 1, 9]})");
  EXPECT_EQ(read().mesh.objects, (Names{"floor", "can", "rock"}));
}

TEST_F(Colliders, OneOnItsMeshsNodeOrBelowItIsLeftOut) {
  use_omi(R"({"type": "box", "box": {"size": [2, 2, 2]}})");
  rock()["mesh"] = 0;
  EXPECT_EQ(summary().triangles, 4);
  const json collider = {{"extensions", rock()["extensions"]}};
  rock().erase("extensions");
  add_node(collider.dump(), add_node(R"({"extensions": {"OMI_physics_body": {"motion": {}}}})", 1));
  EXPECT_EQ(summary().triangles, 4);
}

TEST_F(Colliders, EachMistakeIsNamed) {
  const std::vector<std::pair<const char*, const char*>> mistakes{
      {R"({"type": "box", "box": {"size": [1, 2]}})", "node 1 'rock': its collider's 'size'"},
      {R"({"type": "sphere", "sphere": {"radius": -1}})", "'radius' is not a size"},
      {R"({"type": "sphere", "sphere": {"radius": 4e9}})", "shapes/0 is malformed"},
      {R"({"type": "convex"})", "convex collider names no mesh"},
      {R"({"type": "trimesh", "trimesh": {"mesh": 7}})", "there is no mesh 7"},
      {R"({"box": {}})", "/extensions/OMI_physics_shape/shapes/0 is malformed"}};
  for (const auto& [shape, message] : mistakes) {
    use_omi(shape);
    EXPECT_TRUE(mentions(error_of([&] { read(); }), message));
  }
  use_omi(R"({"type": "sphere"})");
  EXPECT_TRUE(mentions(error_of([&] { read({.max_triangles = 2000}); }), "past 2000 triangles"));
  use_geometry(R"({"shape": 4})");
  EXPECT_TRUE(mentions(error_of([&] { read(); }), "no shape 4 in KHR_implicit_shapes"));
  use_omi(R"({"type": "", "": {}})");
  EXPECT_TRUE(mentions(read().warnings.at(0), "'rock' has a collider of the unknown shape"));
}

Mesh hull_of(const std::vector<Vec3>& points) {
  Mesh mesh;
  const auto [vertices, triangles] = convex_hull(points).value();
  add_part({vertices, triangles}, {}, 0, mesh);
  return mesh;
}

TEST(ConvexHull, OfALatticeIsClosedHoweverItIsTurned) {
  for (const Quaternion& turn :
       {Quaternion{0, 0, 0, 1}, {1, 2, 3, 4}, {0, 1, 0, 1}, {1, 0, 0, 9}}) {
    const Transform transform = Transform::from_parts({}, normalized(turn), {1, 2, 3});
    std::vector<Vec3> points;
    for (int i = 0; i < 2 * 125; ++i) {
      const std::array<int, 3> place{i % 5, i / 5 % 5, i / 25 % 5};
      points.push_back(transform.point(Vec3{1.0 * place[0], 1.0 * place[1], 1.0 * place[2]} / 4));
    }
    const Mesh hull = hull_of(points);
    EXPECT_TRUE(is_closed(hull));
    EXPECT_NEAR(summarize(hull).volume, 6, 1e-9);
  }
}

TEST(ConvexHull, HasEveryPointBehindEveryFace) {
  std::vector<Vec3> points;
  for (int i = 1; i <= 400; ++i) {
    points.push_back(normalized(Vec3{std::sin(i), std::sin(i * 2.3), std::sin(i * 7.1)}) * (i % 3));
  }
  const Mesh hull = hull_of(points);
  EXPECT_TRUE(is_closed(hull));
  double highest_point = -1;
  for (const Face& face : hull.faces) {
    const Triangle triangle = hull.triangle(face);
    for (const Vec3& point : points) {
      highest_point = std::max(highest_point, dot(point - triangle.a, triangle.normal()));
    }
  }
  EXPECT_NEAR(highest_point, 0, 1e-5);
}

TEST(ConvexHull, TooManyPointsAreRefused) {
  std::vector<Vec3> points(kMaxHullPoints + 1);
  for (std::size_t i = 0; i < points.size(); ++i) points[i].x = static_cast<double>(i);
  EXPECT_THROW(convex_hull(points), std::invalid_argument);
}

}  // namespace
}  // namespace truearc::gltf_collider_test
