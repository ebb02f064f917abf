#include <algorithm>
#include <map>
#include <utility>

#include <tiny_gltf.h>

#include "sim/load/drawn_meshes.hpp"
#include "sim/load/gltf_collider_mesh.hpp"
#include "sim/load/level_file.hpp"
#include "sim/text/text.hpp"

namespace truearc {
namespace {

/// Puts the triangles of each of a scene's meshes into world space, as one object, and then those
/// of each collider. It counts them all first, so that a level beyond the limits is refused before
/// anything is unpacked.
class SceneReader {
 public:
  SceneReader(GltfFile& file, LevelOptions options)
      : file_(file),
        model_(file.model()),
        options_(std::move(options)),
        primitives_(file),
        hierarchy_(model_),
        deformer_(file, primitives_, hierarchy_),
        mesher_(model_, primitives_, hierarchy_, deformer_),
        is_visited_(model_.nodes.size()) {}

  LevelFile read(std::string_view source) && {
    survey();
    options_.filter.warn_of_unused(level_.warnings);
    level_.mesh.faces.reserve(triangles_);
    ProgressMeter meter(options_.progress, fmt::format("reading {}", source), triangles_,
                        kLongLoadTriangles);
    for (const Visit& kept : kept_) in_node(kept.node, [&] { add_mesh(kept, meter); });
    for (const KeptCollider& kept : colliders_) {
      in_node(kept.visit.node, [&] { add_collider(kept.visit, kept.collider); });
    }
    if (!has_geometry_) level_.why_empty = describe_empty_scene();
    return std::move(level_);
  }

 private:
  /// A node, with what it takes from its ancestors.
  struct Visit {
    int node;
    Transform transform;
    NameFilter::Choice choice;
    bool is_collision;  ///< By the naming rules of the filter's engine.
    bool is_hidden;
    std::optional<std::uint32_t> name;  ///< Its place in the level's NameTree.
    std::optional<int> body;            ///< Its nearest ancestor with a physics extension.
  };

  struct KeptCollider {
    Visit visit;
    GltfCollider collider;
  };

  /// A mesh's primitives that have triangles. `parts` is filled for its first user, and freed
  /// after its last.
  struct SharedMesh {
    std::vector<const tinygltf::Primitive*> primitives;
    std::size_t triangles = 0;
    std::size_t users = 0;
    std::vector<MeshPart> parts;
  };

  template <typename Action>
  void in_node(int index, Action action) const {
    const tinygltf::Node& node = gltf_item(model_.nodes, index, "node");
    try {
      action();
    } catch (const InputError& error) {
      throw InputError("node {} '{}': {}", index, printable(node.name), error.what());
    }
  }

  [[nodiscard]] std::string name_of(int node) const {
    const std::string& name = model_.nodes[node].name;
    return name.empty() ? fmt::format("node{}", node) : name;
  }

  [[nodiscard]] int scene() const { return std::max(model_.defaultScene, 0); }

  /// The default scene's, or with no scene at all, every node that has no parent.
  [[nodiscard]] std::vector<int> roots() const {
    if (!model_.scenes.empty() || model_.defaultScene >= 0) {
      return gltf_item(model_.scenes, scene(), "scene").nodes;
    }
    std::vector<int> nodes;
    for (int node = 0; node < std::ssize(model_.nodes); ++node) {
      if (hierarchy_.parent(node) < 0) nodes.push_back(node);
    }
    return nodes;
  }

  [[nodiscard]] std::string describe_empty_scene() const {
    if (model_.scenes.empty()) return "at all";
    const std::string& name = model_.scenes[scene()].name;
    return fmt::format(
        "in its {} scene, {}{}; export with the level's scene active, and nothing deselected",
        model_.defaultScene < 0 ? "first" : "default", scene(),
        name.empty() ? "" : fmt::format(" '{}'", printable(name)));
  }

  void push_nodes(const std::vector<int>& nodes, Visit parent) {
    std::for_each(nodes.rbegin(), nodes.rend(), [&](int node) {
      parent.node = node;
      pending_.push_back(parent);
    });
  }

  void survey() {
    if (model_.scenes.size() > 1 && model_.defaultScene < 0) {
      level_.warnings.emplace_back(
          "the level has several scenes and no default, so the first is read: export only one");
    }
    push_nodes(roots(), {});
    while (!pending_.empty()) {
      const Visit next = pending_.back();
      pending_.pop_back();
      in_node(next.node, [&] { visit(next); });
    }
    // With no scene, only a cycle can keep a node from every root.
    const auto missed = std::find(is_visited_.begin(), is_visited_.end(), false);
    if (!model_.scenes.empty() || missed == is_visited_.end()) return;
    in_node(static_cast<int>(missed - is_visited_.begin()),
            [] { throw InputError("it is in or below a cycle of nodes"); });
  }

