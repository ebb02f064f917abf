#include <numeric>

#include "bindings/c/queued_log.hpp"
#include "bindings/c/server_options.hpp"
#include "protocol/udp/address_text.hpp"
#include "protocol/udp/clock.hpp"
#include "server/runtime/threads.hpp"
#include "sim/text/text.hpp"

/// A ServerLoop, and all that must outlive it.
struct truearc_server {
  truearc_server(const truearc_game& handle, const truearc_server_options& options);

  truearc::GameCatalog games;
  truearc::capi::QueuedLog log;
  truearc::TaskQueue tasks;
  std::unique_ptr<truearc::ServerLoop> loop;
};

namespace truearc::capi {
namespace {

// The loop's threads inherit the signal mask, and the call's default floating-point mode.
std::unique_ptr<ServerLoop> start_loop(truearc_server& server, const LoopConfig& config) {
  const SignalBlock block;
  try {
    return std::make_unique<ServerLoop>(server.games, config, server.log, server.tasks);
  } catch (const BindError& error) {
    fail(TRUEARC_SYSTEM, fmt::format("'bind' {}: {}", to_string(config.bind), error.what()));
  } catch (const RecordingError& error) {
    fail(TRUEARC_SYSTEM,
         fmt::format("'record_folder' {}: {}", printable(config.record->string()), error.what()));
  }
}

/// Fails a call that the log callback makes from within truearc_server_destroy.
ServerLoop& loop_of(const truearc_server* server) {
  if (!pointee(server, "server").loop) fail(TRUEARC_BAD_STATE, "the server is being destroyed");
  return *server->loop;
}

/// The address that a ticket asks for, which must be one that the server's tokens may name.
Address ticket_address(const NetcodeConfig& netcode, const char* text) {
  if (text == nullptr) return netcode.public_address;
  const auto address = parse_address(text);
  require(address && (*address == netcode.public_address ||
                      std::ranges::count(netcode.other_addresses, *address) > 0),
          "'server' must be null, one of the server's public addresses, or its local address");
  return *address;
}

void require_weapons(const Rules& rules, const truearc_ticket& ticket) {
  in_range("weapon_count", ticket.weapon_count, 0, sizeof(UserData));
  for (const char* weapon : span_of(ticket.weapons, ticket.weapon_count, "weapons")) {
    const std::string_view name = text_of(weapon, "a weapon's name");
    if (!rules.find_weapon(name))
      fail(TRUEARC_NOT_FOUND, unknown_name("weapon", name, rules.weapons));
  }
}

truearc_server_info server_info(const ServerLoop& loop) {
  const ServerStats::Figures figures = loop.status().figures();
  const ServerCounters& counters = figures.counters;
  const auto total = [](const auto& counts) { return std::reduce(counts.begin(), counts.end()); };
  truearc_server_info info{.rooms = static_cast<std::uint32_t>(figures.population.rooms),
                           .players = static_cast<std::uint32_t>(figures.population.players),
                           .hosts = static_cast<std::uint32_t>(figures.population.hosts),
                           .is_stalled = figures.is_stalled(steady_now()) ? 1 : 0,
                           .projectiles = figures.population.projectiles,
                           .load = figures.population.load,
                           .room_ticks = counters.room_ticks,
                           .ticks_skipped = counters.ticks_skipped,
                           .shots_accepted = counters.shots_accepted,
                           .shots_refused = total(counters.refusals),
                           .rewinds_capped = counters.rewinds_capped,
                           .hits = counters.hits,
                           .bytes_sent = counters.bytes_sent,
                           .bytes_received = counters.bytes_received,
                           .datagrams_dropped = total(counters.drops),
                           .recordings_failed = figures.recordings_failed,
                           .log_lines_lost = figures.log_lines_lost};
  copy_text(to_string(loop.local_address()), info.bound_address);
  copy_text(to_string(loop.netcode().public_address), info.public_address);
  copy_text(to_string(loop.netcode().other_addresses.back()), info.local_address);
  return info;
}

}  // namespace
}  // namespace truearc::capi

using namespace truearc::capi;

truearc_server::truearc_server(const truearc_game& handle, const truearc_server_options& options)
    : games({std::make_shared<truearc::GameVersion>("game", served_game(handle, options))}),
      log(options.log),
      loop(start_loop(*this, loop_config(options))) {
  log.info("listening on UDP {}; tokens name {}", to_string(loop->local_address()),
           to_string(loop->netcode().public_address));
}

truearc_status truearc_server_create(const truearc_game* game,
                                     const truearc_server_options* options,
                                     truearc_server** server) {
  return create(server, [&] {
    return std::make_unique<truearc_server>(
        pointee(game, "game"),
        options == nullptr ? truearc_default_server_options() : read_struct(options, "options"));
  });
}

void truearc_server_destroy(truearc_server* server) {
  if (server == nullptr) return;
  guarded([&] {
    const std::unique_ptr<truearc_server> owned(server);
    owned->loop.reset();
    owned->log.flush();
  });
}

truearc_status truearc_server_token(const truearc_server* server, const truearc_ticket* ticket,
                                    char* token, size_t capacity) {
  return guarded([&] {
    const truearc::NetcodeConfig& netcode = loop_of(server).netcode();
    truearc_ticket ours = read_struct(ticket, "ticket");
    require_weapons(server->games.default_game()->game.rules, ours);
    const std::string address = to_string(ticket_address(netcode, ours.server));
    ours.size = sizeof ours;
    ours.server = address.c_str();
    return truearc_token_make(truearc::to_base64(netcode.key).c_str(), &ours, token, capacity);
  });
}

truearc_status truearc_server_flush_log(truearc_server* server) {
  return guarded([&] { pointee(server, "server").log.flush(); });
}

truearc_status truearc_server_get_info(const truearc_server* server, truearc_server_info* info,
                                       size_t info_size) {
  return guarded([&] { write_struct(server_info(loop_of(server)), info, info_size, "info"); });
}

truearc_status truearc_server_status(const truearc_server* server, char* json, size_t capacity,
                                     size_t* size) {
  return guarded([&] {
    const std::string text = loop_of(server).status().to_json();
    return write_bytes(bytes_of(text.c_str(), text.size() + 1), json, capacity, size);
  });
}

truearc_status truearc_server_close_room(truearc_server* server, const char* room) {
  return guarded([&] {
    const std::string name(room == nullptr ? truearc::kDefaultRoom : room);
    const bool was_open = loop_of(server).tasks().ask(
        [name](const truearc::GatewayAccess& access) { return access.gateway.close_room(name); });
    if (!was_open) fail(TRUEARC_NOT_FOUND, "no room '" + truearc::printable(name) + "' is open");
  });
}
