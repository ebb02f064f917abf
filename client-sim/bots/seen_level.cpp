#include "client-sim/bots/seen_level.hpp"

#include <algorithm>

#include "sim/world/mesh_shape.hpp"

namespace truearc {

SeenLevel::SeenLevel(Sweeper& sweeper, const World* world) : sweeper_(&sweeper), world_(world) {
  if (world == nullptr) return;
  for (const auto& [id, shape] : world->movers())
    movers_.push_back({id, shape.get(), {}, shape->bounds()});
}

void SeenLevel::place(std::span<const ObjectMove> moves) {
  for (const auto& [id, pose] : moves) {
    const auto mover = std::ranges::lower_bound(movers_, id, {}, &PosedMover::id);
    if (mover == movers_.end() || mover->id != id) continue;  // The server has another level.
    const Keyframe keyframe = keyframe_of(pose);
    mover->pose = Transform::from_parts(keyframe.position, normalized(keyframe.rotation));
    mover->bounds = mover->pose.bounds(mover->shape->bounds());
  }
}

std::optional<double> SeenLevel::first_contact(const Vec3& from, const Vec3& to, double radius,
                                               LayerMask layer) const {
  std::optional<Crossing> first = sweeper_->first_crossing(from, to, radius, layer);
  const Bounds around = Bounds{lowest(from, to), highest(from, to)}.widened(radius + kBoundsMargin);
  for (const PosedMover& mover : movers_) {
    if (!mover.bounds.overlaps(around)) continue;
    const Ray local{mover.pose.local_point(from), mover.pose.local_vector(to - from)};
    mover.shape->visit_near(local, radius, [&](TriangleId id) {
      if ((world_->material(mover.shape->surface(id).material).blocks & layer) != 0)
        keep_earlier(first, sweep_triangle(local, radius, mover.shape->triangle(id), id));
    });
  }
  return first ? std::optional(first->fraction) : std::nullopt;
}

}  // namespace truearc
