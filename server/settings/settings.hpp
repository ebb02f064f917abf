#pragma once

#include "sim/match/game.hpp"
#include "sim/match/target_state.hpp"

namespace truearc {

class TomlTable;

/// Who says where players are.
enum class PoseSource : std::uint8_t { kChecked, kHost };

/// The `[server]` table of a game file, apart from `tick_rate` and `friendly_fire`. None of it
/// changes a flight.
struct ServerSettings {
  double max_speed = 12;
  double max_fall_speed = 60;
  double max_rewind = 0.5;
  int send_rate = 30;         ///< Times a second that a player is sent states.
  int arc_rate = 10;          ///< Arcs a second for an aiming player.
  int client_budget = 64000;  ///< Bytes a second to each player.
  PoseSource poses = PoseSource::kChecked;
  double interest_radius = 250;  ///< A player hears of projectiles that pass within this.
  double view_distance = 1000;   ///< It is sent the poses of targets within this.
  double eye_tolerance = 0.05;   ///< How far from its shooter's path a shot may start, in metres.
  bool has_fog_of_war = true;    ///< A player is not sent the enemies that it cannot see.
  TargetState join_state = TargetState::kAlive;  ///< Of a new player, until a host says otherwise.
};

/// Reads the table for `load_game`. Throws InputError.
ServerSettings read_settings(const TomlTable& table);
/// The same, but a key that the table lacks keeps its value in `server`.
ServerSettings read_settings_over(ServerSettings server, const TomlTable& table);

/// A game, and how a server is to run it.
struct ServerGame : Game {
  explicit ServerGame(Game game, const ServerSettings& settings = {})
      : Game(std::move(game)), server(settings) {}

  /// Keyframes a second. Players report their poses no more often than 30.
  [[nodiscard]] int keyframe_rate() const { return std::min({server.send_rate, tick_rate, 30}); }

  ServerSettings server;
};

}  // namespace truearc
