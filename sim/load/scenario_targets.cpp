#include "sim/load/scenario_targets.hpp"

#include <algorithm>
#include <tuple>

#include "sim/load/material_table.hpp"

namespace truearc {
namespace {

/// Who sits in whom at one time, by the targets' places in the list.
class Seating {
 public:
  explicit Seating(std::size_t targets) : vehicles_(targets), riders_(targets) {}

  void leave(std::size_t rider) {
    count_above(rider, -1);
    vehicles_[rider].reset();
  }
  /// The rider must sit in nothing. Returns false for a cycle, or a stack that is too deep.
  [[nodiscard]] bool enter(std::size_t rider, std::size_t vehicle) {
    std::size_t depth = kMaxVehicleDepth;
    while (depth > 0 && riders_[rider][depth - 1] == 0) --depth;
    for (std::optional<std::size_t> at = vehicle; at; at = vehicles_[*at]) {
      if (at == rider || ++depth > kMaxVehicleDepth) return false;
    }
    vehicles_[rider] = vehicle;
    count_above(rider, 1);
    return true;
  }

 private:
  /// Adds a rider and its own riders to the counts of the vehicles that bear it, or takes them off.
  void count_above(std::size_t rider, int sign) {
    std::size_t level = 0;
    for (auto at = vehicles_[rider]; at; at = vehicles_[*at]) {
      riders_[*at][level++] += sign;
      for (std::size_t i = level; i < kMaxVehicleDepth; ++i)
        riders_[*at][i] += sign * riders_[rider][i - level];
    }
  }

  std::vector<std::optional<std::size_t>> vehicles_;
  /// How many sit in each target, how many sit in those, and so on.
  std::vector<std::array<int, kMaxVehicleDepth>> riders_;
};

class TargetReader {
 public:
  TargetReader(const Game& game, ScenarioTeams& teams)
      : game_(game), teams_(teams), bodies_(game.bodies()) {}

  std::vector<ScriptedTarget> read(const JsonFields& file) && {
    file.for_each("targets", "target", kMaxTargets,
                  {"id", "team", "body", "mass", "obstacle", "parts", "poses"},
                  [&](const JsonFields& fields) { read_target(fields); });
    for (const NamedSeat& seat : seats_) read_seat(seat);
    check_seating(file);
    return std::move(targets_);
  }

 private:
  /// A seat, until every target has been read.
  struct NamedSeat {
    JsonFields pose;
    std::size_t target;
    std::size_t keyframe;
  };

  [[nodiscard]] static Shape read_shape(const JsonFields& fields) {
    if (!fields.has("min") && !fields.has("max")) {
      return {fields.vector("from"), fields.vector("to"),
              fields.number("radius", 1e-6, kMaxPartReach)};
    }
    if (fields.has("from") || fields.has("to") || fields.has("radius"))
      fields.fail("it must be a capsule or a box, and not both");
    const Bounds box{fields.vector("min"), fields.vector("max")};
    if (box.min.x >= box.max.x || box.min.y >= box.max.y || box.min.z >= box.max.z)
      fields.fail("'max' must be above 'min' on every axis");
    return Box{box};
  }

  [[nodiscard]] Part read_part(const JsonFields& fields) const {
    Part part{fields.text("name"), read_shape(fields)};
    if (!is_valid(Body{{part}}, 0))
      fields.fail(fields.has("min") ? "'min' and 'max' must be within 10 km of the target"
                                    : "'from' and 'to' must be within 10 km of the target");
    if (!fields.has("material")) return part;
    const std::vector<Material>& materials = game_.world.materials();
    const auto material = find_material(materials, fields.text("material"));
    if (!material) fields.fail(unknown_name("material", fields.text("material"), materials));
    part.material = *material;
    return part;
  }

  static Animation read_animation(const JsonFields& fields, const Body& body) {
    Animation animation;
    if (fields.has("clip"))
      animation.clip = id_at<ClipId>(fields.choice("clip", "clip", body.clips()));
    if (fields.has("to_clip"))
      animation.to_clip = id_at<ClipId>(fields.choice("to_clip", "clip", body.clips()));
    if (fields.has("phase")) animation.phase = fields.number("phase", -kMaxPhase, kMaxPhase);
    if (fields.has("to_phase"))
      animation.to_phase = fields.number("to_phase", -kMaxPhase, kMaxPhase);
    if (fields.has("blend")) animation.blend = fields.number("blend", 0, 1);
    if (!fields.has("joints")) return animation;
    for (const auto& [name, value] : fields.numbers_by_name("joints").items()) {
      const auto angle = value.get<double>();
      if (std::abs(angle) > kMaxJointAngle)
        fields.fail(fmt::format("the joint '{}' must be within ±{:g} degrees", printable(name),
                                kMaxJointAngle));
      animation.joints[fields.place_of(name, "joint", body.joints())] = static_cast<float>(angle);
    }
    return animation;
  }

