// A game's bodies, and a running room's targets and movers, as the viewer draws them.
#pragma once

#include <map>
#include <string>

#include <nlohmann/json_fwd.hpp>

#include "sim/match/tick_commands.hpp"

namespace truearc {

/// For all of a game's bodies. A mesh that does not fit is drawn as the box around it.
inline constexpr std::size_t kMaxViewerBodyTriangles = 500'000;
/// In one frame, which lets 256 players have a bone for each of their 64 parts. The targets that do
/// not fit are drawn in their rest poses.
inline constexpr std::size_t kMaxViewerBones = 256 * kMaxParts;

/// To the millimetre, which halves a frame.
nlohmann::ordered_json coarse(const Vec3& v);

/// The meshes of the game's bodies that the viewer is sent, in the order that it is sent them.
std::vector<const MeshShape*> drawn_body_meshes(const Game& game);
/// Each body's name, and its shapes in its rest pose, bone by bone. A mesh's `triangles` are its
/// first and its end among those of `drawn_body_meshes`.
nlohmann::ordered_json drawn_bodies_json(const Game& game);

/// Adds `targets`, each with its pose in the world, and `unposed`, the number of them that are over
/// kMaxViewerBones. A target that is not in its rest pose has `bones`: for each of those in
/// `drawn_bodies_json`, a position in millimetres and a rotation in thousandths.
void add_live_targets(nlohmann::ordered_json& json, const Game& game,
                      std::span<const TargetKeyframe> targets,
                      const std::map<TargetId, std::string>& names);
nlohmann::ordered_json live_movers_json(std::span<const ObjectMove> movers);

}  // namespace truearc
