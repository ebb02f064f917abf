#include "server/room/level_query.hpp"

#include "sim/flight/event.hpp"

namespace truearc {
namespace {

// An obstacle that moves is tried at this many times over the last second.
constexpr int kTimesTried = 30;

Bounds bounds_around(const Ray& ray) {
  return {lowest(ray.origin, ray.at(1)), highest(ray.origin, ray.at(1))};
}

}  // namespace

std::optional<Crossing> LevelQuery::first_face(const Vec3& from, const Vec3& to, LayerMask layer,
                                               double time) const {
  return sweeper_.first_blocking(from, to, 0, layer, [&](TriangleId id) {
    return state_.is_present(world_.surface(id).object, time);
  });
}

bool LevelQuery::is_own(TargetId self, const Target& obstacle) const {
  const auto rides = [this](TargetId rider, TargetId vehicle) {
    for (std::size_t depth = 0; depth <= kMaxVehicleDepth && rider != vehicle; ++depth) {
      const Target* target = state_.targets.find(rider);
      if (target == nullptr) return false;
      rider = target->last_pose().seat.vehicle;
    }
    return rider == vehicle;
  };
  return !obstacle.is_mover() && self != kNobody &&
         (rides(obstacle.id(), self) || rides(self, obstacle.id()));
}

void LevelQuery::pose_near(TargetId self, const Ray& ray, double time) const {
  obstacles_.clear();
  state_.visit_obstacles_near(bounds_around(ray), time, [&](const Target& obstacle) {
    if (!is_own(self, obstacle) && obstacle.departure() > time)
      obstacles_.add(state_, obstacle, time);
  });
}

std::optional<PosedObstacles::Hit> LevelQuery::cast(const Ray& ray, LayerMask layer, double time,
                                                    TargetId except) const {
  return obstacles_.cast(
      ray, layer, [this, time](ObjectId object) { return state_.is_present(object, time); },
      except);
}

bool LevelQuery::stops_player(TargetId self, const Vec3& from, const Vec3& to, double doubt) const {
  if (first_face(from, to, kPlayerLayer, kInfinity)) return true;
  if (!state_.has_obstacles() || from == to) return false;
  const Ray step{from, to - from};
  const double oldest = now() - to_seconds(kHistory);
  // A player that an obstacle has closed on is free to walk out of it.
  const auto is_entered = [&](const Target& obstacle, double time) {
    obstacles_.clear();
    obstacles_.add(state_, obstacle, time);
    const auto hit = cast(step, kPlayerLayer, kInfinity);
    return hit && !hit->is_exit;
  };
  bool is_stopped = false;
  state_.visit_obstacles_near(bounds_around(step), now(), [&](const Target& obstacle) {
    if (is_stopped || is_own(self, obstacle) || obstacle.departure() < kInfinity) return;
    if (doubt > 0 && !state_.is_still(obstacle, oldest - doubt, oldest)) return;
    const int times =
        state_.is_still(obstacle, oldest, now()) && obstacle.arrival() < oldest ? 1 : kTimesTried;
    is_stopped = true;
    for (int tried = 0; tried < times && is_stopped; ++tried) {
      is_stopped = is_entered(obstacle, std::lerp(now(), oldest, tried / (kTimesTried - 1.0)));
    }
  });
  return is_stopped;
}

bool LevelQuery::hides(TargetId self, TargetId seen, const Ray& sight, LayerMask layer,
                       double view_time, double world_time) const {
  if (first_face(sight.origin, sight.at(1), layer, world_time)) return true;
  pose_near(self, sight, view_time);
  return cast(sight, layer, world_time, seen).has_value();
}

std::optional<LevelQuery::Ground> LevelQuery::ground_under(TargetId self, const Vec3& point,
                                                           double reach, double time) const {
  const Ray down{point, {0, -reach, 0}};
  const auto face = first_face(point, down.at(1), kPlayerLayer, kInfinity);
  if (state_.has_obstacles()) {
    pose_near(self, down, time);
    const auto hit = cast(down, kPlayerLayer, kInfinity);
    if (hit && !hit->is_exit && (!face || hit->fraction <= face->fraction))
      return Ground{hit->fraction * reach, hit->obstacle, hit->bone};
  }
  return face ? std::optional(Ground{face->fraction * reach}) : std::nullopt;
}

double LevelQuery::carrier_speed(TargetId self, const Vec3& point, double reach) const {
  constexpr int kTimes = 6;
  const double oldest = now() - to_seconds(kHistory);
  if (!state_.has_obstacle_moved_since(oldest)) return 0;
  double fastest = 0;
  state_.visit_obstacles_near(
      Bounds{point, point}.widened(reach), oldest, [&](const Target& obstacle) {
        if (is_own(self, obstacle) || state_.is_still(obstacle, oldest, now())) return;
        for (int tried = 0; tried < kTimes; ++tried) {
          const double time = std::lerp(now(), oldest, tried / (kTimes - 1.0));
          const TargetMotion motion = state_.motion_at(obstacle, time);
          if (!motion.is_placed()) continue;
          motion.for_each_part(
              time, [&](std::size_t /*index*/, const Part& part, const Transform& pose) {
                const Vec3 local = pose.local_point(point);
                const double speed = length(motion.velocity_of(local, time, part.bone));
                // It was nearest somewhere between two of the times.
                if (part.shape.distance_to(local) <= reach + speed / (2 * (kTimes - 1)))
                  fastest = std::max(fastest, speed);
              });
        }
      });
  return fastest;
}

}  // namespace truearc
