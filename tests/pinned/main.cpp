// Plays named scenarios and prints their hashes. Given a file, it fails unless they match it.
// The hashes define the simulation version: change one, and kSimulationVersion goes up.

#include <array>
#include <cinttypes>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <string>

#include "sim/match/scenario.hpp"
#include "sim/match/version.hpp"
#include "sim/math/hash.hpp"
#include "sim/math/random.hpp"
#include "sim/math/transform.hpp"

namespace truearc {
namespace {

constexpr std::size_t kShots = 10'000;

std::vector<Material> materials() {
  return {
      {.name = "soil", .density = 1600, .strength = 2e7, .ricochet_angle = 8},
      {.name = "pine", .density = 500, .strength = 5e7},
      {.name = "brick", .density = 1900, .strength = 3e8, .ricochet_angle = 12},
      {.name = "tin", .density = 7850, .strength = 1e9, .thickness = 7e-4, .ricochet_angle = 10},
      {.name = "armour", .ricochet_angle = 30, .restitution = 0.8, .friction = 0.5},
      {.name = "foam", .density = 20, .strength = 1e4},
      {.name = "net", .blocks = 4}};
}

std::vector<Weapon> weapons() {
  const Weapon round{.mass = 0.0095, .impulse = 7.9, .diameter = 0.00782, .lifetime = 1.505};
  std::vector<Weapon> all(6, round);
  all[0].drag = Drag::kG7;
  all[0].bc = 0.2;
  all[1].drag = Drag::kG1;
  all[1].bc = 0.165;
  all[1].impulse = 3.4;
  all[2].min_power = 0.05;
  all[2].inherit = 0.5;
  all[3].drag = Drag::kLinear;
  all[3].damping = 0.02;
  all[3].gravity_scale = 2;
  all[3].on_hit = OnHit::kStop;
  all[4].drag = Drag::kQuadratic;
  all[4].cd = 0.47;
  all[4].impulse = 1;
  all[5] = all[4];
  all[5].impulse = 0.3;
  all[5].radius = 0.05;
  all[5].layer = 4;
  all[5].on_hit = OnHit::kStop;
  return all;
}

/// Ground, with tilted slabs that overlap and stray triangles that have no far side.
Mesh yard(Random& random, const Vec3& centre) {
  Mesh mesh;
  mesh.add_box("ground", {{-300, -2, -300}, {300, 0, 300}}, MaterialId{0});
  for (int slab = 0; slab < 400; ++slab) {
    const std::size_t first = mesh.vertices.size();
    const Vec3 size = random.between(Vec3{0.01, 1, 1}, Vec3{0.2, 3, 4});
    mesh.add_box("slab", {-size, size}, id_at<MaterialId>(1 + random.below(6)));
    const Vec3 place = random.between(Vec3{-40, 0, -40}, Vec3{40, 4, 40});
    const Vec3 axis = random.between(Vec3{-0.3, -2, -0.3}, Vec3{0.3, 2, 0.3});
    const auto pose =
        Transform::from_parts(place, normalized(Quaternion{axis.x, axis.y, axis.z, 1}), {1, 1, 1});
    for (Vec3& vertex : std::span(mesh.vertices).subspan(first)) vertex = pose.point(vertex);
  }
  for (int shard = 0; shard < 100; ++shard) {
    const Vec3 place = random.between(Vec3{-40, 0, -40}, Vec3{40, 4, 40});
    const auto corner = [&] { return place + random.between(Vec3{-3, -3, -3}, Vec3{3, 3, 3}); };
    const std::uint32_t surface = mesh.add_object("shard", id_at<MaterialId>(random.below(5)));
    mesh.add_triangle({corner(), corner(), corner()}, surface);
  }
  for (Vec3& vertex : mesh.vertices) vertex = vertex + centre;
  return mesh;
}

Scenario volley(Random& random, const Rules& rules, const Vec3& centre) {
  Scenario scenario;
  for (std::size_t index = 0; index < kShots; ++index) {
    Shot shot{.id = id_at<ShotId>(index)};
    shot.time = Duration{random.below(2'000'000'000)};
    shot.launch.weapon = id_at<WeaponId>(random.below(rules.weapons.size()));
    shot.launch.from = centre + random.between(Vec3{-45, 0.5, -45}, Vec3{45, 3, 45});
    shot.launch.direction = random.heading(-12, 12);
    shot.launch.shooter_velocity = random.between(Vec3{-6, -2, -6}, Vec3{6, 2, 6});
    shot.launch.power = random.between(rules.weapon(shot.launch.weapon).min_power, 1);
    scenario.shots.push_back(shot);
  }
  return scenario;
}

/// Each shot's events are chained, and then the shots, so neither the tick rate nor the order in
/// which a match takes its projectiles is part of the hash.
std::string play_yard(const char* name, const Vec3& centre, int tick_rate) {
  Random random(2024);
  Game game;
  game.rules = {{.wind = {3, 0, -4}, .temperature = 300, .pressure = 95000}, weapons()};
  game.world = World(yard(random, centre), materials());

  std::vector<std::uint64_t> digests(kShots);
  std::size_t count = 0;
  play(game, volley(random, game.rules, centre), tick_rate,
       [&](std::int64_t /*tick*/, std::span<const Event> events) {
         for (const Event& event : events) {
           std::uint64_t& digest = digests[raw(event.tag.shot)];
           digest = digest_of({&event, 1}, digest);
         }
         count += events.size();
       });
  std::array<char, 100> line{};
  std::snprintf(line.data(), line.size(), "%s %zu events %016" PRIx64 "\n", name, count,
                hash_bytes(std::as_bytes(std::span(digests))));
  return line.data();
}

}  // namespace
}  // namespace truearc

int main(int argc, char** argv) {
  using truearc::play_yard;
  const std::string hashes = "version " + std::to_string(truearc::kSimulationVersion) + "\n" +
                             play_yard("yard", {0, 0, 0}, 60) +
                             play_yard("yard-at-100-km", {1e5, 300, -1e5}, 47);
  std::fputs(hashes.c_str(), stdout);
  if (argc < 2) return 0;
  std::ifstream file(argv[1]);
  if (hashes == std::string(std::istreambuf_iterator<char>(file), {})) return 0;
  std::fprintf(stderr, "These differ from %s.\n", argv[1]);
  return 1;
}
