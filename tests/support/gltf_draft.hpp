#pragma once

#include <string>

#include <nlohmann/json.hpp>

#include "sim/load/level_file.hpp"
#include "tests/support/level_samples.hpp"

namespace truearc {

/// A sample glTF file, for a test to alter and read.
struct GltfDraft {
  explicit GltfDraft(const GltfSample& sample = plain_tetrahedron())
      : document(nlohmann::json::parse(sample.document)), buffer(sample.buffer) {}

  /// Adds an accessor of floats, and returns its index.
  std::size_t add_floats(const char* type, std::size_t count, std::initializer_list<float> values) {
    buffer.resize((buffer.size() + 3) / 4 * 4);
    document["accessors"].push_back({{"bufferView", document["bufferViews"].size()},
                                     {"componentType", 5126},
                                     {"count", count},
                                     {"type", type}});
    document["bufferViews"].push_back(
        {{"buffer", 0}, {"byteOffset", buffer.size()}, {"byteLength", 4 * values.size()}});
    buffer += bytes_of(values);
    document["buffers"][0]["byteLength"] = buffer.size();
    return document["accessors"].size() - 1;
  }

  /// Adds a node, given as JSON, below another, and returns its index.
  std::size_t add_node(std::string_view node, std::size_t parent = 0) {
    const std::size_t index = document["nodes"].size();
    document["nodes"].push_back(nlohmann::json::parse(node));
    document["nodes"][parent]["children"].push_back(index);
    return index;
  }

  nlohmann::json& primitive() { return document["meshes"][0]["primitives"][0]; }

  [[nodiscard]] std::string glb() const { return glb_of(document.dump(), buffer); }
  // NOLINTNEXTLINE(*-nodiscard)
  LevelFile read(const LevelOptions& options = {}) const {
    return parse_gltf(glb(), "a.glb", options);
  }
  [[nodiscard]] MeshSummary summary() const { return summarize(read().mesh); }

  nlohmann::json document;
  std::string buffer;
};

}  // namespace truearc
