#include "sim/flight/exposure.hpp"

#include <array>
#include <numeric>

#include "sim/math/elementary.hpp"

namespace truearc {
namespace {

// Points spread evenly over a part's outline, and points around its very rim, which find a sliver
// that shows past cover.
constexpr std::size_t kInnerSamples = 24;
constexpr std::size_t kRimSamples = 8;
// Of a part's radius. On the rim itself, soles would be hidden by the floor that they stand on.
constexpr double kRim = 0.99;
// The share of a part that the points on its rim stand for.
constexpr double kRimShare = 0.08;
// Sight lines are swept this many at a time, which is four parts' worth.
constexpr std::size_t kSightLines = 4 * (kInnerSamples + kRimSamples);

/// A point of a Fibonacci lattice on the unit square, with its `turn` as an angle too.
struct LatticePoint {
  double share;
  double turn;
  double cos;
  double sin;
};

std::array<LatticePoint, kInnerSamples> make_lattice() {
  std::array<LatticePoint, kInnerSamples> lattice{};
  for (std::size_t index = 0; index < lattice.size(); ++index) {
    const double place = static_cast<double>(index) + 0.5;
    const double turn = place * std::numbers::phi - std::floor(place * std::numbers::phi);
    const double angle = 2 * std::numbers::pi * turn;
    lattice[index] = {place / kInnerSamples, turn, math::cos(angle), math::sin(angle)};
  }
  return lattice;
}

/// A capsule as an eye sees it: two half discs, with a rectangle between them.
class Outline {
 public:
  Outline(const Capsule& shape, const Vec3& eye) : shape_(shape) {
    const Vec3 sight = eye - lerp(shape.from, shape.to, 0.5);
    toward_ = sight == Vec3{} ? Vec3{0, 1, 0} : normalized(sight);
    const Vec3 axis = shape.to - shape.from;
    const Vec3 seen_axis = axis - toward_ * dot(axis, toward_);
    const double seen_length = length(seen_axis);
    // A disc is measured from the level, so that its very top has a point.
    across_ =
        seen_length > kOnFace ? cross(seen_axis / seen_length, toward_) : perpendicular_to(toward_);
    along_ = cross(toward_, across_);
    const double disc = std::numbers::pi * shape.radius * shape.radius;
    area_ = disc + 2 * shape.radius * seen_length;
    disc_share_ = disc / area_;
  }

  /// Calls `visit(point, area)` for points of the skin that faces the eye.
  template <typename Visitor>
  void for_each_sample(Visitor visit) const {
    static const auto kLattice = make_lattice();
    const double inner_area = area_ * (1 - kRimShare) / kInnerSamples;
    for (const auto& [share, turn, cos, sin] : kLattice) {
      if (share < disc_share_) {
        const double out = std::sqrt(share / disc_share_);
        visit(on_end(out * cos, out * sin), inner_area);
      } else {
        visit(on_skin((share - disc_share_) / (1 - disc_share_), 0, 2 * turn - 1), inner_area);
      }
    }
    const double rim_area = area_ * kRimShare / kRimSamples;
    constexpr double kHalf = std::numbers::sqrt2 / 2;
    for (const double way : {-1.0, 1.0}) {
      visit(on_end(way, 0), rim_area);
      visit(on_end(way * kHalf, kHalf), rim_area);
      visit(on_end(way * kHalf, -kHalf), rim_area);
      visit(on_skin(0.5, 0, way), rim_area);
    }
  }

 private:
  // `along` and `across` are in radii, and `share` is of the way along the capsule's axis.
  [[nodiscard]] Vec3 on_skin(double share, double along, double across) const {
    const double near = std::sqrt(std::max(1 - along * along - across * across, 0.0));
    return lerp(shape_.from, shape_.to, share) +
           (along_ * along + across_ * across + toward_ * near) * (shape_.radius * kRim);
  }
  [[nodiscard]] Vec3 on_end(double along, double across) const {
    return on_skin(along > 0 ? 1 : 0, along, across);
  }

  Capsule shape_;
  Vec3 toward_;  ///< The eye.
  Vec3 along_;
  Vec3 across_;
  double area_;
  double disc_share_;
};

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
    const Capsule placed{pose.point(part.shape.from), pose.point(part.shape.to), part.shape.radius};
    Outline(placed, eye).for_each_sample([&](const Vec3& point, double area) {
      lines.add(point, area);
    });
  }
  return lines.share_seen();
}

}  // namespace truearc
