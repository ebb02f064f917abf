// Usage: rounds-host GAME TOKEN [ROUNDS [KILLS]]. Runs a team deathmatch, in which the first team
// to make KILLS kills wins a round. If it is stopped and started again, the match carries on.

#include "host.h"

static void take_news(Host* host) {
  for (truearc_notice notice; next_notice(host->client, &notice);) {
    if (notice.kind != TRUEARC_NOTICE_VERDICT) continue;
    host->last_verdict = notice.request;
    if (notice.refusal == 0) {
      take_sight_verdict(host, &notice);
    } else {
      fprintf(stderr, "The room refused a command: %s\n", truearc_refusal_name(notice.refusal));
    }
  }
  for (truearc_event event; next_event(host->client, &event);) take_event(host, &event);
  for (Message message; next_message(host->client, &message);) take_message(host, &message);
}

static void run_frame(Host* host) {
  host->info = await_frame(host->client);
  take_news(host);
  // The room's state shows a command only by its verdict. To act sooner would be to give it twice.
  if (host->last_verdict != host->last_request) return;

  observe_room(host);
  finish_spawn_search(host);
  advance_match(host);
  save_checkpoint(host);
  command_room(host);
  begin_spawn_search(host);
  react_to_movement(host);
  send_scoreboard(host);
}

/// The host stays a while after the match, so that the final score reaches every player.
static bool is_done(const Host* host) {
  if (host->match.phase != kMatchOver) return false;
  bool has_players = false;
  for (int i = 0; i < host->match.player_count; ++i) has_players |= host->observed[i].is_present;
  return !has_players || host->info.room_time > host->match.phase_began + 5 * SECOND;
}

static int parse_count(const char* text) {
  char* end;
  const long count = strtol(text, &end, 10);
  if (*end != '\0' || count < 1 || count > 1000) quit("ROUNDS and KILLS must be from 1 to 1000.");
  return (int)count;
}

int main(int argc, char** argv) {
  if (argc < 3 || argc > 5) quit("Usage: rounds-host GAME TOKEN [ROUNDS [KILLS]]");
  setvbuf(stdout, NULL, _IONBF, 0);
  static Host host;
  host.match.rounds_to_play = argc > 3 ? parse_count(argv[3]) : 3;
  host.match.kills_to_win = argc > 4 ? parse_count(argv[4]) : 5;
  host.arena = load_arena(argv[1]);

  truearc_client_options options = truearc_default_client_options();
  options.role = TRUEARC_ROLE_HOST;
  options.token = argv[2];
  host.client = join_room(&options);
  if (restore_checkpoint(&host)) printf("The host is back, in round %d\n", host.match.round);

  do run_frame(&host);
  while (!is_done(&host));

  print_scoreboard(&host.match);
  truearc_client_destroy(host.client);
  truearc_game_destroy(host.arena.game);
}
