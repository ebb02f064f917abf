#pragma once

#include <optional>
#include <vector>

#include "sim/world/skeleton.hpp"

namespace truearc {

/// Bounds on how a chain of bones moves.
struct ChainRates {
  double turn = 0;    ///< The sum of its bones' turns, in radians.
  double travel = 0;  ///< The sum of their moves along their parents, in metres.
  double length = 0;  ///< From its first origin to its last, by way of each bone's.
};

/// A skeleton on its way from one keyframe's animation to the next one's. Each bone's own position,
/// rotation and scale, and each joint's angle, change steadily. Server and clients pose every body
/// with this one class.
///
/// A `share` is how far it has got, from 0 to 1. It keeps what it last worked out, so it is for one
/// thread at a time.
class SkeletonInterval {
 public:
  /// The skeleton must outlive it.
  explicit SkeletonInterval(const Skeleton& skeleton);

  /// It costs little to set the same two again.
  void set(const Animation& from, const Animation& to, bool has_wrapped_joints);
  void hold(const Animation& animation) { set(animation, animation, false); }

  /// From the body's rest pose to where a bone has carried it.
  [[nodiscard]] Transform frame_of(BoneId bone, double share);
  /// A bone's origin and axes in the body's frame, without their scale.
  [[nodiscard]] Transform axes_of(BoneId bone, double share);
  /// For the whole interval, from the body's origin down to a bone.
  [[nodiscard]] ChainRates rates_of(BoneId bone) const {
    return bone == kBodyFrame ? ChainRates{} : links_[raw(bone)].rates;
  }

 private:
  struct Link {
    BonePose from;
    Vec3 move;
    Vec3 turn;
    Vec3 growth;
    double angle = 0;  ///< Of its joint, in radians.
    double swing = 0;
    ChainRates rates;
    double most_scale = 1;            ///< With that of the bones above.
    double most_growth = 0;           ///< The same.
    std::optional<double> placed_at;  ///< The share that `transform` is for.
    Transform transform;
  };

  void pose(const Animation& animation, std::vector<BonePose>& poses);
  void set_joint(const Bone& bone, Link& link) const;
  const Transform& place(BoneId id, double share);

  const Skeleton* skeleton_;
  std::optional<Animation> from_;
  Animation to_;
  bool has_wrapped_joints_ = false;
  std::vector<Link> links_;  ///< By bone, as are these.
  std::vector<BonePose> from_poses_;
  std::vector<BonePose> to_poses_;
  std::vector<BonePose> blended_poses_;
};

}  // namespace truearc
