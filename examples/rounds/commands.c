// Makes the room agree with the match. Each command follows from a difference between the two, so
// one that was lost with the last process is given again, and one that arrived is not. The room
// takes commands in order, so the one that removes a difference goes last.

#include "host.h"

static int32_t state_for(const Match* match, const Player* player) {
  if (player->health == 0) return TRUEARC_DEAD;
  return match->phase == kFighting ? TRUEARC_ALIVE : TRUEARC_FROZEN;
}

static void place_at_spawn(Host* host, const Player* player) {
  const truearc_stance stance = {.target = player->id,
                                 .eye = host->arena.spawns[player->team][player->spawn],
                                 .yaw = player->team == kRed ? -90 : 90};
  check(truearc_host_place(host->client, &stance, &host->last_request));
}

/// A grant is known by its `ready_at`. To give one twice would refill a magazine for nothing.
static void grant_once(Host* host, const Player* player, uint32_t weapon, uint32_t rounds,
                       int64_t ready_at) {
  truearc_weapon_info held;
  check(truearc_host_weapon(host->client, player->id, weapon, &held, sizeof held));
  if (held.ready_at == ready_at) return;
  check(truearc_host_set_ammo(host->client, player->id, weapon, rounds, ready_at,
                              &host->last_request));
}

static void command_player(Host* host, const Player* player, int32_t room_state,
                           bool is_new_round) {
  if (player->health > 0) {
    if (is_new_round || room_state == TRUEARC_DEAD) place_at_spawn(host, player);
    grant_once(host, player, host->arena.rifle, kMagazineRounds, player->loaded_at);
    grant_once(host, player, host->arena.grenade, kGrenadesPerLife, player->spawned_at);
  }
  const int32_t state = state_for(&host->match, player);
  if (state != room_state)
    check(truearc_host_set_state(host->client, player->id, state, &host->last_request));
}

void command_room(Host* host) {
  const bool is_new_round = host->info.round < host->match.room_round;
  for (int i = 0; i < host->match.player_count; ++i) {
    if (host->observed[i].is_present)
      command_player(host, &host->match.players[i], host->observed[i].state, is_new_round);
  }
  if (!is_new_round) return;
  check(truearc_host_reset(host->client, &host->last_request));
  host->door = kDoorClosed;
}
