#pragma once

#include "protocol/messages/messages.hpp"
#include "server/room/level_query.hpp"

namespace truearc {

/// How far a player's body may sink into the ground, in metres, before it is lowered or raised.
inline constexpr double kSinkTolerance = 0.1;
/// A low posture that hangs further than this over the ground, for longer than a jump takes, is
/// stretched until it stands there.
inline constexpr double kHoverTolerance = 0.35;
inline constexpr Duration kLongestHover = std::chrono::seconds{1};

/// Places a player's body under the eye that it reports, standing on the level. So no player can
/// bury itself, or shrink behind a posture that it is not in.
class BodyPlacer {
 public:
  /// When a pose was seen and is to be shown, in seconds on the room's clock.
  struct Times {
    double seen;  ///< Of the movers that were on show to its player.
    double shown;
  };

  /// The body and the LevelQuery must outlive it.
  BodyPlacer(TargetId self, const Body& body, const LevelQuery& level);

  /// Turns a pose at the player's eye into one at its body's origin. An animation that `is_hosts`
  /// stays as it is. Call it for each keyframe.
  [[nodiscard]] Pose place(Pose pose, const Times& times, bool is_hosts);

  /// Where the eye is in the body's frame.
  [[nodiscard]] Vec3 eye_in(const Posture& posture);
  /// A bone's origin and axes in the body's frame.
  [[nodiscard]] Transform axes_of(BoneId bone, const Animation& animation);

 private:
  /// A body's lowest point, from its eye and along the world's axes.
  [[nodiscard]] Vec3 lowest_point(const Posture& posture, const Transform& turn);
  [[nodiscard]] double depth_of(const Posture& posture, const Transform& turn) {
    return -lowest_point(posture, turn).y;
  }
  /// How far under the eye the ground is beneath the body's lowest point, if that is elsewhere.
  [[nodiscard]] std::optional<double> clearance_at(const Vec3& eye, const Vec3& lowest,
                                                   double time) const;
  /// The heavier of a posture's clips that by itself does not fit in `clearance`, or the rest pose.
  [[nodiscard]] Animation too_tall_clip(Posture posture, const Transform& turn, double clearance);
  /// Blends toward the body's stances until it fits in `clearance`, or is as low as it can be.
  void lower(Posture& posture, const Transform& turn, double clearance);
  /// Returns how far the body must then be raised.
  [[nodiscard]] double fit(Pose& pose, const Transform& turn, double clearance, const Times& times,
                           bool is_hosts);

  TargetId self_;
  const Body* body_;
  const LevelQuery* level_;
  std::optional<SkeletonInterval> bones_;
  double standing_depth_ = 0;
  std::optional<double> hovers_since_;
};

}  // namespace truearc
