#include "sim/world/posed_obstacles.hpp"

#include "sim/world/mesh_shape.hpp"

namespace truearc {

void PosedObstacles::add(const WorldState& state, const Target& obstacle, double time) {
  const TargetMotion motion = state.motion_at(obstacle, time);
  if (!motion.is_placed() || time < obstacle.arrival()) return;
  motion.for_each_part(time, [&](std::size_t /*index*/, const Part& part, const Transform& pose) {
    parts_.push_back(
        {&obstacle, &part, pose, pose.bounds(part.shape.bounds()).widened(kBoundsMargin)});
  });
}

/// Either side of a sheet counts as its front.
std::optional<PosedObstacles::Hit> PosedObstacles::hit_on(const PosedPart& posed, const Ray& ray,
                                                          const Filter& stops) const {
  const auto& [obstacle, part, pose, bounds] = posed;
  const Ray local{pose.local_point(ray.origin), pose.local_vector(ray.delta)};
  Hit hit{.obstacle = obstacle,
          .bone = part->bone,
          .part = id_at<PartId>(part - obstacle->body().parts.data())};
  if (const MeshShape* mesh = part->shape.mesh()) {
    std::optional<Crossing> first;
    mesh->visit_near(local, 0, [&](TriangleId id) {
      const auto crossing = sweep_point(local, 1, mesh->triangle(id), id);
      if (crossing && stops(*posed.obstacle, mesh->surface(id))) keep_earlier(first, crossing);
    });
    if (!first) return std::nullopt;
    hit.fraction = first->fraction;
    hit.surface = mesh->surface(first->triangle);
    hit.is_exit = !first->is_front && !world_->material(hit.surface.material).is_sheet();
    hit.normal = mesh->triangle(first->triangle).normal();
  } else {
    hit.surface.material = part->material;
    const auto chord = part->shape.chord_of(local);
    if (!chord || chord->leave <= 0 || !stops(*obstacle, hit.surface)) return std::nullopt;
    hit.is_exit = chord->enter < 0;
    hit.fraction = hit.is_exit ? chord->leave : chord->enter;
    if (hit.fraction > 1) return std::nullopt;
    hit.normal = normalized(part->shape.offset_of(local.at(hit.fraction)));
  }
  hit.normal = pose.vector(dot(hit.normal, local.delta) > 0 ? -hit.normal : hit.normal);
  return hit;
}

std::optional<PosedObstacles::Hit> PosedObstacles::cast(const Ray& ray, const Filter& stops) const {
  const Bounds around{lowest(ray.origin, ray.at(1)), highest(ray.origin, ray.at(1))};
  std::optional<Hit> first;
  for (const PosedPart& posed : parts_) {
    const auto hit = posed.bounds.overlaps(around) ? hit_on(posed, ray, stops) : std::nullopt;
    if (hit && hit->fraction <= (first ? first->fraction : 1)) first = hit;
  }
  return first;
}

std::optional<PosedObstacles::Hit> PosedObstacles::cast(const Ray& ray, LayerMask layer,
                                                        const Presence& is_present,
                                                        TargetId except) const {
  const auto stops = [&](const Target& obstacle, const Surface& surface) {
    return (world_->material(surface.material).blocks & layer) != 0 &&
           (obstacle.is_mover() ? is_present(surface.object) : obstacle.id() != except);
  };
  return cast(ray, std::cref(stops));
}

}  // namespace truearc
