#include "sim/check/level_check.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/core.h>

#include "sim/check/topology.hpp"
#include "sim/load/progress.hpp"
#include "sim/text/text.hpp"
#include "sim/world/mesh_shape.hpp"

namespace truearc {
namespace {

/// A closed mesh that faces inward and has this much space each way is taken for a room.
constexpr double kRoomSize = 2;
/// A cavity is looked for in only the largest of an object's shells.
constexpr std::size_t kMaxContainers = 256;

constexpr double kSmallestLevel = 2;
constexpr double kSmallestObject = 0.005;
/// Real levels this wide have finer triangles than this. Those in centimetres do not.
constexpr double kWideLevel = 500;
constexpr double kCoarseEdge = 10;

/// The warnings of one kind.
class Faults {
 public:
  explicit Faults(std::string_view kind) : kind_(kind) {}

  void add(std::string warning) {
    if (count_++ < kMaxListedFaults) listed_.push_back(std::move(warning));
  }
  void append_to(std::vector<std::string>& warnings) const {
    warnings.insert(warnings.end(), listed_.begin(), listed_.end());
    if (count_ == listed_.size()) return;
    warnings.push_back(fmt::format("{} more objects are {}", count_ - listed_.size(), kind_));
  }

 private:
  std::string_view kind_;
  std::vector<std::string> listed_;
  std::size_t count_ = 0;
};

std::string place_text(const Vec3& v) {
  return fmt::format("{:.6g}, {:.6g}, {:.6g}", v.x, v.y, v.z);
}

double extent_of(const Bounds& bounds) { return largest_component(bounds.max - bounds.min); }

/// What faces are to a round.
enum class Role : std::uint8_t {
  kSolid,         ///< The skin of something that it can enter, and then must leave.
  kImpenetrable,  ///< It stops there.
  kOther,         ///< A sheet, which has no inside, or a face that blocks only players.
};

Role role_of(const Material& material) {
  if (!material.strength) return Role::kImpenetrable;
  return !material.is_sheet() && (material.blocks & ~kPlayerLayer) != 0 ? Role::kSolid
                                                                        : Role::kOther;
}

/// The faces of each checked object, by role.
using FaceGroups = std::map<std::pair<ObjectId, Role>, std::vector<std::uint32_t>>;

/// `checked` is in rising order. The world gives the materials.
FaceGroups group_faces(const Mesh& mesh, std::span<const ObjectId> checked, const World& world) {
  std::vector<std::vector<std::uint32_t>*> destinations;
  FaceGroups groups;
  for (const auto& [object, material] : mesh.surfaces) {
    const bool is_checked = std::ranges::binary_search(checked, object);
    destinations.push_back(is_checked ? &groups[{object, role_of(world.material(material))}]
                                      : nullptr);
  }
  for (std::uint32_t face = 0; face < mesh.faces.size(); ++face) {
    if (auto* faces = destinations[mesh.faces[face].surface]) faces->push_back(face);
  }
  std::erase_if(groups, [](const auto& group) { return group.second.empty(); });
  return groups;
}

bool is_room(const Shell& shell) {
  const Vec3 size = shell.bounds.max - shell.bounds.min;
  return std::min({size.x, size.y, size.z}) >= kRoomSize;
}

/// The first closed shell that faces inward, and is not the cavity of one that faces outward.
const Shell* find_inside_out(std::vector<Shell>& shells, bool may_be_room) {
  std::erase_if(shells, [](const Shell& shell) { return !shell.is_closed; });
  std::ranges::stable_sort(shells, std::greater{}, &Shell::volume);
  const auto containers = std::span(shells).first(std::min(shells.size(), kMaxContainers));
  const auto found = std::ranges::find_if(shells, [&](const Shell& shell) {
    if (shell.volume > -kSeamWidth * shell.area / 2 || (may_be_room && is_room(shell)))
      return false;
    return std::ranges::none_of(containers, [&](const Shell& outer) {
      return outer.volume > -shell.volume && outer.bounds.contains(shell.bounds.min, 0) &&
             outer.bounds.contains(shell.bounds.max, 0);
    });
  });
  return found == shells.end() ? nullptr : &*found;
}

class SolidCheck {
 public:
  /// The mesh is the world's own, or that of a body's part.
  SolidCheck(const Mesh& mesh, const World& world, const FaceGroups& groups)
      : mesh_(mesh), world_(world), groups_(groups), topology_(mesh) {}

