// What animates a body: its bones, the joints that turn them, and the clips that place them.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "sim/math/transform.hpp"

namespace truearc {

enum class BoneId : std::uint16_t {};
/// Stands for a body's own frame, in place of a bone.
inline constexpr BoneId kBodyFrame{UINT16_MAX};
enum class ClipId : std::uint16_t {};
/// Stands for no clip.
inline constexpr ClipId kRestPose{UINT16_MAX};
enum class JointId : std::uint8_t {};
inline constexpr JointId kNoJoint{UINT8_MAX};

// In one body.
inline constexpr std::size_t kMaxBones = 256;
inline constexpr std::size_t kMaxClips = 1024;
inline constexpr std::size_t kMaxClipKeys = 4'000'000;
/// Every pose has an angle for each joint.
inline constexpr std::size_t kMaxJoints = 32;
/// In metres. No bone or part can get further from its body's origin.
inline constexpr double kMaxPartReach = 1e4;
/// In seconds, for a clip's length and for a phase.
inline constexpr double kMaxPhase = 1e6;
/// In degrees.
inline constexpr double kMaxJointAngle = 1e5;

/// A bone's place in its parent's frame.
struct BonePose {
  Vec3 position;
  Quaternion rotation = kNoRotation;
  Vec3 scale{1, 1, 1};  ///< It moves the bones below, and sizes no part.
};

struct Bone {
  std::string name;
  BoneId parent = kBodyFrame;  ///< It comes earlier in the list.
  BonePose rest;
  JointId joint = kNoJoint;  ///< What turns it about `axis`, after its clip has placed it.
  Vec3 axis;                 ///< Of unit length, in its own frame.
  double ratio = 1;          ///< Of its turn to the joint's angle.
};

/// An angle that each pose gives, in degrees. It turns one bone or several.
struct Joint {
  std::string name;
  double min = -kMaxJointAngle;
  double max = kMaxJointAngle;
  double max_rate = 1080;  ///< Degrees a second at which a player may turn it.
};

/// One property of one bone through a clip. It is held before its first key and after its last.
struct Curve {
  enum class Property : std::uint8_t { kPosition, kRotation, kScale };
  enum class Interpolation : std::uint8_t { kLinear, kStep, kCubicSpline };

  BoneId bone{};
  Property property{};
  Interpolation interpolation{};
  std::vector<double> times;  ///< Seconds, rising.
  /// One for each time, or for a spline three: the tangent in, the value and the tangent out. A
  /// position or scale leaves the last number 0.
  std::vector<std::array<double, 4>> values;
};

/// An animation. A property that it has no curve for stays at rest.
struct Clip {
  std::string name;
  std::vector<Curve> curves;
  double length = 0;           ///< Seconds. A later phase starts it over.
  bool is_for_players = true;  ///< A player may report it.
};

/// The state of a body's animation, from which the place of every bone follows.
struct Animation {
  ClipId clip = kRestPose;
  double phase = 0;  ///< Seconds into `clip`.
  ClipId to_clip = kRestPose;
  double to_phase = 0;
  double blend = 0;                        ///< From 0, all `clip`, to 1, all `to_clip`.
  std::array<float, kMaxJoints> joints{};  ///< Degrees. Each is held to its joint's limits.

  friend bool operator==(const Animation&, const Animation&) = default;
};

/// A body's bones, joints and clips. It never changes, so threads may share one.
class Skeleton {
 public:
  /// Throws std::invalid_argument, which names the bone or clip at fault.
  Skeleton(std::vector<Bone> bones, std::vector<Joint> joints, std::vector<Clip> clips);

  [[nodiscard]] const std::vector<Bone>& bones() const { return bones_; }
  [[nodiscard]] const std::vector<Joint>& joints() const { return joints_; }
  [[nodiscard]] const std::vector<Clip>& clips() const { return clips_; }

  /// A bone's origin and axes in the body's rest pose, with their scale.
  [[nodiscard]] const Transform& rest_transform(BoneId bone) const {
    return fixed_[raw(bone)].transform;
  }
  /// From the body's rest pose to that bone's frame, without its scale.
  [[nodiscard]] const Transform& inverse_rest_frame(BoneId bone) const {
    return fixed_[raw(bone)].inverse_frame;
  }
  /// In no pose is the bone's origin further from the body's.
  [[nodiscard]] double reach(BoneId bone) const { return fixed_[raw(bone)].reach; }
  /// Whether an angle of 0 is within every joint's limits.
  [[nodiscard]] bool rests_at_zero() const { return rests_at_zero_; }

  /// Gives each bone its pose in one clip, or at rest.
  void sample(ClipId clip, double phase, std::span<BonePose> poses) const;

 private:
  struct FixedFacts {
    Transform transform;
    Transform inverse_frame;
    double reach = 0;
  };

  void measure();

  std::vector<Bone> bones_;
  std::vector<Joint> joints_;
  std::vector<Clip> clips_;
  std::vector<FixedFacts> fixed_;  ///< By bone.
  bool rests_at_zero_ = true;
};

}  // namespace truearc
