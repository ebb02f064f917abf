// Usage: recording-server GAME. Runs a server in which a player fires for two seconds, and records
// that in a folder whose name is not ASCII.

#include <truearc_server.h>

#include "example.h"

int main(int argc, char** argv) {
  if (argc != 2) quit("Usage: recording-server GAME");
  truearc_game* game;
  check(truearc_game_load(argv[1], NULL, &game));
  truearc_server_options server_options = truearc_default_server_options();
  server_options.record_folder = "録画";
  truearc_server* server;
  check(truearc_server_create(game, &server_options, &server));

  truearc_ticket ticket = truearc_default_ticket();
  ticket.player = "ann";
  char token[TRUEARC_TOKEN_SIZE];
  check(truearc_server_token(server, &ticket, token, sizeof token));
  truearc_client_options options = truearc_default_client_options();
  options.token = token;
  truearc_client* client;
  check(truearc_client_connect(&options, &client));
  truearc_shot shot = truearc_default_shot();
  shot.direction = (truearc_vec3){1, -0.1, 0};
  for (truearc_client_info info = next_frame(client); info.room_time < 2000 * MILLISECOND;
       info = next_frame(client)) {
    shot.from = info.eye;
    if (info.can_fire) check(truearc_client_fire(client, &shot, NULL));
  }

  truearc_server_info info;
  check(truearc_server_get_info(server, &info, sizeof info));
  truearc_client_destroy(client);
  truearc_server_destroy(server);
  truearc_game_destroy(game);
  return info.shots_accepted > 0 && info.shots_refused + info.recordings_failed == 0 ? 0 : 1;
}
