#pragma once

#include <span>

#include "sim/world/mesh_shape.hpp"
#include "sim/world/shape.hpp"

namespace truearc {

/// About how many points stand for one shape.
inline constexpr std::size_t kSamplesPerPart = 32;

inline double fraction_of(double value) { return value - std::floor(value); }

/// Points on the side of a shape that faces an eye, which stand for its outline as the eye sees it.
class Outline {
 public:
  struct Sample {
    Vec3 point;
    double area;  ///< Of the outline.
  };

  /// `pose` takes the shape to the frame of `eye` and of the samples.
  Outline(const Shape& shape, const Transform& pose, const Vec3& eye);

  [[nodiscard]] std::span<const Sample> samples() const {
    return std::span(samples_).first(count_);
  }

 private:
  void add(const Vec3& point, double area) { samples_[count_++] = {point, area}; }
  void sample_box(const Box& box, const Transform& pose, const Vec3& eye);
  void sample_mesh(const MeshShape& mesh, const Transform& pose, const Vec3& eye);

  std::array<Sample, MeshShape::kSamples> samples_;
  std::size_t count_ = 0;
};

/// Just one of an outline's points. Even steps of `share`, from 0 to 1, spread them over it.
Vec3 outline_point(const Shape& shape, const Transform& pose, const Vec3& eye, double share);

/// The area of a shape's outline, averaged over all directions: a quarter of its surface.
double mean_outline_area(const Shape& shape);

}  // namespace truearc
