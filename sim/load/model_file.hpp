#pragma once

#include <filesystem>
#include <map>
#include <memory>

#include "sim/load/gltf_animation.hpp"
#include "sim/load/level_file.hpp"

namespace truearc {

inline constexpr std::size_t kMaxModelNodes = 65'000;

/// A body's model: a glTF or OBJ file, whose nodes are bones, whose animations are clips, and whose
/// meshes are shapes. An OBJ file has only the last. Everything throws InputError.
class ModelFile {
 public:
  struct Node {
    std::string name;  ///< After its index, as "node7", unless it `is_named`.
    std::optional<std::size_t> parent;
    BonePose rest;
    bool is_named = false;
    bool is_skewed = false;  ///< Its matrix is no scale, rotation and translation, so no `rest`.
    bool is_skin_joint = false;
    bool is_skinned = false;
  };

  explicit ModelFile(const std::filesystem::path& path, LevelOptions options = {});
  /// `path` gives its format, names it in errors, and is where its buffers are found from.
  ModelFile(std::filesystem::path path, std::string bytes, LevelOptions options = {});
  ModelFile(const ModelFile&) = delete;
  ModelFile& operator=(const ModelFile&) = delete;
  ~ModelFile();

  /// Its path, safe to print.
  [[nodiscard]] std::string source() const;
  /// In the file's order. They form no cycle.
  [[nodiscard]] const std::vector<Node>& nodes() const { return nodes_; }
  /// The nodes whose names differ from this one at most in case.
  [[nodiscard]] std::vector<std::size_t> nodes_like(std::string_view name) const;
  /// Null for an OBJ file.
  [[nodiscard]] GltfAnimations* animations() { return animations_.get(); }
  /// Its triangles in the rest pose, in the file's own frame. They are read at the first call.
  [[nodiscard]] const LevelFile& meshes();

 private:
  void read_nodes();
  void link_nodes();
  void refuse_cycles() const;

  std::filesystem::path path_;
  std::string bytes_;
  LevelOptions options_;
  std::unique_ptr<GltfFile> gltf_;
  std::unique_ptr<GltfAnimations> animations_;
  std::vector<Node> nodes_;
  std::map<std::string, std::vector<std::size_t>> by_lower_name_;
  std::optional<LevelFile> meshes_;
};

/// "... form a cycle ...", for names in the order from child to parent.
std::string describe_cycle(std::string_view kind, std::span<const std::string_view> names);

}  // namespace truearc
