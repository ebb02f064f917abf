#include "sim/load/body_table.hpp"

#include <algorithm>

#include "sim/flight/rules.hpp"
#include "sim/load/skeleton_table.hpp"
#include "sim/math/elementary.hpp"
#include "sim/text/input_error.hpp"
#include "sim/text/text.hpp"
#include "sim/world/mesh_shape.hpp"

namespace truearc {
namespace {

constexpr std::string_view kPlayerName = "player";

/// From the model's frame to the body's.
BonePose read_model_placement(const TomlTable& table) {
  for (const char* key : {"scale", "up", "turn", "clips"}) {
    if (table.has(key)) table.require("model", fmt::format("for '{}' to apply to", key));
  }
  const double scale = table.number("scale", {1e-6, 1e6}).value_or(1);
  const Quaternion yaw =
      turned(kNoRotation, {0, math::radians(table.number("turn", {-360, 360}).value_or(0)), 0});
  const bool is_z_up = table.keyword("up", {"y", "z"}) == 1;
  return {{}, turned(yaw, {math::radians(is_z_up ? -90 : 0), 0, 0}), {scale, scale, scale}};
}

std::unique_ptr<ModelFile> open_model(const TomlTable& table, const std::filesystem::path& folder) {
  const std::optional<std::string> path = table.text("model");
  try {
    return path ? std::make_unique<ModelFile>(find_file(folder, *path)) : nullptr;
  } catch (const InputError& error) {
    table.fail("model", error.what());
  }
}

/// Reads a body that has parts of its own.
class BodyReader {
 public:
  BodyReader(const TomlTable& table, const std::filesystem::path& folder,
             const MaterialTable& materials, std::vector<std::string>& warnings)
      : table_(table),
        materials_(materials),
        warnings_(warnings),
        placement_(read_model_placement(table)),
        model_(open_model(table, folder)),
        skeleton_(table, model_.get(), placement_) {}

  /// `has_eye_in_head` says where the eye is by default: in the part `head`, or at the origin.
  Body read(bool has_eye_in_head) {
    const std::vector<TomlTable> tables = table_.listed_tables("part");
    if (tables.empty())
      table_.fail("part", fmt::format("needs at least one part, as [[{}.part]]", table_.path()));
    if (tables.size() > kMaxParts) table_.fail("part", "has more than 64 parts");
    Body body;
    for (const TomlTable& part : tables) body.parts.push_back(read_part(part));
    body.eye_bone = skeleton_.bone_named_by(table_, "eye_bone");
    body.skeleton = skeleton_.finish(warnings_);
    for (std::size_t index = 0; index < tables.size(); ++index) {
      Part& part = body.parts[index];
      if (part.bone != kBodyFrame)
        part.shape = in_rest_pose(part.shape, axes_of(*body.skeleton, part.bone));
      if (!is_valid({.parts = {part}, .skeleton = body.skeleton}, materials_.materials().size())) {
        tables[index].fail("name", fmt::format("the part '{}' is over 10 km from its body's origin",
                                               printable(part.name)));
      }
    }
    place_eye(body, has_eye_in_head);
    return body;
  }

 private:
  /// A bone's origin and unit axes in the rest pose. They are left-handed under a mirror.
  static Transform axes_of(const Skeleton& skeleton, BoneId bone) {
    Transform axes = skeleton.rest_transform(bone).unscaled();
    if (skeleton.rest_transform(bone).mirrors()) axes.z = -axes.z;
    return axes;
  }

