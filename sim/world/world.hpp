// A level: its materials, its triangles and objects, and the collision world that is built of them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/math/types.hpp"

namespace truearc {

enum class MaterialId : std::uint16_t {};
/// Stands for a material that nothing gets through.
inline constexpr MaterialId kNoMaterial{0xffff};

/// Every material's name is sent to each player as it joins.
inline constexpr std::size_t kMaxMaterials = 256;

/// One bit for each layer.
using LayerMask = std::uint32_t;
inline constexpr LayerMask kAllLayers = ~LayerMask{0};
/// In place of a layer, it has a sweep find every face, whatever that blocks.
inline constexpr LayerMask kEveryFace = 0;
/// The layer that players move in.
inline constexpr LayerMask kPlayerLayer = 1;
/// The layer of a weapon that names none.
inline constexpr LayerMask kBulletLayer = 2;

/// What goes when a face of a breakable material breaks.
enum class Breaks : std::uint8_t {
  kPiece,   ///< The faces of this material that are connected to it, within its object.
  kObject,  ///< Its whole object.
};

struct Material {
  std::string name;
  double density = 0;              ///< kg/m³.
  std::optional<double> strength;  ///< Pa. Without it, nothing gets in.
  double thickness = 0;            ///< m. Above zero, each face is a sheet and not a solid's skin.
  double ricochet_angle = 0;       ///< Degrees from the surface.
  double restitution = 1;          ///< Multiplies the weapon's.
  double friction = 1;             ///< Multiplies the weapon's.
  LayerMask blocks = kAllLayers;
  std::optional<double> breaks_at;  ///< J of energy along the struck face's normal.
  Breaks breaks = Breaks::kPiece;
  bool is_opaque = false;  ///< It hides what is behind it from players. It changes no flight.

  [[nodiscard]] bool is_sheet() const { return thickness > 0; }
  /// A medium is a solid that players can be in, such as a bush or water.
  [[nodiscard]] bool is_medium() const {
    return strength && !is_sheet() && (blocks & kPlayerLayer) == 0;
  }
};

enum class TriangleId : std::uint32_t {};

/// Its front is the side from which a, b, c run anticlockwise.
struct Triangle {
  Vec3 a;
  Vec3 b;
  Vec3 c;

  /// Points to the front, and is twice the area long.
  [[nodiscard]] Vec3 area_vector() const { return cross(b - a, c - a); }
  [[nodiscard]] double area() const { return length(area_vector()) / 2; }
  /// It has no area, so no normal, and nothing can hit it.
  [[nodiscard]] bool is_degenerate() const { return area() == 0; }

  [[nodiscard]] Vec3 normal() const {
    const Vec3 direction = area_vector();
    return direction / length(direction);
  }

  [[nodiscard]] Bounds bounds() const {
    return {lowest(lowest(a, b), c), highest(highest(a, b), c)};
  }
};

/// Doubles resolve a tenth of a nanometre out here, well under the sweeps' tolerances.
inline constexpr double kMaxCoordinate = 1e6;
inline Vec3 within_world(const Vec3& point) {
  return Bounds{{}, {}}.widened(kMaxCoordinate).nearest_to(point);
}
/// Keeps the tree's leaves within the 24 bits that its kernels have for an index.
inline constexpr std::size_t kMaxTriangles = 30'000'000;

enum class ObjectId : std::uint32_t {};

/// What a group of faces belongs to and is made of.
struct Surface {
  ObjectId object{};
  MaterialId material{};

  friend bool operator==(const Surface&, const Surface&) = default;
};

struct Face {
  std::array<std::uint32_t, 3> corners;  ///< Indices into `Mesh::vertices`.
  std::uint32_t surface;                 ///< Index into `Mesh::surfaces`.
};

inline constexpr std::size_t kMaxMovers = 4096;

/// An object that a game can move, as part of a mover. A mover has the id of one of its objects.
struct MovableObject {
  ObjectId object{};
  ObjectId mover{};
};

/// A level's triangles in world space. A triangle's id is its place in `faces`.
struct Mesh {
  std::vector<Vec3> vertices;
  std::vector<Face> faces;
  std::vector<Surface> surfaces;
  std::vector<std::string> objects;
  std::vector<ObjectId> absent;        ///< The objects that start switched off, in rising order.
  std::vector<MovableObject> movable;  ///< In rising order of object.

  /// The mover that one of the mesh's objects is part of, if any.
  [[nodiscard]] std::optional<ObjectId> mover_of(ObjectId object) const;

