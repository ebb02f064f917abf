#include "sim/flight/exposure.hpp"

#include <array>
#include <numeric>
#include <utility>

#include "sim/math/elementary.hpp"

namespace truearc {
namespace {

constexpr std::size_t kSamplesPerPart = 16;
// Sight lines are swept this many at a time, which is eight parts' worth.
constexpr std::size_t kSightLines = 8 * kSamplesPerPart;

/// Points spread evenly along a part, on a spiral half-way out to its skin. On the skin, the soles
/// would be hidden by the very floor that they stand on.
std::array<Vec3, kSamplesPerPart> samples_of(const Capsule& shape) {
  struct Bearing {
    double cos;
    double sin;
  };
  static const auto kBearings = [] {
    constexpr double kGoldenAngle = 2.399963229728653;
    std::array<Bearing, kSamplesPerPart> bearings{};
    for (std::size_t index = 0; index < bearings.size(); ++index) {
      const double angle = kGoldenAngle * static_cast<double>(index);
      bearings[index] = {math::cos(angle), math::sin(angle)};
    }
    return bearings;
  }();
  const Vec3 axis = shape.from == shape.to ? Vec3{0, 1, 0} : normalized(shape.to - shape.from);
  const Vec3 side = perpendicular_to(axis);
  std::array<Vec3, kSamplesPerPart> samples;
  for (std::size_t index = 0; index < samples.size(); ++index) {
    const double share = (static_cast<double>(index) + 0.5) / kSamplesPerPart;
    const double rise = 2 * share - 1;
    const double out = std::sqrt(1 - rise * rise);
    const Vec3 around = side * kBearings[index].cos + cross(axis, side) * kBearings[index].sin;
    samples[index] =
        lerp(shape.from, shape.to, share) + (axis * rise + around * out) * (shape.radius / 2);
  }
  return samples;
}

/// Lines of sight from one eye, swept together.
class SightLines {
 public:
  SightLines(const Projectile& projectile, const Vec3& eye, double age)
      : projectile_(projectile), age_(age) {
    for (int axis = 0; axis < 3; ++axis) from_[axis].fill(eye[axis]);
    std::iota(rows_.begin(), rows_.end(), 0);
  }

  void add(const Vec3& point, double weight) {
    for (int axis = 0; axis < 3; ++axis) to_[axis][count_] = point[axis];
    weights_[count_++] = weight;
    whole_ += weight;
    if (count_ == kSightLines) sweep();
  }

  [[nodiscard]] double share_seen() {
    sweep();
    return whole_ > 0 ? seen_ / whole_ : 0;
  }

 private:
  using Column = std::array<double, kSightLines>;

  void sweep() {
    Stage& stage = projectile_.stage;
    const SweepBatch batch{{from_[0].data(), from_[1].data(), from_[2].data()},
                           {to_[0].data(), to_[1].data(), to_[2].data()},
                           std::span(rows_).first(count_),
                           0,
                           projectile_.weapon.layer};
    stage.sightings.clear();
    stage.sweeper.sweep(batch, stage.sightings);
    for (const SweepHit& hit : stage.sightings) {
      if (is_blocked(batch.ray(hit.row), hit.crossing)) weights_[hit.row] = 0;
    }
    for (const double weight : std::span(weights_).first(std::exchange(count_, 0))) seen_ += weight;
  }

  [[nodiscard]] bool is_blocked(const Ray& ray, const Crossing& first) const {
    std::optional crossing = first;
    while (crossing && !projectile_.can_meet(crossing->triangle, age_)) {
      crossing =
          projectile_.stage.sweeper.next_crossing(ray, *crossing, 1, 0, projectile_.weapon.layer);
    }
    return crossing.has_value();
  }

  const Projectile& projectile_;
  double age_;
  std::array<Column, 3> from_{};
  std::array<Column, 3> to_{};
  Column weights_{};
  std::array<std::uint32_t, kSightLines> rows_{};
  std::size_t count_ = 0;
  double seen_ = 0;
  double whole_ = 0;
};

}  // namespace

double exposure_of(const Projectile& projectile, const Target& target, const Vec3& eye,
                   double age) {
  const Transform pose = target.pose_at(projectile.pose_origin() + age);
  SightLines lines(projectile, eye, age);
  for (const Part& part : target.body().parts) {
    const Capsule& shape = part.shape;
    const double weight = shape.radius * (2 * shape.radius + distance(shape.from, shape.to));
    for (const Vec3& sample : samples_of(shape)) lines.add(pose.point(sample), weight);
  }
  return lines.share_seen();
}

}  // namespace truearc
