#pragma once

#include "protocol/messages/messages.hpp"
#include "server/room/level_query.hpp"

namespace truearc {

/// Answers hosts' rays and lines of sight, in the match as it is or as it lately was.
class RayCaster {
 public:
  /// All three must outlive it.
  RayCaster(const World& world, const LevelQuery& level, Sweeper& sweeper)
      : world_(world), level_(level), sweeper_(sweeper), posed_(world) {}

  struct Answer {
    std::optional<RayHit> hit;
    std::size_t lines = 1;  ///< That it has had to cast.
  };

  /// `time` is in seconds on the room's clock. Returns nothing if the ray leads to a target that
  /// was not in the match then.
  [[nodiscard]] std::optional<Answer> cast(const CastRay& ray, double time);

 private:
  /// Poses what may stop lines from the ray's start to anywhere within `spread` metres of `end`.
  void pose_colliders(const CastRay& ray, const Vec3& end, double spread, double time);
  [[nodiscard]] std::optional<RayHit> first_hit(const CastRay& ray, const Vec3& end, double time);

  const World& world_;
  const LevelQuery& level_;
  Sweeper& sweeper_;
  PosedObstacles posed_;
};

}  // namespace truearc
