#pragma once

#include <map>

#include "sim/load/model_file.hpp"
#include "sim/text/toml_table.hpp"

namespace truearc {

/// Gathers a body's bones and joints from its model and its `bone` tables. Of a model's nodes it
/// keeps those that the body names, and their ancestors. Everything throws InputError.
class BoneTable {
 public:
  /// `model` may be null, and must outlive it. `placement` takes the model's frame to the body's.
  BoneTable(const TomlTable& body, const ModelFile* model, const BonePose& placement);

  /// Keeps the bone that a key names. Without that key, it gives the body's frame.
  [[nodiscard]] BoneId keep_named_by(const TomlTable& table, std::string_view key);
  /// Keeps one of the model's nodes. `table` and `key` are to blame if it cannot be a bone.
  BoneId keep(std::size_t candidate, const TomlTable& table, std::string_view key);

  // Both give kBodyFrame for a node of the model that has not been kept, and so carries nothing.
  [[nodiscard]] BoneId bone_of(std::size_t candidate) const;
  /// The bone whose name is a key of `table`.
  [[nodiscard]] BoneId bone_of_key(const TomlTable& table, std::string_view key) const {
    return bone_of(require(key, table, key));
  }

  /// From the model's frame to the body's, for a mesh on a node. The mesh follows any `position`
  /// or `rotation` that the body gives to that node or its ancestors.
  [[nodiscard]] Transform mesh_placement(std::optional<std::size_t> node) const;

  [[nodiscard]] const std::vector<Bone>& bones() const { return bones_; }
  [[nodiscard]] const std::vector<Joint>& joints() const { return joints_; }

 private:
  /// What may become a bone. Candidates are numbered: the model's nodes, the root that places the
  /// model, and then the bones that are written by hand.
  struct Candidate {
    Bone bone;
    std::optional<std::size_t> parent;
    BoneId id = kBodyFrame;  ///< Until it is kept.
  };

  [[nodiscard]] std::size_t root() const { return nodes_.size(); }
  Candidate& candidate_at(std::size_t index);
  [[nodiscard]] const std::string& name_of(std::size_t index) const;
  [[nodiscard]] std::vector<std::size_t> candidates_like(std::string_view name) const;
  [[nodiscard]] std::optional<std::size_t> best_of(std::span<const std::size_t> alike,
                                                   std::string_view name, const TomlTable& table,
                                                   std::string_view key) const;
  [[nodiscard]] std::string unknown_bone(std::string_view name) const;
  [[nodiscard]] std::size_t require(std::string_view name, const TomlTable& table,
                                    std::string_view key) const;
  std::size_t declare(const TomlTable& table);
  void read_joint(const TomlTable& table, Bone& bone);

  const ModelFile* model_;
  std::span<const ModelFile::Node> nodes_;
  BonePose placement_;
  std::map<std::size_t, Candidate> candidates_;      ///< Only the nodes that the body has touched.
  std::multimap<std::string, std::size_t> written_;  ///< Hand-written bones, by lower-case name.
  std::vector<Bone> bones_;
  std::vector<Joint> joints_;
};

/// A table's `rotation`, as a unit quaternion.
std::optional<Quaternion> read_rotation(const TomlTable& table);
/// Fails unless the name of a bone, joint or clip has 1 to kMaxBodyNameBytes bytes.
void check_name_length(const TomlTable& table, std::string_view key, std::string_view kind,
                       const std::string& name);

}  // namespace truearc
