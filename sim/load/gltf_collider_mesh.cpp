#include "sim/load/gltf_collider_mesh.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <tiny_gltf.h>

#include "sim/load/level_file.hpp"
#include "sim/text/input_error.hpp"
#include "sim/world/convex_hull.hpp"

namespace truearc {
namespace {

/// Flat parts have no hull, and stay as they are.
void replace_by_hull(std::vector<MeshPart>& parts) try {
  std::vector<Vec3> points;
  for (const MeshPart& part : parts) {
    points.insert(points.end(), part.vertices.begin(), part.vertices.end());
  }
  if (auto hull = convex_hull(points))
    parts = {{std::move(hull->vertices), std::move(hull->triangles), parts.front().material}};
} catch (const std::invalid_argument& error) {
  throw InputError("{}", error.what());
}

std::string first_material(const tinygltf::Model& model, int mesh) {
  if (mesh < 0) return "";
  const auto& primitives = gltf_item(model.meshes, mesh, "mesh").primitives;
  if (primitives.empty() || primitives.front().material < 0) return "";
  return gltf_item(model.materials, primitives.front().material, "material").name;
}

}  // namespace

std::size_t ColliderMesher::count_triangles(const GltfCollider& collider) {
  std::size_t triangles = collider.shape ? collider.shape->triangles.size() : 0;
  for (const Source& source : sources_of(collider)) {
    triangles += primitives_.count_triangles(*source.primitive);
  }
  return triangles;
}

std::vector<MeshPart> ColliderMesher::read(int node, const GltfCollider& collider) {
  const Transform& to_world = hierarchy_.world_transform(node);
  std::vector<MeshPart> parts;
  if (collider.shape) parts.push_back(transformed(*collider.shape, to_world));
  for (const Source& source : sources_of(collider)) parts.push_back(read_source(source, to_world));
  if (collider.is_convex) replace_by_hull(parts);
  for (MeshPart& part : parts) {
    if (part.material.empty()) part.material = first_material(model_, drawn_mesh(node));
  }
  return parts;
}

MeshPart ColliderMesher::read_source(const Source& source, const Transform& to_world) {
  MeshPart part = primitives_.read(*source.primitive);
  if (source.node != nullptr) {
    part = deformer_.deform(*source.node, *source.primitive, std::move(part));
    if (Deformer::is_skinned(*source.node, *source.primitive)) return part;
  }
  return transformed(std::move(part), to_world.after(source.transform));
}

/// The collider's node stands in for the node that it names, so that one's transform is not used.
std::vector<ColliderMesher::Source> ColliderMesher::sources_of(const GltfCollider& collider) {
  std::vector<Source> sources;
  if (collider.mesh) add_sources(*collider.mesh, nullptr, {}, sources);
  if (!collider.node) return sources;
  std::set<int> visited;
  std::vector<std::pair<int, Transform>> pending{{*collider.node, {}}};
  while (!pending.empty()) {
    const auto [index, transform] = pending.back();
    pending.pop_back();
    count_step();
    if (!visited.insert(index).second) {
      throw InputError("its collider's node {} has two parents, or is its own ancestor", index);
    }
    const tinygltf::Node& node = gltf_item(model_.nodes, index, "node");
    if (node.mesh >= 0) add_sources(node.mesh, &node, transform, sources);
    for (const int child : node.children) {
      pending.emplace_back(
          child, transform.after(local_transform(gltf_item(model_.nodes, child, "node"))));
    }
  }
  return sources;
}

void ColliderMesher::add_sources(int mesh, const tinygltf::Node* node, const Transform& transform,
                                 std::vector<Source>& sources) {
  for (const tinygltf::Primitive& primitive : gltf_item(model_.meshes, mesh, "mesh").primitives) {
    count_step();
    if (primitives_.count_triangles(primitive) > 0)
      sources.push_back({&primitive, node, transform});
  }
}

/// Each node and primitive is met twice: once to count it, and once to read it.
void ColliderMesher::count_step() {
  if (++steps_ <= 2 * kMaxLevelSurfaces) return;
  throw InputError("it takes the colliders past {} nodes and primitives", kMaxLevelSurfaces);
}

/// The node's own mesh, or its parent's, or that of the body that its parent is. -1 for none.
int ColliderMesher::drawn_mesh(int node) {
  const int parent = hierarchy_.parent(node);
  if (model_.nodes[node].mesh >= 0 || parent < 0) return model_.nodes[node].mesh;
  if (model_.nodes[parent].mesh >= 0 || !is_physics_node(model_.nodes[parent])) {
    return model_.nodes[parent].mesh;
  }
  if (!body_meshes_.contains(parent)) body_meshes_[parent] = drawn_mesh_of_body(parent);
  return body_meshes_[parent];
}

/// Godot's bodies have their mesh as a child, or as their parent. Among several, none is chosen.
int ColliderMesher::drawn_mesh_of_body(int body) {
  std::set<int> meshes;
  for (const int child : model_.nodes[body].children) {
    meshes.insert(gltf_item(model_.nodes, child, "node").mesh);
  }
  meshes.erase(-1);
  if (!meshes.empty()) return meshes.size() == 1 ? *meshes.begin() : -1;
  const int parent = hierarchy_.parent(body);
  return parent < 0 ? -1 : model_.nodes[parent].mesh;
}

}  // namespace truearc
