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
std::optional<Crossing> PosedObstacles::crossing_of(const PosedPart& posed, const Ray& ray,
                                                    LayerMask layer,
                                                    const Presence& is_present) const {
  const Ray local{posed.pose.local_point(ray.origin), posed.pose.local_vector(ray.delta)};
  const MeshShape* mesh = posed.part->shape.mesh();
  const auto blocks = [&](MaterialId material) {
    return (world_->material(material).blocks & layer) != 0;
  };
  if (mesh == nullptr) {
    const auto chord =
        blocks(posed.part->material) ? posed.part->shape.chord_of(local) : std::nullopt;
    if (!chord || chord->leave <= 0) return std::nullopt;
    return Crossing{.fraction = chord->enter >= 0 ? chord->enter : chord->leave,
                    .is_front = chord->enter >= 0};
  }
  std::optional<Crossing> first;
  mesh->visit_near(local, 0, [&](TriangleId id) {
    auto crossing = sweep_point(local, 1, mesh->triangle(id), id);
    const auto [object, material] = mesh->surface(id);
    if (crossing && blocks(material) && (!posed.obstacle->is_mover() || is_present(object))) {
      crossing->is_front = crossing->is_front || world_->material(material).is_sheet();
      keep_earlier(first, crossing);
    }
  });
  return first;
}

std::optional<PosedObstacles::Hit> PosedObstacles::cast(const Ray& ray, LayerMask layer,
                                                        const Presence& is_present,
                                                        TargetId except) const {
  const Bounds around{lowest(ray.origin, ray.at(1)), highest(ray.origin, ray.at(1))};
  std::optional<Hit> first;
  for (const PosedPart& posed : parts_) {
    if (!posed.bounds.overlaps(around) ||
        (posed.obstacle->id() == except && !posed.obstacle->is_mover()))
      continue;
    const std::optional<Crossing> crossing = crossing_of(posed, ray, layer, is_present);
    if (!crossing || crossing->fraction > (first ? first->fraction : 1)) continue;
    first = {crossing->fraction, posed.obstacle, posed.part->bone, !crossing->is_front};
  }
  return first;
}

}  // namespace truearc
