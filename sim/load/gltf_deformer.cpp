#include "sim/load/gltf_deformer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <tiny_gltf.h>

namespace truearc {
namespace {

/// The weighted sum of the joint matrices that move one vertex.
class Blend {
 public:
  void add(const Transform& joint, double weight) {
    sum_ = {sum_.x + joint.x * weight, sum_.y + joint.y * weight, sum_.z + joint.z * weight,
            sum_.origin + joint.origin * weight};
    total_ += weight;
  }

  [[nodiscard]] bool empty() const { return total_ == 0; }
  /// Stored weights only nearly add up to 1, which would show far from the origin.
  [[nodiscard]] Vec3 point(const Vec3& vertex) const { return sum_.point(vertex) / total_; }
  [[nodiscard]] bool mirrors() const { return sum_.mirrors(); }

 private:
  Transform sum_{{}, {}, {}, {}};
  double total_ = 0;
};

const Transform& joint_at(const std::vector<Transform>& matrices, double joint) {
  const bool is_valid =
      joint >= 0 && joint < static_cast<double>(matrices.size()) && joint == std::floor(joint);
  if (!is_valid) throw InputError("joint {} is not among its skin's {}", joint, matrices.size());
  return matrices[static_cast<std::size_t>(joint)];
}

Transform matrix_at(const Accessor& matrices, std::size_t index) {
  const auto column = [&](std::size_t first) {
    return Vec3{matrices.at(index, first), matrices.at(index, first + 1),
                matrices.at(index, first + 2)};
  };
  return {column(0), column(4), column(8), column(12)};
}

}  // namespace

const std::vector<double>& Deformer::weights_of(const tinygltf::Node& node) const {
  return node.weights.empty() ? gltf_item(file_.model().meshes, node.mesh, "mesh").weights
                              : node.weights;
}

bool Deformer::deforms(const tinygltf::Node& node) const {
  return node.skin >= 0 || std::ranges::any_of(weights_of(node), [](double w) { return w != 0; });
}

bool Deformer::is_skinned(const tinygltf::Node& node, const tinygltf::Primitive& primitive) {
  return node.skin >= 0 && primitive.attributes.contains("JOINTS_0");
}

MeshPart Deformer::deform(const tinygltf::Node& node, const tinygltf::Primitive& primitive,
                          MeshPart part) {
  morph(weights_of(node), primitive, part);
  if (is_skinned(node, primitive)) skin(node.skin, primitive, part);
  if (!std::ranges::all_of(part.vertices, is_finite)) {
    throw InputError("its skin or morph targets give a vertex that is not a finite number");
  }
  return part;
}

void Deformer::morph(const std::vector<double>& weights, const tinygltf::Primitive& primitive,
                     MeshPart& part) {
  for (std::size_t i = 0; i < std::min(weights.size(), primitive.targets.size()); ++i) {
    const auto position = primitive.targets[i].find("POSITION");
    if (weights[i] == 0 || position == primitive.targets[i].end()) continue;
    const auto& format = gltf_item(file_.model().accessors, position->second, "accessor");
    // An accessor without data is all zeros.
    if (format.bufferView < 0 && !format.sparse.isSparse) continue;
    file_.spend(part.vertices.size() * sizeof(Vec3));
    const Accessor& offsets = primitives_.vertex_accessor(position->second, 3, part);
    for (std::size_t vertex = 0; vertex < part.vertices.size(); ++vertex) {
      part.vertices[vertex] =
          part.vertices[vertex] + offsets.vector_at(part.sources[vertex]) * weights[i];
    }
  }
}

void Deformer::skin(int index, const tinygltf::Primitive& primitive, MeshPart& part) {
  const std::vector<Transform>& matrices = joint_matrices(index);
  file_.spend(part.vertices.size() * sizeof(Blend));
  std::vector<Blend> blends(part.vertices.size());
  for (int set = 0; primitive.attributes.contains(fmt::format("JOINTS_{}", set)); ++set) {
    if (set == kMaxJointSets) throw InputError("it has more than {} sets of joints", kMaxJointSets);
    const auto joints = primitives_.read_vec4(primitive, fmt::format("JOINTS_{}", set), part);
    const auto weights = primitives_.read_vec4(primitive, fmt::format("WEIGHTS_{}", set), part);
    for (std::size_t i = 0; i < weights.size(); ++i) {
      if (weights[i] != 0) blends[i / 4].add(joint_at(matrices, joints[i]), weights[i]);
    }
  }
  for (std::size_t vertex = 0; vertex < blends.size(); ++vertex) {
    // glTF forbids a vertex without weights, but exporters write them for unpainted vertices.
    if (blends[vertex].empty()) blends[vertex].add(joint_at(matrices, 0), 1);
    part.vertices[vertex] = blends[vertex].point(part.vertices[vertex]);
  }
  // A mirror turns a solid inside out, unless its faces are turned over too.
  for (Corners& corners : part.triangles) {
    if (blends[corners[0]].mirrors()) std::swap(corners[1], corners[2]);
  }
}

const std::vector<Transform>& Deformer::joint_matrices(int index) {
  const auto [entry, is_new] = joint_matrices_.try_emplace(index);
  std::vector<Transform>& matrices = entry->second;
  if (!is_new) return matrices;
  const tinygltf::Skin& skin = gltf_item(file_.model().skins, index, "skin");
  file_.spend(skin.joints.size() * sizeof(Transform));
  for (const int joint : skin.joints) matrices.push_back(hierarchy_.world_transform(joint));
  if (skin.inverseBindMatrices < 0) return matrices;
  const Accessor& inverse_binds = primitives_.accessor(skin.inverseBindMatrices, 16);
  if (inverse_binds.size() < matrices.size()) {
    throw InputError("skin {} has fewer inverse bind matrices than joints", index);
  }
  for (std::size_t joint = 0; joint < matrices.size(); ++joint) {
    matrices[joint] = matrices[joint].after(matrix_at(inverse_binds, joint));
  }
  return matrices;
}

}  // namespace truearc
