#include "server/http/room_api.hpp"

#include <array>

#include "server/http/request_fields.hpp"
#include "server/inspect/report_output.hpp"
#include "sim/text/json.hpp"

namespace truearc {
namespace {

using nlohmann::json;
using nlohmann::ordered_json;

/// Copied on the gateway's thread, and written out on another.
struct RoomSummary {
  std::string name;
  SharedGame game;
  RoomLimits limits;
  std::size_t players;
  std::size_t hosts;
  RoomRunner::Status status;
};

RoomSummary summary_of(const std::string& name, const OpenRoom& room) {
  return {name, room.runner->game(), room.limits, room.players, room.hosts, room.status};
}

std::optional<RoomSummary> look_up(const Gateway& gateway, const std::string& name) {
  const RoomManager::OpenRooms& open_rooms = gateway.rooms().open_rooms();
  const auto found = open_rooms.find(name);
  return found == open_rooms.end() ? std::nullopt : std::optional(summary_of(name, found->second));
}

ordered_json json_of(const GameVersion& game) {
  return {{"game", game.name},
          {"rules", hash_text(game.fingerprint.rules)},
          {"level", hash_text(game.fingerprint.level)}};
}

ordered_json json_of(const RoomSummary& room) {
  ordered_json entry{{"room", room.name},
                     {"players", room.players},
                     {"hosts", room.hosts},
                     {"projectiles", room.status.projectiles},
                     {"load", room.status.load},
                     {"shedding", room.status.is_shedding},
                     {"max_players", room.limits.max_players},
                     {"max_projectiles", room.limits.max_projectiles},
                     {"idle_seconds", to_seconds(room.limits.max_idle)}};
  entry.update(json_of(*room.game));
  return entry;
}

std::optional<std::string> text_of(const std::optional<RoomSummary>& room) {
  return room ? std::optional(json_text(json_of(*room))) : std::nullopt;
}

std::size_t limit_in(const json& request, const char* key, std::size_t most) {
  if (!request.contains(key)) return most;
  const json& limit = request[key];
  if (!limit.is_number_unsigned() || limit == 0 || limit > most) {
    throw InputError("'{}' must be a whole number from 1 to {}", key, most);
  }
  return limit.get<std::size_t>();
}

Duration idle_time_in(const json& request) {
  if (!request.contains("idle_seconds")) return kOpenedRoomIdle;
  const json& seconds = request["idle_seconds"];
  if (!seconds.is_number() || seconds < 1 || seconds > kMaxIdleSeconds) {
    throw InputError("'idle_seconds' must be a number from 1 to {}", kMaxIdleSeconds);
  }
  return from_seconds(seconds.get<double>());
}

}  // namespace

std::optional<std::string> RoomApi::open(std::string_view request) const {
  constexpr std::array<std::string_view, 5> kKeys{"room", "game", "max_players", "max_projectiles",
                                                  "idle_seconds"};
  const json fields = parse_json(request, "the request");
  check_keys(fields, kKeys, "the request");
  if (!fields.contains("room")) throw InputError("the request needs a 'room'");
  const std::string name = name_in(fields["room"], "room");
  if (const auto problem = check_identity({"anyone", name})) throw InputError("{}", *problem);
  const RoomLimits limits{limit_in(fields, "max_players", most.max_players),
                          limit_in(fields, "max_projectiles", most.max_projectiles),
                          idle_time_in(fields)};
  const SharedGame game =
      fields.contains("game") ? games.named(name_in(fields["game"], "game")) : nullptr;

  return text_of(tasks.ask([name, limits, game](const GatewayAccess& access) {
    const auto failure = access.gateway.open_room(name, limits, access.now, game);
    if (failure && failure != OpenFailure::kAlreadyOpen) {
      throw Unavailable(std::string(truearc::describe(*failure)));
    }
    return failure ? std::nullopt : look_up(access.gateway, name);
  }));
}

std::string RoomApi::list() const {
  const auto summarise = [](const GatewayAccess& access) {
    std::vector<RoomSummary> rooms;
    for (const auto& [name, room] : access.gateway.rooms().open_rooms()) {
      rooms.push_back(summary_of(name, room));
    }
    return rooms;
  };
  ordered_json rooms = ordered_json::array();
  for (const RoomSummary& room : tasks.ask(summarise)) rooms.push_back(json_of(room));
  return json_text({{"rooms", rooms}});
}

std::string RoomApi::list_games() const {
  ordered_json list = ordered_json::array();
  for (const SharedGame& game : games.all()) {
    list.push_back(json_of(*game));
    if (const std::string error = games.edit_error(game->name); !error.empty())
      list.back()["edit_error"] = error;
  }
  return json_text({{"games", list}});
}

std::optional<std::string> RoomApi::describe(const std::string& room) const {
  return text_of(
      tasks.ask([room](const GatewayAccess& access) { return look_up(access.gateway, room); }));
}

bool RoomApi::close(const std::string& room) const {
  return tasks.ask([room](const GatewayAccess& access) { return access.gateway.close_room(room); });
}

}  // namespace truearc
