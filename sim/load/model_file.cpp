#include "sim/load/model_file.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>
#include <tiny_gltf.h>

#include "sim/load/gltf_node.hpp"
#include "sim/text/text.hpp"

namespace truearc {
namespace {

using nlohmann::json;

/// glTF demands that a node's matrix be a scale, a rotation and a translation.
BonePose rest_pose_of(const tinygltf::Node& node) {
  const Transform local = local_transform(node);
  if (node.matrix.empty()) {
    BonePose pose{local.origin};
    std::ranges::copy(node.rotation, pose.rotation.begin());
    pose.rotation = normalized(pose.rotation);
    if (!node.scale.empty()) pose.scale = {node.scale[0], node.scale[1], node.scale[2]};
    return pose;
  }
  const Transform axes = local.unscaled();
  return {local.origin,
          axes.rotation(),
          {dot(local.x, axes.x), dot(local.y, axes.y), dot(local.z, axes.z)}};
}

int index_in(const json& object, const char* key) {
  const json& value = object.at(key);
  if (!value.is_number_unsigned() || value > INT_MAX) throw InputError("'{}' is not an index", key);
  return value.get<int>();
}

template <typename Enum>
std::optional<Enum> word_in(const json& value, std::initializer_list<std::string_view> words) {
  const auto found = std::ranges::find(words, value.get<std::string>());
  return found == words.end() ? std::nullopt : std::optional(id_at<Enum>(found - words.begin()));
}

/// Reads the animations of one glTF file.
class ClipReader {
 public:
  ClipReader(GltfFile& file, std::span<const BoneId> bones) : primitives_(file), bones_(bones) {}

  Clip read(const json& animation, std::string name) {
    Clip clip{std::move(name)};
    const json& samplers = animation.at("samplers");
    for (const json& channel : animation.at("channels")) {
      const json& sampler = samplers.at(static_cast<std::size_t>(index_in(channel, "sampler")));
      const Accessor& times = primitives_.accessor(index_in(sampler, "input"), 1);
      if (times.size() == 0) throw InputError("a sampler has no keys");
      clip.length = std::max(clip.length, times.at(times.size() - 1));
      // Morph weights, and what extensions animate, move no bone.
      const json& target = channel.at("target");
      const auto property =
          word_in<Curve::Property>(target.at("path"), {"translation", "rotation", "scale"});
      if (!property || !target.contains("node")) continue;
      const auto node = static_cast<std::size_t>(index_in(target, "node"));
      if (node >= bones_.size()) throw InputError("there is no node {}", node);
      if (bones_[node] != kBodyFrame)
        clip.curves.push_back(read_curve({bones_[node], *property}, sampler, times));
    }
    return clip;
  }

 private:
  Curve read_curve(Curve curve, const json& sampler, const Accessor& times) {
    const auto interpolation = word_in<Curve::Interpolation>(
        sampler.value("interpolation", json("LINEAR")), {"LINEAR", "STEP", "CUBICSPLINE"});
    if (!interpolation) throw InputError("an interpolation is not LINEAR, STEP or CUBICSPLINE");
    curve.interpolation = *interpolation;
    const bool is_spline = interpolation == Curve::Interpolation::kCubicSpline;
    const bool is_rotation = curve.property == Curve::Property::kRotation;
    const Accessor& values = primitives_.accessor(index_in(sampler, "output"), is_rotation ? 4 : 3);
    if (values.size() != times.size() * (is_spline ? 3 : 1))
      throw InputError("a sampler has other counts of times and values");
    keys_ += times.size();
    if (keys_ > kMaxClipKeys)
      throw InputError("it takes the body past 4 million keys; choose fewer with 'clips'");
    for (std::size_t key = 0; key < times.size(); ++key) curve.times.push_back(times.at(key));
    for (std::size_t i = 0; i < values.size(); ++i) {
      const Quaternion value{values.at(i, 0), values.at(i, 1), values.at(i, 2),
                             is_rotation ? values.at(i, 3) : 0};
      if (is_rotation && !is_spline && value == Quaternion{})
        throw InputError("a rotation is all zeros");
      curve.values.push_back(is_rotation && !is_spline ? normalized(value) : value);
    }
    // Exporters write a key for every frame of every bone, whether it moves or not.
    if (!is_spline &&
        std::ranges::adjacent_find(curve.values, std::not_equal_to()) == curve.values.end()) {
      curve.times.resize(1);
      curve.values.resize(1);
    }
    return curve;
  }

  PrimitiveReader primitives_;
  std::span<const BoneId> bones_;
  std::size_t keys_ = 0;
};

}  // namespace

ModelFile::ModelFile(std::filesystem::path path) : path_(std::move(path)) {
  if (const std::string extension = extension_of(path_);
      extension != ".gltf" && extension != ".glb") {
    std::ignore = meshes();  // Its reader knows OBJ, and what to say of any other format.
    return;
  }
  bytes_ = read_file(path_, kMaxLevelBytes);
  try {
    gltf_ = std::make_unique<GltfFile>(bytes_, path_.parent_path());
    read_nodes();
  } catch (const InputError& error) {
    throw InputError("{}: {}", printable(path_.string()), error.what());
  }
}

ModelFile::~ModelFile() = default;

void ModelFile::read_nodes() {
  const tinygltf::Model& model = gltf_->model();
  if (model.nodes.size() > kMaxModelNodes)
    throw InputError("it has more than {} nodes", kMaxModelNodes);
  const NodeHierarchy hierarchy(model);
  for (const tinygltf::Node& node : model.nodes) {
    const int parent = hierarchy.parent(static_cast<int>(nodes_.size()));
    nodes_.push_back({node.name.empty() ? fmt::format("node{}", nodes_.size()) : node.name,
                      parent < 0 ? std::nullopt : std::optional<std::size_t>(parent),
                      rest_pose_of(node), false, node.skin >= 0});
  }
  for (const tinygltf::Skin& skin : model.skins) {
    for (const int joint : skin.joints) {
      gltf_item(nodes_, joint, "node");
      nodes_[joint].is_skin_joint = true;
    }
  }
}

std::vector<Clip> ModelFile::read_clips(std::span<const BoneId> bones,
                                        const std::function<bool(const std::string&)>& is_wanted) {
  std::vector<Clip> clips;
  if (!gltf_) return clips;
  ClipReader reader(*gltf_, bones);
  std::size_t index = 0;
  for (const json& animation : gltf_->animations()) {
    std::string name = fmt::format("animation{}", index++);
    const auto refuse = [&](std::string_view problem) {
      throw InputError("{}: the animation '{}': {}", printable(path_.string()), printable(name),
                       problem);
    };
    try {
      if (!animation.value("name", "").empty()) name = animation["name"].get<std::string>();
      if (!is_wanted(name)) continue;
      if (clips.size() == kMaxClips)
        throw InputError("a body has at most {} clips; choose fewer with 'clips'", kMaxClips);
      clips.push_back(reader.read(animation, name));
    } catch (const InputError& error) {
      refuse(error.what());
    } catch (const json::exception& error) {
      refuse("it is malformed: " + printable(error.what()));
    }
  }
  return clips;
}

const LevelFile& ModelFile::meshes() {
  if (!meshes_) meshes_ = load_level(path_, {});
  return *meshes_;
}

}  // namespace truearc
