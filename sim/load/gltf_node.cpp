#include "sim/load/gltf_node.hpp"

#include <algorithm>

#include <tiny_gltf.h>

namespace truearc {
namespace {

Vec3 vector_at(const std::vector<double>& values, std::size_t first, const Vec3& fallback = {}) {
  return values.empty() ? fallback : Vec3{values[first], values[first + 1], values[first + 2]};
}

Transform checked_transform(const Vec3& translation, const Quaternion& rotation,
                            const Vec3& scale) {
  if (rotation == Quaternion{}) throw InputError("a rotation is all zeros");
  return Transform::from_parts(translation, rotation, scale);
}

}  // namespace

Transform local_transform(const tinygltf::Node& node) {
  const std::vector<double>& m = node.matrix;
  if (!m.empty()) return {vector_at(m, 0), vector_at(m, 4), vector_at(m, 8), vector_at(m, 12)};
  Quaternion rotation{0, 0, 0, 1};
  std::ranges::copy(node.rotation, rotation.begin());
  return checked_transform(vector_at(node.translation, 0), rotation,
                           vector_at(node.scale, 0, {1, 1, 1}));
}

bool is_hidden(const tinygltf::Node& node) {
  const auto extension = node.extensions.find("KHR_node_visibility");
  return extension != node.extensions.end() && extension->second.Has("visible") &&
         !extension->second.Get("visible").Get<bool>();
}

NodeHierarchy::NodeHierarchy(const tinygltf::Model& model)
    : model_(model), parents_(model.nodes.size(), -1) {
  for (int node = 0; node < std::ssize(parents_); ++node) {
    for (const int child : model.nodes[node].children) {
      if (child < std::ssize(parents_)) parents_[child] = node;
    }
  }
}

const Transform& NodeHierarchy::world_transform(int node) {
  gltf_item(model_.nodes, node, "node");
  std::vector<int> unknown;
  for (int at = node; at >= 0 && !transforms_.contains(at); at = parents_[at]) {
    if (unknown.size() == parents_.size()) throw InputError("node {} is below a cycle", node);
    unknown.push_back(at);
  }
  std::for_each(unknown.rbegin(), unknown.rend(), [&](int at) {
    const Transform above = parents_[at] < 0 ? Transform{} : transforms_.at(parents_[at]);
    transforms_[at] = above.after(local_transform(model_.nodes[at]));
  });
  return transforms_.at(node);
}

Instances::Instances(const tinygltf::Node& node, const GltfFile& file, PrimitiveReader& reader) {
  const auto extension = node.extensions.find("EXT_mesh_gpu_instancing");
  if (extension == node.extensions.end()) return;
  if (!extension->second.Has("attributes")) return;
  const tinygltf::Value& attributes = extension->second.Get("attributes");
  for (const std::string& name : attributes.Keys()) {
    const int index = attributes.Get(name).GetNumberAsInt();
    const std::size_t count = accessor_count(file, index);
    if (count_.value_or(count) != count) throw InputError("instance counts differ");
    count_ = count;
    if (name == "TRANSLATION") translations_ = &reader.accessor(index, 3);
    if (name == "ROTATION") rotations_ = &reader.accessor(index, 4);
    if (name == "SCALE") scales_ = &reader.accessor(index, 3);
  }
}

Transform Instances::at(std::size_t i) const {
  Quaternion rotation{0, 0, 0, 1};
  for (std::size_t k = 0; rotations_ != nullptr && k < 4; ++k) rotation[k] = rotations_->at(i, k);
  return checked_transform(translations_ == nullptr ? Vec3{} : translations_->vector_at(i),
                           rotation, scales_ == nullptr ? Vec3{1, 1, 1} : scales_->vector_at(i));
}

}  // namespace truearc
