#include "sim/load/scenario_file.hpp"

#include <algorithm>
#include <set>

#include <nlohmann/json.hpp>

#include "sim/flight/burst.hpp"
#include "sim/load/scenario_targets.hpp"
#include "sim/text/input_error.hpp"
#include "sim/text/json.hpp"
#include "sim/text/text.hpp"

namespace truearc {
namespace {

using nlohmann::json;

constexpr std::uintmax_t kMaxScenarioBytes = 512U << 20U;
constexpr std::size_t kMaxSwitches = 10'000;
constexpr std::size_t kMaxResets = 10'000;
/// Of all moves together. A move counts once for each mover of its name.
constexpr std::size_t kMaxMovePoses = 4'000'000;

class ScenarioReader {
 public:
  explicit ScenarioReader(const Game& game) : game_(game) {}

  Scenario read(const JsonFields& file) && {
    if (!file.has("shots")) file.fail("'shots' is missing");
    scenario_.targets = read_targets(file, game_, teams_);
    for (const ScriptedTarget& target : scenario_.targets) target_ids_.insert(target.id);
    file.for_each("moves", "move", kMaxMovers, {"object", "pivot", "poses"},
                  [&](const JsonFields& fields) { read_move(fields); });
    file.for_each("switches", "switch", kMaxSwitches, {"object", "piece", "present", "tick"},
                  [&](const JsonFields& fields) { read_switch(fields); });
    file.for_each("removals", "removal", kMaxTargets, {"target", "tick"},
                  [&](const JsonFields& fields) { read_removal(fields); });
    file.for_each("resets", "reset", kMaxResets, {"tick"},
                  [&](const JsonFields& fields) { scenario_.resets.push_back(read_tick(fields)); });
    file.for_each("shots", "shot", kMaxScenarioProjectiles,
                  {"weapon", "from", "dir", "time", "power", "shooter", "shooter_velocity", "cook",
                   "lock", "seed", "team", "spread"},
                  [&](const JsonFields& fields) { read_shot(fields); });
    file.for_each("orders", "order", kMaxWaitingOrders, {"shot", "time", "do", "at"},
                  [&](const JsonFields& fields) { read_order(fields); });
    return std::move(scenario_);
  }

 private:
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
    Shot& shot = scenario_.shots.emplace_back(
        Shot{id_at<ShotId>(index), fields.has("shooter") ? fields.id("shooter") : kNobody,
             read_launch(fields), fields.time(0), fields.has("seed") ? fields.seed() : index,
             teams_.of(fields)});
    if (fields.has("spread"))
      shot.spread = static_cast<float>(fields.number("spread", 0, kMaxSpread));
    projectiles_ += projectiles_of(game_.rules, shot.launch.weapon);
    if (projectiles_ > kMaxScenarioProjectiles)
      fields.fail("it takes the scenario past a million projectiles");
  }

  static OrderKind read_order_kind(const JsonFields& fields) {
    const std::string word = fields.text("do");
    std::vector<std::string_view> words;
    for (const OrderKind kind : {OrderKind::kDetonate, OrderKind::kSteer, OrderKind::kCancel}) {
      if (words.emplace_back(name_of(kind)) == lower_case(word)) return kind;
    }
    fields.fail(unknown_word("order", word, words));
  }

  void read_order(const JsonFields& fields) {
    const double index = fields.number("shot");
    if (index < 0 || index >= static_cast<double>(scenario_.shots.size()) ||
        index != std::floor(index))
      fields.fail("'shot' must be the number of one of the shots, counted from 0");
    const Shot& shot = scenario_.shots[static_cast<std::size_t>(index)];
    if (!fields.has("time")) fields.fail("'time' is missing");
    Order order{shot.id, read_order_kind(fields), fields.time(0)};
    if (order.time < shot.time) fields.fail("its 'time' is before its shot's");
    if (order.kind == OrderKind::kSteer) {
      if (!can_be_steered(game_.rules, shot.launch.weapon))
        fields.fail("to steer, its weapon needs 'homing'");
      order.at = fields.vector("at");
      if (!is_valid(order)) fields.fail("'at' must be within 1,000 km of the origin");
    } else if (fields.has("at")) {
      fields.fail(R"('at' needs "do": "steer")");
    }
    scenario_.orders.push_back(order);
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
          entry.read_timing(poses, pose);
          poses.push_back(pose);
        });
    if (poses.empty()) fields.fail("it needs at least one of 'poses'");
    if (scenario_.moves.size() + movers.size() * poses.size() > kMaxMovePoses)
      fields.fail("it takes the scenario's moves past 4 million poses");
    poses.insert(poses.begin(), poses.front())->time = kDistantPast;
    for (const ObjectId mover : movers) {
      if (!moved_.insert(mover).second) {
        fields.fail(fmt::format("another move is for the same mover, '{}'",
                                printable(game_.world.objects().name(mover))));
      }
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

  static std::int64_t read_tick(const JsonFields& fields) {
    const double tick = fields.number("tick", 1, kMaxScenarioTime * kMaxTickRate);
    if (tick != std::floor(tick)) fields.fail("'tick' must be a whole number");
    return static_cast<std::int64_t>(tick);
  }

  void read_removal(const JsonFields& fields) {
    const TargetId target = fields.id("target");
    if (!target_ids_.contains(target)) fields.fail("'target' is not a target's id");
    scenario_.removals.push_back({target, read_tick(fields)});
  }

  void read_switch(const JsonFields& fields) {
    std::vector<ObjectId> objects = read_objects(fields);
    if (fields.has("piece")) objects = {read_piece(fields, fields.text("object"))};
    const std::int64_t tick = read_tick(fields);
    const auto is_bare_mover = [&](ObjectId object) {
      return game_.world.bounds(object).empty() && game_.world.mover_of(object) == object;
    };
    if (std::ranges::all_of(objects, is_bare_mover)) {
      fields.fail(fmt::format("'{}' is a mover with no mesh of its own; switch its objects",
                              printable(fields.text("object"))));
    }
    for (const ObjectId object : objects) {
      scenario_.switches.push_back({object, fields.flag("present"), tick});
    }
  }

  const Game& game_;
  std::set<ObjectId> moved_;
  Scenario scenario_;
  std::set<TargetId> target_ids_;
  ScenarioTeams teams_;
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
      {document,
       std::string(source),
       {"shots", "targets", "switches", "moves", "removals", "resets", "orders"}});
}

}  // namespace truearc
