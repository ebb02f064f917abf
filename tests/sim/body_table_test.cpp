#include <cmath>
#include <ctime>
#include <numbers>

#include "sim/load/game_file.hpp"
#include "sim/load/part_table.hpp"
#include "sim/load/scenario_file.hpp"
#include "sim/match/baked_game.hpp"
#include "sim/world/mesh_shape.hpp"
#include "tests/support/firing_range.hpp"
#include "tests/support/gltf_draft.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tests/support/testing.hpp"

namespace truearc::body_table_test {
namespace {

using nlohmann::json;
using Floats = std::initializer_list<float>;
using Mistakes = std::vector<std::pair<std::string, std::string>>;

constexpr float kHalfRoot = std::numbers::sqrt2_v<float> / 2;
constexpr double kFloatError = 1e-6;
constexpr std::string_view kRange = R"(
[air]
gravity = [0, 0, 0]
[weapon.rifle]
mass = 0.01
impulse = 8
diameter = 0.008
[material.stone]
match = ["Gran*"]
density = 100
strength = 1e6
[material.tin]
)";

/// A ball of 10 cm, as a part of the body `a`.
std::string ball(std::string_view bone, std::string_view centre = "[0, 0, 0]",
                 std::string_view name = "ball") {
  return fmt::format(
      "\n[[body.a.part]]\nname = '{2}'\nbone = '{0}'\nfrom = {1}\nto = {1}\nradius = 0.1\n", bone,
      centre, name);
}

std::string mesh(std::string_view node, std::string_view keys = "") {
  return fmt::format("\n[[body.a.part]]\nname = '{0}'\nmesh = '{0}'\n{1}\n", node, keys);
}

std::string bone(std::string_view name, std::string_view keys = "") {
  return fmt::format("\n[[body.a.bone]]\nname = '{}'\n{}\n", name, keys);
}

/// `pattern` for each number below `count`, which is {0} in it. {1} is the next number.
std::string repeated(std::string_view pattern, int count) {
  std::string text;
  for (int i = 0; i < count; ++i) text += fmt::format(fmt::runtime(pattern), i, i + 1);
  return text;
}

Animation playing(double phase, std::size_t clip = 0) { return {id_at<ClipId>(clip), phase}; }

Animation bent(float degrees) { return {.joints = {degrees}}; }

Vec3 centre_of(const Body& body, const Animation& animation = {}, std::size_t part = 0) {
  return part_frames(body, animation).at(part).point(body.parts[part].shape.capsule()->from);
}

Bounds bounds_of(const Body& body, const Animation& animation = {}, std::size_t part = 0) {
  return part_frames(body, animation).at(part).bounds(body.parts[part].shape.bounds());
}

testing::AssertionResult spans(const Bounds& box, const Vec3& min, const Vec3& max) {
  testing::AssertionResult low = is_near(box.min, min, kFloatError);
  return low ? is_near(box.max, max, kFloatError) : low;
}

const Mesh& mesh_of(const Body& body, std::size_t part = 0) {
  return body.parts.at(part).shape.mesh()->mesh();
}

/// The file a.glb, which starts as the tetrahedron "rock" below "parent", and a game around it.
class Model : public testing::Test, protected GltfDraft {
 protected:
  void add_channel(std::size_t clip, const json& target, std::size_t times, std::size_t values,
                   const char* interpolation = "LINEAR") {
    json& animation = document["animations"][clip];
    animation["channels"].push_back(
        {{"sampler", animation["samplers"].size()}, {"target", target}});
    animation["samplers"].push_back(
        {{"input", times}, {"output", values}, {"interpolation", interpolation}});
  }

  /// Adds a curve to the first clip.
  void animate(std::size_t node, const std::string& path, Floats times, Floats values,
               const char* interpolation = "LINEAR") {
    const std::size_t width = path == "rotation" ? 4 : 3;
    const std::size_t input = add_floats("SCALAR", times.size(), times);
    const std::size_t output =
        add_floats(width == 4 ? "VEC4" : "VEC3", values.size() / width, values);
    add_channel(0, {{"node", node}, {"path", path}}, input, output, interpolation);
  }

  /// Adds an accessor that rises from 0 in steps of 1/1024, number by number.
  std::size_t add_ramp(const char* type, std::size_t count, std::size_t width) {
    const std::size_t accessor = add_floats(type, count, {});
    for (std::size_t i = 0; i < count * width; ++i)
      buffer += bytes_of({static_cast<float>(i) / 1024});
    document["bufferViews"].back()["byteLength"] = 4 * count * width;
    document["buffers"][0]["byteLength"] = buffer.size();
    return accessor;
  }

  /// Adds the nodes n0, n1 and so on, each the child of the one before, and returns the last.
  std::size_t add_chain(int count) {
    std::size_t last = 0;
    for (int i = 0; i < count; ++i) last = add_node(fmt::format(R"({{"name": "n{}"}})", i), last);
    return last;
  }

  const Game& load(const std::string& text) {
    folder.write("a.glb", glb());
    loaded = load_game(folder.write("game.toml", text + std::string(kRange)));
    return loaded.game;
  }
  /// The body `a`, of this model.
  Body body(const std::string& keys) {
    return load("[body.a]\nmodel = 'a.glb'\n" + keys).other_bodies.at(0);
  }
  std::string refusal(const std::string& keys) {
    return error_of([&] { body(keys); });
  }
  [[nodiscard]] std::string warnings() const {
    std::string all;
    for (const std::string& warning : loaded.warnings) all += warning + '\n';
    return all;
  }

