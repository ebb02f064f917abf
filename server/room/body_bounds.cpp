#include "server/room/body_bounds.hpp"

namespace truearc {

BodyBounds::BodyBounds(const Body& body) : body_(&body) {
  if (body.skeleton) bones_.emplace(*body.skeleton);
  measure();
}

void BodyBounds::animate(const Animation& animation) {
  if (!bones_ || animation == animation_) return;
  animation_ = animation;
  measure();
}

void BodyBounds::measure() {
  if (bones_) bones_->hold(animation_);
  extent_ = {};
  girth_ = 0;
  const auto add_ball = [this](const Vec3& centre, double radius) {
    extent_.add(Bounds{centre, centre}.widened(radius));
    girth_ = std::max(girth_, length({centre.x, 0, centre.z}) + radius);
  };
  for (const Part& part : body_->parts) {
    const Transform pose = bones_ ? bones_->frame_of(part.bone, 0) : Transform{};
    if (const Capsule* capsule = part.shape.capsule()) {
      add_ball(pose.point(capsule->from), capsule->radius);
      add_ball(pose.point(capsule->to), capsule->radius);
      continue;
    }
    const auto [low, high] = pose.bounds(part.shape.bounds());
    for (const Vec3& corner : {low, high, Vec3{low.x, low.y, high.z}, Vec3{high.x, low.y, low.z}})
      add_ball(corner, 0);
  }
}

Bounds BodyBounds::at(const Transform& pose) const {
  const Bounds turned = pose.bounds(extent_);
  if (pose.y.x != 0 || pose.y.z != 0 || pose.y.y < 0) return turned;
  const Bounds upright = upright_at(pose.origin);
  return {highest(turned.min, upright.min), lowest(turned.max, upright.max)};
}

}  // namespace truearc
