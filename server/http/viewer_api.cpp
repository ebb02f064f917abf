#include "server/http/viewer_api.hpp"

#include <nlohmann/json.hpp>

#include "server/http/viewer_request.hpp"
#include "server/inspect/live_output.hpp"
#include "server/inspect/resample.hpp"
#include "server/inspect/roster.hpp"
#include "sim/load/scenario_file.hpp"
#include "sim/math/hash.hpp"
#include "sim/text/input_error.hpp"
#include "sim/text/json.hpp"
#include "sim/text/text.hpp"
#include "sim/world/mesh_shape.hpp"
#include "sim/world/world_state.hpp"

namespace truearc {
namespace {

using nlohmann::ordered_json;
using Access = RoomInspector::Access;

constexpr std::size_t kMaxScenarioTargets = 64;

/// Copied between two ticks, and written out at leisure.
struct Frame {
  std::vector<std::string> rooms;
  std::uint64_t room_serial = 0;  ///< 0 if the room is not open.
  std::int64_t tick = 0;
  std::shared_ptr<const std::vector<TargetKeyframe>> targets;  ///< Null before the first keyframe.
  std::map<TargetId, std::string> names;
  std::vector<ObjectMove> movers;  ///< Those that have been moved.
  std::vector<ProjectileState> projectiles;
  std::vector<TickEvent> events;
  std::vector<ObjectId> absent;
  Roster roster;
};

Frame take_frame(const RoomTap& tap, const Room& room, std::uint64_t after, std::size_t rows) {
  Frame frame;
  frame.room_serial = tap.serial;
  if (tap.match == nullptr) return frame;
  frame.roster = take_roster(room, rows, tap.refusals, tap.history.names());
  frame.tick = tap.match->tick();
  frame.absent = tap.match->objects().absent();
  tap.match->sample(frame.projectiles);
  for (const TickEvent& seen : tap.recent) {
    if (after > 0 && static_cast<std::uint64_t>(seen.tick) > after) frame.events.push_back(seen);
  }
  for (const auto& [id, mover] : tap.match->objects().movers.all()) {
    if (has_been_moved(mover))
      frame.movers.push_back({ObjectId{raw(id)}, object_pose_of(mover.last_pose())});
  }
  const ShotHistory& history = tap.history;
  if (history.keyframes().empty()) return frame;
  frame.targets = history.keyframes().back().targets;
  for (const TargetKeyframe& target : *frame.targets) {
    const auto name = history.names().find(target.id);
    if (name != history.names().end()) frame.names.insert(frame.names.end(), *name);
  }
  return frame;
}

ordered_json json_of(const GameVersion& version, const Frame& frame, const std::string& run_id) {
  ordered_json projectiles = ordered_json::array();
  ordered_json events = ordered_json::array();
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
    if (!event.is_on_path()) events.back()["off_path"] = true;
  }
  ordered_json answer{{"rooms", frame.rooms},
                      {"tick", frame.tick},
                      {"movers", live_movers_json(frame.movers)},
                      {"projectiles", projectiles},
                      {"events", events},
                      {"absent", frame.absent},
                      {"roster", roster_json(frame.roster)},
                      {"run_id", run_id},
                      {"game_serial", version.serial},
                      {"room_serial", frame.room_serial}};
  add_live_targets(answer, version.game,
                   frame.targets ? *frame.targets : std::span<const TargetKeyframe>(), frame.names);
  return answer;
}

ordered_json surface_json(const World& world, const Surface& surface) {
  ordered_json entry{{"object", raw(surface.object)}, {"material", raw(surface.material)}};
  if (const auto mover = world.mover_of(surface.object)) entry["mover"] = raw(*mover);
  return entry;
}

struct TriangleRecord {
  std::array<float, 9> corners;
  std::uint32_t surface;
};

void append_triangle(std::string& bytes, const Triangle& triangle, std::uint32_t surface) {
  TriangleRecord record{{}, surface};
  std::size_t next = 0;
  for (const Vec3& vertex : {triangle.a, triangle.b, triangle.c}) {
    for (const double value : {vertex.x, vertex.y, vertex.z})
      record.corners[next++] = static_cast<float>(value);
  }
  bytes.append(reinterpret_cast<const char*>(&record), sizeof record);
}

std::size_t drawn_triangles(const Mesh& level) {
  return std::min(level.faces.size(), kMaxViewerTriangles);
}

void append_body_triangles(std::string& bytes, const Game& game) {
  for (const MeshShape* shape : drawn_body_meshes(game)) {
    for (const Face& face : shape->mesh().faces)
      append_triangle(bytes, shape->mesh().triangle(face), 0);
  }
}

std::uint64_t hash_of_body_triangles(const Game& game) {
  std::string bytes;
  append_body_triangles(bytes, game);
  return hash_bytes(std::as_bytes(std::span(bytes)));
}

ordered_json weapon_names(const Rules& rules) {
  ordered_json names = ordered_json::array();
  for (const Weapon& weapon : rules.weapons) names.push_back(weapon.name);
  return names;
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
  std::erase_if(report.movers, is_later);
  std::erase_if(report.deaths, is_later);
}

}  // namespace

