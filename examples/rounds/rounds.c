// The course of a match: its phases, each player's lives, and reloads.

#include "host.h"

static const int64_t kFreezeTime = 1000 * MILLISECOND;
/// Late shots of a round still count for this long after its end.
static const int64_t kPauseTime = 1000 * MILLISECOND;
static const int64_t kReloadTime = 1200 * MILLISECOND;

void begin_life(Player* player, int spawn, int64_t now) {
  player->health = kFullHealth;
  player->spawn = spawn;
  player->spawned_at = player->loaded_at = now;
  // It has had no body since then, so no hit of either life is dated near that time.
  player->life_began = player->removed_at;
  player->life_ended = INT64_MAX;
}

void take_message(Host* host, const Message* message) {
  Player* player = find_player(&host->match, message->from);
  const int64_t now = host->info.room_time;
  if (player == NULL || message->text[0] != kReloadMessage) return;
  if (player->health > 0 && now >= player->loaded_at) player->loaded_at = now + kReloadTime;
}

static void begin_phase(Host* host, Phase phase) {
  host->match.phase = phase;
  host->match.phase_began = host->info.room_time;
}

static void begin_round(Host* host) {
  Match* match = &host->match;
  begin_phase(host, kFrozenStart);
  ++match->round;
  match->room_round = host->info.round + 1;
  match->round_ended = INT64_MAX;
  match->kills[kRed] = match->kills[kBlue] = 0;

  int placed[kTeamSlots] = {0};
  for (int i = 0; i < match->player_count; ++i) {
    Player* player = &match->players[i];
    player->health = 0;
    player->removed_at = 0;
    if (host->observed[i].is_present)
      begin_life(player, placed[player->team]++ % kSpawnsPerTeam, host->info.room_time);
  }
  printf("\nRound %d of %d, to %d kills\n", match->round, match->rounds_to_play,
         match->kills_to_win);
}

static void award_round(Host* host) {
  Match* match = &host->match;
  ++match->wins[match->winner];
  printf("Round %d goes to %s\n\n", match->round, team_name(match->winner));
  if (match->round == match->rounds_to_play) {
    begin_phase(host, kMatchOver);
  } else {
    print_scoreboard(match);
    begin_round(host);
  }
}

static bool has_both_teams(const Host* host) {
  bool has[kTeamSlots] = {false};
  for (int i = 0; i < host->match.player_count; ++i)
    has[host->match.players[i].team] |= host->observed[i].is_present;
  return has[kRed] && has[kBlue];
}

static void note_removals(Host* host) {
  for (int i = 0; i < host->match.player_count; ++i) {
    Player* player = &host->match.players[i];
    const Observation* observed = &host->observed[i];
    if (player->health == 0 && player->removed_at == 0 && observed->is_present &&
        observed->state == TRUEARC_DEAD)
      player->removed_at = host->info.room_time;
  }
}

void advance_match(Host* host) {
  const Match* match = &host->match;
  const int64_t elapsed = host->info.room_time - match->phase_began;
  const bool is_reset = host->info.round >= match->room_round;
  note_removals(host);
  if (match->phase == kWaiting && has_both_teams(host)) {
    begin_round(host);
  } else if (match->phase == kFrozenStart && is_reset && elapsed >= kFreezeTime) {
    begin_phase(host, kFighting);
  } else if (match->phase == kRoundOver && elapsed >= kPauseTime) {
    award_round(host);
  }
}
