#include "server/http/viewer_api.hpp"

#include <nlohmann/json.hpp>

#include "protocol/messages/rounding.hpp"
#include "server/inspect/event_output.hpp"
#include "sim/flight/aim.hpp"
#include "sim/flight/motion.hpp"
#include "sim/load/scenario_file.hpp"
#include "sim/text/input_error.hpp"
#include "sim/text/json.hpp"
#include "sim/text/text.hpp"
#include "sim/world/world_state.hpp"

namespace truearc {
namespace {

using nlohmann::json;
using nlohmann::ordered_json;
using Access = RoomInspector::Access;

constexpr std::size_t kMaxScenarioTargets = 64;

/// The parser's own message lists its tokens, which tell a user little.
std::string_view require_json(std::string_view text, std::string_view what) {
  if (text.empty()) throw InputError("{} is empty, and must be a JSON object", what);
  if (!json::accept(text)) throw InputError("{} is not valid JSON", what);
  return text;
}

class Fields {
 public:
  Fields(std::string_view text, std::initializer_list<std::string_view> keys)
      : json_(parse_json(require_json(text, "the request"), "the request")) {
    check_keys(json_, keys, "the request");
  }

  [[nodiscard]] std::string text(const char* key) const {
    return get(key, "a string", &json::is_string).get<std::string>();
  }
  [[nodiscard]] std::uint64_t count(const char* key) const {
    return get(key, "a whole number", &json::is_number_unsigned).get<std::uint64_t>();
  }

  [[nodiscard]] Vec3 vector(const char* key) const {
    const auto is_vector = [](const json& v) {
      return v.is_array() && v.size() == 3 && std::all_of(v.begin(), v.end(), [](const json& n) {
               return n.is_number() && std::abs(n.get<double>()) <= kMaxCoordinate;
             });
    };
    const json& value = get(key, "three numbers within a million", is_vector);
    return rounded(Vec3{value[0].get<double>(), value[1].get<double>(), value[2].get<double>()});
  }

  [[nodiscard]] Launch launch(const Rules& rules, const Vec3& direction) const {
    const auto weapon = rules.find_weapon(text("weapon"));
    if (!weapon) throw InputError("{}", unknown_name("weapon", text("weapon"), rules.weapons));
    const Launch launch = rounded(Launch{*weapon, vector("from"), direction});
    if (const auto fault = check_launch(rules, launch)) throw InputError("{}", describe(*fault));
    return launch;
  }

 private:
  template <typename Test>
  const json& get(const char* key, std::string_view kind, Test is_right) const {
    if (!json_.contains(key) || !std::invoke(is_right, json_[key]))
      throw InputError("'{}' must be {}", key, kind);
    return json_[key];
  }

