#include "bindings/c/bodies.hpp"

#include "bindings/c/shots.hpp"

namespace truearc::capi {
namespace {

static_assert(TRUEARC_MAX_PARTS == kMaxParts && TRUEARC_MAX_JOINTS == kMaxJoints);
static_assert(TRUEARC_PLAYER_BODY == raw(kPlayerBody));

// In metres, as in a game file.
constexpr double kLeastPartSize = 1e-6;

MaterialId part_material(std::uint32_t material, const World& world) {
  if (material == TRUEARC_NONE) return kNoMaterial;
  if (material >= world.materials().size())
    fail(TRUEARC_NOT_FOUND, "there is no material " + std::to_string(material));
  return id_at<MaterialId>(material);
}

Shape checked_shape(const truearc_part& part) {
  return {checked_vector("from", part.from, kMaxPartReach),
          checked_vector("to", part.to, kMaxPartReach),
          in_range("radius", part.radius, kLeastPartSize, kMaxPartReach)};
}

Shape checked_shape(const truearc_box& box) {
  const Vec3 half = from_c(box.half_size);
  for (int axis = 0; axis < 3; ++axis)
    in_range("half_size", half[axis], kLeastPartSize, kMaxPartReach);
  const Quaternion rotation =
      is_zero(box.rotation) ? kNoRotation : normalized(checked_rotation(box.rotation));
  const Box ours{
      {-half, half},
      Transform::from_parts(checked_vector("centre", box.centre, kMaxPartReach), rotation)};
  require(
      is_within(ours.bounds().min, kMaxPartReach) && is_within(ours.bounds().max, kMaxPartReach),
      "a box must lie within 10 km of its target's origin");
  return ours;
}

Body own_body(const World& world, const truearc_target& target) {
  require(target.body == TRUEARC_PLAYER_BODY,
          "a target has a 'body', or 'parts' and 'boxes', not both");
  in_range("part_count", target.part_count, 0, kMaxParts);
  in_range("box_count", target.box_count, 0, static_cast<double>(kMaxParts - target.part_count));
  Body body;
  if (target.mass != 0) body.mass = in_range("mass", target.mass, 1e-9, 1e12);
  const auto add_each = [&](const auto& parts) {
    for (const auto& part : parts)
      body.parts.push_back({{}, checked_shape(part), part_material(part.material, world)});
  };
  add_each(span_of(target.parts, target.part_count, "parts"));
  add_each(span_of(target.boxes, target.box_count, "boxes"));
  return body;
}

ClipId checked_clip(std::string_view name, std::uint32_t clip) {
  if (clip == TRUEARC_NONE) return kRestPose;
  in_range(name, clip, 0, kMaxClips - 1);
  return id_at<ClipId>(clip);
}

std::uint32_t clip_to_c(ClipId clip) { return clip == kRestPose ? TRUEARC_NONE : raw(clip); }

truearc_part_pose part_to_c(const Part& part, const Transform& pose) {
  const Box* box = part.shape.box();
  const Bounds extent = box == nullptr ? part.shape.bounds() : box->extent;
  const Transform frame = box == nullptr ? pose : pose.after(box->frame);
  truearc_part_pose c{.shape = box == nullptr ? TRUEARC_SHAPE_MESH : TRUEARC_SHAPE_BOX,
                      .material = to_c(part.material),
                      .centre = to_c(frame.point(lerp(extent.min, extent.max, 0.5))),
                      .half_size = to_c((extent.max - extent.min) / 2)};
  std::ranges::copy(frame.rotation(), c.rotation);
  if (const Capsule* capsule = part.shape.capsule()) {
    c.shape = TRUEARC_SHAPE_CAPSULE;
    c.from = to_c(pose.point(capsule->from));
    c.to = to_c(pose.point(capsule->to));
    c.radius = capsule->radius;
  }
  return c;
}

}  // namespace

Quaternion checked_rotation(RotationNumbers rotation) {
  const Quaternion ours{rotation[0], rotation[1], rotation[2], rotation[3]};
  require(is_valid(ObjectPose{.rotation = ours}),
          "'rotation' must be a quaternion that is finite and not zero");
  return ours;
}

Body checked_body(const Game& game, const truearc_target& target) {
  const bool has_own_parts = target.part_count > 0 || target.box_count > 0;
  if (target.body >= game.body_count())
    fail(TRUEARC_NOT_FOUND, "there is no body " + std::to_string(target.body));
  Body body = has_own_parts ? own_body(game.world, target) : game.body(id_at<BodyId>(target.body));
  body.is_obstacle = body.is_obstacle || target.is_obstacle != 0;
  return body;
}

Animation checked_animation(const truearc_animation& animation) {
  Animation ours{checked_clip("clip", animation.clip),
                 in_range("phase", animation.phase, -kMaxPhase, kMaxPhase),
                 checked_clip("to_clip", animation.to_clip),
                 in_range("to_phase", animation.to_phase, -kMaxPhase, kMaxPhase),
                 in_range("blend", animation.blend, 0, 1)};
  std::ranges::transform(animation.joints, ours.joints.begin(), [](double angle) {
    return static_cast<float>(in_range("joints", angle, -kMaxJointAngle, kMaxJointAngle));
  });
  return ours;
}

void require_clips(const Animation& animation, std::size_t clips) {
  for (const ClipId clip : {animation.clip, animation.to_clip}) {
    if (clip != kRestPose && raw(clip) >= clips)
      fail(TRUEARC_NOT_FOUND, "the body has no clip " + std::to_string(raw(clip)));
  }
}

Seat checked_seat(const truearc_seat* seat) {
  if (seat == nullptr || seat->vehicle == TRUEARC_NONE) return {};
  if (seat->bone == TRUEARC_NONE) return {TargetId{seat->vehicle}};
  in_range("bone", seat->bone, 0, kMaxBones - 1);
  return {TargetId{seat->vehicle}, id_at<BoneId>(seat->bone)};
}

ObjectMove checked_move(const truearc_object_pose& pose, Instant time) {
  return {
      ObjectId{pose.object},
      {time, checked_vector("offset", pose.offset, kMaxCoordinate), checked_rotation(pose.rotation),
       checked_vector("pivot", pose.pivot, kMaxCoordinate), pose.is_teleport != 0}};
}

truearc_animation to_c(const Animation& animation) {
  truearc_animation c{clip_to_c(animation.clip), clip_to_c(animation.to_clip), animation.phase,
                      animation.to_phase, animation.blend};
  std::ranges::copy(animation.joints, c.joints);
  return c;
}

truearc_object_pose to_c(const ObjectMove& move) {
  truearc_object_pose c{.size = sizeof c,
                        .object = raw(move.object),
                        .offset = to_c(move.pose.offset),
                        .pivot = to_c(move.pose.pivot),
                        .is_teleport = move.pose.is_teleport ? 1 : 0};
  std::ranges::copy(normalized(move.pose.rotation), c.rotation);
  return c;
}

void write_parts(const Body& body, std::span<const Transform> poses,
                 OutputArray<truearc_part_pose> output, std::size_t* count) {
  pointee(count, "count") = poses.size();
  output.fill(poses, [&](const Transform& pose) {
    return part_to_c(body.parts[static_cast<std::size_t>(&pose - poses.data())], pose);
  });
}

}  // namespace truearc::capi
