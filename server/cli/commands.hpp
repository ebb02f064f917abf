#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "protocol/messages/identity.hpp"
#include "server/runtime/limits.hpp"
#include "server/service/console_log.hpp"

/// The subcommands of `truearc`, each with its flags. They print their results
/// and throw InputError for bad input. Only main.cpp knows the command-line library.
namespace truearc {

enum class Output : bool { kForPeople, kJson };

struct ServeFlags {
  std::vector<std::string> games;
  bool watches = false;
  std::string bind = "127.0.0.1:7777";
  std::string http = "127.0.0.1:7780";
  std::optional<std::string> public_address;
  std::optional<std::string> key_file;
  std::optional<std::string> secret_file;
  std::optional<std::string> record;
  std::optional<std::string> viewer_secret_file;
  bool allows_viewer_fire = false;

  int threads = 0;  ///< 0 is one for each processor.
  std::size_t max_rooms = 64;
  std::uint32_t max_connections = 1024;
  std::size_t max_room_players = 256;
  std::size_t max_room_projectiles = 100'000;
  double room_idle = 0;
  bool needs_opened_rooms = false;
  double key_overlap = 60;
  double drain_seconds = 5;
  int http_rate = 1000;
  LogFormat log_format = LogFormat::kText;
  Severity log_level = Severity::kInfo;
  bool uses_agones = false;
  int agones_port = 9358;
  std::vector<std::string> unread_variables;  ///< Names that begin with TRUEARC_.
};
void serve(const ServeFlags& flags, Output output);

struct HealthFlags {
  std::string http = "127.0.0.1:7780";
  bool asks_if_ready = false;
};
/// Returns whether the server says that it is well.
bool health(const HealthFlags& flags, Output output);

struct TokenFlags {
  std::optional<std::string> new_key;
  std::optional<std::string> key_file;
  std::string public_address = "127.0.0.1:7777";
  std::optional<std::string> player;
  std::optional<std::string> room;
  int team = 0;
  std::vector<std::string> weapons;
  Role role = Role::kPlayer;
  bool keeps_old_key = false;
};
void token(const TokenFlags& flags, Output output);

struct TraceFlags {
  std::string game;
  std::string weapon;
  std::string from;
  std::string direction;
  std::string shooter_velocity = "0,0,0";
  double power = 1;
  double cook = 0;
  double interval = 0.02;
  std::size_t points = 60;
};
inline constexpr std::size_t kMaxTracePoints = 1'000'000;
void trace(const TraceFlags& flags, Output output);

struct SimulateFlags {
  std::string game;
  std::string scenario;
  std::optional<int> tick_rate;
};
void simulate(const SimulateFlags& flags, Output output);

struct ReplayFlags {
  std::string file;
  std::optional<unsigned> shot;
  std::optional<std::string> export_to;
  bool lists_shots = false;
  bool prints_combat_log = false;
};
/// Returns whether the recording replays faithfully, as far as it was asked to.
bool replay(const ReplayFlags& flags, Output output);

struct AimFlags {
  std::string game;
  std::string weapon;
  std::string from;
  std::string at;
  std::string shooter_velocity = "0,0,0";
  std::string target_velocity = "0,0,0";
  double power = 1;
  bool is_high = false;
};
/// Both return whether the target is within reach.
bool aim(const AimFlags& flags, Output output);

struct ZeroFlags {
  std::string game;
  std::string weapon;
  double range = 0;
  double sight_height = 0;
};
bool zero(const ZeroFlags& flags, Output output);

struct TableFlags {
  std::string game;
  std::string weapon;
  double zero = 100;
  double sight_height = 0.05;
  double range = 1000;
  double step = 100;
  std::string direction = "1,0,0";
  double height = 0;
  bool is_csv = false;
};
inline constexpr std::size_t kMaxTableRows = 100'000;
/// Returns whether the weapon reaches its zero.
bool table(const TableFlags& flags, Output output);

void print_game_schema();

struct InspectFlags {
  std::string game_or_level;
  bool is_strict = false;
};
/// Returns false if it is strict and there is a warning.
bool inspect(const InspectFlags& flags, Output output);

}  // namespace truearc
