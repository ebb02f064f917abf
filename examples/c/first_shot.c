// Usage: first-shot GAME. Fires a 7.62 round through the range's fence, at a player behind it.
#include <stdio.h>
#include <stdlib.h>
#include <truearc.h>

static void check(truearc_status status) {
  if (status == TRUEARC_OK) return;
  fprintf(stderr, "%s\n", truearc_last_error());
  exit(2);
}

int main(int argc, char** argv) {
  truearc_game* game;
  truearc_match* match;
  check(truearc_game_load(argc > 1 ? argv[1] : "range.toml", NULL, &game));
  check(truearc_match_create(game, NULL, &match));

  truearc_target player = truearc_default_target();
  truearc_pose pose = truearc_default_pose();
  pose.position = (truearc_vec3){20, 1.6, 3};
  check(truearc_match_add_target(match, &player, &pose));

  truearc_shot shot = truearc_default_shot();
  shot.from = (truearc_vec3){0, 1.6, 3};
  shot.direction = (truearc_vec3){1, 0, 0};
  check(truearc_game_find(game, TRUEARC_WEAPONS, "762", &shot.weapon));
  check(truearc_match_fire(match, &shot));
  for (int tick = 0; tick < 60; ++tick) check(truearc_match_step(match));

  truearc_event events[64];
  size_t count;
  check(truearc_match_read_events(match, events, sizeof *events, 64, &count));
  for (const truearc_event* event = events; event < events + count; ++event) {
    if (event->kind != TRUEARC_EVENT_HIT) continue;
    const char* part = truearc_game_name(game, TRUEARC_PARTS, event->parts[0]);
    printf("Hit in the %s after %.1f ms, with %.0f J\n", part, 1e3 * event->age, event->energy);
  }
  truearc_match_destroy(match);
  truearc_game_destroy(game);
}
