#include "server/http/token_api.hpp"

#include <array>

#include "protocol/messages/identity.hpp"
#include "protocol/udp/address_text.hpp"
#include "server/http/request_fields.hpp"
#include "sim/text/json.hpp"
#include "sim/text/text.hpp"

namespace truearc {
namespace {

using nlohmann::json;

std::vector<std::string> weapons_in(const json& list, const Rules& rules) {
  if (!list.is_array()) throw InputError("'weapons' must be a list of names");
  std::vector<std::string> weapons;
  for (const json& item : list) {
    const std::string& name = weapons.emplace_back(name_in(item, "weapons"));
    if (!rules.find_weapon(name))
      throw InputError("{}", unknown_name("weapon", name, rules.weapons));
  }
  return weapons;
}

/// All but its weapons, which are those of its room's game.
Identity identity_in(const json& request) {
  constexpr std::array<std::string_view, 6> kKeys{"player", "room",    "role",
                                                  "team",   "weapons", "address"};
  if (request.contains("game"))
    throw InputError("a token is for its room's game; name that in POST /v1/rooms");
  check_keys(request, kKeys, "the request");
  if (!request.contains("player")) throw InputError("the request needs a 'player'");
  Identity identity{name_in(request["player"], "player")};
  if (request.contains("room")) identity.room = name_in(request["room"], "room");
  if (request.contains("role")) {
    const json& name = request["role"];
    const auto role = name.is_string() ? role_named(name.get<std::string>()) : std::nullopt;
    if (!role) throw InputError(R"('role' must be "player", "host" or "spectator")");
    identity.role = *role;
  }
  if (request.contains("team")) {
    const json& team = request["team"];
    if (!team.is_number_unsigned() || team > UINT16_MAX) {
      throw InputError("'team' must be a whole number from 0 to 65535");
    }
    identity.team = team.get<std::uint16_t>();
  }
  return identity;
}

Address address_in(const json& request, const TokenApi& api) {
  if (!request.contains("address")) return api.public_address;
  const json& text = request["address"];
  const auto address = text.is_string() ? parse_address(text.get<std::string>()) : std::nullopt;
  if (address == api.public_address || std::ranges::count(api.other_addresses, address) > 0) {
    return *address;
  }
  std::string known = to_string(api.public_address);
  for (const Address& other : api.other_addresses) known += ", " + to_string(other);
  throw InputError("'address' must be one of the server's public addresses: {}", known);
}

}  // namespace

std::string TokenApi::issue(std::string_view request, UnixSeconds now) const {
  const json fields = parse_json(request, "the request");
  Identity identity = identity_in(fields);
  const SharedGame version = games.of_room(identity.room);
  if (fields.contains("weapons"))
    identity.weapons = weapons_in(fields["weapons"], version->game.rules);
  if (const auto problem = check_identity(identity)) throw InputError("{}", *problem);
  const ConnectToken token =
      issue_token(key, address_in(fields, *this), write_identity(identity), now);
  return json_text(
      {{"token", to_base64(write_token(token))}, {"spawn", version->spawns.of(identity.player)}});
}

}  // namespace truearc
