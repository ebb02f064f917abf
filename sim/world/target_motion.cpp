#include "sim/world/target_motion.hpp"

#include "sim/world/targets.hpp"

namespace truearc {
namespace {

// Seconds. A chain of frames is differenced over this, each way, for its velocity.
constexpr double kVelocityStep = 1e-5;

PoseInterval interval_of(const Target& target, double time, TargetMotion::AtLastPose at_last) {
  return at_last == TargetMotion::AtLastPose::kHeld ? target.interval_at(time)
                                                    : target.known_interval_at(time);
}

}  // namespace

TargetMotion::TargetMotion(const Targets& targets, const Target& target, double time,
                           AtLastPose at_last)
    : own_{&target, interval_of(target, time, at_last)}, end_(own().end()) {
  for (Seat seat = own().from().seat; seat.is_taken(); seat = outermost().from().seat) {
    const Target* vehicle = targets.find(seat.vehicle);
    is_placed_ = vehicle != nullptr && vehicle_count_ < kMaxVehicleDepth;
    if (!is_placed_) return;
    vehicles_[vehicle_count_++] = {vehicle, interval_of(*vehicle, time, at_last), seat.bone};
    end_ = std::min(end_, outermost().end());
  }
}

double TargetMotion::offset_in(std::size_t vehicle) const {
  const PoseInterval& rider = vehicle == 0 ? own() : vehicles_[vehicle - 1]->interval;
  return std::max(length(rider.from().position), length(rider.to().position));
}

double TargetMotion::reach() const {
  double reach = own_.target->reach_in(own());
  for (std::size_t i = 0; i < vehicle_count_; ++i) {
    const Link& vehicle = *vehicles_[i];
    reach += offset_in(i) +
             (vehicle.has_seat_bone() ? vehicle.target->body().skeleton->reach(vehicle.seat) : 0);
  }
  return reach;
}

Transform TargetMotion::pose_at(double time, BoneId bone) const {
  time = frozen_at_.value_or(time);
  Transform pose = own().pose_at(time);
  for (std::size_t i = 0; i < vehicle_count_; ++i) {
    const Link& vehicle = *vehicles_[i];
    if (vehicle.has_seat_bone())
      pose = vehicle.bones().axes_of(vehicle.seat, vehicle.interval.share_at(time)).after(pose);
    pose = vehicle.interval.pose_at(time).after(pose);
  }
  return moves(bone) ? pose.after(bone_at(time, bone)) : pose;
}

Vec3 TargetMotion::velocity_of(const Vec3& point, double time, BoneId bone) const {
  if (frozen_at_) return {};
  if (is_plain(bone)) return own().velocity_of(point, time);
  const double before = time - kVelocityStep;
  const double after = time + kVelocityStep;
  return (pose_at(after, bone).point(point) - pose_at(before, bone).point(point)) /
         (after - before);
}

FrameRates TargetMotion::bone_rates(BoneId bone) const {
  if (!moves(bone) || frozen_at_) return {};
  const auto [turn, travel, chain] = own_.bones().rates_of(bone);
  return {turn * own().pace(), travel * own().pace(), chain,
          own_.target->body().skeleton->rest_transform(bone).origin};
}

FrameRates TargetMotion::rates_of(BoneId bone) const {
  if (frozen_at_) return {};
  FrameRates rates = moves(bone) ? bone_rates(bone) : FrameRates{.pivot = own().pivot()};
  rates.spin += length(own().spin());
  for (std::size_t i = 0; i < vehicle_count_; ++i) {
    const Link& vehicle = *vehicles_[i];
    const ChainRates seat =
        vehicle.has_seat_bone() ? vehicle.bones().rates_of(vehicle.seat) : ChainRates{};
    const PoseInterval& rider = i == 0 ? own() : vehicles_[i - 1]->interval;
    rates.spin += seat.turn * vehicle.interval.pace() + length(vehicle.interval.spin());
    rates.speed += seat.travel * vehicle.interval.pace() + length(rider.velocity());
    rates.length += seat.length + offset_in(i);
  }
  return rates;
}

}  // namespace truearc
