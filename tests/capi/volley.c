// Ten thousand shots of every weapon on the range, among moving targets.
//   volley BAKED_GAME   plays them through the C API, and prints the hash of their events
//   volley              prints them as a scenario, for `truearc simulate`
// Volley.cs plays the same, and volley.sh compares the hashes.

#include <inttypes.h>

#include "examples/c/example.h"

enum { kShots = 10000, kTargets = 16, kWeapons = 10, kMaxGameBytes = 1 << 20 };

static const char* const weapons[kWeapons] = {"9mm", "556",     "762",  "50bmg",   "shotgun",
                                              "bow", "grenade", "40mm", "missile", "paintball"};
static const truearc_part pillar = {{0, 0.4, 0}, {0, 1.6, 0}, 0.4, TRUEARC_NONE, 0};

/// A multiple of `step`, at most 512 of them from 0. With a power of two, it is exact.
static double next_number(uint32_t* random, double step) {
  *random = *random * 1664525U + 1013904223U;
  return ((double)(*random >> 22) - 512) * step;
}

static truearc_shot next_shot(uint32_t* random, uint32_t id) {
  truearc_shot shot = truearc_default_shot();
  shot.id = id;
  shot.seed = id;
  shot.lock = id % kTargets;
  shot.time = id * INT64_C(250000);
  shot.from = (truearc_vec3){0, 1.5, next_number(random, 1.0 / 32)};
  shot.direction.x = 1;
  shot.direction.y = next_number(random, 1.0 / 4096);
  shot.direction.z = next_number(random, 1.0 / 1024);
  shot.shooter_velocity.z = next_number(random, 1.0 / 128);
  return shot;
}

static truearc_pose pose_of(uint32_t target, int64_t seconds) {
  truearc_pose pose = truearc_default_pose();
  pose.time = seconds * 1000 * MILLISECOND;
  pose.position = (truearc_vec3){5.0 + target, 0, 3.0 * target - 24 + 2.0 * (double)seconds};
  return pose;
}

static void print_scenario(void) {
  uint32_t random = 1;
  for (uint32_t id = 0; id < kShots; ++id) {
    const truearc_shot shot = next_shot(&random, id);
    printf("%s{\"weapon\": \"%s\", \"seed\": %u, \"lock\": %u, \"time\": %.9f, ",
           id == 0 ? "{\"shots\": [" : ",", weapons[id % kWeapons], id, shot.lock,
           (double)shot.time / 1e9);
    printf("\"from\": [0, 1.5, %.17g], \"dir\": [1, %.17g, %.17g], ", shot.from.z, shot.direction.y,
           shot.direction.z);
    printf("\"shooter_velocity\": [0, 0, %.17g]}\n", shot.shooter_velocity.z);
  }
  for (uint32_t id = 0; id < kTargets; ++id) {
    const truearc_vec3 start = pose_of(id, 0).position, end = pose_of(id, 4).position;
    printf("%s{\"id\": %u, \"parts\": [{\"name\": \"pillar\", ",
           id == 0 ? "], \"targets\": [" : ",", id);
    printf("\"from\": [0, 0.4, 0], \"to\": [0, 1.6, 0], \"radius\": 0.4}], \"poses\": [");
    printf("{\"time\": 0, \"position\": [%g, 0, %g]}, ", start.x, start.z);
    printf("{\"time\": 4, \"position\": [%g, 0, %g]}]}\n", end.x, end.z);
  }
  puts("]}");
}

static uint64_t hash_of(const truearc_event* event) {
  const double numbers[] = {event->shot,         event->pellet,     event->kind,
                            (double)event->tick, event->age,        event->position.x,
                            event->position.y,   event->position.z, event->velocity.x,
                            event->velocity.y,   event->velocity.z};
  uint64_t hash = 0;
  for (size_t i = 0; i < sizeof numbers / sizeof *numbers; ++i) {
    const union {
      double number;
      uint64_t bits;
    } word = {numbers[i]};
    hash = (hash ^ word.bits) * UINT64_C(0x9e3779b97f4a7c15);
    hash ^= hash >> 32;
  }
  return hash;
}

static truearc_match* set_up(const truearc_game* game) {
  truearc_match* match;
  check(truearc_match_create(game, NULL, &match));
  truearc_target target = truearc_default_target();
  target.parts = &pillar;
  target.part_count = 1;
  for (target.id = 0; target.id < kTargets; ++target.id) {
    const truearc_pose start = pose_of(target.id, 0), end = pose_of(target.id, 4);
    check(truearc_match_add_target(match, &target, &start));
    check(truearc_match_move_target(match, target.id, &end));
  }
  uint32_t random = 1;
  for (uint32_t id = 0; id < kShots; ++id) {
    truearc_shot shot = next_shot(&random, id);
    check(truearc_game_find(game, TRUEARC_WEAPONS, weapons[id % kWeapons], &shot.weapon));
    check(truearc_match_fire(match, &shot));
  }
  return match;
}

static void play(const char* path) {
  static char bytes[kMaxGameBytes];
  FILE* file = fopen(path, "rb");
  if (file == NULL) quit("The baked game cannot be read.");
  truearc_game* game;
  check(truearc_game_unbake(bytes, fread(bytes, 1, sizeof bytes, file), &game));
  fclose(file);

  truearc_match* match = set_up(game);
  uint64_t sum = 0, events = 0;
  truearc_match_info info;
  do {
    check(truearc_match_step(match));
    check(truearc_match_get_info(match, &info, sizeof info));
    for (uint64_t left = info.unread_events; left > 0; --left, ++events) {
      truearc_event event;
      size_t count;
      check(truearc_match_read_events(match, &event, sizeof event, 1, &count));
      sum += hash_of(&event);
    }
  } while (info.projectiles > 0);
  printf("%016" PRIx64 " over %" PRIu64 " events\n", sum, events);
  truearc_match_destroy(match);
  truearc_game_destroy(game);
}

int main(int argc, char** argv) {
  if (argc > 1) {
    play(argv[1]);
  } else {
    print_scenario();
  }
}
