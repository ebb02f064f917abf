#include "sim/flight/outline.hpp"

#include <numbers>

#include "sim/math/elementary.hpp"

namespace truearc {
namespace {

// Points spread evenly over a capsule's outline, and points around its very rim, which find a
// sliver that shows past cover.
constexpr std::size_t kInnerSamples = 24;
constexpr std::size_t kRimSamples = 8;
// Of a capsule's radius. On the rim itself, soles would be hidden by the floor that they stand on.
constexpr double kRim = 0.99;
// The share of a capsule that the points on its rim stand for.
constexpr double kRimShare = 0.08;
static_assert(kInnerSamples + kRimSamples == kSamplesPerPart);
// Each side of a box has this many points each way.
constexpr int kBoxGrid = 3;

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
    const double turn = fraction_of(place * std::numbers::phi);
    const double angle = 2 * std::numbers::pi * turn;
    lattice[index] = {place / kInnerSamples, turn, math::cos(angle), math::sin(angle)};
  }
  return lattice;
}

/// A capsule as an eye sees it: two half discs, with a rectangle between them.
class CapsuleOutline {
 public:
  CapsuleOutline(const Capsule& local, const Transform& pose, const Vec3& eye)
      : shape_{pose.point(local.from), pose.point(local.to), local.radius} {
    const Capsule& shape = shape_;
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

  /// One of the points that are spread evenly over the skin that faces the eye.
  [[nodiscard]] Vec3 inner_sample(std::size_t index) const {
    static const auto kLattice = make_lattice();
    const auto& [share, turn, cos, sin] = kLattice[index];
    if (share >= disc_share_) {
      return on_skin((share - disc_share_) / (1 - disc_share_), 0, 2 * turn - 1);
    }
    const double out = std::sqrt(share / disc_share_);
    return on_end(out * cos, out * sin);
  }

  /// Calls `visit(point, area)` for each of those, and for the points on the rim.
  template <typename Visitor>
  void for_each_sample(Visitor visit) const {
    const double inner_area = area_ * (1 - kRimShare) / kInnerSamples;
    for (std::size_t index = 0; index < kInnerSamples; ++index)
      visit(inner_sample(index), inner_area);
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

}  // namespace

Outline::Outline(const Shape& shape, const Transform& pose, const Vec3& eye) {
  if (const Capsule* capsule = shape.capsule()) {
    CapsuleOutline(*capsule, pose, eye).for_each_sample([this](const Vec3& point, double area) {
      add(point, area);
    });
  } else if (const Box* box = shape.box()) {
    sample_box(*box, pose.after(box->frame), eye);
  } else {
    sample_mesh(*shape.mesh(), pose, eye);
  }
  // An eye inside a shape has no side of it to face, and nothing between.
  if (count_ == 0) add(eye, mean_outline_area(shape));
}

void Outline::sample_box(const Box& box, const Transform& pose, const Vec3& eye) {
  constexpr std::array kAxes{&Vec3::x, &Vec3::y, &Vec3::z, &Vec3::x, &Vec3::y};
  const Vec3 size = box.extent.max - box.extent.min;
  const Vec3 local_eye = pose.local_point(eye);
  const Vec3 nearest = box.extent.nearest_to(local_eye);
  for (std::size_t side = 0; side < 3; ++side) {
    const auto [normal, u, v] = std::tuple(kAxes[side], kAxes[side + 1], kAxes[side + 2]);
    if (nearest.*normal == local_eye.*normal) continue;
    for (int cell = 0; cell < kBoxGrid * kBoxGrid; ++cell) {
      const int row = cell / kBoxGrid;
      Vec3 point = nearest;
      point.*u = box.extent.min.*u + size.*u * (row + 0.5) / kBoxGrid;
      point.*v = box.extent.min.*v + size.*v * (cell % kBoxGrid + 0.5) / kBoxGrid;
      const double facing = std::abs(normalized(local_eye - point).*normal);
      add(pose.point(point), size.*u * size.*v * facing / (kBoxGrid * kBoxGrid));
    }
  }
}

// A mesh that shows the eye only its back, as a sheet can, is seen by that.
void Outline::sample_mesh(const MeshShape& mesh, const Transform& pose, const Vec3& eye) {
  const Vec3 local_eye = pose.local_point(eye);
  for (const double side : {1.0, -1.0}) {
    for (const auto& [point, normal] : mesh.samples()) {
      const double facing = side * dot(normalized(local_eye - point), normal);
      if (facing > 0) add(pose.point(point), facing * mesh.area() / MeshShape::kSamples);
    }
    if (count_ > 0) return;
  }
}

Vec3 outline_point(const Shape& shape, const Transform& pose, const Vec3& eye, double share) {
  const auto index_among = [share](std::size_t count) {
    return std::min(static_cast<std::size_t>(share * static_cast<double>(count)), count - 1);
  };
  if (const Capsule* capsule = shape.capsule())
    return CapsuleOutline(*capsule, pose, eye).inner_sample(index_among(kInnerSamples));
  const Outline outline(shape, pose, eye);
  return outline.samples()[index_among(outline.samples().size())].point;
}

double mean_outline_area(const Shape& shape) {
  if (const Capsule* capsule = shape.capsule()) {
    return std::numbers::pi * capsule->radius *
           (capsule->radius + distance(capsule->from, capsule->to) / 2);
  }
  if (shape.mesh() != nullptr) return shape.mesh()->area() / 4;
  const auto [x, y, z] = shape.box()->extent.max - shape.box()->extent.min;
  return (x * y + y * z + z * x) / 2;
}

}  // namespace truearc
