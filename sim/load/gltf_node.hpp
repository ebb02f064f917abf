#pragma once

// What a glTF node says of its place and visibility. Everything throws InputError.

#include <map>
#include <optional>
#include <vector>

#include "sim/load/gltf_primitive.hpp"
#include "sim/math/transform.hpp"

namespace tinygltf {
class Node;
}  // namespace tinygltf

namespace truearc {

Transform local_transform(const tinygltf::Node& node);
/// Whether KHR_node_visibility hides the node itself. That passes to its descendants.
bool is_hidden(const tinygltf::Node& node);

/// The parent and world transform of any node, in the scene or not.
class NodeHierarchy {
 public:
  explicit NodeHierarchy(const tinygltf::Model& model);

  /// -1 for a root. The node must exist.
  [[nodiscard]] int parent(int node) const { return parents_[node]; }
  const Transform& world_transform(int node);

 private:
  const tinygltf::Model& model_;
  std::vector<int> parents_;
  std::map<int, Transform> transforms_;
};

/// Where a node's mesh stands within the node: once, unless EXT_mesh_gpu_instancing says more.
class Instances {
 public:
  Instances(const tinygltf::Node& node, const GltfFile& file, PrimitiveReader& reader);

  [[nodiscard]] std::size_t size() const { return count_.value_or(1); }
  [[nodiscard]] Transform at(std::size_t i) const;

 private:
  std::optional<std::size_t> count_;
  const Accessor* translations_ = nullptr;
  const Accessor* rotations_ = nullptr;
  const Accessor* scales_ = nullptr;
};

}  // namespace truearc
