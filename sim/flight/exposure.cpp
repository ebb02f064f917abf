#include <array>
#include <numeric>

#include "sim/flight/damage.hpp"
#include "sim/flight/outline.hpp"

namespace truearc {
namespace {

// Sight lines are swept this many at a time.
constexpr std::size_t kSightLines = 8 * kSamplesPerPart;

/// Lines of sight from one eye, swept together.
class SightLines {
 public:
  SightLines(const Projectile& projectile, const Vec3& eye, double age)
      : projectile_(projectile), age_(age) {
    for (int axis = 0; axis < 3; ++axis) from_[axis].fill(eye[axis]);
    std::iota(rows_.begin(), rows_.end(), 0);
  }

  /// If the line to a point of `target` is clear, a sweep adds `weight` to `sum`.
  void add(TargetId target, const Vec3& point, double weight, double& sum) {
    targets_[count_] = target;
    for (int axis = 0; axis < 3; ++axis) to_[axis][count_] = point[axis];
    sums_[count_] = &sum;
    weights_[count_++] = weight;
    if (count_ == kSightLines) sweep();
  }

  void sweep() {
    if (count_ == 0) return;
    CollisionScene& scene = projectile_.scene;
    const SweepBatch batch{{from_[0].data(), from_[1].data(), from_[2].data()},
                           {to_[0].data(), to_[1].data(), to_[2].data()},
                           std::span(rows_).first(count_),
                           0,
                           projectile_.weapon.layer};
    const auto blocks = [this](TriangleId id) { return projectile_.can_meet(id, age_); };
    scene.sweeper.find_clear(batch, blocks, scene.in_sight);
    const PosedObstacles::Presence is_present = [this](ObjectId id) {
      return projectile_.can_meet(id, age_);
    };
    const PosedObstacles& obstacles = scene.posed_obstacles;
    for (const std::uint32_t row : scene.in_sight) {
      if (obstacles.empty() ||
          !obstacles.cast(batch.ray(row), batch.layer, is_present, targets_[row]))
        *sums_[row] += weights_[row];
    }
    count_ = 0;
  }

 private:
  using Column = std::array<double, kSightLines>;

  const Projectile& projectile_;
  double age_;
  std::array<Column, 3> from_{};
  std::array<Column, 3> to_{};
  Column weights_{};
  std::array<TargetId, kSightLines> targets_{};
  std::array<double*, kSightLines> sums_{};
  std::array<std::uint32_t, kSightLines> rows_{};
  std::size_t count_ = 0;
};

/// A target as a blast finds it.
struct PosedTarget {
  const Target& target;
  TargetMotion motion;
  double time;
};

double full_exposure(SightLines& lines, const PosedTarget& posed, const Vec3& eye) {
  double seen = 0;
  double whole = 0;
  posed.motion.for_each_part(posed.time,
                             [&](std::size_t /*index*/, const Part& part, const Transform& pose) {
                               const Outline outline(part.shape, pose, eye);
                               for (const auto& [point, area] : outline.samples()) {
                                 whole += area;
                                 lines.add(posed.target.id(), point, area, seen);
                               }
                             });
  lines.sweep();
  return whole > 0 ? seen / whole : 0;
}

/// Lays the parts' outlines end to end, and adds lines to `count` points at even steps along them.
/// The first is `offset` of a step from the start. Each clear one adds 1 to `clear`.
void add_sparse_lines(SightLines& lines, const PosedTarget& posed, const Vec3& eye,
                      std::size_t count, double offset, double& clear) {
  const std::vector<Part>& parts = posed.target.body().parts;
  double whole = 0;
  for (const Part& part : parts) whole += mean_outline_area(part.shape);
  auto part = parts.begin();
  double before = 0;
  for (std::size_t line = 0; line < count; ++line) {
    const double place = whole * (static_cast<double>(line) + offset) / static_cast<double>(count);
    while (part + 1 != parts.end() && before + mean_outline_area(part->shape) <= place)
      before += mean_outline_area(part++->shape);
    const double area = mean_outline_area(part->shape);
    const double share = area > 0 ? std::min((place - before) / area, 1.0) : 0;
    lines.add(posed.target.id(),
              outline_point(part->shape, posed.motion.pose_at(posed.time, part->bone), eye, share),
              1, clear);
  }
}

/// Poses the obstacles that may hide any of the blasts' targets.
void pose_obstacles(const Projectile& projectile, std::span<const Event> blasts, const Vec3& eye,
                    double time) {
  CollisionScene& scene = projectile.scene;
  scene.posed_obstacles.clear();
  if (!scene.state.has_obstacles()) return;
  double reach = 0;
  for (const Event& blast : blasts) {
    reach = std::max(reach, blast.damage.distance +
                                2 * scene.state.targets.find(blast.damage.target)->outer_reach());
  }
  scene.state.visit_obstacles_near(Bounds{eye, eye}.widened(reach), time,
                                   [&](const Target& obstacle) {
                                     if (!projectile.is_too_late_for(obstacle))
                                       scene.posed_obstacles.add(scene.state, obstacle, time);
                                   });
}

}  // namespace

void measure_exposures(const Projectile& projectile, std::span<Event> blasts, const Vec3& eye,
                       double age) {
  if (blasts.empty()) return;
  CollisionScene& scene = projectile.scene;
  const std::size_t left =
      kMaxSightLinesPerTick - std::min(scene.sight_lines, kMaxSightLinesPerTick);
  const std::size_t allowed = std::min(kMaxSightLinesPerShot / projectile.weapon.pellets, left / 2);
  const std::size_t each = std::max<std::size_t>(allowed / blasts.size(), 1);
  const auto is_sparse = [each](const Body& body) {
    return each < body.parts.size() * kSamplesPerPart;
  };
  const auto target_of = [&](const Event& blast) {
    return scene.state.targets.find(blast.damage.target);
  };
  // Steps of the golden ratio spread any number of pellets evenly over the points.
  const double offset = fraction_of(0.5 + projectile.record.tag.pellet * std::numbers::phi);

  const double time = projectile.pose_time(age);
  pose_obstacles(projectile, blasts, eye, time);
  SightLines lines(projectile, eye, age);
  bool is_limited = false;
  for (Event& blast : blasts) {
    const Target& target = *target_of(blast);
    const Body& body = target.body();
    const PosedTarget posed{target, scene.state.motion_from(target, time), time};
    scene.sight_lines += std::min(each, body.parts.size() * kSamplesPerPart);
    if (is_sparse(body)) {
      is_limited = true;
      add_sparse_lines(lines, posed, eye, each, offset, blast.damage.exposure);
    } else {
      blast.damage.exposure = full_exposure(lines, posed, eye);
    }
  }
  if (!is_limited) return;
  ++projectile.reports.limits_reached;
  lines.sweep();
  for (Event& blast : blasts) {
    if (is_sparse(target_of(blast)->body())) blast.damage.exposure /= static_cast<double>(each);
  }
}

}  // namespace truearc
