// Poses and shapes as JSON, for scenarios, shot reports and the viewer alike.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "sim/match/tick_commands.hpp"

namespace truearc {

/// Adds `clip`, `phase`, `to_clip`, `to_phase`, `blend` and `joints` as a scenario has them, and
/// leaves out those that are at their defaults.
void add_animation(nlohmann::ordered_json& json, const Body& body, const Animation& animation);
/// Adds a rider's `vehicle`, which is one of `targets`, and the name of its bone as `seat`.
void add_seat(nlohmann::ordered_json& json, const Seat& seat,
              std::span<const ScriptedTarget> targets);
/// Adds `position`, `rotation` and `pivot` as a scenario's move has them.
void add_object_pose(nlohmann::ordered_json& json, const ObjectPose& pose);

/// Adds the empty lists `capsules`, `boxes` and `meshes`.
void add_shape_lists(nlohmann::ordered_json& json);
/// Adds a part to one of those lists, and returns its entry. A mesh is given as the box around it.
nlohmann::ordered_json& add_shape(nlohmann::ordered_json& json, const Part& part,
                                  const Transform& pose);

}  // namespace truearc
