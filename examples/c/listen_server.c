// Usage: listen-server GAME. A listen server: one program runs the room, is its host, and plays in
// it. The host posts a guard, and the player shoots him.

#include <truearc_server.h>

#include "example.h"

enum { kMaxTargets = 512 };

static void print_line(void* user, int32_t level, const char* line) {
  fprintf(user, "%s: %s\n", level == TRUEARC_LOG_INFO ? "server" : "server warning", line);
}

/// A friend on another machine would be sent a token whose ticket leaves `server` null.
static truearc_client* join(const truearc_server* server, const char* name, int32_t role) {
  truearc_server_info info;
  check(truearc_server_get_info(server, &info, sizeof info));
  truearc_ticket ticket = truearc_default_ticket();
  ticket.server = info.local_address;
  ticket.player = name;
  ticket.role = role;
  char token[TRUEARC_TOKEN_SIZE];
  check(truearc_server_token(server, &ticket, token, sizeof token));

  truearc_client_options options = truearc_default_client_options();
  options.token = token;
  options.role = role;
  truearc_client* client;
  check(truearc_client_connect(&options, &client));
  while (next_frame(client).state != TRUEARC_PLAYING) continue;
  return client;
}

/// Fires at the chest of whoever else is on show.
static void shoot(truearc_client* player, const truearc_client_info* info) {
  truearc_stance seen[kMaxTargets];
  size_t count;
  check(truearc_client_targets(player, seen, kMaxTargets, &count));
  for (size_t i = 0; i < count && i < kMaxTargets; ++i) {
    if (seen[i].target == info->player) continue;
    const truearc_vec3 from = info->eye, at = seen[i].eye;
    truearc_shot shot = truearc_default_shot();
    shot.from = from;
    shot.direction = (truearc_vec3){at.x - from.x, at.y - 0.4 - from.y, at.z - from.z};
    check(truearc_client_fire(player, &shot, NULL));
    return;
  }
}

static int has_heard_of_hit(truearc_client* host) {
  truearc_event event;
  while (next_event(host, &event)) {
    if (event.kind != TRUEARC_EVENT_HIT) continue;
    printf("Hit the guard in the %s\n", truearc_client_name(host, TRUEARC_PARTS, event.parts[0]));
    return 1;
  }
  return 0;
}

int main(int argc, char** argv) {
  if (argc != 2) quit("Usage: listen-server GAME");
  truearc_game* game;
  check(truearc_game_load(argv[1], NULL, &game));
  truearc_server_options options = truearc_default_server_options();
  options.max_room_players = 8;
  options.log = (truearc_log){print_line, stdout};
  truearc_server* server;
  check(truearc_server_create(game, &options, &server));
  truearc_game_destroy(game);

  truearc_client* host = join(server, "game", TRUEARC_ROLE_HOST);
  truearc_client* ann = join(server, "ann", TRUEARC_ROLE_PLAYER);
  truearc_stance guard = {.target = TRUEARC_FIRST_HOST_TARGET, .eye = next_frame(ann).eye};
  guard.eye.x += 6;
  check(truearc_host_place(host, &guard, NULL));

  while (!has_heard_of_hit(host)) {
    check(truearc_server_flush_log(server));
    next_frame(host);
    const truearc_client_info hers = next_frame(ann);
    check(truearc_player_move(ann, &hers.eye, -90));
    if (hers.can_fire) shoot(ann, &hers);
  }
  truearc_server_destroy(server);
  truearc_client_destroy(ann);
  truearc_client_destroy(host);
}