  [[nodiscard]] Triangle triangle(const Face& face) const {
    return {vertices[face.corners[0]], vertices[face.corners[1]], vertices[face.corners[2]]};
  }

  /// Adds an object of one material, and returns the index of its surface.
  std::uint32_t add_object(std::string name, MaterialId material);
  void add_triangle(const Triangle& triangle, std::uint32_t surface);
  /// Adds another mesh's face to a surface. `renumbered` remembers the vertices that have been
  /// copied.
  void copy_face(const Mesh& source, Face face, std::uint32_t surface,
                 std::map<std::uint32_t, std::uint32_t>& renumbered);
  /// Adds a closed box, facing outward, as an object of its own.
  void add_box(std::string name, const Bounds& box, MaterialId material);
};

struct MeshSummary {
  std::size_t triangles = 0;
  std::size_t degenerate = 0;
  Bounds bounds;
  double area = 0;
  double volume = 0;  ///< Signed, about the origin.
};

/// Throws std::invalid_argument for a bad index, or a size or coordinate beyond its limit.
/// `materials` is how many there are.
void validate(const Mesh& mesh, std::size_t materials);

MeshSummary summarize(const Mesh& mesh);

/// What can be switched or broken in a world: the mesh's own objects, and then their pieces.
///
/// A piece is a set of connected faces of one breakable material, where its object has other faces
/// too. It is an object with its own id and its whole's name, so it breaks alone.
class Objects {
 public:
  Objects() = default;
  /// `welded` is the mesh's `weld`. It may be empty if no material is breakable.
  Objects(const Mesh& mesh, std::span<const Material> materials,
          std::span<const std::uint32_t> welded);

  [[nodiscard]] std::size_t size() const { return names_.size(); }
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] const std::string& name(ObjectId object) const { return names_[raw(object)]; }
  /// The mesh's own objects of that name, without their pieces.
  [[nodiscard]] std::span<const ObjectId> named(std::string_view name) const;
  /// The pieces of all the objects of that name, in the order of their first faces.
  [[nodiscard]] std::span<const ObjectId> pieces_named(std::string_view name) const;

  /// The object that a face is switched with, given the one that the mesh has it in.
  [[nodiscard]] ObjectId of_face(TriangleId face, ObjectId whole) const {
    return of_face_.empty() ? whole : of_face_[raw(face)];
  }
  /// The mesh's object that a piece belongs to. Any other object is its own whole.
  [[nodiscard]] ObjectId whole_of(ObjectId object) const {
    return raw(object) < wholes_ ? object : whole_of_piece_[raw(object) - wholes_];
  }
  /// A whole's pieces, in the order of their first faces.
  [[nodiscard]] std::span<const ObjectId> pieces_of(ObjectId whole) const;
  /// Visits an object, and then its pieces.
  template <typename Visitor>
  void for_each_in(ObjectId object, Visitor visit) const {
    visit(object);
    for (const ObjectId piece : pieces_of(object)) visit(piece);
  }

  /// Whether a shot can take the object away.
  [[nodiscard]] bool is_breakable(ObjectId object) const { return is_breakable_[raw(object)]; }
  /// In order of id.
  [[nodiscard]] std::span<const ObjectId> breakables() const { return breakables_; }

 private:
  void split(const Mesh& mesh, std::span<const std::uint32_t> components);
  [[nodiscard]] std::span<const ObjectId> all_named(std::string_view name) const;
  void find_breakables(const Mesh& mesh, std::span<const Material> materials,
                       std::span<const std::uint32_t> welded);

  std::vector<std::string> names_;
  std::vector<ObjectId> by_name_;  ///< By name, then id.
  std::size_t wholes_ = 0;
  std::vector<ObjectId> whole_of_piece_;
  std::vector<ObjectId> pieces_;   ///< By whole, then id.
  std::vector<ObjectId> of_face_;  ///< Empty if there is no piece.
  std::vector<bool> is_breakable_;
  std::vector<ObjectId> breakables_;
};

class MeshShape;
struct Bvh;
struct Ceiling;
struct Crossing;
struct Ray;

/// In a large level a sweep waits for memory, and in a small one for arithmetic.
enum class BvhLayout : std::uint8_t {
  kBySize,
  kPacked,    ///< 16-bit coordinates: two cache lines for a node, and three for a leaf.
  kUnpacked,  ///< Floats, ready to use: four and eight.
};

/// A shell is a set of connected faces of one object, whatever their materials: one solid's skin.
enum class ShellId : std::uint32_t {};
inline constexpr ShellId kNoShell{UINT32_MAX};

