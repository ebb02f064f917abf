#include <nlohmann/json.hpp>

#include "tests/support/process.hpp"
#include "tests/support/testing.hpp"

namespace truearc::inspect_test {
namespace {

using nlohmann::json;

constexpr std::string_view kGame = R"(
[world]
mesh = "a.obj"
[material.oak]
match = ["Wood*"]
density = 700
stops = { weapon = "rifle", depth = 0.25 }
[weapon.rifle]
preset = "762"
)";
constexpr std::string_view kPlane =
    "o fence\x1b[2J\nusemtl Wood.001\nv 0 0 0\nv 0 0 9\nv 0 9 0\nf 1 2 3\n";

TEST(Inspect, OnlyAStrictRunFailsOnAWarning) {
  const ScratchFolder folder;
  folder.write("a.obj", kPlane);
  const std::string game = folder.write("game.toml", kGame);
  EXPECT_EQ(run({"truearc", "inspect", game}).status, 0);
  const Finished strict = run({"truearc", "inspect", game, "--strict"});
  EXPECT_EQ(strict.status, 1);
  EXPECT_TRUE(mentions(strict.out, "warning    'fence\\x1b[2J' is open"));
  EXPECT_TRUE(mentions(strict.out, "match      'Wood.001' is oak\n"));
  EXPECT_TRUE(mentions(strict.out, "\noak      250\n"));
  EXPECT_EQ(strict.err, "");
  EXPECT_EQ(run({"truearc", "inspect", range_file(), "--strict"}).status, 0);
}

TEST(Inspect, TheTablesDepthIsWhereAShotStops) {
  const ScratchFolder folder;
  folder.write("a.obj", kPlane);
  const std::string game = folder.write("game.toml", kGame);
  const json entry =
      json::parse(run({"truearc", "inspect", game, "--json"}).out).at("depths").at(0);
  EXPECT_EQ(entry.at("weapon"), "rifle");
  EXPECT_EQ(entry.at("material"), "oak");
  const json trace = json::parse(run({"truearc", "trace", game, "--weapon", "rifle", "--from",
                                      "-0.001,1,1", "--dir", "1,0,0", "--json"})
                                     .out);
  EXPECT_NEAR(trace.at("events").back().at("position").at(0).get<double>(),
              entry.at("depth").get<double>(), 1e-5);
}

constexpr std::string_view kTankAndDoor = R"(
[material.steel]
[world]
movable = ["Door"]
box = [{ name = "Wall", min = [0, 0, 0], max = [4, 3, 1] }, { name = "Door", min = [4, 0, 0], max = [5, 2, 1] }]
[body.tank]
model = "a.obj"
mass = 40000
obstacle = true
eye_bone = "gun\u001b"
bone = [{ name = "turret", position = [0, 2, 0], axis = [0, 1, 0] },
        { name = "gun\u001b", parent = "turret", position = [0, 0.5, -1], axis = [1, 0, 0], limits = [-10, 40] }]
part = [{ name = "hull", mesh = "hull", material = "steel" },
        { name = "dome", bone = "turret", min = [-1, 0, -1], max = [1, 1, 1] }]
clip.low.turret.position = [0, 1, 0]
)";
/// Three sides of a tetrahedron, and then as the object "lid", the fourth.
constexpr std::string_view kHullAndLid =
    "v 0 0 0\nv 3 0 0\nv 0 3 0\nv 0 0 3\no hull\nf 1 3 2\nf 1 2 4\nf 1 4 3\no lid\nf 2 3 4\n";

TEST(Inspect, ListsBodiesAndMovers) {
  const ScratchFolder folder;
  folder.write("a.obj", kHullAndLid);
  const std::string game = folder.write("game.toml", kTankAndDoor);
  const std::string text = run({"truearc", "inspect", game}).out;
  EXPECT_TRUE(mentions(text, "mover      Door: 12 triangles, in Door\n"));
  EXPECT_TRUE(mentions(text, "body       player: 1.75 m tall, 80 kg, 0 triangles\n"));
  EXPECT_TRUE(mentions(text, R"(
body       tank: 3 m tall, 40000 kg, 3 triangles, an obstacle
  eye      at 0, 2.5, -1 m, on gun\x1b
  part     hull: mesh of steel
  part     dome: box of unmatched, on turret
  bone     turret: at 0, 2, 0 m
  bone     gun\x1b: at 0, 2.5, -1 m, on turret
  joint    turret: no limits, turns turret
  joint    gun\x1b: -10° to 40°, turns gun\x1b
  clip     low: still
)"));
  const json report = json::parse(run({"truearc", "inspect", game, "--json"}).out);
  EXPECT_EQ(report.at("movers"), json::parse(R"([{"name": "Door", "object": 1, "objects": [1],
      "triangles": 12, "min": [4, 0, 0], "max": [5, 2, 1]}])"));
  EXPECT_EQ(report.at("bodies").at(1), json::parse(R"({"name": "tank", "mass": 40000,
      "obstacle": true, "height": 3, "min": [-1, 0, -1], "max": [3, 3, 3], "triangles": 3,
      "eye": [0, 2.5, -1], "eye_bone": "gun\u001b",
      "parts": [{"name": "hull", "shape": "mesh", "bone": null, "materials": ["steel"],
                 "triangles": 3, "min": [0, 0, 0], "max": [3, 3, 3]},
                {"name": "dome", "shape": "box", "bone": "turret", "materials": ["unmatched"],
                 "triangles": 0, "min": [-1, 2, -1], "max": [1, 3, 1]}],
      "bones": [{"name": "turret", "parent": null, "position": [0, 2, 0]},
                {"name": "gun\u001b", "parent": "turret", "position": [0, 2.5, -1]}],
      "joints": [{"name": "turret", "bones": ["turret"], "limits": null, "max_rate": 1080},
                 {"name": "gun\u001b", "bones": ["gun\u001b"], "limits": [-10, 40], "max_rate": 1080}],
      "clips": [{"name": "low", "length": 0, "for_players": true}]})"));
  EXPECT_EQ(
      json::parse(run({"truearc", "inspect", folder.path_of("a.obj"), "--json"}).out).at("bodies"),
      json::array());
}

