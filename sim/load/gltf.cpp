#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include <tiny_gltf.h>

#include "sim/load/gltf_accessor.hpp"
#include "sim/load/gltf_preflight.hpp"
#include "sim/load/level_file.hpp"
#include "sim/load/polygon.hpp"
#include "sim/load/text.hpp"
#include "sim/math/transform.hpp"

namespace truearc {
namespace {

Vec3 vector_at(const std::vector<double>& values, std::size_t first, const Vec3& fallback = {}) {
  return values.empty() ? fallback : Vec3{values[first], values[first + 1], values[first + 2]};
}

/// Element `i` of three lists, any of which may be empty.
Transform transform_at(const std::vector<double>& translations,
                       const std::vector<double>& rotations, const std::vector<double>& scales,
                       std::size_t i) {
  Quaternion rotation{0, 0, 0, 1};
  if (!rotations.empty()) std::copy_n(&rotations[4 * i], 4, rotation.begin());
  if (rotation == Quaternion{}) throw InputError("a rotation is all zeros");
  return Transform::from_parts(vector_at(translations, 3 * i), rotation,
                               vector_at(scales, 3 * i, {1, 1, 1}));
}

Transform local_transform(const tinygltf::Node& node) {
  const std::vector<double>& m = node.matrix;
  if (m.empty()) return transform_at(node.translation, node.rotation, node.scale, 0);
  return {vector_at(m, 0), vector_at(m, 4), vector_at(m, 8), vector_at(m, 12)};
}

/// Where a node's mesh stands within the node: once, unless EXT_mesh_gpu_instancing says more.
std::vector<Transform> instances_of(const tinygltf::Model& model, const tinygltf::Node& node) {
  const auto extension = node.extensions.find("EXT_mesh_gpu_instancing");
  if (extension == node.extensions.end() || !extension->second.Has("attributes")) return {{}};
  const tinygltf::Value& attributes = extension->second.Get("attributes");
  std::optional<std::size_t> count;
  const auto read = [&](const std::string& name, int width) {
    if (!attributes.Has(name)) return std::vector<double>{};
    auto values = read_accessor(model, attributes.Get(name).GetNumberAsInt(), width);
    if (count && *count != values.size() / width) throw InputError("instance counts differ");
    count = values.size() / width;
    return values;
  };
  const auto translations = read("TRANSLATION", 3);
  const auto rotations = read("ROTATION", 4);
  const auto scales = read("SCALE", 3);
  if (count > kMaxTriangles) throw InputError("more than 30 million instances");
  std::vector<Transform> instances(count.value_or(1));
  for (std::size_t i = 0; i < instances.size(); ++i) {
    instances[i] = transform_at(translations, rotations, scales, i);
  }
  return instances;
}

std::vector<std::uint32_t> read_indices(const tinygltf::Model& model, int accessor,
                                        std::size_t vertices) {
  std::vector<std::uint32_t> indices;
  if (accessor < 0) {
    indices.resize(vertices);
    std::iota(indices.begin(), indices.end(), 0);
    return indices;
  }
  for (const double index : read_accessor(model, accessor, 1)) {
    const bool is_valid =
        index >= 0 && index < static_cast<double>(vertices) && index == std::floor(index);
    if (!is_valid) throw InputError("index {} is not among the {} vertices", index, vertices);
    indices.push_back(static_cast<std::uint32_t>(index));
  }
  return indices;
}

std::vector<Corners> assemble(const std::vector<std::uint32_t>& v, int mode) {
  std::vector<Corners> triangles;
  if (mode == TINYGLTF_MODE_TRIANGLES) {
    if (v.size() % 3 != 0) throw InputError("{} corners do not make whole triangles", v.size());
    for (std::size_t i = 0; i < v.size(); i += 3) triangles.push_back({v[i], v[i + 1], v[i + 2]});
    return triangles;
  }
  for (std::size_t i = 0; i + 2 < v.size(); ++i) {
    triangles.push_back(mode == TINYGLTF_MODE_TRIANGLE_FAN
                            ? Corners{v[0], v[i + 1], v[i + 2]}
                            : Corners{v[i], v[i + 1 + i % 2], v[i + 2 - i % 2]});
  }
  return triangles;
}

/// One primitive's triangles, with only the vertices that they use.
struct Part {
  std::vector<Vec3> vertices;
  std::vector<Corners> triangles;
  std::string material;
};

Part read_part(const tinygltf::Model& model, const tinygltf::Primitive& primitive) {
  const auto positions = read_accessor(model, primitive.attributes.at("POSITION"), 3);
  const std::size_t count = positions.size() / 3;
  Part part{.triangles = assemble(read_indices(model, primitive.indices, count), primitive.mode)};
  if (primitive.material >= 0) {
    part.material = gltf_item(model.materials, primitive.material, "material").name;
  }
  // Primitives often share one large list of vertices.
  std::vector<std::optional<std::uint32_t>> renumbered(count);
  for (Corners& corners : part.triangles) {
    for (std::uint32_t& corner : corners) {
      if (!renumbered[corner]) {
        renumbered[corner] = part.vertices.size();
        part.vertices.push_back(vector_at(positions, std::size_t{3} * corner));
      }
      corner = *renumbered[corner];
    }
  }
  return part;
}

/// Walks a scene's nodes, and puts each one's triangles into world space as one object.
class SceneReader {
 public:
  explicit SceneReader(const tinygltf::Model& model)
      : model_(model), is_visited_(model.nodes.size()) {}

