#include <cstdio>
#include <cstring>
#include <exception>
#include <set>

#include <CLI/CLI.hpp>
#include <unistd.h>

#include "server/cli/commands.hpp"
#include "server/http/room_api.hpp"
#include "sim/match/game.hpp"
#include "sim/text/flags.hpp"
#include "sim/text/input_error.hpp"

namespace truearc {
namespace {

constexpr int kAnswerIsNo = 1;
constexpr int kBadInput = 2;

/// Adds a subcommand that calls `run` once its flags are parsed into `flags`. If that returns
/// false, the answer is no.
template <typename Flags, typename Result>
CLI::App& add_command(CLI::App& app, const std::string& name, const std::string& job,
                      const Flags& flags, Result (*run)(const Flags&, Output)) {
  CLI::App* command = app.add_subcommand(name, job);
  const CLI::Option* json = command->add_flag("--json")->description("Print JSON, for programs");
  command->callback([&flags, run, json] {
    const Output output = *json ? Output::kJson : Output::kForPeople;
    if constexpr (std::is_void_v<Result>) {
      run(flags, output);
    } else if (!run(flags, output)) {
      throw CLI::RuntimeError(kAnswerIsNo);
    }
  });
  return *command;
}

template <typename Value>
CLI::Option* add(CLI::App& command, const std::string& name, const std::string& type, Value& value,
                 const std::string& help) {
  return command.add_option(name, value, help)->type_name(type);
}

/// Lets a variable stand in for each flag, as TRUEARC_KEY_FILE for --key-file. Returns the names of
/// those that are set, look like ours, and are not.
std::vector<std::string> read_variables(CLI::App& command) {
  const std::string prefix = "TRUEARC_";
  std::set<std::string> known;
  for (CLI::Option* option : command.get_options()) {
    if (option == command.get_help_ptr() || !option->get_envname().empty()) continue;
    std::string name = prefix;
    for (const char c : option->get_single_name()) {
      name += c == '-' ? '_' : static_cast<char>(std::toupper(c));
    }
    known.insert(option->envname(name)->get_envname());
  }
  std::vector<std::string> unread;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string name(*entry, std::strcspn(*entry, "="));
    if (name.starts_with(prefix) && !known.contains(name)) unread.push_back(name);
  }
  return unread;
}

void add_limits(CLI::App& command, ServeFlags& flags) {
  add_number(command, "--threads", "N", flags.threads, 1, kMaxThreads,
             "For rooms; without it, one for each processor")
      ->default_str("");
  add_number(command, "--max-rooms", "N", flags.max_rooms, 1, kMaxServerRooms, "Open at once");
  add_number(command, "--max-connections", "N", flags.max_connections, 1, kMaxServerConnections,
             "Players and hosts, in all rooms");
  add_number(command, "--max-room-players", "N", flags.max_room_players, 1, kMaxRoomPlayers,
             "In each room");
  add_number(command, "--max-room-projectiles", "N", flags.max_room_projectiles, 1,
             kMaxRoomProjectiles, "In each room's air");
  add_number(command, "--room-idle", "SECONDS", flags.room_idle, 0, kMaxIdleSeconds,
             "That a room opened by a token may stand empty");
  command.add_flag("--no-auto-rooms", flags.needs_opened_rooms, "Only /v1/rooms opens a room");
  add_number(command, "--key-overlap", "SECONDS", flags.key_overlap, 0, kMaxIdleSeconds,
             "For which a replaced key or secret is still taken");
  add_number(command, "--drain-seconds", "SECONDS", flags.drain_seconds, 0, kMaxIdleSeconds,
             "That rooms have to finish at SIGTERM");
  add_number(command, "--http-rate", "N", flags.http_rate, 1, 1'000'000,
             "Requests a second from each address");
}

void add_serve(CLI::App& app, ServeFlags& flags) {
  CLI::App& command = add_command(app, "serve", "Run the server", flags, serve);
  add(command, "GAME", "FILE", flags.games, "The game files; without one, the built-in range");
  command.add_flag("--watch", flags.watches, "Give new rooms each saved edit of a game");
  add(command, "--bind", "ADDR:PORT", flags.bind, "Where to take UDP")->capture_default_str();
  add(command, "--http", "ADDR:PORT", flags.http, "Where to serve HTTP")->capture_default_str();
  add(command, "--public-address", "ADDR:PORT", flags.public_address,
      "The address that tokens name, if it is not the bound one; or several, with commas");
  add(command, "--key-file", "FILE", flags.key_file, "The token key; needed beyond loopback");
  add(command, "--secret-file", "FILE", flags.secret_file, "The bearer secret for /v1 routes");
  add(command, "--record", "DIR", flags.record, "Write a recording of each room there");
  add(command, "--viewer-secret-file", "FILE", flags.viewer_secret_file,
      "The viewer's own secret; needed with a key file");
  command.add_flag("--allow-viewer-fire", flags.allows_viewer_fire, "Let the viewer fire shots");
  add_limits(command, flags);
  add_choice(command, "--log-format", flags.log_format, {"text", "json"}, "Of the log's lines");
  add_choice(command, "--log-level", flags.log_level, {"info", "warning", "error"},
             "The least that is logged");
  command.add_flag("--agones", flags.uses_agones, "Report to Agones' sidecar");
  add_number(command, "--agones-port", "PORT", flags.agones_port, 1, UINT16_MAX,
             "The sidecar's HTTP port")
      ->envname("AGONES_SDK_HTTP_PORT");
  flags.unread_variables = read_variables(command);
}

void add_health(CLI::App& app, HealthFlags& flags) {
  CLI::App& command = add_command(app, "health", "Ask a server whether it is well", flags, health);
  add(command, "--http", "ADDR:PORT", flags.http, "Its HTTP port")
      ->capture_default_str()
      ->envname("TRUEARC_HTTP");
  command.add_flag("--ready", flags.asks_if_ready, "Ask whether it takes new rooms");
}

void add_token(CLI::App& app, TokenFlags& flags) {
  CLI::App& command = add_command(app, "token", "Make a key or a connect token", flags, token);
  add(command, "--key-file", "FILE", flags.key_file, "The server's key");
  add(command, "--public-address", "ADDR:PORT", flags.public_address, "The server's UDP address")
      ->capture_default_str();
  add(command, "--player", "NAME", flags.player, "Who the token is for");
  add(command, "--room", "NAME", flags.room, "The room to join");
  add_choice(command, "--role", flags.role, {"player", "host", "spectator"},
             "What the token lets in");
  add_number(command, "--team", "N", flags.team, 0, UINT16_MAX, "The player's team");
  add(command, "--weapons", "A,B", flags.weapons, "What the player holds; without it, all")
      ->delimiter(',');
  add(command, "--new-key", "FILE", flags.new_key, "Write a new key or secret to this new file")
      ->excludes("--key-file", "--player");
  command.add_flag("--if-missing", flags.keeps_old_key, "Keep that file if it is there")
      ->needs("--new-key");
}

void add_trace(CLI::App& app, TraceFlags& flags) {
  CLI::App& command = add_command(app, "trace", "Show the aim preview for one shot", flags, trace);
  add(command, "GAME", "FILE", flags.game, "The game file")->required();
  add(command, "--weapon", "NAME", flags.weapon, "What to fire")->required();
  add(command, "--from", "X,Y,Z", flags.from, "The shooter's eye")->required();
  add(command, "--dir", "X,Y,Z", flags.direction, "Which way, of any length")->required();
  add_number(command, "--power", "SHARE", flags.power, 0, 1, "Scales the impulse");
  add(command, "--shooter-velocity", "X,Y,Z", flags.shooter_velocity, "In m/s");
  add_number(command, "--cook", "SECONDS", flags.cook, 0, kMaxLifetime,
             "Of the fuse, burnt before the throw");
  add_number(command, "--interval", "SECONDS", flags.interval, 1e-6, kMaxLifetime,
             "Between points");
  add_number(command, "--points", "N", flags.points, 0, kMaxTracePoints, "At most this many");
}

void add_simulate(CLI::App& app, SimulateFlags& flags) {
  CLI::App& command = add_command(app, "simulate", "Run a scenario, tick by tick", flags, simulate);
  add(command, "GAME", "FILE", flags.game, "The game file")->required();
  add(command, "SCENARIO", "FILE", flags.scenario, "The shots, in JSON")->required();
  add(command, "--tick-rate", "HZ", flags.tick_rate, "Instead of the game file's")
      ->check(CLI::Range(kMinTickRate, kMaxTickRate));
}

void add_replay(CLI::App& app, ReplayFlags& flags) {
  CLI::App& command =
      add_command(app, "replay", "Verify a recording, or explain one shot", flags, replay);
  add(command, "FILE", "FILE", flags.file, "The recording")->required();
  CLI::Option* shot = add(command, "--shot", "ID", flags.shot, "Report on this shot");
  add(command, "--export", "FILE", flags.export_to, "Write that shot as a scenario, to a new file")
      ->needs(shot);
  CLI::Option* list =
      command.add_flag("--list", flags.lists_shots, "List the shots, refused ones too");
  list->excludes(shot);
  command
      .add_flag("--combat-log", flags.prints_combat_log, "List the hits, blasts, states and resets")
      ->excludes(shot, list);
}

void add_aim(CLI::App& app, AimFlags& flags) {
  CLI::App& command = add_command(app, "aim", "Solve for the direction that hits", flags, aim);
  add(command, "GAME", "FILE", flags.game, "The game file")->required();
  add(command, "--weapon", "NAME", flags.weapon, "What to fire")->required();
  add(command, "--from", "X,Y,Z", flags.from, "The shooter's eye")->required();
  add(command, "--at", "X,Y,Z", flags.at, "Where the target is now")->required();
  add(command, "--shooter-velocity", "X,Y,Z", flags.shooter_velocity, "In m/s");
  add(command, "--target-velocity", "X,Y,Z", flags.target_velocity, "In m/s");
  add_number(command, "--power", "P", flags.power, 0, 1, "From the weapon's min_power to 1");
  command.add_flag("--high", flags.is_high, "The longest flight, which arrives on its way down");
}

void add_zero(CLI::App& app, ZeroFlags& flags) {
  CLI::App& command = add_command(app, "zero", "Solve for a sight's elevation", flags, zero);
  add(command, "GAME", "FILE", flags.game, "The game file")->required();
  add(command, "--weapon", "NAME", flags.weapon, "What to fire")->required();
  add_number(command, "--range", "METRES", flags.range, 1e-6, kMaxCoordinate,
             "Where the shot is to cross the line of sight")
      ->default_str("")
      ->required();
  add_number(command, "--sight-height", "METRES", flags.sight_height, -100, 100, "Above the bore");
}

void add_table(CLI::App& app, TableFlags& flags) {
  CLI::App& command = add_command(app, "table", "Print a range card", flags, table);
  add(command, "GAME", "FILE", flags.game, "The game file")->required();
  add(command, "--weapon", "NAME", flags.weapon, "What to fire")->required();
  add_number(command, "--zero", "METRES", flags.zero, 1e-3, kMaxCoordinate,
             "Where the shot crosses the line of sight");
  add_number(command, "--sight-height", "METRES", flags.sight_height, -100, 100, "Above the bore");
  add_number(command, "--range", "METRES", flags.range, 1e-3, kMaxCoordinate, "Of the last row");
  add_number(command, "--step", "METRES", flags.step, 1e-3, kMaxCoordinate, "Between rows");
  add(command, "--dir", "X,Y,Z", flags.direction, "Which way, for wind and the Earth's rotation")
      ->capture_default_str();
  add_number(command, "--height", "METRES", flags.height, -1e4, 1e5,
             "The sight's y, for air that thins");
  command.add_flag("--csv", flags.is_csv, "Print CSV, for a spreadsheet")->excludes("--json");
}

void add_inspect(CLI::App& app, InspectFlags& flags) {
  CLI::App& command =
      add_command(app, "inspect", "Report on a level, and check it", flags, inspect);
  add(command, "GAME_OR_MESH", "FILE", flags.game_or_level, "A game file, or a .glb, .gltf or .obj")
      ->required();
  command.add_flag("--strict", flags.is_strict, "Exit with status 1 if there is any warning");
}

int run(int argc, char** argv) {
  CLI::App app("TrueArc, an authoritative projectile server.", "truearc");
  app.set_version_flag("--version", TRUEARC_VERSION);
  app.require_subcommand(0, 1);
  ServeFlags serve_flags;
  HealthFlags health_flags;
  TokenFlags token_flags;
  TraceFlags trace_flags;
  SimulateFlags simulate_flags;
  ReplayFlags replay_flags;
  AimFlags aim_flags;
  ZeroFlags zero_flags;
  TableFlags table_flags;
  InspectFlags inspect_flags;
  add_serve(app, serve_flags);
  add_health(app, health_flags);
  add_token(app, token_flags);
  add_trace(app, trace_flags);
  add_simulate(app, simulate_flags);
  add_replay(app, replay_flags);
  add_aim(app, aim_flags);
  add_zero(app, zero_flags);
  add_table(app, table_flags);
  add_inspect(app, inspect_flags);
  app.add_subcommand("schema", "Print the JSON Schema of a game file")->callback(print_game_schema);
  if (const auto status = parse_flags(app, argc, argv)) return *status;
  if (app.get_subcommands().empty()) throw InputError("give a command\n\n{}", app.help());
  if (std::fflush(stdout) != 0) throw InputError("the results could not be written");
  return 0;
}

}  // namespace
}  // namespace truearc

int main(int argc, char** argv) {
  try {
    return truearc::run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "truearc: %s\n", error.what());
    return truearc::kBadInput;
  }
}
