#pragma once

#include "sim/math/types.hpp"

namespace truearc {

/// `q` must not be zero.
inline Quaternion normalized(const Quaternion& q) {
  const double norm = std::sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
  return {q[0] / norm, q[1] / norm, q[2] / norm, q[3] / norm};
}

inline constexpr Quaternion kNoRotation{0, 0, 0, 1};

/// `b` first, then `a`.
Quaternion product(const Quaternion& a, const Quaternion& b);
/// The shortest turn from `a` to `b` in `a`'s frame, as its axis times its angle in radians.
Vec3 turn_between(const Quaternion& a, const Quaternion& b);
/// `q` after `share` of such a turn.
Quaternion turned(const Quaternion& q, const Vec3& turn, double share = 1);
inline Quaternion slerp(const Quaternion& from, const Quaternion& to, double share) {
  return turned(from, turn_between(from, to), share);
}

/// An affine map: where each axis goes, and where the origin goes.
struct Transform {
  Vec3 x{1, 0, 0};
  Vec3 y{0, 1, 0};
  Vec3 z{0, 0, 1};
  Vec3 origin;

  /// Scales, turns, then moves. A rotation that is off unit length skews just as it does in
  /// renderers, so what a projectile meets is still what a player sees.
  static Transform from_parts(const Vec3& translation, const Quaternion& rotation,
                              const Vec3& scale = {1, 1, 1}) {
    const Vec3 axis{rotation[0], rotation[1], rotation[2]};
    const double w = rotation[3];
    const auto axis_at = [&](const Vec3& v) { return v + cross(axis, cross(axis, v) + v * w) * 2; };
    return {axis_at({1, 0, 0}) * scale.x, axis_at({0, 1, 0}) * scale.y,
            axis_at({0, 0, 1}) * scale.z, translation};
  }

  [[nodiscard]] Vec3 vector(const Vec3& v) const { return x * v.x + y * v.y + z * v.z; }
  [[nodiscard]] Vec3 point(const Vec3& p) const { return vector(p) + origin; }
  /// The inverses, for a transform that does not scale.
  [[nodiscard]] Vec3 local_vector(const Vec3& v) const { return {dot(v, x), dot(v, y), dot(v, z)}; }
  [[nodiscard]] Vec3 local_point(const Vec3& p) const { return local_vector(p - origin); }
  [[nodiscard]] bool mirrors() const { return dot(cross(x, y), z) < 0; }

  /// `inner` first, then this.
  [[nodiscard]] Transform after(const Transform& inner) const {
    return {vector(inner.x), vector(inner.y), vector(inner.z), point(inner.origin)};
  }
  /// The inverse of a transform that does not scale.
  [[nodiscard]] Transform inverse() const {
    return {{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}, local_point({})};
  }
  /// The same origin, with right-handed axes of unit length that keep its x axis and its xy plane.
  [[nodiscard]] Transform unscaled() const;
  /// The rotation of a transform that neither scales nor mirrors.
  [[nodiscard]] Quaternion rotation() const;
  /// The box around a box that it has moved.
  [[nodiscard]] Bounds bounds(const Bounds& box) const;

  friend bool operator==(const Transform&, const Transform&) = default;
};

}  // namespace truearc
