#include "server/visibility/precompute.hpp"

#include "server/visibility/sight_sweep.hpp"
#include "sim/world/bvh_sweeper.hpp"

namespace truearc::visibility {
namespace {

// A column of blocks has four patches, each with sources of its own. Narrower sources hide more.
constexpr double kPatchSize = kBlockSize / 2;
constexpr int kSamplesPerSide = 4;
constexpr int kSampleSpread = 5;        // Lattice points.
constexpr double kSteepestFloor = 0.6;  // The cosine of about 53°.
// In metres. Floors of one patch that are within this of each other share a source.
constexpr double kTallestStair = 0.9;
// A body's box covers two keyframes, and on stairs its feet are not where the floor is.
constexpr double kStrideMargin = 0.16;
constexpr double kFlatMargin = 0.12;
constexpr double kStairMargin = 0.35;
constexpr Work kWorkPerRay = 500;

class Precomputer {
 public:
  Precomputer(VisibilityCache& cache, const World& world, const Bounds& body)
      : cache_(cache), world_(world), body_(body), sweeper_(world), occluders_(world, sweeper_) {}

  [[nodiscard]] Work work() const { return grid_.work(); }

  void add_column(const Int3& column) {
    sources_.clear();
    const Vec3 corner = bounds_of({column, column}).min;
    for (const double x : {0.0, kPatchSize}) {
      for (const double z : {0.0, kPatchSize}) add_patch(corner + Vec3{x, 0, z});
    }
    // Sources on one floor see much the same, and so share a sweep best.
    std::ranges::stable_sort(sources_, {}, [](const Source& one) { return one.points.min[1]; });
    for (std::span<const Source> left = sources_; !left.empty();) {
      std::size_t count = 1;
      while (count < std::min(left.size(), SightSweep::kLanes) &&
             left[count].points.min[1] < left[0].points.max[1])
        ++count;
      const SightSweep::Sets sets = sweep_.sweep(left.first(count), cache_.arena());
      for (std::size_t lane = 0; lane < count; ++lane)
        cache_.add_set(std::make_shared<Source>(left[lane]), sets[lane]);
      left = left.subspan(count);
    }
  }

 private:
  void add_patch(const Vec3& corner) {
    feet_.clear();
    constexpr double kStep = kPatchSize / (kSamplesPerSide - 1);
    for (int x = 0; x < kSamplesPerSide; ++x) {
      for (int z = 0; z < kSamplesPerSide; ++z)
        add_feet(corner.x + x * kStep, corner.z + z * kStep);
    }
    std::ranges::stable_sort(feet_, {}, &Vec3::y);
    for (auto first = feet_.begin(); first != feet_.end();) {
      const auto end = std::ranges::upper_bound(feet_, first->y + kTallestStair, {}, &Vec3::y);
      add_floor(corner, {first, end});
      first = end;
    }
  }

  /// Adds the places on one upright line where the body can stand.
  void add_feet(double x, double z) {
    const Bounds& stands = cache_.stands();
    const Ray down{{x, stands.max.y, z}, {0, stands.min.y - 1 - stands.max.y, 0}};
    const double radius = body_.max.x;
    for (auto face = sweeper_.first_crossing(down.origin, down.at(1), 0, kPlayerLayer); face;
         face = sweeper_.next_crossing(down, *face, 1, 0, kPlayerLayer)) {
      grid_.charge(2 * kWorkPerRay);
      const Vec3 foot = down.at(face->fraction);
      if (foot.y + body_.max.y > stands.max.y ||
          world_.triangle(face->triangle).normal().y < kSteepestFloor)
        continue;
      sweeper_.find_near(foot + Vec3{0, body_.max.y - radius, 0}, 0.8 * radius, kPlayerLayer,
                         near_);
      if (near_.empty()) feet_.push_back(foot);
    }
    grid_.charge(kWorkPerRay);
  }

  /// Walls may part a floor, so each place that no source holds yet gets one.
  void add_floor(const Vec3& corner, std::span<const Vec3> feet) {
    const double low = feet.front().y;
    const double high = feet.back().y;
    const Vec3 margin{kStrideMargin, high - low < kSpacing ? kFlatMargin : kStairMargin,
                      kStrideMargin};
    const IntBox points =
        points_of({Vec3{corner.x, low, corner.z} + body_.min - margin,
                   Vec3{corner.x + kPatchSize, high, corner.z + kPatchSize} + body_.max + margin});
    const std::size_t first = sources_.size();
    // The second pass is for a body between the samples, whose legs are in a step or a ledge.
    for (const int spread : {0, kSampleSpread}) {
      for (const Vec3& foot : feet) {
        const IntBox core = BodyBox({foot + body_.min, foot + body_.max}).core.widened(spread);
        const auto serves = [&](const Source& source) { return source.has(cells_); };
        if (!flood_.find_cells(core.clipped_to(points), cells_) ||
            std::ranges::any_of(std::span(sources_).subspan(first), serves))
          continue;
        Source source;
        if (flood_.find_source(cells_, points, source)) sources_.push_back(std::move(source));
      }
    }
  }

  VisibilityCache& cache_;
  const World& world_;
  Bounds body_;
  BvhSweeper sweeper_;
  Occluders occluders_;
  CellGrid grid_{cache_, occluders_};
  CellFlood flood_{grid_};
  SightSweep sweep_{grid_};
  std::vector<TriangleId> near_;
  std::vector<Vec3> feet_;
  std::vector<CellId> cells_;
  std::vector<Source> sources_;
};

/// The columns of blocks in a box, those nearest to a spawn first.
std::vector<Int3> columns_by_distance(const Bounds& box, std::span<const Vec3> spawns) {
  IntBox blocks = blocks_of(points_of(box));
  blocks.min[1] = blocks.max[1] = 0;
  std::vector<std::pair<double, Int3>> ranked;
  blocks.for_each([&](const Int3& column) {
    const Vec3 corner = bounds_of({column, column}).min;
    double nearest = kInfinity;
    for (const Vec3& spawn : spawns)
      nearest = std::min(nearest, distance({spawn.x, corner.y, spawn.z}, corner));
    ranked.emplace_back(nearest, column);
  });
  std::ranges::sort(ranked);
  std::vector<Int3> columns(ranked.size());
  std::ranges::transform(ranked, columns.begin(), &std::pair<double, Int3>::second);
  return columns;
}

}  // namespace

Work precompute(VisibilityCache& cache, const World& world, const Bounds& body,
                std::span<const Vec3> spawns, const std::stop_token& stop) {
  if (cache.arena().empty()) return 0;
  const auto precomputer = std::make_unique<Precomputer>(cache, world, body);
  for (const Int3& column : columns_by_distance(cache.stands(), spawns)) {
    if (stop.stop_requested() || precomputer->work() > kMaxPrecomputeWork ||
        cache.set_bytes() > kMaxSharedSetBytes / 2)
      break;
    precomputer->add_column(column);
  }
  return precomputer->work();
}

}  // namespace truearc::visibility
