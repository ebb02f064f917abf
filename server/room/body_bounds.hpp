#pragma once

#include <optional>

#include "sim/world/body.hpp"
#include "sim/world/skeleton_interval.hpp"

namespace truearc {

/// Finds a box around a body's hitboxes. It costs little while the animation stays the same.
class BodyBounds {
 public:
  /// The body must outlive it. It starts in its rest pose.
  explicit BodyBounds(const Body& body);

  [[nodiscard]] const Body& body() const { return *body_; }
  void animate(const Animation& animation);

  /// For a body that stands upright at `origin`, whichever way it faces.
  [[nodiscard]] Bounds upright_at(const Vec3& origin) const {
    return {origin + Vec3{-girth_, extent_.min.y, -girth_},
            origin + Vec3{girth_, extent_.max.y, girth_}};
  }
  [[nodiscard]] Bounds at(const Transform& pose) const;

 private:
  void measure();

  const Body* body_;
  std::optional<SkeletonInterval> bones_;
  Animation animation_;
  Bounds extent_;     ///< In the body's frame.
  double girth_ = 0;  ///< No hitbox is further from its y axis.
};

}  // namespace truearc
