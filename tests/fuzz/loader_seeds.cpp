// Writes a first corpus for the loaders' fuzz targets into the folder that it is given.

#include <cstdio>
#include <filesystem>
#include <fstream>

#include "tests/support/level_samples.hpp"

namespace truearc {
namespace {

constexpr std::string_view kObj =
    "mtllib a.mtl\no wall\nusemtl Brick\nv 3 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0 1\nv 0 0 0\nv 3 0 0\n"
    "v 1 1 1e0\nf 1 2 3 4 5 6\ng a sky\nf 1 2\nf -1/1 -2//1 \\\r\n -3 # roof\ng a\nf 7 2 1\nf 7 3 "
    "2\n";

constexpr std::string_view kGltf = R"({"asset":{"version":"2.0"},"scene":0,"scenes":[{"nodes":[0]}],
"nodes":[{"children":[1,2],"matrix":[-1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1]},{"name":"sky","mesh":0},
{"mesh":0,"skin":0,"rotation":[0,0,0,1],"scale":[1,2,3],"translation":[1,0,0],"extensions":
{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":0,"ROTATION":2,"SCALE":0}}}}],
"meshes":[{"primitives":[{"attributes":{"POSITION":0},"mode":5},{"attributes":{"POSITION":0},
"indices":1,"mode":6}]}],"accessors":[{"bufferView":0,"componentType":5120,"normalized":true,
"count":4,"type":"VEC3","sparse":{"count":2,"indices":{"bufferView":1,"componentType":5121},
"values":{"bufferView":0,"byteOffset":4}}},{"bufferView":1,"componentType":5121,"count":4,
"type":"SCALAR"},{"bufferView":0,"componentType":5121,"count":4,"type":"VEC4"}],
"bufferViews":[{"buffer":0,"byteLength":18,"byteStride":4},{"buffer":0,"byteLength":4}],
"buffers":[{"byteLength":18,"uri":"data:;base64,AAECA38AAAEAfwABAAB/AQAA"},
{"byteLength":4,"uri":"a%20b.bin"}]})";

constexpr std::string_view kRigged = R"({"asset":{"version":"2.0","minVersion":"2.0"},
"nodes":[{"children":[1],"extensions":{"OMI_physics_body":{"collider":{"shape":0}},
"KHR_node_visibility":{"visible":false}}},{"mesh":0,"skin":0,"weights":[0.5],"extensions":
{"KHR_physics_rigid_bodies":{"collider":{"geometry":{"node":1,"convexHull":true}}}}},
{"extensions":{"KHR_physics_rigid_bodies":{"collider":{"geometry":{"shape":0}}}}},
{"extensions":{"OMI_collider":{"type":"hull","mesh":0,"isTrigger":false}}}],
"extensions":{"OMI_physics_shape":{"shapes":[{"type":"box","box":{"size":[1,2,3]}}]},
"KHR_implicit_shapes":{"shapes":[{"type":"capsule","capsule":{"height":1,"radiusTop":0}}]}},
"skins":[{"joints":[0],"inverseBindMatrices":2}],"meshes":[{"primitives":[{"mode":5,
"attributes":{"POSITION":0,"JOINTS_0":1,"WEIGHTS_0":1},"targets":[{"POSITION":0}]}]}],
"accessors":[{"bufferView":0,"componentType":5120.0,"count":6,"type":"VEC3"},
{"bufferView":1,"componentType":5121,"count":6,"type":"VEC4"},
{"bufferView":0,"componentType":5120,"count":1,"type":"MAT4"}],
"bufferViews":[{"buffer":0,"byteLength":18},{"buffer":0,"byteOffset":18,"byteLength":24}],
"buffers":[{"byteLength":42,
"uri":"data:;base64,AAECA38AAAEAfwABAAB/AQAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"}]})";

constexpr std::string_view kGame = R"(server = { tick_rate = 60, poses = "host" }
air.wind = [0, 0, 2]
[world]
scale = 0.5
up = "z"
absent = ["b"]
default_material = "a"
spawns = [[0, 1.6, 0]]
box = [{ name = "b", min = [0, 0, 0], max = [1, 1, 1], material = "a" }]
[material.a]
match = ["A*"]
objects = ["b*"]
breaks = "object"
density = 300
stops = { weapon = "w", depth = 0.4 }
blocks = ["bullet"]
[weapon]
w = { preset = "9mm", tether = { length = 5, stiffness = 4 } }
g = { mass = 1, impulse = 9, on_hit = 'bounce', drag = "linear", damping = 0.1, fuse = 3 }
[[player.part]]
name = """hull"""
from = [0, -1, -2]
to = [0, -1, 2]
radius = 1.1
)";

constexpr std::string_view kTerrain =
    "[[world.terrain]]\nheightmap = 'a.raw'\nsize = [1, 1, -1]\norigin = [0, 0, 0]\nstep = 2\n"
    "columns = 3\nbyte_order = 'big'\n";

constexpr std::string_view kScenario = R"({"shots":[{"weapon":"762","from":[0,1.6,3],"dir":[1,0,0],
"time":0.25,"power":1,"shooter":1,"lock":1,"seed":4,"team":"a\"b"}],"targets":[{"id":1,"mass":80,
"parts":[{"name":"torso","from":[0,0.9,0],"to":[0,1.5,0],"radius":0.2,"material":"flesh"}],
"poses":[{"time":0,"position":[20,0,2]},{"time":2,"position":[20,0,10],"rotation":[0,0,0,1]}]}],
"switches":[{"object":"fence","present":false,"tick":10}]})";

