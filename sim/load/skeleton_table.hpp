#pragma once

#include "sim/load/model_file.hpp"
#include "sim/text/toml_table.hpp"

namespace truearc {

/// Gathers a body's skeleton from its model and its `bone` and `clip` tables. Of a model's nodes it
/// keeps those that the body names, and their ancestors. Everything throws InputError.
class SkeletonTable {
 public:
  /// `model` may be null, and must outlive it. `placement` takes the model's frame to the body's.
  SkeletonTable(TomlTable body, ModelFile* model, const BonePose& placement);

  /// The bone that a key names, or without that key, the body's frame.
  [[nodiscard]] BoneId bone_named_by(const TomlTable& table, std::string_view key);
  /// The bone of the model's node with exactly this name, if it has one.
  [[nodiscard]] std::optional<BoneId> bone_of_node(std::string_view name);

  /// Reads the clips, once every bone has been asked for. Null for a body with no bone and no clip.
  [[nodiscard]] std::shared_ptr<const Skeleton> finish(std::vector<std::string>& warnings);

 private:
  /// A model's node, or a bone that is written by hand.
  struct Candidate {
    std::string name;
    std::optional<std::size_t> parent;
    Bone bone;
    bool is_skin_joint = false;
    BoneId id = kBodyFrame;  ///< Until it is kept.
  };

  [[nodiscard]] std::optional<std::size_t> find(std::string_view name, const TomlTable& table,
                                                std::string_view key) const;
  [[nodiscard]] std::size_t require(std::string_view name, const TomlTable& table,
                                    std::string_view key) const;
  std::size_t declare(const TomlTable& table, std::size_t model_nodes);
  void read_joint(const TomlTable& table, Bone& bone);
  BoneId keep(std::size_t candidate, const TomlTable& table, std::string_view key);
  [[nodiscard]] Clip read_still_clip(const TomlTable& table) const;

  TomlTable body_;
  ModelFile* model_;
  std::vector<Candidate> candidates_;  ///< The model's nodes come first, in its order.
  std::vector<Bone> bones_;
  std::vector<Joint> joints_;
};

}  // namespace truearc
