#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "sim/load/gltf_primitive.hpp"
#include "sim/world/skeleton.hpp"

namespace truearc {

/// The keys that are read from one file. Those of curves that never change count too.
inline constexpr std::size_t kMaxModelKeys = 64'000'000;

/// A glTF file's animations. Each curve is decoded once, when a body first needs it. Everything
/// throws InputError.
class GltfAnimations {
 public:
  /// Gives a node's bone, or kBodyFrame for a node whose curves are to be left out.
  using BoneOfNode = std::function<BoneId(std::size_t node)>;

  /// The file must outlive it.
  explicit GltfAnimations(GltfFile& file);

  [[nodiscard]] std::size_t size() const { return animations_.size(); }
  /// An animation without a name is named after its index, as "animation3".
  [[nodiscard]] const std::string& name(std::size_t index) const { return animations_[index].name; }
  /// Adds the clip's keys to `body_keys`, and fails if that passes kMaxClipKeys.
  [[nodiscard]] Clip read(std::size_t index, const BoneOfNode& bone_of, std::size_t& body_keys);

 private:
  struct Channel {
    std::size_t node;
    const nlohmann::json* sampler;
    Curve curve;  ///< It has no keys until it is decoded.
  };
  struct Entry {
    std::string name;
    std::optional<std::vector<Channel>> channels;
    double length = 0;
  };

  void list_channels(const nlohmann::json& animation, Entry& entry);
  void decode(const nlohmann::json& sampler, Curve& curve);

  GltfFile& file_;
  PrimitiveReader primitives_;
  std::vector<Entry> animations_;
  std::size_t keys_read_ = 0;
};

}  // namespace truearc
