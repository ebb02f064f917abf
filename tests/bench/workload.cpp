#include "tests/bench/workload.hpp"

#include <functional>

#include <nlohmann/json.hpp>

#include "sim/load/game_file.hpp"
#include "sim/load/input_error.hpp"
#include "sim/load/json.hpp"
#include "sim/load/text.hpp"
#include "tests/bench/outdoor_level.hpp"

namespace truearc {
namespace {

constexpr std::size_t kLaunchesPerWeapon = 1U << 18U;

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

}  // namespace

Workload outdoor_workload() {
  const OutdoorLevel level(1);
  return workload_of(World(level.mesh(), {Material{}}), {{{-2, 4}, {0, 45}}}, [&](Random& random) {
    return random.chance(0.5) ? level.eye_in_town(random) : level.eye_anywhere(random);
  });
}

Workload towns_workload() {
  const OutdoorLevel level(1);
  return workload_of(World(level.mesh(), {Material{}}), {{{-0.5, 0.5}, {0, 45}}},
                     [&](Random& random) { return level.eye_in_town(random); });
}

Workload indoor_workload(const std::filesystem::path& mesh, const std::filesystem::path& eyes) {
  const std::vector<Vec3> points = read_eyes(eyes);
  return workload_of(load_level_as_game(mesh).game.world, {{{-15, 15}, {-10, 40}}},
                     [&](Random& random) { return points[random.below(points.size())]; });
}

}  // namespace truearc
