#include "sim/load/scenario_file.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <nlohmann/json.hpp>

#include "sim/load/json_fields.hpp"
#include "sim/load/material_table.hpp"
#include "sim/text/input_error.hpp"
#include "sim/text/json.hpp"
#include "sim/text/text.hpp"

namespace truearc {
namespace {

using nlohmann::json;

constexpr std::uintmax_t kMaxScenarioBytes = 512U << 20U;
constexpr std::size_t kMaxSwitches = 10'000;

class ScenarioReader {
 public:
  explicit ScenarioReader(const Game& game) : game_(game), bodies_(game.bodies()) {}

  Scenario read(const JsonFields& file) && {
    if (!file.has("shots")) file.fail("'shots' is missing");
    file.for_each("targets", "target", kMaxTargets,
                  {"id", "team", "body", "mass", "obstacle", "parts", "poses"},
                  [&](const JsonFields& fields) { read_target(fields); });
    seat_riders();
    file.for_each("moves", "move", kMaxMovers, {"object", "pivot", "poses"},
                  [&](const JsonFields& fields) { read_move(fields); });
    file.for_each("switches", "switch", kMaxSwitches, {"object", "piece", "present", "tick"},
                  [&](const JsonFields& fields) { read_switch(fields); });
    file.for_each("shots", "shot", kMaxScenarioProjectiles,
                  {"weapon", "from", "dir", "time", "power", "shooter", "shooter_velocity", "cook",
                   "lock", "seed", "team"},
                  [&](const JsonFields& fields) { read_shot(fields); });
    return std::move(scenario_);
  }

 private:
  Team team_of(const JsonFields& fields) {
    if (!fields.has("team")) return kNoTeam;
    return teams_.try_emplace(fields.label("team"), id_at<Team>(teams_.size() + 1)).first->second;
  }

  [[nodiscard]] Launch read_launch(const JsonFields& fields) const {
    const std::string name = fields.text("weapon");
    const auto weapon = game_.rules.find_weapon(name);
    if (!weapon) fields.fail(unknown_name("weapon", name, game_.rules.weapons));
    Launch launch{*weapon, fields.vector("from"), fields.vector("dir")};
    if (fields.has("shooter_velocity")) launch.shooter_velocity = fields.vector("shooter_velocity");
    if (fields.has("power")) launch.power = fields.number("power");
    if (fields.has("cook")) launch.cook = fields.number("cook");
    if (fields.has("lock")) launch.lock = fields.id("lock");
    if (launch.lock != kNobody && !target_ids_.contains(launch.lock))
      fields.fail("'lock' is not a target's id");
    if (const auto fault = check_launch(game_.rules, launch)) fields.fail(describe(*fault));
    return launch;
  }

  void read_shot(const JsonFields& fields) {
    const std::size_t index = scenario_.shots.size();
    const Shot& shot = scenario_.shots.emplace_back(
        Shot{id_at<ShotId>(index), fields.has("shooter") ? fields.id("shooter") : kNobody,
             read_launch(fields), fields.time(0), fields.has("seed") ? fields.seed() : index,
             team_of(fields)});
    projectiles_ += game_.rules.weapon(shot.launch.weapon).pellets;
    if (projectiles_ > kMaxScenarioProjectiles)
      fields.fail("it takes the scenario past a million projectiles");
  }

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

  /// Gives a Keyframe or an ObjectPose its time, its rotation and whether it is a teleport.
  template <typename Pose>
  static void read_timing(const JsonFields& fields, const std::vector<Pose>& earlier, Pose& pose) {
    pose.time = fields.time(-kMaxScenarioTime);
    if (fields.has("rotation")) pose.rotation = fields.rotation();
    pose.is_teleport = fields.has("teleport") && fields.flag("teleport");
    if (!is_valid(pose)) fields.fail("'position' must be within 1,000 km, and 'rotation' not zero");
    if (!earlier.empty() && pose.time == earlier.back().time && fields.has("time")) {
      pose.time += Duration{1};
      pose.is_teleport = true;
    }
    if (!earlier.empty() && pose.time <= earlier.back().time)
      fields.fail("'time' must be after that of the pose before");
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
    read_timing(fields, target.poses, pose);
    if (fields.has("vehicle") || fields.has("seat"))
      seats_.push_back({fields, scenario_.targets.size(), target.poses.size()});
    target.poses.push_back(pose);
  }

  void read_target(const JsonFields& fields) {
    ScriptedTarget target{fields.id("id"), team_of(fields)};
    if (!target_ids_.try_emplace(target.id, scenario_.targets.size()).second)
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
    if (target.body.parts.empty() || target.poses.empty())
      fields.fail("it needs a 'body' or at least one of 'parts', and one of 'poses'");
    scenario_.targets.push_back(std::move(target));
  }

