#include "sim/world/skeleton_interval.hpp"

#include "sim/math/elementary.hpp"

namespace truearc {
namespace {

bool has_same_clips(const Animation& a, const Animation& b) {
  return std::tie(a.clip, a.phase, a.to_clip, a.to_phase, a.blend) ==
         std::tie(b.clip, b.phase, b.to_clip, b.to_phase, b.blend);
}

/// The angle that is a whole number of revolutions from `angle`, and nearest to `near`.
double unwrapped(double angle, double near) {
  return angle - 360 * std::floor((angle - near) / 360 + 0.5);
}

}  // namespace

SkeletonInterval::SkeletonInterval(const Skeleton& skeleton)
    : skeleton_(&skeleton),
      links_(skeleton.bones().size()),
      from_poses_(links_.size()),
      to_poses_(links_.size()),
      blended_poses_(links_.size()) {}

void SkeletonInterval::pose(const Animation& animation, std::vector<BonePose>& poses) {
  const auto& [clip, phase, to_clip, to_phase, blend, joints] = animation;
  if (blend == 1) return skeleton_->sample(to_clip, to_phase, poses);
  skeleton_->sample(clip, phase, poses);
  if (blend == 0) return;
  skeleton_->sample(to_clip, to_phase, blended_poses_);
  for (std::size_t bone = 0; bone < poses.size(); ++bone) {
    const BonePose& from = poses[bone];
    const BonePose& to = blended_poses_[bone];
    poses[bone] = {lerp(from.position, to.position, blend),
                   slerp(from.rotation, to.rotation, blend), lerp(from.scale, to.scale, blend)};
  }
}

void SkeletonInterval::set(const Animation& from, const Animation& to, bool has_wrapped_joints) {
  if (from_ == from && to_ == to && has_wrapped_joints_ == has_wrapped_joints) return;
  // An interval often begins with the clips that the last one ended with.
  if (from_ && has_same_clips(from, to_)) {
    from_poses_ = to_poses_;
  } else if (!from_ || !has_same_clips(from, *from_)) {
    pose(from, from_poses_);
  }
  if (has_same_clips(to, from)) {
    to_poses_ = from_poses_;
  } else if (!from_ || !has_same_clips(to, to_)) {
    pose(to, to_poses_);
  }
  from_ = from;
  to_ = to;
  has_wrapped_joints_ = has_wrapped_joints;

  static const Link kRoot;
  for (std::size_t index = 0; index < links_.size(); ++index) {
    const Bone& bone = skeleton_->bones()[index];
    const BonePose& start = from_poses_[index];
    const BonePose& end = to_poses_[index];
    Link& link = links_[index];
    link.from = start;
    link.move = end.position - start.position;
    link.turn = turn_between(start.rotation, end.rotation);
    link.growth = end.scale - start.scale;
    link.placed_at.reset();
    if (bone.joint != kNoJoint) set_joint(bone, link);

    const Link& above = bone.parent == kBodyFrame ? kRoot : links_[raw(bone.parent)];
    const double offset =
        std::sqrt(std::max(dot(start.position, start.position), dot(end.position, end.position)));
    const double scale = std::max(largest_component(start.scale), largest_component(end.scale));
    link.rates = {
        above.rates.turn + length(link.turn) + std::abs(link.swing),
        above.rates.travel + above.most_scale * length(link.move) + above.most_growth * offset,
        above.rates.length + above.most_scale * offset};
    link.most_scale = above.most_scale * scale;
    link.most_growth =
        above.most_growth * scale + above.most_scale * largest_component(link.growth);
  }
}

void SkeletonInterval::set_joint(const Bone& bone, Link& link) const {
  const Joint& joint = skeleton_->joints()[raw(bone.joint)];
  double from = from_->joints[raw(bone.joint)];
  double to = to_.joints[raw(bone.joint)];
  if (has_wrapped_joints_) {
    const double middle = (joint.min + joint.max) / 2;
    from = unwrapped(from, middle);
    to = unwrapped(to, joint.max - joint.min > 360 ? from : middle);
  }
  from = std::clamp(from, joint.min, joint.max);
  link.angle = math::radians(from * bone.ratio);
  link.swing = math::radians((std::clamp(to, joint.min, joint.max) - from) * bone.ratio);
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the skeleton.
const Transform& SkeletonInterval::place(BoneId id, double share) {
  Link& link = links_[raw(id)];
  const bool stays = link.rates.turn == 0 && link.rates.travel == 0 && link.most_growth == 0;
  if (link.placed_at == share || (link.placed_at && stays)) return link.transform;
  const Bone& bone = skeleton_->bones()[raw(id)];
  const Quaternion rotation = turned(turned(link.from.rotation, link.turn, share), bone.axis,
                                     link.angle + link.swing * share);
  link.transform = Transform::from_parts(link.from.position + link.move * share, rotation,
                                         link.from.scale + link.growth * share);
  if (bone.parent != kBodyFrame) link.transform = place(bone.parent, share).after(link.transform);
  link.placed_at = share;
  return link.transform;
}

Transform SkeletonInterval::axes_of(BoneId bone, double share) {
  return raw(bone) < links_.size() ? place(bone, share).unscaled() : Transform{};
}

Transform SkeletonInterval::frame_of(BoneId bone, double share) {
  if (bone == kBodyFrame) return {};
  return axes_of(bone, share).after(skeleton_->inverse_rest_frame(bone));
}

}  // namespace truearc
