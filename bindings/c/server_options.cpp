#include "bindings/c/server_options.hpp"

#include "bindings/c/shots.hpp"
#include "protocol/udp/address_text.hpp"
#include "protocol/udp/clock.hpp"
#include "server/runtime/limits.hpp"
#include "sim/text/input_error.hpp"
#include "sim/text/text.hpp"
#include "sim/text/toml_table.hpp"

namespace truearc::capi {
namespace {

constexpr std::size_t kMaxSettingsBytes = 64U << 10U;
constexpr std::size_t kMaxGivenSpawns = 4096;

// A baked game's table was not checked as it was read.
ServerSettings settings_of(const Game& game) try {
  return read_settings(TomlTable::parse(game.server_table, "the game's [server] table"));
} catch (const InputError& error) {
  fail(TRUEARC_BAD_DATA, error.what());
}

void apply_settings(std::string_view text, ServerGame& game) {
  require(text.size() <= kMaxSettingsBytes, "'settings' has more than 64 KiB");
  try {
    const TomlTable table = TomlTable::parse(text, "settings");
    if (table.has("server")) table.fail("server", "give the keys without the [server] heading");
    if (table.has("friendly_fire")) {
      table.fail("friendly_fire",
                 "'friendly_fire' is among the rules that players share, so the game must set it");
    }
    game.server = read_settings_over(game.server, table);
    table.read("tick_rate", {kMinTickRate, kMaxTickRate}, game.tick_rate);
  } catch (const InputError& error) {
    fail(TRUEARC_BAD_DATA, error.what());
  }
}

Address address_option(std::string_view name, std::string_view text) {
  const auto address = parse_address(text);
  if (address) return *address;
  fail(TRUEARC_BAD_ARGUMENT,
       fmt::format("'{}' must be a numeric address and a port, not '{}'", name, printable(text)));
}

std::vector<Address> public_addresses(std::string_view list) {
  std::vector<Address> addresses;
  for (std::size_t start = 0; start <= list.size();) {
    require(addresses.size() < kMaxPublicAddresses, "'public_address' lists more than 16");
    const std::size_t end = std::min(list.find(',', start), list.size());
    addresses.push_back(address_option("public_address", trimmed(list.substr(start, end - start))));
    require(!addresses.back().is_wildcard(),
            "'public_address' must be one that clients can send to, and not a wildcard");
    start = end + 1;
  }
  return addresses;
}

Key key_option(const char* text) {
  if (text == nullptr) return random_key();
  const auto bytes = from_base64(text);
  Key key{};
  if (!bytes || bytes->size() != key.size())
    fail(TRUEARC_BAD_DATA, "'key' is not 32 bytes in base64");
  std::ranges::copy(*bytes, key.begin());
  return key;
}

/// Leaves `limit` at its default if the option is 0.
template <typename Count>
void read_limit(std::string_view name, std::uint64_t option, double most, Count& limit) {
  if (option != 0) limit = static_cast<Count>(in_range(name, static_cast<double>(option), 1, most));
}

Hosting hosting_option(const truearc_server_options& options) {
  Hosting hosting;
  RoomLimits& room = hosting.room;
  read_limit("threads", options.threads, kMaxThreads, hosting.threads);
  read_limit("max_rooms", options.max_rooms, kMaxServerRooms, hosting.max_rooms);
  read_limit("max_room_players", options.max_room_players, kMaxRoomPlayers, room.max_players);
  read_limit("max_room_projectiles", options.max_room_projectiles, kMaxRoomProjectiles,
             room.max_projectiles);
  room.max_idle = from_seconds(in_range("room_idle", options.room_idle, 0, kMaxIdleSeconds));
  return hosting;
}

}  // namespace

ServerGame served_game(const truearc_game& handle, const truearc_server_options& options) {
  require(!handle.shared->rules.weapons.empty(), "'game' has no weapon to fire");
  ServerGame game(*handle.shared, settings_of(*handle.shared));
  if (options.settings != nullptr) apply_settings(options.settings, game);
  in_range("spawn_count", options.spawn_count, 0, kMaxGivenSpawns);
  if (options.spawn_count > 0) game.spawns.clear();
  for (const truearc_vec3& spawn : span_of(options.spawns, options.spawn_count, "spawns"))
    game.spawns.push_back(checked_vector("spawns", spawn, kMaxCoordinate));
  return game;
}

LoopConfig loop_config(const truearc_server_options& options) {
  LoopConfig config{
      .bind = options.bind == nullptr ? Address::loopback(0) : address_option("bind", options.bind),
      .key = key_option(options.key),
      .hosting = hosting_option(options),
      .started = unix_now()};
  read_limit("max_connections", options.max_connections, kMaxServerConnections,
             config.max_connections);

  if (options.public_address != nullptr) {
    const std::vector<Address> addresses = public_addresses(options.public_address);
    config.public_address = addresses.front();
    config.other_addresses.assign(addresses.begin() + 1, addresses.end());
  }
  require(config.public_address || !config.bind.is_wildcard(),
          "a wildcard 'bind' needs a 'public_address', for tokens to name");
  // An IPv6 wildcard takes IPv4 too.
  config.other_addresses.push_back(config.bind.is_wildcard() ? Address::loopback(0) : config.bind);

  if (options.record_folder != nullptr) {
    require(*options.record_folder != '\0', "'record_folder' is empty");
    // The game may change its working folder while the server runs.
    config.record = std::filesystem::absolute(utf8_path(options.record_folder));
  }
  return config;
}

}  // namespace truearc::capi