constexpr std::string_view kBodies = R"([body.guard]
preset = "person"
stances = ["prone"]
[body.tank]
obstacle = true
eye_bone = "gun"
bone = [{ name = "gun", parent = "turret", position = [0, 1, 0], axis = [1, 0, 0], limits = [-9, 9] },
        { name = "turret", rotation = [0, 1, 0, 1], axis = [0, 1, 0], joint = "gun", ratio = 2 }]
part = [{ name = "hull", bone = "gun", min = [0, 0, 0], max = [1, 1, 1] }]
clip.low.turret = { position = [0, -1, 0], rotation = [0, 0, 0, 1] }
[world]
movable = ["d*"]
box = [{ name = "door", min = [0, 0, 0], max = [1, 1, 1] }]
)";

constexpr std::string_view kPoses = R"({"shots":[],"targets":[{"id":1,"body":"player","poses":[
{"position":[0,1,0],"clip":"crouch","phase":0.2,"to_clip":"prone","to_phase":0,"blend":0.25,
"joints":{"look":30},"vehicle":2}]},{"id":2,"obstacle":true,"parts":[{"name":"a","min":[0,0,0],
"max":[1,1,1]}],"poses":[{"position":[0,0,0]},{"time":1,"position":[0,0,0],"vehicle":3,
"seat":"hips"}]},{"id":3,"body":"player","poses":[{"position":[0,0,0]}]}],"moves":[{"object":"fence",
"pivot":[1,0,0],"poses":[{"time":0,"position":[0,0,0],"rotation":[0,0,0,1]}]}]})";

constexpr std::string_view kRigParts = R"(scale = 0.5
turn = 90
clips = ["*"]
eye_bone = "parent"
bone = [{ name = "rock", axis = [1, 0, 0], position = [0, 1, 0] }]
part = [{ name = "a", mesh = "parent" }, { name = "b", mesh = "rock" },
        { name = "head", bone = "rock", from = [0, 0, 0], to = [0, 1, 0], radius = 0.1 }]
clip.low.rock.position = [0, -1, 0]
)";

/// Every kind of channel and sampler, on the bytes of one small buffer.
constexpr std::string_view kAnimated = R"({"asset":{"version":"2.0"},"skins":[{"joints":[1]}],
"nodes":[{"name":"parent","children":[1,2],"matrix":[-1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1]},
{"name":"rock","mesh":0,"scale":[1,2,3]},{"mesh":0}],
"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],"animations":[{"name":"run","samplers":[
{"input":1,"output":0,"interpolation":"CUBICSPLINE"},{"input":2,"output":3},
{"input":2,"output":0,"interpolation":"STEP"}],"channels":[
{"sampler":0,"target":{"node":1,"path":"translation"}},
{"sampler":1,"target":{"node":1,"path":"rotation"}},{"sampler":2,"target":{"path":"pointer",
"extensions":{"KHR_animation_pointer":{"pointer":"/nodes/1/scale"}}}}]}],
"accessors":[{"bufferView":0,"componentType":5120,"count":3,"type":"VEC3"},
{"bufferView":0,"componentType":5121,"count":1,"type":"SCALAR"},
{"bufferView":0,"componentType":5121,"count":3,"type":"SCALAR"},
{"bufferView":0,"componentType":5120,"normalized":true,"count":3,"type":"VEC4"}],
"bufferViews":[{"buffer":0,"byteLength":18}],
"buffers":[{"byteLength":18,"uri":"data:;base64,AAECA38AAAEAfwABAAB/AQAA"}]})";

void write(const std::filesystem::path& folder, std::initializer_list<std::string_view> seeds) {
  std::filesystem::create_directories(folder);
  int number = 0;
  for (const std::string_view seed : seeds) {
    std::ofstream(folder / ("seed" + std::to_string(number++)), std::ios::binary) << seed;
  }
}

void write_all(const std::filesystem::path& corpus) {
  const auto glb = [](const GltfSample& sample) { return glb_of(sample.document, sample.buffer); };
  const GltfSample draco = draco_tetrahedron(DracoMethod::kEdgebreaker);
  const std::vector<std::uint16_t> heights(12, 300);
  write(corpus / "obj", {kObj});
  write(corpus / "gltf",
        {kGltf, kRigged, glb(plain_tetrahedron()), glb(meshopt_tetrahedron()), draco.buffer,
         glb_of(draco.document, std::string(draco.buffer.size(), ' '))});
  write(corpus / "heightmap",
        {std::string(19, '\0'), "\1" + png_of(3, heights),
         "\1" + png_of(2, heights, {.channels = 3, .is_interlaced = true}),
         "\3" + png_of(2, {0, 1, 2, 1}, {.bits = 2, .palette = {0, 9, 255}, .transparent = 2}),
         "\x10" + bytes_of<float>({0, 1, 0.5, 0})});
  write(corpus / "game", {kGame, kTerrain, kScenario, kBodies, kPoses,
                          "[world]\nmesh = 'a.obj'\ninclude = ['a*']\n"});
  const auto with_model = [](std::string_view table, std::string_view model) {
    return (std::string(table) + '\0').append(model);
  };
  write(corpus / "model",
        {with_model(kRigParts, kAnimated),
         with_model("part = [{ name = 'a', mesh = 'rock' }]", glb(meshopt_tetrahedron())),
         with_model("up = 'z'\npart = [{ name = 'a', mesh = 'hull' }]",
                    "v 0 0 0\nv 1 0 0\nv 0 1 0\no hull\ng a b\nusemtl Granite\nf 1 2 3\n")});
}

}  // namespace
}  // namespace truearc

int main(int argc, char** argv) {
  if (argc != 2) {
    std::fputs("Usage: fuzz-loader-seeds FOLDER\n", stderr);
    return 2;
  }
  truearc::write_all(argv[1]);
}
