#include "sim/load/model_file.hpp"

#include <algorithm>

#include <tiny_gltf.h>

#include "sim/load/gltf_node.hpp"
#include "sim/text/text.hpp"

namespace truearc {
namespace {

std::string read_model_bytes(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  if (extension != ".glb" && extension != ".gltf" && extension != ".obj") {
    throw InputError("{}: a model must be .glb, .gltf or .obj; export it as glTF",
                     printable(path.string()));
  }
  return read_file(path, kMaxLevelBytes);
}

/// A matrix does not say which axis a mirror is in. It is taken to be x, as three.js takes it.
BonePose decomposed(const Transform& matrix) {
  const Transform axes = Transform{matrix.mirrors() ? -matrix.x : matrix.x, matrix.y}.unscaled();
  return {matrix.origin,
          axes.rotation(),
          {dot(matrix.x, axes.x), dot(matrix.y, axes.y), dot(matrix.z, axes.z)}};
}

ModelFile::Node read_model_node(const tinygltf::Node& node, std::size_t index) try {
  const Transform local = local_transform(node);
  ModelFile::Node read{.name = node.name.empty() ? fmt::format("node{}", index) : node.name,
                       .rest = {local.origin},
                       .is_named = !node.name.empty(),
                       .is_skinned = node.skin >= 0};
  BonePose& rest = read.rest;
  if (node.matrix.empty()) {
    std::ranges::copy(node.rotation, rest.rotation.begin());
    rest.rotation = normalized(rest.rotation);
    if (!node.scale.empty()) rest.scale = {node.scale[0], node.scale[1], node.scale[2]};
    return read;
  }
  rest = decomposed(local);
  const Transform again = Transform::from_parts({}, rest.rotation, rest.scale);
  // Exporters round a matrix to as few as four digits.
  read.is_skewed = distance(again.y, local.y) + distance(again.z, local.z) >
                   2e-3 * largest_component(rest.scale);
  return read;
} catch (const InputError& error) {
  throw InputError("node {} '{}': {}", index, printable(node.name), error.what());
}

}  // namespace

ModelFile::ModelFile(const std::filesystem::path& path, LevelOptions options)
    : ModelFile(path, read_model_bytes(path), std::move(options)) {}

ModelFile::ModelFile(std::filesystem::path path, std::string bytes, LevelOptions options)
    : path_(std::move(path)), bytes_(std::move(bytes)), options_(std::move(options)) {
  if (extension_of(path_) == ".obj") {
    if (meshes().mesh.faces.empty()) throw InputError("{}: has no triangles", source());
    return;
  }
  try {
    gltf_ = std::make_unique<GltfFile>(bytes_, path_.parent_path(), options_.buffer_files);
    read_nodes();
    link_nodes();
    refuse_cycles();
    animations_ = std::make_unique<GltfAnimations>(*gltf_);
  } catch (const InputError& error) {
    throw InputError("{}: {}", source(), error.what());
  }
}

ModelFile::~ModelFile() = default;

std::string ModelFile::source() const { return printable(path_.string()); }

void ModelFile::read_nodes() {
  const tinygltf::Model& model = gltf_->model();
  if (model.nodes.size() > kMaxModelNodes) {
    throw InputError("it has {} nodes, and a model has at most {}", model.nodes.size(),
                     kMaxModelNodes);
  }
  for (std::size_t index = 0; index < model.nodes.size(); ++index) {
    nodes_.push_back(read_model_node(model.nodes[index], index));
    by_lower_name_[lower_case(nodes_.back().name)].push_back(index);
  }
  for (const tinygltf::Skin& skin : model.skins) {
    for (const int joint : skin.joints) {
      gltf_item(nodes_, joint, "node");
      nodes_[joint].is_skin_joint = true;
    }
  }
}

void ModelFile::link_nodes() {
  for (std::size_t parent = 0; parent < nodes_.size(); ++parent) {
    for (const int child : gltf_->model().nodes[parent].children) {
      const Node& node = gltf_item(nodes_, child, "node");
      if (node.parent && node.parent != parent) {
        throw InputError(
            "the node '{}' has two parents, '{}' and '{}', or is in a cycle with one of them",
            printable(node.name), printable(nodes_[*node.parent].name),
            printable(nodes_[parent].name));
      }
      nodes_[child].parent = parent;
    }
  }
}

// Each walk toward a root stops at the first node that any walk has been to.
void ModelFile::refuse_cycles() const {
  std::vector<std::optional<std::size_t>> walk_of(nodes_.size());
  for (std::size_t start = 0; start < nodes_.size(); ++start) {
    std::optional<std::size_t> at = start;
    for (; at && !walk_of[*at]; at = nodes_[*at].parent) walk_of[*at] = start;
    if (!at || walk_of[*at] != start) continue;
    std::vector<std::string_view> names{nodes_[*at].name};
    for (auto link = nodes_[*at].parent; link && link != at; link = nodes_[*link].parent)
      names.emplace_back(nodes_[*link].name);
    throw InputError("{}", describe_cycle("nodes", names));
  }
}

std::vector<std::size_t> ModelFile::nodes_like(std::string_view name) const {
  const auto found = by_lower_name_.find(lower_case(name));
  return found == by_lower_name_.end() ? std::vector<std::size_t>() : found->second;
}

const LevelFile& ModelFile::meshes() {
  if (!meshes_) {
    meshes_ =
        gltf_ ? read_gltf_scene(*gltf_, source(), options_) : parse_obj(bytes_, source(), options_);
  }
  return *meshes_;
}

std::string describe_cycle(std::string_view kind, std::span<const std::string_view> names) {
  constexpr std::size_t kMostListed = 8;
  std::string list;
  for (const std::string_view name : names.first(std::min(names.size(), kMostListed)))
    list += fmt::format("'{}', ", printable(name));
  if (names.size() > kMostListed) list += fmt::format("{} more, ", names.size() - kMostListed);
  return fmt::format("{} form a cycle, in which each is the child of the next: {}'{}'", kind, list,
                     printable(names.front()));
}

}  // namespace truearc
