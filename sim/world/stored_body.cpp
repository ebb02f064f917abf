#include "sim/world/stored_body.hpp"

#include "sim/world/mesh_shape.hpp"

namespace truearc {

auto fields_of(MaybeConst<Capsule> auto& c) { return std::tie(c.from, c.to, c.radius); }
auto fields_of(MaybeConst<Box> auto& b) {
  return std::tie(b.extent, b.frame.x, b.frame.y, b.frame.z, b.frame.origin);
}
auto fields_of(MaybeConst<Bone> auto& b) {
  return std::tie(b.name, b.parent, b.rest.position, b.rest.rotation, b.rest.scale, b.joint, b.axis,
                  b.ratio);
}
auto fields_of(MaybeConst<Joint> auto& j) { return std::tie(j.name, j.min, j.max, j.max_rate); }
auto fields_of(MaybeConst<Curve> auto& c) {
  return std::tie(c.bone, c.property, c.interpolation, c.times, c.values);
}
auto fields_of(MaybeConst<Clip> auto& c) {
  return std::tie(c.name, c.length, c.is_for_players, c.curves);
}
auto fields_of(MaybeConst<PlayerLimits> auto& l) {
  return std::tie(l.max_speed, l.max_tilt, l.blend_time, l.max_clip_speed, l.eye_slack, l.stances);
}

namespace {

static_assert(sizeof(Vec3) == 24 && sizeof(Face) == 16, "They are stored as they lie in memory.");
using StoredSurface = std::array<std::uint32_t, 2>;

enum class ShapeKind : std::uint8_t { kCapsule, kBox, kMesh };

void write_shape(StateWriter& out, const Shape& shape) {
  if (shape.capsule() != nullptr) return out(ShapeKind::kCapsule, *shape.capsule());
  if (shape.box() != nullptr) return out(ShapeKind::kBox, *shape.box());
  out(ShapeKind::kMesh);
  write_mesh(out, shape.mesh()->mesh());
}

Shape read_shape(StateReader& in) {
  const auto kind = in.next<ShapeKind>();
  if (kind == ShapeKind::kCapsule) return in.next<Capsule>();
  if (kind == ShapeKind::kBox) return in.next<Box>();
  StateReader::require(kind == ShapeKind::kMesh, "a part has an unknown shape");
  Mesh mesh = read_mesh(in);
  const auto is_face = [&](const Face& face) {
    return std::ranges::max(face.corners) < mesh.vertices.size() &&
           face.surface < mesh.surfaces.size();
  };
  const auto is_near = [](const Vec3& vertex) { return is_within(vertex, kMaxPartReach); };
  StateReader::require(mesh.faces.size() <= kMaxPartTriangles &&
                           std::ranges::all_of(mesh.faces, is_face) &&
                           std::ranges::all_of(mesh.vertices, is_near) && summarize(mesh).area > 0,
                       "a part's mesh is out of range");
  return std::shared_ptr<const MeshShape>(std::make_shared<MeshShape>(std::move(mesh)));
}

}  // namespace

void write_mesh(StateWriter& out, const Mesh& mesh) {
  out.array(mesh.vertices);
  out.array(mesh.faces);
  out.count(mesh.surfaces.size());
  for (const auto& [object, material] : mesh.surfaces)
    out(StoredSurface{raw(object), raw(material)});
}

Mesh read_mesh(StateReader& in) {
  Mesh mesh{in.array<Vec3>(), in.array<Face>()};
  for (const auto& [object, material] : in.array<StoredSurface>()) {
    StateReader::require(material <= raw(kNoMaterial), "a surface lacks its material");
    mesh.surfaces.push_back({ObjectId{object}, id_at<MaterialId>(material)});
  }
  return mesh;
}

void write_body(StateWriter& out, const Body& body) {
  out(body.name, body.mass, body.is_obstacle, body.eye, body.eye_bone, body.limits);
  out.count(body.parts.size());
  for (const auto& [name, shape, material, bone] : body.parts) {
    out(name, material, bone);
    write_shape(out, shape);
  }
  out(body.skeleton != nullptr);
  if (body.skeleton) out(body.skeleton->bones(), body.skeleton->joints(), body.skeleton->clips());
}

Body read_body(StateReader& in, std::size_t materials) try {
  Body body;
  in(body.name, body.mass, body.is_obstacle, body.eye, body.eye_bone, body.limits);
  body.parts.resize(in.count(kMaxParts));
  for (auto& [name, shape, material, bone] : body.parts) {
    in(name, material, bone);
    shape = read_shape(in);
  }
  if (in.next<bool>()) {
    auto bones = in.next<std::vector<Bone>>();
    auto joints = in.next<std::vector<Joint>>();
    body.skeleton = std::make_shared<Skeleton>(std::move(bones), std::move(joints),
                                               in.next<std::vector<Clip>>());
  }
  StateReader::require(is_valid(body, materials), "a body is out of range");
  return body;
} catch (const std::invalid_argument& error) {
  throw BadState(error.what());
}

std::vector<std::byte> rig_bytes(const Body& body) {
  std::vector<std::byte> bytes;
  StateWriter out(bytes);
  if (body.is_obstacle) out(true);
  for (const Part& part : body.parts) {
    if (part.shape.capsule() == nullptr) write_shape(out, part.shape);
    if (body.skeleton) out(part.bone);
  }
  for (Bone bone : body.bones()) {
    bone.name.clear();
    out(bone);
  }
  for (const Joint& joint : body.joints()) out(joint.min, joint.max);
  for (const Clip& clip : body.clips()) out(clip.length, clip.curves);
  return bytes;
}

}  // namespace truearc