  /// Takes a node with its parent's values.
  void visit(Visit current) {
    if (is_visited_[current.node]) throw InputError("it has two parents, or is its own ancestor");
    is_visited_[current.node] = true;
    const tinygltf::Node& node = model_.nodes[current.node];
    NodeName name{name_of(current.node)};
    current.transform = current.transform.after(local_transform(node));
    current.choice = options_.filter.choose(name, current.choice);
    // A mark is for one node, but gltfpack moves a node's mesh to a nameless child.
    if (!node.name.empty()) current.is_collision = options_.filter.is_collision(name);
    current.is_hidden = current.is_hidden || is_hidden(node);
    current.name = level_.names.add_node(std::move(name), current.name);
    level_.gltf_nodes.push_back(static_cast<std::size_t>(current.node));
    level_.node_origins.push_back(current.transform.origin);
    Visit inherited = current;
    if (is_physics_node(node)) inherited.body = current.node;
    push_nodes(node.children, inherited);
    if (node.mesh >= 0) survey_mesh(current);
    if (options_.has_corrections) survey_collider(current);
  }

  [[nodiscard]] bool has_collision_name(int mesh) const {
    const std::optional<Engine>& engine = options_.filter.collision;
    return engine && mesh < std::ssize(model_.meshes) &&
           is_collision_mesh(*engine, model_.meshes[mesh].name);
  }

  void survey_mesh(const Visit& current) {
    const tinygltf::Node& node = model_.nodes[current.node];
    const bool is_collision = current.is_collision || has_collision_name(node.mesh);
    if (!options_.filter.keeps(current.choice, is_collision)) {
      has_geometry_ = true;
      return;
    }
    SharedMesh& mesh = shared_mesh(node.mesh);
    has_geometry_ = has_geometry_ || mesh.triangles > 0;
    ++mesh.users;
    // Neither factor is above 90 million, so the product cannot wrap.
    triangles_ +=
        std::min(mesh.triangles, kMaxLevelVertices) * Instances(node, file_, primitives_).size();
    surfaces_ += mesh.primitives.size();
    check_limits(std::max(triangles_, mesh.triangles), surfaces_);
    kept_.push_back(current);
  }

  void survey_collider(const Visit& current) {
    if (!is_physics_node(model_.nodes[current.node])) return;
    has_geometry_ = true;
    if (!options_.filter.keeps(current.choice, true)) return;
    std::optional<GltfCollider> collider = read_collider(model_, hierarchy_, current.node);
    if (!collider) return;
    if (collider->unknown_type) {
      level_.warnings.push_back(fmt::format(
          "'{}' has a collider of the unknown shape '{}', which is left out: give it a box, "
          "sphere, capsule, cylinder or mesh",
          printable(name_of(current.node)), printable(*collider->unknown_type)));
      return;
    }
    // Those that were fitted to a mesh will be left out, so colliders are first counted on their
    // own.
    collider_triangles_ += mesher_.count_triangles(*collider);
    check_limits(collider_triangles_, 0);
    colliders_.push_back({current, std::move(*collider)});
  }

  void check_limits(std::size_t triangles, std::size_t surfaces) const {
    if (triangles > options_.max_triangles) {
      throw InputError("it takes the level past {} triangles; leave detail out with 'exclude'",
                       options_.max_triangles);
    }
    if (surfaces > kMaxLevelSurfaces) {
      throw InputError("it takes the level past {} primitives", kMaxLevelSurfaces);
    }
  }

  SharedMesh& shared_mesh(int index) {
    const auto [entry, is_new] = meshes_.try_emplace(index);
    SharedMesh& mesh = entry->second;
    if (!is_new) return mesh;
    for (const auto& primitive : gltf_item(model_.meshes, index, "mesh").primitives) {
      const std::size_t triangles = primitives_.count_triangles(primitive);
      if (triangles > 0) mesh.primitives.push_back(&primitive);
      mesh.triangles += triangles;
    }
    return mesh;
  }

  void begin_object(const Visit& kept) {
    if (kept.is_hidden) level_.mesh.absent.push_back(id_at<ObjectId>(level_.mesh.objects.size()));
    level_.mesh.objects.push_back(name_of(kept.node));
    level_.names.add_object(kept.name.value());
  }