  void run(ProgressMeter meter, std::vector<std::string>& warnings) && {
    std::size_t done = 0;
    for (const auto& [key, faces] : groups_) {
      check_group(key.first, key.second, faces);
      meter.reach(done += faces.size());
    }
    for (auto& [mover, edges] : loose_) check_closure(std::move(edges));
    open_.append_to(warnings);
    inside_out_.append_to(warnings);
  }

 private:
  struct LooseEdges {
    std::vector<LooseEdge> solid;
    std::vector<LooseEdge> other;
  };

  [[nodiscard]] std::string name_of(ObjectId object) const {
    return printable(mesh_.objects[raw(object)]);
  }

  void check_group(ObjectId object, Role role, std::span<const std::uint32_t> faces) {
    const std::vector<LooseEdge> edges = topology_.loose_edges(faces);
    LooseEdges& loose = loose_[mesh_.mover_of(object)];
    std::vector<LooseEdge>& pool = role == Role::kSolid ? loose.solid : loose.other;
    pool.insert(pool.end(), edges.begin(), edges.end());
    if (role == Role::kOther) return;
    std::vector<Shell> shells = topology_.shells(faces, topology_.rims(edges));
    if (const Shell* shell = find_inside_out(shells, role == Role::kImpenetrable)) {
      inside_out_.add(fmt::format(
          "'{}' is inside out around {}, so rounds stop at its back faces: flip its normals{}",
          name_of(object), place_text(lerp(shell->bounds.min, shell->bounds.max, 0.5)),
          is_room(*shell) && &mesh_ == &world_.mesh()
              ? ", or if it is a room, list it as 'unchecked'"
              : ""));
    }
  }

  /// A solid's far side may be of any material, so a rim that other faces carry on from is no hole.
  void check_closure(LooseEdges edges) {
    const auto ends_of = [](const LooseEdge& edge) { return std::pair(edge.from, edge.to); };
    std::ranges::sort(edges.other, {}, ends_of);
    std::erase_if(edges.solid, [&](const LooseEdge& edge) {
      return std::ranges::binary_search(edges.other, std::pair(edge.to, edge.from), {}, ends_of);
    });
    std::map<ObjectId, std::vector<LooseEdge>> rims;
    for (const LooseEdge& edge : topology_.rims(std::move(edges.solid)))
      rims[edge.object].push_back(edge);
    for (const auto& [object, rim] : rims) open_.add(open_warning(object, rim));
  }

  [[nodiscard]] std::string open_warning(ObjectId object, const std::vector<LooseEdge>& rim) const {
    const std::vector<Vec3>& vertices = mesh_.vertices;
    const std::string place = place_text(lerp(vertices[rim[0].from], vertices[rim[0].to], 0.5));
    if (std::ranges::all_of(rim, [](const LooseEdge& edge) { return edge.excess % 2 == 0; })) {
      return fmt::format(
          "'{}' has faces that are flipped or doubled, as at {}, so rounds may stop inside it: "
          "merge doubles and recalculate its normals",
          name_of(object), place);
    }
    const Face& face = mesh_.faces[groups_.at({object, Role::kSolid}).front()];
    return fmt::format(
        "'{}' is open along {} edges, as at {}, so rounds may never leave its '{}': close it, or "
        "give the material a 'thickness'",
        name_of(object), rim.size(), place,
        printable(world_.material(mesh_.surfaces[face.surface].material).name));
  }

