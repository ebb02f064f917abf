// The viewer's routes for aiming and firing.

#include "protocol/messages/rounding.hpp"
#include "server/http/viewer_api.hpp"
#include "server/http/viewer_request.hpp"
#include "server/inspect/event_output.hpp"
#include "server/inspect/lead.hpp"
#include "sim/flight/aim.hpp"
#include "sim/flight/motion.hpp"
#include "sim/text/input_error.hpp"
#include "sim/text/json.hpp"
#include "sim/world/world_state.hpp"

namespace truearc {
namespace {

using nlohmann::ordered_json;

// A launch needs a direction before its aim is solved.
constexpr Vec3 kUnaimed{1, 0, 0};

/// The world as a room now has it. The room's thread only copies the poses of its obstacles.
std::shared_ptr<WorldState> copy_world(RoomInspector& inspector, const WatchedRoom& room) {
  // The room may get to the task after the wait for it has been given up.
  auto state = std::make_shared<WorldState>(room.game->game.world);
  const auto absent = inspector.watch(room, [state](const RoomTap& tap, Room&) {
    if (tap.match == nullptr) return state->absent();
    const WorldState& live = tap.match->objects();
    state->targets.freeze(live.targets);
    state->movers.freeze(live.movers);
    return live.absent();
  });
  for (const ObjectId object : state->absent()) state->change({object, true});
  for (const ObjectId object : absent) state->change({object, false});
  return state;
}

/// Whether a request aims at a `target`. If not, it must have the key `otherwise`.
bool aims_at_target(const ViewerRequest& fields, const char* otherwise) {
  if (fields.has("target") && fields.has(otherwise))
    throw InputError("give 'target' or '{}', and not both", otherwise);
  return fields.has("target");
}

/// The fix of a request's `target`. Nothing if the room does not have that target.
std::optional<TargetFix> find_fix(RoomInspector& inspector, const WatchedRoom& room,
                                  const ViewerRequest& fields) {
  const auto id = id_at<TargetId>(std::min<std::uint64_t>(fields.count("target"), UINT32_MAX));
  return inspector.watch(room, [id](const RoomTap& tap, Room&) {
    return tap.match == nullptr ? std::nullopt : take_fix(*tap.match, id);
  });
}

/// A launch, and the fields of the answer that say how it was aimed.
struct Aimed {
  Launch launch;
  ordered_json answer;
};

Aimed aim_at_point(const Rules& rules, const World& world, const ViewerRequest& fields) {
  const Vec3 at = fields.vector("at");
  if (at == fields.vector("from"))
    throw InputError("'at' is the same point as 'from', so there is nothing to aim at");
  Launch launch = fields.launch(rules, at - fields.vector("from"));
  const auto solution = solve_aim(rules, world, {launch.weapon, launch.from, at});
  if (solution) launch.direction = rounded(solution->direction);
  return {launch, {{"reachable", solution.has_value()}}};
}

Aimed aim_at_target(const Rules& rules, const World& world, const ViewerRequest& fields,
                    const std::optional<TargetFix>& fix) {
  Aimed aimed{fields.launch(rules, kUnaimed), {{"reachable", false}}};
  if (!fix) return aimed;
  aimed.answer["target"] = {{"position", fix->position}, {"velocity", fix->velocity}};
  const auto lead = solve_lead(rules, world, aimed.launch, *fix);
  if (!lead) return aimed;
  aimed.launch.direction = rounded(lead->direction);
  aimed.answer["reachable"] = true;
  aimed.answer["meeting"] = {{"position", lead->meeting}, {"age", lead->age}};
  return aimed;
}

/// An EventWriter would look the weapon up in the room's game, and an arc's may be an edit's.
ordered_json arc_event_json(const World& world, const WorldState& objects, const Event& event) {
  ordered_json entry{{"event", name_of(event.kind)}};
  add_motion(entry, event.motion);
  if (!event.is_on_path()) entry["off_path"] = true;
  if (!event.contact) return entry;
  const Collider& collider = event.contact->collider;
  if (!collider.is_target()) {
    entry["object"] = world.objects().name(collider.object);
  } else if (const Target* target = objects.targets.find(collider.target)) {
    entry["part"] = part_name_in(&target->body(), event.contact->sub_shape);
  }
  return entry;
}

void add_preview(ordered_json& answer, const Rules& rules, const World& world,
                 const WorldState& objects, const Launch& launch) {
  Previewer previewer(rules, world, &objects);
  const Preview& preview = previewer.preview(launch, {1 / kStepsPerSecond, SIZE_MAX, kArcHorizon});
  answer["dir"] = launch.direction;
  answer["points"] = ordered_json::array();
  answer["events"] = ordered_json::array();
  for (const Motion& point : preview.points) add_motion(answer["points"].emplace_back(), point);
  for (const Event& event : preview.events)
    answer["events"].push_back(arc_event_json(world, objects, event));
}

}  // namespace

std::string ViewerApi::arc(std::string_view request) const {
  const ViewerRequest fields(request, {"room", "weapon", "from", "at", "target", "latest"});
  const WatchedRoom room = fields.room(games);
  const Game& game = room.game->game;
  const SharedGame version = fields.flag("latest") ? latest_version(room) : room.game;
  const Rules& rules = version->game.rules;
  const std::shared_ptr<WorldState> objects = copy_world(inspector, room);
  const bool leads = aims_at_target(fields, "at");
  const auto fix = leads ? find_fix(inspector, room, fields) : std::nullopt;
  return background->run([&] {
    auto [launch, answer] = leads ? aim_at_target(rules, game.world, fields, fix)
                                  : aim_at_point(rules, game.world, fields);
    if (answer.at("reachable")) add_preview(answer, rules, game.world, *objects, launch);
    return json_text(answer);
  });
}

std::string ViewerApi::fire(std::string_view request) const {
  const ViewerRequest fields(request, {"room", "weapon", "from", "dir", "target"});
  const WatchedRoom room = fields.room(games);
  const Game& game = room.game->game;
  const bool leads = aims_at_target(fields, "dir");
  const Launch launch = fields.launch(game.rules, leads ? kUnaimed : fields.vector("dir"));
  std::optional<LeadSchedule> lead;
  if (leads) {
    const auto fix = find_fix(inspector, room, fields);
    if (!fix) throw InputError("that target is not in the room");
    lead = LeadSchedule::solve(game.rules, game.world, launch, *fix);
    if (!lead) throw InputError("that target is out of range");
  }
  const auto pull_trigger = [launch, lead](const RoomTap& tap, Room& open) {
    Launch aimed = launch;
    if (lead && tap.match != nullptr) aimed.direction = lead->direction_at(tap.match->now());
    return open.fire(aimed);
  };
  const auto task = [room, is_latest = room.game == latest_version(room),
                     pull_trigger](const RoomInspector::Access& access) {
    if (is_latest && access.taps.contains(room.name))
      access.gateway.hold_room(room.name, access.now + kWatchTime);
    return access.watch(room, pull_trigger);
  };
  const auto shot = await_answer(inspector.ask(task));
  if (!shot) throw InputError("that room is closed, overloaded, or full of projectiles");
  return json_text({{"shot", raw(*shot)}});
}

}  // namespace truearc