  ScratchFolder folder;
  LoadedGame loaded;
};

TEST_F(Model, LinearKeysAreHeldAtTheEndsAndTheClipLoops) {
  animate(1, "translation", {1, 3}, {2, 0, 0, 2, 4, 0});
  animate(0, "translation", {0, 4}, {0, 0, 1, 0, 0, 1});
  const Body a = body(ball("rock"));
  EXPECT_EQ(a.clips()[0].name, "animation0");
  EXPECT_EQ(a.clips()[0].length, 4);
  EXPECT_EQ(centre_of(a), Vec3{});
  EXPECT_EQ(centre_of(a, playing(0.5)), (Vec3{2, 0, 1}));
  EXPECT_EQ(centre_of(a, playing(1.5)), (Vec3{2, 1, 1}));
  EXPECT_EQ(centre_of(a, playing(3.5)), (Vec3{2, 4, 1}));
  EXPECT_EQ(centre_of(a, playing(5.5)), (Vec3{2, 1, 1}));
}

TEST_F(Model, ARotationTurnsSteadilyAndTheShortWayRound) {
  animate(1, "rotation", {0, 3}, {0, 0, 0, 1, 0, 0, -kHalfRoot, -kHalfRoot});
  EXPECT_TRUE(is_near(centre_of(body(ball("rock", "[2, 0, 0]")), playing(1)),
                      {std::numbers::sqrt3, 1, 0}, kFloatError));
}

TEST_F(Model, StepKeysJump) {
  animate(1, "translation", {0, 1, 2}, {1, 0, 0, 5, 0, 0, 9, 0, 0}, "STEP");
  const Body a = body(ball("rock"));
  EXPECT_EQ(centre_of(a, playing(0.999)).x, 1);
  EXPECT_EQ(centre_of(a, playing(1)).x, 5);
  EXPECT_EQ(centre_of(a, playing(2)).x, 9);
}

// x is t³ and z is t² - 2t, whose two values are equal. The outer tangents are never used.
TEST_F(Model, ASplineReproducesACubic) {
  animate(1, "translation", {0, 2}, {9, 9, 9, 0, 0, 0, 0, 0, 0, 12, 0, 0, 8, 0, 0, 9, 9, 9},
          "CUBICSPLINE");
  animate(0, "translation", {0, 2}, {0, 0, 0, 0, 0, 0, 0, 0, -2, 0, 0, 2, 0, 0, 0, 0, 0, 0},
          "CUBICSPLINE");
  const Body a = body(ball("rock"));
  for (const double t : {0.0, 0.3, 1.0, 1.7, 2.0})
    EXPECT_TRUE(is_near(centre_of(a, playing(t)), {t * t * t, 0, t * t - 2 * t}, 1e-12));
}

TEST_F(Model, ASplinesRotationIsNormalised) {
  animate(1, "rotation", {0, 1},
          {0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0}, "CUBICSPLINE");
  EXPECT_TRUE(is_near(centre_of(body(ball("rock", "[1, 0, 0]")), playing(0.5)), {0, 1, 0}, 1e-12));
}

TEST_F(Model, QuantisedRotationsAreRead) {
  const std::vector<std::tuple<int, std::string, double>> forms{
      {5120, bytes_of<std::int8_t>({0, 0, -90, 90}), -1},
      {5121, bytes_of<std::uint8_t>({0, 0, 180, 180}), 1},
      {5122, bytes_of<std::int16_t>({0, 0, -23170, 23170}), -1},
      {5123, bytes_of<std::uint16_t>({0, 0, 46340, 46340}), 1}};
  for (const auto& [type, bytes, y] : forms) {
    document.erase("animations");
    animate(1, "rotation", {0}, {0, 0, 0, 0});
    document["accessors"].back().update({{"componentType", type}, {"normalized", true}});
    buffer.replace(buffer.size() - 16, bytes.size(), bytes);
    EXPECT_TRUE(is_near(centre_of(body(ball("rock", "[1, 0, 0]")), playing(0)), {0, y, 0}, 1e-12));
  }
}

TEST_F(Model, APointerAnimatesANodeAndOtherChannelsOnlyLengthenTheClip) {
  const auto pointer = [](const char* to) {
    return json{{"path", "pointer"},
                {"extensions", {{"KHR_animation_pointer", {{"pointer", to}}}}}};
  };
  const std::size_t times = add_floats("SCALAR", 2, {0, 2});
  add_channel(0, pointer("/nodes/1/translation"), times, add_floats("VEC3", 2, {0, 0, 0, 4, 0, 0}));
  add_channel(0, pointer("/materials/0/alphaCutoff"), times, times);
  add_channel(0, {{"node", 1}, {"path", "weights"}}, add_floats("SCALAR", 2, {0, 7}), times);
  const Body a = body(ball("rock"));
  EXPECT_EQ(centre_of(a, playing(1)), (Vec3{2, 0, 0}));
  EXPECT_EQ(a.clips()[0].length, 7);
}

// As Blender exports one: in centimetres, below an armature that is scaled by 0.01 and pitched.
TEST_F(Model, AMixamoRigsScaleMovesItsBonesAndSizesNoPart) {
  const std::size_t armature = add_node(
      R"({"name": "Armature", "scale": [0.01, 0.01, 0.01], "rotation": [0.70710678, 0, 0, 0.70710678]})");
  const std::size_t hips = add_node(
      R"({"name": "mixamorig:Hips", "translation": [0, 0, -100], "rotation": [-0.70710678, 0, 0, 0.70710678]})",
      armature);
  add_node(R"({"name": "mixamorig:Head", "translation": [0, 60, 0]})", hips);
  animate(hips, "translation", {0, 1}, {0, 0, -100, 0, 20, -50});
  const Body a = body(ball("mixamorig:Head", "[0, 0.1, 0]", "head") +
                      "[[body.a.part]]\nname = 'belt'\nbone = 'mixamorig:Hips'\n"
                      "min = [-0.2, 0, -0.1]\nmax = [0.2, 0.1, 0.1]");
  EXPECT_EQ(a.parts[0].shape.capsule()->radius, 0.1);
  EXPECT_TRUE(is_near(centre_of(a), {0, 1.7, 0}, kFloatError));
  EXPECT_TRUE(is_near(centre_of(a, playing(1)), {0, 1.2, 0.2}, kFloatError));
  EXPECT_TRUE(is_near(eye_of(a, playing(1)), {0, 1.2, 0.2}, kFloatError));
  EXPECT_TRUE(spans(bounds_of(a, playing(1), 1), {-0.2, 0.5, 0.1}, {0.2, 0.6, 0.3}));
  EXPECT_TRUE(
      mentions(refusal(ball("Head")), "unknown bone 'Head'; did you mean 'mixamorig:Head'?"));
}

TEST_F(Model, UnevenAndAnimatedScalesMoveOnlyTheBonesBelow) {
  document["nodes"][0]["scale"] = {2, 3, 4};
  document["nodes"][1]["translation"] = {1, 1, 1};
  animate(0, "scale", {0, 1, 2}, {2, 3, 4, 4, 3, 2, 0, 0, 0});
  const Body a = body(ball("rock", "[0.5, 0, 0]"));
  EXPECT_TRUE(is_near(centre_of(a), {2.5, 3, 4}, 1e-12));
  EXPECT_TRUE(is_near(centre_of(a, playing(0.5)), {3.5, 3, 3}, 1e-12));
  EXPECT_TRUE(is_near(centre_of(a, playing(2)), {0.5, 0, 0}, 1e-12));
  EXPECT_EQ(warnings(), "");
  EXPECT_TRUE(spans(bounds_of(body(mesh("rock"))), {2, 3, 4}, {4, 6, 8}));
  EXPECT_TRUE(mentions(warnings(), "the clip 'animation0' scales the mesh of the part 'rock'"));
}

TEST_F(Model, AMirrorAsAScaleOrAMatrixMirrorsPartsAndJoints) {
  const std::string keys = bone("rock", "axis = [0, 0, 1]") + ball("rock", "[1, 2, 3]") +
                           "[[body.a.part]]\nname = 'box'\nbone = 'rock'\nmin = [1, 2, 3]\n"
                           "max = [2, 4, 6]" +
                           mesh("rock");
  for (const char* mirror :
       {R"({"scale": [-1, 1, 1]})", R"({"matrix": [-1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1]})"}) {
    document["nodes"][0].erase("scale");
    document["nodes"][0].update(json::parse(mirror));
    const Body a = body(keys);
    EXPECT_TRUE(is_near(centre_of(a), {-1, 2, 3}, 1e-12));
    EXPECT_TRUE(is_near(centre_of(a, bent(90)), {2, 1, 3}, 1e-12));
    EXPECT_TRUE(spans(bounds_of(a, {}, 1), {-2, 2, 3}, {-1, 4, 6}));
    EXPECT_TRUE(spans(bounds_of(a, bent(90), 1), {2, 1, 3}, {4, 2, 6}));
    EXPECT_TRUE(spans(bounds_of(a, bent(90), 2), {0, 0, 0}, {1, 1, 1}));
    EXPECT_NEAR(summarize(mesh_of(a, 2)).volume, 1.0 / 6, 1e-12);
  }
}

TEST_F(Model, AMatrixIsAScaleARotationAndATranslation) {
  document["nodes"][0]["matrix"] = {0, 2, 0, 0, -3, 0, 0, 0, 0, 0, 4, 0, 10, 0, 0, 1};
  document["nodes"][1]["translation"] = {1, 1, 1};
  add_node(R"({"name": "skew", "matrix": [1,0,0,0, 1,1,0,0, 0,0,1,0, 0,0,0,1]})");
  EXPECT_TRUE(is_near(centre_of(body(ball("rock", "[0.5, 0, 0]"))), {7, 2.5, 4}, 1e-12));
  EXPECT_TRUE(mentions(refusal(ball("skew")), "the node 'skew' has a matrix that skews"));
}

TEST_F(Model, ScaleUpAndTurnPlaceBonesAndMeshesAlike) {
  document["nodes"][1]["translation"] = {1, 2, 3};
  const Body a = body("scale = 2\nup = 'Z'\nturn = 90" + bone("mast", "position = [1, 0, 0]") +
                      ball("rock", "[0, 0, 0.5]") + mesh("rock") + ball("mast"));
  EXPECT_TRUE(is_near(centre_of(a), {-4, 6.5, -2}, 1e-12));
  EXPECT_TRUE(spans(bounds_of(a, {}, 1), {-6, 6, -4}, {-4, 8, -2}));
  EXPECT_EQ(centre_of(a, {}, 2), (Vec3{1, 0, 0}));
}

TEST_F(Model, AMeshRidesItsNodeAndTakesMaterialsByName) {
  document["nodes"][1]["translation"] = {0, 2, 0};
  animate(0, "translation", {0, 1}, {0, 0, 0, 6, 0, 0});
  const Body a = body(mesh("ROCK") + mesh("rock", "material = 'tin'"));
  EXPECT_TRUE(spans(bounds_of(a, playing(0.5)), {3, 2, 0}, {4, 3, 1}));
  EXPECT_EQ(loaded.game.world.material(mesh_of(a).surfaces.at(0).material).name, "stone");
  EXPECT_EQ(loaded.game.world.material(mesh_of(a, 1).surfaces.at(0).material).name, "tin");
  EXPECT_EQ(warnings(), "");
  document["materials"][0]["name"] = "Paint";
  body(mesh("rock"));
  EXPECT_TRUE(
      mentions(warnings(), "in the body 'a', the part 'rock' has faces with the material 'Paint'"));
}

TEST_F(Model, AMeshFollowsABoneThatTheBodyPlacesAnew) {
  document["nodes"][1]["translation"] = {1, 0, 0};
  const Body a =
      body(bone("parent", "position = [0, 5, 0]\nrotation = [0, 0, 1, 1]") + mesh("rock"));
  EXPECT_TRUE(spans(bounds_of(a), {-1, 6, 0}, {0, 7, 1}));
}

TEST_F(Model, APartHasItsNodesOwnMeshOrElseTheUnclaimedOnesBelow) {
  const std::size_t turret = add_node(R"({"name": "turret"})");
  add_node(R"({"mesh": 0})", turret);
  add_node(R"({"name": "aerial", "mesh": 0})", turret);
  add_node(R"({"name": "lamp", "mesh": 0})", 1);
  EXPECT_EQ(mesh_of(body(mesh("rock"))).faces.size(), 4);
  EXPECT_EQ(mesh_of(body(mesh("turret"))).faces.size(), 4);
  EXPECT_EQ(mesh_of(body(mesh("parent"))).faces.size(), 16);
  EXPECT_EQ(mesh_of(body(mesh("parent") + mesh("turret"))).faces.size(), 8);
}

TEST_F(Model, AMeshRidesTheNodeThatHasItAndNotANamesake) {
  document["nodes"][0]["name"] = "rock";
  animate(1, "translation", {0}, {7, 0, 0});
  EXPECT_EQ(bounds_of(body(mesh("rock")), playing(0)).min.x, 7);
  add_node(R"({"name": "rock", "mesh": 0})");
  EXPECT_TRUE(mentions(refusal(mesh("rock")), "2 nodes with meshes are named 'rock'"));
}

TEST_F(Model, AnObjFileGivesMeshesInTheBodysFrame) {
  folder.write("Van.OBJ",
               "v 0 0 0\nv 100 0 0\nv 0 200 300\no hull\nusemtl Granite\nf 1 2 3\no door\nf 1 3 2\n"
               "o hull\nusemtl tin\nf 3 2 1\no cab\ng Mesh1 roof\nf 1 2 3\n");
  const Body a = load("[body.a]\nmodel = 'van.obj'\nscale = 0.01\nup = 'z'" +
                      bone("door", "position = [1, 0, 0]\naxis = [0, 1, 0]") + mesh("hull") +
                      mesh("door", "bone = 'door'") + mesh("roof"))
                     .other_bodies.at(0);
  ASSERT_EQ(mesh_of(a).faces.size(), 2);
  EXPECT_EQ(loaded.game.world.material(mesh_of(a).surfaces.at(1).material).name, "tin");
  EXPECT_TRUE(spans(bounds_of(a, bent(180)), {0, 0, -2}, {1, 3, 0}));
  EXPECT_TRUE(spans(bounds_of(a, bent(180), 1), {1, 0, 0}, {2, 3, 2}));
  EXPECT_EQ(mesh_of(a, 2).faces.size(), 1);
  folder.write("empty.obj", "");
  EXPECT_TRUE(mentions(error_of([&] { load("[body.a]\nmodel = 'empty.obj'"); }),
                       "empty.obj: has no triangles"));
}

TEST_F(Model, AnExactNameWinsAndThenASkinsJoint) {
  add_node(R"({"name": "Arm", "translation": [1, 0, 0]})");
  add_node(R"({"name": "ARM", "translation": [2, 0, 0]})");
  add_node(R"({"name": "Head", "translation": [3, 0, 0]})");
  const std::size_t joint = add_node(R"({"name": "Head", "translation": [4, 0, 0]})");
  EXPECT_EQ(centre_of(body(ball("Arm"))).x, 1);
  EXPECT_EQ(centre_of(body(ball("ARM"))).x, 2);
  EXPECT_TRUE(mentions(refusal(ball("arm")), "the bone 'arm' could be 'Arm' or 'ARM'"));
  EXPECT_EQ(centre_of(body(bone("arm", "position = [5, 0, 0]") + ball("arm"))).x, 5);
  EXPECT_TRUE(mentions(refusal(ball("Head")), "several bones are named 'Head'"));
  document["skins"] = {{{"joints", {joint}}}};
  EXPECT_EQ(centre_of(body(ball("head"))).x, 4);
}

TEST_F(Model, AJointTurnsAModelsBoneAfterItsClipAndWithinItsLimits) {
  animate(1, "rotation", {0}, {0, kHalfRoot, 0, kHalfRoot});
  const Body a =
      body(bone("Rock", "axis = [2, 0, 0]\nlimits = [-10, 90]") + ball("rock", "[0, 1, 0]"));
  EXPECT_EQ(a.joints()[0].name, "rock");
  EXPECT_TRUE(is_near(centre_of(a, bent(90)), {0, 0, 1}, kFloatError));
  EXPECT_TRUE(is_near(centre_of(a, {.clip = {}, .joints = {170}}), {1, 0, 0}, kFloatError));
}

TEST_F(Model, OneJointTurnsSeveralBones) {
  document["nodes"][1]["translation"] = {2, 0, 0};
  const Body a = body(bone("parent", "axis = [0, 0, 1]\njoint = 'bend'\nratio = 0.25") +
                      bone("rock", "axis = [0, 0, 1]\njoint = 'bend'\nratio = 0.5") +
                      ball("rock", "[1, 0, 0]"));
  EXPECT_EQ(a.joints().size(), 1);
  EXPECT_TRUE(is_near(centre_of(a, bent(120)), {std::numbers::sqrt3, 2, 0}, 1e-12));
}

TEST_F(Model, HandWrittenClipsFollowTheModelsChosenOnes) {
  document["nodes"][1].update({{"translation", {1, 0, 0}}, {"rotation", {0, 0, 1, 0}}});
  add_node(R"({"name": "unused"})");
  animate(1, "translation", {0}, {5, 0, 0});
  document["animations"][0]["name"] = "Run";
  document["animations"].push_back({{"name", "broken"}});
  const Body a = body(
      "clips = ['run*', 'swim']\nplayer_clips = ['duck']\nstances = ['Duck']\n"
      "clip.duck = { rock.position = [0, -1, 0], unused.position = [1, 1, 1] }" +
      ball("rock", "[1, 0, 0]"));
  ASSERT_EQ(a.clips().size(), 2);
  EXPECT_FALSE(a.clips()[0].is_for_players);
  EXPECT_EQ(a.limits.stances, std::vector{ClipId{1}});
  EXPECT_TRUE(is_near(centre_of(a, playing(0, 1)), {-1, -1, 0}, 1e-12));
  EXPECT_TRUE(is_near(centre_of(a, {.clip = {}, .to_clip = ClipId{1}, .blend = 0.25}),
                      {2.75, -0.25, 0}, 1e-12));
  EXPECT_TRUE(mentions(warnings(), "'swim' in 'clips' matches no name in the model's animations"));
}

TEST_F(Model, AnimationsThatShareANameGetAWarning) {
  animate(1, "translation", {0}, {5, 0, 0});
  document["animations"][0]["name"] = "mixamo.com";
  document["animations"].push_back(json(document["animations"][0]));
  EXPECT_EQ(body(ball("rock")).clips().size(), 2);
  EXPECT_TRUE(mentions(warnings(), "several animations are named 'mixamo.com'"));
}

TEST_F(Model, TheEyeIsWhereItIsGivenOrElseInTheHead) {
  document["nodes"][1].update({{"translation", {0, 2, 0}}, {"scale", {5, 5, 5}}});
  animate(1, "translation", {0}, {0, 1, 0});
  const auto eye = [&](const std::string& keys) { return eye_of(body(keys), playing(0)); };
  EXPECT_EQ(eye(ball("rock")), Vec3{});
  EXPECT_TRUE(is_near(eye(ball("rock", "[0, 0.25, 0]", "Head")), {0, 1.25, 0}, 1e-12));
  EXPECT_EQ(eye("eye = [0, 3, 0]" + ball("rock", "[0, 0, 0]", "head")), (Vec3{0, 3, 0}));
  EXPECT_EQ(eye("eye_bone = 'rock'\neye = [0, 0, -0.5]" + ball("parent")), (Vec3{0, 1, -0.5}));
  load("[player]\nmodel = 'a.glb'\n[[player.part]]\nname = 'hull'\nmesh = 'rock'");
  EXPECT_TRUE(mentions(warnings(), "in the body 'player', the eye is at the model's origin"));
}

TEST_F(Model, EachMistakeInABodyOfAModelIsNamed) {
  add_node(R"({"name": "empty"})");
  add_node(R"({"name": "flat", "mesh": 0, "scale": [0, 0, 0]})");
  add_chain(300);
  animate(1, "translation", {0}, {0, 0, 0});
  const Mistakes mistakes{
      {ball("rok"), "game.toml:6: [body.a.part] unknown bone 'rok'; did you mean 'rock'?"},
      {bone("rok", "axis = [1, 0, 0]"), "did you mean 'rock'? (a new bone needs a 'position'"},
      {bone("rock", "parent = 'empty'"), "the bone 'rock' is the model's"},
      {bone("rock") + bone("ROCK"), "the bone 'rock' is listed twice"},
      {"eye_bone = 'eye'" + ball("rock"), "unknown bone 'eye'"},
      {mesh("rok"), "unknown mesh 'rok'; did you mean 'rock'?"},
      {mesh("empty"), "the node 'empty' has no mesh"},
      {mesh("flat"), "the mesh 'flat' gives the part no triangle with an area"},
      {"scale = 1e5" + mesh("rock"), "the mesh 'rock' is over 10 km"},
      {ball("n255"), "the bone 'n255', with its ancestors, takes the body past 256 bones"},
      {"clip.animation0 = {}" + ball("rock"), "[body.a.clip.animation0] has the name of one of"},
      {"clip.c = { rock = {}, Rock = {} }" + ball("rock"), "the bone 'rock' is listed twice"},
      {repeated("clip.c{0} = {{}}\n", 1024) + ball("rock"),
       "c1023] takes the body past 1024 clips"},
      {"preset = 'person'", "takes no 'model'"}};
  for (const auto& [keys, cause] : mistakes) EXPECT_TRUE(mentions(refusal(keys), cause));
  EXPECT_EQ(body(ball("n254")).bones().size(), kMaxBones);
}

TEST_F(Model, EachFaultInAFileIsNamed) {
  const std::size_t first = add_node(R"({"name": "first"})");
  add_node(R"({"name": "second"})", first);
  animate(1, "translation", {0, 1}, {0, 0, 0, 1, 1, 1});
  document["animations"][0]["name"] = "run";
  add_floats("SCALAR", 2, {1, 0});              // Accessor 4.
  add_floats("VEC3", 2, {0, 0, 0, NAN, 0, 0});  // 5.
  add_floats("VEC3", 2, {0, 0, 0, 2e4, 0, 0});  // 6.
  add_floats("SCALAR", 2, {0, 1e7});            // 7.
  const std::vector<std::tuple<json, std::string>> faults{
      {{{"/nodes/0/children", {1}}, {"/nodes/3/children", {2}}},
       "nodes form a cycle, in which each is the child of the next: 'first', 'second', 'first'"},
      {{{"/nodes/0/children", {0, 1}}}, "'parent', 'parent'"},
      {{{"/nodes/3/children", {1}}}, "the node 'rock' has two parents, 'parent' and 'second'"},
      {{{"/nodes/3/children", {9}}}, "there is no node 9"},
      {{{"/nodes/3/rotation", {0, 0, 0, 0}}}, "node 3 'second': a rotation is all zeros"},
      {{{"/nodes/0/name", std::string(256, 'x')}}, "must have a name of 1 to 255 bytes"},
      {{{"/animations", 3}}, "'animations' is not a list"},
      {{{"/animations/0/channels", nullptr}}, "'run': 'channels' is missing or malformed"},
      {{{"/animations/0/channels/0/sampler", 1}}, "there is no sampler 1"},
      {{{"/animations/0/channels/0/target/node", 9}}, "'run': there is no node 9"},
      {{{"/animations/0/samplers/0/interpolation", "BEZIER"}}, "the interpolation 'BEZIER'"},
      {{{"/animations/0/samplers/0/interpolation", "CUBICSPLINE"}}, "2 keys need 6 values"},
      {{{"/animations/0/samplers/0/input", 4}}, "node 1 'rock': the times of its keys do not rise"},
      {{{"/animations/0/samplers/0/output", 5}}, "a value is not a finite number"},
      {{{"/animations/0/samplers/0/output", 6}}, "bone 'rock' can get over 10 km"},
      {{{"/animations/0/samplers/0/input", 7}}, "not within a million seconds"}};
  const json sound = document;
  for (const auto& [changes, cause] : faults) {
    document = sound;
    for (const auto& change : changes.items())
      document[json::json_pointer(change.key())] = change.value();
    EXPECT_TRUE(mentions(refusal(ball("rock")), cause));
  }
}

TEST_F(Model, ALongCycleIsRefusedInAFewWords) {
  document["nodes"][add_chain(5000)]["children"] = {0};
  EXPECT_TRUE(mentions(refusal(ball("rock")), "'n4993', 4993 more, 'parent'"));
}

TEST_F(Model, TooManyNodesOrClipsAreRefused) {
  for (int i = 0; i < 1025; ++i)
    document["animations"].push_back({{"channels", json::array()}, {"samplers", json::array()}});
  EXPECT_TRUE(mentions(refusal(ball("rock")), "'animation1024' takes the body past 1024 clips"));
  EXPECT_EQ(body("clips = ['animation?']" + ball("rock")).clips().size(), 10);
  for (int i = 0; i < 64'999; ++i) document["nodes"].push_back(json::object());
  EXPECT_TRUE(mentions(refusal(ball("rock")), "it has 65001 nodes, and a model has at most 65000"));
}

TEST_F(Model, TooManyKeysAreRefusedButConstantCurvesHardlyCount) {
  const std::size_t times = add_ramp("SCALAR", 100'000, 1);
  const std::size_t values = add_ramp("VEC3", 100'000, 3);
  for (std::size_t clip = 0; clip < 41; ++clip)
    add_channel(clip, {{"node", 1}, {"path", "translation"}}, times, values);
  EXPECT_TRUE(
      mentions(refusal(ball("rock")), "'animation40': it takes the body past 4 million keys"));
  buffer.replace(buffer.size() - 1'200'000, 1'200'000, 1'200'000, '\0');
  EXPECT_EQ(body(ball("rock")).clips().back().curves.at(0).times.size(), 1);
}

TEST_F(Model, TooManyTrianglesAreRefused) {
  document["nodes"][1]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] =
      add_ramp("VEC3", 250'001, 3);
  EXPECT_TRUE(mentions(refusal(mesh("rock")), "the mesh 'rock' has over a million triangles"));
}

TEST_F(Model, TheTrianglesOfAllBodiesAreCountedTogether) {
  const TomlTable table = TomlTable::parse("part = [{ name = 'p', mesh = 'rock' }]", "a.toml");
  Layers layers;
  const MaterialTable materials(table, {}, layers);
  ModelFile model("a.glb", glb());
  std::size_t triangles = kMaxBodyTriangles - 4;
  const auto read = [&] { read_parts(table, &model, materials, triangles, loaded.warnings); };
  EXPECT_NO_THROW(read());
  EXPECT_TRUE(mentions(error_of(read), "'rock' takes the game's bodies past 8 million triangles"));
}

TEST_F(Model, TooManyNamesAreRefused) {
  const std::string text = repeated(
      "[body.b{0}]\npart = [{{ name = 'p', min = [0, 0, 0], max = [1, 1, 1] }}]\nmodel = 'a.glb'\n",
      2);
  for (int i = 0; i < 600; ++i) {
    document["animations"].push_back({{"name", fmt::format("{:0>250}", i)},
                                      {"channels", json::array()},
                                      {"samplers", json::array()}});
  }
  EXPECT_TRUE(mentions(error_of([&] { load(text); }), "[body.b1] takes the names of the bodies'"));
}

TEST_F(Model, BodiesThatShareALargeRigCostLittleMoreThanOne) {
  const std::size_t tip = add_chain(40);
  for (int i = 0; i < 10'000; ++i) add_node(fmt::format(R"({{"name": "extra{}"}})", i));
  const std::size_t times = add_ramp("SCALAR", 30, 1);
  const std::size_t values = add_ramp("VEC3", 30, 3);
  for (std::size_t clip = 0; clip < 200; ++clip) {
    for (std::size_t node = tip - 9; node < tip + 20; ++node)
      add_channel(clip, {{"node", node}, {"path", "translation"}}, times, values);
  }
  folder.write("a.glb", glb());
  const auto processor_time_for = [&](int bodies) {
    const std::string path = folder.write(
        "game.toml", repeated("[body.b{0}]\nmodel = 'a.glb'\npart = [{{ name = 'p', bone = 'n39', "
                              "min = [0, 0, 0], max = [1, 1, 1] }}]\n",
                              bodies));
    const std::clock_t start = std::clock();
    loaded = load_game(path);
    return std::clock() - start;
  };
  const std::clock_t one = processor_time_for(1);
  EXPECT_LT(processor_time_for(20), 6 * one);
  EXPECT_EQ(loaded.game.other_bodies.back().bones().size(), 41);
  EXPECT_EQ(loaded.game.other_bodies.back().clips().size(), 200);
}

TEST_F(Model, ABakedGameHasTheSameBodiesMoversAndFlights) {
  animate(1, "translation", {0, 2}, {0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 2, 0, 0, 0, 0},
          "CUBICSPLINE");
  const Game& game = load(
      "[world]\nmesh = 'a.glb'\nmovable = ['parent']\n[body.guard]\npreset = 'person'\n[body.a]\n"
      "model = 'a.glb'\nobstacle = true\nmass = 900\nmax_speed = 3\nmax_tilt = 5\nstances = "
      "['low']\n"
      "player_clips = ['low']\neye_bone = 'mast'\nclip.low.mast.position = [0, 1, 0]" +
      bone("mast", "parent = 'rock'\naxis = [0, 0, 1]\nlimits = [0, 90]\nmax_rate = 5") +
      mesh("rock") + ball("mast", "[3, 0, 0]") +
      "[[body.a.part]]\nname = 'box'\nmin = [5, 0, 0]\nmax = [6, 9, 1]");
  const Game copy = unbake(bake(game));
  EXPECT_EQ(bake(copy), bake(game));
  EXPECT_EQ(fingerprint_of(copy), fingerprint_of(game));
  const Body& a = copy.other_bodies.at(1);
  EXPECT_EQ(a.limits, game.other_bodies[1].limits);
  EXPECT_EQ(a.joints()[0].max_rate, 5);
  EXPECT_FALSE(a.clips()[0].is_for_players);
  EXPECT_EQ(a.bones()[raw(a.eye_bone)].name, "mast");

  const auto fly = [](const Game& in) {
    return events_by_shot(in,
                          parse_scenario(R"({
      "shots": [{"weapon": "rifle", "from": [-5, 1.25, 0.25], "dir": [1, 0, 0]},
                {"weapon": "rifle", "from": [-5, 4, 0], "dir": [1, 0, 0]}],
      "moves": [{"object": "parent", "poses": [{"position": [0, 1, 0]}]}],
      "targets": [{"id": 1, "body": "a", "poses": [
        {"position": [10, 0, 0], "clip": "animation0", "phase": 1, "joints": {"mast": 90}}]}]})",
                                         "shots.json", in),
                          60);
  };
  const std::vector<EventLog> flights = fly(game);
  EXPECT_EQ(fly(copy), flights);
  EXPECT_TRUE(is_near(flights[0].at(1).motion.position, {0, 1.25, 0.25}, kFloatError));
  EXPECT_TRUE(is_near(only(flights[1], EventKind::kHit).motion.position, {9.9, 4, 0}, kFloatError));
}

TEST_F(Model, TheFingerprintFollowsThePartsAndNotTheRestOfTheModel) {
  animate(1, "translation", {0}, {1, 0, 0});
  body(mesh("rock"));
  const Fingerprint before = fingerprint_of(loaded.game);
  document["nodes"][0]["mesh"] = 0;
  body(mesh("rock"));
  EXPECT_EQ(fingerprint_of(loaded.game), before);
  animate(0, "translation", {0}, {1, 0, 0});
  body(mesh("rock"));
  EXPECT_NE(fingerprint_of(loaded.game), before);
}

TEST(BodyTable, ThePersonIsAPresetForAnyBody) {
  const Game game =
      parse_game(
          "[body.guard]\npreset = 'Person'\nmass = 90\nmax_speed = 4\n[body.player]\nmass = 60",
          "game.toml")
          .game;
  ASSERT_EQ(game.body_count(), 2);
  EXPECT_EQ(game.player.mass, 60);
  const Body& guard = game.other_bodies[0];
  EXPECT_EQ(guard.parts, game.player.parts);
  EXPECT_EQ(guard.clips().size(), 2);
  EXPECT_EQ(guard.mass, 90);
  EXPECT_EQ(guard.limits.max_speed, 4);
}

TEST(BodyTable, HandWrittenBonesComeInAnyOrderAndMayDifferOnlyInCase) {
  const Game game = parse_game(bone("ab", "parent = 'AB'\nposition = [1, 0, 0]") +
                                   bone("AB", "parent = 'Ab'\nrotation = [0, 0, 1, 1]") +
                                   bone("Ab", "position = [0, 0, 3]") + ball("ab"),
                               "game.toml")
                        .game;
  EXPECT_TRUE(is_near(centre_of(game.other_bodies.at(0)), {0, 1, 3}, 1e-12));
  EXPECT_FALSE(game.other_bodies[0].mass);
}

// Saved matches name their rules by these hashes, which the first release gave.
TEST(BodyTable, APlayerOfCapsulesKeepsItsReleasedFingerprint) {
  const auto game_of = [](const char* text) { return parse_game(text, "game.toml").game; };
  EXPECT_EQ(fingerprint_of(game_of("")).rules, 0x4ba3d5861fe24d27);
  EXPECT_EQ(fingerprint_of(game_of("[player]\nmass = 95\npart = []")).rules, 0x7b89aa4cf97b3d04);
  const Game own = game_of(R"(
    material.steel = { density = 7800, strength = 1e9 }
    player.part = [{ name = 'head', from = [0, -1, -2], to = [0, -1, 2], radius = 1.5, material = 'Steel' },
                   { name = '', from = [1e4, 0, 0], to = [1e4, 0, 0], radius = 1e4 }])");
  EXPECT_EQ(fingerprint_of(own).rules, 0x8848d0ebf58f82b8);
  EXPECT_EQ(own.player.parts.at(0), (Part{"head", {{0, -1, -2}, {0, -1, 2}, 1.5}, MaterialId{0}}));
  EXPECT_EQ(own.player.mass, 80);
  EXPECT_EQ(own.player.eye, Vec3{});
}

TEST(BodyTable, EachMistakeIsNamed) {
  const std::string joint = "axis = [1, 0, 0]\njoint = 'j'\n";
  const Mistakes mistakes{
      {"[body.a]", "[body.a] needs at least one part"},
      {ball("arm"), "unknown bone 'arm'; there are none"},
      {bone("arm", "parent = 'chest'"), "game.toml:4: [body.a.bone] unknown bone 'chest'"},
      {bone("arm", "parent = 'arm'"),
       "bones form a cycle, in which each is the child of the next: 'arm', 'arm'"},
      {bone("a", "parent = 'b'") + bone("b", "parent = 'c'") + bone("c", "parent = 'b'"),
       ": 'b', 'c', 'b'"},
      {bone("a") + bone("a"), "the bone 'a' is listed twice"},
      {bone(""), "must have a name of 1 to 255 bytes"},
      {bone("a", "rotation = [0, 90, 0]"), "'rotation' must be a quaternion"},
      {bone("a", "rotation = [0, 0, 0, 0]"), "not zero"},
      {bone("a", "axis = [0, 0, 0]"), "the 'axis' of the bone 'a' must not be zero"},
      {bone("a", "limits = [0, 1]"), "needs 'axis' for 'limits'"},
      {bone("a", joint + "limits = [1, 0]"), "the 'limits' of the joint 'j' must be [min, max]"},
      {bone("a", joint + "limits = [0, 1]") + bone("b", joint + "limits = [0, 2]"),
       "another bone gives the joint 'j' other 'limits'"},
      {repeated(bone("b{0}"), 257), "has 257 bones, and a body has at most 256"},
      {repeated(bone("b{0}", "axis = [1, 0, 0]"), 33),
       "the bone 'b32' takes the body past 32 joints"},
      {bone("a") + repeated(ball("a"), 65), "more than 64 parts"},
      {repeated("body.b{0}.preset = 'person'\n", 512), "more than 511 [body.NAME] tables"},
      {bone("a", "position = [9e3, 0, 0]") + ball("a", "[9e3, 0, 0]"),
       "the part 'ball' is over 10 km"},
      {"body.a.clip.low.leg = {}\nbody.a.part = [{ name = 'p', min = [0, 0, 0], max = [1, 1, 1] }]",
       "[body.a.clip.low] unknown bone 'leg'"},
      {"[player]\nstances = ['crouched']", "unknown clip 'crouched'; did you mean 'crouch'?"},
      {mesh("hull"), "the mesh 'hull' must come from a 'model'"},
      {"[[body.a.part]]\nname = 'p'\nradius = 1\nmin = [0, 0, 0]", "the part 'p' must be one of"},
      {"[body.a]\nscale = 2", "needs 'model' for 'scale'"},
      {"[body.a]\nmodel = 'a.fbx'", "a model must be .glb, .gltf or .obj"},
      {"[body.a]\nmodel = 'gone.glb'", "gone.glb: No such file"},
      {"[player]\n[body.player]", "is the same body as [player]"},
      {R"([body."a\n"])", R"(as [[body.a\x0a.part]])"}};
  for (const auto& mistake : mistakes)
    EXPECT_TRUE(
        mentions(error_of([&] { parse_game(mistake.first, "game.toml"); }), mistake.second));
}

/// A level of: Lift, with no mesh, over Floor and LiftDoor, which is over LiftLamp; and Door over
/// DoorHandle.
class Movable : public Model {
 protected:
  Movable() {
    const std::size_t lift = add_node(R"({"name": "Lift"})");
    add_node(R"({"name": "Floor", "mesh": 0})", lift);
    add_node(R"({"name": "LiftLamp", "mesh": 0})",
             add_node(R"({"name": "LiftDoor", "mesh": 0})", lift));
    add_node(R"({"name": "DoorHandle", "mesh": 0})", add_node(R"({"name": "Door", "mesh": 0})"));
  }

  /// Each movable object and its mover, as "Floor>Lift ".
  std::string movers_for(std::string_view patterns) {
    const Mesh& level =
        load(fmt::format("[world]\nmesh = 'a.glb'\nmovable = {}", patterns)).world.mesh();
    std::string text;
    for (const auto& [object, mover] : level.movable)
      text += fmt::format("{}>{} ", level.objects[raw(object)], level.objects[raw(mover)]);
    return text;
  }
};

TEST_F(Movable, ANodeTakesItsChildrenWithOrWithoutAMeshOfItsOwn) {
  EXPECT_EQ(movers_for("['door*']"), "Door>Door DoorHandle>Door ");
  EXPECT_EQ(movers_for("['Lift*']"), "Floor>Lift LiftDoor>Lift LiftLamp>Lift Lift>Lift ");
  ASSERT_EQ(loaded.game.world.movers().size(), 1);
  EXPECT_EQ(loaded.game.world.movers()[0].shape->mesh().faces.size(), 12);
}

TEST_F(Movable, ANestedNodeWithAPatternOfItsOwnMovesAlone) {
  for (const char* patterns :
       {"['Lift', 'LiftDoor']", "['Lift*', 'LiftDoor']", "['*tDoor', 'Lift*']"})
    EXPECT_EQ(movers_for(patterns), "Floor>Lift LiftDoor>LiftDoor LiftLamp>LiftDoor Lift>Lift ");
}

TEST_F(Movable, AnUnusedPatternGetsAWarningAndTooManyMoversAreRefused) {
  EXPECT_EQ(movers_for("['Gate']"), "");
  EXPECT_TRUE(mentions(warnings(), "'Gate' in 'movable' matches no name"));
  const std::string boxes = repeated("[[world.box]]\nmin = [{0}, 0, 0]\nmax = [{1}, 1, 1]\n", 4097);
  EXPECT_TRUE(mentions(error_of([&] { load("[world]\nmovable = ['box*']\n" + boxes); }),
                       "'movable' makes 4097 movers, and a level has at most 4096"));
}

TEST_F(Movable, EachMistakeInAScenariosPosesAndMovesIsNamed) {
  movers_for("['Lift']");
  const auto posed = [](std::string_view fields) {
    return fmt::format(
        R"("targets": [{{"id": 1, "body": "player", "poses": [{{"position": [0, 0, 0], {}}}]}}])",
        fields);
  };
  const Mistakes mistakes{
      {R"("targets": [{"id": 1, "body": "playr"}])",
       "unknown body 'playr'; did you mean 'player'?"},
      {R"("targets": [{"id": 1, "body": "player"}])", "target 0: it needs at least one of 'poses'"},
      {R"("targets": [{"id": 1, "body": "player", "parts": []}])", "both a 'body' and 'parts'"},
      {posed(R"("clip": "crouched")"), "pose 0: unknown clip 'crouched'; did you mean 'crouch'?"},
      {posed(R"("to_clip": "run")"), "unknown clip 'run'"},
      {posed(R"("joints": {"lok": 3})"), "unknown joint 'lok'; did you mean 'look'?"},
      {posed(R"("joints": {"look": "3"})"), "'joints' must be numbers by name"},
      {posed(R"("blend": 25)"), "'blend' must be from 0 to 1"},
      {posed(R"("vehicle": 2)"), "'vehicle' is not a target's id"},
      {posed(R"("vehicle": 1, "seat": "hip")"), "unknown bone 'hip'; did you mean 'hips'?"},
      {posed(R"("vehicle": 1)"), "target 0: pose 0: with it, vehicles form a cycle"},
      {R"("moves": [{"object": "Lifts"}])", "unknown object 'Lifts'; did you mean 'Lift'?"},
      {R"("moves": [{"object": "Door"}])", "'Door' is not movable"},
      {R"("moves": [{"object": "Lift"}])", "move 0: it needs at least one of 'poses'"},
      {R"("moves": [{"object": "Lift", "poses": [{}]}, {"object": "Floor", "poses": [{}]}])",
       "move 1: another move is for the same mover, 'Lift'"},
      {R"("switches": [{"object": "Lift", "tick": 1, "present": false}])",
       "'Lift' is a mover with no mesh of its own"}};
  for (const auto& mistake : mistakes) {
    const std::string text = fmt::format(R"({{"shots": [], {}}})", mistake.first);
    EXPECT_TRUE(
        mentions(error_of([&] { parse_scenario(text, "a.json", loaded.game); }), mistake.second));
  }
}

TEST_F(Movable, AMoveCountsItsPosesForEachMoverOfItsName) {
  load("[world]\nmovable = ['crate']\n" +
       repeated("[[world.box]]\nname = 'crate'\nmin = [{0}, 0, 0]\nmax = [{1}, 1, 1]\n", 500));
  const std::string text = R"({"shots": [], "moves": [{"object": "crate", "poses": [{})" +
                           repeated(R"(, {{"time": {1}}})", 8000) + "]}]}";
  EXPECT_TRUE(mentions(error_of([&] { parse_scenario(text, "a.json", loaded.game); }),
                       "move 0: it takes the scenario's moves past 4 million poses"));
}

TEST(ScenarioRiders, AStackIsTooDeepOnlyWhileAllOfItIsSeated) {
  // Each of the targets 0 to 2 sits in the next. Target 3 gets into 4 at 2 s.
  const auto outcome_if_first_leaves_at = [](double time) {
    json targets;
    for (int id = 0; id < 5; ++id) {
      targets.push_back({{"id", id}, {"body", "player"}, {"poses", {{{"position", {0, 0, 0}}}}}});
      if (id < 3) targets[id]["poses"][0]["vehicle"] = id + 1;
    }
    targets[3]["poses"].push_back({{"time", 2}, {"position", {0, 0, 0}}, {"vehicle", 4}});
    targets[0]["poses"].push_back({{"time", time}, {"position", {0, 0, 0}}});
    const json scenario{{"shots", json::array()}, {"targets", targets}};
    return error_of([&] { parse_scenario(scenario.dump(), "a.json", {}); });
  };
  EXPECT_EQ(outcome_if_first_leaves_at(2), "(it was accepted)");
  EXPECT_TRUE(mentions(outcome_if_first_leaves_at(3), "target 3: pose 1: with it, vehicles"));
}

}  // namespace
}  // namespace truearc::body_table_test
