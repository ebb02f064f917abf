#include "server/inspect/live_output.hpp"

#include <algorithm>
#include <cmath>

#include <nlohmann/json.hpp>

#include "server/inspect/pose_output.hpp"
#include "server/inspect/resample.hpp"
#include "sim/world/mesh_shape.hpp"
#include "sim/world/skeleton_interval.hpp"

namespace truearc {
namespace {

using nlohmann::ordered_json;

/// To 20 microradians, which is a millimetre at 50 m from the pivot.
ordered_json coarse_rotation(Quaternion rotation) {
  for (double& value : rotation) value = std::round(value * 1e5) / 1e5;
  return rotation;
}

/// The bones that carry a body's parts, in rising order.
std::vector<BoneId> carrying_bones(const Body& body) {
  std::vector<BoneId> bones(body.parts.size());
  std::ranges::transform(body.parts, bones.begin(), &Part::bone);
  std::ranges::sort(bones);
  bones.erase(std::unique(bones.begin(), bones.end()), bones.end());
  return bones;
}

ordered_json bones_json(const Body& body, std::span<const BoneId> bones,
                        const Animation& animation) {
  SkeletonInterval skeleton(*body.skeleton);
  skeleton.hold(animation);
  std::vector<long> numbers;
  for (const BoneId bone : bones) {
    const Transform frame = skeleton.frame_of(bone, 0);
    const auto [x, y, z, w] = frame.rotation();
    for (const double value : {frame.origin.x, frame.origin.y, frame.origin.z, x, y, z, w})
      numbers.push_back(std::lround(value * 1000));
  }
  return numbers;
}

}  // namespace

ordered_json coarse(const Vec3& v) {
  const auto cut = [](double value) { return std::round(value * 1000) / 1000; };
  return {cut(v.x), cut(v.y), cut(v.z)};
}

std::vector<const MeshShape*> drawn_body_meshes(const Game& game) {
  std::vector<const MeshShape*> meshes;
  std::size_t triangles = 0;
  for (std::size_t index = 0; index < game.body_count(); ++index) {
    for (const Part& part : game.body(id_at<BodyId>(index)).parts) {
      const MeshShape* mesh = part.shape.mesh();
      if (mesh == nullptr || triangles + mesh->mesh().faces.size() > kMaxViewerBodyTriangles)
        continue;
      triangles += mesh->mesh().faces.size();
      meshes.push_back(mesh);
    }
  }
  return meshes;
}

ordered_json drawn_bodies_json(const Game& game) {
  std::map<const MeshShape*, std::array<std::size_t, 2>> triangles;
  std::size_t end = 0;
  for (const MeshShape* mesh : drawn_body_meshes(game)) {
    triangles[mesh] = {end, end + mesh->mesh().faces.size()};
    end += mesh->mesh().faces.size();
  }
  ordered_json bodies = ordered_json::array();
  for (const Body& body : game.bodies()) {
    const std::vector<BoneId> bones = carrying_bones(body);
    std::vector<ordered_json> shapes(bones.size());
    for (ordered_json& lists : shapes) add_shape_lists(lists);
    for (const Part& part : body.parts) {
      ordered_json& shape =
          add_shape(shapes[std::ranges::lower_bound(bones, part.bone) - bones.begin()], part, {});
      if (const auto drawn = triangles.find(part.shape.mesh()); drawn != triangles.end())
        shape["triangles"] = drawn->second;
    }
    bodies.push_back({{"name", body.name}, {"obstacle", body.is_obstacle}, {"bones", shapes}});
  }
  return bodies;
}

void add_live_targets(ordered_json& json, const Game& game, std::span<const TargetKeyframe> targets,
                      const std::map<TargetId, std::string>& names) {
  ordered_json list = ordered_json::array();
  std::size_t bones_sent = 0;
  std::size_t unposed = 0;
  for (const TargetKeyframe& target : targets) {
    std::optional<Keyframe> pose = pose_in_world(target, targets);
    if (target.has_left || !pose) continue;
    const auto name = names.find(target.id);
    ordered_json& entry =
        list.emplace_back(ordered_json{{"id", raw(target.id)},
                                       {"name", name == names.end() ? "" : name->second},
                                       {"team", raw(target.team)},
                                       {"body", raw(target.posture.body)},
                                       {"position", coarse(pose->position)},
                                       {"rotation", coarse_rotation(pose->rotation)}});
    const Body& body = game.body(target.posture.body);
    if (!body.skeleton || (body.skeleton->rests_at_zero() && pose->animation == Animation{}))
      continue;
    const std::vector<BoneId> bones = carrying_bones(body);
    if (bones_sent + bones.size() > kMaxViewerBones) {
      ++unposed;
      continue;
    }
    bones_sent += bones.size();
    unwrap_joints(body, nullptr, *pose);
    entry["bones"] = bones_json(body, bones, pose->animation);
  }
  json["targets"] = std::move(list);
  json["unposed"] = unposed;
}

ordered_json live_movers_json(std::span<const ObjectMove> movers) {
  ordered_json list = ordered_json::array();
  for (const auto& [mover, pose] : movers) {
    list.push_back({{"mover", raw(mover)},
                    {"position", coarse(pose.offset)},
                    {"rotation", coarse_rotation(pose.rotation)},
                    {"pivot", coarse(pose.pivot)}});
  }
  return list;
}

}  // namespace truearc
