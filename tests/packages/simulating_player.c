// Usage: simulating-player GAME TOKEN SECONDS. Fires every weapon in all directions over a poor
// link, and predicts its own shots and everyone else's. It fails on any checksum mismatch.

#include <inttypes.h>

#include "example.h"

static void fire_next_weapon(truearc_client* client, const truearc_client_info* info) {
  static uint32_t count = 0;
  truearc_shot shot = truearc_default_shot();
  shot.weapon = count % truearc_client_count(client, TRUEARC_WEAPONS);
  shot.from = info->eye;
  shot.direction = (truearc_vec3){cos(2.4 * count), 0.2 * sin(1.7 * count) - 0.1, sin(2.4 * count)};
  const truearc_status status = truearc_client_fire(client, &shot, NULL);
  if (status == TRUEARC_BAD_STATE) return;
  check(status);
  ++count;
}

int main(int argc, char** argv) {
  if (argc != 4) quit("Usage: simulating-player GAME TOKEN SECONDS");
  truearc_game* game;
  check(truearc_game_load(argv[1], NULL, &game));
  truearc_client_options options = truearc_default_client_options();
  options.game = game;
  options.token = argv[2];
  truearc_client* client;
  check(truearc_client_connect(&options, &client));
  check(truearc_client_simulate_link(client, 0.05, 0.01, 0.05));

  truearc_client_info info = next_frame(client);
  while (info.state != TRUEARC_PLAYING) info = next_frame(client);
  const int64_t end = info.room_time + strtol(argv[3], NULL, 10) * 1000 * MILLISECOND;
  int own_shots = 0;
  for (; info.room_time < end; info = next_frame(client)) {
    check(truearc_player_move(client, &info.eye, 0));
    fire_next_weapon(client, &info);
    for (truearc_notice notice; next_notice(client, &notice);)
      own_shots += notice.kind == TRUEARC_NOTICE_SETTLED && notice.request != 0;
  }
  printf("%" PRIu64 " shots settled, %d of them its own; %" PRIu64 " mispredictions; %" PRIu64
         " checksum mismatches\n",
         info.shots_settled, own_shots, info.mispredictions, info.checksum_mismatches);
  truearc_client_destroy(client);
  truearc_game_destroy(game);
  const int has_played = own_shots > 0 && info.shots_settled > 2 * info.mispredictions + own_shots;
  return has_played && info.checksum_mismatches == 0 ? 0 : 1;
}
