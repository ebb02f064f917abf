// Who is in the room, in what state, and where.

#include "host.h"

/// A room's 256 players, and as many spectators or targets again.
enum { kMaxTargets = 512 };

Player* find_player(Match* match, uint32_t id) {
  for (int i = 0; i < match->player_count; ++i) {
    if (match->players[i].id == id) return &match->players[i];
  }
  return NULL;
}

/// A name is its player's own text, and must not command a terminal.
static void copy_printable(char* to, const char* name) {
  for (; *name != '\0'; ++name) *to++ = *name >= ' ' && *name <= '~' ? *name : '?';
}

/// Returns null for one that has no team or finds the match full. It stays dead, and watches.
static Player* enrol(Match* match, const truearc_target_info* target) {
  const bool can_play = target->state != TRUEARC_SPECTATING &&
                        (target->team == kRed || target->team == kBlue) &&
                        match->player_count < kMaxPlayers;
  if (!can_play) return NULL;
  Player* player = &match->players[match->player_count++];
  player->id = target->target;
  player->team = target->team;
  copy_printable(player->name, target->name);
  printf("%s joins %s\n", player->name, team_name(player->team));
  return player;
}

static void observe_states(Host* host) {
  static truearc_target_info targets[kMaxTargets];
  size_t count;
  check(truearc_host_targets(host->client, targets, sizeof *targets, kMaxTargets, &count));
  for (size_t i = 0; i < count && i < kMaxTargets; ++i) {
    const Player* player = find_player(&host->match, targets[i].target);
    if (player == NULL) player = enrol(&host->match, &targets[i]);
    if (player == NULL) continue;
    Observation* observed = &host->observed[player - host->match.players];
    observed->is_present = true;
    observed->state = targets[i].state;
  }
}

static void observe_places(Host* host) {
  static truearc_stance stances[kMaxTargets];
  size_t count;
  check(truearc_client_targets(host->client, stances, kMaxTargets, &count));
  for (size_t i = 0; i < count && i < kMaxTargets; ++i) {
    const Player* player = find_player(&host->match, stances[i].target);
    if (player == NULL) continue;
    Observation* observed = &host->observed[player - host->match.players];
    // Poses run a little behind states.
    observed->is_on_show = observed->is_present && observed->state != TRUEARC_DEAD;
    observed->eye = stances[i].eye;
  }
}

void observe_room(Host* host) {
  for (int i = 0; i < kMaxPlayers; ++i) {
    host->observed[i].is_present = false;
    host->observed[i].is_on_show = false;
  }
  observe_states(host);
  observe_places(host);
}
