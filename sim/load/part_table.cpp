#include "sim/load/part_table.hpp"

#include <algorithm>
#include <set>

#include "sim/load/clip_table.hpp"
#include "sim/load/model_shapes.hpp"
#include "sim/math/elementary.hpp"
#include "sim/text/text.hpp"
#include "sim/world/mesh_shape.hpp"

namespace truearc {
namespace {

/// From the model's frame to the body's.
BonePose read_model_placement(const TomlTable& table) {
  const double scale = table.number("scale", {1e-6, 1e6}).value_or(1);
  const Quaternion yaw =
      turned(kNoRotation, {0, math::radians(table.number("turn", {-360, 360}).value_or(0)), 0});
  const bool is_z_up = table.keyword("up", {"y", "z"}) == 1;
  return {{}, turned(yaw, {math::radians(is_z_up ? -90 : 0), 0, 0}), {scale, scale, scale}};
}

/// A bone's origin and unit axes in the rest pose. They are left-handed under a mirror.
Transform axes_of(const Skeleton& skeleton, BoneId bone) {
  Transform axes = skeleton.rest_transform(bone).unscaled();
  if (skeleton.rest_transform(bone).mirrors()) axes.z = -axes.z;
  return axes;
}

/// A mesh is where its model has it already.
Shape in_rest_pose(const Shape& shape, Transform axes) {
  if (const Capsule* capsule = shape.capsule())
    return {axes.point(capsule->from), axes.point(capsule->to), capsule->radius};
  if (shape.box() == nullptr) return shape;
  Bounds extent = shape.box()->extent;
  if (axes.mirrors()) {
    axes.z = -axes.z;
    std::tie(extent.min.z, extent.max.z) = std::pair(-extent.max.z, -extent.min.z);
  }
  return Box{extent, axes};
}

/// Whether a clip scales a bone, or one above it, by over 1% from its rest pose.
bool is_resized_by(const Clip& clip, BoneId bone, std::span<const Bone> bones) {
  const auto resizes = [&](const Curve& curve) {
    if (curve.property != Curve::Property::kScale) return false;
    BoneId at = bone;
    while (at != kBodyFrame && at != curve.bone) at = bones[raw(at)].parent;
    if (at == kBodyFrame) return false;
    const Vec3& rest = bones[raw(at)].rest.scale;
    const std::size_t stride = curve.values.size() / curve.times.size();
    for (std::size_t i = stride / 2; i < curve.values.size(); i += stride) {
      const auto& [x, y, z, unused] = curve.values[i];
      if (distance({x, y, z}, rest) > 0.01 * length(rest)) return true;
    }
    return false;
  };
  return std::ranges::any_of(clip.curves, resizes);
}

class PartReader {
 public:
  PartReader(const TomlTable& table, ModelFile* model, const MaterialTable& materials,
             std::size_t& triangles, std::vector<std::string>& warnings)
      : table_(table),
        model_(model),
        materials_(materials),
        triangles_(triangles),
        warnings_(warnings),
        bones_(table, model, read_model_placement(table)) {}

  Body read() && {
    const std::vector<TomlTable> tables = table_.listed_tables("part");
    if (tables.empty()) {
      table_.fail("part",
                  fmt::format("needs at least one part, as [[{}.part]]", printable(table_.path())));
    }
    if (tables.size() > kMaxParts) table_.fail("part", "has more than 64 parts");
    for (const TomlTable& part : tables) claim_mesh(part);
    for (const TomlTable& part : tables) body_.parts.push_back(read_part(part));
    body_.eye_bone = bones_.keep_named_by(table_, "eye_bone");
    make_skeleton();
    for (std::size_t index = 0; index < tables.size(); ++index)
      put_on_bone(body_.parts[index], tables[index]);
    place_eye();
    return std::move(body_);
  }

 private:
  void claim_mesh(const TomlTable& table) {
    const std::optional<std::string> name = table.text("mesh");
    if (!name) return;
    if (model_ == nullptr) {
      table.fail("mesh",
                 fmt::format("the mesh '{}' must come from a 'model', and the body has none",
                             printable(*name)));
    }
    try {
      if (!shapes_) shapes_ = std::make_unique<ModelShapes>(*model_);
      shapes_->claim(*name);
    } catch (const InputError& error) {
      table.fail("mesh", error.what());
    }
  }

  Part read_part(const TomlTable& table) {
    table.allow({"name", "bone", "material", "from", "to", "radius", "min", "max", "mesh"});
    table.require("name");
    Part part{.name = table.text("name").value(),
              .material = materials_.named_by(table, "material", materials_.unmatched()),
              .bone = bones_.keep_named_by(table, "bone")};
    if (part.name.size() > kMaxNameBytes) table.fail("name", "a name has at most 64 bytes");
    const bool is_capsule = table.has("from") || table.has("to") || table.has("radius");
    const bool is_box = table.has("min") || table.has("max");
    if (std::ranges::count(std::array{is_capsule, is_box, table.has("mesh")}, true) != 1) {
      table.fail("name", fmt::format("the part '{}' must be one of: a capsule, with 'from', 'to' "
                                     "and 'radius'; a box, with 'min' and 'max'; or a 'mesh'",
                                     printable(part.name)));
    }
    if (is_capsule) {
      for (const char* key : {"from", "to", "radius"}) table.require(key);
      part.shape = {table.vector("from", kMaxPartReach).value(),
                    table.vector("to", kMaxPartReach).value(),
                    table.number("radius", {1e-6, kMaxPartReach}).value()};
    } else if (is_box) {
      part.shape = Box{read_box(table, kMaxPartReach)};
    } else {
      read_mesh_part(table, part);
    }
    return part;
  }