std::string ViewerApi::describe_game(std::string_view request) const {
  const WatchedRoom room = ViewerRequest(request, {"room"}).room(games);
  const Game& game = room.game->game;
  const Mesh& mesh = game.world.mesh();
  const SharedGame latest = latest_version(room);
  ordered_json json{{"can_fire", can_fire},
                    {"run_id", run_id},
                    {"name", room.game->name},
                    {"game_serial", room.game->serial},
                    {"latest_serial", latest->serial},
                    {"weapons", weapon_names(game.rules)},
                    {"latest_weapons", weapon_names(latest->game.rules)},
                    {"body_triangles", hash_text(hash_of_body_triangles(game))},
                    {"level", hash_text(room.game->fingerprint.level)},
                    {"tick_rate", game.tick_rate},
                    {"triangles", mesh.faces.size()},
                    {"drawn_triangles", drawn_triangles(mesh)},
                    {"spawns", room.game->spawns.all()},
                    {"bodies", drawn_bodies_json(game)}};
  json["materials"] = json["surfaces"] = ordered_json::array();
  for (const Material& material : game.world.materials())
    json["materials"].push_back(material.name);
  for (const Surface& surface : mesh.surfaces)
    json["surfaces"].push_back(surface_json(game.world, surface));
  // Each piece is drawn as a further surface, so that it can vanish alone.
  for (std::size_t index = 0; index < mesh.faces.size(); ++index) {
    const auto face = id_at<TriangleId>(index);
    if (drawn_surface(game.world, face) != json["surfaces"].size()) continue;
    json["surfaces"].push_back(surface_json(game.world, game.world.surface(face)));
  }
  return json_text(json);
}

std::string ViewerApi::level(std::string_view request) const {
  const WatchedRoom room = ViewerRequest(request, {"room"}).room(games);
  const Game& game = room.game->game;
  const Mesh& mesh = game.world.mesh();
  std::string bytes;
  bytes.reserve(drawn_triangles(mesh) * sizeof(TriangleRecord));
  for (std::size_t index = 0; index < drawn_triangles(mesh); ++index) {
    append_triangle(bytes, mesh.triangle(mesh.faces[index]),
                    drawn_surface(game.world, id_at<TriangleId>(index)));
  }
  append_body_triangles(bytes, game);
  return bytes;
}

std::string ViewerApi::frame(std::string_view request) const {
  const ViewerRequest fields(request, {"room", "after", "rows"});
  const auto task = [&catalog = games, name = fields.text("room"), after = fields.count("after"),
                     rows = fields.has("rows") ? fields.count("rows") : 0,
                     held = can_fire ? default_room : nullptr](const Access& access) {
    if (held && name == kDefaultRoom) held->hold(access.gateway, catalog, access.now + kWatchTime);
    // The room's game is looked up only now, since the hold may have opened it with another.
    const WatchedRoom room{name, catalog.of_room(name)};
    std::vector<std::string> rooms;
    for (const auto& [open_name, tap] : access.taps) rooms.push_back(open_name);
    const auto look = [after, rows](const RoomTap& tap, Room& open) {
      return take_frame(tap, open, after, rows);
    };
    return std::tuple(room, rooms, access.watch(room, look));
  };
  auto [room, rooms, taken] = inspector.ask(task);
  Frame frame = await_answer(std::move(taken));
  frame.rooms = std::move(rooms);
  ordered_json answer = json_of(*room.game, frame, run_id);
  answer["latest_serial"] = latest_version(room)->serial;
  answer["edit_error"] = games.edit_error(room.game->name);
  return json_text(answer);
}

std::string ViewerApi::report(std::string_view request) const {
  const ViewerRequest fields(request, {"room", "shot"});
  const WatchedRoom room = fields.room(games);
  const Game& game = room.game->game;
  const auto shot = id_at<ShotId>(std::min<std::uint64_t>(fields.count("shot"), UINT32_MAX));
  const auto look = [shot](const RoomTap& tap, Room&) {
    return std::pair(tap.history.facts(shot), tap.match == nullptr ? Instant{} : tap.match->now());
  };
  const auto [facts, now] = inspector.watch(room, look);
  if (!facts)
    throw InputError("shot {} is not among those of the last minute that was watched", raw(shot));
  ShotReport report = explain(game, *facts);
  if (!report.has_ended) cut_at(report, to_seconds(now - facts->fired.shot.time));
  return report_json(game, report, hash_text(room.game->fingerprint.level));
}

std::string ViewerApi::scenario(std::string_view request) const {
  const ViewerRequest fields(request, {"room", "scenario"});
  const WatchedRoom room = fields.room(games);
  const Game& game = room.game->game;
  const std::string text = fields.text("scenario");
  Scenario scenario = parse_scenario(require_json(text, "the scenario"), "the scenario", game);
  if (scenario.shots.empty() || scenario.targets.size() > kMaxScenarioTargets ||
      scenario.shots[0].time > kReportHorizon) {
    throw InputError(
        "the viewer shows a scenario with a shot in its first minute, and 64 targets at most");
  }
  return report_json(game, explain(game, std::move(scenario)),
                     hash_text(room.game->fingerprint.level));
}

}  // namespace truearc
