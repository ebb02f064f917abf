#pragma once

#include <filesystem>
#include <memory>

#include "sim/load/level_file.hpp"
#include "sim/world/skeleton.hpp"

namespace truearc {

class GltfFile;

inline constexpr std::size_t kMaxModelNodes = 65'000;

/// A body's model: a glTF or OBJ file, whose nodes are bones, whose animations are clips, and whose
/// meshes are shapes. An OBJ file has only the last. Everything throws InputError.
class ModelFile {
 public:
  struct Node {
    std::string name;
    std::optional<std::size_t> parent;
    BonePose rest;
    bool is_skin_joint = false;
    bool is_skinned = false;
  };

  explicit ModelFile(std::filesystem::path path);
  ~ModelFile();

  /// In the file's order. Parents may form a cycle.
  [[nodiscard]] const std::vector<Node>& nodes() const { return nodes_; }
  /// The animations whose names are wanted. `bones` gives each node's bone, or kBodyFrame for a
  /// node whose curves are to be left out.
  [[nodiscard]] std::vector<Clip> read_clips(
      std::span<const BoneId> bones, const std::function<bool(const std::string&)>& is_wanted);
  /// Its triangles in the rest pose, in the file's own frame.
  [[nodiscard]] const LevelFile& meshes();

 private:
  void read_nodes();

  std::filesystem::path path_;
  std::string bytes_;
  std::unique_ptr<GltfFile> gltf_;
  std::vector<Node> nodes_;
  std::optional<LevelFile> meshes_;
};

}  // namespace truearc
