// The things in arena.toml that the host and the bot need to find.
#pragma once

#include "common.h"

enum { kSpawnsPerTeam = 4, kJumpPads = 2 };

static const double kEyeHeight = 1.6;
/// How far the door rises to open, in metres.
static const double kDoorTravel = 2.5;

/// A place is that of the eye of a player who stands there.
typedef struct {
  truearc_game* game;
  uint32_t rifle;
  uint32_t grenade;
  double blast_radius;
  double throw_speed;
  uint32_t door;
  truearc_vec3 doorway;
  truearc_vec3 jump_pads[kJumpPads];
  truearc_vec3 spawns[kTeamSlots][kSpawnsPerTeam];
} Arena;

/// Quits if the game file cannot be read, or lacks any of these. The caller destroys `game`.
Arena load_arena(const char* path);
