#include "sim/world/spawns.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "sim/math/random.hpp"
#include "sim/world/bvh_sweeper.hpp"

namespace truearc {
namespace {

constexpr std::size_t kSpawns = 64;
constexpr int kTries = 2048;
constexpr double kSteepestFloor = 0.9;  // The cosine of about 25°.
constexpr double kBodyRadius = 0.35;
constexpr double kSight = 100;
constexpr Vec3 kUp{0, 1, 0};
constexpr std::array<Vec3, 9> kLooks{{kUp,
                                      {1, 0, 0},
                                      {-1, 0, 0},
                                      {0, 0, 1},
                                      {0, 0, -1},
                                      {1, 0, 1},
                                      {1, 0, -1},
                                      {-1, 0, 1},
                                      {-1, 0, -1}}};

/// The level's floors, to be picked from by area.
class Floors {
 public:
  explicit Floors(const World& world) : world_(world) {
    for (std::size_t index = 0; index < world.mesh().faces.size(); ++index) {
      const auto id = id_at<TriangleId>(index);
      const Triangle triangle = world.triangle(id);
      if (triangle.is_degenerate() || triangle.normal().y < kSteepestFloor) continue;
      const ObjectId object = world.objects().whole_of(world.surface(id).object);
      const bool is_absent = std::ranges::binary_search(world.mesh().absent, object);
      if (is_absent || !world.blocks(id, kPlayerLayer)) continue;
      // Capped, or one backdrop plane would draw every try away from the town that stands on it.
      const double weight = std::min(triangle.area(), 100.0);
      running_weight_.push_back((empty() ? 0 : running_weight_.back()) + weight);
      triangles_.push_back(id);
    }
  }

  [[nodiscard]] bool empty() const { return triangles_.empty(); }

  Vec3 pick(Random& random) const {
    const auto found =
        std::ranges::lower_bound(running_weight_, random.unit() * running_weight_.back());
    const auto [a, b, c] = world_.triangle(triangles_[found - running_weight_.begin()]);
    const Vec3 on_edge = lerp(b, c, random.unit());
    return lerp(a, on_edge, std::sqrt(random.unit()));
  }

 private:
  const World& world_;
  std::vector<TriangleId> triangles_;
  std::vector<double> running_weight_;
};

struct Place {
  Vec3 eye;
  int walls;
};

/// Nothing if a body does not fit there, or it is inside a solid, which shows as a back face.
std::optional<Place> survey(const World& world, Sweeper& sweeper, const Vec3& foot) {
  Place place{foot + kUp * kEyeHeight, 0};
  const Vec3 knee = foot + kUp * 0.5;
  if (sweeper.first_crossing(foot, place.eye, 0, kPlayerLayer) ||
      sweeper.first_crossing(knee, place.eye, kBodyRadius, kPlayerLayer)) {
    return std::nullopt;
  }
  for (const Vec3& look : kLooks) {
    const auto seen = sweeper.first_crossing(place.eye, place.eye + look * kSight, 0, kPlayerLayer);
    if (!seen) continue;
    if (seen->fraction * kSight < kBodyRadius) return std::nullopt;
    const bool is_sheet = world.material_of(seen->triangle).is_sheet();
    if (!seen->is_front && !is_sheet) return std::nullopt;
    if (look != kUp) ++place.walls;
  }
  return place;
}

}  // namespace

std::vector<Vec3> find_spawns(const World& world) {
  const Floors floors(world);
  BvhSweeper sweeper(world);
  Random random(1);
  std::vector<Place> places;
  for (int tries = 0; tries < kTries && !floors.empty(); ++tries) {
    if (const auto place = survey(world, sweeper, floors.pick(random))) places.push_back(*place);
  }
  if (places.empty()) return {kUp * kEyeHeight};

  std::ranges::stable_sort(places, std::greater{}, &Place::walls);
  std::vector<Vec3> spawns(std::min(places.size(), kSpawns));
  for (std::size_t i = 0; i < spawns.size(); ++i) spawns[i] = places[i].eye;
  return spawns;
}

}  // namespace truearc