  /// A mesh is where its model has it already.
  static Shape in_rest_pose(const Shape& shape, Transform axes) {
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

  void place_eye(Body& body, bool has_eye_in_head) const {
    if (table_.has("eye") || table_.has("eye_bone")) {
      const Vec3 eye = table_.vector("eye", kMaxPartReach / 2).value_or(Vec3{});
      body.eye =
          body.eye_bone == kBodyFrame ? eye : axes_of(*body.skeleton, body.eye_bone).point(eye);
    } else if (const auto head = has_eye_in_head ? find_named(body.parts, "head") : std::nullopt) {
      const Part& part = body.parts[*head];
      body.eye = lerp(part.shape.bounds().min, part.shape.bounds().max, 0.5);
      body.eye_bone = part.bone;
    }
    if (!is_within(body.eye, kMaxPartReach))
      table_.fail("eye", "'eye' is over 10 km from the body's origin");
  }

  Part read_part(const TomlTable& table) {
    table.allow({"name", "bone", "material", "from", "to", "radius", "min", "max", "mesh"});
    table.require("name");
    Part part{.name = table.text("name").value(),
              .material = materials_.named_by(table, "material", materials_.unmatched()),
              .bone = skeleton_.bone_named_by(table, "bone")};
    if (part.name.size() > kMaxNameBytes) table.fail("name", "a name has at most 64 bytes");
    const bool is_capsule = table.has("from") || table.has("to") || table.has("radius");
    const bool is_box = table.has("min") || table.has("max");
    if (static_cast<int>(is_capsule) + static_cast<int>(is_box) +
            static_cast<int>(table.has("mesh")) !=
        1) {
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

  /// The objects of the model that a name stands for: its own, or else those under a node of that
  /// name.
  [[nodiscard]] static std::vector<bool> objects_of(const LevelFile& model, std::string& name) {
    const std::vector<std::string>& objects = model.mesh.objects;
    for (const bool is_exact : {true, false}) {
      const auto fits = [&](const std::string& other) {
        return is_exact ? other == name : lower_case(other) == lower_case(name);
      };
      std::vector<bool> chosen(objects.size());
      std::transform(objects.begin(), objects.end(), chosen.begin(), fits);
      if (const auto own = std::ranges::find_if(objects, fits); own != objects.end()) {
        name = *own;
        return chosen;
      }
      chosen = model.names.find_for_objects([&](const NodeName& node) {
        if (fits(node.text)) name = node.text;
        return fits(node.text);
      });
      if (std::ranges::count(chosen, true) > 0) return chosen;
    }
    return {};
  }

  void read_mesh_part(const TomlTable& table, Part& part) {
    if (!model_)
      table.fail("mesh", fmt::format("the part '{}' has a 'mesh', so its body needs a 'model'",
                                     printable(part.name)));
    const LevelFile* model = nullptr;
    try {
      model = &model_->meshes();
    } catch (const InputError& error) {
      table.fail("mesh", error.what());
    }
    std::string name = table.text("mesh").value();
    const std::vector<bool> chosen = objects_of(*model, name);
    if (chosen.empty()) {
      const std::vector<std::string>& known = model->mesh.objects;
      table.fail("mesh", unknown_word("mesh", name,
                                      std::vector<std::string_view>(known.begin(), known.end())));
    }
    Mesh mesh = extract_objects(model->mesh, chosen);
    if (mesh.faces.size() > kMaxPartTriangles || summarize(mesh).area == 0) {
      table.fail("mesh", fmt::format("the mesh '{}' has {} triangles, and a part must have 1 to {}",
                                     printable(name), mesh.faces.size(), kMaxPartTriangles));
    }
    const Transform placement = Transform::from_parts({}, placement_.rotation, placement_.scale);
    for (Vec3& vertex : mesh.vertices) vertex = placement.point(vertex);
    for (std::size_t index = 0; index < mesh.surfaces.size(); ++index) {
      const auto claimant = table.has("material")
                                ? std::nullopt
                                : materials_.claiming(model->surface_materials[index]);
      mesh.surfaces[index].material = claimant.value_or(part.material);
    }
    part.material = mesh.surfaces[mesh.faces[0].surface].material;
    part.shape = std::shared_ptr<const MeshShape>(std::make_shared<MeshShape>(std::move(mesh)));
    if (table.has("bone")) return;
    part.bone = skeleton_.bone_of_node(name).value_or(kBodyFrame);
    const auto is_skinned = [&](const ModelFile::Node& node) {
      return node.name == name && node.is_skinned;
    };
    if (std::ranges::none_of(model_->nodes(), is_skinned)) return;
    warnings_.push_back(
        fmt::format("the mesh '{}' is skinned, but a part is rigid and keeps its rest pose: give "
                    "its bones capsules or boxes",
                    printable(name)));
  }

  /// The faces of some objects, with every surface and only the vertices that they use.
  static Mesh extract_objects(const Mesh& whole, const std::vector<bool>& chosen) {
    Mesh mesh{.surfaces = whole.surfaces};
    std::map<std::uint32_t, std::uint32_t> renumbered;
    for (const Face& face : whole.faces) {
      if (chosen[raw(whole.surfaces[face.surface].object)])
        mesh.copy_face(whole, face, face.surface, renumbered);
    }
    return mesh;
  }

  const TomlTable& table_;
  const MaterialTable& materials_;
  std::vector<std::string>& warnings_;
  BonePose placement_;
  std::unique_ptr<ModelFile> model_;
  SkeletonTable skeleton_;
};

void read_player_limits(const TomlTable& table, Body& body) {
  PlayerLimits& limits = body.limits;
  limits.max_speed = table.number("max_speed", {0.01, 1e4});
  table.read("max_tilt", {0, 180}, limits.max_tilt);
  table.read("blend_time", {0, 60}, limits.blend_time);
  table.read("max_clip_speed", {0.01, 1e4}, limits.max_clip_speed);
  table.read("eye_slack", {0, 10}, limits.eye_slack);
  if (table.has("stances")) limits.stances.clear();
  for (const std::string& name : table.texts("stances")) {
    const std::optional<std::size_t> clip = find_named(body.clips(), name);
    if (!clip) table.fail("stances", unknown_name("clip", name, body.clips()));
    if (limits.stances.size() == kMaxStances)
      table.fail("stances", fmt::format("'stances' has more than {} clips", kMaxStances));
    limits.stances.push_back(id_at<ClipId>(*clip));
  }
}

Body read_body(const TomlTable& table, const std::filesystem::path& folder,
               const MaterialTable& materials, std::vector<std::string>& warnings) {
  table.allow({"preset",       "mass",      "obstacle", "model",      "scale",          "up",
               "turn",         "clips",     "bone",     "part",       "clip",           "eye",
               "eye_bone",     "max_speed", "max_tilt", "blend_time", "max_clip_speed", "eye_slack",
               "player_clips", "stances"});
  const bool is_player = table.name() == kPlayerName;
  const auto own_key = [&table]() -> std::optional<std::string_view> {
    for (const char* key : {"model", "scale", "up", "turn", "clips", "bone", "clip", "eye",
                            "eye_bone", "player_clips"}) {
      if (table.has(key)) return key;
    }
    return table.listed_tables("part").empty() ? std::nullopt : std::optional("part");
  }();
  const bool is_person = table.keyword("preset", {"person"}) || (is_player && !own_key);
  if (is_person && own_key)
    table.fail(*own_key, fmt::format("the preset 'person' is whole, and takes no '{}'", *own_key));
  // The player's body is measured from the eye, unless a model gives it another origin.
  Body body = is_person ? humanoid(materials.flesh())
                        : BodyReader(table, folder, materials, warnings)
                              .read(!is_player || table.has("model") || table.has("bone"));
  body.name = table.name();
  if (table.has("mass") || is_player) body.mass = table.number("mass", {1e-9, 1e12}).value_or(80);
  body.is_obstacle = table.flag("obstacle").value_or(false);
  read_player_limits(table, body);
  return body;
}

std::size_t text_bytes_of(const Body& body) {
  constexpr std::size_t kBytesPerName = 20;
  std::size_t bytes = body.name.size();
  const auto add = [&bytes](const auto& things) {
    for (const auto& thing : things) bytes += thing.name.size() + kBytesPerName;
  };
  add(body.parts);
  add(body.bones());
  add(body.joints());
  add(body.clips());
  return bytes;
}

}  // namespace

void read_bodies(const TomlTable& file, const std::filesystem::path& folder,
                 const MaterialTable& material_table, LoadedGame& loaded) {
  std::vector<TomlTable> tables = file.named_tables("body", kMaxBodies - 1);
  const auto player = std::ranges::find(tables, kPlayerName, &TomlTable::name);
  if (player == tables.end()) {
    tables.insert(tables.begin(), file.table(kPlayerName));
  } else {
    if (file.has(kPlayerName)) player->fail("", "is the same body as [player]; keep one of them");
    std::rotate(tables.begin(), player, player + 1);
  }
  std::size_t text_bytes = 0;
  for (const TomlTable& table : tables) {
    Body body = read_body(table, folder, material_table, loaded.warnings);
    text_bytes += text_bytes_of(body);
    if (text_bytes > kMaxBodyTextBytes) {
      table.fail("",
                 "takes the names of the bodies' parts, bones and clips past 256 kB; choose fewer "
                 "clips with 'clips'");
    }
    (&table == tables.data() ? loaded.game.player : loaded.game.other_bodies.emplace_back()) =
        std::move(body);
  }
}

}  // namespace truearc
