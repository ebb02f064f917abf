// `sweep_point` in vector lanes. Only point_strip.cpp includes this, once for each instruction set,
// so it has no include guard. It decides hits, so each lane does the scalar test's own arithmetic,
// in the same order. point_sweep.cpp has the reasons for each step.

#include "sim/math/doubles-inl.hpp"
#include "sim/world/point_strip.hpp"

HWY_BEFORE_NAMESPACE();
namespace truearc::HWY_NAMESPACE {

/// Looks down each lane's ray, so that the ray is the origin of a plane.
class Views {
 public:
  struct Spots {
    Doubles x;
    Doubles y;
  };

  HWY_INLINE Views(const Doubles3& origin, const Doubles3& delta)
      : origin_(origin),
        is_along_z_(hn::Abs(delta.z) == largest_component(delta)),
        is_along_x_(hn::Abs(delta.x) == largest_component(delta)),
        shear_(depth_last(delta)) {
    shear_.x = shear_.x / shear_.z;
    shear_.y = shear_.y / shear_.z;
  }

  [[nodiscard]] HWY_INLINE Spots project(const Doubles3& vertex) const {
    const Doubles3 offset = depth_last(vertex - origin_);
    return {offset.x - shear_.x * offset.z, offset.y - shear_.y * offset.z};
  }

 private:
  [[nodiscard]] HWY_INLINE Doubles3 depth_last(const Doubles3& v) const {
    return {hn::IfThenElse(is_along_z_, v.x, hn::IfThenElse(is_along_x_, v.y, v.z)),
            hn::IfThenElse(is_along_z_, v.y, hn::IfThenElse(is_along_x_, v.z, v.x)),
            hn::IfThenElse(is_along_z_, v.z, hn::IfThenElse(is_along_x_, v.x, v.y))};
  }

  Doubles3 origin_;
  RowMask is_along_z_;
  RowMask is_along_x_;
  Doubles3 shear_;
};

/// A bit for each lane.
struct Piercing {
  std::uint32_t is_sure;
  std::uint32_t is_on_edge;
};

HWY_INLINE Piercing pierce(const Views& views, const Doubles3& a, const Doubles3& b,
                           const Doubles3& c) {
  const std::array spots{views.project(a), views.project(b), views.project(c)};
  std::uint32_t all_left = UINT32_MAX;
  std::uint32_t all_right = UINT32_MAX;
  std::uint32_t all_decided = UINT32_MAX;
#pragma GCC unroll 3
  for (std::size_t edge = 0; edge < 3; ++edge) {
    const Views::Spots& from = spots[edge];
    const Views::Spots& to = spots[(edge + 1) % 3];
    const std::uint32_t left = bits_of(from.x * to.y > from.y * to.x);
    const std::uint32_t right = bits_of(from.x * to.y < from.y * to.x);
    all_left &= left;
    all_right &= right;
    all_decided &= left | right;
  }
  return {all_left | all_right, all_decided ^ ((1U << kRowsAtOnce) - 1)};
}

HWY_INLINE RowMask is_among(Doubles point, Doubles a, Doubles b, Doubles c) {
  return hn::And(point >= hn::Min(hn::Min(a, b), c) - all(kBoundsMargin),
                 point <= hn::Max(hn::Max(a, b), c) + all(kBoundsMargin));
}

inline void sweep_points(PointStrip::Lanes& lanes, std::size_t count) {
  lanes.crosses = lanes.is_front = lanes.is_on_edge = 0;
  for (std::size_t first = 0; first < count; first += kRowsAtOnce) {
    const Doubles3 origin = load(lanes.origin, first);
    const Doubles3 delta = load(lanes.delta, first);
    const Doubles3 a = load(lanes.corners[0], first);
    const Doubles3 b = load(lanes.corners[1], first);
    const Doubles3 c = load(lanes.corners[2], first);
    const Piercing piercing = pierce(Views(origin, delta), a, b, c);

    const Doubles3 area = cross(b - a, c - a);
    const Doubles3 normal = area / length(area);
    const Doubles height = dot(origin - a, normal);
    const Doubles descent = hn::Neg(dot(delta, normal));
    const RowMask is_front = descent > all(0);
    const RowMask starts_in_front = height >= all(-kOnFace);
    const RowMask approaches =
        hn::Or(hn::And(is_front, starts_in_front), hn::AndNot(starts_in_front, descent < all(0)));

    const Doubles share = height / descent;
    const Doubles fraction = hn::IfThenElseZero(share > all(0), share);
    const RowMask is_beyond = (fraction - all(1)) * hn::Abs(descent) > all(2 * kOnFace);
    const Doubles3 point = origin + delta * hn::Min(fraction, all(1));
    const RowMask is_in_bounds =
        hn::And(hn::And(is_among(point.x, a.x, b.x, c.x), is_among(point.y, a.y, b.y, c.y)),
                is_among(point.z, a.z, b.z, c.z));

    store(lanes.normal, first, normal);
    hn::Store(fraction, DoubleTag{}, &lanes.fraction[first]);
    hn::Store(
        hn::IfThenElse(is_front, fraction, fraction + all(kOnFace) / largest_component(delta)),
        DoubleTag{}, &lanes.rank[first]);
    const std::uint32_t is_met = bits_of(hn::AndNot(is_beyond, hn::And(approaches, is_in_bounds)));
    lanes.crosses |= std::uint64_t{is_met & (piercing.is_sure | piercing.is_on_edge)} << first;
    lanes.is_front |= std::uint64_t{bits_of(is_front)} << first;
    lanes.is_on_edge |= std::uint64_t{piercing.is_on_edge} << first;
  }
}

}  // namespace truearc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
