#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "sim/text/input_error.hpp"

namespace tinygltf {
class Model;
}  // namespace tinygltf

#include <nlohmann/json_fwd.hpp>

namespace truearc {

/// Refuses what tinygltf 2.7 would misread: it skips malformed optional values in silence, and
/// ignores `extensionsRequired`. Throws InputError, naming the place.
void preflight_gltf(const nlohmann::json& document);

/// An item of one of a glTF file's lists. Throws InputError if there is no such item.
template <typename Item>
const Item& gltf_item(const std::vector<Item>& items, int index, std::string_view kind) {
  if (index < 0 || index >= std::ssize(items)) throw InputError("there is no {} {}", kind, index);
  return items[index];
}

/// A parsed glTF or GLB file. Buffers are read and decompressed only when they are asked for, so
/// what only textures and animations need may be missing. Everything throws InputError.
class GltfFile {
 public:
  /// `bytes` must outlive it. Buffers are found relative to `folder`, and each file that is read is
  /// added to `buffer_files`, unless that is null.
  GltfFile(std::string_view bytes, std::filesystem::path folder,
           std::vector<std::filesystem::path>* buffer_files);
  ~GltfFile();

  [[nodiscard]] const tinygltf::Model& model() const { return *model_; }
  /// The `animations` list as it is written, which is not checked, since a level ignores it.
  [[nodiscard]] const nlohmann::json& animations() const { return *animations_; }
  /// A buffer view's bytes, after any meshopt compression is undone.
  std::string_view view(int index);
  /// Counts bytes that are about to be read or unpacked against the limit for one level.
  void spend(std::uint64_t bytes);

  /// Where a buffer is: in a data URI, in the file `uri`, or else in the GLB's own chunk.
  struct BufferSource {
    std::size_t length;
    bool is_embedded;
    std::string uri;
  };

 private:
  std::string_view buffer(int index);
  std::string_view slice(int buffer_index, std::size_t offset, std::size_t length, int view_index);
  std::string read_buffer_file(const std::string& uri);

  std::filesystem::path folder_;
  std::vector<std::filesystem::path>* buffer_files_;
  std::string_view binary_chunk_;
  std::vector<BufferSource> sources_;
  std::unique_ptr<tinygltf::Model> model_;
  std::unique_ptr<nlohmann::json> animations_;
  std::map<int, std::string> files_;
  std::map<int, std::string> decoded_views_;
  std::uint64_t spent_ = 0;
};

}  // namespace truearc
