// A simulating player that runs the arena's routes, and fights whomever it sees.
#pragma once

#include "arena.h"

/// What the bot reports as it leaves.
typedef struct {
  int shots, throws, reloads, jumps, doors, spawns;
  int overtaken;  ///< Shots and moves that were on their way as the host stopped the bot.
  int refusals, corrections;  ///< Any others. An honest player should have none.
} Tally;

/// Times are on the room's clock.
typedef struct {
  Arena arena;
  truearc_client* client;
  truearc_client_info info;
  Tally tally;

  truearc_vec3 eye;
  truearc_vec3 velocity;  ///< Over the last frame.
  double yaw;
  int route, waypoint;
  double side;  ///< 1 if the route runs toward +x, and -1 if it is mirrored.
  bool is_airborne;
  truearc_vec3 flight_velocity;

  bool sees_enemy;
  truearc_vec3 enemy;  ///< The eye of the one that it last saw.
  int64_t first_seen_at, last_seen_at;
  bool wants_to_stand;
  bool has_asked_to_reload;
} Bot;

static const double kGravity = 9.80665;

static inline double random_between(double low, double high) {
  return low + (high - low) * rand() / RAND_MAX;
}

// bot_movement.c
/// Sets off from either end of the arena.
void begin_route(Bot* bot);
void move(Bot* bot, double seconds);

// bot_combat.c
void look_for_enemies(Bot* bot);
void fight(Bot* bot);
