#include "sim/flight/exposure.hpp"

#include <array>
#include <numeric>

#include "sim/math/elementary.hpp"

namespace truearc {
namespace {

constexpr std::size_t kSamplesPerPart = 16;
// Sight lines are swept this many at a time, which is eight parts' worth.
constexpr std::size_t kSightLines = 8 * kSamplesPerPart;

/// A point of a spiral over the unit sphere.
struct SpiralPoint {
  double share;  ///< Of the way from pole to pole.
  double rise;
  double out;
  double cos;
  double sin;
};

std::array<SpiralPoint, kSamplesPerPart> make_spiral() {
  constexpr double kGoldenAngle = 2.399963229728653;
  std::array<SpiralPoint, kSamplesPerPart> spiral{};
  for (std::size_t index = 0; index < spiral.size(); ++index) {
    const double share = (static_cast<double>(index) + 0.5) / kSamplesPerPart;
    const double rise = 2 * share - 1;
    const double angle = kGoldenAngle * static_cast<double>(index);
    spiral[index] = {share, rise, std::sqrt(1 - rise * rise), math::cos(angle), math::sin(angle)};
  }
  return spiral;
}

/// Visits points spread evenly along a part, on a spiral half-way out to its skin. On the skin, the
/// soles would be hidden by the very floor that they stand on.
template <typename Visitor>
void for_each_sample(const Capsule& shape, Visitor visit) {
  static const auto kSpiral = make_spiral();
  const Vec3 axis = shape.from == shape.to ? Vec3{0, 1, 0} : normalized(shape.to - shape.from);
  const Vec3 side = perpendicular_to(axis);
  const Vec3 front = cross(axis, side);
  for (const auto& [share, rise, out, cos, sin] : kSpiral) {
    const Vec3 around = side * cos + front * sin;
    visit(lerp(shape.from, shape.to, share) + (axis * rise + around * out) * (shape.radius / 2));
  }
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
    const auto blocks = [this](TriangleId id) { return projectile_.can_meet(id, age_); };
    stage.sweeper.find_clear(batch, blocks, stage.in_sight);
    for (const std::uint32_t row : stage.in_sight) seen_ += weights_[row];
    count_ = 0;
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
    for_each_sample(shape, [&](const Vec3& sample) { lines.add(pose.point(sample), weight); });
  }
  return lines.share_seen();
}

}  // namespace truearc