  void read_pose(const JsonFields& fields, ScriptedTarget& target) {
    Keyframe pose{.position = fields.vector("position"),
                  .animation = read_animation(fields, target.body)};
    fields.read_timing(target.poses, pose);
    if (fields.has("vehicle") || fields.has("seat"))
      seats_.push_back({fields, targets_.size(), target.poses.size()});
    target.poses.push_back(pose);
  }

  void read_target(const JsonFields& fields) {
    ScriptedTarget target{fields.id("id"), teams_.of(fields)};
    if (!target_ids_.try_emplace(target.id, targets_.size()).second)
      fields.fail("another target has its 'id'");
    if (fields.has("body") && fields.has("parts")) fields.fail("it has both a 'body' and 'parts'");
    if (fields.has("body")) target.body = bodies_[fields.choice("body", "body", bodies_)];
    if (fields.has("mass")) target.body.mass = fields.number("mass", 1e-9, 1e12);
    if (fields.has("obstacle")) target.body.is_obstacle = fields.flag("obstacle");
    fields.for_each("parts", "part", kMaxParts,
                    {"name", "from", "to", "radius", "min", "max", "material"},
                    [&](const JsonFields& part) { target.body.parts.push_back(read_part(part)); });
    fields.for_each("poses", "pose", kMaxKeyframes,
                    {"time", "position", "rotation", "teleport", "clip", "phase", "to_clip",
                     "to_phase", "blend", "joints", "vehicle", "seat"},
                    [&](const JsonFields& pose) { read_pose(pose, target); });
    if (target.body.parts.empty()) fields.fail("it needs at least one of 'parts', or a 'body'");
    if (target.poses.empty()) fields.fail("it needs at least one of 'poses'");
    targets_.push_back(std::move(target));
  }

  void read_seat(const NamedSeat& named) {
    const JsonFields& fields = named.pose;
    Seat& seat = targets_[named.target].poses[named.keyframe].seat;
    seat.vehicle = fields.id("vehicle");
    const auto vehicle = target_ids_.find(seat.vehicle);
    if (vehicle == target_ids_.end()) fields.fail("'vehicle' is not a target's id");
    if (!fields.has("seat")) return;
    const std::span<const Bone> bones = targets_[vehicle->second].body.bones();
    const std::optional<std::size_t> bone = find_named(bones, fields.text("seat"));
    if (!bone) {
      fields.fail(unknown_name("bone", fields.text("seat"), bones) +
                  " (a model's node is a seat once its body lists it as a 'bone')");
    }
    seat.bone = id_at<BoneId>(*bone);
  }

  /// Plays every change of vehicle in order of time. At one time, riders get out before any get in.
  void check_seating(const JsonFields& file) const {
    std::vector<std::tuple<Instant, bool, std::size_t, std::size_t>> changes;
    for (std::size_t rider = 0; rider < targets_.size(); ++rider) {
      const std::vector<Keyframe>& poses = targets_[rider].poses;
      if (poses[0].seat.is_taken()) changes.emplace_back(kDistantPast, true, rider, 0);
      for (std::size_t pose = 1; pose < poses.size(); ++pose) {
        if (poses[pose].seat.vehicle == poses[pose - 1].seat.vehicle) continue;
        changes.emplace_back(poses[pose].time, false, rider, pose);
        if (poses[pose].seat.is_taken()) changes.emplace_back(poses[pose].time, true, rider, pose);
      }
    }
    std::ranges::sort(changes);
    Seating seating(targets_.size());
    for (const auto& [time, gets_in, rider, pose] : changes) {
      if (!gets_in) {
        seating.leave(rider);
      } else if (!seating.enter(rider, target_ids_.at(targets_[rider].poses[pose].seat.vehicle))) {
        file.fail(fmt::format(
            "target {}: pose {}: with it, vehicles form a cycle, or are stacked more than {} deep",
            rider, pose, kMaxVehicleDepth));
      }
    }
  }

  const Game& game_;
  ScenarioTeams& teams_;
  std::vector<Body> bodies_;
  std::vector<ScriptedTarget> targets_;
  std::map<TargetId, std::size_t> target_ids_;  ///< To their places in the list.
  std::vector<NamedSeat> seats_;
};

}  // namespace

std::vector<ScriptedTarget> read_targets(const JsonFields& file, const Game& game,
                                         ScenarioTeams& teams) {
  return TargetReader(game, teams).read(file);
}

}  // namespace truearc
