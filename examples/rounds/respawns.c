// Brings the dead back, one at a time, at the spawn that the fewest enemies can see.

#include "host.h"

static const int64_t kRespawnDelay = 1500 * MILLISECOND;

static Player* find_due_player(Host* host) {
  for (int i = 0; i < host->match.player_count; ++i) {
    Player* player = &host->match.players[i];
    if (host->observed[i].is_present && player->health == 0 && player->removed_at != 0 &&
        host->info.room_time >= player->removed_at + kRespawnDelay)
      return player;
  }
  return NULL;
}

void begin_spawn_search(Host* host) {
  Player* player = host->match.phase == kFighting ? find_due_player(host) : NULL;
  if (player == NULL) return;
  host->search = (SpawnSearch){.player = player};
  for (int i = 0; i < host->match.player_count; ++i) {
    if (host->match.players[i].team == player->team || !host->observed[i].is_on_show) continue;
    for (int spawn = 0; spawn < kSpawnsPerTeam; ++spawn) {
      truearc_ray sight = truearc_default_ray();
      sight.layers = 0;  // What is opaque stops it, and not what stops bullets.
      sight.from = host->observed[i].eye;
      sight.to = host->arena.spawns[player->team][spawn];
      check(truearc_host_test_sight(host->client, &sight, &host->last_request));
      host->search.requests[spawn][i] = host->last_request;
    }
  }
}

void take_sight_verdict(Host* host, const truearc_notice* verdict) {
  const bool is_in_sight = !verdict->is_set;
  for (int spawn = 0; spawn < kSpawnsPerTeam; ++spawn) {
    for (int i = 0; i < kMaxPlayers; ++i) {
      if (host->search.requests[spawn][i] == verdict->request && is_in_sight)
        ++host->search.watchers[spawn];
    }
  }
}

void finish_spawn_search(Host* host) {
  const SpawnSearch* search = &host->search;
  Player* player = search->player;
  host->search.player = NULL;
  if (player == NULL || host->match.phase != kFighting) return;
  // Among equals it takes the one after its last, so that no spawn is worth camping at.
  int best = (player->spawn + 1) % kSpawnsPerTeam;
  for (int spawn = 0; spawn < kSpawnsPerTeam; ++spawn) {
    if (search->watchers[spawn] < search->watchers[best]) best = spawn;
  }
  begin_life(player, best, host->info.room_time);
}
