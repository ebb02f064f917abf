#pragma once

#include "sim/flight/body_sweep.hpp"
#include "sim/flight/target_frame.hpp"

namespace truearc {

/// One bit for each of a body's parts.
using PartMask = std::uint64_t;

constexpr PartMask bit_of(std::size_t part) { return PartMask{1} << part; }

/// The parts of one target that a projectile may meet, and the tests of a chord against them. A
/// chord is in the frame of the parts that it is tested against.
class OpenParts {
 public:
  /// `matter` is null in free flight. The projectile is taken to have that `radius`.
  OpenParts(const Projectile& projectile, const Target& target, const MatterState* matter,
            double radius);

  [[nodiscard]] PartMask all() const { return open_; }
  /// Whether a path within `margin` of a ray may touch one part.
  [[nodiscard]] bool may_touch(std::size_t part, const Ray& ray, double margin) const;
  /// Whether the path that a chord stands for may touch any of `parts`.
  [[nodiscard]] bool may_touch(PartMask parts, const LocalChord& chord) const;
  /// The first of `parts` that a chord touches, with the chord's fraction as its place.
  [[nodiscard]] std::optional<BodyTouch> first_touch(PartMask parts, const LocalChord& chord) const;

 private:
  [[nodiscard]] PartMask near_parts(PartMask parts, const Ray& ray, double margin) const;
  [[nodiscard]] std::optional<BodyTouch> touch_convex(const ShapeId& id, const Ray& ray) const;
  [[nodiscard]] std::optional<BodyTouch> touch_mesh(const ShapeId& id,
                                                    const LocalChord& chord) const;
  [[nodiscard]] bool is_met(const Faces& faces, const Crossing& face, const Vec3& point,
                            double age) const;
  [[nodiscard]] const Shape& shape_of(std::size_t part) const {
    return target_.body().parts[part].shape;
  }

  const Projectile& projectile_;
  const Target& target_;
  const MatterState* matter_;
  double radius_;
  PartMask open_ = 0;
};

}  // namespace truearc
