// The scoreboard, as text for the terminal and for the players.

#include "host.h"

const char* team_name(uint32_t team) { return team == kRed ? "red" : "blue"; }

/// Writes a game message with the scoreboard. Names are cut short, so that 16 players' rows fit.
static void write_scoreboard(const Match* match, char message[TRUEARC_MAX_MESSAGE_SIZE]) {
  const size_t capacity = TRUEARC_MAX_MESSAGE_SIZE;
  const bool is_final = match->phase == kMatchOver;
  snprintf(message, capacity, "%c%s: red %d, blue %d\n  %-16s %-4s %6s %6s %6s\n",
           is_final ? kFinalScoreMessage : kScoreMessage, is_final ? "Final score" : "Score",
           match->wins[kRed], match->wins[kBlue], "player", "team", "kills", "deaths", "damage");
  for (uint32_t team = kRed; team <= kBlue; ++team) {
    for (int i = 0; i < match->player_count; ++i) {
      const Player* player = &match->players[i];
      if (player->team != team) continue;
      const size_t used = strlen(message);
      snprintf(message + used, capacity - used, "  %-16.16s %-4s %6d %6d %6d\n", player->name,
               team_name(team), player->kills, player->deaths, player->damage);
    }
  }
}

void print_scoreboard(const Match* match) {
  char message[TRUEARC_MAX_MESSAGE_SIZE];
  write_scoreboard(match, message);
  fputs(message + 1, stdout);
}

// Each message holds the whole score, so one that is lost or repeated at a restart does no harm.
void send_scoreboard(Host* host) {
  char message[TRUEARC_MAX_MESSAGE_SIZE];
  write_scoreboard(&host->match, message);
  if (strcmp(message, host->sent_score) == 0) return;
  const truearc_status status =
      truearc_client_send(host->client, TRUEARC_TO_ALL, TRUEARC_RELIABLE, message, strlen(message));
  if (status == TRUEARC_FULL) return;  // The next frame tries again.
  check(status);
  strcpy(host->sent_score, message);
}
