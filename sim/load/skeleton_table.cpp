#include "sim/load/skeleton_table.hpp"

#include <algorithm>

#include "sim/load/material_table.hpp"
#include "sim/text/input_error.hpp"
#include "sim/text/text.hpp"

namespace truearc {
namespace {

std::optional<Quaternion> read_rotation(const TomlTable& table) {
  const auto numbers = table.numbers("rotation", 4, "a quaternion, as [x, y, z, w]");
  if (!numbers) return std::nullopt;
  const Quaternion rotation{(*numbers)[0], (*numbers)[1], (*numbers)[2], (*numbers)[3]};
  if (!is_valid(Keyframe{.rotation = rotation}))
    table.fail("rotation", "'rotation' must not be zero");
  return normalized(rotation);
}

void check_name_length(const TomlTable& table, std::string_view key, std::string_view kind,
                       const std::string& name) {
  if (name.empty() || name.size() > kMaxBodyNameBytes) {
    table.fail(key, fmt::format("the {} '{}' must have a name of 1 to {} bytes", kind,
                                printable(name), kMaxBodyNameBytes));
  }
}

}  // namespace

SkeletonTable::SkeletonTable(TomlTable body, ModelFile* model, const BonePose& placement)
    : body_(std::move(body)), model_(model) {
  const std::size_t model_nodes = model == nullptr ? 0 : model->nodes().size();
  const bool is_placed = placement.rotation != kNoRotation || placement.scale != BonePose{}.scale;
  for (std::size_t index = 0; index < model_nodes; ++index) {
    const ModelFile::Node& node = model->nodes()[index];
    candidates_.push_back({node.name,
                           node.parent || !is_placed ? node.parent : model_nodes,
                           {.rest = node.rest},
                           node.is_skin_joint});
  }
  if (is_placed) candidates_.push_back({.name = "(model)", .bone = {.rest = placement}});

  const std::vector<TomlTable> tables = body_.listed_tables("bone");
  if (tables.size() > kMaxBones)
    body_.fail("bone", fmt::format("has more than {} bones", kMaxBones));
  std::vector<std::size_t> declared;
  for (const TomlTable& table : tables) {
    const std::size_t candidate = declare(table, model_nodes);
    if (std::ranges::count(declared, candidate) > 0) {
      table.fail("name", fmt::format("the bone '{}' is listed twice",
                                     printable(candidates_[candidate].name)));
    }
    declared.push_back(candidate);
  }
  for (std::size_t i = 0; i < tables.size(); ++i) {
    if (const auto parent = tables[i].text("parent"))
      candidates_[declared[i]].parent = require(*parent, tables[i], "parent");
  }
  for (std::size_t i = 0; i < tables.size(); ++i) keep(declared[i], tables[i], "parent");
}

// Blender lets a mesh and a bone share a name, and the bone is then the one that is meant.
std::optional<std::size_t> SkeletonTable::find(std::string_view name, const TomlTable& table,
                                               std::string_view key) const {
  const std::string folded = lower_case(name);
  std::optional<std::size_t> best;
  int best_rank = 0;
  bool is_tied = false;
  for (std::size_t index = 0; index < candidates_.size(); ++index) {
    const Candidate& candidate = candidates_[index];
    if (candidate.name.size() != name.size() || lower_case(candidate.name) != folded) continue;
    const int rank = 1 + (candidate.name == name ? 2 : 0) + (candidate.is_skin_joint ? 1 : 0);
    if (rank >= best_rank) is_tied = rank == best_rank;
    if (rank > best_rank) std::tie(best, best_rank) = std::pair(index, rank);
  }
  if (is_tied)
    table.fail(key, fmt::format("several bones are named '{}'; give each a name of its own",
                                printable(name)));
  return best;
}

std::size_t SkeletonTable::require(std::string_view name, const TomlTable& table,
                                   std::string_view key) const {
  const std::optional<std::size_t> found = find(name, table, key);
  if (!found) table.fail(key, unknown_name("bone", name, candidates_));
  return *found;
}

/// Returns the candidate that a `bone` table is about, which it adds unless it is the model's.
std::size_t SkeletonTable::declare(const TomlTable& table, std::size_t model_nodes) {
  table.allow(
      {"name", "parent", "position", "rotation", "axis", "limits", "max_rate", "joint", "ratio"});
  table.require("name");
  const std::string name = table.text("name").value();
  std::optional<std::size_t> found = find(name, table, "name");
  const bool is_placed_by_hand = table.has("parent") || table.has("position");
  if (found && candidates_[*found].name != name && (*found >= model_nodes || is_placed_by_hand))
    found.reset();
  if (found && *found < model_nodes && table.has("parent")) {
    table.fail("parent", fmt::format("the bone '{}' is the model's, which gives its parent",
                                     printable(name)));
  }
  // In a body with a model, a joint that stands nowhere is most likely a misspelt bone.
  if (!found && model_nodes > 0 && !is_placed_by_hand)
    table.fail("name", unknown_name("bone", name, candidates_) +
                           " (a new bone needs a 'position' or a 'parent')");
  if (!found) {
    found = candidates_.size();
    candidates_.push_back({name});
  }
  Bone& bone = candidates_[*found].bone;
  bone.rest.position = table.vector("position", kMaxPartReach).value_or(bone.rest.position);
  bone.rest.rotation = read_rotation(table).value_or(bone.rest.rotation);
  bone.name = candidates_[*found].name;
  read_joint(table, bone);
  return *found;
}

void SkeletonTable::read_joint(const TomlTable& table, Bone& bone) {
  for (const char* key : {"limits", "max_rate", "joint", "ratio"}) {
    if (table.has(key)) table.require("axis", fmt::format("for '{}' to apply to", key));
  }
  const std::optional<Vec3> axis = table.vector("axis", kMaxPartReach);
  if (!axis) return;
  if (*axis == Vec3{})
    table.fail("axis",
               fmt::format("the 'axis' of the bone '{}' must not be zero", printable(bone.name)));
  bone.axis = normalized(*axis);
  table.read("ratio", {-4, 4}, bone.ratio);
  const std::string name = table.text("joint").value_or(bone.name);
  check_name_length(table, "joint", "joint", name);
  const auto index =
      static_cast<std::size_t>(std::ranges::find(joints_, name, &Joint::name) - joints_.begin());
  if (index == kMaxJoints)
    table.fail("axis", fmt::format("the bone '{}' takes the body past {} joints",
                                   printable(bone.name), kMaxJoints));
  if (index == joints_.size()) joints_.push_back({name});
  bone.joint = id_at<JointId>(index);
  Joint& joint = joints_[index];
  table.read("max_rate", {1, 1e6}, joint.max_rate);
  const auto limits = table.numbers("limits", 2, "degrees, as [min, max]");
  if (!limits) return;
  std::tie(joint.min, joint.max) = std::pair(limits->front(), limits->back());
  if (joint.min > joint.max || joint.min < -360 || joint.max > 360) {
    table.fail("limits",
               fmt::format("the 'limits' of the bone '{}' must be [min, max], each within ±360",
                           printable(bone.name)));
  }
}

BoneId SkeletonTable::keep(std::size_t candidate, const TomlTable& table, std::string_view key) {
  std::vector<std::size_t> chain;
  for (std::optional<std::size_t> at = candidate; at && candidates_[*at].id == kBodyFrame;
       at = candidates_[*at].parent) {
    if (const auto again = std::ranges::find(chain, *at); again != chain.end()) {
      std::string names;
      for (const std::size_t link : std::span(again, chain.end()))
        names += fmt::format("'{}', ", printable(candidates_[link].name));
      table.fail(key,
                 fmt::format("bones form a cycle, in which each is the child of the next: {}'{}'",
                             names, printable(candidates_[*at].name)));
    }
    if (bones_.size() + chain.size() == kMaxBones) {
      table.fail(key, fmt::format("the bone '{}' takes the body past {} bones",
                                  printable(candidates_[candidate].name), kMaxBones));
    }
    chain.push_back(*at);
  }
  for (auto at = chain.rbegin(); at != chain.rend(); ++at) {
    Candidate& kept = candidates_[*at];
    check_name_length(table, key, "bone", kept.name);
    kept.id = id_at<BoneId>(bones_.size());
    kept.bone.name = kept.name;
    kept.bone.parent = kept.parent ? candidates_[*kept.parent].id : kBodyFrame;
    bones_.push_back(kept.bone);
  }
  return candidates_[candidate].id;
}

BoneId SkeletonTable::bone_named_by(const TomlTable& table, std::string_view key) {
  const std::optional<std::string> name = table.text(key);
  return name ? keep(require(*name, table, key), table, key) : kBodyFrame;
}

std::optional<BoneId> SkeletonTable::bone_of_node(std::string_view name) {
  const auto is_it = [&](const Candidate& candidate) {
    return candidate.name == name && !candidate.is_skin_joint;
  };
  auto found = std::ranges::find_if(candidates_, is_it);
  if (found == candidates_.end()) found = std::ranges::find(candidates_, name, &Candidate::name);
  if (found == candidates_.end()) return std::nullopt;
  return keep(found - candidates_.begin(), body_, "part");
}

Clip SkeletonTable::read_still_clip(const TomlTable& table) const {
  Clip clip{table.name()};
  for (const std::string& name : table.keys()) {
    const BoneId bone = candidates_[require(name, table, name)].id;
    const TomlTable pose = table.table(name);
    pose.allow({"position", "rotation"});
    const std::optional<Vec3> position = pose.vector("position", kMaxPartReach);
    const std::optional<Quaternion> rotation = read_rotation(pose);
    if (bone == kBodyFrame) continue;  // It carries nothing.
    if (position)
      clip.curves.push_back({bone,
                             Curve::Property::kPosition,
                             {},
                             {0},
                             {{position->x, position->y, position->z, 0}}});
    if (rotation) clip.curves.push_back({bone, Curve::Property::kRotation, {}, {0}, {*rotation}});
  }
  return clip;
}

std::shared_ptr<const Skeleton> SkeletonTable::finish(std::vector<std::string>& warnings) {
  std::vector<Clip> clips;
  if (model_ != nullptr) {
    std::vector<BoneId> ids;
    for (const Candidate& candidate : std::span(candidates_).first(model_->nodes().size()))
      ids.push_back(candidate.id);
    Patterns wanted = read_patterns(body_, "clips");
    try {
      clips = model_->read_clips(ids, [&](const std::string& name) {
        return !body_.has("clips") || wanted.match({name});
      });
    } catch (const InputError& error) {
      body_.fail("model", error.what());
    }
    wanted.warn_of_unused("clips", warnings, "the model's animations");
  }
  for (const TomlTable& table : body_.named_tables("clip", kMaxClips)) {
    if (std::ranges::count(clips, table.name(), &Clip::name) > 0)
      table.fail("", "the model has a clip of this name already");
    clips.push_back(read_still_clip(table));
  }
  Patterns for_players = read_patterns(body_, "player_clips");
  for (Clip& clip : clips) {
    check_name_length(body_, "model", "clip", clip.name);
    clip.is_for_players = !body_.has("player_clips") || for_players.match({clip.name});
  }
  for_players.warn_of_unused("player_clips", warnings, "the body's clips");
  if (bones_.empty() && clips.empty()) return nullptr;
  try {
    return std::make_shared<Skeleton>(std::move(bones_), std::move(joints_), std::move(clips));
  } catch (const std::invalid_argument& error) {
    body_.fail("bone", printable(error.what()));
  }
}

}  // namespace truearc
