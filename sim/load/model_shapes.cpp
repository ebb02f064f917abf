#include "sim/load/model_shapes.hpp"

#include <algorithm>

#include "sim/text/text.hpp"

namespace truearc {

ModelShapes::ModelShapes(ModelFile& model)
    : model_(model),
      scene_(model.meshes()),
      has_own_mesh_(scene_.names.size()),
      has_any_mesh_(scene_.names.size()),
      is_claimed_(scene_.names.size()) {
  for (std::size_t object = 0; object < scene_.mesh.objects.size(); ++object) {
    std::optional<std::uint32_t> at = scene_.names.node_of(object);
    has_own_mesh_[*at] = has_own_mesh_[holder_of(object)] = true;
    for (; at && !has_any_mesh_[*at]; at = scene_.names.parent_of(*at)) has_any_mesh_[*at] = true;
  }
}

// gltfpack moves a node's mesh to a nameless child.
std::uint32_t ModelShapes::holder_of(std::size_t object) const {
  const std::uint32_t node = scene_.names.node_of(object);
  const bool is_named =
      scene_.gltf_nodes.empty() || model_.nodes()[scene_.gltf_nodes[node]].is_named;
  return is_named ? node : scene_.names.parent_of(node).value_or(node);
}

/// How well a name fits a node, or 0. Its case counts first, and then a mesh of the node's own.
int ModelShapes::rank_of(std::uint32_t node, std::string_view name) const {
  if (!has_any_mesh_[node]) return 0;
  int rank = 0;
  for (const std::string_view own : scene_.names.name_of(node).names()) {
    if (own.size() != name.size() || lower_case(own) != lower_case(name)) continue;
    rank = std::max(rank, 1 + (own == name ? 2 : 0) + (has_own_mesh_[node] ? 1 : 0));
  }
  return rank;
}

void ModelShapes::claim(const std::string& name) {
  std::vector<std::uint32_t> best;
  int best_rank = 1;
  std::vector<std::string_view> known;
  for (std::uint32_t node = 0; node < scene_.names.size(); ++node) {
    if (has_any_mesh_[node]) known.emplace_back(scene_.names.name_of(node).text);
    const int rank = rank_of(node, name);
    if (rank > best_rank) best.clear();
    if (rank >= best_rank) best.push_back(node);
    best_rank = std::max(best_rank, rank);
  }
  if (best.empty() && !model_.nodes_like(name).empty()) {
    throw InputError("the node '{}' has no mesh at or below it in the model's scene",
                     printable(name));
  }
  if (best.empty()) throw InputError("{}", unknown_word("mesh", name, known));
  // An OBJ file may come back to an object. Two glTF nodes can move apart, and a part cannot.
  if (best.size() > 1 && !scene_.gltf_nodes.empty()) {
    throw InputError("{} nodes with meshes are named '{}'; give each a name of its own",
                     best.size(), printable(name));
  }
  for (const std::uint32_t node : best) is_claimed_[node] = true;
  claims_[name] = std::move(best);
}

std::vector<bool> ModelShapes::choose_objects(std::span<const std::uint32_t> named) const {
  std::vector<bool> is_inside(scene_.names.size());
  for (const std::uint32_t node : named) is_inside[node] = true;
  const bool is_group = !has_own_mesh_[named.front()];
  for (std::uint32_t node = 0; is_group && node < is_inside.size(); ++node) {
    const std::optional<std::uint32_t> parent = scene_.names.parent_of(node);
    if (parent && is_inside[*parent] && !is_claimed_[node]) is_inside[node] = true;
  }
  std::vector<bool> is_chosen(scene_.mesh.objects.size());
  for (std::size_t object = 0; object < is_chosen.size(); ++object) {
    const std::uint32_t node = scene_.names.node_of(object);
    is_chosen[object] = is_inside[node] || (is_inside[holder_of(object)] && !is_claimed_[node]);
  }
  return is_chosen;
}

// Surfaces and objects are numbered afresh, so that the rest of the model is no part of a game's
// fingerprint.
ModelShapes::Extract ModelShapes::extract(const std::string& name) const {
  const std::vector<std::uint32_t>& named = claims_.at(name);
  const std::vector<bool> is_chosen = choose_objects(named);
  const Mesh& whole = scene_.mesh;
  Extract shape;
  if (!scene_.gltf_nodes.empty()) shape.node = scene_.gltf_nodes[named.front()];
  std::map<ObjectId, ObjectId> objects;
  std::vector<std::optional<std::uint32_t>> surfaces(whole.surfaces.size());
  for (std::size_t index = 0; index < surfaces.size(); ++index) {
    const ObjectId object = whole.surfaces[index].object;
    if (!is_chosen[raw(object)]) continue;
    surfaces[index] = static_cast<std::uint32_t>(shape.mesh.surfaces.size());
    shape.mesh.surfaces.push_back(
        {objects.try_emplace(object, id_at<ObjectId>(objects.size())).first->second});
    shape.surface_materials.push_back(scene_.surface_materials[index]);
    shape.is_skinned =
        shape.is_skinned ||
        (shape.node &&
         model_.nodes()[scene_.gltf_nodes[scene_.names.node_of(raw(object))]].is_skinned);
  }
  std::map<std::uint32_t, std::uint32_t> vertices;
  for (const Face& face : whole.faces) {
    const std::optional<std::uint32_t> surface = surfaces[face.surface];
    if (!surface) continue;
    if (shape.mesh.faces.size() == kMaxPartTriangles) {
      throw InputError("the mesh '{}' has over a million triangles; give the part a simpler one",
                       printable(name));
    }
    shape.mesh.copy_face(whole, face, *surface, vertices);
  }
  return shape;
}

}  // namespace truearc