  void seat_riders() {
    for (const auto& [fields, rider, keyframe] : seats_) {
      Seat& seat = scenario_.targets[rider].poses[keyframe].seat;
      seat.vehicle = fields.id("vehicle");
      const auto vehicle = target_ids_.find(seat.vehicle);
      if (vehicle == target_ids_.end()) fields.fail("'vehicle' is not a target's id");
      if (fields.has("seat"))
        seat.bone = id_at<BoneId>(
            fields.choice("seat", "bone", scenario_.targets[vehicle->second].body.bones()));
    }
    for (const auto& [fields, rider, keyframe] : seats_) {
      const Instant time = scenario_.targets[rider].poses[keyframe].time;
      const auto vehicle_of = [&](TargetId id) {
        const std::vector<Keyframe>& poses = scenario_.targets[target_ids_.at(id)].poses;
        return (std::max(std::ranges::upper_bound(poses, time, {}, &Keyframe::time),
                         poses.begin() + 1) -
                1)
            ->seat.vehicle;
      };
      if (!has_ground(scenario_.targets[rider].id, vehicle_of)) {
        fields.fail(fmt::format("its vehicles form a cycle, or are stacked more than {} deep",
                                kMaxVehicleDepth));
      }
    }
  }

  [[nodiscard]] std::vector<ObjectId> read_objects(const JsonFields& fields) const {
    const std::string name = fields.text("object");
    std::vector<ObjectId> objects = game_.world.objects_named(name);
    if (objects.empty()) {
      const std::vector<std::string>& known = game_.world.mesh().objects;
      fields.fail(
          unknown_word("object", name, std::vector<std::string_view>(known.begin(), known.end())));
    }
    return objects;
  }

  void read_move(const JsonFields& fields) {
    std::set<ObjectId> movers;
    for (const ObjectId object : read_objects(fields)) {
      if (const auto mover = game_.world.mover_of(object)) movers.insert(*mover);
    }
    if (movers.empty())
      fields.fail(fmt::format("'{}' is not movable; list it in the game's [world] movable",
                              printable(fields.text("object"))));
    const Vec3 pivot = fields.has("pivot") ? fields.vector("pivot") : Vec3{};
    if (!is_within(pivot, kMaxCoordinate)) fields.fail("'pivot' must be within 1,000 km");
    std::vector<ObjectPose> poses;
    // A match adds two poses of its own.
    fields.for_each(
        "poses", "pose", kMaxKeyframes - 2, {"time", "position", "rotation", "pivot", "teleport"},
        [&](const JsonFields& entry) {
          ObjectPose pose{.offset = entry.has("position") ? entry.vector("position") : Vec3{},
                          .pivot = entry.has("pivot") ? entry.vector("pivot") : pivot};
          read_timing(entry, poses, pose);
          poses.push_back(pose);
        });
    if (poses.empty()) fields.fail("it needs at least one of 'poses'");
    poses.insert(poses.begin(), poses.front())->time = kDistantPast;
    for (const ObjectId mover : movers) {
      if (!moved_.insert(mover).second) fields.fail("another move is for the same mover");
      for (const ObjectPose& pose : poses) scenario_.moves.push_back({mover, pose});
    }
  }

  [[nodiscard]] ObjectId read_piece(const JsonFields& fields, const std::string& name) const {
    const auto pieces = game_.world.objects().pieces_named(name);
    if (pieces.empty()) fields.fail(fmt::format("'{}' has no pieces", printable(name)));
    const double piece = fields.number("piece", 0, static_cast<double>(pieces.size() - 1));
    if (piece != std::floor(piece)) fields.fail("'piece' must be a whole number");
    return pieces[static_cast<std::size_t>(piece)];
  }

  void read_switch(const JsonFields& fields) {
    std::vector<ObjectId> objects = read_objects(fields);
    if (fields.has("piece")) objects = {read_piece(fields, fields.text("object"))};
    const double tick = fields.number("tick", 1, kMaxScenarioTime * kMaxTickRate);
    if (tick != std::floor(tick)) fields.fail("'tick' must be a whole number");
    for (const ObjectId object : objects) {
      scenario_.switches.push_back(
          {object, fields.flag("present"), static_cast<std::int64_t>(tick)});
    }
  }

  /// A seat, until every target has been read.
  struct NamedSeat {
    JsonFields pose;
    std::size_t target;
    std::size_t keyframe;
  };

  const Game& game_;
  std::vector<Body> bodies_;
  std::vector<NamedSeat> seats_;
  std::set<ObjectId> moved_;
  Scenario scenario_;
  std::map<TargetId, std::size_t> target_ids_;  ///< To their places in the list.
  std::map<std::string, Team> teams_;
  std::size_t projectiles_ = 0;
};

}  // namespace

Scenario load_scenario(const std::filesystem::path& path, const Game& game) {
  return parse_scenario(read_file(path, kMaxScenarioBytes), printable(path.string()), game);
}

Scenario parse_scenario(std::string_view text, std::string_view source, const Game& game) {
  const json document = parse_json(text, source);
  check_unique_keys(text, source);
  return ScenarioReader(game).read(
      {document, std::string(source), {"shots", "targets", "switches", "moves"}});
}

}  // namespace truearc