  void add_mesh(const Visit& kept, ProgressMeter& meter) {
    const tinygltf::Node& node = model_.nodes[kept.node];
    const Instances instances(node, file_, primitives_);
    const bool is_deformed = options_.has_corrections && deformer_.deforms(node);
    level_.is_corrected = level_.is_corrected || is_deformed;
    SharedMesh& mesh = shared_mesh(node.mesh);
    const std::size_t first_face = level_.mesh.faces.size();
    begin_object(kept);
    for (std::size_t index = 0; index < mesh.primitives.size() && instances.size() > 0; ++index) {
      meter.reach(level_.mesh.faces.size());
      const tinygltf::Primitive& primitive = *mesh.primitives[index];
      if (index == mesh.parts.size()) mesh.parts.push_back(primitives_.read(primitive));
      if (is_deformed) {
        add_instances(deformer_.deform(node, primitive, mesh.parts[index]),
                      Deformer::is_skinned(node, primitive) ? Transform{} : kept.transform,
                      instances, meter);
      } else {
        add_instances(mesh.parts[index], kept.transform, instances, meter);
      }
    }
    if (--mesh.users == 0) mesh.parts.clear();
    if (colliders_.empty()) return;
    const Extent extent(level_.mesh, std::span(level_.mesh.faces).subspan(first_face));
    std::vector owners{kept.node};
    if (kept.body) owners.push_back(*kept.body);
    (kept.is_hidden ? hidden_ : shown_).add(extent, owners);
  }

  void add_instances(const MeshPart& part, const Transform& transform, const Instances& instances,
                     ProgressMeter& meter) {
    const std::uint32_t surface = level_.add_surface(part.material);
    for (std::size_t i = 0; i < instances.size(); ++i) {
      add_part(part, transform.after(instances.at(i)), surface, level_.mesh);
      meter.reach(level_.mesh.faces.size());
    }
  }

  /// Whether a collider was fitted to a mesh that is read. Its mesh may be on its own node or its
  /// parent, anywhere in its body, or as Godot makes them, on its body's parent.
  [[nodiscard]] bool is_drawn(const Visit& kept, const Extent& collider) const {
    std::vector owners{kept.node, hierarchy_.parent(kept.node)};
    if (kept.body) {
      owners.push_back(*kept.body);
      const int above = hierarchy_.parent(*kept.body);
      if (above >= 0 && !is_physics_node(model_.nodes[above])) owners.push_back(above);
    }
    // A hidden mesh is switched off, so it cannot stand for a collider that is not.
    return shown_.has_mesh_for(collider, owners) ||
           (kept.is_hidden && hidden_.has_mesh_for(collider, owners));
  }

  /// A collider that was fitted to a mesh is left out. Together they would be one wall twice, and
  /// the mesh has the materials and the shape that players see.
  void add_collider(const Visit& kept, const GltfCollider& collider) {
    const std::vector<MeshPart> parts = mesher_.read(kept.node, collider);
    Mesh whole;
    for (const MeshPart& part : parts) add_part(part, {}, 0, whole);
    if (whole.faces.empty() || is_drawn(kept, {whole, whole.faces})) return;
    check_limits(level_.mesh.faces.size() + whole.faces.size(),
                 level_.mesh.surfaces.size() + parts.size());
    begin_object(kept);
    for (const MeshPart& part : parts) {
      add_part(part, {}, level_.add_surface(part.material), level_.mesh);
    }
    level_.is_corrected = true;
  }

  GltfFile& file_;
  const tinygltf::Model& model_;
  LevelOptions options_;
  PrimitiveReader primitives_;
  NodeHierarchy hierarchy_;
  Deformer deformer_;
  ColliderMesher mesher_;
  std::vector<bool> is_visited_;
  std::vector<Visit> pending_;
  std::vector<Visit> kept_;
  std::vector<KeptCollider> colliders_;
  std::map<int, SharedMesh> meshes_;
  DrawnMeshes shown_;
  DrawnMeshes hidden_;
  bool has_geometry_ = false;  ///< In the scene, whether the filter keeps it or not.
  std::size_t triangles_ = 0;
  std::size_t collider_triangles_ = 0;
  std::size_t surfaces_ = 0;
  LevelFile level_;
};

}  // namespace

LevelFile read_gltf_scene(GltfFile& file, std::string_view source,
                          const LevelOptions& options) try {
  return SceneReader(file, options).read(source);
} catch (const InputError& error) {
  throw InputError("{}: {}", source, error.what());
}

LevelFile parse_gltf(std::string_view bytes, const std::filesystem::path& path,
                     const LevelOptions& options) {
  const std::string source = printable(path.string());
  try {
    GltfFile file(bytes, path.parent_path(), options.buffer_files);
    return SceneReader(file, options).read(source);
  } catch (const InputError& error) {
    throw InputError("{}: {}", source, error.what());
  }
}

}  // namespace truearc