/// Objects that move as one, with their faces where the level has them.
struct Mover {
  ObjectId id{};
  std::shared_ptr<const MeshShape> shape;
};

/// The collision world. Its tree holds every face but the movers'. It never changes, so any number
/// of threads may share one.
class World {
 public:
  /// A world with nothing in it.
  World();
  /// Throws std::invalid_argument for a bad index, or a size or coordinate beyond its limit.
  World(Mesh mesh, std::vector<Material> materials, BvhLayout layout = BvhLayout::kBySize);

  /// The mesh as it was given. Its objects are not split into pieces.
  [[nodiscard]] const Mesh& mesh() const { return mesh_; }
  [[nodiscard]] const Objects& objects() const { return objects_; }
  /// In order of id. One that has no face with an area is left out.
  [[nodiscard]] const std::vector<Mover>& movers() const { return movers_; }
  /// The id of the mover that an object or piece is part of, if any.
  [[nodiscard]] std::optional<ObjectId> mover_of(ObjectId object) const;
  /// The box around every face.
  [[nodiscard]] const Bounds& bounds() const { return bounds_; }
  /// The box around an object's faces, with its pieces'.
  [[nodiscard]] const Bounds& bounds(ObjectId object) const { return object_bounds_[raw(object)]; }
  [[nodiscard]] const Bvh& bvh() const { return *bvh_; }
  [[nodiscard]] const Ceiling& ceiling() const { return *ceiling_; }
  [[nodiscard]] const std::vector<Material>& materials() const { return materials_; }
  [[nodiscard]] const Material& material(MaterialId id) const {
    return id == kNoMaterial ? no_material_ : materials_[raw(id)];
  }

  [[nodiscard]] Triangle triangle(TriangleId id) const {
    return mesh_.triangle(mesh_.faces[raw(id)]);
  }
  /// A face's material, and its object, which may be a piece.
  [[nodiscard]] Surface surface(TriangleId id) const {
    const auto [whole, material] = mesh_.surfaces[mesh_.faces[raw(id)].surface];
    return {objects_.of_face(id, whole), material};
  }
  [[nodiscard]] const Material& material_of(TriangleId id) const {
    return materials_[raw(mesh_.surfaces[mesh_.faces[raw(id)].surface].material)];
  }
  [[nodiscard]] bool blocks(TriangleId id, LayerMask layer) const {
    return (material_of(id).blocks & layer) != 0 || layer == kEveryFace;
  }

  /// Shells are found only in a world that has a solid which can be penetrated.
  [[nodiscard]] ShellId shell_of(TriangleId id) const {
    return shells_.empty() ? kNoShell : ShellId{shells_[raw(id)]};
  }
  /// The box around every face of a medium. It is empty if there is none.
  [[nodiscard]] const Bounds& media_bounds() const { return media_bounds_; }
  /// The box around a shell that has a face of a medium.
  [[nodiscard]] const Bounds& medium_bounds(ShellId shell) const { return media_.at(shell); }

  [[nodiscard]] bool has_breakables() const { return !objects_.breakables().empty(); }
  /// Several objects may share a name. Their pieces are not listed, as they are switched with them.
  [[nodiscard]] std::vector<ObjectId> objects_named(std::string_view name) const {
    const auto named = objects_.named(name);
    return {named.begin(), named.end()};
  }

  /// The deciding test of one triangle, for a point (radius 0) or a sphere in `layer`.
  [[nodiscard]] std::optional<Crossing> sweep(const Ray& ray, double radius, LayerMask layer,
                                              TriangleId id, double reach = 1) const;

  /// Whether a triangle in `layer` comes within `radius` of a point.
  [[nodiscard]] bool is_near(const Vec3& point, double radius, LayerMask layer,
                             TriangleId id) const;

  /// The unit normal of a contact, facing the point or sphere whose centre is at `centre`.
  [[nodiscard]] Vec3 contact_normal(const Crossing& crossing, const Vec3& centre,
                                    double radius) const;

 private:
  void find_connected_faces();
  void measure();
  void gather_movers();

  Mesh mesh_;
  std::vector<Material> materials_;
  Material no_material_{.name = "unmatched"};
  Objects objects_;
  std::vector<Mover> movers_;
  std::vector<std::uint32_t> shells_;  ///< By face.
  Bounds bounds_;
  std::vector<Bounds> object_bounds_;
  Bounds media_bounds_;
  std::map<ShellId, Bounds> media_;
  std::shared_ptr<const Bvh> bvh_;
  std::shared_ptr<const Ceiling> ceiling_;
};

}  // namespace truearc
