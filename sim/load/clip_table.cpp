#include "sim/load/clip_table.hpp"

#include <algorithm>
#include <set>

#include "sim/load/material_table.hpp"
#include "sim/text/text.hpp"

namespace truearc {
namespace {

std::vector<Clip> read_model_clips(const TomlTable& body, ModelFile* model, const BoneTable& bones,
                                   std::vector<std::string>& warnings) {
  GltfAnimations* animations = model == nullptr ? nullptr : model->animations();
  Patterns wanted = read_patterns(body, "clips");
  std::vector<std::size_t> chosen;
  std::map<std::string_view, std::size_t> uses;
  for (std::size_t index = 0; animations != nullptr && index < animations->size(); ++index) {
    const std::string& name = animations->name(index);
    if (body.has("clips") && !wanted.match({name})) continue;
    check_name_length(body, "model", "clip", name);
    if (chosen.size() == kMaxClips) {
      body.fail("model", fmt::format("the animation '{}' takes the body past {} clips; choose "
                                     "fewer with 'clips'",
                                     printable(name), kMaxClips));
    }
    chosen.push_back(index);
    if (++uses[name] != 2) continue;
    warnings.push_back(fmt::format(
        "several animations are named '{}', and the name means the first: give each its own",
        printable(name)));
  }
  wanted.warn_of_unused("clips", warnings, "the model's animations");

  std::vector<Clip> clips;
  std::size_t keys = 0;
  const auto bone_of = [&bones](std::size_t node) { return bones.bone_of(node); };
  try {
    for (const std::size_t index : chosen) clips.push_back(animations->read(index, bone_of, keys));
  } catch (const InputError& error) {
    body.fail("model", fmt::format("{}: {}", model->source(), error.what()));
  }
  return clips;
}

Clip read_still_clip(const TomlTable& table, const BoneTable& bones) {
  using enum Curve::Property;
  Clip clip{table.name()};
  std::set<BoneId> placed;
  for (const std::string& name : table.keys()) {
    const BoneId bone = bones.bone_of_key(table, name);
    const TomlTable pose = table.table(name);
    pose.allow({"position", "rotation"});
    const std::optional<Vec3> at = pose.vector("position", kMaxPartReach);
    const std::optional<Quaternion> rotation = read_rotation(pose);
    if (bone == kBodyFrame) continue;
    if (!placed.insert(bone).second) {
      table.fail(name, fmt::format("the bone '{}' is listed twice",
                                   printable(bones.bones()[raw(bone)].name)));
    }
    if (at) clip.curves.push_back({bone, kPosition, {}, {0}, {{at->x, at->y, at->z, 0}}});
    if (rotation) clip.curves.push_back({bone, kRotation, {}, {0}, {*rotation}});
  }
  return clip;
}

}  // namespace

std::vector<Clip> read_clips(const TomlTable& body, ModelFile* model, const BoneTable& bones,
                             std::vector<std::string>& warnings) {
  std::vector<Clip> clips = read_model_clips(body, model, bones, warnings);
  for (const TomlTable& table : body.named_tables("clip", kMaxClips)) {
    if (std::ranges::count(clips, table.name(), &Clip::name) > 0)
      table.fail("", "has the name of one of the model's clips; leave that out with 'clips'");
    if (clips.size() == kMaxClips)
      table.fail("", fmt::format("takes the body past {} clips", kMaxClips));
    clips.push_back(read_still_clip(table, bones));
  }
  Patterns for_players = read_patterns(body, "player_clips");
  for (Clip& clip : clips)
    clip.is_for_players = !body.has("player_clips") || for_players.match({clip.name});
  for_players.warn_of_unused("player_clips", warnings, "the body's clips");
  return clips;
}

}  // namespace truearc