  /// The triangles that a part's `mesh` names, in the body's frame.
  ModelShapes::Extract extract_mesh(const TomlTable& table) try {
    const std::string name = table.text("mesh").value();
    ModelShapes::Extract extract = shapes_->extract(name);
    const Transform placement = bones_.mesh_placement(extract.node);
    for (Vec3& vertex : extract.mesh.vertices) {
      vertex = placement.point(vertex);
      if (is_within(vertex, kMaxPartReach)) continue;
      throw InputError("the mesh '{}' is over 10 km from its body's origin; check 'scale'",
                       printable(name));
    }
    if (summarize(extract.mesh).area == 0)
      throw InputError("the mesh '{}' gives the part no triangle with an area", printable(name));
    triangles_ += extract.mesh.faces.size();
    if (triangles_ > kMaxBodyTriangles) {
      throw InputError("the mesh '{}' takes the game's bodies past 8 million triangles",
                       printable(name));
    }
    return extract;
  } catch (const InputError& error) {
    table.fail("mesh", error.what());
  }

  void read_mesh_part(const TomlTable& table, Part& part) {
    auto [mesh, surface_materials, node, is_skinned] = extract_mesh(table);
    std::set<std::string> unmatched;
    for (std::size_t index = 0; index < mesh.surfaces.size(); ++index) {
      const std::optional<MaterialId> material =
          table.has("material") ? part.material : materials_.claiming(surface_materials[index]);
      if (!material && !surface_materials[index].empty())
        unmatched.insert(surface_materials[index]);
      mesh.surfaces[index].material = material.value_or(materials_.unmatched());
    }
    for (const std::string& material : unmatched) {
      warnings_.push_back(
          fmt::format("the part '{}' has faces with the material '{}', which cannot be penetrated: "
                      "add a 'match', or give the part a 'material'",
                      printable(part.name), printable(material)));
    }
    if (is_skinned) {
      warnings_.push_back(
          fmt::format("the part '{}' has a skinned mesh, but a part is rigid and keeps its rest "
                      "pose: give its bones capsules or boxes",
                      printable(part.name)));
    }
    part.material = mesh.surfaces[mesh.faces[0].surface].material;
    part.shape = std::shared_ptr<const MeshShape>(std::make_shared<MeshShape>(std::move(mesh)));
    if (node && !table.has("bone")) part.bone = bones_.keep(*node, table, "mesh");
  }

  void make_skeleton() {
    std::vector<Clip> clips = read_clips(table_, model_, bones_, warnings_);
    if (bones_.bones().empty() && clips.empty()) return;
    try {
      body_.skeleton =
          std::make_shared<Skeleton>(bones_.bones(), bones_.joints(), std::move(clips));
    } catch (const std::invalid_argument& error) {
      table_.fail(table_.has("model") ? "model" : "bone", printable(error.what()));
    }
  }

  /// Takes a part from its bone's frame to the body's.
  void put_on_bone(Part& part, const TomlTable& table) {
    if (part.bone != kBodyFrame)
      part.shape = in_rest_pose(part.shape, axes_of(*body_.skeleton, part.bone));
    if (!is_valid({.parts = {part}, .skeleton = body_.skeleton}, materials_.materials().size())) {
      table.fail("name", fmt::format("the part '{}' is over 10 km from its body's origin",
                                     printable(part.name)));
    }
    if (part.shape.mesh() == nullptr) return;
    const std::span<const Clip> clips = body_.clips();
    const auto resizing = std::ranges::find_if(
        clips, [&](const Clip& clip) { return is_resized_by(clip, part.bone, body_.bones()); });
    if (resizing == clips.end()) return;
    warnings_.push_back(
        fmt::format("the clip '{}' scales the mesh of the part '{}', but a part keeps its size: "
                    "remove those keys, or leave the clip out with 'clips'",
                    printable(resizing->name), printable(part.name)));
  }

  void place_eye() {
    const bool is_player = table_.name() == kPlayerBodyName;
    // The player's parts are measured from the eye, unless a model or bones give another origin.
    const bool is_about_eye = is_player && model_ == nullptr && !table_.has("bone");
    const auto head = is_about_eye ? std::nullopt : find_named(body_.parts, "head");
    if (table_.has("eye") || table_.has("eye_bone")) {
      body_.eye = table_.vector("eye", kMaxPartReach / 2).value_or(Vec3{});
      if (body_.eye_bone != kBodyFrame)
        body_.eye = axes_of(*body_.skeleton, body_.eye_bone).point(body_.eye);
    } else if (head) {
      const Part& part = body_.parts[*head];
      body_.eye = lerp(part.shape.bounds().min, part.shape.bounds().max, 0.5);
      body_.eye_bone = part.bone;
    } else if (is_player && model_ != nullptr) {
      warnings_.emplace_back(
          "the eye is at the model's origin: give an 'eye', an 'eye_bone' or a part named 'head'");
    }
    if (!is_within(body_.eye, kMaxPartReach))
      table_.fail("eye", "'eye' is over 10 km from the body's origin");
  }

  const TomlTable& table_;
  ModelFile* model_;
  const MaterialTable& materials_;
  std::size_t& triangles_;
  std::vector<std::string>& warnings_;
  BoneTable bones_;
  std::unique_ptr<ModelShapes> shapes_;  ///< Null unless a part has a mesh.
  Body body_;
};

}  // namespace

Body read_parts(const TomlTable& table, ModelFile* model, const MaterialTable& materials,
                std::size_t& triangles, std::vector<std::string>& warnings) {
  return PartReader(table, model, materials, triangles, warnings).read();
}

}  // namespace truearc
