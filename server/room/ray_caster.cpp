#include "server/room/ray_caster.hpp"

#include "sim/flight/outline.hpp"

namespace truearc {

std::optional<RayCaster::Answer> RayCaster::cast(const CastRay& ray, double time) {
  if (!ray.is_sight || ray.target == kNobody) {
    pose_colliders(ray, ray.to, 0, time);
    return Answer{first_hit(ray, ray.to, time)};
  }
  const Target* target = level_.state().targets.find(ray.target);
  if (target == nullptr || time < target->arrival() || time >= target->departure())
    return std::nullopt;
  const TargetMotion motion = level_.state().motion_at(*target, time);
  if (!motion.is_placed()) return std::nullopt;

  pose_colliders(ray, motion.outermost().position_at(time), motion.reach(), time);
  Answer answer{
      first_hit(ray, motion.pose_at(time, target->centre_bone()).point(target->centre()), time)};
  bool is_seen = !answer.hit;
  motion.for_each_part(time, [&](std::size_t /*index*/, const Part& part, const Transform& pose) {
    if (is_seen) return;
    const Outline outline(part.shape, pose, ray.from);
    is_seen = std::ranges::any_of(outline.samples(), [&](const Outline::Sample& sample) {
      ++answer.lines;
      return !first_hit(ray, sample.point, time);
    });
  });
  if (is_seen) answer.hit.reset();
  return answer;
}

void RayCaster::pose_colliders(const CastRay& ray, const Vec3& end, double spread, double time) {
  const WorldState& state = level_.state();
  const auto pose = [&](const Target& target) {
    const bool is_goal = !target.is_mover() && ray.is_sight && target.id() == ray.target;
    if (is_goal || level_.is_own(ray.ignored, target) || time >= target.departure()) return;
    const TargetMotion motion = state.motion_at(target, time);
    if (!motion.is_placed()) return;
    const Capsule swept{ray.from, end, spread + motion.reach()};
    if (swept.distance_to(motion.outermost().position_at(time)) <= 0)
      posed_.add(state, target, time);
  };
  const Bounds around = Capsule{ray.from, end, spread}.bounds();
  posed_.clear();
  ray.is_sight ? state.visit_obstacles_near(around, time, pose)
               : state.visit_near(around, time, pose);
}

std::optional<RayHit> RayCaster::first_hit(const CastRay& ray, const Vec3& end, double time) {
  if (end == ray.from) return std::nullopt;
  const auto stops = [&](const Surface& surface, bool is_object) {
    const Material& material = world_.material(surface.material);
    return (ray.layers == kOpaqueFaces ? material.is_opaque
                                       : (material.blocks & ray.layers) != 0) &&
           (!is_object || level_.state().is_present(surface.object, time));
  };
  const Ray line{ray.from, end - ray.from};
  const auto face = sweeper_.first_blocking(
      ray.from, end, 0, kEveryFace, [&](TriangleId id) { return stops(world_.surface(id), true); });
  const auto body = posed_.cast(line, [&](const Target& target, const Surface& surface) {
    return stops(surface, target.is_mover());
  });
  if (body && (!face || body->fraction <= face->fraction)) {
    const Collider collider = body->obstacle->is_mover() ? Collider{body->surface.object}
                                                         : Collider{.target = body->obstacle->id()};
    return RayHit{line.at(body->fraction),
                  {body->normal, collider, body->part, body->surface.material}};
  }
  if (!face) return std::nullopt;
  const Vec3 point = line.at(face->fraction);
  const auto [object, material] = world_.surface(face->triangle);
  return RayHit{point, {world_.contact_normal(*face, point, 0), {object}, {}, material}};
}

}  // namespace truearc
