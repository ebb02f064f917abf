#include "server/cli/inspect_bodies.hpp"

#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "sim/text/json.hpp"
#include "sim/text/text.hpp"
#include "sim/world/mesh_shape.hpp"

namespace truearc {
namespace {

using nlohmann::ordered_json;

std::string_view shape_name(const Shape& shape) {
  if (shape.capsule() != nullptr) return "capsule";
  return shape.box() != nullptr ? "box" : "mesh";
}

std::size_t part_triangles(const Part& part) {
  return part.shape.mesh() == nullptr ? 0 : part.shape.mesh()->mesh().faces.size();
}

std::vector<std::string> part_materials(const Part& part, const World& world) {
  std::set<MaterialId> ids{part.material};
  if (const MeshShape* shape = part.shape.mesh()) {
    for (const Surface& surface : shape->mesh().surfaces) ids.insert(surface.material);
  }
  std::vector<std::string> names;
  names.reserve(ids.size());
  for (const MaterialId id : ids) names.push_back(world.material(id).name);
  return names;
}

/// A body's size in its rest pose.
struct BodySize {
  explicit BodySize(const Body& body) {
    for (const Part& part : body.parts) {
      bounds.add(part.shape.bounds());
      triangles += part_triangles(part);
    }
  }
  [[nodiscard]] double height() const { return bounds.max.y - bounds.min.y; }

  Bounds bounds;
  std::size_t triangles = 0;
};

bool has_joint_limits(const Joint& joint) { return joint.max < kMaxJointAngle; }

/// The names of the bones that a joint turns.
std::vector<std::string> bones_turned_by(const Body& body, std::size_t joint) {
  std::vector<std::string> names;
  for (const Bone& bone : body.bones()) {
    if (bone.joint == id_at<JointId>(joint)) names.push_back(bone.name);
  }
  return names;
}

ordered_json bone_name_json(const Body& body, BoneId bone) {
  return bone == kBodyFrame ? ordered_json() : ordered_json(body.bones()[raw(bone)].name);
}

void add_skeleton_json(const Body& body, ordered_json& json) {
  for (const char* key : {"bones", "joints", "clips"}) json[key] = ordered_json::array();
  for (std::size_t index = 0; index < body.bones().size(); ++index) {
    const Bone& bone = body.bones()[index];
    json["bones"].push_back(
        {{"name", bone.name},
         {"parent", bone_name_json(body, bone.parent)},
         {"position", body.skeleton->rest_transform(id_at<BoneId>(index)).origin}});
  }
  for (std::size_t index = 0; index < body.joints().size(); ++index) {
    const Joint& joint = body.joints()[index];
    json["joints"].push_back(
        {{"name", joint.name},
         {"bones", bones_turned_by(body, index)},
         {"limits", has_joint_limits(joint) ? ordered_json{joint.min, joint.max} : ordered_json()},
         {"max_rate", joint.max_rate}});
  }
  for (const Clip& clip : body.clips()) {
    json["clips"].push_back(
        {{"name", clip.name}, {"length", clip.length}, {"for_players", clip.is_for_players}});
  }
}

ordered_json inspected_body_json(const Body& body, const World& world) {
  const BodySize size(body);
  ordered_json json{{"name", body.name},
                    {"mass", body.mass ? ordered_json(*body.mass) : ordered_json()},
                    {"obstacle", body.is_obstacle},
                    {"height", size.height()},
                    {"min", size.bounds.min},
                    {"max", size.bounds.max},
                    {"triangles", size.triangles},
                    {"eye", body.eye},
                    {"eye_bone", bone_name_json(body, body.eye_bone)}};
  for (const Part& part : body.parts) {
    json["parts"].push_back({{"name", part.name},
                             {"shape", shape_name(part.shape)},
                             {"bone", bone_name_json(body, part.bone)},
                             {"materials", part_materials(part, world)},
                             {"triangles", part_triangles(part)},
                             {"min", part.shape.bounds().min},
                             {"max", part.shape.bounds().max}});
  }
  add_skeleton_json(body, json);
  return json;
}

/// To the millimetre, and with no negative zero.
std::string point_text(const Vec3& point) {
  const auto rounded = [](double metres) { return std::round(metres * 1000) / 1000 + 0.0; };
  return fmt::format("{:g}, {:g}, {:g} m", rounded(point.x), rounded(point.y), rounded(point.z));
}

std::string on_bone_text(const Body& body, BoneId bone) {
  return bone == kBodyFrame ? "" : ", on " + printable(body.bones()[raw(bone)].name);
}

std::string list_text(std::vector<std::string> names) {
  for (std::string& name : names) name = printable(name);
  return fmt::format("{}", fmt::join(names, ", "));
}

void print_skeleton(const Body& body) {
  for (std::size_t index = 0; index < body.bones().size(); ++index) {
    const Bone& bone = body.bones()[index];
    fmt::print("  bone     {}: at {}{}\n", printable(bone.name),
               point_text(body.skeleton->rest_transform(id_at<BoneId>(index)).origin),
               on_bone_text(body, bone.parent));
  }
  for (std::size_t index = 0; index < body.joints().size(); ++index) {
    const Joint& joint = body.joints()[index];
    fmt::print(
        "  joint    {}: {}, turns {}\n", printable(joint.name),
        has_joint_limits(joint) ? fmt::format("{:g}° to {:g}°", joint.min, joint.max) : "no limits",
        list_text(bones_turned_by(body, index)));
  }
  for (const Clip& clip : body.clips()) {
    fmt::print("  clip     {}: {}{}\n", printable(clip.name),
               clip.length > 0 ? fmt::format("{:.4g} s", clip.length) : "still",
               clip.is_for_players ? "" : ", not for players");
  }
}

}  // namespace

ordered_json bodies_json(const Game& game) {
  auto json = ordered_json::array();
  for (const Body& body : game.bodies()) json.push_back(inspected_body_json(body, game.world));
  return json;
}

void print_bodies(const Game& game) {
  for (const Body& body : game.bodies()) {
    const BodySize size(body);
    fmt::print("\nbody       {}: {:.4g} m tall, {}, {} triangles{}\n", printable(body.name),
               size.height(), body.mass ? fmt::format("{:g} kg", *body.mass) : "immovable",
               size.triangles, body.is_obstacle ? ", an obstacle" : "");
    fmt::print("  eye      at {}{}\n", point_text(body.eye), on_bone_text(body, body.eye_bone));
    for (const Part& part : body.parts) {
      fmt::print("  part     {}: {} of {}{}\n", printable(part.name), shape_name(part.shape),
                 list_text(part_materials(part, game.world)), on_bone_text(body, part.bone));
    }
    print_skeleton(body);
  }
}

}  // namespace truearc
