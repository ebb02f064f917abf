#pragma once

#include <array>
#include <optional>

#include "sim/world/target.hpp"

namespace truearc {

class Targets;

/// Bounds on how one of a target's frames moves, besides the steady move of its outermost pivot.
struct FrameRates {
  double spin = 0;    ///< The sum of the turns that carry it, in radians a second.
  double speed = 0;   ///< The sum of the moves that do.
  double length = 0;  ///< From the outermost pivot to `pivot`, by way of each one between.
  Vec3 pivot;         ///< What the last of the turns is about, in the frame itself.
};

/// How a target moves through the world, with its bones and its vehicles, over a stretch of time in
/// which none of them passes a keyframe. It lasts as long as their keyframes are left alone.
class TargetMotion {
 public:
  /// Which stretch to take at the very time of a target's last pose.
  enum class AtLastPose : std::uint8_t { kHeld, kArriving };

  /// The stretch from `time` on.
  TargetMotion(const Targets& targets, const Target& target, double time,
               AtLastPose at_last = AtLastPose::kHeld);

  /// From now on it stands for ever as it is at `time`.
  void freeze_at(double time) {
    frozen_at_ = time;
    end_ = kInfinity;
  }

  /// A rider whose vehicle is missing is nowhere. Nothing but `end` means anything then.
  [[nodiscard]] bool is_placed() const { return is_placed_; }
  [[nodiscard]] double end() const { return end_; }
  [[nodiscard]] bool is_seated() const { return vehicle_count_ > 0; }
  /// Its own interval.
  [[nodiscard]] const PoseInterval& own() const { return own_.interval; }
  /// That of its outermost vehicle, or else its own.
  [[nodiscard]] const PoseInterval& outermost() const {
    return is_seated() ? vehicles_[vehicle_count_ - 1]->interval : own();
  }
  // Of the outermost pivot, which moves in a straight line.
  [[nodiscard]] Vec3 pivot_at(double time) const {
    return outermost().position_at(frozen_at_.value_or(time));
  }
  [[nodiscard]] Vec3 pivot_velocity() const { return frozen_at_ ? Vec3{} : outermost().velocity(); }
  /// No part is further from the outermost pivot.
  [[nodiscard]] double reach() const;

  // A bone's frame is the body's in the rest pose, and is carried along with that bone. The shapes
  // of its parts are in that frame.
  [[nodiscard]] Transform pose_at(double time, BoneId bone = kBodyFrame) const;
  /// Of a point that is fixed in that frame.
  [[nodiscard]] Vec3 velocity_of(const Vec3& point, double time, BoneId bone = kBodyFrame) const;
  [[nodiscard]] FrameRates rates_of(BoneId bone = kBodyFrame) const;
  /// Whether that frame is just the target's own, in the world's.
  [[nodiscard]] bool is_plain(BoneId bone) const { return !is_seated() && !moves(bone); }

  /// From a bone's frame to the body's. The target must be animated.
  [[nodiscard]] Transform bone_at(double time, BoneId bone) const {
    return own_.bones().frame_of(bone, own().share_at(frozen_at_.value_or(time)));
  }
  /// The same as `rates_of`, but within the body's frame.
  [[nodiscard]] FrameRates bone_rates(BoneId bone) const;

  /// Calls `visit(index, part, pose)` for each part.
  template <typename Visitor>
  void for_each_part(double time, Visitor visit) const {
    const Transform body = pose_at(time);
    const std::vector<Part>& parts = own_.target->body().parts;
    for (std::size_t index = 0; index < parts.size(); ++index) {
      const Part& part = parts[index];
      visit(index, part, moves(part.bone) ? body.after(bone_at(time, part.bone)) : body);
    }
  }

 private:
  struct Link {
    const Target* target;
    PoseInterval interval;
    BoneId seat = kBodyFrame;  ///< Of a vehicle: where its rider sits.
    mutable SkeletonInterval* known_bones = nullptr;

    /// Worked out only for a body that something comes near.
    [[nodiscard]] SkeletonInterval& bones() const {
      if (known_bones == nullptr) known_bones = &target->bones_in(interval);
      return *known_bones;
    }
    [[nodiscard]] bool has_seat_bone() const { return raw(seat) < target->body().bones().size(); }
  };

  [[nodiscard]] bool moves(BoneId bone) const { return bone != kBodyFrame && own().is_animated(); }
  /// No point of its rider's path in this stretch is further from a vehicle's seat.
  [[nodiscard]] double offset_in(std::size_t vehicle) const;

  Link own_;
  std::array<std::optional<Link>, kMaxVehicleDepth> vehicles_;  ///< Innermost first.
  std::size_t vehicle_count_ = 0;
  double end_;
  std::optional<double> frozen_at_;
  bool is_placed_ = true;
};

}  // namespace truearc