  LevelFile read() && {
    push_nodes(roots(), {});
    while (!pending_.empty()) {
      const auto [index, parent] = pending_.back();
      pending_.pop_back();
      const tinygltf::Node& node = gltf_item(model_.nodes, index, "node");
      try {
        visit(node, index, parent);
      } catch (const InputError& error) {
        throw InputError("node {} '{}': {}", index, printable(node.name), error.what());
      }
    }
    return std::move(level_);
  }

 private:
  /// The default scene's, or with no scene at all, every node that has no parent.
  [[nodiscard]] std::vector<int> roots() const {
    if (!model_.scenes.empty() || model_.defaultScene >= 0) {
      return gltf_item(model_.scenes, std::max(model_.defaultScene, 0), "scene").nodes;
    }
    std::vector<int> nodes(model_.nodes.size());
    std::iota(nodes.begin(), nodes.end(), 0);
    for (const tinygltf::Node& node : model_.nodes) {
      for (const int child : node.children) {
        if (child < std::ssize(nodes)) nodes[child] = -1;
      }
    }
    std::erase(nodes, -1);
    return nodes;
  }

  void push_nodes(const std::vector<int>& nodes, const Transform& parent) {
    std::for_each(nodes.rbegin(), nodes.rend(), [&](int n) { pending_.emplace_back(n, parent); });
  }

  void visit(const tinygltf::Node& node, int index, const Transform& parent) {
    if (is_visited_[index]) throw InputError("it has two parents, or is its own ancestor");
    is_visited_[index] = true;
    const Transform transform = parent.after(local_transform(node));
    push_nodes(node.children, transform);
    if (node.mesh < 0) return;

    const std::vector<Part>& parts = parts_of(node.mesh);
    const std::vector<Transform> instances = instances_of(model_, node);
    level_.mesh.objects.push_back(node.name.empty() ? fmt::format("node{}", index) : node.name);
    for (const Part& part : parts) {
      if (level_.mesh.faces.size() + part.triangles.size() * instances.size() > kMaxTriangles) {
        throw InputError("it takes the level past 30 million triangles");
      }
      const std::uint32_t surface = level_.add_surface(part.material);
      for (const Transform& instance : instances) place(part, transform.after(instance), surface);
    }
  }

  const std::vector<Part>& parts_of(int mesh) {
    const auto [entry, is_new] = parts_.try_emplace(mesh);
    if (!is_new) return entry->second;
    std::size_t triangles = 0;
    for (const tinygltf::Primitive& primitive : gltf_item(model_.meshes, mesh, "mesh").primitives) {
      // Points and lines have no surface.
      if (primitive.mode < TINYGLTF_MODE_TRIANGLES) continue;
      if (!primitive.attributes.contains("POSITION")) continue;
      triangles += entry->second.emplace_back(read_part(model_, primitive)).triangles.size();
      if (triangles > kMaxTriangles) throw InputError("its mesh has over 30 million triangles");
    }
    return entry->second;
  }

  void place(const Part& part, const Transform& transform, std::uint32_t surface) {
    Mesh& mesh = level_.mesh;
    const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
    for (const Vec3& vertex : part.vertices) mesh.vertices.push_back(transform.point(vertex));
    // A mirror turns a solid inside out, unless its faces are turned over too.
    const bool mirrors = transform.mirrors();
    for (auto [a, b, c] : part.triangles) {
      if (mirrors) std::swap(b, c);
      mesh.faces.push_back({{first + a, first + b, first + c}, surface});
    }
  }

  const tinygltf::Model& model_;
  std::vector<bool> is_visited_;
  std::vector<std::pair<int, Transform>> pending_;
  std::map<int, std::vector<Part>> parts_;
  LevelFile level_;
};

/// tinygltf would also try a buffer's name in the working folder, and read any device or pipe.
tinygltf::FsCallbacks files_under(std::string& folder) {
  tinygltf::FsCallbacks files{};
  files.user_data = &folder;
  files.ExpandFilePath = [](const std::string& path, void*) { return path; };
  files.FileExists = [](const std::string& path, void* base) {
    std::error_code error;
    return path.starts_with(*static_cast<std::string*>(base)) &&
           std::filesystem::is_regular_file(path, error);
  };
  files.ReadWholeFile = [](std::vector<unsigned char>* out, std::string* problem,
                           const std::string& path, void*) {
    try {
      const std::string bytes = read_file(path, kMaxLevelBytes);
      out->assign(bytes.begin(), bytes.end());
      return true;
    } catch (const InputError& error) {
      *problem = error.what();
      return false;
    }
  };
  return files;
}

tinygltf::Model parse_model(std::string_view bytes, const std::filesystem::path& path) {
  std::string folder = std::filesystem::absolute(path).parent_path().string();
  tinygltf::TinyGLTF parser;
  parser.SetFsCallbacks(files_under(folder));
  parser.SetImageLoader([](auto...) { return true; }, nullptr);

  tinygltf::Model model;
  std::string problem;
  std::string warnings;
  const auto size = static_cast<unsigned>(bytes.size());
  const auto* const binary = reinterpret_cast<const unsigned char*>(bytes.data());
  const bool is_parsed =
      is_glb(bytes)
          ? parser.LoadBinaryFromMemory(&model, &problem, &warnings, binary, size, folder)
          : parser.LoadASCIIFromString(&model, &problem, &warnings, bytes.data(), size, folder);
  if (!is_parsed) throw InputError("{}", printable(trimmed(problem)));
  return model;
}

}  // namespace

LevelFile parse_gltf(std::string_view bytes, const std::filesystem::path& path) {
  const std::string source = printable(path.string());
  preflight_gltf(bytes, source);
  try {
    return SceneReader(parse_model(bytes, path)).read();
  } catch (const InputError& error) {
    throw InputError("{}: {}", source, error.what());
  }
}

}  // namespace truearc
