#include "sim/math/transform.hpp"

#include "sim/math/elementary.hpp"

namespace truearc {
namespace {

Vec3 axis_of(const Quaternion& q) { return {q[0], q[1], q[2]}; }

Vec3 magnitudes(const Vec3& v) { return highest(v, -v); }

}  // namespace

Quaternion product(const Quaternion& a, const Quaternion& b) {
  const Vec3 axis = axis_of(b) * a[3] + axis_of(a) * b[3] + cross(axis_of(a), axis_of(b));
  return {axis.x, axis.y, axis.z, a[3] * b[3] - dot(axis_of(a), axis_of(b))};
}

Vec3 turn_between(const Quaternion& a, const Quaternion& b) {
  if (a == b) return {};
  const Quaternion turn = product({-a[0], -a[1], -a[2], a[3]}, b);
  const double angle = 4 * math::atan(length(axis_of(turn)) / (1 + std::abs(turn[3])));
  return normalized(axis_of(turn)) * (turn[3] < 0 ? -angle : angle);
}

Quaternion turned(const Quaternion& q, const Vec3& turn, double share) {
  if (turn == Vec3{} || share == 0) return q;
  const Vec3 half = turn * (share / 2);
  const auto [sinc, cos] = math::sinc_and_cos(dot(half, half));
  return product(q, {half.x * sinc, half.y * sinc, half.z * sinc, cos});
}

// An animation may hide a bone by scaling it to nothing. Any axes will do for that.
Transform Transform::unscaled() const {
  const auto unit = [](const Vec3& v) {
    return dot(v, v) > DBL_MIN ? v * (1 / length(v)) : Vec3{};
  };
  Vec3 first = unit(x);
  if (first == Vec3{}) first = {1, 0, 0};
  Vec3 third = unit(cross(first, y));
  if (third == Vec3{}) third = perpendicular_to(first);
  return {first, cross(third, first), third, origin};
}

// Each row is the quaternion times four times one of its own components. The row of the largest
// component loses least to rounding.
Quaternion Transform::rotation() const {
  const std::array<Quaternion, 4> rows{{{1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y},
                                        {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                                        {x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
                                        {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}}};
  std::size_t best = 3;
  for (std::size_t row = 0; row < 3; ++row) {
    if (rows[row][row] > rows[best][best]) best = row;
  }
  return normalized(rows[best]);
}

Bounds Transform::bounds(const Bounds& box) const {
  const Vec3 centre = point(lerp(box.min, box.max, 0.5));
  const Vec3 half =
      Transform{magnitudes(x), magnitudes(y), magnitudes(z)}.vector((box.max - box.min) / 2);
  return {centre - half, centre + half};
}

}  // namespace truearc
