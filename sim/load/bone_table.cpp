#include "sim/load/bone_table.hpp"

#include <algorithm>

#include "sim/text/text.hpp"
#include "sim/world/body.hpp"

namespace truearc {
namespace {

Transform transform_of_pose(const BonePose& pose) {
  return Transform::from_parts(pose.position, pose.rotation, pose.scale);
}

/// Bones that share a joint may each give its keys, but must then agree.
void read_joint_limits(const TomlTable& table, Joint& joint) {
  const Joint unset;
  const auto disagree = [&](std::string_view key) {
    table.fail(key, fmt::format("another bone gives the joint '{}' other '{}'",
                                printable(joint.name), key));
  };
  if (const auto rate = table.number("max_rate", {1, 1e6})) {
    if (joint.max_rate != unset.max_rate && joint.max_rate != *rate) disagree("max_rate");
    joint.max_rate = *rate;
  }
  const auto limits = table.numbers("limits", 2, "degrees, as [min, max]");
  if (!limits) return;
  const double min = limits->front();
  const double max = limits->back();
  if (min > max || min < -360 || max > 360) {
    table.fail("limits",
               fmt::format("the 'limits' of the joint '{}' must be [min, max], each within ±360",
                           printable(joint.name)));
  }
  if (joint.min != unset.min && (joint.min != min || joint.max != max)) disagree("limits");
  joint.min = min;
  joint.max = max;
}

}  // namespace

std::optional<Quaternion> read_rotation(const TomlTable& table) {
  const auto numbers = table.numbers("rotation", 4, "a quaternion, as [x, y, z, w]");
  if (!numbers) return std::nullopt;
  const Quaternion rotation{(*numbers)[0], (*numbers)[1], (*numbers)[2], (*numbers)[3]};
  if (!is_valid(Keyframe{.rotation = rotation}))
    table.fail("rotation", "'rotation' must be a quaternion that is not zero, as [0, 0, 0, 1]");
  return normalized(rotation);
}

void check_name_length(const TomlTable& table, std::string_view key, std::string_view kind,
                       const std::string& name) {
  if (name.empty() || name.size() > kMaxBodyNameBytes) {
    table.fail(key, fmt::format("the {} '{}' must have a name of 1 to {} bytes", kind,
                                printable(name), kMaxBodyNameBytes));
  }
}

BoneTable::BoneTable(const TomlTable& body, const ModelFile* model, const BonePose& placement)
    : model_(model), placement_(placement) {
  if (model != nullptr) nodes_ = model->nodes();
  if (transform_of_pose(placement) != Transform{})
    candidates_[root()].bone = {.name = "(model)", .rest = placement};

  const std::vector<TomlTable> tables = body.listed_tables("bone");
  if (tables.size() > kMaxBones) {
    body.fail("bone",
              fmt::format("has {} bones, and a body has at most {}", tables.size(), kMaxBones));
  }
  std::vector<std::size_t> declared;
  for (const TomlTable& table : tables) {
    const std::size_t index = declare(table);
    if (std::ranges::count(declared, index) > 0)
      table.fail("name", fmt::format("the bone '{}' is listed twice", printable(name_of(index))));
    declared.push_back(index);
  }
  for (std::size_t i = 0; i < tables.size(); ++i) {
    if (const auto parent = tables[i].text("parent"))
      candidate_at(declared[i]).parent = require(*parent, tables[i], "parent");
  }
  for (std::size_t i = 0; i < tables.size(); ++i) keep(declared[i], tables[i], "parent");
}

BoneTable::Candidate& BoneTable::candidate_at(std::size_t index) {
  const auto [entry, is_new] = candidates_.try_emplace(index);
  if (is_new && index < root()) {
    const ModelFile::Node& node = nodes_[index];
    entry->second = {{.name = node.name, .rest = node.rest},
                     node.parent || !candidates_.contains(root()) ? node.parent : root()};
  }
  return entry->second;
}

const std::string& BoneTable::name_of(std::size_t index) const {
  return index < root() ? nodes_[index].name : candidates_.at(index).bone.name;
}

std::vector<std::size_t> BoneTable::candidates_like(std::string_view name) const {
  std::vector<std::size_t> alike;
  if (model_ != nullptr) alike = model_->nodes_like(name);
  const auto [first, last] = written_.equal_range(lower_case(name));
  std::for_each(first, last, [&](const auto& entry) { alike.push_back(entry.second); });
  return alike;
}

// Blender lets a mesh and a bone share a name, and the bone is then the one that is meant.
std::optional<std::size_t> BoneTable::best_of(std::span<const std::size_t> alike,
                                              std::string_view name, const TomlTable& table,
                                              std::string_view key) const {
  if (alike.empty()) return std::nullopt;
  const auto rank_of = [&](std::size_t index) {
    return std::pair(name_of(index) == name, index < root() && nodes_[index].is_skin_joint);
  };
  const auto best = std::ranges::max_element(alike, {}, rank_of);
  const auto tied = std::ranges::find(best + 1, alike.end(), rank_of(*best), rank_of);
  if (tied == alike.end()) return *best;
  if (name_of(*best) == name_of(*tied)) {
    table.fail(key, fmt::format("several bones are named '{}'; give each a name of its own",
                                printable(name_of(*best))));
  }
  table.fail(key,
             fmt::format("the bone '{}' could be '{}' or '{}'; write it in the same case",
                         printable(name), printable(name_of(*best)), printable(name_of(*tied))));
}

// Mixamo puts a namespace before each name, which is easily left out.
std::string BoneTable::unknown_bone(std::string_view name) const {
  const std::string suffix = ':' + lower_case(name);
  std::vector<std::string_view> known;
  for (const ModelFile::Node& node : nodes_) {
    if (lower_case(node.name).ends_with(suffix))
      return unknown_word("bone", name, std::array{std::string_view(node.name)});
    known.emplace_back(node.name);
  }
  for (const auto& [lower_name, index] : written_) known.emplace_back(name_of(index));
  return unknown_word("bone", name, known);
}

std::size_t BoneTable::require(std::string_view name, const TomlTable& table,
                               std::string_view key) const {
  const std::optional<std::size_t> found = best_of(candidates_like(name), name, table, key);
  if (!found) table.fail(key, unknown_bone(name));
  return *found;
}

/// Returns the candidate that a `bone` table is about, which it adds unless it is the model's.
std::size_t BoneTable::declare(const TomlTable& table) {
  table.allow(
      {"name", "parent", "position", "rotation", "axis", "limits", "max_rate", "joint", "ratio"});
  table.require("name");
  const std::string name = table.text("name").value();
  const bool is_placed_by_hand = table.has("parent") || table.has("position");
  std::vector<std::size_t> alike = candidates_like(name);
  std::erase_if(alike, [&](std::size_t index) {
    return name_of(index) != name && (index > root() || is_placed_by_hand);
  });
  std::optional<std::size_t> found = best_of(alike, name, table, "name");
  if (found && *found < root() && table.has("parent")) {
    table.fail("parent", fmt::format("the bone '{}' is the model's, which gives its parent",
                                     printable(name)));
  }
  // In a body with a rig, a joint that stands nowhere is most likely a misspelt bone.
  if (!found && !nodes_.empty() && !is_placed_by_hand)
    table.fail("name", unknown_bone(name) + " (a new bone needs a 'position' or a 'parent')");
  if (!found) {
    found = root() + 1 + written_.size();
    candidate_at(*found).bone.name = name;
    written_.emplace(lower_case(name), *found);
  }
  Bone& bone = candidate_at(*found).bone;
  bone.rest.position = table.vector("position", kMaxPartReach).value_or(bone.rest.position);
  bone.rest.rotation = read_rotation(table).value_or(bone.rest.rotation);
  read_joint(table, bone);
  return *found;
}

void BoneTable::read_joint(const TomlTable& table, Bone& bone) {
  for (const char* key : {"limits", "max_rate", "joint", "ratio"}) {
    if (table.has(key)) table.require("axis", fmt::format("for '{}' to apply to", key));
  }
  const std::optional<Vec3> axis = table.vector("axis", kMaxPartReach);
  if (!axis) return;
  if (*axis == Vec3{}) {
    table.fail("axis",
               fmt::format("the 'axis' of the bone '{}' must not be zero", printable(bone.name)));
  }
  bone.axis = normalized(*axis);
  table.read("ratio", {-4, 4}, bone.ratio);
  const std::string name = table.text("joint").value_or(bone.name);
  check_name_length(table, "joint", "joint", name);
  const auto index =
      static_cast<std::size_t>(std::ranges::find(joints_, name, &Joint::name) - joints_.begin());
  if (index == kMaxJoints) {
    table.fail("axis", fmt::format("the bone '{}' takes the body past {} joints",
                                   printable(bone.name), kMaxJoints));
  }
  if (index == joints_.size()) joints_.push_back({name});
  bone.joint = id_at<JointId>(index);
  read_joint_limits(table, joints_[index]);
}

BoneId BoneTable::keep(std::size_t candidate, const TomlTable& table, std::string_view key) {
  std::vector<std::size_t> chain;
  for (std::optional<std::size_t> at = candidate; at && candidate_at(*at).id == kBodyFrame;
       at = candidate_at(*at).parent) {
    if (const auto again = std::ranges::find(chain, *at); again != chain.end()) {
      std::vector<std::string_view> names;
      std::for_each(again, chain.end(), [&](auto link) { names.emplace_back(name_of(link)); });
      table.fail(key, describe_cycle("bones", names));
    }
    if (bones_.size() + chain.size() == kMaxBones) {
      table.fail(key, fmt::format("the bone '{}', with its ancestors, takes the body past {} bones",
                                  printable(name_of(candidate)), kMaxBones));
    }
    if (*at < root() && nodes_[*at].is_skewed) {
      table.fail(key, fmt::format("the node '{}' has a matrix that skews, which glTF forbids; "
                                  "apply its transform and export again",
                                  printable(name_of(*at))));
    }
    chain.push_back(*at);
  }
  for (; !chain.empty(); chain.pop_back()) {
    Candidate& kept = candidate_at(chain.back());
    check_name_length(table, key, "bone", kept.bone.name);
    kept.id = id_at<BoneId>(bones_.size());
    kept.bone.parent = kept.parent ? bone_of(*kept.parent) : kBodyFrame;
    bones_.push_back(kept.bone);
  }
  return bone_of(candidate);
}

BoneId BoneTable::keep_named_by(const TomlTable& table, std::string_view key) {
  const std::optional<std::string> name = table.text(key);
  return name ? keep(require(*name, table, key), table, key) : kBodyFrame;
}

BoneId BoneTable::bone_of(std::size_t candidate) const {
  const auto found = candidates_.find(candidate);
  return found == candidates_.end() ? kBodyFrame : found->second.id;
}

Transform BoneTable::mesh_placement(std::optional<std::size_t> node) const {
  Transform in_model;
  Transform in_body;
  for (; node; node = nodes_[*node].parent) {
    const auto touched = candidates_.find(*node);
    const BonePose& own = nodes_[*node].rest;
    in_model = transform_of_pose(own).after(in_model);
    in_body = transform_of_pose(touched == candidates_.end() ? own : touched->second.bone.rest)
                  .after(in_body);
  }
  const Transform placement = transform_of_pose(placement_);
  if (in_body == in_model) return placement;
  return placement.after(in_body.unscaled().after(in_model.unscaled().inverse()));
}

}  // namespace truearc
