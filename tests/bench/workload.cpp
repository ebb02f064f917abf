#include "tests/bench/workload.hpp"

#include <functional>

#include <nlohmann/json.hpp>

#include "sim/load/game_file.hpp"
#include "sim/text/input_error.hpp"
#include "sim/text/json.hpp"
#include "sim/text/text.hpp"
#include "tests/support/rigs.hpp"

namespace truearc {
namespace {

constexpr std::size_t kLaunchesPerWeapon = 1U << 18U;
constexpr std::size_t kTargets = 128;
constexpr MaterialId kSoil{0};
constexpr MaterialId kBrick{1};
constexpr MaterialId kFlesh{2};

struct Pitches {
  double lowest;
  double highest;
};

Rules rules() {
  const Weapon round{.name = "round",
                     .mass = 0.01,
                     .impulse = 8.5,
                     .drag = Drag::kG7,
                     .bc = 0.2,
                     .on_hit = OnHit::kStop,
                     .lifetime = 3};
  const Weapon sphere{.name = "sphere",
                      .mass = 0.4,
                      .impulse = 24,
                      .min_power = 1.0 / 3,
                      .radius = 0.05,
                      .on_hit = OnHit::kStop,
                      .lifetime = 10};
  return {.weapons = {round, sphere}};
}

Workload workload_of(World world, const std::array<Pitches, 2>& pitches,
                     const std::function<Vec3(Random&)>& eye) {
  Workload workload{{.rules = rules(), .world = std::move(world)}};
  Random random(7);
  for (std::size_t weapon = 0; weapon < pitches.size(); ++weapon) {
    for (std::size_t i = 0; i < kLaunchesPerWeapon; ++i) {
      workload.launches[weapon].push_back(
          {id_at<WeaponId>(weapon), eye(random),
           random.heading(pitches[weapon].lowest, pitches[weapon].highest), Vec3{},
           random.between(workload.game.rules.weapons[weapon].min_power, 1)});
    }
  }
  return workload;
}

std::vector<Vec3> read_eyes(const std::filesystem::path& path) {
  const std::string name = printable(path.string());
  std::vector<Vec3> eyes;
  try {
    const auto points = parse_json(read_file(path, 1U << 24U), name);
    for (const auto& [x, y, z] : points.get<std::vector<std::array<double, 3>>>()) {
      eyes.push_back({x, y, z});
    }
  } catch (const nlohmann::json::exception&) {
    eyes.clear();
  }
  const auto is_near = [](const Vec3& eye) { return is_within(eye, kMaxCoordinate); };
  if (eyes.empty() || !std::ranges::all_of(eyes, is_near)) {
    throw InputError("{}: must be a list of [x, y, z] points", name);
  }
  return eyes;
}

Vec3 outdoor_eye(const OutdoorLevel& level, Random& random) {
  return random.chance(0.5) ? level.eye_in_town(random) : level.eye_anywhere(random);
}

Workload outdoors(const OutdoorLevel& level, World world) {
  return workload_of(std::move(world), {{{-2, 4}, {0, 45}}},
                     [&](Random& random) { return outdoor_eye(level, random); });
}

/// As the arsenal has them.
std::vector<Material> match_materials() {
  return {
      {.name = "soil", .density = 1600, .strength = 2e7, .ricochet_angle = 6, .restitution = 0.6},
      {.name = "brick", .density = 1900, .strength = 3e8, .ricochet_angle = 10},
      {.name = "flesh", .density = 1050, .strength = 2e6, .restitution = 0.4}};
}

/// The humanoid in 16 capsules: a head, three for the trunk, and three for each limb.
Body jointed_body() {
  Body body = humanoid(kFlesh);
  std::vector<Part> parts;
  for (const Part& part : body.parts) {
    const int pieces = part.name == "head" || part.name == "pelvis" ? 1
                       : part.name == "chest"                       ? 2
                                                                    : 3;
    const auto joint = [&](double index) {
      return lerp(part.shape.capsule()->from, part.shape.capsule()->to, index / pieces);
    };
    for (int piece = 0; piece < pieces; ++piece) {
      parts.push_back(
          {part.name, {joint(piece), joint(piece + 1), part.shape.capsule()->radius}, kFlesh});
    }
  }
  ensure(parts.size() == 16, "a target has 16 capsules");
  body.parts = parts;
  return body;
}

/// One lap at 5 m/s and 60 Hz, facing forward.
std::vector<Keyframe> walk_around(const OutdoorLevel& level, const Vec3& centre, Random& random) {
  constexpr int kTicks = 300;
  constexpr double kRadius = 4;
  const double start = random.between(0, 2 * std::numbers::pi);
  std::vector<Keyframe> lap;
  for (int tick = 0; tick < kTicks; ++tick) {
    const double angle = start + 2 * std::numbers::pi * tick / kTicks;
    Vec3 eye = centre + Vec3{math::cos(angle), 0, -math::sin(angle)} * kRadius;
    eye.y = level.hill_height(eye.x, eye.z) + 1.6;
    lap.push_back({{}, eye, {0, math::sin(angle / 2), 0, math::cos(angle / 2)}});
  }
  return lap;
}

/// Penetration, ricochet and bouncing, on a mesh of the level.
Workload lively(const OutdoorLevel& level, Mesh mesh) {
  Workload workload = outdoors(level, World(std::move(mesh), match_materials()));
  workload.live = 10'000;
  Weapon& round = workload.game.rules.weapons[0];
  round.on_hit = OnHit::kPenetrate;
  round.diameter = 0.00782;
  Weapon& sphere = workload.game.rules.weapons[1];
  sphere.on_hit = OnHit::kBounce;
  sphere.restitution = 0.35;
  sphere.friction = 0.5;
  return workload;
}

}  // namespace

Workload outdoor_workload(const OutdoorDetail& detail) {
  const OutdoorLevel level(1, detail);
  return outdoors(level, World(level.mesh(), {Material{}}));
}

Workload match_workload() {
  const OutdoorLevel level(1);
  Workload workload = lively(level, level.mesh(kSoil, kBrick));
  workload.body = jointed_body();
  Random random(8);
  for (std::size_t target = 0; target < kTargets; ++target) {
    workload.walks.push_back(walk_around(level, outdoor_eye(level, random), random));
  }
  return workload;
}

Workload bodies_workload(const Cast& cast) {
  constexpr std::size_t kPlayers = 64;
  constexpr std::size_t kDoors = 100;
  const OutdoorLevel level(1);
  Random random(8);
  std::vector<std::vector<Keyframe>> walks;
  while (walks.size() < kPlayers)
    walks.push_back(walk_around(level, outdoor_eye(level, random), random));
  const auto on_a_lap = [&] {
    return walks[random.below(kPlayers)][random.below(walks[0].size())].position;
  };

  Mesh mesh = level.mesh(kSoil, kBrick);
  for (std::size_t door = 0; door < kDoors; ++door) {
    const Vec3 hinge = on_a_lap() + random.heading(0, 0) * 10 - Vec3{0, 1.6, 0};
    const auto id = id_at<ObjectId>(mesh.objects.size());
    mesh.add_box("door", {hinge, hinge + Vec3{1, 2.1, 0.05}}, kBrick);
    if (cast.has_movers) mesh.movable.push_back({id, id});
  }
  Workload workload = lively(level, std::move(mesh));
  for (std::vector<Launch>& launches : workload.launches) {
    for (std::size_t shot = 0; shot < launches.size(); shot += 2) {
      Launch& launch = launches[shot];
      launch.direction = random.heading(-1, 0);
      launch.from = on_a_lap() - launch.direction * random.between(5, 30);
      launch.from.y = std::max(launch.from.y, level.hill_height(launch.from.x, launch.from.z) + 1);
    }
  }

  workload.live = 1000;  // About what they keep in the air at ten rounds a second.
  workload.body = runner(kFlesh);
  if (!cast.is_animated) workload.body = {workload.body.parts, workload.body.mass};
  for (Part& part : workload.body.parts) part.bone = cast.is_animated ? part.bone : kBodyFrame;
  for (std::vector<Keyframe>& lap : walks) {
    for (std::size_t tick = 0; tick < lap.size(); ++tick) {
      const double share = static_cast<double>(tick) / static_cast<double>(lap.size());
      lap[tick].position.y -= 1.6;
      if (!cast.is_animated) continue;
      lap[tick].animation = {
          .clip = kRun,
          .phase = std::fmod(7 * share, 1) * kRunLength,
          .joints = {static_cast<float>(20 * math::sin(2 * std::numbers::pi * share))}};
    }
  }
  workload.walks = std::move(walks);
  return workload;
}

Workload towns_workload() {
  const OutdoorLevel level(1);
  return workload_of(World(level.mesh(), {Material{}}), {{{-0.5, 0.5}, {0, 45}}},
                     [&](Random& random) { return level.eye_in_town(random); });
}

Workload indoor_workload(const std::filesystem::path& mesh, const std::filesystem::path& eyes,
                         double scale) {
  const std::vector<Vec3> points = read_eyes(eyes);
  Mesh scaled = load_level_as_game(mesh).game.world.mesh();
  for (Vec3& vertex : scaled.vertices) vertex = vertex * scale;
  for (Surface& surface : scaled.surfaces) surface.material = {};
  return workload_of(World(std::move(scaled), {Material{}}), {{{-15, 15}, {-10, 40}}},
                     [&](Random& random) { return points[random.below(points.size())]; });
}

}  // namespace truearc
