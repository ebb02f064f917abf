#pragma once

#include <map>
#include <vector>

#include "sim/load/gltf_node.hpp"

namespace truearc {

/// A vertex may follow four joints for each set.
inline constexpr int kMaxJointSets = 8;

/// Moves a primitive's vertices to where a node draws them when no animation plays: by its morph
/// targets at their default weights, and then by its skin. Everything throws InputError.
class Deformer {
 public:
  Deformer(GltfFile& file, PrimitiveReader& primitives, NodeHierarchy& hierarchy)
      : file_(file), primitives_(primitives), hierarchy_(hierarchy) {}

  /// Whether the node, which must have a mesh, has a skin or a weight that is not 0.
  [[nodiscard]] bool deforms(const tinygltf::Node& node) const;
  /// Whether `deform` gives world space, so that the node's own transform must not be applied.
  static bool is_skinned(const tinygltf::Node& node, const tinygltf::Primitive& primitive);
  /// `part` is the primitive as it was read.
  MeshPart deform(const tinygltf::Node& node, const tinygltf::Primitive& primitive, MeshPart part);

 private:
  [[nodiscard]] const std::vector<double>& weights_of(const tinygltf::Node& node) const;
  void morph(const std::vector<double>& weights, const tinygltf::Primitive& primitive,
             MeshPart& part);
  void skin(int index, const tinygltf::Primitive& primitive, MeshPart& part);
  const std::vector<Transform>& joint_matrices(int index);

  GltfFile& file_;
  PrimitiveReader& primitives_;
  NodeHierarchy& hierarchy_;
  std::map<int, std::vector<Transform>> joint_matrices_;
};

}  // namespace truearc
