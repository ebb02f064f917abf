#pragma once

#include <map>

#include "sim/load/model_file.hpp"
#include "sim/world/body.hpp"

namespace truearc {

/// Shares out a model's triangles among the parts of one body. Everything throws InputError.
///
/// A part has the meshes of the node that it names. If that node has none, the part has all those
/// below it, apart from any that are at or below a node which another part names.
class ModelShapes {
 public:
  struct Extract {
    Mesh mesh;  ///< In the model's frame, and with no materials yet.
    std::vector<std::string> surface_materials;  ///< The model's name for each surface's material.
    std::optional<std::size_t> node;             ///< Of a glTF model.
    bool is_skinned = false;
  };

  /// The model must outlive it.
  explicit ModelShapes(ModelFile& model);

  /// Notes that a part has this name as its `mesh`. Call it for every part before `extract`.
  void claim(const std::string& name);
  [[nodiscard]] Extract extract(const std::string& name) const;

 private:
  /// The node that an object counts as the own mesh of.
  [[nodiscard]] std::uint32_t holder_of(std::size_t object) const;
  [[nodiscard]] int rank_of(std::uint32_t node, std::string_view name) const;
  [[nodiscard]] std::vector<bool> choose_objects(std::span<const std::uint32_t> named) const;

  const ModelFile& model_;
  const LevelFile& scene_;
  // By node of the scene's NameTree.
  std::vector<bool> has_own_mesh_;
  std::vector<bool> has_any_mesh_;
  std::vector<bool> is_claimed_;
  std::map<std::string, std::vector<std::uint32_t>> claims_;  ///< The nodes of each name.
};

}  // namespace truearc
