// A game server's use of a match: a level from memory, a moving target, a late shot, a contact
// callback, and a rollback. It needs neither the loaders nor the network.

#include "example.h"

enum { kWall = 0, kRunner = 7, kTickRate = 60 };

static truearc_game* make_game(void) {
  truearc_builder* builder;
  check(truearc_builder_create(NULL, &builder));

  truearc_material plywood = truearc_default_material();
  plywood.density = 600;
  plywood.strength = 5e7;
  plywood.thickness = 0.018;  // So each triangle is a sheet, and needs no far side.
  static const float vertices[] = {10, 0, -20, 10, 4, -20, 10, 4, 20, 10, 0, 20};
  static const uint32_t corners[] = {0, 2, 1, 0, 3, 2};
  truearc_mesh wall = truearc_default_mesh();
  wall.vertices = vertices;
  wall.vertex_count = 4;
  wall.corners = corners;
  wall.triangle_count = 2;
  check(truearc_builder_add_material(builder, "plywood", &plywood, &wall.material));
  check(truearc_builder_add_mesh(builder, "wall", &wall, NULL));

  truearc_weapon rifle = truearc_default_weapon();
  rifle.mass = 0.0095;
  rifle.impulse = rifle.mass * 830;
  rifle.diameter = 0.00782;
  rifle.lifetime = 0.2;
  check(truearc_builder_add_weapon(builder, "rifle", &rifle, NULL));

  truearc_game* game;
  check(truearc_builder_build(builder, &game));
  truearc_builder_destroy(builder);
  return game;
}

static truearc_match_info info_of(const truearc_match* match) {
  truearc_match_info info;
  check(truearc_match_get_info(match, &info, sizeof info));
  return info;
}

/// The runner passes behind the wall at 6 m/s.
static truearc_pose runner_at(int64_t time) {
  truearc_pose pose = truearc_default_pose();
  pose.time = time;
  pose.position = (truearc_vec3){15, 1.6, 6e-9 * (double)time};
  return pose;
}

/// One tick of your server: push poses, step, and read what happened.
static void tick(truearc_match* match) {
  const truearc_pose pose = runner_at(info_of(match).next_tick_end);
  check(truearc_match_move_target(match, kRunner, &pose));
  check(truearc_match_step(match));

  truearc_event events[16];
  size_t count;
  do {
    check(truearc_match_read_events(match, events, sizeof *events, 16, &count));
    for (size_t i = 0; i < count; ++i) printf(" %s", truearc_event_name(events[i].kind));
  } while (count > 0);
}

/// A shot that took 50 ms to arrive, from a player who saw poses that were 100 ms old.
static void play_late_shot(truearc_match* match, const char* title) {
  truearc_shot shot = truearc_default_shot();
  shot.time = info_of(match).now - 50 * MILLISECOND;
  shot.lag = 100 * MILLISECOND;
  shot.from = runner_at(shot.time - shot.lag + 18 * MILLISECOND).position;  // Led by its flight.
  shot.from.x = 0;
  shot.direction = (truearc_vec3){1, 0, 0};
  check(truearc_match_fire(match, &shot));

  printf("%s:", title);
  while (info_of(match).projectiles > 0) tick(match);
  printf("\n");
}

static int32_t shield_the_wall(void* user, const truearc_contact* contact) {
  (void)user;
  return contact->object == kWall ? TRUEARC_STOP : contact->ruling;
}

int main(void) {
  truearc_game* game = make_game();
  truearc_match* match;
  check(truearc_match_create(game, NULL, &match));
  truearc_game_destroy(game);  // The match keeps it alive.

  truearc_target runner = truearc_default_target();
  runner.id = kRunner;
  const truearc_pose start = runner_at(0);
  check(truearc_match_add_target(match, &runner, &start));
  for (int i = 0; i < kTickRate; ++i) tick(match);

  size_t size = 0;
  truearc_match_save(match, NULL, 0, &size);  // With no room, it only gives the size.
  void* saved = malloc(size);
  check(truearc_match_save(match, saved, size, &size));
  play_late_shot(match, "Rewound");

  check(truearc_match_restore(match, saved, size));
  check(truearc_match_set_contact_callback(match, shield_the_wall, NULL));
  play_late_shot(match, "Rolled back and overruled");

  free(saved);
  truearc_match_destroy(match);
}