  json json_;
};

/// To the millimetre, which halves a frame.
ordered_json coarse(const Vec3& v) {
  const auto cut = [](double value) { return std::round(value * 1000) / 1000; };
  return {cut(v.x), cut(v.y), cut(v.z)};
}

/// Copied between two ticks, and written out at leisure.
struct Frame {
  std::vector<std::string> rooms;
  std::uint64_t room_serial = 0;  ///< 0 if the room is not open.
  std::int64_t tick = 0;
  std::vector<std::pair<TargetKeyframe, std::string>> targets;
  std::vector<ProjectileState> projectiles;
  std::vector<TickEvent> events;
  std::vector<ObjectId> absent;
};

Frame take_frame(const RoomTap& tap, std::uint64_t after) {
  Frame frame;
  frame.room_serial = tap.serial;
  if (tap.match == nullptr) return frame;
  frame.tick = tap.match->tick();
  frame.absent = tap.match->objects().absent();
  tap.match->sample(frame.projectiles);
  for (const TickEvent& seen : tap.recent) {
    if (after > 0 && static_cast<std::uint64_t>(seen.tick) > after) frame.events.push_back(seen);
  }
  const ShotHistory& history = tap.history;
  if (history.keyframes().empty()) return frame;
  for (const TargetKeyframe& target : history.keyframes().back().targets) {
    if (target.has_left) continue;
    const auto name = history.names().find(target.id);
    frame.targets.emplace_back(target, name == history.names().end() ? "" : name->second);
  }
  return frame;
}

ordered_json json_of(const Frame& frame, const std::string& run_id) {
  ordered_json targets = ordered_json::array();
  ordered_json projectiles = ordered_json::array();
  ordered_json events = ordered_json::array();
  for (const auto& [target, name] : frame.targets) {
    targets.push_back({{"id", raw(target.id)},
                       {"name", name},
                       {"team", raw(target.team)},
                       {"eye", coarse(eye_of(target.place))},
                       {"yaw", math::radians(degrees_of(target.place[3]))}});
  }
  for (const auto& [tag, motion] :
       std::span(frame.projectiles)
           .first(std::min(frame.projectiles.size(), kMaxViewerProjectiles))) {
    projectiles.push_back(
        {{"shot", raw(tag.shot)}, {"pellet", tag.pellet}, {"position", coarse(motion.position)}});
  }
  for (const auto& [tick, event] : frame.events) {
    const Tag& tag = event.tag;
    events.push_back({{"shot", raw(tag.shot)},
                      {"pellet", tag.pellet},
                      {"position", coarse(event.motion.position)},
                      {"event", name_of(event.kind)},
                      {"shooter", raw(tag.shooter)},
                      {"weapon", raw(tag.weapon)}});
  }
  return {{"rooms", frame.rooms}, {"tick", frame.tick},
          {"targets", targets},   {"projectiles", projectiles},
          {"events", events},     {"absent", frame.absent},
          {"run_id", run_id},     {"room_serial", frame.room_serial}};
}

/// A face's place in the viewer's surfaces: the mesh's own, and then one for each piece.
std::uint32_t drawn_surface(const World& world, TriangleId face) {
  const Mesh& mesh = world.mesh();
  const std::size_t object = raw(world.surface(face).object);
  if (object < mesh.objects.size()) return mesh.faces[raw(face)].surface;
  return static_cast<std::uint32_t>(mesh.surfaces.size() + object - mesh.objects.size());
}

/// A report's paths and misses come from flying the whole shot again, so they run ahead of a shot
/// that is still in the air.
void cut_at(ShotReport& report, double age) {
  const auto is_later = [age](const auto& item) { return item.age > age; };
  for (std::vector<Motion>& path : report.paths) std::erase_if(path, is_later);
  std::erase_if(report.approaches, is_later);
}

}  // namespace

std::string ViewerApi::describe_game() const {
  const Mesh& mesh = game.world.mesh();
  ordered_json json{{"can_fire", can_fire},
                    {"run_id", run_id},
                    {"level", level_hash},
                    {"tick_rate", game.tick_rate},
                    {"triangles", mesh.faces.size()},
                    {"spawns", spawns.all()}};
  json["weapons"] = json["materials"] = json["surfaces"] = json["body"] = ordered_json::array();
  for (const Weapon& weapon : game.rules.weapons) json["weapons"].push_back(weapon.name);
  for (const Material& material : game.world.materials())
    json["materials"].push_back(material.name);
  for (const Surface& surface : mesh.surfaces)
    json["surfaces"].push_back(
        {{"object", raw(surface.object)}, {"material", raw(surface.material)}});
  // Each piece is drawn as a further surface, so that it can vanish alone.
  for (std::size_t index = 0; index < mesh.faces.size(); ++index) {
    const auto face = id_at<TriangleId>(index);
    if (drawn_surface(game.world, face) != json["surfaces"].size()) continue;
    const auto [piece, material] = game.world.surface(face);
    json["surfaces"].push_back({{"object", raw(piece)}, {"material", raw(material)}});
  }
  for (const Part& part : game.player.parts)
    if (part.shape.capsule() != nullptr)
      json["body"].push_back({{"from", part.shape.capsule()->from},
                              {"to", part.shape.capsule()->to},
                              {"radius", part.shape.capsule()->radius}});
  return json_text(json);
}

std::string ViewerApi::level() const {
  struct Record {
    std::array<float, 9> corners;
    std::uint32_t surface;
  };
  const Mesh& mesh = game.world.mesh();
  const std::span faces =
      std::span(mesh.faces).first(std::min(mesh.faces.size(), kMaxViewerTriangles));
  std::string bytes;
  bytes.reserve(faces.size() * sizeof(Record));
  for (const Face& face : faces) {
    Record record{{}, drawn_surface(game.world, id_at<TriangleId>(&face - faces.data()))};
    std::size_t next = 0;
    for (const std::uint32_t corner : face.corners) {
      const Vec3& vertex = mesh.vertices[corner];
      for (const double value : {vertex.x, vertex.y, vertex.z})
        record.corners[next++] = static_cast<float>(value);
    }
    bytes.append(reinterpret_cast<const char*>(&record), sizeof record);
  }
  return bytes;
}

std::string ViewerApi::frame(std::string_view request) const {
  const Fields fields(request, {"room", "after"});
  const auto task = [room = fields.text("room"), after = fields.count("after"),
                     holds = can_fire](const Access& access) {
    // So that there is somewhere to fire when nobody is playing.
    if (holds && room == kDefaultRoom) access.gateway.hold_room(room, access.now + kWatchTime);
    std::vector<std::string> rooms;
    for (const auto& [name, tap] : access.taps) rooms.push_back(name);
    const auto look = [after](const RoomTap& tap, Room&) { return take_frame(tap, after); };
    return std::pair(rooms, access.watch(room, look));
  };
  auto [rooms, taken] = inspector.ask(task);
  Frame frame = await_answer(std::move(taken));
  frame.rooms = std::move(rooms);
  return json_text(json_of(frame, run_id));
}

std::string ViewerApi::arc(std::string_view request) const {
  const Fields fields(request, {"room", "weapon", "from", "at"});
  if (fields.vector("at") == fields.vector("from"))
    throw InputError("'at' is the same point as 'from', so there is nothing to aim at");
  Launch launch = fields.launch(game.rules, fields.vector("at") - fields.vector("from"));
  const auto solution =
      solve_aim(game.rules, game.world, {launch.weapon, launch.from, fields.vector("at")});
  if (solution) launch.direction = rounded(solution->direction);

  WorldState objects(game.world);
  const auto absent = inspector.watch(fields.text("room"), [this](const RoomTap& tap, Room&) {
    return tap.match == nullptr ? ObjectStates(game.world).absent() : tap.match->objects().absent();
  });
  for (const ObjectId object : objects.absent()) objects.change({object, true});
  for (const ObjectId object : absent) objects.change({object, false});
  Previewer previewer(game.rules, game.world, &objects);
  const Preview& preview = previewer.preview(launch, {1 / kStepsPerSecond, SIZE_MAX, kArcHorizon});

  ordered_json json{{"dir", launch.direction}, {"reachable", solution.has_value()}};
  for (const Motion& point : preview.points) add_motion(json["points"].emplace_back(), point);
  for (const Event& event : preview.events)
    EventWriter(game).add(json["events"].emplace_back(), event);
  return json_text(json);
}

std::string ViewerApi::fire(std::string_view request) const {
  const Fields fields(request, {"room", "weapon", "from", "dir"});
  const auto task = [room = fields.text("room"),
                     launch =
                         fields.launch(game.rules, fields.vector("dir"))](const Access& access) {
    if (access.taps.contains(room)) access.gateway.hold_room(room, access.now + kWatchTime);
    return access.watch(room, [launch](const RoomTap&, Room& open) { return open.fire(launch); });
  };
  const auto shot = await_answer(inspector.ask(task));
  if (!shot) throw InputError("that room is closed, overloaded, or full of projectiles");
  return json_text({{"shot", raw(*shot)}});
}

std::string ViewerApi::report(std::string_view request) const {
  const Fields fields(request, {"room", "shot"});
  const auto shot = id_at<ShotId>(std::min<std::uint64_t>(fields.count("shot"), UINT32_MAX));
  const auto look = [shot](const RoomTap& tap, Room&) {
    return std::pair(tap.history.facts(shot), tap.match == nullptr ? Instant{} : tap.match->now());
  };
  const auto [facts, now] = inspector.watch(fields.text("room"), look);
  if (!facts)
    throw InputError("shot {} is not among those of the last minute that was watched", raw(shot));
  ShotReport report = explain(game, *facts);
  if (!report.has_ended) cut_at(report, to_seconds(now - facts->fired.shot.time));
  return report_json(game, report, level_hash);
}

std::string ViewerApi::scenario(std::string_view text) const {
  Scenario scenario = parse_scenario(require_json(text, "the scenario"), "the scenario", game);
  if (scenario.shots.empty() || scenario.targets.size() > kMaxScenarioTargets ||
      scenario.shots[0].time > kReportHorizon) {
    throw InputError(
        "the viewer shows a scenario with a shot in its first minute, and 64 targets at most");
  }
  return report_json(game, explain(game, std::move(scenario)), level_hash);
}

}  // namespace truearc
