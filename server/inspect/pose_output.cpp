#include "server/inspect/pose_output.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "sim/text/json.hpp"

namespace truearc {

void add_animation(nlohmann::ordered_json& json, const Body& body, const Animation& animation) {
  const auto add_clip = [&](const char* key, ClipId clip, const char* phase_key, double phase) {
    if (clip != kRestPose) json.update({{key, body.clips()[raw(clip)].name}, {phase_key, phase}});
  };
  add_clip("clip", animation.clip, "phase", animation.phase);
  add_clip("to_clip", animation.to_clip, "to_phase", animation.to_phase);
  if (animation.blend != 0) json["blend"] = animation.blend;
  for (std::size_t index = 0; index < body.joints().size(); ++index) {
    if (const float angle = animation.joints[index]; angle != 0)
      json["joints"][body.joints()[index].name] = angle;
  }
}

void add_seat(nlohmann::ordered_json& json, const Seat& seat,
              std::span<const ScriptedTarget> targets) {
  if (seat.is_taken()) json["vehicle"] = raw(seat.vehicle);
  if (seat.bone == kBodyFrame) return;
  const Body& vehicle = std::ranges::find(targets, seat.vehicle, &ScriptedTarget::id)->body;
  json["seat"] = vehicle.bones()[raw(seat.bone)].name;
}

void add_object_pose(nlohmann::ordered_json& json, const ObjectPose& pose) {
  json["position"] = pose.offset;
  json["rotation"] = pose.rotation;
  json["pivot"] = pose.pivot;
}

void add_shape_lists(nlohmann::ordered_json& json) {
  for (const char* key : {"capsules", "boxes", "meshes"})
    json[key] = nlohmann::ordered_json::array();
}

nlohmann::ordered_json& add_shape(nlohmann::ordered_json& json, const Part& part,
                                  const Transform& pose) {
  if (const Capsule* capsule = part.shape.capsule()) {
    return json["capsules"].emplace_back(nlohmann::ordered_json{{"from", pose.point(capsule->from)},
                                                                {"to", pose.point(capsule->to)},
                                                                {"radius", capsule->radius},
                                                                {"part", part.name}});
  }
  const bool is_mesh = part.shape.mesh() != nullptr;
  const Box box = is_mesh ? Box{part.shape.bounds()} : *part.shape.box();
  const Transform frame = pose.after(box.frame);
  return json[is_mesh ? "meshes" : "boxes"].emplace_back(
      nlohmann::ordered_json{{"min", box.extent.min},
                             {"max", box.extent.max},
                             {"position", frame.origin},
                             {"rotation", frame.rotation()},
                             {"part", part.name}});
}

}  // namespace truearc