  const Mesh& mesh_;
  const World& world_;
  const FaceGroups& groups_;
  Topology topology_;
  /// By mover. Only faces that stay together can close each other's holes.
  std::map<std::optional<ObjectId>, LooseEdges> loose_;
  Faults open_{"open"};
  Faults inside_out_{"inside out"};
};

struct Sizes {
  Bounds level;
  std::map<ObjectId, Bounds> objects;
  std::size_t triangles = 0;
  std::size_t coarse_triangles = 0;
};

Sizes measure(const Mesh& mesh, const FaceGroups& groups) {
  Sizes sizes;
  for (const auto& [key, faces] : groups) {
    Bounds& bounds = sizes.objects[key.first];
    for (const std::uint32_t face : faces) {
      const auto [a, b, c] = mesh.triangle(mesh.faces[face]);
      for (const Vec3& corner : {a, b, c}) bounds.add(corner);
      const double longest = std::max({distance(a, b), distance(b, c), distance(c, a)});
      if (longest > kCoarseEdge) ++sizes.coarse_triangles;
    }
    sizes.triangles += faces.size();
    sizes.level.add(bounds);
  }
  return sizes;
}

void check_scale(const Mesh& mesh, const FaceGroups& groups, std::vector<std::string>& warnings) {
  const Sizes sizes = measure(mesh, groups);
  const auto largest = std::ranges::max_element(
      sizes.objects, {}, [](const auto& object) { return extent_of(object.second); });
  const double extent = extent_of(sizes.level);
  const auto warn = [&](std::string_view size, std::string_view fix) {
    warnings.push_back(fmt::format(
        "the mesh is suspiciously {}, at {:.6g} m across with {:.6g} m for '{}': {}", size, extent,
        extent_of(largest->second), printable(mesh.objects[raw(largest->first)]), fix));
  };
  if (extent < kSmallestLevel) return warn("small", "raise 'scale' until a unit is a metre");
  if (extent > kWideLevel && sizes.coarse_triangles > sizes.triangles / 2) {
    warn("large", "set 'scale' to 0.01 for centimetres, or 0.0254 for inches");
  }
  Faults tiny("suspiciously small");
  for (const auto& [object, bounds] : sizes.objects) {
    if (extent_of(bounds) >= kSmallestObject) continue;
    tiny.add(
        fmt::format("'{}' is suspiciously small, at {:.3g} mm: correct its scale, or 'exclude' it",
                    printable(mesh.objects[raw(object)]), extent_of(bounds) * 1000));
  }
  tiny.append_to(warnings);
}

/// Checks each mesh part as one object, named as "tank: hull".
void check_mesh_parts(const Body& body, const World& world, std::vector<std::string>& warnings) {
  for (const Part& part : body.parts) {
    if (part.shape.mesh() == nullptr) continue;
    Mesh mesh = part.shape.mesh()->mesh();
    mesh.objects = {fmt::format("{}: {}", body.name, part.name)};
    for (Surface& surface : mesh.surfaces) surface.object = {};
    const FaceGroups groups = group_faces(mesh, std::array{ObjectId{}}, world);
    SolidCheck(mesh, world, groups).run({{}, "", mesh.faces.size(), kLongLoadTriangles}, warnings);
  }
}

std::vector<std::string> check_world(const LoadedGame& loaded, const Progress& progress) {
  const World& world = loaded.game.world;
  if (world.mesh().faces.empty()) return {"the world is empty: give [world] a mesh or a box"};
  const FaceGroups groups = group_faces(world.mesh(), loaded.checked_objects, world);
  if (groups.empty()) return {};

  std::size_t triangles = 0;
  for (const auto& [key, faces] : groups) triangles += faces.size();
  ProgressMeter meter(progress, "checking the level", triangles, kLongLoadTriangles);
  meter.reach(0);
  std::vector<std::string> warnings;
  check_scale(world.mesh(), groups, warnings);
  SolidCheck(world.mesh(), world, groups).run(std::move(meter), warnings);
  return warnings;
}

}  // namespace

std::vector<std::string> check_level(const LoadedGame& loaded, const Progress& progress) {
  std::vector<std::string> warnings = check_world(loaded, progress);
  for (const Body& body : loaded.game.bodies()) check_mesh_parts(body, loaded.game.world, warnings);
  return warnings;
}

}  // namespace truearc