TEST(Inspect, OnlyFacesThatMoveTogetherCloseEachOther) {
  const ScratchFolder folder;
  folder.write("a.obj", kHullAndLid);
  folder.write("whole.obj",
               "v 0 0 0\nv 3 0 0\nv 0 3 0\nv 0 0 3\no crate\ng hull\nf 1 3 2\nf 1 2 4\n"
               "f 1 4 3\ng lid\nf 2 3 4\n");
  const auto warnings_for = [&](const std::string& keys) {
    const std::string game = folder.write(
        "game.toml", "material.oak.preset = 'pine'\n[world]\ndefault_material = 'oak'\n" + keys);
    return json::parse(run({"truearc", "inspect", game, "--json"}).out).at("warnings").dump();
  };
  EXPECT_EQ(warnings_for("mesh = 'a.obj'"), "[]");
  EXPECT_EQ(warnings_for("mesh = 'whole.obj'\nmovable = ['crate']"), "[]");
  EXPECT_TRUE(
      mentions(warnings_for("mesh = 'a.obj'\nmovable = ['lid']"), "'hull' is open along 3"));
  EXPECT_TRUE(
      mentions(warnings_for("mesh = 'a.obj'\nmovable = ['hull']"), "'hull' is open along 3"));
  const std::string van =
      "mesh = 'a.obj'\n[body.van]\nmodel = 'whole.obj'\n[[body.van.part]]\n"
      "name = 'cab'\nmaterial = 'oak'\n";
  EXPECT_EQ(warnings_for(van + "mesh = 'crate'"), "[]");
  EXPECT_TRUE(mentions(warnings_for(van + "mesh = 'hull'"), "'van: cab' is open along 3"));
}

TEST(Inspect, SaysWhatFogOfWarCanHideBehindAndThatIsNoWarning) {
  const ScratchFolder folder;
  const auto inspect = [&](const std::string& keys, const std::string& flag = "--strict") {
    const Finished finished = run({"truearc", "inspect", folder.write("game.toml", keys + R"(
        material.glass.preset = "glass"
        material.brick.preset = "brick"
        world.box = [{ min = [0, 0, 0], max = [9, 3, 1], material = "wall" },
                     { min = [0, 0, 2], max = [9, 3, 3], material = "glass" }])"),
                                   flag});
    EXPECT_EQ(finished.status, 0) << finished.out << finished.err;
    return finished.out;
  };
  const std::string opaque = "material.wall.preset = 'concrete'";
  const std::string clear = "material.wall = { density = 900, strength = 1e8 }";
  const std::string text = inspect(opaque);
  EXPECT_TRUE(mentions(text, "wall: solid, 12 triangles, opaque\n"));
  EXPECT_TRUE(mentions(text, "glass: solid, 12 triangles, not opaque\n"));
  EXPECT_TRUE(mentions(text, "fog of war on: 12 of 24 triangles are opaque\n"));
  EXPECT_TRUE(mentions(inspect(clear), "the level hides nobody"));
  EXPECT_TRUE(mentions(inspect("server.fog_of_war = false\n" + clear), "fog of war off\n"));
  const json report = json::parse(inspect(clear, "--json"));
  EXPECT_EQ(report.at("opaque_materials"), json::array({"brick", "flesh"}));
  EXPECT_EQ(report.at("opaque_triangles"), 0);
  EXPECT_EQ(report.at("fog_of_war"), true);
}

TEST(Inspect, ListsTheWeaponsThatShareEachCooldown) {
  const ScratchFolder folder;
  const std::string game = folder.write("game.toml", R"([weapon]
      "a\u001b" = { preset = "762", cooldown_group = "Primary" }
      b = { preset = "grenade", draw_time = 0.4 }
      c = { preset = "9mm", cooldown_group = "primary" })");
  EXPECT_TRUE(
      mentions(run({"truearc", "inspect", game}).out, "cooldown   a\\x1b, c\ncooldown   b\n"));
  EXPECT_TRUE(mentions(run({"truearc", "inspect", game}).out, " J, drawn in 0.4 s\n"));
  EXPECT_EQ(json::parse(run({"truearc", "inspect", game, "--json"}).out).at("cooldown_groups"),
            json::parse(R"([["a\u001b", "c"], ["b"]])"));
  const std::string alone =
      folder.write("alone.toml", "weapon.b = { preset = '762', draw_time = 1 }");
  EXPECT_TRUE(
      mentions(run({"truearc", "inspect", alone}).out, "no effect with one cooldown group"));
}

TEST(Inspect, ALongLoadShowsProgressBesideItsResults) {
  const ScratchFolder folder;
  folder.write("a.raw", std::string(std::size_t{2} * 709 * 709, '\0'));
  const std::string game =
      folder.write("game.toml", "[[world.terrain]]\nheightmap = 'a.raw'\nsize = [708, 1, 708]");
  const Finished finished = run({"truearc", "inspect", game, "--json", "--strict"});
  EXPECT_EQ(finished.status, 0);
  EXPECT_EQ(json::parse(finished.out).at("triangles"), 1'002'528);
  EXPECT_TRUE(mentions(finished.err, "building the collision tree of 1002528 triangles"));
}

}  // namespace
}  // namespace truearc::inspect_test
