#include <algorithm>

#include "sim/match/game.hpp"
#include "sim/math/elementary.hpp"
#include "sim/world/stored_body.hpp"

namespace truearc {
namespace {

constexpr BoneId kHead{0};
constexpr BoneId kChest{1};
constexpr BoneId kHips{2};
constexpr BoneId kLeftLeg{3};
constexpr BoneId kRightLeg{4};
constexpr JointId kLook{0};
constexpr JointId kLean{1};

/// Adds to a still clip a bone that is at `position`, and is pitched back by `degrees`.
void place_bone(Clip& clip, BoneId bone, const Vec3& position, double degrees) {
  const Quaternion rotation = turned(kNoRotation, {math::radians(degrees), 0, 0});
  clip.curves.push_back(
      {bone, Curve::Property::kPosition, {}, {0}, {{position.x, position.y, position.z, 0}}});
  clip.curves.push_back({bone, Curve::Property::kRotation, {}, {0}, {rotation}});
}

// The eye is the origin, so the body hangs from the neck: a crouch draws the legs up, and a lean
// swings the hips aside and keeps the legs upright. The legs have no knees, and turn about the
// feet.
std::shared_ptr<const Skeleton> make_humanoid_skeleton() {
  constexpr Vec3 kNeck{0, -0.13, 0};
  constexpr Vec3 kSpine{0, -0.57, 0};
  constexpr Vec3 kForward{0, 0, -1};
  std::vector<Bone> bones{{"head", kBodyFrame, {}, kLook, {1, 0, 0}},
                          {"chest", kBodyFrame, {kNeck}, kLean, kForward},
                          {"hips", kChest, {kSpine}, kLean, kForward, -1},
                          {"left_leg", kHips, {{-0.1, -0.82, 0}}},
                          {"right_leg", kHips, {{0.1, -0.82, 0}}}};
  Clip crouch{"crouch"};  // The eye is 1.05 m above the soles.
  place_bone(crouch, kChest, kNeck, -25);
  place_bone(crouch, kHips, kSpine, 25);
  place_bone(crouch, kLeftLeg, {-0.1, -0.323, -0.04}, -45);
  place_bone(crouch, kRightLeg, {0.1, -0.323, -0.04}, -45);
  Clip prone{"prone"};  // The eye is 0.25 m above the ground.
  place_bone(prone, kChest, {0, -0.08, 0.13}, -90);
  place_bone(prone, kHips, kSpine, 5);
  return std::make_shared<Skeleton>(std::move(bones),
                                    std::vector<Joint>{{"look", -90, 90}, {"lean", -30, 30, 360}},
                                    std::vector{crouch, prone});
}

}  // namespace

Body humanoid(MaterialId material) {
  static const std::shared_ptr<const Skeleton> kSkeleton = make_humanoid_skeleton();
  const auto part = [material](const char* name, Vec3 from, Vec3 to, double radius, BoneId bone) {
    return Part{name, {from, to, radius}, material, bone};
  };
  return {.parts = {part("head", {0, -0.03, 0}, {0, 0.04, 0}, 0.11, kHead),
                    part("chest", {0, -0.5, 0}, {0, -0.3, 0}, 0.17, kChest),
                    part("pelvis", {-0.04, -0.7, 0}, {0.04, -0.7, 0}, 0.14, kHips),
                    part("left_arm", {-0.23, -0.75, 0}, {-0.22, -0.22, 0}, 0.05, kChest),
                    part("right_arm", {0.23, -0.75, 0}, {0.22, -0.22, 0}, 0.05, kChest),
                    part("left_leg", {-0.1, -1.52, 0}, {-0.09, -0.8, 0}, 0.08, kLeftLeg),
                    part("right_leg", {0.1, -1.52, 0}, {0.09, -0.8, 0}, 0.08, kRightLeg)},
          .mass = 80,
          .name = "player",
          .skeleton = kSkeleton,
          .limits = {.stances = {ClipId{0}, ClipId{1}}}};
}

void complete_humanoid(Body& body) {
  const Body person = humanoid(kNoMaterial);
  if (!rig_bytes(body).empty() ||
      !std::ranges::equal(body.parts, person.parts, {}, &Part::shape, &Part::shape))
    return;
  for (std::size_t part = 0; part < body.parts.size(); ++part)
    body.parts[part].bone = person.parts[part].bone;
  body.skeleton = person.skeleton;
  body.limits.stances = person.limits.stances;
}

bool has_humanoid_rig(const Body& body) {
  return rig_bytes(body) == rig_bytes(humanoid(kNoMaterial));
}

}  // namespace truearc
