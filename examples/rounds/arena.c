#include "arena.h"

/// Fills `places` from the first `count` objects that have this name.
static void find_places(const truearc_game* game, const char* name, truearc_vec3* places,
                        int count) {
  int found = 0;
  for (uint32_t id = 0; id < truearc_game_count(game, TRUEARC_OBJECTS) && found < count; ++id) {
    if (strcmp(truearc_game_name(game, TRUEARC_OBJECTS, id), name) != 0) continue;
    truearc_object_info box;
    check(truearc_game_object(game, id, &box, sizeof box));
    places[found++] = (truearc_vec3){(box.min.x + box.max.x) / 2, box.min.y + kEyeHeight,
                                     (box.min.z + box.max.z) / 2};
  }
  if (found == count) return;
  fprintf(stderr, "The level needs %d objects called '%s', and has %d.\n", count, name, found);
  exit(2);
}

Arena load_arena(const char* path) {
  Arena arena = {0};
  check(truearc_game_load(path, NULL, &arena.game));
  const truearc_game* game = arena.game;

  check(truearc_game_find(game, TRUEARC_WEAPONS, "rifle", &arena.rifle));
  check(truearc_game_find(game, TRUEARC_WEAPONS, "grenade", &arena.grenade));
  truearc_weapon grenade;
  check(truearc_game_weapon(game, arena.grenade, &grenade, sizeof grenade));
  arena.blast_radius = grenade.blast_radius;
  arena.throw_speed = grenade.impulse / grenade.mass;

  check(truearc_game_find(game, TRUEARC_OBJECTS, "door", &arena.door));
  find_places(game, "door", &arena.doorway, 1);
  find_places(game, "jump pad", arena.jump_pads, kJumpPads);
  find_places(game, "red spawn", arena.spawns[kRed], kSpawnsPerTeam);
  find_places(game, "blue spawn", arena.spawns[kBlue], kSpawnsPerTeam);
  return arena;
}
