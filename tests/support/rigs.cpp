#include "tests/support/rigs.hpp"

#include "sim/math/elementary.hpp"
#include "sim/world/mesh_shape.hpp"

namespace truearc {
namespace {

using enum Curve::Property;

/// A swing about x, keyed as an exporter would at 24 frames a second.
Curve swing(BoneId bone, double middle, double amplitude, double cycles_ahead) {
  constexpr int kKeys = 17;
  Curve curve{bone, kRotation};
  for (int key = 0; key <= kKeys; ++key) {
    const double cycle = static_cast<double>(key) / kKeys;
    const double degrees =
        middle + amplitude * math::sin(2 * std::numbers::pi * (cycle + cycles_ahead));
    curve.times.push_back(cycle * kRunLength);
    curve.values.push_back(turned(kNoRotation, {math::radians(degrees), 0, 0}));
  }
  return curve;
}

class RunnerDraft {
 public:
  explicit RunnerDraft(MaterialId material) : material_(material) {}

  /// Adds a bone, and on it a capsule that runs `length` up from its origin, or down if that is
  /// negative.
  BoneId add(const std::string& name, BoneId parent, const Vec3& offset, double length,
             double radius) {
    const auto id = id_at<BoneId>(bones.size());
    origins_.push_back(offset + (parent == kBodyFrame ? Vec3{} : origins_[raw(parent)]));
    bones.push_back({name, parent, {offset}});
    parts.push_back(
        {name, {origins_.back(), origins_.back() + Vec3{0, length, 0}, radius}, material_, id});
    return id;
  }

  std::vector<Bone> bones;
  std::vector<Part> parts;

 private:
  MaterialId material_;
  std::vector<Vec3> origins_;
};

}  // namespace

Body runner(MaterialId material) {
  RunnerDraft draft(material);
  Clip run{.name = "run", .length = kRunLength};
  Clip duck{"duck"};
  const BoneId pelvis = draft.add("pelvis", kBodyFrame, {0, 0.92, 0}, 0.02, 0.14);
  const BoneId belly = draft.add("belly", pelvis, {0, 0.15, 0}, 0.08, 0.15);
  const BoneId chest = draft.add("chest", belly, {0, 0.16, 0}, 0.1, 0.17);
  const BoneId head = draft.add("head", chest, {0, 0.34, 0}, 0.07, 0.11);
  for (const double side : {-1.0, 1.0}) {
    const std::string suffix = side < 0 ? ".l" : ".r";
    const BoneId arm = draft.add("arm" + suffix, chest, {0.23 * side, 0.15, 0}, -0.26, 0.05);
    const BoneId forearm = draft.add("forearm" + suffix, arm, {0, -0.28, 0}, -0.22, 0.045);
    draft.add("hand" + suffix, forearm, {0, -0.26, 0}, -0.05, 0.04);
    const BoneId thigh = draft.add("thigh" + suffix, pelvis, {0.1 * side, -0.05, 0}, -0.38, 0.08);
    const BoneId shin = draft.add("shin" + suffix, thigh, {0, -0.4, 0}, -0.34, 0.06);
    const BoneId foot = draft.add("foot" + suffix, shin, {0, -0.39, 0}, -0.03, 0.05);
    const double lead = side / 4;
    run.curves.insert(
        run.curves.end(),
        {swing(arm, 0, 40, -lead), swing(forearm, 70, 20, -lead), swing(thigh, 10, 40, lead),
         swing(shin, -45, 40, lead + 0.2), swing(foot, 0, 20, lead)});
    duck.curves.insert(duck.curves.end(), {swing(thigh, 75, 0, 0), swing(shin, -130, 0, 0)});
  }
  run.curves.push_back(swing(belly, -8, 3, 0));
  const std::array<double, 4> flat{};
  run.curves.push_back(
      {pelvis,
       kPosition,
       Curve::Interpolation::kCubicSpline,
       {0, kRunLength / 2, kRunLength},
       {flat, {0, 0.88, 0, 0}, flat, flat, {0, 0.93, 0, 0}, flat, flat, {0, 0.88, 0, 0}, flat}});
  duck.curves.push_back({pelvis, kPosition, {}, {0}, {{0, 0.45, 0, 0}}});
  for (const BoneId bone : {chest, head}) {
    draft.bones[raw(bone)].joint = JointId{0};
    draft.bones[raw(bone)].axis = {1, 0, 0};
    draft.bones[raw(bone)].ratio = 0.5;
  }
  return {.parts = draft.parts,
          .mass = 80,
          .name = "runner",
          .skeleton = std::make_shared<Skeleton>(draft.bones, std::vector<Joint>{{"look", -80, 80}},
                                                 std::vector{run, duck}),
          .eye = {0, 1.6, 0},
          .eye_bone = head,
          .limits = {.stances = {kDuck}}};
}

Body tank(MaterialId material) {
  constexpr BoneId kGun{1};
  Mesh hull;
  hull.add_box("outside", {{-1.2, 0, -2.5}, {1.2, 1.5, 2.5}}, material);
  const std::size_t outer_faces = hull.faces.size();
  hull.add_box("inside", {{-1.18, 0.02, -2.48}, {1.18, 1.48, 2.48}}, material);
  for (Face& face : std::span(hull.faces).subspan(outer_faces))
    std::swap(face.corners[0], face.corners[2]);
  const std::vector<Bone> bones{{"turret", kBodyFrame, {{0, 1.5, -1}}, JointId{0}, {0, 1, 0}},
                                {"gun", kTurret, {{0, 0.3, -0.7}}, JointId{1}, {1, 0, 0}}};
  return {.parts = {{"hull",
                     std::shared_ptr<const MeshShape>(std::make_shared<MeshShape>(std::move(hull))),
                     material},
                    {"turret", Box{{{-0.7, 1.5, -1.7}, {0.7, 2.1, -0.3}}}, material, kTurret},
                    {"gun", {{0, 1.8, -1.7}, {0, 1.8, -4.5}, 0.08}, material, kGun}},
          .mass = 40000,
          .name = "tank",
          .skeleton = std::make_shared<Skeleton>(
              bones, std::vector<Joint>{{"turret"}, {"gun", -10, 40}}, std::vector<Clip>()),
          .is_obstacle = true};
}

}  // namespace truearc
