// The bodies of targets, and their poses.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/world/shape.hpp"
#include "sim/world/skeleton.hpp"

namespace truearc {

/// Chosen by the game.
enum class TargetId : std::uint32_t {};
inline constexpr TargetId kNobody{UINT32_MAX};

/// Targets of one team are teammates, unless that is `kNoTeam`.
enum class Team : std::uint32_t {};
inline constexpr Team kNoTeam{0};

enum class PartId : std::uint8_t {};

/// One of a game's bodies.
enum class BodyId : std::uint16_t {};
inline constexpr BodyId kPlayerBody{0};

/// A projectile keeps one bit for each part of a target that it has met.
inline constexpr std::size_t kMaxParts = 64;
inline constexpr std::size_t kMaxPartTriangles = 1'000'000;
inline constexpr std::size_t kMaxStances = 8;
inline constexpr std::size_t kMaxBodies = 512;  ///< In one game.
/// For the name of a body, bone, joint or clip, and for all of those in a game with its parts'
/// names and 20 bytes each. Every player is sent them as it joins.
inline constexpr std::size_t kMaxBodyNameBytes = 255;
inline constexpr std::size_t kMaxBodyTextBytes = 256U << 10U;
inline constexpr std::size_t kMaxTargets = 4096;  ///< In one match.
inline constexpr std::size_t kMaxKeyframes = 65536;
/// A gunner in a jeep on a ferry has two vehicles under him.
inline constexpr std::size_t kMaxVehicleDepth = 3;

/// One hitbox.
struct Part {
  std::string name;
  Shape shape;                        ///< In the body's frame, as it is in the rest pose.
  MaterialId material = kNoMaterial;  ///< A mesh's faces have their own.
  BoneId bone = kBodyFrame;           ///< What carries it.

  friend bool operator==(const Part&, const Part&) = default;
};

/// What a player may do with a body. None of it changes a flight.
struct PlayerLimits {
  std::optional<double> max_speed;  ///< m/s, in place of the server's.
  double max_tilt = 30;             ///< Degrees from upright.
  double blend_time = 0.15;         ///< The fewest seconds from one clip to another.
  double max_clip_speed = 4;        ///< Seconds of a clip in each second.
  /// Metres by which its camera may be off an eye that is on a bone, and so bobs with the clips.
  double eye_slack = 0.15;
  /// Clips that it takes, from the tallest to the lowest, where its rest pose does not fit under
  /// its eye.
  std::vector<ClipId> stances;

  friend bool operator==(const PlayerLimits&, const PlayerLimits&) = default;
};

/// Copies share the skeleton and the meshes.
struct Body {
  std::vector<Part> parts;
  std::optional<double> mass;  ///< Without it, the target is immovable.
  std::string name;
  std::shared_ptr<const Skeleton> skeleton;  ///< Null for a rigid body.
  /// It is part of the world: it bears grenades, hides from blasts and is met by previews.
  bool is_obstacle = false;
  Vec3 eye;                      ///< In the body's frame, as it is in the rest pose.
  BoneId eye_bone = kBodyFrame;  ///< What carries the eye.
  PlayerLimits limits;

  // All are empty for a rigid body.
  [[nodiscard]] std::span<const Bone> bones() const {
    return skeleton ? skeleton->bones() : std::span<const Bone>();
  }
  [[nodiscard]] std::span<const Joint> joints() const {
    return skeleton ? skeleton->joints() : std::span<const Joint>();
  }
  [[nodiscard]] std::span<const Clip> clips() const {
    return skeleton ? skeleton->clips() : std::span<const Clip>();
  }

  friend bool operator==(const Body&, const Body&) = default;
};

/// Where a rider sits.
struct Seat {
  TargetId vehicle = kNobody;
  BoneId bone = kBodyFrame;  ///< Of the vehicle.

  [[nodiscard]] bool is_taken() const { return vehicle != kNobody; }
  friend bool operator==(const Seat&, const Seat&) = default;
};

/// Whether a target's vehicles end in one that sits in nothing, within kMaxVehicleDepth.
/// `vehicle_of(id)` gives a target's vehicle, or kNobody.
template <typename VehicleOf>
bool has_ground(TargetId rider, VehicleOf vehicle_of) {
  for (std::size_t depth = 0; depth <= kMaxVehicleDepth && rider != kNobody; ++depth)
    rider = vehicle_of(rider);
  return rider == kNobody;
}

/// The time of a pose that has always held.
inline constexpr Instant kDistantPast = std::chrono::seconds{-1'000'000'000};

/// A pose at one time. From one to the next, the body and each of its bones move steadily.
struct Keyframe {
  Instant time{};
  Vec3 position;
  Quaternion rotation = kNoRotation;  ///< Of any length but zero.
  bool is_teleport = false;           ///< It jumps here, and is never anywhere between.
  /// Its joints turn here the short way round, as they must when their angles have been wrapped.
  bool has_wrapped_joints = false;
  Animation animation;
  Seat seat;   ///< If it is taken, `position` and `rotation` are in its frame.
  Vec3 pivot;  ///< Only for a mover: the point of its frame that gets here in a straight line.

  friend bool operator==(const Keyframe&, const Keyframe&) = default;
};

/// Where a movable object is at one time.
struct ObjectPose {
  Instant time{};
  Vec3 offset;                        ///< From where the level has it.
  Quaternion rotation = kNoRotation;  ///< About `pivot`, and of any length but zero.
  Vec3 pivot;                         ///< A point of the level, such as a hinge.
  bool is_teleport = false;

  friend bool operator==(const ObjectPose&, const ObjectPose&) = default;
};

struct ObjectMove {
  ObjectId object{};
  ObjectPose pose;

  friend bool operator==(const ObjectMove&, const ObjectMove&) = default;
};

/// An upright pose in whole numbers: x, y and z in 1/1024 m, and the yaw in 1/4096 of a revolution.
using QuantisedPose = std::array<std::int64_t, 4>;

bool is_valid(const Keyframe& keyframe);
bool is_valid(const ObjectPose& pose);
/// Whether its numbers are in range, and the body has its clips.
bool is_valid(const Animation& animation, const Body& body);
/// `materials` is how many the world has.
bool is_valid(const Body& body, std::size_t materials);

/// The pose at a time between two valid ones.
ObjectPose pose_between(const ObjectPose& from, const ObjectPose& to, Instant time);
/// The keyframe that takes the level's frame to where a valid pose has the object.
Keyframe keyframe_of(const ObjectPose& pose);

/// Where each of a body's parts is in one pose: from its shape's frame to the body's.
std::vector<Transform> part_frames(const Body& body, const Animation& animation);
/// Where a body's eye is in one pose, in the body's frame.
Vec3 eye_of(const Body& body, const Animation& animation);

}  // namespace truearc
