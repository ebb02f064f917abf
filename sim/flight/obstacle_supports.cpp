#include "sim/flight/obstacle_supports.hpp"

#include <algorithm>

#include "sim/flight/body_contact.hpp"
#include "sim/flight/slide.hpp"

namespace truearc {
namespace {

Bounds skin_around(const Projectile& projectile, const Vec3& centre) {
  return Bounds{centre, centre}.widened(projectile.weapon.collision_radius() + kSkin);
}

/// Calls `add(gap, normal, material)` for each surface of a part that is within the skin of a
/// sphere at `centre`. All are in the part's frame.
template <typename Add>
void find_in_part(const Projectile& projectile, const ShapeId& id, const Part& part,
                  const Vec3& centre, double age, Add add) {
  const double radius = projectile.weapon.collision_radius();
  const MeshShape* mesh = part.shape.mesh();
  if (mesh == nullptr) {
    const double gap = part.shape.distance_to(centre) - radius;
    const Vec3 normal = normalized(part.shape.offset_of(centre));
    if (gap <= kSkin && normal != Vec3{} && projectile.is_stopped_by(part.material))
      add(gap, normal, part.material);
    return;
  }
  const Faces faces(projectile, id, *mesh, {});
  mesh->visit_near({centre, {}}, radius + kSkin, [&](TriangleId face) {
    const Triangle triangle = mesh->triangle(face);
    const double gap = distance(centre, nearest_on_triangle(centre, triangle)) - radius;
    if (gap <= kSkin && faces.blocks(face, age))
      add(gap, contact_normal_on(triangle, true, centre, radius), mesh->surface(face).material);
  });
}

}  // namespace

std::span<const Support> find_obstacle_supports(const Projectile& projectile,
                                                const Motion& motion) {
  const WorldState& state = projectile.scene.state;
  if (!state.has_obstacles()) return {};
  std::vector<Support>& found = projectile.scene.obstacle_supports;
  found.clear();
  const double time = projectile.pose_time(motion.age);
  const double radius = projectile.weapon.collision_radius();
  state.visit_obstacles_near(
      skin_around(projectile, motion.position), time, [&](const Target& obstacle) {
        const TargetMotion moving = state.motion_at(obstacle, time);
        if (!moving.is_placed() || time < obstacle.arrival() || is_spared(projectile, obstacle))
          return;
        moving.for_each_part(time, [&](std::size_t index, const Part& part, const Transform& pose) {
          const ShapeId id{obstacle.id(), id_at<PartId>(index), obstacle.is_mover()};
          const Vec3 centre = pose.local_point(motion.position);
          find_in_part(
              projectile, id, part, centre, motion.age,
              [&](double gap, const Vec3& local, MaterialId material) {
                const Vec3 normal = pose.vector(local);
                found.push_back({gap, motion.position - normal * (gap + radius), normal, material,
                                 id, moving.velocity_of(centre, time, part.bone)});
              });
        });
      });
  std::ranges::sort(found, {}, [](const Support& s) {
    return std::tuple(s.gap, s.shape, s.point.x, s.point.y, s.point.z, s.material);
  });
  return found;
}

CarriedMove carried_by(const Projectile& projectile, const Support& support, const Motion& motion,
                       double duration) {
  if (support.velocity == Vec3{} || duration == 0) return {support.velocity, support.velocity};
  const Target& obstacle = *projectile.scene.state.find(support.shape);
  const BoneId bone = obstacle.body().parts[raw(support.shape.part)].bone;
  const double time = projectile.pose_time(motion.age);
  const TargetMotion moving = projectile.scene.state.motion_at(obstacle, time);
  const Vec3 centre = moving.pose_at(time, bone).local_point(motion.position);
  return {support.velocity, moving.velocity_of(centre, time + duration, bone),
          moving.pose_at(time + duration, bone).point(centre) - motion.position};
}

bool is_near_moving_obstacle(const Projectile& projectile, const Motion& still, double until) {
  const WorldState& state = projectile.scene.state;
  const double from = projectile.pose_time(still.age);
  if (!state.has_obstacle_moved_since(from)) return false;
  const double to = projectile.pose_time(std::max(until, still.age));
  return state.is_obstacle_moving_near(skin_around(projectile, still.position), from, to);
}

}  // namespace truearc
