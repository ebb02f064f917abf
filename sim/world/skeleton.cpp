#include "sim/world/skeleton.hpp"

#include <algorithm>
#include <stdexcept>

namespace truearc {
namespace {

using Value = std::array<double, 4>;
using enum Curve::Property;
using enum Curve::Interpolation;

// Blender and Mixamo scale a whole rig by 100 or by 0.01.
constexpr double kMaxBoneScale = 1e6;
constexpr double kMaxJointRatio = 4;

void require_of(std::string_view kind, const std::string& name, bool holds, const char* problem) {
  if (!holds) throw std::invalid_argument(std::string(kind).append(" '" + name + "' ") + problem);
}

Vec3 vector_in(const Value& value) { return {value[0], value[1], value[2]}; }

double squared_size(const Value& value) {
  return dot(vector_in(value), vector_in(value)) + value[3] * value[3];
}

bool is_rotation(const Quaternion& q) { return std::abs(squared_size(q) - 1) < 1e-6; }

void check_bone(const Bone& bone, std::size_t index, std::size_t joints) {
  const auto require = [&](bool holds, const char* problem) {
    require_of("bone", bone.name, holds, problem);
  };
  require(bone.parent == kBodyFrame || raw(bone.parent) < index, "comes before its parent");
  require(is_finite(bone.rest.position) && is_rotation(bone.rest.rotation) &&
              is_within(bone.rest.scale, kMaxBoneScale),
          "has a position, rotation or scale that is out of range");
  if (bone.joint == kNoJoint) return;
  require(raw(bone.joint) < joints && std::abs(length(bone.axis) - 1) < 1e-6 &&
              std::abs(bone.ratio) <= kMaxJointRatio,
          "has a joint, axis or ratio that is out of range");
}

bool is_sound_curve(const Curve& curve, std::size_t bones) {
  const bool is_spline = curve.interpolation == kCubicSpline;
  const auto is_time = [](double time) { return std::abs(time) <= kMaxPhase; };
  const auto is_value = [&](const Value& value) {
    return curve.property == kRotation && !is_spline ? is_rotation(value)
                                                     : squared_size(value) < 1e30;
  };
  return raw(curve.bone) < bones && curve.property <= kScale &&
         curve.interpolation <= kCubicSpline && !curve.times.empty() &&
         curve.values.size() == curve.times.size() * (is_spline ? 3 : 1) &&
         std::ranges::all_of(curve.times, is_time) && std::ranges::is_sorted(curve.times) &&
         std::ranges::all_of(curve.values, is_value);
}

/// The Hermite spline of glTF 2.0, appendix C.
Value on_spline(const Curve& curve, std::size_t key, double t) {
  const double span = curve.times[key + 1] - curve.times[key];
  const double u = 1 - t;
  const std::array weights{u * u * (1 + 2 * t), span * t * u * u, -span * t * t * u,
                           t * t * (1 + 2 * u)};
  Value value{};
  for (std::size_t term = 0; term < weights.size(); ++term) {
    for (std::size_t i = 0; i < value.size(); ++i)
      value[i] += weights[term] * curve.values[3 * key + 1 + term][i];
  }
  return value;
}

Value value_at(const Curve& curve, double time) {
  const auto next = std::ranges::upper_bound(curve.times, time);
  const auto key =
      static_cast<std::size_t>(std::max<std::ptrdiff_t>(next - curve.times.begin() - 1, 0));
  const bool is_spline = curve.interpolation == kCubicSpline;
  const Value& from = curve.values[is_spline ? 3 * key + 1 : key];
  if (next == curve.times.begin() || next == curve.times.end() || curve.interpolation == kStep)
    return from;
  const double share = (time - curve.times[key]) / (*next - curve.times[key]);
  if (is_spline) return on_spline(curve, key, share);
  if (curve.property == kRotation) return slerp(from, curve.values[key + 1], share);
  const Vec3 between = lerp(vector_in(from), vector_in(curve.values[key + 1]), share);
  return {between.x, between.y, between.z, 0};
}

/// No value of a curve is larger, by `size_of`. A spline overshoots its keys by at most 4/27 of
/// each tangent times the time between them.
double largest_value(const Curve& curve, double (*size_of)(const Vec3&)) {
  const auto size = [&](std::size_t i) { return size_of(vector_in(curve.values[i])); };
  double largest = 0;
  for (std::size_t key = 0; key < curve.times.size(); ++key) {
    largest = std::max(largest, size(curve.interpolation == kCubicSpline ? 3 * key + 1 : key));
    if (curve.interpolation != kCubicSpline || key == 0) continue;
    const double span = curve.times[key] - curve.times[key - 1];
    largest = std::max(largest, std::max(size(3 * key - 2), size(3 * key + 1)) +
                                    (size(3 * key - 1) + size(3 * key)) * span * 4 / 27);
  }
  return largest;
}

}  // namespace

Skeleton::Skeleton(std::vector<Bone> bones, std::vector<Joint> joints, std::vector<Clip> clips)
    : bones_(std::move(bones)), joints_(std::move(joints)), clips_(std::move(clips)) {
  if (bones_.size() > kMaxBones || joints_.size() > kMaxJoints || clips_.size() > kMaxClips) {
    throw std::invalid_argument("it has more than 256 bones, 32 joints or 1,024 clips");
  }
  for (std::size_t index = 0; index < bones_.size(); ++index)
    check_bone(bones_[index], index, joints_.size());
  for (const auto& [name, min, max, max_rate] : joints_) {
    require_of("joint", name,
               -kMaxJointAngle <= min && min <= max && max <= kMaxJointAngle && max_rate > 0,
               "has limits that are out of range");
    rests_at_zero_ = rests_at_zero_ && min <= 0 && max >= 0;
  }
  std::size_t keys = 0;
  for (const Clip& clip : clips_) {
    require_of("clip", clip.name, clip.length >= 0 && clip.length <= kMaxPhase, "is too long");
    for (const Curve& curve : clip.curves) {
      keys += curve.times.size();
      require_of("clip", clip.name, keys <= kMaxClipKeys, "takes the body past 4 million keys");
      require_of("clip", clip.name, is_sound_curve(curve, bones_.size()),
                 "has times that do not rise, or values that are out of range");
    }
  }
  measure();
}

void Skeleton::measure() {
  std::vector<double> offsets;
  std::vector<double> scales;
  for (const Bone& bone : bones_) {
    offsets.push_back(length(bone.rest.position));
    scales.push_back(largest_component(bone.rest.scale));
  }
  for (const Clip& clip : clips_) {
    for (const Curve& curve : clip.curves) {
      if (curve.property == kRotation) continue;
      const bool is_scale = curve.property == kScale;
      double& most = (is_scale ? scales : offsets)[raw(curve.bone)];
      most = std::max(most, largest_value(curve, is_scale ? largest_component : length));
    }
  }
  for (std::size_t index = 0; index < bones_.size(); ++index) {
    const auto& [name, parent, rest, joint, axis, ratio] = bones_[index];
    const FixedFacts above = parent == kBodyFrame ? FixedFacts{} : fixed_[raw(parent)];
    const double scale_above = parent == kBodyFrame ? 1 : scales[raw(parent)];
    const Transform transform =
        above.transform.after(Transform::from_parts(rest.position, rest.rotation, rest.scale));
    fixed_.push_back(
        {transform, transform.unscaled().inverse(), above.reach + scale_above * offsets[index]});
    scales[index] *= scale_above;
    require_of("bone", name, fixed_.back().reach <= kMaxPartReach,
               "can get over 10 km from its body");
    require_of("bone", name, scales[index] <= kMaxBoneScale, "is scaled over a million times");
  }
}

void Skeleton::sample(ClipId clip, double phase, std::span<BonePose> poses) const {
  std::ranges::transform(bones_, poses.begin(), &Bone::rest);
  if (raw(clip) >= clips_.size()) return;
  const Clip& played = clips_[raw(clip)];
  // At its very length, a clip that does not loop still shows its last pose.
  if (played.length > 0 && (phase > played.length || phase < 0)) {
    phase -= played.length * std::floor(phase / played.length);
  }
  for (const Curve& curve : played.curves) {
    const Value value = value_at(curve, phase);
    BonePose& pose = poses[raw(curve.bone)];
    if (curve.property != kRotation) {
      (curve.property == kScale ? pose.scale : pose.position) = vector_in(value);
    } else if (squared_size(value) > DBL_MIN) {
      pose.rotation = curve.interpolation == kCubicSpline ? normalized(value) : value;
    }
  }
}

}  // namespace truearc
