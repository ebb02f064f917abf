// The host of a team deathmatch. The rules change only the Match. The host saves that as its
// checkpoint, and only then commands the room to agree with it. So the room is never ahead of the
// checkpoint, and a host that restarts carries on by doing what it does in any frame.
#pragma once

#include "arena.h"

enum { kFullHealth = 100, kMagazineRounds = 8, kGrenadesPerLife = 1 };

typedef enum { kWaiting, kFrozenStart, kFighting, kRoundOver, kMatchOver } Phase;

/// Times are on the room's clock.
typedef struct {
  uint32_t id;
  uint32_t team;
  char name[TRUEARC_NAME_SIZE];
  int kills, deaths, damage;
  int health;
  int spawn;           ///< Which of its team's it last started from.
  int64_t spawned_at;  ///< Its grenades were granted then.
  int64_t loaded_at;   ///< When its latest magazine is ready.
  int64_t life_began;  ///< Whatever is dated earlier belongs to an earlier life.
  int64_t life_ended;  ///< When its fatal hit landed, or INT64_MAX.
  int64_t removed_at;  ///< When the host saw that the room had it dead, or 0 until then.
} Player;

/// All that must outlast the host's process. It has no pointers, so its bytes are the checkpoint.
typedef struct {
  int rounds_to_play, kills_to_win;
  Phase phase;
  int64_t phase_began;
  int round;
  uint32_t room_round;  ///< The room's count of resets, once it has begun this round.
  int64_t round_ended;  ///< When the winning kill landed, or INT64_MAX.
  uint32_t winner;
  int kills[kTeamSlots];  ///< In this round.
  int wins[kTeamSlots];
  int player_count;
  Player players[kMaxPlayers];
} Match;

/// What the room says of a player, and what the host has worked out from that.
typedef struct {
  bool is_present;
  int32_t state;
  bool is_on_show;  ///< It has a body, and `eye` is set.
  truearc_vec3 eye;
  truearc_vec3 sampled_eye;
  bool is_running;
  int64_t pushed_at;
} Observation;

/// The tests of sight that choose one player's spawn.
typedef struct {
  Player* player;  ///< Null while there are none.
  uint32_t requests[kSpawnsPerTeam][kMaxPlayers];
  int watchers[kSpawnsPerTeam];
} SpawnSearch;

typedef enum { kDoorUnknown, kDoorClosed, kDoorOpen } DoorState;

/// A restart loses all of this but `match`.
typedef struct {
  Arena arena;
  truearc_client* client;
  truearc_client_info info;
  uint32_t last_request, last_verdict;
  Match match;
  Match saved;
  int64_t saved_at;
  Observation observed[kMaxPlayers];  ///< In the order of the match's players.
  int64_t sampled_at;
  SpawnSearch search;
  DoorState door;
  char sent_score[TRUEARC_MAX_MESSAGE_SIZE];
} Host;

// roster.c
/// Returns null for an id that is not in the match.
Player* find_player(Match* match, uint32_t id);
/// Enrols new players, and brings `observed` up to date.
void observe_room(Host* host);

// damage.c
void take_event(Host* host, const truearc_event* event);

// rounds.c
void take_message(Host* host, const Message* message);
void advance_match(Host* host);
void begin_life(Player* player, int spawn, int64_t now);

// respawns.c
void take_sight_verdict(Host* host, const truearc_notice* verdict);
/// Respawns the player whose tests of sight have been answered, if there is one.
void finish_spawn_search(Host* host);
void begin_spawn_search(Host* host);

// checkpoint.c
/// Returns false if the room has none.
bool restore_checkpoint(Host* host);
void save_checkpoint(Host* host);

// commands.c
/// Commands whatever the room lacks of the match: the round, places, states and ammunition.
void command_room(Host* host);

// movement.c
/// Works the jump pads and the door, and widens the spread of those who run.
void react_to_movement(Host* host);

// scoreboard.c
const char* team_name(uint32_t team);
void print_scoreboard(const Match* match);
void send_scoreboard(Host* host);
